"""`dst eval`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Db, Device, Encoding, Json
from cli.output import counted, notice, progress_bars, show, show_json, show_table, text
from cli.stores import open_for_tracking
from cli.tracking import ModelFolder, shown_value
from ontology_store.errors import InvalidInputError
from ontology_store.names import quoted

if TYPE_CHECKING:
    from tracker.evaluation import Report, Tally, WrongDialogue


def evaluate(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="Labelled dialogues; - is standard input. With --format, a folder."
        ),
    ],
    encoding: Encoding = "utf-8",
    model: ModelFolder = None,
    device: Device = "cpu",
    min_accuracy: Annotated[
        float, typer.Option(metavar="X", help="From 0 to 1. Exit with 1 if joint goal accuracy is lower.")
    ] = 0,
    corpus: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="F",
            help="Read a corpus, such as sgd or written, and track it against its own ontology.",
        ),
    ] = None,
    split: Annotated[
        str | None, typer.Option(metavar="S", help="With --format: train, dev (the default) or test.")
    ] = None,
    system_acts: Annotated[
        bool | None,
        typer.Option(
            "--system-acts/--no-system-acts",
            help="With --format: give the system's acts. By default only a joint model gets them.",
            show_default=False,
        ),
    ] = None,
    worst: Annotated[int, typer.Option(min=0, metavar="N", help="How many wrong dialogues to list.")] = 10,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Score the tracker against the state labels of dialogues.

    Example: dst eval labelled.jsonl --min-accuracy 0.75

    Example: dst eval corpora/woz --format woz --split test --json
    """
    from tracker.corpora import FORMATS
    from tracker.evaluation import evaluate_corpus

    if not 0 <= min_accuracy <= 1:
        raise InvalidInputError(f"--min-accuracy is {min_accuracy:g}. Give a number from 0 to 1, like 0.75.")
    if corpus is not None:
        with progress_bars() as progress:
            report = evaluate_corpus(
                corpus, Path(file), split or "dev", model, system_acts=system_acts, progress=progress
            )
    elif split is not None or system_acts is not None or Path(file).is_dir():
        raise InvalidInputError(
            f"A folder, --split or --[no-]system-acts needs --format. Choose from: {', '.join(FORMATS)}."
        )
    else:
        report = _evaluate_file(file, encoding, model, db)
    # SGD's frames compare the words as said, so there such a label can be met.
    if not report.by_services:
        _point_out_unfit(report)
    if as_json:
        show_json(report.to_dict(worst))
    else:
        _show_report(report, worst)
    if report.joint_goal_accuracy < min_accuracy:
        notice(f"Joint goal accuracy is {report.joint_goal_accuracy:.4f}, under {min_accuracy:g}.", "red")
        raise typer.Exit(1)


def _evaluate_file(file: str, encoding: str, model: str | None, db: str | None) -> "Report":
    from tracker import Tracker, evaluation
    from tracker.dialogue_files import read_dialogues

    dialogues = read_dialogues(file, labels=True, encoding=encoding)
    with open_for_tracking(db, model) as store, progress_bars() as progress:
        ontology = store.snapshot()
        # Faulty labels are reported before the wait for the model.
        evaluation.read_labels(ontology, dialogues)
        return evaluation.evaluate(Tracker(store, model), ontology, dialogues, progress)


def _point_out_unfit(report: "Report") -> None:
    for slot, value in report.unfit_labels[:1]:
        unfit = counted(len(report.unfit_labels), "label")
        notice(
            f"Scored as missed: {unfit} that the slot cannot hold, such as {quoted(value)} in {slot}.",
            "yellow",
        )


def _score(share: float | None) -> str:
    return "-" if share is None else f"{share:.3f}"


def _given(given: bool) -> str:
    return "given" if given else "not given"


def _show_report(report: "Report", worst: int) -> None:
    scores = {
        "Joint goal accuracy": report.joint_goal_accuracy,
        **{
            f"  {name} services, {counted(found.frames, 'frame')}": found.joint_goal_accuracy
            for name, found in report.by_services.items()
        },
        "Slot F1": report.slot_f1,
        "Change precision": report.change_precision,
        "Change recall": report.change_recall,
        "Calibration error (ECE)": report.ece,
        "Intent accuracy": report.intent_accuracy,
        "Affirm precision": report.affirm.precision if report.affirm else None,
        "Affirm recall": report.affirm.recall if report.affirm else None,
    }
    size = f"{counted(report.turns, 'turn')} of {counted(report.dialogues, 'dialogue')}"
    show_table((size, "Score"), [(name, _score(n)) for name, n in scores.items() if n is not None])
    show("")
    show(f"System acts were {_given(report.system_acts)}. Domains were {_given(report.domains_given)}.")
    _show_tallies("Operation", report.by_operation)
    _show_tallies("Slot", report.by_slot)
    for dialogue in report.worst[:worst]:
        _show_wrong(dialogue)
    if rest := report.worst[worst:]:
        show("")
        show(f"{counted(len(rest), 'more dialogue')} went wrong. To list all: --worst {len(report.worst)}")


def _show_tallies(kind: str, tallies: Mapping[str, "Tally"]) -> None:
    show("")
    show_table(
        (kind, "Labelled", "Predicted", "Precision", "Recall"),
        [
            (name, t.labelled, t.predicted, _score(t.precision), _score(t.recall))
            for name, t in tallies.items()
        ],
    )


def _show_wrong(dialogue: "WrongDialogue") -> None:
    show("")
    turns = counted(dialogue.scored_turns, "turn")
    show(text(f"Dialogue {dialogue.id}: {dialogue.wrong_turns} of {turns} wrong", "bold"))
    show(f"  turn {dialogue.turn + 1}: {dialogue.text}")
    for mistake in dialogue.mistakes:
        show(f"  {mistake.slot}: expected {shown_value(mistake.expected)}, got {shown_value(mistake.got)}")
