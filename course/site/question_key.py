"""The staff's key to an assignment's concept questions."""

import re
from dataclasses import dataclass, field

from bs4 import BeautifulSoup
from markupsafe import Markup

from course.model.assignment import Assignment
from course.model.notebook import Notebook
from course.release.regions import public_text
from course.site.cells import QUESTION
from course.site.pages import style_sheet
from course.site.prose import Prose, naming
from course.site.schedule import MeetingNumbers, Place, slides_by_cell
from course.site.templates import render

AGREES = re.compile(r"\s*(Yes|Right|Correct)\s*[.,:!]")


@dataclass(frozen=True)
class Option:
    """One thing that a student may answer, and the reply that it gets."""

    text: Markup
    reply: Markup
    is_right: bool


@dataclass(frozen=True)
class Question:
    """A concept question with its options."""

    text: Markup
    options: list[Option]


@dataclass
class Section:
    """The questions of one meeting, or of a notebook that has no slides."""

    title: Markup
    questions: list[Question] = field(default_factory=list)


def read_question(html: Markup) -> Question:
    """Takes a question's cell apart. An option is right if its reply opens with "Yes"."""
    soup = BeautifulSoup(html, "html.parser")
    options = []
    for summary in soup.select("details > summary"):
        reply = summary.find_parents("details")[0].extract()
        text = Markup(summary.extract().decode_contents())
        is_right = bool(AGREES.match(reply.text))
        options.append(Option(text, Markup(reply.decode_contents()), is_right))
    return Question(Markup(soup), options)


def sections_in(assignment: str, notebook: Notebook, numbers: MeetingNumbers) -> list[Section]:
    """As in the decks, a question belongs to the meeting of the slide that follows it."""
    prose = Prose(notebook.path.parent)
    raws = dict(zip((cell.name for cell in notebook.cells), notebook.content["cells"], strict=True))
    sections = [Section(Markup.escape(notebook.path.name))]
    waiting = []
    for cell, slides in slides_by_cell(notebook):
        raw = raws[cell.name]
        with naming(notebook, cell):
            if raw["cell_type"] == "markdown" and not cell.is_answer:
                # Any cell may define commands for later formulas.
                html = prose.html(public_text(cell), raw.get("attachments"))
                if QUESTION in cell.tags:
                    waiting.append(read_question(html))
            for position, slide in enumerate(slides):
                number = numbers.get(Place(assignment, notebook.name, cell.name, position))
                if number is not None:
                    title = prose.title(slide.meeting) or notebook.path.name
                    sections.append(Section(Markup("Meeting {}: {}").format(number, title)))
                sections[-1].questions += waiting
                waiting = []
    sections[-1].questions += waiting
    return [section for section in sections if section.questions]


def question_key(assignment: Assignment, numbers: MeetingNumbers) -> dict[str, str]:
    """Returns the key by its file name, or nothing if the assignment has no concept question."""
    sections = []
    for notebook in assignment.notebooks:
        if any(QUESTION in cell.tags for cell in notebook.cells):
            sections += sections_in(assignment.name, notebook, numbers)
    if not sections:
        return {}
    style = Markup(style_sheet())
    page = render("questions.html", assignment=assignment, sections=sections, style=style)
    return {f"{assignment.name}-questions.html": page}
