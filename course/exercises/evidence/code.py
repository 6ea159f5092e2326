"""What reading the code of a failing answer shows. Every sentence is a fact about that code."""

import ast
import itertools
import re
from collections.abc import Iterator
from types import ModuleType

import numpy as np

from course.exercises.comparing import readings_agree
from course.exercises.evidence import caret
from course.exercises.evidence.results import argument_sizes, decimal_places, largest_of
from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.nearness import as_floats
from course.exercises.reading import arrays_in, read_value
from course.exercises.source import always_returns, called_name
from course.exercises.wording import counted, listed
from course.text.names import names_read, variables_bound

Loop = ast.For | ast.While
# These give a new value and change nothing, whether they are NumPy's, pandas' or Python's.
MAKES_A_VALUE = {
    *("abs", "array", "astype", "concatenate", "delete", "dot", "flatten", "hstack", "lower"),
    *("max", "maximum", "mean", "min", "minimum", "permutation", "predict", "ravel", "replace"),
    *("reshape", "round", "setdiff1d", "solve", "sorted", "sqrt", "std", "strip", "sum"),
    *("transform", "transpose", "upper", "vstack", "where", "array_split", "score", "inv"),
    *("drop", "dropna", "fillna", "rename", "reset_index", "sort_values", "clip", "fit_transform"),
}
GROWS = ("append", "extend", "add")
TAKES_A_SIZE = ("eye", "identity", "zeros", "ones", "empty", "full", "range", "arange", "reshape")


def grown_in(node: ast.AST) -> list[str]:
    """The variables that this code adds to."""
    names = []
    for inner in ast.walk(node):
        match inner:
            case ast.AugAssign(ast.Name(name), ast.Add()):
                names.append(name)
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), ast.Add())) if name == same:
                names.append(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))) if method in GROWS:
                names.append(name)
    return names


def loop_faults(loop: Loop, function: ast.FunctionDef) -> Iterator[tuple[str, str, int]]:
    """A name, a sentence and a line for each fault in the way that a loop uses its rounds."""
    inside = list(ast.walk(loop))
    last = always_returns(loop.body)
    if last and not any(isinstance(node, ast.Continue) for node in inside):
        advice = f"Every path through the loop in line {loop.lineno} ends on a `return`, so there "
        yield "Returns inside the loop", f"{advice}is never a second round.", last.lineno
    if isinstance(loop, ast.While) or any(isinstance(n, ast.Break | ast.Return) for n in inside):
        return  # it may be searching, and then the last round's value is the one that it wants
    end = loop.end_lineno or 0
    later = sorted(
        (node for node in ast.walk(function) if isinstance(node, ast.Name) and node.lineno > end),
        key=lambda node: (node.lineno, isinstance(node.ctx, ast.Store)),
    )
    for place, statement in enumerate(loop.body):
        match statement:
            case ast.Assign([ast.Name(name)]) if name not in names_read(*loop.body[: place + 1]):
                rest = loop.body[place + 1 :]
                is_used_up = name in names_read(*rest) and name not in grown_in(loop)
                first_use = next((node for node in later if node.id == name), None)
                if first_use and isinstance(first_use.ctx, ast.Load) and not is_used_up:
                    advice = f"`{name}` is set afresh in every round, so line {first_use.lineno} "
                    advice += "gets only what the last round put there."
                    yield "Overwritten in each round", advice, statement.lineno
            case ast.If(ast.Compare(left, [ast.Lt() | ast.Gt() | ast.LtE() | ast.GtE()], [right])):
                compared = {side.id for side in (left, right) if isinstance(side, ast.Name)}
                for name in sorted(compared & set(bests_so_far(function))):
                    if name not in variables_bound(loop):
                        advice = f"Every round compares with `{name}`, but none ever updates it."
                        yield "Best so far never updated", advice, statement.lineno
            case ast.For() | ast.While():
                others = [other for other in loop.body if other is not statement]
                kept = set(names_read(*loop.body[place + 1 :])) - set(variables_bound(*others))
                kept -= {node.id for node in later} | {n for o in others for n in grown_in(o)}
                for name in sorted(kept & set(grown_in(statement))):
                    if not is_set_in(statement, name) and name not in used_as_index(statement):
                        advice = f"`{name}` is not set back when a round of the loop in line "
                        advice += (
                            f"{loop.lineno} begins, so it still holds what earlier rounds added."
                        )
                        yield "Never reset", advice, statement.lineno


def carried_over(function: ast.FunctionDef) -> Iterator[tuple[str, str, int]]:
    """For a total that one loop builds, that is then used, and that a later loop adds to."""
    loops = [place for place, node in enumerate(function.body) if isinstance(node, Loop)]
    for first, second in itertools.pairwise(loops):
        one, *between, other = function.body[first : second + 1]
        shared = set(grown_in(one)) & set(grown_in(other)) & set(names_read(*between))
        for name in sorted(shared - set(variables_bound(*between))):
            if not is_set_in(other, name):
                advice = f"`{name}` is not set back before the loop in line {other.lineno}, so it "
                advice += f"still holds what the loop in line {one.lineno} added."
                yield "Never reset", advice, other.lineno


def bests_so_far(function: ast.FunctionDef) -> Iterator[str]:
    """The variables that start at infinity or a huge number, or are named as a record is."""
    for node in function.body:
        match node:
            case ast.Assign([ast.Name(name)], value):
                is_extreme = re.search(r"\binf\b|^\d{5}|e\+\d\d", ast.unparse(value))
                if is_extreme or re.match("best|(low|high|small|larg)est", name):
                    yield name


def is_set_in(node: ast.AST, name: str) -> bool:
    """Whether the code gives the variable a value that does not build on its old one."""
    assignments = (inner for inner in ast.walk(node) if isinstance(inner, ast.Assign))
    return any(name in variables_bound(a) and name not in names_read(a.value) for a in assignments)


def used_as_index(node: ast.AST) -> list[str]:
    """A counter that runs on from round to round is handed to something in the same loop."""
    parts = [inner.slice for inner in ast.walk(node) if isinstance(inner, ast.Subscript)]
    parts += [a for inner in ast.walk(node) if isinstance(inner, ast.Call) for a in inner.args]
    return names_read(*parts)


def statement_fault(node: ast.stmt, exam: Examination) -> tuple[str, str] | None:
    """A name and a sentence for a line that cannot do what it seems to be meant to."""
    dropped = "Result thrown away"
    match node:
        case ast.Expr(ast.Compare(ops=[ast.Eq()])):
            return dropped, "compares two values and keeps nothing. A single `=` stores a value"
        case ast.Expr(ast.Attribute() as value):
            return "Function not called", f"names `{ast.unparse(value)}`, but does not call it"
        case ast.Expr(ast.BinOp()):
            return dropped, "works out a value that nothing keeps"
        case ast.Expr(ast.Call(func, _, keywords) as call):
            is_numpys = ast.unparse(func) in ("np.append", "np.insert", "np.sort", "np.add")
            in_place = any(keyword.arg in ("out", "inplace") for keyword in keywords)
            is_own = called_name(call) in {d.name for d in exam.code.nodes(ast.FunctionDef)}
            if (is_numpys or called_name(call) in MAKES_A_VALUE) and not (in_place or is_own):
                return dropped, f"keeps nothing of what `{ast.unparse(func)[-60:]}` gives back"
        case ast.Assign(_, ast.BinOp(ast.List([ast.List()]), ast.Mult())):
            return "One list many times", "repeats one and the same inner list, not copies of it"
        case ast.Assign(_, value) if exam.code.function and node in exam.code.function.body:
            before = exam.code.function.body[: exam.code.function.body.index(node)]
            lost = set(variables_bound(node)) & set(exam.parameters) - set(
                names_read(*before, value)
            )
            if lost and not set(names_read(value)) & {*exam.parameters, *variables_bound(*before)}:
                names = listed([f"`{name}`" for name in exam.parameters if name in lost])
                return "Argument overwritten", f"replaces what was passed in as {names}"
    return None


def notebook_data(exam: Examination) -> list[str]:
    """The data that the answer reads from the notebook. A name in capitals is meant for that."""
    names = []
    # Each method of a class has names of its own.
    scopes = [d.body if isinstance(d, ast.ClassDef) else [d] for d in exam.code.definitions]
    for definition in itertools.chain(*scopes):
        for name in names_read(definition):
            value = exam.code.notebook.get(name)
            is_data = value is not None and not callable(value) and type(value) is not ModuleType
            is_constant = name.isupper() and len(name) > 1
            if is_data and not is_constant and name not in variables_bound(definition):
                names.append(name)
    return list(dict.fromkeys(names))


def argument_faults(exam: Examination) -> Iterator[Finding]:
    """For an argument that is never read, and for a variable of the notebook in its place."""
    function, unused = exam.code.function, []
    if function and not exam.spec.calling.call:
        own = {argument.arg for argument in function.args.args} - set(names_read(function))
        unused = [exam.parameters[p] for p in exam.spec.needed if exam.parameters[p] in own]
    never = f"never uses {listed([f'`{name}`' for name in unused])}"
    borrowed = notebook_data(exam)
    if not unused:  # a number or a table from the notebook may then be there for a reason
        borrowed = [n for n in borrowed if isinstance(exam.code.notebook[n], np.ndarray)]
    if borrowed and exam.parameters:
        line = min(node.lineno for node in exam.code.nodes(ast.Name) if node.id in borrowed)
        advice = f"`{exam.name}` takes {listed([f'`{name}`' for name in borrowed])} from "
        advice += "elsewhere in the notebook, not from its arguments"
        advice += f", and {never}." if unused else "."
        yield Finding("Uses a notebook variable", advice, line=exam.code.quote(line))
    elif unused:
        yield Finding("Argument not used", f"`{exam.name}` {never}, which the result depends on.")


def typed_sizes(exam: Examination) -> Iterator[tuple[int, int]]:
    """Each whole number that the code uses as a size or divides by, with its line."""
    for node in exam.code.nodes(ast.expr):
        places = []
        if isinstance(node, ast.Call) and called_name(node) in TAKES_A_SIZE:
            places = [inner for a in node.args for inner in getattr(a, "elts", [a])]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            places = [node.right]
        for place in places:
            if isinstance(place, ast.Constant) and type(place.value) is int and place.value > 1:
                yield place.value, node.lineno


def fixed_size(exam: Examination) -> Iterator[Finding]:
    """For a typed number, if the answer is right on just those inputs that have that size."""
    is_right = np.array([case not in exam.wrong_cases for case in range(len(exam.trials))])
    for count, line in typed_sizes(exam):
        for size, n in argument_sizes(exam.spec, exam.parameters).items():
            if is_right.any() and np.array_equal(is_right, n == count):
                advice = f"Line {line} has the number {count} typed in. For the input below, "
                advice += f"{size} is {n[exam.shown_case]}. Take every size from the arguments."
                yield Finding("Fixed size", advice, line=exam.code.quote(line))


def decimals_kept(exam: Examination, part: int) -> int | None:
    """Returns how many decimal places a part has in every result, if the right ones need more."""
    cases = [case for case, parts in enumerate(exam.outcomes) if parts]
    theirs = [arrays_in((exam.outcomes[case] or [])[part]) for case in cases]
    right = [arrays_in(exam.spec.right[case][part]) for case in cases]
    passed_in = arrays_in([read_value(exam.spec.cases[case]) for case in cases])
    given = {number for array in passed_in for number in array.flat}
    for place in range(min(map(len, theirs + right), default=0)):
        numbers = [as_floats(arrays[place]) for arrays in theirs]
        wanted = [as_floats(arrays[place]) for arrays in right]
        places = decimal_places(numbers)
        # Numbers that were picked from the arguments had few places before any rounding.
        if not places or all(given.issuperset(array.flat) for array in numbers):
            continue
        # Nor do the places say how precise numbers in larger units are, such as percentages.
        if largest_of(numbers) > 10 * largest_of(wanted):
            continue
        if not all(
            readings_agree(np.asarray(r.round(places)), r, exam.spec.tolerance) for r in wanted
        ):
            return places
    return None


def rounding(exam: Examination) -> Iterator[Finding]:
    """For code that rounds, if its results have few decimal places and the right ones do not."""
    calls = [call for call in exam.code.nodes(ast.Call) if called_name(call) in ("round", "around")]
    names = exam.spec.calling.parts
    for part, name in enumerate(names if calls else ()):
        if places := decimals_kept(exam, part):
            subject = name if len(names) > 1 else "result"
            kept = counted(places, "decimal place")
            advice = f"Your {subject} never has more than {kept}. That is too few."
            # With several calls, nothing shows which one rounded this part.
            line = exam.code.quote(calls[0].lineno) if len({c.lineno for c in calls}) == 1 else ""
            yield Finding("Not precise enough", advice, line=line)


def shared_lists(exam: Examination) -> Iterator[Finding]:
    """For a list that is made once, as a class's attribute or a default, and is added to."""
    calls = [call.func for call in exam.code.nodes(ast.Call) if called_name(call) in GROWS]
    grown = {ast.unparse(func).split(".")[-2] for func in calls if isinstance(func, ast.Attribute)}
    renewed = {n.attr for n in exam.code.nodes(ast.Attribute) if isinstance(n.ctx, ast.Store)}
    made_once: list[tuple[str, ast.expr]] = []
    for owner in exam.code.nodes(ast.ClassDef):
        for node in (node for node in owner.body if isinstance(node, ast.Assign)):
            made_once += [(name, node.value) for name in set(variables_bound(node)) - renewed]
    methods = [node for owner in exam.code.nodes(ast.ClassDef) for node in owner.body]
    functions = [n for n in [*exam.code.definitions, *methods] if isinstance(n, ast.FunctionDef)]
    for signature in (function.args for function in functions):
        names = [argument.arg for argument in reversed(signature.args)]
        made_once += zip(names, reversed(signature.defaults), strict=False)
    for name, value in made_once:
        if isinstance(value, ast.List) and name in grown:
            advice = f"The list `{name}` is made only once, when the cell runs, so it still holds "
            advice += "what earlier calls or objects put there."
            yield Finding("Never reset", advice, line=exam.code.quote(value.lineno))


def not_stored(exam: Examination) -> Iterator[Finding]:
    """For a method that works out an attribute's new value, and keeps it in a local variable."""
    for method in exam.code.nodes(ast.FunctionDef):
        attributes = [node for node in ast.walk(method) if isinstance(node, ast.Attribute)]
        stored = {ast.unparse(node) for node in attributes if isinstance(node.ctx, ast.Store)}
        for node in method.body if not stored else ():
            match node:
                case ast.Assign([ast.Name(name)], ast.BinOp(ast.Attribute(ast.Name("self"), same))):
                    if name == same:
                        advice = (
                            f"Line {node.lineno} sets a local `{name}`, which is gone when the "
                        )
                        advice += "method ends. The object's own attribute stays as it was."
                        yield Finding(
                            "Not stored in the object", advice, line=exam.code.quote(node.lineno)
                        )


def faults(exam: Examination) -> Iterator[Finding]:
    """The faults that can be read off the code."""
    code = exam.code
    # A loop that is at fault spoils more than the odd input.
    is_often_wrong = len(exam.wrong_cases) > len(exam.trials) / 3
    for function in code.nodes(ast.FunctionDef) if is_often_wrong else ():
        found = list(carried_over(function))
        for loop in (node for node in ast.walk(function) if isinstance(node, Loop)):
            found += loop_faults(loop, function)
        for name, advice, line in found:
            yield Finding(name, advice, line=code.quote(line))
    for node in code.nodes(ast.stmt):
        if fault := statement_fault(node, exam):
            yield Finding(fault[0], f"Line {node.lineno} {fault[1]}.", line=code.quote(node.lineno))
    yield from caret.faults(exam)
    yield from argument_faults(exam)
    yield from shared_lists(exam)
    yield from not_stored(exam)
    yield from fixed_size(exam)
    yield from rounding(exam)


def remarks(exam: Examination) -> Iterator[Finding]:
    """What is odd in the code, though it need not be why the answer fails."""
    yield from caret.remarks(exam)
    read = names_read(*exam.code.definitions)
    for function in exam.code.nodes(ast.FunctionDef):
        for node in ast.walk(function):
            match node:
                case ast.Assign([ast.Name(name)]) if name not in read and name != "_":
                    yield Finding("", f"Line {node.lineno} sets `{name}`, which is never used.")
                    return


def loop_around(exam: Examination, line: int) -> int:
    """The first line of the outermost `while`, or else `for`, that holds this line."""
    for kind in (ast.While, ast.For):
        for loop in exam.code.nodes(kind):
            if loop.lineno <= line <= (loop.end_lineno or 0):
                return loop.lineno
    return line
