"""Writes a small working assignment for an author to start from. notebook.toml has its cells."""

import re
import tomllib
from pathlib import Path
from string import Template
from typing import Any

import nbformat
from nbformat import v4

from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import Course

TEMPLATE = Path(__file__).with_name("notebook.toml")
USABLE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
NBGRADER_DEFAULTS = {
    "schema_version": 3,
    "grade": False,
    "solution": False,
    "locked": False,
    "task": False,
}


def _cell_from(entry: dict[str, Any]) -> nbformat.NotebookNode:
    """Returns the notebook cell that an entry of notebook.toml describes."""
    if "code" in entry:
        cell = v4.new_code_cell(entry["code"], id=entry["id"])
    else:
        cell = v4.new_markdown_cell(entry["markdown"], id=entry["id"])
    if "tags" in entry:
        cell.metadata["tags"] = entry["tags"]
    if "nbgrader" in entry:
        cell.metadata["nbgrader"] = (
            NBGRADER_DEFAULTS | {"grade_id": entry["id"]} | entry["nbgrader"]
        )
    return cell


def write_starter(course: Course, name: str) -> Path:
    """Writes the notebook of a new assignment, and returns its path.

    Raises CourseError if the name cannot be used or is taken.
    """
    if not USABLE_NAME.fullmatch(name):
        raise CourseError(f"'{name}' cannot be an assignment's name. Use letters, digits, - and _.")
    if course.source(name).exists():
        raise CourseError(f"source/{name} exists already. Choose another name.")
    text = Template(TEMPLATE.read_text("utf-8")).substitute(name=name)
    entries = tomllib.loads(text)["cells"]
    cells = [_cell_from(entry) for entry in entries]
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    path = course.source(name) / f"{name}.ipynb"
    write_atomically(path, f"{nbformat.writes(notebook)}\n")
    return path
