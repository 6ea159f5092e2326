"""Reads the CSV file of who is in which group, which the instructor gives with `--groups`.

It has a row for each student. `course.roster.groups` stores what is read here.

A `Person` has two ids: `student` is ours, and `lms_id` is the one that the file gives.
"""

import re
from dataclasses import replace
from pathlib import Path

from course.lms.base import Lms
from course.lms.people import STUDENT_HEADINGS, Directory, Person, first_name_first, safe_id
from course.lms.tables import CsvTable, normalize_words, read_table
from course.model.errors import CourseError

GROUP_HEADINGS = ("group name", "group", "team name", "team", "canvas group id", "group id")
# A person, pandas or a spreadsheet's failed formula may write these where there is no group.
PLACEHOLDER = re.compile(r"n/?a|nan|none|null|no (group|team)|tb[ad]|\?+|#n/a|#[a-z/0]+[!?]")


def read_groups_file(path: Path) -> CsvTable:
    """Reads the file. Raises CourseError unless it has a column of students and one of groups."""
    description = "'student' and 'group' (or Canvas's canvas_user_id and group_name)"
    return read_table(path, description, STUDENT_HEADINGS, GROUP_HEADINGS)


def members_by_group(table: CsvTable, lms: Lms, known: Directory) -> dict[str, list[Person]]:
    """Returns the members of each group, by its name. Raises CourseError for a doubtful row.

    Each member has a student id. One is made up for a member who is not among the `known`.
    """
    student_heading = known.best_student_heading(table)
    name_heading = table.first_heading_among(("name", "full name"))
    members: dict[str, list[Person]] = {}
    group_of_student: dict[str, str] = {}
    for row in table.data_rows:
        group = _group_in_row(table, row)
        if not group:
            continue
        member = _member_in_row(table, row, student_heading, lms, known)
        name = table.cell(row, name_heading)
        if name:
            member = replace(member, name=first_name_first(name))
        if member.student not in group_of_student:
            group_of_student[member.student] = group
            members.setdefault(group, []).append(member)
        elif group_of_student[member.student] != group:
            raise CourseError(f"{table.describe_row(row)}: {member.student} is in two groups.")
    return members


def students_in_no_group(table: CsvTable, lms: Lms, known: Directory) -> set[str]:
    """Returns the ids of the students whose row names no group."""
    student_heading = known.best_student_heading(table)
    students = set()
    for row in table.data_rows:
        if _group_in_row(table, row):
            continue
        try:
            person = _member_in_row(table, row, student_heading, lms, known)
        except CourseError:
            # A row with no group need not be about a student.
            continue
        students.add(person.student)
    return students


def _group_in_row(table: CsvTable, row: int) -> str:
    """Returns the row's group, or "". Raises CourseError for a word that may mean no group."""
    text = table.cell(row, table.first_heading_among(GROUP_HEADINGS))
    group = normalize_words(text)
    if PLACEHOLDER.fullmatch(group):
        raise CourseError(
            f"{table.describe_row(row)}: '{text}' may mean that there is no group. If so, leave "
            "the cell empty. If it is a group's name, write another."
        )
    has_only_dashes = not text.strip("-–—")
    if has_only_dashes:
        return ""
    return group


def _member_in_row(
    table: CsvTable, row: int, student_heading: str, lms: Lms, known: Directory
) -> Person:
    """Returns the student whom the row is about. Raises CourseError unless it means just one."""
    # Canvas's own file of groups gives its user's number, so nobody has to be looked up.
    member = lms.group_member(table, row)
    if member:
        return member
    text = table.cell(row, student_heading)
    if not text:
        raise CourseError(
            f"{table.describe_row(row)}, has a group but no student. Fill or delete it."
        )
    found = known.find_by_cell(table, row, student_heading)
    if len(found) > 1:
        raise CourseError(f"{table.describe_row(row)}: '{text}' is not one student. Give their id.")
    if found:
        return Person(lms_id=text, student=found[0].student)
    # The student is new to the course. A text with a space is taken for their name too.
    name = first_name_first(text) if " " in text else ""
    return Person(name, lms_id=text, student=safe_id(text))
