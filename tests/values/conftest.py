from datetime import datetime

import pytest

from ontology_store.schema import Slot
from tracker.values import resolve_typed

WEDNESDAY = datetime(2027, 3, 10, 9, 0)


@pytest.fixture(scope="session")
def read():
    """Resolves the [marked] words of a message, or all of it, and gives the answer in a few words."""

    def read(kind, marked, *, name="s", near=None, now=WEDNESDAY, **options):
        is_format = kind in ("digits", "code", "email")
        slot = Slot("d", "s", "text", format=kind) if is_format else Slot("d", name, kind, **options)
        text = marked.replace("[", "").replace("]", "")
        start, end = (marked.index("["), marked.index("]") - 1) if "[" in marked else (0, len(text))
        answer = resolve_typed(slot, text, start, end, now, near)
        return " ".join(filter(None, (answer.relation, answer.value, answer.reason, *answer.candidates)))

    return read
