"""The joint model's options, and how sampling and dropout follow the run (sections 4 and 5.3)."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from tracker.models.joint.vocabulary import Shape

_SAMPLING_STARTS = 0.3


@dataclass(frozen=True, slots=True)
class Rates:
    """The probabilities in force at one step."""

    keep_tags: float
    """p_c."""
    keep_state: float
    """p_D."""
    dropout: float


class Options(Shape):
    sampling: Literal["none", "tags", "state", "both"] = "both"
    least_keep: float = Field(default=0.1, ge=0, le=1)
    """p_min: how often the labels are still used, and not the model's own predictions, at the last step."""
    value_dropout: float = Field(default=0.4, ge=0, le=1)
    """How often a word of a value is hidden at the last step."""

    @property
    def shape(self) -> Shape:
        return Shape.model_validate(self.model_dump(include=set(Shape.model_fields)))

    def rates(self, progress: float) -> Rates:
        """`progress` is k / k_max."""
        keep = 1 - (1 - self.least_keep) * max(progress - _SAMPLING_STARTS, 0) / (1 - _SAMPLING_STARTS)
        return Rates(
            keep if self.sampling in ("tags", "both") else 1,
            keep if self.sampling in ("state", "both") else 1,
            self.value_dropout * progress,
        )
