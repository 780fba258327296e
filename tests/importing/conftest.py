import json

import openpyxl
import pytest

from ontology_store import OntologyStore
from ontology_store.files.formats import read_file


@pytest.fixture
def write(tmp_path):
    def make(name, content):
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content) if isinstance(content, dict | list) else content
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    return make


@pytest.fixture
def read(write):
    return lambda name, content, **choices: read_file(write(name, content), **choices)


@pytest.fixture
def workbook(tmp_path):
    """Takes the rows of each sheet. A cell may be a pair of a value and a number format."""

    def make(sheets, hidden=()):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for number, row in enumerate(rows, 1):
                for place, given in enumerate(row, 1):
                    content, shape = given if isinstance(given, tuple) else (given, None)
                    cell = sheet.cell(number, place, content)
                    cell.number_format = shape or cell.number_format
        book.save(file := tmp_path / "book.xlsx")
        return file

    return make


@pytest.fixture
def empty():
    with OntologyStore(":memory:") as opened:
        yield opened
