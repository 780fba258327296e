"""One turn with everything that its stages share, and the padding that puts several in one batch."""

from collections.abc import Sequence

import numpy as np

from ontology_store.encoder import Encoder
from ontology_store.runtime import Array
from tracker.models.base import Turn
from tracker.models.hybrid.hits import HitFinder
from tracker.models.hybrid.lexicon import Lexicon
from tracker.models.hybrid.menus import Menu
from tracker.models.hybrid.panels import Panels
from tracker.models.hybrid.profiles import Profiles
from tracker.models.hybrid.tokens import Tokens

Inputs = dict[str, Array]


class Stage:
    """What outlives a turn: the frozen word embeddings and what has been worked out from them."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.lexicon = Lexicon(encoder)
        self.profiles = Profiles(self.lexicon, encoder.dimension)
        self.panels = Panels(self.lexicon, self.profiles)


class Scene:
    def __init__(self, stage: Stage, turn: Turn) -> None:
        self.lexicon = stage.lexicon
        self.profiles = stage.profiles
        self.panels = stage.panels
        self.ontology = turn.ontology
        self.context = turn.context
        self.turn = turn
        self.domains = list(turn.ontology.domains.values())
        """Those that the router weighs. `shortlist` narrows a great many."""
        self.tokens = Tokens(turn, stage.lexicon.tokenizer)
        self.hits = HitFinder(self.tokens, turn.ontology)
        self.menu = Menu(self.tokens)
        self.embedded = stage.lexicon.unit(self.tokens.ids)


def padded(arrays: Sequence[Array], length: int, fill: int = 0) -> Array:
    """Stack arrays whose first axis differs."""
    if all(len(array) == length for array in arrays):
        return np.array(arrays)
    result = np.full((len(arrays), length, *arrays[0].shape[1:]), fill, arrays[0].dtype)
    for row, array in zip(result, arrays, strict=True):
        row[: len(array)] = array
    return result


def grouping(sizes: Sequence[int]) -> tuple[Array, Array]:
    """For items listed group by group: each item's group, and each group's items.

    A group is padded with the index after the last item, where the network puts a neutral one.
    """
    if len(sizes) == 1:
        return np.zeros(sizes[0], np.int64), np.arange(sizes[0])[None]
    filled = np.arange(max(sizes)) < np.array(sizes)[:, None]
    group = filled.nonzero()[0]
    members = np.full(filled.shape, len(group))
    members[filled] = np.arange(len(group))
    return np.ascontiguousarray(group), members


def token_inputs(scenes: Sequence[Scene], length: int) -> Inputs:
    return {
        "ids": padded([scene.tokens.ids for scene in scenes], length),
        "sides": padded([scene.tokens.sides for scene in scenes], length),
        "mask": padded([np.ones_like(scene.tokens.ids) for scene in scenes], length),
    }
