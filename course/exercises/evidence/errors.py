"""Explains an exception in a student's terms, with the values of the variables involved.

The *failing step* is the smallest piece of the student's own code in which the exception arose.
`direct_cause` and `explain_error` are the entry points, and give a *finding* to tell the student.
"""

import ast
import builtins
import inspect
import itertools
import re
import sys
import traceback
from dataclasses import dataclass, field
from types import ModuleType, TracebackType
from typing import Any

import numpy as np

from course.exercises.evidence.error_kinds import ERROR_KINDS, WRONG_ARGUMENTS
from course.exercises.evidence.spelling import did_you_mean, misspelt_name, misspelt_variable
from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.source import called_name
from course.exercises.wording import describe_value, listed, listed_as_code
from course.text.names import names_read, variables_bound

LONGEST_MESSAGE = 300
MOST_VALUES = 4
USUAL_NAMES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}


@dataclass
class RaisedError:
    """Holds an exception that an answer raised, and where in the student's cell it arose."""

    exam: Examination  # the record of the answer's run
    error: BaseException
    line: int = 0  # 0 if the traceback never passes through the cell
    node: ast.AST | None = None  # the failing step, with its body if it is an `if` or a loop
    variables: dict[str, Any] = field(default_factory=dict)  # those that the step could see

    @classmethod
    def of(cls, exam: Examination, error: BaseException) -> "RaisedError":
        """Follows the error's traceback to its last entry in the student's cell."""
        last_in_cell = None
        entry = error.__traceback__
        while entry:
            if entry.tb_frame.f_code.co_filename == exam.code.file:
                last_in_cell = entry
            entry = entry.tb_next
        if last_in_cell is None:
            return cls(exam, error)
        frame = last_in_cell.tb_frame
        return cls(
            exam,
            error,
            line=last_in_cell.tb_lineno or 0,
            node=node_at(last_in_cell, exam),
            variables={**frame.f_globals, **frame.f_locals},
        )

    @property
    def text(self) -> str:
        """Returns "ErrorName: message", as at the end of a traceback, but cut short."""
        whole = "".join(traceback.format_exception_only(self.error)).strip()
        first_paragraph = whole.split("\n\n")[0]
        return first_paragraph[:LONGEST_MESSAGE]

    @property
    def call(self) -> str:
        """Returns the name of the function or method that the failing step called, if any."""
        return called_name(self.node) if isinstance(self.node, ast.Call) else ""

    @property
    def step(self) -> ast.AST | None:
        """Returns the failing step, less the body of an `if` or a loop."""
        return getattr(self.node, "test", None) or getattr(self.node, "iter", None) or self.node

    def values(self) -> dict[str, Any]:
        """Returns the data in the failing step's variables. No code is run, as that could harm."""
        if self.step is None:
            return {}
        names = set(names_read(self.step)) - set(variables_bound(self.step))
        values = {}
        for name in sorted(names & self.variables.keys()):
            value = self.variables[name]
            if not callable(value) and type(value) is not ModuleType:
                values[name] = value
        return values


def node_at(entry: TracebackType, exam: Examination) -> ast.AST | None:
    """Returns the innermost node of the student's cell that covers a traceback's instruction."""
    positions = entry.tb_frame.f_code.co_positions()
    instruction = entry.tb_lasti // 2  # each takes two bytes
    position = next(itertools.islice(positions, instruction, None))
    if None in position:
        return None
    first_line, last_line, first_column, last_column = position
    innermost = None
    for definition in exam.code.cell_definitions.values():
        for node in ast.walk(definition):  # which comes to outer nodes first
            if not isinstance(node, ast.expr | ast.stmt):
                continue
            starts_before = (node.lineno, node.col_offset) <= (first_line, first_column)
            ends_after = (node.end_lineno, node.end_col_offset) >= (last_line, last_column)
            if starts_before and ends_after:
                innermost = node
    return innermost


def is_called_in_code(name: str, exam: Examination) -> bool:
    """Says whether the answer's code has `name(...)` in it."""
    return any(ast.unparse(call.func) == name for call in exam.code.nodes(ast.Call))


def assignments_to(name: str, exam: Examination) -> list[ast.Assign]:
    """Returns the statements of the answer's code that assign to this variable."""
    return [node for node in exam.code.nodes(ast.Assign) if name in variables_bound(node)]


def public_modules_in_use(notebook: dict[str, Any]) -> list[str]:
    """Returns the loaded public modules of the libraries that the notebook has anything from.

    NumPy's come first, and then those nearest the top of their library.
    """
    libraries = set()
    for value in notebook.values():
        libraries.add(str(getattr(value, "__module__", "")).partition(".")[0])
        if isinstance(value, ModuleType):
            libraries.add(value.__name__.partition(".")[0])
    libraries -= sys.stdlib_module_names
    modules = []
    for module in list(sys.modules):
        if module.partition(".")[0] in libraries and "._" not in module:
            modules.append(module)
    return sorted(modules, key=lambda name: (not name.startswith("numpy"), name.count("."), name))


def where_to_import(name: str, exam: Examination) -> str:
    """Returns a sentence on the library that has this undefined function or module, or nothing."""
    code = exam.code
    is_used_as_module = any(ast.unparse(node.value) == name for node in code.nodes(ast.Attribute))
    if is_used_as_module:
        aliases = {}
        for alias, value in code.notebook.items():
            if isinstance(value, ModuleType):
                aliases[value.__name__] = alias
        if name in aliases:
            return f"The notebook has imported it under the name `{aliases[name]}`."
        if name in USUAL_NAMES:
            return f"It is the usual name for `{USUAL_NAMES[name]}`, which has to be imported."
        if name in sys.modules or name in sys.stdlib_module_names:
            return "There is a module of that name, which has to be imported."
    if is_used_as_module or is_called_in_code(name, exam):
        for module in public_modules_in_use(code.notebook):
            if name in vars(sys.modules[module]).get("__all__", ()):
                return f"The module `{module}` has something of that name."
    return ""


def undefined_name(raised: RaisedError, name: str) -> Finding:
    """Explains a NameError by the import that is missing, or the name that was probably meant."""
    if isinstance(raised.error, UnboundLocalError):
        advice = f"`{name}` has no value yet when this line runs: no line that sets it has run."
        return Finding("Variable used before it is set", advice)
    if name in getattr(raised.variables.get("self"), "__dict__", ()):
        advice = f"`{name}` is an attribute of the object, so it has to be reached through `self`."
        return Finding("self left out", advice)
    missing = f"Nothing called `{name}` has been defined or imported."
    if where := where_to_import(name, raised.exam):
        return Finding("Missing import", f"{missing} {where}")

    # A name can only take its place if it has a value here, and one of the right kind.
    is_called = is_called_in_code(name, raised.exam)
    in_reach = {**vars(builtins), **raised.variables}
    usable = [other for other, value in in_reach.items() if callable(value) == is_called]
    meant = misspelt_variable(name, usable, raised.exam.code, is_called)
    return Finding("Undefined name", missing + did_you_mean(meant))


def missing_from_module(module: ModuleType, name: str) -> Finding:
    """Explains that a module lacks this name, and points to a submodule that has it."""
    advice = f"`{module.__name__}` has no `{name}` in the version that is installed."
    for attribute, value in vars(module).items():
        is_public_module = isinstance(value, ModuleType) and not attribute.startswith("_")
        if is_public_module and name in vars(value).get("__all__", ()):
            return Finding("No such function", f"{advice} `{value.__name__}` has one.")
    return Finding("No such function", advice + did_you_mean(misspelt_name(name, dir(module))))


def missing_attribute(raised: RaisedError, error: AttributeError) -> Finding | None:
    """Explains an AttributeError in the student's own code. One inside a library gives None."""
    owner = error.obj
    name = error.name or ""
    if isinstance(owner, ModuleType):
        return missing_from_module(owner, name)

    arose_in_the_check = raised.line == 0
    node = raised.node.func if isinstance(raised.node, ast.Call) else raised.node
    if arose_in_the_check and name and isinstance(raised.exam.answer, type):
        advice = f"The check uses `{name}`, which this `{raised.exam.name}` does not have."
    elif isinstance(node, ast.Attribute) and node.attr == name:
        expression = ast.unparse(node.value)[:80]
        advice = f"`{expression}` is {describe_value(owner)}, which has no `{name}`."
    else:
        return None
    return Finding("No such attribute", advice + did_you_mean(misspelt_name(name, dir(owner))))


def wrong_keyword(raised: RaisedError, keyword: str) -> Finding:
    """Explains a call with a keyword that the function does not have."""
    advice = f"The function that this line calls has no argument called `{keyword}`."
    try:
        known = list(inspect.signature(raised.variables[raised.call]).parameters)
    except (KeyError, TypeError, ValueError):  # it is a method, or does not tell
        known = []
    given = [argument.arg for argument in getattr(raised.node, "keywords", [])]
    meant = misspelt_name(keyword, [other for other in known if other not in given])
    return Finding("Wrong keyword", advice + did_you_mean(meant))


def value_is_none(raised: RaisedError) -> Finding | None:
    """Returns a finding if a variable of the failing step is None, with the call that set it."""
    names = [name for name, value in raised.values().items() if value is None]
    if not names:
        return None
    name = names[0]
    advice = f"`{name}` is `None` here."
    assignments = assignments_to(name, raised.exam)
    earlier = [node for node in assignments if node.lineno <= raised.line]
    # In a loop, it may also have been set further down.
    last = max(earlier or assignments[:1], key=lambda node: node.lineno, default=None)
    if last and isinstance(last.value, ast.Call):
        advice += f" Line {last.lineno} sets it to what `{called_name(last.value)}` returns."
    return Finding("A value is None", advice)


def has_several_columns(value: Any) -> bool:
    """Says whether this is a list or an array whose first entry holds several numbers."""
    if not isinstance(value, list | np.ndarray) or not np.iterable(value) or len(value) == 0:
        return False
    return isinstance(value[0], list | np.ndarray) and np.size(value[0]) > 1


def flat_index_of_table(raised: RaisedError) -> Finding | None:
    """Returns a finding if an index is too large because `argmin` or `argmax` got a whole table."""
    if not isinstance(raised.error, IndexError) or not isinstance(raised.node, ast.Subscript):
        return None
    index: ast.expr = raised.node.slice
    if isinstance(index, ast.Name):
        assignments = assignments_to(index.id, raised.exam)
        if len(assignments) == 1:
            index = assignments[0].value
    match index:
        case ast.Call(ast.Attribute(attr=function), args=[ast.Name(name)], keywords=[]):
            table = raised.variables.get(name)  # as in `np.argmin(table)`
        case ast.Call(ast.Attribute(ast.Name(name), attr=function), args=[], keywords=[]):
            table = raised.variables.get(name)  # as in `table.argmin()`
        case _:
            return None
    if function not in ("argmin", "argmax") or not has_several_columns(table):
        return None
    advice = (
        f"`{name}` is {describe_value(table)}, with several numbers at each position. "
        f"`{function}` counts through all of them."
    )
    return Finding("Several numbers where one is needed", advice)


def class_in_place_of_object(raised: RaisedError) -> Finding | None:
    """Returns a finding for a call such as `Ridge.fit(X, y)`, where an object is needed."""
    match raised.node:
        case ast.Call(ast.Attribute(ast.Name(name), method), args=[ast.Name(first), *_]):
            owner = raised.variables.get(name)
        case _:
            return None
    if not isinstance(owner, type) or isinstance(raised.variables.get(first), owner):
        return None
    if not inspect.isfunction(inspect.getattr_static(owner, method, None)):
        return None
    advice = f"`{name}` is a class. `{method}` has to be called on an object that is made from it."
    return Finding("Class in place of an object", advice)


def parameters_changed(raised: RaisedError) -> Finding | None:
    """Returns a finding if the check's own call of the answer does not fit its parameters."""
    exam = raised.exam
    if raised.line or exam.spec.calling.call or not re.search(WRONG_ARGUMENTS, raised.text):
        return None
    wanted = listed_as_code(exam.spec.parameters) or "no arguments"
    advice = f"`{exam.name}` has to take {wanted}, as it did at first."
    return Finding("Parameters changed", advice)


def direct_cause(raised: RaisedError) -> Finding | None:
    """Explains an error that is its own cause, such as a misspelt name. Others give None."""
    error = raised.error
    if found := parameters_changed(raised):
        return found
    if isinstance(error, NameError):
        quoted_name = re.search(r"'(\w+)'", str(error))
        if quoted_name:
            return undefined_name(raised, quoted_name.group(1))
    if isinstance(error, ImportError):
        return Finding("Import fails", "This import asks for something that is not installed here.")
    if keyword := re.search(r"(?:unexpected|invalid) keyword argument '(\w+)'", raised.text):
        return wrong_keyword(raised, keyword.group(1))
    if found := value_is_none(raised):
        return found
    if found := class_in_place_of_object(raised):
        return found
    if re.search(r"'(builtin_function_or_method|method|function)'|Got <function", raised.text):
        advice = "This step gets a function itself, where it needs what the function returns."
        return Finding("Function not called", advice)
    if isinstance(error, AttributeError):
        return missing_attribute(raised, error)
    return None


def circumstances_of(raised: RaisedError) -> str:
    """Returns sentences on where the error arose and on the values there, each after a space."""
    text = ""
    if raised.step and raised.line:
        step = f"`{ast.unparse(raised.step)[:120]}`"
        if isinstance(raised.node, ast.For):
            step = f"the loop over {step}"
        text += f" It happens in {step}."

    values = raised.values()
    # If the error names a type, then only the values of that type are of interest.
    if quoted_type := re.search(r"'([\w.]+)' (object|has no)", raised.text):
        type_name = quoted_type.group(1).rpartition(".")[2]
        values = {
            name: value for name, value in values.items() if type(value).__name__ == type_name
        }
    clauses = [f"`{name}` is {describe_value(value)}" for name, value in values.items()]
    if clauses:
        text += f" Here {listed(clauses[:MOST_VALUES])}."
    return text


def explain_error(raised: RaisedError) -> Finding:
    """Says what an error means, and where it arose. Its cause may lie in an earlier line."""
    if found := flat_index_of_table(raised):
        return found
    circumstances = circumstances_of(raised)
    for kind in ERROR_KINDS:
        if re.search(kind.pattern, raised.text):
            return Finding(kind.name, kind.advice + circumstances)
    advice = f"`{raised.exam.name}` stops with the error below.{circumstances}"
    return Finding("Raises an error", advice)
