"""Finding a table's header among its first rows, and what each column holds."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ontology_store.errors import InvalidInputError
from ontology_store.files.document import Choices
from ontology_store.names import quoted
from ontology_store.text import loose_key

Row = tuple[int, Sequence[str]]
"""Its number in the file, and its cells, trimmed."""

ROLES = ("value", "slot", "domain", "synonyms", "id")
HEADER_WITHIN = 50
"""A title or notes may stand above the header."""

_HEADINGS = {
    "value": re.compile("(slot|canonical)?values?"),
    "slot": re.compile("slot(s|name|id)?"),
    "domain": re.compile("domain"),
    "synonyms": re.compile(r"(synonyms?|alias(es)?)\d*"),
    "id": re.compile("(value)?id"),
}
_LONGEST_HEADING = 200
_HEADINGS_SHOWN = 12


@dataclass(frozen=True)
class Header:
    number: int
    cells: Sequence[str]
    roles: Mapping[int, str]
    """By column. Empty where each column holds the values of the slot that heads it."""

    @property
    def rank(self) -> int:
        """The more roles a row names, the likelier it is the header."""
        return len(set(self.roles.values()))


def find_header(top: Iterable[Row], choices: Choices) -> Header | None:
    rows = [row for row in top if any(row[1])]
    # A column named after the slot counts only where none is named "value": a title may name the slot too.
    found = list(_with_values(rows, choices, by_slot=False)) or list(
        _with_values(rows, choices, by_slot=True)
    )
    if not found and choices.domain and not choices.slot and not choices.columns:
        return _of_slots(rows, choices)
    return max(found, key=lambda header: header.rank, default=None)


def names_slot(heading: str, slot: str) -> bool:
    """Whether a column's heading or a sheet's title is the slot's id or name, or its plural."""
    key, name = _key(heading), loose_key(slot.partition("-")[2])
    return key in (loose_key(slot), name, f"{name}s", f"{name}es", f"{name.removesuffix('y')}ies")


def check_columns(choices: Choices) -> None:
    for role in choices.columns:
        if role not in ROLES:
            raise InvalidInputError(f"A column cannot be {quoted(role)}. Choose from: {', '.join(ROLES)}.")


def no_header(top: Iterable[Row], choices: Choices) -> InvalidInputError:
    """It shows the headings that the table seems to have, as the fix needs one of them."""
    row = _first_full(list(top))
    headings = [quoted(cell) for cell in row[1] if cell][:_HEADINGS_SHOWN] if row else []
    seen = f" Its headings seem to be {', '.join(headings)}." if headings else ""
    if choices.columns:
        wanted = " and ".join(map(quoted, choices.columns.values()))
        lacking = "" if "value" in choices.columns else " and a column of values"
        return InvalidInputError(f"No header with {wanted}{lacking}.{seen} Check --column.")
    fix = "Name the column of values with --column HEADING"
    if not (choices.slot or choices.domain):
        fix += " --slot DOMAIN-SLOT. If each column is a slot, give --domain NAME"
    bare = " A bare list of values is read from a .txt file." if len(headings) < 2 else ""
    return InvalidInputError(f'No header with a "value" column.{seen} {fix}.{bare}')


def _with_values(rows: Sequence[Row], choices: Choices, by_slot: bool) -> Iterator[Header]:
    given = {loose_key(heading): role for role, heading in choices.columns.items()}
    for number, cells in rows:
        roles = {}
        for place, cell in enumerate(cells):
            if cell and (role := given.get(_key(cell)) or _usual_role(cell, choices, by_slot)):
                roles[place] = role
        if {"value", *choices.columns} <= set(roles.values()):
            yield Header(number, cells, roles)


def _of_slots(rows: Sequence[Row], choices: Choices) -> Header | None:
    if (row := _first_full(rows)) is None:
        return None
    lacks_values = any(_usual_role(cell, choices, False) in ("slot", "synonyms") for cell in row[1])
    return None if lacks_values else Header(*row, {})


def _first_full(rows: Sequence[Row]) -> Row | None:
    """The first row that is more than half full, as a title is not."""
    widths = [sum(map(bool, cells)) for _, cells in rows]
    return next((row for row, width in zip(rows, widths, strict=True) if 2 * width > max(widths)), None)


def _usual_role(cell: str, choices: Choices, by_slot: bool) -> str | None:
    # A heading may end in a remark, as in "Synonyms (optional)".
    key = _key(cell.partition("(")[0])
    role = next((role for role, heading in _HEADINGS.items() if heading.fullmatch(key)), None)
    if by_slot and choices.slot and names_slot(cell, choices.slot):
        role = "value"
    return None if role in choices.columns else role


def _key(heading: str) -> str:
    return loose_key(heading[:_LONGEST_HEADING])
