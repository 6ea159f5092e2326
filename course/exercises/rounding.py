"""Finds the numbers in the right results that are zero but for rounding. Staff only.

Size alone cannot tell 1e-17 that is left of a cancellation from 1e-17 that is a probability. So the
reference is run again on inputs that are *nudged* in their last digits. A real number then barely
moves, and a *residue* of rounding changes altogether.
"""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.exercises.clock import Clock, OutOfTime
from course.exercises.library_objects import is_a
from course.exercises.nearness import sizes_of
from course.exercises.reading import arrays_in, read_value
from course.exercises.spec import Parts

SUSPECT_SHARE = 1e-6  # of the largest number in sight; no residue is larger
SUSPECT_SHARE_IN_SINGLE_PRECISION = 1e-4
PAIRS_OF_NUDGES = 4
WHOLESALE = 0.01  # a change of this share is more than a nudge does to a real number
LIKE_A_RESIDUE = 1000  # times the largest one that was seen
LEAST_SECONDS = 0.5  # for a nudged call; a loop may never end on a number that is not whole
Solve = Callable[[tuple], Parts]


class Nudge:
    """Changes numbers by a few units in the last place. The same `seed` gives the same amounts."""

    def __init__(self, seed: int, direction: int) -> None:
        self.generator = np.random.RandomState(seed)
        self.direction = direction
        self.of_whole_numbers = False

    def of_arguments(self, arguments: tuple, position: int) -> tuple:
        """Returns the arguments with their floats nudged, and the whole numbers at `position`."""
        nudged = []
        for place, argument in enumerate(arguments):
            self.of_whole_numbers = place == position
            nudged.append(self.of(argument))
        return tuple(nudged)

    def of_array(self, numbers: np.ndarray) -> np.ndarray:
        """Returns an array of numbers, nudged."""
        if numbers.dtype.kind in "iu" and self.of_whole_numbers:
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
            return self.of_array(np.asarray(value))[()]
        if is_a(value, "pandas", "DataFrame"):
            return value.apply(self.of)
        if is_a(value, "pandas", "Series") and value.dtype.kind in "iuf":
            return type(value)(self.of_array(value.to_numpy()), value.index, name=value.name)
        return value


def inexact_arrays(parts: Parts) -> list[np.ndarray]:
    """Returns the arrays of floats and of complex numbers in a result."""
    return [array for array in arrays_in(parts) if array.dtype.kind in "fc"]


def sizes_in(parts: Parts) -> np.ndarray:
    """Returns the size of each number of `inexact_arrays`, all in one row."""
    return np.concatenate([[], *(sizes_of(array).ravel() for array in inexact_arrays(parts))])


def suspects_in(parts: Parts, arguments: tuple) -> np.ndarray:
    """Says of each of `sizes_in` whether it is small enough to be a residue, but not zero."""
    in_sight = arrays_in([parts, read_value(arguments)])
    largest = max([1, *(sizes_of(array).max(initial=0) for array in in_sight)])
    is_single = any(array.dtype in (np.float32, np.complex64) for array in in_sight)
    share = SUSPECT_SHARE_IN_SINGLE_PRECISION if is_single else SUSPECT_SHARE
    sizes = sizes_in(parts)
    return (sizes > 0) & (sizes <= share * largest)


def changes_between(parts: Parts, nudged: Parts) -> np.ndarray:
    """Returns how far each of `sizes_in` has moved. Raises ValueError if the shapes differ."""
    changes = []
    for before, after in zip(arrays_in(parts), arrays_in(nudged), strict=True):
        if before.shape != after.shape:
            raise ValueError("another shape")
        if before.dtype.kind in "fc":
            changes.append(sizes_of(np.asarray(after - before)).ravel())
    return np.concatenate(changes)


@dataclass
class Observation:
    """What the nudges did to one result. Each array has an entry for each of `sizes_in`."""

    suspect: np.ndarray
    erratic: np.ndarray  # it changed altogether, in both directions of a nudge
    steady: np.ndarray  # it moved, and never by much
    noise: float = 0  # the most by which an erratic number was away from zero


class Observer:
    """Runs the reference on nudged inputs."""

    def __init__(self, solve: Solve, clock: Clock) -> None:
        self.solve = solve
        self.clock = clock
        self.need_whole_numbers: set[int] = set()  # the positions of such arguments

    def observe(self, arguments: tuple, parts: Parts) -> Observation:
        """Returns what is seen of the right result for these arguments."""
        suspect = suspects_in(parts, arguments)
        sizes = sizes_in(parts)
        erratic = np.zeros_like(suspect)
        largest_change = np.zeros_like(sizes)
        for up, down in self._changes(arguments, parts) if suspect.any() else ():
            erratic |= suspect & (np.minimum(up, down) > WHOLESALE * sizes)
            largest_change = np.maximum.reduce([largest_change, up, down])
        steady = (largest_change > 0) & (largest_change <= WHOLESALE * sizes)
        noise = (sizes + largest_change)[erratic].max(initial=0)
        return Observation(suspect, erratic, steady, float(noise))

    def _changes(self, arguments: tuple, parts: Parts) -> Iterator[list[np.ndarray]]:
        """Yields the changes under a nudge and under its opposite, for one nudge after another.

        The whole numbers of one argument at a time are nudged too, if the reference allows that.
        """
        started = time.process_time()
        self.solve(arguments)
        seconds = LEAST_SECONDS + 10 * (time.process_time() - started)
        for position in [-1, *range(len(arguments))]:
            for seed in range(PAIRS_OF_NUDGES):
                if position in self.need_whole_numbers:
                    break
                pair = self._pair(arguments, parts, position, seed, seconds)
                if pair:
                    yield pair
                elif position >= 0:
                    self.need_whole_numbers.add(position)

    def _pair(
        self, arguments: tuple, parts: Parts, position: int, seed: int, seconds: float
    ) -> list[np.ndarray]:
        """Returns the changes in both directions, or nothing if the reference fails on them."""
        pair = []
        with contextlib.suppress(Exception, OutOfTime), self.clock.limited_to(seconds):
            for direction in (1, -1):
                nudged = Nudge(seed, direction).of_arguments(arguments, position)
                pair.append(changes_between(parts, self.solve(nudged)))
        return pair if len(pair) == 2 else []


@dataclass(frozen=True)
class Residues:
    """What was found out about rounding in all of an exercise's right results."""

    noise: float  # how far from zero the residues were
    any_is_steady: bool  # whether any small number has been shown to be real


def clear_residues(cases: list[tuple], results: list[Parts], solve: Solve) -> Residues:
    """Sets each residue in these right results to zero.

    A small number that no nudge moves counts as one if it is of the size of those that were seen.
    Any other may be real, however small it is beside its neighbours, and so it stays.
    """
    with Clock() as clock, np.errstate(all="ignore"):
        observer = Observer(solve, clock)
        seen = [observer.observe(*pair) for pair in zip(cases, results, strict=True)]
    noise = max(observation.noise for observation in seen)
    for parts, observation in zip(results, seen, strict=True):
        start = 0
        for array in inexact_arrays(parts) if observation.suspect.any() else ():
            own = slice(start, start + array.size)
            start += array.size
            sizes = sizes_of(array).ravel()
            is_unproven = observation.suspect[own] & ~observation.steady[own]
            is_residue = observation.erratic[own] | (
                is_unproven & (sizes <= LIKE_A_RESIDUE * noise)
            )
            array[is_residue.reshape(array.shape)] = 0
    return Residues(noise, any(observation.steady.any() for observation in seen))
