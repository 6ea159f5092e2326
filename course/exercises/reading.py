"""Turns whatever an answer returned into a *reading*, in which all valid answers look the same.

A reading is None, text, bytes, a date or time, an array of numbers, a list, set or dict of
readings, or one of the four records below. Keys, members of sets and tables' labels are `frozen`.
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
    is_a,
    is_fitted,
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
MOST_SPARE_VALUES = 2
USUAL_TYPES: dict[type, type] = {np.longdouble: float, np.clongdouble: complex}
LARGEST_WHOLE_FLOAT = 10**13  # a larger whole number would not stay exact beside a float


@dataclass
class Table:
    """A pandas DataFrame or Series. `values` has a reading for each column."""

    rows: list[Any]
    columns: list[Any]
    values: list[Any]
    is_series: bool = False
    is_numbered: bool = False  # its row labels only say where each row once stood

    @property
    def kind(self) -> str:
        """The name of its type."""
        return "Series" if self.is_series else "DataFrame"


@dataclass
class Record:
    """A plot, or an object of a class from the notebook. `fields` has its public attributes."""

    kind: str
    fields: dict[str, Any]


@dataclass
class Model:
    """A scikit-learn estimator. `library_objects.model_fields` explains the fields."""

    kind: str
    is_fitted: bool
    settings: dict[str, Any]
    learned: dict[str, Any]
    outputs: dict[str, Any]
    new_outputs: dict[str, Any]

    @property
    def has_weights(self) -> bool:
        """Whether `learned` holds what its last step has learned. That of a tree does not."""
        last_step = self.kind.rstrip(")").rpartition(" ")[2] if "(" in self.kind else ""
        names = [name for name in self.learned if name.startswith(last_step)]
        return any(not name.endswith(("classes_", "rows")) for name in names)


@dataclass(frozen=True)
class Unknown:
    """Something that we cannot compare. A function or a module is certainly no result."""

    kind: str
    may_be_right: bool = True


RECORDS = (Table, Record, Model, Unknown)


class TooLarge(Exception):
    """A result has too many items, or is nested too deeply, to be compared."""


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
        return np.array(int(number), np.int64 if abs(int(number)) < 2**63 else object)
    if isinstance(number, Rational):
        return np.array(Fraction(int(number.numerator), int(number.denominator)), object)
    if isinstance(number, Decimal) and number.is_finite() and abs(number.adjusted()) < 10_000:
        return np.array(Fraction(number), object)
    if isinstance(number, Real | Decimal):
        return np.array(float(number))
    return np.array(complex(number))


def joined(items: list[Any]) -> Any:
    """Returns these readings as one array, if they are numbers of one shape and nothing is lost."""
    if not items:
        return np.zeros(0)
    if not all(isinstance(item, np.ndarray) and item.shape == items[0].shape for item in items):
        return items
    kinds = {item.dtype.kind for item in items}
    if "b" in kinds and len(kinds) > 1:  # a message would show True as 1
        return items
    if kinds & set("fc") and kinds & set("iO"):
        for item in items:
            if item.dtype.kind == "O":
                return items
            if item.dtype.kind == "i" and (abs(item) >= LARGEST_WHOLE_FLOAT).any():
                return items
    return np.stack(items)


def frozen(reading: Any) -> Any:
    """Returns a reading in a form that can be hashed, with None for every missing number."""
    if isinstance(reading, np.ndarray):
        reading = reading.tolist()
    if isinstance(reading, list):
        return tuple(frozen(item) for item in reading)
    if isinstance(reading, set):
        return frozenset(reading)
    if isinstance(reading, dict):
        pairs = sorted(reading.items(), key=lambda pair: repr(pair[0]))
        return tuple((key, frozen(item)) for key, item in pairs)
    if isinstance(reading, Record):
        return reading.kind, *frozen(reading.fields)
    if isinstance(reading, Table | Model):
        return reading.kind, *frozen(vars(reading))
    if isinstance(reading, datetime) and reading.tzinfo:  # its zone counts too
        return reading.isoformat(" ")
    return reading if reading == reading else None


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
        return value if type(value) in (str, int) else frozen(self.read(value))

    def _read(self, value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            return self._array(value)
        if isinstance(value, Complex | Decimal):
            return number_reading(value)
        if isinstance(value, str):
            return str.__str__(value)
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
        if len(items) > MOST_ITEMS:
            raise TooLarge
        types = set(map(type, items))
        if types in ({float}, {np.float64}, {bool}, {int}):  # the usual case, and far quicker
            with contextlib.suppress(OverflowError):
                return np.array(items, np.int64 if types == {int} else None)
        return joined([self.read(item) for item in items])

    def _library_value(self, value: Any) -> Any:
        """Reads an object of one of Python's classes, or of an installed library's."""
        if is_a(value, "pandas", "DataFrame") or is_a(value, "pandas", "Series"):
            return self._table(value)
        simpler = simplified(value)
        if simpler is not value:
            return self.read(simpler)
        if is_a(value, "matplotlib.axes", "Axes"):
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
        is_code = isinstance(value, type | ModuleType) or hasattr(value, "__code__")
        is_code |= "function" in type(value).__name__.lower() or isinstance(value, np.ufunc)
        if hasattr(type(value), "__array__") and not is_code:
            return self._array(np.asarray(value))
        return Unknown(type(value).__name__, may_be_right=not is_code)

    def _table(self, table: Any) -> Table:
        rows = [self.label(row) for row in table.index]
        is_unnamed = table.index.name is None
        if table.ndim == 1:  # whose whole numbers may well be what it counts
            is_numbered = is_unnamed and is_a(table.index, "pandas", "RangeIndex")
            return Table(rows, [None], [self._column(table)], True, is_numbered)
        columns = [self.label(name) for name in table.columns]
        values = [self._column(column) for _, column in table.items()]
        is_numbered = is_unnamed and table.index.dtype.kind in "iu"
        return Table(rows, columns, values, False, is_numbered)

    def _column(self, series: Any) -> Any:
        """Reads a Series' values, with NaN for every kind of missing one."""
        if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biufc":
            return self.read(series.to_numpy())
        return self.read(series.astype(object).where(series.notna(), np.nan).tolist())

    def _model(self, model: Any) -> Model:
        fields = model_fields(model, self.arguments)
        read = {name: self.read(value) for name, value in fields.items()}
        return Model(model_kind(model), is_fitted(model), **read)

    def _object(self, value: Any) -> Record:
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
        inner = [reading.outputs, reading.new_outputs] if reading.outputs else [reading.learned]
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


def spare_readings(result: Any, arguments: tuple, calling: Calling) -> list[Parts]:
    """Reads a tuple that has a value or two more than was asked for, leaving those out each way."""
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
