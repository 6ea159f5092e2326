"""Turn a declared exercise into a spec, by recording what its right and wrong solvers give."""

import contextlib
import copy
import inspect
import itertools
import math
import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from course.exercises.clock import Clock, OutOfTime
from course.exercises.comparing import case_prints, parts_agree
from course.exercises.declaration import Check, Declaration, Mistake
from course.exercises.edits import Edit, code_of, edited, parameters_read
from course.exercises.quiet import silence
from course.exercises.reading import KIND, arrays_in, plain, read_result
from course.exercises.scoring import property_of
from course.exercises.spec import (
    Calling,
    CheckSpec,
    MistakeSpec,
    Outcomes,
    Parts,
    Spec,
    Tolerance,
    Way,
)
from course.exercises.trial import result_of

USUAL_FLOOR = 1e-8
SECONDS_A_WAY = 2  # an edit can make a loop endless
Solvers = Iterable[tuple[Any, Any]]
"""Each solver comes second, after what it was made from."""


def solve(solver: Any, arguments: tuple, calling: Calling) -> Parts:
    """The parts of our own solver's result, which may be the dict that a reader would give."""
    result = result_of(solver, copy.deepcopy(arguments), calling)
    if not calling.reader:
        return read_result(result, arguments, calling)
    is_read = isinstance(result, dict) and result.keys() >= set(calling.parts)
    found = result if is_read else calling.reader(result, *arguments)
    if not found.keys() >= set(calling.parts):
        raise ValueError(f"`parts` is {calling.parts}, but the result has {list(found)}")
    return [plain(found[part], arguments) for part in calling.parts]


def outcomes_of(solver: Any, spec: Spec, clock: Clock) -> Outcomes:
    """What a wrong solver gives. It may raise, or never end."""
    outcomes: Outcomes = [None] * len(spec.cases)
    with contextlib.suppress(OutOfTime):
        try:
            clock.deadline = clock.seconds_used + SECONDS_A_WAY
            for case, arguments in enumerate(spec.cases):
                with contextlib.suppress(Exception):
                    outcomes[case] = solve(solver, arguments, spec.calling)
        finally:
            clock.disarm()
    return outcomes


def tolerance_for(exercise: Declaration, right: list[Parts]) -> Tolerance:
    """The exercise's own, or one whose fixed part cannot swallow results that are all tiny."""
    if exercise.absolute_tolerance is not None:
        return Tolerance(exercise.tolerance, exercise.absolute_tolerance)
    sizes = [abs(a.astype(float)[np.isfinite(a)]).max(initial=0) for a in arrays_in(right)]
    largest = max(sizes, default=0)
    if not 1e-13 < largest < 1:  # below that, the right results are zero but for rounding
        return Tolerance(exercise.tolerance, USUAL_FLOOR)
    return Tolerance(exercise.tolerance, float(f"1e{math.ceil(math.log10(largest)) - 8}"))


def shorten(values: Any, tolerance: Tolerance) -> None:
    """Drops the digits that no check needs: the rest is compact, and the same on every machine."""
    digits = 8 if tolerance.relative >= 1e-6 else 15
    places = max(10, 2 - math.floor(math.log10(tolerance.absolute or 1e-300)))
    for array in arrays_in(values):
        if array.dtype.kind == "f":
            short = [float(f"{round(number, places):.{digits}g}") for number in array.flat]
            array[...] = np.reshape(short, array.shape) + 0.0


def drawn_inputs(exercise: Declaration, audience: str) -> list[Sequence[tuple] | None]:
    """The inputs of each check, drawn for this audience. None for a check with a fixed list."""
    # Every family gets the same seed, so that two checks can share an input and its call.
    # Unlike default_rng, RandomState gives the same numbers in every version of NumPy.
    seed = zlib.crc32(f"{exercise.key} {audience}".encode())
    families = {check.inputs for check in exercise.checks if callable(check.inputs)}
    drawn = {family: family(np.random.RandomState(seed)) for family in families}
    return [drawn[check.inputs] if callable(check.inputs) else None for check in exercise.checks]


def place_of(case: tuple, cases: list[tuple], places: dict[bytes, int]) -> int:
    """The case's position in `cases`, to which it is added if it is new."""
    if not isinstance(case, tuple | list):
        raise ValueError(f"Each input has to be a tuple of arguments, and {case!r} is not.")
    try:
        identity = b"".join(pickle.dumps(argument) for argument in case)
    except (pickle.PicklingError, AttributeError):
        advice = "A function among the inputs must be a top-level one of a public module."
        raise ValueError(advice) from None
    if identity not in places:
        places[identity] = len(cases)
        cases.append(tuple(case))
    return places[identity]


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


def spec_for(exercise: Declaration, inputs: list[Sequence[tuple]], extra: Sequence[tuple]) -> Spec:
    """The spec for these inputs of each check. Its cases end on the `extra` ones."""
    cases: list[tuple] = []
    places: dict[bytes, int] = {}
    numbers = [[place_of(case, cases, places) for case in own] for own in inputs]
    checked = len(cases)
    extra_places = [place_of(case, cases, places) for case in extra]
    calling = Calling(
        name=exercise.variable or exercise.reference.__name__,
        parts=list(exercise.parts),
        is_variable=bool(exercise.variable),
        call=exercise.call,
        reader=exercise.reader,
        compatibility=exercise.compatibility,
        banned=[name for mistake in exercise.mistakes for name in mistake.calls],
    )
    parameters = []
    if exercise.call:
        parameters = list(inspect.signature(exercise.call).parameters)[1:]
    elif not exercise.variable:
        parameters = list(inspect.signature(exercise.reference).parameters)
    with silence():
        right = [solve(exercise.reference, case, calling) for case in cases]
    if any(isinstance(part, dict) and list(part) == [KIND] for parts in right for part in parts):
        raise ValueError("The result has nothing public to compare. Give the exercise a `call`.")
    spec = Spec(
        key=exercise.key,
        calling=calling,
        parameters=parameters,
        returns=exercise.returns,
        reread=exercise.reread,
        tolerance=tolerance_for(exercise, right),
        cases=cases,
        checked=checked,
        right=right,
        checks=[],
        show_expected=exercise.show_expected and not exercise.variable,
        strict=exercise.strict,
        first_example=extra_places[0] if exercise.comparison and extra else None,
    )
    spec.checks = [
        check_spec(c, own, spec) for c, own in zip(exercise.checks, numbers, strict=True)
    ]
    if exercise.starter:
        with silence(), Clock() as clock:
            spec.starter = outcomes_of(exercise.starter, spec, clock)
    return spec


def mistake_spec(mistake: Mistake, spec: Spec) -> MistakeSpec:
    """The signs of a declared mistake on the spec's cases."""
    shows = {}
    for part, value in (mistake.shows or {}).items():
        shows[spec.calling.parts.index(part)] = None if value is None else float(value)
    return MistakeSpec(
        name=mistake.name,
        advice=mistake.advice,
        reread=mistake.reread or "",
        error=mistake.error,
        in_call=mistake.in_call,
        only_on=[bool(mistake.only_on(*case)) for case in spec.cases] if mistake.only_on else None,
        shows=shows,
        mentions=list(mistake.mentions),
        calls=list(mistake.calls),
        seen=mistake.seen,
        has_ways=not isinstance(mistake.made_by, list | tuple) or bool(mistake.made_by),
    )


def misread_arguments(reference: Any, spec: Spec) -> Iterator[tuple[str, str, Any]]:
    """A name, a sentence and a solver for each usual way to misread a number that is passed in."""
    if spec.calling.call or spec.calling.reader or not spec.show_expected or len(spec.cases) < 4:
        return
    columns = enumerate(zip(*spec.cases, strict=False))
    numbers = {p: values for p, values in columns if all(type(v) in (int, float) for v in values)}
    names = dict(enumerate(spec.parameters))
    said = "On every input tried, your result is the one that would be right"

    def with_changes(changes: dict[int, Any]) -> Any:
        return lambda *a: reference(
            *(changes[p](a) if p in changes else v for p, v in enumerate(a))
        )

    for one, other in itertools.combinations(numbers.keys() & names.keys(), 2):
        advice = f"{said} with `{names[one]}` and `{names[other]}` exchanged."
        swap = {one: lambda a, p=other: a[p], other: lambda a, p=one: a[p]}
        yield "Arguments swapped", advice, with_changes(swap)
    for place in numbers.keys() & names.keys():
        name = f"`{names[place]}`"
        ways = [("off by one", "larger by one", 1.0, 1), ("off by one", "smaller by one", 1, -1)]
        if any(type(value) is float for value in numbers[place]):
            ways = [("doubled", "twice as large", 2, 0), ("halved", "half as large", 0.5, 0)]
        for title, how, factor, step in ways:
            change = {
                place: lambda a, p=place, f=factor, s=step: (
                    type(a[p])(a[p] * f + s) if s else a[p] * f
                )
            }
            yield f"{name} {title}", f"{said} if {name} were {how}.", with_changes(change)


def prints_of(solvers: Solvers, spec: Spec) -> Iterator[tuple[Any, np.ndarray]]:
    """The `case_prints` of each solver that gives a wrong result, with what it came with."""
    with silence(), np.errstate(all="ignore"), Clock() as clock:
        for source, solver in solvers:
            outcomes = outcomes_of(solver, spec, clock)
            pairs = [pair for pair in zip(outcomes, spec.right, strict=True) if pair[0] is not None]
            if not all(parts_agree(*pair, spec.tolerance) for pair in pairs):
                yield source, case_prints(outcomes, spec.right, spec.tolerance)


def way_from(mistakes: tuple[int, ...], prints: np.ndarray) -> Way:
    """The fingerprint over the cases that gave a result."""
    given = np.flatnonzero(~np.isnan(prints[:, 0, 0])).tolist()
    sums = tuple((round(one), round(other)) for one, other in prints[given].sum(axis=0).tolist())
    return Way(mistakes, sum(1 << case for case in given), sums)


def declared_ways(exercise: Declaration) -> Iterator[tuple[int, Any]]:
    """Each edit or function that makes a mistake, with that mistake's position."""
    for number, mistake in enumerate(exercise.mistakes):
        is_several = isinstance(mistake.made_by, list | tuple)
        for way in mistake.made_by if is_several else [mistake.made_by]:
            yield number, way


def with_mistakes(exercise: Declaration, spec: Spec) -> Spec:
    """The spec, with what each single mistake gives on its cases."""
    mistakes = [mistake_spec(mistake, spec) for mistake in exercise.mistakes]
    solvers: list[tuple[tuple[int, ...], Any]] = []
    for number, way in declared_ways(exercise):
        if isinstance(way, Edit):
            way = edited(exercise.reference, [way])
        solvers.append(((number,), way() if exercise.variable and callable(way) else way))
    for name, advice, solver in misread_arguments(exercise.reference, spec):
        solvers.append(((len(mistakes),), solver))
        mistakes.append(MistakeSpec(name, advice, has_ways=True, is_general=True))
    ways = [way_from(*found) for found in prints_of(solvers, spec)]
    return replace(spec, mistakes=mistakes, ways=list(dict.fromkeys(ways)))


def pairs_of_edits(reference: Any, edits: list[tuple[int, Edit]], spec: Spec) -> list[Way]:
    """What every two edits give that belong to different mistakes, if both of them show."""
    singles = dict(prints_of(((one, edited(reference, [one[1]])) for one in edits), spec))
    solvers = []
    for one, other in itertools.combinations(singles, 2):
        if one[0] != other[0] and (solver := edited(reference, [one[1], other[1]])):
            solvers.append(((one, other), solver))
    ways = []
    for (one, other), prints in prints_of(solvers, spec):
        given = ~np.isnan(prints)
        if not any(
            np.allclose(prints[given], singles[alone][given], 0, 1) for alone in (one, other)
        ):
            ways.append(way_from((one[0], other[0]), prints))
    return list(dict.fromkeys(ways))


@cache
def users_cache() -> Any:
    """The `Cache` that serves every course of this user."""
    # Not at the top: students' processes load this package, and nothing else of the grader's.
    from platformdirs import user_cache_path

    from course.model.cache import Cache

    return Cache(user_cache_path("course"))


def combined_ways(exercise: Declaration, spec: Spec) -> list[Way]:
    """What two mistakes give together. That takes seconds, so it is kept in the user's cache."""
    edits = [(number, way) for number, way in declared_ways(exercise) if isinstance(way, Edit)]
    if len(edits) < 2:
        return []
    # The single ways change with anything that the reference calls, and with the inputs.
    inputs: list[object] = [code_of(exercise.reference), edits, spec.ways]
    work_out = partial(pairs_of_edits, exercise.reference, edits, spec)
    try:
        kept = users_cache().get(inputs, work_out)
    except OSError:  # the cache cannot be written
        return work_out()
    return [Way(tuple(m), cases, tuple(map(tuple, prints))) for m, cases, prints in kept]


def hidden_spec(exercise: Declaration) -> Spec:
    """The spec on the grader's inputs."""
    pairs = zip(drawn_inputs(exercise, "hidden"), exercise.checks, strict=True)
    inputs: list[Any] = [check.inputs if drawn is None else drawn for drawn, check in pairs]
    return spec_for(exercise, inputs, ())


def public_spec(exercise: Declaration) -> Spec:
    """The spec that students get."""
    inputs = [drawn or exercise.examples for drawn in drawn_inputs(exercise, "public")]
    extra = list(exercise.examples)
    # "It fails only on these" has to hold on more than one draw.
    if any(mistake.only_on and not mistake.error for mistake in exercise.mistakes):
        extra += [case for drawn in drawn_inputs(exercise, "second") for case in drawn or ()]
    spec = with_mistakes(exercise, spec_for(exercise, inputs, extra))
    spec.ways += combined_ways(exercise, spec)
    for check in spec.checks:
        if not check.drawn:  # all that can be done in public is to compare on the examples
            check.parts, check.holds, check.measure, check.follows = None, None, None, False
    shorten([spec.right, spec.starter], spec.tolerance)
    if not (exercise.variable or exercise.call or exercise.reader):
        spec.needed = parameters_read(exercise.reference)
    spec.watch, spec.picture = list(exercise.watch), exercise.picture
    spec.hints, spec.praise = list(exercise.hints), exercise.praise
    return spec
