"""Whole training jobs: from corpora to a model folder."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import torch

from ontology_store.errors import InvalidInputError
from tracker.models.description import ARCHITECTURES, DESCRIPTION, read_description
from tracker.models.torch_weights import choose_device
from tracker.training.course import Course, Portion
from tracker.training.learner import Learner, Step
from tracker.training.loop import fit
from tracker.training.recipe import read_ingredient, read_recipe
from tracker.training.settings import Settings, checked, merged

CHECKPOINT = "checkpoint.pt"


@dataclass(frozen=True, slots=True)
class Job:
    out: Path
    start: Path | None = None
    """A trained model to go on from."""
    device: str = "cpu"
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that differ from the architecture's usual ones."""
    report: Callable[[Step], None] = lambda step: None

    @property
    def architecture(self) -> str:
        started = read_description(self.start).architecture if self.start else None
        name = self.settings.get("architecture", started or "hybrid")
        if name not in ARCHITECTURES:
            raise InvalidInputError(f'No architecture "{name}". Choose from: {", ".join(ARCHITECTURES)}')
        if started not in (None, name):
            raise InvalidInputError(f"{self.start} holds a {started} model, so {name} cannot start from it.")
        return str(name)

    @property
    def course(self) -> type[Course]:
        found: type[Course] = resolve_name(f"tracker.training.{self.architecture}.course:Course")
        return found

    def settings_for(self, turns: int, dialogues: int) -> Settings:
        usual = {"architecture": self.architecture, **self.course.usual(turns, dialogues, self.start)}
        return checked(Settings, merged(usual, self.settings))

    def check(self) -> None:
        """What can be refused before the wait for any data."""
        # A finished model may have taken hours, so it is never written over.
        if (self.out / DESCRIPTION).exists() and not (self.out / CHECKPOINT).exists():
            raise InvalidInputError(
                f"{self.out} already holds a model. Name another --out, or delete that one."
            )
        choose_device(self.device)
        self.settings_for(1, 1)


def train(portions: Sequence[Portion], job: Job) -> None:
    """Train, resuming from the checkpoint in `job.out` if there is one, and leave the model there."""
    job.check()
    labelled = [sum(m.state is not None for m in d.turns) for p in portions for d in p.corpus.dialogues]
    settings = job.settings_for(sum(labelled), len(labelled))
    torch.manual_seed(settings.seed)
    open_course = partial(job.course, portions, settings, job.start)
    course = open_course()
    course.network.to(choose_device(job.device))
    learner = Learner(course, settings, f"{len(labelled)} dialogues, {sum(labelled)} turns")
    try:
        job.out.mkdir(parents=True, exist_ok=True)
        fit(learner, open_course, job.out / CHECKPOINT, job.report)
        course.export(job.out)
        (job.out / CHECKPOINT).unlink()
    except OSError as error:
        raise InvalidInputError(
            f"Cannot write to {job.out}: {error.strerror}. Name another --out folder."
        ) from error


def train_recipe(path: Path, corpora: Path, job: Job) -> None:
    """With no `job.start`, training starts at the pretrained encoder."""
    recipe = read_recipe(path)
    job = replace(job, settings=merged(recipe.model_extra or {}, job.settings))
    job.check()
    train([read_ingredient(item, path, corpora) for item in recipe.corpora], job)
