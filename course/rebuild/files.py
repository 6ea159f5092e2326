"""The data and modules that a student hands in beside a notebook."""

import os
import sys
from collections.abc import Mapping
from functools import cache
from importlib.machinery import PathFinder, all_suffixes
from pathlib import Path, PurePosixPath

from course.model.assignment import Assignment
from course.model.files import is_plain_file
from course.model.modules import PACKAGE, find_module
from course.records import Note


@cache
def is_taken(assignment: Assignment, module: str) -> bool:
    """Whether a library, the grader or a package of the course has this top-level name."""
    root = assignment.course.root
    if find_module(assignment.course.source(assignment.name), module):
        return False
    library = PathFinder.find_spec(module, [p for p in sys.path if p and Path(p) != root])
    is_ours = module == PACKAGE or (module == "helpers" and (root / module).is_dir())
    return is_ours or module in sys.stdlib_module_names or bool(library and library.origin)


def why_left_out(assignment: Assignment, file: str, path: Path, room: int) -> str:
    """The end of a sentence that starts with the file's name; empty if the file can be used."""
    limits, module = assignment.limits, file.partition("/")[0].partition(".")[0]
    if not is_plain_file(path) or not os.access(path, os.R_OK):
        return "is a link, or cannot be opened"
    if path.stat().st_size > limits.notebook_mb * 2**20:
        return f"is larger than the limit of {limits.notebook_mb} MB"
    if path.stat().st_size > room:
        return f"takes the files over the limit of {limits.scratch_mb} MB"
    if file.endswith(tuple(all_suffixes())) and is_taken(assignment, module):
        return f"would hide the installed `{module}`"
    return ""


def own_files(
    assignment: Assignment, files: Mapping[str, Path], notebook_file: str
) -> tuple[dict[str, Path], list[Note]]:
    """Of a submission's `files`, those that one notebook runs with, by their path from it.

    The notes name each file that was left out, and each that the student should have handed in.
    """
    edited, folder = assignment.edited_by_students, PurePosixPath(notebook_file).parent
    side_files = assignment.side_files.keys()
    given = side_files - edited
    usable: dict[str, Path] = {}
    problems, room = [], assignment.limits.scratch_mb * 2**20
    for name, path in files.items():
        if name.lower().endswith(".ipynb") or not PurePosixPath(name).is_relative_to(folder):
            continue
        file = str(PurePosixPath(name).relative_to(folder))
        if file in given or not assignment.takes(file):
            continue
        if cause := why_left_out(assignment, file, path, room):
            problems.append(f"{name} {cause}, so the notebook ran without it.")
        else:
            usable[file], room = path, room - path.stat().st_size
    for file in sorted((edited & side_files) - usable.keys()):
        problems.append(f"The student's own {file} is lacking, so the released one was used.")
    return usable, [Note(kind="doubt", text=text) for text in problems]
