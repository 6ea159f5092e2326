"""The set-up cell: the course's own modules, inlined so that a notebook stands alone."""

import ast
import importlib
import pprint
from dataclasses import dataclass, field
from pathlib import Path

from course.errors import CourseError
from course.syntax import DEFINITIONS, IMPORTS, bindings, statements, text_of

HEADER = """\
# @title Set-up: run this cell first
# It prepares this notebook's pictures and self-checks. You do not need to read it.
"""


def module_file(root: Path, module: str) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((p for p in (stem / "__init__.py", Path(f"{stem}.py")) if p.is_file()), None)


def is_staff_only(root: Path, module: str) -> bool:
    path = module_file(root, module)
    if path and "STAFF_ONLY" in bindings(ast.parse(path.read_bytes()).body):
        return True
    return "." in module and is_staff_only(root, module.rpartition(".")[0])


def own_import(root: Path, node: ast.AST) -> bool:
    """Whether this imports from the course folder rather than from a library."""
    if isinstance(node, ast.ImportFrom):
        return bool(node.level or module_file(root, node.module or ""))
    return isinstance(node, ast.Import) and any(module_file(root, a.name) for a in node.names)


def with_comment(statement: ast.stmt, source: str) -> str:
    text, lines = text_of(statement, source), source.split("\n")
    above = (statement.end_lineno or 0) - text.count("\n") - 1
    while above and lines[above - 1].startswith("#"):
        above -= 1
        text = f"{lines[above]}\n{text}"
    return text


def indented(code: str) -> str:
    """One level in, except inside strings whose value that would change."""
    nodes = list(ast.walk(ast.parse(code)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    lines = code.split("\n")
    inside: set[int] = set()
    for node in nodes:
        if isinstance(node, ast.Constant | ast.JoinedStr) and node not in docstrings:
            span = range(node.lineno, node.end_lineno or 0)
            if any(mark in lines[n - 1] for n in span for mark in ('"""', "'''", "\\")):
                inside.update(span)
    return "\n".join(
        line if number in inside or not line else f"    {line}" for number, line in enumerate(lines)
    )


@dataclass
class Bundle:
    """The top-level statements that some names need, each after those it depends on."""

    root: Path
    imports: set[str] = field(default_factory=set)
    pieces: dict[tuple[str, int], str] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)
    modules: dict[str, tuple[str, list[tuple[ast.stmt, set[str]]]]] = field(default_factory=dict)
    visited: set[tuple[str, str]] = field(default_factory=set)

    def read(self, module: str) -> tuple[str, list[tuple[ast.stmt, set[str]]]]:
        if module not in self.modules:
            if is_staff_only(self.root, module):
                raise CourseError(f"A public module imports the staff-only `{module}`.")
            path = module_file(self.root, module)
            source = path.read_text("utf-8") if path else ""
            body = ast.parse(source, str(path)).body
            self.modules[module] = source, [(node, set(bindings([node]))) for node in body]
        return self.modules[module]

    def claim(self, name: str, origin: str) -> None:
        if self.origins.setdefault(name, origin) != origin:
            raise CourseError(
                f"`{name}` means two things in the set-up cell: {self.origins[name]} and {origin}."
            )

    def add(self, module: str, name: str) -> None:
        if (module, name) in self.visited:
            return
        self.visited.add((module, name))
        source, body = self.read(module)
        for node in (node for node, names in body if name in names):
            if isinstance(node, IMPORTS):
                self.add_import(node, name)
                continue
            self.claim(name, f"{module}.{name}")
            for inner in ast.walk(node):
                if own_import(self.root, inner) or isinstance(inner, ast.Global):
                    raise CourseError(f"{module}.{name} cannot be inlined: {ast.unparse(inner)}")
                if isinstance(inner, ast.Name):
                    self.add(module, inner.id)
            gap = "\n" if isinstance(node, DEFINITIONS) else ""
            self.pieces[module, node.lineno] = gap + with_comment(node, source) + gap

    def add_import(self, node: ast.Import | ast.ImportFrom, name: str) -> None:
        for alias in (alias for alias in node.names if name in bindings([alias])):
            if own_import(self.root, node):
                module = getattr(node, "module", None) or ""
                plain = module and not alias.asname and not getattr(node, "level", 0)
                if not plain or not any(name in names for _, names in self.read(module)[1]):
                    raise CourseError(
                        f"`{ast.unparse(node)}` cannot be inlined. Write `from package.module "
                        "import name`, for a name which that module defines."
                    )
                self.add(module, name)
            elif isinstance(node, ast.Import):
                self.claim(name, alias.name if alias.asname else name)
                self.imports.add(f"import {ast.unparse(alias)}")
            else:
                self.claim(name, f"{node.module}.{alias.name}")
                self.imports.add(f"from {node.module} import {ast.unparse(alias)}")

    def add_data(self, module: str, name: str) -> None:
        """Of a staff-only module, students get a value and never the code that made it."""
        value = getattr(importlib.import_module(module), name)
        literal = pprint.pformat(value, width=96, compact=True, sort_dicts=False)
        try:
            ast.literal_eval(literal)
        except (ValueError, SyntaxError):
            raise CourseError(f"`{module}` is staff-only and `{name}` is not plain data.") from None
        self.claim(name, f"{module}.{name}")
        self.pieces[f"{module}.{name}", 0] = f"\n{name} = {literal}\n"


def inline(root: Path, source: str) -> str:
    bundle, exported, kept = Bundle(root), [], []
    for node in statements(source):
        text = text_of(node, source)
        if isinstance(node, IMPORTS) and own_import(root, node):
            module = getattr(node, "module", None) or ""
            for name in reversed(list(bindings([node]))):
                if is_staff_only(root, module):
                    bundle.add_data(module, name)
                else:
                    bundle.add_import(node, name)
                exported.append(name)
        elif text != "import sys" and not text.startswith("sys.path."):
            kept.append(text)
    if not exported:
        return source
    names = "(\n" + "".join(f"    {name},\n" for name in exported) + ")"
    body = "\n".join([*sorted(bundle.imports), "", *bundle.pieces.values(), f"\nreturn {names}"])
    # Inside a function, no variable of the student's can replace one of these.
    function = f"def _set_up():\n{indented(body)}".replace(":\n\n\n", ":\n")
    return "\n".join([HEADER, function, f"\n\n{names} = _set_up()", *kept])
