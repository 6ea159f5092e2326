"""Turn whatever an answer returned into a plain value, so that all valid answers look the same.

A plain value is None, text, an array of numbers, or a list, set or dict of plain values. A table,
a plot or any other object becomes a dict whose `KIND` entry says what it was.
"""

import contextlib
import itertools
import sys
from collections.abc import Collection, Iterator, Mapping, Set
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from course.exercises.reach import is_library
from course.exercises.spec import Calling, Parts

KIND = "__kind__"
TABLE, SERIES, PLOT = "DataFrame", "Series", "plot"
DEEPEST = 8
MOST_ITEMS = 1_000_000
MOST_SPARE_VALUES = 2


def numbers_in(value: Any) -> np.ndarray:
    """`value` as an array of floats or truth values. Raises if it is anything else."""
    array = np.asarray(value)
    if array.dtype.kind == "b":
        return array.copy()
    if array.dtype.kind == "O" and all(isinstance(item, Real | Decimal) for item in array.flat):
        return array.astype(float)
    if array.dtype.kind not in "iuf":
        raise TypeError("not real numbers")
    return array.astype(float)


def as_numbers(value: Any) -> np.ndarray:
    """For readers: `value` as an array of floats, with NaN for anything that is not finite."""
    array = numbers_in(value).astype(float)
    return np.where(np.isfinite(array), array, np.nan)


def label(value: Any) -> Any:
    """A key, a member of a set or a table's label, made of Python's own types."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, tuple):
        return tuple(label(item) for item in value)
    if isinstance(value, frozenset):
        return frozenset(label(item) for item in value)
    if value is None or (type(value) in (bool, int, float, str) and value == value):
        return value
    return str(value)


def is_a(value: Any, module: str, name: str) -> bool:
    """Whether the value is of this class of a library, which is not loaded for the purpose."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def entries_of(series: Any) -> list[Any]:
    """The values of a pandas Series, with NaN for every kind of missing one."""
    return series.astype(object).where(series.notna(), np.nan).tolist()


def plot_fields(axes: Any) -> dict[str, Any]:
    """What a reader sees in a Matplotlib Axes. What is not there is left out."""
    legend = axes.get_legend()
    bars = [patch for patch in axes.patches if hasattr(patch, "get_height")]
    fields = {
        "lines": sorted(np.asarray(line.get_xydata()).tolist() for line in axes.lines),
        "points": sorted(np.asarray(dots.get_offsets()).tolist() for dots in axes.collections),
        "bars": [[*bar.get_center(), bar.get_height()] for bar in bars],
        "images": [image.get_array() for image in axes.images],
        "x label": axes.get_xlabel(),
        "y label": axes.get_ylabel(),
        "title": axes.get_title(),
        "legend": {text.get_text() for text in legend.get_texts()} if legend else None,
        "x scale": axes.get_xscale().replace("linear", ""),
        "y scale": axes.get_yscale().replace("linear", ""),
    }
    return {name: value for name, value in fields.items() if value}


def estimator_fields(model: Any, arguments: tuple) -> dict[str, Any]:
    """What a scikit-learn model has learned and predicts. Before it is fitted, its settings."""
    fields = {}
    for name, value in vars(model).items():
        is_learned = name.endswith("_") and not name.startswith("_") and name != "n_iter_"
        if is_learned and isinstance(value, np.ndarray | float):
            fields[name] = value
    for table in arguments:
        with contextlib.suppress(Exception):  # most arguments are no table of features
            fields["predictions"] = model.predict(table)
            break
    return fields or model.get_params(deep=False)


def object_fields(value: Any, arguments: tuple) -> dict[str, Any]:
    """What tells this object from another of its class."""
    if is_a(value, "sklearn.base", "BaseEstimator"):
        return estimator_fields(value, arguments)
    if is_library(type(value).__module__) or isinstance(value, type):
        return {"text": str(value)}
    fields = {}
    for name in dir(value):
        with contextlib.suppress(Exception):  # a property may raise
            if not name.startswith("_") and not callable(attribute := getattr(value, name)):
                fields[name] = attribute
    return fields


def plain(value: Any, arguments: tuple = (), depth: int = 0) -> Any:
    """The plain form of a result for these arguments. Raises if it is too large or too deep."""

    def inner(item: Any) -> Any:
        return plain(item, arguments, depth + 1)

    if value is None:
        return None
    if isinstance(value, str):
        return str(value)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if depth > DEEPEST or (isinstance(value, Collection) and len(value) > MOST_ITEMS):
        raise ValueError("The result is too large to compare.")
    if is_a(value, "pandas", TABLE):
        columns = [inner(entries_of(column)) for _, column in value.items()]
        rows, names = list(map(label, value.index)), list(map(label, value.columns))
        return {KIND: TABLE, "rows": rows, "columns": names, "values": columns}
    if is_a(value, "pandas", SERIES):
        rows = list(map(label, value.index))
        return {KIND: SERIES, "rows": rows, "columns": [None], "values": [inner(entries_of(value))]}
    if is_a(value, "matplotlib.figure", "Figure"):
        return inner(value.axes[0] if len(value.axes) == 1 else value.axes)
    if is_a(value, "matplotlib.axes", "Axes"):
        return inner({KIND: PLOT} | plot_fields(value))
    if isinstance(value, Mapping):
        return {label(key): inner(item) for key, item in value.items()}
    if isinstance(value, Set):
        return {label(item) for item in value}
    holds_tables = isinstance(value, list | tuple) and any(hasattr(v, "iloc") for v in value[:9])
    if not holds_tables and not is_a(value, "sklearn.base", "BaseEstimator"):
        with contextlib.suppress(TypeError, ValueError):
            return numbers_in(value)
    if isinstance(value, Collection) and is_library(type(value).__module__):
        return [inner(item) for item in value]
    return inner({KIND: type(value).__name__} | object_fields(value, arguments))


def arrays_in(value: Any) -> Iterator[np.ndarray]:
    """The arrays at any depth of a plain value."""
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from arrays_in(item)


def read_result(result: Any, arguments: tuple, calling: Calling) -> Parts:
    """A plain value for each of the exercise's parts. Raises if the result is of the wrong kind."""
    if calling.reader:
        found = calling.reader(result, *arguments)
        return [plain(found[part], arguments) for part in calling.parts]
    if len(calling.parts) == 1:
        return [plain(result, arguments)]
    if not isinstance(result, tuple | list | np.ndarray) or len(result) != len(calling.parts):
        raise TypeError("too many values, or too few")
    return [plain(item, arguments) for item in result]


def spare_readings(result: Any, arguments: tuple, calling: Calling) -> list[Parts]:
    """For a tuple with a value or two more than was asked for: each way to leave those out."""
    wanted = 1 if calling.reader else len(calling.parts)
    if not isinstance(result, tuple) or not wanted <= len(result) <= wanted + MOST_SPARE_VALUES:
        return []
    if len(result) == wanted > 1:
        return []
    readings = []
    for items in itertools.combinations(result, wanted):
        with contextlib.suppress(Exception):  # a reader refuses the wrong item
            readings.append(read_result(items if wanted > 1 else items[0], arguments, calling))
    return readings
