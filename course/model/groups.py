"""Describes who is in which group. `course.roster` fills it in, and `course.store` keeps it.

A group's work is in one folder of `submitted/`, whose name is called the group's *holder*. That
work is marked once, and each member gets its grade.
"""

from pydantic import BaseModel


class Member(BaseModel):
    """Identifies a student in a group, with their ids in the LMS where those are known."""

    student: str
    lms: str = ""
    lms_id: str = ""
    login: str = ""
    email: str = ""


class Groups(BaseModel):
    """Lists the members of each of an assignment's groups."""

    members: dict[str, list[Member]] = {}  # by holder
    clashing: list[str] = []  # folders whose number in Moodle is a participant's too

    def _remove_from_every_group(self, students: set[str]) -> None:
        for group in self.members.values():
            group[:] = [member for member in group if member.student not in students]

    def set_members(self, holder: str, members: list[Member]) -> None:
        """Makes these the members of one group, and of no other."""
        self._remove_from_every_group({member.student for member in members})
        self.members[holder] = members

    def take_out(self, students: set[str]) -> None:
        """Takes these students out of their groups, and ends any group that their folders hold."""
        for student in students:
            self.members.pop(student, None)
        self._remove_from_every_group(students)

    def idle_folders(self, dropped: set[str]) -> set[str]:
        """Returns the folders that count for nobody once these students have left the class."""
        idle = set(dropped)
        for holder, group in self.members.items():
            if any(member.student not in dropped for member in group):
                idle.discard(holder)
            elif group:
                idle.add(holder)
        return idle

    @property
    def holders(self) -> dict[str, str]:
        """Returns the folder that holds each member's work, by student."""
        holders = {}
        for holder, group in self.members.items():
            for member in group:
                holders[member.student] = holder
        return holders
