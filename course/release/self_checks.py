"""What a self-check has to know of its course: the time limit, and the answer cell as released."""

import contextlib
import re
from collections.abc import Iterable

from course.exercises.reading import Spec
from course.model.assignment import Assignment
from course.model.notebook import Cell, Role
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.nbgrader_settings import read_settings
from course.release.regions import student_text


def completed(spec: Spec, cells: Iterable[Cell], seconds: float) -> Spec:
    """The spec with this time limit, and the released text of the cells that hold its answer."""
    defines = re.compile(rf"^def {re.escape(spec['function'])}\b", re.MULTILINE)
    answers = (cell for cell in cells if cell.role is Role.ANSWER and defines.search(cell.source))
    return {**spec, "seconds": seconds, "untouched": list(map(student_text, answers))}


def completed_for(spec: Spec, course: Course) -> Spec:
    """The spec as the students of this course get it."""
    cells: list[Cell] = []
    for name in course.assignments():
        with contextlib.suppress(CourseError):  # it is reported when that assignment is released
            notebooks = Assignment.load(course, name).notebooks
            cells += [cell for notebook in notebooks for cell in notebook.cells]
    return completed(spec, cells, read_settings(course.root).seconds or course.grading.seconds)
