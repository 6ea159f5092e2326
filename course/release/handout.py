"""The text of each cell as students get it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from course.exercises.declaration import in_authors_words
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.named_mistakes import released_mistakes
from course.model.notebook import SET_UP, Cell, Notebook
from course.release.pack import Pack, load_declarations
from course.release.prose_record import released_prose
from course.release.regions import student_text
from course.release.set_up import loader_code, set_up_text


@dataclass(frozen=True)
class Handout:
    """A source notebook, and what students get of each of its cells."""

    notebook: Notebook
    texts: dict[str, str]  # by cell name
    released_prose: frozenset[str] = frozenset()  # digests, those of earlier releases included

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The source notebook's cells."""
        return self.notebook.cells


def pack_for(assignment: Assignment, notebooks: Sequence[Notebook]) -> Pack:
    """The modules that these notebooks' set-up cells import. Raises CourseError if one cannot go
    out."""
    cells = [cell for notebook in notebooks for cell in notebook.cells]
    load_declarations(assignment)
    pack = Pack(assignment.course.root, cells, assignment.limits.seconds)
    tests = {(notebook.name, cell.name): cell for notebook in notebooks for cell in notebook.cells}
    for mistake in released_mistakes(assignment):
        if mistake.key in tests:
            pack.named.setdefault(tests[mistake.key], []).append(mistake)
    for notebook in notebooks:
        pack.add_exercises_of(notebook)
        for cell in (cell for cell in notebook.cells if SET_UP in cell.tags):
            try:
                pack.add_cell(cell.source)
            except (Exception, SystemExit) as error:  # the author's modules may raise anything
                cause = error if isinstance(error, CourseError) else in_authors_words(error)
                raise CourseError(f"{notebook.path.name}, cell '{cell.name}': {cause}") from error
    return pack


@cache
def pack_of(assignment: Assignment) -> Pack:
    """One pack for all of an assignment's notebooks, which share the grader's processes."""
    return pack_for(assignment, assignment.notebooks)


def make_handout(assignment: Assignment, notebook: Notebook) -> Handout:
    """Imports the course's staff-only modules, so the course folder must be on `sys.path`.

    The handout's notebook has its AUTOTEST lines written out.
    """
    if assignment.has_autotests(notebook):
        from course.release.autotests import with_tests_written  # nbgrader is slow to import

        notebook = with_tests_written(assignment, notebook)
    texts, pack = {}, pack_for(assignment, [notebook])
    for cell in notebook.cells:
        texts[cell.name] = student_text(cell)
        if SET_UP in cell.tags and pack.files:
            texts[cell.name] = set_up_text(texts[cell.name], loader_code(pack.files))
    return Handout(notebook, texts, released_prose(assignment))
