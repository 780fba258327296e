"""`dst attention`."""

import io
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.text import Text

from cli.options import Db, Encoding, Json
from cli.output import show, show_json, text
from cli.stores import open_for_tracking
from cli.tracking import ModelFolder, shown_value
from ontology_store.errors import InvalidInputError

if TYPE_CHECKING:
    from tracker import DialogueResult, TurnResult
    from tracker.context import Evidence
    from tracker.dialogue import Dialogue

_HEAVIEST = 3
_FAINT = 0.01


def attention(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Dialogues; - is standard input.")],
    slots: Annotated[
        list[str] | None,
        typer.Option("--slot", metavar="SLOT", help="A slot to show. By default, all that get a value."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw it in a new .svg file.")] = None,
    encoding: Encoding = "utf-8",
    model: ModelFolder = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show which words each slot attends to at each turn, as in the SUMBT paper's figure.

    Example: dst attention dialogue.json --model sumbt-woz --slot restaurant-area --out figure.svg
    """
    from tracker import Tracker
    from tracker.dialogue_files import read_dialogues
    from tracker.directives import check_known

    if out and (out.suffix.lower() != ".svg" or out.exists()):
        raise InvalidInputError(f"Cannot draw in {out}. Name a file that ends in .svg and is not there yet.")
    dialogues = read_dialogues(file, encoding=encoding)
    with open_for_tracking(db, model) as store:
        check_known("slot", slots or (), store.snapshot().slots)
        results = Tracker(store, model).track(dialogues, attention=True)
    if not any(turn.attention and turn.attention.slots for result in results for turn in result.turns):
        raise InvalidInputError(
            "No slot attended to any words. The joint model and BERT+RNN have no attention."
        )
    lines = [line for pair in zip(dialogues, results, strict=True) for line in _figure(*pair, slots)]
    if out:
        _draw(lines, out)
    if as_json:
        for result in results:
            show_json(result.to_dict())
    else:
        for line in lines:
            show(line)


def _figure(dialogue: "Dialogue", result: "DialogueResult", slots: Sequence[str] | None) -> Iterator[Text]:
    shown = slots or list(dict.fromkeys(slot for turn in result.turns for slot in turn.state))
    numbers = [number for number, message in enumerate(dialogue.turns, 1) if message.speaker == "user"]
    for number, turn in zip(numbers, result.turns, strict=True):
        yield text(f"Dialogue {result.id}, turn {number}" if result.id else f"Turn {number}", "bold")
        for slot in shown:
            yield from _slot_lines(turn, slot)
        yield Text()


def _slot_lines(turn: "TurnResult", slot: str) -> Iterator[Text]:
    if not turn.attention or slot not in turn.attention.slots:
        return
    weighted = list(zip(turn.attention.words, turn.attention.slots[slot], strict=True))
    # In figures too, for a terminal without colour.
    heaviest = sorted(weighted, key=lambda pair: -pair[1])[:_HEAVIEST]
    figures = (
        ", ".join(f"{word.text} {weight:.2f}" for word, weight in heaviest if weight >= _FAINT) or "no word"
    )
    yield Text.assemble(
        text(f"  {slot} = {shown_value(turn.state.get(slot))}"), text(f"  ({figures})", "dim")
    )
    for _, message in groupby(weighted, lambda pair: pair[0].turn):
        yield Text("    ") + Text(" ").join(_shaded(*pair) for pair in message)


def _shaded(word: "Evidence", weight: float) -> Text:
    """From white at 0 to red at 1. The root keeps small weights visible."""
    pale = round(255 * (1 - 0.8 * min(weight, 1) ** 0.5))
    return text(word.text, f"#000000 on rgb(255,{pale},{pale})")


def _draw(lines: Sequence[Text], out: Path) -> None:
    from rich.terminal_theme import DEFAULT_TERMINAL_THEME

    console = Console(file=io.StringIO(), record=True, width=100)
    console.print(*lines, sep="\n")
    try:
        console.save_svg(str(out), title="Attention", theme=DEFAULT_TERMINAL_THEME)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {out}: {error.strerror}. Check the path.") from None
