"""Which of the packed modules' code a cell can run, so that a change redraws only what it must."""

import ast
from collections.abc import Iterable

from course.model.modules import PACKAGE
from course.release.set_up import packed_files, without_loader
from course.text.names import IMPORTS, bindings
from course.text.syntax import import_targets, statements

NOTEBOOK = "__main__"
EVERYTHING = "*"


class PackedCode:
    """The top-level statements of a set-up cell, and of the course's own modules in it."""

    def __init__(self, set_up: str) -> None:
        self.packages = {NOTEBOOK: ""}
        self.bodies = {NOTEBOOK: statements(without_loader(set_up))}
        self.texts: dict[ast.stmt, str] = {}
        for path, source in packed_files(set_up).items():
            name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if name.partition(".")[0] != PACKAGE:  # the cache knows when that has changed
                self.packages[name] = path.rpartition("/")[0].replace("/", ".")
                self.bodies[name] = statements(source)
        self.binders: dict[tuple[str, str], list[ast.stmt]] = {}
        for module, body in self.bodies.items():
            for node in body:
                # One that binds no name, or names that are not known, may bear on anything.
                names = set(bindings([node]))
                for name in {*names, EVERYTHING} if names - {"*"} else {""}:
                    self.binders.setdefault((module, name), []).append(node)

    def behind(self, names: Iterable[str]) -> list[str]:
        """The code that using these names of the notebook can run, or that runs on import."""
        waiting = [(NOTEBOOK, name) for name in names]
        waiting += [(module, "") for module in self.bodies]
        seen, found = set(), set()
        while waiting:
            module, name = place = waiting.pop()
            if place in seen:
                continue
            seen.add(place)
            for node in self.binders.get(place, ()):
                if isinstance(node, IMPORTS):
                    waiting += self._imported_by(node, module, name)
                    continue
                if node not in self.texts:
                    self.texts[node] = f"{module}: {ast.dump(node)}"
                found.add(self.texts[node])
                waiting += self._used_by(node, module)
        return sorted(found)

    def _used_by(self, node: ast.stmt, module: str) -> list[tuple[str, str]]:
        used = []
        for inner in ast.walk(node):
            if isinstance(inner, ast.Name):
                used.append((module, inner.id))
            elif isinstance(inner, IMPORTS):
                used += self._imported_by(inner, module, EVERYTHING)
        return used

    def _imported_by(self, node: ast.stmt, module: str, name: str) -> list[tuple[str, str]]:
        """What an import statement brings in under this name."""
        targets = import_targets(node, self.packages[module])
        if isinstance(node, ast.Import):
            return [(target, EVERYTHING) for target in targets]
        assert isinstance(node, ast.ImportFrom)
        found = []
        for alias in node.names:
            if name in (alias.asname or alias.name, EVERYTHING, ""):
                found += [(targets[0], alias.name), (f"{targets[0]}.{alias.name}", EVERYTHING)]
        return found
