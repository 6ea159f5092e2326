"""Moves one assignment's work to another student id, with all that belongs to it.

This is needed when two students of one name have shared an id, and an LMS has told them apart.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from course.model.assignment import Assignment
from course.model.folder import SETTINGS_FILE, Course
from course.model.settings_text import parse_settings, write_extensions
from course.store.decisions import move_decisions
from course.store.extensions import load_extensions, save_extensions
from course.store.gradebook import open_gradebook, transaction
from course.store.record import ClassRecord
from course.store.runs import RUNS_FOLDER
from course.store.tables import Tables


def hand_over(assignment: Assignment, old: str, new: str) -> None:
    """Gives `new`, who has no work in the assignment, the work, runs, marks and extension of `old`.

    It needs the course's lock. The work moves last, so after a kill the same call finishes the job.
    The caller writes the views again.
    """
    course = assignment.course
    name = assignment.name
    record = ClassRecord(assignment)
    record.sync([old])  # so that a mark from the formgrader is a decision, and moves with the rest
    if old in record.policy.extensions.get(name, {}):
        _copy_extension_in_settings(course, name, old, new)
    _move_extension_from_lms(course, name, old, new)
    _move_gradebook_rows(course, name, old, new)
    _move_runs_and_feedback(course, name, old, new)
    _move_work(course, name, old, new)


def _copy_extension_in_settings(course: Course, assignment: str, old: str, new: str) -> None:
    """Gives `new` the extension that `course.toml` gives to `old`."""
    path = course.root / SETTINGS_FILE
    settings = parse_settings(path.read_text("utf-8-sig"))
    extension = settings["deadlines"]["extensions"][assignment][old]
    write_extensions(path, assignment, {new: extension})


def _move_extension_from_lms(course: Course, assignment: str, old: str, new: str) -> None:
    """Moves the extension that the LMS has stated, if there is one."""
    extensions = load_extensions(course, assignment)
    if old in extensions:
        extensions[new] = extensions.pop(old)
        save_extensions(course, assignment, extensions)


def _move_gradebook_rows(course: Course, assignment: str, old: str, new: str) -> None:
    """Moves the decisions by staff and the rows in nbgrader's tables, in one transaction."""
    with open_gradebook(course) as db, transaction(db):
        move_decisions(db, assignment, old, new)
        tables = Tables(db, assignment)
        for rows in tables.read(old).values():
            tables.move_rows(rows, new)


def _move_runs_and_feedback(course: Course, assignment: str, old: str, new: str) -> None:
    """Moves the grader's runs, and has any report written again for the new id."""
    old_runs = course.autograded(old, assignment) / RUNS_FOLDER
    new_runs = course.autograded(new, assignment) / RUNS_FOLDER
    for run in old_runs.glob("*"):
        _move_path(run, new_runs / run.name)
    shutil.rmtree(course.autograded(old, assignment), ignore_errors=True)

    if course.feedback(old, assignment).exists():
        # An empty folder stands for a report that has to be written again.
        course.feedback(new, assignment).mkdir(parents=True, exist_ok=True)
        shutil.rmtree(course.feedback(old, assignment))


def _move_work(course: Course, assignment: str, old: str, new: str) -> None:
    """Moves the folder in `submitted/`, with all of its attempts."""
    work = course.submitted(old, assignment)
    work.with_name(f"{assignment}.late.txt").unlink(missing_ok=True)
    _move_path(work, course.submitted(new, assignment))
    with suppress(OSError):  # the old id's folder goes only if it is empty
        work.parent.rmdir()


def _move_path(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
