"""Reading a student's code for the means to sway a test. Most work has none, and runs once."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator

from course.judge.plan import Plan, assigned_names, single_imports
from course.text.syntax import import_targets, needed_names, nodes_of, parse

EVERYDAY_PACKAGES = """
    __future__ bisect cmath collections copy csv datetime decimal fractions functools heapq
    itertools json math matplotlib numpy pandas random re scipy seaborn sklearn statistics string
    time typing warnings
"""
# Names that lead to other code's objects, run text as code, or make an object that equals anything.
FAR_REACHING = """
    ANY In attrgetter bltns breakpoint builtins compile ctypes ctypeslib delattr eval exec gc
    get_ipython get_type_hints getattr globals importlib inspect ipython locals methodcaller mock
    modules new_class operator os pickle read_pickle allow_pickle setattr sys types update_wrapper
    ma query vars wraps tb_frame gi_frame cr_frame ag_frame
"""
EVERYDAY, REACHING = frozenset(EVERYDAY_PACKAGES.split()), frozenset(FAR_REACHING.split())
# No exercise needs these unless its model answer does, and the guard cannot see them used.
PRYING = re.compile(
    r"\b(f_back|f_globals|f_locals|__globals__|course\.run|object\.__subclasses__)\b"
)


def reaches_far(word: str) -> bool:
    """Whether this name is one of `FAR_REACHING`, or a private one."""
    return word in REACHING or (
        word.startswith("_") and word not in ("_", "__name__", "__future__")
    )


def is_means(node: ast.AST) -> bool:
    """Whether this piece of syntax could change or read something that is not the student's own."""
    match node:
        case ast.ClassDef() | ast.alias(name="*") | ast.Attribute(ctx=ast.Store() | ast.Del()):
            return True
        case ast.Match() | ast.NamedExpr():  # they bind names that `bindings` does not see
            return True
        case ast.Name(id=word) | ast.Attribute(attr=word) | ast.keyword(arg=str(word)):
            return reaches_far(word)
    paths = [target.split(".") for target in import_targets(node)]
    return any(path[0] not in EVERYDAY or any(map(reaches_far, path)) for path in paths)


def makes_a_class(nodes: list[ast.AST]) -> bool:
    """Whether `type` is used for more than asking what something is."""
    calls = (node for node in nodes if isinstance(node, ast.Call) and len(node.args) == 1)
    asking = {call.func for call in calls if not isinstance(call.args[0], ast.Starred)}
    return any(getattr(node, "id", "") == "type" and node not in asking for node in nodes)


def globals_in_functions(table: symtable.SymbolTable) -> Iterator[str]:
    """The global names that the scopes inside `table` mention."""
    for inner in table.get_children():
        yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from globals_in_functions(inner)


def could_tamper(source: str, plan: Plan) -> bool:
    """False only for a cell that keeps to its own names and to everyday libraries."""
    if "%%prun" in source or not (tree := parse(source)):  # `parse` drops that magic's line
        return True
    nodes = list(nodes_of(source))
    if any(map(is_means, nodes)) or makes_a_class(nodes):
        return True
    imports = single_imports(source)
    bound = assigned_names(source) | {n for n, text in imports.items() if text not in plan.imports}
    if bound & plan.relied_on or needed_names(source) & plan.hidden:
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(ast.unparse(tree), "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError):
        return True
    return not plan.withheld.isdisjoint(globals_in_functions(table))


def prying_words(source: str) -> set[str]:
    """The words in the code that serve to look into the grader or the running test."""
    return set(PRYING.findall(source))
