"""Reads Moodle's download of students' work. `moodle_worksheet.py` reads its grading worksheet.

A folder of the download is named like `Ana Lima_501_assignsubmission_file`. The number is a
participant's or a group's, and holds for one assignment only. So a student's id in the course is
made from their name, as `ana-lima`, or as `ana-lima-501` if the name may be another's too.
"""

import re
from collections import Counter
from dataclasses import replace

from course.lms.base import DownloadContext, Lms, ParsedFile
from course.lms.moodle_worksheet import MoodleWorksheet
from course.lms.people import Directory, Person, id_from_name, letters_with_accents, name_slug

NUMBER_AT_END = re.compile(r"-\d+$")


class Moodle(Lms):
    """Reads the zip from Download all submissions, with or without folders."""

    name = "Moodle"
    pattern = (
        r"(?P<label>(?P<name>[^/]+?)(_(?P<lms_id>\d+))?_assignsubmission_[a-z]+(_?/|_))"
        r"(?P<original_name>.+)"
    )
    gradebook_class = MoodleWorksheet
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

    def finish_parsing(self, parsed_files: list[ParsedFile], context: DownloadContext) -> None:
        """Leaves out the work of the default group, which holds everyone who is in no other."""
        for parsed in parsed_files:
            # Newer versions give this group no number, in any language.
            if parsed.lms_id in ("", "0") or re.match(r"Default group(-|$)", parsed.name):
                parsed.lms_id = ""
                parsed.remark = (
                    "Left out. Everyone who is in no group shares this submission. To count it, "
                    "collect it in a folder named with its author's student id."
                )

    def student_ids(self, people: list[Person], known: Directory) -> dict[str, str]:
        """Maps each participant's number to a student id.

        Someone who is known by that number or by their e-mail address keeps their id. Anyone else
        gets one from their name, with their number added if the name may be another's.
        """
        ids: dict[str, str] = {}
        for person in people:
            found = known.find(replace(person, name=""))
            if len(found) == 1 and found[0].student not in ids.values():
                ids[person.lms_id] = found[0].student

        name_ids = {person: id_from_name(person.name) for person in people}
        uses = Counter(name_ids.values())
        known_by_id = {student.student: student for student in known.people}
        shared_before = _ids_that_needed_a_number(known)
        for person, name_id in name_ids.items():
            if person.lms_id in ids:
                continue
            is_shared = uses[name_id] > 1 or name_id in shared_before or name_id in ids.values()
            owner = known_by_id.get(name_id)
            is_anothers = owner is not None and not self._may_be_same_person(person, owner)
            if is_shared or is_anothers:
                ids[person.lms_id] = self.numbered_id(person)
            else:
                ids[person.lms_id] = name_id
        return ids

    def _may_be_same_person(self, new: Person, known: Person) -> bool:
        """Tells whether someone may be taken for the student whose id their name would give."""
        if known.lms == self.name:
            # The known student has another number in this assignment.
            return False
        if new.email and known.email and known.email != new.email:
            return False
        if new.name_on_files and known.is_dropped:
            # If this is another student of that name, their work would count for nothing.
            return False
        has_no_name = known.name == known.student
        if has_no_name or name_slug(known.name) != name_slug(new.name):
            # The known student's id was not made from the name on record, so that tells nothing.
            return True
        # An id has only a name's Latin letters, without accents. Two names can differ in the rest.
        return letters_with_accents(known.name) == letters_with_accents(new.name)

    def sender_name_in_label(self, label: str, lms_id: str) -> str:
        """Returns the `Ana Lima` of a label such as `Ana Lima_501_assignsubmission_file/`."""
        before_id = label.rpartition(f"_{lms_id}_")[0]
        return before_id.replace("_", " ")


def _ids_that_needed_a_number(known: Directory) -> set[str]:
    """Returns `ana-lima` for each known student whose id is like `ana-lima-102`."""
    ids = set()
    for person in known.people:
        if NUMBER_AT_END.search(person.student):
            ids.add(NUMBER_AT_END.sub("", person.student))
    return ids
