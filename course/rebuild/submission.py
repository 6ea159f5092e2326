"""A student's folder: which file is which notebook, and which of the others can be used."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder, all_suffixes
from pathlib import Path, PurePosixPath

from course.model.assignment import Assignment
from course.model.files import files_in, is_plain_file, valid_text
from course.model.folder import TIMESTAMP_FILE
from course.model.handed_in import (
    SubmittedCell,
    Unreadable,
    functions_asked_for,
    functions_defined_in,
    original_of,
    plain,
    read_cells,
)
from course.model.modules import PACKAGE, find_module
from course.model.notebook import Notebook
from course.rebuild.notebook import Rebuilt, rebuild
from course.records import Note, NoteKind
from course.release.handout import Handout

MOST_FILES = 200


@dataclass
class RebuiltSubmission:
    """What was found in a student's folder, and notes on what was not."""

    files: dict[str, Path] = field(default_factory=dict)  # by relative path
    notebooks: dict[str, tuple[str, Rebuilt]] = field(default_factory=dict)  # name -> file, cells
    notes: list[Note] = field(default_factory=list)

    def note(self, kind: NoteKind, handout: Handout, text: str) -> None:
        """Adds a note on the handout's notebook."""
        self.notes.append(Note(kind=kind, text=text, notebook=handout.notebook.name))

    def choose(self, handout: Handout, files: dict[str, list[SubmittedCell]]) -> None:
        """Of several copies, the one with most answers; a person confirms if they disagree."""
        proper_name = handout.notebook.path.name
        copies = {file: rebuild(handout, cells) for file, cells in files.items()}
        answers = {
            file: {(name, a.source) for name, a in rebuilt.answers.items() if a.attempted}
            for file, rebuilt in copies.items()
        }
        chosen = max(copies, key=lambda file: (len(answers[file]), file == proper_name))
        self.notebooks[handout.notebook.name] = chosen, copies[chosen]
        if rivals := [file for file in copies if answers[file] - answers[chosen]]:
            self.note("doubt", handout, f"{chosen} was graded, but {rivals[0]} has other answers.")
        elif chosen != proper_name:
            self.note("repair", handout, f"{chosen} was recognised as {proper_name}.")


def files_of(assignment: Assignment, student: str) -> dict[str, Path]:
    """The student's files by relative path. Raises Unreadable if their folder is unfit."""
    folder = assignment.course.submitted(student, assignment.name)
    if folder.is_symlink() or folder.parent.is_symlink():
        raise Unreadable("is a link")
    try:
        files = files_in(folder)
    except PermissionError:
        raise Unreadable("cannot be opened: permission denied") from None
    except RecursionError:
        raise Unreadable("is nested too deeply") from None
    if len(files) > MOST_FILES:
        raise Unreadable(f"holds more than {MOST_FILES} files")
    return {valid_text(name): path for name, path in files.items() if name != TIMESTAMP_FILE}


def is_guest(notebook: Notebook, host: Notebook, cells: Sequence[SubmittedCell]) -> bool:
    """Students paste one notebook into another, or answer in whichever they have open.

    Where the two notebooks have a function in common, its name proves nothing.
    """
    hosts_own = [SubmittedCell(cell.is_code, cell.source) for cell in host.cells]
    asked = functions_asked_for(notebook)
    return bool(functions_defined_in(cells, asked)) and not functions_defined_in(hosts_own, asked)


def share_of(
    handout: Handout, held: Sequence[Handout], cells: list[SubmittedCell]
) -> list[SubmittedCell]:
    """Of a file that holds several notebooks, the cells that were not given in another one."""
    others = {plain(text) for h in held if h is not handout for text in h.texts.values()}
    others -= set(map(plain, handout.texts.values()))
    return [cell for cell in cells if plain(cell.source) not in others]


def read_submission(
    assignment: Assignment, handouts: Sequence[Handout], student: str
) -> RebuiltSubmission:
    """Rebuilds each notebook that the student handed in, whatever its file is called."""
    found: dict[str, dict[str, list[SubmittedCell]]] = {}
    refused: dict[str, str] = {}
    try:
        files = files_of(assignment, student)
    except Unreadable as cause:
        files, refused = {}, {"": f"The submission's folder {cause}."}
    limit_mb = assignment.course.grading.notebook_mb
    side_files = {*assignment.side_files, *assignment.edited_by_students}
    for file, path in files.items():
        if file in side_files:
            continue
        try:
            cells = read_cells(path, limit_mb)
            original = original_of(assignment, cells)
        except Unreadable as cause:
            refused[file] = f"{file} {cause}."
            continue
        held = [
            h
            for h in handouts
            if h.notebook.name == original.name or is_guest(h.notebook, original, cells)
        ]
        for handout in held:
            found.setdefault(handout.notebook.name, {})[file] = share_of(handout, held, cells)
    submission = RebuiltSubmission(files)
    for handout in handouts:
        name, proper_name = handout.notebook.name, handout.notebook.path.name
        if name in found:
            submission.choose(handout, found[name])
            if proper_name in refused:
                submission.note("doubt", handout, f"{refused[proper_name]} A copy was graded.")
        elif refused:
            causes = refused.get(proper_name) or " ".join(list(refused.values())[:5])
            submission.note("unreadable", handout, causes)
        else:
            submission.note("missing", handout, f"{proper_name} was not handed in.")
    return submission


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
        if file in given or not assignment.includes_file(file):
            continue
        if cause := why_left_out(assignment, file, path, room):
            problems.append(f"{name} {cause}, so the notebook ran without it.")
        else:
            usable[file], room = path, room - path.stat().st_size
    for file in sorted((edited & side_files) - usable.keys()):
        problems.append(f"The student's own {file} is lacking, so the released one was used.")
    return usable, [Note(kind="doubt", text=text) for text in problems]
