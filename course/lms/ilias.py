"""ILIAS. A folder is named like `Lima_Ana_alima_1042`, and may lie in one like `Team 12`."""

import re

from course.lms.archive import DownloadedFile
from course.lms.base import Expected, Lms, NamedFile
from course.lms.folders import is_work
from course.lms.people import Person


class Ilias(Lms):
    """The zip of all submissions. Its words are known in English and German."""

    name = "ILIAS"
    pattern = (
        r"((.*/)?(Submissions|Abgaben)/)?((?P<name>Team[ _]\d+)/)?"
        r"(?P<lms_id>[^/_]+_[^/_]+_[^/]+_\d+)/"
        r"(?P<late>(?i:Late[ _]Submission|Versp[^/ ]{1,2}tete[ _]Abgabe)[ _]-[ _])?(?P<own_name>.*)"
    )
    is_distinctive = False

    def read_names(self, files: dict[str, DownloadedFile]) -> list[NamedFile]:
        """Unless every folder of work is named so, they are just folders."""
        named = super().read_names(files)
        theirs = {one.file.path for one in named}
        for path, file in files.items():
            if "/" in path and is_work(path) and file.path not in theirs:
                return []
        return named

    def complete(self, named: list[NamedFile], expected: Expected) -> None:
        for one in named:
            last, first, rest = one.lms_id.split("_", 2)
            login = rest.rpartition("_")[0]
            if one.name:
                one.members = [Person(f"{first} {last}", self.name, one.lms_id, login)]
                one.lms_id = re.sub("[ _]", "-", one.name.lower())
            else:
                one.name, one.login = f"{first} {last}", login
            if one.late:  # the files that came in time stay beside it, as an earlier upload
                one.order = "late"
        # An empty folder tells who is in a team, but is no submission.
        senders = {one.lms_id for one in named if one.own_name}
        named[:] = [one for one in named if one.lms_id in senders]
