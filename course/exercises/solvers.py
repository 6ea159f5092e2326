"""Runs the author's own answers, the right one and the wrong ones. Staff only.

A *solver* is any such function, class or value. A *variant* is how an author declares a wrong one:
as an edit of the right answer, as a function, or as an answer that is pasted into a notebook.
A *spec* holds the inputs, or *cases*, with their right results.
"""

import contextlib
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.exercises.clock import Clock, OutOfTime
from course.exercises.comparing import agreement_by_case, parts_agree
from course.exercises.declaration import Declaration, DeclarationError, PastedAnswer
from course.exercises.edits import Edit, edited
from course.exercises.quiet import silence
from course.exercises.reading import read_result, read_value
from course.exercises.spec import Calling, Outcomes, Parts, Spec, WrongAnswer
from course.exercises.trial import result_of, running

SECONDS_PER_VARIANT = 2  # an edit can make a loop endless


def solve(solver: Any, arguments: tuple, calling: Calling) -> Parts:
    """Calls a solver on a copy of the arguments, and returns the reading of each part.

    If the exercise has a reader, a solver may return the reader's dict in place of a real result.
    """
    result = result_of(solver, copy.deepcopy(arguments), calling)
    if not calling.reader:
        return read_result(result, arguments, calling)
    is_already_read = isinstance(result, dict) and result.keys() >= set(calling.parts)
    found = result if is_already_read else calling.reader(result, *arguments)
    if not found.keys() >= set(calling.parts):
        raise DeclarationError(f"`parts` is {calling.parts}, but the result has {list(found)}")
    return [read_value(found[part], arguments) for part in calling.parts]


@dataclass
class SolverResults:
    """Holds what a wrong solver gives for each case, and what it raises."""

    outcomes: Outcomes
    errors: list[BaseException | None]

    @property
    def first_error(self) -> BaseException | None:
        """Returns the error of the first case that has one."""
        return next(filter(None, self.errors), None)


def run_solver(solver: Any, spec: Spec, clock: Clock) -> SolverResults:
    """Runs a wrong solver on the spec's cases. It may raise, or never end."""
    # These stand for each case that is not reached in time.
    count = len(spec.cases)
    results = SolverResults(outcomes=[None] * count, errors=[OutOfTime()] * count)
    with contextlib.suppress(OutOfTime), clock.limited_to(SECONDS_PER_VARIANT):
        for case, arguments in enumerate(spec.cases):
            try:
                results.outcomes[case] = solve(solver, arguments, spec.calling)
                results.errors[case] = None
            except Exception as error:
                results.errors[case] = error
    return results


def has_wrong_result(outcomes: Outcomes, spec: Spec) -> bool:
    """Says whether any of these results is not the right one. A missing result does not count."""
    for parts, right in zip(outcomes, spec.right, strict=True):
        if parts is not None and not parts_agree(parts, right, spec.tolerance):
            return True
    return False


@contextlib.contextmanager
def solver_for(exercise: Declaration, variant: Any) -> Iterator[Any]:
    """Gives a `with` block the wrong function, class or value that a variant stands for."""
    if isinstance(variant, PastedAnswer):
        with variant.in_place() as answer:
            yield answer
    elif isinstance(variant, Edit):
        yield edited(exercise.reference, [variant])
    elif exercise.variable and callable(variant):  # it works out the variable's wrong value
        yield variant()
    else:
        yield variant


def results_of_variant(exercise: Declaration, variant: Any, spec: Spec) -> SolverResults:
    """Runs one variant of a mistake on the spec's cases."""
    with (
        silence(),
        np.errstate(all="ignore"),
        Clock() as clock,
        solver_for(exercise, variant) as solver,
    ):
        return run_solver(solver, spec, clock)


def wrong_answers_for(exercise: Declaration, spec: Spec) -> Iterator[WrongAnswer]:
    """Yields the full results of each variant that was pasted in, or that earns a share.

    The others are combined by the hundred, so `variants` keeps only their fingerprints.
    """
    for mistake in exercise.mistakes:
        for variant in mistake.variants:
            if mistake.earns is None and not isinstance(variant, PastedAnswer):
                continue
            with (
                solver_for(exercise, variant) as solver,
                running(solver, spec.calling, SECONDS_PER_VARIANT) as runner,
            ):
                trials = runner.run_all(spec.cases)
            outcomes = [trial.parts for trial in trials]
            if not any(outcomes):  # only raising says too little, since any slip may do that
                continue
            if all(agreement_by_case(outcomes, spec.right, spec.tolerance)):
                continue
            yield WrongAnswer(
                name=mistake.name,
                advice=mistake.advice,
                reread=mistake.reread or "",
                earns=mistake.earns,
                outcomes=outcomes,
                error_names=[trial.error_name for trial in trials],
            )
