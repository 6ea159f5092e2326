"""Makes the pages that are no part of the site: each assignment's solutions, and paper quizzes."""

from dataclasses import dataclass, field
from pathlib import Path

from bs4 import BeautifulSoup
from markupsafe import Markup

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.notebook import HEADING, Cell, Json, Notebook, Role
from course.model.rubric import rubric_of
from course.release.proof import Mistakes
from course.site.cells import code_html
from course.site.pages import style_sheet
from course.site.prose import Prose, naming_cell_in_errors
from course.site.templates import render


@dataclass(frozen=True)
class RubricRow:
    """Holds an item of a rubric, with its texts as HTML."""

    points: float
    criterion: Markup
    advice: Markup  # for a student who has missed it


@dataclass
class Solution:
    """Holds what the solutions say about an answer, test or task cell. Parts it lacks are empty."""

    cell: Cell
    exercise: Markup  # the heading above it
    question: Markup = Markup()
    answer: Markup = Markup()
    guidance: Markup = Markup()  # the rest of the mark scheme, besides the rubric's items
    rubric: list[RubricRow] = field(default_factory=list)
    mistakes: dict[str, Markup] = field(default_factory=dict)  # advice, by name


def _solution_of(cell: Cell, prose: Prose, attachments: Json, with_question: bool) -> Solution:
    """Returns a cell's model answer and rubric as HTML. Raises CourseError."""
    solution = Solution(cell, exercise=prose.title(cell.exercise))
    rubric = rubric_of(cell)
    if with_question:
        solution.question = prose.html(HEADING.sub("", cell.question), attachments)
    if cell.is_answer and cell.is_code:
        solution.answer = code_html(cell.model_answer)
    elif cell.is_answer:
        solution.answer = prose.html(cell.model_answer, attachments)
    for item in rubric.items:
        row = RubricRow(item.points, prose.html(item.criterion), prose.html(item.advice))
        solution.rubric.append(row)
    solution.guidance = prose.html(rubric.guidance, attachments)
    return solution


def solutions_in(notebook: Notebook, mistakes: Mistakes) -> list[Solution]:
    """Returns a solution for each answer, test and task.

    If several in a row share a question, only the first shows it. `mistakes` has the advice for
    those that the author has declared.
    """
    prose = Prose(notebook.path.parent)
    solutions: list[Solution] = []
    attachments: Json = {}  # of all the cells so far, since a question comes from a cell above
    for cell, raw in zip(notebook.cells, notebook.content["cells"], strict=True):
        attachments.update(raw.get("attachments", {}))
        with naming_cell_in_errors(notebook, cell):
            if cell.role is Role.GIVEN:
                if raw["cell_type"] == "markdown":
                    # It is not shown, but it may define commands for later formulas.
                    prose.html(cell.source, attachments)
                continue
            is_new_question = not solutions or solutions[-1].cell.question != cell.question
            solution = _solution_of(cell, prose, attachments, with_question=is_new_question)
            advice_by_name = mistakes.get(f"{notebook.name}/{cell.name}", {})
            for name, advice in advice_by_name.items():
                solution.mistakes[name] = prose.html(advice)
            solutions.append(solution)
    return solutions


def solutions_page(assignment: Assignment, mistakes: Mistakes) -> str:
    """Returns the solutions as one page that needs no other file. Raises CourseError."""
    solutions = []
    for notebook in assignment.notebooks:
        solutions += solutions_in(notebook, mistakes)
    style = Markup(style_sheet())
    return render("solutions.html", assignment=assignment, solutions=solutions, style=style)


def quiz_pages(path: Path) -> dict[str, str]:
    """Returns a quiz's paper and its key, by file name. Raises CourseError.

    The quiz is a Markdown file. Its block quotes are the answers, which only the key shows.
    """
    try:
        with_answers = Prose(path.parent).html(path.read_text("utf-8-sig"))
    except (CourseError, UnicodeDecodeError) as error:
        raise CourseError(f"{path.name}: {error}") from None
    soup = BeautifulSoup(with_answers, "html.parser")
    for answer in soup.find_all("blockquote"):
        answer.clear()  # the empty box is room to write in
    style = Markup(style_sheet())
    paper = render("quiz.html", name=path.stem, style=style, text=Markup(soup), is_key=False)
    key = render("quiz.html", name=path.stem, style=style, text=with_answers, is_key=True)
    return {f"{path.stem}.html": paper, f"{path.stem}-key.html": key}
