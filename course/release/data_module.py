"""Values of a staff-only module, written out as a module that holds none of its code."""

import dataclasses
import math
from types import FunctionType
from typing import Any

import numpy as np

from course.exercises.reading import is_a
from course.model.errors import CourseError

RESTORED = """\
def restored(kind, state):
    made = kind.__new__(kind)
    vars(made).update(state)
    return made"""


class Writer:
    """Writes values as Python expressions, and notes the modules that those need."""

    def __init__(self, module: str) -> None:
        self.module = module
        self.needed: set[str] = set()

    def name_of(self, thing: Any) -> str:
        """The dotted name of a public function or class. Raises TypeError if it has none."""
        home, name = getattr(thing, "__module__", None), getattr(thing, "__name__", "")
        if isinstance(thing, np.ufunc):
            home = "numpy"
        if not home or home == self.module or not getattr(thing, "__qualname__", name).isidentifier():
            raise TypeError(" A function or class in it must be a top-level one of a public module.")
        self.needed.add(home)
        return f"{home}.{name}"

    def call(self, callee: Any, *arguments: Any, **keywords: Any) -> str:
        """The text of a call with these values."""
        texts = [self.text(argument) for argument in arguments]
        texts += [f"{name}={self.text(value)}" for name, value in keywords.items()]
        return f"{self.name_of(callee)}({','.join(texts)})"

    def array_text(self, array: np.ndarray) -> str:
        """Whole numbers are written without a point, which makes the set-up cell shorter."""
        self.needed.add("numpy")
        items = array.ravel().tolist()
        if array.dtype.kind == "f":
            items = [int(n) if n.is_integer() and abs(n) < 1e15 else n for n in items]
        return f"numpy.array({self.text(items)},'{array.dtype}').reshape({array.shape})"

    def table_text(self, table: Any) -> str:
        """A pandas DataFrame or Series, in terms that every version of pandas reads."""
        self.needed.add("pandas")
        frame = table if table.ndim == 2 else table.to_frame()
        types = {name: str(kind) for name, kind in frame.dtypes.items() if str(kind) != "str"}
        content = self.text(frame.to_dict("tight"))
        text = f"pandas.DataFrame.from_dict({content},'tight').astype({self.text(types)})"
        return text if table.ndim == 2 else f"{text}.iloc[:,0].rename({self.text(table.name)})"

    def text(self, value: Any) -> str:
        """Raises TypeError if the value cannot be written."""
        if type(value) is float and not math.isfinite(value):
            return f"float('{value}')"
        if value is None or type(value) in (bool, int, float, complex, str, bytes, range):
            return repr(value)
        if type(value) is list:
            return f"[{','.join(map(self.text, value))}]"
        if type(value) is tuple:
            return f"({','.join(map(self.text, value))}{',' if len(value) == 1 else ''})"
        if type(value) in (set, frozenset):  # sorted, to be the same every time
            return f"{type(value).__name__}([{','.join(sorted(map(self.text, value)))}])"
        if isinstance(value, dict):
            pairs = [f"{self.text(key)}:{self.text(item)}" for key, item in value.items()]
            return f"{{{','.join(pairs)}}}"
        return self.object_text(value)

    def object_text(self, value: Any) -> str:
        """For what Python has no literal."""
        if isinstance(value, np.ndarray):
            return self.array_text(value)
        if isinstance(value, np.generic):
            return f"{self.array_text(np.asarray(value))}[()]"
        if is_a(value, "pandas", "DataFrame") or is_a(value, "pandas", "Series"):
            return self.table_text(value)
        if is_a(value, "pandas", "Timestamp"):
            return self.call(type(value), str(value))
        if isinstance(value, FunctionType | type | np.ufunc):
            return self.name_of(value)
        if isinstance(value, tuple):  # a named one
            return self.call(type(value), *value)
        if dataclasses.is_dataclass(value):
            fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
            return self.call(type(value), **fields)
        if is_a(value, "sklearn.base", "BaseEstimator"):
            return f"restored({self.name_of(type(value))},{self.text(vars(value))})"
        raise TypeError("")


def data_module(module: str, values: dict[str, object]) -> tuple[str, list[str]]:
    """The text of a module that defines `values`, and the modules which that text imports.

    A value is plain data, an array, a table or a model. It may refer to top-level functions of
    other modules.
    """
    writer, lines = Writer(module), [RESTORED]
    for name, value in values.items():
        try:
            lines.append(f"{name} = {writer.text(value)}")
        except TypeError as advice:
            fault = f"`{module}` is staff-only and `{name}` is not plain data.{advice}"
            raise CourseError(fault) from None
    needed = sorted(writer.needed)
    return "\n".join([*(f"import {name}" for name in needed), *lines, ""]), needed
