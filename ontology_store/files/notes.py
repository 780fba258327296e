"""What an import tells the user beside its changes."""

from itertools import islice

from ontology_store.names import quoted

_MOST_NAMED = 30


class Notes:
    """Each remark is made once, with the things that it holds for."""

    def __init__(self) -> None:
        self._remarks: dict[str, dict[str, None]] = {}

    def add(self, remark: str, *things: str) -> None:
        if things:
            self._remarks.setdefault(remark, {}).update(dict.fromkeys(things))

    def sentences(self) -> tuple[str, ...]:
        return tuple(f"{remark}: {_listed(things)}." for remark, things in self._remarks.items())


def _listed(things: dict[str, None]) -> str:
    more = f" and {len(things) - _MOST_NAMED:,} more" if len(things) > _MOST_NAMED else ""
    return ", ".join(map(quoted, islice(things, _MOST_NAMED))) + more
