"""`dst ontology check`."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from ontology_store.checking.findings import KINDS, Finding
from ontology_store.checking.lists import list_findings
from ontology_store.checking.wording import wording_findings
from ontology_store.errors import InvalidInputError
from ontology_store.names import quoted, suggestion

if TYPE_CHECKING:
    from ontology_store.store import OntologyStore


def check_ontology(store: "OntologyStore", ignore: Collection[str] = ()) -> list[Finding]:
    """The most harmful kinds first. Each of `ignore` is a kind, or KIND:NAME for one slot or the like."""
    for kind in (item.partition(":")[0] for item in ignore):
        if kind not in KINDS:
            raise InvalidInputError(f"No kind of finding {quoted(kind)}.{suggestion(kind, KINDS)}")
    ontology = store.snapshot()
    if not ontology.slots:
        raise InvalidInputError(f"{store.name} has no slots to check. To fill it: dst ontology import FILE")
    found = (*wording_findings(ontology, store.encoder), *list_findings(ontology, store.encoder))
    kept = (finding for finding in found if not _is_ignored(finding, ignore))
    return sorted(kept, key=lambda finding: KINDS.index(finding.kind))


def _is_ignored(finding: Finding, ignore: Collection[str]) -> bool:
    return finding.kind in ignore or any(f"{finding.kind}:{name}" in ignore for name in finding.names)
