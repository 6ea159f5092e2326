"""Makes a `Handout`, which has the text of each of a notebook's cells as students get it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from course.exercises.declaration import in_authors_words
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.named_mistakes import NamedMistake, released_mistakes
from course.model.notebook import SET_UP, Cell, Notebook
from course.release.pack import Pack, load_declarations
from course.release.prose_record import released_prose
from course.release.regions import student_text
from course.release.set_up import loader_code, set_up_text


@dataclass(frozen=True)
class Handout:
    """Holds a source notebook, and what students get of each of its cells."""

    notebook: Notebook
    texts: dict[str, str]  # by cell name
    # The digests of the Markdown cells that have been released so far. See `prose_record.py`.
    released_prose: frozenset[str] = frozenset()

    @property
    def cells(self) -> tuple[Cell, ...]:
        """Returns the source notebook's cells."""
        return self.notebook.cells


def all_cells(notebooks: Iterable[Notebook]) -> list[Cell]:
    """Returns the cells of all these notebooks, in order."""
    cells: list[Cell] = []
    for notebook in notebooks:
        cells.extend(notebook.cells)
    return cells


def _named_mistakes_by_test(
    assignment: Assignment, notebooks: Sequence[Notebook]
) -> dict[Cell, list[NamedMistake]]:
    """Returns the mistakes that TAs have named in these notebooks, by their test cells."""
    cells_by_key = {}
    for notebook in notebooks:
        for cell in notebook.cells:
            cells_by_key[notebook.name, cell.name] = cell
    by_test: dict[Cell, list[NamedMistake]] = {}
    for mistake in released_mistakes(assignment):
        if mistake.key in cells_by_key:
            test = cells_by_key[mistake.key]
            by_test.setdefault(test, []).append(mistake)
    return by_test


def _make_pack(assignment: Assignment, notebooks: Sequence[Notebook]) -> Pack:
    """Returns the modules that the set-up cells of these notebooks have to carry.

    Raises CourseError if one of the modules cannot go to students.
    """
    load_declarations(assignment)
    pack = Pack(
        root=assignment.course.root,
        cells=all_cells(notebooks),
        seconds=assignment.limits.seconds,
        named_mistakes=_named_mistakes_by_test(assignment, notebooks),
    )
    for notebook in notebooks:
        pack.add_exercises_of(notebook)
        for cell in notebook.cells:
            if SET_UP not in cell.tags:
                continue
            try:
                pack.add_imports_of(cell.source)
            except (Exception, SystemExit) as error:  # the author's modules may raise anything
                cause = error if isinstance(error, CourseError) else in_authors_words(error)
                raise CourseError(f"{notebook.path.name}, cell '{cell.name}': {cause}") from error
    return pack


@cache
def pack_of(assignment: Assignment) -> Pack:
    """Returns one pack for all of an assignment's notebooks, which share the grader's processes."""
    return _make_pack(assignment, assignment.notebooks)


def make_handout(assignment: Assignment, notebook: Notebook) -> Handout:
    """Returns what students get of a notebook, whose AUTOTEST lines it writes out first.

    It imports the course's staff-only modules, so the course folder must be on `sys.path`.
    """
    if assignment.has_autotests(notebook):
        from course.release.autotests import with_tests_written  # nbgrader is slow to import

        notebook = with_tests_written(assignment, notebook)
    pack = _make_pack(assignment, [notebook])
    texts = {}
    for cell in notebook.cells:
        text = student_text(cell)
        if SET_UP in cell.tags and pack.files:
            text = set_up_text(text, loader_code(pack.files))
        texts[cell.name] = text
    return Handout(notebook, texts, released_prose(assignment))
