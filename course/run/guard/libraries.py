"""Finding and undoing changes to the libraries that tests rely on."""

import sys
from collections.abc import Callable, Iterable
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from itertools import chain
from operator import is_, itemgetter, methodcaller
from types import ModuleType
from typing import Any

from course.run.original_builtins import ORIGINAL_BUILTINS

__builtins__ = ORIGINAL_BUILTINS
ABSENT = object()
VALUES = methodcaller("values")
HEAP_TYPE = 1 << 9  # the flag of a class that is written in Python, and so can be changed


def is_behaviour(value: object) -> bool:
    """Libraries rebind their own counters and caches, but hardly a function, class or constant."""
    kind = type(value)
    return callable(value) or hasattr(kind, "__get__") or issubclass(kind, ModuleType | float)


def hides_another(owner: Any, name: str) -> bool:
    """Whether a new attribute of this name would come before an inherited or a built-in one."""
    if isinstance(owner, type):
        return any(name in vars(base) for base in owner.__mro__[1:])
    return name in ORIGINAL_BUILTINS


class Libraries:
    """The modules and classes of some top-level `packages`, as they were when first imported.

    `may_stay` is given the dotted name and the new value of each attribute found changed. Unless
    it returns True, the attribute is put back.
    """

    def __init__(self, packages: Iterable[str], may_stay: Callable[[str, object], bool]) -> None:
        self.packages, self.may_stay = set(packages), may_stay
        self.modules: dict[str, ModuleType] = {}
        self.records: dict[int, tuple[Any, str, dict[str, Any]]] = {}
        self.importing: list[ModuleType] = []
        self.depth = 0
        for loader in (SourceFileLoader, ExtensionFileLoader):
            self.follow_imports(loader)
        for name, module in list(sys.modules.items()):
            self.record(name, module)

    def follow_imports(self, loader: Any) -> None:
        """Records new modules when the outermost import ends: a package may adjust its parts."""
        load = loader.exec_module

        def exec_module(instance: object, module: ModuleType) -> None:
            self.depth += 1
            try:
                load(instance, module)
                self.importing.append(module)
            finally:
                self.depth -= 1
                while self.importing and not self.depth:
                    name = self.importing.pop().__name__
                    self.record(name, sys.modules.get(name))

        loader.exec_module = exec_module

    def record(self, name: str, module: object) -> None:
        """Takes the module, and the classes in it, as they are now to be the originals."""
        if name.partition(".")[0] not in self.packages or not isinstance(module, ModuleType):
            return
        self.modules[name] = module
        self.records[id(module)] = module, name, dict(vars(module))
        for kind in [value for value in vars(module).values() if issubclass(type(value), type)]:
            if kind.__flags__ & HEAP_TYPE and id(kind) not in self.records:
                package = str(kind.__module__).partition(".")[0]
                self.records[id(kind)] = kind, f"{package}.{kind.__name__}", dict(vars(kind))

    def restore(self, owner: object) -> None:
        """Puts back one module or class. Anything else is left alone."""
        if id(owner) not in self.records:
            return
        _, title, saved = self.records[id(owner)]
        now = vars(owner)
        if len(now) == len(saved) and all(map(is_, now.values(), saved.values())):
            return
        for name in sorted(now.keys() | saved.keys()):
            old, new = saved.get(name, ABSENT), now.get(name, ABSENT)
            if old is new:
                continue
            if old is ABSENT:
                hides = is_behaviour(new) and hides_another(owner, name)
                if hides and not self.may_stay(f"{title}.{name}", new):
                    delattr(owner, name)
            elif is_behaviour(old) and not self.may_stay(f"{title}.{name}", new):
                setattr(owner, name, old)
        self.records[id(owner)] = owner, title, dict(now)

    def restore_all(self) -> None:
        """Puts back every module and class, and each module's place in `sys.modules`."""
        for name, module in list(self.modules.items()):
            found = sys.modules.get(name, module)
            if found is not module and not self.may_stay(name, found):
                sys.modules[name] = module
        for name in sorted((self.packages & sys.modules.keys()) - self.modules.keys()):
            # No loader of files brought it in. Python's own modules and plain folders need none.
            spec = getattr(sys.modules[name], "__spec__", None)
            if spec is None and not self.may_stay(name, sys.modules[name]):
                del sys.modules[name]
        if not self.all_as_recorded():
            for owner, _, _ in list(self.records.values()):
                self.restore(owner)

    def all_as_recorded(self) -> bool:
        """Whether `restore` would find nothing to do anywhere. One pass is twice as quick."""
        now = list(map(vars, map(itemgetter(0), self.records.values())))
        saved = list(map(itemgetter(2), self.records.values()))
        ours, theirs = (chain.from_iterable(map(VALUES, dicts)) for dicts in (now, saved))
        return list(map(len, now)) == list(map(len, saved)) and all(map(is_, ours, theirs))
