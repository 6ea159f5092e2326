"""Digests of everything a score depends on, so that a change is judged by content."""

import hashlib
import re
import sys
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path

from course.model.assignment import Assignment
from course.model.files import files_in, is_plain_file
from course.model.modules import Module, local_modules
from course.model.notebook import Role
from course.model.regions import Markers

NEVER_READ = "never read"
LARGEST_READ = 200 * 2**20
LESSON_PACKAGE = "helpers"
USUAL_LIBRARIES = {"numpy", "scipy", "scikit_learn", "pandas", "matplotlib"}


def digest(parts: Iterable[object]) -> str:
    """The SHA-256 of plain values, in hexadecimal."""
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def handed_in_digest(path: Path) -> str:
    """As `file_digest`. A link, a special file or a huge one gives NEVER_READ and its size."""
    size = path.lstat().st_size
    if is_plain_file(path) and size <= LARGEST_READ:
        return file_digest(path)
    return f"{NEVER_READ} {size}"


def code_of(assignment: Assignment) -> list[str]:
    """The text of each code cell in `source/`."""
    return [cell.source for nb in assignment.notebooks for cell in nb.cells if cell.is_code]


def imported_files(assignment: Assignment) -> list[Module]:
    """The course folder's own modules that the assignment's cells import."""
    root = assignment.course.root
    # Parsing a cell with magics imports IPython, so only cells that name something here are read.
    own = {path.name.removesuffix(".py") for path in root.iterdir()}
    sources = [code for code in code_of(assignment) if own.intersection(re.findall(r"\w+", code))]
    return local_modules(root, sources)


def tests_digest(assignment: Assignment) -> str:
    """Of all that a score can depend on. Prose, positions and deadlines are no part of it."""
    root = assignment.course.root
    parts: list[object] = []
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if cell.role is not Role.GIVEN:  # a given cell may be named after its position
                parts.append((notebook.name, cell.name, cell.role.name, cell.points))
            if cell.is_code:
                parts.append((notebook.name, cell.source, sorted(cell.tags)))
    modules = imported_files(assignment)
    files = {module.name: module.path for module in modules} | assignment.side_files
    # Any file beside our modules may be data that they read.
    for package in sorted({LESSON_PACKAGE, *(module.name.split(".")[0] for module in modules)}):
        if (root / package).is_dir():
            for name, path in files_in(root / package, follow_links=True).items():
                if path.suffix != ".py" and path.is_file():
                    files[f"{package}/{name}"] = path
    parts += [(name, file_digest(path)) for name, path in files.items()]
    # Only limits that were changed count, so that a new one makes no work look ungraded.
    parts.append(assignment.limits.model_dump(exclude_defaults=True, exclude={"confine"}))
    return digest([*parts, *changed_settings(assignment)])


def changed_settings(assignment: Assignment) -> list[object]:
    """nbgrader's settings that bear on a score. With its defaults there are none."""
    settings, templates = assignment.settings, assignment.autotest_templates
    return [
        *([astuple(settings.markers)] if settings.markers != Markers() else []),
        *([file_digest(templates)] if templates else []),
        *(file for name, file in settings.students_edit if name == assignment.name),
    ]


def library_versions(assignment: Assignment) -> dict[str, str]:
    """The versions of Python, the usual libraries, and those that the assignment imports."""
    code = code_of(assignment)
    code += [module.path.read_text("utf-8", "replace") for module in imported_files(assignment)]
    imported = re.findall(r"^\s*(?:import|from) +(\w+)", "\n".join(code).lower(), re.MULTILINE)
    versions = {"Python": "{}.{}".format(*sys.version_info)}
    # The folders' names tell in a millisecond what importlib.metadata takes a hundred for.
    for place in sys.path:
        for folder in Path(place).glob("*.dist-info"):
            name, _, version = folder.stem.lower().partition("-")
            if name in USUAL_LIBRARIES or name in imported:
                versions.setdefault(name.replace("_", "-"), version)
    return versions
