import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_python_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL
    )
    names = {}
    exec(example, names)
    assert names["turn"].state == {}


def test_links_between_pages_lead_somewhere():
    pages = subprocess.check_output(["git", "ls-files", "*.md"], cwd=ROOT, text=True).split()
    for page in (ROOT / name for name in pages):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page} links to {target}"
