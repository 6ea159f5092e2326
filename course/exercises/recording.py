"""Turns a declared exercise into specs, by recording what its right answer gives. Staff only.

The right answer is called the *reference*. A *spec* holds a set of inputs, the *cases*, with the
reference's results in place of its code. `record` makes a public spec for the self-check and a
hidden one for the grader, and `for_students` prepares the public one for a released notebook.
"""

import copy
import inspect
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from course.exercises.cases import Cases, hidden_cases, public_cases
from course.exercises.clock import Clock
from course.exercises.declaration import Check, Declaration, DeclarationError
from course.exercises.edits import parameters_read
from course.exercises.quiet import silence
from course.exercises.reading import Model, arrays_in, pieces_of
from course.exercises.rounding import clear_residues
from course.exercises.scoring import property_of
from course.exercises.solvers import run_solver, solve, wrong_answers_for
from course.exercises.spec import Calling, CheckSpec, Parts, Spec, Tolerance
from course.exercises.tolerances import comparison_rules_for, why_not_comparable
from course.exercises.trial import result_of
from course.exercises.wording import describe_type, written

ALL_DIGITS = 17


def calling_of(exercise: Declaration) -> Calling:
    """Returns how an answer to the exercise is called."""
    banned: list[str] = []
    for mistake in exercise.mistakes:
        banned += mistake.calls
    return Calling(
        name=exercise.name or exercise.variable or exercise.reference.__name__,
        parts=list(exercise.parts),
        is_variable=bool(exercise.variable),
        call=exercise.call,
        reader=exercise.reader,
        compatibility=exercise.compatibility,
        banned=banned,
    )


def parameters_of(exercise: Declaration) -> list[str]:
    """Returns the names of the arguments in a case."""
    if exercise.call:
        return list(inspect.signature(exercise.call).parameters)[1:]
    if exercise.variable:
        return []
    return list(inspect.signature(exercise.reference).parameters)


def refuse_what_cannot_be_compared(calling: Calling, results: list[Parts]) -> None:
    """Raises DeclarationError if comparing with these right results would be a guess."""
    if obstacle := why_not_comparable(results):
        advice = "Give the exercise a `reader` or a `call` that turns it into numbers or text."
        raise DeclarationError(f"The result of `{calling.name}` {obstacle}. {advice}")
    if all(part is None for part in itertools.chain.from_iterable(results)):
        advice = "If it works on its argument, give the exercise a `call` that returns that."
        raise DeclarationError(f"The result of `{calling.name}` is always None. {advice}")


def check_spec(check: Check, cases: list[int], spec: Spec) -> CheckSpec:
    """Returns a check as a spec holds it. `cases` has the positions of its inputs."""
    parts = [spec.calling.parts.index(part) for part in check.parts]
    recorded = CheckSpec(
        title=check.title,
        points=check.points,
        cases=cases,
        drawn=callable(check.inputs),
        parts=parts or None,
        holds=check.holds,
        follows=check.follows,
    )
    if check.holds and recorded.drawn:
        measure = property_of(recorded, [spec.right[case] for case in cases])
        if isinstance(measure, float):
            recorded.measure = float(f"{measure:.8g}")
    return recorded


def describe_results(exercise: Declaration, cases: Cases) -> str:
    """Completes "It should return ..." from the kinds of result that the reference gives."""
    kinds = []
    with silence():
        for case in cases.arguments:
            result = result_of(exercise.reference, copy.deepcopy(case), calling_of(exercise))
            kinds.append(describe_type(result))
    return " or ".join(dict.fromkeys(kinds))


def spec_for(exercise: Declaration, cases: Cases, right: list[Parts], tolerance: Tolerance) -> Spec:
    """Returns the spec for these cases and their right results, without the mistakes."""
    spec = Spec(
        key=exercise.key,
        calling=calling_of(exercise),
        parameters=parameters_of(exercise),
        returns=exercise.returns or describe_results(exercise, cases),
        reread=exercise.reread,
        tolerance=tolerance,
        cases=cases.arguments,
        checked=cases.checked,
        right=right,
        checks=[],
        show_expected=exercise.show_expected and not exercise.variable,
        strict=exercise.strict,
        forbids_changes=exercise.forbid_changing_inputs,
    )
    if exercise.comparison and cases.of_examples:
        spec.first_example = cases.of_examples[0]
    for check, positions in zip(exercise.checks, cases.of_checks, strict=True):
        spec.checks.append(check_spec(check, positions, spec))
    spec.wrong_answers = list(wrong_answers_for(exercise, spec))
    if exercise.starter is not None:
        with silence(), Clock() as clock:
            spec.starter = run_solver(exercise.starter, spec, clock).outcomes
    return spec


def notices_of_fixed_arguments(exercise: Declaration, hidden: Cases) -> Iterator[str]:
    """Yields a sentence for each number or text that is the same in all of the grader's inputs."""
    if len(hidden.arguments) < 2:
        return
    columns = zip(*hidden.arguments, strict=False)
    for name, values in zip(parameters_of(exercise), columns, strict=False):
        are_simple = all(isinstance(value, int | float | str) for value in values)
        if are_simple and len(set(values)) == 1:
            yield (
                f"`{name}` is {written(values[0])} in all of the grader's inputs, so an answer "
                "that ignores it can earn full marks. Give it other values too."
            )


@dataclass(frozen=True)
class Recording:
    """Holds an exercise's two specs, and the `notices` that its author should read.

    Both specs have one tolerance, so that they give the same points.
    """

    public: Spec
    hidden: Spec
    notices: list[str]


def record(exercise: Declaration) -> Recording:
    """Runs the reference on all inputs. Raises DeclarationError, or whatever the reference does."""
    public = public_cases(exercise)
    hidden = hidden_cases(exercise)
    calling = calling_of(exercise)
    all_cases = public.arguments + hidden.arguments
    solve_rightly = partial(solve, exercise.reference, calling=calling)
    with silence():
        results = [solve_rightly(case) for case in all_cases]
        refuse_what_cannot_be_compared(calling, results)
        residues = clear_residues(all_cases, results, solve_rightly)
    rules = comparison_rules_for(exercise, results, residues)
    count = len(public.arguments)
    return Recording(
        public=spec_for(exercise, public, results[:count], rules.tolerance),
        hidden=spec_for(exercise, hidden, results[count:], rules.tolerance),
        notices=[*rules.notices, *notices_of_fixed_arguments(exercise, hidden)],
    )


def round_number(number: float, digits: int, places: int) -> float:
    """Rounds to so many decimal places and significant digits, but keeps three places at least."""
    if 1 <= abs(number) < math.inf:
        digits = min(ALL_DIGITS, max(digits, int(math.log10(abs(number))) + 4))
    return float(f"{round(number, places):.{digits}g}") + 0.0  # the sum turns -0.0 into 0.0


def round_in_place(results: Any, tolerance: Tolerance) -> None:
    """Drops the digits that no check needs: the rest is compact, and the same on every machine."""
    digits = 8 if tolerance.relative >= 1e-6 else 15
    places_of_tolerance = -math.floor(math.log10(tolerance.absolute or 1e-320))
    places = max(10, places_of_tolerance + 2)
    learned = [piece.learned for piece in pieces_of(results) if isinstance(piece, Model)]
    for array in arrays_in([results, learned]):
        if array.dtype == float:
            rounded = [round_number(number, digits, places) for number in array.ravel().tolist()]
            array[...] = np.reshape(rounded, array.shape)


def for_students(exercise: Declaration, spec: Spec) -> Spec:
    """Returns the public spec as students get it."""
    checks = []
    for check in spec.checks:
        if check.drawn:
            checks.append(check)
        else:  # its inputs stay hidden, so all that can be done is to compare on the examples
            checks.append(CheckSpec(check.title, check.points, check.cases, drawn=False))
    right = copy.deepcopy(spec.right)
    starter = copy.deepcopy(spec.starter)
    wrong_answers = copy.deepcopy(spec.wrong_answers)
    wrong_results = [wrong.outcomes for wrong in wrong_answers]
    round_in_place([right, starter, wrong_results], spec.tolerance)
    is_plain_function = not (exercise.variable or exercise.call or exercise.reader)
    return replace(
        spec,
        checks=checks,
        right=right,
        starter=starter,
        wrong_answers=wrong_answers,
        needed=parameters_read(exercise.reference) if is_plain_function else [],
        watch=list(exercise.watch),
        picture=exercise.picture,
        hints=list(exercise.hints),
        praise=exercise.praise,
    )
