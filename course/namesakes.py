"""Keeps apart students of one name, where the LMS's download gives nothing but the name.

Moodle numbers its students anew in each assignment, so their work is joined from one assignment to
the next by name. The LMS's gradebook file may later show that a name is two people's. The work of
the assignment at hand is then moved to a student id of its own.

A *receipt* holds what the LMS said about the work in a student's folder, such as their number and
their e-mail address.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from course.lms.archive import clean_lms_text
from course.lms.gradebook import LmsGradebook
from course.lms.matching import match_rows
from course.lms.people import Person, letters_without_accents
from course.lms.systems import lms_named
from course.lms.tables import normalize_id
from course.model.assignment import Assignment
from course.model.attempts import Receipt
from course.model.folder import Course
from course.roster.students import add_people, dropped_students, enrol
from course.store.attempts import receipts_of, remember_email
from course.store.gradebook import StudentRecord, open_gradebook, read_names, read_records
from course.store.groups import ids_of_groups, load_groups
from course.store.handover import hand_over
from course.store.record import ClassRecord
from course.text.terminal import say


def separate_namesakes_in_gradebook(assignment: Assignment, lms_gradebook: LmsGradebook) -> None:
    """Stores the senders' e-mail addresses from the file, and separates the namesakes it shows.

    The caller must hold the course's lock.
    """
    lms = lms_named(lms_gradebook.lms)
    if not lms.makes_ids_from_names:
        return
    receipts = _receipts_joined_by_name(assignment)
    senders = {}
    for student, receipt in receipts.items():
        name = lms.sender_name_in_label(receipt.label, receipt.lms_id)
        senders[student] = Person(lms=receipt.lms, lms_id=receipt.lms_id, name_on_files=name)
    groups = lms_gradebook.group_rows(senders)
    individuals = {student: person for student, person in senders.items() if student not in groups}
    if not individuals:
        return

    namesakes = _people_who_share_a_name(lms_gradebook)
    with_shared_name = set()
    for row, student in match_rows(lms_gradebook, individuals).owners.items():
        listed = lms_gradebook.people[row]
        if listed in namesakes:
            with_shared_name.add(student)
        # The first address stays. Under one participant's number, a new one is no new person.
        receipt = receipts[student]
        if listed.email and not receipt.email:
            receipt.email = clean_lms_text(listed.email)
            remember_email(assignment, student, receipt.email)
    _move_doubtful_work(assignment, receipts, with_shared_name)

    is_group_work = groups or load_groups(assignment.course, assignment.name).members
    if namesakes and not is_group_work:
        # Once they all have ids, the next download is not joined by this name.
        enrol(assignment, lms, namesakes, rename=False)


def separate_namesakes(assignment: Assignment) -> None:
    """Separates the namesakes that the stored e-mail addresses show.

    The caller must hold the course's lock.
    """
    _move_doubtful_work(assignment, _receipts_joined_by_name(assignment), with_shared_name=())


def doubts_about(assignments: list[Assignment], students: list[str]) -> list[str]:
    """Returns a warning for each of these students whose assignments are joined by name alone."""
    receipts_by_assignment = {one.name: _receipts_joined_by_name(one) for one in assignments}
    warnings = []
    for student in students:
        own_receipts = {}
        for name, receipts in receipts_by_assignment.items():
            if student in receipts:
                own_receipts[name] = receipts[student]
        all_have_email = all(receipt.email for receipt in own_receipts.values())
        if len(own_receipts) > 1 and not all_have_email:
            warnings.append(
                f"Only the name joins the work of {student} in {' and '.join(own_receipts)}. If "
                "two students have that name, collect those again with --roster."
            )
    return warnings


def _receipts_joined_by_name(assignment: Assignment) -> dict[str, Receipt]:
    """Returns, by student id, the receipts of the individuals whose id was made from their name."""
    group_ids = ids_of_groups(assignment.course)
    receipts = {}
    for student, receipt in receipts_of(assignment).items():
        if lms_named(receipt.lms).makes_ids_from_names and student not in group_ids:
            receipts[student] = receipt
    return receipts


def _people_who_share_a_name(lms_gradebook: LmsGradebook) -> list[Person]:
    """Returns the LMS gradebook's people whose name someone else in it has too."""
    distinct_people = set(lms_gradebook.people.values())  # an LMS may list someone twice
    uses = Counter(letters_without_accents(one.name) for one in distinct_people if one.name)
    return [
        one for one in lms_gradebook.people.values() if uses[letters_without_accents(one.name)] > 1
    ]


def _move_doubtful_work(
    assignment: Assignment, receipts: dict[str, Receipt], with_shared_name: Collection[str]
) -> None:
    """Moves work that may not be its student's to another id, and stores the others' addresses.

    `with_shared_name` has the students whose name a classmate is known to have.
    """
    course = assignment.course
    with open_gradebook(course) as db:
        records = read_records(db)
        names = read_names(db)
    has_moved = False
    with_new_email = []
    for student, receipt in receipts.items():
        email_on_record = records[student].email if student in records else None
        if receipt.email and email_on_record:
            is_in_doubt = normalize_id(receipt.email) != normalize_id(email_on_record)
        else:
            is_in_doubt = student in with_shared_name and _has_several_assignments(course, student)
        person = Person(names.get(student, ""), receipt.lms, receipt.lms_id, email=receipt.email)
        new_id = None
        if is_in_doubt:
            new_id = _find_id_to_move_to(assignment, person, records)

        if new_id:
            add_people(course, [replace(person, student=new_id)], rename=False)
            hand_over(assignment, student, new_id)
            # Each move is announced at once, since the command may yet fail.
            say(_describe_move(assignment, person.name, student, new_id))
            has_moved = True
        elif receipt.email and not email_on_record:
            with_new_email.append(Person(student=student, email=receipt.email))
    add_people(course, with_new_email, rename=False)
    if has_moved:
        ClassRecord(assignment).sync()


def _has_several_assignments(course: Course, student: str) -> bool:
    """Tells whether the student has work in more than one assignment."""
    handed_in = [name for name in course.assignments() if course.submitted(student, name).exists()]
    return len(handed_in) > 1


def _find_id_to_move_to(
    assignment: Assignment, person: Person, records: dict[str, StudentRecord]
) -> str | None:
    """Returns the student id that has the person's address, or else one made with their number.

    Returns None if those ids have work in the assignment, as when the person is under one already.
    """
    candidates = []
    for student, record in records.items():
        if person.email and normalize_id(record.email or "") == normalize_id(person.email):
            candidates.append(student)
    candidates.append(lms_named(person.lms).numbered_id(person))
    for student in candidates:
        if not assignment.course.submitted(student, assignment.name).exists():
            return student
    return None


def _describe_move(assignment: Assignment, name: str, old_id: str, new_id: str) -> str:
    """Returns the message which says that work has moved to another id, and how to undo that."""
    message = (
        f"The {name} who handed in {assignment.name} is now {new_id}, because {old_id} may be "
        "another student of that name. Marks and any extension have moved with the work. If the "
        f"two are one person, give `course export` the option --match {new_id}={old_id}."
    )
    if old_id in dropped_students(assignment.course):
        message += f" {old_id} is still dropped."
    return message
