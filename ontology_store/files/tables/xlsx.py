"""The cells of an Excel workbook, through openpyxl. Importing that is slow, so import this only to use it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell

from ontology_store.errors import DstError, InvalidInputError
from ontology_store.files.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS, MAX_UNZIP_RATIO, check_count
from ontology_store.files.tables.cell_text import cell_text
from ontology_store.files.tables.header import Row
from ontology_store.files.tables.rows import BadCell

ROWS_IN_A_SHEET = 1 << 20

_CHUNK = 1 << 20
# How a workbook writes a carriage return, and the underscore of text that only looks like such an escape.
_ESCAPE = re.compile("_x(000D|005F)_")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NO_RESULT = "A formula there has no saved result. Open the file in a spreadsheet, and save it."


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._rows = self._cells = 0
        with _explained():
            _check_unzipped_size(data)
            self._book = self._load(results=False)
            self.is_visible = {sheet.title: sheet.sheet_state == "visible" for sheet in self._book.worksheets}

    def rows(self, title: str) -> Iterator[Row]:
        """A formula gives the result that was saved with it."""
        source, results, passed = _cells(self._book[title]), None, 0
        while True:
            with _explained():
                if (row := next(source, None)) is None:
                    return
                number, cells = row
                check_count(number, ROWS_IN_A_SHEET, "rows")
                self._count(len(cells))
                formulas = {place for place, cell in enumerate(cells) if cell.data_type == "f"}
                if formulas:
                    results = results or _cells(self._results[title])
                    (_, cells), passed = next(islice(results, number - passed - 1, None)), number
                texts = [_text(cell, place in formulas) for place, cell in enumerate(cells)]
            yield number, texts

    @cached_property
    def _results(self) -> Any:
        """openpyxl gives formulas or results, and among results cannot tell a missing one from a blank."""
        return self._load(results=True)

    def _load(self, results: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(self._data), True, data_only=results, keep_links=False)

    def _count(self, cells: int) -> None:
        self._rows, self._cells = self._rows + 1, self._cells + cells
        check_count(self._rows, MAX_ROWS, "rows")
        check_count(self._cells, MAX_CELLS, "cells, blank ones included")


def _cells(sheet: Any) -> Iterator[tuple[int, Sequence[Any]]]:
    # Some programs state a sheet's extent wrongly, and openpyxl would cut or pad the rows to it.
    sheet.reset_dimensions()
    return enumerate(sheet.iter_rows(), 1)


def _text(cell: Any, is_formula: bool) -> str:
    if cell.value is None:
        return BadCell(_NO_RESULT) if is_formula and cell.data_type == "n" else ""
    if cell.data_type == "e":
        return BadCell("A cell there shows an error, such as #N/A. Mend its formula, or clear it.")
    if isinstance(cell.value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), cell.value).strip()
    return cell_text(cell.value, cell.number_format or "")


def _check_unzipped_size(data: bytes) -> None:
    """By the sizes that it declares, which is instant, and then by unzipping, since those can be false."""
    limit = min(MAX_FILE_BYTES, max(2 * _CHUNK, MAX_UNZIP_RATIO * len(data)))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts, size = archive.infolist(), 0
        fits = sum(part.file_size for part in parts) <= limit
        for part in parts if fits else ():
            # Only these two can be unzipped a piece at a time.
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            part.file_size = limit + 2 * _CHUNK
            with archive.open(part) as stream:
                while size <= limit and (chunk := stream.read(_CHUNK)):
                    size += len(chunk)
    if not fits or size > limit:
        raise InvalidInputError(
            f"It unzips to over {MAX_FILE_BYTES >> 20} MB, or over {MAX_UNZIP_RATIO} times its size. "
            "Save the sheet as CSV."
        )


@contextmanager
def _explained() -> Iterator[None]:
    """openpyxl has no error of its own for a damaged file, and warns of features that hold no values."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DstError, MemoryError):
        raise
    except Exception:
        raise InvalidInputError(
            "It is not an Excel workbook, or is damaged or has a password. Save it again, as .xlsx or CSV."
        ) from None


def dump_workbook(rows: Iterable[Sequence[str]], title: str) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(title)
    for row in rows:
        sheet.append([_text_cell(sheet, text) if text else None for text in row])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _text_cell(sheet: Any, text: str) -> object:
    """Formatted as text too, so that it stays text when it is edited."""
    cell = WriteOnlyCell(sheet, _LIKE_AN_ESCAPE.sub("_x005F_", text))
    cell.data_type, cell.number_format = "s", "@"
    return cell
