"""Reads ILIAS's download of students' work.

A student's folder is named like `Lima_Ana_alima_1042`. That is their last name, first name, login
and number. In group work, it lies in a folder that is named like `Team 12`.
"""

import re
from dataclasses import replace
from itertools import combinations

from course.lms.archive import DownloadedFile
from course.lms.base import DownloadContext, Lms, ParsedFile
from course.lms.folders import may_hold_notebook
from course.lms.people import Person

LONGEST_FOLDER_NAME = 255


class Ilias(Lms):
    """Reads the zip of all submissions, in English or German."""

    name = "ILIAS"
    # Until `finish_parsing` has run, `name` is the team's, and `lms_id` is the student's folder.
    pattern = (
        r"((.*/)?(Submissions|Abgaben)/)?"
        r"((?P<name>Team[ _]\d+)/)?"
        r"(?P<lms_id>(?=([^/_]*_){3})[^/]+_\d+)/"  # it has at least three underscores
        r"(?P<late>(?i:Late[ _]Submission|Versp[^/ ]{1,2}tete[ _]Abgabe)[ _]-[ _])?"
        r"(?P<original_name>.*)"  # this is empty for the student's folder itself
    )
    has_distinctive_names = False
    lists_only_uploaders = True

    def parse_paths(self, files: dict[str, DownloadedFile]) -> list[ParsedFile]:
        """Parses the paths that match `pattern`, unless they may do so by chance.

        It is no chance if one has a late mark or a team, or if most notebooks and zips match.
        """
        parsed_files = super().parse_paths(files)
        if any(parsed.late or parsed.name for parsed in parsed_files):
            return parsed_files
        work_in_folders = []
        for path, file in files.items():
            if "/" in path and may_hold_notebook(path):
                work_in_folders.append(file.path)
        parsed_paths = {parsed.file.path for parsed in parsed_files}
        matching_work = [path for path in work_in_folders if path in parsed_paths]
        if not work_in_folders or len(matching_work) * 2 > len(work_in_folders):
            return parsed_files
        return []

    def finish_parsing(self, parsed_files: list[ParsedFile], context: DownloadContext) -> None:
        """Makes each file's sender its team, or else the student whose folder it is in."""
        folders = {parsed.lms_id for parsed in parsed_files}
        people = {folder: self._person_of_folder(folder) for folder in folders}
        for parsed in parsed_files:
            person = people[parsed.lms_id]
            team = parsed.name
            if team:
                parsed.members = [person]
                parsed.lms_id = re.sub("[ _]", "-", team.lower())
            else:
                parsed.name = person.name
                parsed.login = person.login
            if parsed.late:
                # The files that came in time have no order, and so sort as an earlier upload.
                parsed.order = "late"
        # An empty folder is no submission. It stays only if its team has files, to name a member.
        senders = {parsed.lms_id for parsed in parsed_files if parsed.original_name}
        parsed_files[:] = [parsed for parsed in parsed_files if parsed.lms_id in senders]

    def _person_of_folder(self, folder: str) -> Person:
        """Reads the name and login in `Last_First_login_1042`, any of which may hold underscores.

        A login that could begin at two places is left out.
        """
        text = folder.rpartition("_")[0]
        underscores = [found.start() for found in re.finditer("_", text[:LONGEST_FOLDER_NAME])]
        candidates = []
        for end_of_last, end_of_first in combinations(underscores, 2):
            last = text[:end_of_last]
            first = text[end_of_last + 1 : end_of_first]
            login = text[end_of_first + 1 :]
            could_be_login = bool(login) and not login.startswith("_")
            if _could_be_name(last) and _could_be_name(first) and could_be_login:
                candidates.append(Person(f"{first} {last}", self.name, folder, login))
        if not candidates:
            return Person(text, self.name, folder)
        person = candidates[-1]
        if any(other.login != person.login for other in candidates):
            return replace(person, login="")
        return person


def _could_be_name(text: str) -> bool:
    """Tells whether ILIAS could have written this for one first or last name.

    It writes `_` for each byte of a letter that it cannot spell, so never just one in a row.
    """
    has_single_underscore = re.search(r"(?<!_)_(?!_)", text)
    return bool(text) and not has_single_underscore
