"""Holds an exercise as checking sees it: numbers, words and public functions.

Such a record is called a *spec*. It has the inputs, or *cases*, and what the right answer gives for
each, but none of that answer's code. So a released notebook can carry it. `recording` makes one for
the self-check, and another with hidden inputs for the grader.
"""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

Parts = list[Any]
"""One result, as a reading for each of its named parts. See `reading`."""
Outcomes = list[Parts | None]
"""A result for each case, or None where there is none that can be read."""
Order = Literal["exact", "any"]
NO_MISTAKE = -1  # stands in for the second mistake of a variant that makes only one


@dataclass(frozen=True)
class Tolerance:
    """Says how a result may differ from the right one. `tolerances` works it out."""

    relative: float  # a share of the right number
    absolute: float  # added to that
    at_zero: float = 0  # added too where the right number is zero
    exact: float = math.inf  # at most this much, besides rounding, for a whole number or a fraction
    accepts_rounded_fractions: bool = False  # they are then compared as floats are
    doubtful: float | None = None  # so much more may be rounding too, which only a person can tell
    doubtful_share: float = 0  # the author has left open whether an error of this share is right
    order: Order | None = None  # None if the author has not said
    sorted_by: tuple[int, ...] = ()  # rows tie if they are equal in the cells at these positions
    ties_are_free: bool = False  # otherwise a person decides about another order of them

    def times(self, factor: float) -> "Tolerance":
        """Returns this tolerance with its margins multiplied by a factor."""
        return replace(
            self,
            relative=self.relative * factor,
            absolute=self.absolute * factor,
            at_zero=self.at_zero * factor,
        )


@dataclass
class Calling:
    """Says how an answer is called and how its result is read.

    It is the only part of a spec that a student's process gets along with the hidden inputs.
    """

    name: str  # of the answer
    parts: list[str]  # the names of the values in its result
    is_variable: bool = False
    # `declaration.Declaration` explains these three.
    call: Callable[..., Any] | None = None
    reader: Callable[..., dict[str, Any]] | None = None
    compatibility: Callable[[], AbstractContextManager] | None = None
    banned: list[str] = field(default_factory=list)  # library names that would do the work
    seconds: float = 10.0  # release and the grader put in the course's own limit


@dataclass
class CheckSpec:
    """Holds a `declaration.Check`, with its inputs as positions among the spec's cases."""

    title: str
    points: float
    cases: list[int]
    drawn: bool  # at random, as the grader's are; otherwise the grader has a fixed, hidden list
    parts: list[int] | None = None
    holds: Callable[..., Any] | None = None
    measure: float | None = None  # what `holds` gives for the right results, if a number
    follows: bool = False  # it counts only if an earlier check has earned points


@dataclass
class MistakeSpec:
    """Holds a `declaration.Mistake`, less the code that makes it."""

    name: str
    advice: str
    reread: str = ""
    error: str | None = None
    in_call: str | None = None
    only_on: list[bool] | None = None  # for each case
    shows: dict[int, float | None] = field(default_factory=dict)
    mentions: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    seen: Callable[..., str | None] | None = None
    has_variants: bool = False  # if so, it is known by its results
    is_misreading: bool = False  # see `variants.Misreading`; the author's mistakes come first


@dataclass
class WrongAnswer:
    """Holds all that one of the author's wrong answers gives, with an entry for each case."""

    name: str
    advice: str
    reread: str
    earns: float | None  # a share of the points; with None, the checks decide
    outcomes: Outcomes
    error_names: list[str]  # empty where it raises nothing


@dataclass
class VariantResults:
    """Holds what one or two mistakes give. Each array has a row for each variant.

    A *variant* is one edit or function that makes a mistake, or two edits together. Its results are
    reduced to the few numbers that `fingerprints` explains.
    """

    mistakes: np.ndarray  # the positions of two mistakes, of which the second may be NO_MISTAKE
    gives_result: np.ndarray  # for each case
    fingerprints: np.ndarray  # two numbers for each part, summed over the cases that give a result

    def mistakes_of(self, variant: int) -> list[int]:
        """Returns the positions of the mistakes that the variant in this row makes."""
        return [number for number in self.mistakes[variant].tolist() if number != NO_MISTAKE]


@dataclass
class Spec:
    """Holds an exercise with one set of inputs: the self-check's, or the grader's."""

    key: str
    calling: Calling
    parameters: list[str]
    returns: str  # completes "It should return ..."
    reread: str  # the heading of the notebook's section on this
    tolerance: Tolerance
    cases: list[tuple]  # the arguments of each call
    checked: int  # how many cases count for points; those after them only explain a wrong answer
    right: list[Parts]  # the right result for each case
    checks: list[CheckSpec]
    starter: Outcomes = field(default_factory=list)  # what the untouched cell gives, if it runs
    show_expected: bool = True
    strict: bool = False  # a mistake in an earlier answer costs points here too
    forbids_changes: bool = False  # to the arguments
    needed: list[int] = field(default_factory=list)  # the arguments that the right answer reads
    mistakes: list[MistakeSpec] = field(default_factory=list)
    variants: VariantResults | None = None  # what each variant of the `mistakes` gives
    wrong_answers: list[WrongAnswer] = field(default_factory=list)
    watch: list[str] = field(default_factory=list)
    picture: Callable[..., Any] | None = None
    hints: list[str] = field(default_factory=list)
    praise: str = ""
    first_example: int | None = None  # the case that the report's figure shows
    # Release takes the rest from the notebook.
    position: int = 0  # of its cell among the notebook's code cells
    untouched: str = ""  # the answer cell as students get it
    given: dict[str, str] = field(default_factory=dict)  # the given functions' code, by name

    @property
    def name(self) -> str:
        """Returns what the student's function, class or variable is called."""
        return self.calling.name

    @property
    def points(self) -> float:
        """Returns the points of all the checks together."""
        return round(sum(check.points for check in self.checks), 6)

    def worth(self, points: float) -> "Spec":
        """Returns the spec with its checks scaled to these points in all. With 0, none changes."""
        scale = points / self.points if points and self.points else 1
        checks = [replace(check, points=check.points * scale) for check in self.checks]
        return replace(self, checks=checks)


@dataclass(frozen=True)
class StoredSpec:
    """Holds a spec as text, which is decoded only when it is first needed.

    The text may name a function of the notebook that has not been defined when the set-up cell
    runs.
    """

    name: str
    position: int
    text: str
