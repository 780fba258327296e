import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import typer

from cli.main import app

COMMANDS = typer.main.get_command(app).commands
HELP = {name: command.help for name, command in COMMANDS["ontology"].commands.items()}


def test_the_first_commands_in_an_empty_folder(dst):
    first = dst("ontology add-value restaurant-food korean --synonym bibimbap")
    assert first.out == "+ restaurant-food: korean (bibimbap)\nRevision 2: 1 added.\n"
    assert "starter" in first.err
    assert "Nothing to change" in dst("ontology add-value restaurant-food Korean").out
    assert dst("ontology search kimchi --slot restaurant-food --json").json[0]["value"] == "korean"
    assert dst("reindex --json").json == {"revision": 2, "changes": [], "encoded": 0, "indexes": 11}
    assert [entry["revision"] for entry in dst("ontology history --json").json] == [2, 1]


@pytest.mark.parametrize(
    "line", ["ontology list", "ontology search sushi", "ontology history", "ontology export", "reindex"]
)
def test_reading_uses_the_starter_says_so_and_leaves_nothing(dst, tmp_path, line):
    result = dst(line)
    assert result.out
    assert "starter" in result.err
    assert "No store at other.db" in dst(f"{line} --db other.db", 1).err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "add-value restaurant-fod korean",
            'No slot "restaurant-fod". Did you mean restaurant-food? To create',
        ),
        ("add-value restaurant-people abc", "restaurant-people is a number slot"),
        ("add-slot pizza-size --type big", 'pizza-size: No type "big"'),
        ("edit-slot restaurant-food", "Nothing to change"),
        ("import missing.yaml", "Cannot read missing.yaml"),
        ("import - --slot restaurant-fod", "No slot"),
        ("revert 3", "No revision 3"),
        ("add-domain pizza --db .", ". is a folder"),
    ],
)
def test_a_failed_first_edit_is_one_line_and_leaves_no_store(dst, tmp_path, line, message):
    result = dst(f"ontology {line}", 1, "korean\n")
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert result.err.startswith(message)
    assert not list(tmp_path.iterdir())


def test_a_new_domain_starts_an_empty_store_where_the_environment_says(dst, monkeypatch):
    monkeypatch.setenv("DST_DB", "shop.db")
    dst("ontology add-slot pizza-count --type number --min 1 --max 9 --multiple")
    dst("ontology edit-slot pizza-count --max '' --no-dontcare")
    slot = {
        "id": "pizza-count",
        "name": "count",
        "type": "number",
        "multiple": True,
        "dontcare": False,
        "min": 1,
    }
    assert dst("ontology list --json").json == {
        "revision": 2,
        "domains": [{"name": "pizza", "slots": [{**slot, "count": 0}]}],
    }
    assert not Path("dst.db").exists()


def test_import_dry_run_export_and_plain_sql(dst):
    Path("sizes.csv").write_text("value,id\nsmall,s\nlarge,l\n")
    assert "+ pizza-size: large [id l]" in dst("ontology import sizes.csv --slot pizza-size --dry-run").out
    assert not Path("dst.db").exists()
    dst("ontology import sizes.csv --slot pizza-size")
    dst("ontology export out.json")
    assert Path("out.json").read_text() == dst("ontology export --json").out
    assert dst("ontology import out.json --replace --json").json["changes"] == []
    with closing(sqlite3.connect("dst.db")) as connection, connection:
        connection.execute("UPDATE slot_values SET value = 'big' WHERE id = 'l'")
    assert "~ pizza-size: large [id l] -> big [id l]" in dst("reindex").out


def test_users_text_is_neither_markup_nor_control_codes(dst):
    dst("ontology add-slot a-b --description '[/bold] :smile:'")
    assert "[red]x[/]" in dst("ontology add-value a-b '[red]x[/]'").out
    assert "[/bold] :smile:" in dst("ontology list").out
    assert "[red]x[/]" in dst("ontology list a-b").out
    assert "No store at [/x]\\x1b[2J" in dst("ontology list --db '[/x]\x1b[2J'", 1).err


@pytest.mark.parametrize("name", HELP)
def test_the_example_in_the_help_works(dst, name):
    Path("cuisines.txt").write_text("korean\n")
    Path("chats.jsonl").write_text('[{"role": "user", "content": "hello"}]')
    if name == "revert":
        dst("ontology remove-domain taxi")
    example = HELP[name].partition("Example: dst ")[2]
    assert example.startswith(f"ontology {name}")
    assert dst(example).out


def test_a_closed_pipe_is_quiet(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "cli.main", "ontology", "list"]
    done = subprocess.run(
        command, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE, text=True, check=False
    )
    os.close(writer)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
