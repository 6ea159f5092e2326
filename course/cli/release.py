"""Implements `course release`, which builds the students' notebooks and writes them to release/.

Nothing is written without a *proof*: a run of the grader which shows that the model answers pass
every test and that an untouched notebook earns nothing. `nbgrader generate_assignment` comes here
too, through `doors.ReleaseDoor`.
"""

from typing import Annotated

import typer

from course.cli.arguments import ForceOption, current_course, load_assignment
from course.exercises.wording import counted
from course.grade.proof import proof_cache, proof_of
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.named_mistakes import NamedMistake, record_as_released
from course.release.audit import leaks_in_advice
from course.release.output import release_files, write_release
from course.store.record import ClassRecord
from course.text.terminal import say


def command(
    assignment: Annotated[str | None, typer.Argument(help="By default, all of them.")] = None,
    drop_marks: Annotated[
        bool, typer.Option("--drop-marks", help="Give up TAs' marks on cells that were removed.")
    ] = False,
    force: ForceOption = False,
) -> None:
    """Releases the assignment, or every assignment if none is named."""
    names = [assignment] if assignment else current_course().assignments()
    for name in names:
        loaded = load_assignment(name)
        if force:
            proof_cache(loaded).clear()
        publish(loaded, drop_marks)


def _refuse_if_faulty(assignment: Assignment, faults: list[str]) -> None:
    """Raises a CourseError that lists the faults, if there are any."""
    if faults:
        headline = f"'{assignment.name}' was not released; release/ is as it was."
        raise CourseError("\n".join([headline, *faults]))


def _show_named_mistakes(record: ClassRecord, named: list[NamedMistake], taught: list[str]) -> None:
    """Prints which named mistakes the self-checks now know, and why any other was left out.

    A named mistake is a kind of wrong answer that a teaching assistant (TA) described while
    marking. `taught` has the ids of those that went into the students' self-checks.
    """
    added = []
    left_out = []
    for mistake in sorted(named, key=lambda mistake: (mistake.key, mistake.title)):
        exercise = record.questions[mistake.key].cell.exercise
        line = f"  {exercise}: '{mistake.title}'"
        if mistake.id not in taught:
            reason = mistake.why_not_taught or "its test has changed since anyone made it"
            left_out.append(f"{line}, because {reason}.")
        elif mistake.share is None:
            added.append(line)
        else:
            added.append(f"{line}, which earns {100 * mistake.share:g}%")
    if added:
        say("\n".join(["The self-checks have these names from TAs:", *added]))
    if left_out:
        say("\n".join(["These names from TAs are not in the self-checks:", *left_out]))


def publish(assignment: Assignment, drop_marks: bool = False) -> bool:
    """Proves the assignment, writes its folder in release/, and prints what was done.

    Returns whether the proof ran confined, as grading will. Raises CourseError for a fault, or
    if marks would be lost with a removed cell and `drop_marks` is not set.
    """
    course = assignment.course
    for line in assignment.settings.not_honoured:
        say(line)
    course.check_tests_can_run()  # before an older folder's gradebook is migrated
    with course.lock():
        record = ClassRecord(assignment)
        named = [
            mistake
            for mistake in record.rules.named_mistakes.all
            if mistake.key in record.questions
        ]
        _refuse_if_faulty(assignment, leaks_in_advice(assignment, named))
        record_as_released(assignment, named)
        proof = proof_of(assignment)
        handouts = proof.handouts(assignment)
        faults, warnings = proof.findings(assignment, handouts)
        _refuse_if_faulty(assignment, faults)
        files = release_files(assignment, handouts)
        record.sync()
        record.check_marked_cells(drop_marks)
        backup = write_release(assignment, files)

    points = counted(assignment.points, "point")
    released = f"Released '{assignment.name}' ({points})."
    if warnings:
        say("\n  ".join([f"{released} Check that you meant the following.", *warnings]))
    else:
        say(
            f"{released} The model answers pass every test, an untouched notebook earns nothing, "
            f"and no answer is in release/{assignment.name}/."
        )
    _show_named_mistakes(record, named, proof.taught)
    notebooks = {notebook.path.name for notebook in assignment.notebooks}
    other_files = [name for name in files if name not in notebooks]
    if other_files:
        say(f"Students also get these files: {', '.join(other_files)}")
    if backup:
        say(f"Other files were in release/{assignment.name}/. They are now in {backup}")
    return proof.confined
