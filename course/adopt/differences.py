"""Which automatic scores would differ from nbgrader's, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from course.model.assignment import Assignment
from course.model.handed_in import as_text, plain
from course.model.notebook import Cell, Json, Notebook, Role
from course.model.status import StudentStatus
from course.records import NotebookResult, Result
from course.store.formats import TableValues, nbgraders_cells
from course.store.tables import UNSCORED

ABOUT_THE_FILE = ("missing", "unreadable", "fault")


@dataclass(frozen=True)
class Difference:
    """One cell's automatic score for one student. None means that there is no score."""

    student: str
    cell: str  # with its notebook
    theirs: float | None
    ours: float | None
    why: str


def their_reason(raw: Json) -> str:
    """A sentence on how a test cell ended under nbgrader; empty if it plainly passed."""
    outputs = raw.get("outputs", [])
    if errors := [output["ename"] for output in outputs if output["output_type"] == "error"]:
        return f"Under nbgrader the test ended with {errors[0]}."
    if any(output.get("name") == "stderr" for output in outputs):
        return "nbgrader gave nothing because of a warning, which costs nothing here."
    if any(as_text(output.get("data", {}).get("text/plain")) == "False" for output in outputs):
        return "The test's last line gives False, which nbgrader counts as a pass."
    return ""


def changes_since(
    assignment: Assignment,
    cell: Cell,
    graded: NotebookResult,
    theirs: dict[str, Json],
    of: Notebook,
) -> str:
    """A sentence if the test or the answer changed after nbgrader graded it."""

    written_out = assignment.settings.autotest_marker in cell.source

    def differs(name: str, text: str) -> bool:
        return name in theirs and plain(as_text(theirs[name]["source"])) != plain(text)

    if cell.role is Role.TEST and not written_out and differs(cell.name, cell.source):
        return "The test in source/ is not the one that nbgrader ran."
    tested = [c for c in of.cells if c.role is Role.ANSWER and c.exercise == cell.exercise]
    answers = [cell] if cell.is_answer else tested
    if any(differs(c.name, graded.answers[c.name].source) for c in answers):
        return "The answer found in submitted/ is not the one that nbgrader graded."
    return ""


def explanation(
    assignment: Assignment, notebook: Notebook, cell: Cell, result: Result, theirs: dict[str, Json]
) -> str:
    """All that is known of why the cell's score differs, in a few sentences."""
    notes = [note for note in result.notes if note.notebook in ("", notebook.name)]
    graded = result.notebooks.get(notebook.name)
    if graded is None:
        causes = [note.text for note in notes if note.kind in ABOUT_THE_FILE]
        return " ".join([*causes, "Here that is no score, where nbgrader gives 0."])
    reasons = [changes_since(assignment, cell, graded, theirs, notebook)]
    if cell.role is Role.TEST:
        reasons.append(their_reason(theirs.get(cell.name, {})))
        mistake = graded.verdicts[cell.name].mistake
        reasons.append(f"Here: {mistake.name}. {mistake.advice}" if mistake else "Here it passes.")
    elif cell.role is Role.WRITTEN and not graded.answers[cell.name].attempted:
        reasons.append("The answer is blank.")
    else:
        reasons.append("It is left for a TA to mark.")
    if not theirs:
        reasons.append(f"nbgrader graded no file named {notebook.path.name}.")
    elif cell.name not in theirs:
        reasons.insert(0, "The notebook that nbgrader graded has no such cell.")
    near = {"", *(c.name for c in notebook.cells if c.exercise == cell.exercise)}
    given = {c.name for c in notebook.cells if c.role is Role.GIVEN}
    for note in notes:
        if note.cell in near or (note.cell in given and note.original):
            reasons.append(note.text)
    return " ".join(dict.fromkeys(reason.strip() for reason in reasons if reason))


def differences(
    assignment: Assignment,
    before: dict[str, TableValues],
    after: dict[str, StudentStatus],
    autograded: Path,
) -> Iterator[Difference]:
    """`assignment` has been graded by us, and `autograded` is the folder that nbgrader wrote."""
    for student, rows in sorted(before.items()):
        result = after[student].result if student in after else None
        if result is None:
            total = sum(grade[0] or 0 for grade in rows.grades.values())
            why = "Nothing is in submitted/. The scores stay, but the work counts as missing."
            yield Difference(student, "all", total, None, why)
            continue
        for notebook in assignment.notebooks:
            theirs = None
            for cell in notebook.cells:
                if not cell.is_graded:
                    continue
                was = rows.grades.get(f"{notebook.name}/{cell.name}", UNSCORED)[0]
                new = after[student].sheet.scores[notebook.name, cell.name]
                is_marked = cell.role is not Role.TEST and new.manual is not None
                if was == new.auto or is_marked:
                    continue
                if theirs is None:  # most notebooks have no difference, and need not be read
                    path = autograded / student / assignment.name / notebook.path.name
                    theirs = nbgraders_cells(path)
                why = explanation(assignment, notebook, cell, result, theirs)
                if new.manual is not None:
                    why += f" A TA's {new.manual:g} stands, and is flagged for another look."
                yield Difference(student, f"{notebook.name}: {cell.name}", was, new.auto, why)


def marks_to_confirm(
    before: dict[str, TableValues], after: dict[str, StudentStatus]
) -> Iterator[str]:
    """A sentence for each mark that grading would send back to a TA."""
    for student, rows in sorted(before.items()):
        for (notebook, cell), new in after[student].sheet.scores.items():
            _, manual, _, needed_ta = rows.grades.get(f"{notebook}/{cell}", UNSCORED)
            if manual is not None and not needed_ta and new.recheck and after[student].handed_in:
                yield (
                    f"{student}, {notebook}: {cell}: the answer or its points are not those that "
                    f"a TA gave {manual:g} for, so it will be shown to a TA again."
                )
