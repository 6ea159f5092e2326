"""Every command of a week, on the plain assignment, for a class that hands in three times.

python -m benchmarks.commands [STUDENTS ...]    (by default, 30 and 1000)
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from benchmarks.plain_assignment import source_notebook
from benchmarks.simulated_class import PLAIN, own_cells, simulated_class
from benchmarks.timing import timed
from course.cli.init import copy_template
from course.cli.simulate import filled_in
from course.model.assignment import Assignment
from course.model.folder import Course
from tests.courses import write

ATTEMPTS = 3
FIRST_ID = 1000
STEPS = [
    "course release plain",
    *(f"course collect plain {number}.zip --roster lms.csv" for number in range(ATTEMPTS)),
    "course grade plain",
    "course grade plain",
    "course status plain",
    "course status",
    f"course attempts plain canvas-{FIRST_ID}",
    "course deadlines plain days.csv",
    "course feedback plain",
    "course export plain --to grades.csv",
    "course export plain --into lms.csv --to upload.csv --feedback feedback.zip",
    f"course drop canvas-{FIRST_ID}",
    "nbgrader autograde plain",
    "nbgrader generate_feedback plain",
    "nbgrader export",
]


def write_downloads(assignment: Assignment, size: int) -> None:
    """Canvas's files for a simulated class: a download for each attempt, and the gradebook."""
    root, (notebook,) = assignment.course.root, assignment.notebooks
    students = list(simulated_class(PLAIN, size).values())
    for attempt in range(ATTEMPTS):
        with ZipFile(root / f"{attempt}.zip", "w") as download:
            for number, answers in enumerate(students, start=FIRST_ID):
                content = filled_in(assignment, notebook, own_cells(f"{number}.{attempt}", answers))
                name = f"student{number}_{number}_{attempt + 1}{number}_{notebook.path.name}"
                download.writestr(name, json.dumps(content))
    rows = [f'"Student, S{n}",{n},,s{n},A,' for n in range(FIRST_ID, FIRST_ID + size)]
    headings = "Student,ID,SIS User ID,SIS Login ID,Section,plain (7)"
    write(root / "lms.csv", "\n".join([headings, *rows]))
    write(root / "days.csv", f"student,days\ncanvas-{FIRST_ID},2")


def main() -> None:
    """Prints each command's time and memory. It needs Linux."""
    for size in list(map(int, sys.argv[1:])) or [30, 1000]:
        with TemporaryDirectory() as scratch:
            root = Path(scratch, "course")
            copy_template(root)
            write(root / "source" / PLAIN / "first-steps.ipynb", source_notebook())
            write_downloads(Assignment.load(Course(root), PLAIN), size)
            for step in STEPS:
                cost = timed(root, *step.split())
                print(
                    f"{size:5} {cost.seconds:6.1f} s {cost.memory_gb:5.2f} GB  {step}", flush=True
                )


if __name__ == "__main__":
    main()
