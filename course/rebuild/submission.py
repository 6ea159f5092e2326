"""Finds the notebooks in a student's folder, and the other files that they may run with.

The grader enters the rebuild here. A *handout* is a source notebook with the text that students get
of each cell. A *doubt* is a note that asks a person to confirm how something was graded.
"""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder, all_suffixes
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from course.model.assignment import Assignment
from course.model.files import files_in, is_plain_file, valid_text
from course.model.folder import TIMESTAMP_FILE
from course.model.handed_in import (
    SubmittedCell,
    Unreadable,
    functions_asked_for,
    functions_defined_in,
    original_of,
    read_cells,
    single_spaced,
)
from course.model.modules import PACKAGE, find_module
from course.model.notebook import Notebook
from course.rebuild.notebook import Rebuilt, rebuild
from course.records import Note, NoteKind
from course.release.handout import Handout

MOST_FILES = 200
MOST_UNREADABLE_FILES_NAMED = 5

CellsByFile = dict[str, list[SubmittedCell]]


class ChosenCopy(NamedTuple):
    """Holds the student's file that is graded for one notebook, and what was rebuilt from it."""

    file: str
    rebuilt: Rebuilt


class UsableFiles(NamedTuple):
    """Holds the student's files that one notebook runs with, and doubts about the others."""

    files: dict[str, Path]  # by their path from the notebook's folder
    notes: list[Note]


@dataclass
class RebuiltSubmission:
    """Holds what was found in a student's folder, and notes on what was not."""

    files: dict[str, Path] = field(default_factory=dict)  # by relative path
    notebooks: dict[str, ChosenCopy] = field(default_factory=dict)  # by the source notebook's name
    notes: list[Note] = field(default_factory=list)

    def add_note(self, kind: NoteKind, handout: Handout, text: str) -> None:
        """Adds a note on the handout's notebook."""
        self.notes.append(Note(kind=kind, text=text, notebook=handout.notebook.name))

    def add_best_copy(self, handout: Handout, copies: CellsByFile) -> None:
        """Rebuilds each copy of a notebook, and keeps the one with the most answers.

        Of two with as many, it prefers the one with the released name. It adds a doubt if another
        copy has an answer that the chosen one has not.
        """
        released_name = handout.notebook.path.name
        rebuilt = {file: rebuild(handout, cells) for file, cells in copies.items()}
        answers = {file: _attempted_answers(rebuilt[file]) for file in copies}
        chosen = max(copies, key=lambda file: (len(answers[file]), file == released_name))
        self.notebooks[handout.notebook.name] = ChosenCopy(chosen, rebuilt[chosen])

        differing = [file for file in copies if not answers[file].issubset(answers[chosen])]
        if differing:
            text = f"{chosen} was graded, but {differing[0]} has other answers."
            self.add_note("doubt", handout, text)
        elif chosen != released_name:
            self.add_note("repair", handout, f"{chosen} was recognised as {released_name}.")


def _attempted_answers(rebuilt: Rebuilt) -> set[tuple[str, str]]:
    """Returns the cell's name and the text of each answer that is not blank."""
    return {(name, answer.source) for name, answer in rebuilt.answers.items() if answer.attempted}


def _list_submitted_files(assignment: Assignment, student: str) -> dict[str, Path]:
    """Returns the student's files by relative path. Raises Unreadable for an unusable folder."""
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


def _also_answers(other: Notebook, original: Notebook, cells: Sequence[SubmittedCell]) -> bool:
    """Says whether a student's copy of `original` holds answers to an `other` notebook too.

    Students paste one notebook into another, or answer in whichever they have open.
    """
    asked_for = functions_asked_for(other)
    if not functions_defined_in(cells, asked_for):
        return False
    # Where the two notebooks have a function in common, its name proves nothing.
    original_cells = [SubmittedCell(cell.is_code, cell.source) for cell in original.cells]
    return not functions_defined_in(original_cells, asked_for)


def _cells_that_belong_to(
    handout: Handout, handouts_in_file: Sequence[Handout], cells: list[SubmittedCell]
) -> list[SubmittedCell]:
    """Returns a file's cells, without those that were given only in its other notebooks."""
    foreign_texts: set[str] = set()
    for other in handouts_in_file:
        if other is not handout:
            foreign_texts.update(single_spaced(text) for text in other.texts.values())
    foreign_texts.difference_update(single_spaced(text) for text in handout.texts.values())
    return [cell for cell in cells if single_spaced(cell.source) not in foreign_texts]


def _split_by_notebook(
    handouts: Sequence[Handout], original: Notebook, cells: list[SubmittedCell]
) -> dict[str, list[SubmittedCell]]:
    """Returns the cells of a copy of `original`, for each notebook that it holds answers to."""
    handouts_in_file = []
    for handout in handouts:
        notebook = handout.notebook
        if notebook.name == original.name or _also_answers(notebook, original, cells):
            handouts_in_file.append(handout)
    by_notebook = {}
    for handout in handouts_in_file:
        by_notebook[handout.notebook.name] = _cells_that_belong_to(handout, handouts_in_file, cells)
    return by_notebook


def read_submission(
    assignment: Assignment, handouts: Sequence[Handout], student: str
) -> RebuiltSubmission:
    """Rebuilds each notebook that the student handed in, whatever its file is called."""
    why_unreadable: dict[str, str] = {}  # a sentence, by file
    try:
        files = _list_submitted_files(assignment, student)
    except Unreadable as cause:
        files = {}
        why_unreadable[""] = f"The submission's folder {cause}."

    limit_mb = assignment.course.grading.notebook_mb
    not_notebooks = {*assignment.side_files, *assignment.edited_by_students}
    copies: dict[str, CellsByFile] = {}  # by the source notebook's name
    for file, path in files.items():
        if file in not_notebooks:
            continue
        try:
            cells = read_cells(path, limit_mb)
            original = original_of(assignment, cells)
        except Unreadable as cause:
            why_unreadable[file] = f"{file} {cause}."
            continue
        for name, its_cells in _split_by_notebook(handouts, original, cells).items():
            copies.setdefault(name, {})[file] = its_cells

    submission = RebuiltSubmission(files)
    for handout in handouts:
        released_name = handout.notebook.path.name
        problem = why_unreadable.get(released_name)
        if handout.notebook.name in copies:
            submission.add_best_copy(handout, copies[handout.notebook.name])
            if problem:
                submission.add_note("doubt", handout, f"{problem} A copy was graded.")
        elif problem:
            submission.add_note("unreadable", handout, problem)
        elif why_unreadable:  # any of those files may have been meant for this notebook
            problems = list(why_unreadable.values())[:MOST_UNREADABLE_FILES_NAMED]
            submission.add_note("unreadable", handout, " ".join(problems))
        else:
            submission.add_note("missing", handout, f"{released_name} was not handed in.")
    return submission


@cache
def _is_reserved_module_name(assignment: Assignment, module: str) -> bool:
    """Says whether Python, a library, the grader or the course has this top-level name.

    The name of a module in the assignment's own folder is not reserved.
    """
    root = assignment.course.root
    if find_module(assignment.course.source(assignment.name), module):
        return False
    if module == PACKAGE or module in sys.stdlib_module_names:
        return True
    if module == "helpers" and (root / module).is_dir():
        return True
    library_folders = [folder for folder in sys.path if folder and Path(folder) != root]
    library = PathFinder.find_spec(module, library_folders)
    return bool(library and library.origin)  # a bare folder of that name has no origin


def _why_file_is_unusable(assignment: Assignment, file: str, path: Path, bytes_left: int) -> str:
    """Returns the end of a sentence that starts with the file's name, or "" if it can be used."""
    limits = assignment.limits
    if not is_plain_file(path) or not os.access(path, os.R_OK):
        return "is a link, or cannot be opened"
    size = path.stat().st_size
    if size > limits.notebook_mb * 2**20:
        return f"is larger than the limit of {limits.notebook_mb} MB"
    if size > bytes_left:
        return f"takes the files over the limit of {limits.scratch_mb} MB"
    first_part, _, _ = file.partition("/")
    module, _, _ = first_part.partition(".")
    is_importable = file.endswith(tuple(all_suffixes()))
    if is_importable and _is_reserved_module_name(assignment, module):
        return f"would hide the installed `{module}`"
    return ""


def own_files(assignment: Assignment, files: Mapping[str, Path], notebook_file: str) -> UsableFiles:
    """Chooses those of a submission's `files` that the notebook in `notebook_file` runs with.

    A doubt names each file that was left out, and each that the student should have handed in.
    """
    released = assignment.side_files.keys()
    always_ours = released - assignment.edited_by_students
    expected = released & assignment.edited_by_students
    notebook_folder = PurePosixPath(notebook_file).parent
    bytes_left = assignment.limits.scratch_mb * 2**20
    usable: dict[str, Path] = {}
    problems = []
    for name, path in files.items():
        place = PurePosixPath(name)
        if name.lower().endswith(".ipynb") or not place.is_relative_to(notebook_folder):
            continue
        file = str(place.relative_to(notebook_folder))
        if file in always_ours or not assignment.includes_file(file):
            continue
        cause = _why_file_is_unusable(assignment, file, path, bytes_left)
        if cause:
            problems.append(f"{name} {cause}, so the notebook ran without it.")
        else:
            usable[file] = path
            bytes_left -= path.stat().st_size
    for file in sorted(expected - usable.keys()):
        problems.append(f"The student's own {file} is lacking, so the released one was used.")
    return UsableFiles(usable, [Note(kind="doubt", text=text) for text in problems])
