"""Implements `course demo`, which takes a simulated class through every stage of grading.

It makes a course folder, and writes the download and the gradebook that Canvas, a learning
management system, would give for the class in `CLASS_FILE`. The real commands do the rest.
"""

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
    """Runs the demo in the folder."""
    run_demo(folder)


class SimulatedStudent(BaseModel):
    """Describes what one student of the class file hands in, and how it is marked."""

    name: str
    file_name: str = "{}.ipynb"  # the braces stand for the notebook's own name
    edits: dict[str, tuple[str, str]] = {}  # by answer cell, a text and what replaces it
    mark: float | None = None  # the share of the rubric items earned; None leaves them unmarked
    blank: bool = False  # hands the notebooks in untouched
    cut_off: bool = False  # hands in only the first half of each file
    absent: bool = False  # hands in nothing


class SimulatedClass(BaseModel):
    """Holds the class file: who hands in what, and the written answers that they all give."""

    assignment: str
    students: list[SimulatedStudent]
    written: dict[str, str]

    @property
    def by_canvas_id(self) -> dict[int, SimulatedStudent]:
        """Returns the students by their ids, which follow their order in the file."""
        return dict(enumerate(self.students, start=FIRST_CANVAS_ID))


def simulated_answers(
    assignment: Assignment, simulated: SimulatedClass, student: SimulatedStudent
) -> dict[str, str]:
    """Returns the student's answers by cell: the right ones, with the student's own edits."""
    answers = {}
    if not student.blank:
        answers = model_answers(assignment) | simulated.written
    for cell_name, (old, new) in student.edits.items():
        answers[cell_name] = answers[cell_name].replace(old, new)
    return answers


def write_canvas_download(assignment: Assignment, simulated: SimulatedClass, path: Path) -> None:
    """Writes the class's work to `path`, as a zip that Canvas would give."""
    with ZipFile(path, "w") as archive:
        for canvas_id, student in simulated.by_canvas_id.items():
            if student.absent:
                continue
            answers = simulated_answers(assignment, simulated, student)
            # Canvas names a file like this: limaana_1042_5001_work.ipynb.
            surname_first = "".join(reversed(student.name.lower().split()))
            for index, notebook in enumerate(assignment.notebooks):
                content = json.dumps(filled_in(assignment, notebook, answers))
                if student.cut_off:
                    content = content[: len(content) // 2]
                file_id = f"{canvas_id}{index}"
                file_name = student.file_name.format(notebook.name)
                archive.writestr(f"{surname_first}_{canvas_id}_{file_id}_{file_name}", content)


def write_canvas_gradebook(assignment: Assignment, simulated: SimulatedClass, path: Path) -> None:
    """Writes the class's empty Canvas gradebook to `path`."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        student_columns = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        writer.writerow([*student_columns, f"{assignment.name} (7)"])  # with its id in Canvas
        writer.writerow(["    Points Possible", "", "", "", "", "100"])
        for canvas_id, student in simulated.by_canvas_id.items():
            surname_first = ", ".join(reversed(student.name.split()))
            writer.writerow([surname_first, canvas_id, "", "", "A", ""])


def mark_written_answers(assignment: Assignment, simulated: SimulatedClass) -> None:
    """Marks every written answer as a teaching assistant would, by the items of its rubric.

    A student earns the first items, up to the share that their `mark` says, and misses the rest.
    """
    record = ClassRecord(assignment)
    with record.deciding(only=None) as rows_to_store:
        for canvas_id, student in simulated.by_canvas_id.items():
            if student.mark is None:
                continue
            status = record.statuses[f"{Canvas.prefix}{canvas_id}"]
            for notebook, cell in assignment.graded_cells:
                if cell.role is not Role.WRITTEN:
                    continue
                key = (notebook.name, cell.name)
                items = record.rules.rubrics[key]
                item_ids = [item.id for item in items]
                earned_count = round(student.mark * len(items))
                missed = item_ids[earned_count:]
                score = score_for(cell, items, missed)
                mark = Mark(score, cell.points, seen=item_ids, missed=missed, is_free=False)
                rows_to_store.append(
                    mark_row(status.student, key, status.assessment.answer_digests[key], mark)
                )


def turn_confinement_off(folder: Path) -> None:
    """Lets the course in `folder` run student code unconfined."""
    path = folder / SETTINGS_FILE
    settings = path.read_bytes()
    path.write_bytes(settings.replace(b"confine = true", b"confine = false"))


def run_demo(folder: Path | None) -> None:
    """Runs every stage in `folder`, which must be empty, or else in a new temporary one."""
    if folder is None:
        folder = Path(mkdtemp(prefix="course-demo-"))
    folder = folder.resolve()
    if folder.is_dir() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty. The demo needs a folder of its own.")
    copy_template(folder)
    class_text = (folder / CLASS_FILE).read_text("utf-8")
    simulated = SimulatedClass(**tomllib.loads(class_text))
    assignment = Assignment.load(Course(folder), simulated.assignment)
    download = folder / "canvas.zip"
    canvas_gradebook = folder / "canvas.csv"
    upload = folder / "upload.csv"

    say(f"1. Release, in {folder}")
    ran_confined = publish(assignment)
    if not ran_confined:
        say("This system cannot confine code. The simulated class, which is ours, runs without.")
        turn_confinement_off(folder)

    say("\n2. Collect a simulated Canvas download")
    write_canvas_download(assignment, simulated, download)
    write_canvas_gradebook(assignment, simulated, canvas_gradebook)
    collected = collect(assignment, download, canvas_gradebook)
    say(f"{len(collected.changed)} submissions.")

    say("\n3. nbgrader autograde")
    autograde = [sys.executable, "-m", "nbgrader", "autograde", assignment.name]
    finished = subprocess.run(autograde, cwd=folder)
    if finished.returncode != 0:
        raise CourseError("Grading failed: see above.")

    say("\n4. A simulated TA marks most of the written answers")
    mark_written_answers(assignment, simulated)
    show_status(assignment, with_every_row=True)

    say("\n5. Feedback and export")
    *reports, class_report = write_feedback(assignment)
    exported = export(assignment, upload, canvas_gradebook)
    say(f"{exported.written} grades for the LMS: {upload}")
    say(f"To mark the rest, in that folder: {assignment.command('review')}")
    say("\nOpen these in a browser. The class report, then each student's:")
    for page in (class_report, *reports):
        say(f"  {page}")
    say(f"\nTo see the lesson as a site, with its explorers and slides, in {folder}: course site")
