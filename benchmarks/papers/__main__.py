"""Train and score rows of docs/papers.md. A stopped run resumes, and a finished model is scored again.

python -m benchmarks.papers woz-sumbt --corpora FOLDER --out FOLDER --split test
"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from fnmatch import filter as matching
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.papers.rows import ROWS, Row
from tracker.corpora import read_corpus
from tracker.evaluation import evaluate_corpus
from tracker.models.description import DESCRIPTION
from tracker.training.course import Portion
from tracker.training.fine_tuning import from_shipped
from tracker.training.learner import Step
from tracker.training.run import Job, train


def _report(step: Step) -> None:
    if step.done % 200 == 0:
        typer.echo(f"Step {step.done:,} of {step.total:,}: loss {step.loss:.3f}", err=True)


def _scores(row: Row, folder: Path, model: Path, split: str) -> Iterator[dict[str, Any]]:
    turns = {}
    if row.settings["architecture"] == "joint":
        from benchmarks.papers.understanding import understanding

        dev = read_corpus(row.corpus, folder, "dev")
        turns = understanding(model, dev if split == "dev" else read_corpus(row.corpus, folder, split), dev)
    for corpus in (row.corpus, *row.also):
        for topic in (None, *row.topics):
            report = evaluate_corpus(corpus, folder, split, model, topic=topic)
            state = {"joint_goal_accuracy": report.joint_goal_accuracy, "slot_f1": report.slot_f1}
            heads = asdict(turns[topic]) if turns else {}
            yield {"corpus": corpus, "split": split, "topic": topic, "turns": report.turns, **state, **heads}


def main(
    rows: Annotated[list[str], typer.Argument(help=f"Names, or patterns like sim-*: {', '.join(ROWS)}")],
    corpora: Annotated[Path, typer.Option(help="The folder that holds woz, multiwoz, sim and dstc2.")],
    out: Annotated[Path, typer.Option(help="Where each row's model is kept.")],
    split: str = "dev",
    device: str = "cpu",
) -> None:
    if unknown := [pattern for pattern in rows if not matching(ROWS, pattern)]:
        raise typer.BadParameter(f"No row {unknown[0]}. Choose from: {', '.join(ROWS)}")
    for name in (name for pattern in rows for name in matching(ROWS, pattern)):
        row, model = ROWS[name], out / name
        if not (model / DESCRIPTION).exists():
            portion = Portion(read_corpus(row.corpus, corpora / row.corpus), unlist=row.unlist)
            train([portion], from_shipped(Job(model, None, device, row.settings, _report)))
        for scores in _scores(row, corpora / row.corpus, model, split):
            print(json.dumps({"row": name, **scores}), flush=True)


if __name__ == "__main__":
    typer.run(main)
