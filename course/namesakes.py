"""Keeping apart students of one name, where the LMS's download gives nothing but the name.

A student's work is joined from one assignment to the next by that name. As soon as a gradebook
file shows that it may be two people's, the work of the assignment at hand gets an id of its own.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from course.lms.archive import tidy
from course.lms.people import Person, squashed
from course.lms.sheet import Sheet
from course.lms.systems import lms_named
from course.lms.tables import plain_id
from course.model.assignment import Assignment
from course.model.attempts import Receipt
from course.model.folder import Course
from course.roster import add_people, dropped_students, enrol
from course.store.attempts import receipts_of, remember_email
from course.store.gradebook import StudentRecord, open_gradebook, read_names, read_records
from course.store.groups import load_groups, team_ids
from course.store.handover import hand_over
from course.store.record import ClassRecord
from course.text.terminal import say


def learn_who_is_who(assignment: Assignment, sheet: Sheet) -> None:
    """Stores the senders' addresses from a gradebook file, and parts the namesakes that it shows.

    It needs the course's lock.
    """
    lms = lms_named(sheet.lms)
    if not lms.makes_ids_from_names:
        return
    receipts = _known_by_name(assignment)
    senders = {}
    for student, receipt in receipts.items():
        sent_as = lms.name_in_label(receipt.label, receipt.lms_id)
        senders[student] = Person(lms=receipt.lms, lms_id=receipt.lms_id, sent_as=sent_as)
    teams = sheet.teams(senders)
    alone = {student: person for student, person in senders.items() if student not in teams}
    if not alone:
        return
    uses = Counter(squashed(listed.name) for listed in set(sheet.people.values()) if listed.name)
    namesakes = [listed for listed in sheet.people.values() if uses[squashed(listed.name)] > 1]
    sharing = set()
    for row, student in sheet.match(alone).owners.items():
        listed = sheet.people[row]
        if listed in namesakes:
            sharing.add(student)
        # The first address stays. Under one participant's number, a new one is no new person.
        if listed.email and not receipts[student].email:
            receipts[student].email = tidy(listed.email)
            remember_email(assignment, student, receipts[student].email)
    _part(assignment, receipts, sharing)
    is_group_work = teams or load_groups(assignment.course, assignment.name).members
    if namesakes and not is_group_work:  # so that the next download is not joined by this name
        enrol(assignment, lms, namesakes, rename=False)


def part_namesakes(assignment: Assignment) -> None:
    """Parts the namesakes that the stored addresses show. It needs the course's lock."""
    _part(assignment, _known_by_name(assignment), sharing=())


def _part(assignment: Assignment, receipts: dict[str, Receipt], sharing: Collection[str]) -> None:
    """Gives another id to work that may not be its student's.

    `sharing` has the students whose name a classmate is known to have. Each move is announced at
    once, since the command may yet fail. An address that is not in doubt goes on the record.
    """
    course = assignment.course
    with open_gradebook(course) as db:
        records = read_records(db)
        names = read_names(db)
    has_moved = False
    addresses = []
    for student, receipt in receipts.items():
        on_record = records[student].email if student in records else None
        if receipt.email and on_record:
            is_in_doubt = plain_id(receipt.email) != plain_id(on_record)
        else:
            is_in_doubt = student in sharing and len(_assignments_of(course, student)) > 1
        person = Person(names.get(student, ""), receipt.lms, receipt.lms_id, email=receipt.email)
        if is_in_doubt and (new := _own_id(assignment, person, records)):
            add_people(course, [replace(person, student=new)], rename=False)
            hand_over(assignment, student, new)
            say(_describe_move(assignment, person.name, student, new))
            has_moved = True
        elif receipt.email and not on_record:
            addresses.append(Person(student=student, email=receipt.email))
    add_people(course, addresses, rename=False)
    if has_moved:
        ClassRecord(assignment).sync()


def _own_id(assignment: Assignment, person: Person, records: dict[str, StudentRecord]) -> str:
    """Gives the student who has the person's address, or else the id that has their number.

    It gives nothing if those have work already, as when the person is under such an id.
    """
    ids = []
    for student, record in records.items():
        if person.email and plain_id(record.email or "") == plain_id(person.email):
            ids.append(student)
    ids.append(lms_named(person.lms).numbered_id(person))
    free = (one for one in ids if not assignment.course.submitted(one, assignment.name).exists())
    return next(free, "")


def _describe_move(assignment: Assignment, name: str, old: str, new: str) -> str:
    sentence = (
        f"The {name} who handed in {assignment.name} is now {new}, because {old} may be another "
        "student of that name. Marks and any extension have moved with the work. If the two are "
        f"one person, give `course export` the option --match {new}={old}."
    )
    if old in dropped_students(assignment.course):
        sentence += f" {old} is still dropped."
    return sentence


def doubts_about(assignments: list[Assignment], students: list[str]) -> list[str]:
    """Gives a sentence on each of these students whose work only their name holds together."""
    found = {assignment.name: _known_by_name(assignment) for assignment in assignments}
    sentences = []
    for student in students:
        own = {name: receipts[student] for name, receipts in found.items() if student in receipts}
        if len(own) > 1 and not all(receipt.email for receipt in own.values()):
            sentences.append(
                f"Only the name joins the work of {student} in {' and '.join(own)}. If two "
                "students have that name, collect those again with --roster."
            )
    return sentences


def _known_by_name(assignment: Assignment) -> dict[str, Receipt]:
    """Gives the receipts of the people whose id was made from their name."""
    teams = team_ids(assignment.course)
    receipts = {}
    for student, receipt in receipts_of(assignment).items():
        if lms_named(receipt.lms).makes_ids_from_names and student not in teams:
            receipts[student] = receipt
    return receipts


def _assignments_of(course: Course, student: str) -> list[str]:
    return [name for name in course.assignments() if course.submitted(student, name).exists()]
