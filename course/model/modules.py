"""Which of the course folder's own Python files a piece of code imports."""

import re
from dataclasses import dataclass
from pathlib import Path

from course.model.assignment import Assignment
from course.text.syntax import imported_modules

PACKAGE = "course"
INSTALLED_IN = Path(__file__).parents[2]


@dataclass(frozen=True)
class Module:
    """A Python file, and the dotted name by which it is imported."""

    name: str
    path: Path

    @property
    def package(self) -> str:
        """Where its relative imports start from."""
        return self.name if self.path.name == "__init__.py" else self.name.rpartition(".")[0]

    def imports(self) -> tuple[str, ...]:
        """The dotted names that it imports. A file that is not Python imports none."""
        return imported_modules(self.path.read_text("utf-8-sig", errors="replace"), self.package)


def find_module(root: Path, name: str) -> Module | None:
    """The module that `import name` would find in the folder `root`, if there is one."""
    stem = root.joinpath(*name.split("."))
    paths = (stem / "__init__.py", Path(f"{stem}.py"))
    return next((Module(name, path) for path in paths if name and path.is_file()), None)


def own_module(root: Path, name: str) -> Module | None:
    """The module of the course folder, or of this package, that has this name. Not a library."""
    return find_module(INSTALLED_IN if name.partition(".")[0] == PACKAGE else root, name)


def with_parents(name: str) -> list[str]:
    """`a`, `a.b` and `a.b.c` for `a.b.c`: importing a module runs each package above it."""
    parts = name.split(".")
    return [".".join(parts[:depth]) for depth in range(1, len(parts) + 1)]


def local_modules(root: Path, sources: list[str]) -> list[Module]:
    """The modules in `root` that the `sources` import, directly or not, in order of path."""
    found: dict[str, Module | None] = {}
    pending = [name for source in sources for name in imported_modules(source)]
    while pending:
        for name in with_parents(pending.pop()):
            if name not in found:
                found[name] = module = find_module(root, name)
                pending += module.imports() if module else ()
    return sorted(filter(None, found.values()), key=lambda module: module.path)


def imported_files(assignment: Assignment) -> list[Module]:
    """Returns the course folder's own modules that the assignment's cells import."""
    root = assignment.course.root
    own_names = {path.name.removesuffix(".py") for path in root.iterdir()}
    sources = []
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            # Parsing a cell with magics imports IPython, so it has to name something here.
            if cell.is_code and own_names.intersection(re.findall(r"\w+", cell.source)):
                sources.append(cell.source)
    return local_modules(root, sources)
