"""Options that the system lists side by side, and the figures by which a user may pick one."""

import re
from bisect import bisect_right
from functools import cached_property

from ontology_store.schema import Slot
from tracker.models.base import SYSTEM, USER, Span
from tracker.models.hybrid.pointing import pointing
from tracker.models.hybrid.tokens import Tokens
from tracker.slot_values import GRAMMAR_TYPES
from tracker.values import resolve_typed

Place = tuple[int, int]
"""An option's position, and how many options there are."""

MENU_FEATURES = 5

_NUMBERED = re.compile(r"(?<!\S)[(*#]*([1-9])[.):]\**(?=\s)")
_BULLET = re.compile(r"^\s*[-*•]\s", re.M)
_MONEY = re.compile(r"[$€£¥₹]|\b(?:dollars?|pounds?|euros?|rupees?|bucks)\b", re.I)
_NEXT_WORD = re.compile(r"[\s-]?\w*")
_ANY_SLOT = {kind: Slot("", "", kind) for kind in GRAMMAR_TYPES}


def extremes(values: list[tuple[float, str]]) -> list[float]:
    """-1 for the least of several values, 1 for the greatest."""
    return [float(value == max(values)) - (value == min(values)) for value in values]


def ordered(kind: str, value: str) -> tuple[float, str]:
    return (float(value), "") if kind == "number" else (0, value)


class Menu:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._text = tokens.turn.system

    @cached_property
    def _markers(self) -> list[Span]:
        found: list[re.Match[str]] = []
        for match in _NUMBERED.finditer(self._text):
            found += [match] * (int(match[1]) == len(found) + 1)
        found = found if len(found) > 1 else list(_BULLET.finditer(self._text))
        return [Span(SYSTEM, *match.span()) for match in found] if len(found) > 1 else []

    def place(self, span: Span, offered: list[Span]) -> Place | None:
        """By the numbered or bulleted item that holds the span, or else among the slot's own offers."""
        own = next((n for n, other in enumerate(offered) if other.overlaps(span)), None)
        item = bisect_right(self._markers, span) - 1
        if own is not None and item >= 0:
            return item, len(self._markers)
        return None if own is None else (own, len(offered))

    def _figures(self, side: int) -> list[tuple[str, Span, tuple[float, str]]]:
        turn = self._tokens.turn
        found: list[tuple[str, Span, tuple[float, str]]] = []
        for kind in reversed(GRAMMAR_TYPES):
            taken = [*self._markers, *(span for _, span, _ in found if not self._is_bare(span))]
            for span in self._tokens.typed(kind):
                if span.side != side or any(map(span.overlaps, taken)):
                    continue
                if value := resolve_typed(
                    _ANY_SLOT[kind], turn.text(side), span.start, span.end, turn.now
                ).value:
                    found.append((kind, span, ordered(kind, value)))
        return found

    def _is_bare(self, span: Span) -> bool:
        """A lone numeral may be read as an hour, and is still a number."""
        return self._tokens.words(span).isdigit()

    @cached_property
    def _columns(self) -> dict[str, list[tuple[float, str]]]:
        """The system's figures, in order, by what they measure."""
        columns: dict[str, list[tuple[float, str]]] = {}
        for kind, span, value in self._figures(SYSTEM):
            after = _NEXT_WORD.match(self._text, span.end)
            unit = after[0].strip(" -").lower().removesuffix("s") if after else ""
            if kind != "number":
                names = [] if self._is_bare(span) else [kind]
            elif _MONEY.search(self._text[max(span.start - 1, 0) : after.end() if after else span.end]):
                names = ["price"]
            else:
                names = ["number", f"number of {unit}"]
            for name in names:
                columns.setdefault(name, []).append(value)
        return columns

    @cached_property
    def _repeated(self) -> set[tuple[float, str]]:
        return {value for _, _, value in self._figures(USER)}

    def features(self, place: Place, size: float, is_here: bool) -> list[float]:
        """Whether the option has the least or greatest price, amount and moment; whether the user repeats
        a figure of it; and whether they point at it (1) or at another (-1).

        `size` is the rank of its own value. Only an option that `is_here`, in this turn, has figures.
        """
        position, count = place
        # A column counts if it has one figure for each option.
        columns = {name: column for name, column in self._columns.items() if len(column) == count and is_here}
        measures = [
            next((extremes(column) for name, column in columns.items() if name.startswith(names)), None)
            for names in ("price", "number", ("date", "time"))
        ]
        repeated = {n for c in columns.values() for n, figure in enumerate(c) if figure in self._repeated}
        said = pointing(self._tokens.turn.user, count, bool(self._markers))
        if said.positions:
            pointed = 2.0 * (position in said.positions) - 1
        elif said.extreme and (ranks := measures[said.extreme[0]]):
            pointed = 2.0 * (ranks[position] == said.extreme[1]) - 1
        elif said.extreme:
            pointed = size * said.extreme[1]
        else:
            pointed = 2.0 * (position in repeated) - 1 if repeated else 0
        return [*(ranks[position] if ranks else 0 for ranks in measures), position in repeated, pointed]
