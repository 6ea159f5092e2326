"""What a self-check displays: HTML where that works, and plain text elsewhere."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from course.exercises.watching import Grid

# The text keeps the page's colour and the tint is translucent, so any theme can show it.
RIGHT, WRONG, BLANK = "#009e73", "#d55e00", "#888888"
CODE_BLOCK = "margin:.6em 0 0;padding:0;white-space:pre-wrap;color:inherit;background:none"
SYMBOL_COLOURS = ("#1b86c9", RIGHT, WRONG, "#cc79a7", BLANK)
TABLE_CELL = "text-align:left;padding:.1em .8em .1em 0;border:0;vertical-align:top"
CODE_SPAN = re.compile(r"`('[^'\n]*'|[^`]+)`")  # quoted text may have a backtick of its own


@dataclass(repr=False)
class Shown:
    """One piece of output in both forms."""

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


def paragraph(text: str) -> Shown:
    """Prose, in which backticks mark code."""
    return Shown(text, f'<p style="margin:.4em 0 0">{prose_as_html(text)}</p>')


def listing(text: str) -> Shown:
    """Preformatted text."""
    return Shown(text, f'<pre style="{CODE_BLOCK}">{html.escape(text)}</pre>')


def folded(title: str, inside: Shown) -> Shown:
    """Closed until the student clicks its title."""
    summary = f'<summary style="cursor:pointer">{html.escape(title)}</summary>'
    return Shown(
        inside.text and f"{title}: {inside.text}",
        f'<details style="margin:.3em 0;max-width:50em">{summary}{inside.markup}</details>',
    )


def table(rows: Sequence[Sequence[str]]) -> Shown:
    """Rows of prose, with no header."""
    cells = ("".join(f'<td style="{TABLE_CELL}">{prose_as_html(c)}</td>' for c in r) for r in rows)
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in cells)
    style = "margin:.6em 0 0;color:inherit;font-size:inherit;table-layout:auto"
    return Shown("\n".join(map("  ".join, rows)), f'<table style="{style}">{body}</table>')


def picture(grid: Grid) -> Shown:
    """The grid's symbols in colour. Their shapes tell them apart in plain text too."""
    colours = dict(zip(grid.meanings, SYMBOL_COLOURS, strict=False))

    def drawn(symbol: str) -> str:
        style = (
            f"display:inline-block;width:1.5em;text-align:center;color:{colours.get(symbol, BLANK)}"
        )
        return f'<span style="{style}">{html.escape(symbol)}</span>'

    def row(title: str, cells: str) -> str:
        title = f'<td style="{TABLE_CELL};white-space:nowrap">{html.escape(title)}</td>'
        return f'<tr style="background:none">{title}<td style="{TABLE_CELL}">{cells}</td></tr>'

    count = len(grid.lines[0][1])
    lines = [(grid.columns, [str(column) for column in range(count)])]
    lines += [(title, list(symbols)) for title, symbols in grid.lines]
    used = {s: m for s, m in grid.meanings.items() if any(s in line for _, line in grid.lines)}
    widest = max(len(title) for title, _ in lines)
    text = [title.ljust(widest) + "".join(c.rjust(3) for c in cells) for title, cells in lines]
    text.append("   ".join(f"{symbol} {meaning}" for symbol, meaning in used.items()))
    rows = "".join(row(title, "".join(map(drawn, cells))) for title, cells in lines)
    key = " ".join(drawn(symbol) + html.escape(meaning) for symbol, meaning in used.items())
    body = (
        f'<table style="margin:0;color:inherit;font-size:inherit;table-layout:auto">{rows}</table>'
    )
    frame = f'role="img" aria-label="{html.escape(grid.description)}" style="margin:.6em 0 0"'
    return Shown("\n".join(text), f"<div {frame}>{body}<div>{key}</div></div>")


def stacked(pieces: Sequence[Shown]) -> Shown:
    """The pieces that are not empty, one below the other."""
    pieces = [piece for piece in pieces if piece.text]
    return Shown("\n".join(p.text for p in pieces), "".join(p.markup for p in pieces))


def box(colour: str, headline: str, pieces: Sequence[Shown]) -> Shown:
    """A tinted box with a bold first line."""
    inside = stacked([Shown(headline, f"<b>{prose_as_html(headline)}</b>"), *pieces])
    style = f"border-left:5px solid {colour};background:{colour}1a;padding:.6em 1em;max-width:50em"
    return Shown(inside.text, f'<div role="status" style="{style}">{inside.markup}</div>')
