"""An exception in the student's terms, with the values of the variables at the failing step."""

import ast
import builtins
import difflib
import inspect
import itertools
import re
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.source import called_name
from course.exercises.wording import describe_value, listed
from course.text.names import names_read, variables_bound

LONGEST_MESSAGE = 300
MOST_VALUES = 4
USUAL_NAMES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}
MISCALLED = r"required (positional )?argument|takes .* arguments?|multiple values for"
# A pattern for "ErrorName: message", a name, and what it means. The first that fits is used.
KINDS = [
    (
        r"for [&|]: .*'float'|ufunc 'bitwise_(and|or)'",
        "& or | on numbers",
        "Python works out `&` and `|` before a comparison, so each comparison needs brackets.",
    ),
    (
        r"matmul: Input operand \d does not have enough dimensions",
        "@ with a single number",
        "`@` needs an array on each side. To multiply by a single number, use `*`.",
    ),
    (
        r"truth value of (an (empty )?array|a Series|a DataFrame)",
        "An array where one yes or no is needed",
        "This step needs a single yes or no, but gets one for each entry.",
    ),
    (
        r"multiply sequence by non-int|unsupported operand|can only concatenate|bad operand type|"
        r"not supported between|ufunc .* not (supported|contain a loop)",
        "Types do not go together",
        "Python cannot do this operation on values of these types.",
    ),
    (
        r"indices must be|valid indices|must be of integer|cannot be interpreted as an integer|"
        r"only integer scalar arrays",
        "Not a whole number",
        "This step needs an integer, as a position, a size or a count, and gets something else.",
    ),
    (
        r"Cannot interpret '.*' as a data type",
        "Wrong kind of argument",
        "NumPy takes one of the arguments of this call for the type of the entries.",
    ),
    (
        r"(arrays|array) can be converted to Python scalars",
        "An array where one number is needed",
        "This step works on a single number, and gets several.",
    ),
    (
        r"AxisError|No axis named",
        "No such axis",
        "Axes are counted from 0, and this one is not there.",
    ),
    (
        r"Expected 2D array|must be at least two-dim|too many indices|invalid index to scalar|"
        r"Found array with dim|should be a 1d array|one-dimensional",
        "Wrong number of dimensions",
        "An array here has more or fewer axes than this step expects.",
    ),
    (
        r"broadcast|mismatch|not aligned|inconsistent numbers|same (first )?dimension|must match|"
        r"same (size|length)|must be square|cannot reshape|enough dimensions|Incompatible dim|"
        r"is expecting \d+ features|same number of dim|did not match|inhomogeneous|with a sequence",
        "Shapes do not fit",
        "The sizes of the arrays in this step do not go together.",
    ),
    (
        r"object is not callable",
        "Not a function",
        "Round brackets after a value call it, and this value is not a function.",
    ),
    (
        r"unsized object|has no len|not iterable|over a 0-d|not subscriptable|non-iterable",
        "Not a collection",
        "This step counts, indexes or goes through a value that is not a collection.",
    ),
    (
        r"does not support item assignment",
        "Entries cannot be set",
        "This step sets an entry of a value whose type does not allow that.",
    ),
    (
        r"values to unpack",
        "Wrong number of values",
        "This step has more or fewer names than there are values for them.",
    ),
    (
        MISCALLED,
        "Wrong number of arguments",
        "This call has other arguments than the function takes.",
    ),
    (
        r"IndexError",
        "Index out of range",
        "There is no entry at that position. Positions are counted from 0.",
    ),
    (r"KeyError", "No such key", "This step looks up a key or label that is not there."),
    (r"ZeroDivisionError", "Divides by zero", "For this input, what you divide by is 0."),
    (
        r"Singular matrix",
        "Matrix has no inverse",
        "The matrix that you invert or solve with is singular for this input.",
    ),
    (
        r"Cannot cast ufunc",
        "Fractions in an integer array",
        "This step writes fractions into an array of integers, which cannot hold them.",
    ),
    (
        r"NotFittedError",
        "Model not fitted",
        "This model has not learned anything yet. It has to be fitted before it is used.",
    ),
    (
        r"InvalidParameterError",
        "Argument not allowed",
        "The function or model does not take that value. The error below names the argument.",
    ),
    (
        r"All the \d+ fits failed",
        "Model cannot be fitted",
        "Every fit failed, so a setting of the model or the form of its data is at fault.",
    ),
    (r"RecursionError", "Calls itself without end", "The function keeps calling itself."),
    (r"EOFError: nobody", "Asks for input", "Take the values from the arguments."),
]


@dataclass
class RaisedError:
    """`node` is the smallest piece of the student's code that holds the failing step."""

    exam: Examination
    error: BaseException
    line: int = 0
    node: ast.AST | None = None
    variables: dict[str, Any] = field(default_factory=dict)  # those that the step could see

    @classmethod
    def of(cls, exam: Examination, error: BaseException) -> "RaisedError":
        """Follows the error's traceback to its last step in the student's cell."""
        failure, step = cls(exam, error), error.__traceback__
        while step:
            frame = step.tb_frame
            if frame.f_code.co_filename == exam.code.file:
                failure.line = step.tb_lineno or 0
                failure.variables = {**frame.f_globals, **frame.f_locals}
                positions = frame.f_code.co_positions()
                span = next(itertools.islice(positions, step.tb_lasti // 2, None))
                failure.node = None if None in span else smallest_around(exam, *span)
            step = step.tb_next
        return failure

    @property
    def text(self) -> str:
        """As the last line of a traceback has it."""
        first = "".join(traceback.format_exception_only(self.error)).strip()
        return first.split("\n\n")[0][:LONGEST_MESSAGE]

    @property
    def call(self) -> str:
        """The name of the function or method that the failing step called, if it is a call."""
        return called_name(self.node) if isinstance(self.node, ast.Call) else ""

    @property
    def step(self) -> ast.AST | None:
        """The failing step, less the body of an `if` or a loop."""
        return getattr(self.node, "test", None) or getattr(self.node, "iter", None) or self.node

    def values(self) -> dict[str, Any]:
        """The variables of the failing step. Nothing is worked out again: that could do harm."""
        names = set(names_read(self.step)) - set(variables_bound(self.step)) if self.step else set()
        known = {name: self.variables[name] for name in sorted(names & self.variables.keys())}
        return {n: v for n, v in known.items() if not callable(v) and type(v) is not ModuleType}


def smallest_around(
    exam: Examination, line: Any, last: Any, start: Any, end: Any
) -> ast.AST | None:
    """The innermost node that covers this stretch of the source."""
    found = None
    for node in (node for top in exam.code.cell_definitions.values() for node in ast.walk(top)):
        if not isinstance(node, ast.expr | ast.stmt) or (node.lineno, node.col_offset) > (
            line,
            start,
        ):
            continue
        if (node.end_lineno, node.end_col_offset) >= (last, end):
            found = node
    return found


def similar(name: str, known: Iterable[str]) -> str:
    """A question that offers the known name most like this one, or nothing."""
    by_lower = {other.lower(): other for other in known if other != name and other[:1] != "_"}
    close = difflib.get_close_matches(name.lower(), by_lower, 1, 0.8)
    return f" Did you mean `{by_lower[close[0]]}`?" if close else ""


def home_of(name: str, failure: RaisedError) -> str:
    """A sentence on the library that has this function or module, or nothing."""
    code = failure.exam.code
    is_owner = any(ast.unparse(node.value) == name for node in code.nodes(ast.Attribute))
    is_called = any(ast.unparse(call.func) == name for call in code.nodes(ast.Call))
    aliases = {m.__name__: n for n, m in code.notebook.items() if isinstance(m, ModuleType)}
    if is_owner and name in aliases:
        return f"The notebook has imported it under the name `{aliases[name]}`."
    if is_owner and name in USUAL_NAMES:
        return f"It is the usual name for `{USUAL_NAMES[name]}`, which has to be imported."
    if is_owner and (name in sys.modules or name in sys.stdlib_module_names):
        return "There is a module of that name, which has to be imported."
    modules = [str(getattr(value, "__module__", "")) for value in code.notebook.values()]
    in_use = {module.split(".")[0] for module in [*modules, *aliases]} - sys.stdlib_module_names
    public = [m for m in list(sys.modules) if m.split(".")[0] in in_use and "._" not in m]
    for module in sorted(public, key=lambda m: (not m.startswith("numpy"), m.count("."), m)):
        if (is_called or is_owner) and name in vars(sys.modules[module]).get("__all__", ()):
            return f"The module `{module}` has something of that name."
    return ""


def undefined_name(failure: RaisedError, name: str) -> Finding:
    """For a NameError: the import that is missing, or the name that was probably meant."""
    if isinstance(failure.error, UnboundLocalError):
        advice = f"`{name}` has no value yet when this line runs: no line that sets it has run."
        return Finding("Variable used before it is set", advice)
    missing = f"Nothing called `{name}` has been defined or imported."
    if name in getattr(failure.variables.get("self"), "__dict__", ()):
        advice = f"`{name}` is an attribute of the object, so it has to be reached through `self`."
        return Finding("self left out", advice)
    if home := home_of(name, failure):
        return Finding("Missing import", f"{missing} {home}")
    own = variables_bound(*failure.exam.code.definitions)
    is_called = any(ast.unparse(c.func) == name for c in failure.exam.code.nodes(ast.Call))
    others = [*failure.variables, *(dir(builtins) if is_called else ())]
    offer = similar(name, own) or similar(name, others)
    return Finding("Undefined name", missing + offer)


def missing_attribute(failure: RaisedError, error: AttributeError) -> Finding | None:
    """For an AttributeError in the student's own line; None for one inside a library."""
    owner, name = error.obj, error.name or ""
    if isinstance(owner, ModuleType):
        advice = f"`{owner.__name__}` has no `{name}` in the version that is installed."
        for part, module in vars(owner).items():
            is_public = isinstance(module, ModuleType) and not part.startswith("_")
            if is_public and name in vars(module).get("__all__", ()):
                return Finding("No such function", f"{advice} `{module.__name__}` has one.")
        return Finding("No such function", advice + similar(name, dir(owner)))
    node = failure.node.func if isinstance(failure.node, ast.Call) else failure.node
    if failure.line == 0 and name and isinstance(failure.exam.answer, type):
        advice = f"The check uses `{name}`, which this `{failure.exam.name}` does not have."
        return Finding("No such attribute", advice + similar(name, dir(owner)))
    if not (isinstance(node, ast.Attribute) and node.attr == name):
        return None
    advice = f"`{ast.unparse(node.value)[:80]}` is {describe_value(owner)}, which has no `{name}`."
    return Finding("No such attribute", advice + similar(name, dir(owner)))


def wrong_keyword(failure: RaisedError, keyword: str) -> Finding:
    """For a call with a keyword that the function does not have."""
    advice = f"The function that this line calls has no argument called `{keyword}`."
    try:
        known = list(inspect.signature(failure.variables[failure.call]).parameters)
    except (KeyError, TypeError, ValueError):  # it is a method, or does not tell
        known = []
    return Finding("Wrong keyword", advice + similar(keyword, known))


def none_in_the_way(failure: RaisedError) -> Finding | None:
    """For a step that got None, with the line that the None came from."""
    for name, value in failure.values().items():
        if value is None:
            advice = f"`{name}` is `None` here."
            settings = [
                n for n in failure.exam.code.nodes(ast.Assign) if name in variables_bound(n)
            ]
            last = max(settings, key=lambda n: n.lineno * (n.lineno <= failure.line), default=None)
            if last and isinstance(last.value, ast.Call):
                advice += (
                    f" Line {last.lineno} sets it to what `{called_name(last.value)}` returns."
                )
            return Finding("A value is None", advice)
    return None


def position_in_table(failure: RaisedError) -> Finding | None:
    """For an index that `argmin` or `argmax` found by counting through the whole of a table."""
    if not isinstance(failure.error, IndexError) or not isinstance(failure.node, ast.Subscript):
        return None
    index: ast.expr = failure.node.slice
    if isinstance(index, ast.Name):
        settings = [
            n for n in failure.exam.code.nodes(ast.Assign) if index.id in variables_bound(n)
        ]
        index = settings[0].value if len(settings) == 1 else index
    match index:
        case ast.Call(ast.Attribute(_, "argmin" | "argmax" as call), [ast.Name(name)], []):
            table = failure.variables.get(name)
        case ast.Call(ast.Attribute(ast.Name(name), "argmin" | "argmax" as call), [], []):
            table = failure.variables.get(name)
        case _:
            return None
    rows = table if isinstance(table, list | np.ndarray) and np.iterable(table) else []
    if not any(isinstance(row, list | np.ndarray) and np.size(row) > 1 for row in rows[:1]):
        return None
    kind = describe_value(table)
    advice = f"`{name}` is {kind}, with several numbers at each position. `{call}` counts"
    return Finding("Several numbers where one is needed", f"{advice} through all of them.")


def class_used(failure: RaisedError) -> Finding | None:
    """For a method that is called on its class, with something else in the place of the object."""
    match failure.node:
        case ast.Call(ast.Attribute(ast.Name(name), method), [ast.Name(first), *_]):
            owner = failure.variables.get(name)
        case _:
            return None
    if not isinstance(owner, type) or isinstance(failure.variables.get(first), owner):
        return None
    if not inspect.isfunction(inspect.getattr_static(owner, method, None)):
        return None
    advice = f"`{name}` is a class. `{method}` has to be called on an object that is made from it."
    return Finding("Class in place of an object", advice)


def direct_cause(failure: RaisedError) -> Finding | None:
    """The explanation of an error that is its own cause, so that there is no need to look on."""
    error, exam = failure.error, failure.exam
    if not failure.line and re.search(MISCALLED, failure.text) and not exam.spec.calling.call:
        wanted = listed([f"`{name}`" for name in exam.spec.parameters]) or "no arguments"
        return Finding(
            "Parameters changed", f"`{exam.name}` has to take {wanted}, as it did at first."
        )
    if isinstance(error, NameError) and (name := re.search(r"'(\w+)'", str(error))):
        return undefined_name(failure, name[1])
    if isinstance(error, ImportError):
        return Finding("Import fails", "This import asks for something that is not installed here.")
    if keyword := re.search(r"(?:unexpected|invalid) keyword argument '(\w+)'", failure.text):
        return wrong_keyword(failure, keyword[1])
    if found := none_in_the_way(failure) or class_used(failure):
        return found
    if re.search(r"'(builtin_function_or_method|method|function)'|Got <function", failure.text):
        advice = "This step gets a function itself, where it needs what the function returns."
        return Finding("Function not called", advice)
    return missing_attribute(failure, error) if isinstance(error, AttributeError) else None


def explain_error(failure: RaisedError) -> Finding:
    """What the error means. Its cause may lie in an earlier line."""
    if position := position_in_table(failure):
        return position
    culprit = re.search(r"'([\w.]+)' (object|has no)", failure.text)
    values = []
    for name, value in failure.values().items():
        if not culprit or culprit[1].rpartition(".")[2] == type(value).__name__:
            values.append(f"`{name}` is {describe_value(value)}")
    here = f" Here {listed(values[:MOST_VALUES])}." if values else ""
    if failure.step and failure.line:
        where = "the loop over " if isinstance(failure.node, ast.For) else ""
        here = f" It happens in {where}`{ast.unparse(failure.step)[:120]}`.{here}"
    for pattern, name, advice in KINDS:
        if re.search(pattern, failure.text):
            return Finding(name, advice + here)
    return Finding("Raises an error", f"`{failure.exam.name}` stops with the error below.{here}")
