"""Which level of a download's folders is the students'."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from course.model.errors import CourseError

DEEPEST = 10
# What ILIAS, nbgrader and people call the folder around the students' own.
AROUND_CLASS = re.compile(r"(?i)submissions?|submitted|abgaben")
REMEDY = "Collect a folder whose own subfolders are the students, one each."


def is_work(path: str) -> bool:
    """Whether the file is a notebook, or may hold one."""
    return path.lower().endswith((".ipynb", ".zip"))


def wrappers_of(paths: list[str]) -> list[str]:
    """The chain of folders around everything, from "" inwards, each with its slash.

    A file beside such a folder, such as a list of participants, does not end the chain.
    """
    chain = [""]
    while len(chain) <= DEEPEST and len(inner := _subfolders(paths, chain[-1])) == 1:
        chain.append(f"{chain[-1]}{inner.pop()}/")
    return chain


def class_folder(paths: list[str], titles: Collection[str], students: Collection[str]) -> str:
    """The folder, with its slash, that holds one subfolder for each student.

    `titles` are names that are nobody's, and `students` the ids that are known already.
    Raises CourseError if the level is in doubt.
    """
    chain = wrappers_of(paths)
    names = [wrapper.split("/")[-2] for wrapper in chain[1:]]
    work = list(filter(is_work, paths))
    wrapper = _named_as_around_class(work) or chain[-1]
    folders = _subfolders(paths, wrapper)
    if not folders & {*students}:
        # A known student's own folders. An id that some earlier mistake made does not count.
        for outer, name in zip(chain, names, strict=False):
            if name in students and not AROUND_CLASS.fullmatch(name):
                return outer
    homes = {path.rpartition("/")[0] + "/" for path in work}
    if len(folders) > 1 and not (wrapper in homes and len(homes) == 1):
        _check_one_student_each(work, wrapper, students)
        return wrapper
    # One student's work: theirs is the one folder around it that has no other meaning.
    start = max((i + 1 for i, name in enumerate(names) if AROUND_CLASS.fullmatch(name)), default=0)
    end = next((i for i in range(start + 1, len(chain)) if chain[i] in homes), len(names))
    possible = [i for i in range(start, end) if names[i] not in titles]
    if len(possible) > 1:
        first, second = (names[i] for i in possible[:2])
        raise CourseError(f"Either '{first}' or '{second}' could be the student. {REMEDY}")
    if possible:
        return chain[possible[0]]
    return chain[start] if start < end else wrapper


def _subfolders(paths: list[str], wrapper: str) -> set[str]:
    inside = (path.removeprefix(wrapper) for path in paths if path.startswith(wrapper))
    return {path.partition("/")[0] for path in inside if "/" in path}


def _named_as_around_class(work: list[str]) -> str:
    """Such a folder, if it holds most of the folders with work, and several of them."""
    homes = {path.rpartition("/")[0] for path in work}
    found: Counter[str] = Counter()
    for home in homes:
        parts = home.split("/")[:-1]
        for depth, part in enumerate(parts[:DEEPEST], start=1):
            if AROUND_CLASS.fullmatch(part):
                found["/".join(parts[:depth]) + "/"] += 1
    most = (name for name, count in found.items() if count > max(1, len(homes) / 2))
    return max(most, key=len, default="")


def _check_one_student_each(work: list[str], wrapper: str, students: Collection[str]) -> None:
    """Sections or teams hold folders of work whose names occur nowhere else."""
    inner: dict[str, set[str]] = defaultdict(set)
    direct = set()
    for path in (path for path in work if path.startswith(wrapper)):
        folder, *rest = path.removeprefix(wrapper).split("/")
        if len(rest) == 1:
            direct.add(folder)
        elif rest:
            inner[folder].add("/".join(rest[:-1]))
    if around := next(filter(AROUND_CLASS.fullmatch, direct | inner.keys()), None):
        raise CourseError(f"'{wrapper}{around}' is hardly a student. {REMEDY}")
    uses = Counter(name for names in inner.values() for name in names)
    crowded = {}
    for folder, inside in inner.items():
        names = sorted(name for name in inside if uses[name] == 1)
        if len(names) > 1 and folder not in students and folder not in direct:
            crowded[folder] = names
    everyone = len(direct | inner.keys())
    for folder, names in crowded.items():
        is_usual = len(crowded) * 2 > everyone or not direct and len(crowded) * 2 == everyone
        if is_usual or len(names) > 3 or {*names} & {*students}:
            raise CourseError(
                f"'{wrapper}{folder}' holds work in several folders, such as '{names[0]}' and "
                f"'{names[1]}', so it may be a section and not a student. {REMEDY}"
            )
