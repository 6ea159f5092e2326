"""Gathers the inputs of an exercise for the self-check and for the grader. Staff only.

A *case* is one tuple of arguments. The self-check's cases are *public* and the grader's *hidden*.
Both are drawn from the author's functions, with different seeds.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course.encoding import CannotEncode, trusted_text
from course.exercises.declaration import Declaration, DeclarationError


class InputGenerator(np.random.RandomState):
    """Draws the same numbers in every version of NumPy, which `default_rng` does not promise."""

    def integers(self, low: Any, high: Any = None, size: Any = None) -> Any:
        """Calls `randint`, under the name that authors know from `default_rng`."""
        return self.randint(low, high, size)


def drawn_inputs(exercise: Declaration, audience: str) -> list[Sequence[tuple] | None]:
    """Returns the inputs of each check for this audience, or None for one with a fixed list."""
    # In a notebook the key comes from a heading, and a change of prose must not change the inputs.
    seed = zlib.crc32(f"{exercise.name or exercise.key} {audience}".encode())
    # Every function gets the same seed, so that two checks can share an input and its call.
    functions = {check.inputs for check in exercise.checks if callable(check.inputs)}
    drawn = {draw: draw(InputGenerator(seed)) for draw in functions}
    return [drawn[check.inputs] if callable(check.inputs) else None for check in exercise.checks]


@dataclass
class Cases:
    """Holds the distinct inputs for one audience, and which of them each check has."""

    arguments: list[tuple] = field(default_factory=list)
    of_checks: list[list[int]] = field(default_factory=list)  # positions among the `arguments`
    of_examples: list[int] = field(default_factory=list)
    checked: int = 0  # the cases after these count for no points
    positions: dict[str, int] = field(default_factory=dict)  # by their encoded text

    @classmethod
    def of(cls, inputs: list[Sequence[tuple]], examples: Sequence[tuple]) -> "Cases":
        """Gathers the inputs of each check, and then the examples."""
        cases = cls()
        for of_one_check in inputs:
            cases.of_checks.append([cases.position_of(case) for case in of_one_check])
        cases.checked = len(cases.arguments)
        cases.of_examples = [cases.position_of(case) for case in examples]
        return cases

    def position_of(self, case: tuple) -> int:
        """Returns the case's position, and adds the case if it is new."""
        if not isinstance(case, tuple | list):
            raise DeclarationError(f"Each input has to be a tuple of arguments. {case!r} is not.")
        try:
            text = trusted_text(tuple(case))
        except RecursionError:
            raise DeclarationError(
                "An input cannot reach students, because it holds itself or is nested too deeply. "
                "Give plain data, and a `call` that builds the object from that."
            ) from None
        except CannotEncode as error:
            advice = (
                "A function or class in one has to be defined with `def` or `class`, at the top of "
                "a cell or a module that students get."
            )
            raise DeclarationError(f"An input cannot reach students: {error}. {advice}") from None
        if text not in self.positions:
            self.positions[text] = len(self.arguments)
            self.arguments.append(tuple(case))
        return self.positions[text]


def public_cases(exercise: Declaration) -> Cases:
    """Returns the self-check's inputs."""
    inputs = [drawn or exercise.examples for drawn in drawn_inputs(exercise, "public")]
    examples = list(exercise.examples)
    # "It fails only on these" has to hold on more than one draw.
    if any(mistake.only_on and not mistake.error for mistake in exercise.mistakes):
        for drawn in drawn_inputs(exercise, "second"):
            examples += drawn or ()
    return Cases.of(inputs, examples)


def hidden_cases(exercise: Declaration) -> Cases:
    """Returns the grader's inputs."""
    inputs: list[Any] = []
    for check, drawn in zip(exercise.checks, drawn_inputs(exercise, "hidden"), strict=True):
        inputs.append(check.inputs if drawn is None else drawn)
    return Cases.of(inputs, examples=())
