"""Which rows of the LMS's gradebook file get a grade."""

import shlex
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from pathlib import Path

from course.export.people import Recipient
from course.export.saving import save
from course.export.summary import ExportSummary, LeftOut, Replaced
from course.lms.archive import tidy
from course.lms.dates import read_clock
from course.lms.sheet import Sheet
from course.lms.tables import number, plain
from course.model.attempts import clock_in
from course.model.errors import CourseError
from course.model.exports import EXPORTED_DECIMALS, ExportHistory, LmsGrade, Origin
from course.model.status import State, StudentStatus
from course.roster import known_people
from course.store.exports import read_histories, save_histories
from course.store.gradebook import open_gradebook, transaction
from course.store.record import ClassRecord

EXCUSED = ("ex", "excused", "exempt")
ONE_SITTING = timedelta(hours=1)  # for so long, an export can be made again from the same download


def now() -> datetime:
    """Gives the present time."""
    return datetime.now(UTC)


class GradeUpload:
    """The file for the LMS to import, with the grades in the column `wanted` or the assignment's.

    `overwrite` has the students whose grade in the LMS is replaced whoever gave it.
    Making one stores nothing. It raises CourseError if the LMS's file cannot be used.
    """

    def __init__(
        self,
        sheet: Sheet,
        record: ClassRecord,
        everyone: list[Recipient],
        wanted: str | None,
        with_drafts: bool,
        overwrite: Collection[str],
    ) -> None:
        self.sheet = sheet
        self.record = record
        self.with_drafts = with_drafts
        self.overwrite = overwrite
        self.time = now()
        self.column = sheet.grade_column(record.assignment.name, wanted)
        self.title = sheet.title_of(self.column)
        self.points = sheet.points(self.column)
        self.statuses = {one.person.student: one.status for one in everyone}
        self.people = {one.person.student: one.person for one in everyone if one.has_work}
        self.matching = sheet.match(self.people)
        self.held = sheet.grades(self.column)  # by row
        self.summary = ExportSummary(lms=sheet.lms, column=sheet.headings[self.column])
        self.grades: dict[int, float] = {}  # by row
        self.unclear: list[str] = []  # students whose grade in the LMS may or may not be ours
        self.already_shown = 0
        self.unread_words: list[str] = []
        with open_gradebook(record.course) as db:
            stored = read_histories(db, record.assignment.name, self.title)
        owners = self.matching.owners.values()
        self.histories = {student: stored.get(student, ExportHistory()) for student in owners}
        self._note_matching()
        self._note_download()
        self._note_uploads()
        self._fill_rows()
        self._note_open_questions()

    def write(self, to: Path) -> None:
        """Writes the file and notes its grades as exported, or raises CourseError."""
        content = self.sheet.upload(self.column, self.grades)
        with open_gradebook(self.record.course) as db, transaction(db):
            save_histories(db, self.record.assignment.name, self.title, self.histories)
            save(to, content)

    def _note_matching(self) -> None:
        remarks = self.summary.remarks
        total = number(self.record.assignment.points)
        if self.points is None:
            remarks.append(f"The file gives no points, so the grades are out of {total}.")
        elif self.points != self.record.assignment.points:
            remarks.append(f"Scaled from {total} points to {number(self.points)}.")
        for student, why in self.matching.unmatched.items():
            self.summary.unmatched.append((student, self.people[student].name, why))
        has_names = any(listed.name for listed in self.sheet.people.values())
        if not (self.matching.owners or has_names):
            remarks.append("The file has no names to match by. Export it with them.")

    def _note_download(self) -> None:
        """Refuses a file that is too old to show what people have changed since an upload."""
        name = self.sheet.path.name
        downloaded_at = self.sheet.downloaded_at
        was_read_before = False
        for history in self.histories.values():
            last = history.downloaded_at
            # A time that is still to come is from a wrong clock, and must not bar every file.
            if last is None or last < downloaded_at or last > self.time:
                history.downloaded_at = downloaded_at
                history.first_read_at = self.time
                continue
            was_read_before = True
            is_recent = history.first_read_at and self.time - history.first_read_at < ONE_SITTING
            if downloaded_at < last or not is_recent:
                raise CourseError(
                    f"{name} is from before an earlier export, so it cannot show which grades "
                    f"have been changed in {self.sheet.lms} since. Download it again."
                )
        if was_read_before:
            self.summary.remarks.append(
                f"{name} is the file that the last export read. If grades have been changed in "
                f"{self.sheet.lms} since, download it again and repeat this export."
            )

    def _note_uploads(self) -> None:
        """Notes whose grades have been uploaded, going by the others that were in the same file."""
        uploaded = set()
        for row, student in self.matching.owners.items():
            history = self.histories[student]
            if history.has_arrived(self.held[row]):
                uploaded.add(history.export_times)
        for history in self.histories.values():
            if history.export_times in uploaded:
                history.was_uploaded = True

    def _fill_rows(self) -> None:
        passed_over = self._rows_of_dropped() - self.matching.doubtful
        for row, held in self.held.items():
            if row in passed_over:
                continue
            student = self.matching.owners.get(row, "")
            status = self.statuses.get(student)
            if status:
                self.histories[student].note_held(held)
            if status is None and row in self.matching.doubtful:
                self._leave_out(row, "not matched", "Whose row this is, is not certain.")
            elif self.sheet.is_draft(row) and not self.with_drafts:
                self._leave_out(row, "draft", "It was not handed in. To count it, add --drafts.")
            elif status is None:
                self._leave_out(row, State.MISSING, "No work was found for this row.")
            elif status.grade is None or plain(held.text) in EXCUSED:
                self._leave_out(row, status.state, status.reason)
            elif unread := self._unread_words(row):
                self.unread_words += unread
                words = " or ".join(f"'{word}'" for word in unread)
                self._leave_out(row, "not understood", f"It is not known what {words} means.")
            elif self.sheet.is_locked(row):
                why = f"{self.sheet.lms} would pass over a new grade. Unlock it there."
                self._leave_out(row, "locked", why)
            elif self._has_newer_work(row, status):
                why = (
                    f"{self.sheet.lms} has work from {self.sheet.time(row)}. Download the work "
                    "again, and collect it with --roster."
                )
                self._leave_out(row, "not collected", why)
            else:
                self._offer(row, status, self._scaled(row, status.grade), held)
        self.summary.written = len(self.grades)

    def _unread_words(self, row: int) -> list[str]:
        words = [self.sheet.unread_lock(row)]
        if not self.with_drafts:
            words.insert(0, self.sheet.unread_status(row))
        return [word for word in words if word is not None]

    def _has_newer_work(self, row: int, status: StudentStatus) -> bool:
        """Tells whether the row's time shows that work came after all that has been collected."""
        text = tidy(self.sheet.time(row)) if self.sheet.has_times else ""
        if not text:
            return False
        attempts = [one for one in status.facts.attempts if not one.time_of]
        if not attempts:
            return True
        zoned = self.record.policy.zoned
        try:
            changed_at = zoned(read_clock(text))
        except CourseError:  # words can be compared only with words
            times = {one.listed_time for one in attempts if one.listed_time}
            words = {time for time in times if clock_in(time) is None}
            return bool(words) and text not in words
        listed = [clock for one in attempts if (clock := clock_in(one.listed_time))]
        if any(zoned(clock) >= changed_at for clock in listed):
            return False
        # Work with no time came before it was first seen. That cannot be compared with a time
        # that is still to come, which is from a wrong clock.
        seen = [one.first_seen for one in attempts if clock_in(one.listed_time) is None]
        if changed_at > self.time or None in seen:
            return bool(listed)
        return all(time < changed_at for time in seen if time)

    def _scaled(self, row: int, grade: float) -> float:
        total = self.record.assignment.points
        if self.points and total:
            grade = grade * self.points / total
        grade = round(grade, EXPORTED_DECIMALS)
        if self.sheet.caps_grades and self.points and grade > self.points:
            self.summary.remarks.append(
                f"{self._name(row)} gets {number(self.points)}: {self.sheet.lms} skips anything "
                "above."
            )
            return self.points
        return grade

    def _offer(self, row: int, status: StudentStatus, grade: float, held: LmsGrade) -> None:
        """Puts the grade into the upload, unless that could undo what a person has done."""
        history = self.histories[status.student]
        origin = history.origin_of(held)
        may_hold_another = any(held.shows(other) for other in history.grades if other != grade)
        is_unchanged = held.value == grade and origin is Origin.OURS
        if status.student in self.overwrite or is_unchanged:
            self._send(row, history, grade, held)
        elif held.value == grade:
            # It changes nothing, and it is not noted: a person's grade stays theirs.
            self.grades[row] = grade
        elif held.shows(grade) and not may_hold_another:
            # Our 6.67 and a person's 7 can look the same. Neither needs replacing.
            self.already_shown += 1
        elif origin in (Origin.BLANK, Origin.OURS):
            self._send(row, history, grade, held)
        else:
            option = shlex.join(["--overwrite", status.student])
            why = f"To send {number(grade)} instead, add {option}"
            if origin is Origin.UNCLEAR:
                why = f"It is from before we exported {number(history.grades[-1])}. {why}"
                self.unclear.append(status.student)
            elif origin is Origin.CLEARED:
                why = f"Someone may have cleared it. {why}"
            self._leave_out(row, origin, why)

    def _send(self, row: int, history: ExportHistory, grade: float, held: LmsGrade) -> None:
        origin = history.origin_of(held)
        if origin is not Origin.BLANK and held.value != grade:
            replaced = Replaced(self._name(row), held.text or "-", number(grade), origin)
            self.summary.replaced.append(replaced)
        self.grades[row] = grade
        history.note_exported(grade, held, self.time)

    def _leave_out(self, row: int, state: str, why: str) -> None:
        if old := self.sheet.grade(row, self.column):
            why = f"The LMS's '{old}' stays. {why}".strip()
        self.summary.blank.append(LeftOut(self._name(row), state, why))

    def _name(self, row: int) -> str:
        listed = self.sheet.people[row]
        return listed.name or listed.lms_id or max(listed.other_ids)

    def _note_open_questions(self) -> None:
        remarks = self.summary.remarks
        if self.already_shown:
            remarks.append(
                f"Left out, because {self.sheet.lms} already shows the grade, rounded: "
                f"{self.already_shown}."
            )
        if self.unread_words:
            remarks.append(self.sheet.question_about(self.unread_words))
        by_export: dict[datetime | None, list[str]] = {}
        for student in dict.fromkeys(self.unclear):
            by_export.setdefault(self.histories[student].exported_at, []).append(student)
        for time, students in by_export.items():
            export = "the last export that had their grades"
            if time:
                export = f"the export of {time.astimezone():%Y-%m-%d %H:%M}"
            option = shlex.join(["--overwrite", *students])
            remarks.append(f"If {export} was never uploaded, add: {option}")

    def _rows_of_dropped(self) -> set[int]:
        if not self.record.dropped:
            return set()
        owners = self.sheet.match(known_people(self.record.assignment)).owners
        return {row for row, student in owners.items() if student in self.record.dropped}
