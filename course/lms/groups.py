"""A CSV file of who is in which group."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from course.lms.base import Lms
from course.lms.people import STUDENT_HEADINGS, Directory, Person, first_name_first, safe_id
from course.lms.tables import Table, plain, read_table
from course.model.errors import CourseError

GROUP_HEADINGS = ("group name", "group", "team name", "team", "canvas group id", "group id")
# What a person, pandas or a spreadsheet's failed formula puts where there is no group.
PLACEHOLDER = re.compile(r"n/?a|nan|none|null|no (group|team)|tb[ad]|\?+|#n/a|#[a-z/0]+[!?]")


def read_groups_file(path: Path) -> Table:
    """Raises CourseError unless the file has a column of students and one of groups."""
    wanted = "'student' and 'group' (or Canvas's canvas_user_id and group_name)"
    return read_table(path, wanted, STUDENT_HEADINGS, GROUP_HEADINGS)


def members_by_group(table: Table, lms: Lms, known: Directory) -> dict[str, list[Person]]:
    """Each member has a student id, also one who is new. Raises CourseError for a doubtful row."""
    column = known.student_column(table)
    groups: dict[str, list[Person]] = {}
    group_of: dict[str, str] = {}
    for row in table.body:
        group = _group_in(table, row)
        if not group:
            continue
        member = lms.group_member(table, row) or _member(table, row, column, known)
        if name := table.cell(row, table.column_among(("name", "full name"))):
            member = replace(member, name=first_name_first(name))
        if member.student not in group_of:
            groups.setdefault(group, []).append(member)
        if group_of.setdefault(member.student, group) != group:
            raise CourseError(f"{table.where(row)}: {member.student} is in two groups.")
    return groups


def students_in_no_group(table: Table, lms: Lms, known: Directory) -> set[str]:
    """Gives the ids of the students whose row names no group."""
    column = known.student_column(table)
    students = set()
    for row in table.body:
        if not _group_in(table, row):
            with suppress(CourseError):  # such a row need not be about a student
                person = lms.group_member(table, row) or _member(table, row, column, known)
                students.add(person.student)
    return students


def _group_in(table: Table, row: int) -> str:
    """Gives the row's group, if it has one. Raises CourseError for a word that may mean none."""
    text = table.cell(row, table.column_among(GROUP_HEADINGS))
    if PLACEHOLDER.fullmatch(plain(text)):
        raise CourseError(
            f"{table.where(row)}: '{text}' may mean that there is no group. If so, leave the cell "
            "empty. If it is a group's name, write another."
        )
    return plain(text) if text.strip("-–—") else ""


def _member(table: Table, row: int, column: str, known: Directory) -> Person:
    text, found = table.cell(row, column), known.in_cell(table, row, column)
    if not text:
        raise CourseError(f"{table.where(row)}, has a group but no student. Fill or delete it.")
    if len(found) > 1:
        raise CourseError(f"{table.where(row)}: '{text}' is not one student. Give their id.")
    if found:
        return Person(lms_id=text, student=found[0].student)
    name = first_name_first(text) if " " in text else ""
    return Person(name, lms_id=text, student=safe_id(text))
