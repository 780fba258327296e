"""`model.json`: what a trained model's folder says about itself."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, PositiveFloat, ValidationError

from ontology_store.encoder import Encoder
from ontology_store.errors import ModelError

FORMAT = 1
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
SHIPPED = Path(__file__).parent / "hybrid" / "shipped"


class Description(BaseModel):
    format: int = FORMAT
    architecture: Literal["hybrid"] = "hybrid"
    encoder: str
    encoder_fingerprint: str
    pooling: str
    temperature: PositiveFloat = 1.0
    """Scores are divided by this before they become probabilities."""


def read_description(folder: Path, encoder: Encoder) -> Description:
    path = folder / DESCRIPTION
    try:
        fields = json.loads(path.read_bytes())
        if isinstance(fields, dict) and isinstance(version := fields.get("format"), int) and version > FORMAT:
            raise ModelError(f"The model in {folder} is from a newer version of dst. Upgrade dst to use it.")
        description = Description.model_validate(fields)
    except OSError as error:
        raise ModelError(f"No model in {folder}: name a folder that `dst train` wrote.") from error
    except (ValueError, ValidationError) as error:
        raise ModelError(f"{path} is damaged. Copy or train the model again.") from error
    if (description.encoder_fingerprint, description.pooling) != (encoder.fingerprint, encoder.pooling):
        raise ModelError(
            f"The model in {folder} was trained with the encoder {description.encoder}, and "
            f"{encoder.folder} holds another. Set DST_ENCODER to a folder with that one, or unset it."
        )
    return description
