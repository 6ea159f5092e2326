"""Describes who is in which group. `course.roster` fills it in, and `course.store` keeps it.

A group's work is in one folder of `submitted/`. That work is marked once, and each member gets its
grade. The folder's name is a student id: either one member's, or one that was made for the group.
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

    # This goes by the name of the group's folder. Nobody gets the grade of a folder that is listed
    # with no members, such as one with what a member handed in before the group did.
    members: dict[str, list[Member]] = {}
    clashing: list[str] = []  # folders whose number in Moodle is a participant's too

    def _remove_from_every_group(self, students: set[str]) -> None:
        for group in self.members.values():
            group[:] = [member for member in group if member.student not in students]

    def set_members(self, folder: str, members: list[Member]) -> None:
        """Makes these the members of one group, and of no other."""
        self._remove_from_every_group({member.student for member in members})
        self.members[folder] = members

    def set_aside(self, folder: str) -> None:
        """Lists this folder with no members, so that nobody gets the grade of its work."""
        self.members[folder] = []

    def is_set_aside(self, folder: str) -> bool:
        """Says whether this folder is listed with no members."""
        return self.members.get(folder) == []

    def take_out(self, students: set[str]) -> None:
        """Takes these students out of their groups, and ends any group that their folders hold."""
        for student in students:
            self.members.pop(student, None)
        self._remove_from_every_group(students)

    def idle_folders(self, dropped: set[str]) -> set[str]:
        """Returns the folders that count for nobody once these students have left the class."""
        idle = set(dropped)
        for folder, group in self.members.items():
            if any(member.student not in dropped for member in group):
                idle.discard(folder)
            elif group:
                idle.add(folder)
        return idle

    @property
    def folder_by_member(self) -> dict[str, str]:
        """Returns the folder that holds each member's work, by student."""
        folders = {}
        for folder, group in self.members.items():
            for member in group:
                folders[member.student] = folder
        return folders

    @property
    def member_ids(self) -> set[str]:
        """Returns the ids of the students who are in any group."""
        return set(self.folder_by_member)
