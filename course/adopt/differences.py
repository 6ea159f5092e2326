"""Finds the automatic scores that would differ from nbgrader's, and explains each difference.

`course adopt` shows these before it changes anything. `rehearsal.py` supplies both sides: what
nbgrader's gradebook held, and each student's status after we have graded a copy of the course.
Throughout, `theirs` is nbgrader's, and both `ours` and "here" mean this package's grader.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from course.model.assignment import Assignment
from course.model.handed_in import as_text, single_spaced
from course.model.notebook import Cell, Json, Notebook, Role
from course.model.status import StudentStatus
from course.records import Note, NotebookResult, Result
from course.store.formats import read_cells_graded_by_nbgrader
from course.store.rows import UNSCORED, GradeRow, TableValues, joined_key

# Notes of these kinds say why a whole notebook has no score.
UNGRADED_NOTE_KINDS = ("missing", "unreadable", "fault")


@dataclass(frozen=True)
class ScoreDifference:
    """Describes one automatic score of one student that would change. None means no score."""

    student: str
    cell: str  # with the name of its notebook
    theirs: float | None  # nbgrader's score
    ours: float | None
    why: str


def nbgrader_grade(student_rows: TableValues, notebook_name: str, cell_name: str) -> GradeRow:
    """Returns a cell's grade from the student's rows in nbgrader's gradebook."""
    return student_rows.grades.get(joined_key((notebook_name, cell_name)), UNSCORED)


def describe_outcome_under_nbgrader(test_cell: Json) -> str:
    """Returns a sentence on how a test cell ended under nbgrader, or "" if it plainly passed."""
    outputs = test_cell.get("outputs", [])
    for output in outputs:
        if output["output_type"] == "error":
            return f"Under nbgrader the test ended with {output['ename']}."
    for output in outputs:
        if output.get("name") == "stderr":
            return "nbgrader gave nothing because of a warning, which costs nothing here."
    for output in outputs:
        value_shown = as_text(output.get("data", {}).get("text/plain"))
        if value_shown == "False":
            return "The test's last line gives False, which nbgrader counts as a pass."
    return ""


def describe_outcome_here(cell: Cell, notebook_result: NotebookResult) -> str:
    """Returns a sentence or two on what our grader made of a cell."""
    if cell.role is Role.TEST:
        mistake = notebook_result.verdicts[cell.name].mistake
        if mistake:
            return f"Here: {mistake.name}. {mistake.advice}"
        return "Here it passes."
    if cell.role is Role.WRITTEN and not notebook_result.answers[cell.name].attempted:
        return "The answer is blank."
    return "It is left for a TA to mark."


def nbgrader_had_other_text(nbgrader_cells: dict[str, Json], cell_name: str, text: str) -> bool:
    """Returns whether nbgrader graded this cell with another text, apart from white space."""
    if cell_name not in nbgrader_cells:
        return False
    graded_text = as_text(nbgrader_cells[cell_name]["source"])
    return single_spaced(graded_text) != single_spaced(text)


def describe_change_since_nbgrader(
    assignment: Assignment,
    notebook: Notebook,
    cell: Cell,
    notebook_result: NotebookResult,
    nbgrader_cells: dict[str, Json],
) -> str:
    """Returns a sentence if the test or the answer has changed since nbgrader graded it."""
    # nbgrader expands an AUTOTEST line into code, so such a test never equals its source.
    has_autotests = assignment.settings.autotest_marker in cell.source
    is_comparable_test = cell.role is Role.TEST and not has_autotests
    if is_comparable_test and nbgrader_had_other_text(nbgrader_cells, cell.name, cell.source):
        return "The test in source/ is not the one that nbgrader ran."

    if cell.is_answer:
        answer_cells = [cell]
    else:
        same_exercise = [other for other in notebook.cells if other.exercise == cell.exercise]
        answer_cells = [other for other in same_exercise if other.role is Role.ANSWER]
    for answer_cell in answer_cells:
        answer = notebook_result.answers[answer_cell.name]
        if nbgrader_had_other_text(nbgrader_cells, answer_cell.name, answer.source):
            return "The answer found in submitted/ is not the one that nbgrader graded."
    return ""


def notes_bearing_on(cell: Cell, notebook: Notebook, notes: list[Note]) -> list[Note]:
    """Returns those of our grader's notes on a notebook that could explain this cell's score.

    They are about no cell in particular, about a cell of the same exercise, or about one of the
    instructor's cells that the student had changed.
    """
    same_exercise = {other.name for other in notebook.cells if other.exercise == cell.exercise}
    given_cells = {other.name for other in notebook.cells if other.role is Role.GIVEN}
    relevant = []
    for note in notes:
        is_about_changed_given_cell = note.cell in given_cells and bool(note.original)
        if not note.cell or note.cell in same_exercise or is_about_changed_given_cell:
            relevant.append(note)
    return relevant


def explain_difference(
    assignment: Assignment,
    notebook: Notebook,
    cell: Cell,
    result: Result,
    nbgrader_cells: dict[str, Json],
) -> str:
    """Returns a few sentences with all that is known of why a cell's score differs.

    `result` is our grader's, and `nbgrader_cells` are those of the notebook that nbgrader graded.
    """
    notes = [note for note in result.notes if note.notebook in ("", notebook.name)]
    notebook_result = result.notebooks.get(notebook.name)
    if notebook_result is None:
        causes = [note.text for note in notes if note.kind in UNGRADED_NOTE_KINDS]
        return " ".join([*causes, "Here that is no score, where nbgrader gives 0."])

    reasons = []
    if nbgrader_cells and cell.name not in nbgrader_cells:
        reasons.append("The notebook that nbgrader graded has no such cell.")
    reasons.append(
        describe_change_since_nbgrader(assignment, notebook, cell, notebook_result, nbgrader_cells)
    )
    if cell.role is Role.TEST:
        reasons.append(describe_outcome_under_nbgrader(nbgrader_cells.get(cell.name, {})))
    reasons.append(describe_outcome_here(cell, notebook_result))
    if not nbgrader_cells:
        reasons.append(f"nbgrader graded no file named {notebook.path.name}.")
    reasons += [note.text for note in notes_bearing_on(cell, notebook, notes)]

    distinct_reasons = dict.fromkeys(reason.strip() for reason in reasons if reason)
    return " ".join(distinct_reasons)


def cells_with_another_score(
    notebook: Notebook, student_rows: TableValues, status: StudentStatus
) -> list[Cell]:
    """Returns the notebook's cells in which our automatic score is not nbgrader's."""
    cells = []
    for cell in notebook.cells:
        if not cell.is_graded:
            continue
        ours = status.assessment.scores[notebook.name, cell.name]
        if cell.role is not Role.TEST and ours.manual is not None:
            continue  # a TA has marked this answer, so its automatic score counts for nothing
        if ours.auto != nbgrader_grade(student_rows, notebook.name, cell.name).auto_score:
            cells.append(cell)
    return cells


def differences_for_student(
    assignment: Assignment,
    student_rows: TableValues,
    status: StudentStatus,
    result: Result,
    nbgrader_folder: Path,
) -> Iterator[ScoreDifference]:
    """Yields one student's differences. nbgrader's copies of their notebooks are in the folder."""
    for notebook in assignment.notebooks:
        cells = cells_with_another_score(notebook, student_rows, status)
        if not cells:  # most notebooks have no difference, and need not be read
            continue
        nbgrader_cells = read_cells_graded_by_nbgrader(nbgrader_folder / notebook.path.name)
        for cell in cells:
            ours = status.assessment.scores[notebook.name, cell.name]
            why = explain_difference(assignment, notebook, cell, result, nbgrader_cells)
            if ours.manual is not None:
                why += f" A TA's {ours.manual:g} stands, and is flagged for another look."
            yield ScoreDifference(
                student=status.student,
                cell=f"{notebook.name}: {cell.name}",
                theirs=nbgrader_grade(student_rows, notebook.name, cell.name).auto_score,
                ours=ours.auto,
                why=why,
            )


def find_score_differences(
    assignment: Assignment,
    nbgrader_rows: dict[str, TableValues],
    statuses: dict[str, StudentStatus],
    autograded: Path,
) -> Iterator[ScoreDifference]:
    """Yields every difference in the class, student by student.

    Both dictionaries go by student. `autograded` is the folder of that name that nbgrader wrote.
    """
    for student, student_rows in sorted(nbgrader_rows.items()):
        status = statuses.get(student)
        result = status.result if status else None
        if status is None or result is None:
            total = sum(grade.auto_score or 0 for grade in student_rows.grades.values())
            why = "Nothing is in submitted/. The scores stay, but the work counts as missing."
            yield ScoreDifference(student, "all", total, None, why)
        else:
            folder = autograded / student / assignment.name
            yield from differences_for_student(assignment, student_rows, status, result, folder)


def describe_marks_to_confirm(
    nbgrader_rows: dict[str, TableValues], statuses: dict[str, StudentStatus]
) -> Iterator[str]:
    """Yields a sentence for each mark that stands in nbgrader, and would go back to a TA here."""
    for student, student_rows in sorted(nbgrader_rows.items()):
        status = statuses[student]
        if not status.handed_in:
            continue
        for (notebook_name, cell_name), ours in status.assessment.scores.items():
            theirs = nbgrader_grade(student_rows, notebook_name, cell_name)
            if theirs.manual_score is None or theirs.needs_manual_grade:
                continue
            if ours.recheck:
                yield (
                    f"{student}, {notebook_name}: {cell_name}: the answer or its points are not "
                    f"those that a TA gave {theirs.manual_score:g} for, so it will be shown to a "
                    "TA again."
                )
