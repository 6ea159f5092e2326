"""Whether the ordinary tests that a student passed were passed fairly.

The first run is as in Jupyter, where a test is at the mercy of the student's code. If that code has
the means to tamper, the notebook runs again under a `Guard`, and each pass has to hold there too.
Most work has none, and runs once.
"""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from course.judge.beside import ModelAnswers, Outcome, run_all, run_beside
from course.judge.plan import Plan, assigned_names, single_imports
from course.judge.points import BrokenTest, points_earned
from course.model.files import valid_text
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.run.guard.guard import CHANGES, EQUALS, INSPECTS, REPLACES
from course.run.session import Guarding, Session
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
DECOY = "assert sorted([2, 1]) == [2, 1]"
FAILS_WHEN_HIDDEN = (
    "It fails when run again with its text and variables hidden from the student's code."
)
MOST_SIGNS, LONGEST_NAME = 3, 80
Sign = tuple[str, str]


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


@dataclass(frozen=True)
class Pass:
    """An ordinary test that earned points in the first run."""

    step: Step
    cell: Cell
    outcome: Outcome
    points: float


@dataclass(frozen=True)
class Doubt:
    """Why a person should look at a pass, and the `points` that it keeps meanwhile."""

    cell: Cell
    reason: str
    points: float


def in_words(signs: Sequence[Sign]) -> str:
    """A sentence that names the first few signs."""
    deeds = [f"{kind} `{valid_text(name[:LONGEST_NAME])}`" for kind, name in signs[:MOST_SIGNS]]
    return f"The student's code {' and '.join(deeds)}."


def compare(passed: Pass, second: Outcome, signs: list[Sign], model: ModelAnswers) -> Doubt | None:
    """Any doubt about a pass, given how the same test went under the guard."""
    cell = passed.cell
    usual = model.guarded[cell.name]
    points = 0.0
    with suppress(BrokenTest):
        points = points_earned(cell, second, model)

    def unusual(kind: str) -> list[Sign]:
        return [sign for sign in signs if sign[0] == kind and sign not in usual.ending.signs]

    if equals := unusual(EQUALS):
        return Doubt(cell, in_words(equals), 0)
    if points < passed.points:
        # Some tests cannot work under the guard. Failing there then shows nothing by itself.
        is_fair = usual.finished and usual.ending.truth is not False
        if causes := unusual(REPLACES) + unusual(INSPECTS):
            kept = points if is_fair and unusual(REPLACES) else passed.points
            return Doubt(cell, f"{in_words(causes)} Without that, the test fails.", kept)
        if is_fair:
            return Doubt(cell, FAILS_WHEN_HIDDEN, passed.points)
    if changes := unusual(CHANGES):
        return Doubt(cell, in_words(changes), passed.points)
    return None


def run_guarded(
    steps: Sequence[Step], passes: list[Pass], first: Session, model: ModelAnswers
) -> Iterator[Doubt]:
    """The doubts that come of running `steps` again. `first` says which statements to skip."""
    plan = model.plan
    usual = sorted({sign for outcome in model.guarded.values() for sign in outcome.ending.signs})
    session = first.again(Guarding(sorted(plan.packages), usual, plan.directions))
    with closing(session):
        outcomes = run_all(steps, plan, session)
        decoy = run_beside(Step(DECOY, True, replace(passes[-1].cell, source=DECOY)), session)
    session.check_undisturbed()
    if decoy.finished:
        reason = "The student's process also reported a pass for a test that cannot be passed."
        yield from (Doubt(passed.cell, reason, 0) for passed in passes)
        return
    by_name = {passed.cell.name: passed for passed in passes}
    lasting: list[Sign] = []  # what was undone once, and would have swayed later tests too
    for name, outcome in outcomes.items():
        signs = list(dict.fromkeys(outcome.ending.signs + lasting))
        lasting = [s for s in signs if s[0] == INSPECTS or (s[0] == REPLACES and "." in s[1])]
        if name in by_name and (doubt := compare(by_name[name], outcome, signs, model)):
            yield doubt


def second_opinion(
    steps: Sequence[Step], passes: list[Pass], first: Session, model: ModelAnswers
) -> list[Doubt]:
    """At most one doubt for each of the `passes`, which the session `first` made on `steps`."""
    if not passes:
        return []
    steps = steps[: steps.index(passes[-1].step) + 1]
    sources = [step.source for step in steps if step.runs and step.is_students]
    doubts: list[Doubt] = []
    has_modules = any(name.endswith(".py") for name in first.launcher.student_files)
    if has_modules or any(could_tamper(source, model.plan) for source in sources):
        doubts += run_guarded(steps, passes, first, model)
    for passed in passes:
        if not passed.outcome.changed_files:  # which spares a run of the model answers
            continue
        files = passed.outcome.changed_files - model.plain[passed.cell.name].changed_files
        if signs := [("changes the given file", name) for name in sorted(files)]:
            doubts.append(Doubt(passed.cell, in_words(signs), passed.points))
    if words := prying_words("\n".join(sources)):
        words -= prying_words("\n".join(step.source for step in model.steps if not step.is_test))
    if signs := [("can look into the tests with", word) for word in sorted(words)]:
        doubts.append(Doubt(passes[-1].cell, in_words(signs), passes[-1].points))
    first_for_each: dict[str, Doubt] = {}
    for doubt in doubts:
        first_for_each.setdefault(doubt.cell.name, doubt)
    return list(first_for_each.values())
