"""Mistakes that an author declares as changes to the text of the reference. Staff only.

Unlike two functions that each make a mistake, two changes to different places can be combined.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple


class Edit(NamedTuple):
    """Every `old` in the reference's code becomes `new`."""

    old: str
    new: str


def edit(old: str, *new: str) -> list[Edit]:
    """For `Mistake`: a way of making it for each `new` text that may stand in place of `old`."""
    return [Edit(old, text) for text in new]


@cache
def code_of(reference: Callable[..., Any]) -> str:
    """The text of the reference function or class."""
    return textwrap.dedent(inspect.getsource(reference))


def spans_of(change: Edit, code: str) -> list[tuple[int, int, str]]:
    """Where the edit applies, with its new text. Raises ValueError if that is nowhere."""
    places = re.finditer(re.escape(change.old), code)
    spans = [(place.start(), place.end(), change.new) for place in places]
    if not spans:
        raise ValueError(f"An edit replaces {change.old!r}, which is not in the reference's code.")
    return spans


def edited(reference: Callable[..., Any], changes: Sequence[Edit]) -> Callable[..., Any] | None:
    """The reference with these edits made. None if two of them touch the same text."""
    code = code_of(reference)
    spans = sorted(span for change in changes for span in spans_of(change, code))
    free_until = len(code)
    for start, end, new in reversed(spans):
        if end > free_until:
            return None
        code = code[:start] + new + code[end:]
        free_until = start
    names = dict(getattr(reference, "__globals__", None) or vars(inspect.getmodule(reference)))
    exec(compile(code, f"<{reference.__name__}, edited>", "exec"), names)
    return names[reference.__name__]


def parameters_read(reference: Callable[..., Any]) -> list[int]:
    """The positions of the parameters that the reference's code reads."""
    try:
        tree = ast.parse(code_of(reference))
    except (OSError, TypeError, SyntaxError):  # it was not written in a file
        return []
    read = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    parameters = inspect.signature(reference).parameters
    return [place for place, name in enumerate(parameters) if name in read]
