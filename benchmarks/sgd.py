"""Joint goal accuracy on the Schema-Guided Dialogue corpus, by its own rule for frames.

python -m benchmarks.sgd FOLDER --split test

The figures of `dst eval --format sgd`, which this can also take on a sample.
"""

from pathlib import Path

import typer

from benchmarks.common import Limit
from tracker.evaluation import evaluate_corpus
from tracker.models.description import SHIPPED


def main(folder: Path, split: str = "test", limit: Limit = None, model: Path = SHIPPED) -> None:
    report = evaluate_corpus("sgd", folder, split, model, limit=limit)
    files = len(list((folder / split).glob("dialogues_*.json")))
    print(f"Joint goal accuracy on {report.dialogues} dialogues from {files} {split} files")
    for group, found in report.by_services.items():
        figure = f"{found.joint_goal_accuracy:.1%} of {found.frames} frames" if found.frames else "no frames"
        print(f"{group.capitalize()} services: {figure}")


if __name__ == "__main__":
    typer.run(main)
