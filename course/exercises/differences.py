"""Describes where a result differs from the right one, and whether that is surely a mistake."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum


class Doubt(StrEnum):
    """Why a difference need not be a mistake. Each completes a sentence about "the result"."""

    ROUNDING = "differs only in numbers so small that the difference may be rounding"
    PRECISION = "is very near the right one, but perhaps not as exact as was asked for"
    TIES = "differs only in the order of rows that tie"
    ZONE = "is the right moment, in another time zone"
    TYPE = "holds something that the checks cannot compare"
    MODEL = "is a model that the checks cannot tell to be right or wrong"
    DRAWING = "is a plot that shows more than was asked for, or is drawn in another way"


@dataclass(frozen=True)
class Difference:
    """A place where a result is not the right one. `what` completes a sentence about it."""

    name: str
    place: str
    what: str
    doubt: Doubt | None = None


Differences = Iterator[Difference]
