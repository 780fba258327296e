import pytest

from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.files.formats import read_file
from ontology_store.schema import Value

SIZES = {"pizza-size": [Value("No", ("nope", "nah"), "007"), Value("19:30")]}


@pytest.mark.parametrize(
    ("name", "content", "choices"),
    [
        ("v.csv", "sep=;\nslot;value;synonyms;id\npizza-size;No;nope|nah;007\npizza-size;19:30", {}),
        ("v.csv", '"sep=:"\nvalue:synonyms:id\nNo:nope|nah:007\n"19:30"', {"slot": "pizza-size"}),
        ("v.csv", "```csv\nSlot name,Value,Aliases,ID\npizza-size,No,nope|nah,007\n,19:30\n```\n", {}),
        ("v.csv", "Domain,Slot,Value,Synonym 1,Synonym 2,id\npizza,Size,No,nope,nah,007\n,,19:30", {}),
        (
            "v.csv",
            'slot,value,Synonyms (optional),id\nsize,No,"nope\nnah",007\nsize,19:30',
            {"domain": "pizza"},
        ),
        ("v.csv", "Sizes,synonyms,id\nNo,nope|nah,007\n19:30", {"slot": "pizza-size"}),
        ("v.csv", "Sizes\nvalue,synonyms,id\nNo,nope|nah,007\n19:30", {"slot": "size", "domain": "pizza"}),
        ("v.txt", "slot\tvalue\tsynonyms\tid\npizza-size\tNo\tnope|nah\t007\npizza-size\t19:30", {}),
        (
            "v.csv",
            "id;Name;SKU;value;synonyms\n1;No;007;9.50;nope|nah\n2;19:30;;3",
            {"slot": "pizza-size", "columns": {"value": "name", "id": "SKU"}},
        ),
    ],
)
def test_layouts(read, name, content, choices):
    assert read(name, content, **choices).lists == SIZES


def test_a_column_a_slot(read):
    document = read("v.csv", "Our menu\nSize;Crust type\nsmall;thin\nlarge, round;\n", domain="pizza")
    assert document.lists == {
        "pizza-size": [Value("small"), Value("large, round")],
        "pizza-crust_type": [Value("thin")],
    }


@pytest.mark.parametrize("title", ["Cheeses, spring;", "Cheeses, spring", "Cheeses"])
def test_commas_in_a_title_and_in_decimals_part_nothing(read, title):
    document = read("v.csv", f"{title}\nCheese;Weight\nBrie;1,5\nComté;2,5", domain="deli")
    assert document.lists == {
        "deli-cheese": [Value("Brie"), Value("Comté")],
        "deli-weight": [Value("1,5"), Value("2,5")],
    }


def test_a_table_with_no_known_heading_is_shown_its_own(read, workbook):
    message = 'seem to be "Code", "Cheese". Name .* --column HEADING --slot'
    with pytest.raises(InvalidInputError, match=message):
        read("v.csv", "Our list;\n;\nCode;Cheese\n7;Brie")
    with pytest.raises(InvalidInputError, match=message):
        read_file(workbook({"List": [["Our list"], ["Code", "Cheese"], [7, "Brie"]]}))


def test_whatever_is_passed_over_is_named(read):
    rows = "Menu\nslot,value,price,\na-b,fig,3,ripe\nTotal,,3\na-c,kiwi\n,lime\n"
    assert set(read("v.csv", rows, slot="a-b").notes) == {
        'Rows above the header were not read: "Menu".',
        'Cells under no heading were not read: "ripe".',
        'Rows with no value were left out: "Total".',
        'Rows that name no slot went to the one above them: "a-c".',
        'Columns that were not read: "price".',
        'Rows for other slots were left out: "a-c".',
    }


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("- fig\n- kiwi\n", ["fig", "kiwi"]),
        ("1. fig\n\n2) kiwi", ["fig", "kiwi"]),
        ("```\nfig\nkiwi\n```", ["fig", "kiwi"]),
        ("value\n1. FC Köln\n-5\n#1, large", ["value", "1. FC Köln", "-5", "#1, large"]),
    ],
)
def test_lists(read, content, values):
    assert read("v.txt", content, slot="a-b").lists == {"a-b": list(map(Value, values))}


@pytest.mark.parametrize(
    ("name", "content", "choices", "message"),
    [
        ("v.csv", "sep=;\nslot;value\na-b;fig;x", {}, "Line 3: It has more cells"),
        ("v.csv", "Name\nfig", {"slot": "a-b", "columns": {"value": "Title"}}, 'No header with "Title"'),
        ("v.csv", "value\nfig", {"slot": "a-b", "columns": {"price": "x"}}, "Choose from: value"),
        ("v.csv", "value,Values\nfig,kiwi", {"slot": "a-b"}, 'two "value" columns'),
        ("v.csv", "slot,value\na-c,fig", {"slot": "a-b"}, 'no values for a-b.*"a-c"'),
        ("v.csv", "Field,Option,Aliases\nSize,small,s", {"domain": "a"}, '"Option", "Aliases". Name'),
        ("v.csv", "value\nfig", {"sheet": "x"}, "--sheet is not for"),
        ("v.csv", "size\nsmall", {"domain": "a-b"}, "has a hyphen"),
        ("o.yaml", "domains: []", {"domain": "a"}, "--domain is not for"),
    ],
)
def test_mistakes_are_explained(read, name, content, choices, message):
    with pytest.raises(InvalidInputError, match=message):
        read(name, content, **choices)


def test_only_a_new_domain_gets_new_slots(empty, write):
    empty.add_slot("pizza-wellDone", type="boolean")
    empty.import_file(write("v.csv", "Well done\nTRUE"), domain="pizza")
    empty.import_file(file := write("v.csv", "Size\nsmall"), domain="drink")
    assert {name: slot.values for name, slot in empty.export().slots.items()} == {
        "pizza-wellDone": (Value("true"),),
        "drink-size": (Value("small"),),
    }
    with pytest.raises(UnknownNameError, match="add-slot pizza-size"):
        empty.import_file(file, domain="pizza")
