"""`course demo`: a simulated class, from an LMS download to the LMS's gradebook."""

import csv
import json
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated
from zipfile import ZipFile

import typer
from pydantic import BaseModel

from course.cli.init import copy_template
from course.cli.release import publish
from course.cli.simulate import filled_in, model_answers
from course.cli.status import show_status
from course.collect.batch import collect
from course.export.batch import export
from course.feedback.write import write_feedback
from course.lms.canvas import Canvas
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, Course
from course.model.marks import Mark
from course.model.notebook import Role
from course.model.rubric import score_for
from course.store.decisions import mark_row
from course.store.record import ClassRecord
from course.text.terminal import say

CLASS_FILE = "helpers/regularization/simulated_class.toml"
FIRST_CANVAS_ID = 101


def command(
    folder: Annotated[Path | None, typer.Argument(help="By default, a new temporary one.")] = None,
) -> None:
    run_demo(folder)


class SimulatedStudent(BaseModel):
    """One entry of the class file, which explains the fields."""

    name: str
    file_name: str = "{}.ipynb"
    edits: dict[str, tuple[str, str]] = {}
    mark: float | None = None
    blank: bool = False
    cut_off: bool = False
    absent: bool = False


class SimulatedClass(BaseModel):
    """The class file: who hands in what, and the written answers that they share."""

    assignment: str
    students: list[SimulatedStudent]
    written: dict[str, str]

    @property
    def by_canvas_id(self) -> dict[int, SimulatedStudent]:
        """The students, numbered in their order in the file."""
        return dict(enumerate(self.students, start=FIRST_CANVAS_ID))


def write_download(assignment: Assignment, simulated: SimulatedClass, path: Path) -> None:
    """Writes the class's work to `path`, as a zip that Canvas would give."""
    with ZipFile(path, "w") as archive:
        for number, student in simulated.by_canvas_id.items():
            answers = {} if student.blank else model_answers(assignment) | simulated.written
            answers |= {name: answers[name].replace(*edit) for name, edit in student.edits.items()}
            for place, notebook in enumerate(() if student.absent else assignment.notebooks):
                content = json.dumps(filled_in(assignment, notebook, answers))
                owner = "".join(reversed(student.name.lower().split()))
                archive.writestr(
                    f"{owner}_{number}_{number}{place}_{student.file_name.format(notebook.name)}",
                    content[: len(content) // 2] if student.cut_off else content,
                )


def write_lms_gradebook(assignment: Assignment, simulated: SimulatedClass, path: Path) -> None:
    """Writes the class's empty Canvas gradebook to `path`."""
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        rows.writerow([*identity, f"{assignment.name} (7)"])
        rows.writerow(["    Points Possible", "", "", "", "", "100"])
        for number, student in simulated.by_canvas_id.items():
            rows.writerow([", ".join(reversed(student.name.split())), number, "", "", "A", ""])


def mark_as_a_ta(assignment: Assignment, simulated: SimulatedClass) -> None:
    """Gives each student their share of the rubric items of every written answer."""
    written = [(nb, cell) for nb, cell in assignment.graded_cells if cell.role is Role.WRITTEN]
    record = ClassRecord(assignment)
    with record.deciding(None) as rows:
        for number, student in simulated.by_canvas_id.items():
            if student.mark is None:
                continue
            status = record.statuses[f"{Canvas.prefix}{number}"]
            for notebook, cell in written:
                key = notebook.name, cell.name
                items = record.rules.rubrics[key]
                seen = [item.id for item in items]
                missed = seen[round(student.mark * len(items)) :]
                score = score_for(cell, items, missed)
                mark = Mark(score, cell.points, seen=seen, missed=missed, is_free=False)
                rows.append(mark_row(status.student, key, status.sheet.answers[key], mark))


def run_demo(folder: Path | None) -> None:
    """Runs every stage in `folder`, which must be empty, or else in a new temporary one."""
    folder = (folder or Path(mkdtemp(prefix="course-demo-"))).resolve()
    if folder.is_dir() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty. The demo needs a folder of its own.")
    copy_template(folder)
    simulated = SimulatedClass(**tomllib.loads((folder / CLASS_FILE).read_text("utf-8")))
    assignment = Assignment.load(Course(folder), simulated.assignment)
    download, blank, filled = (folder / n for n in ("canvas.zip", "canvas.csv", "upload.csv"))

    say(f"1. Release, in {folder}")
    if not publish(assignment):
        say("This system cannot confine code. The simulated class, which is ours, runs without.")
        settings = folder / SETTINGS_FILE
        settings.write_bytes(settings.read_bytes().replace(b"confine = true", b"confine = false"))

    say("\n2. Collect a simulated Canvas download")
    write_download(assignment, simulated, download)
    write_lms_gradebook(assignment, simulated, blank)
    say(f"{len(collect(assignment, download, blank).changed)} submissions.")

    say("\n3. nbgrader autograde")
    command = [sys.executable, "-m", "nbgrader", "autograde", assignment.name]
    if subprocess.run(command, cwd=folder).returncode:
        raise CourseError("Grading failed: see above.")

    say("\n4. A simulated TA marks most of the written answers")
    mark_as_a_ta(assignment, simulated)
    show_status(assignment, with_every_row=True)

    say("\n5. Feedback and export")
    *reports, class_report = write_feedback(assignment)
    say(f"{export(assignment, filled, blank).written} grades for the LMS: {filled}")
    say(f"To mark the rest, in that folder: {assignment.command('review')}")
    say("\nOpen these in a browser. The class report, then each student's:")
    for page in (class_report, *reports):
        say(f"  {page}")
    say(f"\nTo see the lesson as a site, with its explorers and slides, in {folder}: course site")
