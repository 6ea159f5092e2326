"""What the results show: how they are handed over, and rules that link them to the right ones."""

import ast
import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from course.exercises.comparing import (
    WRONG_KIND,
    WRONG_LENGTH,
    find_difference,
    parts_agree,
    readings_agree,
)
from course.exercises.evidence import form
from course.exercises.evidence.declared import mistakes_by_results
from course.exercises.examination import Examination
from course.exercises.finding import Finding, sentence_on_altering
from course.exercises.nearness import as_floats, magnitudes_of
from course.exercises.scoring import CorrectedResults, FormFault, form_corrections, is_constant
from course.exercises.source import always_returns
from course.exercises.spec import Outcomes, Spec, Tolerance
from course.exercises.wording import describe_value, written

ENOUGH_TO_FIT = 4  # different right numbers, before a factor fitted to one of them is believed
SMALLEST_FITTED = 1e-3  # as a share of the largest right number
ROUGHLY = 1e-2
OF_FORM = (WRONG_KIND, form.WRONG_SHAPE, WRONG_LENGTH)


class Rule(NamedTuple):
    """`says` ends a sentence about "your result". `change` takes a part and its case's number."""

    name: str
    says: str
    change: Callable[[np.ndarray, int], Any]


def real(numbers: np.ndarray) -> np.ndarray:
    """Returns real numbers as they are. Raises TypeError for complex ones, which have no sign."""
    if numbers.dtype.kind == "c":
        raise TypeError("complex numbers")
    return numbers


# These turn the right result into the student's.
RULES = [
    Rule("In percent", "is 100 times the right one", lambda r, _: 100 * r),
    Rule("Wrong sign", "is the right one with the opposite sign", lambda r, _: -1.0 * r),
    Rule("Conjugate", "is the complex conjugate of the right one", lambda r, _: r.conj()),
    Rule("Sign lost", "has the right size, but is never negative", lambda r, _: abs(real(r))),
    Rule("Phase lost", "is the absolute value of the right one", lambda r, _: abs(r)),
    Rule("Imaginary part lost", "is the real part of the right one", lambda r, _: r.real),
    Rule("Square root taken", "is the square root of the right one", lambda r, _: np.sqrt(r)),
    Rule("Squared once too often", "is the square of the right one", lambda r, _: r**2),
    Rule("Upside down", "is one divided by the right one", lambda r, _: 1 / r),
    Rule("The opposite", "is the opposite of the right one", lambda r, _: ~r),
    Rule("The opposite share", "is one minus the right one", lambda r, _: 1 - r),
    Rule("Order reversed", "has the right entries in reverse order", lambda r, _: r[::-1]),
    Rule("Entries sorted", "has the right entries, but sorted", lambda r, _: np.sort(r)),
    Rule("Transposed", "has its rows and columns exchanged", lambda r, _: r.T),
    Rule("Flattened", "has the right numbers, but all in one row", lambda r, _: np.hstack([*r])),
    Rule("One entry too few", "is right, but lacks its first entry", lambda r, _: r[1:]),
    Rule("One entry too few", "is right, but lacks its last entry", lambda r, _: r[:-1]),
    Rule("Fraction cut off", "is the right one cut to a whole number", lambda r, _: np.trunc(r)),
    Rule("Fraction cut off", "is the right one rounded down", lambda r, _: np.floor(r)),
]
# These turn the student's result into the right one.
SURPLUS_RULES = [
    Rule("One entry too many", "is right, but for an extra entry at the start", lambda t, _: t[1:]),
    Rule("One entry too many", "is right, but for an extra entry at the end", lambda t, _: t[:-1]),
    Rule(
        "Mean not taken", "holds several values, where their mean is wanted", lambda t, _: t.mean()
    ),
    Rule("Sum not taken", "holds several values, where their sum is wanted", lambda t, _: t.sum()),
]
# These take back a slip that came on top of a declared mistake.
UNDOINGS = [
    Rule("In percent", "has also been multiplied by 100", lambda t, _: t / 100),
    Rule("Wrong sign", "has also had its sign changed", lambda t, _: -t),
    Rule("Square root taken", "has also had its square root taken", lambda t, _: t * abs(t)),
    Rule("The opposite share", "has also been taken from 1", lambda t, _: 1 - t),
    SURPLUS_RULES[2],
]


def argument_sizes(spec: Spec, parameters: list[str]) -> dict[str, np.ndarray]:
    """Each size of an argument that varies, by its name in words, with its value in every case."""
    found: dict[str, list[int]] = {}
    for case in spec.cases:
        for name, value in zip(parameters, case, strict=False):
            sizes = {}
            if len(getattr(value, "shape", ())) == 2:
                sizes = {"number of rows": value.shape[0], "number of columns": value.shape[1]}
            elif isinstance(value, list | tuple) or len(getattr(value, "shape", ())) == 1:
                sizes = {"length": len(value)}
            for size, count in sizes.items():
                found.setdefault(f"the {size} of `{name}`", []).append(count)
    complete = {size: n for size, n in found.items() if len(n) == len(spec.cases)}
    return {size: np.array(n) for size, n in complete.items() if len(set(n)) > 1}


def decimal_places(arrays: list[np.ndarray]) -> int | None:
    """How many decimal places these numbers have, if that is few."""
    for places in range(7):
        if all(np.allclose(a.round(places), a, 1e-12, 0, equal_nan=True) for a in arrays):
            return places
    return None


def largest_of(arrays: list[np.ndarray]) -> float:
    """Returns the size of the largest of these numbers."""
    return max(float(magnitudes_of(numbers).max(initial=0)) for numbers in arrays)


def rounding_rules(theirs: list[np.ndarray]) -> Iterator[Rule]:
    """The rules that the results are the right ones, rounded, perhaps as percentages."""
    places = decimal_places(theirs)
    if places is None:
        return

    def rounded(right: np.ndarray, case: int) -> np.ndarray:  # a tie may go either way
        if theirs[case].shape != right.shape:
            raise ValueError
        return np.where(abs(theirs[case] - right) < 0.501 / 10**places, theirs[case], np.inf)

    step = f"the nearest {10.0**-places:g}" if places else "the nearest whole number"
    yield Rule("Not precise enough", f"is right only to {step}", rounded)
    says = f"is 100 times the right one, to {step}"
    yield Rule("In percent", says, lambda right, case: rounded(100 * right, case))


def fitted_rules(sizes: dict[str, np.ndarray], theirs: list, right: list) -> Iterator[Rule]:
    """A factor, a count or an offset, read from one number and then tested on all."""
    case = int(np.argmax([np.fmax.reduce(abs(r), None, initial=0) for r in right]))
    distinct = {number for r in right for number in r.flat if number}
    if theirs[case].shape != right[case].shape or len(distinct) < min(ENOUGH_TO_FIT, len(right)):
        return
    entry = np.nanargmax(abs(right[case]))
    ours, wanted = theirs[case].flat[entry], right[case].flat[entry]
    if len(distinct) < 3 or not ours or not np.isfinite(ours):
        return

    def times(factors: Any) -> Callable[[np.ndarray, int], Any]:
        return lambda r, c: r * np.broadcast_to(factors, len(right))[c]

    factor = float((ours / wanted).real)
    offset = float((ours - wanted).real)
    # An error near the tolerance fits any factor or offset that is as small.
    if abs(factor - 1) >= SMALLEST_FITTED:
        yield Rule("Off by a factor", f"is {factor:.4g} times the right one", times(factor))
    if abs(factor - 1) >= SMALLEST_FITTED or offset.is_integer():
        how = f"{abs(offset):.4g} too {'large' if offset > 0 else 'small'}"
        yield Rule("Off by a constant", f"is {how}", lambda r, _: r + offset)
    for size, n in sizes.items():
        yield Rule("Not divided by the count", f"is the right one times {size}", times(n))
        yield Rule("Divided once too often", f"is the right one divided by {size}", times(1 / n))
        says = f"is what you get by dividing by one less than {size}"
        yield Rule("Divides by one too few", says, times(n / (n - 1)))
        if (count := np.rint(n[case] / factor)) > 1:
            says = f"is what you get by dividing by {count:g} where {size} is needed"
            yield Rule("Fixed size", says, times(n / count))
    for size, n in sizes.items():
        for other, m in sizes.items():
            says = f"is what you get by dividing by {other} where {size} is needed"
            yield Rule("Divides by the wrong count", says, times(n / m))


def as_computable(numbers: np.ndarray) -> np.ndarray:
    """Returns truth values as they are, and other numbers as floats, which cannot wrap round."""
    return numbers if numbers.dtype == bool else as_floats(numbers)


def relation_finding(
    spec: Spec, parameters: list[str], outcomes: Outcomes, part: int
) -> Finding | None:
    """Finds the rule that turns the right values of one part into the student's, on every case."""
    theirs: list[Any] = [parts and parts[part] for parts in outcomes]
    right = [parts[part] for parts in spec.right]
    if spec.calling.reader or not all(isinstance(v, np.ndarray) for v in [*theirs, *right]):
        return None
    theirs = [as_computable(numbers) for numbers in theirs]
    right = [as_computable(numbers) for numbers in right]
    # A rule has to hold closely, however generous the exercise is.
    relative = min(spec.tolerance.relative, 1e-4)
    largest = largest_of(theirs)
    absolute = min(spec.tolerance.absolute, 1e-8 * min(1, largest))
    close = Tolerance(relative, absolute, spec.tolerance.at_zero)
    if all(readings_agree(one, theirs[0], close) for one in theirs):
        return None  # results that are all alike fit some rule by chance
    if all(readings_agree(*pair, close) for pair in zip(theirs, right, strict=True)):
        return None  # and so do large whole numbers that are wrong only in their last digits
    close = replace(close, exact=spec.tolerance.exact)

    def holds(rule: Rule, before: list, after: list, cases: Iterable[int]) -> bool:
        changes_something = False  # one that does not, such as a real's conjugate, explains nothing
        try:
            for case in cases:
                changed = np.asarray(rule.change(before[case], case))
                if not readings_agree(changed, after[case], close):
                    return False
                changes_something |= not readings_agree(changed, before[case], close)
        except (IndexError, ValueError, TypeError):  # the rule is for another shape
            return False
        return changes_something

    rules = list(RULES)
    if not any(value.dtype == bool for value in [*theirs, *right]):
        rules += rounding_rules(theirs)
        if spec.show_expected:
            rules += fitted_rules(argument_sizes(spec, parameters), theirs, right)
    every, when = range(len(right)), "On every input tried"
    found = [rule for rule in rules if holds(rule, right, theirs, every)]
    if any(t.size > r.size for t, r in zip(theirs, right, strict=True)):
        found += [rule for rule in SURPLUS_RULES if holds(rule, theirs, right, every)]
    failing = [
        case for case in every if not readings_agree(theirs[case], right[case], spec.tolerance)
    ]
    if not found and len({n for case in failing for n in theirs[case].flat}) >= ENOUGH_TO_FIT:
        when = "On each input tried that it gets wrong"
        found = [rule for rule in RULES if holds(rule, right, theirs, failing)]
    if not found:
        return None
    subject = spec.calling.parts[part] if len(spec.calling.parts) > 1 else "result"
    return Finding(found[0].name, f"{when}, your {subject} {found[0].says}.")


def slip_in(exam: Examination, tidied: CorrectedResults) -> list[Finding]:
    """The slip of form that had to be undone, if there was one."""
    for case in [exam.shown_case, *exam.wrong_cases]:
        if slip := tidied.faults[case]:
            trial = exam.trials[case]
            how = (
                "its values in the wrong order"
                if slip is FormFault.SWAPPED
                else describe_value(trial.result)
            )
            seen = f"`{exam.name}` returns {how}."
            if slip is FormFault.EXTRA_AXIS and form.has_several_values(exam):
                positions = form.misshapen_parts(exam, case, form.WRONG_SHAPE)
                seen = form.values_returned(exam, trial, positions)
            return [Finding(slip.value, f"{seen} It should return {exam.spec.returns}.")]
    return []


def undone(outcomes: Outcomes, rule: Rule) -> Outcomes:
    """The outcomes with the rule applied to each part. Raises if a part is not numbers."""
    changed: Outcomes = []
    for case, parts in enumerate(outcomes):
        changed.append(parts and [np.asarray(rule.change(as_floats(p), case)) for p in parts])
    return changed


def explain_whole_result(exam: Examination) -> list[Finding]:
    """The mistakes that together account for all of every result; empty if none do."""
    spec, words = exam.spec, exam.code.identifiers
    if found := mistakes_by_results(exam.outcomes, spec, words):
        return found
    readings = list(form_corrections(exam.trials, spec))
    for tidied in readings:
        if not exam.wrong_parts(tidied.outcomes):
            return slip_in(exam, tidied)
    for tidied in readings:
        if any(tidied.faults) and (found := mistakes_by_results(tidied.outcomes, spec, words)):
            return [*found, *slip_in(exam, tidied)]
    for tidied in readings:
        wrong_parts = exam.wrong_parts(tidied.outcomes)
        rules = [
            relation_finding(spec, exam.parameters, tidied.outcomes, part) for part in wrong_parts
        ]
        if all(rules):
            found = list(filter(None, rules))
            if FormFault.SWAPPED not in tidied.faults:
                return found + (slip_in(exam, tidied) if tidied.faults[exam.shown_case] else [])
            after = [replace(one, advice=f"{one.advice[:-1]}, once swapped back.") for one in found]
            return [*slip_in(exam, tidied), *after]
    # Two slips can cancel, and so would seem to explain any result that is all but right.
    pairs = zip(exam.outcomes, spec.right, strict=True)
    roughly = Tolerance(ROUGHLY, min(spec.tolerance.absolute, 1e-8))
    is_close = all(parts_agree(theirs, right, roughly) for theirs, right in pairs)
    # And a result that never changes turns into any other such result.
    if spec.calling.reader or is_close or is_constant(exam.outcomes, spec):
        return []
    for rule in UNDOINGS:
        with contextlib.suppress(TypeError, AttributeError):
            if found := mistakes_by_results(undone(exam.outcomes, rule), spec, words):
                return [*found, Finding(rule.name, f"Your result {rule.says}.")]
    return []


def explain_parts(exam: Examination) -> list[Finding]:
    """For a result of several parts, the mistakes that account for one part or another."""
    spec, left = exam.spec, []
    if twice := form.same_value_twice(exam):  # then one of the two fits some mistake by chance
        return [twice]
    for part in exam.wrong_parts(exam.outcomes) if len(spec.calling.parts) > 1 else ():
        # A flag or the like is shared by many mistakes, and so is evidence for none.
        if len({written(parts[part]) for parts in spec.right}) >= min(3, len(spec.right)):
            left.append(part)
    found: list[Finding] = []
    for count in (2, 1):
        for parts in itertools.combinations(left, count):
            if not set(parts) <= set(left):
                continue
            if known := mistakes_by_results(
                exam.outcomes, spec, exam.code.identifiers, list(parts)
            ):
                found += known
                left = [part for part in left if part not in parts]
    rules = [relation_finding(spec, exam.parameters, exam.outcomes, part) for part in left]
    return found + list(filter(None, rules))


def nothing_returned(exam: Examination) -> Finding | None:
    """For a function that gave None, where that is not the right result."""
    trial, name = exam.trials[exam.shown_case], exam.name
    if trial.error or trial.result is not None:
        return None
    should = f"It should return {exam.spec.returns}."
    function = exam.code.function
    inner = [d for d in exam.code.nodes(ast.FunctionDef) if d is not function]
    foreign = {id(node) for definition in inner for node in ast.walk(definition)}
    returns = [n for n in exam.code.nodes(ast.Return) if n.value and id(n) not in foreign]
    if function and not returns and trial.printed:
        advice = f"`print` shows a value, but only `return` hands it to the caller. {should}"
        return Finding("Prints instead of returning", advice)
    if function and not returns:
        return Finding("No return", f"`{name}` has no `return` with a value. {should}")
    if exam.spec.calling.call:  # then the None may be that function's own
        return None
    last = function.body[-1] if function else None
    is_always = all(other.result is None for other in exam.trials)
    if is_always and len(returns) == 1 and last is returns[0] and (value := returns[0].value):
        advice = f"`{ast.unparse(value)[:80]}` is `None`, so that is what `{name}` gives back."
        return Finding("Returns None", f"{advice} {should}", line=exam.code.quote(value.lineno))
    advice = f"For the input below `{name}` gives back `None`."
    values = [node.value for node in exam.code.nodes(ast.Return)]
    has_none = any(node.value is None for node in exam.code.nodes(ast.Constant))
    may_return_none = has_none or any(v is None or isinstance(v, ast.Call) for v in values)
    if last and not always_returns([last]) and not may_return_none:
        advice += " A function does that when it reaches its end without meeting a `return`."
    return Finding("No result for this input", f"{advice} {should}")


def changed_inputs(exam: Examination) -> Finding | None:
    """Returns a finding if the function alters an argument, and the exercise forbids that."""
    altered = exam.altered_arguments
    if not (altered and exam.spec.forbids_changes):
        return None
    advice = f"{sentence_on_altering(exam.name, altered)} Work on a copy, or make a new value."
    return Finding("Changes its inputs", advice)


def first_difference(exam: Examination) -> Finding | None:
    """Where the result that is shown first differs from the right one."""
    spec, trial = exam.spec, exam.trials[exam.shown_case]
    names, should = spec.calling.parts, f"It should return {spec.returns}."
    if misshapen := form.wrong_count(exam) or form.wrong_kinds(exam):
        return misshapen
    if trial.parts is None:
        return Finding(
            WRONG_KIND, f"`{exam.name}` returns {describe_value(trial.result)}. {should}"
        )
    if not spec.calling.reader and is_constant(exam.outcomes, spec):
        advice = (
            f"`{exam.name}` gave the same result for every input tried, but the right one varies."
        )
        return Finding("Always the same result", advice)
    for name, theirs, right in zip(names, trial.parts, spec.right[exam.shown_case], strict=True):
        if not (found := find_difference(theirs, right, spec.tolerance)):
            continue
        subject = f"the {name}" if len(names) > 1 else "the result"
        if spec.calling.is_variable:
            subject = f"`{exam.name}`"
        is_numbers = isinstance(theirs, np.ndarray) and not (found.name or spec.calling.reader)
        is_numbers = is_numbers and theirs.dtype.kind in "fc" and isinstance(right, np.ndarray)
        if is_numbers and not np.isfinite(theirs).all() and np.isfinite(as_floats(right)).all():
            advice = f"For the input below, {subject} holds `nan` or `inf`."
            return Finding("Not a finite number", advice)
        is_told = spec.show_expected or found.name in (WRONG_KIND, form.WRONG_SHAPE)
        if spec.calling.reader or not is_told:  # a reader's numbers would mean little to a student
            return Finding("", f"{subject[0].upper()}{subject[1:]} is not the right one.")
        in_any_order = replace(spec.tolerance, order="any")
        if type(theirs) is type(right) is list and readings_agree(theirs, right, in_any_order):
            advice = f"For the input below, {subject} has the right entries in another order."
            return Finding("Wrong order", advice)
        where = f"{subject} at `{found.place}`" if found.place else subject
        advice = f"{where[0].upper()}{where[1:]} {found.what}."
        is_whole = not (found.place or spec.calling.call or spec.calling.is_variable)
        advice += f" {should}" if found.name in OF_FORM and is_whole else ""
        return Finding(found.name, advice)
    return None
