"""Moodle. A folder is named like `Ana Lima_501_assignsubmission_file`.

The number is a participant's or a group's, and holds for one assignment only.
"""

import re
from collections import Counter
from dataclasses import replace

from course.lms.base import Expected, Lms, NamedFile
from course.lms.moodle_sheet import MoodleSheet
from course.lms.people import (
    Directory,
    Person,
    letters_of,
    safe_id,
    slug,
)


class Moodle(Lms):
    """The zip from Download all submissions, with or without folders."""

    name = "Moodle"
    pattern = (
        r"(?P<label>(?P<name>[^/]+?)(_(?P<lms_id>\d+))?_assignsubmission_[a-z]+(_?/|_))"
        r"(?P<own_name>.+)"
    )
    sheet = MoodleSheet
    makes_ids_from_names = True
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
            is_shared = uses[stem] > 1 or stem in numbered or stem in ids.values()
            if is_shared or (stem in students and not self._may_be(one, students[stem])):
                stem = self.numbered_id(one)
            ids.setdefault(one.lms_id, stem)
        return ids

    def _may_be(self, new: Person, known: Person) -> bool:
        """Tells whether someone may be taken for the student whose id their name would give."""
        if known.lms == self.name:  # who has another number in this assignment
            return False
        if new.email and known.email not in ("", new.email):
            return False
        if new.sent_as and known.is_dropped:  # a namesake's work would count for nothing
            return False
        if known.name == known.student or slug(known.name) != slug(new.name):
            return True
        # An id has only a name's Latin letters, without accents. Two names can differ in the rest.
        return letters_of(known.name) == letters_of(new.name)

    def name_in_label(self, label: str, lms_id: str) -> str:
        return label.rpartition(f"_{lms_id}_")[0].replace("_", " ")
