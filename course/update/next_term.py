"""A course folder's files for the next term: all that is the instructor's, and nobody else's."""

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.files import files_in
from course.model.folder import SETTINGS_FILE, UPDATE_JOURNAL, VERSION_FILE, Course
from course.model.limits import Limits
from course.model.modules import local_modules
from course.model.named_mistakes import RELEASED_FILE, released_file, released_text
from course.model.notebook import Cell
from course.model.policy import DeadlinePolicy
from course.model.regions import MARK_SCHEME
from course.model.rubric import RubricItem, Rubrics, rubric_of
from course.model.settings_text import parse_settings
from course.release.prose_record import RECORD
from course.store.gradebook import copy_gradebook
from course.store.record import ClassRecord
from course.update.merge import notebook_text
from course.update.template import (
    MERGED_PARTS,
    Files,
    lesson_root,
    read_text,
    write_text,
)

# Whatever is not named here stays behind, because a download or an export can be called anything.
CARRIED = (*MERGED_PARTS, "release", VERSION_FILE)


def next_term_files(course: Course) -> Files:
    """The files to start the next term with. The folder is only read. Raises CourseError."""
    root = course.root
    if (root / UPDATE_JOURNAL).exists():
        raise CourseError(f"An update of {root} was interrupted. Run `course update` there first.")
    DeadlinePolicy.load(course)  # these two name a bad setting
    course.settings("grading", Limits)
    assignments = [Assignment.load(course, name) for name in course.assignments()]
    paths = [root / part for part in CARRIED]
    for assignment in assignments:
        code = [cell.source for nb in assignment.notebooks for cell in nb.cells if cell.is_code]
        paths += [module.path for module in local_modules(root, code)]
        paths += [*assignment.course_files, root / RECORD.format(assignment.name)]
        paths.append(released_file(assignment))
    files = {}
    for path in paths:
        inside = files_in(path, follow_links=True).values() if path.is_dir() else [path]
        for file in inside:
            # A clone also holds the tooling, which the new folder gets from the installed package.
            if file.is_file() and file.is_relative_to(root) and root / "course" not in file.parents:
                files[file.relative_to(root).as_posix()] = read_text(file)
    if SETTINGS_FILE in files:
        files[SETTINGS_FILE] = _next_settings(files[SETTINGS_FILE])
    if course.gradebook.exists():
        # Opening a gradebook can migrate it, so the rubrics are read in a copy of the course.
        with TemporaryDirectory() as folder:
            copy = Course(Path(folder))
            for name, text in files.items():
                write_text(copy.root / name, text)
            copy_gradebook(course.gradebook, copy.gradebook)
            for assignment in assignments:
                record = ClassRecord(replace(assignment, course=copy))
                files |= _with_rubrics(assignment, record.rules.rubrics)
                files.pop(RELEASED_FILE.format(assignment.name), None)
                if named := record.rules.names.all:
                    files[RELEASED_FILE.format(assignment.name)] = released_text(named)
    return files


def _next_settings(text: str) -> str:
    """Gives the settings without the dates, and without the trust that was put in one class.

    They are in a fresh file, since a comment beside an extension may name a student.
    """
    settings = deepcopy(parse_settings(text.removeprefix("\ufeff")))
    settings["deadlines"] = settings.get("deadlines", {}) | {"due": {}, "extensions": {}}
    if "confine" in settings.get("grading", {}):
        settings["grading"]["confine"] = True
    document = tomlkit.parse(read_text(lesson_root() / SETTINGS_FILE))
    _set_values(document, settings)
    return tomlkit.dumps(document)


def _set_values(table: Any, values: dict[str, Any]) -> None:
    for key in table.keys() - values.keys():
        del table[key]
    for key, value in values.items():
        if isinstance(value, dict) and key in table:
            _set_values(table[key], value)
        elif table.get(key) != value:
            table[key] = value


def _with_rubrics(assignment: Assignment, rubrics: Rubrics) -> Files:
    """The notebooks whose rubrics TAs changed, with those changes in their mark schemes."""
    files = {}
    for notebook in assignment.notebooks:
        rewritten = {}
        for cell in notebook.cells:
            items = rubrics.get((notebook.name, cell.name), ())
            if any(RubricItem(i.points, i.criterion, i.advice) != i.as_written for i in items):
                rewritten[cell.name] = _with_items(cell, items)
        if not rewritten:
            continue
        content = json.loads(notebook.path.read_bytes())
        for raw in content["cells"]:
            name = raw["metadata"].get("nbgrader", {}).get("grade_id")
            if name in rewritten:
                raw["source"] = rewritten[name].splitlines(keepends=True)
        files[notebook.path.relative_to(assignment.course.root).as_posix()] = notebook_text(content)
    return files


def _with_items(cell: Cell, items: Sequence[RubricItem]) -> str:
    """The cell's text with one mark scheme at its end: these items, and then its guidance."""
    marker = cell.markers.of(MARK_SCHEME)
    lines, is_inside = [], False
    for line in cell.source.split("\n"):
        is_inside = is_inside or marker.begin in line
        if not is_inside:
            lines.append(line)
        if marker.end in line:
            is_inside = False
    scheme = [f"=== {marker.begin} ===", ""]
    for item in items:
        scheme.append(f"- {item.points:g}: {' '.join(item.criterion.split())}")
        scheme.append(f"  If missed: {' '.join(item.advice.split())}")
    if guidance := rubric_of(cell).guidance:
        scheme += ["", *guidance.split("\n")]
    scheme += ["", f"=== {marker.end} ==="]
    if cell.is_code:
        scheme = [f"# {line}".rstrip() for line in scheme]
    return "\n".join(["\n".join(lines).rstrip(), "", *scheme])
