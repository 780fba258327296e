"""What the commands that track share: their options, and results as tables."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from cli.output import listed, show, show_table, text

if TYPE_CHECKING:
    from tracker.context import Evidence
    from tracker.dialogue import State
    from tracker.results import Change, TurnResult

ModelFolder = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="FOLDER", help="A model that dst train wrote. By default, the shipped one."
    ),
]
Explain = Annotated[bool, typer.Option("--explain", help="Also show the beliefs, domain, intent and acts.")]
MinConfidence = Annotated[
    float,
    typer.Option(metavar="X", help="From 0 to 1. A change less sure than this is rejected as uncertain."),
]

_HEADER = ("Turn", "Slot", "Change", "Value", "Confidence", "Evidence")
_AROUND = 24
_LONGEST = 80

_Row = tuple[object, ...]


def shown_value(value: str | list[str] | None) -> str:
    return "(none)" if value is None else value if isinstance(value, str) else listed(value)


def show_state(state: "State") -> None:
    if state:
        show_table(("State", ""), [(slot, shown_value(value)) for slot, value in state.items()])
    else:
        show("The state is empty.")


def show_turns(turns: Sequence[tuple[int, "TurnResult"]], messages: Sequence[str], explain: bool) -> None:
    """Each result comes with the position of its message among `messages`, the words of both speakers."""
    rows = [(position + 1, *row) for position, turn in turns for row in _rows(turn, position, messages)]
    if rows:
        show_table(_HEADER, rows)
    if explain and turns:
        show("")
        show_table(("Turn", "Reading", ""), [(n + 1, *row) for n, turn in turns for row in _reasons(turn)])


def _rows(turn: "TurnResult", position: int, messages: Sequence[str]) -> Iterator[_Row]:
    def marked(evidence: "Evidence | None") -> Text:
        return _marked(evidence, position, messages)

    for change in turn.changes:
        op = text(change.op, "green" if change.op in ("set", "add") else "red")
        yield change.slot, op, _changed(change), f"{change.confidence:.2f}", marked(change.evidence)
    for item in turn.rejected:
        informative = set(item.candidates) - {item.text}
        why = f"{item.reason}: {listed(item.candidates)}" if informative else item.reason
        yield (
            item.slot,
            text("rejected", "yellow"),
            f"{_head(item.text, _LONGEST)} ({why})",
            "",
            marked(item.evidence),
        )
    for refusal in turn.refused:
        yield (
            refusal.slot,
            text("refused", "yellow"),
            _head(refusal.value, _LONGEST),
            "",
            marked(refusal.evidence),
        )
    if not (turn.changes or turn.rejected or turn.refused):
        yield "", text("none", "dim"), "", "", marked(None)


def _changed(change: "Change") -> str:
    notes = [change.relation.replace("_", " ")] if change.relation else []
    if change.listed is False and change.op != "remove":
        notes.append("not listed")
    if change.previous is not None and change.op in ("set", "clear"):
        notes.append(f"was {shown_value(change.previous)}")
    value = (change.value or "") if change.op != "clear" else ""
    return f"{value} ({'; '.join(notes)})".lstrip() if notes else value


def _marked(evidence: "Evidence | None", position: int, messages: Sequence[str]) -> Text:
    """In brackets as well as in bold, so that the mark survives a pipe."""
    if evidence is None:
        return text(_head(messages[position], 2 * _AROUND), "dim")
    message = messages[evidence.turn]
    source = "" if evidence.turn == position else f"turn {evidence.turn + 1}: "
    before = _head(message[: evidence.start][::-1], _AROUND)[::-1]
    after = _head(message[evidence.end :], _AROUND)
    return Text.assemble(
        text(source + before), text(f"[{_head(evidence.text, _LONGEST)}]", "bold cyan"), text(after)
    )


def _head(words: str, length: int) -> str:
    return (words if len(words) <= length else f"{words[:length]}...").replace("\n", " ")


def _reasons(turn: "TurnResult") -> Iterator[_Row]:
    yield "domain", shown_value(turn.domain)
    yield "intent", f"{turn.intent.name} {turn.intent.confidence:.2f}" if turn.intent else shown_value(None)
    yield "acts", shown_value(list(turn.acts) or None)
    if turn.requested:
        yield "requested", shown_value(list(turn.requested))
    for slot, beliefs in turn.beliefs.items():
        yield slot, ", ".join(f"{shown_value(belief.value)} {belief.p:.2f}" for belief in beliefs)
