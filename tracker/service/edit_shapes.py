"""Requests and answers about edits of the ontology."""

from collections import Counter
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ontology_store.changes import Edit, Kind
from ontology_store.reports import change_report
from ontology_store.schema import Direction, SlotType, TextFormat
from tracker.service.shapes import Body, Unchecked

MAX_CHANGES_SHOWN = 1000


class _Texts(Body):
    """A number is a value like any other."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class NewValues(Body):
    values: Unchecked[list[str | dict[str, Any]]] = Field(
        description="Each is a text, or {value, synonyms, id}.", examples=[["korean"]]
    )


class Values(_Texts):
    values: list[str]


class Rename(_Texts):
    old: str
    new: str


class Synonyms(_Texts):
    value: str
    synonyms: list[str]


class SlotOptions(Body):
    """Null restores an option's default."""

    type: Unchecked[SlotType | None] = None
    description: Unchecked[str | None] = None
    multiple: Unchecked[bool | None] = None
    dontcare: Unchecked[bool | None] = None
    min: Unchecked[float | None] = None
    max: Unchecked[float | None] = None
    direction: Unchecked[Direction | None] = None
    hours: Unchecked[list[str] | None] = None
    format: Unchecked[TextFormat | None] = None
    values_from: Unchecked[str | None] = None


class NewSlot(SlotOptions):
    id: str = Field(examples=["pizza-size"])


class NewDomain(Body):
    name: str = Field(examples=["pizza"])
    description: str = ""


class NewIntent(Body):
    id: str = Field(examples=["pizza-order"])
    description: str = ""


class Revert(Body):
    revision: int = Field(strict=True)


class ImportOptions(Body):
    """Of the query. Were a misspelt `dry_run` passed over, the import would be made."""

    slot: str | None = None
    domain: str | None = None
    encoding: Literal["utf-8", "utf-16", "cp1252"] = "utf-8"
    replace: bool = False
    dry_run: bool = False


class EditedPart(BaseModel):
    op: str
    kind: Kind
    name: str
    before: str | dict[str, Any] | None
    after: str | dict[str, Any] | None


class EditAnswer(BaseModel):
    revision: int = Field(description="Every turn from now on reads this revision or a later one.")
    added: int
    changed: int
    removed: int
    changes: list[EditedPart] = Field(description=f"The first {MAX_CHANGES_SHOWN:,}.")
    notes: list[str] = Field(description="What was done but may be a slip.")


def edit_answer(edit: Edit) -> EditAnswer:
    ops = Counter(change.op for change in edit.changes)
    return EditAnswer(
        revision=edit.revision,
        added=ops["add"],
        changed=ops["change"],
        removed=ops["remove"],
        changes=[EditedPart(**change_report(change)) for change in edit.changes[:MAX_CHANGES_SHOWN]],
        notes=list(edit.notes),
    )
