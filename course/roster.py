"""Who is in the class and in which group: the stored side of what the LMSs' files say."""

from collections.abc import Iterable
from dataclasses import replace

from course.lms.archive import tidy
from course.lms.base import Lms
from course.lms.dates import read_clock
from course.lms.groups import members_by_group, students_in_no_group
from course.lms.people import Directory, Person, safe_id, squashed
from course.lms.sheet import Sheet
from course.lms.systems import SYSTEMS, lms_named
from course.lms.tables import Table
from course.model.assignment import Assignment
from course.model.attempts import Receipt
from course.model.errors import CourseError
from course.model.extensions import LmsExtension
from course.model.folder import Course
from course.model.groups import Groups, Member
from course.model.policy import DeadlinePolicy
from course.store.attempts import receipts_of
from course.store.decisions import WHOLE_COURSE, dropped_row, read_dropped, save_decisions
from course.store.extensions import load_extensions, save_extensions
from course.store.gradebook import (
    StudentRecord,
    add_student,
    open_gradebook,
    read_names,
    read_records,
    set_lms_user_id,
    transaction,
)
from course.store.groups import load_groups, save_groups, team_ids
from course.text.terminal import say


def known_people(assignment: Assignment) -> dict[str, Person]:
    """Everyone in the course by student id, with the ids that they have in this assignment."""
    with open_gradebook(assignment.course) as db:
        records, names = read_records(db), read_names(db)
        dropped = read_dropped(db)
    receipts = receipts_of(assignment)
    members: dict[str, Member] = {}
    for team in load_groups(assignment.course, assignment.name).members.values():
        members |= {member.student: member for member in team}
    people = {}
    for student in sorted({*records, *receipts}):
        record, receipt = records.get(student, StudentRecord()), receipts.get(student, Receipt())
        if student in members and student not in receipts:
            receipt = Receipt(**vars(members[student]))
        person = Person(
            name=names.get(student, student),
            lms=receipt.lms,
            lms_id=receipt.lms_id or student,
            login=receipt.login,
            email=receipt.email or record.email or "",
            student=student,
            sent_as=lms_named(receipt.lms).name_in_label(receipt.label, receipt.lms_id),
            matched=record.lms_user_id or "",
            is_dropped=student in dropped,
        )
        for lms in SYSTEMS:
            if lms.prefix and student.startswith(lms.prefix):
                person = replace(person, lms=lms.name, lms_id=student.removeprefix(lms.prefix))
        people[student] = person
    return people


def enrol(
    assignment: Assignment, lms: Lms, people: list[Person], rename: bool, as_members: bool = False
) -> dict[str, str]:
    """Add the senders or members who are new, and give each `lms_id` its student id.

    A name on record stays, unless `rename`.
    """
    people = [replace(one, name=tidy(one.name), email=tidy(one.email)) for one in people]
    people = list(dict.fromkeys(people))  # a file may list someone twice
    known, groups = known_people(assignment), load_groups(assignment.course, assignment.name)
    # An LMS may number its groups apart from their members, so that two share a number.
    for student in known.keys() & (groups.members if as_members else groups.holders):
        known[student] = replace(known[student], lms_id="")
    ids = lms.student_ids(people, Directory(known.values()))
    enrolled = []
    for one in people:
        student = ids[one.lms_id]
        # A folder that was joined to a known student has one of their ids, and not their name.
        is_id = one.name == one.lms_id and student != safe_id(one.lms_id)
        enrolled.append(replace(one, student=student, name="" if is_id else one.name))
    add_people(assignment.course, enrolled, rename)
    return ids


def add_people(course: Course, people: Iterable[Person], rename: bool) -> None:
    """Puts these students on the class's list. A name on record stays, unless `rename`."""
    with open_gradebook(course) as db, transaction(db):
        for one in people:
            add_student(db, one.student, one.name, one.email, rename)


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


def dropped_students(course: Course) -> set[str]:
    """The ids of those who have left the class."""
    with open_gradebook(course) as db:
        return read_dropped(db)


def find_students(assignments: list[Assignment], texts: Iterable[str]) -> list[str]:
    """Gives the student id for each id, address or name. Raises CourseError if there is not one."""
    people = [person for one in assignments for person in known_people(one).values()]
    directory = Directory(people)
    ids = []
    for text in texts:
        found = directory.find(Person(name=text, lms_id=text, student=text))
        students = sorted({person.student for person in found})
        if len(students) != 1:
            why = "No student is known by that."
            if students:
                why = f"It could be {' or '.join(students)}."
            advice = "Give the id that `course status ASSIGNMENT --all` shows."
            raise CourseError(f"'{text}': {why} {advice}")
        ids.append(students[0])
    return ids


def set_dropped(course: Course, students: list[str], is_dropped: bool) -> None:
    """Take students out of every status, report and export, or take them back."""
    with open_gradebook(course) as db, transaction(db):
        save_decisions(db, WHOLE_COURSE, [dropped_row(one, is_dropped) for one in students])


def _as_members(people: Iterable[Person]) -> list[Member]:
    return [Member(**vars(person)) for person in people]


def store_teams(assignment: Assignment, lms: Lms, teams: dict[str, list[Person]]) -> None:
    """Store groups that the LMS itself names, by the student id that holds each one's work."""
    if not teams:
        return
    everyone = [member for members in teams.values() for member in members]
    ids = enrol(assignment, lms, everyone, rename=True, as_members=True)
    submitters = assignment.course.submitters(assignment.name)
    groups = load_groups(assignment.course, assignment.name)
    for holder, listed in teams.items():
        members = [replace(member, student=ids[member.lms_id]) for member in listed]
        students = {member.student for member in members}
        others = []
        if lms.lists_only_uploaders:
            others = [one for one in groups.members.get(holder, []) if one.student not in students]
        groups.set_members(holder, _as_members(members) + others)
        if students == {holder}:  # who works alone
            del groups.members[holder]
        elif holder in students:  # what the others handed in before is replaced by the group's
            for student in students.intersection(submitters) - {holder}:
                groups.members[student] = []
    save_groups(assignment.course, assignment.name, groups)


def learn_from_sheet(assignment: Assignment, sheet: Sheet) -> list[str]:
    """Store the groups and extensions that a gradebook file has. Gives any advice."""
    course, senders = assignment.course, {}
    for student, person in known_people(assignment).items():
        if person.sent_as and person.lms == sheet.lms:
            senders[student] = person
    teams = sheet.teams(senders)
    groups = load_groups(course, assignment.name)
    if teams:
        # A group's number can be a participant's too, so the groups are stored before the class.
        numbers = {listed.lms_id for listed in sheet.people.values()}
        clashing = {one for one in teams if senders[one].lms_id in numbers}
        groups.clashing = sorted({*groups.clashing, *clashing})
        groups.members = dict.fromkeys(teams, []) | groups.members
        save_groups(course, assignment.name, groups)
        lms = lms_named(sheet.lms)
        enrol(assignment, lms, list(sheet.people.values()), rename=True, as_members=True)
        members = {team: [sheet.people[row] for row in rows] for team, rows in teams.items()}
        store_teams(assignment, lms, members)
    if sheet.states_extensions:
        _learn_extensions(assignment, sheet)
    return sheet.advice([person for one, person in senders.items() if one not in groups.members])


def _learn_extensions(assignment: Assignment, sheet: Sheet) -> None:
    """Stores the extensions that a gradebook file states, and announces each new one."""
    course = assignment.course
    extensions = load_extensions(course, assignment.name)
    if not (extensions or any(map(sheet.extension, sheet.people))):
        return
    teams = team_ids(course)
    people = {one: person for one, person in known_people(assignment).items() if one not in teams}
    numbered = {one: person for one, person in people.items() if person.lms == sheet.lms}
    # Those whose number the LMS gave keep their rows, even if a namesake fits them too.
    owners = sheet.match(people).owners
    if numbered:
        owners |= sheet.match(numbered).owners
    policy = DeadlinePolicy.load(course)
    for row, student in owners.items():
        until = None
        unread = ""
        if text := tidy(sheet.extension(row)):
            try:
                until = policy.local(read_clock(text))
            except CourseError:
                unread = text
        elif student not in extensions:
            continue
        known = extensions.get(student, LmsExtension())
        extensions[student] = known.after_reading(until, unread)
        if until and until != known.until:
            say(f"{sheet.lms} gives an extension to {student}, until {until:%Y-%m-%d %H:%M}.")
    save_extensions(course, assignment.name, extensions)


def store_groups(assignment: Assignment, table: Table, lms: Lms) -> bool:
    """Stores the file's groups beside the others. Gives False if it bears on nobody's work.

    Raises CourseError if a row or a group's work is in doubt.
    """
    people, receipts = known_people(assignment), receipts_of(assignment)
    directory = Directory(people.values())
    named = members_by_group(table, lms, directory)
    everyone = [member for members in named.values() for member in members]
    # A group's work is in a member's folder, or in one that is named after the group.
    by_name: dict[str, set[str]] = {}
    for student in receipts.keys() - {member.student for member in everyone}:
        if not lms_named(people[student].lms).files_groups_under_member:
            name = people[student].sent_as or people[student].lms_id
            by_name.setdefault(squashed(name), set()).add(student)
    groups = Groups()
    for group, members in named.items():
        holders = {member.student for member in members} & receipts.keys()
        holders |= by_name.get(squashed(group), set())
        if not holders:
            continue
        *earlier, holder = sorted(holders, key=lambda student: (receipts[student].order, student))
        # An LMS may file a group's work under another member from one download to the next.
        if earlier and any(squashed(people[one].sent_as) != squashed(group) for one in holders):
            raise CourseError(
                f"Both {earlier[0]} and {holder} handed in work for the group '{group}'. Take the "
                "group out of the file to give each their own grade, or remove one's folder."
            )
        if holder in groups.members:
            raise CourseError(f"{table.path.name}: the folder {holder} fits two groups' names.")
        groups.members |= {student: [] for student in earlier}
        groups.members[holder] = _as_members(members)
    stored = load_groups(assignment.course, assignment.name)
    alone = students_in_no_group(table, lms, directory)
    if not groups.members and alone.isdisjoint(stored.holders):
        return False
    add_people(assignment.course, everyone, rename=True)
    _merge_groups(stored, groups, alone | {member.student for member in everyone}, lms)
    save_groups(assignment.course, assignment.name, stored)
    return True


def _merge_groups(stored: Groups, given: Groups, listed: set[str], lms: Lms) -> None:
    """Changes the groups that a file is about, and announces each student who is left in none."""
    before = stored.holders
    stored.take_out(listed)
    for holder, members in given.members.items():
        others = stored.members.get(holder, []) if lms.lists_only_uploaders else []
        stored.members[holder] = members + others
    for student in sorted(before.keys() - stored.holders.keys()):
        if stored.members.get(student) == []:  # their own work counts again
            del stored.members[student]
        say(f"{student} is no longer in a group.")
