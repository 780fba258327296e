"""SUMBT's part in a training run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from ontology_store.encoder import NAME
from ontology_store.errors import InvalidInputError
from ontology_store.memory import MemorySnapshot
from ontology_store.schema import Domain, Ontology
from tracker.dialogue import Corpus
from tracker.models.description import Description
from tracker.models.sumbt.bert import TOKENIZER, read_tokenizer
from tracker.models.sumbt.labels import label_text, slot_text
from tracker.models.sumbt.network import Network
from tracker.models.sumbt.options import Options, Trained, read_options
from tracker.models.sumbt.value_encoder import pretrained, value_encoder
from tracker.models.torch_weights import load_weights, save_weights
from tracker.training.course import Attempt, Portion, epoch_batch, within
from tracker.training.labels import UNKNOWN
from tracker.training.settings import Settings, checked
from tracker.training.sumbt.examples import LabelSet, example
from tracker.training.vectors import VectorCache

_TURNS_A_BATCH = 24
_EPOCHS = 20
_STEPS = (200, 800)


class Course:
    def __init__(self, portions: Sequence[Portion], settings: Settings, start: Path | None) -> None:
        corpus, options = _one_corpus(portions), checked(Options, settings.model, "model.")
        earlier = read_options(start).labels if start else {}
        self._settings, self._encoder = settings, value_encoder(options)
        self._tokenizer = read_tokenizer(str(start or pretrained(options)), bool(start))
        vectors = VectorCache(self._encoder)
        ontology = MemorySnapshot(corpus.ontology, vectors)
        sets = {
            name: LabelSet(ontology, slot, earlier.get(name, ())) for name, slot in ontology.slots.items()
        }
        labelled = (d for d in corpus.dialogues if any(message.state for message in d.turns))
        self._examples = [example(dialogue, self._tokenizer, sets) for dialogue in labelled]
        if not self._examples:
            raise InvalidInputError("No dialogue can be trained on. One needs a `state` that sets a slot.")
        self._slots = list(sets)
        self._queries = torch.from_numpy(vectors(list(map(slot_text, ontology.slots.values()))))
        self._values = [torch.from_numpy(vectors(list(map(label_text, s.labels)))) for s in sets.values()]
        labels = {name: tuple(s.labels if options.classifies else s.unlisted()) for name, s in sets.items()}
        labels = {**earlier, **labels}
        self.network = Network(Trained(**options.model_dump(), labels=labels), start)
        if start:
            _go_on_from(start, self.network)

    @staticmethod
    def usual(turns: int, dialogues: int, start: Path | None) -> Mapping[str, Any]:
        return {
            "batch": max(_TURNS_A_BATCH * dialogues // max(turns, 1), 1),
            "steps": within(_EPOCHS * turns // _TURNS_A_BATCH, _STEPS),
            "encoder_rate": 1e-4,
            "rate": 2e-3,
            "warm_up": 0.05,
            "model": read_options(start).model_dump(exclude={"labels"}) if start else {},
        }

    def attempt(self, step: int, random: Random) -> Attempt:
        """Equation 7."""
        network, settings, device = self.network, self._settings, next(self.network.parameters()).device
        batch = [
            self._examples[n] for n in epoch_batch(len(self._examples), settings.batch, step, settings.seed)
        ]
        reading = network(
            [turn for item in batch for turn in item.turns],
            [len(item.turns) for item in batch],
            self._slots,
            self._queries.to(device),
            torch.zeros(len(batch), len(self._slots), network.memory_size, device=device),
        )
        targets = torch.cat([item.targets for item in batch]).to(device)
        logits = [network.logits(o, v.to(device)) for o, v in zip(reading.outputs, self._values, strict=True)]
        losses = [cross_entropy(*pair, reduction="sum") for pair in zip(logits, targets.T, strict=True)]
        right = (torch.stack([scores.argmax(1) for scores in logits], 1) == targets).all(1)
        return Attempt(torch.stack(losses).sum(), int((targets[:, 0] != UNKNOWN).sum()), int(right.sum()))

    def export(self, folder: Path) -> None:
        options = self.network.options
        save_weights(self.network, folder)
        self._tokenizer.save(str(folder / TOKENIZER))
        self.network.config.save_pretrained(folder)
        Description(
            architecture="sumbt",
            encoder=options.encoder or NAME,
            encoder_fingerprint=self._encoder.fingerprint,
            pooling=self._encoder.pooling,
            options=options.model_dump(),
        ).write(folder)


def _go_on_from(start: Path, network: Network) -> None:
    old, new = read_options(start), network.options
    fixed = {"labels", "dropout"} if new.variant == "sumbt" else {"dropout"}
    if old.model_dump(exclude=fixed) != new.model_dump(exclude=fixed):
        raise InvalidInputError(
            f"{start} has other options, or is a baseline with other slots or values. Train without --from."
        )
    load_weights(network, start)


def _one_corpus(portions: Sequence[Portion]) -> Corpus:
    """SUMBT learns over one ontology, so corpora must agree on any domain that they share."""
    domains: dict[str, Domain] = {}
    for domain in (domain for portion in portions for domain in portion.corpus.ontology.domains):
        if domains.setdefault(domain.name, domain) != domain:
            raise InvalidInputError(
                f'Two corpora differ on the domain "{domain.name}". Train on one of them.'
            )
    dialogues = tuple(dialogue for portion in portions for dialogue in portion.corpus.dialogues)
    return Corpus(Ontology(tuple(domains.values())), dialogues)
