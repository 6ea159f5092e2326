"""Moodle. A folder is named like `Ana Lima_501_assignsubmission_file`.

The number is a participant's or a group's, and holds for one assignment only.
"""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property

from course.lms.base import Expected, Lms, NamedFile
from course.lms.people import (
    NUMBERED,
    Directory,
    Person,
    comparable,
    safe_id,
    slug,
    squashed,
    words_of,
)
from course.lms.sheet import Sheet
from course.model.errors import CourseError

SUBMISSION_TIME, GRADE_TIME = "last modified (submission)", "last modified (grade)"
TIME_OR_DASH = re.compile(r"-|(?=.*\d{4}).{0,60}\d ?[:.h時时시] ?\d\d.{0,12}")
DRAFT = re.compile(r"(?i)(draft|entwurf|borrador|brouillon|kladwerk|草稿|下書き|مسودة) ?[(（]")
NO = ("no", "nein", "non", "nee", "否", "いいえ", "لا")


class MoodleSheet(Sheet):
    """The assignment's grading worksheet, in any language."""

    lms = "Moodle"
    known_by = "Identifier and Grade"
    signs = ("identifier", f"grade|{re.escape(GRADE_TIME)}")
    id_heading = "identifier"
    other_id_headings = ("email address", "username", "id number")
    grade_heading = r"(?P<title>grade)"
    kept_headings = f"identifier|full name|{re.escape(GRADE_TIME)}"
    lists_class = True
    caps_grades = True

    @cached_property
    def columns(self) -> dict[str, int]:
        """A translated worksheet gets the English headings that we need.

        Moodle's order is fixed, but some columns are optional, so this goes by what they hold.
        """
        columns = super().columns
        rows = [row for row in self.body if NUMBERED.fullmatch(self.cell(row, 0))]
        if "identifier" in columns or not rows or rows[0] != self.body[0]:
            return columns
        times = []
        for column in range(len(self.headings)):
            texts = [self.cell(row, column) for row in rows]
            if all(map(TIME_OR_DASH.fullmatch, texts)):
                times.append(column)
            elif all(re.fullmatch(r"\S+@\S+", text) for text in texts):
                columns.setdefault("email address", column)
            elif column == 1 and len(set(texts)) * 2 > len(rows):
                columns["full name"] = 1  # under anonymous marking, this is the status
        if times:
            columns |= {"identifier": 0, GRADE_TIME: times[-1]}
        if len(times) > 1:
            columns |= {SUBMISSION_TIME: times[-2], "grade can be changed": times[-2] - 1}
        return columns

    def person(self, row: int) -> Person | None:
        person = super().person(row)
        participant = NUMBERED.fullmatch(self.cell(row, "identifier"))
        if not (person and participant):
            return None
        return replace(person, lms_id=participant["number"])

    def time(self, row: int) -> str:
        if SUBMISSION_TIME not in self.columns:
            raise CourseError(f"{self.path.name} has no column 'Last modified (submission)'.")
        return self.cell(row, SUBMISSION_TIME).strip("-")

    def is_draft(self, row: int) -> bool:
        if "status" in self.columns:
            return bool(DRAFT.match(self.cell(row, "status")))
        # In any language, the status comes before the time, and a student's own text after it.
        return any(map(DRAFT.match, self.rows[row][: self.columns.get(SUBMISSION_TIME)]))

    def is_locked(self, row: int) -> bool:
        return self.cell(row, "grade can be changed").casefold() in NO

    def teams(self, people: dict[str, Person]) -> dict[str, list[int]]:
        names = {key: squashed(one.sent_as) for key, one in people.items() if one.lms == self.lms}
        uses = Counter(names.values())
        # In a translated worksheet, the column of groups is the one that holds the folders' names.
        is_english = "grade" in self.columns
        columns = [self.columns.get("group")] if is_english else [*range(2, len(self.headings))]
        best: dict[str, list[int]] = {}
        for column in columns:
            rows_by_name: dict[str, list[int]] = {}
            for row in self.people:
                rows_by_name.setdefault(squashed(self.cell(row, column)), []).append(row)
            found = {}
            for key, name in names.items():
                rows = rows_by_name.get(name, [])
                spellings = {self.cell(row, column) for row in rows}
                if name and uses[name] == 1 and len(spellings) == 1:
                    found[key] = rows
            best = max(best, found, key=len)
        return best

    def doubt(self, row: int, person: Person) -> str:
        """A group can have the same number as a participant."""
        if person.lms != self.lms or not person.sent_as:
            return ""
        anonymous = self.cell(row, "identifier").rstrip("0123456789")
        for name in filter(None, (self.people[row].name, anonymous)):
            whole, part = comparable(person.sent_as, name.replace("_", " "))
            if set(words_of(part)) <= set(words_of(whole)):
                return ""
        return (
            f"Participant {person.lms_id} is not named '{person.sent_as}', and no one group in "
            "the worksheet's Group column is."
        )

    def grade_column(self, assignment: str, wanted: str | None) -> int:
        if GRADE_TIME not in self.columns:
            raise CourseError(
                f"{self.path.name} has no column 'Last modified (grade)', which Moodle requires. "
                "Download the grading worksheet again."
            )
        # A translated heading fits no pattern. There, the maximum beside it is the test.
        return self.column_named(wanted or "Grade")

    def points_text(self, column: int) -> str:
        maximum = column + 1
        if self.as_grade_heading(column):
            maximum = self.columns.get("maximum grade", maximum)
        return next(filter(None, (self.cell(row, maximum) for row in self.people)), "nothing")

    def points(self, column: int) -> float | None:
        # Moodle's maximum is a whole number, and it writes no separator between thousands.
        if whole := re.fullmatch(r"([1-9]\d*)[.,]000", self.points_text(column)):
            return float(whole[1])
        return super().points(column)

    def decimals(self, column: int) -> int:
        # The maximum has as many as the grades, unless a spreadsheet has dropped its zeros.
        most = 0
        for text in [self.points_text(column), *(self.cell(row, column) for row in self.people)]:
            if fraction := re.search(r"[.,](\d+)$", text):
                most = max(most, len(fraction[1]))
        return most

    def grade_time(self, row: int) -> str:
        return self.cell(row, GRADE_TIME).strip("-")

    def separators(self, column: int) -> tuple[str, str]:
        return ",", "."


class Moodle(Lms):
    """The zip from Download all submissions, with or without folders."""

    name = "Moodle"
    pattern = (
        r"(?P<label>(?P<name>[^/]+?)(_(?P<lms_id>\d+))?_assignsubmission_[a-z]+(_?/|_))"
        r"(?P<own_name>.+)"
    )
    sheet = MoodleSheet
    untimed_advice = "Add --roster with the grading worksheet."
    upload_steps = (
        "In Moodle, in this order:\n"
        "1. In the assignment's settings, under Feedback types, turn on 'Offline grading "
        "worksheet' and 'Feedback files'. Both are off by default.\n"
        "2. Upload {grades} first. Moodle skips a grade that was modified after the worksheet "
        "was downloaded, so if yours is old, download a new one and export again.\n"
        "3. Upload {feedback} last, because that counts as modifying the grades."
    )

    def complete(self, named: list[NamedFile], expected: Expected) -> None:
        for one in named:
            # Newer versions give this group no number, in any language.
            if one.lms_id in ("", "0") or re.match(r"Default group(-|$)", one.name):
                one.lms_id = ""
                one.remark = (
                    "Left out. Everyone who is in no group shares this submission. To count it, "
                    "collect it in a folder named with its author's student id."
                )

    def student_ids(self, people: list[Person], known: Directory) -> dict[str, str]:
        """Only the e-mail address or the name carries over from one assignment to the next."""
        ids: dict[str, str] = {}
        for one in people:
            found = known.find(replace(one, name=""))
            if len(found) == 1 and found[0].student not in ids.values():
                ids[one.lms_id] = found[0].student
        stems = {one: slug(one.name) or safe_id(one.name) for one in people}
        uses = Counter(stems.values())
        students = {one.student: one for one in known.people}
        numbered = {re.sub(r"-\d+$", "", one) for one in students if re.search(r"-\d+$", one)}
        for one, stem in stems.items():
            holder = students.get(stem, Person())
            is_taken = holder.lms == self.name or stem in ids.values()
            if one.email and holder.email not in ("", one.email):
                is_taken = True
            if is_taken or uses[stem] > 1 or stem in numbered:
                stem = safe_id(f"{stem}-{one.lms_id}")
            ids.setdefault(one.lms_id, stem)
        return ids

    def name_in_label(self, label: str, lms_id: str) -> str:
        return label.rpartition(f"_{lms_id}_")[0].replace("_", " ")
