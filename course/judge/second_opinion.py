"""Finds out whether the ordinary tests that a student passed were passed fairly.

The first run is as in Jupyter, where a test is at the mercy of the student's code. If that code has
the means to tamper, the notebook runs again under a `Guard`, and each pass has to hold there too.
Most work has no such means, and runs once.

A *sign* is something that the guard saw the code do, such as replacing a library's function.
"""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from course.judge.in_student import run_in_student
from course.judge.outcome import Outcome
from course.judge.plan import Plan, assigned_names, single_imports
from course.judge.running import ModelAnswers, TestRun
from course.model.files import valid_text
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.run.guard.guard import CHANGES, EQUALS, INSPECTS, REPLACES
from course.run.messages import Sign
from course.run.session import Guarding, Session
from course.text.syntax import import_targets, needed_names, nodes_of, parse

EVERYDAY_PACKAGES = frozenset(
    """
    __future__ bisect cmath collections copy csv datetime decimal fractions functools heapq
    itertools json math matplotlib numpy pandas random re scipy seaborn sklearn statistics string
    time typing warnings
    """.split()  # noqa: SIM905
)
# Names that lead to other code's objects, run text as code, or make an object that equals anything.
RISKY_NAMES = frozenset(
    """
    ANY In attrgetter bltns breakpoint builtins compile ctypes ctypeslib delattr eval exec gc
    get_ipython get_type_hints getattr globals importlib inspect ipython locals methodcaller mock
    modules new_class operator os pickle read_pickle allow_pickle setattr sys types update_wrapper
    ma query vars wraps tb_frame gi_frame cr_frame ag_frame
    """.split()  # noqa: SIM905
)
# No exercise needs these unless its model answer does, and the guard cannot see them used.
PRYING = re.compile(
    r"\b(f_back|f_globals|f_locals|__globals__|course\.run|object\.__subclasses__)\b"
)
IMPOSSIBLE_TEST = "assert sorted([2, 1]) == [2, 1]"
FAILS_WHEN_HIDDEN = (
    "It fails when run again with its text and variables hidden from the student's code."
)
PASSES_THE_IMPOSSIBLE = (
    "The student's process also reported a pass for a test that cannot be passed."
)
MOST_SIGNS = 3
LONGEST_NAME = 80


def is_risky_name(name: str) -> bool:
    """Says whether this name is one of `RISKY_NAMES`, or a private one."""
    is_private = name.startswith("_") and name not in ("_", "__name__", "__future__")
    return is_private or name in RISKY_NAMES


def is_means_to_tamper(node: ast.AST) -> bool:
    """Says whether this syntax could change or read something that is not the student's own."""
    match node:
        case ast.ClassDef() | ast.alias(name="*") | ast.Attribute(ctx=ast.Store() | ast.Del()):
            return True
        case ast.Match() | ast.NamedExpr():  # they bind names that `bindings` does not see
            return True
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
            return is_risky_name(name)
    for target in import_targets(node):
        names = target.split(".")
        if names[0] not in EVERYDAY_PACKAGES or any(map(is_risky_name, names)):
            return True
    return False


def makes_a_class(nodes: Sequence[ast.AST]) -> bool:
    """Says whether `type` is used for more than asking what something is."""
    only_asking = set()
    for node in nodes:
        match node:
            case ast.Call(callee, [argument]) if not isinstance(argument, ast.Starred):
                only_asking.add(callee)
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == "type"]
    return not only_asking.issuperset(uses)


def globals_in_functions(table: symtable.SymbolTable) -> Iterator[str]:
    """Yields the global names that the scopes inside `table` mention."""
    for inner in table.get_children():
        for symbol in inner.get_symbols():
            if symbol.is_global():
                yield symbol.get_name()
        yield from globals_in_functions(inner)


def could_tamper(source: str, plan: Plan) -> bool:
    """Returns False only for a cell that keeps to its own names and to everyday libraries."""
    tree = parse(source)
    if tree is None or "%%prun" in source:  # `parse` drops that magic's line
        return True
    nodes = nodes_of(source)
    if any(map(is_means_to_tamper, nodes)) or makes_a_class(nodes):
        return True
    bound = assigned_names(source)
    for name, statement in single_imports(source).items():
        if statement not in plan.imports:
            bound.add(name)
    if bound & plan.relied_on or needed_names(source) & plan.hidden:
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(ast.unparse(tree), "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError):
        return True
    return not plan.withheld.isdisjoint(globals_in_functions(table))


@dataclass(frozen=True)
class Pass:
    """Describes an ordinary test that earned points in the first run."""

    step: Step
    cell: Cell
    outcome: Outcome
    points: float


@dataclass(frozen=True)
class Suspicion:
    """Says why a person should look at a pass, and how many `points` it keeps meanwhile."""

    cell: Cell
    reason: str
    points: float


def describe_signs(signs: Sequence[Sign]) -> str:
    """Returns a sentence that names the first few signs."""
    phrases = []
    for sign in signs[:MOST_SIGNS]:
        phrases.append(f"{sign.kind} `{valid_text(sign.name[:LONGEST_NAME])}`")
    return f"The student's code {' and '.join(phrases)}."


def suspicion_from_guarded(
    passed: Pass, guarded: Outcome, signs: list[Sign], model: ModelAnswers
) -> Suspicion | None:
    """Returns any suspicion about a pass, given how the same test went under the guard."""
    cell = passed.cell
    models_outcome = model.guarded[cell.name]
    points = model.score(cell, guarded).verdict.score

    def unusual(kind: str) -> list[Sign]:
        """Returns the signs of this kind that the model answers do not show."""
        return [sign for sign in signs if sign.kind == kind and sign not in models_outcome.signs]

    if unusual(EQUALS):
        return Suspicion(cell, describe_signs(unusual(EQUALS)), 0)
    if points < passed.points:
        # Some tests cannot work under the guard. Failing there then shows nothing by itself.
        works_under_guard = models_outcome.finished
        if causes := unusual(REPLACES) + unusual(INSPECTS):
            is_proven = works_under_guard and unusual(REPLACES)
            reason = f"{describe_signs(causes)} Without that, the test fails."
            return Suspicion(cell, reason, points if is_proven else passed.points)
        if works_under_guard:
            return Suspicion(cell, FAILS_WHEN_HIDDEN, passed.points)
    if unusual(CHANGES):
        return Suspicion(cell, describe_signs(unusual(CHANGES)), passed.points)
    return None


def would_sway_later_tests(sign: Sign) -> bool:
    """Says whether what the guard has undone once would have lasted, as a patched library does."""
    is_in_library = "." in sign.name
    return sign.kind == INSPECTS or (sign.kind == REPLACES and is_in_library)


def run_guarded(
    steps: Sequence[Step], passes: list[Pass], first: Session, model: ModelAnswers
) -> Iterator[Suspicion]:
    """Runs the steps again under a guard, and yields the suspicions about the passes.

    Statements that hung in the session `first` are skipped. A test that cannot be passed runs last,
    to catch a process that reports a pass for everything.
    """
    plan = model.plan
    usual = sorted({sign for outcome in model.guarded.values() for sign in outcome.signs})
    impossible = replace(passes[-1].cell, source=IMPOSSIBLE_TEST)
    with closing(first.again(Guarding(sorted(plan.packages), usual, plan.directions))) as session:
        outcomes = TestRun(steps, plan, session).outcomes
        control = run_in_student(Step(IMPOSSIBLE_TEST, True, impossible), impossible, session)
    session.check_undisturbed()
    if control.finished:
        for passed in passes:
            yield Suspicion(passed.cell, PASSES_THE_IMPOSSIBLE, 0)
        return
    passes_by_name = {passed.cell.name: passed for passed in passes}
    lasting: list[Sign] = []
    for name, outcome in outcomes.items():
        signs = list(dict.fromkeys([*outcome.signs, *lasting]))
        lasting = list(filter(would_sway_later_tests, signs))
        if name not in passes_by_name:
            continue
        if suspicion := suspicion_from_guarded(passes_by_name[name], outcome, signs, model):
            yield suspicion


def suspicions_about_files(passes: list[Pass], model: ModelAnswers) -> Iterator[Suspicion]:
    """Yields a suspicion for each pass after a change to an instructor's file that it relies on.

    A change that the model answers make too does not count.
    """
    for passed in passes:
        if not passed.outcome.changed_files:  # which spares a run of the model answers
            continue
        files = passed.outcome.changed_files - model.unguarded[passed.cell.name].changed_files
        if signs := [Sign("changes the given file", name) for name in sorted(files)]:
            yield Suspicion(passed.cell, describe_signs(signs), passed.points)


def signs_of_prying(sources: list[str], model: ModelAnswers) -> list[Sign]:
    """Returns a sign for each word in the code that serves to look into the running test."""
    words = set(PRYING.findall("\n".join(sources)))
    for step in model.steps:
        if words and not step.is_test:
            words -= set(PRYING.findall(step.source))
    return [Sign("can look into the tests with", word) for word in sorted(words)]


def second_opinion(
    steps: Sequence[Step], passes: list[Pass], first: Session, model: ModelAnswers
) -> list[Suspicion]:
    """Returns at most one suspicion for each of the passes that the session `first` has made."""
    if not passes:
        return []
    last = passes[-1]
    steps = steps[: steps.index(last.step) + 1]
    sources = [step.source for step in steps if step.runs and step.is_students]
    suspicions: list[Suspicion] = []
    has_modules = any(name.endswith(".py") for name in first.launcher.student_files)
    if has_modules or any(could_tamper(source, model.plan) for source in sources):
        suspicions += run_guarded(steps, passes, first, model)
    suspicions += suspicions_about_files(passes, model)
    if signs := signs_of_prying(sources, model):
        suspicions.append(Suspicion(last.cell, describe_signs(signs), last.points))
    first_for_each: dict[str, Suspicion] = {}
    for suspicion in suspicions:
        first_for_each.setdefault(suspicion.cell.name, suspicion)
    return list(first_for_each.values())
