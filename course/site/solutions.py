"""The staff's handout: model answers, rubrics and common mistakes. It is no part of the site."""

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from course.model.assignment import Assignment
from course.model.notebook import HEADING, Cell, Notebook, Role
from course.model.rubric import rubric_of
from course.site.cells import code_html
from course.site.declared_mistakes import Mistakes, declared_mistakes
from course.site.pages import style_sheet
from course.site.prose import prose_html
from course.site.templates import render


@dataclass(frozen=True)
class Solution:
    """What the handout says about one answer, test or task cell. Parts it lacks are empty."""

    cell: Cell
    question: Markup
    answer: Markup
    rubric: list[tuple[float, Markup, Markup]]  # points, what earns them, advice if missed
    guidance: Markup
    mistakes: dict[str, Markup]  # advice, by name


def solutions_in(notebook: Notebook, mistakes: Mistakes) -> Iterator[Solution]:
    """In the notebook's order. A question is given once, with the first cell that answers it."""
    cells = zip(notebook.cells, notebook.content["cells"], strict=True)
    pictures = {cell.name: raw.get("attachments", {}) for cell, raw in cells}
    attachments = {name: data for each in pictures.values() for name, data in each.items()}
    asked = ""

    def prose(markdown: str, cell: Cell) -> Markup:
        return prose_html(markdown, notebook.path.parent, attachments | pictures.get(cell.name, {}))

    for cell in (cell for cell in notebook.cells if cell.role is not Role.GIVEN):
        question = "" if cell.question == asked else HEADING.sub("", cell.question)
        asked, answer, rubric = cell.question, Markup(), rubric_of(cell)
        if cell.is_answer:
            answer = (
                code_html(cell.model_answer) if cell.is_code else prose(cell.model_answer, cell)
            )
        items = [(i.points, prose(i.criterion, cell), prose(i.advice, cell)) for i in rubric.items]
        named = mistakes.get(f"{notebook.name}/{cell.name}", {})
        advice = {name: prose(text, cell) for name, text in named.items()}
        guidance = prose(rubric.guidance, cell)
        yield Solution(cell, prose(question, cell), answer, items, guidance, advice)


def solutions_page(assignment: Assignment) -> str:
    """One self-contained web page. Raises CourseError if the source cannot be read."""
    mistakes = declared_mistakes(assignment)
    solutions = [each for nb in assignment.notebooks for each in solutions_in(nb, mistakes)]
    style = Markup(style_sheet())
    return render("solutions.html", assignment=assignment, solutions=solutions, style=style)
