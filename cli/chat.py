"""`dst chat`."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.options import Db, Device, Json
from cli.output import notice, show_json
from cli.stores import DEFAULT, open_for_tracking, uses_starter
from cli.tracking import Explain, MinConfidence, ModelFolder, show_state, show_turns
from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.names import quoted

if TYPE_CHECKING:
    from tracker import Tracker
    from tracker.dialogue import State

_HELP = "Type what the user says. Commands: /system TEXT, /state, /undo, /reset, /help, /quit"


def chat(
    model: ModelFolder = None,
    device: Device = "cpu",
    explain: Explain = False,
    min_confidence: MinConfidence = 0,
    now: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="The user's time, like 2027-03-10T09:00. By default, the clock."),
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Type a user's turns and see the state change. Ontology edits made meanwhile apply at once.

    Commands: /system TEXT (the system's turn), /state, /undo, /reset and /quit.

    Example: dst chat --explain

    Example: echo "a cheap thai restaurant" | dst chat --json
    """
    from tracker import Tracker
    from tracker.fields import optional, read_time

    def open_tracker() -> Tracker:
        return Tracker(stores.enter_context(open_for_tracking(db, model)), model, min_confidence)

    time, failed = optional({"--now": now}, "--now", read_time), False
    with ExitStack() as stores:
        session = _Chat(open_tracker, uses_starter(db), time, explain, as_json)
        for number, line in _lines():
            if line.lower() in ("/quit", "/exit", "/q"):
                break
            try:
                session.take(line)
            except (InvalidInputError, UnknownNameError) as error:
                notice(str(error) if sys.stdin.isatty() else f"Line {number}: {error}", "red")
                failed = True
            # A program at the other end of a pipe waits for each answer.
            sys.stdout.flush()
    if failed and not sys.stdin.isatty():
        raise typer.Exit(1)


def _lines() -> Iterator[tuple[int, str]]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        # A terminal's bytes are in the locale's encoding. A pipe's are a file's, whatever the locale.
        encoding = sys.stdin.encoding if sys.stdin.isatty() else "utf-8"
        sys.stdin.reconfigure(encoding=encoding, errors="surrogateescape", newline=None)
    prompt = ""
    if sys.stdin.isatty():
        notice(_HELP)
        if sys.stdout.isatty():
            prompt = "user> "
            # Importing it gives `input` line editing and history. Windows has its own.
            with suppress(ImportError):
                import readline  # noqa: F401
    with suppress(EOFError):
        for number in count(1):
            if line := input(prompt).removeprefix("\ufeff").strip():
                yield number, line


@dataclass(frozen=True, slots=True)
class _Moment:
    """The conversation after one typed line."""

    messages: tuple[str, ...] = ()
    unanswered: tuple[str, ...] = ()
    """What the system has said since the user last spoke."""
    state: "State" = field(default_factory=dict)
    context: Mapping[str, Any] | None = None


class _Chat:
    def __init__(
        self,
        open_tracker: Callable[[], "Tracker"],
        on_starter: bool,
        now: datetime | None,
        explain: bool,
        as_json: bool,
    ) -> None:
        self._open = open_tracker
        self._tracker = open_tracker()
        self._on_starter = on_starter
        self._now = now
        self._explain = explain
        self._as_json = as_json
        self._history = [_Moment()]

    def take(self, line: str) -> None:
        from tracker.json_entries import UNDECODED

        if UNDECODED.search(line):
            raise InvalidInputError("It is not UTF-8 text. Convert it to UTF-8.")
        if not line.startswith("/") or line.startswith("//"):
            self._user(line.removeprefix("/"))
            return
        command, *words = line.split(maxsplit=1)
        match command.lower(), words:
            case "/system" | "/s", [said]:
                self._system(said)
            case "/state", []:
                self._show_state()
            case "/undo", []:
                if len(self._history) == 1:
                    notice("Nothing to undo.")
                self._history = self._history[:-1] or self._history
                self._show_state()
            case "/reset", []:
                self._history.append(_Moment())
                self._show_state()
            case "/help", _:
                notice(_HELP)
            case _:
                raise InvalidInputError(f"No command {quoted(line)}. {_HELP}")

    def _system(self, said: str) -> None:
        from tracker.fields import read_text

        last = self._history[-1]
        # Checked now, or a turn that is too long would be blamed on each reply to it.
        read_text("\n".join((*last.unanswered, said)))
        self._history.append(replace(last, unanswered=(*last.unanswered, said)))

    def _user(self, said: str) -> None:
        self._leave_starter()
        last = self._history[-1]
        turn = self._tracker.update(last.context, system=last.unanswered, user=said, now=self._now)
        messages = (*last.messages, *last.unanswered, said)
        self._history.append(_Moment(messages, (), turn.state, turn.context))
        if self._as_json:
            show_json(turn.to_dict())
        else:
            show_turns([(len(messages) - 1, turn)], messages, self._explain)

    def _leave_starter(self) -> None:
        """The first edit creates the default store. Its revision numbers say nothing about the starter's."""
        if self._on_starter and not uses_starter(None):
            self._tracker, self._on_starter = self._open(), False
            self._history = [
                replace(moment, context=moment.context and {**moment.context, "revision": None})
                for moment in self._history
            ]
            notice(f"Now using {DEFAULT}.")

    def _show_state(self) -> None:
        if self._as_json:
            show_json({"state": self._history[-1].state})
        else:
            show_state(self._history[-1].state)
