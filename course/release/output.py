"""The files of `release/<assignment>/`."""

import logging
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

import nbformat
from nbformat.v4.rwbase import rejoin_lines, strip_transient
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ClearOutput, ComputeChecksums, LockCells

from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.files import write_atomically
from course.model.folder import new_backup_folder
from course.model.nbgrader_settings import read_config
from course.model.notebook import COLLAPSED, SET_UP, Cell
from course.release.handout import Handout
from course.release.leaks import public_metadata
from course.release.prose_record import record_prose
from course.release.side_files import released_side_files

FIRST_MINOR_WITH_IDS = 5


def upgrade_metadata(raw: nbformat.NotebookNode, cell: Cell, validator: MetadataValidator) -> None:
    """Brings a cell's nbgrader metadata to the version that `nbgrader validate` reads."""
    if marks := raw.metadata.get("nbgrader"):
        marks |= {flag: bool(marks.get(flag)) for flag in ("grade", "solution", "locked")}
        if not isinstance(marks.get("points", 0), int | float):
            marks["points"] = cell.points
        if marks["locked"] and not marks.get("grade_id"):
            marks["grade_id"] = cell.name
    validator.upgrade_cell_metadata(raw)


def student_notebook(assignment: Assignment, handout: Handout) -> bytes:
    """The released notebook's file. The same source always gives the same bytes."""
    notebook = strip_transient(rejoin_lines(nbformat.from_dict(handout.notebook.content)))
    notebook.metadata = public_metadata(notebook.metadata)
    validator, ids = MetadataValidator(), {""}
    validator.log = logging.Logger("upgrade", logging.ERROR)
    for raw, cell in zip(notebook.cells, handout.cells, strict=True):
        raw.metadata = nbformat.from_dict(public_metadata(raw.metadata))
        upgrade_metadata(raw, cell, validator)
        raw.source = handout.texts[cell.name]
        pictures = raw.pop("attachments", {})
        if shown := {n: data for n, data in pictures.items() if f"attachment:{n}" in raw.source}:
            raw.attachments = shown
        if SET_UP in cell.tags:
            raw.metadata.update(COLLAPSED)
        # A header may be in another minor format, and nbformat would make up ids at random.
        raw.pop("id", None)
        if notebook.get("nbformat_minor", 0) >= FIRST_MINOR_WITH_IDS:
            raw.id = digest([cell.name])[:8] if cell.id in ids else cell.id
            ids.add(raw.id)
    locks = LockCells(config=read_config(assignment.course.root))
    for step in (ClearOutput(), locks, ComputeChecksums()):
        notebook, _ = step.preprocess(notebook, {})
    return f"{nbformat.writes(nbformat.from_dict(notebook))}\n".encode()


def release_files(assignment: Assignment, handouts: Sequence[Handout]) -> dict[str, bytes]:
    """Everything that students get, by relative path."""
    notebooks = {h.notebook.path.name: student_notebook(assignment, h) for h in handouts}
    return notebooks | released_side_files(assignment)


def strangers_in(folder: Path, files: Collection[str], prefix: str = "") -> list[Path]:
    """Returns the files and whole folders under `folder` that are none of these released files."""
    strangers = []
    for path in sorted(folder.iterdir()):
        name = prefix + path.name
        holds_released_files = any(file.startswith(f"{name}/") for file in files)
        if holds_released_files and path.is_dir():
            strangers += strangers_in(path, files, f"{name}/")
        elif name not in files:
            strangers.append(path)
    return strangers


def write_release(assignment: Assignment, files: dict[str, bytes]) -> Path | None:
    """Makes the assignment's folder in release/ hold these files and nothing else.

    Whatever else was there may be somebody's work, such as Jupyter's copy of a solved notebook. It
    is moved to a new folder among the backups, which is returned.
    """
    record_prose(assignment)
    root = assignment.course.root
    folder = assignment.course.release(assignment.name)
    for name, content in files.items():
        write_atomically(folder / name, content)
    strangers = strangers_in(folder, files)
    if not strangers:
        return None
    backup = new_backup_folder(root)
    for path in strangers:
        destination = backup / path.relative_to(root)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, destination)
    return backup
