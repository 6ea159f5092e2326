"""Loads an assignment from its folder in `source/`. Every stage starts from an `Assignment`."""

import re
import shlex
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from course.model.declared_cells import (
    may_declare_exercises,
    with_exercises_found,
    with_student_cells,
)
from course.model.errors import CourseError
from course.model.files import files_in, matches
from course.model.folder import Course
from course.model.limits import Limits
from course.model.nbgrader_settings import CONFIG_FILE, NbgraderSettings, read_settings
from course.model.notebook import Cell, Notebook, read_source
from course.model.regions import SOLUTION


def _header_or_footer_path(course: Course, setting: str) -> Path | None:
    """Returns the file that the setting names, if any. Raises CourseError if it is not there."""
    if not setting:
        return None
    path = course.root / setting
    if not path.is_file():
        raise CourseError(f"{CONFIG_FILE} names {path} as a header or footer. It is gone.")
    return path


@dataclass(frozen=True)
class Assignment:
    """Holds the notebooks of one folder of `source/`, and the settings that apply to them."""

    course: Course
    name: str
    notebooks: tuple[Notebook, ...] = field(repr=False)
    settings: NbgraderSettings = field(default=NbgraderSettings(), repr=False)

    @classmethod
    def load(
        cls, course: Course, name: str, settings: NbgraderSettings | None = None
    ) -> "Assignment":
        """Reads the assignment, and nbgrader's settings unless they are given.

        Raises CourseError if there is no such assignment, or if it cannot be read.
        """
        name = Path(name).name  # the shell completes `source/name/`
        if name not in course.assignments():
            known = ", ".join(course.assignments()) or "none"
            raise CourseError(f"There is no assignment '{name}' in source/. There is: {known}.")
        if settings is None:
            settings = read_settings(course.root)
        header = _header_or_footer_path(course, settings.header)
        footer = _header_or_footer_path(course, settings.footer)
        paths = sorted(course.source(name).glob("[!.]*.ipynb"))
        notebooks = tuple(read_source(path, settings.markers, header, footer) for path in paths)
        as_written = cls(course, name, notebooks, settings)
        if not any(may_declare_exercises(notebook) for notebook in notebooks):
            return as_written

        # An exercise that is declared in a notebook needs cells that its author did not write.
        side_files = as_written.side_files
        with_exercises = [with_exercises_found(notebook, side_files) for notebook in notebooks]
        completed = tuple(with_student_cells(notebook) for notebook in with_exercises)
        return replace(as_written, notebooks=completed)

    @property
    def graded_cells(self) -> list[tuple[Notebook, Cell]]:
        """Returns each cell that has a score, with its notebook."""
        graded = []
        for notebook in self.notebooks:
            for cell in notebook.cells:
                if cell.is_graded:
                    graded.append((notebook, cell))
        return graded

    @property
    def points(self) -> float:
        """Returns what the whole assignment is worth."""
        return sum(cell.points for _, cell in self.graded_cells)

    @property
    def limits(self) -> Limits:
        """Returns the limits in `course.toml`. nbgrader's timeout, if set, replaces `seconds`."""
        limits = self.course.grading
        if self.settings.seconds:
            return limits.model_copy(update={"seconds": self.settings.seconds})
        return limits

    @property
    def side_files(self) -> dict[str, Path]:
        """Returns the files other than notebooks in the assignment's folder, by relative path.

        They are data and modules, and may hold solutions.
        """
        side_files = {}
        for name, path in files_in(self.course.source(self.name), follow_links=True).items():
            if path.suffix != ".ipynb" and self.includes_file(name):
                side_files[name] = path
        return side_files

    @property
    def solved_modules(self) -> dict[str, Path]:
        """Returns the Python side files that have a solution region, by relative path."""
        begin_marker = self.settings.markers.of(SOLUTION).begin.encode()
        modules = {}
        for name, path in self.side_files.items():
            if name.endswith(".py") and begin_marker in path.read_bytes():
                modules[name] = path
        return modules

    @cached_property
    def edited_by_students(self) -> frozenset[str]:
        """Returns the files of which the student's copy is graded, and not the released one.

        nbgrader's `exclude_overwriting` lists them. A module with a solution region is an exercise,
        whether or not it is listed there.
        """
        listed = self.settings.files_edited_in(self.name)
        return frozenset([*listed, *self.solved_modules])

    def command(self, verb: str, *arguments: str) -> str:
        """Returns the line to type for a `course` command on the assignment, quoted for a shell."""
        return shlex.join(["course", verb, self.name, *arguments])

    def includes_file(self, relative_path: str) -> bool:
        """Says whether nbgrader's `ignore` and `include` settings let this file in."""
        parts = relative_path.split("/")
        if any(matches(part, self.settings.ignore) for part in parts):
            return False
        return matches(parts[-1], self.settings.include)

    def has_autotests(self, notebook: Notebook) -> bool:
        """Says whether an AUTOTEST comment in the notebook asks nbgrader to write tests."""
        marker = re.escape(self.settings.autotest_marker)
        comment = re.compile(rf"^[ \t]*#.*{marker}", re.MULTILINE)
        return any(cell.is_code and comment.search(cell.source) for cell in notebook.cells)

    @property
    def autotest_templates(self) -> Path | None:
        """Returns the file of templates for AUTOTEST comments, or None if there are no such lines.

        Raises CourseError if the file is needed and is not there.
        """
        if not any(self.has_autotests(notebook) for notebook in self.notebooks):
            return None
        file = self.settings.autotest_file
        for folder in (self.course.source(self.name), self.course.root):
            if (folder / file).is_file():
                return folder / file
        raise CourseError(
            f"'{self.name}' has {self.settings.autotest_marker} lines, but there is no {file} in "
            "its folder or the course's. `nbgrader quickstart --autotest NAME` makes one to copy."
        )

    @property
    def course_files(self) -> list[Path]:
        """Returns the header, the footer and the AUTOTEST templates, where it has them."""
        files = []
        for name in (self.settings.header, self.settings.footer):
            if name:
                files.append(self.course.root / name)
        templates = self.autotest_templates
        if templates:
            files.append(templates)
        return files
