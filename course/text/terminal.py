"""Terminal output in which users' text stays text: no markup, no escape codes."""

import io
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from rich.console import Console
from rich.table import Table

SECONDS_BETWEEN_LINES = 3
FEW = 100
Item = TypeVar("Item")
console = Console(markup=False, highlight=False, emoji=False)


def printable(text: object) -> str:
    """The text, with a `?` for each character that the terminal would obey or cannot show."""
    plain = "".join(c if c.isprintable() or c == "\n" else "?" for c in str(text))
    return plain.encode(console.encoding, "replace").decode(console.encoding)


def say(text: object = "") -> None:
    """Prints a line, which is never wrapped."""
    console.print(printable(text), soft_wrap=True)


def show_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a table, or nothing if it has no rows."""
    table = Table(title=printable(title), title_justify="left", title_style="bold", box=None)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    if table.row_count:
        console.print()
        console.print(table)


@contextmanager
def showing_progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with how many are done, of how many. A log gets a few lines."""
    from rich import progress  # only long commands need it

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    is_log, last_line = not console.is_terminal, time.monotonic()
    bar = progress.Progress(
        title, *columns, "left", console=console, disable=is_log, transient=True
    )
    task = bar.add_task("", visible=False)

    def advance(done: int, total: int) -> None:
        nonlocal last_line
        bar.update(task, completed=done, total=total, visible=True)
        left = bar.tasks[0].time_remaining
        if is_log and left and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            say(f"{title}: {done} of {total}, about {left:.0f} s left")
            last_line = time.monotonic()

    with nullcontext() if is_log else bar:
        yield advance


def with_progress(title: str, items: Sequence[Item]) -> Iterator[Item]:
    """The items, with their progress shown if they are many."""
    with showing_progress(title) if len(items) > FEW else nullcontext() as advance:
        for done, item in enumerate(items):
            if advance:
                advance(done, len(items))
            yield item


@contextmanager
def redirected(log: Callable[[str], None]) -> Iterator[None]:
    """Away from a terminal, as under the formgrader, what is said goes to `log` instead."""
    if console.is_terminal:
        yield
        return
    console.file = said = io.StringIO()
    try:
        yield
    finally:
        console.file = None  # type: ignore[assignment]
        if said.getvalue():
            log(said.getvalue().rstrip())
