"""Keys that are one typing slip apart: a letter put in, left out, replaced, or swapped with the next.

Two such keys become equal when each drops one letter at most. So filing a key under all its shortenings
lets it be found by lookups alone.
"""

import numpy as np
from rapidfuzz.distance import OSA

from ontology_store.memory import MIN_SPELLING_SIMILARITY

# A key's shortenings grow with the square of its length.
_LONGEST = 256


def shortenings(key: str) -> set[str]:
    """The key itself, and what is left of it without each letter."""
    return {key, *[key[:at] + key[at + 1 :] for at in range(len(key) if len(key) <= _LONGEST else 0)]}


def similarity(typed: str, known: str) -> float:
    """As a short list would measure it; 0 unless the keys are near enough, and one slip apart at most."""
    slips = OSA.distance(typed, known, score_cutoff=1)
    measured = 1 - slips / max(len(typed), len(known), 1)
    return float(np.float32(measured)) if slips <= 1 and measured >= MIN_SPELLING_SIMILARITY else 0


def has_stray_letter(typed: str, known: str) -> bool:
    """Such a slip is the less likely, as any of the alphabet's letters might have strayed in."""
    return len(typed) >= len(known) and sorted(typed) != sorted(known)
