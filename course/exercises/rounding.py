"""Finds the numbers in the right results that are zero but for rounding. Staff only.

Size alone cannot tell 1e-17 that is left of a cancellation from 1e-17 that is a probability. So the
right answer, or *reference*, is run again on inputs that are *nudged* in their last digits. A real
number then barely moves, and a *residue* of rounding changes altogether. `recording` calls
`clear_residues`, so that no student has to match one.

A result is given as its `Parts`: a list with the value of each part, as `reading` has read it.
"""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from course.exercises.clock import Clock, OutOfTime
from course.exercises.library_objects import is_library_instance
from course.exercises.nearness import magnitudes_of
from course.exercises.reading import arrays_in, read_value
from course.exercises.spec import Parts

SUSPECT_SHARE = 1e-6  # of the largest number in sight; no residue is larger
SUSPECT_SHARE_IN_SINGLE_PRECISION = 1e-4
PAIRS_OF_NUDGES = 4
LARGE_CHANGE = 0.01  # a change of this share is more than a nudge does to a real number
RESIDUE_FACTOR = 1000  # a residue may be this many times the largest one that was seen
LEAST_SECONDS = 0.5  # for a nudged call; a loop may never end on a number that is not whole
Solve = Callable[[tuple], Parts]


class Nudge:
    """Changes numbers by a few units in the last place. The same `seed` gives the same amounts."""

    def __init__(self, seed: int, direction: int) -> None:
        self.generator = np.random.RandomState(seed)
        self.direction = direction  # 1 or -1
        self.nudges_whole_numbers = False

    def of_arguments(self, arguments: tuple, whole_numbers_at: int | None) -> tuple:
        """Returns the arguments with all their floats nudged.

        Whole numbers may be counts or indices, so they are nudged only in the argument at the
        position `whole_numbers_at`, if that is given.
        """
        nudged = []
        for position, argument in enumerate(arguments):
            self.nudges_whole_numbers = position == whole_numbers_at
            nudged.append(self.of(argument))
        return tuple(nudged)

    def of_array(self, numbers: np.ndarray) -> np.ndarray:
        """Returns an array of numbers, nudged."""
        if numbers.dtype.kind in "iu" and self.nudges_whole_numbers:
            numbers = numbers.astype(float)
        if numbers.dtype.kind not in "fc":
            return numbers
        units = self.generator.uniform(4, 60, numbers.shape)
        factors = 1 + self.direction * units * float(np.finfo(numbers.dtype).eps)
        return np.asarray(numbers * factors).astype(numbers.dtype)

    def of(self, value: Any) -> Any:
        """Returns an argument with the numbers in it nudged."""
        if type(value) in (list, tuple):
            return type(value)(map(self.of, value))
        if type(value) is dict:
            return {key: self.of(item) for key, item in value.items()}
        if type(value) in (int, float, complex):
            return self.of_array(np.asarray(value)).item()
        if isinstance(value, np.ndarray | np.number):
            return self.of_array(np.asarray(value))[()]  # the index makes a scalar one again
        if is_library_instance(value, "pandas", "DataFrame"):
            return value.apply(self.of)
        if is_library_instance(value, "pandas", "Series") and value.dtype.kind in "iuf":
            return type(value)(self.of_array(value.to_numpy()), value.index, name=value.name)
        return value


def inexact_arrays(parts: Parts) -> list[np.ndarray]:
    """Returns the arrays of floats and of complex numbers in a result."""
    return [array for array in arrays_in(parts) if array.dtype.kind in "fc"]


def float_magnitudes(parts: Parts) -> np.ndarray:
    """Returns the absolute value of each float or complex number in a result, all in one row."""
    magnitudes = [magnitudes_of(array).ravel() for array in inexact_arrays(parts)]
    return np.concatenate(magnitudes) if magnitudes else np.zeros(0)


def may_be_residues(parts: Parts, arguments: tuple) -> np.ndarray:
    """Says of each float in a result whether it is small enough to be a residue, but not zero.

    It is measured against the largest number in the result and the arguments, or 1 if that is more.
    """
    arrays = arrays_in([parts, read_value(arguments)])
    largest_of_each = [magnitudes_of(array).max(initial=0) for array in arrays]
    largest = max([1, *largest_of_each])
    is_single = any(array.dtype in (np.float32, np.complex64) for array in arrays)
    share = SUSPECT_SHARE_IN_SINGLE_PRECISION if is_single else SUSPECT_SHARE
    sizes = float_magnitudes(parts)
    return (sizes > 0) & (sizes <= share * largest)


def changes_between(parts: Parts, nudged: Parts) -> np.ndarray:
    """Returns how far each float in a result has moved. Raises ValueError if shapes differ."""
    changes = []
    for before, after in zip(arrays_in(parts), arrays_in(nudged), strict=True):
        if before.shape != after.shape:
            raise ValueError("another shape")
        if before.dtype.kind in "fc":
            changes.append(magnitudes_of(np.asarray(after - before)).ravel())
    return np.concatenate(changes)


class Changes(NamedTuple):
    """Holds how far each float in a result moved under one nudge, and under its opposite."""

    up: np.ndarray
    down: np.ndarray


@dataclass
class NudgeEffects:
    """Holds what the nudges did to one result. Each array has a truth value for each float."""

    suspect: np.ndarray  # it is small enough to be a residue
    erratic: np.ndarray  # it changed altogether, in both directions of a nudge
    steady: np.ndarray  # it moved, and never by much; it need not be suspect
    noise: float = 0  # the most by which an erratic number was away from zero


class NudgeRunner:
    """Runs the reference on nudged inputs. `solve` gives its result for a tuple of arguments."""

    def __init__(self, solve: Solve, clock: Clock) -> None:
        self.solve = solve
        self.clock = clock
        self.must_stay_whole: set[int] = set()  # the positions of such arguments

    def effects_on(self, arguments: tuple, parts: Parts) -> NudgeEffects:
        """Returns what nudging these arguments does to `parts`, which is their right result."""
        suspect = may_be_residues(parts, arguments)
        sizes = float_magnitudes(parts)
        erratic = np.zeros_like(suspect)
        largest_change = np.zeros_like(sizes)
        if suspect.any():
            for up, down in self._all_changes(arguments, parts):
                erratic |= suspect & (np.minimum(up, down) > LARGE_CHANGE * sizes)
                largest_change = np.maximum.reduce([largest_change, up, down])
        steady = (largest_change > 0) & (largest_change <= LARGE_CHANGE * sizes)
        noise = (sizes + largest_change)[erratic].max(initial=0)
        return NudgeEffects(suspect, erratic, steady, float(noise))

    def _all_changes(self, arguments: tuple, parts: Parts) -> Iterator[Changes]:
        """Yields the changes under one nudge after another.

        At first only floats are nudged. Then so are the whole numbers of one argument at a time,
        if the reference allows that.
        """
        # This call only measures how long the reference takes, to set the time limit.
        started = time.process_time()
        self.solve(arguments)
        seconds = LEAST_SECONDS + 10 * (time.process_time() - started)
        for whole_numbers_at in [None, *range(len(arguments))]:
            for seed in range(PAIRS_OF_NUDGES):
                if whole_numbers_at in self.must_stay_whole:
                    break
                changes = self._changes(arguments, parts, whole_numbers_at, seed, seconds)
                if changes is not None:
                    yield changes
                elif whole_numbers_at is not None:
                    self.must_stay_whole.add(whole_numbers_at)

    def _changes(
        self,
        arguments: tuple,
        parts: Parts,
        whole_numbers_at: int | None,
        seed: int,
        seconds: float,
    ) -> Changes | None:
        """Returns the changes under one nudge and its opposite, or None if the reference fails."""

        def change_in(direction: int) -> np.ndarray:
            nudged = Nudge(seed, direction).of_arguments(arguments, whole_numbers_at)
            return changes_between(parts, self.solve(nudged))

        with contextlib.suppress(Exception, OutOfTime), self.clock.limited_to(seconds):
            return Changes(up=change_in(1), down=change_in(-1))
        return None


@dataclass(frozen=True)
class Residues:
    """Holds what was found out about rounding in all of an exercise's right results."""

    noise: float  # how far from zero the residues were
    any_is_steady: bool  # whether the nudges have shown any float, of any size, to be real


def set_residues_to_zero(parts: Parts, effects: NudgeEffects, noise: float) -> None:
    """Sets the residues in one result to zero. `noise` is the largest residue in any result.

    A residue is an erratic number, or a suspect that is neither steady nor far above the noise.
    """
    start = 0
    for array in inexact_arrays(parts):
        entries = slice(start, start + array.size)  # this array's stretch of the `effects`
        start += array.size
        is_undecided = effects.suspect[entries] & ~effects.steady[entries]
        is_like_noise = magnitudes_of(array).ravel() <= RESIDUE_FACTOR * noise
        is_residue = effects.erratic[entries] | (is_undecided & is_like_noise)
        array[is_residue.reshape(array.shape)] = 0


def clear_residues(cases: list[tuple], results: list[Parts], solve: Solve) -> Residues:
    """Sets each residue in these right results to zero. `cases` has the arguments of each.

    A small number that no nudge moves counts as a residue if it is about as small as the others.
    Any other may be real, however small it is beside its neighbours, and so it stays.
    """
    all_effects = []
    with Clock() as clock, np.errstate(all="ignore"):
        runner = NudgeRunner(solve, clock)
        for arguments, parts in zip(cases, results, strict=True):
            all_effects.append(runner.effects_on(arguments, parts))
    noise = max(effects.noise for effects in all_effects)
    for parts, effects in zip(results, all_effects, strict=True):
        if effects.suspect.any():
            set_residues_to_zero(parts, effects, noise)
    return Residues(noise, any(effects.steady.any() for effects in all_effects))
