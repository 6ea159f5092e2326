"""Each cell of a notebook that has run, as HTML for a page or a slide."""

from dataclasses import dataclass, field

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course.explorers.explorer import FRAMES_TYPE
from course.model.digests import digest
from course.model.notebook import (
    NOTEBOOK_ONLY,
    SELF_CHECK,
    SET_UP,
    SHOW_ONLY,
    SPOILER,
    Cell,
    Json,
    Role,
)
from course.release.regions import public_text
from course.site.frames import Frames, with_own_ids
from course.site.prose import Prose
from course.site.self_checks import without_self_checks
from course.site.templates import render

QUESTION = "question"  # a tag
WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"


@dataclass
class CellView:
    """What the site shows of a cell."""

    cell: Cell
    metadata: Json
    text: Markup = Markup()  # the prose or the code; empty if the code only calls for a picture
    outputs: Markup = Markup()
    explorers: list[Frames] = field(default_factory=list)
    in_exercise: bool = False

    @property
    def is_hints(self) -> bool:
        """Whether it shows an exercise's hints."""
        return "check.hints(" in self.cell.source

    @property
    def is_folded(self) -> bool:
        """Whether a page folds all of it away. Of an answer cell, only the output is folded."""
        return SPOILER in self.cell.tags and not self.cell.is_answer

    def drop_self_checks(self) -> None:
        """Takes the sentences about a self-check out of its prose, or out of its hints."""
        if not self.cell.is_code:
            self.text = without_self_checks(self.text)
        elif self.is_hints:
            self.outputs = without_self_checks(self.outputs)

    def add_output(self, output: Json, prose: Prose) -> None:
        """Adds one of the cell's outputs, in the richest form that a page can show."""
        data = output.get("data", {})
        if FRAMES_TYPE in data:
            self.explorers.append(Frames(data[FRAMES_TYPE]))
            self.outputs += self.explorers[-1].live()
        elif html := data.get("text/html"):
            if 'class="picture"' in html:
                html = with_own_ids(html, f"p{digest([html])[:6]}")
            self.outputs += Markup(html)
        elif markdown := data.get("text/markdown") or data.get("text/latex"):
            self.outputs += prose.html(markdown)
        else:
            self.outputs += render("output.html", output=output, data=data, widget=WIDGET_TYPE)


def is_on_site(cell: Cell) -> bool:
    """Whether pages and slides may show the cell."""
    return not {SET_UP, SELF_CHECK, NOTEBOOK_ONLY} & cell.tags


def code_html(code: str) -> Markup:
    """Python, highlighted. A keyboard can focus it, to scroll a long line."""
    html = highlight(code, PythonLexer(), HtmlFormatter())
    return Markup(html.replace("<pre>", '<pre tabindex="0">', 1))


def cell_view(cell: Cell, raw: Json, text: str, outputs: list[Json], prose: Prose) -> CellView:
    """`raw` is the cell's JSON, and `text` is what students get of it. Raises CourseError."""
    view = CellView(cell, raw["metadata"])
    if raw["cell_type"] == "markdown" and not cell.is_answer:
        # A page has folds of its own, which neighbouring cells share.
        view.text = prose.html(public_text(cell), raw.get("attachments"))
    # What a model answer or a test itself prints is published only if the author says so.
    if cell.role is Role.GIVEN or SPOILER in cell.tags:
        for output in outputs:
            view.add_output(output, prose)
    forms = {"text/html", FRAMES_TYPE, WIDGET_TYPE}
    only_draws = all(forms & set(output.get("data", ())) for output in outputs)
    is_plumbing = SHOW_ONLY in cell.tags and (only_draws or "check.is_right(" in text)
    if cell.is_code and text.strip() and not is_plumbing:
        view.text = code_html(text)
    return view
