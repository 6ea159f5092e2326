"""Finds the course folder's own Python modules, and which of them some code imports.

It reads import statements and runs nothing. The release and the grader use it to tell the course's
modules from libraries.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from course.model.assignment import Assignment
from course.text.syntax import imported_modules

PACKAGE = "course"  # the name under which the grader itself is imported
INSTALLED_IN = Path(__file__).parents[2]


@dataclass(frozen=True)
class Module:
    """Identifies a Python file, and the dotted name by which it is imported."""

    name: str
    path: Path

    @property
    def package(self) -> str:
        """Returns the package from which the module's relative imports start."""
        if self.path.name == "__init__.py":
            return self.name
        parent, _, _ = self.name.rpartition(".")
        return parent

    def imports(self) -> tuple[str, ...]:
        """Returns the dotted names that it imports. A file that cannot be parsed imports none."""
        source = self.path.read_text("utf-8-sig", errors="replace")
        return imported_modules(source, self.package)


def find_module(root: Path, name: str) -> Module | None:
    """Returns the module that `import name` would find in the folder `root`, if there is one."""
    if not name:
        return None
    stem = root.joinpath(*name.split("."))
    for path in (stem / "__init__.py", Path(f"{stem}.py")):
        if path.is_file():
            return Module(name, path)
    return None


def own_module(root: Path, name: str) -> Module | None:
    """Returns the course folder's or the grader's module of this name, and never a library's."""
    top_level_name, _, _ = name.partition(".")
    if top_level_name == PACKAGE:
        return find_module(INSTALLED_IN, name)
    return find_module(root, name)


def with_parents(name: str) -> list[str]:
    """Returns `a`, `a.b` and `a.b.c` for `a.b.c`, as an import runs each package above a module."""
    parts = name.split(".")
    return [".".join(parts[:depth]) for depth in range(1, len(parts) + 1)]


def local_modules(root: Path, sources: list[str]) -> list[Module]:
    """Returns the modules in `root` that the `sources` import, directly or not, sorted by path."""
    pending: list[str] = []
    for source in sources:
        pending.extend(imported_modules(source))
    seen = set()
    modules = []
    while pending:
        for name in with_parents(pending.pop()):
            if name in seen:
                continue
            seen.add(name)
            module = find_module(root, name)
            if module:
                modules.append(module)
                pending.extend(module.imports())
    return sorted(modules, key=lambda module: module.path)


def course_modules_imported(assignment: Assignment) -> list[Module]:
    """Returns the course folder's own modules that the assignment's cells import."""
    root = assignment.course.root
    names_in_root = {path.name.removesuffix(".py") for path in root.iterdir()}
    sources = []
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            # Parsing a cell with magics imports IPython, which is slow. So a cell is parsed only
            # if it names something in the course folder.
            if cell.is_code and names_in_root.intersection(re.findall(r"\w+", cell.source)):
                sources.append(cell.source)
    return local_modules(root, sources)
