"""Finds a simple relation between a student's numbers and the right ones, such as a wrong sign.

This needs nothing from the exercise's author. The `spec` has the inputs, or *cases*, with their
right results, and *outcomes* are the student's results for those. A result has one value for each
of its named *parts*. `relation_finding` is the entry point, and gives what the student is told.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from course.exercises.comparing import readings_agree
from course.exercises.finding import Finding
from course.exercises.nearness import as_floats, magnitudes_of
from course.exercises.spec import Outcomes, Parts, Spec, Tolerance

ENOUGH_TO_FIT = 4  # different right numbers, before a factor fitted to one of them is believed
SMALLEST_FITTED = 1e-3  # how far from 1 a fitted factor has to be
Arrays = list[np.ndarray]
"""The values of one part, with an array for each case."""


class Relation(NamedTuple):
    """Describes one way in which a student's result may follow from the right one."""

    name: str
    says: str  # ends a sentence that starts with "your result"
    change: Callable[[np.ndarray, int], Any]  # takes an array, and the position of its case


def simple_relation(name: str, says: str, change: Callable[[np.ndarray], Any]) -> Relation:
    """Returns a relation whose change is the same for every case."""
    return Relation(name, says, lambda numbers, case: change(numbers))


def without_sign(numbers: np.ndarray) -> np.ndarray:
    """Returns the absolute values. Raises TypeError for complex numbers, which have no sign."""
    if numbers.dtype.kind == "c":
        raise TypeError("complex numbers")
    return abs(numbers)


# These turn the right result into the student's.
FROM_RIGHT = [
    simple_relation("In percent", "is 100 times the right one", lambda x: 100 * x),
    simple_relation("Wrong sign", "is the right one with the opposite sign", lambda x: -1.0 * x),
    simple_relation("Conjugate", "is the complex conjugate of the right one", lambda x: x.conj()),
    simple_relation("Sign lost", "has the right size, but is never negative", without_sign),
    simple_relation("Phase lost", "is the absolute value of the right one", abs),
    simple_relation("Imaginary part lost", "is the real part of the right one", np.real),
    simple_relation("Square root taken", "is the square root of the right one", np.sqrt),
    simple_relation("Squared once too often", "is the square of the right one", lambda x: x**2),
    simple_relation("Upside down", "is one divided by the right one", lambda x: 1 / x),
    simple_relation("The opposite", "is the opposite of the right one", lambda x: ~x),
    simple_relation("The opposite share", "is one minus the right one", lambda x: 1 - x),
    simple_relation("Order reversed", "has the right entries in reverse order", lambda x: x[::-1]),
    simple_relation("Entries sorted", "has the right entries, but sorted", np.sort),
    simple_relation("Transposed", "has its rows and columns exchanged", np.transpose),
    simple_relation(
        "Flattened", "has the right numbers, but all in one row", lambda x: np.hstack([*x])
    ),
    simple_relation("One entry too few", "is right, but lacks its first entry", lambda x: x[1:]),
    simple_relation("One entry too few", "is right, but lacks its last entry", lambda x: x[:-1]),
    simple_relation("Fraction cut off", "is the right one cut to a whole number", np.trunc),
    simple_relation("Fraction cut off", "is the right one rounded down", np.floor),
]
MEAN_NOT_TAKEN = simple_relation(
    "Mean not taken", "holds several values, where their mean is wanted", np.mean
)
# These turn the student's result, which has too many numbers, into the right one.
TO_RIGHT = [
    simple_relation(
        "One entry too many", "is right, but for an extra entry at the start", lambda x: x[1:]
    ),
    simple_relation(
        "One entry too many", "is right, but for an extra entry at the end", lambda x: x[:-1]
    ),
    MEAN_NOT_TAKEN,
    simple_relation("Sum not taken", "holds several values, where their sum is wanted", np.sum),
]
# These take back a second slip, so that the student's result becomes that of a declared mistake.
SECOND_SLIPS = [
    simple_relation("In percent", "has also been multiplied by 100", lambda x: x / 100),
    simple_relation("Wrong sign", "has also had its sign changed", lambda x: -x),
    simple_relation(
        "Square root taken", "has also had its square root taken", lambda x: x * abs(x)
    ),
    simple_relation("The opposite share", "has also been taken from 1", lambda x: 1 - x),
    MEAN_NOT_TAKEN,
]


def dimensions_of(argument: Any) -> dict[str, int]:
    """Returns the sizes of a table or a sequence, by what they are called. Others have none."""
    shape: Any = getattr(argument, "shape", ())
    if len(shape) == 2:
        return {"number of rows": shape[0], "number of columns": shape[1]}
    if isinstance(argument, list | tuple) or len(shape) == 1:
        return {"length": len(argument)}
    return {}


def argument_sizes(spec: Spec, parameters: list[str]) -> dict[str, np.ndarray]:
    """Returns the value in every case of each size that varies, such as "the length of `x`"."""
    sizes: dict[str, list[int]] = {}
    for case in spec.cases:
        for name, argument in zip(parameters, case, strict=False):
            for dimension, size in dimensions_of(argument).items():
                sizes.setdefault(f"the {dimension} of `{name}`", []).append(size)
    varying = {}
    for description, values in sizes.items():
        if len(values) == len(spec.cases) and len(set(values)) > 1:
            varying[description] = np.array(values)
    return varying


def decimal_places(arrays: Arrays) -> int | None:
    """Returns how many decimal places these numbers have, or None if that is more than six."""

    def has_at_most(places: int, array: np.ndarray) -> bool:
        return np.allclose(array.round(places), array, rtol=1e-12, atol=0, equal_nan=True)

    for places in range(7):
        if all(has_at_most(places, array) for array in arrays):
            return places
    return None


def largest_of(arrays: Arrays) -> float:
    """Returns the largest absolute value among these numbers."""
    return max(float(magnitudes_of(numbers).max(initial=0)) for numbers in arrays)


def rounding_relations(theirs: Arrays) -> Iterator[Relation]:
    """Yields the relations by which these are the right results rounded, perhaps as percentages."""
    places = decimal_places(theirs)
    if places is None:
        return

    def rounded(right: np.ndarray, case: int) -> np.ndarray:
        # A tie may go either way, so their own number is taken wherever it is near enough.
        if theirs[case].shape != right.shape:
            raise ValueError
        is_near = abs(theirs[case] - right) < 0.501 / 10**places
        return np.where(is_near, theirs[case], np.inf)

    step = f"the nearest {10.0**-places:g}" if places else "the nearest whole number"
    yield Relation("Not precise enough", f"is right only to {step}", rounded)
    says = f"is 100 times the right one, to {step}"
    yield Relation("In percent", says, lambda right, case: rounded(100 * right, case))


def scaling(name: str, says: str, factors: np.ndarray) -> Relation:
    """Returns a relation that multiplies the result for each case by that case's own factor."""
    return Relation(name, says, lambda numbers, case: numbers * factors[case])


def count_relations(sizes: dict[str, np.ndarray], factor: float, case: int) -> Iterator[Relation]:
    """Yields the relations by which the student has divided by a wrong count, or by none.

    `sizes` is from `argument_sizes`. In this `case`, their result is `factor` times the right one.
    """
    for size, n in sizes.items():
        yield scaling("Not divided by the count", f"is the right one times {size}", n)
        yield scaling("Divided once too often", f"is the right one divided by {size}", 1 / n)
        says = f"is what you get by dividing by one less than {size}"
        yield scaling("Divides by one too few", says, n / (n - 1))
        fixed_count = np.rint(n[case] / factor)
        if fixed_count > 1:
            says = f"is what you get by dividing by {fixed_count:g} where {size} is needed"
            yield scaling("Fixed size", says, n / fixed_count)
    for size, n in sizes.items():
        for other_size, other_n in sizes.items():
            says = f"is what you get by dividing by {other_size} where {size} is needed"
            yield scaling("Divides by the wrong count", says, n / other_n)


def distinct_numbers(arrays: Arrays) -> set[Any]:
    """Returns the set of all the entries of these arrays."""
    numbers: set[Any] = set()
    for array in arrays:
        numbers.update(array.flat)
    return numbers


def fitted_relations(
    sizes: dict[str, np.ndarray], theirs: Arrays, right: Arrays
) -> Iterator[Relation]:
    """Yields relations with a factor, an offset or a count that fits the largest right number."""
    largest_by_case = [np.fmax.reduce(abs(array), axis=None, initial=0) for array in right]
    case = int(np.argmax(largest_by_case))
    # With few different numbers, what is fitted to one of them fits the others by chance.
    variety = len(distinct_numbers(right) - {0})
    if theirs[case].shape != right[case].shape or variety < min(ENOUGH_TO_FIT, len(right)):
        return
    entry = np.nanargmax(abs(right[case]))
    their_number = theirs[case].flat[entry]
    right_number = right[case].flat[entry]
    if variety < 3 or their_number == 0 or not np.isfinite(their_number):
        return

    factor = float((their_number / right_number).real)
    offset = float((their_number - right_number).real)
    # An error near the tolerance fits any factor or offset that is as small.
    is_large_error = abs(factor - 1) >= SMALLEST_FITTED
    if is_large_error:
        factors = np.full(len(right), factor)
        yield scaling("Off by a factor", f"is {factor:.4g} times the right one", factors)
    if is_large_error or offset.is_integer():
        direction = "large" if offset > 0 else "small"
        says = f"is {abs(offset):.4g} too {direction}"
        yield simple_relation("Off by a constant", says, lambda x: x + offset)
    yield from count_relations(sizes, factor, case)


def arrays_of_part(outcomes: Sequence[Parts | None], part: int) -> Arrays | None:
    """Returns one part of each result, or None unless all of those are arrays.

    Integers become floats, which cannot overflow when a relation is tried on them.
    """
    arrays = []
    for parts in outcomes:
        if parts is None or not isinstance(parts[part], np.ndarray):
            return None
        array = parts[part]
        arrays.append(array if array.dtype == bool else as_floats(array))
    return arrays


def relation_holds(
    candidate: Relation, before: Arrays, after: Arrays, cases: Iterable[int], tolerance: Tolerance
) -> bool:
    """Says whether the relation turns `before` into `after` in all of these cases."""
    changes_something = False  # one that does not, such as a real's conjugate, explains nothing
    try:
        for case in cases:
            changed = np.asarray(candidate.change(before[case], case))
            if not readings_agree(changed, after[case], tolerance):
                return False
            if not readings_agree(changed, before[case], tolerance):
                changes_something = True
    except (IndexError, ValueError, TypeError):  # the relation is for another shape
        return False
    return changes_something


def relation_on_all_cases(
    spec: Spec, parameters: list[str], theirs: Arrays, right: Arrays, tolerance: Tolerance
) -> Relation | None:
    """Returns the first relation that holds between these results in every case."""
    candidates = list(FROM_RIGHT)
    if not any(array.dtype == bool for array in [*theirs, *right]):
        candidates += rounding_relations(theirs)
        if spec.show_expected:  # otherwise a factor would give the right result away
            candidates += fitted_relations(argument_sizes(spec, parameters), theirs, right)
    cases = range(len(right))
    for candidate in candidates:
        if relation_holds(candidate, right, theirs, cases, tolerance):
            return candidate
    if any(theirs[case].size > right[case].size for case in cases):
        for candidate in TO_RIGHT:
            if relation_holds(candidate, theirs, right, cases, tolerance):
                return candidate
    return None


def relation_on_wrong_cases(
    spec: Spec, theirs: Arrays, right: Arrays, tolerance: Tolerance
) -> Relation | None:
    """Returns the first relation that holds wherever their result is wrong, if that is often."""
    wrong_cases = []
    for case in range(len(right)):
        if not readings_agree(theirs[case], right[case], spec.tolerance):
            wrong_cases.append(case)
    wrong_results = [theirs[case] for case in wrong_cases]
    if len(distinct_numbers(wrong_results)) < ENOUGH_TO_FIT:
        return None
    for candidate in FROM_RIGHT:
        if relation_holds(candidate, right, theirs, wrong_cases, tolerance):
            return candidate
    return None


def relation_finding(
    spec: Spec, parameters: list[str], outcomes: Outcomes, part: int
) -> Finding | None:
    """Returns a finding if one relation turns the right values of a part into the student's.

    `parameters` has the names by which the finding calls the arguments.
    """
    if spec.calling.reader:  # then the numbers are not the student's own
        return None
    theirs = arrays_of_part(outcomes, part)
    right = arrays_of_part(spec.right, part)
    if theirs is None or right is None:
        return None

    # A relation has to hold closely, however generous the exercise is.
    close = Tolerance(
        relative=min(spec.tolerance.relative, 1e-4),
        absolute=min(spec.tolerance.absolute, 1e-8 * min(1, largest_of(theirs))),
        at_zero=spec.tolerance.at_zero,
    )
    if all(readings_agree(array, theirs[0], close) for array in theirs):
        return None  # results that are all alike fit some relation by chance
    if all(readings_agree(*pair, close) for pair in zip(theirs, right, strict=True)):
        return None  # and so do large whole numbers that are wrong only in their last digits
    close = replace(close, exact=spec.tolerance.exact)

    subject = spec.calling.parts[part] if len(spec.calling.parts) > 1 else "result"
    if found := relation_on_all_cases(spec, parameters, theirs, right, close):
        return Finding(found.name, f"On every input tried, your {subject} {found.says}.")
    if found := relation_on_wrong_cases(spec, theirs, right, close):
        advice = f"On each input tried that it gets wrong, your {subject} {found.says}."
        return Finding(found.name, advice)
    return None
