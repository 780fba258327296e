"""`dst train`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.options import Db, Json
from cli.output import counted, notice, progress_bars, show, show_json, show_table
from cli.stores import open_for_reading
from ontology_store.errors import InvalidInputError

if TYPE_CHECKING:
    from tracker.training.fine_tuning import Gain
    from tracker.training.learner import Step

_STEPS_A_LINE = 100


def train(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Labelled dialogues, or a recipe (.toml).")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the model goes. A stopped run resumes.")],
    start: Annotated[
        Path | None, typer.Option("--from", metavar="MODEL", help="The trained model to start from.")
    ] = None,
    corpora: Annotated[
        Path, typer.Option(metavar="FOLDER", help="With a recipe: the folder that holds its corpora.")
    ] = Path(),
    steps: Annotated[int | None, typer.Option(min=1, help="Train this many steps, not the usual.")] = None,
    device: Annotated[str, typer.Option(help="A torch device, such as cuda.")] = "cpu",
    architecture: Annotated[Literal["hybrid"], typer.Option(help="The kind of model.")] = "hybrid",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Fine-tune the shipped model on your labelled dialogues, or train one from a recipe.

    Example: dst train labelled.jsonl --out my-model

    Example: dst train recipes/default.toml --corpora corpora --out rebuilt
    """
    gain = None
    if file.lower().endswith(".toml"):
        from tracker.training.run import train_recipe

        notice("Reading the corpora.")
        with _reporting() as report:
            train_recipe(Path(file), corpora, out, start, device, steps, report)
    elif Path(file).is_dir():
        raise InvalidInputError(f"{file} is a folder. To train on a corpus, name it in a recipe (.toml).")
    else:
        from tracker.dialogue_files import read_dialogues

        dialogues = read_dialogues(file, labels=True)
        with open_for_reading(db) as store:
            ontology = store.export()
        from tracker.training.fine_tuning import fine_tune

        with _reporting() as report:
            gain = fine_tune(ontology, dialogues, out, start, device, steps, report)
    if as_json:
        scores = {"before": gain.before.to_dict(0), "after": gain.after.to_dict(0)} if gain else {}
        show_json({"model": str(out), "architecture": architecture, **scores})
        return
    if gain:
        _show_gain(gain)
    show(f"The model is in {out}. Give it to track, chat or eval with --model.")


@contextmanager
def _reporting() -> Iterator[Callable[["Step"], None]]:
    recent: list[Step] = []
    with progress_bars() as progress:

        def report(step: "Step") -> None:
            progress("Training", step.done, step.total)
            recent.append(step)
            if len(recent) == _STEPS_A_LINE:
                loss = sum(item.loss for item in recent) / len(recent)
                right = sum(item.accuracy for item in recent) / len(recent)
                notice(f"Step {step.done:,} of {step.total:,}: loss {loss:.3f}, {right:.0%} of turns right")
                recent.clear()

        yield report


def _show_gain(gain: "Gain") -> None:
    measures = {
        "Joint goal accuracy": "joint_goal_accuracy",
        "Change precision": "change_precision",
        "Change recall": "change_recall",
    }
    show_table(
        (f"On {counted(gain.after.dialogues, 'held-out dialogue')}", "Before", "After"),
        [
            (name, *(f"{getattr(report, field) or 0:.3f}" for report in (gain.before, gain.after)))
            for name, field in measures.items()
        ],
    )
    if gain.after.joint_goal_accuracy < gain.before.joint_goal_accuracy:
        notice("The new model did worse on them. Check the labels, or label more dialogues.", "yellow")
