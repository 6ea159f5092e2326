"""Gathers the files with which `course init --from` starts the next term of a course.

They hold the instructor's work, with the rubric items and named mistakes of the teaching
assistants (TAs), and nothing about any student.
"""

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
from course.model.notebook import Cell, Notebook
from course.model.policy import DeadlinePolicy
from course.model.regions import MARK_SCHEME
from course.model.rubric import MarkingItem, RubricItem, Rubrics, rubric_of
from course.model.settings_text import parse_settings
from course.release.prose_record import RECORD
from course.site.slide_record import SLIDE_RECORD
from course.store.gradebook import copy_gradebook
from course.store.record import ClassRecord
from course.update.merge import notebook_text
from course.update.template import (
    BYTE_ORDER_MARK,
    MERGED_PATHS,
    Files,
    lesson_root,
    read_text,
    write_text,
)

# These files and folders go to the next term, with what the assignments use from elsewhere. All
# else stays behind, because a download or an export can be called anything.
CARRIED_PATHS = (*MERGED_PATHS, "release", VERSION_FILE)


def next_term_files(course: Course) -> Files:
    """Returns the files to start the next term with, and changes nothing in the course's folder.

    Raises CourseError if an update was interrupted, or a setting or an assignment is not valid.
    """
    root = course.root
    if (root / UPDATE_JOURNAL).exists():
        raise CourseError(f"An update of {root} was interrupted. Run `course update` there first.")
    # These two are read only for the errors that they raise.
    DeadlinePolicy.load(course)
    course.settings("grading", Limits)
    assignments = [Assignment.load(course, name) for name in course.assignments()]

    paths = [root / path for path in CARRIED_PATHS]
    for assignment in assignments:
        paths += _paths_used_by(assignment)
    files = _read_course_files(root, paths)
    if SETTINGS_FILE in files:
        files[SETTINGS_FILE] = _settings_for_next_term(files[SETTINGS_FILE])
    if course.gradebook.exists():
        _add_work_of_tas(files, course, assignments)
    return files


def _paths_used_by(assignment: Assignment) -> list[Path]:
    """Returns the modules, data files and records that an assignment has outside its own folder."""
    root = assignment.course.root
    sources = []
    for notebook in assignment.notebooks:
        sources += [cell.source for cell in notebook.cells if cell.is_code]
    paths = [module.path for module in local_modules(root, sources)]
    paths += assignment.course_files
    paths.append(root / RECORD.format(assignment.name))
    paths.append(root / SLIDE_RECORD.format(assignment.name))
    paths.append(released_file(assignment))
    return paths


def _read_course_files(root: Path, paths: list[Path]) -> Files:
    """Reads these files, and all files in these folders, as far as they are inside `root`."""
    candidates: list[Path] = []
    for path in paths:
        if path.is_dir():
            candidates += files_in(path, follow_links=True).values()
        else:
            candidates.append(path)

    files = {}
    for file in candidates:
        # A clone also holds the tooling, which the new folder gets from the installed package.
        is_tooling = root / "course" in file.parents
        if file.is_file() and file.is_relative_to(root) and not is_tooling:
            files[file.relative_to(root).as_posix()] = read_text(file)
    return files


def _settings_for_next_term(text: str) -> str:
    """Returns the text of course.toml without its dates, and with confinement switched on.

    The values are written into the course.toml that comes with this package. The instructor's own
    comments are thus dropped, since one beside a deadline's extension may name a student.
    """
    settings = deepcopy(parse_settings(text.removeprefix(BYTE_ORDER_MARK)))
    deadlines = settings.setdefault("deadlines", {})
    deadlines["due"] = {}
    deadlines["extensions"] = {}
    if "confine" in settings.get("grading", {}):  # to trust one class is not to trust the next
        settings["grading"]["confine"] = True

    document = tomlkit.parse(read_text(lesson_root() / SETTINGS_FILE))
    _replace_values(document, settings)
    return tomlkit.dumps(document)


def _replace_values(table: Any, values: dict[str, Any]) -> None:
    """Makes a table of tomlkit's hold exactly these values, and keeps its comments and layout."""
    for key in table.keys() - values.keys():
        del table[key]
    for key, value in values.items():
        if isinstance(value, dict) and key in table:
            _replace_values(table[key], value)
        elif table.get(key) != value:
            table[key] = value


def _add_work_of_tas(files: Files, course: Course, assignments: list[Assignment]) -> None:
    """Puts the rubrics and the named mistakes that are in the course's gradebook into `files`."""
    # Opening a gradebook can migrate it, so it is read in a copy of the course.
    with TemporaryDirectory() as folder:
        copy = Course(Path(folder))
        for path, text in files.items():
            write_text(copy.root / path, text)
        copy_gradebook(course.gradebook, copy.gradebook)

        for assignment in assignments:
            rules = ClassRecord(replace(assignment, course=copy)).rules
            for notebook in assignment.notebooks:
                new_sources = _sources_with_changed_rubrics(notebook, rules.rubrics)
                if new_sources:
                    path = notebook.path.relative_to(course.root).as_posix()
                    files[path] = _notebook_with_sources(notebook, new_sources)

            mistakes_path = RELEASED_FILE.format(assignment.name)
            if rules.named_mistakes.all:
                files[mistakes_path] = released_text(rules.named_mistakes.all)
            else:
                files.pop(mistakes_path, None)


def _differs_from_source(item: MarkingItem) -> bool:
    """Returns whether a TA has added this rubric item, or has changed it."""
    return RubricItem(item.points, item.criterion, item.advice) != item.as_written


def _sources_with_changed_rubrics(notebook: Notebook, rubrics: Rubrics) -> dict[str, str]:
    """Returns, by cell name, a new text for each cell whose rubric TAs have changed."""
    sources = {}
    for cell in notebook.cells:
        items = rubrics.get((notebook.name, cell.name), ())
        if any(_differs_from_source(item) for item in items):
            sources[cell.name] = f"{_without_mark_schemes(cell)}\n\n{_mark_scheme(cell, items)}"
    return sources


def _notebook_with_sources(notebook: Notebook, sources: dict[str, str]) -> str:
    """Returns the text of the notebook's file, with these texts in the cells of these names."""
    content = json.loads(notebook.path.read_bytes())
    for cell in content["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        if name in sources:
            cell["source"] = sources[name].splitlines(keepends=True)
    return notebook_text(content)


def _without_mark_schemes(cell: Cell) -> str:
    """Returns the cell's text without its mark schemes, and without white space at its end."""
    marker = cell.markers.of(MARK_SCHEME)
    lines = []
    is_in_scheme = False
    for line in cell.source.split("\n"):
        if marker.begin in line:
            is_in_scheme = True
        if not is_in_scheme:
            lines.append(line)
        if marker.end in line:
            is_in_scheme = False
    return "\n".join(lines).rstrip()


def _mark_scheme(cell: Cell, items: Sequence[RubricItem]) -> str:
    """Returns a mark scheme for the cell, with these items and then the guidance that it has."""
    marker = cell.markers.of(MARK_SCHEME)
    lines = [f"=== {marker.begin} ===", ""]
    for item in items:
        criterion = " ".join(item.criterion.split())
        advice = " ".join(item.advice.split())
        lines.append(f"- {item.points:g}: {criterion}")
        lines.append(f"  If missed: {advice}")
    guidance = rubric_of(cell).guidance
    if guidance:
        lines += ["", *guidance.split("\n")]
    lines += ["", f"=== {marker.end} ==="]

    if cell.is_code:
        lines = [f"# {line}".rstrip() for line in lines]
    return "\n".join(lines)
