"""Student objects as a test that runs in the grader sees them."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from course.judge.points import built_in_kind
from course.run.process import Raised, Reply, Stopped
from course.run.session import Session
from course.run.wire import decode, encode

FORWARDED_ATTRIBUTES = ("__module__", "__doc__")
FORWARDED = "call len iter next bool float int str getitem setitem contains neg abs"
# Forwarded only between two stand-ins: otherwise the expected value would be handed to the
# student's object, and the student's object would say whether it is right.
BETWEEN_STAND_INS = "eq ne lt le gt ge add sub mul truediv matmul"


class FromStudent(Exception):
    """Marks an exception as the doing of student code, not of the test."""


class CannotCross(BaseException):
    """A test passed something that is not plain data. No `except Exception` may hide that."""


def students_exception(kind: type[Exception], message: str) -> Exception:
    """An exception that is both a `FromStudent` and of this `kind`."""
    plain = {"__init__": Exception.__init__}  # some kinds demand more than a message
    both = type(kind.__name__, (FromStudent, kind), plain)
    return both(message)


def revive(raised: Raised) -> Exception:
    """The student's exception as one that a test can catch by its built-in ancestors."""
    if "SystemExit" in raised.kinds:
        return students_exception(ChildProcessError, "ended Python")
    kind = built_in_kind(raised.kinds)
    if not issubclass(kind, Exception) or kind is ExceptionGroup:
        kind = Exception
    return students_exception(kind, raised.message)


def copy_back(original: Any, changed: Any) -> None:
    """What the call did to its arguments, it does to the test's."""
    if type(original) is not type(changed):
        return
    if isinstance(original, np.ndarray):
        if original.shape == changed.shape and original.dtype == changed.dtype:
            if original.flags.writeable:
                original[...] = changed
        elif original.size == changed.size and original.flags.c_contiguous:
            original.resize(changed.shape, refcheck=False)
    elif isinstance(original, tuple):
        for before, after in zip(original, changed, strict=False):
            copy_back(before, after)
    elif isinstance(original, list):
        original[:] = changed
    elif isinstance(original, dict | set):
        original.clear()
        original.update(changed)


class StudentConnection:
    """One test cell's requests to the student's process, which share one time limit."""

    def __init__(self, session: Session) -> None:
        self.session, self.process = session, session.running()
        self.process.start_clock()
        self.stopped: Stopped | None = None

    def exchange(self, action: str, *arguments: object) -> tuple[Any, Any]:
        """The value of a request, and its arguments if they changed."""
        if not self.stopped:
            try:
                return self.unpack(self.session.request(self.process, action, *arguments))
            except Stopped as stop:
                self.stopped = stop
        raise students_exception(self.stopped.kind, str(self.stopped))

    def unpack(self, reply: Reply) -> tuple[Any, Any]:
        """As `exchange`. Raises what the student's code raised, or Stopped."""
        sys.stdout.write(reply.printed)
        if reply.errors:
            raise revive(reply.errors[0])
        try:
            return decode(reply.value, self.stand_in), decode(reply.arguments, self.stand_in)
        except Exception:  # whatever NumPy makes of a forged array
            raise Stopped(ChildProcessError, "gave a result that cannot be read") from None

    def stand_in(self, number: int) -> "StandIn":
        """For the object that the student's process knows by this number."""
        return StandIn(self, number)

    def apply(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        """The result of one of `Host.apply`'s operations. Raises CannotCross."""
        value, after = self.exchange("apply", operation, encode((arguments, keywords), self.refer))
        match after:
            case (tuple(positional), dict(named)):
                copy_back((*arguments, *keywords.values()), (*positional, *named.values()))
        return value

    def refer(self, value: Any) -> int:
        """The number of a stand-in. Raises CannotCross for anything else."""
        if not isinstance(value, StandIn):
            raise CannotCross(f"a {type(value).__name__} cannot be passed to student code")
        return value._number


class StandIn:
    """An object that stays in the student's process. What is done to this is done to that."""

    _connection: StudentConnection
    _number: int

    def __init__(self, connection: StudentConnection, number: int) -> None:
        vars(self).update(_connection=connection, _number=number)

    def __getattribute__(self, name: str) -> Any:
        if name in FORWARDED_ATTRIBUTES:
            return self.__getattr__(name)
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__array"):  # `__array_interface__` is an address in memory
            raise AttributeError(name)
        return self._connection.apply("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._connection.apply("setattr", self, name, value)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        array = self._connection.apply("array", self)
        if not isinstance(array, np.ndarray):
            raise students_exception(TypeError, "not an array")
        return array if dtype is None else array.astype(dtype)

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, StandIn) and bool(
            self._connection.apply("isinstance", instance, self)
        )

    def __hash__(self) -> int:
        return self._number

    def __repr__(self) -> str:
        return "<an object in the student's process>"


def forward(operation: str, only_between_stand_ins: bool) -> Callable[..., Any]:
    """The special method of `StandIn` for this operation."""

    def method(self: StandIn, /, *arguments: Any, **keywords: Any) -> Any:
        if only_between_stand_ins and not isinstance(arguments[0], StandIn):
            # With NotImplemented, `!=` would be true of every table.
            raise CannotCross("it cannot compute with a result that is not plain data")
        return self._connection.apply(operation, self, *arguments, **keywords)

    return method


for _name in f"{FORWARDED} {BETWEEN_STAND_INS}".split():
    setattr(StandIn, f"__{_name}__", forward(_name, _name in BETWEEN_STAND_INS.split()))
