"""Reads and writes the JSON in which the store keeps a record, with the number of its format.

The numbers themselves are in `course.format_numbers`.
"""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from course.model.errors import CourseError
from course.model.notebook import Json
from course.store.folder_view import RECEIPT_FILE as RECEIPT_FILE
from course.store.rows import TableValues as TableValues

Record = TypeVar("Record", bound=BaseModel)


class DamagedFile(CourseError):
    """Says that a stored file cannot be read. The message names the file."""


def damage_message(path: Path | str) -> str:
    """Returns the sentences that tell staff what to do about a file that cannot be read."""
    return f"{path} is cut off or damaged. Restore it, or delete it."


def parse(path: Path | str, text: bytes, kind: type[Record], newest: int) -> Record:
    """Returns the record of class `kind` in this JSON, which was read from `path`.

    Raises DamagedFile if it holds no such record, or CourseError if its format is after `newest`.
    """
    try:
        fields = json.loads(text)
        if fields.get("format", 1) > newest:
            raise CourseError(f"{path} was written by a newer version of `course`. Upgrade first.")
        return kind.model_validate(fields)
    except (ValueError, TypeError, AttributeError):
        raise DamagedFile(damage_message(path)) from None


def load_record(path: Path | str, kind: type[Record], newest: int) -> Record | None:
    """Returns the record in a file, or None if there is no such file. It raises as `parse` does."""
    try:
        # Making a Path would cost as much as reading the file.
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return parse(path, file.read(), kind, newest)
    except (FileNotFoundError, NotADirectoryError):
        return None


def record_as_line(record: BaseModel, format_number: int) -> str:
    """Returns the record as one line of JSON, without the fields that have their defaults."""
    fields = {"format": format_number} | record.model_dump(exclude_defaults=True)
    return json.dumps(fields, default=str)


def read_cells_graded_by_nbgrader(path: Path) -> dict[str, Json]:
    """Returns the cells of a notebook that nbgrader's own grader wrote, by their grade_id.

    A notebook that cannot be read has no cells.
    """
    cells = {}
    try:
        for cell in json.loads(path.read_bytes())["cells"]:
            grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
            cells[grade_id] = cell
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}
    return cells
