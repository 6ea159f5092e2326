"""Uploads become attempts, and staff choose among them."""

import shutil
from collections.abc import Iterable

from course.collect.unpack import Remarks, unpack
from course.collect.worksheet_times import Listing, is_after
from course.lms.base import Upload
from course.model.assignment import Assignment
from course.model.attempts import Attempt
from course.model.digests import handed_in_digest
from course.model.errors import CourseError
from course.model.files import files_in
from course.model.folder import EXCHANGE_SECRET
from course.store.attempts import StudentFolder
from course.store.record import ClassRecord

STALE_TIME = "the worksheet gives the time of an earlier attempt"


def add_uploads(folder: StudentFolder, uploads: Iterable[Upload], remarks: Remarks) -> bool:
    """Keeps those that are new, and what is new about the rest. True if anything is."""
    folder.keep()
    if not folder.is_ours and (folder.damage or folder.attempts[-1].files):
        why = folder.damage or f"{folder.place} is a link, or cannot be opened."
        remarks.append((folder.student, f"Not collected. {why}"))
        return False
    before = [attempt.model_copy() for attempt in folder.attempts]
    for upload in sorted(uploads, key=lambda upload: upload.order):
        _add(folder, upload, remarks)
    count = len(folder.attempts)
    if any(attempt.chosen_among == len(before) < count for attempt in before):
        remarks.append((folder.student, "A new attempt replaces the one that you chose."))
    if folder.versions:
        remarks += _remarks_on_latest(folder)
    return folder.attempts != before


def _add(folder: StudentFolder, upload: Upload, remarks: Remarks) -> None:
    new, draft = Attempt.model_validate(vars(upload) | {"files": {}}), folder.new_draft()
    try:
        remarks += unpack(upload, draft)
        digests = {name: handed_in_digest(path) for name, path in files_in(draft).items()}
        sent = [attempt for attempt in folder.attempts if not attempt.by_hand]
        same = [one for one in sent if one.digests == digests and new.order in ("", one.order)]
        if not (same or digests):
            return
        listing = Listing(new, same[-1] if same else None, folder.attempts)
        if same and not listing.is_sent_again:
            _learn(folder, same[-1], new, listing)
            if not new.lms_time and same[-1] is not folder.attempts[-1]:
                reason = "Collected before. The work that came after it stays."
                remarks.append((upload.files[0][1].path, reason))
        else:
            if listing.is_stale:
                new.clock = None
                new.unread_time = ""
                new.time_doubt = STALE_TIME
            new.is_disputed = listing.disputes(new)
            folder.submissions.describe(new, draft)
            folder.add(new, draft)
            if new is not folder.attempts[-1]:
                reason = "Kept. The work that came after it stays."
                remarks.append((upload.files[0][1].path, reason))
        for attempt in listing.peers:
            if listing.is_latest and attempt.is_disputed:
                attempt.is_disputed = False
                folder.amend(attempt)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _learn(folder: StudentFolder, known: Attempt, new: Attempt, listing: Listing) -> None:
    """A new download can change the late mark, and a worksheet can add or correct the time."""
    before = known.model_copy()
    known.late, known.login = new.late, new.login
    known.on_time |= new.on_time
    # Work that is sent again keeps its first time, unless that could be the previous attempt's.
    earlier = [one for one in listing.peers if one.number < known.number]
    is_unproven = bool(earlier) and not is_after(known.lms_time, earlier[-1].lms_time)
    is_better = known.clock is None or (is_unproven and is_after(new.lms_time, known.lms_time))
    if new.lms_time and is_better and not (listing.is_stale or known.timed_by_staff):
        known.clock, known.unread_time = new.clock, new.unread_time
    if listing.peers and listing.is_new_time and known.listed_time != new.lms_time:
        known.relisted_time = new.lms_time
    known.is_disputed = listing.disputes(known)
    if known != before:
        folder.amend(known)


def _remarks_on_latest(folder: StudentFolder) -> Remarks:
    version, remarks = folder.versions[-1], []
    expected = {EXCHANGE_SECRET, *folder.assignment.edited_by_students}
    for name in sorted(version.others.keys() - expected):
        remarks.append(
            (f"{folder.student}: {name}", "Kept, but it cannot be read as one of the notebooks.")
        )
    for name, copies in version.notebooks.items():
        if copies[0].attempt != version.attempts[-1].name:
            remarks.append((f"{folder.student}: {name}.ipynb", "Taken from an earlier attempt."))
    return remarks


def use_attempt(assignment: Assignment, student: str, number: int | None) -> None:
    """Makes that attempt count, with its time, until another arrives.

    With no number, `course.toml` decides again. Raises CourseError if there is no such attempt.
    """
    with assignment.course.lock():
        record = ClassRecord(assignment)
        folder = record.open_folder(student)
        attempts = {attempt.number: attempt for attempt in folder.attempts}
        if number is not None and number not in attempts:
            numbers = ", ".join(map(str, attempts))
            raise CourseError(f"'{student}' has no attempt {number}. Theirs are: {numbers}.")
        chosen = None if number is None else attempts[number]
        if chosen and not any(chosen in one.attempts for one in folder.versions if one.notebooks):
            raise CourseError(f"Attempt {number} of '{student}' holds none of the notebooks.")
        folder.choose(chosen)
        record.sync([student])
