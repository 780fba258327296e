"""Whole training jobs: from a recipe to a model folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from ontology_store.encoder import default_encoder
from ontology_store.errors import InvalidInputError
from tracker.models.description import DESCRIPTION
from tracker.models.hybrid.scene import Stage
from tracker.training.export import export, load_network
from tracker.training.learner import Learner, Step
from tracker.training.loop import ReadSources, choose_device, fit
from tracker.training.recipe import Recipe, Settings, read_ingredient, read_recipe
from tracker.training.sampling import Source

CHECKPOINT = "checkpoint.pt"


def check_out_folder(out: Path) -> None:
    """A finished model may have taken hours, so it is never written over."""
    if (out / DESCRIPTION).exists() and not (out / CHECKPOINT).exists():
        raise InvalidInputError(f"{out} already holds a model. Name another --out, or delete that one.")


def train(
    read: ReadSources,
    settings: Settings,
    out: Path,
    start: Path | None,
    device: str,
    report: Callable[[Step], None],
) -> None:
    """Train, resuming from the checkpoint in `out` if there is one, and leave the model there."""
    stage = Stage(default_encoder())
    torch.manual_seed(settings.seed)
    network = load_network(stage, start).to(choose_device(device))
    learner = Learner(network, stage, read(stage), settings)
    try:
        out.mkdir(parents=True, exist_ok=True)
        fit(learner, read, out / CHECKPOINT, report)
        export(network, stage, learner.batches[0][:4], out, settings.temperature)
        (out / CHECKPOINT).unlink()
    except OSError as error:
        raise InvalidInputError(
            f"Cannot write to {out}: {error.strerror}. Name another --out folder."
        ) from error


def train_recipe(
    path: Path,
    corpora: Path,
    out: Path,
    start: Path | None = None,
    device: str = "cpu",
    steps: int | None = None,
    report: Callable[[Step], None] = lambda step: None,
) -> None:
    """`start` is a trained model to go on from; without it, training starts at the pretrained encoder."""
    recipe = read_recipe(path)
    recipe = recipe.model_copy(update={"steps": steps or recipe.steps})
    check_out_folder(out)
    train(partial(_read_sources, recipe, path, corpora), recipe, out, start, device, report)


def _read_sources(recipe: Recipe, path: Path, corpora: Path, stage: Stage) -> list[Source]:
    return [
        Source(stage, read_ingredient(item, path, corpora), item.share, item.unlist, item.rivals)
        for item in recipe.corpora
    ]
