import zipfile
from datetime import date, datetime, time, timedelta

import pytest

from ontology_store.errors import InvalidInputError
from ontology_store.files.formats import read_file
from ontology_store.schema import Value

TYPED = {
    "007": (7, "000"),
    "0042": "0042",
    "12": 12.0,
    "0.3": 0.1 + 0.2,
    "1.50": (1.5, "0.00"),
    "2.125": (2.125, "0.0"),
    "15%": (0.15, "0%"),
    "100%": (1, "0%"),
    "1,250": (1250, "#,##0"),
    "-$4.50": (-4.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)'),
    "4.50 €": (4.5, "#,##0.00\\ [$€-407]"),
    "(020) 555-0100": (205550100, "\\(000\\)\\ 000\\-0000"),
    "500 ml": (500, '0" ml"'),
    "1 1/2": (1.5, "# ?/?"),
    "5012345678900": (5012345678900, "0.00E+00"),
    "0.00001": 1e-5,
    "TRUE": True,
    "2027-03-12": (date(2027, 3, 12), "mm-dd-yy"),
    "2027-03-12 08:05": datetime(2027, 3, 12, 8, 5),
    "19:30": (time(19, 30), "h:mm AM/PM"),
    "36:00": timedelta(hours=36),
}


def texts(file, **choices):
    return {
        slot: [value.value for value in values] for slot, values in read_file(file, **choices).lists.items()
    }


def rewrite(file, old, new):
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in parts.values())
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(old, new))


def test_cells_come_out_as_typed(workbook):
    file = workbook(
        {"Sheet1": [["Codes"], [], [None, " Value "], *([None, cell] for cell in TYPED.values())]}
    )
    assert texts(file, slot="a-b") == {"a-b": list(TYPED)}


def test_a_formula_gives_its_saved_result(workbook):
    file = workbook({"a-b": [["value", "price"], ["fig", "=1/0"], [], ["=2+3"], ["kiwi", "#N/A"], ['=""']]})
    with pytest.raises(InvalidInputError, match='Sheet "a-b": Row 4: A formula there has no saved result'):
        read_file(file)
    rewrite(file, b"2+3</f><v />", b"2+3</f><v>5</v>")
    rewrite(file, b'<c r="A6">', b'<c r="A6" t="str">')
    assert texts(file) == {"a-b": ["fig", "5", "kiwi"]}


def test_an_error_is_not_a_value(workbook):
    with pytest.raises(InvalidInputError, match="Row 2: A cell there shows an error"):
        read_file(workbook({"a-b": [["value"], ["#N/A"]]}))


def test_a_wrong_extent_cuts_nothing(workbook):
    file = workbook({"a-b": [["value", "synonyms"], ["fig", "x_x000D_\ny"]]})
    rewrite(file, b'ref="A1:B2"', b'ref="A1"')
    assert read_file(file).lists == {"a-b": [Value("fig", ("x", "y"))]}


def test_several_sheets(workbook):
    sheets = {
        "Read me": [["Fill in the other sheets"], ["Ask Jo"]],
        "Size": [["value"], ["small"]],
        "Crust type": [["value"], ["thin"]],
        "Rest": [["slot", "value"], ["topping", "ham"], [None, "olives"]],
        "Old": [["value"], ["tiny"]],
        "Blank": [],
    }
    file = workbook(sheets, hidden=["Old"])
    assert texts(file, domain="pizza") == {
        "pizza-size": ["small"],
        "pizza-crust_type": ["thin"],
        "pizza-topping": ["ham", "olives"],
    }
    assert read_file(file, domain="pizza").notes[:2] == (
        'Hidden sheets were not read: "Old".',
        'Sheets with no "value" column were not read: "Read me".',
    )
    assert texts(file, slot="pizza-size") == {"pizza-size": ["small"]}
    assert texts(file, slot="pizza-topping") == {"pizza-topping": ["ham", "olives"]}
    assert texts(file, slot="pizza-base", sheet="old") == {"pizza-base": ["tiny"]}
    for choices, message in [
        ({"slot": "pizza-base"}, "no values for pizza-base.*--sheet"),
        ({"sheet": "Sise"}, 'Choose from: "Read me"'),
        ({}, 'Sheet "Size": It has no "slot" column'),
    ]:
        with pytest.raises(InvalidInputError, match=message):
            read_file(file, **choices)
    with pytest.raises(InvalidInputError, match="Several sheets"):
        read_file(workbook({"A": sheets["Size"], "B": sheets["Old"]}), "pizza-size")


def test_a_file_that_is_no_workbook(read, workbook):
    with pytest.raises(InvalidInputError, match="not an Excel workbook"):
        read("v.xlsx", "value\nfig")
    file = workbook({"a-b": [["value"], ["fig"]]})
    rewrite(file, b"<worksheet ", b'<!DOCTYPE w [<!ENTITY e "x">]><worksheet ')
    with pytest.raises(InvalidInputError, match="not an Excel workbook"):
        read_file(file)
