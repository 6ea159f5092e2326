"""A student's attempts, in the terminal."""

from course.collect.attempts import AttemptHistory
from course.collect.best import EarnedPoints, version_worths
from course.gradebook.database import open_gradebook
from course.model.assignment import Assignment
from course.model.attempts import VersionWorth
from course.model.deadlines import Deadlines
from course.model.errors import CourseError
from course.submissions.receipt import attempt_number
from course.submissions.times import attempt_stamp
from course.text.terminal import say, show_table


def show_attempts(assignment: Assignment, student: str) -> None:
    """Print each attempt's time and grade. Raises CourseError if none has been kept."""
    earned = EarnedPoints(assignment)
    history = AttemptHistory(assignment, student, earned.earned_by)
    snapshots = history.snapshots()
    if not snapshots:
        raise CourseError(f"`course collect` has kept no attempts of '{student}'.")
    with open_gradebook(assignment.course) as db:
        deadlines = Deadlines(db, assignment)
    known = {one.version.work: one for one in version_worths(deadlines, earned, student)}
    rows = []
    for snapshot in snapshots:
        attempt, worth = snapshot.attempt, known.get(snapshot.work)
        counts = attempt.name == history.receipt.counted
        stamp = deadlines.stamp(student) if counts else attempt_stamp(attempt)
        own = deadlines.lateness_of_attempt(student, attempt)
        notes = ["counts"] * counts + ["found in submitted/"] * attempt.name.endswith("by-hand")
        if worth and worth.version.attempt != attempt.name:
            notes, worth = [f"the same work as attempt {worth.version.number}"], None
        rows.append(
            [
                attempt_number(attempt.name),
                stamp.replace(".000000", ""),
                (deadlines.lateness(student) if counts else own).remark,
                _in_words(worth) if worth else "",
                ", ".join(notes),
            ]
        )
    headings = ["Attempt", "Handed in", "Late", f"Out of {assignment.points:g}", "Note"]
    show_table(f"{student}: {assignment.name}", headings, rows)
    if history.receipt.picked:
        say("\nYou chose the attempt that counts. To let course.toml decide again, add --reset.")


def _in_words(worth: VersionWorth) -> str:
    if not worth.is_readable:
        return "unreadable"
    return f"{worth.ceiling:g}" if worth.is_final else f"at most {worth.ceiling:g}"
