"""Who is in which group, kept in `submitted/<assignment>.groups.json`."""

from course.model.files import write_atomically
from course.model.folder import Course
from course.model.groups import Groups
from course.store import formats


def load_groups(course: Course, assignment: str) -> Groups:
    """No groups for work done alone. Raises CourseError if the file cannot be read."""
    path = formats.groups_path(course, assignment)
    if not path.exists():
        path = formats.hidden_groups_path(course, assignment)
    return formats.load(path, Groups, formats.GROUPS_FORMAT) or Groups()


def save_groups(course: Course, assignment: str, groups: Groups) -> None:
    """Replaces the stored groups, if they differ."""
    if groups != load_groups(course, assignment):
        path = formats.groups_path(course, assignment)
        write_atomically(path, formats.as_line(groups, formats.GROUPS_FORMAT))


def team_ids(course: Course) -> set[str]:
    """The ids, in any assignment, that stand for a group and not for a person."""
    everywhere = [load_groups(course, name) for name in course.assignments()]
    return {team for groups in everywhere for team in groups.members.keys() - groups.holders}
