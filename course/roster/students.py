"""Reads and changes the list of the course's students, which is kept in nbgrader's gradebook.

Each student has an id in the course, and may have another in the learning management system (LMS).
A group that hands in work under its own name is on the list too.
"""

from collections.abc import Iterable
from dataclasses import replace

from course.lms.archive import clean_lms_text
from course.lms.base import Lms
from course.lms.people import Directory, Person, safe_id
from course.lms.systems import SYSTEMS, lms_named
from course.model.assignment import Assignment
from course.model.attempts import Receipt
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.groups import Member
from course.store.attempts import receipts_of
from course.store.decisions import WHOLE_COURSE, dropped_row, read_dropped, save_decisions
from course.store.gradebook import (
    StudentRecord,
    add_student,
    open_gradebook,
    read_names,
    read_records,
    set_lms_user_id,
    transaction,
)
from course.store.groups import load_groups


def known_people(assignment: Assignment) -> dict[str, Person]:
    """Returns everyone in the course by student id, with their LMS ids in this assignment."""
    with open_gradebook(assignment.course) as db:
        records = read_records(db)
        names = read_names(db)
        dropped = read_dropped(db)
    # A receipt holds what the LMS said about the work in a student's folder.
    receipts = receipts_of(assignment)
    members: dict[str, Member] = {}
    for group in load_groups(assignment.course, assignment.name).members.values():
        for member in group:
            members[member.student] = member

    people = {}
    for student in sorted(records.keys() | receipts.keys()):
        record = records.get(student, StudentRecord())
        if student in receipts:
            receipt = receipts[student]
        elif student in members:
            # A member with no folder of their own has no receipt. Their group's record has the
            # same fields for their ids in the LMS.
            receipt = Receipt(**vars(members[student]))
        else:
            receipt = Receipt()
        lms = lms_named(receipt.lms)
        person = Person(
            name=names.get(student, student),
            lms=receipt.lms,
            lms_id=receipt.lms_id or student,
            login=receipt.login,
            email=receipt.email or record.email or "",
            student=student,
            name_on_files=lms.sender_name_in_label(receipt.label, receipt.lms_id),
            matched_id=record.lms_user_id or "",  # from `remember_match`
            is_dropped=student in dropped,
        )
        people[student] = _with_lms_id_from_prefix(person)
    return people


def _with_lms_id_from_prefix(person: Person) -> Person:
    """Gives the person the LMS and the LMS id that a student id such as `canvas-101` holds."""
    for lms in SYSTEMS:
        if lms.prefix and person.student.startswith(lms.prefix):
            return replace(person, lms=lms.name, lms_id=person.student.removeprefix(lms.prefix))
    return person


def enrol(
    assignment: Assignment, lms: Lms, people: list[Person], rename: bool, as_members: bool = False
) -> dict[str, str]:
    """Adds those of the people who are new to the course, and maps each LMS id to a student id.

    The people are the students or groups who handed work in, or with `as_members` the members of
    groups. A name on record stays, unless `rename`.
    """
    cleaned = [_with_clean_text(person) for person in people]
    people = list(dict.fromkeys(cleaned))  # a file may list someone twice
    known = known_people(assignment)
    groups = load_groups(assignment.course, assignment.name)
    # An LMS may number its groups apart from their members, so that two share a number. A member
    # must then not be found by a group's number, nor a group by a member's.
    group_folders = set(groups.members)
    not_found_by_number = group_folders if as_members else groups.member_ids
    for student in known.keys() & not_found_by_number:
        known[student] = replace(known[student], lms_id="")
    student_ids = lms.student_ids(people, Directory(known.values()))

    enrolled = []
    for person in people:
        student = student_ids[person.lms_id]
        name = person.name
        if name == person.lms_id and student != safe_id(person.lms_id):
            # The download gives an id in place of a name, and that id led to a known student. It
            # must not replace their name.
            name = ""
        enrolled.append(replace(person, student=student, name=name))
    add_people(assignment.course, enrolled, rename)
    return student_ids


def _with_clean_text(person: Person) -> Person:
    """Returns the person with their name and e-mail address spelled as we store them."""
    return replace(person, name=clean_lms_text(person.name), email=clean_lms_text(person.email))


def add_people(course: Course, people: Iterable[Person], rename: bool) -> None:
    """Puts these students on the class's list. A name on record stays, unless `rename`."""
    with open_gradebook(course) as db, transaction(db):
        for person in people:
            add_student(db, person.student, person.name, person.email, rename)


def remember_match(course: Course, pair: str) -> None:
    """Stores the `STUDENT=ID_IN_THE_LMS` of `--match`. Raises CourseError if it names no student.

    `nbgrader db student add` sets the same field, but erases the student's name.
    """
    student, equals_sign, lms_id = pair.partition("=")
    with open_gradebook(course) as db:
        is_stored = False
        if equals_sign:
            is_stored = set_lms_user_id(db, student, lms_id or None)
        if not is_stored:
            raise CourseError(
                f"--match {pair}: write a student's id, '=' and their id in the file."
            )


def find_students(assignments: list[Assignment], texts: Iterable[str]) -> list[str]:
    """Returns the student id for each id, e-mail address or name that the instructor has typed.

    Raises CourseError if one of them fits nobody, or several students.
    """
    people: list[Person] = []
    for assignment in assignments:
        people += known_people(assignment).values()
    directory = Directory(people)
    students = []
    for text in texts:
        found = sorted({person.student for person in directory.find_by_text(text)})
        if len(found) != 1:
            reason = "No student is known by that."
            if found:
                reason = f"It could be {' or '.join(found)}."
            advice = "Give the id that `course status ASSIGNMENT --all` shows."
            raise CourseError(f"'{text}': {reason} {advice}")
        students.append(found[0])
    return students


def dropped_students(course: Course) -> set[str]:
    """Returns the ids of those who have left the class."""
    with open_gradebook(course) as db:
        return read_dropped(db)


def set_dropped(course: Course, students: list[str], is_dropped: bool) -> None:
    """Takes students out of every status, report and export, or takes them back."""
    decisions = [dropped_row(student, is_dropped) for student in students]
    with open_gradebook(course) as db, transaction(db):
        save_decisions(db, WHOLE_COURSE, decisions)
