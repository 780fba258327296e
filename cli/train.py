"""`dst train`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.options import Db, Encoding, Json
from cli.output import counted, notice, progress_bars, show, show_json, show_table
from cli.stores import open_for_reading
from ontology_store.errors import InvalidInputError
from ontology_store.names import quoted

if TYPE_CHECKING:
    from tracker.training.fine_tuning import Gain
    from tracker.training.learner import Step
    from tracker.training.run import Job

_STEPS_A_LINE = 100


def train(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="Labelled dialogues, or a recipe (.toml). With --format, a folder."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the model goes. A stopped run resumes.")],
    start: Annotated[
        Path | None, typer.Option("--from", metavar="MODEL", help="The trained model to start from.")
    ] = None,
    architecture: Annotated[
        Literal["hybrid", "sumbt", "joint"] | None,
        typer.Option(help="The default model, which is hybrid, or one of the two papers' models."),
    ] = None,
    corpus: Annotated[
        str | None,
        typer.Option("--format", metavar="F", help="Train on a corpus's training split, such as woz or sgd."),
    ] = None,
    corpora: Annotated[
        Path, typer.Option(metavar="FOLDER", help="With a recipe: the folder that holds its corpora.")
    ] = Path(),
    steps: Annotated[int | None, typer.Option(min=1, help="Train this many steps, not the usual.")] = None,
    given: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A setting, such as seed=1 or model.cell=lstm."),
    ] = None,
    device: Annotated[str, typer.Option(help="A torch device, such as cuda.")] = "cpu",
    encoding: Encoding = "utf-8",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Fine-tune the shipped model on your labelled dialogues, or train another.

    Example: dst train labelled.jsonl --out my-model

    Example: dst train corpora/woz --format woz --architecture sumbt --out sumbt-woz

    Example: dst train recipes/default.toml --corpora corpora --out rebuilt
    """
    if corpus is None and Path(file).is_dir():
        raise InvalidInputError(f"{file} is a folder. To train on a corpus, name its --format.")
    named = {"architecture": architecture, "steps": steps}
    settings = {**dict(map(_setting, given or ())), **{name: v for name, v in named.items() if v}}
    from tracker.models.description import read_description
    from tracker.training.run import Job

    with _reporting() as report:
        gain = _train(file, encoding, corpus, corpora, db, Job(out, start, device, settings, report))
    if as_json:
        scores = {"before": gain.before.to_dict(0), "after": gain.after.to_dict(0)} if gain else {}
        show_json({"model": str(out), "architecture": read_description(out).architecture, **scores})
        return
    if gain:
        _show_gain(gain, goes_on=start is not None or read_description(out).architecture == "hybrid")
    show(f"The model is in {out}. Give it to track, chat or eval with --model.")


def _setting(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not equals:
        raise InvalidInputError(f"--set takes NAME=VALUE, such as seed=1, and not {quoted(given)}.")
    return name.strip(), value.strip()


def _train(
    file: str, encoding: str, corpus: str | None, corpora: Path, db: str | None, job: "Job"
) -> "Gain | None":
    from tracker.corpora import read_corpus
    from tracker.dialogue import Corpus
    from tracker.dialogue_files import read_dialogues
    from tracker.training import run
    from tracker.training.course import Portion
    from tracker.training.fine_tuning import fine_tune, from_shipped

    if corpus is not None:
        run.train([Portion(read_corpus(corpus, Path(file)))], from_shipped(job))
    elif file.lower().endswith(".toml"):
        notice("Reading the corpora.")
        run.train_recipe(Path(file), corpora, job)
    else:
        dialogues = read_dialogues(file, labels=True, encoding=encoding)
        with open_for_reading(db) as store:
            ontology = store.export()
        return fine_tune(Corpus(ontology, tuple(dialogues)), job)
    return None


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


def _show_gain(gain: "Gain", goes_on: bool) -> None:
    measures = {
        "Joint goal accuracy": "joint_goal_accuracy",
        "Change precision": "change_precision",
        "Change recall": "change_recall",
    }
    show_table(
        (
            f"On {counted(gain.after.dialogues, 'held-out dialogue')}",
            "Before" if goes_on else "Shipped",
            "After",
        ),
        [
            (name, *(f"{getattr(report, field) or 0:.3f}" for report in (gain.before, gain.after)))
            for name, field in measures.items()
        ],
    )
    if gain.after.joint_goal_accuracy < gain.before.joint_goal_accuracy:
        advice = "Check the labels, or label more" if goes_on else "One that starts from nothing needs more"
        notice(f"The new model did worse on them. {advice} dialogues.", "yellow")
