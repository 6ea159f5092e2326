"""Writes an update's files in such a way that a kill at any moment loses nothing.

`begin` records every change in one file, the *journal*. `finish` makes the changes and then deletes
the journal, so it can be called again after an interruption.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from course.format_numbers import UPDATE_FORMAT
from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import UPDATE_JOURNAL, new_backup_folder
from course.store import formats
from course.update.template import Files, read_text, write_text


class FileChange(NamedTuple):
    """Holds a file's text before and after the update. None means that there is no file."""

    before: str | None
    after: str | None


class Journal(BaseModel):
    """Holds the content of `UPDATE_JOURNAL`."""

    changes: dict[str, FileChange]  # by relative path


def back_up(root: Path, files: Files) -> Path:
    """Writes these files into a new backup folder of the course, and returns that folder."""
    folder = new_backup_folder(root)
    for path, text in files.items():
        write_text(folder / path, text)
    return folder


def begin(root: Path, before: Files, after: Files) -> None:
    """Writes the journal, which has both texts of each file that is to change."""
    changes = {}
    for path in sorted(before.keys() | after.keys()):
        change = FileChange(before.get(path), after.get(path))
        if change.before != change.after:
            changes[path] = change
    content = {"format": UPDATE_FORMAT, "changes": changes}
    write_atomically(root / UPDATE_JOURNAL, json.dumps(content))


def finish(root: Path) -> None:
    """Makes the changes in the journal, and deletes it.

    Raises CourseError, and changes nothing, if one of the files has been edited since `begin`.
    """
    journal_path = root / UPDATE_JOURNAL
    journal = formats.parse(journal_path, journal_path.read_bytes(), Journal, UPDATE_FORMAT)
    for path, change in journal.changes.items():
        file = root / path
        if file.exists() and read_text(file) not in (change.before, change.after):
            raise CourseError(
                f"{path} was edited after the update began. Move it out of the course folder, "
                "run `course update` again, and then repeat that edit."
            )

    for path, change in journal.changes.items():
        if change.after is not None:
            file = (root / path).resolve()  # so that a link stays a link
            write_text(file, change.after)
    for path, change in journal.changes.items():
        if change.after is None:
            _delete_file(root / path)
    journal_path.unlink()


def _delete_file(file: Path) -> None:
    """Deletes a file, and its folder too if nothing but compiled Python is left there."""
    file.unlink(missing_ok=True)
    shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)
    with suppress(OSError):  # the folder is not empty
        file.parent.rmdir()
