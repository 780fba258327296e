"""One batch through the tracker's own stages and the torch network, to its losses."""

import inspect
from collections.abc import Mapping, Sequence
from random import Random

import torch
from torch import Tensor

from ontology_store.runtime import Array
from tracker.models.base import SYSTEM, USER
from tracker.models.hybrid.beliefs import Routing, routings
from tracker.models.hybrid.candidates import STIRRED, gather
from tracker.models.hybrid.features import Row, make_row, read_inputs
from tracker.models.hybrid.network import Network
from tracker.models.hybrid.routing import LIKELY, route_inputs
from tracker.models.hybrid.scene import Scene, Stage, token_inputs
from tracker.models.hybrid.scoring import score_inputs
from tracker.models.hybrid.signatures import OUTPUTS
from tracker.models.hybrid.tagging import Tagged, tagged_spans
from tracker.models.layers import LENGTH_STEP, coarsely
from tracker.training.hybrid import losses
from tracker.training.hybrid.examples import Example
from tracker.training.hybrid.targets import stirs

_VALUE_DROPOUT = 0.08
_WORD_DROPOUT = 0.02
# The scorer sees a few of the slots that the reader passes over, as it will when the reader errs.
_QUIET_ROWS = 0.05


def arguments(network: Network, call: str, known: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: known[name] for name in inspect.signature(getattr(network, call).forward).parameters}


class Pass:
    """The tensors of one batch so far. Each call takes what it names from them, and adds its outputs."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._device = next(network.parameters()).device
        self.tensors: dict[str, Tensor] = {}

    def run(self, call: str, inputs: Mapping[str, Array]) -> None:
        self.tensors |= {name: torch.from_numpy(item).to(self._device) for name, item in inputs.items()}
        layer, given = getattr(self._network, call), arguments(self._network, call, self.tensors).values()
        outputs = coarsely(layer, *given) if call == "encode" else layer(*given)
        outputs = outputs if isinstance(outputs, tuple) else (outputs,)
        self.tensors |= dict(zip(OUTPUTS[call], outputs, strict=True))

    def __getitem__(self, name: str) -> Array:
        return self.tensors[name].detach().cpu().numpy()


def _dropped_out(ids: Array, scenes: Sequence[Scene], examples: Sequence[Example], random: Random) -> Array:
    """The joint model's slot-value dropout: a value is hidden, and must be found from the words round it."""
    ids, unknown = ids.copy(), scenes[0].lexicon.tokenizer.token_to_id("[UNK]")
    for row, scene, example in zip(ids, scenes, examples, strict=True):
        tokens = scene.tokens
        for label in example.labels:
            literal = tokens.words(label.span).casefold() == (label.value.said or "").casefold()
            if literal and random.random() < _VALUE_DROPOUT:
                row[tokens.covering(label.span)] = unknown
        for position in range(1, len(tokens) if len(tokens) > 16 else 0):
            if tokens.offsets[position][1] and random.random() < _WORD_DROPOUT:
                row[position] = unknown
    return ids


def _spans(example: Example, row: Row, own: list[Tagged], gold_share: float, random: Random) -> list[Tagged]:
    """Scheduled sampling: the scorer sees more and more of the tagger's own spans.

    The user's labelled spans always stay, or there would be nothing right to choose. Some of other
    slots' come too, so that a span's mere presence does not give the answer away.
    """
    gold = [Tagged(x.span, x.role, 1) for x in example.labels if x.slot == row.slot.id]
    system = gold if example.every_mention and random.random() < gold_share else own
    strays = [Tagged(x.span, x.role, 1) for x in example.labels if not row.grammar and random.random() < 0.15]
    user = [item for item in (*own, *gold, *strays) if item.span.side == USER]
    return [*(item for item in system if item.span.side == SYSTEM), *user]


def _rows(scene: Scene, example: Example, routing: Routing, random: Random) -> list[Row]:
    """The slots of the right domains, and often those of the wrong one that the router likes best."""
    wrong = {name: logit for name, logit in routing.domains.items() if name not in example.domains}
    best = max(wrong, key=lambda name: wrong[name], default=None)
    read = [
        *example.domains,
        *([best] if best and random.random() < (0.6 if wrong[best] > LIKELY else 0.03) else []),
    ]
    return [make_row(scene, slot) for name in read for slot in scene.ontology.domains[name].slots]


def forward(
    network: Network, stage: Stage, examples: Sequence[Example], gold_share: float, random: Random
) -> tuple[Pass, dict[str, Tensor], int]:
    """The pass, its losses by name, and how many of its turns came out wholly right."""
    scenes = [Scene(stage, example.turn) for example in examples]
    length = -(-max(len(scene.tokens) for scene in scenes) // LENGTH_STEP) * LENGTH_STEP
    inputs = token_inputs(scenes, length)
    ids = _dropped_out(inputs["ids"], scenes, examples, random) if network.training else inputs["ids"]

    batch = Pass(network)
    batch.run("encode", {**inputs, "words": stage.encoder.word_embeddings[ids]})
    batch.run("route", route_inputs(scenes))
    routed = list(routings(scenes, batch["topics"], batch["no_intent"], batch["acts"]))
    rows = [_rows(*parts, random) for parts in zip(scenes, examples, routed, strict=True)]
    batch.run("read", read_inputs(rows, [routing.domains for routing in routed], length))
    flat = losses.paired(examples, rows)
    tags, roles, vectors, stirred = (batch[name] for name in ("tags", "roles", "vector", "stirred"))
    gathered = {
        n: gather(
            row, _spans(example, row, tagged_spans(row, tags[n], roles[n]), gold_share, random), vectors[n]
        )
        for n, (example, row) in enumerate(flat)
        if n == 0 or stirred[n] > STIRRED or stirs(example, row.slot.id) or random.random() < _QUIET_ROWS
    }
    batch.run("score", score_inputs([row for _, row in flat], gathered, length))

    scoring, correct = losses.scoring_loss(batch.tensors, examples, rows, gathered)
    return batch, {"scoring": scoring, **losses.side_losses(batch.tensors, examples, rows)}, correct
