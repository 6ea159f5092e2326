"""Turns a declared exercise into specs, by recording what its reference gives. Staff only."""

import contextlib
import copy
import inspect
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from course.encoding import CannotEncode, trusted_text
from course.exercises.clock import Clock, OutOfTime
from course.exercises.comparing import parts_agree
from course.exercises.declaration import Check, Declaration, DeclarationError
from course.exercises.edits import Edit, edited, parameters_read
from course.exercises.pasted import Pasted
from course.exercises.quiet import silence
from course.exercises.reading import Model, arrays_in, pieces_of, read_result, read_value
from course.exercises.rounding import clear_residues
from course.exercises.scoring import property_of
from course.exercises.spec import Calling, CheckSpec, Outcomes, Parts, Spec, Tolerance, WrongAnswer
from course.exercises.tolerances import comparing_for, obstacle_in
from course.exercises.trial import result_of, running
from course.exercises.wording import general_kind_of, written

SECONDS_A_WAY = 2  # an edit can make a loop endless
ALL_DIGITS = 17


def solve(solver: Any, arguments: tuple, calling: Calling) -> Parts:
    """Returns the parts of our own solver's result, which may be the dict that a reader gives."""
    result = result_of(solver, copy.deepcopy(arguments), calling)
    if not calling.reader:
        return read_result(result, arguments, calling)
    is_read = isinstance(result, dict) and result.keys() >= set(calling.parts)
    found = result if is_read else calling.reader(result, *arguments)
    if not found.keys() >= set(calling.parts):
        raise DeclarationError(f"`parts` is {calling.parts}, but the result has {list(found)}")
    return [read_value(found[part], arguments) for part in calling.parts]


@dataclass
class Results:
    """What a wrong solver gives for each case, and what it raises."""

    outcomes: Outcomes
    errors: list[BaseException | None]


def results_of(solver: Any, spec: Spec, clock: Clock) -> Results:
    """Runs a wrong solver on the spec's cases. It may raise, or never end."""
    results = Results([None] * len(spec.cases), [OutOfTime()] * len(spec.cases))
    with contextlib.suppress(OutOfTime), clock.limited_to(SECONDS_A_WAY):
        for case, arguments in enumerate(spec.cases):
            try:
                results.outcomes[case] = solve(solver, arguments, spec.calling)
                results.errors[case] = None
            except Exception as error:
                results.errors[case] = error
    return results


def outcomes_of(solver: Any, spec: Spec, clock: Clock) -> Outcomes:
    """Returns what a wrong solver gives."""
    return results_of(solver, spec, clock).outcomes


@contextlib.contextmanager
def solver_for(exercise: Declaration, way: Any) -> Iterator[Any]:
    """Gives the wrong function, class or value that one of a mistake's ways stands for."""
    if isinstance(way, Pasted):
        with way.in_place() as answer:
            yield answer
    elif isinstance(way, Edit):
        yield edited(exercise.reference, [way])
    else:
        yield way() if exercise.variable and callable(way) else way


def results_of_way(exercise: Declaration, way: Any, spec: Spec) -> Results:
    """Runs one of a mistake's ways on the spec's cases."""
    with silence(), np.errstate(all="ignore"), Clock() as clock, solver_for(exercise, way) as wrong:
        return results_of(wrong, spec, clock)


def wrong_answers_for(exercise: Declaration, spec: Spec) -> Iterator[WrongAnswer]:
    """Yields in full what each way gives that was pasted in, or that earns a share.

    Of the others, which are combined by the hundred, `ways` keeps only fingerprints.
    """
    for mistake in exercise.mistakes:
        for way in mistake.ways:
            if mistake.earns is None and not isinstance(way, Pasted):
                continue
            with solver_for(exercise, way) as solver, running(solver, spec.calling) as runner:
                runner.seconds_a_call = SECONDS_A_WAY
                trials = runner.run_all(spec.cases)
            outcomes = [trial.parts for trial in trials]
            pairs = zip(outcomes, spec.right, strict=True)
            # One that only raises says too little, since any slip may do that.
            if any(outcomes) and not all(parts_agree(*pair, spec.tolerance) for pair in pairs):
                error_names = [trial.error_name for trial in trials]
                words = mistake.name, mistake.advice, mistake.reread or ""
                yield WrongAnswer(*words, mistake.earns, outcomes, error_names)


class Draws(np.random.RandomState):
    """Unlike `default_rng`, it gives the same numbers in every version of NumPy."""

    def integers(self, low: Any, high: Any = None, size: Any = None) -> Any:
        """Is `randint`, under the name that it has in `default_rng`."""
        return self.randint(low, high, size)


def drawn_inputs(exercise: Declaration, audience: str) -> list[Sequence[tuple] | None]:
    """The inputs of each check, drawn for this audience. None for a check with a fixed list."""
    # Every family gets the same seed, so that two checks can share an input and its call.
    # In a notebook the key comes from a heading, and a change of prose must not change the inputs.
    seed = zlib.crc32(f"{exercise.name or exercise.key} {audience}".encode())
    families = {check.inputs for check in exercise.checks if callable(check.inputs)}
    drawn = {family: family(Draws(seed)) for family in families}
    return [drawn[check.inputs] if callable(check.inputs) else None for check in exercise.checks]


@dataclass
class Cases:
    """The distinct inputs for one audience, and which of them each check has."""

    arguments: list[tuple] = field(default_factory=list)
    of_checks: list[list[int]] = field(default_factory=list)
    of_examples: list[int] = field(default_factory=list)
    checked: int = 0  # the cases after these count for no points
    positions: dict[str, int] = field(default_factory=dict)  # by their encoded text

    @classmethod
    def of(cls, inputs: list[Sequence[tuple]], examples: Sequence[tuple]) -> "Cases":
        """Gathers the inputs of each check, and then the examples."""
        cases = cls()
        for own in inputs:
            cases.of_checks.append([cases.position_of(case) for case in own])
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
    pairs = zip(drawn_inputs(exercise, "hidden"), exercise.checks, strict=True)
    inputs: list[Any] = [check.inputs if drawn is None else drawn for drawn, check in pairs]
    return Cases.of(inputs, ())


def calling_of(exercise: Declaration) -> Calling:
    """Returns how an answer to the exercise is called."""
    return Calling(
        name=exercise.name or exercise.variable or exercise.reference.__name__,
        parts=list(exercise.parts),
        is_variable=bool(exercise.variable),
        call=exercise.call,
        reader=exercise.reader,
        compatibility=exercise.compatibility,
        banned=[name for mistake in exercise.mistakes for name in mistake.calls],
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
    if obstacle := obstacle_in(results):
        advice = "Give the exercise a `reader` or a `call` that turns it into numbers or text."
        raise DeclarationError(f"The result of `{calling.name}` {obstacle}. {advice}")
    if all(part is None for parts in results for part in parts):
        advice = "If it works on its argument, give the exercise a `call` that returns that."
        raise DeclarationError(f"The result of `{calling.name}` is always None. {advice}")


def check_spec(check: Check, cases: list[int], spec: Spec) -> CheckSpec:
    """One check, as a spec holds it."""
    parts = [spec.calling.parts.index(part) for part in check.parts] or None
    is_drawn = callable(check.inputs)
    found = CheckSpec(check.title, check.points, cases, is_drawn, parts, check.holds)
    found.follows = check.follows
    if check.holds and is_drawn:
        measure = property_of(found, [spec.right[case] for case in cases])
        found.measure = float(f"{measure:.8g}") if isinstance(measure, float) else None
    return found


def what_it_returns(exercise: Declaration, cases: Cases) -> str:
    """Completes "It should return ..." from the kinds of result that the reference gives."""
    kinds = []
    with silence():
        for case in cases.arguments:
            result = result_of(exercise.reference, copy.deepcopy(case), calling_of(exercise))
            kinds.append(general_kind_of(result))
    return " or ".join(dict.fromkeys(kinds))


def spec_for(exercise: Declaration, cases: Cases, right: list[Parts], tolerance: Tolerance) -> Spec:
    """Returns the spec for these cases and their right results, without the mistakes."""
    spec = Spec(
        key=exercise.key,
        calling=calling_of(exercise),
        parameters=parameters_of(exercise),
        returns=exercise.returns or what_it_returns(exercise, cases),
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
    for check, own in zip(exercise.checks, cases.of_checks, strict=True):
        spec.checks.append(check_spec(check, own, spec))
    spec.wrong_answers = list(wrong_answers_for(exercise, spec))
    if exercise.starter is not None:
        with silence(), Clock() as clock:
            spec.starter = outcomes_of(exercise.starter, spec, clock)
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
    """An exercise on the self-check's inputs and on the grader's, and what its author should know.

    Both have one tolerance, so that they give the same points.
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
    comparing = comparing_for(exercise, results, residues)
    count = len(public.arguments)
    return Recording(
        public=spec_for(exercise, public, results[:count], comparing.tolerance),
        hidden=spec_for(exercise, hidden, results[count:], comparing.tolerance),
        notices=[*comparing.notices, *notices_of_fixed_arguments(exercise, hidden)],
    )


def shortened(number: float, digits: int, places: int) -> float:
    """Rounds to so many decimal places and significant digits, but keeps three places at least."""
    if 1 <= abs(number) < math.inf:
        digits = min(ALL_DIGITS, max(digits, int(math.log10(abs(number))) + 4))
    return float(f"{round(number, places):.{digits}g}") + 0.0


def shorten(results: Any, tolerance: Tolerance) -> None:
    """Drops the digits that no check needs: the rest is compact, and the same on every machine."""
    digits = 8 if tolerance.relative >= 1e-6 else 15
    places = max(10, 2 - math.floor(math.log10(tolerance.absolute or 1e-320)))
    learned = [piece.learned for piece in pieces_of(results) if isinstance(piece, Model)]
    for array in arrays_in([results, learned]):
        if array.dtype == float:
            short = [shortened(number, digits, places) for number in array.ravel().tolist()]
            array[...] = np.reshape(short, array.shape)


def for_students(exercise: Declaration, spec: Spec) -> Spec:
    """Returns the public spec as students get it."""
    checks = []
    for check in spec.checks:
        # For a fixed list of inputs, all that can be done in public is to compare on the examples.
        plain = CheckSpec(check.title, check.points, check.cases, drawn=False)
        checks.append(check if check.drawn else plain)
    right = copy.deepcopy(spec.right)
    starter = copy.deepcopy(spec.starter)
    wrong_answers = copy.deepcopy(spec.wrong_answers)
    shorten([right, starter, [wrong.outcomes for wrong in wrong_answers]], spec.tolerance)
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
