"""Stores the groups and extensions that an LMS's gradebook file states.

Every command that is given such a file calls this, so that a newer one always takes effect.

A *sender* is whoever the LMS's download names for a folder of work. That may be a student or a
group, and often only this file tells which.
"""

from course.lms.archive import clean_lms_text
from course.lms.dates import read_clock
from course.lms.gradebook import LmsGradebook
from course.lms.matching import match_rows
from course.lms.people import Person
from course.lms.systems import lms_named
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.extensions import LmsExtension
from course.model.groups import Groups, Member
from course.model.policy import DeadlinePolicy
from course.roster.groups import store_groups_from_lms
from course.roster.students import enrol, known_people
from course.store.extensions import load_extensions, save_extensions
from course.store.groups import ids_of_groups, load_groups, save_groups
from course.text.terminal import say


def store_groups_and_extensions(assignment: Assignment, lms_gradebook: LmsGradebook) -> list[str]:
    """Stores the groups and extensions that the file states. Returns advice for the instructor."""
    senders = {}
    for student, person in known_people(assignment).items():
        if person.name_on_files and person.lms == lms_gradebook.lms:
            senders[student] = person
    groups = load_groups(assignment.course, assignment.name)
    _store_groups(assignment, lms_gradebook, senders, groups)
    if lms_gradebook.states_extensions:
        _store_extensions(assignment, lms_gradebook)
    individuals = [person for student, person in senders.items() if student not in groups.members]
    return lms_gradebook.advice_about_senders(individuals)


def _store_groups(
    assignment: Assignment, lms_gradebook: LmsGradebook, senders: dict[str, Person], groups: Groups
) -> None:
    """Adds to `groups` the senders of work that the file shows to be groups, and stores them.

    It also enrols everyone whom the file lists, under the names that they have there.
    """
    group_rows = lms_gradebook.group_rows(senders)
    if not group_rows:
        return
    # In Moodle, a group can have the same number as a student, whom it calls a participant.
    participant_numbers = {listed.lms_id for listed in lms_gradebook.people.values()}
    clashing = {group for group in group_rows if senders[group].lms_id in participant_numbers}
    # The export warns of these, since Moodle might hand their reports to that student.
    groups.clashing = sorted(clashing.union(groups.clashing))
    # The groups are stored before their members, or `enrol` would take that student for the group.
    without_members: dict[str, list[Member]] = {group: [] for group in group_rows}
    groups.members = without_members | groups.members
    save_groups(assignment.course, assignment.name, groups)

    lms = lms_named(lms_gradebook.lms)
    enrol(assignment, lms, list(lms_gradebook.people.values()), rename=True, as_members=True)
    members = {}
    for group, rows in group_rows.items():
        members[group] = [lms_gradebook.people[row] for row in rows]
    store_groups_from_lms(assignment, lms, members)


def _store_extensions(assignment: Assignment, lms_gradebook: LmsGradebook) -> None:
    """Stores what the file says about each student's extension, and announces new dates.

    The file may be an older one, so an extension that it omits or shortens is not forgotten. That,
    like a date that cannot be read, leaves the extension unclear: see `LmsExtension.why_unclear`.
    """
    course = assignment.course
    extensions = load_extensions(course, assignment.name)
    if not extensions and not any(lms_gradebook.extension(row) for row in lms_gradebook.people):
        return
    students_by_row = _match_individuals(assignment, lms_gradebook)
    policy = DeadlinePolicy.load(course)
    for row, student in students_by_row.items():
        text = clean_lms_text(lms_gradebook.extension(row))
        if not text and student not in extensions:
            continue
        until = None
        unreadable_text = ""
        if text:
            try:
                until = policy.local(read_clock(text))
            except CourseError:
                unreadable_text = text
        before = extensions.get(student, LmsExtension())
        extensions[student] = before.after_reading(until, unreadable_text)
        if until and until != before.until:
            lms_name = lms_gradebook.lms
            say(f"{lms_name} gives an extension to {student}, until {until:%Y-%m-%d %H:%M}.")
    save_extensions(course, assignment.name, extensions)


def _match_individuals(assignment: Assignment, lms_gradebook: LmsGradebook) -> dict[int, str]:
    """Maps the file's rows to the course's students, whether or not they have handed in work."""
    group_ids = ids_of_groups(assignment.course)
    everyone = known_people(assignment)
    people = {student: person for student, person in everyone.items() if student not in group_ids}
    students_by_row = match_rows(lms_gradebook, people).owners
    # Students with an id from this LMS are matched again without the others, so that they keep
    # their rows even if someone of the same name fits those too.
    with_lms_id = {
        student: person for student, person in people.items() if person.lms == lms_gradebook.lms
    }
    if with_lms_id:
        students_by_row.update(match_rows(lms_gradebook, with_lms_id).owners)
    return students_by_row
