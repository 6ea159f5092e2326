"""Stores who is in which group, as an LMS or the instructor's own file says.

A group's work is in one folder of `submitted/`, and `Groups.members` lists the members under that
folder's name. The name is a student id: either one member's, or one that was made for the group.
A folder that is listed with no members is *set aside*: nobody gets the grade of its work.
"""

from collections.abc import Iterable
from dataclasses import replace

from course.lms.base import Lms
from course.lms.groups import members_by_group, students_in_no_group
from course.lms.people import Directory, Person, letters_without_accents
from course.lms.systems import lms_named
from course.lms.tables import CsvTable
from course.model.assignment import Assignment
from course.model.attempts import Receipt
from course.model.errors import CourseError
from course.model.groups import Groups, Member
from course.roster.students import add_people, enrol, known_people
from course.store.attempts import receipts_of
from course.store.groups import load_groups, save_groups
from course.text.terminal import say


def store_groups_from_lms(
    assignment: Assignment, lms: Lms, members_by_folder: dict[str, list[Person]]
) -> None:
    """Stores groups that the LMS itself names, and enrols their members."""
    if not members_by_folder:
        return
    everyone = _all_members(members_by_folder)
    student_ids = enrol(assignment, lms, everyone, rename=True, as_members=True)
    submitters = assignment.course.submitters(assignment.name)
    groups = load_groups(assignment.course, assignment.name)
    for folder, people in members_by_folder.items():
        enrolled = [replace(person, student=student_ids[person.lms_id]) for person in people]
        students = {person.student for person in enrolled}
        members = _as_members(enrolled)
        if lms.lists_only_uploaders:
            # This LMS omits members who uploaded nothing, so those already stored stay.
            stored = groups.members.get(folder, [])
            members += [member for member in stored if member.student not in students]
        groups.set_members(folder, members)  # this also takes them out of their former groups
        if students == {folder}:
            # One student who works alone is no group.
            del groups.members[folder]
        elif folder in students:
            # The group's work replaces what the other members handed in before.
            for student in students.intersection(submitters) - {folder}:
                groups.set_aside(student)
    save_groups(assignment.course, assignment.name, groups)


def store_groups_from_file(assignment: Assignment, table: CsvTable, lms: Lms) -> bool:
    """Stores the groups of a `--groups` file, and keeps those that it does not mention.

    Returns False, and stores nothing, if none of its groups has handed in work and it takes nobody
    out of a group. Raises CourseError if a row or a group's work is in doubt.
    """
    people = known_people(assignment)
    receipts = receipts_of(assignment)
    directory = Directory(people.values())
    members_by_name = members_by_group(table, lms, directory)
    everyone = _all_members(members_by_name)
    new_groups = _groups_with_work(table, members_by_name, people, receipts)

    stored = load_groups(assignment.course, assignment.name)
    ungrouped = students_in_no_group(table, lms, directory)
    takes_someone_out = not ungrouped.isdisjoint(stored.member_ids)
    if not new_groups.members and not takes_someone_out:
        return False
    add_people(assignment.course, everyone, rename=True)
    students_in_file = ungrouped | {member.student for member in everyone}
    _merge_groups(stored, new_groups, students_in_file, lms)
    save_groups(assignment.course, assignment.name, stored)
    return True


def _groups_with_work(
    table: CsvTable,
    members_by_name: dict[str, list[Person]],
    people: dict[str, Person],
    receipts: dict[str, Receipt],
) -> Groups:
    """Finds the folder of each of the table's groups, and leaves out those that have no work.

    A group's work is in a member's folder, or in one that is named after the group. `receipts` has
    an entry for each folder. Raises CourseError if it is in doubt whose a folder is.
    """
    all_member_ids = {member.student for member in _all_members(members_by_name)}
    folders_of_non_members = receipts.keys() - all_member_ids
    named_folders = _folders_by_name_in_download(folders_of_non_members, people)
    groups = Groups()
    for group_name, members in members_by_name.items():
        folders = {member.student for member in members} & receipts.keys()
        folders |= named_folders.get(letters_without_accents(group_name), set())
        if not folders:
            continue
        latest_last = sorted(folders, key=lambda folder: (receipts[folder].order, folder))
        *earlier_folders, latest_folder = latest_last
        # An LMS may file a group's work under another member from one download to the next. But
        # then all of it has the group's name.
        if earlier_folders and not _all_have_name(group_name, folders, people):
            raise CourseError(
                f"Both {earlier_folders[0]} and {latest_folder} handed in work for the group "
                f"'{group_name}'. Take the group out of the file to give each their own grade, or "
                "remove one's folder."
            )
        if latest_folder in groups.members:
            raise CourseError(
                f"{table.path.name}: the folder {latest_folder} fits two groups' names."
            )
        for folder in earlier_folders:
            groups.set_aside(folder)
        groups.members[latest_folder] = _as_members(members)
    return groups


def _all_have_name(group_name: str, folders: Iterable[str], people: dict[str, Person]) -> bool:
    """Says whether the work in each of these folders was downloaded under the group's name."""
    names = {letters_without_accents(people[folder].name_on_files) for folder in folders}
    return names == {letters_without_accents(group_name)}


def _folders_by_name_in_download(
    folders: Iterable[str], people: dict[str, Person]
) -> dict[str, set[str]]:
    """Returns these folders by the name on their files, which may be the name of a group.

    Each name is reduced to its plain letters, since that is all that some downloads keep of it.
    """
    by_name: dict[str, set[str]] = {}
    for folder in folders:
        owner = people[folder]
        if lms_named(owner.lms).puts_group_work_under_member:
            continue  # with this LMS, no group has a folder of its own
        plain_name = letters_without_accents(owner.name_on_files or owner.lms_id)
        by_name.setdefault(plain_name, set()).add(folder)
    return by_name


def _merge_groups(stored: Groups, new_groups: Groups, students_in_file: set[str], lms: Lms) -> None:
    """Moves the file's students from their stored groups into `new_groups`.

    It announces each student who was in a group and is now in none.
    """
    members_before = stored.member_ids
    stored.take_out(students_in_file)
    for folder, members in new_groups.members.items():
        if lms.lists_only_uploaders:
            # The file may list only the members whom the download does not.
            members = members + stored.members.get(folder, [])
        stored.members[folder] = members
    for student in sorted(members_before - stored.member_ids):
        if stored.is_set_aside(student):
            del stored.members[student]  # so that their own work counts again
        say(f"{student} is no longer in a group.")


def _all_members(groups: dict[str, list[Person]]) -> list[Person]:
    """Returns the members of all of the groups in one list."""
    everyone = []
    for members in groups.values():
        everyone += members
    return everyone


def _as_members(people: Iterable[Person]) -> list[Member]:
    """Returns the records that are stored for these members of a group."""
    return [Member(**vars(person)) for person in people]
