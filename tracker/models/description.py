"""`model.json`: what a trained model's folder says about itself."""

import json
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from pydantic import BaseModel, PositiveFloat, ValidationError

from ontology_store.encoder import Encoder
from ontology_store.errors import ModelError

FORMAT = 1
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
SHIPPED = Path(__file__).parent / "hybrid" / "shipped"

Architecture = Literal["hybrid", "sumbt", "joint"]
ARCHITECTURES = get_args(Architecture)

T = TypeVar("T", bound=BaseModel)


class Description(BaseModel):
    format: int = FORMAT
    architecture: Architecture = "hybrid"
    encoder: str | None = None
    """BERT_sv. The joint model uses none."""
    encoder_fingerprint: str | None = None
    pooling: str | None = None
    temperature: PositiveFloat = 1.0
    """Scores are divided by this before they become probabilities."""
    options: dict[str, Any] = {}
    """What the architecture needs to build its network again."""

    def write(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_text(self.model_dump_json(indent=2) + "\n", "utf-8")


def damaged(path: Path) -> ModelError:
    return ModelError(f"{path} is damaged. Copy or train the model again.")


def read_description(folder: Path, encoder: Encoder | None = None) -> Description:
    """With `encoder`, a model that was trained with another BERT_sv is refused."""
    path = folder / DESCRIPTION
    try:
        fields = json.loads(path.read_bytes())
        if isinstance(fields, dict) and isinstance(version := fields.get("format"), int) and version > FORMAT:
            raise ModelError(f"The model in {folder} is from a newer version of dst. Upgrade dst to use it.")
        description = Description.model_validate(fields)
    except OSError as error:
        raise ModelError(f"No model in {folder}: name a folder that `dst train` wrote.") from error
    except ValueError as error:
        raise damaged(path) from error
    trained_with = (description.encoder_fingerprint, description.pooling)
    if (
        encoder
        and description.architecture != "joint"
        and trained_with != (encoder.fingerprint, encoder.pooling)
    ):
        raise ModelError(
            f"The model in {folder} was trained with the encoder {description.encoder}, and "
            "the one in use has other weights. Point DST_ENCODER at the first, or unset it."
        )
    return description


def saved_options(shape: type[T], folder: Path) -> T:
    """A description's `options`, as its architecture declares them."""
    try:
        return shape.model_validate(read_description(folder).options)
    except ValidationError as error:
        raise damaged(folder / DESCRIPTION) from error
