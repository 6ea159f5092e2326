"""Grading a course in a scratch folder, to see what adopting it would do."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from course.adopt.differences import Difference, differences, marks_to_confirm
from course.grade.batch import grade
from course.grade.workers import start_workers
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, TIMESTAMP_FILE, Course
from course.model.nbgrader_settings import read_settings
from course.store.gradebook import copy_gradebook, open_gradebook, upgrade_gradebook
from course.store.tables import Tables

WRITTEN_TO = ("autograded", "feedback", "submitted", SETTINGS_FILE)


@dataclass
class Preview:
    """What adopting would mean for one assignment."""

    remarks: list[str] = field(default_factory=list)  # on the source, and on marks
    compared: int = 0  # submissions that nbgrader had graded
    new: int = 0  # and those that it had not
    differences: list[Difference] = field(default_factory=list)


@contextmanager
def scratch_copy(course: Course, settings: str) -> Iterator[Course]:
    """The course with its own gradebook and results, and `settings` as its course.toml."""
    with TemporaryDirectory(prefix="course-adopt-") as folder:
        copy = Course(Path(folder).resolve())
        for path in course.root.iterdir():
            if path.name not in WRITTEN_TO and not path.name.startswith((".", "gradebook.db")):
                (copy.root / path.name).symlink_to(path)
        if (course.root / "submitted").is_dir():
            shutil.copytree(course.root / "submitted", copy.root / "submitted", symlinks=True)
        (copy.root / SETTINGS_FILE).write_text(settings, "utf-8")
        # Grading reads these to learn which answers were marked. It replaces a link, not its file.
        for pattern in ("*.ipynb", TIMESTAMP_FILE):
            for path in course.root.glob(f"autograded/*/*/{pattern}"):
                link = copy.root / path.relative_to(course.root)
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(path)
        if course.gradebook.exists():
            copy_gradebook(course.gradebook, copy.gradebook)
            upgrade_gradebook(copy.gradebook)
        yield copy


def remarks_on(assignment: Assignment) -> list[str]:
    """What `course release` would say of the assignment."""
    with start_workers(assignment, 1) as (worker,):
        proof = worker.ask("proof").result()
    faults, warnings = proof.findings(assignment, proof.handouts(assignment))
    return [*(f"To fix before its next release: {fault}" for fault in faults), *warnings]


def rehearse(course: Course, copy: Course, name: str) -> Preview:
    """Grades one assignment in `copy`. Raises CourseError if work handed in cannot be graded."""
    settings, submitters = read_settings(course.root), course.submitters(name)
    with open_gradebook(copy) as db:
        before = {student: rows.now for student, rows in Tables(db, name).read().items()}
    if not (before or submitters):
        try:
            return Preview(remarks_on(Assignment.load(copy, name, settings)))
        except CourseError as error:  # next week's draft is no reason to stop
            return Preview([f"To fix before its next release: {error}"])
    assignment = Assignment.load(copy, name, settings)
    outcome = grade(assignment)
    after = {status.student: status for status in outcome.statuses}
    for student in outcome.faults:
        raise CourseError(f"{student}: {after[student].reason}")
    found = list(differences(assignment, before, after, course.root / "autograded"))
    remarks = [*marks_to_confirm(before, after), *remarks_on(assignment)]
    return Preview(remarks, len(before), len({*submitters} - before.keys()), found)
