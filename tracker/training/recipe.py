"""A recipe: the corpora and settings of a training run, read from TOML."""

import tomllib
from pathlib import Path
from random import Random

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from ontology_store.errors import InvalidInputError
from tracker.corpora import read_corpus
from tracker.dialogue import Corpus


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    steps: PositiveInt
    batch: PositiveInt = 24
    encoder_rate: PositiveFloat = 1e-4
    rate: PositiveFloat = 1.5e-3
    weight_decay: float = Field(default=0.05, ge=0)
    seed: int = 0
    processes: PositiveInt = 1
    temperature: PositiveFloat = 1.0
    """Calibrates the confidence, and has no part in training."""


class Ingredient(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: str
    folder: Path
    """Looked for in the folder of corpora, unless it starts with `..`: then it is beside the recipe."""
    share: PositiveFloat
    unlist: float = Field(default=0.2, ge=0, le=1)
    """How often an entity slot loses the values that the turn names."""
    dialogues: PositiveInt | None = None
    rivals: bool = True
    """False where a turn seldom shows which of the corpus's domains it is in."""


class Recipe(Settings):
    corpora: tuple[Ingredient, ...] = Field(min_length=1)


def read_recipe(path: Path) -> Recipe:
    try:
        return Recipe.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"Cannot read the recipe {path}: {error}") from error


def read_ingredient(ingredient: Ingredient, recipe: Path, corpora: Path) -> Corpus:
    root = recipe.parent if ingredient.folder.parts[:1] == ("..",) else corpora
    corpus = read_corpus(ingredient.format, root / ingredient.folder, "train")
    wanted = min(ingredient.dialogues or len(corpus.dialogues), len(corpus.dialogues))
    return Corpus(corpus.ontology, tuple(Random(0).sample(corpus.dialogues, wanted)))
