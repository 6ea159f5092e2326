"""Who gets a grade: each student who worked alone, and each member of a group."""

from dataclasses import dataclass, replace

from course.model.assignment import Assignment
from course.model.attempts import Receipt
from course.model.status import StudentStatus
from course.store.attempts import receipts_of
from course.store.gradebook import StudentRecord, open_gradebook, read_names, read_records
from course.store.groups import load_groups, team_ids
from course.store.record import student_statuses


@dataclass(frozen=True)
class Recipient:
    """A person's state in one assignment, and what identifies them."""

    status: StudentStatus
    record: StudentRecord
    receipt: Receipt | None  # None if they handed nothing in
    folder: str  # the id under which their work is, which may be their group's

    @property
    def has_work(self) -> bool:
        """Whether they handed something in, or have a grade all the same."""
        return self.receipt is not None or self.status.grade is not None


def recipients(assignment: Assignment) -> list[Recipient]:
    """Everyone in the course, in order of id. A group is replaced by its members."""
    course, receipts = assignment.course, receipts_of(assignment)
    statuses = {status.student: status for status in student_statuses(assignment)}
    with open_gradebook(course) as db:
        records, names = read_records(db), read_names(db)
    groups, teams = load_groups(course, assignment.name).members, team_ids(course)
    found = {
        student: Recipient(
            status, records.get(student, StudentRecord()), receipts.get(student), student
        )
        for student, status in statuses.items()
        if student not in groups and (student in receipts or student not in teams)
    }
    for holder in groups.keys() & statuses.keys():
        for member in groups[holder]:
            student = member.student
            if student in found and found[student].receipt:
                continue  # work of their own, handed in since the groups were given
            receipt = Receipt(lms=member.lms, lms_id=member.lms_id, email=member.email)
            status = replace(statuses[holder], student=student, name=names.get(student, student))
            found[student] = Recipient(
                status, records.get(student, StudentRecord()), receipt, holder
            )
    return [found[student] for student in sorted(found)]
