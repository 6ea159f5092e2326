"""Carrying out an update so that a kill loses nothing: all of it is written down first."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import UPDATE_JOURNAL, new_backup_folder
from course.store import formats
from course.update.template import Files, read_text, write_text


class Journal(BaseModel):
    """Each file's text before and after the update. None stands for no file."""

    changes: dict[str, tuple[str | None, str | None]]


def back_up(root: Path, files: Files) -> Path:
    """Copies these files into a new folder, which it returns."""
    folder = new_backup_folder(root)
    for path, text in files.items():
        write_text(folder / path, text)
    return folder


def begin(root: Path, before: Files, after: Files) -> None:
    """Records each file that differs, as it is and as it is to be."""
    paths = sorted(before.keys() | after.keys())
    changes = {p: (before.get(p), after.get(p)) for p in paths if before.get(p) != after.get(p)}
    write_atomically(
        root / UPDATE_JOURNAL, json.dumps({"format": formats.UPDATE_FORMAT, "changes": changes})
    )


def finish(root: Path) -> None:
    """Makes whichever recorded changes are still to make. Raises CourseError over a later edit."""
    record = root / UPDATE_JOURNAL
    changes = formats.parse(record, record.read_bytes(), Journal, formats.UPDATE_FORMAT).changes
    for path, versions in changes.items():
        if (root / path).exists() and read_text(root / path) not in versions:
            raise CourseError(
                f"{path} was edited after the update began. Move it out of the course folder, "
                "run `course update` again, and then repeat that edit."
            )
    for path, (_, text) in changes.items():
        if text is not None:
            write_text((root / path).resolve(), text)  # through a link, not over it
    for file in (root / path for path, (_, text) in changes.items() if text is None):
        file.unlink(missing_ok=True)
        shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)
        with suppress(OSError):  # it goes only once it is empty
            file.parent.rmdir()
    (root / UPDATE_JOURNAL).unlink()
