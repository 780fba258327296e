"""What an edit may do but probably does not mean. Each kind is told once, with its first case."""

import shlex
from collections.abc import Iterator, Sequence

from ontology_store.changes import Change
from ontology_store.editing.draft import Draft
from ontology_store.names import quoted
from ontology_store.schema import Slot, Value


def cautions(draft: Draft, changes: Sequence[Change]) -> tuple[str, ...]:
    return _told_once(
        _repeated_domains(changes),
        _no_choices(draft, changes),
        _separators(changes),
        _rivals(draft, changes),
    )


def stripped_values(changes: Sequence[Change]) -> tuple[str, ...]:
    """For a table or a list that replaces a slot's values, and may have no place for synonyms or ids."""
    return _told_once(
        f"{quoted(new.value)} in {slot} loses its {lost}, as the file gives none. A merge removes nothing."
        for slot, old, new in ((change.name, change.before, change.after) for change in changes)
        if isinstance(old, Value) and isinstance(new, Value) and (lost := _lost(old, new))
    )


def _lost(old: Value, new: Value) -> str:
    lost = {"synonyms": old.synonyms and not new.synonyms, "id": old.id and not new.id}
    return " and ".join(filter(lost.get, lost))


def _told_once(*kinds: Iterator[str]) -> tuple[str, ...]:
    return tuple(
        found[0] + (f" ({len(found) - 1:,} more like this.)" if found[1:] else "")
        for found in map(list, kinds)
        if found
    )


def _repeated_domains(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        domain, _, name = change.name.partition("-")
        if change.op == "add" and change.kind != "value" and name.startswith(f"{domain}-"):
            yield f"The {change.kind} {change.name} repeats its domain. A name needs no {domain}- in front."


def _no_choices(draft: Draft, changes: Sequence[Change]) -> Iterator[str]:
    for slot in (change.after for change in changes if isinstance(change.after, Slot)):
        if slot.type == "categorical" and draft.values(slot.id).is_empty:
            yield " ".join(no_values(slot.id))


def no_values(slot: str) -> tuple[str, str]:
    """What is wrong with a categorical slot that lists nothing, and the fix."""
    return (
        f"{slot} is categorical and lists nothing, so it takes no value yet.",
        f"To list some: dst ontology add-value {shlex.quote(slot)} VALUE...",
    )


def _separators(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        for form in _new_forms(change):
            if "," in form or ";" in form:
                yield (
                    f"{quoted(form)} is listed whole, {'comma' if ',' in form else 'semicolon'} and all. "
                    'If it is several, give each by itself; in a table, part synonyms with "|".'
                )


def _rivals(draft: Draft, changes: Sequence[Change]) -> Iterator[str]:
    synonyms: dict[str, list[str]] = {}
    for change in changes:
        if isinstance(change.after, Value):
            new = (form for form in _new_forms(change) if form != change.after.value)
            synonyms.setdefault(change.name, []).extend(new)
    for slot, texts in synonyms.items():
        for text in draft.own_values(slot).listed_among(texts):
            yield f"The synonym {quoted(text)} is also a value of {slot}. If they are one, remove that value."


def _new_forms(change: Change) -> list[str]:
    old = change.before.forms if isinstance(change.before, Value) else ()
    return [form for form in change.after.forms if form not in old] if isinstance(change.after, Value) else []
