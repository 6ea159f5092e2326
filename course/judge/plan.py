"""What a source notebook says about where its tests run, and whose each name is."""

import ast
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from course.model.assignment import BESIDE_STUDENT, SELF_CHECK
from course.model.modules import own_module
from course.model.notebook import Cell, Role
from course.release.regions import student_text
from course.text.syntax import (
    DEFINITIONS,
    IMPORTS,
    bindings,
    bound_names,
    defined_names,
    imported_modules,
    needed_names,
    nodes_of,
    statements,
)


@dataclass
class Plan:
    """`directions` holds, by cell name, the arguments for `Guard.answer_follows` or `.testing`."""

    outside: set[str] = field(default_factory=set)  # the tests that run in the grader
    directions: dict[str, dict[str, Any]] = field(default_factory=dict)
    packages: set[str] = field(default_factory=set)  # those that the course's code imports
    imports: set[str] = field(default_factory=set)  # see `single_imports`
    relied_on: set[str] = field(default_factory=set)  # read by the course, and no answer's to bind
    withheld: set[str] = field(default_factory=set)  # test variables that no answer needs
    hidden: set[str] = field(default_factory=set)  # those of them that students never saw


def single_imports(source: str) -> dict[str, str]:
    """For each name that a top-level import binds, a statement that imports that name alone."""
    found = {}
    for statement in statements(source):
        if not isinstance(statement, IMPORTS):
            continue
        for alias in statement.names:
            single = copy(statement)
            single.names = [alias]
            found[next(bindings([alias]))] = ast.unparse(single)
    return found


def assigned_names(source: str) -> set[str]:
    """The global names that the code binds other than by an import, in its functions too."""
    declared = (node.names for node in nodes_of(source) if isinstance(node, ast.Global))
    plain = bindings(node for node in statements(source) if not isinstance(node, IMPORTS))
    return set(plain).union(*declared)


def tools_of(source: str) -> set[str]:
    """The names that the code needs from elsewhere, and the functions and imports that it makes."""
    return {*needed_names(source), *defined_names(source), *single_imports(source)}


def arguments_to(source: str, callees: set[str]) -> Iterator[str]:
    """The variables that the code hands to a function or method with one of these names."""
    for call in nodes_of(source):
        match call:
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name)) if name in callees:
                for part in (*call.args, *call.keywords):
                    yield from (node.id for node in ast.walk(part) if isinstance(node, ast.Name))


def tests_outside(cells: Sequence[Cell], root: Path, side_files: frozenset[str]) -> Iterator[str]:
    """Declared exercises, and tests that use the course's own modules, which may hold answers."""
    beside_notebook = {Path(name).parts[0].removesuffix(".py") for name in side_files}
    in_grader: set[str] = set()
    for cell in cells:
        modules = [
            m for m in imported_modules(cell.source) if m.split(".")[0] not in beside_notebook
        ]
        needs_grader = cell.role is Role.TEST and (
            SELF_CHECK in cell.tags
            or any(own_module(root, module) for module in modules)
            or in_grader & needed_names(cell.source)
        )
        if needs_grader and BESIDE_STUDENT not in cell.tags:
            in_grader |= bound_names(cell.source)
            yield cell.name
        else:
            in_grader -= bound_names(cell.source)


@lru_cache(maxsize=64)
def make_plan(cells: tuple[Cell, ...], root: Path, side_files: frozenset[str]) -> Plan:
    """The plan for a notebook's code `cells`, in the course at `root`, beside these files."""
    plan = Plan(outside=set(tests_outside(cells, root, side_files)))
    answered: set[str] = set()
    callees: set[str] = set()
    needed_by_model: set[str] = set()
    for cell in cells:
        if cell.is_answer:
            answered |= assigned_names(cell.source)
            callees |= {n.name for n in nodes_of(cell.source) if isinstance(n, DEFINITIONS)}
            needed_by_model |= needed_names(cell.source)
        elif cell.name not in plan.outside:
            plan.relied_on |= tools_of(cell.source)
    callees |= answered
    plan.relied_on -= answered
    for cell in cells:
        imports = single_imports(cell.source)
        plan.imports.update(text for name, text in imports.items() if name != "*")
        if cell.is_answer:
            imports = {name: text for name, text in imports.items() if name in plan.relied_on}
            names = sorted(assigned_names(cell.source))
            plan.directions[cell.name] = {"names": names, "imports": list(imports.values())}
        elif cell.name in plan.outside:
            continue
        elif cell.role is Role.TEST:
            known = answered | needed_by_model | set(arguments_to(cell.source, callees))
            withheld = assigned_names(cell.source) - known
            seen = withheld & bound_names(student_text(cell))
            plan.directions[cell.name] = {"withheld": sorted(withheld), "shared": sorted(seen)}
            plan.withheld |= withheld
            plan.hidden |= withheld - seen
        source = "\n".join(imports.values()) if cell.is_answer else cell.source
        plan.packages.update(module.partition(".")[0] for module in imported_modules(source))
    return plan
