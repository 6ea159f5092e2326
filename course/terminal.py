"""Terminal output in which users' text stays text: no markup, no escape codes."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table

console = Console(markup=False, highlight=False, emoji=False)


def printable(text: object) -> str:
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in str(text))


def say(text: object = "") -> None:
    console.print(printable(text), soft_wrap=True)


def show_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(title=printable(title), title_justify="left", title_style="bold", box=None)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    if table.row_count:
        console.print()
        console.print(table)
