"""Grading one submission on Gradescope, as a class of one in a copy of the packed course folder."""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from course.grade.batch import grade
from course.gradescope.options import COURSE_FOLDER, OPTIONS_FILE, Options
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import Course
from course.records import Note
from course.store.record import student_statuses
from course.text.terminal import printable

STUDENT = "student"


def notes_on_the_files(assignment: Assignment) -> list[Note]:
    """What reading and repairing found. A note from running the code could carry a hidden input."""
    # Imported only now that the workers have given back their memory.
    from course.rebuild.submission import read_submission
    from course.release.handout import make_handout

    sys.path.insert(0, str(assignment.course.root))
    handouts = [make_handout(assignment, notebook) for notebook in assignment.notebooks]
    submission = read_submission(assignment, handouts, STUDENT)
    rebuilt = [notebook for _, notebook in submission.notebooks.values()]
    return [*submission.notes, *(note for notebook in rebuilt for note in notebook.notes)]


def grade_submission(source: Path, submission: Path) -> dict[str, Any]:
    """results.json, by the zip unpacked in `source`. Raises CourseError after a grader fault."""
    options = Options.model_validate_json((source / OPTIONS_FILE).read_bytes())
    with TemporaryDirectory() as temporary:
        course = Course(shutil.copytree(source / COURSE_FOLDER, Path(temporary, COURSE_FOLDER)))
        folder = course.submitted(STUDENT, options.assignment)
        hidden = shutil.ignore_patterns(".*")  # which could pass for our own records
        shutil.copytree(submission, folder, symlinks=True, ignore=hidden)
        assignment = Assignment.load(course, options.assignment)
        grade(assignment, jobs=1)
        (status,) = student_statuses(assignment)
        result = status.result
        assert result
        for note in result.notes:  # Gradescope shows what is printed to staff alone
            print(printable(f"{note.kind}: {note.text}"))
        if result.noted("fault"):
            raise CourseError("The grader had a problem of its own, so there is no score.")
        from course.gradescope.results import results_of

        notes = notes_on_the_files(assignment)
        return results_of(assignment, status.sheet, result, notes, options.visibility)


def main(autograder: Path) -> None:
    """Grades in Gradescope's layout. Any result has a score, so after a fault none is written."""
    target = autograder / "results/results.json"
    target.unlink(missing_ok=True)
    try:
        results = grade_submission(autograder / "source", autograder / "submission")
    except (CourseError, OSError) as error:
        sys.exit(printable(error))
    write_atomically(target, json.dumps(results, indent=1, allow_nan=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
