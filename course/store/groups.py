"""Stores who is in which group, in `submitted/<assignment>.groups.json`.

Up to version 0.3.0 that file was in a hidden folder, which a copy of `submitted/` could leave out.
"""

from pathlib import Path

from course.format_numbers import GROUPS_FORMAT
from course.model.files import write_atomically
from course.model.folder import Course
from course.model.groups import Groups
from course.store.formats import load_record, record_as_line


def _groups_path(course: Course, assignment: str) -> Path:
    return course.root / "submitted" / f"{assignment}.groups.json"


def _hidden_groups_path(course: Course, assignment: str) -> Path:
    return course.root / "submitted" / ".groups" / f"{assignment}.json"


def load_groups(course: Course, assignment: str) -> Groups:
    """Returns the assignment's groups, if any. Raises CourseError if the file cannot be read."""
    path = _groups_path(course, assignment)
    if not path.exists():
        path = _hidden_groups_path(course, assignment)
    return load_record(path, Groups, GROUPS_FORMAT) or Groups()


def save_groups(course: Course, assignment: str, groups: Groups) -> None:
    """Replaces the stored groups, if they differ."""
    if groups != load_groups(course, assignment):
        write_atomically(_groups_path(course, assignment), record_as_line(groups, GROUPS_FORMAT))


def move_hidden_groups(course: Course, assignment: str) -> None:
    """Moves the assignment's groups out of the hidden folder, unless there are newer ones."""
    old = _hidden_groups_path(course, assignment)
    new = _groups_path(course, assignment)
    if old.exists() and not new.exists():
        with course.lock():
            if not new.exists():  # another process may have moved them meanwhile
                old.rename(new)


def ids_of_groups(course: Course) -> set[str]:
    """Returns the ids, in any assignment, that stand for a group and not for a person."""
    ids: set[str] = set()
    for assignment in course.assignments():
        groups = load_groups(course, assignment)
        group_folders = groups.members.keys()
        people = groups.member_ids
        ids |= group_folders - people
    return ids
