"""Finds and undoes changes to the libraries that tests rely on."""

import sys
from collections.abc import Callable, Iterable
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from itertools import chain
from operator import attrgetter, is_, methodcaller
from types import ModuleType
from typing import Any, NamedTuple

from course.run.original_builtins import ORIGINAL_BUILTINS

__builtins__ = ORIGINAL_BUILTINS
ABSENT = object()
VALUES = methodcaller("values")
HEAP_TYPE = 1 << 9  # the flag of a class that is written in Python, and so can be changed


class Snapshot(NamedTuple):
    """Holds the attributes that a module or a class had at one time."""

    owner: Any
    dotted_name: str
    attributes: dict[str, Any]


def should_stay_fixed(value: object) -> bool:
    """Says whether the value is a function, class, property, module or constant such as pi.

    A library hardly ever rebinds those itself, as it does its counters and caches.
    """
    kind = type(value)
    return callable(value) or hasattr(kind, "__get__") or issubclass(kind, ModuleType | float)


def hides_another(owner: Any, name: str) -> bool:
    """Says whether a new attribute of this name would come before an inherited or built-in one."""
    if isinstance(owner, type):
        return any(name in vars(base) for base in owner.__mro__[1:])
    return name in ORIGINAL_BUILTINS


class Libraries:
    """Records the modules and classes of some top-level `packages`, and undoes changes to them.

    `may_stay` is given the dotted name and the new value of each attribute found changed. Unless
    it returns True, the attribute is put back.
    """

    def __init__(self, packages: Iterable[str], may_stay: Callable[[str, object], bool]) -> None:
        self.packages = set(packages)
        self.may_stay = may_stay
        self.modules: dict[str, ModuleType] = {}
        self.snapshots: dict[int, Snapshot] = {}  # by the owner's id
        self.importing: list[ModuleType] = []
        self.depth = 0  # of imports within imports
        for loader in (SourceFileLoader, ExtensionFileLoader):
            self.follow_imports(loader)
        for name, module in list(sys.modules.items()):
            self.record(name, module)

    def follow_imports(self, loader: Any) -> None:
        """Records new modules when the outermost import ends: a package may adjust its parts."""
        load = loader.exec_module

        def exec_module(instance: object, module: ModuleType) -> None:
            """Loads a module as usual, and records it once no import is under way."""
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
        self.snapshots[id(module)] = Snapshot(module, name, dict(vars(module)))
        for value in list(vars(module).values()):
            is_changeable_class = issubclass(type(value), type) and value.__flags__ & HEAP_TYPE
            if is_changeable_class and id(value) not in self.snapshots:
                package = str(value.__module__).partition(".")[0]
                dotted_name = f"{package}.{value.__name__}"
                self.snapshots[id(value)] = Snapshot(value, dotted_name, dict(vars(value)))

    def restore(self, owner: object) -> None:
        """Puts back one module or class. Anything else is left alone."""
        if id(owner) not in self.snapshots:
            return
        _, dotted_name, saved = self.snapshots[id(owner)]
        now = vars(owner)
        if len(now) == len(saved) and all(map(is_, now.values(), saved.values())):
            return
        for name in sorted(now.keys() | saved.keys()):
            old = saved.get(name, ABSENT)
            new = now.get(name, ABSENT)
            if old is new:
                continue
            if old is ABSENT:
                hides = should_stay_fixed(new) and hides_another(owner, name)
                if hides and not self.may_stay(f"{dotted_name}.{name}", new):
                    delattr(owner, name)
            elif should_stay_fixed(old) and not self.may_stay(f"{dotted_name}.{name}", new):
                setattr(owner, name, old)
        self.snapshots[id(owner)] = Snapshot(owner, dotted_name, dict(now))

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
            for snapshot in list(self.snapshots.values()):
                self.restore(snapshot.owner)

    def all_as_recorded(self) -> bool:
        """Says whether `restore` would find nothing to do anywhere.

        This runs around every test, on thousands of classes, so the loops are left to `map`.
        """
        snapshots = self.snapshots.values()
        now = list(map(vars, map(attrgetter("owner"), snapshots)))
        saved = list(map(attrgetter("attributes"), snapshots))
        if list(map(len, now)) != list(map(len, saved)):
            return False
        values_now = chain.from_iterable(map(VALUES, now))
        values_saved = chain.from_iterable(map(VALUES, saved))
        return all(map(is_, values_now, values_saved))
