"""`course release`: build the student notebooks, prove them with the grader, then write them."""

from typing import Annotated

import typer

from course.cli.arguments import RunAgain, load, this_course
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
    force: RunAgain = False,
) -> None:
    for name in [assignment] if assignment else this_course().assignments():
        loaded = load(name)
        if force:
            proof_cache(loaded).clear()
        publish(loaded, drop_marks)


def refuse_for(assignment: Assignment, faults: list[str]) -> None:
    """Raises CourseError if there is any fault."""
    if faults:
        kept = f"'{assignment.name}' was not released; release/ is as it was."
        raise CourseError("\n".join([kept, *faults]))


def show_named_mistakes(record: ClassRecord, named: list[NamedMistake], taught: list[str]) -> None:
    """Lists which of the TAs' names the self-checks have got, and why any other was left out."""
    added = []
    left_out = []
    for mistake in sorted(named, key=lambda mistake: (mistake.key, mistake.title)):
        line = f"  {record.questions[mistake.key].cell.exercise}: '{mistake.title}'"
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
    """Returns whether the proof ran confined, as grading will. Raises CourseError for a fault."""
    course = assignment.course
    for line in assignment.settings.not_honoured:
        say(line)
    course.check_tests_can_run()  # before an older folder's gradebook is migrated
    with course.lock():
        record = ClassRecord(assignment)
        named = [one for one in record.rules.names.all if one.key in record.questions]
        refuse_for(assignment, leaks_in_advice(assignment, named))
        record_as_released(assignment, named)
        proof = proof_of(assignment, try_faults_again=True)
        handouts = proof.handouts(assignment)
        faults, warnings = proof.findings(assignment, handouts)
        refuse_for(assignment, faults)
        files = release_files(assignment, handouts)
        record.sync()
        record.check_marked_cells(drop_marks)
        backup = write_release(assignment, files)
    notebooks = {notebook.path.name for notebook in assignment.notebooks}
    released = f"Released '{assignment.name}' ({assignment.points:g} points)."
    if warnings:
        say("\n  ".join([f"{released} Check that you meant the following.", *warnings]))
    else:
        say(
            f"{released} The model answers pass every test, an untouched notebook earns nothing, "
            f"and no answer is in release/{assignment.name}/."
        )
    show_named_mistakes(record, named, proof.taught)
    if beside := [name for name in files if name not in notebooks]:
        say(f"Students also get these files: {', '.join(beside)}")
    if backup:
        say(f"Other files were in release/{assignment.name}/. They are now in {backup}")
    return proof.confined
