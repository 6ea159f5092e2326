"""Processor time to rebuild a notebook whose added cells each use a name from the next."""

import time
from pathlib import Path

from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.handed_in import SubmittedCell
from course.rebuild.notebook import rebuild
from course.release.handout import Handout
from course.release.regions import student_text


def main() -> None:
    notebook = Assignment.load(Course(Path(__file__).parents[1]), "regularization").notebooks[0]
    handout = Handout(notebook, {cell.name: student_text(cell) for cell in notebook.cells})
    ours = [SubmittedCell(c.is_code, c.model_answer, (c.name,)) for c in notebook.cells]
    rebuild(handout, ours)
    for count in (200, 400, 600, 1200, 1800):
        added = [SubmittedCell(True, f"v{count}_{n} = v{count}_{n + 1} + 1") for n in range(count)]
        started = time.process_time()
        rebuild(handout, added + ours)
        print(f"{count:5} added cells: {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    main()
