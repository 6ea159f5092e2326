"""Puts values, counts and lists into the words of a message for a student."""

import re
import reprlib
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from fractions import Fraction
from numbers import Number
from typing import Any

import numpy as np

from course.exercises.library_objects import is_model

LONGEST_VALUE = 500
SHORT_REPR = reprlib.Repr()
SHORT_REPR.maxstring = 200
SHORT_REPR.maxother = LONGEST_VALUE
SHORT_REPR.maxdict = 12
SHORT_REPR.maxset = 12
ENTRIES_OF_ARRAYS = {  # by NumPy's letter for their kind
    "i": "integers",
    "u": "integers",
    "b": "booleans",
    "f": "floats",
    "c": "complex numbers",
}
MOST_ITEMS = 30
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def listed(words: Sequence[str]) -> str:
    """Returns the words joined as in "a, b and c"."""
    if not words:
        return ""
    all_but_last = ", ".join(words[:-1])
    return " and ".join(filter(None, [all_but_last, words[-1]]))


def listed_as_code(names: Iterable[str]) -> str:
    """Joins names as in "`a`, `b` and `c`"."""
    return listed([f"`{name}`" for name in names])


def with_capital(text: str) -> str:
    """Returns the text with a capital first letter. Unlike `str.capitalize`, it leaves the rest."""
    return text[:1].upper() + text[1:]


def counted(number: float, thing: str) -> str:
    """Returns a number with its noun, as in "1 row" and "2 entries"."""
    if number == 1:
        return f"1 {thing}"
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", thing)
    return f"{number:g} {stem}s"


def ordinal(position: int) -> str:
    """Returns "first" for the position 0, and so on."""
    if position < len(ORDINALS):
        return ORDINALS[position]
    number = position + 1
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def describe_contents(collection: Sequence[Any]) -> str:
    """Returns "4 values", or "4 arrays of shape (5,)" where all of them are that."""
    shapes = {item.shape if isinstance(item, np.ndarray) else None for item in collection}
    if len(shapes) == 1 and None not in shapes:
        return f"{counted(len(collection), 'array')} of shape {shapes.pop()}"
    return counted(len(collection), "value")


def describe_value(value: Any) -> str:
    """Describes a student's value, as in "the integer 3" or "a list of 4 values"."""
    if value is None:
        return "`None`"
    if isinstance(value, np.ndarray):
        entries = ENTRIES_OF_ARRAYS.get(value.dtype.kind, "objects")
        return f"an array of {entries} with shape {value.shape}"
    if isinstance(value, bool | np.bool_):
        return f"the truth value {bool(value)}"
    if isinstance(value, int | np.integer):
        return f"the integer {value}" if abs(int(value)) < 1e15 else "a very large integer"
    if isinstance(value, float | np.floating):
        rounded = float(f"{value:.6g}")
        return f"the float {rounded}"
    if isinstance(value, str):
        return "text"
    name = type(value).__name__[:40]
    if type(value) in (list, tuple):
        return f"a {name} of {describe_contents(value)}"
    if type(value) in (dict, set, range):
        return f"a {name} of {counted(len(value), 'value')}"
    if isinstance(value, type):
        return f"the class {value.__name__[:40]} itself"
    if "function" in name.lower() or "method" in name or name == "ufunc":
        return "a function that has not been called"
    article = "an" if name[0] in "AEIOUaeiou" else "a"
    noun = "model" if is_model(value) else "object"
    return f"{article} {name} {noun}"


def describe_type(value: Any) -> str:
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
    return describe_value(value).removesuffix(" object")


def number_text(number: float, digits: int) -> str:
    """Writes a number with so many significant digits, and no exponent at an everyday size."""
    if 10**digits <= abs(number) < 1e10:
        return f"{number:.0f}"
    return f"{number:.{digits}g}"


def complex_text(number: complex, digits: int) -> str:
    """Writes a number as in "1.5-2j". A part that is only a rounding error is written as 0."""
    negligible = 1e-13 * abs(number)
    real = 0.0 if abs(number.real) < negligible else float(number.real)
    imaginary = 0.0 if abs(number.imag) < negligible else float(number.imag)
    sign = "-" if imaginary < 0 else "+"
    return f"{number_text(real, digits)}{sign}{number_text(abs(imaginary), digits)}j"


def exact_text(number: int | Fraction) -> str:
    """Writes a whole number or a fraction. A long one is cut short in the middle."""
    if abs(number.numerator) + number.denominator > 10**1000:  # Python refuses far longer ones
        return "<a huge number>"
    text = str(number)
    return text if len(text) <= 60 else f"{text[:25]}...{text[-25:]}"


def array_text(array: np.ndarray, digits: int, indent: int, depth: int) -> str:
    """Writes an array, of which a large one shows only its corners. See `written`."""
    formats: Any = {
        "float_kind": lambda number: number_text(number, digits),
        "complex_kind": lambda number: complex_text(number, digits),
        "int_kind": str,
        "object": lambda item: written(item, digits, depth=depth + 1),
    }
    is_short_table = array.ndim == 2 and len(array) <= 10
    text = np.array2string(
        array,
        max_line_width=72,
        separator=", ",
        prefix=" " * indent,
        formatter=formats,
        threshold=100 if is_short_table else 40,  # so many entries are shown in full
        edgeitems=2,
    )
    return text.strip()[: 2 * LONGEST_VALUE]


def collection_text(value: list | tuple | dict, digits: int, indent: int, depth: int) -> str:
    """Writes a list, a tuple or a dict, of which a long one shows only its start. See `written`."""
    items = []
    if isinstance(value, dict):
        for key, item in list(value.items())[:MOST_ITEMS]:
            items.append(f"{key!r}: {written(item, digits, indent, depth + 1)}")
    else:
        for item in value[:MOST_ITEMS]:
            items.append(written(item, digits, indent, depth + 1))
    if len(value) > MOST_ITEMS:
        items.append("...")
    text = ", ".join(items)[:LONGEST_VALUE]

    if isinstance(value, dict):
        return "{" + text + "}"
    if isinstance(value, list):
        return f"[{text}]"
    return f"({text},)" if len(value) == 1 else f"({text})"


def graph_text(graph: Any) -> str:
    """Writes a NetworkX graph, with the attributes of each edge that has some."""
    edges: list[tuple] = []
    for start, end, attributes in graph.edges(data=True):
        edges.append((start, end, attributes) if attributes else (start, end))
    return f"<{type(graph).__name__} of {len(graph)} nodes, with edges {written(edges)}>"


def written(value: Any, digits: int = 5, indent: int = 0, depth: int = 0) -> str:
    """Returns an argument or a result as text that is short enough to read.

    Numbers get about so many significant `digits`, and further lines are indented by `indent`
    spaces. `depth` counts the collections that the value is inside.
    """
    if isinstance(value, np.ndarray | np.inexact):
        return array_text(np.asarray(value), digits, indent, depth)
    if isinstance(value, np.generic):
        value = value.item()
    kind = type(value)
    if kind in (int, Fraction):
        return exact_text(value)
    if kind in (date, datetime, timedelta):
        return str(value).removesuffix(" 00:00:00")
    if kind is complex:
        return complex_text(value, digits)
    if kind is float:
        return repr(float(f"{value:.{digits + 1}g}"))
    if kind in (list, tuple, dict) and depth < SHORT_REPR.maxlevel:
        return collection_text(value, digits, indent, depth)
    if kind is frozenset and value:  # it may stand for a set inside another
        return SHORT_REPR.repr(set(value))
    if kind.__module__.startswith("networkx.classes") and hasattr(value, "edges"):
        return graph_text(value)
    if callable(value) or kind.__repr__ is object.__repr__:  # its address would tell nothing
        name = getattr(value, "__name__", kind.__name__)
        return f"<{name[:60]}>"
    return SHORT_REPR.repr(value).replace("\n", "\n" + " " * indent)


def digits_to_tell_apart(one: Any, other: Any) -> int:
    """Returns how many significant digits make two values look different: five, or more."""
    for digits in range(4, 17):
        if written(one, digits) != written(other, digits):
            return digits + 1
    return 5


def assignment_text(name: str, value: Any, digits: int = 5) -> str:
    """Returns "name = value" as one indented line, or as several for a matrix."""
    start = f"  {name} = "
    if isinstance(value, np.generic):  # code may treat it otherwise than Python's own number
        return f"{start}np.{type(value).__name__}({written(value)})"
    return start + written(value, digits, indent=len(start))
