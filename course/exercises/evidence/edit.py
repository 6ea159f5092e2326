"""A small change to the text of a student's code."""

import ast
import copy
import itertools
import re
from dataclasses import dataclass, replace
from typing import Any

LIKELY, POSSIBLE, REMOTE = range(3)  # the order in which edits are tried
SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
SIGNS |= {ast.FloorDiv: "//", ast.MatMult: "@", ast.BitXor: "^", ast.Mod: "%"}
SIGNS |= {ast.BitAnd: "&", ast.BitOr: "|"}


@dataclass(frozen=True)
class Edit:
    """`changes` holds nodes and their new text. `advice` says why the old text is wrong; without
    it the old and the new text speak for themselves."""

    name: str
    rank: int
    changes: tuple[tuple[ast.expr | ast.stmt, str], ...]
    advice: str = ""
    group: str = ""  # edits of one group are the same slip in several places, and are tried as one
    keeps_the_rest: bool = False  # it cannot hide another mistake, nor make one look like a third

    @property
    def line(self) -> int:
        """The line of the first change."""
        return self.changes[0][0].lineno

    def joined(self, others: "list[Edit]") -> "Edit":
        """This edit, with the changes of the others as well."""
        return replace(self, changes=self.changes + tuple(c for o in others for c in o.changes))


def edit(
    name: str, rank: int, node: ast.expr | ast.stmt, new: str, advice: str = "", **more: Any
) -> Edit:
    """An edit of one node, in a group with the others of its name unless `more` says otherwise."""
    more.setdefault("group", name)
    return Edit(name, rank, ((node, new),), advice, **more)


def altered(node: ast.expr, **fields: Any) -> str:
    """The node's text with other values in these fields."""
    node = copy.copy(node)
    vars(node).update(fields)
    return ast.unparse(node)


def text(node: ast.AST) -> str:
    """The node as code that can stand anywhere in an expression."""
    simple = ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.List
    return ast.unparse(node) if isinstance(node, simple) else f"({ast.unparse(node)})"


def lies_in(inner: ast.expr | ast.stmt, outer: ast.expr | ast.stmt) -> bool:
    """Whether one node is part of the other. Most are ruled out by where they start."""
    start, other = ((node.lineno, node.col_offset) for node in (inner, outer))
    return other <= start < (last(outer), outer.end_col_offset or 0) and inner in ast.walk(outer)


def outermost(edit: Edit) -> list[tuple[ast.expr | ast.stmt, str]]:
    """The changes, with each that lies inside another made in that one's new text, if it can be."""
    changes = dict(edit.changes)
    if len(changes) < len(edit.changes):
        raise SyntaxError("two changes of one node")
    for inner, outer in itertools.permutations(list(changes), 2):
        if {inner, outer} <= changes.keys() and lies_in(inner, outer):
            pieces = re.split(rf"(?<![\w.]){re.escape(ast.unparse(inner))}(?!\w)", changes[outer])
            if len(pieces) == 2 and isinstance(inner, ast.expr):
                changes[outer] = f"({changes.pop(inner)})".join(pieces)
    return list(changes.items())


def applied(edit: Edit, lines: list[str], definitions: list[ast.FunctionDef]) -> str:
    """The definitions' source with the edit made. Raises SyntaxError if two changes overlap."""
    spans = [(min([d.lineno, *(n.lineno for n in d.decorator_list)]), last(d)) for d in definitions]
    wanted = {number for first, final in spans for number in range(first, final + 1)}
    kept = [line.encode() if n in wanted else b"\n" for n, line in enumerate(lines, start=1)]
    source, limit = b"".join(kept), sum(map(len, kept))

    def offset(line: int, column: int | None) -> int:  # the parser counts bytes
        return sum(map(len, kept[: line - 1])) + (column or 0)

    for node, new in sorted(outermost(edit), key=lambda c: (-c[0].lineno, -c[0].col_offset)):
        start, end = offset(node.lineno, node.col_offset), offset(last(node), node.end_col_offset)
        if end > limit:
            raise SyntaxError("two changes overlap")
        indent = source[offset(node.lineno, 0) : start]
        is_value = isinstance(node, ast.expr)
        body = f"({new})".encode() if is_value else new.encode().replace(b"\n", b"\n" + indent)
        source, limit = source[:start] + body + source[end:], start
    return source.decode()


def last(node: ast.expr | ast.stmt) -> int:
    """The line on which the node ends."""
    return node.end_lineno or node.lineno
