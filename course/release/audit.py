"""What can be found wrong with a release by reading it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.modules import find_module, own_module
from course.model.named_mistakes import NamedMistake
from course.model.notebook import PUBLIC_ANSWER, SET_UP, SHOW_ONLY, Cell, Json, Role, headings
from course.model.regions import Markers
from course.model.rubric import rubric_of
from course.release.handout import Handout
from course.release.leaks import leaks_of, public_places, quoted_answer
from course.release.self_checks import ExerciseOutline, cell_that_checks, self_check_faults
from course.release.side_files import released_side_files
from course.text.names import globals_read
from course.text.syntax import bound_names, imported_modules, statements

MISSPELT_MARKER = re.compile(
    r"^[^\w\n]*(begin|end)[ _-]*(solution|hidden[ _-]*test|mark[ _-]*scheme)s?[^\w\n]*$",
    re.I | re.M,
)
GRADE_ID = re.compile(r"[\w-]+", re.ASCII)
NEWEST_METADATA = 3
LARGEST_SEARCHED = 2**21  # bytes of a side file; a larger one is data


def misspelt_markers(text: str, markers: Markers) -> Iterator[str]:
    """A sentence on the first line of public text that looks like a marker."""
    found = (match[0].strip() for match in MISSPELT_MARKER.finditer(text))
    for marker in [m for m in found if m not in markers.code_stub + markers.text_stub][:1]:
        yield f"'{marker}' is misspelt, so students would see what it marks."


def metadata_faults(cell: Cell, raw: Json) -> Iterator[str]:
    """The rules of nbgrader's validator that an upgrade cannot meet. It is too slow to import."""
    marks = raw["metadata"].get("nbgrader", {})
    if marks.get("schema_version", 0) not in range(NEWEST_METADATA + 1):
        yield "its metadata is from a newer nbgrader than this one."
    is_marked = any(map(marks.get, ("grade", "solution", "task")))
    if is_marked and not GRADE_ID.fullmatch(str(marks.get("grade_id") or "")):
        yield "it needs an nbgrader id made of letters, digits, - and _."
    if not cell.is_code and cell.role in (Role.ANSWER, Role.TEST):
        yield "only a code cell can be autograded. Make it a manually graded answer."


def rubric_faults(cell: Cell) -> Iterator[str]:
    """A sentence if the cell's rubric cannot be read."""
    try:
        rubric_of(cell)
    except CourseError as error:
        yield str(error)


def show_only_faults(cell: Cell, later: Sequence[Cell]) -> Iterator[str]:
    """Yields a sentence if grading would differ from Jupyter for lack of this cell."""
    skipped = f"the grader skips a `{SHOW_ONLY}` cell, so"
    if cell.role is not Role.GIVEN:
        yield f"{skipped} it cannot be graded."
    names = set(bound_names(cell.source))
    for other in later:
        if not other.is_code or SHOW_ONLY in other.tags:
            continue
        read = set().union(*map(globals_read, statements(other.source)))
        if used := sorted(names & read - bound_names(other.source)):
            yield f"{skipped} it cannot define `{used[0]}`, which cell '{other.name}' uses."
        names -= read | bound_names(other.source)


def code_faults(assignment: Assignment, cell: Cell, text: str) -> Iterator[str]:
    """What is wrong with a code cell whose released text is `text`."""
    root, beside = assignment.course.root, assignment.course.source(assignment.name)
    if SET_UP not in cell.tags and any(
        own_module(root, name) and not find_module(beside, name) for name in imported_modules(text)
    ):
        yield f"students lack the course's modules. Import them in a cell tagged `{SET_UP}`."


def searched_files(assignment: Assignment) -> dict[str, str]:
    """The released text of each side file that is small enough to search, by name."""
    files = released_side_files(assignment).items()
    return {n: data.decode(errors="replace") for n, data in files if len(data) <= LARGEST_SEARCHED}


def audit(assignment: Assignment, handouts: Sequence[Handout]) -> Iterator[str]:
    """A sentence for each fault or leak. Raises CourseError for a region in a side file."""
    markers, files = assignment.settings.markers, searched_files(assignment)
    for name, text in files.items():
        yield from (f"The file {name}: {fault}" for fault in misspelt_markers(text, markers))
    places = public_places(handouts, files)
    for handout in handouts:
        file, content = handout.notebook.path.name, handout.notebook.content
        language = str(content["metadata"].get("kernelspec", {}).get("language", "python"))
        if not language.lower().startswith("python"):
            yield f"{file} is in {language}, and only Python can be graded."
        for cell, raw in zip(handout.cells, content["cells"], strict=True):
            text = handout.texts[cell.name]
            faults = [*metadata_faults(cell, raw), *misspelt_markers(text, markers)]
            faults += code_faults(assignment, cell, text) if cell.is_code else ()
            if cell.is_code and SHOW_ONLY in cell.tags:
                faults += show_only_faults(cell, handout.cells[handout.cells.index(cell) + 1 :])
            way_out = f" If you mean it to, add the tag `{PUBLIC_ANSWER}`." * cell.is_answer
            faults += [leak.text + way_out for leak in leaks_of(cell, places) if leak.certain]
            yield from (f"{file}, cell '{cell.name}': {fault}" for fault in faults)


def possible_leaks(assignment: Assignment, handouts: Sequence[Handout]) -> list[str]:
    """A sentence for each piece of an answer that students see, perhaps as a hint."""
    places = public_places(handouts, searched_files(assignment))
    return [
        f"{handout.notebook.path.name}, cell '{cell.name}': {leak.text}"
        for handout in handouts
        for cell in handout.cells
        for leak in leaks_of(cell, places)
        if not leak.certain
    ]


def leaks_in_advice(assignment: Assignment, mistakes: Sequence[NamedMistake]) -> list[str]:
    """Returns a sentence for each piece of an answer in what a TA wrote for a self-check."""
    cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
    faults = []
    for mistake in mistakes:
        if line := quoted_answer(f"{mistake.title} {mistake.advice}", cells):
            faults.append(
                f"The advice for '{mistake.title}' quotes `{line}` from a model answer. "
                f"Change it in `{assignment.command('review')}`."
            )
    return faults


def rubric_warnings(assignment: Assignment) -> list[str]:
    """Returns a sentence for each rubric whose items are together worth more than its question."""
    warnings = []
    for notebook, cell in assignment.graded_cells:
        with suppress(CourseError):  # which is among the faults
            points = round(sum(item.points for item in rubric_of(cell).items), 6)
            if points > cell.points:
                warnings.append(
                    f"{notebook.path.name}, cell '{cell.name}': its rubric's items are worth "
                    f"{points:g} points together, and the question {cell.points:g}. An answer can "
                    "meet some of them and still get 0."
                )
    return warnings


def feedback_faults(assignment: Assignment, exercises: Sequence[ExerciseOutline]) -> list[str]:
    """Faults in what students are told, on which no score depends."""
    faults = [fault for _, cell in assignment.graded_cells for fault in rubric_faults(cell)]
    for notebook in assignment.notebooks:
        for cell, fault in self_check_faults(exercises, notebook.cells):
            faults.append(f"{notebook.path.name}, cell '{cell.name}': {fault}")
    return list(dict.fromkeys([*faults, *reread_faults(assignment, exercises)]))


def reread_faults(assignment: Assignment, exercises: Sequence[ExerciseOutline]) -> Iterator[str]:
    """A sentence for each section that a self-check sends students to, and that is not there."""
    cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
    known = {heading for cell in cells if not cell.is_code for heading in headings(cell.source)}
    for exercise in exercises:
        for section in exercise.sections if cell_that_checks(exercise.key, cells) else ():
            if section in known:
                continue
            yield (
                f"Exercise {exercise.key} has reread='{section}', which is not a heading of "
                f"'{assignment.name}'."
            )
