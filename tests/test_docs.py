"""The manual is held to the product. A page's examples run in order, in one folder, in this process.

| On a page | Is |
|---|---|
| An indented block | Commands, which must succeed, unless the line ends in `# exits with N` |
| A `text` or `csv` block straight after one | What its last command prints. `...` stands for anything |
| A block after "As `NAME`:" | A file |
| A `python` block | Run. A comment after a `print` is what that prints |
| A `sql` block | Run on `dst.db` |
| A block after `<!-- not run -->` | Passed over, as it needs another machine, program or corpus |
"""

import os
import re
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing, redirect_stdout
from io import StringIO
from pathlib import Path
from urllib.parse import unquote

import pytest
import typer
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from benchmarks.serving import Server
from cli.main import app
from ontology_store.encoder import FILES, NAME, REVISION

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OTHERS = [path for folder in ("data", "tests", "tracker") for path in sorted((ROOT / folder).rglob("*.md"))]
# Their commands train or measure for minutes, so only their options are checked.
TOO_SLOW = {"measurements.md", "papers.md", "speed.md", "training.md"}
# Any other program installs or sets up something, which is for .ci/ to try.
PROGRAMS = ("dst", "curl", "echo", "cat")
ADDRESS = "localhost:8000"
# Each training run moves these a little. The scores of `eval` have three decimals, and do count.
CONFIDENCE = re.compile(r'\b[01]\.\d\d\b|(?<="confidence":)[\d.]+|(?<="p":)[\d.]+')


def name(page):
    return str(page.relative_to(ROOT))


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def inline(page, *kinds):
    return [part for token in parse(page) for part in token.children or () if part.type in kinds]


def assert_shows(shown, printed):
    def bare(text):
        return CONFIDENCE.sub("?", re.sub(r"(?<=:) ", "", text)).translate(dict.fromkeys(b" \r\n"))

    pattern = ".*".join(map(re.escape, bare(shown).split("...")))
    assert re.fullmatch(pattern, bare(printed)), f"The page shows:\n{shown}\nbut it printed:\n{printed}"


class Reader:
    """Follows a page in the current folder."""

    def __init__(self, stack):
        self.stack, self.names = stack, {}
        self.serve_options = self.server = None

    def follow(self, page):
        before, printed = "", None
        for token in parse(page):
            if token.type in ("code_block", "fence") and "<!-- not run -->" not in before:
                printed = self.block(token.info, token.content, before, printed)
            elif token.content:
                printed = None
            before = token.content or before

    def block(self, language, content, before, printed):
        if file := re.search(r"As `([\w.]+)`:$", before):
            Path(file[1]).write_text(content, "utf-8")
        elif not language:
            return [self.line(line) for line in content.replace("\\\n", "").splitlines()][-1]
        elif language == "python":
            with redirect_stdout(StringIO()) as out:
                exec(content, self.names)
            if shown := re.findall(r"print\(.*\)  # (.*)", content):
                assert_shows("\n".join(shown), out.getvalue())
        elif language == "sql":
            with closing(sqlite3.connect("dst.db")) as connection:
                connection.executescript(content)
        elif language == "text" or (language == "csv" and printed is not None):
            assert printed is not None, f"No command prints:\n{content}"
            assert_shows(content, printed)
        return None

    def line(self, line):
        status = re.search(r"# exits with (\d+)$", line)
        printed = ""
        for pipeline in line.split(" && "):
            pipeline, _, file = pipeline.partition(" > ")
            printed = ""
            for command in pipeline.split(" | "):
                printed = self.command(command, printed, int(status[1]) if status else 0)
            if file:
                Path(file).write_text(printed, "utf-8")
        return printed

    def command(self, command, given, status):
        program, *words = shlex.split(command, comments=True)
        if program not in PROGRAMS:
            return ""
        assert "://" not in command, f"Mark this as not run, since it names a host: {command}"
        if program == "curl":
            return self.curl(words)
        if program != "dst":
            return subprocess.check_output(command, shell=True, text=True)
        if words[0] == "serve":
            self.serve_options = words[1:]
            return ""
        result = CliRunner().invoke(app, words, given, catch_exceptions=False)
        assert result.exit_code == status, f"{command}\n{result.output}"
        return result.stdout

    def curl(self, words):
        """A server takes seconds to start, so it waits for the first call."""
        assert self.serve_options is not None, "The page has started no server."
        self.server = self.server or self.stack.enter_context(Server(Path.cwd(), *self.serve_options))
        address, *options = words
        assert address.startswith(f"{ADDRESS}/")
        url = address.replace(ADDRESS, f"127.0.0.1:{self.server.port}")
        return subprocess.check_output(["curl", "-sS", "--fail", "--noproxy", "*", url, *options], text=True)


@pytest.mark.parametrize("page", [page for page in PAGES if page.name not in TOO_SLOW], ids=name)
def test_the_examples_work(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DST_DB", raising=False)
    monkeypatch.setenv("DST_DEVICE", "cpu")
    # The tutorial starts from nothing. Elsewhere a file is named as from the root, or as from `examples`.
    if page.name != "tutorial.md":
        shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
        for folder in ("examples", "data"):
            (tmp_path / folder).symlink_to(ROOT / folder)
    with ExitStack() as stack:
        Reader(stack).follow(page)


def commands(command=None, path="dst"):
    """The options of each command and group, by its whole name."""
    command = command or typer.main.get_command(app)
    options = [param for param in command.params if param.param_type_name == "option"]
    found = {path: [[*option.opts, *option.secondary_opts] for option in options]}
    for word, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{path} {word}")
    return found


COMMANDS = commands()


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_commands_and_options_that_are_named_exist(page):
    code = [token for token in parse(page) if token.type == "code_block"] + inline(page, "code_inline")
    text = "\n".join(token.content for token in code)
    for path, rest in re.findall(r"(?:^|[&|] )(dst(?: ontology)?(?: [a-z][\w-]*)?)([^&|\n]*)", text, re.M):
        assert path in COMMANDS
        known = {"--help", *(spelling for option in COMMANDS[path] for spelling in option)}
        assert set(re.findall(r"--[\w-]+", rest)) <= known, path + rest


def test_every_command_option_and_variable_is_in_the_manual():
    manual = "\n".join(page.read_text("utf-8") for page in PAGES)
    words = set(re.findall(r"[\w-]+", manual))
    for path, options in COMMANDS.items():
        assert path.split()[-1] in words
        assert [option for option in options if words.isdisjoint(option)] == [], path
    sources = (
        path for folder in ("cli", "ontology_store", "tracker") for path in (ROOT / folder).rglob("*.py")
    )
    variables = {found for path in sources for found in re.findall(r"DST_\w+", path.read_text("utf-8"))}
    installing = (ROOT / "docs" / "installing.md").read_text("utf-8")
    assert [word for word in (*variables, NAME, REVISION, *FILES) if word not in installing] == []


def links(page):
    targets = (part.attrs.get("href") or part.attrs["src"] for part in inline(page, "link_open", "image"))
    for path, _, anchor in (unquote(target).partition("#") for target in targets if "://" not in target):
        yield Path(os.path.normpath(page.parent / path)) if path else page, anchor


def anchors(page):
    """As GitHub makes them."""
    tokens = parse(page)
    headings = (tokens[i + 1].content for i, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES + OTHERS, ids=name)
def test_links_and_anchors_lead_somewhere(page):
    assert [name(target) for target, _ in links(page) if not target.exists()] == []
    assert [
        f"{name(to)}#{anchor}" for to, anchor in links(page) if anchor and anchor not in anchors(to)
    ] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}
