"""Holds how one test went, whichever way it was run."""

import builtins
from dataclasses import dataclass

from course.exercises.grading import Report
from course.exercises.remote import SelfCheckResult
from course.run.messages import LastValue, Sign
from course.run.process import Stopped


@dataclass(frozen=True)
class Failure:
    """Describes the exception that ended a test."""

    kind: type[BaseException]
    text: str  # for staff alone, since it may quote a hidden input
    line: str  # the text of the test's line at which it was raised
    is_from_answer: bool  # the student's code raised it, and not the test's own


@dataclass(frozen=True)
class Outcome:
    """Says how one test went. It earns points only if it has a `last_value` or a `report`."""

    last_value: LastValue | None = None  # of an ordinary test that ran to its end
    report: Report | None = None  # the grade of a declared exercise
    self_check: SelfCheckResult | None = None  # what it found, if the answer was not clearly right
    used_models: bool = False  # the report is on calls with the model's earlier answers
    failure: Failure | None = None
    stopped: Stopped | None = None  # the student's process hung, crashed or outgrew a limit
    doubt: str = ""  # why a person has to confirm any points that are lost
    complained: bool = False  # the test, or a checker that it called, wrote to stderr
    signs: tuple[Sign, ...] = ()  # of tampering, which only the run of `second_opinion` looks for
    changed_files: frozenset[str] = frozenset()  # the instructor's, that the test relies on

    @property
    def finished(self) -> bool:
        """Says whether an ordinary test ran to its end, and its last line did not give False."""
        return self.last_value is not None and self.last_value.truth is not False


def built_in_kind(kinds: list[str]) -> type[BaseException]:
    """Returns the first built-in exception class that has one of these names, or else Exception.

    Students are told this name. A class of their own could be named after a hidden input.
    """
    for name in kinds:
        kind = getattr(builtins, name, None)
        if isinstance(kind, type) and issubclass(kind, BaseException):
            return kind
    return Exception


def line_of(source: str, number: int) -> str:
    """Returns the line with this number, counted from 1. It is empty if there is none."""
    lines = source.split("\n")
    return lines[number - 1] if 1 <= number <= len(lines) else ""
