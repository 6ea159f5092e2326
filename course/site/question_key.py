"""Makes the staff's answer key to an assignment's concept questions.

A *concept question* is an ungraded multiple-choice question. Each option is a *fold*, or
`<details>` element, which a student opens to read the reply.
"""

import re
from dataclasses import dataclass, field

from bs4 import BeautifulSoup
from markupsafe import Markup

from course.model.assignment import Assignment
from course.model.notebook import Notebook
from course.release.regions import public_text
from course.site.cells import QUESTION
from course.site.pages import style_sheet
from course.site.prose import Prose, naming_cell_in_errors
from course.site.schedule import MeetingNumbers, SlideKey, slides_by_cell
from course.site.templates import render

START_OF_RIGHT_REPLY = re.compile(r"\s*(Yes|Right|Correct)\s*[.,:!]")


@dataclass(frozen=True)
class Option:
    """Holds one thing that a student may answer, and the reply that it gets."""

    text: Markup
    reply: Markup
    is_right: bool


@dataclass(frozen=True)
class ConceptQuestion:
    """Holds a question that asks for a prediction, with its options."""

    text: Markup
    options: list[Option]


@dataclass
class QuestionGroup:
    """Holds the questions of one meeting, or of a notebook that has no slides."""

    title: Markup
    questions: list[ConceptQuestion] = field(default_factory=list)


def _read_question(html: Markup) -> ConceptQuestion:
    """Takes a question's cell apart. Each option is the summary of a fold that holds its reply."""
    soup = BeautifulSoup(html, "html.parser")
    options = []
    for summary in soup.select("details > summary"):
        # Without its folds the cell is the question, and without its summary a fold is the reply.
        fold = summary.find_parents("details")[0].extract()
        summary.extract()
        option = Option(
            text=Markup(summary.decode_contents()),
            reply=Markup(fold.decode_contents()),
            is_right=bool(START_OF_RIGHT_REPLY.match(fold.text)),
        )
        options.append(option)
    return ConceptQuestion(Markup(soup), options)


def _questions_by_meeting(
    assignment_name: str, notebook: Notebook, numbers: MeetingNumbers
) -> list[QuestionGroup]:
    """Returns a notebook's questions. As in the decks, each goes with the slide that follows it."""
    prose = Prose(notebook.path.parent)
    groups = [QuestionGroup(Markup.escape(notebook.path.name))]
    unasked = []  # the questions since the last slide
    for cell, raw, slides in slides_by_cell(notebook):
        with naming_cell_in_errors(notebook, cell):
            if raw["cell_type"] == "markdown" and not cell.is_answer:
                # Every cell is rendered, since any may define commands for later formulas.
                html = prose.html(public_text(cell), raw.get("attachments"))
                if QUESTION in cell.tags:
                    unasked.append(_read_question(html))
            for position, slide in enumerate(slides):
                key = SlideKey(assignment_name, notebook.name, cell.name, position)
                if key in numbers:
                    title = prose.title(slide.meeting) or notebook.path.name
                    heading = Markup("Meeting {}: {}").format(numbers[key], title)
                    groups.append(QuestionGroup(heading))
                groups[-1].questions += unasked
                unasked = []
    groups[-1].questions += unasked
    return [group for group in groups if group.questions]


def question_key(assignment: Assignment, numbers: MeetingNumbers) -> dict[str, str]:
    """Returns the key by its file name, or nothing if the assignment has no concept question."""
    groups = []
    for notebook in assignment.notebooks:
        if any(QUESTION in cell.tags for cell in notebook.cells):
            groups += _questions_by_meeting(assignment.name, notebook, numbers)
    if not groups:
        return {}
    style = Markup(style_sheet())
    page = render("questions.html", assignment=assignment, groups=groups, style=style)
    return {f"{assignment.name}-questions.html": page}
