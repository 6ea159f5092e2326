"""Collecting a whole download."""

import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from course.collect.archive import DownloadedFile, leads_out, open_download
from course.collect.attempts import SCRATCH, AttemptHistory
from course.collect.best import EarnedPoints
from course.collect.clock import stamp_of
from course.collect.groups import read_groups_file, store_groups
from course.collect.layouts import (
    BRIGHTSPACE,
    CANVAS,
    EXCHANGE,
    MOODLE,
    Sender,
    matches,
    recognise,
    sort_by_sender,
)
from course.collect.roster import apply_roster, ask_for_groups, learn_from_worksheet
from course.collect.sheet import read_sheet
from course.collect.students import receipts_of, student_ids
from course.collect.unpack import Remarks
from course.gradebook.database import open_gradebook, transaction
from course.gradebook.entries import read_names
from course.gradebook.people import add_student
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import TIMESTAMP_FILE
from course.model.groups import Groups
from course.model.policy import DeadlinePolicy
from course.submissions.identify import identify, other_assignments
from course.submissions.times import why_untimed


@dataclass
class Collected:
    """What came of a download. Students are given by their ids."""

    lms: str  # empty for a plain folder or zip
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    remarks: Remarks = field(default_factory=list)
    untimed: list[str] = field(default_factory=list)  # with no time, and no sign of being late
    time_wanted: dict[str, str] = field(default_factory=dict)  # why their time is unknown
    advice: list[str] = field(default_factory=list)


def collect(
    assignment: Assignment, path: Path, roster: Path | None = None, groups: Path | None = None
) -> Collected:
    """Put the work in the zip or folder at `path` into `submitted/`.

    `roster` is the LMS's gradebook file, and `groups` a CSV of who is in which group.
    Raises CourseError if any of the three cannot be used; a single bad file is only listed.
    """
    course, submitted = assignment.course, assignment.course.root / "submitted"
    if submitted.resolve().is_relative_to(path.resolve()) or path.resolve().is_relative_to(
        submitted
    ):
        raise CourseError("Name the download itself, and keep it outside submitted/.")
    DeadlinePolicy.load(course)  # a bad setting stops the run before it changes anything
    groups_table = read_groups_file(groups) if groups else None
    with open_download(path) as items, course.lock(), open_gradebook(course) as db:
        lms, wrapper = recognise(items, (path.stem, assignment.name), read_names(db))
        found = matches(lms, items, wrapper)
        placed = {item.path for _, item in found}
        if lms == EXCHANGE:
            found = [
                (match, item) for match, item in found if match["assignment"] == assignment.name
            ]
        if not found:
            raise CourseError(
                f"{path.name} holds no submissions. It should be a download from Canvas, Moodle, "
                "Blackboard or Brightspace, or have one folder for each student."
            )
        senders = sort_by_sender(lms, found)
        _check_assignment(assignment, senders)
        sheet = read_sheet(roster, lms) if roster else None
        absent = apply_roster(sheet, lms, senders) if sheet else {}
        if groups_table and lms == CANVAS:
            store_groups(assignment, groups_table)
        with transaction(db):
            ids = student_ids(db, assignment, lms, senders | absent)
            for key, sender in (senders | absent).items():
                add_student(db, ids[key], sender.name, sender.email, rename=bool(sheet))
        if lms == CANVAS:  # which may file a group's work under another member than last time
            holders = Groups.load(course, assignment.name).holders
            ids = {key: holders.get(student, student) for key, student in ids.items()}

        placed |= {f"{wrapper}index.html"} if lms == BRIGHTSPACE else set()
        outcome = Collected(
            lms, remarks=[_left_out(one) for one in items if one.path not in placed]
        )
        if lms == EXCHANGE and path.is_dir():
            outcome.remarks += _sent_by_others(path, found)
        _collect_each(assignment, [(ids[key], one) for key, one in senders.items()], outcome)
        if groups_table and not store_groups(assignment, groups_table):
            outcome.advice.append(f"No group in {groups_table.path.name} has handed anything in.")
        if sheet and lms == MOODLE:
            learn_from_worksheet(assignment, sheet)
        elif sheet:
            outcome.advice += ask_for_groups(assignment, sheet, receipts_of(assignment))
    return outcome


def _left_out(item: DownloadedFile) -> tuple[str, str]:
    reason = item.refusal if leads_out(item.path) else "Its name does not say whose it is."
    return item.path, f"Left out. {reason}"


def _sent_by_others(inbound: Path, found: list[tuple[re.Match[str], DownloadedFile]]) -> Remarks:
    """Anyone can put any id in a folder's name. nbgrader's own `collect` warns of this too."""
    remarks = []
    claims = {
        item.path.removesuffix(match["file"] or TIMESTAMP_FILE): match["id"]
        for match, item in found
    }
    for folder, student in claims.items():
        with suppress(KeyError, OSError, NotImplementedError):  # the system cannot name an owner
            if (owner := (inbound / folder).owner()) != student:
                remark = f"Collected for {student}, but the user {owner} made this folder."
                remarks.append((folder, remark))
    return remarks


def _collect_each(
    assignment: Assignment, senders: list[tuple[str, Sender]], outcome: Collected
) -> None:
    zone, earned = DeadlinePolicy.load(assignment.course).timezone, EarnedPoints(assignment)
    try:
        for student, sender in senders:
            for attempt in sender.attempts.values():
                if clock := attempt.receipt.clock:
                    attempt.receipt.stamp = stamp_of(clock, zone)
            history = AttemptHistory(assignment, student, earned.earned_by)
            changed = history.collect(sender.attempts.values())
            outcome.remarks += history.remarks
            if not history.folder.exists():
                outcome.remarks.append((student, "No file of theirs could be collected."))
                continue
            (outcome.changed if changed else outcome.unchanged).append(student)
            if (history.folder / TIMESTAMP_FILE).exists():
                continue
            if why := why_untimed(history.receipt):
                outcome.time_wanted[student] = why
            elif outcome.lms != CANVAS:
                outcome.untimed.append(student)
    except OSError as error:
        raise CourseError(
            f"Collecting stopped: {error}. Put that right and run it again."
        ) from None
    finally:
        shutil.rmtree(assignment.course.root / SCRATCH, ignore_errors=True)


def _check_assignment(assignment: Assignment, senders: dict[str, Sender]) -> None:
    """Stops last week's download before it becomes everyone's latest attempt."""
    notebooks = (
        [
            item
            for one in sender.attempts.values()
            for _, item in one.files
            if item.path.endswith(".ipynb")
        ]
        for sender in senders.values()
    )
    with TemporaryDirectory() as folder:
        for number, items in enumerate(islice(filter(None, notebooks), 10)):
            with suppress(CourseError):
                Path(folder, f"{number}.ipynb").write_bytes(items[0].read())
        samples = list(Path(folder).iterdir())
        if len(samples) < 2 or any(identify(assignment, path) for path in samples):
            return
        for other in other_assignments(assignment):
            if all(identify(other, path) for path in samples):
                raise CourseError(f"This is work for '{other.name}', not for '{assignment.name}'.")
