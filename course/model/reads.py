"""The record of what a result was made from, and whether any of that has changed since."""

import json
import posixpath
import re
import sys
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from importlib.machinery import PathFinder
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import BaseModel

from course.model.digests import digest, file_digest
from course.model.files import matches, write_atomically
from course.model.modules import PACKAGE, own_module
from course.model.origins import GRADER
from course.model.recorder import ABSENT, Observed, circumstances_of, content_of

# Grading changes these, so a result that depended on them would never be current.
OWN_RECORDS = ("submitted", "autograded", "feedback", "gradebook.db*")
MOST_NOT_FOUND = 20


class Reads(BaseModel):
    """The files and libraries that code read while it made a result, as they were then."""

    files: dict[str, str] = {}  # `state_of` each, by a path that starts at the course folder
    libraries: dict[str, str] = {}  # their versions, with Python's and the grader's own
    not_found: list[str] = []  # the modules that were looked for in vain
    place: str = ""  # of the course folder, if the code may have found a file by way of it

    @property
    def are_recorded(self) -> bool:
        """False for a run from before version 0.4, which has only some of the libraries."""
        return PACKAGE in self.libraries


@cache
def grader_version() -> str:
    """Returns the version of the scoring rules. As a digest of their code, it cannot lag behind."""
    return digest(map(file_digest, sorted(Path(GRADER).rglob("*.py"))))[:12]


def library_name(name: str) -> str:
    """Returns the one spelling of a library's name."""
    return re.sub(r"[-_.]+", "-", name).lower()


@lru_cache(maxsize=4096)
def remembered_content(path: Path, signature: tuple[int, ...]) -> str:
    """Returns `content_of` a file, which is read again only when its size or a time changes."""
    return content_of(path)


def installed_providers() -> dict[str, list[str]]:
    """Returns the libraries behind each top-level name."""
    from importlib.metadata import packages_distributions  # it is slow to import

    providers = {}
    for package, libraries in packages_distributions().items():
        if package != PACKAGE:
            providers[package] = [library_name(name) for name in libraries if name]
    return providers


class Surroundings:
    """The files and libraries of a course folder, each as it is when it is first asked about."""

    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.real_root = root.resolve()
        self.states: dict[str, str] = {}
        self.providers: dict[str, list[str]] = {}  # the libraries behind each top-level name

    @cached_property
    def versions(self) -> dict[str, str]:
        """The version of everything that is installed."""
        versions = {"Python": "{}.{}".format(*sys.version_info), PACKAGE: grader_version()}
        # The folders' names tell in a millisecond what importlib.metadata takes a hundred for.
        for place in sys.path:
            for folder in Path(place).glob("*-*.*-info"):
                name, _, version = folder.stem.partition("-")
                versions.setdefault(library_name(name), version)
        return versions

    def find_providers(self) -> None:
        """Fills `providers`. That takes a while, so call this while waiting for something else."""
        if self.providers:
            return
        # It changes only with what is installed, and working it out reads every library's files.
        installed = [sys.prefix, sorted((self.versions | {PACKAGE: ""}).items())]
        kept = user_cache_path(PACKAGE) / f"providers-{digest(installed)[:16]}.json"
        try:
            self.providers = json.loads(kept.read_bytes())
        except (OSError, ValueError):
            self.providers = installed_providers()
            with suppress(OSError):  # the cache may not be writable
                write_atomically(kept, json.dumps(self.providers))

    def state(self, name: str) -> str:
        """Returns `state_of` the file that has this name in a `Reads`."""
        if name not in self.states:
            path = self.root / name
            try:
                found = path.stat()
                signature = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
                content = remembered_content(path, signature)
            except OSError:
                content = ABSENT
            self.states[name] = content + circumstances_of(path)
        return self.states[name]

    def can_import(self, module: str) -> bool:
        """Says whether the course folder has this module, or a library has its package."""
        package = module.partition(".")[0]
        if (self.root / package).is_dir() or own_module(self.root, package):
            return own_module(self.root, module) is not None
        return package in sys.stdlib_module_names or PathFinder.find_spec(package) is not None

    def name_of(self, path: Path) -> str | None:
        """Returns the name of a file in a `Reads`, which holds if the course folder is moved."""
        for root in (self.root, self.real_root):
            if path.is_relative_to(root):
                name = path.relative_to(root).as_posix()
                top = posixpath.normpath(name).partition("/")[0]
                return None if matches(top, OWN_RECORDS) else name
        return str(path)

    def reads_of(self, observed: Observed) -> Reads:
        """Returns the record of what was observed."""
        reads = Reads()
        for path, state in sorted(observed.files.items()):
            if name := self.name_of(Path(path)):
                reads.files[name] = state
        if any(Path(name).is_absolute() or not name.endswith(".py") for name in reads.files):
            reads.place = str(self.real_root)
        self.find_providers()
        libraries = {"Python", PACKAGE}
        for package in observed.packages | observed.looked_for:
            libraries.update(self.providers.get(package, ()))
        for library in sorted(libraries & self.versions.keys()):
            reads.libraries[library] = self.versions[library]
        for module in sorted(observed.looked_for):
            is_name = all(part.isidentifier() for part in module.split(".")) and len(module) < 100
            if is_name and len(reads.not_found) < MOST_NOT_FOUND and not self.can_import(module):
                reads.not_found.append(module)
        return reads

    def changed_files(self, reads: Reads) -> list[str]:
        """Returns the names of the files that are no longer as they were read."""
        if reads.files.items() <= self.states.items():  # as for all but a class's first student
            return []
        return [name for name, state in reads.files.items() if self.state(name) != state]

    def changed_course_file(self, reads: Reads) -> str:
        """Returns the name of a file in the course folder that has changed, if there is one."""
        for name in self.changed_files(reads):
            plain_name = posixpath.normpath(name)
            if not (plain_name.startswith("../") or Path(name).is_absolute()):
                return plain_name
        return ""

    def changes(self, reads: Reads) -> list[str]:
        """Returns a few words for each thing that is no longer as it was read."""
        changes = self.changed_files(reads)
        if reads.place and reads.place != str(self.real_root):
            changes.append("the place of the course folder")
        if reads.libraries.get(PACKAGE) != self.versions[PACKAGE]:
            changes.append("the grader")
        for library, version in sorted(reads.libraries.items() - self.versions.items()):
            now = self.versions.get(library, "none")
            if now != version and library != PACKAGE:
                changes.append(f"{library} from {version} to {now}")
        for module in reads.not_found:
            if self.can_import(module):
                changes.append(f"{module} can now be imported")
        return changes
