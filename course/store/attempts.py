"""Reads and stores one student's attempts, in `submitted/<student>/<assignment>/`.

An *attempt* is the set of files that came at one time. Each is kept in a folder of its own in
`.attempts/`. The visible files are only a *view*: a copy of the attempt that counts. When a person
or nbgrader changes the view, we *import* the change as a new attempt or a new time.

An attempt arrives by one rename, and the folder's receipt says when the view is being replaced.
So a kill loses nothing, and half a view is never taken for someone's change.
"""

import os
import re
import shutil
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

from course.format_numbers import RECEIPT_FORMAT
from course.model.assignment import Assignment
from course.model.attempts import (
    Attempt,
    FileContent,
    Receipt,
    WorkVersion,
    files_digest,
    in_order,
    work_versions,
)
from course.model.deadlines import attempt_stamp
from course.model.digests import NEVER_READ, digest, handed_in_digest
from course.model.files import files_in, write_atomically
from course.model.folder import TIMESTAMP_FILE
from course.store.folder_view import (
    RECEIPT_FILE,
    FolderView,
    copy_student_file,
    read_stamp,
    write_or_remove,
)
from course.store.formats import DamagedFile, load_record, record_as_line
from course.store.migrations.receipts import FolderReceipt, upgrade_attempt, upgrade_folder
from course.store.submissions import NO_PERMISSION, Submissions

ATTEMPTS_FOLDER = ".attempts"
ATTEMPT_NAME = re.compile(r"\d+-[\w-]+")
DRAFT_FOLDER = "submitted/.attempt.draft"
COARSEST_CLOCK_NS = 2 * 10**9  # some file systems give the same time to changes this far apart


def can_leave_folder(folder: str, file_name: str) -> bool:
    """Says whether the path from the folder to the file goes up, or through a link."""
    path = folder
    for part in file_name.replace(os.sep, "/").split("/")[:-1]:
        path = f"{path}/{part}"
        if part in ("", "..") or os.path.islink(path):  # noqa: PTH114
            return True
    return False


def folder_signature(folder: str) -> str:
    """Returns a digest of the visible files' sizes and times, or "" if those prove nothing.

    As git's index does, this relies on the change time, which no write can leave as it was.
    Windows has no such time, and a file that has just changed could change again in the same tick.
    """
    newest_trusted = time.time_ns() - COARSEST_CLOCK_NS
    files = []
    folders_left = [folder]
    while folders_left:
        with os.scandir(folders_left.pop()) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                stat = entry.stat(follow_symlinks=False)
                if stat.st_ctime_ns > newest_trusted or os.name == "nt":
                    return ""
                files.append((entry.name, stat.st_ino, stat.st_size, stat.st_ctime_ns))
                if entry.is_dir(follow_symlinks=False):
                    folders_left.append(entry.path)
    return digest(files)[:20]


def visible_digests(folder: Path) -> dict[str, str]:
    """Returns the digest of each visible file but `timestamp.txt`, by the file's name."""
    digests = {}
    for name, path in files_in(folder).items():
        if name == TIMESTAMP_FILE:
            continue
        try:
            digests[name] = handed_in_digest(path)
        except PermissionError:
            digests[name] = NO_PERMISSION
    return digests


class StudentFolder:
    """Holds one student's attempts, including any that a change to the visible files has made.

    Making one reads the folder, and writes nothing. The methods that write need the course's lock.
    """

    def __init__(self, submissions: Submissions, student: str) -> None:
        self.submissions = submissions
        self.assignment = submissions.assignment
        self.student = student
        # These paths are text, because making a Path for every student of a class is slow.
        self.parent_folder = f"{self.assignment.course.root}/submitted/{student}"
        self.path_text = f"{self.parent_folder}/{self.assignment.name}"
        self.attempts: list[Attempt] = []  # earliest first
        self.unsaved: dict[str, Attempt] = {}  # those that reading made or changed, by name
        self.view = FolderView()  # what is in the folder now
        self.stored_view = self.view  # what the folder's receipt says
        self.damage = ""  # a sentence that names a stored file which cannot be read
        self.is_writable = True  # False for a link, or a damaged, unreadable or empty folder
        try:
            self._read()
        except DamagedFile as error:
            self.attempts = []
            self.damage = str(error)
            self.is_writable = False
        except (PermissionError, RecursionError):
            # A stand-in attempt sends the folder to the grader, which says why it cannot be read.
            unread_files = {"": FileContent(digest=NEVER_READ)}
            stand_in = Attempt(name="001-by-hand", by_hand=True, files=unread_files)
            self.attempts = [stand_in]
            self.view = FolderView(files=stand_in.digests)
            self.is_writable = False
        self.versions = work_versions(self.attempts)

    @cached_property
    def path(self) -> Path:
        """Returns the folder as a Path."""
        return Path(self.path_text)

    @property
    def late_file(self) -> str:
        """Returns the name of the file that says why work with no time may be late.

        It lies next to the folder and is not hidden, so a copy without hidden files still has it.
        """
        return f"{self.assignment.name}.late.txt"

    @property
    def visible_digest(self) -> str:
        """Returns one digest of all the visible files."""
        return files_digest(self.view.files or {})

    @property
    def receipt(self) -> Receipt:
        """Returns what the LMS said about the latest upload, with the latest known address."""
        uploads = [attempt for attempt in self.attempts if attempt.lms_id]
        if not uploads:
            return Receipt()
        emails = [attempt.email for attempt in self.attempts if attempt.email]
        latest_email = emails[-1] if emails else ""
        return uploads[-1].model_copy(update={"email": latest_email})

    def attempt_path(self, name: str) -> Path:
        """Returns the folder that holds the files of the attempt with this name."""
        return self.path / ATTEMPTS_FOLDER / name

    def _attempt_named(self, name: str) -> Attempt | None:
        for attempt in self.attempts:
            if attempt.name == name:
                return attempt
        return None

    def _sort_attempts(self) -> None:
        if len(self.attempts) > 1:
            self.attempts = in_order(self.attempts, self.submissions.ordering_time)

    # Reading

    def _read(self) -> None:
        """Reads the attempts and the folder's receipt, and imports any change to the view."""
        if not os.path.isdir(self.path_text):  # noqa: PTH112
            return
        if os.path.islink(self.path_text) or os.path.islink(self.parent_folder):  # noqa: PTH114
            self.is_writable = False
        with suppress(FileNotFoundError, NotADirectoryError):
            for name in os.listdir(f"{self.path_text}/{ATTEMPTS_FOLDER}"):  # noqa: PTH208
                if ATTEMPT_NAME.fullmatch(name):
                    self.attempts.append(self._read_attempt(name))
        self._sort_attempts()
        if self.attempts:
            self._read_folder_receipt()
        self._import_view()

    def _read_attempt(self, name: str) -> Attempt:
        """Returns the attempt in this folder of `.attempts/`. Raises DamagedFile."""
        folder = f"{self.path_text}/{ATTEMPTS_FOLDER}/{name}"
        attempt = load_record(f"{folder}/{RECEIPT_FILE}", Attempt, RECEIPT_FORMAT)
        if attempt is None:
            attempt = Attempt(time_doubt="the record of when it came is lost")

        is_linked = can_leave_folder(self.path_text, f"{ATTEMPTS_FOLDER}/{name}/{RECEIPT_FILE}")
        if is_linked or any(can_leave_folder(folder, file) for file in attempt.files):
            raise DamagedFile(f"{folder} leads to files outside itself. Delete it.")

        is_format_1 = not attempt.name
        attempt.name = name
        if is_format_1:
            upgrade_attempt(attempt, Path(folder))
        if attempt.recognised_with != self.submissions.settings_digest:
            self.submissions.describe(attempt, Path(folder))
            self.unsaved[name] = attempt
        return attempt

    def _read_folder_receipt(self) -> None:
        """Reads the note of what we last put in the folder, if there is one."""
        receipt = load_record(f"{self.path_text}/{RECEIPT_FILE}", FolderReceipt, RECEIPT_FORMAT)
        if receipt is None:
            return
        if receipt.format == RECEIPT_FORMAT:
            self.stored_view = FolderView(**vars(receipt))
            self.view = self.stored_view
        else:
            self.view = upgrade_folder(receipt, self.attempts)
            self.unsaved = {attempt.name: attempt for attempt in self.attempts}

    def _import_view(self) -> None:
        """Takes changed visible files as a new attempt, and a changed timestamp as a new time."""
        noted = self.view
        stamp = read_stamp(self.path_text)
        signature = folder_signature(self.path_text)
        if noted.files is not None and signature and signature == noted.signature:
            visible = noted.files
        else:
            visible = visible_digests(self.path)

        was_being_replaced = noted.files is None and self.attempts
        if was_being_replaced and self._are_all_in_attempts(visible):
            return  # a kill left half a view, and nobody has added to it

        timed = self._attempt_named(noted.timed)
        new_stamp = stamp if stamp != noted.stamp else None
        if visible != noted.files:
            timed = self._import_files(visible, timed, new_stamp)
        elif timed and new_stamp is not None:
            timed.stamp = new_stamp
            self.unsaved[timed.name] = timed
        self.view = FolderView(
            files=visible,
            stamp=stamp,
            timed=timed.name if timed else "",
            attempts=len(self.attempts),
            signature=signature,
        )

    def _are_all_in_attempts(self, digests: dict[str, str]) -> bool:
        """Says whether some attempt has the content of each of these files."""
        known: set[str] = set()
        for attempt in self.attempts:
            known.update(attempt.digests.values())
        return known.issuperset(digests.values())

    def _import_files(
        self, visible: dict[str, str], timed: Attempt | None, new_stamp: str | None
    ) -> Attempt:
        """Makes the visible files an attempt, and returns the attempt whose time they go by.

        `timed` is the attempt whose time was in view. Files that were changed with no new stamp
        are taken as a repair of that attempt, and share its time.
        """
        newest = max(self.attempts, key=lambda attempt: attempt.number, default=None)
        # A kill may have come after the attempt was stored, and before the receipt was.
        is_receipt_behind = len(self.attempts) > self.view.attempts
        if is_receipt_behind and newest and newest.by_hand and newest.digests == visible:
            attempt = newest
        else:
            attempt = Attempt(by_hand=True, stamp=new_stamp)
            attempt.time_doubt = read_stamp(self.parent_folder, self.late_file)
            if timed and new_stamp is None:
                attempt.time_of = timed.name
            self.submissions.describe(attempt, self.path)
            self._append_attempt(attempt, "by-hand")
            self.unsaved[attempt.name] = attempt
            # An empty folder is no work, and may be all that a kill left of a first attempt.
            if not visible and newest is None:
                self.is_writable = False
        if timed and attempt.time_of:
            return timed
        return attempt

    def _append_attempt(self, attempt: Attempt, label: str) -> None:
        """Numbers a new attempt and lists it: last, unless its order or time says otherwise."""
        last_number = max((other.number for other in self.attempts), default=0)
        attempt.name = f"{last_number + 1:03}-{label}"
        if self.attempts and not attempt.order:
            attempt.order = self.attempts[-1].order
        attempt.first_seen = datetime.now(UTC)
        self.attempts.append(attempt)
        self._sort_attempts()

    # Storing attempts

    def store_unsaved(self) -> None:
        """Stores the attempts that reading made or changed, and then the folder's receipt."""
        if not (self.is_writable and self.attempts):
            return
        for attempt in self.unsaved.values():
            if self.attempt_path(attempt.name).exists():
                self.amend(attempt)
                continue
            try:
                self._store_visible_files(attempt)
            except PermissionError:  # then the work is graded where it lies
                self.is_writable = False
                return
        self.unsaved = {}
        self._save_view(self.view)

    def _store_visible_files(self, attempt: Attempt) -> None:
        """Copies the visible files into `.attempts/`, as this attempt."""
        try:
            draft = self.new_draft()
            for name in attempt.files:
                copy_student_file(self.path / name, draft / name)
            self._store_draft(attempt, draft)
        finally:
            shutil.rmtree(self.assignment.course.root / DRAFT_FOLDER, ignore_errors=True)

    def new_draft(self) -> Path:
        """Returns an empty folder in which to gather a new attempt's files."""
        draft = self.assignment.course.root / DRAFT_FOLDER
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        return draft

    def _store_draft(self, attempt: Attempt, draft: Path) -> None:
        """Adds the attempt's receipt to the draft, and moves it into `.attempts/` in one step."""
        (draft / RECEIPT_FILE).write_text(record_as_line(attempt, RECEIPT_FORMAT))
        target = self.attempt_path(attempt.name)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(target)

    def add(self, attempt: Attempt, draft: Path) -> None:
        """Stores the files in `draft` as a new attempt.

        Call `store_unsaved` before making the draft, since that uses the same draft folder.
        """
        self.attempts = [other for other in self.attempts if other.name not in self.unsaved]
        self.unsaved = {}
        self.is_writable = True
        self._append_attempt(attempt, files_digest(attempt.digests)[:12])
        self._store_draft(attempt, draft)
        self.versions = work_versions(self.attempts)

    def amend(self, attempt: Attempt) -> None:
        """Rewrites the receipt of a stored attempt, after its fields have been changed."""
        path = self.attempt_path(attempt.name) / RECEIPT_FILE
        write_atomically(path, record_as_line(attempt, RECEIPT_FORMAT))
        self._sort_attempts()
        self.versions = work_versions(self.attempts)

    def set_time(self, attempt: Attempt, clock: datetime) -> None:
        """Stores the time that staff give an attempt. No later download changes it."""
        # A repair shares the time of the attempt that it repairs, so the time is kept there.
        timed = self._attempt_named(attempt.time_of) or attempt
        if timed.order_unknown:
            timed.order = clock.isoformat()
            timed.order_unknown = False
        if not timed.timed_by_staff:
            timed.lms_clock = timed.clock
        timed.clock = clock
        timed.stamp = None
        timed.timed_by_staff = True
        timed.is_disputed = False
        self.amend(timed)

    def choose(self, chosen: Attempt | None) -> None:
        """Makes this attempt count until another arrives. With None, `course.toml` decides."""
        chosen_before = [attempt for attempt in self.attempts if attempt.chosen_among]
        for attempt in chosen_before:
            attempt.chosen_among = 0
            self.amend(attempt)
        if chosen:
            chosen.chosen_among = len(self.attempts)
            self.amend(chosen)

    # Writing the view

    def write_view(self, version: WorkVersion, zone: ZoneInfo) -> None:
        """Makes this version's files and time the visible ones. Call `store_unsaved` first."""
        if not self.is_writable:
            return
        timed = version.timed_attempt
        if read_stamp(self.parent_folder, self.late_file) != timed.sign_of_lateness:
            write_or_remove(Path(self.parent_folder, self.late_file), timed.sign_of_lateness)

        old = self.view
        new = FolderView(
            files=version.digests,
            stamp=attempt_stamp(timed, zone),
            timed=timed.name,
            attempts=len(self.attempts),
        )
        if old.files == new.files and old.stamp == new.stamp:
            new.signature = old.signature
        else:
            # Until the last step, the receipt says that the files are being replaced.
            self._save_view(old.model_copy(update={"files": None}))
            self._replace_visible_files(old.files or {}, version)
            write_or_remove(self.path / TIMESTAMP_FILE, new.stamp)
        self._save_view(new)

    def _replace_visible_files(self, old_digests: dict[str, str], version: WorkVersion) -> None:
        """Removes the files that the version lacks, and copies in those that differ."""
        for name, path in files_in(self.path).items():
            if name not in version.files and name != TIMESTAMP_FILE:
                path.unlink()
                with suppress(OSError):  # its folder goes only if it is now empty
                    os.removedirs(path.parent)
        for name, file in version.files.items():
            if old_digests.get(name) != file.content.digest:
                copy_student_file(self.attempt_path(file.attempt) / file.name, self.path / name)

    def _save_view(self, view: FolderView) -> None:
        """Notes what is now visible, and writes the folder's receipt if it says otherwise."""
        self.view = view
        if view != self.stored_view:
            write_atomically(self.path / RECEIPT_FILE, record_as_line(view, RECEIPT_FORMAT))
            self.stored_view = view


def receipts_of(assignment: Assignment) -> dict[str, Receipt]:
    """Returns what the LMS last said about each student who has a folder for the assignment."""
    submissions = Submissions(assignment)
    students = assignment.course.submitters(assignment.name)
    return {student: StudentFolder(submissions, student).receipt for student in students}


def remember_email(assignment: Assignment, student: str, email: str) -> None:
    """Stores the address that the LMS has for a student's work. It needs the course's lock."""
    folder = StudentFolder(Submissions(assignment), student)
    folder.store_unsaved()
    if folder.is_writable and folder.attempts and folder.receipt.email != email:
        latest = folder.attempts[-1]
        latest.email = email
        folder.amend(latest)
