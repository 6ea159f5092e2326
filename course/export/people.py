"""Lists who gets a grade: each student who worked alone, and each member of a group.

Work is graded once for each folder in `submitted/`, but every export has a row for each person.
"""

from dataclasses import dataclass, replace

from course.lms.people import Person
from course.model.status import StudentStatus
from course.roster.students import known_people
from course.store.gradebook import StudentRecord, open_gradebook, read_records
from course.store.groups import ids_of_groups
from course.store.record import ClassRecord


@dataclass(frozen=True)
class Recipient:
    """Holds a person's state in one assignment, and what identifies them."""

    status: StudentStatus  # their own or their group's, under their own id and name
    person: Person
    record: StudentRecord  # their row in nbgrader's table of students

    @property
    def has_work(self) -> bool:
        """Tells whether they or their group handed something in, or they have a grade anyway."""
        return self.status.handed_in or self.status.grade is not None


def recipients(record: ClassRecord) -> list[Recipient]:
    """Returns everyone in the class, in order of id. A group is replaced by its members."""
    if not record.students:
        record.read()
    statuses = record.statuses
    group_ids = ids_of_groups(record.course)
    with open_gradebook(record.course) as db:
        student_records = read_records(db)

    everyone = []
    for student, person in known_people(record.assignment).items():
        status = statuses.get(student)
        # Work of their own, handed in since the groups were given, comes before their group's.
        folder_is_a_groups = student in record.groups.members  # which goes by the folder's name
        has_own_work = status and status.handed_in and not folder_is_a_groups
        if not has_own_work:
            if student in record.folder_by_member:
                status = statuses.get(record.folder_by_member[student])
            elif student in group_ids:
                continue  # this id stands for a group, and not for a person
        if status and student not in record.dropped:
            status = replace(status, student=student, name=person.name)
            student_record = student_records.get(student, StudentRecord())
            everyone.append(Recipient(status, person, student_record))
    return everyone
