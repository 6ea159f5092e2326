"""Checks that the course folder which goes to Gradescope has all that it needs to grade.

`build.py` checks before it writes the zip. `templates/setup.sh` checks again on Gradescope, by
running this file as a program with the folder as its argument.
"""

import sys
from pathlib import Path

from course.grade.workers import start_workers
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course


def check_folder_can_grade(folder: Path) -> None:
    """Raises CourseError unless the model answers of the folder's one assignment pass its tests."""
    course = Course(folder)
    (assignment_name,) = course.assignments()
    assignment = Assignment.load(course, assignment_name)
    with start_workers(assignment, 1) as (worker,):
        worker.ask("confine_if_possible").result()
        faults = worker.ask("source_faults").result()
        if faults:
            raise CourseError("\n".join(["No autograder was built.", *faults]))


if __name__ == "__main__":
    try:
        check_folder_can_grade(Path(sys.argv[1]))
    except CourseError as error:
        sys.exit(str(error))
