"""A recipe: the corpora and settings of a training run, read from TOML."""

import tomllib
from pathlib import Path
from random import Random

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

from ontology_store.errors import InvalidInputError
from ontology_store.validation import at
from tracker.corpora import read_corpus
from tracker.dialogue import Corpus
from tracker.training.course import Portion
from tracker.training.settings import checked


class Ingredient(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: str
    folder: Path
    """Looked for in the folder of corpora, unless it starts with `..`: then it is beside the recipe."""
    share: PositiveFloat = 1
    unlist: float = Field(default=0.2, ge=0, le=1)
    """How often an entity slot loses the values that the turn names."""
    dialogues: PositiveInt | None = None
    rivals: bool = True
    """False where a turn seldom shows which of the corpus's domains it is in."""


class Recipe(BaseModel):
    """Its other keys are settings."""

    model_config = ConfigDict(extra="allow", frozen=True)

    corpora: tuple[Ingredient, ...] = Field(min_length=1)


def read_recipe(path: Path) -> Recipe:
    try:
        tree = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"Cannot read the recipe {path}: {error}") from error
    with at(str(path)):
        return checked(Recipe, tree)


def read_ingredient(ingredient: Ingredient, recipe: Path, corpora: Path) -> Portion:
    root = recipe.parent if ingredient.folder.parts[:1] == ("..",) else corpora
    corpus = read_corpus(ingredient.format, root / ingredient.folder, "train")
    wanted = min(ingredient.dialogues or len(corpus.dialogues), len(corpus.dialogues))
    sample = Corpus(corpus.ontology, tuple(Random(0).sample(corpus.dialogues, wanted)))
    return Portion(sample, ingredient.share, ingredient.unlist, ingredient.rivals)
