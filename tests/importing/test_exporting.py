import os

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store import OntologyStore
from ontology_store.errors import InvalidInputError
from ontology_store.files.exporting import render, write_file
from ontology_store.files.formats import read_file
from ontology_store.names import CONTROL
from ontology_store.schema import Domain, Ontology, Slot, Value
from ontology_store.validation import clean_value

TABLES = ["csv", "tsv", "xlsx"]


def holding(*values):
    slots = (
        Slot("a", "b", values=values),
        Slot("a", "c", values=(Value("x"),)),
        Slot("a", "d", values_from="a-b"),
    )
    return Ontology((Domain("a", slots=slots),))


@pytest.mark.parametrize("suffix", TABLES)
def test_export_then_import_changes_nothing(tmp_path, suffix):
    store, file = OntologyStore.starter(), tmp_path / f"out.{suffix}"
    for slot in ("restaurant-food", None, None):
        store.export(file, slot=slot)
        assert store.import_file(file).changes == store.import_file(file, replace=True).changes == ()


def test_no_cell_is_a_formula(tmp_path):
    ontology = holding(Value("=1+1", ("@home",), "-5"), Value("+44"), Value("'=x"), Value("'tis"))
    assert render(ontology, "csv", "a-d").decode().splitlines()[1:] == [
        "a-d,'=1+1,'@home,'-5",
        "a-d,'+44,,",
        "a-d,''=x,,",
        "a-d,'tis,,",
    ]
    write_file(file := tmp_path / "out.xlsx", ontology)
    cell = openpyxl.load_workbook(file).active["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


PIECES = [*"=+-@'\",;|\\ é0#", "007", "_x000D_", "#N/A", "TRUE", "19:30", "value", "sep=;", "```"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).filter(str.strip) | st.text(
    max_size=5
).map(lambda text: "x" + CONTROL.sub("", text))
VALUES = st.builds(Value, TEXTS, st.lists(TEXTS, max_size=2).map(tuple), st.none() | TEXTS).map(clean_value)


@pytest.mark.parametrize("suffix", TABLES)
@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(values=st.lists(VALUES, min_size=1, max_size=8))
def test_any_values_survive(tmp_path_factory, suffix, values):
    write_file(file := tmp_path_factory.mktemp("out") / f"v.{suffix}", holding(*values))
    assert read_file(file).lists == {"a-b": values, "a-c": [Value("x")]}


@pytest.mark.parametrize(
    ("content", "slot"),
    [
        ("name,price\nfig,3\n", None),
        ("slot,value\na-b,fig\n", None),
        ("slot,value,synonyms,id,price\na-b,fig,,,3\n", None),
        ("slot,value,synonyms,id\na-b,fig,,\nask Jo about these\n", None),
        ("slot,value,synonyms,id\na-b,fig,,\na-c,x,,\n", "a-b"),
    ],
)
def test_a_table_that_is_not_such_an_export_stays(write, content, slot):
    with pytest.raises(InvalidInputError, match="exists and is not an export"):
        write_file(file := write("v.csv", content), holding(Value("fig")), slot)
    assert file.read_text() == content


def test_nor_is_a_workbook_or_a_pipe_replaced(workbook, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.yaml")
    for file in (workbook({"Sheet1": [["slot", "value", "synonyms", "id"], ["a-b", "fig"]]}), pipe):
        with pytest.raises(InvalidInputError, match="exists and is not"):
            write_file(file, holding(Value("fig")))


@pytest.mark.parametrize(
    ("ontology", "kind", "slot", "message"),
    [
        (holding(), "csv", "a-b", "lists no values"),
        (holding(), "yaml", "a-c", "--slot is for a table"),
        (
            holding(Value("fig", tuple(f"{n:0200}" for n in range(200)))),
            "xlsx",
            None,
            "more than a cell holds",
        ),
    ],
)
def test_what_could_not_come_back_is_not_written(ontology, kind, slot, message):
    with pytest.raises(InvalidInputError, match=message):
        render(ontology, kind, slot)


def test_no_formula_follows_a_semicolon(tmp_path):
    write_file(tmp_path / "values.csv", holding(Value("a;=1"), Value("b;'=1")))
    assert (tmp_path / "values.csv").read_text("utf-8").splitlines()[1:3] == ["a-b,a;'=1,,", "a-b,b;''=1,,"]
    assert [v.value for v in read_file(tmp_path / "values.csv").lists["a-b"]] == ["a;=1", "b;'=1"]
