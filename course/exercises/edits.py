"""Mistakes that an author declares as changes to the reference. Staff only.

Unlike two functions that each make a mistake, two changes to different places can be combined.
Code is compared token by token, so that no comment, docstring or layout can matter to an edit.
"""

import ast
import contextlib
import inspect
import io
import textwrap
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from course.exercises.declaration import DeclarationError, Solver

OPENING = ("(", "[", "{")
CLOSING = (")", "]", "}")
QUOTES = ("'", '"')
BEFORE_A_VALUE = ("=", "+=", "-=", "*=", "/=", "return", "if", "elif", "while", "in", "assert")
MOST_OPEN_BRACKETS = 20  # that a fragment of code may close
INDENT = 4


@dataclass(frozen=True)
class Edit:
    """A change to the reference, which puts the code `new` somewhere."""

    new: str


@dataclass(frozen=True)
class CodeEdit(Edit):
    """Every `old` in the reference's code becomes `new`."""

    old: str


@dataclass(frozen=True)
class ArgumentEdit(Edit):
    """The reference is given the value of `new` for this parameter."""

    parameter: str


@dataclass(frozen=True)
class ResultEdit(Edit):
    """The value of `new` is returned in place of the reference's result."""


def edit(old: str, *new: str) -> list[Edit]:
    """Returns a way to make a mistake for each `new` code that may stand in place of `old`."""
    if not tokens_in(old):
        raise DeclarationError(
            f"An edit replaces {old!r}, which has no code in it, and comments do not count. "
            "Have it replace a piece of code, or use `edit_argument` or `edit_result`. If this "
            "folder's lesson is from an earlier version, run `course update`."
        )
    return [CodeEdit(code, old) for code in new]


def edit_call(call: str, *new: str) -> list[Edit]:
    """Returns a way for each `new` expression that may stand in place of a function's calls.

    `call` names the function, and gives its arguments the names that `new` uses: "solve(A, b)".
    """
    function, _, rest = call.partition("(")
    parameters, bracket, _ = rest.rpartition(")")
    if not bracket:
        raise DeclarationError(f"`edit_call` takes a call such as 'solve(A, b)', not {call!r}.")
    return edit(function, *(f"(lambda {parameters}: ({code}\n))" for code in new))


def edit_argument(parameter: str, *new: str) -> list[Edit]:
    """Returns a way for each `new` expression that may be passed in place of an argument."""
    return [ArgumentEdit(code, parameter) for code in new]


def edit_result(*new: str) -> list[Edit]:
    """Returns a way for each `new` expression that may be returned in place of the `result`."""
    return [ResultEdit(code) for code in new]


class Token(NamedTuple):
    """A name, an operator or a literal."""

    text: str
    indent: int | None = None  # the column of a token that starts a line outside brackets


def python_tokens(code: str) -> Iterator[tokenize.TokenInfo]:
    """Yields the tokens of any fragment of code. An f-string is one token in every Python."""
    # Within brackets, Python minds neither the indentation nor a bracket that is never opened.
    lines = io.StringIO("(" * MOST_OPEN_BRACKETS + f"\n{code}\n").readlines()
    open_strings = []
    with contextlib.suppress(tokenize.TokenError):
        for token in tokenize.generate_tokens(iter(lines).__next__):
            kind = tokenize.tok_name[token.type]
            row, column = token.end
            if kind == "ERRORTOKEN":
                break
            if kind.endswith("STRING_START"):
                open_strings.append(token.start)
            elif kind.endswith("STRING_END"):
                first_row, first_column = open_strings.pop()
                text = "".join(lines[first_row - 1 : row - 1]) + lines[row - 1][:column]
                start = first_row, first_column
                token = token._replace(
                    type=tokenize.STRING, string=text[first_column:], start=start
                )
            if row > 1 and not open_strings:
                yield token
            if kind == "NL" and row == len(lines):
                return
    raise DeclarationError(f"An edit cannot read {code!r}. Give it whole names and whole strings.")


def tokens_in(code: str) -> list[Token]:
    """Returns the tokens without the comments, and with one spelling for each literal."""
    tokens: list[Token] = []
    depth = 0
    starts_line = True
    for token in python_tokens(code):
        if token.type == tokenize.NL:
            starts_line = depth == 0
        if token.type in (tokenize.NL, tokenize.COMMENT):
            continue
        text = token.string
        indent = token.start[1] if starts_line else None
        starts_line = False
        if token.type == tokenize.STRING and indent is None and tokens[-1].text.endswith(QUOTES):
            first_half = tokens.pop()
            text = f"{first_half.text} {text}"
            indent = first_half.indent
        if token.type in (tokenize.STRING, tokenize.NUMBER):
            text = ast.unparse(ast.parse(text, mode="eval"))
        elif text in OPENING:
            depth += 1
        elif text in CLOSING and depth > 0:
            depth -= 1
        tokens.append(Token(text, indent))
    return tokens


def text_of(tokens: Sequence[Token]) -> str:
    """Returns code that has these tokens."""
    text = ""
    for token in tokens:
        if token.indent is not None:
            text += "\n" + " " * token.indent
        if token.text:
            text += f"{token.text} "
    return text


def syntax_of(tokens: Sequence[Token]) -> str | None:
    """Returns what the tokens mean to Python, or None if they are only a fragment."""
    try:
        return ast.dump(ast.parse(text_of(tokens)))
    except SyntaxError:
        return None


def ends_clause(tokens: Sequence[Token], end: int) -> bool:
    """Says whether a statement, or the head of a block, ends just before this position."""
    return end == len(tokens) or tokens[end].indent is not None or tokens[end].text == ":"


def without_docstrings(tokens: Sequence[Token]) -> list[Token]:
    """Leaves out each string that is a statement. One that is a whole block becomes `pass`."""
    kept: list[Token] = []
    for token, following in pairwise([*tokens, Token("", 0)]):
        if token.indent is None or following.indent is None or not token.text.endswith(QUOTES):
            kept.append(token)
        elif kept and kept[-1].text == ":" and following.indent < token.indent:
            kept.append(Token("pass", token.indent))
    return kept


def without_needless(tokens: list[Token], candidates: list[set[int]]) -> list[Token]:
    """Leaves out the tokens at each set of positions, unless that changes what the code means."""
    syntax = syntax_of(tokens)
    kept = tokens
    dropped: set[int] = set()
    for positions in candidates:
        rest = [token for place, token in enumerate(tokens) if place not in dropped | positions]
        if syntax_of(rest) == syntax:
            kept = rest
            dropped |= positions
    return kept


def without_trailing_commas(tokens: list[Token]) -> list[Token]:
    """Leaves out each comma before a closing bracket, unless it is what makes a tuple."""
    commas = []
    for position, (token, following) in enumerate(pairwise(tokens)):
        if token.text == "," and following.text in CLOSING:
            commas.append({position})
    return without_needless(tokens, commas)


def without_outer_brackets(tokens: list[Token]) -> list[Token]:
    """Leaves out the brackets that a formatter puts round a whole value, to break a long line."""
    brackets = []
    opened = []
    for position, token in enumerate(tokens):
        if token.text == "(":
            opened.append(position)
        elif token.text == ")" and opened:
            start = opened.pop()
            starts_value = start == 0 or tokens[start - 1].text in BEFORE_A_VALUE
            if starts_value and ends_clause(tokens, position + 1):
                brackets.append({start, position})
    return without_needless(tokens, brackets)


@cache
def tokens_of(reference: Solver) -> list[Token]:
    """Returns the tokens of the reference's code, which are the same however it is laid out."""
    tokens = []
    columns: list[int] = []  # of the blocks that a line is in
    for text, indent in tokens_in(inspect.getsource(reference)):
        if indent is not None:
            columns = [column for column in columns if column < indent] + [indent]
            indent = INDENT * (len(columns) - 1)
        tokens.append(Token(text, indent))
    return without_outer_brackets(without_trailing_commas(without_docstrings(tokens)))


def code_of(reference: Solver) -> str:
    """Returns the code of the reference function or class, as edits see it."""
    return text_of(tokens_of(reference))


def find(wanted: Sequence[Token], tokens: Sequence[Token]) -> list[range]:
    """Returns the places, which do not overlap, where the wanted tokens stand in a row."""
    wanted_texts = [token.text for token in wanted]
    texts = [token.text for token in tokens]
    places: list[range] = []
    for start in range(len(texts) if wanted else 0):
        end = start + len(wanted)
        if texts[start:end] == wanted_texts and not (places and start in places[-1]):
            places.append(range(start, end))
    return places


@cache
def places_of(old: str, reference: Solver) -> list[range]:
    """Returns where `old` is among the reference's tokens. Raises DeclarationError if nowhere."""
    tokens = tokens_of(reference)
    # A fragment does not show which of its commas and brackets matter. So it is looked for as it is
    # written, then without its trailing commas, and last without the brackets round its value.
    written = tokens_in(old)
    tidied = without_trailing_commas(without_docstrings(written))
    places = find(written, tokens) or find(tidied, tokens)
    if not places:
        bare = without_outer_brackets(tidied)
        places = find(bare, tokens)
        if bare and bare[-1].text != tidied[-1].text:  # it cannot be the start of a longer value
            places = [place for place in places if ends_clause(tokens, place.stop)]
    if not places:
        raise DeclarationError(
            f"An edit replaces {old!r}, which is not in the reference's code. "
            "Only whole names, numbers, strings and operators match."
        )
    return places


def replacement(new: str, before: Sequence[Token], replaced: Token) -> list[Token]:
    """Returns the tokens of `new`, indented to stand where the `replaced` token does."""
    tokens = tokens_in(textwrap.dedent(new))
    margin = [token.indent for token in [*before, replaced] if token.indent is not None][-1]
    # Further lines are indented either as they would be in the reference, or from the first line.
    # Only in the second case can one be at the left edge, or fail to be inside a block it begins.
    shift = 0
    for previous, token in pairwise(tokens):
        least = margin + 1 if previous.text == ":" else 1
        if token.indent is not None and token.indent < least:
            shift = margin
    placed = [Token("", replaced.indent)]
    for position, (text, indent) in enumerate(tokens):
        placed.append(Token(text, None if indent is None or position == 0 else indent + shift))
    return placed


def edited_code(reference: Solver, changes: Sequence[CodeEdit]) -> str | None:
    """Returns the reference's code with these edits made, or None if two touch the same token."""
    spans = []
    for change in changes:
        for place in places_of(change.old, reference):
            spans.append((place.start, place.stop, change.new))
    tokens = list(tokens_of(reference))
    free_until = len(tokens)
    for start, end, new in sorted(spans, reverse=True):
        if end > free_until:
            return None
        tokens[start:end] = replacement(new, tokens[:start], tokens[start])
        free_until = start
    return text_of(tokens)


def wrapped(solver: Solver, change: Edit, reference: Solver, names: dict[str, Any]) -> Solver:
    """Returns the solver with an argument or its result changed. `names` are the globals."""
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
    if code is None or len({change.parameter for change in of_arguments}) < len(of_arguments):
        return None
    names = dict(getattr(reference, "__globals__", None) or vars(inspect.getmodule(reference)))
    try:
        exec(compile(code, f"<{reference.__name__}, edited>", "exec"), names)
        solver = names[reference.__name__]
        for change in [*of_result, *of_arguments]:
            solver = wrapped(solver, change, reference, names)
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
        tree = ast.parse(code_of(reference))
    except (OSError, TypeError, SyntaxError, DeclarationError):  # it was not written in a file
        return []
    read = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    parameters = inspect.signature(reference).parameters
    return [place for place, name in enumerate(parameters) if name in read]
