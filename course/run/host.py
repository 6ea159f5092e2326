"""Runs inside the student's process, where it runs cells and answers the grader's requests."""

import errno
import json
import operator
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

import numpy as np

from course.encoding import Decoder, Encoder, from_trusted_text, resolve_by_name
from course.exercises import remote
from course.model.recorder import RECORDER, ImportWatch
from course.run.arguments import containers_in, content_of
from course.run.cells import CellRunner
from course.run.messages import Progress, Raised, Reply, send_line
from course.run.obstacles import ObstacleWatch
from course.run.original_builtins import ORIGINAL_BUILTINS
from course.run.seeding import seed_random
from course.run.shell import Shell

__builtins__ = ORIGINAL_BUILTINS
BUILT_IN_OPERATIONS: dict[str, Callable[..., Any]] = {
    "getattr": getattr,
    "setattr": setattr,
    "len": len,
    "iter": iter,
    "next": next,
    "bool": bool,
    "float": float,
    "int": int,
    "str": str,
    "round": round,
    "array": np.asarray,
    "isinstance": isinstance,
}
# How to copy the plain data out of an object whose class extends one of these.
PLAIN_COPIES: dict[type, Callable[[Any], Any]] = {
    tuple: tuple,
    list: list,
    dict: dict,
    set: set,
    frozenset: frozenset,
    str: str.__str__,
    int: int.__int__,
    float: float.__float__,
    np.ndarray: np.asarray,
}
LONGEST_MESSAGE = 500
MOST_ERRORS = 20
MOST_MODULES = 100


def describe(error: BaseException) -> Raised:
    """Returns what the grader is told of an exception."""
    kinds = [kind.__name__ for kind in type(error).__mro__]
    if isinstance(error, OSError) and error.errno == errno.ENOMEM:
        kinds.insert(0, "MemoryError")
    module = error.name if isinstance(error, ModuleNotFoundError) else None
    message = remote.error_text(error, LONGEST_MESSAGE)
    return Raised(kinds, message, module or "")


def plain_copy(value: Any) -> Any:
    """Returns the plain data in a named tuple, a Counter or the like. Other objects have none."""
    for base, copy in PLAIN_COPIES.items():
        if isinstance(value, base) and type(value) is not base:
            return copy(value)
    return None


class KeptObjects:
    """Keeps the objects for which a test in the grader has a stand-in, and numbers them."""

    def __init__(self) -> None:
        self.objects: list[object] = []
        self.numbers: dict[int, int] = {}  # by the object's id

    def encode(self, value: Any, known: dict[int, Any] | None = None) -> Any:
        """Encodes a value for the grader. All of it stays here if a part cannot be encoded."""
        encoder = Encoder(self._refer, known=known or {})
        try:
            return encoder.encode(value)
        except Exception:  # such as a list that holds itself
            return encoder.encode_reference((self._number_of(value), type(value).__name__, None))

    def decode(self, data: Any) -> Any:
        """Decodes a value from the grader, in which a number refers to one of the objects."""
        return Decoder(self._resolve).decode(data)

    def _number_of(self, value: object) -> int:
        if id(value) not in self.numbers:
            self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
        return self.numbers[id(value)]

    def _refer(self, value: object) -> tuple[int, str, Any]:
        return self._number_of(value), type(value).__name__, plain_copy(value)

    def _resolve(self, reference: Any) -> Any:
        return self.objects[reference] if type(reference) is int else resolve_by_name(reference)


class Host:
    """Answers the grader on `writer`. A request names a method, which returns the `Reply`."""

    def __init__(
        self, shell: Shell, writer: BinaryIO, progress: Progress, output_characters: int
    ) -> None:
        self.shell = shell
        self.writer = writer
        self.progress = progress
        self.cells = CellRunner(shell, output_characters, progress.write, self.fail)
        self.run_test = self.cells.run_test
        self.start_guard = self.cells.start_guard
        self.kept = KeptObjects()
        self.watch = ObstacleWatch(shell.obstacles, shell.namespace)
        self.errors: list[Raised] = []
        self.reported_module_count = len(sys.modules)  # the fork server has reported these
        self.looked_for: set[str] = set()

    def serve(self, reader: BinaryIO) -> None:
        """Answers requests until the grader hangs up."""
        seed_random()
        ImportWatch(self.looked_for).start()
        sys.stdout = self.cells.stdout
        sys.stderr = self.cells.stderr
        self.send(ready=True)
        for line in reader:
            token, action, arguments = json.loads(line)
            self.errors = []
            self.progress.write(0)
            try:
                reply = getattr(self, action)(*arguments)
            except BaseException as error:
                self.fail(error)
                reply = Reply()
            reply.token = token
            reply.printed = self.cells.stdout.take()
            reply.errors = self.errors[:MOST_ERRORS]
            reply.obstacles = list(dict.fromkeys(self.shell.obstacles))[:MOST_ERRORS]
            self.shell.obstacles.clear()
            reply.packages = self._new_packages()
            reply.looked_for = sorted(self.looked_for)[:MOST_MODULES]
            self.looked_for.clear()
            if RECORDER.is_started:
                reply.files = RECORDER.observed().files
            self.send(**vars(reply))

    def _new_packages(self) -> list[str]:
        """Returns the top-level names of the modules that were loaded since the last call."""
        if len(sys.modules) == self.reported_module_count:
            return []
        new_modules = list(sys.modules)[self.reported_module_count :]
        self.reported_module_count = len(sys.modules)
        return sorted({name.partition(".")[0] for name in new_modules if isinstance(name, str)})

    def note_files(self, scratch: str) -> Reply:
        """Makes each later reply list the files outside this folder that the code has read."""
        RECORDER.start(Path(scratch))
        return Reply()

    def send(self, **message: object) -> None:
        """Writes one message to the grader."""
        send_line(self.writer, message)

    def fail(self, error: BaseException) -> None:
        """Adds an exception to the reply that is being made."""
        self.errors.append(describe(error))
        self.watch.note_error(error)

    def run_cell(self, source: str, skipped: list[int], is_students: bool, *more: Any) -> Reply:
        """Looks for paths in a student's cell, and passes all on to `CellRunner.run_cell`."""
        if is_students:
            self.watch.note_paths_in(source)
        return self.cells.run_cell(source, skipped, is_students, *more)

    def _answer(self, expression: str) -> Any:
        """Returns the student's answer to a declared exercise, or None if there is none."""
        try:
            return eval(expression, self.shell.namespace)
        except NameError:
            return None

    def try_cases(self, expression: str, calling_and_cases: str) -> Reply:
        """Runs `remote.try_cases` on the answer that the expression gives."""
        calling, cases = from_trusted_text(calling_and_cases)
        errors: list[BaseException] = []
        results = remote.try_cases(self._answer(expression), calling, cases, errors)
        for error in errors:
            self.watch.note_error(error)
        return Reply(value=Encoder(remote.refer_to_record).encode(results))

    def self_check(self, expression: str, spec: str) -> Reply:
        """Runs `remote.self_check` on the answer that the expression gives."""
        result = remote.self_check(self._answer(expression), from_trusted_text(spec))
        return Reply(value=Encoder(remote.refer_to_record).encode(result))

    def look_up(self, name: str) -> Reply:
        """Returns the value of one of the student's variables, for a test in the grader."""
        value = self.shell.namespace.get(name)
        # A test must not compute with the student's `np`.
        if name not in self.shell.namespace or isinstance(value, ModuleType):
            raise NameError(f"name '{name}' is not defined")
        return Reply(value=self.kept.encode(value))

    def apply(self, operation: str, encoded: Any) -> Reply:
        """Does for a stand-in what was done to it, and reports any change to the arguments."""
        arguments, keywords = self.kept.decode(encoded)
        containers = containers_in((arguments, keywords), lambda one: id(one) in self.kept.numbers)
        positions = {id(container): position for position, container in enumerate(containers)}

        def contents() -> list[Any]:
            return [self.kept.encode(content_of(container), positions) for container in containers]

        before = contents()
        function = BUILT_IN_OPERATIONS.get(operation) or getattr(operator, operation)
        value = function(*arguments, **keywords)
        changes = {}
        for position, content in enumerate(contents()):
            if json.dumps(content) != json.dumps(before[position]):  # in which NaN equals NaN
                changes[position] = content
        return Reply(value=self.kept.encode(value, positions), changes=changes)
