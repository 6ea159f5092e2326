"""Holds what an author declares about an exercise: its checks and its mistakes. Staff only.

The self-check and the hidden test both follow from one `Declaration`. This module also notes which
modules have answers in them, so that a release can keep those from students.
"""

import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, get_args

import numpy as np

from course.exercises.spec import Order

Solver = Callable[..., Any]
"""A function or class that answers an exercise, rightly or wrongly."""
Family = Callable[[np.random.RandomState], Sequence[tuple]]
"""A function that draws a list of inputs from a random generator."""


modules_with_answers: set[str] = set()
"""The names of the loaded modules that have declared an exercise or a mistake, or that define the
code of one. None of them may reach a student."""


class DeclarationError(ValueError):
    """Is raised if an exercise cannot be checked as declared. The message says what to do."""


def in_authors_words(error: BaseException) -> str:
    """Returns what an author is told of an error that their declarations have led to."""
    message = str(error)
    if not isinstance(error, DeclarationError):
        message = f"{type(error).__name__}: {message}"
    places = [f"({note})" for note in getattr(error, "__notes__", ())]
    return " ".join([message, *places])


def holds_answers(module_name: str) -> bool:
    """Says whether a loaded module has an answer in it, or has what it takes to declare one."""
    if module_name in modules_with_answers:
        return True
    for value in getattr(sys.modules.get(module_name), "__dict__", {}).values():
        if isinstance(value, type) and issubclass(value, Declaration | Mistake):
            return True
    return False


def note_modules_with_answers(*solvers: Any) -> None:
    """Notes the module that is making a declaration, and those that define these solvers."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        modules_with_answers.add(frame.f_globals.get("__name__", ""))
        if frame.f_code.co_name == "<module>":
            break
    for solver in filter(callable, solvers):
        function = getattr(solver, "func", solver)  # a `functools.partial` has one
        modules_with_answers.add(getattr(function, "__module__", ""))


def no_arguments(rng: np.random.RandomState) -> list[tuple]:
    """Returns the one input of a variable, or of a function that takes no arguments."""
    return [()]


@dataclass(eq=False)
class PastedAnswer:
    """Holds a wrong function, class or value that an author has pasted into a notebook."""

    answer: Any
    name: str = ""  # what its own code calls it
    notebook: dict[str, Any] = field(default_factory=dict, repr=False)  # its global variables

    @contextlib.contextmanager
    def in_place(self) -> Iterator[Any]:
        """Gives the wrong answer its name for a while, so that a call of itself reaches itself."""
        from unittest import mock  # it loads asyncio, which most commands do not need

        with mock.patch.dict(self.notebook, {self.name: self.answer}):
            yield self.answer


@dataclass
class Mistake:
    """Declares a wrong answer that the self-check can recognise and name."""

    name: str
    advice: str
    made_by: Any = ()
    """An `edit` of the reference, a function that makes the mistake, a variable's wrong value, or a
    list of these."""
    _: KW_ONLY
    earns: float | None = None
    """The share of the points for an answer that gives just what `made_by` gives."""
    reread: str | None = None
    """A heading of the notebook, if not the exercise's usual one."""
    seen: Callable[..., str | None] | None = None
    """A public function of a `Watched` and the arguments: a sentence if the calls show it."""
    error: str | None = None
    """A regular expression for "ErrorName: message", if that gives the mistake away."""
    in_call: str | None = None
    """The error must come from the student's call of a function or method of this name."""
    only_on: Callable[..., Any] | None = None
    """Given the arguments, whether the mistake shows on them. It must be right on all others."""
    shows: Mapping[str, float | None] | None = None
    """Parts of the result, with the value that gives the mistake away; None for any wrong one."""
    mentions: Sequence[str] = ()
    """The code must use one of these names. As the only evidence, it is tried last."""
    calls: Sequence[str] = ()
    """Library names, bare or dotted, that do the exercise for the student. One earns nothing."""

    def __post_init__(self) -> None:
        note_modules_with_answers(*self.variants)
        if self.earns is not None and not 0 <= self.earns < 1:
            raise DeclarationError(
                f"The mistake '{self.name}' has earns={self.earns}. Give a share of the points, "
                "from 0 to below 1, such as 0.5."
            )

    @property
    def variants(self) -> list[Any]:
        """Returns each edit, function or value that makes the mistake."""
        return list(self.made_by) if isinstance(self.made_by, list | tuple) else [self.made_by]


@dataclass
class Check:
    """Declares one line of a student's report: that the answer is right on all these inputs."""

    title: str
    points: float
    """Its share of the test cell's points."""
    inputs: Family | Sequence[tuple] = no_arguments
    """A function that draws a list of argument tuples from a random generator. The self-check
    and the grader each call it, with different seeds. A fixed list is for the grader alone."""
    _: KW_ONLY
    parts: Sequence[str] = ()
    """Compare only these parts of the result."""
    holds: Callable[..., Any] | None = None
    """In place of the comparison: a property of the results, given one argument for each input.
    It gives True, or a float that must be the same as for the right results."""
    follows: bool = False
    """Skip it unless an earlier check earned something: for a check that junk could pass."""


@dataclass(kw_only=True, eq=False)
class Declaration:
    """Holds all that an author says of an `Exercise`. See docs/exercise-reference.md."""

    key: str
    reference: Any
    """The right answer. The student's has the same name, and the same parameters."""
    returns: str
    """Completes "It should return ...". If it is empty, the reference's results are described."""
    reread: str
    hints: Sequence[str]
    checks: Sequence[Check]
    mistakes: Sequence[Mistake] = ()
    name: str = ""
    """What the answer is called in a notebook that declares the exercise itself."""
    variable: str | None = None
    """The name of the student's variable, if `reference` is a value."""
    examples: Sequence[tuple] = ()
    """Small public inputs, which explain a wrong answer and stand in for a fixed list of inputs."""
    parts: Sequence[str] = ("result",)
    """The names of the values in a tuple result, or of those that the reader gives."""
    call: Callable[..., Any] | None = None
    """A public function of the answer and the arguments, which uses the answer and gives what is
    compared: for a class, or for anything else that one plain call does not try."""
    reader: Callable[..., dict[str, Any]] | None = None
    """A public function of the result and the arguments, for a result that has many valid forms.
    Our own functions may then return the reader's dict in place of the object."""
    starter: Solver | None = None
    """What the untouched cell does, if it does not raise NotImplementedError."""
    strict: bool = False
    """Whether a mistake in an earlier answer that this one uses costs points here too."""
    tolerance: float | None = None
    """As a share of each right number. Without it, that is 1e-5, and whole numbers and fractions
    are exact."""
    absolute_tolerance: float | None = None
    """Added to that. Without it, each number is compared at its own scale."""
    order: Order | None = None
    """Whether a result's entries or rows may come in "any" order, or only in the "exact" one."""
    sorted_by: str | int | Sequence[str | int] = ()
    """The columns, or positions in a row, that a result is sorted by. Rows that are equal in them
    may come in any order."""
    forbid_changing_inputs: bool = False
    """Whether an answer that alters its arguments loses half the points."""
    show_expected: bool = True
    """False where the right result for an example would give the answer away."""
    watch: Sequence[str] = ()
    """The names of the functions and methods whose calls `seen` and `picture` are shown."""
    picture: Callable[..., Any] | None = None
    """A public function of a `Watched` and the arguments, which gives a `Grid` to show."""
    praise: str = ""
    comparison: Callable[..., dict[str, Any]] | None = None
    """Given their result, the right one and the first example's arguments: the report's figure."""
    compatibility: Callable[[], AbstractContextManager] | None = None
    """A public context manager, inside which code for another version of a library runs too."""

    def __post_init__(self) -> None:
        note_modules_with_answers(self.reference)
        title = f"Exercise {self.key}"
        has_fixed_inputs = any(not callable(check.inputs) for check in self.checks)
        if not self.examples and (self.comparison or has_fixed_inputs):
            raise DeclarationError(f"{title} needs `examples`, for the self-check to try.")
        if not callable(self.reference) and not self.variable:
            raise DeclarationError(f"{title} needs `variable`, since its reference is a value.")
        if self.order not in (None, *get_args(Order)):
            known = ", ".join(map(repr, get_args(Order)))
            raise DeclarationError(f"{title} has order={self.order!r}. Give one of {known}.")
