"""Describes where a result differs from the right one, and whether that is surely a mistake.

`comparing` and `comparing_plots` make these records.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum


class ResultDoubt(StrEnum):
    """Says why a difference need not be a mistake, in words that follow "The result"."""

    ROUNDING = "differs only in numbers so small that the difference may be rounding"
    PRECISION = "is very near the right one, but perhaps not as exact as was asked for"
    TIES = "differs only in the order of rows that tie"
    ZONE = "is the right moment, in another time zone"
    TYPE = "holds something that the checks cannot compare"
    MODEL = "is a model that the checks cannot tell to be right or wrong"
    DRAWING = "is a plot that shows more than was asked for, or is drawn in another way"


@dataclass(frozen=True)
class ResultDifference:
    """Describes one place where a result is not the right one."""

    name: str  # a headline such as "Wrong shape"; empty if a value is simply wrong
    place: str  # as a student would index the result, such as "[2]['a']"; empty for the whole
    what: str  # completes a sentence about that place, as in "is `3`, and should be `4`"
    doubt: ResultDoubt | None = None  # None if it is certainly a mistake


Differences = Iterator[ResultDifference]
