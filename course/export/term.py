"""Puts the grades of every assignment side by side, with one row for each person.

`course export` and `course status` show this when they are given no assignment. One person may
have handed in under several student ids, and two namesakes may have shared one.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from course.export.people import Recipient, recipients
from course.lms.people import name_key
from course.lms.systems import lms_named
from course.lms.tables import CsvCell, format_csv, normalize_id
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.status import State, StudentStatus
from course.store.record import ClassRecord


@dataclass
class TermRow:
    """Holds one person's work in every assignment."""

    ids: list[str]  # the student ids under which they have handed in
    name: str
    identifiers: set[str]  # e-mail addresses and ids that are theirs alone
    work: dict[str, StudentStatus] = field(default_factory=dict)  # by assignment

    def grade(self, assignment: str) -> float | None:
        """Returns their final grade in the assignment, or None if they have none."""
        if assignment not in self.work:
            return None
        return self.work[assignment].grade

    def state(self, assignment: str) -> State:
        """Returns their state in the assignment."""
        if assignment not in self.work:
            return State.MISSING
        return self.work[assignment].state

    def absorb(self, other: "TermRow") -> None:
        """Takes over the ids and work of another row of the same person."""
        has_only_id_for_name = self.name in self.ids
        if has_only_id_for_name:
            self.name = other.name
        self.ids += [student for student in other.ids if student not in self.ids]
        self.work.update(other.work)


@dataclass(frozen=True)
class Term:
    """Holds the grades of a whole course."""

    points: dict[str, float]  # the full marks of each assignment that has been taught
    untaught: list[str]  # the assignments that nobody has handed in
    rows: list[TermRow]

    def total(self, row: TermRow) -> float | None:
        """Returns the sum of a person's grades, or None while any assignment has no grade."""
        if not self.points:
            return None
        grades = []
        for assignment in self.points:
            grade = row.grade(assignment)
            if grade is None:
                return None
            grades.append(grade)
        return round(sum(grades), 6)

    def why_no_total(self, row: TermRow) -> str:
        """Names each assignment in which the person has no grade, with their state in it."""
        if not self.points:
            return "no assignment has been handed in"
        ungraded = [name for name in self.points if row.grade(name) is None]
        return ", ".join(f"{name}: {row.state(name)}" for name in ungraded)

    def remarks(self) -> list[str]:
        """Returns a sentence on each assignment left out, and on rows that may be one person's."""
        remarks = [f"Left out, because nobody has handed it in: {name}." for name in self.untaught]
        rows_by_name: dict[tuple[str, ...], list[TermRow]] = {}
        for row in self.rows:
            if row.work:
                rows_by_name.setdefault(name_key(row.name), []).append(row)
        for rows in rows_by_name.values():
            if not _all_share_an_assignment(rows):
                ids = ", ".join(row.ids[0] for row in rows)
                remarks.append(
                    f"{rows[0].name} has several rows: {ids}. To join two that are one person's, "
                    "give `course export` the option --match ID=OTHER_ID."
                )
        return remarks

    def to_csv(self) -> str:
        """Returns CSV text with a column for each assignment, and one for the total."""
        table: list[list[CsvCell]] = [["student", "name", *self.points, "total", "out of", "note"]]
        full_marks = sum(self.points.values())
        for row in self.rows:
            cells: list[CsvCell] = [row.ids[0], row.name]
            cells += [row.grade(assignment) for assignment in self.points]
            cells += [self.total(row), full_marks, self.why_no_total(row)]
            table.append(cells)
        return format_csv(table)


def _all_share_an_assignment(rows: list[TermRow]) -> bool:
    """Tells whether one assignment has work from every row, so that no two are one person's."""
    rows_with_work: Counter[str] = Counter()  # by assignment
    for row in rows:
        rows_with_work.update(row.work.keys())
    return max(rows_with_work.values()) == len(rows)


class _PersonKey(NamedTuple):
    """Tells people apart. Two Moodle students of one name can share an id, but not an address."""

    student: str
    email: str


def read_term(course: Course) -> Term:
    """Reads everyone's state in every assignment. Raises CourseError if there is no assignment."""
    assignments = [Assignment.load(course, name) for name in course.assignments()]
    if not assignments:
        raise CourseError("There is no assignment in source/.")
    rows: dict[_PersonKey, TermRow] = {}
    points = {}
    for assignment in assignments:
        for recipient in recipients(ClassRecord(assignment)):
            person = recipient.person
            key = _PersonKey(person.student, person.email.casefold())
            if key not in rows:
                rows[key] = TermRow([person.student], person.name, _identifiers_of(recipient))
            if recipient.has_work:
                rows[key].work[assignment.name] = recipient.status
                points[assignment.name] = assignment.points
    untaught = [assignment.name for assignment in assignments if assignment.name not in points]
    rows_in_order = [rows[key] for key in sorted(rows)]
    return Term(points, untaught, _join_rows_of_one_person(rows_in_order))


def _identifiers_of(recipient: Recipient) -> set[str]:
    """Returns the e-mail address and the ids that are this person's alone.

    Rows that share any of them are one person's.
    """
    person = recipient.person
    email = person.email.casefold()
    identifiers = {email}
    # The person's address came with this assignment's work, and the gradebook has one for the whole
    # course. If the two differ, the student id is that of a namesake in another assignment.
    email_in_gradebook = recipient.record.email or ""
    if email == email_in_gradebook.casefold():
        lms_id = person.student.removeprefix(lms_named(person.lms).prefix)
        id_from_match_option = person.matched_id
        for known_id in (person.student, lms_id, id_from_match_option):
            identifiers.add(normalize_id(known_id))
    identifiers.discard("")
    return identifiers


def _join_rows_of_one_person(rows: list[TermRow]) -> list[TermRow]:
    """Joins the rows that share an address or id, unless both have work in one assignment."""
    joined = []
    row_by_identifier: dict[str, TermRow] = {}
    for row in rows:
        target = _find_row_to_join(row, row_by_identifier)
        if target is None:
            target = row
            joined.append(row)
        else:
            target.absorb(row)
        for identifier in row.identifiers:
            row_by_identifier.setdefault(identifier, target)
    return joined


def _find_row_to_join(row: TermRow, row_by_identifier: dict[str, TermRow]) -> TermRow | None:
    """Returns an earlier row that shares an identifier with this one, but no assignment."""
    for identifier in sorted(row.identifiers):
        other = row_by_identifier.get(identifier)
        if other is not None and other.work.keys().isdisjoint(row.work):
            return other
    return None
