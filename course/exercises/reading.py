"""Turns what an answer returned into a *reading*, in which all valid answers look the same.

A reading is None, text, bytes, a date or time, an array of numbers, a list, set or dict of
readings, or one of the four records below. Keys, members of sets and tables' labels are *frozen*:
`freeze` has made them hashable. Readings are what is compared, and what leaves a student's process.
"""

import array
import contextlib
import itertools
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Complex, Integral, Rational, Real
from pathlib import PurePath
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from course.exercises.library_objects import (
    is_fitted,
    is_library_instance,
    is_model,
    model_fields,
    model_kind,
    simplified,
)
from course.exercises.plots import plot_fields
from course.exercises.reach import is_library
from course.exercises.spec import Calling, Parts

PLOT = "plot"
DEEPEST = 60
MOST_ITEMS = 1_000_000
MOST_EXTRA_VALUES = 2
USUAL_TYPES: dict[type, type] = {np.longdouble: float, np.clongdouble: complex}
LARGEST_WHOLE_FLOAT = 10**13  # a larger whole number would not stay exact beside a float


@dataclass
class Table:
    """Is the reading of a pandas DataFrame or Series. `values` has a reading for each column."""

    rows: list[Any]
    columns: list[Any]
    values: list[Any]
    is_series: bool = False
    is_numbered: bool = False  # its row labels only say where each row once stood

    @property
    def kind(self) -> str:
        """Returns the name of the table's type in pandas."""
        return "Series" if self.is_series else "DataFrame"


@dataclass
class Record:
    """Is the reading of a plot, or of an object whose class is from the notebook."""

    kind: str  # PLOT, or the name of the class
    fields: dict[str, Any]  # what the plot shows, or the object's public attributes


@dataclass
class Model:
    """Is the reading of a scikit-learn estimator, with any that it is built from."""

    kind: str  # as in "Pipeline(StandardScaler, Ridge)"
    is_fitted: bool
    settings: dict[str, Any]  # those that are not the defaults
    learned: dict[str, Any]  # the numbers that fitting has left in it
    outputs: dict[str, Any]  # what its methods give for an argument of the answer's
    new_outputs: dict[str, Any]  # the same for rows that are not in that argument

    @property
    def has_weights(self) -> bool:
        """Says whether `learned` holds what the last step has learned. For a tree it does not."""
        last_step = ""
        if "(" in self.kind:
            last_step = self.kind.rstrip(")").rpartition(" ")[2]
        names = [name for name in self.learned if name.startswith(last_step)]
        return any(not name.endswith(("classes_", "rows")) for name in names)

    @property
    def behaviour(self) -> list[dict[str, Any]]:
        """Returns the fields that show what the model does: its outputs, or else its weights."""
        if self.outputs:
            return [self.outputs, self.new_outputs]
        return [self.learned]


@dataclass(frozen=True)
class Unknown:
    """Is the reading of something that cannot be compared."""

    kind: str
    may_be_right: bool = True  # False for a function or a module, which is certainly no result


RECORDS = (Table, Record, Model, Unknown)


class TooLarge(Exception):
    """Is raised if a result has too many items, or is nested too deeply, to be compared."""


def as_numbers(value: Any) -> np.ndarray:
    """Returns the value as an array of floats, with NaN for anything that is not finite.

    It is for authors' readers, and raises TypeError or ValueError unless given real numbers.
    """
    numbers = np.asarray(value)
    is_real = numbers.dtype.kind in "biuf"
    if not is_real and not all(isinstance(item, Real | Decimal) for item in numbers.flat):
        raise TypeError("not real numbers")
    numbers = numbers.astype(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def number_reading(number: Any) -> np.ndarray:
    """Returns one number as an array. Exact numbers that NumPy has no type for stay objects."""
    if isinstance(number, bool):
        return np.array(number)
    if isinstance(number, Integral):
        fits_numpy = abs(int(number)) < 2**63
        return np.array(int(number), np.int64 if fits_numpy else object)
    if isinstance(number, Rational):
        return np.array(Fraction(int(number.numerator), int(number.denominator)), object)
    if isinstance(number, Decimal) and number.is_finite() and abs(number.adjusted()) < 10_000:
        return np.array(Fraction(number), object)
    if isinstance(number, Real | Decimal):
        return np.array(float(number))
    return np.array(complex(number))


def would_lose_digits_as_float(array: np.ndarray) -> bool:
    """Says whether an array has exact numbers that would not stay exact beside floats."""
    if array.dtype.kind == "O":
        return True
    return array.dtype.kind == "i" and bool((abs(array) >= LARGEST_WHOLE_FLOAT).any())


def as_one_array(items: list[Any]) -> Any:
    """Returns these readings as one array, if they are numbers of one shape and nothing is lost.

    Otherwise it returns the list as it is.
    """
    if not items:
        return np.zeros(0)
    if not all(isinstance(item, np.ndarray) and item.shape == items[0].shape for item in items):
        return items
    kinds = {item.dtype.kind for item in items}
    if "b" in kinds and len(kinds) > 1:  # a message would show True as 1
        return items
    mixes_floats_and_exact = kinds & {"f", "c"} and kinds & {"i", "O"}
    if mixes_floats_and_exact and any(map(would_lose_digits_as_float, items)):
        return items
    return np.stack(items)


def freeze(reading: Any) -> Any:
    """Returns a reading in a form that can be hashed, with None for every missing number."""
    if isinstance(reading, np.ndarray):
        reading = reading.tolist()
    if isinstance(reading, list):
        return tuple(freeze(item) for item in reading)
    if isinstance(reading, set):
        return frozenset(reading)
    if isinstance(reading, dict):
        return tuple((key, freeze(reading[key])) for key in sorted(reading, key=repr))
    if isinstance(reading, Record):
        return reading.kind, *freeze(reading.fields)
    if isinstance(reading, Table | Model):
        return reading.kind, *freeze(vars(reading))
    if isinstance(reading, datetime) and reading.tzinfo:  # its zone counts too
        return reading.isoformat(" ")
    is_nan = reading != reading
    return None if is_nan else reading


def is_code_object(value: Any) -> bool:
    """Says whether a value is a function, a class or a module."""
    if isinstance(value, type | ModuleType | np.ufunc) or hasattr(value, "__code__"):
        return True
    return "function" in type(value).__name__.lower()


class ResultReader:
    """Reads one result. A fitted model is tried on the `arguments` that it was made from."""

    def __init__(self, arguments: tuple) -> None:
        self.arguments = arguments
        self.items_read = 0
        self.ancestors: list[int] = []  # the ids of the values that are being read

    def read(self, value: Any) -> Any:
        """Returns the value's reading. Raises TooLarge."""
        if value is None or type(value) is str:
            return value
        if id(value) in self.ancestors:  # as with the parent of a tree's node
            steps = len(self.ancestors) - self.ancestors.index(id(value))
            return f"<the object {steps} steps up>"
        self.items_read += 1
        if self.items_read > MOST_ITEMS or len(self.ancestors) > DEEPEST:
            raise TooLarge
        self.ancestors.append(id(value))
        try:
            return self._read(value)
        finally:
            self.ancestors.pop()

    def label(self, value: Any) -> Any:
        """Returns a key, a member of a set or a table's label, frozen."""
        return value if type(value) in (str, int) else freeze(self.read(value))

    def _read(self, value: Any) -> Any:
        """Returns the reading of a value, in the way that its type calls for."""
        if isinstance(value, np.ndarray | np.generic):
            return self._array(value)
        if isinstance(value, Complex | Decimal):
            return number_reading(value)
        if isinstance(value, str):
            return str.__str__(value)  # plain text, whatever a subclass has overridden
        if isinstance(value, bytes | bytearray):
            return bytes(value)
        if isinstance(value, list | tuple):
            return self._sequence(value)
        if isinstance(value, Mapping):
            return {self.label(key): self.read(item) for key, item in value.items()}
        if isinstance(value, Set):
            return {self.label(member) for member in value}
        if isinstance(value, Enum):
            return f"{type(value).__name__}.{value.name}"
        if is_model(value):
            return self._model(value)
        if is_library(type(value).__module__):
            return self._library_value(value)
        return self._object(value)

    def _array(self, value: Any) -> Any:
        """Reads a NumPy array or scalar. Masked entries become NaN."""
        if isinstance(value, np.ma.MaskedArray) and value.mask.any():
            value = np.where(value.mask, np.nan, value.data.astype(object))
        numbers = np.asarray(value)
        kind = numbers.dtype.kind
        if numbers.size > MOST_ITEMS * 10:
            raise TooLarge
        if kind in "bfc":
            return numbers.astype(USUAL_TYPES.get(numbers.dtype.type, numbers.dtype.type))
        if kind in "iu" and numbers.max(initial=0) < 2**63:
            return numbers.astype(np.int64)
        if kind in "mM":  # finer units would turn into plain integers
            numbers = numbers.astype(f"{kind}8[us]")
        return self.read(numbers.tolist())

    def _sequence(self, items: Sequence[Any]) -> Any:
        """Reads a list or a tuple, which becomes an array if it is all numbers."""
        if len(items) > MOST_ITEMS:
            raise TooLarge
        types = set(map(type, items))
        if types in ({float}, {np.float64}, {bool}, {int}):  # the usual case, and far quicker
            with contextlib.suppress(OverflowError):
                return np.array(items, np.int64 if types == {int} else None)
        return as_one_array([self.read(item) for item in items])

    def _library_value(self, value: Any) -> Any:
        """Reads an object of one of Python's classes, or of an installed library's."""
        is_frame = is_library_instance(value, "pandas", "DataFrame")
        if is_frame or is_library_instance(value, "pandas", "Series"):
            return self._table(value)
        simpler = simplified(value)
        if simpler is not value:
            return self.read(simpler)
        if is_library_instance(value, "matplotlib.axes", "Axes"):
            return Record(PLOT, self.read(plot_fields(value)))
        if isinstance(value, datetime | time | timedelta):
            return value
        if isinstance(value, date):  # so that a day equals its midnight, as it does in NumPy
            return datetime.combine(value, time())
        if isinstance(value, PurePath):
            return value.as_posix()
        if isinstance(value, SimpleNamespace):
            return self._object(value)
        if isinstance(value, Sequence | ValuesView | Iterator | array.array):
            return self._sequence(list(itertools.islice(value, MOST_ITEMS + 1)))
        if is_code_object(value):
            return Unknown(type(value).__name__, may_be_right=False)
        if hasattr(type(value), "__array__"):
            return self._array(np.asarray(value))
        return Unknown(type(value).__name__)

    def _table(self, table: Any) -> Table:
        """Reads a DataFrame or a Series."""
        rows = [self.label(row) for row in table.index]
        is_unnamed = table.index.name is None
        if table.ndim == 1:  # whose whole numbers may well be what it counts
            is_numbered = is_unnamed and is_library_instance(table.index, "pandas", "RangeIndex")
            return Table(
                rows, [None], [self._column(table)], is_series=True, is_numbered=is_numbered
            )
        columns = [self.label(name) for name in table.columns]
        values = [self._column(column) for _, column in table.items()]
        is_numbered = is_unnamed and table.index.dtype.kind in "iu"
        return Table(rows, columns, values, is_series=False, is_numbered=is_numbered)

    def _column(self, series: Any) -> Any:
        """Reads a Series' values, with NaN for every kind of missing one."""
        if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biufc":
            return self.read(series.to_numpy())
        return self.read(series.astype(object).where(series.notna(), np.nan).tolist())

    def _model(self, model: Any) -> Model:
        """Reads a scikit-learn estimator."""
        fields = model_fields(model, self.arguments)
        read = {name: self.read(value) for name, value in fields.items()}
        return Model(model_kind(model), is_fitted(model), **read)

    def _object(self, value: Any) -> Record:
        """Reads the public attributes of an object, other than its methods."""
        attributes = {}
        for name in dir(value):
            if name.startswith("_"):
                continue
            with contextlib.suppress(Exception):  # a property may raise
                attributes[name] = getattr(value, name)
        fields = {name: self.read(item) for name, item in attributes.items() if not callable(item)}
        return Record(type(value).__name__, fields)


def read_value(value: Any, arguments: tuple = ()) -> Any:
    """Returns the reading of a result that was given for these arguments."""
    try:
        return ResultReader(arguments).read(value)
    except (TooLarge, RecursionError):
        return Unknown(f"{type(value).__name__} that is too large")


def pieces_of(reading: Any) -> Iterator[Any]:
    """Yields a reading and every reading or label inside it, at any depth."""
    yield reading
    inner: Any = ()
    if isinstance(reading, list | tuple | set | frozenset):
        inner = reading
    elif isinstance(reading, dict):
        inner = [*reading.values(), *reading]
    elif isinstance(reading, Table):
        inner = [reading.values, reading.rows, reading.columns]
    elif isinstance(reading, Record):
        inner = [reading.fields]
    elif isinstance(reading, Model):
        inner = reading.behaviour
    for item in inner:
        yield from pieces_of(item)


def arrays_in(reading: Any) -> list[np.ndarray]:
    """Returns the arrays at any depth of a reading."""
    return [piece for piece in pieces_of(reading) if isinstance(piece, np.ndarray)]


def read_result(result: Any, arguments: tuple, calling: Calling) -> Parts:
    """Returns a reading for each of the exercise's parts. Raises if the result lacks one."""
    if calling.reader:
        found = calling.reader(result, *arguments)
        return [read_value(found[part], arguments) for part in calling.parts]
    if len(calling.parts) == 1:
        return [read_value(result, arguments)]
    if not isinstance(result, tuple | list | np.ndarray) or len(result) != len(calling.parts):
        raise TypeError("too many values, or too few")
    return [read_value(item, arguments) for item in result]


def readings_without_extra_values(result: Any, arguments: tuple, calling: Calling) -> list[Parts]:
    """Reads a tuple that has a value or two more than was asked for, once for each choice of them.

    An answer that returns such extra values earns some of the points if one choice is right.
    """
    if not isinstance(result, tuple):
        return []
    wanted = 1 if calling.reader else len(calling.parts)
    extra = len(result) - wanted
    if not 0 <= extra <= MOST_EXTRA_VALUES:
        return []
    if extra == 0 and wanted > 1:  # whereas a single value in a tuple still has to be unwrapped
        return []
    readings = []
    for items in itertools.combinations(result, wanted):
        chosen = items if wanted > 1 else items[0]
        with contextlib.suppress(Exception):  # a reader refuses the wrong item
            readings.append(read_result(chosen, arguments, calling))
    return readings
