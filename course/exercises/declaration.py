"""Declare an exercise once; its self-check and its hidden test both follow from that."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from course.exercises.grading import Report, grade_here
from course.exercises.packing import pack_arguments
from course.exercises.reading import Spec
from course.exercises.recording import as_lists, influence
from course.exercises.specs import inputs_for, mistake_data, spec_for

Solver = Callable[..., Any]
Family = Callable[[np.random.RandomState], Sequence[tuple]]


class PublicSpec(dict[str, Any]):
    """The part of an exercise that students get, as plain data."""


@dataclass
class Mistake:
    """A wrong answer that we can name."""

    name: str
    advice: str
    made_by: Solver | Sequence[Solver] = ()
    """A function that makes the mistake, or one for each way of making it. It may raise."""
    _: KW_ONLY
    reread: str | None = None
    """A heading of the notebook, if not the exercise's usual one."""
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
    """One line of the student's report: the function is right on all of these inputs."""

    title: str
    points: float
    inputs: Family | Sequence[tuple]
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


@dataclass(kw_only=True)
class Exercise:
    """A function for students to write. docs/exercises.md explains each field."""

    key: str
    reference: Solver
    """The right answer. Its name and parameters are those of the student's function."""
    returns: str
    """Completes "It should return ..."."""
    reread: str
    hints: Sequence[str]
    checks: Sequence[Check]
    mistakes: Sequence[Mistake] = ()
    examples: Sequence[tuple] = ()
    """Small public inputs, which explain a wrong answer and stand in for a fixed list of inputs."""
    parts: Sequence[str] = ("result",)
    """The names of the values in a tuple result, or of those that the reader gives."""
    reader: Callable[..., dict[str, Any]] | None = None
    """A public function of the result and the arguments, for a result that is not numbers or has
    many valid forms. Our own functions may then return the reader's dict in place of the object."""
    starter: Solver | None = None
    """What the untouched cell does, if it does not raise NotImplementedError."""
    tolerance: float = 1e-5
    """Relative to the largest number in each part."""
    absolute_tolerance: float = 1e-8
    """Added to that."""
    show_expected: bool = True
    """False where the right result for an example would give the answer away."""
    praise: str = ""
    comparison: Callable[..., dict[str, Any]] | None = None
    """Given their result, the right one and the first example's arguments: the report's figure."""
    compatibility: Callable[[], AbstractContextManager] | None = None
    """A public context manager, inside which code for another version of a library runs too."""

    def __post_init__(self) -> None:
        if not self.examples and (self.comparison or not all(self._drawn)):
            raise ValueError(f"Exercise {self.key} needs `examples`, for the self-check to try.")

    @cached_property
    def spec(self) -> PublicSpec:
        """The self-check: public `cases`, and what the right answer and each mistake give."""
        inputs = inputs_for(self, "public", [self.examples] * len(self.checks))
        spec, cases = spec_for(self, inputs, self.examples)
        for check, drawn in zip(spec["checks"], self._drawn, strict=True):
            if not drawn:  # all that can be done in public is to compare on the examples
                check.update(parts=None, holds=None, measure=None, follows=False)
        texts = [repr(case) for case in spec["cases"]]
        return PublicSpec(
            spec,
            right=list(map(as_lists, spec["right"])),
            mistakes=mistake_data(self, cases, spec),
            first_example=texts.index(repr(pack_arguments(self.examples[0])))
            if self.comparison
            else None,
            influence=influence(self.reference, cases, spec),
            hints=list(self.hints),
            praise=self.praise,
        )

    @cached_property
    def hidden(self) -> tuple[Spec, list[tuple]]:
        """The grader's spec, which has no mistakes, and its cases."""
        return spec_for(
            self, inputs_for(self, "hidden", [check.inputs for check in self.checks]), ()
        )

    @cached_property
    def hidden_mistakes(self) -> list[dict[str, Any]]:
        """What each mistake gives on the hidden cases. Needed only if the public ones pass."""
        return mistake_data(self, self.hidden[1], self.hidden[0])

    def grade(self, function: Any) -> Report:
        """The hidden test, run in this process. Its `repr` is the points earned."""
        return grade_here(self, function)

    @property
    def _drawn(self) -> list[bool]:
        return [callable(check.inputs) for check in self.checks]


def self_checks(*exercises: Exercise) -> dict[str, PublicSpec]:
    """What a notebook's set-up cell hands to SelfCheck."""
    specs = {}
    for exercise in exercises:
        try:
            specs[exercise.key] = exercise.spec
        except Exception as error:  # it has run the author's own functions
            error.add_note(f"in exercise {exercise.key}")
            raise
    return specs
