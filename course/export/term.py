"""Every assignment side by side, with one row for each person."""

from collections import Counter
from dataclasses import dataclass, field

from course.export.people import recipients
from course.lms.people import name_key
from course.lms.systems import lms_named
from course.lms.tables import as_csv, plain_id
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.status import State, StudentStatus
from course.store.record import ClassRecord


@dataclass
class TermRow:
    """One person, who may have handed in under several ids."""

    ids: list[str]
    name: str
    known_as: set[str]  # e-mail addresses and ids that are theirs alone
    work: dict[str, StudentStatus] = field(default_factory=dict)  # by assignment

    def grade(self, assignment: str) -> float | None:
        """Their final grade in the assignment, if they have one."""
        return self.work[assignment].grade if assignment in self.work else None

    def state(self, assignment: str) -> State:
        """Their state in the assignment."""
        return self.work[assignment].state if assignment in self.work else State.MISSING


@dataclass(frozen=True)
class Term:
    """The grades of a whole course."""

    points: dict[str, float]  # of each assignment that has been taught
    untaught: list[str]  # nobody has handed these in
    rows: list[TermRow]

    def total(self, row: TermRow) -> float | None:
        """None while any assignment has no grade."""
        grades = [row.grade(name) for name in self.points]
        if None in grades or not grades:
            return None
        return round(sum(filter(None, grades)), 6)

    def note(self, row: TermRow) -> str:
        """Why the total is blank."""
        return ", ".join(f"{n}: {row.state(n)}" for n in self.points if row.grade(n) is None)

    def remarks(self) -> list[str]:
        """What is left out, and each name whose rows could be one person's."""
        remarks = [f"Left out, because nobody has handed it in: {name}." for name in self.untaught]
        namesakes: dict[tuple[str, ...], list[TermRow]] = {}
        for row in self.rows:
            if row.work:
                namesakes.setdefault(name_key(row.name), []).append(row)
        for rows in namesakes.values():
            in_one_assignment = Counter(name for row in rows for name in row.work)
            if len(rows) > max(in_one_assignment.values()):
                remarks.append(
                    f"{rows[0].name} has several rows: {', '.join(row.ids[0] for row in rows)}. "
                    "To join two that are one person's, give `course export` the option "
                    "--match ID=OTHER_ID."
                )
        return remarks

    def as_csv(self) -> str:
        """A column for each assignment, and the total."""
        table: list[list[str | float | None]] = [
            ["student", "name", *self.points, "total", "out of", "note"]
        ]
        for row in self.rows:
            grades = [*map(row.grade, self.points), self.total(row), sum(self.points.values())]
            table.append([row.ids[0], row.name, *grades, self.note(row)])
        return as_csv(table)


def read_term(course: Course) -> Term:
    """The state of everyone in every assignment. Raises CourseError if there is no assignment."""
    assignments = [Assignment.load(course, name) for name in course.assignments()]
    if not assignments:
        raise CourseError("There is no assignment in source/.")
    rows: dict[tuple[str, str], TermRow] = {}
    points = {}
    for assignment in assignments:
        for one in recipients(ClassRecord(assignment)):
            person, email = one.person, one.person.email.casefold()
            known_as = {email}
            # Two Moodle students of one name can share an id, in different assignments.
            if email == (one.record.email or "").casefold():
                lms_id = person.student.removeprefix(lms_named(person.lms).prefix)
                known_as.update(map(plain_id, (person.student, lms_id, person.matched)))
            row = TermRow([person.student], person.name, known_as - {""})
            row = rows.setdefault((person.student, email), row)
            if one.has_work:
                row.work[assignment.name] = one.status
                points[assignment.name] = assignment.points
    untaught = [one.name for one in assignments if one.name not in points]
    return Term(points, untaught, _joined(rows))


def _joined(rows: dict[tuple[str, str], TermRow]) -> list[TermRow]:
    """Rows that share an address or id become one, unless both have work in one assignment."""
    joined: list[TermRow] = []
    by_key: dict[str, TermRow] = {}
    for _, row in sorted(rows.items(), key=lambda item: item[0]):
        same = (by_key[key] for key in sorted(row.known_as) if key in by_key)
        first = next((other for other in same if not other.work.keys() & row.work), None)
        if first is None:
            joined.append(first := row)
        else:
            if first.name in first.ids:
                first.name = row.name
            first.ids += [student for student in row.ids if student not in first.ids]
            first.work |= row.work
        for key in row.known_as:
            by_key.setdefault(key, first)
    return joined
