"""Records what each variant of a mistake gives, so that the self-check can name it. Staff only.

A *variant* is one edit or function that makes a declared mistake, or two such edits together. Each
is run as a *solver* on the inputs, or *cases*, of a spec. Each result is reduced to a
*fingerprint* of two numbers, and only those are kept. `with_mistakes` is the entry point.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from course.encoding import trusted_text
from course.exercises.clock import Clock
from course.exercises.declaration import Declaration, Mistake, Solver
from course.exercises.edits import Edit, bare_code_of, edited
from course.exercises.fingerprints import fingerprints_of
from course.exercises.quiet import silence
from course.exercises.rounding import inexact_arrays
from course.exercises.solvers import has_wrong_result, run_solver, solver_for
from course.exercises.spec import NO_MISTAKE, MistakeSpec, Spec, VariantResults

FEWEST_CASES = 4  # with fewer, a misread argument could fit an answer by chance
FINGERPRINT_STEP = 1  # fingerprints are scaled so that a smaller gap may be rounding
WOULD_BE_RIGHT = "On every input tried, your result is the one that would be right"


class VariantRow(NamedTuple):
    """Holds one row of `spec.VariantResults`, in plain lists that can be cached."""

    mistakes: list[int]
    gives_result: list[bool]
    fingerprints: list[list[int]]


class MistakeEdit(NamedTuple):
    """Holds an edit, with the position of the mistake that it makes."""

    mistake: int
    edit: Edit


class Misreading(NamedTuple):
    """Holds a mistake of our own, in which an answer takes a numeric argument for another value."""

    name: str
    advice: str
    solver: Solver


def mistake_spec(mistake: Mistake, spec: Spec) -> MistakeSpec:
    """Returns a declared mistake as this spec holds it, without the code that makes it."""
    shows = {}  # the value that betrays the mistake, by the position of its part in the result
    for part, value in (mistake.shows or {}).items():
        shows[spec.calling.parts.index(part)] = None if value is None else float(value)
    only_on = None
    if mistake.only_on:
        only_on = [bool(mistake.only_on(*case)) for case in spec.cases]
    return MistakeSpec(
        name=mistake.name,
        advice=mistake.advice,
        reread=mistake.reread or "",
        error=mistake.error,
        in_call=mistake.in_call,
        only_on=only_on,
        shows=shows,
        mentions=list(mistake.mentions),
        calls=list(mistake.calls),
        seen=mistake.seen,
        has_variants=bool(mistake.variants),
    )


def with_arguments_swapped(reference: Solver, one: int, other: int) -> Solver:
    """Returns a solver that exchanges the arguments at two positions, and is otherwise right."""

    def solver(*arguments: Any) -> Any:
        swapped = list(arguments)
        swapped[one] = arguments[other]
        swapped[other] = arguments[one]
        return reference(*swapped)

    return solver


def with_argument_changed(reference: Solver, position: int, change: Callable[[Any], Any]) -> Solver:
    """Returns a solver that applies `change` to one argument, and is otherwise right."""

    def solver(*arguments: Any) -> Any:
        changed = list(arguments)
        changed[position] = change(arguments[position])
        return reference(*changed)

    return solver


def numeric_positions(spec: Spec) -> list[int]:
    """Returns the positions of the parameters whose argument is a plain number in every case."""
    positions = []
    for position, values in enumerate(zip(*spec.cases, strict=False)):
        if position < len(spec.parameters) and all(type(v) in (int, float) for v in values):
            positions.append(position)
    return positions


def misreadings_of_number(reference: Solver, spec: Spec, position: int) -> Iterator[Misreading]:
    """Yields misreadings of one argument: an integer off by one, or a float doubled or halved."""
    parameter = f"`{spec.parameters[position]}`"

    def misreading(title: str, how: str, change: Callable[[Any], Any]) -> Misreading:
        advice = f"{WOULD_BE_RIGHT} if {parameter} were {how}."
        solver = with_argument_changed(reference, position, change)
        return Misreading(f"{parameter} {title}", advice, solver)

    if all(type(case[position]) is int for case in spec.cases):
        yield misreading("off by one", "larger by one", lambda number: number + 1)
        yield misreading("off by one", "smaller by one", lambda number: number - 1)
    # This needs floats in the results. An argument that only decides between a few results, as a
    # threshold does, would fit by chance.
    elif inexact_arrays(spec.right):
        yield misreading("doubled", "twice as large", lambda number: number * 2)
        yield misreading("halved", "half as large", lambda number: number * 0.5)


def misreadings_of(reference: Solver, spec: Spec) -> Iterator[Misreading]:
    """Yields the usual misreadings of the numbers that are passed to the right answer.

    There are none for an exercise that calls or reads the answer through a function of its own, or
    whose right results are kept from students, since the advice could give those away.
    """
    is_plain_function = not spec.calling.call and not spec.calling.reader
    if not is_plain_function or not spec.show_expected or len(spec.cases) < FEWEST_CASES:
        return
    positions = numeric_positions(spec)
    names = spec.parameters
    for one, other in itertools.combinations(positions, 2):
        advice = f"{WOULD_BE_RIGHT} with `{names[one]}` and `{names[other]}` exchanged."
        yield Misreading("Arguments swapped", advice, with_arguments_swapped(reference, one, other))
    for position in positions:
        yield from misreadings_of_number(reference, spec, position)


def fingerprints_of_wrong(solvers: dict[Any, Any], spec: Spec) -> dict[Any, np.ndarray]:
    """Runs these solvers, and returns under the same keys the fingerprints of those that err."""
    fingerprints = {}
    with silence(), np.errstate(all="ignore"), Clock() as clock:
        for key, solver in solvers.items():
            outcomes = run_solver(solver, spec, clock).outcomes
            if has_wrong_result(outcomes, spec):
                fingerprints[key] = fingerprints_of(outcomes, spec.right, spec.tolerance)
    return fingerprints


def row_for(mistakes: list[int], fingerprints: np.ndarray) -> VariantRow:
    """Returns a variant's row, with its fingerprints summed over the cases that gave a result."""
    # The shape is (cases, parts of the result, 2), and a case with no result is NaN throughout.
    gives_result = ~np.isnan(fingerprints[:, 0, 0])
    sums = fingerprints[gives_result].sum(axis=0).round().astype(int)
    return VariantRow(mistakes, gives_result.tolist(), sums.tolist())


def rows_for_single_mistakes(solvers: dict[int, Any], spec: Spec) -> list[VariantRow]:
    """Returns a row for each solver that errs. Each is given under its mistake's position."""
    rows = []
    for mistake, fingerprints in fingerprints_of_wrong(solvers, spec).items():
        rows.append(row_for([mistake, NO_MISTAKE], fingerprints))
    return rows


def as_variant_results(rows: list[VariantRow]) -> VariantResults | None:
    """Returns the rows as a spec holds them, each once."""
    if not rows:
        return None
    distinct = {repr(row): row for row in rows}.values()
    return VariantResults(
        mistakes=np.array([row.mistakes for row in distinct]),
        gives_result=np.array([row.gives_result for row in distinct]),
        fingerprints=np.array([row.fingerprints for row in distinct]),
    )


def looks_like_one_edit(together: np.ndarray, alone: np.ndarray) -> bool:
    """Says whether two edits together have the fingerprints that one of them has alone."""
    has_result = ~np.isnan(together)
    return np.allclose(together[has_result], alone[has_result], rtol=0, atol=FINGERPRINT_STEP)


def rows_for_pairs(reference: Solver, edits: list[MistakeEdit], spec: Spec) -> list[VariantRow]:
    """Returns a row for every two edits of different mistakes, if neither hides the other."""
    single_solvers = {one: edited(reference, [one.edit]) for one in edits}
    alone = fingerprints_of_wrong(single_solvers, spec)

    pair_solvers = {}
    for one, other in itertools.combinations(alone, 2):
        if one.mistake == other.mistake:
            continue
        solver = edited(reference, [one.edit, other.edit])
        if solver is not None:
            pair_solvers[one, other] = solver

    rows = []
    for (one, other), together in fingerprints_of_wrong(pair_solvers, spec).items():
        if looks_like_one_edit(together, alone[one]) or looks_like_one_edit(together, alone[other]):
            continue
        rows.append(row_for([one.mistake, other.mistake], together))
    return rows


@cache
def users_cache() -> Any:
    """Returns the `Cache` that serves every course of this user."""
    # Not at the top: students' processes load this package, and nothing else of the grader's.
    from platformdirs import user_cache_path

    from course.model.cache import Cache

    folder = user_cache_path("course")
    return Cache(folder, course_root=folder)


def cached_rows_for_pairs(
    exercise: Declaration, spec: Spec, single_rows: list[VariantRow]
) -> list[VariantRow]:
    """Returns what two edits give together. That takes seconds, so the user's cache keeps it."""
    edits = []
    for position, mistake in enumerate(exercise.mistakes):
        for variant in mistake.variants:
            if isinstance(variant, Edit):
                edits.append(MistakeEdit(position, variant))
    if len(edits) < 2:
        return []
    from course.model.recorder import Observed, loaded_packages  # as in `users_cache`

    # The right results and `single_rows` stand in the key for any other code that the reference
    # calls, and any file that it reads, since they change with those.
    results = trusted_text([spec.cases, spec.right])
    code = bare_code_of(exercise.reference)
    key: list[object] = [code, edits, single_rows, results, spec.tolerance]
    rows = users_cache().find(key)
    if rows is None:
        rows = rows_for_pairs(exercise.reference, edits, spec)
        with contextlib.suppress(OSError):  # the cache may not be writable
            users_cache().keep(key, rows, Observed(packages=loaded_packages()))
    return [VariantRow(*row) for row in rows]


def with_mistakes(exercise: Declaration, spec: Spec, in_pairs: bool) -> Spec:
    """Returns the spec with what each mistake gives on its cases, and perhaps each two together."""
    mistakes = [mistake_spec(mistake, spec) for mistake in exercise.mistakes]
    rows = []
    for position, mistake in enumerate(exercise.mistakes):
        for variant in mistake.variants:
            with solver_for(exercise, variant) as solver:
                rows += rows_for_single_mistakes({position: solver}, spec)

    misreading_solvers = {}
    for name, advice, solver in misreadings_of(exercise.reference, spec):
        misreading_solvers[len(mistakes)] = solver
        mistakes.append(MistakeSpec(name, advice, has_variants=True, is_misreading=True))
    rows += rows_for_single_mistakes(misreading_solvers, spec)

    if in_pairs:
        rows += cached_rows_for_pairs(exercise, spec, rows)
    return replace(spec, mistakes=mistakes, variants=as_variant_results(rows))
