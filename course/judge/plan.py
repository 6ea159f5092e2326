"""Works out from a source notebook where each test runs, and which names an answer may touch.

"The course's" code is that of the given cells and the tests. The names are for `second_opinion` and
for the `Guard` of `course.run.guard`, which keeps a student's code from tampering with a test.
"""

import ast
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from course.model.modules import own_module
from course.model.notebook import BESIDE_STUDENT, SELF_CHECK, Cell, Role
from course.release.regions import student_text
from course.text.names import DEFINITIONS, IMPORTS, bindings
from course.text.syntax import (
    bound_names,
    defined_names,
    imported_modules,
    needed_names,
    nodes_of,
    statements,
)


@dataclass
class Plan:
    """Holds what is the same in judging every student's copy of a notebook."""

    in_grader: set[str] = field(default_factory=set)  # the tests that run there
    # By cell name, the arguments for `Guard.answer_follows` or `Guard.testing`:
    directions: dict[str, dict[str, Any]] = field(default_factory=dict)
    packages: set[str] = field(default_factory=set)  # those that the course's code imports
    imports: set[str] = field(default_factory=set)  # the course's, as `single_imports` has them
    relied_on: set[str] = field(default_factory=set)  # names that an answer must not bind
    withheld: set[str] = field(default_factory=set)  # tests' variables that an answer must not see
    hidden: set[str] = field(default_factory=set)  # those of `withheld` from tests' hidden parts


def single_imports(source: str) -> dict[str, str]:
    """Returns, for each name that a top-level import binds, a statement that imports it alone."""
    found = {}
    for statement in statements(source):
        if not isinstance(statement, IMPORTS):
            continue
        for alias in statement.names:
            single = copy(statement)
            single.names = [alias]
            name = next(bindings([alias]))
            found[name] = ast.unparse(single)
    return found


def assigned_names(source: str) -> set[str]:
    """Returns the global names that the code binds other than by an import, in functions too."""
    others = [node for node in statements(source) if not isinstance(node, IMPORTS)]
    names = set(bindings(others))
    for node in nodes_of(source):
        if isinstance(node, ast.Global):
            names.update(node.names)
    return names


def names_relied_on(source: str) -> set[str]:
    """Returns the names that the code needs from elsewhere, and its own functions and imports."""
    return {*needed_names(source), *defined_names(source), *single_imports(source)}


def arguments_to(source: str, callees: set[str]) -> Iterator[str]:
    """Yields the variables that the code hands to a function or method with one of these names."""
    for call in nodes_of(source):
        match call:
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name)) if name in callees:
                for argument in (*call.args, *call.keywords):
                    nodes = ast.walk(argument)
                    yield from (node.id for node in nodes if isinstance(node, ast.Name))


def packages_imported(source: str) -> set[str]:
    """Returns the top-level packages that the code imports."""
    return {module.partition(".")[0] for module in imported_modules(source)}


def tests_in_grader(cells: Sequence[Cell], root: Path, side_files: frozenset[str]) -> set[str]:
    """Returns the declared exercises, and the tests that use the course's own modules."""
    beside_notebook = {Path(name).parts[0].removesuffix(".py") for name in side_files}

    def imports_own_module(cell: Cell) -> bool:
        for module in imported_modules(cell.source):
            if module.partition(".")[0] not in beside_notebook and own_module(root, module):
                return True
        return False

    tests = set()
    bound_in_grader: set[str] = set()
    for cell in cells:
        may_run_in_grader = cell.role is Role.TEST and BESIDE_STUDENT not in cell.tags
        uses_graders_name = bool(bound_in_grader & needed_names(cell.source))
        if may_run_in_grader and (
            SELF_CHECK in cell.tags or uses_graders_name or imports_own_module(cell)
        ):
            tests.add(cell.name)
            bound_in_grader |= bound_names(cell.source)
        else:
            bound_in_grader -= bound_names(cell.source)
    return tests


@dataclass
class ModelNames:
    """Holds the names that a notebook's model answers bind and need."""

    assigned: set[str] = field(default_factory=set)
    callable: set[str] = field(default_factory=set)  # `assigned`, and methods and inner functions
    needed: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, answers: Sequence[Cell]) -> "ModelNames":
        """Returns the names in these answer cells."""
        names = cls()
        for cell in answers:
            names.assigned |= assigned_names(cell.source)
            names.needed |= needed_names(cell.source)
            for node in nodes_of(cell.source):
                if isinstance(node, DEFINITIONS):
                    names.callable.add(node.name)
        names.callable |= names.assigned
        return names


def add_answer(plan: Plan, cell: Cell) -> None:
    """Adds what the guard is told before an answer cell runs."""
    imports = [text for name, text in single_imports(cell.source).items() if name in plan.relied_on]
    plan.directions[cell.name] = {"names": sorted(assigned_names(cell.source)), "imports": imports}
    plan.packages |= packages_imported("\n".join(imports))


def add_test(plan: Plan, cell: Cell, model: ModelNames) -> None:
    """Adds what the guard is told before a test runs in the student's process."""
    handed_over = set(arguments_to(cell.source, model.callable))
    withheld = assigned_names(cell.source) - model.assigned - model.needed - handed_over
    visible = withheld & bound_names(student_text(cell))
    plan.directions[cell.name] = {"withheld": sorted(withheld), "shared": sorted(visible)}
    plan.withheld |= withheld
    plan.hidden |= withheld - visible


@lru_cache(maxsize=64)
def make_plan(cells: tuple[Cell, ...], root: Path, side_files: frozenset[str]) -> Plan:
    """Returns the plan for a notebook's code cells, in the course at `root`, beside these files."""
    plan = Plan(in_grader=tests_in_grader(cells, root, side_files))
    answers = [cell for cell in cells if cell.is_answer]
    model = ModelNames.of(answers)
    for cell in cells:
        imports = single_imports(cell.source)
        plan.imports.update(text for name, text in imports.items() if name != "*")
        if cell.is_answer or cell.name in plan.in_grader:
            continue
        plan.relied_on |= names_relied_on(cell.source) - model.assigned
        plan.packages |= packages_imported(cell.source)
        if cell.role is Role.TEST:
            add_test(plan, cell, model)
    for cell in answers:
        add_answer(plan, cell)
    return plan
