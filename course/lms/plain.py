"""Reads a download that comes from no LMS, and has one folder for each student.

Each folder is named with its student's id. `folders.py` finds the level at which those folders are.
"""

from course.lms.base import Lms
from course.lms.people import Directory, Person


class Plain(Lms):
    """Reads a folder or zip that somebody put together by hand."""

    name = ""
    title = "One folder a student"
    # The folder's name is both the id and the name.
    pattern = r"(?P<lms_id>(?P<name>[^/]+))/(?P<original_name>.+)"

    def student_ids(self, people: list[Person], known: Directory) -> dict[str, str]:
        """Maps each folder's name to a student id. Any id of a known student means that student."""
        ids = super().student_ids(people, known)
        for folder, new_id in ids.items():
            found = known.find(Person(lms_id=folder, student=new_id))
            if len(found) == 1 and found[0].student not in ids.values():
                ids[folder] = found[0].student
        return ids
