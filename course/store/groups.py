"""Who is in which group, kept in `submitted/.groups/`."""

from pathlib import Path

from course.model.files import write_atomically
from course.model.folder import Course
from course.model.groups import Groups
from course.store import formats


def _path(course: Course, assignment: str) -> Path:
    return course.root / "submitted" / ".groups" / f"{assignment}.json"


def load_groups(course: Course, assignment: str) -> Groups:
    """No groups for work done alone. Raises CourseError if the file cannot be read."""
    return formats.load(_path(course, assignment), Groups, formats.GROUPS_FORMAT) or Groups()


def save_groups(course: Course, assignment: str, groups: Groups) -> None:
    """Replaces the stored groups, if they differ."""
    if groups != load_groups(course, assignment):
        write_atomically(_path(course, assignment), formats.as_line(groups, formats.GROUPS_FORMAT))


def team_ids(course: Course) -> set[str]:
    """The ids, in any assignment, that stand for a group and not for a person."""
    everywhere = [load_groups(course, name) for name in course.assignments()]
    return {team for groups in everywhere for team in groups.members.keys() - groups.holders}
