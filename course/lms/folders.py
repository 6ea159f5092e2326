"""Which level of a download's folders is the students'. A folder's path ends in a slash."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from pathlib import PurePosixPath

from course.model.errors import CourseError

DEEPEST = 10
# What ILIAS, nbgrader and people call the folder around the students' own.
AROUND_CLASS = re.compile(r"(?i)submissions?|submitted|abgaben")
REMEDY = "Collect a folder whose own subfolders are the students, one each."


def is_work(path: str) -> bool:
    """Whether the file is a notebook, or may hold one."""
    return path.lower().endswith((".ipynb", ".zip"))


def wrappers_of(paths: list[str]) -> list[str]:
    """The chain of folders around everything, from "" inwards.

    A file beside such a folder, such as a list of participants, does not end the chain.
    """
    chain = [""]
    while len(chain) <= DEEPEST and len(inner := _subfolders(paths, chain[-1])) == 1:
        chain.append(f"{chain[-1]}{inner.pop()}/")
    return chain


def class_folder(paths: list[str], titles: Collection[str], students: Collection[str]) -> str:
    """The folder that holds one subfolder for each student.

    `titles` are names that are nobody's, and `students` the ids that are known already.
    Raises CourseError if the level is in doubt.
    """
    chain = wrappers_of(paths)
    homes = {path.rpartition("/")[0] + "/" for path in paths if is_work(path)}
    wrapper = _named_as_around_class(homes) or chain[-1]
    folders = _subfolders(paths, wrapper)
    levels: dict[str, str] = {}  # the folders around everything, by the folder that holds each
    for outer, inner in pairwise(chain):
        name = PurePosixPath(inner).name
        if AROUND_CLASS.fullmatch(name):
            levels.clear()
        elif name in students and folders.isdisjoint(students):
            return outer
        elif homes.isdisjoint(f"{at}{one}/" for at, one in levels.items()):  # no work so far
            levels[outer] = name
    if len(folders) > 1 and homes != {wrapper}:
        _check_one_student_each(homes, wrapper, students)
        return wrapper
    # One student's work: theirs is the one folder around it that has no other meaning.
    possible = [outer for outer, name in levels.items() if name not in titles]
    if len(possible) > 1:
        first, second = levels[possible[0]], levels[possible[1]]
        raise CourseError(f"Either '{first}' or '{second}' could be the student. {REMEDY}")
    return [*possible, *levels, wrapper][0]


def _subfolders(paths: list[str], wrapper: str) -> set[str]:
    inside = (path.removeprefix(wrapper) for path in paths if path.startswith(wrapper))
    return {path.partition("/")[0] for path in inside if "/" in path}


def _named_as_around_class(homes: set[str]) -> str:
    """Such a folder, if it holds most of the folders with work, and several of them."""
    counts: Counter[str] = Counter()
    for home in homes:
        for folder in PurePosixPath(home).parents:
            if AROUND_CLASS.fullmatch(folder.name):
                counts[f"{folder}/"] += 1
    most = (folder for folder, count in counts.items() if count > max(1, len(homes) / 2))
    return max(most, key=len, default="")


def _check_one_student_each(homes: set[str], wrapper: str, students: Collection[str]) -> None:
    """Sections or teams hold folders of work whose names occur nowhere else."""
    inner: dict[str, set[str]] = {}  # where each folder has its work; "" is directly in it
    for home in sorted(homes - {wrapper, "/"}):
        if home.startswith(wrapper):
            folder, _, rest = home.removeprefix(wrapper).partition("/")
            if AROUND_CLASS.fullmatch(folder):
                raise CourseError(f"'{wrapper}{folder}' is hardly a student. {REMEDY}")
            inner.setdefault(folder, set()).add(rest.rstrip("/"))
    uses = Counter(name for names in inner.values() for name in names)
    crowded = {}
    for folder, inside in inner.items():
        names = sorted(name for name in inside if uses[name] == 1)
        if len(names) > 1 and folder not in students and "" not in inside:
            crowded[folder] = names
    # Exactly half is enough where nobody has their work directly in their folder.
    is_usual = len(crowded) * 2 > len(inner) or (len(crowded) * 2 == len(inner) and not uses[""])
    for folder, names in crowded.items():
        if is_usual or len(names) > 3 or not set(names).isdisjoint(students):
            raise CourseError(
                f"'{wrapper}{folder}' holds work in several folders, such as '{names[0]}' and "
                f"'{names[1]}', so it may be a section and not a student. {REMEDY}"
            )
