"""Everything that a slot might become in this turn, gathered for the scorer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

from ontology_store.lookup import Form, Vectors
from ontology_store.schema import DONTCARE, Slot
from ontology_store.text import identity_key, loose_key, spoken_name
from ontology_store.validation import within_bounds
from tracker.context import Remembered
from tracker.models.base import SYSTEM, USER, Span
from tracker.models.hybrid.features import Row
from tracker.models.hybrid.hits import LONG_LIST
from tracker.models.hybrid.menus import Place
from tracker.models.hybrid.tagging import Tagged, hit_meaning, meaning_as_said, unwrapped
from tracker.models.hybrid.tokens import MAX_SPANS
from tracker.slot_values import take_value
from tracker.values.resolution import Resolution

NEAREST = 8
# A logit. Below it the reader is so sure that nothing happens to a slot that it is not scored.
STIRRED = -4.0
_MAX_CARRIED = 6
_EXACT = 0.95
# Counts that people imply without a numeral: "just me", "my wife and I".
_IMPLIED_COUNTS = ("0", "1", "2", "3", "4")


class Source(IntEnum):
    KEEP = 0
    CLEAR = auto()
    DONTCARE = auto()
    USER_HIT = auto()
    USER_WORDS = auto()
    SYSTEM_HIT = auto()
    SYSTEM_WORDS = auto()
    OFFER = auto()
    DISCUSSED = auto()
    LISTED = auto()
    CARRIED = auto()
    HELD = auto()
    TRUE = auto()
    FALSE = auto()
    COUNT = auto()


@dataclass(slots=True)
class Candidate:
    source: Source
    meaning: Resolution = field(default_factory=Resolution)
    span: Span | None = None
    said: str | None = None
    about: str | None = None
    """A text whose vector draws the scorer's attention: a listed form, or the slot that is carried from."""
    fit: float = 0.0
    """How well the words fit a listed form, or how alike two slots are."""
    recency: float = 0.0
    place: Place | None = None
    key: tuple[str, str] = field(init=False)
    """Candidates with one key mean the same, and pool their probability."""

    def __post_init__(self) -> None:
        self.key = self._key()

    def _key(self) -> tuple[str, str]:
        if self.meaning.value is not None:
            return "value", identity_key(self.meaning.value)
        if self.meaning.reason is not None:
            return "reject", identity_key(self.said or "")
        return "keep" if self.source == Source.KEEP else "clear", ""


def _from_text(row: Row, tagged: Sequence[Tagged]) -> Iterator[Candidate]:
    tokens = row.scene.tokens
    found = [(hit.span, hit_meaning(hit), hit.similarity) for hit in row.hits]
    found += [(span, meaning, 1.0) for span, meaning in row.typed.items() if meaning.value or meaning.reason]
    exact = [span for span, _, similarity in found if similarity > _EXACT]
    for span in dict.fromkeys(item.span if row.grammar else unwrapped(row, item.span) for item in tagged):
        # The grammar cannot tell a code from a label before it ("pin 7416"), and the tagger can.
        is_known = span in exact if row.slot.format else any(_contains(other, span) for other in exact)
        if span.end > span.start and not is_known:
            found.append((span, meaning_as_said(row, span), 0.0))
    offered = [item.span for item in tagged if item.span.side == SYSTEM and item.role == "offered"]
    found.sort(key=lambda item: item[0])
    sides = ([item for item in found if item[0].side == side] for side in (SYSTEM, USER))
    for span, meaning, fit in (item for side in sides for item in side[-MAX_SPANS:]):
        if span.side == USER:
            source, place = Source.USER_HIT if fit else Source.USER_WORDS, None
        else:
            source = Source.SYSTEM_HIT if fit else Source.SYSTEM_WORDS
            place = row.scene.menu.place(span, offered)
        about = _encoded(row, meaning.value) if fit and not row.grammar else None
        yield Candidate(source, meaning, span, tokens.words(span), about, fit, place=place)


def _encoded(row: Row, value: str | None) -> str | None:
    """A listed value, unless it is a dialogue's own, whose vector would have to be computed."""
    encoded = row.values.encoded
    return value if value and (encoded is row.values or encoded.by_key([loose_key(value)])) else None


def _contains(outer: Span, inner: Span) -> bool:
    return outer.side == inner.side and outer.start <= inner.start and inner.end <= outer.end


def _taken_by(row: Row, value: str) -> Resolution | None:
    """A value from memory as this slot takes it now, since its list may have been edited."""
    meaning = take_value(row.slot, row.values, value, row.scene.turn.now)
    return meaning if meaning.value else None


def _from_memory(row: Row, source: Source, remembered: Remembered | None) -> Iterator[Candidate]:
    for position, held in enumerate(remembered.values if remembered else ()):
        if remembered and (meaning := _taken_by(row, held.value)):
            recency = 1 / (1 + row.scene.context.exchanges - remembered.exchange)
            yield Candidate(
                source, meaning, None, held.said, None, 0, recency, (position, len(remembered.values))
            )


def _may_carry(source: Slot, target: Slot) -> bool:
    worded = ("categorical", "entity", "text")
    return source.id != target.id and (
        source.type == target.type != "boolean" or (source.type in worded and target.type in worded)
    )


def _from_other_slots(row: Row) -> list[Candidate]:
    scene, found = row.scene, []
    own = scene.profiles.of_slot(scene.ontology, row.slot).probes[0]
    for name, values in scene.context.state.items():
        other = scene.turn.every_slot.get(name)
        if (
            other is None
            or len(values) != 1
            or values[0].value == DONTCARE
            or not _may_carry(other, row.slot)
        ):
            continue
        if meaning := _taken_by(row, values[0].value):
            fit = float(scene.profiles.of_slot(scene.ontology, other).probes[0] @ own)
            # Within a domain, a sibling's value is rarely meant; the sign tells the scorer which it is.
            recency = 1 / max(1, scene.context.exchanges - scene.context.changed.get(name, 0))
            recency *= -1 if other.domain == row.slot.domain else 1
            found.append(
                Candidate(
                    Source.CARRIED, meaning, None, values[0].said, spoken_name(other.name), fit, recency
                )
            )
    return sorted(found, key=lambda candidate: -candidate.fit)[:_MAX_CARRIED]


def _by_meaning(row: Row, tagged: Sequence[Tagged], query: Vectors, limit: int) -> Sequence[Form]:
    """A long list is slow to search, and a dialogue's own to encode: both wait until spelling fails."""
    given = [item.span for item in tagged if item.span.side == USER and item.role == "stored"]
    if any(not any(span.overlaps(hit.span) for hit in row.hits if hit.similarity > _EXACT) for span in given):
        return row.values.nearest(query, limit)
    return row.values.encoded.nearest(query, limit) if len(row.values) <= LONG_LIST else ()


def _without_words(row: Row) -> Iterator[Candidate]:
    slot = row.slot
    if slot.type == "boolean":
        yield Candidate(Source.TRUE, Resolution("true"))
        yield Candidate(Source.FALSE, Resolution("false"))
    elif slot.type == "number":
        for position, count in enumerate(_IMPLIED_COUNTS):
            if within_bounds(slot, int(count)):
                yield Candidate(Source.COUNT, Resolution(count), place=(position, len(_IMPLIED_COUNTS)))


def gather(row: Row, tagged: Sequence[Tagged], query: Vectors, nearest: int = NEAREST) -> list[Candidate]:
    """`query` is SUMBT's output vector; the `nearest` listed values to it are candidates. Keep is first."""
    slot, context = row.slot, row.scene.context
    found = [Candidate(Source.KEEP)]
    if row.held:
        found.append(Candidate(Source.CLEAR, said=row.held[0].value))
    if slot.dontcare:
        found.append(Candidate(Source.DONTCARE, Resolution(DONTCARE)))
    if slot.type != "boolean":
        found += _from_text(row, tagged)
    found += _from_memory(row, Source.OFFER, context.offers.get(slot.id))
    found += _from_memory(row, Source.DISCUSSED, context.discussed.get(slot.id))
    found += _from_other_slots(row)
    found += _without_words(row)
    for form in _by_meaning(row, tagged, query, nearest) if nearest and len(row.values) else ():
        found.append(Candidate(Source.LISTED, Resolution(form.value), about=form.text, fit=1))
    if slot.multiple:
        for position, held in enumerate(row.held):
            listed = held.value if row.values.encoded.by_key([loose_key(held.value)]) else None
            place = (position, len(row.held))
            found.append(Candidate(Source.HELD, Resolution(held.value), None, held.said, listed, place=place))
    return found


def held_keys(row: Row) -> set[tuple[str, str]]:
    return {("value", identity_key(held.value)) for held in row.held}


def pools(row: Row, candidates: Sequence[Candidate]) -> dict[tuple[str, str], list[int]]:
    """The candidates' positions by what they mean. To say a single slot's value again is to keep it."""
    kept = set() if row.slot.multiple else held_keys(row)
    found: dict[tuple[str, str], list[int]] = {}
    for position, candidate in enumerate(candidates):
        key = candidate.key
        found.setdefault(candidates[0].key if key in kept else key, []).append(position)
    return found
