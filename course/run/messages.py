"""Holds what the grader and a student's process say to each other, one line of JSON at a time.

A value inside a message is in the form that `course.encoding` gives it.
"""

import json
import mmap
import numbers
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

import numpy as np

from course.run.original_builtins import ORIGINAL_BUILTINS

__builtins__ = ORIGINAL_BUILTINS
PROGRESS_BYTES = 4


def send_line(writer: IO[bytes], message: object) -> None:
    """Writes a message as one line of JSON. A record in it is written as its fields."""
    writer.write(json.dumps(message, default=vars).encode() + b"\n")
    writer.flush()


class Progress:
    """Keeps in a file which statement of a cell is running, so that a hang can be blamed on it.

    The student's process writes it through memory. A message would wake the grader each time.
    """

    def __init__(self, scratch: str) -> None:
        self.path = Path(f"{scratch}.progress")

    def open(self) -> None:
        """Makes the file. The student's process does this before it is confined."""
        self.path.touch(mode=0o600)
        with self.path.open("r+b") as file:
            file.truncate(PROGRESS_BYTES)
            self.memory = mmap.mmap(file.fileno(), PROGRESS_BYTES)

    def write(self, statement: int) -> None:
        """Says that the statement with this number is about to run."""
        self.memory[:] = statement.to_bytes(PROGRESS_BYTES)

    def read(self) -> int:
        """Returns the number of the statement that was running, or 0 if none is known."""
        with suppress(OSError), self.path.open("rb") as file:
            return int.from_bytes(file.read(PROGRESS_BYTES))
        return 0


@dataclass
class Raised:
    """Describes an exception in student code."""

    kinds: list[str]  # the names of its class and of that class's ancestors
    message: str
    module: str = ""  # the one that could not be imported

    def __str__(self) -> str:
        return ": ".join(filter(None, [*self.kinds[:1], self.message]))


class Obstacle(NamedTuple):
    """Describes something that the code tried, which may work at home but fails in the grader."""

    kind: Literal["confinement", "shell", "library", "file"]
    attempt: str  # it completes "the code tried to"

    @property
    def is_forbidden(self) -> bool:
        """Says whether the grader stops it on purpose."""
        return self.kind in ("confinement", "shell")


class Sign(NamedTuple):
    """Describes a piece of tampering, such as that the code "replaces" the thing of this name."""

    kind: str
    name: str


@dataclass
class LastValue:
    """Holds the value of a test's last line, if that is True, False or a number."""

    truth: bool | None = None
    number: float | None = None
    is_python_number: bool = False  # it is a plain int or float, and not one of NumPy's

    @classmethod
    def of(cls, value: Any) -> "LastValue":
        """Reads a value, in whichever process the test has run."""
        if isinstance(value, bool | np.bool_):
            return cls(truth=bool(value))
        if isinstance(value, numbers.Real):
            with suppress(OverflowError):
                return cls(number=float(value), is_python_number=type(value) in (int, float))
        return cls()


@dataclass
class TestEnding:
    """Holds what the student's process says of a test that ran in it."""

    last_value: LastValue | None = None  # None unless the test ran to its end
    complained: bool = False  # the test, or a checker that it called, wrote to stderr
    failing_line: int = 0
    failed_in_answer: bool = False  # the exception came out of the student's cells
    signs: list[Sign] = field(default_factory=list)


@dataclass
class Reply:
    """Holds the answer to a request. Student code can forge any of it."""

    token: str = ""  # the request's
    printed: str = ""
    errors: list[Raised] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)  # loaded since the last reply
    looked_for: list[str] = field(default_factory=list)  # modules, since the last reply
    files: dict[str, str] = field(default_factory=dict)  # as in `Observed`, if they were asked for
    pictures: list[str] = field(default_factory=list)
    drew: bool = False  # the cell made a figure, even if no picture was asked for
    ending: TestEnding = field(default_factory=TestEnding)
    value: Any = None
    changes: dict[int, Any] = field(default_factory=dict)  # as `arguments.py` describes
