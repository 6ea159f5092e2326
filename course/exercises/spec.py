"""An exercise as checking and diagnosis see it: numbers, words and public functions."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Parts = list[Any]
"""One result, as a plain value for each of its named parts. See `reading`."""
Outcomes = list[Parts | None]
"""A result for each case, or None where there is none that can be read."""


class Tolerance(NamedTuple):
    """How far a number may be from the right one: a share of that number, plus a fixed amount."""

    relative: float
    absolute: float

    def times(self, factor: float) -> "Tolerance":
        """A looser or a tighter one."""
        return Tolerance(self.relative * factor, self.absolute * factor)


@dataclass
class Calling:
    """How an answer is called and its result read. It is all that goes with the hidden inputs."""

    name: str
    parts: list[str]
    is_variable: bool = False
    call: Callable[..., Any] | None = None
    reader: Callable[..., dict[str, Any]] | None = None
    compatibility: Callable[[], AbstractContextManager] | None = None
    banned: list[str] = field(default_factory=list)
    seconds: float = 10.0  # release and the grader put in the course's own limit


@dataclass
class CheckSpec:
    """A `Check`, with its inputs as positions among the cases."""

    title: str
    points: float
    cases: list[int]
    drawn: bool  # otherwise the grader has inputs of another kind
    parts: list[int] | None = None
    holds: Callable[..., Any] | None = None
    measure: float | None = None  # what `holds` gives for the right results, if a number
    follows: bool = False


@dataclass
class MistakeSpec:
    """A `Mistake`, less the code that makes it."""

    name: str
    advice: str
    reread: str = ""
    error: str | None = None
    in_call: str | None = None
    only_on: list[bool] | None = None  # for each case
    shows: dict[int, float | None] = field(default_factory=dict)
    mentions: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    seen: Callable[..., str | None] | None = None
    has_ways: bool = False
    is_general: bool = False  # the engine's own, which gives way to the author's


class Way(NamedTuple):
    """What comes out when one or two mistakes are made."""

    mistakes: tuple[int, ...]
    cases: int  # a bit for each case that gave a result
    prints: tuple[tuple[int, int], ...]  # the fingerprint of each part, over those cases


@dataclass
class Spec:
    """An exercise with one set of inputs: the self-check's, or the grader's."""

    key: str
    calling: Calling
    parameters: list[str]
    returns: str
    reread: str
    tolerance: Tolerance
    cases: list[tuple]
    checked: int  # the cases after these only help to explain a wrong answer
    right: list[Parts]
    checks: list[CheckSpec]
    starter: Outcomes = field(default_factory=list)
    show_expected: bool = True
    strict: bool = False
    needed: list[int] = field(default_factory=list)  # the arguments that the right answer reads
    mistakes: list[MistakeSpec] = field(default_factory=list)
    ways: list[Way] = field(default_factory=list)
    watch: list[str] = field(default_factory=list)
    picture: Callable[..., Any] | None = None
    hints: list[str] = field(default_factory=list)
    praise: str = ""
    first_example: int | None = None  # the case that the report's figure shows
    # Release takes the rest from the notebook.
    untouched: str = ""  # the answer cell as students get it
    given: dict[str, str] = field(default_factory=dict)  # the given functions' code, by name

    @property
    def name(self) -> str:
        """What the student's function, class or variable is called."""
        return self.calling.name

    @property
    def points(self) -> float:
        """The points of all the checks together."""
        return round(sum(check.points for check in self.checks), 6)
