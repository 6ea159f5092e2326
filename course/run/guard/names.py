"""Holds the notebook's names as given cells and tests see them in a guarded run."""

import builtins
from collections.abc import Callable
from types import ModuleType
from typing import Any

from course.run.original_builtins import ORIGINAL_BUILTINS

__builtins__ = ORIGINAL_BUILTINS
UNBOUND = object()


class CourseNames(dict[str, Any]):
    """Serves as the globals of given cells and tests, on top of the `student_globals`.

    Built-in names, given functions, imports and the tests' variables keep the value that the course
    gave them. If one is read after the student gave it another, `may_replace` is asked which holds.
    A name in `withheld` is kept from the student. All else is read and written in their globals.
    """

    def __init__(self, student_globals: dict[str, Any], may_replace: Callable[[str], bool]) -> None:
        super().__init__()
        self.student_globals = student_globals
        self.may_replace = may_replace
        self.protected: dict[str, Any] = {}  # the values that the course gave
        for name, value in ORIGINAL_BUILTINS.items():
            if not name.startswith("_"):
                self.protected[name] = student_globals.get(name, value)
        self.left_to_student: set[str] = set()  # the names that answers are meant to bind
        self.withheld: set[str] = set()
        self.unshared: set[str] = set()  # those that were withheld when they were last bound
        self.in_test = False
        self.copied: dict[str, Any] = {}  # what we last put into the dictionary itself

    def leave_to_student(self, names: list[str]) -> None:
        """Stops protecting these names, which an answer is meant to bind."""
        self.left_to_student.update(names)
        for name in names:
            self.protected.pop(name, None)

    def refresh(self) -> None:
        """Fills the dictionary itself, which `dir()` and class bodies read directly."""
        self.copied = {}
        for name, value in list(self.student_globals.items()):
            if name not in self.protected:
                self.copied[name] = value
        for name, value in self.protected.items():
            if value is not ORIGINAL_BUILTINS.get(name):
                self.copied[name] = value
        self.copied["__builtins__"] = builtins
        super().clear()
        super().update(self.copied)

    def share(self, names: list[str]) -> None:
        """Ends the withholding, and passes these names on after all."""
        self.withheld = set()
        for name in self.unshared.intersection(names):
            self[name] = self.protected.get(name)

    def __getitem__(self, name: str) -> Any:
        stored = super().get(name, UNBOUND)
        if stored is not UNBOUND and stored is not self.copied.get(name, UNBOUND):
            self[name] = stored  # a `global` statement writes past `__setitem__`
        if name not in self.protected:
            return self.student_globals[name]
        ours = self.protected[name]
        theirs = ours if name in self.unshared else self.student_globals.get(name, ours)
        return theirs if theirs is ours or self.may_replace(name) else ours

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self.copied[name] = value
        is_tool = callable(value) or isinstance(value, ModuleType)
        if (self.in_test or is_tool) and name not in self.left_to_student:
            self.protected[name] = value
        else:  # an answer may well change a given variable
            self.protected.pop(name, None)
        if name in self.withheld and name in self.protected:
            self.unshared.add(name)
        else:
            self.unshared.discard(name)
            self.student_globals[name] = value

    def __delitem__(self, name: str) -> None:
        places = [self.protected]
        if name not in self.unshared:
            places.append(self.student_globals)
        self.unshared.discard(name)
        super().pop(name, None)
        if not any(name in place for place in places):
            raise KeyError(name)
        for place in places:
            place.pop(name, None)
