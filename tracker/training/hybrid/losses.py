"""The losses of the default model, each summed over a batch."""

from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, nll_loss

from ontology_store.schema import DONTCARE, Intent
from tracker.models.base import USER
from tracker.models.hybrid.candidates import Candidate
from tracker.models.hybrid.features import Row
from tracker.models.hybrid.network.layers import ABSENT, Groups
from tracker.models.hybrid.routing import topics
from tracker.models.hybrid.scene import padded
from tracker.models.hybrid.signatures import ACTS
from tracker.training.hybrid.examples import Example
from tracker.training.hybrid.targets import choices, stirs, tag_targets
from tracker.training.labels import UNKNOWN

Tensors = Mapping[str, Tensor]
Rows = Sequence[Sequence[Row]]

_SUMBT_SCALE = 16
_SUMBT_RIVALS = 24
_NAMING_SCALE = 20


def paired(examples: Sequence[Example], rows: Rows) -> list[tuple[Example, Row]]:
    """Each row with its example, in the order of the reader's outputs."""
    return [(example, row) for example, found in zip(examples, rows, strict=True) for row in found]


def _pooled(scores: Tensor, groups: Sequence[Sequence[int]]) -> Tensor:
    """The log of each group's summed weight."""
    if not groups:
        return scores[:0]
    members = padded([np.array(group) for group in groups], max(map(len, groups)), len(scores))
    return torch.cat([scores, scores.new_full((1,), ABSENT)])[torch.from_numpy(members)].logsumexp(1)


def _yes_or_no(logits: Tensor, answers: object) -> Tensor:
    return binary_cross_entropy_with_logits(logits, logits.new_tensor(answers), reduction="sum")


def _competition(log_p: Tensor, gold: Tensor, known: Tensor, slots: Groups) -> Tensor:
    """Cross-entropy of a softmax across slots and "none". Several winners share the target."""
    log_p, gold = slots.table(log_p, ABSENT), slots.table(gold.float(), 0)
    none = (1 - log_p.exp().sum(1)).clamp(min=1e-6).log()
    right = torch.where(gold.sum(1) > 0, (log_p * gold).sum(1) / gold.sum(1).clamp(min=1), none)
    return -(right * slots.table(known.float(), 0)[:, 0]).sum()


def _tagging_loss(out: Tensors, examples: Sequence[Example], rows: Rows) -> Tensor:
    targets = [tag_targets(*pair, out["tags"].shape[1]) for pair in zip(examples, rows, strict=True)]
    tags, roles = (
        torch.from_numpy(np.concatenate(x)).to(out["tags"].device) for x in zip(*targets, strict=True)
    )
    slots = Groups(out["row_turn"], out["row_members"])
    claims = _competition(out["claims"], (tags > 0)[..., None], (tags != UNKNOWN)[..., None], slots)
    return (
        0.3 * nll_loss(out["tags"].flatten(0, 1), tags.flatten(), reduction="sum")
        + 0.3 * nll_loss(out["roles"].flatten(0, 1), roles.flatten(), reduction="sum")
        + 0.15 * claims
    )


def _question_loss(out: Tensors, examples: Sequence[Example], rows: Rows) -> Tensor:
    pairs = [(example, row.slot.id) for example, row in paired(examples, rows)]
    asked, requested = out["questions"].unbind(1)
    gold = asked.new_tensor([slot in (example.asked or ()) for example, slot in pairs])
    known = asked.new_tensor([example.asked is not None for example, _ in pairs])
    labelled = [n for n, (example, _) in enumerate(pairs) if example.requested is not None]
    wanted = [pairs[n][1] in (pairs[n][0].requested or ()) for n in labelled]
    slots = Groups(out["row_turn"], out["row_members"])
    return 0.5 * _competition(asked, gold, known, slots) + 0.3 * _yes_or_no(requested[labelled], wanted)


def _polarity_loss(out: Tensors, examples: Sequence[Example], rows: Rows) -> Tensor:
    """True against false, for each boolean that the turn sets."""
    pairs = [(example, row.slot) for example, row in paired(examples, rows)]
    values = {
        n: example.after[slot.id][0].value
        for n, (example, slot) in enumerate(pairs)
        if slot.type == "boolean" and slot.id in example.after and slot.id in example.changed
    }
    answers = {n: value == "true" for n, value in values.items() if value != DONTCARE}
    return 1.5 * _yes_or_no(out["polarity"][list(answers)], list(answers.values()))


def _stirring_loss(out: Tensors, examples: Sequence[Example], rows: Rows) -> Tensor:
    answers = [stirs(example, row.slot.id) for example, row in paired(examples, rows)]
    return 0.2 * _yes_or_no(out["stirred"], answers)


def _naming_loss(out: Tensors, examples: Sequence[Example], rows: Rows) -> Tensor:
    """Each mention picks its slot's description from those of the whole batch.

    Beside two or three siblings a slot can be told by any quirk. Among hundreds, only by what it means.
    """
    columns: dict[str, int] = {}
    for n, row in enumerate(row for found in rows for row in found):
        columns.setdefault(row.slot.text, n)
    position = {text: n for n, text in enumerate(columns)}
    picks: list[tuple[int, int, int]] = []
    for turn, (example, found) in enumerate(zip(examples, rows, strict=True)):
        tokens, read = found[0].scene.tokens, {row.slot.id: position[row.slot.text] for row in found}
        # The first token stands for the system's question, and the last for a change that no words carry.
        places = [(tokens.covering(x.span).start, x.slot) for x in example.labels]
        places += [(0, slot) for slot in example.asked or ()]
        places += [(len(tokens) - 1, s) for s in example.changed if all(x.slot != s for x in example.labels)]
        picks += [(turn, place, read[slot]) for place, slot in places if slot in read]
    in_turn, at_token, right = out["row_turn"].new_tensor(picks).reshape(-1, 3).unbind(1)
    logits = _NAMING_SCALE * out["named"][in_turn, at_token] @ out["probes"][list(columns.values()), 0].T
    return 0.1 * cross_entropy(logits, right, reduction="sum")


def _routing_loss(out: Tensors, examples: Sequence[Example], rows: Rows) -> Tensor:
    scores = torch.cat([out["topics"], out["no_intent"]])
    domains: dict[int, bool] = {}
    every, right, offset = [], [], 0
    for n, (example, found) in enumerate(zip(examples, rows, strict=True)):
        listed = dict(enumerate(topics(found[0].scene), offset))
        offset += len(listed)
        intents = {topic.id: k for k, topic in listed.items() if isinstance(topic, Intent)}
        domains |= {k: t.name in example.domains for k, t in listed.items() if not isinstance(t, Intent)}
        if example.intents is not None:
            none, in_force = len(out["topics"]) + n, example.turn.context.intent
            stated = example.intents[0] if example.intents else in_force
            every.append([none, *intents.values()])
            # To state the intent in force is the same as to state none.
            right.append(
                [*([intents[stated]] if stated in intents else []), *([none] * (stated == in_force))]
            )
    labelled = [n for n, example in enumerate(examples) if example.acts is not None]
    acts = [[act in (examples[n].acts or ()) for act in ACTS] for n in labelled]
    return (
        0.6 * _yes_or_no(scores[list(domains)], list(domains.values()))
        + 0.4 * (_pooled(scores, every) - _pooled(scores, right)).sum()
        + 0.3 * _yes_or_no(out["acts"][labelled].flatten(), np.ravel(acts).tolist())
    )


def scoring_loss(
    out: Tensors, examples: Sequence[Example], rows: Rows, gathered: Mapping[int, Sequence[Candidate]]
) -> tuple[Tensor, int]:
    """Also how many turns the scorer gets wholly right."""
    every, right, toggled, keeps, answers, offset = [], [], [], [], [], 0
    scores, plain, correct = out["scores"], out["scores"].detach().cpu().numpy(), 0
    places = count()
    for example, found in zip(examples, rows, strict=True):
        wholly = True
        for row, place in zip(found, places, strict=False):
            if not (candidates := gathered.get(place)):
                continue
            wanted, own = choices(example, row, candidates), plain[offset : offset + len(candidates)]
            if wanted.right:
                every.append(range(offset, offset + len(candidates)))
                right.append([offset + position for position in wanted.right])
            wholly &= row.slot.multiple or int(own.argmax()) in wanted.right
            for group, answer in wanted.toggles:
                toggled.append([offset + position for position in group])
                keeps.append(offset)
                answers.append(answer)
                wholly &= bool(own[group].max() > own[0]) == answer
            offset += len(candidates)
        correct += wholly
    single = (_pooled(scores, every) - _pooled(scores, right)).sum()
    return single + _yes_or_no(_pooled(scores, toggled) - scores[keeps], answers), correct


def _sumbt_loss(out: Tensors, examples: Sequence[Example], rows: Rows) -> Tensor:
    """The paper's loss: a softmax over negative distances to values, here those of the whole batch."""
    columns: dict[str, int] = {}
    vectors, queries, right = [], [], []
    for n, (example, row) in enumerate(paired(examples, rows)):
        named = {x.value.value for x in example.labels if x.slot == row.slot.id and x.span.side == USER}
        listed = [value.value for value in row.values.head(len(row.values))] if named else []
        if gold := [value for value in listed if value in named]:
            new = [value for value in dict.fromkeys([*gold, *listed[:_SUMBT_RIVALS]]) if value not in columns]
            columns |= {value: len(columns) + k for k, value in enumerate(new)}
            vectors.append(row.scene.ontology.vectors(new))
            queries.append(n)
            right.append([columns[value] for value in gold])
    if not queries:
        return out["vector"].new_zeros(())
    logits = _SUMBT_SCALE * out["vector"][queries] @ out["vector"].new_tensor(np.concatenate(vectors)).T
    log_p = logits.log_softmax(1)
    return -0.3 * torch.stack([log_p[n, gold].mean() for n, gold in enumerate(right)]).sum()


def side_losses(out: Tensors, examples: Sequence[Example], rows: Rows) -> dict[str, Tensor]:
    """All but the scorer's, by name."""
    losses = {
        "tagging": _tagging_loss,
        "questions": _question_loss,
        "polarity": _polarity_loss,
        "stirring": _stirring_loss,
        "naming": _naming_loss,
        "routing": _routing_loss,
        "sumbt": _sumbt_loss,
    }
    return {name: loss(out, examples, rows) for name, loss in losses.items()}
