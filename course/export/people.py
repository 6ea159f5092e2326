"""Who gets a grade: each student who worked alone, and each member of a group."""

from dataclasses import dataclass, replace

from course.lms.people import Person
from course.model.status import StudentStatus
from course.roster import known_people
from course.store.gradebook import StudentRecord, open_gradebook, read_records
from course.store.groups import team_ids
from course.store.record import ClassRecord


@dataclass(frozen=True)
class Recipient:
    """A person's state in one assignment, and what identifies them."""

    status: StudentStatus
    person: Person
    record: StudentRecord

    @property
    def has_work(self) -> bool:
        """Whether they or their group handed something in, or they have a grade all the same."""
        return self.status.handed_in or self.status.grade is not None


def recipients(record: ClassRecord) -> list[Recipient]:
    """Everyone in the class, in order of id. A group is replaced by its members."""
    if not record.students:
        record.read()
    statuses, teams = record.statuses, team_ids(record.course)
    with open_gradebook(record.course) as db:
        rows = read_records(db)
    found = []
    for student, person in known_people(record.assignment).items():
        status = statuses.get(student)
        # Work of their own, handed in since the groups were given, comes before their group's.
        works_alone = status and status.handed_in and student not in record.groups.members
        if not works_alone and student in record.holders:
            status = statuses.get(record.holders[student])
        elif not works_alone and student in teams:
            continue
        if status and student not in record.dropped:
            status = replace(status, student=student, name=person.name)
            found.append(Recipient(status, person, rows.get(student, StudentRecord())))
    return found
