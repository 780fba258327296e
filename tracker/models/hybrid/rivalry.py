"""Each slot is scored alone, so two may take the same words. The surer one keeps them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ontology_store.schema import Slot
from tracker.models.base import Option

_CONTENDS = 0.4
# Words do at times fill two slots ("two of each"), and then the scorer is this sure of both.
_BEYOND_DOUBT = 0.95


def _takes_words(slot: Slot, option: Option) -> bool:
    # Words that give a value may imply a boolean as well.
    return option.stores and option.span is not None and slot.type != "boolean"


def settled(slots: Mapping[str, Slot], options: Mapping[str, Sequence[Option]]) -> dict[str, list[Option]]:
    claims = [
        (name, option.p, option.span)
        for name, found in options.items()
        for option in found
        if option.p > _CONTENDS and option.span and _takes_words(slots[name], option)
    ]

    def loses(name: str, option: Option) -> bool:
        return (option.p < _BEYOND_DOUBT and _takes_words(slots[name], option)) and any(
            rival != name and p > option.p and option.span and span.overlaps(option.span)
            for rival, p, span in claims
        )

    result = {}
    for name, found in options.items():
        kept = [option for option in found if not loses(name, option)]
        freed = sum(option.p for option in found) - sum(option.p for option in kept)
        kept = [replace(option, p=option.p + freed) if option.op == "keep" else option for option in kept]
        result[name] = sorted(kept, key=lambda option: -option.p)
    return result
