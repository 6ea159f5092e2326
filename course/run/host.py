"""The student's process: it runs cells and answers the grader's requests, one line of JSON each."""

import base64
import errno
import json
import operator
import pickle
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, BinaryIO

import numpy as np

from course.exercises import remote
from course.run.cells import CellRunner
from course.run.lending import Link, Message
from course.run.origins import ORIGINAL_BUILTINS
from course.run.refusals import other_version_behind, refusal_behind, watch_for_refusals
from course.run.seeding import seed_random
from course.run.shell import Shell
from course.run.wire import decode, encode, send_line

__builtins__ = ORIGINAL_BUILTINS
BUILT_IN: dict[str, Callable[..., Any]] = {
    "getattr": getattr,
    "setattr": setattr,
    "len": len,
    "iter": iter,
    "next": next,
    "bool": bool,
    "float": float,
    "int": int,
    "str": str,
    "array": np.asarray,
    "isinstance": isinstance,
}
LONGEST_MESSAGE, MOST_ERRORS = 500, 20


def describe(error: BaseException) -> dict[str, Any]:
    """The exception as the fields of `Raised`."""
    kinds = [kind.__name__ for kind in type(error).__mro__]
    if isinstance(error, OSError) and error.errno == errno.ENOMEM:
        kinds.insert(0, "MemoryError")
    module = error.name if isinstance(error, ModuleNotFoundError) else None
    try:
        message = str(error)[:LONGEST_MESSAGE]
    except Exception:  # a student's exception class may have a faulty `__str__`
        message = ""
    return {"kinds": kinds, "message": message, "module": module or ""}


class Host:
    """Answers on `writer`. A request names a method, which gives fields of the `Reply`."""

    def __init__(self, shell: Shell, writer: BinaryIO, output_characters: int) -> None:
        self.shell, self.writer = shell, writer
        self.cells = cells = CellRunner(shell, output_characters, self.announce, self.fail)
        self.run_cell, self.run_test = cells.run_cell, cells.run_test
        self.start_guard = cells.start_guard
        self.objects: list[object] = []
        self.numbers: dict[int, int] = {}
        self.errors: list[dict[str, Any]] = []

    def send(self, **message: object) -> None:
        """Writes one message to the grader."""
        send_line(self.writer, message)

    def announce(self, statement: int) -> None:
        """Tells the grader which statement to blame if this process hangs or ends."""
        if statement:  # the first goes without saying
            self.send(statement=statement)

    def fail(self, error: BaseException) -> None:
        """Adds an exception to the reply in hand."""
        self.errors.append(describe(error))
        self.note_refusal(error)

    def note_refusal(self, error: BaseException) -> None:
        """Tells the grader if this exception is its doing."""
        if deed := refusal_behind(error) or other_version_behind(error, self.shell.namespace):
            self.shell.refused.append(deed)

    def refer(self, value: object) -> int:
        """The number by which the grader's stand-in for this object knows it."""
        if id(value) not in self.numbers:
            self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
        return self.numbers[id(value)]

    def serve(self, reader: BinaryIO) -> None:
        """Answers requests until the grader hangs up."""
        self.reader = reader
        seed_random()
        watch_for_refusals(self.shell.refused)
        sys.stdout, sys.stderr = self.cells.stdout, self.cells.stderr
        self.send(ready=True)
        for line in reader:
            token, action, arguments = json.loads(line)
            reply, self.errors = {}, []
            try:
                reply = getattr(self, action)(*arguments)
            except BaseException as error:
                self.fail(error)
            refused = list(dict.fromkeys(self.shell.refused))[:MOST_ERRORS]
            self.shell.refused.clear()
            printed, errors = self.cells.stdout.take(), self.errors[:MOST_ERRORS]
            self.send(token=token, printed=printed, errors=errors, refused=refused, **reply)

    def converse(self, message: Message) -> Message:
        """Sends a message to the other end of a `Link`, through the grader, and gives its reply."""
        self.send(message=message)
        return json.loads(self.reader.readline())

    def lend(self, names: list[str]) -> None:
        """In the model's process: serves these answers until the process is ended."""
        Link(self.converse, {name: self.shell.namespace[name] for name in names}).serve()

    def run_exercise(
        self, task: str, expression: str, pickled: str, borrowed: list[str]
    ) -> dict[str, Any]:
        """Runs a task of `course.exercises.remote` on the answer that `expression` gives.

        The `borrowed` names are replaced by the model's for good, so the process must end next.
        """
        arguments, link = pickle.loads(base64.b64decode(pickled)), Link(self.converse)
        for name in borrowed:
            self.shell.namespace[name] = link.ask("answer", name)
        try:
            answer = eval(expression, self.shell.namespace)
        except NameError:
            answer = None
        value, errors = getattr(remote, task)(answer, *arguments)
        for error in errors:
            self.note_refusal(error)
        return {"value": encode(value, self.refer)}

    def look_up(self, name: str) -> dict[str, Any]:
        """The value of one of the student's variables, for a test that runs in the grader."""
        value = self.shell.namespace.get(name)
        # A test must not compute with the student's `np`.
        if name not in self.shell.namespace or isinstance(value, ModuleType):
            raise NameError(f"name '{name}' is not defined")
        return {"value": encode(value, self.refer)}

    def apply(self, operation: str, encoded: Any) -> dict[str, Any]:
        """Does for a stand-in what was done to it. Gives the arguments too if that changed them."""
        arguments, keywords = decode(encoded, self.objects.__getitem__)
        function = BUILT_IN.get(operation) or getattr(operator, operation)
        value = function(*arguments, **keywords)
        after = encode((arguments, keywords), self.refer)
        changed = json.dumps(after) != json.dumps(encoded)
        return {"value": encode(value, self.refer), "arguments": after if changed else None}
