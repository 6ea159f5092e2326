"""Grades a temporary copy of an nbgrader course, to show what `course adopt` would change."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from course.adopt.differences import (
    ScoreDifference,
    describe_marks_to_confirm,
    find_score_differences,
)
from course.grade.batch import grade
from course.grade.workers import start_workers
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, TIMESTAMP_FILE, Course
from course.model.nbgrader_settings import read_settings
from course.store.gradebook import copy_gradebook, open_gradebook, upgrade_gradebook
from course.store.tables import Tables

# The copy needs its own of these, and of the gradebook. It links to everything else.
NOT_LINKED = ("autograded", "feedback", "submitted", SETTINGS_FILE)


@dataclass
class Preview:
    """Says what adopting the course would mean for one assignment."""

    remarks: list[str] = field(default_factory=list)  # on the source notebooks, and on marks
    compared: int = 0  # the number of submissions that nbgrader had graded
    new: int = 0  # the number that it had not
    differences: list[ScoreDifference] = field(default_factory=list)


def link_read_only_entries(course: Course, copy: Course) -> None:
    """Links the copy to each file and folder of the course that grading does not write to."""
    for path in course.root.iterdir():
        if path.name in NOT_LINKED or path.name.startswith((".", "gradebook.db")):
            continue
        (copy.root / path.name).symlink_to(path)


def link_autograded_files(course: Course, copy: Course) -> None:
    """Links the copy to the notebooks that nbgrader graded, which show what TAs gave marks for.

    When grading writes one of them, it replaces the link and leaves the course's file as it is.
    """
    for pattern in ("*.ipynb", TIMESTAMP_FILE):
        for path in course.root.glob(f"autograded/*/*/{pattern}"):
            link = copy.root / path.relative_to(course.root)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)


@contextmanager
def scratch_copy(course: Course, settings: str) -> Iterator[Course]:
    """Yields a temporary copy of the course to grade in, with `settings` as its course.toml."""
    with TemporaryDirectory(prefix="course-adopt-") as folder:
        copy = Course(Path(folder).resolve())
        link_read_only_entries(course, copy)
        submitted = course.root / "submitted"
        if submitted.is_dir():
            shutil.copytree(submitted, copy.root / "submitted", symlinks=True)
        (copy.root / SETTINGS_FILE).write_text(settings, "utf-8")
        link_autograded_files(course, copy)
        if course.gradebook.exists():
            copy_gradebook(course.gradebook, copy.gradebook)
            upgrade_gradebook(copy.gradebook)
        yield copy


def remarks_on_source(assignment: Assignment) -> list[str]:
    """Returns the faults and warnings that `course release` would find in the assignment."""
    with start_workers(assignment, 1) as (worker,):
        # A *proof* holds what a release learns by running the assignment's code.
        proof = worker.ask("proof").result()
    faults, warnings = proof.findings(assignment, proof.handouts(assignment))
    remarks = [f"To fix before its next release: {fault}" for fault in faults]
    return [*remarks, *warnings]


def rehearse(course: Course, copy: Course, name: str) -> Preview:
    """Grades the assignment `name` in the course's `copy`, and compares the scores with nbgrader's.

    Raises CourseError if work has been handed in and cannot be graded.
    """
    settings = read_settings(course.root)
    submitters = course.submitters(name)
    with open_gradebook(copy) as db:
        rows_by_student = Tables(db, name).read()
    # `now` is what nbgrader's tables hold, which is read before grading changes it.
    nbgrader_rows = {student: rows.now for student, rows in rows_by_student.items()}

    if not nbgrader_rows and not submitters:
        try:
            assignment = Assignment.load(copy, name, settings)
            return Preview(remarks=remarks_on_source(assignment))
        except CourseError as error:  # a draft of next week's assignment is no reason to stop
            return Preview(remarks=[f"To fix before its next release: {error}"])

    assignment = Assignment.load(copy, name, settings)
    outcome = grade(assignment)
    statuses = {status.student: status for status in outcome.statuses}
    if outcome.faults:  # the students on whose work the grader failed
        student = outcome.faults[0]
        raise CourseError(f"{student}: {statuses[student].reason}")

    autograded = course.root / "autograded"
    differences = list(find_score_differences(assignment, nbgrader_rows, statuses, autograded))
    remarks = list(describe_marks_to_confirm(nbgrader_rows, statuses))
    remarks += remarks_on_source(assignment)
    new_submitters = set(submitters) - nbgrader_rows.keys()
    return Preview(
        remarks=remarks,
        compared=len(nbgrader_rows),
        new=len(new_submitters),
        differences=differences,
    )
