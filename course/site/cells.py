"""Turns a cell of a notebook that has run into HTML for a page or a slide."""

from dataclasses import dataclass, field

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course.explorers.for_site import FRAMES_TYPE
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

QUESTION = "question"  # the tag of a concept question
TAGS_LEFT_OUT = {SET_UP, SELF_CHECK, NOTEBOOK_ONLY}
WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"
PICTURE_TYPES = {"text/html", FRAMES_TYPE, WIDGET_TYPE}  # the MIME types that our pictures come in


@dataclass
class CellView:
    """Holds what the site shows of a cell."""

    cell: Cell
    metadata: Json
    text: Markup = Markup()  # the prose or the code; empty if the code only calls for a picture
    outputs: Markup = Markup()
    explorers: list[Frames] = field(default_factory=list)  # those among the outputs
    in_exercise: bool = False
    dropped_sentences: list[str] = field(default_factory=list)  # those that its prose has lost

    @property
    def is_hints(self) -> bool:
        """Says whether it shows an exercise's hints."""
        return "check.hints(" in self.cell.source

    @property
    def is_folded(self) -> bool:
        """Says whether a page folds all of it away. Of an answer, only the output is folded."""
        return SPOILER in self.cell.tags and not self.cell.is_answer

    def drop_self_checks(self) -> None:
        """Takes the sentences about a self-check out of its prose, or out of its hints."""
        if not self.cell.is_code:
            shortened = without_self_checks(self.text)
            self.text = shortened.html
            self.dropped_sentences = shortened.dropped
        elif self.is_hints:
            self.outputs = without_self_checks(self.outputs).html

    def add_output(self, output: Json, prose: Prose) -> None:
        """Adds one of the cell's outputs, in the richest form that a page can show."""
        data = output.get("data", {})  # by MIME type
        html = data.get("text/html")
        markdown = data.get("text/markdown") or data.get("text/latex")
        if FRAMES_TYPE in data:
            explorer = Frames(data[FRAMES_TYPE])
            self.explorers.append(explorer)
            self.outputs += explorer.live()
        elif html:
            if 'class="picture"' in html:
                html = with_own_ids(html, prefix=f"p{digest([html])[:6]}")
            self.outputs += Markup(html)
        elif markdown:
            self.outputs += prose.html(markdown)
        else:
            self.outputs += render("output.html", output=output, data=data, widget=WIDGET_TYPE)


def is_on_site(cell: Cell) -> bool:
    """Says whether pages and slides may show the cell."""
    return cell.tags.isdisjoint(TAGS_LEFT_OUT)


def code_html(code: str) -> Markup:
    """Returns Python code, highlighted. A keyboard can focus it, to scroll a long line."""
    html = highlight(code, PythonLexer(), HtmlFormatter())
    return Markup(html.replace("<pre>", '<pre tabindex="0">', 1))


def _only_calls_for_picture(cell: Cell, code: str, outputs: list[Json]) -> bool:
    """Says whether the cell's code is there for its pictures alone, and so is not worth showing."""
    if SHOW_ONLY not in cell.tags:
        return False
    if "check.is_right(" in code:  # the picture waits for an answer, and a page has no `check`
        return True
    return all(PICTURE_TYPES.intersection(output.get("data", ())) for output in outputs)


def cell_view(
    cell: Cell, raw: Json, released_text: str, outputs: list[Json], prose: Prose
) -> CellView:
    """Returns what the site shows of a cell, whose JSON is `raw`. Raises CourseError."""
    view = CellView(cell, raw["metadata"])
    if raw["cell_type"] == "markdown" and not cell.is_answer:
        # The released text folds a spoiler, but a page has folds of its own that cells can share.
        view.text = prose.html(public_text(cell), raw.get("attachments"))
    # What a model answer or a test itself prints is published only if the author says so.
    if cell.role is Role.GIVEN or SPOILER in cell.tags:
        for output in outputs:
            view.add_output(output, prose)
    has_code = cell.is_code and released_text.strip()
    if has_code and not _only_calls_for_picture(cell, released_text, outputs):
        view.text = code_html(released_text)
    return view
