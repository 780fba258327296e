"""The JSON in which both the commands and the HTTP service report on a store."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ontology_store.changes import Change, Revision
from ontology_store.files.document import as_tree
from ontology_store.schema import Domain, Slot, Value

if TYPE_CHECKING:
    from ontology_store.snapshot import StoreSnapshot

Report = dict[str, Any]


def _slot_report(ontology: "StoreSnapshot", slot: Slot) -> Report:
    return {"id": slot.id, **as_tree(slot), "count": ontology.count(slot.id)}


def schema_report(ontology: "StoreSnapshot", domains: Iterable[Domain]) -> Report:
    trees = [as_tree(d) | {"slots": [_slot_report(ontology, slot) for slot in d.slots]} for d in domains]
    return {"revision": ontology.revision, "domains": trees}


def values_report(ontology: "StoreSnapshot", slot: str, values: Iterable[Value]) -> Report:
    about = _slot_report(ontology, ontology.slots[slot])
    return {"revision": ontology.revision, **about, "values": list(map(as_tree, values))}


def revision_report(revision: Revision) -> Report:
    fields = asdict(revision) | {"time": revision.time.isoformat()}
    return {"revision": fields.pop("number"), **fields}


def change_report(change: Change) -> Report:
    return {
        "op": change.op,
        "kind": change.kind,
        "name": change.name,
        "before": change.before and as_tree(change.before),
        "after": change.after and as_tree(change.after),
    }
