"""An author's Markdown as HTML, by nbconvert, with the maths as MathML that needs no script."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from markupsafe import Markup
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath

from course.model.errors import CourseError
from course.model.notebook import Cell, Json, Notebook
from course.site.formula_breaks import with_breaks
from course.text.maths import LatexError, Typesetter

PUNCTUATED_MATHS = re.compile(r'\(?<span class="inline-formula"(?:(?!</span>).)*</span>[.,;:!?)]+')
SCROLLING_BOX = re.compile(r'<(table|pre)(?=>)|<span class="formula"')
CODE_OR_MATHS = re.compile(r"<(code|pre|script|style)\b.*?</\1>|\\\$|\$\$(.+?)\$\$|\$(.+?)\$", re.S)


class Prose(IPythonRenderer):
    """Jupyter's Markdown for the cells of one notebook, whose pictures are in `folder`."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            escape=False, embed_images=True, exclude_anchor_links=True, path=str(folder)
        )
        self.typesetter = Typesetter()
        self.parser = MarkdownWithMath(renderer=self)

    def html(self, markdown: str, attachments: Json | None = None) -> Markup:
        """HTML that holds its own pictures. Raises CourseError for what cannot be shown."""
        self.attachments = attachments or {}
        try:
            html = self.parser.render(markdown)
        except InvalidNotebook as error:
            raise CourseError(f"it has a {error}") from None
        html = re.sub(r"<th([^>]*)></th>", r"<td\1></td>", html)  # an empty corner heads nothing
        html = PUNCTUATED_MATHS.sub(r'<span class="unbroken">\g<0></span>', html)
        # A keyboard can scroll only what it can focus.
        return Markup(SCROLLING_BOX.sub(r'\g<0> tabindex="0"', html))

    def title(self, markdown: str) -> Markup:
        """One line of Markdown, with no element around it."""
        return self.html(f"# {markdown}").strip().removeprefix("<h1>").removesuffix("</h1>")

    # nbconvert closes every open tag when it looks for pictures, which would empty a <details>.
    def inline_html(self, html: str) -> str:
        return super().inline_html(html) if "<img" in html else html

    def block_html(self, html: str) -> str:
        return CODE_OR_MATHS.sub(self.maths_in_html, self.inline_html(html)) + "\n"

    def formula(self, latex: str, block: bool) -> str:
        """Returns the formula as HTML. Raises CourseError if it cannot be typeset."""
        try:
            html = self.typesetter.html(latex, block)
        except LatexError as error:
            raise CourseError(f"the formula `{latex.strip()}` cannot be typeset. {error}") from None
        return with_breaks(html) if block else html

    def maths_in_html(self, found: re.Match[str]) -> str:
        if latex := found[2] or found[3]:
            return self.formula(latex, block=bool(found[2]))
        return found[0]

    def inline_math(self, body: str) -> str:
        return self.formula(body, block=False)

    def block_math(self, body: str) -> str:
        return self.formula(body, block=True)

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")


@contextmanager
def naming(notebook: Notebook, cell: Cell) -> Iterator[None]:
    """Puts the names of the notebook and the cell in front of a CourseError."""
    try:
        yield
    except CourseError as error:
        raise CourseError(f"{notebook.path.name}, cell '{cell.name}': {error}") from None
