"""Printing. Results go to standard output, and notices and progress to standard error.

All text is printed as it is: never read as Rich markup, and with control characters written as escapes.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ontology_store.changes import Progress
from ontology_store.names import printable

# Work on fewer things than this is too quick to be worth a line in a log.
_WORTH_A_LINE = 1000
_GAP = 2
# With the indent, if it opens a cell.
_WORD = re.compile(r"(?:^ +)?\S+", re.MULTILINE)


def text(content: object, style: str = "") -> Text:
    return Text(printable(str(content)), style)


def _console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def show(line: str | Text) -> None:
    """One line of a result. It is not wrapped, so that it can be piped and copied."""
    _console().print(line if isinstance(line, Text) else text(line), soft_wrap=True)


def show_json(result: object) -> None:
    """One line, all ASCII, so that it is the same in any locale."""
    print(json.dumps(result))


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Wrapped to fit a terminal; in a pipe, one line a row. A cell may be a styled `text`."""
    from rich.table import Column, Table

    console = _console()
    cells = [[cell if isinstance(cell, Text) else text(cell) for cell in row] for row in rows]
    lines = [list(header), *([cell.plain for cell in row] for row in cells)]
    if console.is_terminal:
        fitted = zip(header, _fitted_widths(lines, console.width), strict=True)
        table = Table(
            *(Column(name, overflow="fold", width=n) for name, n in fitted), box=None, pad_edge=False
        )
        for row in cells:
            table.add_row(*row)
        console.print(table)
        return
    widths = [max(map(cell_len, column)) + _GAP for column in zip(*lines, strict=True)]
    for line in lines:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        print("".join(padded).rstrip())


def _fitted_widths(lines: Sequence[Sequence[str]], room: int) -> list[int]:
    """Narrow the widest columns first, but break no word while another column can wrap between words."""
    columns = list(zip(*lines, strict=True))
    widths = [min(room, max(1, *map(cell_len, column))) for column in columns]
    words = [max(map(cell_len, _WORD.findall("\n".join(column))), default=1) for column in columns]
    for _ in range(sum(widths) + _GAP * (len(widths) - 1) - room):
        chosen = max(range(len(widths)), key=lambda i: (widths[i] > words[i], widths[i]))
        widths[chosen] = max(1, widths[chosen] - 1)
    return widths


def listed(items: Iterable[str]) -> str:
    """An item with a comma of its own is quoted, or it would look like two."""
    return ", ".join(f'"{item}"' if "," in item else item for item in items)


def notice(message: str, style: str = "dim") -> None:
    _console(stderr=True).print(text(message, style), soft_wrap=True)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each kind of long work that is reported. In a log, a line for each tenth of it."""
    if not sys.stderr.isatty():
        yield _logged_progress()
        return
    from rich import progress as rich

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(),
    )
    tasks: dict[str, rich.TaskID] = {}
    with rich.Progress(
        *columns, console=_console(stderr=True), transient=True, redirect_stdout=False
    ) as bars:

        def report(work: str, done: int, total: int) -> None:
            if work not in tasks:
                tasks[work] = bars.add_task(work)
            bars.update(tasks[work], completed=done, total=total)

        yield report


def _logged_progress() -> Progress:
    tenths: dict[str, int] = {}

    def report(work: str, done: int, total: int) -> None:
        if total >= _WORTH_A_LINE and (tenth := 10 * done // total) != tenths.get(work):
            tenths[work] = tenth
            notice(f"{work}: {done:,} of {total:,}")

    return report
