"""Requests and answers about dialogues, as the OpenAPI document shows them.

Pydantic checks only a request's keys. What they hold goes to the parser of dialogue files, so that HTTP takes
just what a file does.
"""

from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, SkipValidation

from tracker.results import Belief, Change, IntentInForce, Refused, Rejected, WordWeights

T = TypeVar("T")
Unchecked = Annotated[T, SkipValidation]
State = dict[str, str | list[str]]


class Body(BaseModel):
    """A misspelt key is an error, or what it holds would be lost in silence."""

    model_config = ConfigDict(extra="forbid")

    def given(self, *without: str) -> dict[str, Any]:
        return {key: item for key, item in self if key in self.model_fields_set and key not in without}


class Writes(Body):
    set: Unchecked[State | None] = Field(None, description="Values that the bot writes, by slot.")
    clear: Unchecked[list[str] | None] = Field(None, description="Slots to empty.")
    reset: Unchecked[list[str] | None] = Field(None, description="Domains to empty.")
    now: Unchecked[str | None] = Field(None, description="The user's local time, as 2027-03-10T09:00:00.")

    model_config = ConfigDict(json_schema_extra={"examples": [{"set": {"restaurant-people": "4"}}]})


class SessionTurn(Writes):
    user: Unchecked[str] = Field(description="What the user said.")
    system: Unchecked[str | list[str] | None] = Field(None, description="What the bot said before that.")
    domains: Unchecked[list[str] | None] = Field(None, description="Track only these, from here on.")
    values: Unchecked[dict[str, Any] | None] = Field(None, description="Values of this dialogue alone.")
    acts: Unchecked[list[dict[str, Any]] | None] = Field(None, description="What the bot asked or offered.")

    model_config = ConfigDict(json_schema_extra={"examples": [{"user": "a thai restaurant for four"}]})


class StatelessTurn(SessionTurn):
    context: Unchecked[dict[str, Any] | None] = Field(None, description="That of the last answer, unchanged.")
    attention: bool = Field(False, strict=True, description="Also give each slot's weight on each word.")


class Undo(Body):
    steps: int = Field(1, ge=1, strict=True, description="How many turns to take back.")


class Failure(BaseModel):
    detail: str


class Entry(BaseModel):
    state: State
    changes: list[Change]
    beliefs: dict[str, list[Belief]]
    rejected: list[Rejected]
    refused: list[Refused]
    domain: str | None
    intent: IntentInForce | None
    acts: list[str]
    requested: list[str]


class DialogueAnswer(BaseModel):
    id: str | None
    ontology_revision: int
    turns: list[Entry]


class StatelessAnswer(Entry):
    ontology_revision: int
    context: dict[str, Any]
    attention: WordWeights | None = None


class SessionTurnAnswer(Entry):
    id: str
    turn: int
    ontology_revision: int


class Session(BaseModel):
    id: str
    turn: int = Field(description="How many turns it has had, less those undone.")
    state: State
    changes: list[Change] = Field(
        description="What edits of the ontology did to the state since its last turn."
    )
    rejected: list[Rejected] = Field(description="The values that those edits took from it.")
    ontology_revision: int
    context: dict[str, Any]
    expires: datetime


class PastTurn(BaseModel):
    request: SessionTurn
    result: SessionTurnAnswer


class SessionWithHistory(Session):
    history: list[PastTurn]
