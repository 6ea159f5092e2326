"""Grades one submission on Gradescope. `templates/run_autograder` runs this file as a program.

The submission is put in a copy of the zip's course folder, and graded as a class of one student.
"""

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

STUDENT_ID = "student"


def notes_for_student(assignment: Assignment) -> list[Note]:
    """Reads the submission again, and returns the notes on files that were missing or repaired.

    The grader's own notes cannot be used, as one from running the code could hold a hidden input.
    """
    # These are imported only now that the grader's processes have given back their memory.
    from course.rebuild.submission import read_submission
    from course.release.handout import make_handout

    sys.path.insert(0, str(assignment.course.root))  # making a handout imports the course's modules
    handouts = [make_handout(assignment, notebook) for notebook in assignment.notebooks]
    submission = read_submission(assignment, handouts, STUDENT_ID)
    notes = list(submission.notes)
    for _, rebuilt_notebook in submission.notebooks.values():
        notes += rebuilt_notebook.notes
    return notes


def grade_submission(unpacked_zip: Path, submission: Path) -> dict[str, Any]:
    """Grades the files in `submission`, and returns the content of results.json.

    Raises CourseError if the grader itself had a fault.
    """
    options = Options.model_validate_json((unpacked_zip / OPTIONS_FILE).read_bytes())
    with TemporaryDirectory() as temporary:
        root = Path(temporary, COURSE_FOLDER)
        shutil.copytree(unpacked_zip / COURSE_FOLDER, root)
        course = Course(root)
        submitted = course.submitted(STUDENT_ID, options.assignment)
        hidden_files = shutil.ignore_patterns(".*")  # which could pass for our own records
        shutil.copytree(submission, submitted, symlinks=True, ignore=hidden_files)

        assignment = Assignment.load(course, options.assignment)
        grade(assignment, jobs=1)
        (status,) = student_statuses(assignment)
        result = status.result
        assert result
        for note in result.notes:  # Gradescope shows what is printed to staff alone
            print(printable(f"{note.kind}: {note.text}"))
        for (_, cell_name), cell_score in status.assessment.scores.items():
            if cell_score.recheck:
                print(printable(f"doubt: {cell_name}: {cell_score.recheck}."))
        if result.noted("fault"):
            raise CourseError("The grader had a problem of its own, so there is no score.")

        # This too is imported only now that the grader's processes have given back their memory.
        from course.gradescope.results import gradescope_results

        notes = notes_for_student(assignment)
        return gradescope_results(assignment, status.assessment, result, notes, options.visibility)


def grade_and_write_results(autograder: Path) -> None:
    """Grades the submission in Gradescope's `autograder` folder, and writes the results there.

    Gradescope takes any results for a score, so after a fault none are written.
    """
    target = autograder / "results/results.json"
    target.unlink(missing_ok=True)
    try:
        results = grade_submission(autograder / "source", autograder / "submission")
    except (CourseError, OSError) as error:
        sys.exit(printable(error))
    write_atomically(target, json.dumps(results, indent=1, allow_nan=False))


if __name__ == "__main__":
    grade_and_write_results(Path(sys.argv[1]))
