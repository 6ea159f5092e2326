"""Builds what a self-check displays, both as HTML and as plain text for where that fails."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from course.exercises.watching import Grid

# The text keeps the page's colour and the tint is translucent, so any theme can show it.
GREEN = "#009e73"
ORANGE = "#d55e00"
GREY = "#888888"
CODE_BLOCK = "margin:.6em 0 0;padding:0;white-space:pre-wrap;color:inherit;background:none"
SYMBOL_COLOURS = ("#1b86c9", GREEN, ORANGE, "#cc79a7", GREY)
TABLE_CELL = "text-align:left;padding:.1em .8em .1em 0;border:0;vertical-align:top"
CODE_SPAN = re.compile(r"`('[^'\n]*'|[^`]+)`")  # quoted text may have a backtick of its own


@dataclass(repr=False)
class Output:
    """Holds one piece of output as text and as HTML. Jupyter shows whichever it can."""

    text: str
    markup: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.markup}</div>'


def prose_as_html(text: str) -> str:
    """Escapes the text, and sets what is between backticks as code."""
    code = r'<code style="color:inherit;background:#8882">\1</code>'
    return CODE_SPAN.sub(code, html.escape(text, quote=False))


def paragraph(text: str) -> Output:
    """Returns a paragraph of prose, in which backticks mark code."""
    return Output(text, f'<p style="margin:.4em 0 0">{prose_as_html(text)}</p>')


def listing(text: str) -> Output:
    """Returns a block of preformatted text."""
    return Output(text, f'<pre style="{CODE_BLOCK}">{html.escape(text)}</pre>')


def folded(title: str, inside: Output) -> Output:
    """Returns a section that is closed until the student clicks its title."""
    text = f"{title}: {inside.text}" if inside.text else ""
    summary = f'<summary style="cursor:pointer">{html.escape(title)}</summary>'
    markup = f'<details style="margin:.3em 0;max-width:50em">{summary}{inside.markup}</details>'
    return Output(text, markup)


def table(rows: Sequence[Sequence[str]]) -> Output:
    """Returns a table whose cells are prose. It has no header."""
    lines = []
    body = ""
    for row in rows:
        lines.append("  ".join(row))
        cells = "".join(f'<td style="{TABLE_CELL}">{prose_as_html(cell)}</td>' for cell in row)
        body += f'<tr style="background:none">{cells}</tr>'
    style = "margin:.6em 0 0;color:inherit;font-size:inherit;table-layout:auto"
    return Output("\n".join(lines), f'<table style="{style}">{body}</table>')


def grid_rows(grid: Grid) -> list[tuple[str, list[str]]]:
    """Returns the title and the cells of each row of a grid. The first numbers the columns."""
    _, first_symbols = grid.lines[0]
    numbers = [str(column) for column in range(len(first_symbols))]
    rows = [(grid.columns, numbers)]
    for title, symbols in grid.lines:
        rows.append((title, list(symbols)))
    return rows


def meanings_used(grid: Grid) -> dict[str, str]:
    """Returns the meaning of each symbol that appears in the grid."""
    used = {}
    for symbol, meaning in grid.meanings.items():
        if any(symbol in symbols for _, symbols in grid.lines):
            used[symbol] = meaning
    return used


def grid_as_text(grid: Grid) -> str:
    """Returns the grid in aligned columns, with a last line that explains its symbols."""
    rows = grid_rows(grid)
    widest = max(len(title) for title, _ in rows)
    lines = []
    for title, cells in rows:
        lines.append(title.ljust(widest) + "".join(cell.rjust(3) for cell in cells))
    key = [f"{symbol} {meaning}" for symbol, meaning in meanings_used(grid).items()]
    lines.append("   ".join(key))
    return "\n".join(lines)


def grid_as_html(grid: Grid) -> str:
    """Returns the grid as a table of coloured symbols, with a line that explains them."""
    colours = dict(zip(grid.meanings, SYMBOL_COLOURS, strict=False))

    def coloured(symbol: str) -> str:
        colour = colours.get(symbol, GREY)
        style = f"display:inline-block;width:1.5em;text-align:center;color:{colour}"
        return f'<span style="{style}">{html.escape(symbol)}</span>'

    rows = ""
    for title, cells in grid_rows(grid):
        symbols = "".join(map(coloured, cells))
        title_cell = f'<td style="{TABLE_CELL};white-space:nowrap">{html.escape(title)}</td>'
        symbols_cell = f'<td style="{TABLE_CELL}">{symbols}</td>'
        rows += f'<tr style="background:none">{title_cell}{symbols_cell}</tr>'
    meanings = meanings_used(grid).items()
    key = " ".join(coloured(symbol) + html.escape(meaning) for symbol, meaning in meanings)
    table_style = "margin:0;color:inherit;font-size:inherit;table-layout:auto"
    frame = f'role="img" aria-label="{html.escape(grid.description)}" style="margin:.6em 0 0"'
    return f'<div {frame}><table style="{table_style}">{rows}</table><div>{key}</div></div>'


def grid_picture(grid: Grid) -> Output:
    """Returns a picture of a grid of symbols, whose shapes tell them apart in plain text too."""
    return Output(grid_as_text(grid), grid_as_html(grid))


def stacked(pieces: Sequence[Output]) -> Output:
    """Returns the pieces that are not empty, one below the other."""
    kept = [piece for piece in pieces if piece.text]
    text = "\n".join(piece.text for piece in kept)
    markup = "".join(piece.markup for piece in kept)
    return Output(text, markup)


def box(colour: str, headline: str, pieces: Sequence[Output]) -> Output:
    """Returns a tinted box with a bold headline above the pieces."""
    inside = stacked([Output(headline, f"<b>{prose_as_html(headline)}</b>"), *pieces])
    style = f"border-left:5px solid {colour};background:{colour}1a;padding:.6em 1em;max-width:50em"
    return Output(inside.text, f'<div role="status" style="{style}">{inside.markup}</div>')
