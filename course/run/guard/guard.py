"""Keeps the course's cells out of the student's reach, and notes signs of tampering.

A *sign* is one thing that the code was seen to do, such as replacing a library's function. The
guard undoes or refuses it where it can, and `judge/second_opinion.py` decides what it costs.
"""

import ast
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from course.run.guard.equality import classes_equal_to_everything
from course.run.guard.libraries import Libraries
from course.run.guard.names import CourseNames
from course.run.guard.stack import refuse_inspection
from course.run.messages import Sign
from course.run.original_builtins import ORIGINAL_BUILTINS

__builtins__ = ORIGINAL_BUILTINS  # so that a cell which replaces one cannot sway this module
ALWAYS_WATCHED = ("builtins", "math", "numpy", "unittest", "ast", "json", "course")
OBSERVER = "_observe_value_"
MOST_OBSERVED = 10_000

# The kinds of sign. Each is followed by a name.
REPLACES = "replaces"  # and it was put back
INSPECTS = "looks into the running test with"  # and that was refused
CHANGES = "changes, while the test runs,"
EQUALS = "gives an object that is equal to everything, of the class"


class ObserveValues(ast.NodeTransformer):
    """Makes every name, attribute, item and call of a test pass its value through the observer."""

    def visit(self, node: ast.AST) -> Any:
        """Returns the node inside a call of the observer, if it reads a value."""
        if isinstance(node, ast.pattern):
            return node
        self.generic_visit(node)
        is_read = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call)
        if not is_read or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return node
        call = ast.Call(ast.Name(OBSERVER, ast.Load()), [node], [])  # type: ignore[list-item]
        return ast.fix_missing_locations(ast.copy_location(call, node))


class Guard:
    """Watches for tampering from when it is made until the process ends. It cannot be removed.

    `course_files` comes to hold the file names of the course's cells, and `packages` are the
    libraries to watch. `usual` lists the signs that the model answers show too, which are allowed.
    It is None in the run of the model answers, where everything is allowed and noted.
    """

    def __init__(
        self,
        student_globals: dict[str, Any],
        course_files: set[str],
        packages: list[str],
        usual: list[list[str]] | None,
    ) -> None:
        self.usual = None if usual is None else {(kind, name) for kind, name in usual}
        self.signs: set[tuple[str, str]] = set()
        self.observed: list[Any] = []
        self.is_checking_after_test = False
        self.names = CourseNames(student_globals, lambda name: self.allows(REPLACES, name))
        self.names.protected[OBSERVER] = self.observe
        self.libraries = Libraries([*ALWAYS_WATCHED, *packages], self.may_stay)
        refuse_inspection(course_files, lambda name: self.allows(INSPECTS, name))

    def allows(self, kind: str, name: str) -> bool:
        """Notes a sign, unless it is a usual one, and says whether to let it be."""
        if self.usual is not None and (kind, name) in self.usual:
            return True
        self.signs.add((kind, name))
        return self.usual is None

    def may_stay(self, name: str, value: object) -> bool:
        """Says whether a library's attribute may keep a new value, and notes the change.

        The libraries are restored before each test, so a change that is found right after one was
        made while it ran. A function from outside the library may then have swayed the test before
        it could be undone, which is a sign of its own.
        """
        allowed = self.allows(REPLACES, name)
        package = str(getattr(value, "__module__", "")).partition(".")[0]
        is_from_elsewhere = callable(value) and package != name.partition(".")[0]
        if self.is_checking_after_test and is_from_elsewhere and not allowed:
            self.signs.add((CHANGES, name))
        return allowed

    def observe(self, value: Any) -> Any:
        """Notes and returns a value that a test reads.

        A module or class is restored first, since an answer may have run since the test began.
        """
        if len(self.observed) < MOST_OBSERVED:
            self.observed.append(value)
            self.libraries.restore(value)
        return value

    def answer_follows(self, names: list[str], imports: list[str]) -> None:
        """Prepares for an answer cell, which is meant to bind the `names`.

        The model answer has these `imports`, and tests get what those give, not the student's.
        """
        self.names.leave_to_student(names)
        for statement in imports:
            found: dict[str, Any] = {}
            with suppress(Exception):  # the test then uses the student's
                exec(statement, {}, found)
            self.names.protected.update(found)

    @contextmanager
    def testing(self, withheld: list[str], shared: list[str]) -> Iterator[None]:
        """Guards one test, whose variables in `withheld` the student's code cannot see.

        It can afterwards see those in `shared`, which the test's visible part binds. Call
        `libraries.restore_all` first, or earlier changes would be blamed on this test.
        """
        self.names.withheld = set(withheld)
        self.names.in_test = True
        self.observed = []
        try:
            yield
        finally:
            self.is_checking_after_test = True  # for `may_stay`, which `restore_all` calls
            self.libraries.restore_all()
            self.names.share(shared)
            self.is_checking_after_test = False
            self.names.in_test = False
            with warnings.catch_warnings(action="ignore"):
                for name in classes_equal_to_everything(self.observed[:]):
                    self.signs.add((EQUALS, name))

    def take_signs(self) -> list[Sign]:
        """Returns the signs since the last call."""
        signs = [Sign(kind, name) for kind, name in sorted(self.signs)]
        self.signs = set()
        return signs
