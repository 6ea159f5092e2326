"""What only importing the course's own modules can tell. Another process imports them."""

import ast
import importlib
import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from course.model.assignment import Assignment
from course.model.cache import Cache
from course.model.digests import file_digest
from course.model.errors import CourseError
from course.model.modules import find_module, local_modules
from course.model.notebook import Role
from course.release.handout import make_handout
from course.text.syntax import statements

Mistakes = dict[str, dict[str, str]]  # by "notebook/test cell": advice, by the mistake's name


def released_code(assignment: Assignment) -> dict[str, str]:
    """What students should have of each code cell, by "notebook/cell"."""
    found: dict[str, str] = {}
    for notebook in assignment.notebooks:
        texts = make_handout(assignment, notebook).texts
        found |= {f"{notebook.name}/{c.name}": texts[c.name] for c in notebook.cells if c.is_code}
    return found


def declared_mistakes(assignment: Assignment) -> Mistakes:
    """The mistakes that the exercises which its tests import can name."""
    found: Mistakes = {}
    for notebook, cell in assignment.graded_cells:
        for node in statements(cell.source) if cell.role is Role.TEST else ():
            if not isinstance(node, ast.ImportFrom) or not node.module:
                continue
            if find_module(assignment.course.root, node.module):
                module = importlib.import_module(node.module)
                advice = found.setdefault(f"{notebook.name}/{cell.name}", {})
                for alias in node.names:
                    mistakes = getattr(getattr(module, alias.name, None), "mistakes", ())
                    advice |= {mistake.name: mistake.advice for mistake in mistakes}
    return found


def call_in_course(function: Callable[[Assignment], object], assignment: Assignment) -> object:
    """Runs in the other process."""
    sys.path.insert(0, str(assignment.course.root))
    try:
        return function(assignment)
    except (Exception, SystemExit) as error:  # the author's modules may raise anything
        raise CourseError(f"The code of '{assignment.name}' cannot be read: {error}") from None


class Importer(ProcessPoolExecutor):
    """Its process starts with the first question that the cache cannot answer."""

    def __init__(self, cache: Cache) -> None:
        super().__init__(1, multiprocessing.get_context("spawn"))
        self.cache = cache

    def ask(self, function: Callable[[Assignment], object], assignment: Assignment) -> Any:
        """What one of this file's functions says of the assignment. Raises CourseError."""
        cells = [(nb.name, c) for nb in assignment.notebooks for c in nb.cells if c.is_code]
        code = [(name, c.name, c.role, sorted(c.tags), c.source) for name, c in cells]
        modules = local_modules(assignment.course.root, [cell.source for _, cell in cells])
        files = [*(module.path for module in modules), *assignment.course_files]
        inputs = [function.__name__, code, assignment.settings.markers, *map(file_digest, files)]
        return self.cache.get(
            inputs, lambda: self.submit(call_in_course, function, assignment).result()
        )
