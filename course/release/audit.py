"""Finds what is wrong with a release by reading it. Nothing here runs the course's code.

A *fault* stops the release and a *warning* does not. Each is a sentence for the author.
"""

import re
from collections.abc import Iterator, Sequence

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.modules import find_module, own_module
from course.model.named_mistakes import NamedMistake
from course.model.notebook import (
    PUBLIC_ANSWER,
    SET_UP,
    SHOW_ONLY,
    Cell,
    Json,
    Notebook,
    Role,
    headings,
)
from course.model.regions import Markers
from course.model.rubric import rubric_of
from course.release.handout import Handout, all_cells
from course.release.leaks import PublicText, leaks_of, public_texts, secret_in_advice
from course.release.self_checks import (
    ExerciseOutline,
    cell_that_checks,
    cells_using_undefined,
    stated_points_fault,
)
from course.release.side_files import released_side_files
from course.text.names import globals_read
from course.text.syntax import bound_names, imported_modules, statements

# A real marker never reaches students, so a released line that looks like one is misspelt.
LOOKS_LIKE_MARKER = re.compile(
    r"^[^\w\n]*(begin|end)[ _-]*(solution|hidden[ _-]*test|mark[ _-]*scheme)s?[^\w\n]*$",
    re.IGNORECASE | re.MULTILINE,
)
VALID_GRADE_ID = re.compile(r"[\w-]+", re.ASCII)
NEWEST_SCHEMA_VERSION = 3  # of nbgrader's cell metadata
LARGEST_SEARCHED_BYTES = 2**21  # a larger side file is data


def _about_cell(notebook: Notebook, cell: Cell, sentence: str) -> str:
    """Returns the sentence with the names of the notebook and the cell in front."""
    return f"{notebook.path.name}, cell '{cell.name}': {sentence}"


def _marker_faults(released_text: str, markers: Markers) -> Iterator[str]:
    """Yields a fault for the first line of the text that looks like a marker, if any does."""
    stubs = markers.code_stub + markers.text_stub
    for match in LOOKS_LIKE_MARKER.finditer(released_text):
        line = match[0].strip()
        if line not in stubs:
            yield f"'{line}' is misspelt, so students would see what it marks."
            return


def _metadata_faults(cell: Cell, raw: Json) -> Iterator[str]:
    """Yields what nbgrader's validator would refuse in a cell, even with its metadata upgraded.

    `raw` is the cell's JSON. The validator itself is too slow to import.
    """
    metadata = raw["metadata"].get("nbgrader", {})
    if metadata.get("schema_version", 0) not in range(NEWEST_SCHEMA_VERSION + 1):
        yield "its metadata is from a newer nbgrader than this one."
    needs_id = any(metadata.get(flag) for flag in ("grade", "solution", "task"))
    grade_id = str(metadata.get("grade_id") or "")
    if needs_id and not VALID_GRADE_ID.fullmatch(grade_id):
        yield "it needs an nbgrader id made of letters, digits, - and _."
    if not cell.is_code and cell.role in (Role.ANSWER, Role.TEST):
        yield "only a code cell can be autograded. Make it a manually graded answer."


def _import_faults(assignment: Assignment, cell: Cell, released_code: str) -> Iterator[str]:
    """Yields a fault if the code imports a module of the course that students will not have."""
    if SET_UP in cell.tags:
        return  # it carries the modules that it imports
    source_folder = assignment.course.source(assignment.name)
    for name in imported_modules(released_code):
        # A side file goes out with the notebook, so students can import that.
        if own_module(assignment.course.root, name) and not find_module(source_folder, name):
            yield f"students lack the course's modules. Import them in a cell tagged `{SET_UP}`."
            return


def _show_only_faults(cell: Cell, later_cells: Sequence[Cell]) -> Iterator[str]:
    """Yields each way in which grading, which skips this cell, would differ from Jupyter."""
    reason = f"the grader skips a `{SHOW_ONLY}` cell, so"
    if cell.role is not Role.GIVEN:
        yield f"{reason} it cannot be graded."
    defined = set(bound_names(cell.source))
    for later in later_cells:
        if not later.is_code or SHOW_ONLY in later.tags:
            continue
        read: set[str] = set()
        for statement in statements(later.source):
            read.update(globals_read(statement))
        defined_again = bound_names(later.source)
        missing = (defined & read) - defined_again
        if missing:
            yield f"{reason} it cannot define `{min(missing)}`, which cell '{later.name}' uses."
        defined -= read  # each name is reported once
        defined -= defined_again


def _leak_faults(cell: Cell, public: Sequence[PublicText]) -> Iterator[str]:
    """Yields a fault for each leak of the cell's secrets that cannot be meant as a hint."""
    for leak in leaks_of(cell, public):
        if not leak.is_certain:
            continue
        if cell.is_answer:
            yield f"{leak.sentence} If you mean it to, add the tag `{PUBLIC_ANSWER}`."
        else:
            yield leak.sentence


def _notebook_faults(
    assignment: Assignment, handout: Handout, public: Sequence[PublicText]
) -> Iterator[str]:
    """Yields the faults of one notebook and of each of its cells."""
    notebook = handout.notebook
    kernel = notebook.content["metadata"].get("kernelspec", {})
    language = str(kernel.get("language", "python"))
    if not language.lower().startswith("python"):
        yield f"{notebook.path.name} is in {language}, and only Python can be graded."
    for position, cell in enumerate(notebook.cells):
        released_text = handout.texts[cell.name]
        faults = list(_metadata_faults(cell, notebook.content["cells"][position]))
        faults += _marker_faults(released_text, assignment.settings.markers)
        if cell.is_code:
            faults += _import_faults(assignment, cell, released_text)
        if cell.is_code and SHOW_ONLY in cell.tags:
            faults += _show_only_faults(cell, notebook.cells[position + 1 :])
        faults += _leak_faults(cell, public)
        for fault in faults:
            yield _about_cell(notebook, cell, fault)


def _searchable_side_files(assignment: Assignment) -> dict[str, str]:
    """Returns the released text of each side file that is small enough to search, by name."""
    texts = {}
    for name, content in released_side_files(assignment).items():
        if len(content) <= LARGEST_SEARCHED_BYTES:
            texts[name] = content.decode(errors="replace")
    return texts


def audit(assignment: Assignment, handouts: Sequence[Handout]) -> Iterator[str]:
    """Yields each fault that would spoil a score or give an answer away.

    Raises CourseError if a side file has a marked region that cannot be taken out.
    """
    side_files = _searchable_side_files(assignment)
    for name, text in side_files.items():
        for fault in _marker_faults(text, assignment.settings.markers):
            yield f"The file {name}: {fault}"
    public = public_texts(handouts, side_files)
    for handout in handouts:
        yield from _notebook_faults(assignment, handout, public)


def possible_leaks(assignment: Assignment, handouts: Sequence[Handout]) -> list[str]:
    """Returns a warning for each piece of an answer that students see, perhaps as a hint."""
    public = public_texts(handouts, _searchable_side_files(assignment))
    warnings = []
    for handout in handouts:
        for cell in handout.cells:
            for leak in leaks_of(cell, public):
                if not leak.is_certain:
                    warnings.append(_about_cell(handout.notebook, cell, leak.sentence))
    return warnings


def leaks_in_advice(assignment: Assignment, mistakes: Sequence[NamedMistake]) -> list[str]:
    """Returns a fault for each mistake whose advice, written by a TA, gives a secret away."""
    cells = all_cells(assignment.notebooks)
    faults = []
    for mistake in mistakes:
        words = f"{mistake.title} {mistake.advice}"
        secret = secret_in_advice(words, cells, mistake.example.secret_inputs)
        if secret:
            faults.append(
                f"The advice for '{mistake.title}' quotes {secret}. "
                f"Change it in `{assignment.command('review')}`."
            )
    return faults


def rubric_warnings(assignment: Assignment) -> list[str]:
    """Returns a warning for each rubric whose items are together worth more than its question."""
    warnings = []
    for notebook, cell in assignment.graded_cells:
        try:
            items = rubric_of(cell).items
        except CourseError:
            continue  # `feedback_faults` reports it
        points = round(sum(item.points for item in items), 6)
        if points > cell.points:
            warning = (
                f"its rubric's items are worth {points:g} points together, and the question "
                f"{cell.points:g}. An answer can meet some of them and still get 0."
            )
            warnings.append(_about_cell(notebook, cell, warning))
    return warnings


def _rubric_faults(assignment: Assignment) -> Iterator[str]:
    """Yields a fault for each rubric that cannot be read."""
    for _, cell in assignment.graded_cells:
        try:
            rubric_of(cell)
        except CourseError as error:
            yield str(error)


def _self_check_faults(notebook: Notebook, exercise: ExerciseOutline) -> Iterator[str]:
    """Yields a fault for each cell that disagrees with the exercise's points or answer's name."""
    test = cell_that_checks(exercise.key, notebook.cells)
    if test and test.points:
        fault = stated_points_fault(test, notebook.cells)
        if fault:
            yield _about_cell(notebook, test, fault)
    for cell in cells_using_undefined(exercise.name, notebook.cells):
        fault = f"it uses `{exercise.name}`, which no cell defines any more."
        yield _about_cell(notebook, cell, fault)


def _reread_faults(assignment: Assignment, exercises: Sequence[ExerciseOutline]) -> Iterator[str]:
    """Yields a fault for each section that a self-check sends students to, and that is missing."""
    cells = all_cells(assignment.notebooks)
    known_headings = set()
    for cell in cells:
        if not cell.is_code:
            known_headings.update(headings(cell.source))
    for exercise in exercises:
        if not cell_that_checks(exercise.key, cells):
            continue
        for section in exercise.sections:
            if section not in known_headings:
                yield (
                    f"Exercise {exercise.key} has reread='{section}', which is not a heading of "
                    f"'{assignment.name}'."
                )


def feedback_faults(assignment: Assignment, exercises: Sequence[ExerciseOutline]) -> list[str]:
    """Returns the faults in what students are told. No score depends on these."""
    faults = list(_rubric_faults(assignment))
    for notebook in assignment.notebooks:
        for exercise in exercises:
            faults += _self_check_faults(notebook, exercise)
    faults += _reread_faults(assignment, exercises)
    return list(dict.fromkeys(faults))  # each only once
