"""A student's folder in `submitted/`. The attempts in `.attempts/` are facts; the rest is a view.

An attempt arrives by one rename, and the folder's receipt says while the view is being exchanged.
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

from course.model.assignment import Assignment
from course.model.attempts import (
    DOCUMENTS,
    Attempt,
    FileContent,
    Receipt,
    WorkVersion,
    files_digest,
    in_order,
    work_versions,
)
from course.model.deadlines import attempt_stamp, parse_stamp
from course.model.digests import NEVER_READ, digest, handed_in_digest
from course.model.files import files_in, write_atomically
from course.model.folder import TIMESTAMP_FILE
from course.model.handed_in import Unreadable, original_of, read_cells
from course.model.policy import DeadlinePolicy
from course.store import formats
from course.store.formats import RECEIPT_FILE, RECEIPT_FORMAT, Damaged, FolderReceipt, FolderView

ATTEMPTS_FOLDER = ".attempts"
DRAFT = "submitted/.attempt.draft"
COARSEST_CLOCK_NS = 2 * 10**9  # a file changed this lately could change again with the same times
NO_WAIT = getattr(os, "O_NONBLOCK", 0)
DOCUMENT_END = re.compile("|".join(rf"\{ending}\b" for ending in DOCUMENTS), re.IGNORECASE)


def read_stamp(folder: Path | str, name: str = TIMESTAMP_FILE) -> str:
    """The text of the folder's `timestamp.txt`, or nothing if it has none."""
    try:  # without a Path, which would cost more than the reading; a pipe must not be waited for
        with os.fdopen(os.open(f"{folder}/{name}", os.O_RDONLY | NO_WAIT), "rb", 0) as file:
            return (file.read(200) or b"").decode("utf-8-sig", "replace").strip()
    except OSError:
        return ""


def write_or_remove(path: Path, text: str) -> None:
    """Writes the text, or removes the file if there is none."""
    if text:
        write_atomically(path, text)
    else:
        path.unlink(missing_ok=True)


def copy_file(source: Path, target: Path) -> None:
    """Copies a student's file. One that is never read gets a second name instead."""
    if handed_in_digest(source).startswith(NEVER_READ):
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        os.link(source, target, follow_symlinks=False)
    else:
        write_atomically(target, source.read_bytes())


def leads_out(folder: str, file: str) -> bool:
    """Whether the way from the folder to the file goes up, or through a link."""
    for part in file.replace(os.sep, "/").split("/")[:-1]:
        folder = f"{folder}/{part}"
        if part in ("", "..") or os.path.islink(folder):  # noqa: PTH114
            return True
    return False


def signature(folder: str) -> str:
    """As in git's index: nothing can write to a file and keep its change time.

    It is empty if a file changed so lately that its times prove nothing. Windows has no such time.
    """
    settled, found, pending = time.time_ns() - COARSEST_CLOCK_NS, [], [folder]
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                file = entry.stat(follow_symlinks=False)
                if file.st_ctime_ns > settled or os.name == "nt":
                    return ""
                found.append((entry.name, file.st_ino, file.st_size, file.st_ctime_ns))
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
    return digest(found)[:20]


class Submissions:
    """An assignment's folders in `submitted/`."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.limit_mb = assignment, assignment.course.grading.notebook_mb
        notebooks = [notebook.name for notebook in assignment.notebooks]
        self.recogniser = digest([notebooks, self.limit_mb])[:12]
        self.policy = DeadlinePolicy.load(assignment.course)

    def ordering_time(self, attempt: Attempt) -> datetime | None:
        """Gives the time that places an attempt. Forgiving its lateness does not move it."""
        if attempt.by_hand and attempt.stamp:
            stamped = parse_stamp(attempt.stamp, self.policy.timezone)
            return stamped and stamped.replace(tzinfo=UTC)
        clock = attempt.lms_clock or attempt.clock
        return clock and self.policy.zoned(clock)

    def content_of(self, path: Path) -> FileContent:
        """What is in a file, as far as versions of the work depend on it."""
        content = FileContent(digest=f"{NEVER_READ} 0")
        with suppress(Unreadable, PermissionError):
            content.digest = handed_in_digest(path)
            cells = read_cells(path, self.limit_mb)
            written = []
            for cell in cells:
                if text := cell.source.rstrip():
                    lines = [line.rstrip() for line in text.split("\n")]
                    written.append((cell.is_code, lines, cell.attachments))
            content.notebook = original_of(self.assignment, cells).name
            content.cells = digest(written)[:20]
            code = "\n".join(cell.source for cell in cells if cell.is_code)
            ends = [match.end() for match in DOCUMENT_END.finditer(code)]
            content.documents = sorted({code[max(end - 170, 0) : end] for end in ends[:200]})
        return content

    def describe(self, attempt: Attempt, folder: Path) -> None:
        """Gives the attempt the files that are in `folder`."""
        files = {name: path for name, path in files_in(folder).items() if name != TIMESTAMP_FILE}
        attempt.files = {name: self.content_of(path) for name, path in files.items()}
        attempt.recognised_with = self.recogniser


class StudentFolder:
    """One student's attempts, with any change by hand. Making one reads, and writes nothing.

    The methods that write need the course's lock.
    """

    def __init__(self, submissions: Submissions, student: str) -> None:
        self.submissions, self.student = submissions, student
        self.assignment = submissions.assignment
        self.place = f"{self.assignment.course.root}/submitted/{student}/{self.assignment.name}"
        self.attempts: list[Attempt] = []  # earliest first
        self.view = self.stored_view = FolderView()
        self.unsaved: dict[str, Attempt] = {}
        self.damage = ""  # names a stored file that cannot be read
        self.is_ours = True  # False for a folder that must not be written to
        try:
            self._read()
        except Damaged as error:
            self.attempts, self.damage, self.is_ours = [], str(error), False
        except (PermissionError, RecursionError):  # the grader says why
            unread = {"": FileContent(digest=NEVER_READ)}
            self.attempts = [Attempt(name="001-by-hand", by_hand=True, files=unread)]
            self.view, self.is_ours = FolderView(files=self.attempts[0].digests), False
        self.versions = work_versions(self.attempts)

    @cached_property
    def path(self) -> Path:
        """The folder."""
        return Path(self.place)

    @property
    def late_file(self) -> str:
        """Beside the folder. It tells of a late mark even where hidden files are not copied."""
        return f"{self.assignment.name}.late.txt"

    @property
    def shown_digest(self) -> str:
        """Of the files that are in view."""
        return files_digest(self.view.files or {})

    @property
    def receipt(self) -> Receipt:
        """The latest that an LMS has said about the student."""
        sent = [attempt for attempt in self.attempts if attempt.lms_id]
        email = next((one.email for one in reversed(self.attempts) if one.email), "")
        return sent[-1].model_copy(update={"email": email}) if sent else Receipt()

    def _read(self) -> None:
        if not os.path.isdir(self.place):  # noqa: PTH112
            return
        self.is_ours = not any(map(os.path.islink, (self.place, self.place.rpartition("/")[0])))
        with suppress(FileNotFoundError, NotADirectoryError):
            for name in os.listdir(f"{self.place}/{ATTEMPTS_FOLDER}"):  # noqa: PTH208
                if re.fullmatch(r"\d+-[\w-]+", name):
                    self.attempts.append(self._read_attempt(name))
        self._sort()
        path = f"{self.place}/{RECEIPT_FILE}"
        receipt = formats.load(path, FolderReceipt, RECEIPT_FORMAT) if self.attempts else None
        if receipt and receipt.format == RECEIPT_FORMAT:
            self.stored_view = FolderView(**vars(receipt))
            self.view = self.stored_view.model_copy()
        elif receipt:
            versions = work_versions(self.attempts)
            shown = [v for v in versions if receipt.counted in (one.name for one in v.attempts)]
            digests = (shown or versions)[-1].digests
            self.view = formats.upgrade_folder(receipt, self.attempts, digests)
            self.unsaved = {attempt.name: attempt for attempt in self.attempts}
        self._import()

    def _read_attempt(self, name: str) -> Attempt:
        folder = f"{self.place}/{ATTEMPTS_FOLDER}/{name}"
        attempt = formats.load(f"{folder}/{RECEIPT_FILE}", Attempt, RECEIPT_FORMAT)
        attempt = attempt or Attempt(time_doubt="the record of when it came is lost")
        is_linked = leads_out(self.place, f"{ATTEMPTS_FOLDER}/{name}/{RECEIPT_FILE}")
        if is_linked or any(leads_out(folder, file) for file in attempt.files):
            raise Damaged(f"{folder} leads to files outside itself. Delete it.")
        is_older = not attempt.name
        attempt.name = name
        if is_older:
            has_stamp = Path(folder, TIMESTAMP_FILE).exists()
            formats.upgrade_attempt(attempt, read_stamp(folder) if has_stamp else None)
        if attempt.recognised_with != self.submissions.recogniser:
            self.submissions.describe(attempt, Path(folder))
            self.unsaved[name] = attempt
        return attempt

    def _import(self) -> None:
        """The importer: what a person or nbgrader has changed in the view becomes a fact."""
        view, stamp, seen = self.view, read_stamp(self.place), signature(self.place)
        timed = next((one for one in self.attempts if one.name == view.timed), None)
        visible = view.files
        if visible is None or not seen or seen != view.signature:
            visible = {}
            for name, path in files_in(self.path).items():
                visible[name] = f"{NEVER_READ} 0"
                with suppress(PermissionError):
                    visible[name] = handed_in_digest(path)
            visible.pop(TIMESTAMP_FILE, None)
        if view.files is None and self.attempts:  # an exchange was cut short
            known = {file.digest for one in self.attempts for file in one.files.values()}
            if known.issuperset(visible.values()):
                return
        if visible != view.files:
            timed = self._take_files(visible, timed, stamp if stamp != view.stamp else None)
        elif timed and stamp != view.stamp:
            timed.stamp = stamp
            self.unsaved[timed.name] = timed
        self.view = FolderView(
            files=visible,
            stamp=stamp,
            timed=timed.name if timed else "",
            attempts=len(self.attempts),
            signature=seen,
        )

    def _take_files(
        self, visible: dict[str, str], mended: Attempt | None, stamp: str | None
    ) -> Attempt:
        """Makes the files in view an attempt. Gives the attempt whose time it has."""
        newest = max(self.attempts, key=lambda one: one.number, default=None)
        was_cut_short = len(self.attempts) > self.view.attempts
        if newest and newest.by_hand and newest.digests == visible and was_cut_short:
            attempt = newest
        else:
            attempt = Attempt(by_hand=True, stamp=stamp)
            attempt.time_doubt = read_stamp(self.path.parent, self.late_file)
            attempt.time_of = mended.name if mended and stamp is None else ""
            self.submissions.describe(attempt, self.path)
            self._enter(attempt, "by-hand")
            self.unsaved[attempt.name] = attempt
            # An empty folder is no work, and may be all that a kill left of a first attempt.
            self.is_ours &= bool(visible or newest)
        return mended if mended and attempt.time_of else attempt

    def _sort(self) -> None:
        if len(self.attempts) > 1:
            self.attempts = in_order(self.attempts, self.submissions.ordering_time)

    def _enter(self, attempt: Attempt, label: str) -> None:
        """Numbers a new attempt. It is the latest, unless its order or time says otherwise."""
        number = max((one.number for one in self.attempts), default=0) + 1
        attempt.name = f"{number:03}-{label}"
        attempt.order = attempt.order or (self.attempts[-1].order if self.attempts else "")
        attempt.first_seen = datetime.now(UTC)
        self.attempts.append(attempt)
        self._sort()

    def new_draft(self) -> Path:
        """An empty folder for the files of an attempt, to give to `add`."""
        draft = self.assignment.course.root / DRAFT
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        return draft

    def _shelve(self, attempt: Attempt, draft: Path) -> None:
        (draft / RECEIPT_FILE).write_text(formats.as_line(attempt, RECEIPT_FORMAT))
        (self.path / ATTEMPTS_FOLDER).mkdir(parents=True, exist_ok=True)
        draft.rename(self.path / ATTEMPTS_FOLDER / attempt.name)

    def add(self, attempt: Attempt, draft: Path) -> None:
        """Keeps the files in `draft` as a new attempt. Call `keep` before making the draft."""
        self.attempts = [one for one in self.attempts if one.name not in self.unsaved]
        self.unsaved, self.is_ours = {}, True
        self._enter(attempt, files_digest(attempt.digests)[:12])
        self._shelve(attempt, draft)
        self.versions = work_versions(self.attempts)

    def amend(self, attempt: Attempt) -> None:
        """Stores what has been learnt or decided about an attempt."""
        path = self.path / ATTEMPTS_FOLDER / attempt.name / RECEIPT_FILE
        write_atomically(path, formats.as_line(attempt, RECEIPT_FORMAT))
        self._sort()
        self.versions = work_versions(self.attempts)

    def set_time(self, attempt: Attempt, clock: datetime) -> None:
        """Gives an attempt its time, which no later download changes."""
        attempt = next((one for one in self.attempts if one.name == attempt.time_of), attempt)
        if attempt.order_unknown:
            attempt.order, attempt.order_unknown = clock.isoformat(), False
        if not attempt.timed_by_staff:
            attempt.lms_clock = attempt.clock
        attempt.clock, attempt.stamp, attempt.timed_by_staff = clock, None, True
        attempt.is_disputed = False
        self.amend(attempt)

    def choose(self, chosen: Attempt | None) -> None:
        """Makes this attempt count until another arrives. With None, `course.toml` decides."""
        for attempt in [one for one in self.attempts if one.chosen_among]:
            attempt.chosen_among = 0
            self.amend(attempt)
        if chosen:
            chosen.chosen_among = len(self.attempts)
            self.amend(chosen)

    def keep(self) -> None:
        """Stores the facts that reading found."""
        if not (self.is_ours and self.attempts):
            return
        for attempt in self.unsaved.values():
            if (self.path / ATTEMPTS_FOLDER / attempt.name).exists():
                self.amend(attempt)
                continue
            try:
                draft = self.new_draft()
                for name in attempt.files:
                    copy_file(self.path / name, draft / name)
                self._shelve(attempt, draft)
            except PermissionError:  # then it is graded where it lies
                self.is_ours = False
                return
            finally:
                shutil.rmtree(self.assignment.course.root / DRAFT, ignore_errors=True)
        self.unsaved = {}
        self._note(self.view)

    def _note(self, view: FolderView) -> None:
        self.view = view
        if view != self.stored_view:
            write_atomically(self.path / RECEIPT_FILE, formats.as_line(view, RECEIPT_FORMAT))
            self.stored_view = view

    def show(self, version: WorkVersion, zone: ZoneInfo) -> None:
        """Puts this version's files and time in view. Call `keep` first."""
        if not self.is_ours:
            return
        old, timed = self.view, version.timed
        stamp = attempt_stamp(timed, zone)
        if read_stamp(self.place.rpartition("/")[0], self.late_file) != timed.why_untimed:
            write_or_remove(self.path.with_name(self.late_file), timed.why_untimed)
        new = FolderView(
            files=version.digests, stamp=stamp, timed=timed.name, attempts=len(self.attempts)
        )
        if (old.files, old.stamp) == (new.files, new.stamp):
            new.signature = old.signature
            self._note(new)
            return
        self._note(old.model_copy(update={"files": None}))
        for name, path in files_in(self.path).items():
            if name not in version.files and name != TIMESTAMP_FILE:
                path.unlink()
                with suppress(OSError):  # its folder, if that is now empty
                    os.removedirs(path.parent)
        for name, file in version.files.items():
            if (old.files or {}).get(name) != file.content.digest:
                copy_file(self.path / ATTEMPTS_FOLDER / file.attempt / file.name, self.path / name)
        write_or_remove(self.path / TIMESTAMP_FILE, stamp)
        self._note(new)


def receipts_of(assignment: Assignment) -> dict[str, Receipt]:
    """The receipt of everyone who has a folder for the assignment."""
    submissions, students = Submissions(assignment), assignment.course.submitters(assignment.name)
    return {student: StudentFolder(submissions, student).receipt for student in students}


def remember_email(assignment: Assignment, student: str, email: str) -> None:
    """Notes the address that the LMS has for a student's work. It needs the course's lock."""
    folder = StudentFolder(Submissions(assignment), student)
    folder.keep()
    if folder.is_ours and folder.attempts and folder.receipt.email != email:
        folder.attempts[-1].email = email
        folder.amend(folder.attempts[-1])
