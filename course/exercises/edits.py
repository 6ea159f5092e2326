"""Makes wrong answers by applying an author's edits to the reference. Staff only.

The *reference* is the right answer. Unlike two functions that each make a mistake, two edits to
different places can be combined. Code is compared token by token, so that no comment, docstring or
spacing can matter to an edit.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from token import EXACT_TOKEN_TYPES
from typing import Any, NamedTuple

from course.exercises.declaration import DeclarationError, Solver
from course.text.names import DEFINITIONS, names_read

# Python's own tokenizer refuses the fragments that edits are written in.
STRING = r"""(?P<quote>"{3}|'{3}|"|')(?:\\[\s\S]|[^\\])*?(?P=quote)"""
NUMBER = r"\.?\d(?:[eE][-+]|[\w.])*"
OPERATOR = "|".join(map(re.escape, sorted(EXACT_TOKEN_TYPES, key=len, reverse=True)))
TOKEN = re.compile(rf"{STRING}|{NUMBER}|\w+|{OPERATOR}|[^\s\\]")
STRING_OR_COMMENT = re.compile(rf"(?P<string>{STRING})|#.*")
TRAILING_COMMA = re.compile(r", *\n\s*[)\]}]")  # which a formatter adds when it breaks a line


@dataclass(frozen=True)
class Edit:
    """Describes a change to the reference, which puts the code `new` somewhere."""

    new: str


@dataclass(frozen=True)
class CodeEdit(Edit):
    """Replaces every `old` in the reference's code with `new`."""

    old: str


@dataclass(frozen=True)
class ArgumentEdit(Edit):
    """Passes the value of the expression `new` to the reference for this parameter."""

    parameter: str


@dataclass(frozen=True)
class ResultEdit(Edit):
    """Returns the value of the expression `new` in place of the reference's result."""


def edit(old: str, *new: str) -> list[Edit]:
    """Returns an edit for each `new` code that may stand in place of `old`."""
    if not tokens_in(without_comments(old)):
        raise DeclarationError(
            f"An edit replaces {old!r}, which has no code in it, and comments do not count. "
            "Have it replace a piece of code, or use `edit_argument` or `edit_result`. If this "
            "folder's lesson is from an earlier version, run `course update`."
        )
    return [CodeEdit(code, old) for code in new]


def edit_call(call: str, *new: str) -> list[Edit]:
    """Returns an edit for each `new` expression that may stand in place of a function's calls.

    `call` names the function, and gives its arguments the names that `new` uses: "solve(A, b)".
    """
    function, _, rest = call.partition("(")
    parameters, bracket, _ = rest.rpartition(")")
    if not bracket:
        raise DeclarationError(f"`edit_call` takes a call such as 'solve(A, b)', not {call!r}.")
    # The line break ends any comment in the code.
    lambdas = [f"(lambda {parameters}: ({code}\n))" for code in new]
    return edit(function, *lambdas)


def edit_argument(parameter: str, *new: str) -> list[Edit]:
    """Returns an edit for each `new` expression that may be passed in place of an argument."""
    return [ArgumentEdit(code, parameter) for code in new]


def edit_result(*new: str) -> list[Edit]:
    """Returns an edit for each `new` expression that may be returned in place of the `result`."""
    return [ResultEdit(code) for code in new]


class Span(NamedTuple):
    """Marks a stretch of the reference's code, by the positions of its characters."""

    start: int
    end: int
    is_whole: bool  # if not, it is part of a name or a string


def without_comments(code: str) -> str:
    """Returns any fragment of code without its comments."""
    return STRING_OR_COMMENT.sub(lambda match: match["string"] or "", code)


def tokens_in(code: str) -> list[re.Match[str]]:
    """Returns the names, numbers, strings and operators in code that has no comments."""
    tokens = TOKEN.finditer(code)
    return [token for token in tokens if not TRAILING_COMMA.match(code, token.start())]


def indent_of(line: str) -> str:
    """Returns the white space that a line starts with."""
    return line.removesuffix(line.lstrip())


@cache
def bare_code_of(reference: Solver) -> str:
    """Returns the code of the reference function or class, without comments and docstrings."""
    code = textwrap.dedent(without_comments(inspect.getsource(reference)))
    lines = code.split("\n")
    for node in ast.walk(ast.parse(code)):
        if not isinstance(node, DEFINITIONS) or ast.get_docstring(node) is None:
            continue
        docstring, *statements = node.body
        if not statements:  # the block would be empty without it
            continue
        last_line = docstring.end_lineno or 0
        has_own_lines = node.lineno < docstring.lineno and last_line < statements[0].lineno
        if has_own_lines:
            for index in range(docstring.lineno - 1, last_line):
                lines[index] = ""
    return "\n".join(lines)


@cache
def spans_of(old: str, code: str) -> list[Span]:
    """Returns where the tokens of `old` stand in a row. Raises DeclarationError if nowhere.

    Only if they are nowhere as whole tokens may they be part of a name or a string.
    """
    wanted = [token.group() for token in tokens_in(without_comments(old))]
    tokens = tokens_in(code)
    spans: list[Span] = []
    for position, first in enumerate(tokens):
        if spans and first.start() < spans[-1].end:  # it overlaps the last match
            continue
        window = tokens[position : position + len(wanted)]
        if [token.group() for token in window] == wanted:
            spans.append(Span(first.start(), window[-1].end(), is_whole=True))
    if not spans:
        pattern = r"\s*".join(map(re.escape, wanted))
        spans = [Span(*match.span(), is_whole=False) for match in re.finditer(pattern, code)]
    if not spans:
        raise DeclarationError(f"An edit replaces {old!r}, which is not in the reference's code.")
    return spans


@cache
def indentation_at(position: int, code: str) -> str:
    """Returns the indentation of the statement that this position is in."""
    row = code.count("\n", 0, position) + 1
    starts = [node.lineno for node in ast.walk(ast.parse(code)) if isinstance(node, ast.stmt)]
    first_row = max((start for start in starts if start <= row), default=1)
    return indent_of(code.split("\n")[first_row - 1])


def indent_like(new: str, margin: str) -> str:
    """Returns `new` with its further lines indented for a statement at this margin."""
    # Further lines are indented either as they would be in the reference, or from the first line.
    # Only in the second case can one be at the left edge, or fail to be inside a block it begins.
    lines = [line for line in new.split("\n") if line.strip()]
    for previous, line in pairwise(lines):
        indent = indent_of(line)
        is_inside = indent.startswith(margin) and indent != margin
        begins_block = previous.rstrip().endswith(":")
        if not indent or (begins_block and not is_inside):
            return new.replace("\n", "\n" + margin)
    return new


def join_code(left: str, right: str) -> str:
    """Joins two pieces of code, with a space if two words would otherwise become one."""
    would_merge = re.fullmatch(r"\w\w", left[-1:] + right[:1])
    return f"{left} {right}" if would_merge else left + right


class Replacement(NamedTuple):
    """Holds one place at which an edit is to be made."""

    span: Span
    change: CodeEdit


def edited_code(reference: Solver, changes: Sequence[CodeEdit]) -> str | None:
    """Returns the reference's code with these edits made, or None if two touch the same place."""
    original = bare_code_of(reference)
    replacements = []
    for change in changes:
        replacements += [Replacement(span, change) for span in spans_of(change.old, original)]
    # Working from the end keeps the positions of the earlier spans valid.
    replacements.sort(key=lambda replacement: replacement.span, reverse=True)

    code = original
    unchanged_until = len(code)
    for span, change in replacements:
        if span.end > unchanged_until:
            return None
        unchanged_until = span.start
        before = code[: span.start]
        after = code[span.end :]
        new = indent_like(without_comments(change.new), indentation_at(span.start, original))
        if not span.is_whole:
            code = before + new.strip() + after
            continue
        starts_line = before.rpartition("\n")[-1].isspace()
        if starts_line:  # an edit may move a line into or out of a block
            before = before.removesuffix(indent_of(change.old.lstrip("\n")))
        code = join_code(join_code(before, new), after.lstrip(" "))
    return code


def wrap_with_edit(
    solver: Solver, change: Edit, reference: Solver, names: dict[str, Any]
) -> Solver:
    """Returns the solver with an argument or its result changed.

    `solver` is the reference with any other edits made, and `names` are its global variables.
    """
    signature = inspect.signature(reference)
    if isinstance(change, ArgumentEdit) and change.parameter not in signature.parameters:
        raise DeclarationError(
            f"An edit changes the argument `{change.parameter}`, "
            f"which `{reference.__name__}` does not have."
        )
    expression = compile(f"({change.new}\n)", f"<{reference.__name__}, edited>", "eval")

    def changed(*arguments: Any, **keywords: Any) -> Any:
        call = signature.bind(*arguments, **keywords)
        call.apply_defaults()
        known = names | {reference.__name__: solver} | call.arguments
        if isinstance(change, ArgumentEdit):
            call.arguments[change.parameter] = eval(expression, known)
            return solver(*call.args, **call.kwargs)
        return eval(expression, known | {"result": solver(*arguments, **keywords)})

    return changed


def edited(reference: Solver, changes: Sequence[Edit]) -> Solver | None:
    """Returns the reference with these edits made, or None if they cannot be made together.

    Raises DeclarationError for an edit that cannot be made even by itself.
    """
    of_code = [change for change in changes if isinstance(change, CodeEdit)]
    of_result = [change for change in changes if isinstance(change, ResultEdit)]
    of_arguments = [change for change in changes if isinstance(change, ArgumentEdit)]
    code = edited_code(reference, of_code)
    parameters = {change.parameter for change in of_arguments}
    changes_one_twice = len(parameters) < len(of_arguments)
    if code is None or changes_one_twice:
        return None
    names = dict(getattr(reference, "__globals__", None) or vars(inspect.getmodule(reference)))
    try:
        exec(compile(code, f"<{reference.__name__}, edited>", "exec"), names)
        solver = names[reference.__name__]
        for change in [*of_result, *of_arguments]:
            solver = wrap_with_edit(solver, change, reference, names)
    except SyntaxError as error:
        if len(changes) > 1:
            return None
        raise DeclarationError(
            f"With the edit to {changes[0].new!r}, the reference is not valid Python: {error.msg}."
        ) from None
    return solver


def parameters_read(reference: Solver) -> list[int]:
    """Returns the positions of the parameters that the reference's code reads."""
    try:
        tree = ast.parse(bare_code_of(reference))
    except (OSError, TypeError, SyntaxError):  # it was not written in a file
        return []
    read = names_read(tree)
    parameters = inspect.signature(reference).parameters
    return [position for position, name in enumerate(parameters) if name in read]
