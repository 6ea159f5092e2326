"""Decides which rows of the LMS's gradebook file get a grade, for `course export --into`.

The file that we make from it for the LMS to import is the *upload*.

An upload must not undo a grade that a person gave in the LMS. So each student has an
`ExportHistory` of the grades that we exported, which tells whether the LMS's grade is one of ours.
"""

import shlex
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from pathlib import Path

from course.export.newer_work import lms_has_newer_work
from course.export.people import Recipient
from course.export.saving import write_export
from course.export.summary import ExportSummary, ReplacedGrade, UngradedStudent, UnmatchedStudent
from course.lms.archive import clean_lms_text
from course.lms.gradebook import LmsGradebook
from course.lms.matching import match_rows
from course.lms.tables import format_decimal, normalize_words
from course.model.errors import CourseError
from course.model.exports import EXPORTED_DECIMALS, ExportHistory, Origin
from course.model.status import State, StudentStatus
from course.roster.students import known_people
from course.store.exports import read_histories, save_histories
from course.store.gradebook import open_gradebook, transaction
from course.store.record import ClassRecord

EXCUSED_WORDS = ("ex", "excused", "exempt")
# For so long after an export first read an LMS's gradebook, another export may use the same one.
LMS_GRADEBOOK_REUSE_PERIOD = timedelta(hours=1)


def now() -> datetime:
    """Returns the present time. Tests replace this function."""
    return datetime.now(UTC)


class GradeUpload:
    """Works out the upload's grades, and a summary for the instructor.

    The grades go into the column `wanted_column`, or else the assignment's. `to_overwrite` has the
    students whose grade in the LMS is replaced whoever gave it.

    Nothing is stored until `write` is called. Raises CourseError if the file cannot be used.
    """

    def __init__(
        self,
        lms_gradebook: LmsGradebook,
        record: ClassRecord,
        everyone: list[Recipient],
        wanted_column: str | None,
        with_drafts: bool,
        to_overwrite: Collection[str],
    ) -> None:
        self.lms_gradebook = lms_gradebook
        self.record = record
        self.with_drafts = with_drafts
        self.to_overwrite = to_overwrite
        self.started_at = now()

        self.column = lms_gradebook.grade_column(record.assignment.name, wanted_column)
        self.column_title = lms_gradebook.column_title(self.column)
        self.lms_max_points = lms_gradebook.max_points(self.column)
        self.statuses = {one.person.student: one.status for one in everyone}
        self.people_with_work = {one.person.student: one.person for one in everyone if one.has_work}
        self.matching = match_rows(lms_gradebook, self.people_with_work)
        self.lms_grades = lms_gradebook.grades(self.column)  # by row
        self.histories = self._load_histories()  # by student

        # The steps below fill these in.
        self.summary = ExportSummary(
            lms=lms_gradebook.lms, column=lms_gradebook.headings[self.column]
        )
        self.new_grades: dict[int, float] = {}  # by row
        self.unclear_students: list[str] = []  # whose grade in the LMS may or may not be ours
        self.already_shown_count = 0  # of the grades that the LMS has, but rounded
        self.unknown_words: list[str] = []  # of a translated file, to ask the instructor about

        self._remark_on_points_and_matching()
        self._check_lms_gradebook_is_recent()
        self._mark_uploaded_exports()
        self._fill_rows()
        self._remark_on_rows_left_out()

    def write(self, to: Path) -> None:
        """Writes the upload and stores its grades as exported, or raises CourseError."""
        content = self.lms_gradebook.make_upload(self.column, self.new_grades)
        # If the file cannot be written, the transaction takes the histories back.
        with open_gradebook(self.record.course) as db, transaction(db):
            save_histories(db, self.record.assignment.name, self.column_title, self.histories)
            write_export(to, content)

    def _load_histories(self) -> dict[str, ExportHistory]:
        """Returns what has been exported to this column for each student who has a row."""
        with open_gradebook(self.record.course) as db:
            stored = read_histories(db, self.record.assignment.name, self.column_title)
        students = self.matching.owners.values()
        return {student: stored.get(student, ExportHistory()) for student in students}

    def _remark_on_points_and_matching(self) -> None:
        """Adds to the summary how the grades are scaled, and who has no row."""
        remarks = self.summary.remarks
        our_points = format_decimal(self.record.assignment.points)
        if self.lms_max_points is None:
            remarks.append(f"The file gives no points, so the grades are out of {our_points}.")
        elif self.lms_max_points != self.record.assignment.points:
            lms_points = format_decimal(self.lms_max_points)
            remarks.append(f"Scaled from {our_points} points to {lms_points}.")
        for student, why in self.matching.unmatched.items():
            name = self.people_with_work[student].name
            self.summary.unmatched.append(UnmatchedStudent(student, name, why))
        has_names = any(listed.name for listed in self.lms_gradebook.people.values())
        if not self.matching.owners and not has_names:
            remarks.append("The file has no names to match by. Export it with them.")

    def _check_lms_gradebook_is_recent(self) -> None:
        """Raises CourseError if the LMS's file is too old to show what has changed since an upload.

        A file that is newer than any before it has its time noted in each student's history.
        """
        name = self.lms_gradebook.path.name
        downloaded_at = self.lms_gradebook.downloaded_at
        was_read_before = False
        for history in self.histories.values():
            previous = history.downloaded_at  # of the LMS's gradebook that the last export read
            # A time that is still to come is from a wrong clock, and must not bar every file.
            if previous is None or previous < downloaded_at or previous > self.started_at:
                history.downloaded_at = downloaded_at
                history.first_read_at = self.started_at
            elif downloaded_at == previous and self._is_within_reuse_period(history):
                was_read_before = True
            else:
                raise CourseError(
                    f"{name} is from before an earlier export, so it cannot show which grades "
                    f"have been changed in {self.lms_gradebook.lms} since. Download it again."
                )
        if was_read_before:
            self.summary.remarks.append(
                f"{name} is the file that the last export read. If grades have been changed in "
                f"{self.lms_gradebook.lms} since, download it again and repeat this export."
            )

    def _is_within_reuse_period(self, history: ExportHistory) -> bool:
        """Tells whether the LMS's gradebook that the last export read may still be used."""
        if history.first_read_at is None:
            return False
        return self.started_at - history.first_read_at < LMS_GRADEBOOK_REUSE_PERIOD

    def _mark_uploaded_exports(self) -> None:
        """Notes in each history whether its last export is known to have reached the LMS.

        If the LMS has one student's grade from a file, then all of that file was uploaded.
        """
        uploaded_exports = set()  # each is known by the times at which it was made
        for row, student in self.matching.owners.items():
            history = self.histories[student]
            if history.has_arrived(self.lms_grades[row]):
                uploaded_exports.add(history.export_times)
        for history in self.histories.values():
            if history.export_times in uploaded_exports:
                history.was_uploaded = True

    def _fill_rows(self) -> None:
        """Gives each row its grade or a reason for having none, except dropped students' rows."""
        rows_to_skip = self._rows_of_dropped_students() - self.matching.candidate_rows
        for row in self.lms_grades:
            if row not in rows_to_skip:
                self._fill_row(row)
        self.summary.written = len(self.new_grades)

    def _rows_of_dropped_students(self) -> set[int]:
        """Returns the rows of those who have left the class."""
        if not self.record.dropped:
            return set()
        owners = match_rows(self.lms_gradebook, known_people(self.record.assignment)).owners
        return {row for row, student in owners.items() if student in self.record.dropped}

    def _fill_row(self, row: int) -> None:
        """Gives the row its grade, or else lists it with the first reason against that."""
        lms_grade = self.lms_grades[row]
        status = None
        if row in self.matching.owners:
            student = self.matching.owners[row]
            status = self.statuses[student]
            self.histories[student].note_held(lms_grade)
        unknown_words = self._unknown_words_in_row(row)

        if status is None and row in self.matching.candidate_rows:
            self._leave_out(row, "not matched", "Whose row this is, is not certain.")
        elif self.lms_gradebook.is_draft(row) and not self.with_drafts:
            self._leave_out(row, "draft", "It was not handed in. To count it, add --drafts.")
        elif status is None:
            self._leave_out(row, State.MISSING, "No work was found for this row.")
        elif status.grade is None or normalize_words(lms_grade.text) in EXCUSED_WORDS:
            self._leave_out(row, status.state, status.reason)
        elif unknown_words:
            self.unknown_words += unknown_words
            quoted = " or ".join(f"'{word}'" for word in unknown_words)
            self._leave_out(row, "not understood", f"It is not known what {quoted} means.")
        elif self.lms_gradebook.is_locked(row):
            why = f"{self.lms_gradebook.lms} would pass over a new grade. Unlock it there."
            self._leave_out(row, "locked", why)
        elif self._has_uncollected_work(row, status):
            time = self.lms_gradebook.submission_time(row)
            why = (
                f"{self.lms_gradebook.lms} has work from {time}. Download the "
                "work again, and collect it with --roster."
            )
            self._leave_out(row, "not collected", why)
        else:
            grade = self._scale_to_lms(row, status.grade)
            self._send_if_safe(row, status.student, grade)

    def _unknown_words_in_row(self, row: int) -> list[str]:
        """Returns the row's words that may mean that its work is a draft, or its grade locked."""
        words = []
        if not self.with_drafts:
            words.append(self.lms_gradebook.unknown_status_word(row))
        words.append(self.lms_gradebook.unknown_lock_word(row))
        return [word for word in words if word is not None]

    def _has_uncollected_work(self, row: int, status: StudentStatus) -> bool:
        """Tells whether the row's time shows that work came after all that has been collected."""
        if not self.lms_gradebook.has_submission_times:
            return False
        time = clean_lms_text(self.lms_gradebook.submission_time(row))
        if not time:
            return False
        return lms_has_newer_work(time, status.facts.attempts, self.record.policy, self.started_at)

    def _scale_to_lms(self, row: int, grade: float) -> float:
        """Returns the grade out of the LMS's points, rounded, and no higher than it accepts."""
        our_points = self.record.assignment.points
        lms_points = self.lms_max_points
        if lms_points and our_points:
            grade = grade * lms_points / our_points
        grade = round(grade, EXPORTED_DECIMALS)
        if self.lms_gradebook.skips_grades_above_maximum and lms_points and grade > lms_points:
            self.summary.remarks.append(
                f"{self._name_in_row(row)} gets {format_decimal(lms_points)}: "
                f"{self.lms_gradebook.lms} skips anything above."
            )
            return lms_points
        return grade

    def _send_if_safe(self, row: int, student: str, grade: float) -> None:
        """Puts the grade into the upload, unless that could undo what a person has done."""
        lms_grade = self.lms_grades[row]
        history = self.histories[student]
        origin = history.origin_of(lms_grade)
        is_exported_already = lms_grade.value == grade and origin is Origin.OURS
        other_grades = [other for other in history.grades if other != grade]
        may_be_earlier_export = any(lms_grade.shows(other) for other in other_grades)

        if student in self.to_overwrite or is_exported_already:
            self._send(row, history, grade)
        elif lms_grade.value == grade:
            # It changes nothing. It is not noted as exported, so a person's grade stays theirs.
            self.new_grades[row] = grade
        elif lms_grade.shows(grade) and not may_be_earlier_export:
            # Our 6.67 and a person's 7 can look the same. Neither needs replacing.
            self.already_shown_count += 1
        elif origin in (Origin.BLANK, Origin.OURS):
            self._send(row, history, grade)
        else:
            option = shlex.join(["--overwrite", student])
            why = f"To send {format_decimal(grade)} instead, add {option}"
            if origin is Origin.UNCLEAR:
                why = f"It is from before we exported {format_decimal(history.grades[-1])}. {why}"
                self.unclear_students.append(student)
            elif origin is Origin.CLEARED:
                why = f"Someone may have cleared it. {why}"
            self._leave_out(row, origin, why)

    def _send(self, row: int, history: ExportHistory, grade: float) -> None:
        """Puts the grade into the upload and the history, and lists any grade that it replaces."""
        lms_grade = self.lms_grades[row]
        origin = history.origin_of(lms_grade)
        if origin is not Origin.BLANK and lms_grade.value != grade:
            replaced = ReplacedGrade(
                name=self._name_in_row(row),
                old=lms_grade.text or "-",
                new=format_decimal(grade),
                origin=origin,
            )
            self.summary.replaced.append(replaced)
        self.new_grades[row] = grade
        history.note_exported(grade, lms_grade, self.started_at)

    def _leave_out(self, row: int, state: str, why: str) -> None:
        """Lists the row among those that get no grade, with any grade that the LMS keeps."""
        kept_grade = self.lms_grades[row].text
        if kept_grade:
            why = f"The LMS's '{kept_grade}' stays. {why}".strip()
        self.summary.blank.append(UngradedStudent(self._name_in_row(row), state, why))

    def _name_in_row(self, row: int) -> str:
        """Returns the row's name, or else one of its ids."""
        listed = self.lms_gradebook.people[row]
        # Some of the other ids may be "", and `max` takes one that is not.
        return listed.name or listed.lms_id or max(listed.other_ids)

    def _remark_on_rows_left_out(self) -> None:
        """Adds the remarks that concern several of the rows that got no grade."""
        remarks = self.summary.remarks
        if self.already_shown_count:
            remarks.append(
                f"Left out, because {self.lms_gradebook.lms} already shows the grade, rounded: "
                f"{self.already_shown_count}."
            )
        if self.unknown_words:
            remarks.append(self.lms_gradebook.ask_about_words(self.unknown_words))

        students_by_export: dict[datetime | None, list[str]] = {}
        for student in dict.fromkeys(self.unclear_students):  # a student may have several rows
            exported_at = self.histories[student].exported_at
            students_by_export.setdefault(exported_at, []).append(student)
        for exported_at, students in students_by_export.items():
            which_export = "the last export that had their grades"
            if exported_at:
                which_export = f"the export of {exported_at.astimezone():%Y-%m-%d %H:%M}"
            option = shlex.join(["--overwrite", *students])
            remarks.append(f"If {which_export} was never uploaded, add: {option}")
