"""Group work: one folder in `submitted/` is marked once, and each member gets its grade."""

from pydantic import BaseModel


class Member(BaseModel):
    """A student in a group, and their id in the LMS where that is known."""

    student: str
    lms: str = ""
    lms_id: str = ""
    login: str = ""
    email: str = ""


class Groups(BaseModel):
    """An assignment's groups, by the folder in `submitted/` that holds each one's work."""

    members: dict[str, list[Member]] = {}
    clashing: list[str] = []  # folders whose number in Moodle is a participant's too

    def set_members(self, holder: str, members: list[Member]) -> None:
        """Make these the members of one group, and of no other."""
        moved = {member.student for member in members}
        for team in self.members.values():
            team[:] = [member for member in team if member.student not in moved]
        self.members[holder] = members

    def take_out(self, students: set[str]) -> None:
        """Takes these students out of their groups, and ends any group that their folders hold."""
        for holder in students & self.members.keys():
            del self.members[holder]
        for team in self.members.values():
            team[:] = [member for member in team if member.student not in students]

    def idle_folders(self, dropped: set[str]) -> set[str]:
        """The folders that count for nobody once these students have left the class."""
        gone = set(dropped)
        for holder, team in self.members.items():
            if any(member.student not in dropped for member in team):
                gone.discard(holder)
            elif team:
                gone.add(holder)
        return gone

    @property
    def holders(self) -> dict[str, str]:
        """The folder that holds each member's work."""
        return {one.student: holder for holder, team in self.members.items() for one in team}
