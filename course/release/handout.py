"""The text of each cell as students get it."""

from dataclasses import dataclass

from course.assignment import SET_UP, Assignment, Cell, Notebook
from course.errors import CourseError
from course.release.bundle import inline
from course.release.regions import student_text


@dataclass(frozen=True)
class Handout:
    notebook: Notebook
    texts: dict[str, str]  # by cell name

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.notebook.cells


def make_handout(assignment: Assignment, notebook: Notebook) -> Handout:
    """Imports the course's staff-only modules, so the course folder must be on `sys.path`."""
    texts = {}
    for cell in notebook.cells:
        texts[cell.name] = student_text(cell)
        if SET_UP in cell.tags:
            try:
                texts[cell.name] = inline(assignment.course.root, cell.source)
            except Exception as error:  # the author's modules may raise anything
                cause = error if isinstance(error, CourseError) else repr(error)
                raise CourseError(f"{notebook.path.name}, cell '{cell.name}': {cause}") from error
    return Handout(notebook, texts)
