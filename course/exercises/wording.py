"""Values in a student's terms."""

import re
import reprlib
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from fractions import Fraction
from numbers import Number
from typing import Any

import numpy as np

from course.exercises.library_objects import is_model

LONGEST_VALUE = 500
SHORT = reprlib.Repr()
vars(SHORT).update(maxstring=200, maxother=LONGEST_VALUE, maxdict=12, maxset=12)
MOST_ITEMS = 30
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def listed(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: float, thing: str) -> str:
    """As in "1 row" and "2 entries"."""
    if number == 1:
        return f"1 {thing}"
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", thing)
    return f"{number:g} {stem}s"


def ordinal(position: int) -> str:
    """Returns "first" for the position 0, and so on."""
    if position < len(ORDINALS):
        return ORDINALS[position]
    number = position + 1
    is_teen = number % 100 // 10 == 1
    ending = "th" if is_teen else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def contents_of(collection: Sequence[Any]) -> str:
    """Returns "4 values", or "4 arrays of shape (5,)" where all of them are that."""
    shapes = {item.shape if isinstance(item, np.ndarray) else None for item in collection}
    if len(shapes) == 1 and None not in shapes:
        return f"{counted(len(collection), 'array')} of shape {shapes.pop()}"
    return counted(len(collection), "value")


def kind_of(value: Any) -> str:
    """Such as "an array of shape (3, 2)" or "a list of 4 values"."""
    if value is None:
        return "`None`"
    if isinstance(value, np.ndarray):
        entries = {"i": "integers", "u": "integers", "b": "booleans", "f": "floats"}
        entries["c"] = "complex numbers"
        return f"an array of {entries.get(value.dtype.kind, 'objects')} with shape {value.shape}"
    if isinstance(value, bool | np.bool_):
        return f"the truth value {bool(value)}"
    if isinstance(value, int | np.integer):
        return f"the integer {value}" if abs(int(value)) < 1e15 else "a very large integer"
    if isinstance(value, float | np.floating):
        return f"the float {float(f'{value:.6g}')}"
    if isinstance(value, str):
        return "text"
    name = type(value).__name__[:40]
    if type(value) in (list, tuple):
        return f"a {name} of {contents_of(value)}"
    if type(value) in (dict, set, range):
        return f"a {name} of {counted(len(value), 'value')}"
    if isinstance(value, type):
        return f"the class {value.__name__[:40]} itself"
    if "function" in name.lower() or "method" in name or name == "ufunc":
        return "a function that has not been called"
    article = "an" if name[0] in "AEIOUaeiou" else "a"
    return f"{article} {name} {'model' if is_model(value) else 'object'}"


def general_kind_of(value: Any) -> str:
    """Says what kind of thing a right result is, without giving any of it away."""
    if isinstance(value, bool | np.bool_):
        return "`True` or `False`"
    if isinstance(value, Number):
        return "one number"
    if isinstance(value, np.ndarray):
        return "an array"
    if isinstance(value, tuple):
        return f"a tuple of {counted(len(value), 'value')}"
    if isinstance(value, list | dict | set):
        return f"a {type(value).__name__}"
    return kind_of(value).removesuffix(" object")


def number_text(number: float, digits: int) -> str:
    """With so many significant digits, and no exponent for a number of everyday size."""
    return f"{number:.0f}" if 10**digits <= abs(number) < 1e10 else f"{number:.{digits}g}"


def complex_text(number: complex, digits: int) -> str:
    """As in "1.5-2j". A part that is only what rounding leaves of the other is written as 0."""
    dust = 1e-13 * abs(number)
    real, imaginary = (0 if abs(part) < dust else part for part in (number.real, number.imag))
    number = complex(real, imaginary)
    sign = "-" if number.imag < 0 else "+"
    return f"{number_text(number.real, digits)}{sign}{number_text(abs(number.imag), digits)}j"


def exact_text(number: Any) -> str:
    """A whole number or a fraction, of which a huge one is cut short."""
    if abs(getattr(number, "numerator", 0)) + getattr(number, "denominator", 0) > 10**1000:
        return "<a huge number>"
    text = str(number)
    return text if len(text) <= 60 else f"{text[:25]}...{text[-25:]}"


def written(value: Any, digits: int = 5, indent: int = 0, depth: int = 0) -> str:
    """An argument or a result, short enough to read."""
    if isinstance(value, np.ndarray | np.inexact):
        formats = {
            "float_kind": lambda number: number_text(number, digits),
            "complex_kind": lambda number: complex_text(number, digits),
            "int_kind": str,
            "object": lambda item: written(item, digits, depth=depth + 1),
        }
        most = 100 if np.ndim(value) == 2 and len(np.asarray(value)) <= 10 else 40  # shown in full
        options: dict[str, Any] = {"formatter": formats, "threshold": most, "edgeitems": 2}
        text = np.array2string(
            np.asarray(value), 72, separator=", ", prefix=" " * indent, **options
        )
        return text.strip()[: 2 * LONGEST_VALUE]
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) in (int, Fraction):
        return exact_text(value)
    if type(value) in (date, datetime, timedelta):
        return str(value).removesuffix(" 00:00:00")
    if type(value) is complex:
        return complex_text(value, digits)
    if type(value) is float:
        return repr(float(f"{value:.{digits + 1}g}"))
    if type(value) in (list, tuple) and depth < SHORT.maxlevel:
        items = [written(item, digits, indent, depth + 1) for item in value[:MOST_ITEMS]]
        text = ", ".join(items + ["..."] * (len(value) > MOST_ITEMS))[:LONGEST_VALUE]
        if type(value) is list:
            return f"[{text}]"
        return f"({text},)" if len(value) == 1 else f"({text})"
    if type(value) is frozenset and value:  # it may stand for a set inside another
        return SHORT.repr(set(value))
    if type(value) is dict and depth < SHORT.maxlevel:
        pairs = list(value.items())[:MOST_ITEMS]
        items = [f"{key!r}: {written(item, digits, indent, depth + 1)}" for key, item in pairs]
        return f"{{{', '.join(items + ['...'] * (len(value) > MOST_ITEMS))[:LONGEST_VALUE]}}}"
    if type(value).__module__.startswith("networkx.classes") and hasattr(value, "edges"):
        edges = [edge if edge[2] else edge[:2] for edge in value.edges(data=True)]
        return f"<{type(value).__name__} of {len(value)} nodes, with edges {written(edges)}>"
    if callable(value) or type(value).__repr__ is object.__repr__:  # its address would tell nothing
        return f"<{getattr(value, '__name__', type(value).__name__)[:60]}>"
    return SHORT.repr(value).replace("\n", "\n" + " " * indent)


def digits_to_tell_apart(one: Any, other: Any) -> int:
    """Returns how many significant digits make two values look different: five, or more."""
    for digits in range(4, 17):
        if written(one, digits) != written(other, digits):
            return digits + 1
    return 5


def assignment(name: str, value: Any, digits: int = 5) -> str:
    """One indented line, or several for a matrix."""
    start = f"  {name} = "
    if isinstance(value, np.generic):  # code may treat it otherwise than Python's own number
        return f"{start}np.{type(value).__name__}({written(value)})"
    return start + written(value, digits, indent=len(start))
