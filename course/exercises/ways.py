"""Records what each way of making a declared mistake gives. Staff only."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from course.encoding import trusted_text
from course.exercises.clock import Clock
from course.exercises.comparing import parts_agree
from course.exercises.declaration import Declaration, Mistake
from course.exercises.edits import Edit, code_of, edited
from course.exercises.fingerprints import fingerprints_of
from course.exercises.quiet import silence
from course.exercises.recording import outcomes_of, solver_for
from course.exercises.rounding import inexact_arrays
from course.exercises.spec import NO_MISTAKE, MistakeSpec, Spec, Ways

Solvers = Iterable[tuple[Any, Any]]
"""Each solver comes second, after what it was made from."""


class Way(NamedTuple):
    """One row of `Ways`, in plain lists."""

    mistakes: list[int]
    gives_result: list[bool]
    fingerprints: list[list[int]]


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
        has_ways=bool(mistake.ways),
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
            # A float that only decides between a few results, as a threshold does, fits by chance.
            if not inexact_arrays(spec.right):
                continue
        for title, how, factor, step in ways:
            change = {
                place: lambda a, p=place, f=factor, s=step: (
                    type(a[p])(a[p] * f + s) if s else a[p] * f
                )
            }
            yield f"{name} {title}", f"{said} if {name} were {how}.", with_changes(change)


def fingerprints_of_wrong(solvers: Solvers, spec: Spec) -> Iterator[tuple[Any, np.ndarray]]:
    """Yields the fingerprints of each solver that gives a wrong result, with what it came with."""
    with silence(), np.errstate(all="ignore"), Clock() as clock:
        for source, solver in solvers:
            outcomes = outcomes_of(solver, spec, clock)
            pairs = [pair for pair in zip(outcomes, spec.right, strict=True) if pair[0] is not None]
            if not all(parts_agree(*pair, spec.tolerance) for pair in pairs):
                yield source, fingerprints_of(outcomes, spec.right, spec.tolerance)


def way_from(mistakes: list[int], fingerprints: np.ndarray) -> Way:
    """Sums the fingerprints over the cases that gave a result."""
    gives_result = ~np.isnan(fingerprints[:, 0, 0])
    sums = fingerprints[gives_result].sum(axis=0).round().astype(int)
    return Way(mistakes, gives_result.tolist(), sums.tolist())


def as_arrays(ways: list[Way]) -> Ways | None:
    """Returns the ways as a spec holds them, each once."""
    distinct = {repr(way): way for way in ways}.values()
    return Ways(*map(np.array, zip(*distinct, strict=True))) if ways else None


def declared_ways(exercise: Declaration) -> Iterator[tuple[int, Any]]:
    """Yields each edit or function that makes a mistake, with that mistake's position."""
    for number, mistake in enumerate(exercise.mistakes):
        for way in mistake.ways:
            yield number, way


def pairs_of_edits(reference: Any, edits: list[tuple[int, Edit]], spec: Spec) -> list[Way]:
    """Returns what every two edits of different mistakes give, if both of them show."""
    alone = ((one, edited(reference, [one[1]])) for one in edits)
    singles = dict(fingerprints_of_wrong(alone, spec))
    solvers = []
    for one, other in itertools.combinations(singles, 2):
        if one[0] != other[0] and (solver := edited(reference, [one[1], other[1]])):
            solvers.append(((one, other), solver))
    ways = []
    for (one, other), both in fingerprints_of_wrong(solvers, spec):
        given = ~np.isnan(both)
        if not any(np.allclose(both[given], singles[each][given], 0, 1) for each in (one, other)):
            ways.append(way_from([one[0], other[0]], both))
    return ways


@cache
def users_cache() -> Any:
    """The `Cache` that serves every course of this user."""
    # Not at the top: students' processes load this package, and nothing else of the grader's.
    from platformdirs import user_cache_path

    from course.model.cache import Cache

    folder = user_cache_path("course")
    return Cache(folder, course_root=folder)


def combined_ways(exercise: Declaration, spec: Spec, singles: list[Way]) -> list[Way]:
    """Returns what two mistakes give together. That takes seconds, so the user's cache keeps it."""
    edits = [(number, way) for number, way in declared_ways(exercise) if isinstance(way, Edit)]
    if len(edits) < 2:
        return []
    from course.model.recorder import Observed, loaded_packages  # as in `users_cache`

    # The results change with any code that the reference calls, and any file that it reads.
    results = trusted_text([spec.cases, spec.right])
    inputs: list[object] = [code_of(exercise.reference), edits, singles, results, spec.tolerance]
    kept = users_cache().find(inputs)
    if kept is None:
        kept = pairs_of_edits(exercise.reference, edits, spec)
        with suppress(OSError):  # the cache may not be writable
            users_cache().keep(inputs, kept, Observed(packages=loaded_packages()))
    return [Way(*way) for way in kept]


def with_mistakes(exercise: Declaration, spec: Spec, in_pairs: bool) -> Spec:
    """Returns the spec with what each mistake gives on its cases, and perhaps each two together."""
    mistakes = [mistake_spec(mistake, spec) for mistake in exercise.mistakes]
    solvers: list[tuple[int, Any]] = []
    ways = []
    for number, way in declared_ways(exercise):
        with solver_for(exercise, way) as solver:
            for _, fingerprints in fingerprints_of_wrong([(number, solver)], spec):
                ways.append(way_from([number, NO_MISTAKE], fingerprints))
    for name, advice, solver in misread_arguments(exercise.reference, spec):
        solvers.append((len(mistakes), solver))
        mistakes.append(MistakeSpec(name, advice, has_ways=True, is_general=True))
    for number, fingerprints in fingerprints_of_wrong(solvers, spec):
        ways.append(way_from([number, NO_MISTAKE], fingerprints))
    if in_pairs:
        ways += combined_ways(exercise, spec, ways)
    return replace(spec, mistakes=mistakes, ways=as_arrays(ways))
