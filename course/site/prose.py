"""Turns an author's Markdown into HTML, by nbconvert, with maths as MathML that needs no script."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup, escape
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath

from course.model.errors import CourseError
from course.model.notebook import Cell, Json, Notebook
from course.text.maths import LatexError, Typesetter

EMPTY_TABLE_HEADER = re.compile(r"<th([^>]*)></th>")
PUNCTUATED_MATHS = re.compile(r'\(?<span class="inline-formula"(?:(?!</span>).)*</span>[.,;:!?)]+')
SCROLLING_BOX = re.compile(r'<(table|pre)(?=>)|<span class="formula"')
# Code and an escaped dollar sign are matched only so that they are not taken for maths.
CODE_OR_MATHS = re.compile(
    r"<(code|pre|script|style)\b.*?</\1>|\\\$|\$\$(?P<displayed>.+?)\$\$|\$(?P<inline>.+?)\$",
    re.DOTALL,
)
OPENING_BRACKETS = set("([{")
CLOSING_BRACKETS = set(")]}")
OPERATORS_TO_BREAK_AT = set("=+−∝≈")
WIDE_SPACES = ("1em", "2em")


def _is_between_terms(part: Tag) -> bool:
    """Says whether this part of a formula is an operator such as + that follows a term."""
    previous = part.previous_sibling
    if not previous or previous.text in OPERATORS_TO_BREAK_AT:
        return False
    return part.text in OPERATORS_TO_BREAK_AT


def _cut_where_line_may_break(row: Tag) -> list[str]:
    """Returns a row of MathML in pieces, cut outside brackets at wide spaces and before = or +."""
    pieces = [""]
    open_brackets = 0
    for part in row.find_all(recursive=False):
        if open_brackets == 0 and _is_between_terms(part):
            part["form"] = "infix"  # or, as the first of its piece, it would be spaced as a sign
            pieces.append("")
        pieces[-1] += str(part)
        if open_brackets == 0 and part.get("width") in WIDE_SPACES:
            pieces.append("")
        for symbol in part.strings:
            if symbol in OPENING_BRACKETS:
                open_brackets += 1
            elif symbol in CLOSING_BRACKETS:
                open_brackets -= 1
    return [piece for piece in pieces if piece]


def _with_line_breaks(formula: str) -> str:
    """Returns a displayed formula as several `<math>` elements, which a narrow screen can wrap."""
    row = BeautifulSoup(formula, "html.parser").select_one("math > mrow:only-child")
    if row is None or row.attrs:  # the pieces would lose the row's frame or colour
        return formula
    elements = ""
    for piece in _cut_where_line_may_break(row):
        elements += f'<math displaystyle="true">{piece}</math>'
    return f'<span class="formula" dir="ltr">{elements}</span>'


class Prose(IPythonRenderer):
    """Renders Jupyter's Markdown for the cells of one notebook, whose pictures are in `folder`.

    Render the cells in their order, since a formula may define commands for later ones.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(
            escape=False, embed_images=True, exclude_anchor_links=True, path=str(folder)
        )
        self.typesetter = Typesetter()
        self.parser = MarkdownWithMath(renderer=self)

    def html(self, markdown: str, attachments: Json | None = None) -> Markup:
        """Returns HTML that holds its own pictures. Raises CourseError for what cannot be shown."""
        self.attachments = attachments or {}
        try:
            html = self.parser.render(markdown)
        except InvalidNotebook as error:
            raise CourseError(f"it has a {error}") from None
        # An empty corner of a table heads nothing.
        html = EMPTY_TABLE_HEADER.sub(r"<td\1></td>", html)
        # A line must not break between a formula and its punctuation.
        html = PUNCTUATED_MATHS.sub(r'<span class="unbroken">\g<0></span>', html)
        # A keyboard can scroll only what it can focus.
        html = SCROLLING_BOX.sub(r'\g<0> tabindex="0"', html)
        return Markup(html)

    def title(self, markdown: str) -> Markup:
        """Returns one line of Markdown as HTML, with no element around it."""
        # As a heading, a line such as "1. Fit" does not become a list.
        heading = self.html(f"# {markdown}").strip()
        return heading.removeprefix("<h1>").removesuffix("</h1>")

    def _typeset(self, latex: str, is_displayed: bool) -> str:
        """Returns the formula as HTML that also holds its LaTeX. Raises CourseError."""
        try:
            html = self.typesetter.html(latex, is_displayed)
        except LatexError as error:
            raise CourseError(f"the formula `{latex.strip()}` cannot be typeset. {error}") from None
        if is_displayed:
            html = _with_line_breaks(html)
        # A slide may quote the LaTeX, and its record keeps it.
        one_line = escape(" ".join(latex.split()))
        return html.replace(" dir=", f' data-latex="{one_line}" dir=', 1)

    def _typeset_if_maths(self, found: re.Match[str]) -> str:
        """Returns the replacement for a match of CODE_OR_MATHS."""
        if found["displayed"]:
            return self._typeset(found["displayed"], is_displayed=True)
        if found["inline"]:
            return self._typeset(found["inline"], is_displayed=False)
        return found[0]

    # The parser calls the methods below.

    def inline_html(self, html: str) -> str:
        """Returns the author's own HTML, with any picture embedded in it."""
        # nbconvert closes every open tag when it looks for pictures, which would empty a <details>.
        if "<img" not in html:
            return html
        return super().inline_html(html)

    def block_html(self, html: str) -> str:
        """Returns a block of the author's own HTML, with its maths typeset as Jupyter does."""
        html = self.inline_html(html)
        return CODE_OR_MATHS.sub(self._typeset_if_maths, html) + "\n"

    def inline_math(self, body: str) -> str:
        """Returns a formula that is inside a line of text."""
        return self._typeset(body, is_displayed=False)

    def block_math(self, body: str) -> str:
        """Returns a formula that stands on a line of its own."""
        return self._typeset(body, is_displayed=True)

    def latex_environment(self, name: str, body: str) -> str:
        """Returns a formula that was typed as an environment, such as `align`, with no dollars."""
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")


@contextmanager
def naming_cell_in_errors(notebook: Notebook, cell: Cell) -> Iterator[None]:
    """Puts the names of the notebook and the cell in front of a `with` block's CourseError."""
    try:
        yield
    except CourseError as error:
        raise CourseError(f"{notebook.path.name}, cell '{cell.name}': {error}") from None
