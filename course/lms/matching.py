"""Works out whose each row of an LMS's gradebook file is.

Collecting needs this to give work its time, and exporting to put a grade into the right row. A
person gets a row only if that is certain, and if nobody else fits the same row.
"""

from dataclasses import dataclass, field, replace

from course.lms.gradebook import LmsGradebook
from course.lms.people import Directory, Person

NO_ROW = "No row is theirs."


@dataclass
class RowMatching:
    """Says whose the rows of a gradebook file are. People are given by the caller's keys."""

    owners: dict[int, str] = field(default_factory=dict)  # by row
    candidate_rows: set[int] = field(default_factory=set)  # that fit somebody, surely or not
    unmatched: dict[str, str] = field(default_factory=dict)  # why each has no certain row


def match_rows(gradebook: LmsGradebook, people: dict[str, Person]) -> RowMatching:
    """Gives each of the people their rows in the gradebook, or the reason why they get none.

    Raises CourseError if names may be needed, and the file has lost their accents.
    """
    can_match_by_id = gradebook.id_heading and any(
        one.lms == gradebook.lms for one in people.values()
    )
    if not can_match_by_id:
        gradebook.check_is_utf8()
    directory = Directory(gradebook.people.values())
    # "Listed" people are those of the gradebook. An LMS may list one in several rows.
    rows_of_listed: dict[Person, list[int]] = {}
    for row, listed in gradebook.people.items():
        rows_of_listed.setdefault(listed, []).append(row)
    gradebook_has_logins = any(directory.find(Person(login=one.login)) for one in people.values())

    matching = RowMatching()
    claimants: dict[Person, list[str]] = {}  # the keys of those who fit each listed person
    for key, person in people.items():
        if person.matched_id or (person.login and gradebook_has_logins):
            # Their id should be in the file. If it is not, a row with their name is another's.
            person = replace(person, name="")
        found = directory.find(Person(lms_id=person.matched_id))
        is_matched_by_instructor = bool(found)
        if not is_matched_by_instructor:
            found = directory.find(person)
        for listed in found:
            matching.candidate_rows.update(rows_of_listed[listed])

        if not found:
            why_unmatched = NO_ROW
        elif len(found) > 1:
            why_unmatched = "Someone else has the same name or id."
        elif is_matched_by_instructor:
            why_unmatched = ""
        else:
            first_row = rows_of_listed[found[0]][0]
            why_unmatched = gradebook.reason_to_doubt_row(first_row, person)
        if why_unmatched:
            matching.unmatched[key] = why_unmatched
        else:
            claimants.setdefault(found[0], []).append(key)

    for listed, keys in claimants.items():
        if len(keys) == 1:
            for row in rows_of_listed[listed]:
                matching.owners[row] = keys[0]
        else:
            for key in keys:
                matching.unmatched[key] = f"{' and '.join(keys)} fit the same row."
    return matching
