"""Stores a student's uploads as attempts, and lets staff choose the attempt that counts.

An upload is the files that were handed in at one time, as an LMS's download has them. An attempt
is the copy in the student's folder in `submitted/`. Collecting the same upload again adds no
attempt, but it can add to what is known about one.
"""

import shutil
from collections.abc import Iterable
from pathlib import Path

from course.collect.unpack import unpack_upload
from course.collect.worksheet_times import WorksheetEvidence, is_known_to_be_after
from course.lms.base import CollectRemark, Upload
from course.model.assignment import Assignment
from course.model.attempts import Attempt
from course.model.digests import handed_in_digest
from course.model.errors import CourseError
from course.model.files import files_in
from course.model.folder import EXCHANGE_SECRET
from course.store.attempts import StudentFolder
from course.store.record import ClassRecord

STALE_TIME = "the worksheet gives the time of an earlier attempt"


def store_uploads(
    folder: StudentFolder, uploads: Iterable[Upload], remarks: list[CollectRemark]
) -> bool:
    """Stores the uploads that are new, and what is new about the rest. Returns whether any is.

    What the instructor should know is appended to `remarks`.
    """
    # Files that someone has put into the folder by hand are stored first.
    folder.store_unsaved()
    if not folder.is_writable and (folder.damage or folder.attempts[-1].files):
        reason = folder.damage or f"{folder.path_text} is a link, or cannot be opened."
        remarks.append(CollectRemark(folder.student, f"Not collected. {reason}"))
        return False

    before = [attempt.model_copy() for attempt in folder.attempts]
    for upload in sorted(uploads, key=lambda upload: upload.order):
        draft = folder.new_draft()
        try:
            remarks += unpack_upload(upload, draft)
            remarks += _store_upload(folder, upload, draft)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    staff_had_chosen = any(attempt.chosen_among == len(before) for attempt in before)
    if staff_had_chosen and len(folder.attempts) > len(before):
        remark = "A new attempt replaces the one that you chose."
        remarks.append(CollectRemark(folder.student, remark))
    if folder.versions:
        remarks += _remarks_on_latest_version(folder)
    return folder.attempts != before


def _store_upload(folder: StudentFolder, upload: Upload, draft: Path) -> list[CollectRemark]:
    """Adds the upload as an attempt, or updates the attempt that has its files.

    The files have been unpacked into the temporary folder `draft`. Returns a remark if the upload
    is not the student's latest work.
    """
    incoming = Attempt.model_validate(vars(upload) | {"files": {}})
    digests = {name: handed_in_digest(path) for name, path in files_in(draft).items()}
    same_files = _find_attempt_with_files(folder, digests, incoming.order)
    if same_files is None and not digests:
        return []

    evidence = WorksheetEvidence(incoming, same_files, folder.attempts)
    remark = ""
    if same_files is not None and not evidence.is_return_to_earlier_files:
        _update_attempt(folder, same_files, incoming, evidence)
        if not incoming.lms_time and same_files is not folder.attempts[-1]:
            remark = "Collected before. The work that came after it stays."
    else:
        _add_attempt(folder, incoming, draft, evidence)
        if incoming is not folder.attempts[-1]:
            remark = "Kept. The work that came after it stays."

    if evidence.proves_latest:
        for attempt in evidence.attempts_to_compare:
            if attempt.is_disputed:
                attempt.is_disputed = False
                folder.amend(attempt)
    if remark:
        return [CollectRemark(upload.files[0].file.path, remark)]
    return []


def _find_attempt_with_files(
    folder: StudentFolder, digests: dict[str, str], order: str
) -> Attempt | None:
    """Returns the latest collected attempt that has these files, and any `order` given."""
    for attempt in reversed(folder.attempts):
        has_order = not order or attempt.order == order
        if not attempt.by_hand and has_order and attempt.digests == digests:
            return attempt
    return None


def _add_attempt(
    folder: StudentFolder, attempt: Attempt, draft: Path, evidence: WorksheetEvidence
) -> None:
    """Stores a new attempt with the files in `draft`. A time that belongs to others is dropped."""
    if evidence.is_time_stale:
        attempt.clock = None
        attempt.unread_time = ""
        attempt.time_doubt = STALE_TIME
    attempt.is_disputed = evidence.leaves_disputed(attempt)
    folder.submissions.describe(attempt, draft)
    folder.add(attempt, draft)


def _update_attempt(
    folder: StudentFolder, stored: Attempt, incoming: Attempt, evidence: WorksheetEvidence
) -> None:
    """Updates an attempt whose files have come again.

    A new download can change its late mark, and a worksheet can add or correct its time.
    """
    before = stored.model_copy()
    stored.late = incoming.late
    stored.login = incoming.login
    if incoming.on_time:
        stored.on_time = True
    if _should_replace_time(stored, incoming, evidence):
        stored.clock = incoming.clock
        stored.unread_time = incoming.unread_time
    if (
        evidence.attempts_to_compare
        and evidence.is_new_time
        and stored.listed_time != incoming.lms_time
    ):
        stored.relisted_time = incoming.lms_time
    stored.is_disputed = evidence.leaves_disputed(stored)
    if stored != before:
        folder.amend(stored)


def _should_replace_time(stored: Attempt, incoming: Attempt, evidence: WorksheetEvidence) -> bool:
    """Tells whether a stored attempt's time is replaced by the one that its files now come with."""
    if not incoming.lms_time or evidence.is_time_stale or stored.timed_by_staff:
        return False
    if stored.clock is None:
        return True
    # Work that is sent again keeps its first time, unless that could be the previous attempt's.
    earlier = [
        attempt for attempt in evidence.attempts_to_compare if attempt.number < stored.number
    ]
    if not earlier or is_known_to_be_after(stored.lms_time, earlier[-1].lms_time):
        return False
    return is_known_to_be_after(incoming.lms_time, stored.lms_time)


def _remarks_on_latest_version(folder: StudentFolder) -> list[CollectRemark]:
    """Lists the student's unexpected files, and the notebooks that their latest attempt lacks."""
    version = folder.versions[-1]
    remarks = []
    expected = {EXCHANGE_SECRET, *folder.assignment.edited_by_students}
    for name in sorted(version.others.keys() - expected):
        remark = "Kept, but it cannot be read as one of the notebooks."
        remarks.append(CollectRemark(f"{folder.student}: {name}", remark))
    latest_attempt = version.attempts[-1]
    for name, copies in version.notebooks.items():
        if copies[0].attempt != latest_attempt.name:
            remark = "Taken from an earlier attempt."
            remarks.append(CollectRemark(f"{folder.student}: {name}.ipynb", remark))
    return remarks


def use_attempt(assignment: Assignment, student: str, number: int | None) -> None:
    """Makes the student's attempt of this number count, with its time, until another arrives.

    With no number, `course.toml` decides again. Raises CourseError if there is no such attempt.
    """
    with assignment.course.lock():
        record = ClassRecord(assignment)
        folder = record.open_folder(student)
        chosen = None
        if number is not None:
            chosen = _find_attempt_to_count(folder, student, number)
        folder.choose(chosen)
        record.sync([student])


def _find_attempt_to_count(folder: StudentFolder, student: str, number: int) -> Attempt:
    """Returns the attempt of this number. Raises CourseError unless it has work to grade."""
    attempts = {attempt.number: attempt for attempt in folder.attempts}
    if number not in attempts:
        numbers = ", ".join(str(other) for other in attempts)
        raise CourseError(f"'{student}' has no attempt {number}. Theirs are: {numbers}.")
    for version in folder.versions:
        if version.notebooks and attempts[number] in version.attempts:
            return attempts[number]
    raise CourseError(f"Attempt {number} of '{student}' holds none of the notebooks.")
