"""The pages that are no part of the site: each assignment's solutions, and the paper quizzes."""

from dataclasses import dataclass, field
from pathlib import Path

from bs4 import BeautifulSoup
from markupsafe import Markup

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.notebook import HEADING, Cell, Notebook, Role
from course.model.rubric import rubric_of
from course.release.proof import Mistakes
from course.site.cells import code_html
from course.site.pages import style_sheet
from course.site.prose import Prose, naming
from course.site.templates import render


@dataclass
class Solution:
    """What the handout says about one answer, test or task cell. Parts it lacks are empty."""

    cell: Cell
    exercise: Markup
    question: Markup = Markup()
    answer: Markup = Markup()
    guidance: Markup = Markup()
    rubric: list[tuple[float, Markup, Markup]] = field(default_factory=list)  # points, for, advice
    mistakes: dict[str, Markup] = field(default_factory=dict)  # advice, by name


def solutions_in(notebook: Notebook, mistakes: Mistakes) -> list[Solution]:
    """In the notebook's order. A question is given once, with the first cell that answers it."""
    prose = Prose(notebook.path.parent)
    solutions: list[Solution] = []
    pictures = {}
    for cell, raw in zip(notebook.cells, notebook.content["cells"], strict=True):
        pictures.update(raw.get("attachments", {}))
        with naming(notebook, cell):
            if cell.role is Role.GIVEN:
                if raw["cell_type"] == "markdown":
                    prose.html(cell.source, pictures)  # it may define commands for later formulas
                continue
            solution, rubric = Solution(cell, prose.title(cell.exercise)), rubric_of(cell)
            if not solutions or solutions[-1].cell.question != cell.question:
                solution.question = prose.html(HEADING.sub("", cell.question), pictures)
            if cell.is_answer and cell.is_code:
                solution.answer = code_html(cell.model_answer)
            elif cell.is_answer:
                solution.answer = prose.html(cell.model_answer, pictures)
            for item in rubric.items:
                solution.rubric.append(
                    (item.points, prose.html(item.criterion), prose.html(item.advice))
                )
            solution.guidance = prose.html(rubric.guidance, pictures)
            for name, advice in mistakes.get(f"{notebook.name}/{cell.name}", {}).items():
                solution.mistakes[name] = prose.html(advice)
            solutions.append(solution)
    return solutions


def solutions_page(assignment: Assignment, mistakes: Mistakes) -> str:
    """One self-contained web page. Raises CourseError if the source cannot be read."""
    solutions = [each for nb in assignment.notebooks for each in solutions_in(nb, mistakes)]
    style = Markup(style_sheet())
    return render("solutions.html", assignment=assignment, solutions=solutions, style=style)


def quiz_pages(path: Path) -> dict[str, str]:
    """The paper and its key, by file name. Block quotes are answers, which only the key has."""
    try:
        key = Prose(path.parent).html(path.read_text("utf-8-sig"))
    except (CourseError, UnicodeDecodeError) as error:
        raise CourseError(f"{path.name}: {error}") from None
    paper = BeautifulSoup(key, "html.parser")
    for answer in paper("blockquote"):
        answer.clear()
    values = {"name": path.stem, "style": Markup(style_sheet())}
    return {
        f"{path.stem}.html": render("quiz.html", text=Markup(paper), is_key=False, **values),
        f"{path.stem}-key.html": render("quiz.html", text=key, is_key=True, **values),
    }
