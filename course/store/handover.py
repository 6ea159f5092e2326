"""Filing one assignment's work under another student id, with all that belongs to it."""

import shutil
from contextlib import suppress
from pathlib import Path

from course.model.assignment import Assignment
from course.model.folder import SETTINGS_FILE
from course.model.settings_text import parse_settings, write_extensions
from course.store.decisions import move_decisions
from course.store.extensions import load_extensions, save_extensions
from course.store.formats import RUNS_FOLDER
from course.store.gradebook import open_gradebook, transaction
from course.store.record import ClassRecord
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
        path = course.root / SETTINGS_FILE
        settings = parse_settings(path.read_text("utf-8-sig"))
        write_extensions(path, name, {new: settings["deadlines"]["extensions"][name][old]})
    from_lms = load_extensions(course, name)
    if old in from_lms:
        from_lms[new] = from_lms.pop(old)
        save_extensions(course, name, from_lms)
    with open_gradebook(course) as db, transaction(db):
        move_decisions(db, name, old, new)
        tables = Tables(db, name)
        for rows in tables.read(old).values():
            tables.give_to(rows, new)
    for run in (course.autograded(old, name) / RUNS_FOLDER).glob("*"):
        _move(run, course.autograded(new, name) / RUNS_FOLDER / run.name)
    shutil.rmtree(course.autograded(old, name), ignore_errors=True)
    if course.feedback(old, name).exists():  # an empty folder stands for a report that is behind
        course.feedback(new, name).mkdir(parents=True, exist_ok=True)
        shutil.rmtree(course.feedback(old, name))
    work = course.submitted(old, name)
    work.with_name(f"{name}.late.txt").unlink(missing_ok=True)
    _move(work, course.submitted(new, name))
    with suppress(OSError):  # it goes only if it is empty
        work.parent.rmdir()


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
