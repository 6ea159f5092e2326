"""Finds the level of a download's folders at which each folder is one student's.

An LMS's names say whose each file is. A download that somebody put together has only its folders,
and may have more of them around the students' own, or inside those. The *class folder* is the one
whose subfolders are the students. A *work folder* is any folder that has a notebook or a zip
directly in it.

Paths are relative to the download. A folder's path ends in a slash, and "" is the download itself.
"""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from course.model.errors import CourseError

MOST_ENCLOSING_FOLDERS = 10
MOST_WORK_FOLDERS_OF_ONE_STUDENT = 3
# ILIAS, nbgrader and people give the class folder one of these names.
CLASS_FOLDER_NAME = re.compile(r"(?i)submissions?|submitted|abgaben")
ADVICE = "Collect a folder whose own subfolders are the students, one each."


class _EnclosingFolder(NamedTuple):
    """Names a folder that is the only one in its parent."""

    parent: str
    name: str

    @property
    def path(self) -> str:
        """Returns the folder's path, with its slash."""
        return f"{self.parent}{self.name}/"


def may_hold_notebook(path: str) -> bool:
    """Tells whether the file is a notebook or a zip."""
    return path.lower().endswith((".ipynb", ".zip"))


def enclosing_folders(paths: list[str]) -> list[str]:
    """Returns the chain of folders from "" inwards, for as long as each has just one subfolder.

    A file next to such a subfolder, such as a list of participants, does not end the chain.
    """
    chain = [""]
    while len(chain) <= MOST_ENCLOSING_FOLDERS:
        subfolders = _subfolder_names(paths, chain[-1])
        if len(subfolders) != 1:
            break
        chain.append(f"{chain[-1]}{subfolders.pop()}/")
    return chain


def find_class_folder(paths: list[str], titles: Collection[str], students: Collection[str]) -> str:
    """Returns the folder that holds one subfolder for each student.

    `titles` are names that are no student's, such as the assignment's. `students` are the ids
    that are known already. Raises CourseError if the level is in doubt.
    """
    chain = enclosing_folders(paths)
    work_folders = {path.rpartition("/")[0] + "/" for path in paths if may_hold_notebook(path)}
    candidate = _folder_with_class_name(work_folders) or chain[-1]
    subfolders = _subfolder_names(paths, candidate)

    # If the download has only one student's work, one of the enclosing folders is that student's.
    possible_students: list[_EnclosingFolder] = []
    for parent, path in pairwise(chain):
        name = PurePosixPath(path).name
        if CLASS_FOLDER_NAME.fullmatch(name):
            possible_students.clear()
        elif name in students and subfolders.isdisjoint(students):
            return parent
        elif not any(outer.path in work_folders for outer in possible_students):
            # Once a folder has work in it, those further in can only be that student's own.
            possible_students.append(_EnclosingFolder(parent, name))

    has_several_students = len(subfolders) > 1 and work_folders != {candidate}
    if has_several_students:
        _check_one_student_each(work_folders, candidate, students)
        return candidate
    if possible_students:
        return _only_students_folder(possible_students, titles).parent
    return candidate


def _only_students_folder(
    possible: list[_EnclosingFolder], titles: Collection[str]
) -> _EnclosingFolder:
    """Returns the one folder whose name is no title, or else the outermost.

    Raises CourseError if several have a name that is no title.
    """
    untitled = [folder for folder in possible if folder.name not in titles]
    if len(untitled) > 1:
        raise CourseError(
            f"Either '{untitled[0].name}' or '{untitled[1].name}' could be the student. {ADVICE}"
        )
    if untitled:
        return untitled[0]
    return possible[0]


def _subfolder_names(paths: list[str], folder: str) -> set[str]:
    """Returns the names of the folders that are directly in `folder`."""
    names = set()
    for path in paths:
        if path.startswith(folder):
            name, slash, _ = path.removeprefix(folder).partition("/")
            if slash:
                names.add(name)
    return names


def _folder_with_class_name(work_folders: set[str]) -> str:
    """Returns the innermost folder with a name like "Submissions" that holds most of the work.

    It has to hold several work folders, and more than half of them. Returns "" if none does.
    """
    counts: Counter[str] = Counter()
    for work_folder in work_folders:
        for parent in PurePosixPath(work_folder).parents:
            if CLASS_FOLDER_NAME.fullmatch(parent.name):
                counts[f"{parent}/"] += 1
    threshold = max(1, len(work_folders) / 2)
    holding_most = [folder for folder, count in counts.items() if count > threshold]
    return max(holding_most, key=len, default="")


def _check_one_student_each(
    work_folders: set[str], class_folder: str, students: Collection[str]
) -> None:
    """Raises CourseError if a subfolder of `class_folder` may be a section or a team.

    Such a subfolder holds several work folders whose names occur nowhere else. Folders that a
    student makes tend to have the same names as their classmates' have.
    """
    work_places = _work_places_by_subfolder(work_folders, class_folder)
    uses: Counter[str] = Counter()
    for places in work_places.values():
        uses.update(places)

    suspects = {}  # the places that no other subfolder has, by subfolder
    for subfolder, places in work_places.items():
        if subfolder in students or "" in places:
            continue
        unique_places = sorted(place for place in places if uses[place] == 1)
        if len(unique_places) > 1:
            suspects[subfolder] = unique_places

    if uses[""]:
        are_suspects_usual = len(suspects) * 2 > len(work_places)
    else:
        # Exactly half is enough where nobody has their work directly in their folder.
        are_suspects_usual = len(suspects) * 2 >= len(work_places)
    for subfolder, names in suspects.items():
        has_too_many = len(names) > MOST_WORK_FOLDERS_OF_ONE_STUDENT
        holds_known_student = any(name in students for name in names)
        if are_suspects_usual or has_too_many or holds_known_student:
            raise CourseError(
                f"'{class_folder}{subfolder}' holds work in several folders, such as '{names[0]}' "
                f"and '{names[1]}', so it may be a section and not a student. {ADVICE}"
            )


def _work_places_by_subfolder(work_folders: set[str], class_folder: str) -> dict[str, set[str]]:
    """Maps each subfolder of `class_folder` to the places in it that have work.

    A place is a path from the subfolder, and "" means directly in it. Raises CourseError for a
    subfolder that is itself named like a class folder.
    """
    places: dict[str, set[str]] = {}
    # "/" is the work folder of a file at the top of the download.
    for work_folder in sorted(work_folders - {class_folder, "/"}):
        if not work_folder.startswith(class_folder):
            continue
        subfolder, _, place = work_folder.removeprefix(class_folder).partition("/")
        if CLASS_FOLDER_NAME.fullmatch(subfolder):
            raise CourseError(f"'{class_folder}{subfolder}' is hardly a student. {ADVICE}")
        places.setdefault(subfolder, set()).add(place.rstrip("/"))
    return places
