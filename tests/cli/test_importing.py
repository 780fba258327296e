import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "importing.md").read_text(encoding="utf-8")


def test_the_examples_of_the_manual_work(dst):
    for name, content in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(content)
    for line in re.findall(r"^    dst (.*)", PAGE, re.MULTILINE):
        dst(line.replace("examples/", f"{ROOT}/examples/"))
    assert dst("ontology export --slot pizza-drink").out == (
        "slot,value,synonyms,id\npizza-drink,Cola,,007\npizza-drink,Iced tea,,012\n"
    )
    assert "+ " not in dst("ontology import - --replace", stdin=dst("ontology export --format tsv").out).out


def test_what_was_left_out_is_told_both_ways(dst):
    properties = {"n": {"type": "integer", "minimum": 1}, "o": {"type": "object"}}
    tool = json.dumps({"name": "t", "input_schema": {"properties": properties}})
    note = 'Objects with no named properties were left out: "t-o".'
    result = dst("ontology import - --dry-run", stdin=tool)
    assert "+ slot t-n: number, min 1" in result.out
    assert note in result.err
    assert not Path("dst.db").exists()
    assert dst("ontology import - --json", stdin=tool).json["notes"] == [note]


def test_another_encoding(dst):
    Path("v.csv").write_bytes("slot;value\na-b;crème".encode("cp1252"))
    assert "--encoding" in dst("ontology import v.csv", 1).err
    assert "+ a-b: crème" in dst("ontology import v.csv --encoding cp1252 --dry-run").out


def test_the_ontology_of_a_corpus(dst):
    Path("c").mkdir()
    Path("c/tea.txt").write_text(
        "domain tea | Tea\nslot leaf | entity | kind | green; black\n\n---\nU: [green|leaf]\n"
    )
    assert "--format" in dst("ontology import c", 1).err
    result = dst("ontology import c --format written")
    assert "+ tea-leaf: black" in result.out
    assert "not its 1 dialogue." in result.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import . --format nope", "No corpus format"),
        ("import schema.json --format sgd", "whose kind is recognised"),
        ("import . --split dev", "--format"),
        ("import v.csv --column a --column b", "one role"),
        ("export v.csv --format tsv", "Leave one out"),
        ("export v.csv --slot restaurant-fod", "Did you mean restaurant-food"),
    ],
)
def test_mistaken_options(dst, line, message):
    assert message in dst(f"ontology {line}", 1).err
    assert not list(Path().iterdir())
