import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store import OntologyStore
from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.files.disk import read_text
from ontology_store.files.document import parse_ontology, parse_value
from ontology_store.files.formats import dump, read_file
from ontology_store.files.synonyms import join_synonyms, split_synonyms
from ontology_store.files.trees import parse_json, parse_yaml
from ontology_store.names import CONTROL
from ontology_store.schema import Domain, Ontology, Slot, Value

SEEDED = settings(derandomize=True, deadline=None, database=None)


@pytest.fixture
def write(tmp_path):
    def make(name, content):
        (file := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return make


def slot_yaml(slot):
    return f"domains:\n- name: shop\n  slots:\n  - {slot}\n"


def test_yaml_values_stay_as_typed(write):
    text = slot_yaml("{name: x, values: [no, on, 07, 19:30, 1.50, null, {value: ~, id: 007}], min: null}")
    (slot,) = read_file(write("o.yaml", "\ufeff" + text.replace("\n", "\r\n"))).ontology.slots.values()
    assert [value.value for value in slot.values] == ["no", "on", "07", "19:30", "1.50", "null", "~"]
    assert slot.values[-1].id == "007"


def test_json_numbers_stay_as_typed(write):
    document = read_file(write("v.json", '[1.50, true, {"value": 7, "id": 12}]'), "shop-x")
    assert document.lists == {"shop-x": (Value("1.50"), Value("true"), Value("7", id="12"))}


def test_yaml_anchors_and_merge_keys():
    assert parse_yaml("[&a {x: 1, y: 2}, {<<: *a, y: 3}]") == [{"x": "1", "y": "2"}, {"x": "1", "y": "3"}]
    assert parse_yaml("[&a {x: 1}, &b {x: 2, y: 2}, {<<: [*a, *b]}]")[2] == {"x": "1", "y": "2"}


def test_a_value_entry():
    assert parse_value(" x ") == Value("x")
    assert parse_value({"value": 4, "synonyms": ["four", "Four"], "id": 9}) == Value("4", ("four",), "9")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "o.yaml",
            slot_yaml("{name: x, vaules: []}"),
            'o.yaml: domain "shop": slot "x": .* Did you mean values',
        ),
        ("o.yaml", slot_yaml("{name: x, name: y}"), 'Line 4: The key "name" appears twice'),
        ("o.yaml", slot_yaml("{name: x, values: a}"), '"values": Found "a". Write a list'),
        ("o.yaml", "domains: {shop: {}}", r'Write a list, like \[{"name": NAME, "slots"'),
        ("o.yaml", slot_yaml("size"), 'Found "size". Write {"name": NAME, "values"'),
        ("o.yaml", slot_yaml("{name: x, values: [{fig: [a]}]}"), 'Write {"value": TEXT, "synonyms"'),
        ("o.yaml", slot_yaml("{name: x, description: which, if any}"), "put that text in quotes"),
        ("o.json", '{"things": []}', 'Write {"domains"'),
        ("o.json", '["fig"]', "Name the slot with --slot"),
        ("o.yaml", slot_yaml("{name: x, values: [a, [b]]}"), "value 2: Found a list. Write text"),
        ("o.yaml", slot_yaml("{name: x, values: [!a b]}"), "YAML tag"),
        ("o.yaml", slot_yaml("{name: x, multiple: maybe}"), "Write true or false"),
        ("o.yaml", slot_yaml("{type: text}"), 'slot 1: The key "name" is missing'),
        ("o.yaml", slot_yaml("{name: x"), "Line 5"),
        ("o.yaml", "domains: []\n---\ndomains: []", "second document"),
        ("o.yaml", "domains:", "is empty"),
        ("o.yaml", "# nothing", "Found null"),
        ("o.yaml", "domains: &a [*a]", "No anchor"),
        ("o.yaml", "a: \x00", "Remove it"),
        pytest.param("o.yaml", BOMB, "Aliases repeat", id="aliases"),
        pytest.param("o.yaml", "[" * 500 + "]" * 500, "nested more than", id="deep yaml"),
        pytest.param("o.json", "[" * 100_000, "nested more than", id="deep json"),
        ("o.json", '{"domains": [{"name": "a", "name": "b"}]}', "appears twice"),
        ("o.json", '{"domains": [}', "Line 1, column 14"),
        ("o.json", "", "is empty"),
        ("o.json", "é".encode("utf-16"), "is not UTF-8.*--encoding"),
        ("o.xls", "", "Cannot import a .xls "),
        ("o.txt", "fig", "--slot"),
        ("o.csv", "value\nfig", '"slot" column'),
        ("o.csv", "slot,value\n", "has no values"),
        ("o.csv", "fig\nkiwi", "No header"),
        ("o.csv", "slot,value\na-b,fig\na-b,Washington, DC", "Line 3: It has more cells"),
        ("o.csv", 'slot,value,notes\na-b,fig,"open\na-b,kiwi,', "Line 2: .* quotes"),
        ("o.csv", "slot,value,id\na-b,,7", "Line 2: The value is empty"),
    ],
)
def test_a_bad_file_is_explained(write, name, content, message):
    with pytest.raises(InvalidInputError, match=message):
        read_file(write(name, content))


def test_reading_text(write, tmp_path):
    assert read_text(write("a", "é\r\n".encode("cp1252")), "cp1252") == "é\n"
    with pytest.raises(InvalidInputError, match="larger than"):
        read_text(write("a", "x" * 11), limit=10)
    with pytest.raises(InvalidInputError, match="No such file"):
        read_text(tmp_path / "missing")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.csv", 'value,synonyms,id\nNo,nope|nah,007\n"a, b",,\n'),
        (
            "v.csv",
            '\ufeffMy list;;\r\n\r\n ID ;Value;Synonyms\r\n007; No ;nope | nah\r\n;;\r\n; "a, b" ;\r\n',
        ),
        ("v.tsv", "slot\tvalue\tsynonyms\tid\nshop-x\tNo\tnope|nah\t007\n\ta,\xa0b\n"),
    ],
)
def test_tables_as_people_save_them(write, name, content):
    lists = read_file(write(name, content), "shop-x").lists
    assert lists == {"shop-x": [Value("No", ("nope", "nah"), "007"), Value("a, b")]}


def test_a_table_replaces_only_its_own_slots_and_says_what_it_skipped(store, write, listed):
    store.add_value("shop-count", "2")
    edit = store.import_file(write("v.csv", "slot,value,id,price\nshop-extra,Cox,f1,3"), replace=True)
    assert (listed(), listed("shop-count")) == (["Cox"], ["2"])
    assert edit.notes[0] == 'Columns that were not read: "price".'


def test_a_list_that_replaces_says_what_it_takes_from_the_values_that_stay(store, write):
    file = write("v.txt", "apple\npear\n")
    assert store.import_file(file, slot="shop-fruit").notes == ()
    (note,) = store.import_file(file, slot="shop-fruit", replace=True).notes
    assert note.startswith('"apple" in shop-fruit loses its synonyms and id')


def test_a_list_creates_its_slot_only_in_an_empty_store(path, write):
    store, file = OntologyStore(path), write("v.txt", "Oslo\n\n Bergen \noslo\n")
    store.import_file(file, slot="trip-city")
    assert store.export().slots == {
        "trip-city": Slot("trip", "city", values=(Value("Oslo"), Value("Bergen")))
    }
    with pytest.raises(UnknownNameError, match="Did you mean trip-city"):
        store.import_file(file, slot="trip-cty")


def test_a_merge_changes_only_the_options_that_the_file_states(store, write):
    store.import_file(write("o.yaml", slot_yaml("{name: fruit, type: entity}\n  - {name: count, max: 20}")))
    slots = store.snapshot().slots
    assert slots["shop-fruit"] == Slot("shop", "fruit", "entity", "kind of fruit")
    assert slots["shop-count"] == Slot("shop", "count", "number", "how many pieces", min=1, max=20)


@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_export_then_import_changes_nothing(tmp_path, suffix):
    store, file = OntologyStore.starter(), tmp_path / f"out.{suffix}"
    assert store.export(file) == read_file(file).ontology
    assert store.import_file(file).changes == store.import_file(file, replace=True).changes == ()


@pytest.mark.parametrize(
    "content", ['{"turns": [], "domains": ["shop"]}', "[]", "notes", '{"properties": {"a": {}}}']
)
def test_export_replaces_an_ontology_and_no_other_file(store, write, content):
    file = write("out.json", content)
    with pytest.raises(InvalidInputError, match="exists and is not an ontology"):
        store.export(file)
    assert read_text(file) == content
    for replaceable in ("", '{"domains": []}'):
        assert store.export(write("out.json", replaceable)) == read_file(file).ontology


@pytest.mark.parametrize(
    ("name", "content", "lost"),
    [
        ("o.yaml", "domains: [{name: clinic}]", "the domain clinic"),
        ("o.yaml", slot_yaml("{name: count, max: 20}"), "its max for the slot shop-count"),
        ("o.yaml", slot_yaml("{name: fruit, values: [apple, fig]}"), '"fig" in shop-fruit'),
        ("v.csv", "slot,value,synonyms,id\nshop-extra,apple,cox,\n", '"cox" in shop-extra'),
    ],
)
def test_export_replaces_a_file_only_once_it_has_been_imported(store, write, name, content, lost):
    with pytest.raises(InvalidInputError, match=f"never held {lost}"):
        store.export(file := write(name, content))
    assert read_text(file) == content
    store.import_file(file)
    store.export(file)
    assert read_text(file) != content


@pytest.mark.parametrize("name", ["o.json", "v.csv"])
def test_export_replaces_an_earlier_one_whatever_was_removed_since(store, tmp_path, name):
    store.add_value("shop-count", "2")
    store.export(file := tmp_path / name)
    store.remove_value("shop-fruit", "apple")
    store.remove_slot("shop-count")
    store.export(file)
    assert "apple" not in read_text(file)


TEXTS = st.sampled_from(["no", "07", "null", "~", "<<", "19:30", "=", "a: b", "#", "1e3"]) | st.text(
    max_size=8
).map(lambda text: ("x" + CONTROL.sub("", text)).strip())


@SEEDED
@given(TEXTS, TEXTS)
def test_any_text_survives_both_formats(text, other):
    values = (parse_value({"value": text, "synonyms": [other], "id": other}),)
    ontology = Ontology((Domain("null", slots=(Slot("null", "07", values=values),)),))
    assert parse_ontology(parse_yaml(dump(ontology, "yaml"))).ontology == ontology
    assert parse_ontology(parse_json(dump(ontology, "json"))).ontology == ontology


@SEEDED
@given(st.lists(st.text("a|\\", min_size=1)))
def test_synonyms_survive_a_cell(synonyms):
    assert list(split_synonyms(join_synonyms(synonyms))) == synonyms


KEYS = st.sampled_from(["name", "values", "value", "synonyms", "id", "type", "hours", "min", "description"])
TREES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@SEEDED
@given(st.dictionaries(KEYS, TREES, max_size=2))
def test_a_slot_of_any_shape_is_read_or_explained(keys):
    text = json.dumps({"domains": [{"name": "shop", "slots": [{"name": "x", **keys}]}]})
    try:
        slots = parse_ontology(parse_json(text)).ontology.slots
    except InvalidInputError as error:
        slots = {str(error): None}
    assert next(iter(slots)).startswith(("shop-", 'domain "shop": slot'))
