"""No LMS: one folder for each student, named with their id."""

from course.lms.base import Lms
from course.lms.people import Directory, Person


class Plain(Lms):
    """A folder or zip that somebody put together."""

    name = ""
    title = "One folder a student"
    pattern = r"(?P<lms_id>(?P<name>[^/]+))/(?P<own_name>.+)"

    def student_ids(self, people: list[Person], known: Directory) -> dict[str, str]:
        """A folder that is named with any id of a known student is theirs."""
        ids = super().student_ids(people, known)
        for lms_id, student in ids.items():
            found = known.find(Person(lms_id=lms_id, student=student))
            if len(found) == 1 and found[0].student not in ids.values():
                ids[lms_id] = found[0].student
        return ids
