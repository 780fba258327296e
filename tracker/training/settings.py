"""The settings of a training run."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from ontology_store.errors import InvalidInputError
from ontology_store.names import printable
from tracker.models.description import Architecture

T = TypeVar("T", bound=BaseModel)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    architecture: Architecture = "hybrid"
    steps: PositiveInt
    batch: PositiveInt
    """Turns for the default model, and whole dialogues for the papers' models."""
    encoder_rate: PositiveFloat = 1e-4
    rate: PositiveFloat
    optimiser: Literal["muon", "adam"] = "muon"
    warm_up: float = Field(default=0.02, gt=0, le=1)
    weight_decay: float = Field(default=0.05, ge=0)
    """Of the matrices that Muon trains."""
    seed: int = 0
    processes: PositiveInt = 1
    temperature: PositiveFloat = 1.0
    """Calibrates the default model's confidence, and has no part in training."""
    model: Mapping[str, Any] = {}
    """The architecture's own options."""


def checked(shape: type[T], given: Mapping[str, Any], prefix: str = "") -> T:
    """`prefix` is what the user writes before the names of `shape`."""
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        name = prefix + printable(".".join(map(str, first["loc"])))
        if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
            choices = ", ".join(prefix + field for field in shape.model_fields)
            raise InvalidInputError(f'No setting "{name}". Choose from: {choices}') from error
        raise InvalidInputError(f"{name}: {first['msg']}") from error


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win. `model.NAME` names one of the architecture's options, as a `model` table does."""
    settings: dict[str, Any] = {}
    options: dict[str, Any] = {}
    for name, value in (item for layer in layers for item in layer.items()):
        if name == "model" and isinstance(value, Mapping):
            options |= value
        elif name.startswith("model."):
            options[name.removeprefix("model.")] = value
        else:
            settings[name] = value
    return {"model": options} | settings
