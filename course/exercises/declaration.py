"""Declare an exercise once; its self-check and its hidden test both follow from that."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

Solver = Callable[..., Any]
Family = Callable[[np.random.RandomState], Sequence[tuple]]


def no_arguments(rng: np.random.RandomState) -> list[tuple]:
    """The inputs of a variable, or of a function that takes none."""
    return [()]


@dataclass
class Mistake:
    """A wrong answer that we can name."""

    name: str
    advice: str
    made_by: Any = ()
    """An `edit` of the reference, a function that makes the mistake, a variable's wrong value, or a
    list of such ways."""
    _: KW_ONLY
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
    """The code must use one of these names. As the only sign, it is the last to be tried."""
    calls: Sequence[str] = ()
    """Library names, bare or dotted, that do the exercise for the student. One earns nothing."""


@dataclass
class Check:
    """One line of the student's report: the answer is right on all of these inputs."""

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
    """What an author says of an `Exercise`. docs/exercises.md has the details."""

    key: str
    reference: Any
    """The right answer. The student's has the same name, and the same parameters."""
    returns: str
    """Completes "It should return ..."."""
    reread: str
    hints: Sequence[str]
    checks: Sequence[Check]
    mistakes: Sequence[Mistake] = ()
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
    tolerance: float = 1e-5
    """As a share of each right number."""
    absolute_tolerance: float | None = None
    """Added to that. It is 1e-8, or that share of the largest right number if all are below 1."""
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
        is_drawn = all(callable(check.inputs) for check in self.checks)
        if not self.examples and (self.comparison or not is_drawn):
            raise ValueError(f"Exercise {self.key} needs `examples`, for the self-check to try.")
        if not callable(self.reference) and not self.variable:
            raise ValueError(
                f"Exercise {self.key} needs `variable`, since its reference is a value."
            )
