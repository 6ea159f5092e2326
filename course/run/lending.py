"""Lending the model's answer to an earlier exercise to a student's process, without its code.

The model answers run in a confined process of their own, and the grader passes messages between
the two. Plain data and tables are copied. A function or an object stays where it is.
"""

import builtins
import sys
from collections.abc import Callable
from types import MethodType
from typing import Any

from course.exercises.reading import is_a
from course.run.wire import decode, encode

Message = list[Any]
CANNOT = "cannot"  # the grader looks out for this one


class CannotLend(Exception):
    """The model's answer gave something through which its code could be reached."""


class Borrowed:
    """A function or an object of the other process. Only its public attributes can be had."""

    def __init__(self, link: "Link", number: int) -> None:
        vars(self).update(_link=link, _number=number)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._link.ask("call", self, arguments, keywords)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._link.ask("get", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._link.ask("set", self, name, value)


def is_lendable(value: Any) -> bool:
    """Whether this is the notebook's own function, class or object, a model, or a method of one."""
    if isinstance(value, MethodType):
        value = value.__self__
    is_model = is_a(value, "sklearn.base", "BaseEstimator")
    return is_model or getattr(value, "__module__", "") == "__main__"


class Link:
    """One end. `converse` sends a message and gives the next one from the other end.

    The lender's end has the `answers` that may be asked for, by name.
    """

    def __init__(
        self, converse: Callable[[Message], Message], answers: dict[str, Any] | None = None
    ) -> None:
        self.converse, self.answers = converse, answers
        self.own: list[Any] = []

    def ask(self, *request: Any) -> Any:
        """Has the other end do something, which may in turn call a function of this end."""
        kind, content = self.converse(["ask", encode(request, self._refer)])
        while kind == "ask":
            kind, content = self.converse(self._reply_to(content))
        if kind == "result":
            return decode(content, self._resolve)
        name, text = content
        error = getattr(builtins, name, None)
        is_usual = isinstance(error, type) and issubclass(error, Exception)
        raise (error if error and is_usual else RuntimeError)(text)

    def serve(self) -> None:
        """Replies to the other end until this process is ended."""
        reply: Message = ["result", None]
        while True:
            _, content = self.converse(reply)
            reply = self._reply_to(content)

    def _reply_to(self, content: Any) -> Message:
        try:
            return ["result", encode(self._do(decode(content, self._resolve)), self._refer)]
        except CannotLend:
            return [CANNOT, ["RuntimeError", "the result cannot be passed on"]]
        except Exception as error:
            return ["error", [type(error).__name__, str(error)[:300]]]

    def _do(self, request: tuple) -> Any:
        action, target, *rest = request
        if action == "answer" and self.answers:
            return self.answers[target]
        if not any(target is own for own in self.own):
            raise TypeError("not an object that was lent")
        if action == "call":
            return target(*rest[0], **rest[1])
        if rest[0].startswith("_"):
            raise AttributeError(rest[0])
        return getattr(target, *rest) if action == "get" else setattr(target, *rest)

    def _refer(self, value: Any) -> Any:
        if isinstance(value, Borrowed):
            return ["yours", value._number]
        if is_a(value, "pandas", "Series"):
            return ["series", encode(value.to_frame().to_dict("tight"), self._refer)]
        if is_a(value, "pandas", "DataFrame"):
            return ["table", encode(value.to_dict("tight"), self._refer)]
        if self.answers is not None and not is_lendable(value):
            raise CannotLend
        self.own.append(value)
        return ["mine", len(self.own) - 1]

    def _resolve(self, reference: Any) -> Any:
        kind, content = reference
        if kind == "mine":
            return Borrowed(self, content)
        if kind == "yours":
            return self.own[content]
        table = sys.modules["pandas"].DataFrame.from_dict(decode(content, self._resolve), "tight")
        return table if kind == "table" else table.iloc[:, 0]
