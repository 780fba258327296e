"""What a joint model's weights are tied to: its words, slots, intents and acts, and its shape."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from tracker.models.description import damaged, saved_options

VOCABULARY = "vocabulary.json"
UNKNOWN_WORD, START, END = range(3)


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    size: int = Field(default=64, ge=4, le=1024)
    """That of a token's embedding. The layers' sizes follow from it (section 5.3)."""
    separate: bool = False
    """Whether understanding and tracking each have encoders of their own."""
    capacity: int = Field(default=7, ge=1, le=100)
    """The most candidates that a slot keeps."""


class Vocabulary(BaseModel):
    model_config = ConfigDict(frozen=True)

    words: tuple[str, ...]
    slots: tuple[str, ...] = Field(min_length=1)
    intents: tuple[str, ...]
    user_acts: tuple[str, ...]
    """A request for a slot is `request SLOT`."""
    system_acts: tuple[str, ...]

    @cached_property
    def word_ids(self) -> Mapping[str, int]:
        return {word: number for number, word in enumerate(self.words, END + 1)}

    @cached_property
    def slot_ids(self) -> Mapping[str, int]:
        return {slot: number for number, slot in enumerate(self.slots)}

    def write(self, folder: Path) -> None:
        (folder / VOCABULARY).write_text(self.model_dump_json() + "\n", "utf-8")


def read_shape(folder: Path) -> Shape:
    return saved_options(Shape, folder)


def read_vocabulary(folder: Path) -> Vocabulary:
    try:
        return Vocabulary.model_validate_json((folder / VOCABULARY).read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(folder / VOCABULARY) from error
