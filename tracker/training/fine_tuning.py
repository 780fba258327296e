"""Fine-tune a trained model on a user's labelled dialogues, and measure what that gains."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from ontology_store.encoder import default_encoder
from ontology_store.errors import InvalidInputError
from ontology_store.memory import MemorySnapshot
from ontology_store.schema import Ontology
from tracker.dialogue import Corpus, Dialogue
from tracker.evaluation import Report, evaluate, read_labels
from tracker.models.description import SHIPPED, read_description
from tracker.models.hybrid.scene import Stage
from tracker.tracker import Tracker
from tracker.training.learner import Step
from tracker.training.loop import choose_device
from tracker.training.recipe import Settings
from tracker.training.run import check_out_folder, train
from tracker.training.sampling import Source, VectorCache

_FEWEST_DIALOGUES = 5
_HELD_OUT = 0.2
_BATCH = 16
_EPOCHS = 12
_STEPS = (60, 3000)
_UNLIST = 0.2


@dataclass(frozen=True, slots=True)
class Gain:
    """Scores on the dialogues that were held out of training."""

    before: Report
    after: Report


def _split(dialogues: Sequence[Dialogue]) -> tuple[list[Dialogue], list[Dialogue]]:
    labelled = [d for d in dialogues if any(message.state is not None for message in d.turns)]
    if len(labelled) < _FEWEST_DIALOGUES:
        raise InvalidInputError(
            f"Training needs at least {_FEWEST_DIALOGUES} dialogues with a `state` on their user turns, and "
            f"there are {len(labelled)}. About 100 make a clear difference."
        )
    Random(0).shuffle(labelled)
    cut = round(_HELD_OUT * len(labelled))
    return labelled[cut:], labelled[:cut]


def fine_tune(
    ontology: Ontology,
    dialogues: Sequence[Dialogue],
    out: Path,
    start: Path | None = None,
    device: str = "cpu",
    steps: int | None = None,
    report: Callable[[Step], None] = lambda step: None,
) -> Gain:
    """`start` is the model to begin from; by default the shipped one. States are the only labels needed."""
    stage, start = Stage(default_encoder()), start or SHIPPED
    snapshot = MemorySnapshot(ontology, VectorCache(stage.encoder))
    read_labels(snapshot, dialogues)
    training, held_out = _split(dialogues)
    check_out_folder(out)
    choose_device(device)
    before = evaluate(Tracker(snapshot, start), snapshot, held_out)
    source = Source(stage, Corpus(ontology, tuple(training)), 1, _UNLIST)
    settings = Settings(
        steps=steps or min(max(_EPOCHS * len(source.examples) // _BATCH, _STEPS[0]), _STEPS[1]),
        batch=_BATCH,
        encoder_rate=4e-5,
        rate=4e-4,
        temperature=read_description(start, stage.encoder).temperature,
    )
    train(lambda _: [source], settings, out, start, device, report)
    return Gain(before, evaluate(Tracker(snapshot, out), snapshot, held_out))
