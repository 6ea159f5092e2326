"""An assignment as its source notebooks and the course's settings define it."""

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


@dataclass(frozen=True)
class Assignment:
    """One folder of `source/`."""

    course: Course
    name: str
    notebooks: tuple[Notebook, ...] = field(repr=False)
    settings: NbgraderSettings = field(default=NbgraderSettings(), repr=False)

    @classmethod
    def load(
        cls, course: Course, name: str, settings: NbgraderSettings | None = None
    ) -> "Assignment":
        """Reads it, and the course's settings unless they are given. Raises CourseError."""
        name = Path(name).name  # the shell completes `source/name/`
        if name not in course.assignments():
            known = ", ".join(course.assignments()) or "none"
            raise CourseError(f"There is no assignment '{name}' in source/. There is: {known}.")
        settings = settings or read_settings(course.root)
        ends = [course.root / end if end else None for end in (settings.header, settings.footer)]
        if lost := [end for end in ends if end and not end.is_file()]:
            raise CourseError(f"{CONFIG_FILE} names {lost[0]} as a header or footer. It is gone.")
        paths = sorted(course.source(name).glob("[!.]*.ipynb"))
        notebooks = tuple(read_source(path, settings.markers, *ends) for path in paths)
        as_written = cls(course, name, notebooks, settings)
        if not any(map(may_declare_exercises, notebooks)):
            return as_written
        found = [with_exercises_found(notebook, as_written.side_files) for notebook in notebooks]
        return replace(as_written, notebooks=tuple(map(with_student_cells, found)))

    @property
    def graded_cells(self) -> list[tuple[Notebook, Cell]]:
        """Each cell that has a score, with its notebook."""
        return [(nb, cell) for nb in self.notebooks for cell in nb.cells if cell.is_graded]

    @property
    def points(self) -> float:
        """What the whole assignment is worth."""
        return sum(cell.points for _, cell in self.graded_cells)

    @property
    def limits(self) -> Limits:
        """The limits of course.toml. nbgrader's timeout, where one is set, replaces `seconds`."""
        seconds = self.settings.seconds
        return self.course.grading.model_copy(update={"seconds": seconds} if seconds else {})

    @property
    def side_files(self) -> dict[str, Path]:
        """The data and modules beside the notebooks, by relative path. They may hold solutions."""
        files = files_in(self.course.source(self.name), follow_links=True)
        return {n: path for n, path in files.items() if path.suffix != ".ipynb" and self.takes(n)}

    @property
    def solved_modules(self) -> dict[str, Path]:
        """The modules with a solution region, by relative path."""
        begin = self.settings.markers.of(SOLUTION).begin.encode()
        modules = {name: path for name, path in self.side_files.items() if name.endswith(".py")}
        return {name: path for name, path in modules.items() if begin in path.read_bytes()}

    @cached_property
    def edited_by_students(self) -> frozenset[str]:
        """The files of which the student's copy is graded: nbgrader's `exclude_overwriting`.

        A module with a solution region is an exercise, whether or not that setting lists it.
        """
        listed = (file for name, file in self.settings.students_edit if name == self.name)
        return frozenset([*listed, *self.solved_modules])

    def command(self, verb: str, *arguments: str) -> str:
        """The line to type for this `course` command on the assignment, quoted for a shell."""
        return shlex.join(["course", verb, self.name, *arguments])

    def takes(self, file: str) -> bool:
        """Whether nbgrader's `ignore` and `include` let the file with this relative path in."""
        parts = file.split("/")
        ignored = any(matches(part, self.settings.ignore) for part in parts)
        return not ignored and matches(parts[-1], self.settings.include)

    def has_autotests(self, notebook: Notebook) -> bool:
        """Whether a comment in it asks nbgrader to write tests."""
        request = re.compile(rf"^[ \t]*#.*{re.escape(self.settings.autotest_marker)}", re.M)
        return any(cell.is_code and request.search(cell.source) for cell in notebook.cells)

    @property
    def autotest_templates(self) -> Path | None:
        """The file that AUTOTEST lines are written out from; None if there are no such lines."""
        if not any(map(self.has_autotests, self.notebooks)):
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
        """The header, footer and AUTOTEST templates that it is made from."""
        ends = [self.course.root / e for e in (self.settings.header, self.settings.footer) if e]
        return [*ends, *filter(None, [self.autotest_templates])]
