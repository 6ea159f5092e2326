"""Settling a student who needs a person."""

import asyncio
import sys

from course.collect.attempts import AttemptHistory
from course.collect.best import EarnedPoints
from course.collect.dates import record_time
from course.grade.scores import store
from course.gradebook.database import Database, transaction
from course.gradebook.entries import Entry, read_entries
from course.gradebook.layout import register
from course.gradebook.marks import set_flag, set_score
from course.lms.dates import read_clock
from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.policy import DeadlinePolicy
from course.model.status import StudentStatus
from course.records import Result
from course.review.marks import Clash
from course.submissions.receipt import attempt_number

CANNOT = "That cannot be done to this submission."


def entry_version(entry: Entry | None) -> str:
    """Changes with anything that a decision about the entry rested on."""
    return digest([entry and (entry.digests, sorted(entry.flagged), sorted(entry.marks.items()))])


def check_unchanged(db: Database, status: StudentStatus, version: str) -> Entry | None:
    """The student's entry. Raises Clash unless it is still at `version`."""
    entry = read_entries(db, status.assignment.name, status.student).get(status.student)
    if entry_version(entry) != version:
        raise Clash("This submission changed while you had it open. Look again, then decide.")
    return entry


def clear_flag(db: Database, status: StudentStatus, version: str, notebook: str) -> None:
    """Releases a grade that a flag held back. Raises Clash, or CourseError if there is no flag."""
    with transaction(db):
        entry = check_unchanged(db, status, version)
        if not (entry and notebook in entry.flagged):
            raise CourseError(CANNOT)
        set_flag(db, entry, notebook, False)


def can_be_zeroed(status: StudentStatus, notebook: str) -> bool:
    """Only a notebook that nobody can read."""
    if not status.handed_in:
        return True
    outline = status.outline
    return bool(outline and notebook not in outline.work.answers and not outline.noted("fault"))


def give_zero(db: Database, status: StudentStatus, version: str, notebook: str) -> None:
    """For whatever is unscored in an unread notebook, or in all where nothing was handed in.

    These zeros lapse when work arrives. Raises Clash, or CourseError if there is work to read.
    """
    assignment, student = status.assignment, status.student
    if not can_be_zeroed(status, notebook):
        raise CourseError(CANNOT)
    layout = register(db, assignment)
    with transaction(db):
        check_unchanged(db, status, version)
        if not status.handed_in:
            store(
                db, assignment, layout, student, Result(submission_digest="", tests_digest=""), []
            )
        entry = read_entries(db, assignment.name, student)[student]
        for (name, _), mark in entry.marks.items():
            if mark.score is None and (name == notebook or not status.handed_in):
                set_score(db, mark._replace(extra_credit=None), 0)


def set_time(status: StudentStatus, typed: str) -> None:
    """Records when the work came in, typed in the course's time zone. Raises CourseError."""
    assignment, course = status.assignment, status.assignment.course
    if not (status.handed_in and status.lateness.undecided):
        raise CourseError(CANNOT)
    zone = DeadlinePolicy.load(course).timezone
    clock = read_clock(typed, zone)
    with course.lock():
        history = AttemptHistory(assignment, status.student, EarnedPoints(assignment).earned_by)
        counted = history.receipt.counted
        if why_not := record_time(history, counted and str(attempt_number(counted)), clock, zone):
            raise CourseError(why_not)


async def run_grader(assignment: Assignment) -> None:
    """`course grade`, in a process of its own. Raises CourseError with its words if it fails."""
    grader = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "course", "grade", "--", assignment.name),
        cwd=assignment.course.root,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    _, complaint = await grader.communicate()
    if grader.returncode:
        raise CourseError(complaint.decode(errors="replace"))
