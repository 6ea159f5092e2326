"""One student's folder. Every attempt is kept in `.attempts/`; the one that counts is in view.

An attempt arrives by one rename, and the receipt says while files are being exchanged. So after
a kill nothing is lost, and the next run sees what is left to do.
"""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from course.collect.unpack import Remarks, free_path, unpack
from course.collect.versions import AttemptReader, Snapshot, versions_of
from course.lms.base import Upload
from course.lms.brightspace import Brightspace
from course.lms.dates import stamp_of
from course.model.assignment import Assignment
from course.model.digests import digest, file_digest
from course.model.files import files_in, is_plain_file, write_atomically
from course.model.folder import EXCHANGE_SECRET, TIMESTAMP_FILE
from course.release.side_files import edited_by_students
from course.submissions.receipt import ATTEMPTS_FOLDER, Earned, Receipt, attempt_number
from course.submissions.times import attempt_stamp, read_stamp

EarnedBy = Callable[[str], Earned | None]  # what a student's work in view has earned

SCRATCH = "submitted/.collecting"
VIEW_ONLY = ("email", "counted", "attempts", "versions", "picked", "unordered")


class AttemptHistory:
    """A student's attempts at an assignment. Use it once, while holding the course's lock."""

    def __init__(self, assignment: Assignment, student: str, earned_by: EarnedBy) -> None:
        self.student, self.earned_by, self.reader = student, earned_by, AttemptReader(assignment)
        self.folder = assignment.course.submitted(student, assignment.name)
        self.scratch = assignment.course.root / SCRATCH
        self.receipt = Receipt.load(self.folder)
        self.remarks: Remarks = []
        self._is_kept = False

    def attempts(self) -> list[Path]:
        """Earliest first: in the LMS's order, and then in the order they were collected."""
        folders = (self.folder / ATTEMPTS_FOLDER).glob("[0-9]*-*")
        return sorted(folders, key=lambda folder: (Receipt.load(folder).order, folder.name))

    def snapshots(self) -> list[Snapshot]:
        """The work as it stood after each attempt."""
        return self.reader.snapshots(self.attempts())

    def collect(self, arrivals: Iterable[Upload], zone: ZoneInfo) -> bool:
        """Add the attempts that are new, and put the latest in view. True if anything changed."""
        old = self.receipt.model_copy(deep=True)
        for attempt in sorted(arrivals, key=lambda attempt: attempt.order):
            self._add(attempt, zone)
        if not self.attempts():
            return False
        self._remark_on(self.show())
        if old.picked and not self.receipt.picked:
            self.remarks.append((self.student, "A new attempt replaces the one that you chose."))
        # A receipt from before versions were listed gains them, which is no change of the work.
        ignored = set() if old.versions else {"versions"}
        return self.receipt.model_dump(exclude=ignored) != old.model_dump(exclude=ignored)

    def set_time(self, attempt: Path, clock: datetime, stamp: str) -> None:
        """Give an attempt its time. Call `show` afterwards."""
        receipt = Receipt.load(attempt)
        if receipt.unread_time and receipt.lms == Brightspace.name:
            receipt.order = clock.isoformat()
        receipt.clock, receipt.stamp, receipt.unread_time = clock, stamp, ""
        receipt.save(attempt)
        (attempt / TIMESTAMP_FILE).unlink(missing_ok=True)
        if attempt.name == self.receipt.counted:
            self._replace_time(attempt)
            self.receipt.stamp = stamp

    def show(self, work: str | None = None, picked: bool = False) -> Snapshot:
        """Put in view, with its time, the version whose digest is `work`.

        By default the version in view stays, unless attempts have arrived: then it is the latest.
        """
        if work or [path.name for path in self.attempts()] != self.receipt.attempts:
            self.keep_view()
        old, snapshots = self.receipt, self.snapshots()
        names, versions = [one.attempt.name for one in snapshots], versions_of(snapshots)
        earned = {version.work: version.earned for version in old.versions}
        for version in versions:
            version.earned = earned.get(version.work)
        was = next((one.work for one in snapshots if one.attempt.name == old.counted), None)
        if was and work is None and names == old.attempts:
            work, picked = was, old.picked
        version = next((one for one in versions if one.work == work), versions[-1])
        snapshot = next(one for one in reversed(snapshots) if one.work == version.work)
        counted = self.folder / ATTEMPTS_FOLDER / version.attempt
        new = self._receipt_for(counted, [one.attempt for one in snapshots])
        new.versions, new.picked = versions, picked
        times = (Receipt.load(counted.with_name(one.attempt)) for one in versions)
        new.unordered = len(versions) > 1 and any(
            one.unread_time and one.lms == Brightspace.name for one in times
        )
        other_files = names != old.attempts or version.work != was
        if other_files or (new.counted, new.clock) != (old.counted, old.clock):
            if other_files:
                old.model_copy(update={"counted": ""}).save(self.folder)
                self._replace_files(snapshot.view())
            self._replace_time(counted)
        else:
            new.stamp = old.stamp
        new.save(self.folder)
        self.receipt = new
        shutil.rmtree(self.scratch, ignore_errors=True)
        return snapshot

    def keep_view(self) -> bool:
        """Before the view changes, store what only it holds: edits by hand, and its score.

        True if the edits have become a new attempt.
        """
        if self._is_kept or not self.folder.exists():
            self._is_kept = True
            return False
        self._is_kept, receipt, files = True, self.receipt, self._in_view()
        attempts = [path for path in self.attempts() if path.name in receipt.attempts]
        snapshots = self.reader.snapshots(attempts)
        work = next((one.work for one in snapshots if one.attempt.name == receipt.counted), None)
        if work:
            shown = [p for one in snapshots if one.work == work for p in one.view().values()]
        else:  # a run was killed while it exchanged the files, or none has been here
            shown = [path for attempt in self.attempts() for path in files_in(attempt).values()]
        if is_edited := bool({*map(file_digest, files.values())} - {*map(file_digest, shown)}):
            snapshots = self.reader.snapshots([*attempts, self._shelve_edits(files)])
            work, receipt.counted = snapshots[-1].work, ""
        elif work and (stamp := read_stamp(self.folder)) != receipt.stamp:
            write_atomically(
                self.folder / ATTEMPTS_FOLDER / receipt.counted / TIMESTAMP_FILE, stamp
            )
        earned = {version.work: version.earned for version in receipt.versions}
        if work and (now := self.earned_by(self.student)):
            earned[work] = now
        receipt.versions = versions_of(snapshots)
        for version in receipt.versions:
            version.earned = earned.get(version.work)
        receipt.save(self.folder)
        return is_edited

    def _add(self, attempt: Upload, zone: ZoneInfo) -> None:
        receipt, draft = Receipt(**vars(attempt)), _emptied(self.scratch / "attempt")
        if receipt.clock:
            receipt.stamp = stamp_of(receipt.clock, zone)
        self.remarks += unpack(attempt, draft)
        contents = sorted(map(file_digest, files_in(draft).values()))
        mark = digest([receipt.order, contents])[:12]
        attempts = self.attempts()
        known = next((path for path in reversed(attempts) if path.name.endswith(mark)), None)
        if known and not _is_sent_again(receipt, known, attempts[-1]):
            # A new download can change the LATE mark, and a roster can add the time.
            stored = Receipt.load(known)
            stored.late, stored.login = receipt.late, receipt.login
            if not stored.clock and (receipt.clock or receipt.unread_time):
                stored.clock, stored.stamp = receipt.clock, receipt.stamp
                stored.unread_time = receipt.unread_time
            stored.save(known)
            if not (receipt.clock or receipt.unread_time) and known != attempts[-1]:
                reason = "Collected before. The work that came after it stays."
                self.remarks.append((attempt.files[0][1].path, reason))
        elif contents:
            self.keep_view()
            self._shelve(draft, receipt, mark)

    def _shelve(self, draft: Path, receipt: Receipt, mark: str) -> Path:
        """Make a folder an attempt: the latest, if the LMS gives no order."""
        attempts = self.attempts()
        order = receipt.order or (Receipt.load(attempts[-1]).order if attempts else "")
        receipt.model_copy(update={"order": order}).save(draft)
        number = max((attempt_number(path.name) for path in attempts), default=0) + 1
        (self.folder / ATTEMPTS_FOLDER).mkdir(parents=True, exist_ok=True)
        return draft.rename(self.folder / ATTEMPTS_FOLDER / f"{number:03}-{mark}")

    def _shelve_edits(self, files: dict[str, Path]) -> Path:
        """Work that was put here by hand or by nbgrader counts as an attempt too."""
        draft = _emptied(self.scratch / "edits")
        for name, path in files.items():
            write_atomically(draft / free_path(name, files_in(draft)), path.read_bytes())
        if (stamp := read_stamp(self.folder)) != self.receipt.stamp:
            write_atomically(draft / TIMESTAMP_FILE, stamp)
        kept = self.receipt.model_dump(exclude={"order", *VIEW_ONLY})
        return self._shelve(draft, Receipt(**kept), "by-hand")

    def _in_view(self) -> dict[str, Path]:
        files = files_in(self.folder)
        return {n: path for n, path in files.items() if n != TIMESTAMP_FILE and is_plain_file(path)}

    def _receipt_for(self, counted: Path, attempts: list[Path]) -> Receipt:
        """The time of one attempt, and the name by which the LMS last knew the student."""
        receipt = Receipt.load(counted)
        receipt.counted, receipt.attempts = counted.name, [path.name for path in attempts]
        receipt.email = self.receipt.email
        for other in map(Receipt.load, attempts):
            if other.lms:
                receipt.lms, receipt.lms_id = other.lms, other.lms_id
                receipt.label, receipt.login = other.label, other.login
        return receipt

    def _replace_files(self, view: dict[str, Path]) -> None:
        for name, path in self._in_view().items():
            if name not in view:
                path.unlink()
                with suppress(OSError):  # its folder, if that is now empty
                    os.removedirs(path.parent)
        for name, path in view.items():
            write_atomically(self.folder / name, path.read_bytes())

    def _replace_time(self, counted: Path) -> None:
        if stamp := attempt_stamp(counted):
            write_atomically(self.folder / TIMESTAMP_FILE, stamp)
        else:
            (self.folder / TIMESTAMP_FILE).unlink(missing_ok=True)

    def _remark_on(self, snapshot: Snapshot) -> None:
        expected = {EXCHANGE_SECRET, *edited_by_students(self.reader.assignment)}
        for name in sorted(snapshot.others.keys() - expected):
            remark = "Kept, but it is none of the notebooks."
            self.remarks.append((f"{self.student}: {name}", remark))
        for name, paths in snapshot.notebooks.items():
            if not paths[0].is_relative_to(snapshot.attempt):
                remark = "Taken from an earlier attempt."
                self.remarks.append((f"{self.student}: {name}.ipynb", remark))


def _is_sent_again(receipt: Receipt, known: Path, last: Path) -> bool:
    """Whether files that were collected before have been handed in anew, after other work."""
    after = Receipt.load(last).clock
    if known == last or receipt.order or not (receipt.clock and after):
        return False
    return receipt.clock.replace(tzinfo=None) > after.replace(tzinfo=None)


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder
