"""Finds the faults that can be read off the code of a wrong answer.

Each *finding* that is told to the student is a fact about that code. `faults` and `remarks` are the
entry points. Their `exam` is the record of the answer's run on the self-check's inputs, or *cases*.
"""

import ast
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from course.exercises.comparing import readings_agree
from course.exercises.evidence.caret import caret_faults, caret_remarks
from course.exercises.evidence.loops import GROWING_METHODS, loop_faults
from course.exercises.evidence.relations import argument_sizes, decimal_places, largest_of
from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.nearness import as_floats
from course.exercises.reading import arrays_in, read_value
from course.exercises.source import called_name, nodes_under, variable_assigned
from course.exercises.wording import counted, listed_as_code
from course.text.names import names_read, variables_bound

# These give a new value and change nothing, whether they are NumPy's, pandas' or Python's.
MAKES_A_VALUE = {
    *("abs", "array", "astype", "concatenate", "delete", "dot", "flatten", "hstack", "lower"),
    *("max", "maximum", "mean", "min", "minimum", "permutation", "predict", "ravel", "replace"),
    *("reshape", "round", "setdiff1d", "solve", "sorted", "sqrt", "std", "strip", "sum"),
    *("transform", "transpose", "upper", "vstack", "where", "array_split", "score", "inv"),
    *("drop", "dropna", "fillna", "rename", "reset_index", "sort_values", "clip", "fit_transform"),
}
# So do these, although a list's or a set's methods of the same names work in place.
NUMPY_MAKES_A_VALUE = ("np.append", "np.insert", "np.sort", "np.add")
THROWN_AWAY = "Result thrown away"
TAKES_A_SIZE = ("eye", "identity", "zeros", "ones", "empty", "full", "range", "arange", "reshape")


def only_makes_a_value(call: ast.Call, exam: Examination) -> bool:
    """Says whether this call is known to change nothing, so that only its value is of any use."""
    name = called_name(call)
    if name not in MAKES_A_VALUE and ast.unparse(call.func) not in NUMPY_MAKES_A_VALUE:
        return False
    works_in_place = any(keyword.arg in ("out", "inplace") for keyword in call.keywords)
    is_students_own = any(node.name == name for node in exam.code.nodes(ast.FunctionDef))
    return not works_in_place and not is_students_own


def arguments_overwritten(assignment: ast.Assign, exam: Examination) -> list[str]:
    """Returns the parameters that this line sets to something unrelated, before they were read."""
    function = exam.code.function
    if function is None or assignment not in function.body:
        return []
    earlier = function.body[: function.body.index(assignment)]
    sources = set(names_read(assignment.value))
    if sources & {*exam.parameters, *variables_bound(*earlier)}:
        return []
    lost = set(variables_bound(assignment)) - set(names_read(*earlier))
    return [name for name in exam.parameters if name in lost]


def statement_fault(statement: ast.stmt, exam: Examination) -> Finding | None:
    """Returns a finding if this one statement cannot do what it seems to be meant to."""

    def finding(name: str, what_it_does: str) -> Finding:
        advice = f"Line {statement.lineno} {what_it_does}."
        return Finding(name, advice, line=exam.code.quote(statement.lineno))

    match statement:
        case ast.Expr(ast.Compare(ops=[ast.Eq()])):  # a == b
            what = "compares two values and keeps nothing. A single `=` stores a value"
            return finding(THROWN_AWAY, what)
        case ast.Expr(ast.Attribute() as attribute):  # model.fit
            what = f"names `{ast.unparse(attribute)}`, but does not call it"
            return finding("Function not called", what)
        case ast.Expr(ast.BinOp()):  # a + b
            return finding(THROWN_AWAY, "works out a value that nothing keeps")
        case ast.Expr(ast.Call() as call) if only_makes_a_value(call, exam):  # a.reshape(-1, 1)
            what = f"keeps nothing of what `{ast.unparse(call.func)[-60:]}` gives back"
            return finding(THROWN_AWAY, what)
        case ast.Assign(value=ast.BinOp(ast.List([ast.List()]), ast.Mult())):  # rows = [[]] * n
            what = "repeats one and the same inner list, not copies of it"
            return finding("One list many times", what)
        case ast.Assign():
            if lost := arguments_overwritten(statement, exam):
                what = f"replaces what was passed in as {listed_as_code(lost)}"
                return finding("Argument overwritten", what)
    return None


def scopes_of(exam: Examination) -> list[ast.stmt]:
    """Returns the answer's functions and helpers. Each statement of a class counts separately."""
    scopes: list[ast.stmt] = []
    for definition in exam.code.definitions:
        if isinstance(definition, ast.ClassDef):
            scopes += definition.body
        else:
            scopes.append(definition)
    return scopes


def notebook_data(exam: Examination) -> list[str]:
    """Returns the notebook's variables from which the answer reads data, other than constants."""
    names = []
    for scope in scopes_of(exam):
        for name in names_read(scope):
            value = exam.code.notebook.get(name)
            is_data = value is not None and not callable(value) and type(value) is not ModuleType
            is_constant = name.isupper() and len(name) > 1  # unlike `X`
            if is_data and not is_constant and name not in variables_bound(scope):
                names.append(name)
    return list(dict.fromkeys(names))


def unused_parameters(exam: Examination) -> list[str]:
    """Returns the parameters that the right answer reads, and that this one never does."""
    function = exam.code.function
    if function is None or exam.spec.calling.call:
        return []
    never_read = {argument.arg for argument in function.args.args} - set(names_read(function))
    needed = [exam.parameters[position] for position in exam.spec.needed]
    return [name for name in needed if name in never_read]


def argument_faults(exam: Examination) -> Iterator[Finding]:
    """Yields a finding for a notebook variable in place of an argument, or an unused argument."""
    unused = unused_parameters(exam)
    never_uses = f"never uses {listed_as_code(unused)}"
    from_notebook = notebook_data(exam)
    if not unused:  # a number or a table from the notebook may then be there for a reason
        notebook = exam.code.notebook
        from_notebook = [name for name in from_notebook if isinstance(notebook[name], np.ndarray)]

    if from_notebook and exam.parameters:
        line = min(node.lineno for node in exam.code.nodes(ast.Name) if node.id in from_notebook)
        ending = f", and {never_uses}." if unused else "."
        advice = (
            f"`{exam.name}` takes {listed_as_code(from_notebook)} from elsewhere in the notebook, "
            f"not from its arguments{ending}"
        )
        yield Finding("Uses a notebook variable", advice, line=exam.code.quote(line))
    elif unused:
        advice = f"`{exam.name}` {never_uses}, which the result depends on."
        yield Finding("Argument not used", advice)


def size_expressions(node: ast.expr) -> list[ast.expr]:
    """Returns the expressions that this very node uses as a size, or divides by."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        return [node.right]
    sizes: list[ast.expr] = []
    if isinstance(node, ast.Call) and called_name(node) in TAKES_A_SIZE:
        for argument in node.args:
            sizes += getattr(argument, "elts", [argument])  # a shape has several
    return sizes


def typed_sizes(exam: Examination) -> Iterator[tuple[int, int]]:
    """Yields each whole number above 1 that is typed in as a size or a divisor, with its line."""
    for node in exam.code.nodes(ast.expr):
        for size in size_expressions(node):
            if isinstance(size, ast.Constant) and type(size.value) is int and size.value > 1:
                yield size.value, node.lineno


def fixed_size(exam: Examination) -> Iterator[Finding]:
    """Yields a finding for a typed number, if the answer is right just for inputs of that size."""
    is_right = np.array([case not in exam.wrong_cases for case in range(len(exam.trials))])
    if not is_right.any():
        return
    for number, line in typed_sizes(exam):
        for description, size_by_case in argument_sizes(exam.spec, exam.parameters).items():
            if np.array_equal(is_right, size_by_case == number):
                advice = (
                    f"Line {line} has the number {number} typed in. For the input below, "
                    f"{description} is {size_by_case[exam.shown_case]}. "
                    "Take every size from the arguments."
                )
                yield Finding("Fixed size", advice, line=exam.code.quote(line))


def survive_rounding(arrays: list[np.ndarray], places: int, exam: Examination) -> bool:
    """Says whether these right numbers would still be accepted with so many decimal places."""
    for array in arrays:
        if not readings_agree(np.asarray(array.round(places)), array, exam.spec.tolerance):
            return False
    return True


def decimals_kept(exam: Examination, part: int) -> int | None:
    """Returns how many decimal places one part of the results has, if the right ones need more."""
    # For each case with a result, these have the arrays in that part.
    their_arrays = []
    right_arrays = []
    passed_in: set[Any] = set()
    for case, parts in enumerate(exam.outcomes):
        if not parts:
            continue
        their_arrays.append(arrays_in(parts[part]))
        right_arrays.append(arrays_in(exam.spec.right[case][part]))
        for array in arrays_in(read_value(exam.spec.cases[case])):
            passed_in.update(array.flat)

    count = min(map(len, their_arrays + right_arrays), default=0)
    for position in range(count):
        theirs = [as_floats(arrays[position]) for arrays in their_arrays]
        right = [as_floats(arrays[position]) for arrays in right_arrays]
        places = decimal_places(theirs)
        if not places:
            continue
        # Numbers that were picked from the arguments had few places before any rounding.
        if all(passed_in.issuperset(array.flat) for array in theirs):
            continue
        # Nor do the places say how precise numbers in larger units are, such as percentages.
        if largest_of(theirs) > 10 * largest_of(right):
            continue
        if not survive_rounding(right, places, exam):
            return places
    return None


def rounded_too_much(exam: Examination) -> Iterator[Finding]:
    """Yields a finding if the code rounds, and its results have too few decimal places."""
    calls = exam.code.nodes(ast.Call)
    lines = {call.lineno for call in calls if called_name(call) in ("round", "around")}
    if not lines:
        return
    # If several lines round, nothing shows which of them is at fault.
    quoted = exam.code.quote(min(lines)) if len(lines) == 1 else ""
    part_names = exam.spec.calling.parts
    for part, part_name in enumerate(part_names):
        if places := decimals_kept(exam, part):
            subject = part_name if len(part_names) > 1 else "result"
            kept = counted(places, "decimal place")
            advice = f"Your {subject} never has more than {kept}. That is too few."
            yield Finding("Not precise enough", advice, line=quoted)


def values_made_once(exam: Examination) -> Iterator[tuple[str, ast.expr]]:
    """Yields the name and value of each class attribute and default, which Python makes only once.

    An attribute that the code also sets on an object is left out.
    """
    attributes = exam.code.nodes(ast.Attribute)
    set_on_objects = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    class_members: list[ast.stmt] = []
    for class_definition in exam.code.nodes(ast.ClassDef):
        class_members += class_definition.body

    for member in class_members:
        if isinstance(member, ast.Assign):
            for name in set(variables_bound(member)) - set_on_objects:
                yield name, member.value
    for function in [*exam.code.definitions, *class_members]:
        if isinstance(function, ast.FunctionDef):
            names = [argument.arg for argument in function.args.args]
            yield from zip(reversed(names), reversed(function.args.defaults), strict=False)


def shared_lists(exam: Examination) -> Iterator[Finding]:
    """Yields a finding for a list that is made once, for a class or as a default, and added to."""
    grown = set()
    for call in exam.code.nodes(ast.Call):
        if isinstance(call.func, ast.Attribute) and call.func.attr in GROWING_METHODS:
            grown.add(ast.unparse(call.func).split(".")[-2])  # `items` in `self.items.append`
    for name, value in values_made_once(exam):
        if isinstance(value, ast.List) and name in grown:
            advice = (
                f"The list `{name}` is made only once, when the cell runs, so it still holds "
                "what earlier calls or objects put there."
            )
            yield Finding("Never reset", advice, line=exam.code.quote(value.lineno))


def attribute_updated_locally(statement: ast.stmt) -> str | None:
    """Returns the `total` of a statement such as `total = self.total + 1`, and else None."""
    match statement:
        case ast.Assign(value=ast.BinOp(left=ast.Attribute(ast.Name("self"), attribute))):
            if variable_assigned(statement) == attribute:
                return attribute
    return None


def not_stored(exam: Examination) -> Iterator[Finding]:
    """Yields a finding for a method that keeps an attribute's new value in a local variable."""
    for method in exam.code.nodes(ast.FunctionDef):
        attributes = nodes_under(method, ast.Attribute)
        if any(isinstance(attribute.ctx, ast.Store) for attribute in attributes):
            continue
        for statement in method.body:
            if name := attribute_updated_locally(statement):
                line = statement.lineno
                advice = (
                    f"Line {line} sets a local `{name}`, which is gone when the method ends. "
                    "The object's own attribute stays as it was."
                )
                yield Finding("Not stored in the object", advice, line=exam.code.quote(line))


def faults(exam: Examination) -> Iterator[Finding]:
    """Yields all the faults that can be read off the code, the most telling kinds first."""
    yield from loop_faults(exam)
    for statement in exam.code.nodes(ast.stmt):
        if fault := statement_fault(statement, exam):
            yield fault
    yield from caret_faults(exam)
    yield from argument_faults(exam)
    yield from shared_lists(exam)
    yield from not_stored(exam)
    yield from fixed_size(exam)
    yield from rounded_too_much(exam)


def remarks(exam: Examination) -> Iterator[Finding]:
    """Yields remarks on what is odd in the code, though it need not be why the answer fails."""
    yield from caret_remarks(exam)
    read = names_read(*exam.code.definitions)
    for function in exam.code.nodes(ast.FunctionDef):
        for assignment in nodes_under(function, ast.Assign):
            name = variable_assigned(assignment)
            if name and name != "_" and name not in read:
                yield Finding("", f"Line {assignment.lineno} sets `{name}`, which is never used.")
                return
