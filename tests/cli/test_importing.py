import json
from pathlib import Path

import pytest

from ontology_store import OntologyStore


def test_columns_of_its_own_go_in_and_come_out(dst):
    Path("stock.csv").write_text("SKU;Product;Price\n007;Cola;2,50\n012;Iced tea;3,00\n")
    dst("ontology import stock.csv --slot pizza-drink --column Product --column id=SKU")
    assert dst("ontology export --slot pizza-drink").out == (
        "slot,value,synonyms,id\npizza-drink,Cola,,007\npizza-drink,Iced tea,,012\n"
    )
    again = dst("ontology import - --replace", stdin=dst("ontology export --format tsv").out)
    assert again.out.startswith("Nothing to change.")


def test_synonyms_parted_by_semicolons_are_queried(dst):
    result = dst("ontology import - --dry-run", stdin="slot,value,synonyms\na-b,snowboard,board; plank")
    assert '"board; plank" is listed whole, semicolon and all' in result.err


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", "{}"), ("a.json", '{"turns": []}'), ("a.json", '[{"role": "user", "content": "hi"}]')],
)
def test_chat_logs_are_sent_to_suggest(dst, name, content):
    Path(name).write_text(content)
    assert "dst ontology suggest" in dst(f"ontology import {name}", 1).err


@pytest.mark.parametrize("has_tables", [False, True])
def test_a_first_import_that_was_cut_short_leaves_the_starter_in_use(dst, has_tables):
    def interrupt(work, done, total):
        if work == "Encoding" and done:
            raise KeyboardInterrupt

    Path("v.csv").write_text("slot,value\ngym-class,yoga")
    if has_tables:
        with OntologyStore("dst.db", create="on_edit") as store, pytest.raises(KeyboardInterrupt):
            store.import_file("v.csv", progress=interrupt)
    else:
        Path("dst.db").touch()
    listed = dst("ontology list")
    assert "Nothing is in dst.db yet" in listed.err
    assert "restaurant-food" in listed.out
    dst("ontology import v.csv")
    assert "restaurant" not in dst("ontology list").out
    dst("ontology revert 0")
    assert "restaurant" not in dst("ontology list").out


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
