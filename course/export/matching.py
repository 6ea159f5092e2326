"""Which row of the LMS's gradebook is whose: by id, or by a name that nobody else has."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from course.collect.layouts import BRIGHTSPACE, MOODLE, PLAIN
from course.collect.names import name_key
from course.collect.roster import is_participant
from course.collect.sheet import Sheet
from course.collect.table import plain_id
from course.export.people import Recipient
from course.gradebook.database import open_gradebook
from course.gradebook.people import set_lms_user_id
from course.model.errors import CourseError
from course.model.folder import Course
from course.submissions.receipt import Receipt

RowIds = tuple[str, ...]  # an LMS may list a person twice


@dataclass(frozen=True)
class RowMatching:
    """The rows of a gradebook file, and the students whom they belong to."""

    owners: dict[RowIds, str]
    doubtful: set[RowIds]  # rows that could be some student's
    unmatched: dict[str, str]  # students with no certain row, and why


class _Rows:
    def __init__(self, sheet: Sheet, everyone: list[Recipient]) -> None:
        self.sheet, self.student_ids = sheet, {one.status.student for one in everyone}
        students = [one for one in everyone if one.has_work]
        self.by_own_id: dict[str, set[RowIds]] = defaultdict(set)
        self.by_any_id: dict[str, set[RowIds]] = defaultdict(set)
        self.by_name: dict[tuple[str, ...], set[RowIds]] = defaultdict(set)
        for row in sheet.people:
            ids, name = tuple(sheet.ids(row)), sheet.name(row)
            self.by_own_id[ids[0]].add(ids)
            for known_as in filter(None, ids):
                self.by_any_id[known_as].add(ids)
                if name:  # some Brightspace sites put an id before the name
                    self.by_name[name_key(name)].add(ids)
                    self.by_name[name_key(f"{known_as} {name}")].add(ids)
        self.namesakes = Counter(name_key(one.status.name) for one in students)
        logins = (plain_id(one.receipt.login) for one in students if one.receipt)
        self.has_logins = any(login in self.by_any_id for login in logins)

    def candidates(self, one: Recipient) -> tuple[set[RowIds], str]:
        """The rows that could be theirs, and any reason to doubt even a single one."""
        receipt, lms = one.receipt or Receipt(), self.sheet.format.lms
        if given := one.record.lms_user_id:
            found = self.by_any_id[plain_id(given)]
            # Moodle's number holds for one assignment, and an id of ours only joins two rows.
            if found or not (receipt.lms == MOODLE or given in self.student_ids):
                return found, ""
        if receipt.lms == lms == MOODLE and receipt.label:
            row = self.sheet.rows_by_id.get(plain_id(receipt.lms_id))
            if row is not None and not is_participant(self.sheet, row, receipt.sender):
                return {tuple(self.sheet.ids(row))}, (
                    f"Participant {receipt.lms_id} is not named '{receipt.sender}', and no one "
                    "group in the worksheet's Group column is."
                )
        if receipt.lms not in (PLAIN, BRIGHTSPACE):
            return self.by_own_id[plain_id(receipt.lms_id)] if receipt.lms == lms else set(), ""
        if receipt.login and self.has_logins:
            return self.by_any_id[plain_id(receipt.login)], ""
        if receipt.lms == PLAIN:
            own_id = receipt.lms_id or one.status.student.removeprefix(f"{lms.lower()}-")
            if found := self.by_any_id[plain_id(own_id)]:
                return found, ""
        key = name_key(one.status.name)
        return self.by_name[key], "Someone else has the same name." * (self.namesakes[key] > 1)


def match(sheet: Sheet, everyone: list[Recipient]) -> RowMatching:
    """Give each student with work their row, where it is certain and nobody else fits it."""
    rows = _Rows(sheet, everyone)
    claims: dict[RowIds, list[str]] = defaultdict(list)
    unmatched, possible = {}, set()
    for one in (one for one in everyone if one.has_work):
        student, (found, doubt) = one.status.student, rows.candidates(one)
        possible |= found
        if not found:
            unmatched[student] = "No row is theirs."
        elif len(found) > 1 or doubt:
            unmatched[student] = doubt or "Someone else has the same name or id."
        else:
            claims[next(iter(found))].append(student)
    for rivals in claims.values():
        if len(rivals) > 1:
            unmatched |= dict.fromkeys(rivals, f"{' and '.join(rivals)} fit the same row.")
    owners = {ids: one[0] for ids, one in claims.items() if len(one) == 1}
    return RowMatching(owners, possible - owners.keys(), unmatched)


def remember_match(course: Course, pair: str) -> None:
    """Store `STUDENT=ID_IN_THE_LMS`. Raises CourseError if it names no student.

    `nbgrader db student add` sets the same field, but erases the student's name.
    """
    student, equals, lms_id = pair.partition("=")
    with open_gradebook(course) as db:
        if not (equals and set_lms_user_id(db, student, lms_id or None)):
            raise CourseError(
                f"--match {pair}: write a student's id, '=' and their id in the file."
            )
