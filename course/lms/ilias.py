"""ILIAS. A folder is named like `Lima_Ana_alima_1042`, and may lie in one like `Team 12`."""

import re
from dataclasses import replace
from itertools import combinations

from course.lms.archive import DownloadedFile
from course.lms.base import Expected, Lms, NamedFile
from course.lms.folders import is_work
from course.lms.people import Person

LONGEST_NAME = 255  # of a folder


class Ilias(Lms):
    """The zip of all submissions. Its words are known in English and German."""

    name = "ILIAS"
    pattern = (
        r"((.*/)?(Submissions|Abgaben)/)?((?P<name>Team[ _]\d+)/)?"
        r"(?P<lms_id>(?=([^/_]*_){3})[^/]+_\d+)/"
        r"(?P<late>(?i:Late[ _]Submission|Versp[^/ ]{1,2}tete[ _]Abgabe)[ _]-[ _])?(?P<own_name>.*)"
    )
    is_distinctive = False
    lists_only_uploaders = True

    def read_names(self, files: dict[str, DownloadedFile]) -> list[NamedFile]:
        """A few such names among other folders are chance, unless they have a late mark or team."""
        named = super().read_names(files)
        theirs = {one.file.path for one in named}
        work = [file.path for path, file in files.items() if "/" in path and is_work(path)]
        is_usual = sum(path in theirs for path in work) * 2 > len(work) or not work
        return named if is_usual or any(one.late or one.name for one in named) else []

    def complete(self, named: list[NamedFile], expected: Expected) -> None:
        people = {folder: self._person(folder) for folder in {one.lms_id for one in named}}
        for one in named:
            person = people[one.lms_id]
            if one.name:
                one.members = [person]
                one.lms_id = re.sub("[ _]", "-", one.name.lower())
            else:
                one.name = person.name
                one.login = person.login
            if one.late:  # the files that came in time stay beside it, as an earlier upload
                one.order = "late"
        # An empty folder tells who is in a team, but is no submission.
        senders = {one.lms_id for one in named if one.own_name}
        named[:] = [one for one in named if one.lms_id in senders]

    def _person(self, folder: str) -> Person:
        """Reads `Last_First_login_1042`. A login that could begin at two places is left out."""
        text = folder.rpartition("_")[0]
        separators = [place for place, letter in enumerate(text[:LONGEST_NAME]) if letter == "_"]
        readings = []
        for after_last, after_first in combinations(separators, 2):
            last = text[:after_last]
            first = text[after_last + 1 : after_first]
            login = text[after_first + 1 :]
            if _is_name(last) and _is_name(first) and login and not login.startswith("_"):
                readings.append(Person(f"{first} {last}", self.name, folder, login))
        if not readings:
            return Person(text, self.name, folder)
        if any(one.login != readings[-1].login for one in readings):
            return replace(readings[-1], login="")
        return readings[-1]


def _is_name(text: str) -> bool:
    """ILIAS writes `_` for each byte of a letter that it cannot spell, so never just one."""
    return bool(text) and not re.search(r"(?<!_)_(?!_)", text)
