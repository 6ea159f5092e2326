"""`course release`: build the student notebooks, prove them with the grader, then write them."""

from typing import Annotated

import typer

from course.cli.arguments import RunAgain, load, this_course
from course.grade.proof import proof_cache, proof_of
from course.model.assignment import Assignment
from course.model.errors import CourseError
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


def publish(assignment: Assignment, drop_marks: bool = False) -> bool:
    """Returns whether the proof ran confined, as grading will. Raises CourseError for a fault."""
    course = assignment.course
    for line in assignment.settings.not_honoured:
        say(line)
    with course.lock():
        proof = proof_of(assignment, try_faults_again=True)
        handouts = proof.handouts(assignment)
        faults, warnings = proof.findings(assignment, handouts)
        if faults:
            kept = f"'{assignment.name}' was not released; release/ is as it was."
            raise CourseError("\n".join([kept, *faults]))
        files = release_files(assignment, handouts)
        record = ClassRecord(assignment)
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
    if beside := [name for name in files if name not in notebooks]:
        say(f"Students also get these files: {', '.join(beside)}")
    if backup:
        say(f"Other files were in release/{assignment.name}/. They are now in {backup}")
    return proof.confined
