"""Lets a test that runs in the grader use the student's objects.

Plain data is copied both ways. Any other object stays in the student's process, and the test gets
a *stand-in* for it.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from course.encoding import ByName, CannotEncode, Decoder, Encoder
from course.exercises.reach import is_library
from course.judge.outcome import built_in_kind
from course.run.arguments import containers_in, set_content
from course.run.messages import Raised, Reply
from course.run.process import Stopped, unreadable_result
from course.run.session import Session

FORWARDED_ATTRIBUTES = ("__module__", "__doc__")
FORWARDED = "call len iter next bool float int index round str getitem setitem contains neg abs"
# These are forwarded only between two stand-ins. Otherwise the expected value would be handed to
# the student's object, and the student's object would say whether it is right.
COMPARISONS = "eq ne lt le gt ge"
ARITHMETIC = "add sub mul truediv floordiv mod pow matmul and or xor"
EXTENDED_TYPES = (tuple, list, dict, set, frozenset, str, int, float)


class FromStudent(Exception):
    """Marks an exception as the doing of student code, and not of the test."""


class NotPlainData(BaseException):
    """Says that a test needs a value in the other process, and that it cannot be copied there.

    It is no Exception, so that no `except Exception` in a test or a library hides it.
    """


def students_exception(kind: type[Exception], message: str) -> Exception:
    """Returns an exception that is both a `FromStudent` and of this kind."""
    members = {"__init__": Exception.__init__}  # some kinds demand more than a message
    both = type(kind.__name__, (FromStudent, kind), members)
    return both(message)


def rebuild_exception(raised: Raised) -> Exception:
    """Returns the student's exception as one that a test can catch by its built-in ancestors."""
    if "SystemExit" in raised.kinds:
        return students_exception(ChildProcessError, "ended Python")
    kind = built_in_kind(raised.kinds)
    if not issubclass(kind, Exception) or kind is ExceptionGroup:
        kind = Exception
    return students_exception(kind, raised.message)


class StudentConnection:
    """Makes one test cell's requests to the student's process, which share one time limit."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.process = session.running()
        self.process.start_clock()
        self.stopped: Stopped | None = None

    def look_up(self, name: str) -> Any:
        """Returns one of the student's variables."""
        return self._decoded(self._request("look_up", name), [])

    def apply(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        """Returns the result of one of `Host.apply`'s operations. Raises NotPlainData."""
        encoded = Encoder(self._refer).encode((arguments, keywords))
        containers = containers_in((arguments, keywords), is_students)
        return self._decoded(self._request("apply", operation, encoded), containers)

    def _request(self, action: str, *arguments: object) -> Reply:
        """Sends a request, and returns the reply.

        Raises what the student's code raised, or an exception that says why its process was ended.
        """
        if self.stopped is None:
            try:
                reply = self.session.request(self.process, action, *arguments)
            except Stopped as stop:
                self.stopped = stop
        if self.stopped:
            raise students_exception(self.stopped.kind, str(self.stopped))
        sys.stdout.write(reply.printed)
        if reply.errors:
            raise rebuild_exception(reply.errors[0])
        return reply

    def _decoded(self, reply: Reply, containers: list[Any]) -> Any:
        """Returns the reply's value, and makes its changes to the containers in the arguments."""

        def resolve(reference: Any) -> Any:
            return containers[reference] if type(reference) is int else self._resolve(reference)

        try:
            for position, content in reply.changes.items():
                set_content(containers[position], Decoder(resolve).decode(content))
            return Decoder(resolve).decode(reply.value)
        except Exception:  # whatever a library makes of forged data
            self.stopped = unreadable_result()
            raise students_exception(self.stopped.kind, str(self.stopped)) from None

    def _resolve(self, reference: tuple[int, str, Any]) -> Any:
        """Returns a copy or a stand-in for an object that `run.host.KeptObjects` refers to."""
        number, type_name, plain_copy = reference
        stand_in = StandIn(self, number, type_name)
        if isinstance(plain_copy, np.ndarray):
            return plain_copy
        if type(plain_copy) in EXTENDED_TYPES:
            bases = ExtendedCopy, type(plain_copy)
            return type(type_name, bases, {"_original": stand_in})(plain_copy)
        return stand_in

    def _refer(self, value: Any) -> Any:
        """Returns what is sent to the student's process for a value that is not plain data.

        A student's object goes by its number. A library's goes by its name, or by how pickle would
        rebuild it. Any other raises NotPlainData, since the course's own code may hold answers.
        """
        if isinstance(value, StandIn):
            return value._number
        if isinstance(value, ExtendedCopy):
            return type(value)._original._number
        by_name = ByName()
        module_name = getattr(value, "__module__", None) or type(value).__module__
        try:
            if is_library(module_name):
                return by_name.refer(value)
        except CannotEncode:
            pass
        raise NotPlainData(f"a {type(value).__name__} cannot be passed to student code")


class StandIn:
    """Stands for an object in the student's process, and passes on what is done to it."""

    _connection: StudentConnection
    _number: int
    _type_name: str

    def __init__(self, connection: StudentConnection, number: int, type_name: str) -> None:
        vars(self).update(_connection=connection, _number=int(number), _type_name=str(type_name))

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
        if not isinstance(array, np.ndarray) or (array.ndim == 0 and array.dtype == object):
            raise cannot_compute_with(self)
        return array if dtype is None else array.astype(dtype)

    def __instancecheck__(self, instance: object) -> bool:
        if not is_students(instance):
            return False
        return bool(self._connection.apply("isinstance", instance, self))

    def __hash__(self) -> int:
        return self._number

    def __repr__(self) -> str:
        return "<an object in the student's process>"


class ExtendedCopy:
    """Stands for a named tuple, a Counter or the like, as a copy of the plain data in it.

    Any further attribute is fetched from the student's process.

    The test computes with the copy, so the student's class has no say in a comparison.
    """

    _original: StandIn

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(type(self)._original, name)

    def __missing__(self, key: Any) -> Any:
        return type(self)._original.__getitem__(key)


def is_students(value: Any) -> bool:
    """Says whether a value stands for an object that lives in the student's process."""
    return isinstance(value, StandIn | ExtendedCopy)


def cannot_compute_with(stand_in: StandIn) -> NotPlainData:
    """Returns the exception for using a stand-in together with one of the test's own values."""
    name = stand_in._type_name[:40]
    return NotPlainData(f"the test cannot compute with a {name}, which is not plain data")


def forwarding(operation: str) -> Callable[..., Any]:
    """Returns the special method of `StandIn` that has the student's process do this operation."""

    def method(self: StandIn, /, *arguments: Any, **keywords: Any) -> Any:
        return self._connection.apply(operation, self, *arguments, **keywords)

    return method


def forwarding_between_stand_ins(operation: str) -> Callable[..., Any]:
    """Returns the special method for an operation whose two values must both be the student's."""

    def method(self: StandIn, other: Any) -> Any:
        if not isinstance(other, StandIn):  # with NotImplemented, `!=` would hold of anything
            raise cannot_compute_with(self)
        return self._connection.apply(f"__{operation}__", self, other)

    return method


for _name in FORWARDED.split():
    setattr(StandIn, f"__{_name}__", forwarding(_name))
for _name in f"{COMPARISONS} {ARITHMETIC}".split():
    setattr(StandIn, f"__{_name}__", forwarding_between_stand_ins(_name))
for _name in ARITHMETIC.split():  # Python asks for these only if the left value is the test's own
    setattr(StandIn, f"__r{_name}__", forwarding_between_stand_ins(_name))
