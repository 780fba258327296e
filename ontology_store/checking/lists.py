"""Faults in value lists. Values meet through their keys, so the work grows only with a list's length."""

from collections.abc import Iterator, Mapping, Sequence

from ontology_store.checking.findings import Finding, command
from ontology_store.editing.cautions import no_values
from ontology_store.encoder import Encoder
from ontology_store.lookalikes import bucketed, connected, respellings, same_spellings, spelling_key
from ontology_store.lookup import Form, Snapshot
from ontology_store.names import quoted
from ontology_store.schema import Value
from ontology_store.value_lists import LONGEST_IN_MEMORY


def list_findings(ontology: Snapshot, encoder: Encoder) -> Iterator[Finding]:
    for slot in ontology.slots.values():
        held = ontology.values(slot.id)
        if slot.type == "categorical" and not len(held):
            yield Finding("no-values", (slot.id,), *no_values(slot.id))
        if not slot.values_from:
            values = held.head(len(held))
            yield from _shared_synonyms(slot.id, values)
            yield from _near_duplicates(ontology, encoder, slot.id, {value.value: value for value in values})


def _shared_synonyms(slot: str, values: Sequence[Value]) -> Iterator[Finding]:
    keys = {spelling_key(synonym) for value in values for synonym in value.synonyms}
    keyed = ((spelling_key(text), text, value) for value in (values if keys else ()) for text in value.forms)
    for forms in bucketed((key, Form(text, value.value)) for key, text, value in keyed if key in keys):
        owners = tuple(dict.fromkeys(form.value for form in forms))
        named = dict.fromkeys(form.value for form in forms if form.text == form.value)
        synonyms = [form for form in forms if form.value not in named]
        if len(owners) == 1 or not synonyms:
            continue
        last = synonyms[-1]
        removal = command("remove-synonym", slot, last.value, last.text)
        if named:
            problem = f"is a value, and also a synonym of {quoted(last.value)}"
            fix = f"If they are one, remove the value {quoted(next(iter(named)))}. If not: {removal}"
        else:
            problem = f"is a synonym of {_joined(owners)}, so it is rejected as ambiguous"
            fix = f"Leave it on one: {removal}"
        yield Finding("shared-synonym", (slot,), f"In {slot}, {quoted(last.text)} {problem}.", fix, owners)


def _near_duplicates(
    ontology: Snapshot, encoder: Encoder, slot: str, values: Mapping[str, Value]
) -> Iterator[Finding]:
    pairs = list(same_spellings(values))
    # Among very many names, two that are a letter apart are as a rule two things.
    if len(values) <= LONGEST_IN_MEMORY:
        pairs += respellings(values, ontology, encoder)
    for group in connected(values, pairs):
        first, *others = group
        forms = (form for other in others for form in values[other].forms)
        merging = command("remove-value", slot, *others), command("add-synonym", slot, first, *forms)
        yield Finding(
            "near-duplicate",
            (slot,),
            f"In {slot}, {_joined(group)} look like one value spelt in different ways.",
            f"If they are one: {' && '.join(merging)}",
            tuple(group),
        )


def _joined(texts: Sequence[str]) -> str:
    return " and ".join(map(quoted, texts))
