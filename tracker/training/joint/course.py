"""The joint model's part in a training run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from ontology_store.errors import InvalidInputError
from tracker.models.description import Description
from tracker.models.joint.network import Network
from tracker.models.joint.vocabulary import Shape, Vocabulary, read_shape, read_vocabulary
from tracker.models.torch_weights import load_weights, save_weights
from tracker.training.course import Attempt, Portion, epoch_batch, within
from tracker.training.joint.labels import label_corpus
from tracker.training.joint.lessons import gather_vocabulary, lesson
from tracker.training.joint.options import Options
from tracker.training.joint.step import Trial
from tracker.training.settings import Settings, checked

_BATCH = 10
_EPOCHS = 40
_STEPS = (600, 5000)


def _inherited(start: Path, needed: Vocabulary, shape: Shape) -> Vocabulary:
    """The weights are tied to the vocabulary, so going on from a model keeps its own."""
    vocabulary, old = read_vocabulary(start), read_shape(start)
    if new := sorted(set(needed.slots) - set(vocabulary.slots)):
        raise InvalidInputError(f"The joint model in {start} has no weights for {new[0]}. Leave out --from.")
    if (shape.size, shape.separate) != (old.size, old.separate):
        raise InvalidInputError(f"model.size and model.separate must stay as in {start}. Leave them out.")
    return vocabulary


class Course:
    def __init__(self, portions: Sequence[Portion], settings: Settings, start: Path | None) -> None:
        self._options = options = checked(Options, settings.model, "model.")
        self._settings = settings
        dialogues = [turns for portion in portions for turns in label_corpus(portion.corpus) if turns]
        vocabulary = gather_vocabulary([turn for turns in dialogues for turn in turns])
        self._vocabulary = vocabulary = _inherited(start, vocabulary, options) if start else vocabulary
        self._dialogues = [[lesson(turn, vocabulary) for turn in turns] for turns in dialogues]
        self.network = Network(vocabulary, options)
        if start:
            load_weights(self.network, start)

    @staticmethod
    def usual(turns: int, dialogues: int, start: Path | None) -> Mapping[str, Any]:
        return {
            "optimiser": "adam",
            "batch": _BATCH,
            "steps": within(_EPOCHS * dialogues // _BATCH, _STEPS),
            "rate": 2e-3 if start else 5e-3,
            "model": read_shape(start).model_dump() if start else {},
        }

    def attempt(self, step: int, random: Random) -> Attempt:
        settings, options = self._settings, self._options
        chosen = epoch_batch(len(self._dialogues), settings.batch, step, settings.seed)
        rates = options.rates(step / settings.steps)
        trial = Trial(self.network, self._vocabulary.slots, options.capacity, rates, random)
        return trial.attempt([self._dialogues[number] for number in chosen])

    def export(self, folder: Path) -> None:
        save_weights(self.network, folder)
        self._vocabulary.write(folder)
        Description(architecture="joint", options=self._options.shape.model_dump()).write(folder)
