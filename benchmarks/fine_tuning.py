"""What fine-tuning on a hundred dialogues of a new domain gains, and how long it takes.

python -m benchmarks.fine_tuning
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated

import typer

from tracker.corpora import read_corpus
from tracker.dialogue import Dialogue, Message
from tracker.evaluation.corpus import sample
from tracker.models.description import SHIPPED
from tracker.training.fine_tuning import fine_tune, scored
from tracker.training.run import Job

DATA = Path(__file__).parents[1] / "data" / "tuning"


def states_alone(dialogue: Dialogue) -> Dialogue:
    """As a user's own logs would be labelled: no mentions, acts, intents or topic."""
    turns = tuple(Message(turn.speaker, turn.text, state=turn.state) for turn in dialogue.turns)
    return replace(dialogue, turns=turns, topic=None)


def _sample(dialogues: Sequence[Dialogue], size: int | None) -> list[Dialogue]:
    return [states_alone(dialogue) for dialogue in sample(dialogues, size or len(dialogues))]


def main(
    dialogues: Annotated[int | None, typer.Option(min=5, help="Use a seeded sample of each set.")] = None,
    model: Path = SHIPPED,
    steps: Annotated[int | None, typer.Option(min=1, help="By default, as many as `dst train`.")] = None,
) -> None:
    corpus = read_corpus("written", DATA / "train")
    training = _sample(corpus.dialogues, dialogues)
    test = _sample(read_corpus("written", DATA / "test").dialogues, dialogues)
    with TemporaryDirectory() as folder:
        start = perf_counter()
        job = Job(Path(folder), model, settings={"steps": steps} if steps else {})
        fine_tune(replace(corpus, dialogues=tuple(training)), job)
        minutes = (perf_counter() - start) / 60
        before, after = (scored(replace(corpus, dialogues=tuple(test)), m) for m in (model, Path(folder)))
    print(f"Fine-tuning on {len(training)} dialogues took {minutes:.1f} minutes")
    print(f"Joint goal accuracy on {len(test)} others ({before.turns} turns)")
    print(f"Before: {before.joint_goal_accuracy:.1%}")
    print(f"After: {after.joint_goal_accuracy:.1%}")
    if errors := 1 - before.joint_goal_accuracy:
        print(f"Errors removed: {(after.joint_goal_accuracy - before.joint_goal_accuracy) / errors:.0%}")


if __name__ == "__main__":
    typer.run(main)
