"""Makes the files of `release/<assignment>/`, and writes them there.

A `Handout` holds a source notebook with the text that students get of each cell. Below, `cell` is
our record of a source cell, and `raw` is that cell's JSON, which is changed into the released one.
"""

import logging
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4.rwbase import rejoin_lines, strip_transient
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ClearOutput, ComputeChecksums, LockCells

from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.files import write_atomically
from course.model.folder import new_backup_folder
from course.model.nbgrader_settings import read_config
from course.model.notebook import COLLAPSED, SET_UP, Cell
from course.release.folds import released_cells
from course.release.handout import Handout
from course.release.leaks import public_metadata
from course.release.prose_record import record_prose
from course.release.side_files import released_side_files

FIRST_MINOR_WITH_IDS = 5  # cells have ids from version 4.5 of the notebook format
FOLD_CELL_ID = "course-fold-line"  # of a cell that is added to hold the fold line


def _upgrade_metadata(raw: NotebookNode, cell: Cell, validator: MetadataValidator) -> None:
    """Brings a cell's nbgrader metadata to the version that `nbgrader validate` reads."""
    metadata = raw.metadata.get("nbgrader")
    if metadata:
        for flag in ("grade", "solution", "locked"):
            metadata[flag] = bool(metadata.get(flag))
        if not isinstance(metadata.get("points", 0), int | float):
            metadata["points"] = cell.points
        if metadata["locked"] and not metadata.get("grade_id"):
            metadata["grade_id"] = cell.name
    validator.upgrade_cell_metadata(raw)


def _drop_unused_attachments(raw: NotebookNode) -> None:
    """Removes each picture that the cell's text does not show. It may belong to a solution."""
    shown = {}
    for name, picture in raw.pop("attachments", {}).items():
        if f"attachment:{name}" in raw.source:
            shown[name] = picture
    if shown:
        raw.attachments = shown


def _set_cell_ids(notebook: NotebookNode, cells: Sequence[Cell | None]) -> None:
    """Gives each cell an id of its own, or none if the notebook's format is too old for ids.

    The cells of nbgrader's header notebook, which go in front, may be of another format. nbformat
    would make up their ids at random.
    """
    has_ids = notebook.get("nbformat_minor", 0) >= FIRST_MINOR_WITH_IDS
    taken = set()
    for raw, cell in zip(notebook.cells, cells, strict=True):
        raw.pop("id", None)
        if not has_ids:
            continue
        if cell is None:
            raw.id = FOLD_CELL_ID
        elif cell.id and cell.id not in taken:
            raw.id = cell.id
        else:
            raw.id = digest([cell.name])[:8]
        taken.add(raw.id)


def _student_notebook(assignment: Assignment, handout: Handout) -> bytes:
    """Returns the released notebook's file. The same source always gives the same bytes."""
    notebook = nbformat.from_dict(handout.notebook.content)
    notebook = strip_transient(rejoin_lines(notebook))
    notebook.metadata = public_metadata(notebook.metadata)
    validator = MetadataValidator()
    validator.log = logging.Logger("upgrade", logging.ERROR)  # it would warn of each upgrade
    released = released_cells(handout)
    for position, (text, cell) in enumerate(released):
        if cell is None:
            added = nbformat.v4.new_code_cell(text, metadata=nbformat.from_dict(COLLAPSED))
            notebook.cells.insert(position, added)
            continue
        raw = notebook.cells[position]
        raw.metadata = nbformat.from_dict(public_metadata(raw.metadata))
        _upgrade_metadata(raw, cell, validator)
        raw.source = text
        _drop_unused_attachments(raw)
        if SET_UP in cell.tags:
            raw.metadata.update(COLLAPSED)
    _set_cell_ids(notebook, [one.cell for one in released])

    config = read_config(assignment.course.root)
    for preprocessor in (ClearOutput(), LockCells(config=config), ComputeChecksums()):
        notebook, _ = preprocessor.preprocess(notebook, {})
    text = nbformat.writes(nbformat.from_dict(notebook))
    return f"{text}\n".encode()


def release_files(assignment: Assignment, handouts: Sequence[Handout]) -> dict[str, bytes]:
    """Returns every file that students get, by its path in the assignment's folder."""
    files = {}
    for handout in handouts:
        files[handout.notebook.path.name] = _student_notebook(assignment, handout)
    files.update(released_side_files(assignment))
    return files


def _other_files_in(folder: Path, released: Collection[str], prefix: str = "") -> list[Path]:
    """Returns the files and whole folders under `folder` that are not among the `released` paths.

    `prefix` is the folder's own part of those paths.
    """
    others = []
    for path in sorted(folder.iterdir()):
        name = prefix + path.name
        holds_released_files = any(file.startswith(f"{name}/") for file in released)
        if holds_released_files and path.is_dir():
            others += _other_files_in(path, released, f"{name}/")
        elif name not in released:
            others.append(path)
    return others


def write_release(assignment: Assignment, files: dict[str, bytes]) -> Path | None:
    """Makes the assignment's folder in release/ hold these files and nothing else.

    Whatever else was there may be somebody's work, such as Jupyter's copy of a solved notebook. It
    is moved to a new folder among the backups, which is returned.
    """
    record_prose(assignment)  # it may have to read the old release, so it comes first
    folder = assignment.course.release(assignment.name)
    for name, content in files.items():
        write_atomically(folder / name, content)

    others = _other_files_in(folder, files)
    if not others:
        return None
    root = assignment.course.root
    backup = new_backup_folder(root)
    for path in others:
        destination = backup / path.relative_to(root)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, destination)
    return backup
