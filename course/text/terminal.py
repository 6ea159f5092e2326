"""Prints lines, tables and progress bars for all of the commands.

Much of what is printed comes from students, such as their names and their files' names. So no
text is read as markup, and no escape code reaches the terminal.
"""

import io
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.table import Table

SECONDS_BETWEEN_LOG_LINES = 3
MOST_ITEMS_WITHOUT_PROGRESS = 100
Item = TypeVar("Item")
console = Console(markup=False, highlight=False, emoji=False)


def printable(text: object) -> str:
    """Returns the text, with a `?` for each character that a terminal would obey or cannot show."""
    characters = [char if char.isprintable() or char == "\n" else "?" for char in str(text)]
    encoded = "".join(characters).encode(console.encoding, "replace")
    return encoded.decode(console.encoding)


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
    """Shows a progress bar while the block runs.

    It yields a function, which the block calls with how many items are done and how many there
    are. If the output is a log and no terminal, a line is printed every few seconds instead.
    """
    from rich import progress  # only long commands need it

    is_log = not console.is_terminal
    last_line_time = time.monotonic()
    bar = progress.Progress(
        title,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "left",
        console=console,
        disable=is_log,
        transient=True,
    )
    task = bar.add_task("", visible=False)

    def advance(done: int, total: int) -> None:
        """Moves the bar on, or prints a line to the log if one is due."""
        nonlocal last_line_time
        bar.update(task, completed=done, total=total, visible=True)
        seconds_left = bar.tasks[0].time_remaining
        line_is_due = time.monotonic() - last_line_time > SECONDS_BETWEEN_LOG_LINES
        if is_log and seconds_left and line_is_due:
            say(f"{title}: {done} of {total}, about {seconds_left:.0f} s left")
            last_line_time = time.monotonic()

    if is_log:
        yield advance
    else:
        with bar:
            yield advance


def with_progress(title: str, items: Sequence[Item]) -> Iterator[Item]:
    """Yields the items, and shows a progress bar if they are many."""
    if len(items) <= MOST_ITEMS_WITHOUT_PROGRESS:
        yield from items
        return
    with showing_progress(title) as advance:
        for done, item in enumerate(items):
            advance(done, len(items))
            yield item


@contextmanager
def output_sent_to_log(log: Callable[[str], None]) -> Iterator[None]:
    """Collects what the block prints, and passes it to `log` at the end.

    That is how the formgrader gets to show it. At a terminal, the block prints as usual.
    """
    if console.is_terminal:
        yield
        return
    output = io.StringIO()
    console.file = output
    try:
        yield
    finally:
        console.file = None  # type: ignore[assignment]
        if output.getvalue():
            log(output.getvalue().rstrip())
