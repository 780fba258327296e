"""Whatever a file holds, reading it gives a result or a DstError, and within bounds."""

import json
import subprocess
import sys
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store.errors import DstError
from ontology_store.files.exporting import render
from ontology_store.files.formats import read_file
from ontology_store.files.limits import MAX_FILE_BYTES, MAX_ITEMS, MAX_ROWS
from ontology_store.files.tables.cell_text import cell_text
from ontology_store.schema import Domain, Ontology, Slot, Value

SEEDED = settings(derandomize=True, deadline=None, database=None)
FIGS = Ontology((Domain("a", slots=(Slot("a", "b", values=(Value("fig", ("é", "x"), "1"), Value("=2"))),)),))
CHOICES = st.sampled_from([{}, {"slot": "a-b"}, {"domain": "a"}])


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("any")

    def read(suffix, content, choices):
        (file := folder / f"f.{suffix}").write_bytes(content)
        with suppress(DstError):
            read_file(file, **choices)

    return read


@pytest.mark.parametrize("kind", ["json", "yaml", "csv", "xlsx"])
def test_any_damage(attempt, kind):
    whole = render(FIGS, kind)

    @settings(SEEDED, max_examples=60)
    @given(st.integers(0, len(whole)), st.integers(0, 9), st.binary(max_size=6), CHOICES)
    def check(start, lost, noise, choices):
        attempt(kind, whole[:start] + noise + whole[start + lost :], choices)

    check()


@SEEDED
@given(st.text("value,;\t\"'\n |=-\0", max_size=30), st.sampled_from(["csv", "txt"]), CHOICES)
def test_any_rows(attempt, text, suffix, choices):
    attempt(suffix, f"slot,value\n{text}".encode(), choices)


@SEEDED
@given(st.floats() | st.integers(), st.text('0#?.,%/";[$]\\_*E+ x', max_size=8))
def test_any_number_format(number, shape):
    assert isinstance(cell_text(number, shape), str)


WORDS = """type properties items enum anyOf allOf $ref const format minimum exclusiveMaximum title examples
    name mappings entity value values steps collect next required_slots optional_slots possible_values
    is_categorical text buttons payload intent lookup synonym string integer array categorical from_entity
    from_intent x # #/x 1"""
WORD = st.sampled_from(WORDS.split())
TREES = st.recursive(
    st.none() | st.booleans() | WORD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORD, inner, max_size=4),
    max_leaves=8,
)


@settings(SEEDED, max_examples=60)
@given(TREES, st.dictionaries(WORD, TREES, max_size=3))
def test_any_tree_in_any_tools_file(attempt, tree, keys):
    for whole in (
        {"properties": {"x": keys, "y": tree}},
        [{"name": "t", "parameters": keys}, tree],
        [{"service_name": "s", "slots": [{"name": "x", **keys}], "intents": tree}],
        {"slots": {"x": keys}, "forms": {"f": {"x": tree}}},
        {"slots": {"x": {}}, "nlu": [keys], "flows": {"f": keys}, "responses": {"utter_ask_x": [keys]}},
    ):
        attempt("json", json.dumps(whole).encode(), {})


def references(levels, width):
    def level(n):
        return {"properties": {f"p{i}": {"$ref": f"#/$defs/{n + 1}"} for i in range(width)}}

    return {"$ref": "#/$defs/0", "$defs": {**{str(n): level(n) for n in range(levels)}, str(levels): {}}}


UNDER_A_CAP = """
import resource, sys
from ontology_store.errors import DstError
from ontology_store.files.formats import read_file
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in sys.argv[1:]:
    try:
        print(len(read_file(path).notes))
    except DstError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_what_is_over_a_limit_is_refused_under_a_cap(write, workbook):
    with (huge := write("huge.csv", "")).open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with zipfile.ZipFile(zipped := write("zipped.xlsx", ""), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", bytes(20 << 20))
    understated = zipped.read_bytes().replace((20 << 20).to_bytes(4, "little"), (99).to_bytes(4, "little"))
    deep = "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))
    files = {
        huge: "larger than 256 MB",
        zipped: "unzips to over",
        write("understated.xlsx", understated): "unzips to over",
        write("rows.csv", "slot,value\n" + "a\n" * MAX_ROWS): "over 5,000,000 lines",
        write("items.json", "[" + "[]," * (MAX_ITEMS // 2) + "[]]"): "over 10,000,000 items",
        write("long.csv", "slot,value\na-b," + "x" * 201): "over 200 characters",
        write("deep.json", "[" * 101 + "]" * 101): "nested more than 100",
        write("deep.yaml", "a0: &a0 x\n" + deep): "nested more than 100",
        write("texts.yaml", f"- &a {'x' * 1_000_000}\n" + "- *a\n" * 1000): "Aliases repeat",
        write("chain.json", references(500, 1)): "nest more than 100",
        write("fan.json", references(9, 10)): "over 10,000 slots",
    }
    said = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP, *files], text=True).splitlines()
    for line, message in zip(said, files.values(), strict=True):
        assert message in line
        assert len(line) < 500
