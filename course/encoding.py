"""Turns values into JSON and back. Every value that leaves a process goes this way.

*Plain data* is numbers, text, dates, built-in containers, NumPy arrays and pandas tables. Decoding
it runs no code of the sender's, so it may come from a student. For anything else the sender gives a
*reference*, and the receiver decides what a reference may stand for.

None, truth values, numbers and text are written as they are. Every other value is a list that
starts with a *tag* for its type, such as `["complex", 1.0, 2.0]`.
"""

import base64
import copyreg
import json
import pickle
import pkgutil
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

ARRAY_KINDS = "biufcSUmM"  # NumPy's letters for truth values, numbers, text and times
REAL_KINDS = "biuf"  # its letters for truth values, integers and floats
LONGEST_AXIS = 10**8  # an empty array can claim any length
COLLECTIONS: dict[str, type] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
NOTEBOOK = "__main__"  # the module of whatever a cell defines
PICKLE_PROTOCOL = 2  # later ones hand out buffers


class CannotEncode(TypeError):
    """Is raised for a value that is not plain data, if no reference can stand for it."""


class CellNotRun(NameError):
    """Is raised for a reference to something that a cell of the notebook has yet to define."""


def refuse_value(value: Any) -> Any:
    """Raises CannotEncode. It is the `refer` of an encoder that sends only plain data."""
    raise CannotEncode(f"a {type(value).__name__} is not plain data")


def refuse_reference(reference: Any) -> Any:
    """Raises ValueError. It is the `resolve` of a decoder that accepts only plain data."""
    raise ValueError("not plain data")


@dataclass
class Encoder:
    """Encodes values. `refer` gives the reference for anything that is not plain data.

    With `as_digits`, arrays are written out as numbers, which is slower but compresses better.
    """

    refer: Callable[[Any], Any] = refuse_value
    as_digits: bool = False
    # This maps the `id` of each object that the receiver has already to the reference to send.
    known: dict[int, Any] = field(default_factory=dict)

    def encode(self, value: Any) -> Any:
        """Returns the value in a form that `json.dumps` takes. Raises CannotEncode."""
        kind = type(value)
        if kind is int and value.bit_length() > 64:
            return ["int", hex(value)]
        if value is None or kind in (bool, int, float, str):
            return value
        if id(value) in self.known:
            return self.encode_reference(self.known[id(value)])
        if kind in (list, tuple):
            return [kind.__name__, [self.encode(item) for item in value]]
        if kind in (set, frozenset):
            members = [self.encode(member) for member in value]
            return [kind.__name__, sorted(members, key=json.dumps)]  # the same on every run
        if kind is dict and "__builtins__" not in value:  # a namespace is too large to copy
            return ["dict", self.encode(list(value)), self.encode(list(value.values()))]
        is_from_numpy = kind is np.ndarray or isinstance(value, np.generic)
        if is_from_numpy and value.dtype.kind in ARRAY_KINDS + "O":  # "O" is for any objects
            return self._encode_array(value)
        tag_and_fields = standard_tag_and_fields(value) or pandas_tag_and_fields(value)
        if tag_and_fields:
            tag, *fields = tag_and_fields
            return [tag, *map(self.encode, fields)]
        return self.encode_reference(self.refer(value))

    def encode_reference(self, reference: Any) -> Any:
        """Returns the encoded form of the value that this reference stands for."""
        return ["object", self.encode(reference)]

    def _encode_array(self, value: Any) -> list[Any]:
        """Returns the form of a NumPy array or scalar."""
        array = np.asarray(value)
        if array.dtype.kind == "O":
            return ["objects", array.shape, [self.encode(item) for item in array.flat]]
        content: Any
        if self.as_digits and array.dtype.kind in REAL_KINDS and array.itemsize <= 8:
            content = array.ravel().tolist()
        else:
            content = base64.b64encode(array.tobytes()).decode()
        tag = "scalar" if isinstance(value, np.generic) else "array"
        return [tag, array.dtype.str, array.shape, content]


def standard_tag_and_fields(value: Any) -> tuple | None:
    """Returns a tag and the fields of a plain value of Python's own that JSON has no form for."""
    kind = type(value)
    if kind is complex:
        return "complex", value.real, value.imag
    if kind is bytes:
        return "bytes", base64.b64encode(value).decode()
    if kind in (range, slice):
        return kind.__name__, value.start, value.stop, value.step
    if kind is Fraction:
        return "fraction", value.numerator, value.denominator
    if kind is Decimal:
        return "decimal", str(value)
    if kind is datetime:
        return "datetime", value.isoformat(), value.fold, getattr(value.tzinfo, "key", None)
    if kind in (date, time):
        return kind.__name__, value.isoformat()
    if kind is timedelta:
        return "timedelta", value.days, value.seconds, value.microseconds
    return None


def pandas_tag_and_fields(value: Any) -> tuple | None:
    """Returns a tag and the fields of a value of pandas', in terms that every version reads."""
    pd = sys.modules.get("pandas")
    if pd is None:
        return None
    kind = type(value)
    if kind is pd.DataFrame:
        columns = [pandas_column(column) for _, column in value.items()]
        return "pandas", "frame", columns, value.index, value.columns
    if kind is pd.Series:
        return "pandas", "series", pandas_column(value), value.index, value.name
    if kind is pd.RangeIndex:
        return "pandas", "range index", range(value.start, value.stop, value.step), value.name
    if kind is pd.MultiIndex:
        levels = [value.get_level_values(level) for level in range(value.nlevels)]
        return "pandas", "multi index", levels
    if isinstance(value, pd.Index):
        frequency = None if kind is pd.PeriodIndex else getattr(value, "freqstr", None)
        return "pandas", "index", pandas_column(value), value.name, frequency
    if kind is pd.Categorical:
        return "pandas", "categorical", value.codes, value.categories, value.ordered
    if isinstance(value, pd.api.extensions.ExtensionArray):
        entries = [None if pd.isna(entry) is True else entry for entry in value.astype(object)]
        return "pandas", "array", entries, str(value.dtype)
    if kind is pd.Timestamp:
        zone = str(value.tz) if value.tz else None
        return "pandas", "timestamp", value.asm8, zone
    if kind is pd.Timedelta:
        return "pandas", "timedelta", value.asm8
    if kind is pd.Period:
        return "pandas", "period", value.ordinal, value.freqstr
    if kind is pd.Interval:
        return "pandas", "interval", value.left, value.right, value.closed
    if value is pd.NA or value is pd.NaT:
        return "pandas", "missing", value is pd.NaT
    return None


def pandas_column(column: Any) -> Any:
    """Returns the values of a Series or an Index, as an array of NumPy's or of pandas'."""
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


@dataclass
class Decoder:
    """Decodes what an `Encoder` gave. `resolve` gives the object for a reference."""

    resolve: Callable[[Any], Any] = refuse_reference

    def decode(self, data: Any) -> Any:
        """Returns the value. On forged data it raises ValueError, or whatever a library does."""
        if type(data) is not list:
            if isinstance(data, dict):
                raise ValueError("not plain data")
            return data
        match data:
            case ["array" | "scalar" as tag, str(dtype), list(shape), content]:
                return decode_array(np.dtype(dtype), shape, content, is_scalar=tag == "scalar")
            case [str(name), list(items)] if name in COLLECTIONS:
                return COLLECTIONS[name]([self.decode(item) for item in items])
            case ["dict", keys, values]:
                return dict(zip(self.decode(keys), self.decode(values), strict=True))
            case ["objects", list(shape), list(items)] if max(shape, default=0) <= LONGEST_AXIS:
                return np.fromiter(map(self.decode, items), object).reshape(shape)
            case ["object", reference]:
                return self.resolve(self.decode(reference))
            case ["pandas", *fields]:
                return pandas_value_from([self.decode(item) for item in fields])
        return standard_value_from([self.decode(item) for item in data])


def decode_array(dtype: np.dtype, shape: list[int], content: Any, is_scalar: bool) -> Any:
    """Returns the array, or the NumPy scalar, whose content is these digits or these bytes."""
    if dtype.kind not in ARRAY_KINDS or max(shape, default=0) > LONGEST_AXIS:
        raise ValueError("not plain data")
    if isinstance(content, list) and dtype.kind in REAL_KINDS:
        array = np.array(content, dtype)
    elif content:
        array = np.frombuffer(bytearray(base64.b64decode(content)), dtype)
    else:  # an empty array, or the scalar ""
        array = np.zeros(1 if is_scalar else 0, dtype)
    return array[0] if is_scalar else array.reshape(shape)


def standard_value_from(fields: list[Any]) -> Any:
    """Returns the value of Python's own that a tag and its fields describe. Raises ValueError."""
    match fields:
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["complex", real, imaginary]:
            return complex(real, imaginary)
        case ["bytes", str(content)]:
            return base64.b64decode(content)
        case ["range", start, stop, step] if len(range(start, stop, step)) <= LONGEST_AXIS:
            return range(start, stop, step)
        case ["slice", start, stop, step]:
            return slice(start, stop, step)
        case ["fraction", int(numerator), int(denominator)]:
            return Fraction(numerator, denominator)
        case ["decimal", str(digits)]:
            return Decimal(digits)
        case ["datetime", str(text), int(fold), None]:
            return datetime.fromisoformat(text).replace(fold=fold)
        case ["datetime", str(text), _, str(zone)]:
            return datetime.fromisoformat(text).astimezone(ZoneInfo(zone))
        case ["date", str(text)]:
            return date.fromisoformat(text)
        case ["time", str(text)]:
            return time.fromisoformat(text)
        case ["timedelta", days, seconds, microseconds]:
            return timedelta(days, seconds, microseconds)
    raise ValueError("not plain data")


def pandas_value_from(fields: list[Any]) -> Any:
    """Returns the pandas value that a tag and its fields describe. Raises ValueError."""
    import pandas as pd

    match fields:
        case ["frame", list(columns), index, names]:
            series = [pd.Series(column, dtype=column.dtype) for column in columns]
            frame = pd.DataFrame(dict(enumerate(series)), index=range(len(index)))
            return frame.set_axis(index).set_axis(names, axis="columns")
        case ["series", column, index, name]:
            return pd.Series(column, index, dtype=column.dtype, name=name)
        case ["range index", range() as numbers, name]:
            return pd.RangeIndex.from_range(numbers, name=name)
        case ["multi index", list(levels)]:
            return pd.MultiIndex.from_arrays(levels)
        case ["index", column, name, None]:
            return pd.Index(column, dtype=column.dtype, name=name, tupleize_cols=False)
        case ["index", column, name, str(frequency)]:
            return type(pd.Index(column))(column, freq=frequency, name=name)
        case ["categorical", codes, categories, bool(is_ordered)]:
            return pd.Categorical.from_codes(codes, categories, is_ordered)
        case ["array", list(entries), "str"]:  # pandas 2 keeps text as objects
            return pd.array(entries, dtype=pd.Series([""]).dtype)
        case ["array", list(entries), str(dtype)]:
            return pd.array(entries, dtype=dtype)
        case ["timestamp", moment, None]:
            return pd.Timestamp(moment)
        case ["timestamp", moment, str(zone)]:
            return pd.Timestamp(moment, tz="UTC").tz_convert(zone)
        case ["timedelta", span]:
            return pd.Timedelta(span)
        case ["period", int(ordinal), str(frequency)]:
            return pd.Period(ordinal=ordinal, freq=frequency)
        case ["interval", left, right, str(closed)]:
            return pd.Interval(left, right, closed)
        case ["missing", bool(is_time)]:
            return pd.NaT if is_time else pd.NA
    raise ValueError("not plain data")


@dataclass
class ByName:
    """Refers to a function or class by its name, and to an object by how pickle would rebuild it.

    Following such a reference imports and calls what it names, so it is only for what the grader or
    a release sends to a student.
    """

    modules: set[str] = field(default_factory=set)  # collects those that the receiver must have
    notebook_names: set[str] = field(default_factory=set)  # and what its notebook must define

    def refer(self, value: Any) -> Any:
        """Returns the reference. Raises CannotEncode for a lambda, an open file and the like."""
        if name := importable_name(value):
            module, _, dotted_name = name.partition(":")
            if module == NOTEBOOK:
                self.notebook_names.add(dotted_name.partition(".")[0])
            else:
                self.modules.add(module)
            return name
        reduce = copyreg.dispatch_table.get(type(value))
        try:
            return reduce(value) if reduce else pickle_recipe(value)
        except (TypeError, pickle.PicklingError):
            name = getattr(value, "__qualname__", f"a {type(value).__name__}")
            raise CannotEncode(f"{name} cannot be found by name in a module") from None


def importable_name(value: Any) -> str:
    """Returns "module:name" if that leads to this very function or class, and else nothing."""
    name = getattr(value, "__qualname__", None) or getattr(value, "__name__", None)
    if not callable(value) or not isinstance(name, str):
        return ""
    module = getattr(value, "__module__", None) or type(value).__module__  # a ufunc may have none
    is_top_level = "<" not in name  # unlike `<lambda>` and `f.<locals>.g`
    if module == NOTEBOOK and is_top_level:  # a later cell may have used the name again
        return f"{module}:{name}"
    found = sys.modules.get(module)
    for part in name.split("."):
        found = getattr(found, part, None)
    return f"{module}:{name}" if found is value else ""


def pickle_recipe(value: Any) -> tuple:
    """Returns the arguments from which `rebuild_object` makes a copy of this object.

    They are what its `__reduce_ex__` gives pickle: a function, its arguments, and perhaps the
    object's state, the items to append to it and the key-value pairs to put in it. The last two
    come as iterators, and are returned as lists.
    """
    recipe = value.__reduce_ex__(PICKLE_PROTOCOL)
    if isinstance(recipe, str):  # the object asks to be looked up as a global variable
        raise TypeError("only a name")
    make, arguments, *optional = recipe
    state = optional[0] if optional else None
    state = without_cached_properties(state, type(value))
    items_and_pairs = [list(iterator or ()) for iterator in optional[1:3]]
    return make, arguments, state, *items_and_pairs


def without_cached_properties(state: Any, kind: type) -> Any:
    """Leaves out what an object works out again by itself. That often refers back to the object."""
    if type(state) is not dict:
        return state
    kept = {}
    for name, value in state.items():
        if not isinstance(getattr(kind, str(name), None), cached_property):
            kept[name] = value
    return kept


def resolve_by_name(reference: Any) -> Any:
    """Returns what a reference of `ByName` stands for."""
    if isinstance(reference, str):
        module, _, name = reference.partition(":")
        if module == NOTEBOOK and not hasattr(sys.modules[module], name.partition(".")[0]):
            raise CellNotRun(f"`{name}` is not defined yet. Run the cells above this one first.")
        return pkgutil.resolve_name(reference)
    with warnings.catch_warnings(action="ignore"):  # a model tells of its library's other version
        return rebuild_object(*reference)


def rebuild_object(
    make: Any, arguments: tuple, state: Any = None, items: Any = (), pairs: Any = ()
) -> Any:
    """Returns the object that these results of `__reduce_ex__` describe."""
    made = make(*arguments)
    if state is not None and hasattr(made, "__setstate__"):
        made.__setstate__(state)
    elif state is not None:
        attributes = state
        if isinstance(state, tuple):  # the class has `__slots__`
            in_dict, in_slots = state
            attributes = {**(in_dict or {}), **in_slots}
        for name, value in (attributes or {}).items():
            object.__setattr__(made, name, value)  # the class may be frozen
    for item in items:
        made.append(item)
    for key, value in pairs:
        made[key] = value
    return made


def trusted_text(value: Any) -> str:
    """Returns the value as JSON text, for a receiver that trusts the sender."""
    return json.dumps(Encoder(ByName().refer).encode(value))


def from_trusted_text(text: str) -> Any:
    """Returns the value that `trusted_text` wrote. Never give it text from student code."""
    return Decoder(resolve_by_name).decode(json.loads(text))
