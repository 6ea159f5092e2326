"""Declares Exercise 2.10."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise, Mistake, Solver, edit, edit_argument, edit_result
from course.exercises.edits import edited
from helpers import reference
from helpers.practice import observers


def near_multiples_of_t(rng: RandomState, *multiples: float) -> list[tuple]:
    """Draws a case for each of these multiples of t, with a number z near it."""
    thresholds = rng.uniform(1.2, 4, len(multiples)).round(1).tolist()
    cases = []
    for multiple, t in zip(multiples, thresholds, strict=True):
        z = round(multiple * t + 0.03, 2)
        cases.append((z, t))
    return cases


def large_positive(rng: RandomState) -> list[tuple]:
    """Draws two numbers above t."""
    return near_multiples_of_t(rng, 3, 1.4)


def large_negative(rng: RandomState) -> list[tuple]:
    """Draws two numbers below -t, and a negative integer with t = 0."""
    cases = near_multiples_of_t(rng, -2.6, -1.3)
    integer = -int(rng.randint(2, 9))
    return [*cases, (integer, 0.0)]


def arrays(rng: RandomState) -> list[tuple]:
    """Draws entries on the threshold and on each side of it, and an array of integers."""
    t = float(rng.choice([1.25, 1.75, 2.25, 2.75]))
    multiples = np.array([-0.2, 3.7, 0, -5.3, 1.1, -1.4, 0.6])
    floats = np.r_[(t * multiples).round(2), t, -t]
    integers = np.array([7, -1, 0, -9, 4]) + rng.randint(0, 2, 5)
    return [(floats, t), (integers, t)]


def small_numbers(rng: RandomState) -> list[tuple]:
    """Draws numbers within t of zero. One is of NumPy's own type, as later in the lesson."""
    (z, t), *rest = near_multiples_of_t(rng, 0.8, 0.3, -0.6)
    return [(np.float64(z), np.float64(t)), *rest]


def only_for(dimensions: int, solver: Solver) -> Solver:
    """Returns a solver that raises unless z has so many dimensions: 0 for a number, or 1."""

    def partial_solver(z: Any, t: float) -> Any:
        if np.ndim(z) != dimensions:
            raise TypeError("z is of the other kind")
        return solver(z, t)

    return partial_solver


def with_partial_answers(mistake: Mistake) -> Mistake:
    """Returns the mistake, also as made by code that works only on numbers, or only on arrays."""
    variants = mistake.variants
    for variant in mistake.variants:
        solver = edited(reference.soft_threshold, [variant])
        assert solver is not None
        variants += [only_for(0, solver), only_for(1, solver)]
    return replace(mistake, made_by=variants)


NOT_MOVED = "result + t * np.sign(result)"

# The mistakes in the rule itself, which show on numbers and on arrays alike.
RULE_MISTAKES = [
    Mistake(
        "Hard threshold",
        "Your result looks as if the large values were not moved. The soft threshold moves "
        "those towards zero too.",
        # A value right on the threshold may be set to zero, or be kept.
        edit_result(
            NOT_MOVED,
            f"np.where(abs(z) == t, z, {NOT_MOVED})",
            f"np.where(z == t, z, {NOT_MOVED})",
        ),
    ),
    Mistake(
        "Sign lost",
        "Your result looks as if a large negative z lost its sign. It should stay negative, "
        "just closer to zero.",
        edit("z + t", "-z - t"),
    ),
    Mistake(
        "Negative values all become zero",
        "A large negative z should move up by t, and stay negative.",
        edit("z + t", "0"),
    ),
    Mistake(
        "Negative values not moved",
        "Your result looks as if a large negative z were not moved. It should move towards "
        "zero too.",
        edit("z + t", "z"),
    ),
    Mistake(
        "Negative values move away from zero",
        "Subtracting t takes a negative number further from zero. Which way should it go?",
        edit("z + t", "z - t"),
    ),
    Mistake(
        "Positive values move away from zero",
        "Adding t takes a positive number further from zero. Which way should it go?",
        edit("z - t", "z + t"),
    ),
    Mistake(
        "Absolute value taken after subtracting",
        "Your result has the size of z − t. It is the size of z itself that has to shrink by t.",
        edit_result("np.sign(z) * abs(z - t)"),
    ),
    Mistake(
        "The wrong side of zero is kept",
        "Large values come out as zero, and small ones do not. It is the small ones that "
        "should become zero.",
        edit_result(
            "np.sign(z) * np.minimum(abs(z) - t, 0)", "np.sign(z) * np.maximum(t - abs(z), 0)"
        ),
    ),
    Mistake(
        "z for its sign",
        "Your result looks as if the new size were multiplied by z itself. Only the sign of z "
        "should come back in.",
        edit_result("abs(z) * result"),
    ),
    Mistake(
        "Zeroed after shrinking",
        "Your result looks as if “small” were decided after the values had been moved, so "
        "that too many become zero. Decide what happens to each entry from the original z.",
        edit_result("np.where(abs(result) <= t, 0, result)"),
    ),
    Mistake(
        "Clipped, not shrunk",
        "Your result is the part of z between −t and t. That is the part to take away.",
        edit_result("z - result"),
    ),
    Mistake(
        "Small values left as they are",
        "Your result looks as if a value within t of zero were kept. It should become exactly "
        "zero.",
        edit("0", "z", "z * (abs(z) < t)"),
    ),
    Mistake(
        "Small values do not stop at zero",
        "Your result looks as if a value within t of zero were moved without stopping at "
        "zero. It should stop there.",
        edit("0", "z - np.sign(z) * t", "z - t", "z + t", "abs(z) - t") + edit("z < -t", "z < t"),
    ),
]

SOFT_THRESHOLD = Exercise(
    key="2.10",
    reference=reference.soft_threshold,
    forbid_changing_inputs=True,
    returns="a number for a number, and an array of the same shape for an array",
    reread="Part 5: Letting the lasso choose features",
    hints=[
        "Deal with the size of z and its sign separately. What happens to the size? What happens "
        "to the sign?",
        "`if` cannot decide for a whole array at once. `np.abs`, `np.sign`, `np.maximum` and "
        "`np.where` work entry by entry, and on single numbers too.",
        "The new size is the old size less t, but never below zero. Work that out first, and "
        "then give it back its sign.",
    ],
    examples=[(2.5, 1.0), (np.array([-3, -0.4, 0.7, 2.5]), 1.0)],
    checks=[
        Check("A large positive number moves down by t", 0.5, large_positive),
        Check("A large negative number moves up by t", 0.5, large_negative),
        Check("A number within t of zero becomes zero", 0.5, small_numbers),
        Check("It works on every entry of an array", 0.5, arrays),
    ],
    mistakes=[
        *map(with_partial_answers, RULE_MISTAKES),
        Mistake(
            "The threshold itself is missed",
            "Your result looks as if a value of exactly t or −t were kept. It should become zero "
            "too.",
            edit("0", "z * (abs(z) == t)"),
        ),
        Mistake(
            "Fractions lost in an integer array",
            "When z holds integers, your result has lost its fractions. It has to be an array of "
            "floats.",
            edit_result("result.astype(np.asarray(z).dtype)"),
        ),
        Mistake(
            "Fractions lost when the first entry becomes zero",
            "When the first entry becomes zero, the other entries lose their fractions. "
            "`np.vectorize` does that: it takes the type of the whole array from the first "
            "result, and `0` is an integer. Every result has to be a float, such as `0.0`.",
            edit_result("result.astype(int) if np.ravel(result)[0] == 0 else result"),
        ),
        Mistake(
            "Scalars only",
            "This step needs a single number, or a single yes or no, and z is an array here. Use "
            "NumPy functions that work entry by entry.",
            error="truth value of an array|arrays can be converted to Python scalars",
            only_on=lambda z, t: np.ndim(z) > 0,
        ),
        Mistake(
            "NumPy's numbers not taken for numbers",
            "Here z is a single number of NumPy's own type, as it is in the lasso below. Of the "
            "inputs tried, only this kind makes your code raise an error.",
            error=".",
            only_on=lambda z, t: isinstance(z, np.generic),
        ),
        Mistake(
            "Arrays only",
            "Here z is a single number, which has no entries to index, copy or loop over. NumPy "
            "functions that work entry by entry accept both.",
            error=r"(float|int)(64)?' (object (is not [is]|does|has)|has no)|0-d|unsized object",
            only_on=lambda z, t: np.ndim(z) == 0,
        ),
        Mistake(
            "max for maximum",
            "It looks for one entry of one array. Another NumPy function compares two things entry "
            "by entry.",
            [lambda z, t: np.sign(z) * np.max(abs(z) - t, 0)],
            mentions=["max", "amax", "min", "amin"],
            seen=observers.max_given_an_axis,
        ),
        Mistake(
            "Threshold halved or doubled",
            "Your result looks as if t were half or twice as large. Use t as it is: the lasso "
            "below does its own halving.",
            edit_argument("t", "t / 2", "t * 2"),
        ),
    ],
    watch=["max", "amax", "min", "amin"],
)
