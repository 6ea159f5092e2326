"""Records which files and libraries a result was made from, and tells whether any has changed.

`recorder.py` observes what code reads while it runs. This module turns that into `Reads`, which is
stored with a run of the grader or a cached result, so that those are made again when needed.
"""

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
from course.model.origins import GRADER_FOLDER
from course.model.recorder import ABSENT, Observed, content_digest, describe_redirection

# Grading changes these, so a result that depended on them would never be current.
WRITTEN_BY_GRADING = ("submitted", "autograded", "feedback", "gradebook.db*")
MOST_NOT_FOUND = 20
TOO_LONG_FOR_A_MODULE_NAME = 100


class Reads(BaseModel):
    """Lists the files and libraries that code read while it made a result, as they were then."""

    # The `recorder.file_state` of each. The path is relative for a file in the course folder.
    files: dict[str, str] = {}
    libraries: dict[str, str] = {}  # their versions, with Python's and the grader's own
    not_found: list[str] = []  # the modules that the code tried to import, and could not
    place: str = ""  # the course folder's path, if moving it could change what the code finds

    @property
    def are_recorded(self) -> bool:
        """Says whether this lists all that was read. A run from before version 0.4 does not."""
        return PACKAGE in self.libraries


@cache
def grader_version() -> str:
    """Returns the version of the scoring rules. As a digest of their code, it cannot lag behind."""
    paths = sorted(Path(GRADER_FOLDER).rglob("*.py"))
    return digest(file_digest(path) for path in paths)[:12]


def _normalised_library_name(name: str) -> str:
    """Returns one spelling for names such as `scikit_learn` and `Scikit-Learn`."""
    return re.sub(r"[-_.]+", "-", name).lower()


@lru_cache(maxsize=4096)
def _cached_content_digest(path: Path, signature: tuple[int, ...]) -> str:
    """Returns a file's digest. It reads the file again only when `signature` is another one."""
    return content_digest(path)


def _libraries_by_package() -> dict[str, list[str]]:
    """Returns the installed libraries that provide each top-level package, such as `sklearn`."""
    from importlib.metadata import packages_distributions  # it is slow to import

    providers = {}
    for package, libraries in packages_distributions().items():
        if package != PACKAGE:
            providers[package] = [_normalised_library_name(name) for name in libraries if name]
    return providers


def _is_module_name(text: str) -> bool:
    """Says whether this is a short dotted name. A student's code may try to import any text."""
    if len(text) >= TOO_LONG_FOR_A_MODULE_NAME:
        return False
    return all(part.isidentifier() for part in text.split("."))


class Surroundings:
    """Looks up the present state of a course folder's files and of the installed libraries.

    It remembers each state from the first time that it is asked for, so that a whole class costs
    one look at each file.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.real_root = root.resolve()
        self.file_states: dict[str, str] = {}  # in the form of `Reads.files`
        self.providers: dict[str, list[str]] = {}  # the libraries, by top-level package

    @cached_property
    def versions(self) -> dict[str, str]:
        """Returns the versions of Python, of the grader and of every installed library."""
        python = f"{sys.version_info.major}.{sys.version_info.minor}"
        versions = {"Python": python, PACKAGE: grader_version()}
        # Folders such as `numpy-2.1.0.dist-info` tell in a millisecond what importlib.metadata
        # takes a hundred for.
        for entry in sys.path:
            for folder in Path(entry).glob("*-*.*-info"):
                name, _, version = folder.stem.partition("-")
                versions.setdefault(_normalised_library_name(name), version)
        return versions

    def find_providers(self) -> None:
        """Fills `providers`. That takes a while, so call this while waiting for something else."""
        if self.providers:
            return
        # Working it out reads every library's files, so it is kept until a library changes.
        versions_without_grader = self.versions | {PACKAGE: ""}
        key = digest([sys.prefix, sorted(versions_without_grader.items())])[:16]
        cache_file = user_cache_path(PACKAGE) / f"providers-{key}.json"
        try:
            self.providers = json.loads(cache_file.read_bytes())
        except (OSError, ValueError):
            self.providers = _libraries_by_package()
            with suppress(OSError):  # the cache may not be writable
                write_atomically(cache_file, json.dumps(self.providers))

    def state(self, name: str) -> str:
        """Returns the `recorder.file_state` of the file that has this name in a `Reads`."""
        if name not in self.file_states:
            path = self.root / name
            try:
                stat = path.stat()
                signature = (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
                content = _cached_content_digest(path, signature)
            except OSError:
                content = ABSENT
            self.file_states[name] = content + describe_redirection(path)
        return self.file_states[name]

    def _can_import(self, module: str) -> bool:
        """Says whether the course folder has this module, or a library has its package."""
        package, _, _ = module.partition(".")
        if (self.root / package).is_dir() or own_module(self.root, package):
            return own_module(self.root, module) is not None
        return package in sys.stdlib_module_names or PathFinder.find_spec(package) is not None

    def _name_in_reads(self, path: Path) -> str | None:
        """Returns the name of a file in a `Reads`, or None for one that is not recorded.

        A file in the course folder gets a relative name, which holds if the folder is moved.
        """
        for root in (self.root, self.real_root):
            if path.is_relative_to(root):
                name = path.relative_to(root).as_posix()
                first_part, _, _ = posixpath.normpath(name).partition("/")
                if matches(first_part, WRITTEN_BY_GRADING):
                    return None
                return name
        return str(path)

    def _library_versions(self, packages: set[str]) -> dict[str, str]:
        """Returns the versions of Python, of the grader and of these packages' libraries."""
        self.find_providers()
        libraries = {"Python", PACKAGE}
        for package in packages:
            libraries.update(self.providers.get(package, ()))
        installed = sorted(libraries & self.versions.keys())
        return {library: self.versions[library] for library in installed}

    def _missing_modules(self, modules: set[str]) -> list[str]:
        """Returns those of the modules that cannot be imported, up to MOST_NOT_FOUND of them."""
        missing: list[str] = []
        for module in sorted(modules):
            if len(missing) == MOST_NOT_FOUND:
                break
            if _is_module_name(module) and not self._can_import(module):
                missing.append(module)
        return missing

    def reads_of(self, observed: Observed) -> Reads:
        """Turns what the recorder observed into the record that is stored."""
        reads = Reads()
        for path, state in sorted(observed.files.items()):
            name = self._name_in_reads(Path(path))
            if name:
                reads.files[name] = state
        # The course's own modules are found wherever the folder is. Any other file may not be.
        if any(Path(name).is_absolute() or not name.endswith(".py") for name in reads.files):
            reads.place = str(self.real_root)
        reads.libraries = self._library_versions(observed.packages | observed.looked_for)
        reads.not_found = self._missing_modules(observed.looked_for)
        return reads

    def changed_files(self, reads: Reads) -> list[str]:
        """Returns the names of the files that are no longer as they were read."""
        # One comparison of sets settles it for all but the first student of a class.
        if reads.files.items() <= self.file_states.items():
            return []
        return [name for name, state in reads.files.items() if self.state(name) != state]

    def changed_course_file(self, reads: Reads) -> str:
        """Returns the name of a file in the course folder that has changed, or "" if none has."""
        for name in self.changed_files(reads):
            normalised = posixpath.normpath(name)
            is_outside_course = normalised.startswith("../") or Path(name).is_absolute()
            if not is_outside_course:
                return normalised
        return ""

    def changes(self, reads: Reads) -> list[str]:
        """Returns a few words for each thing that is no longer as it was read."""
        changes = self.changed_files(reads)
        if reads.place and reads.place != str(self.real_root):
            changes.append("the place of the course folder")
        if reads.libraries.get(PACKAGE) != self.versions[PACKAGE]:
            changes.append("the grader")
        no_longer_installed = reads.libraries.items() - self.versions.items()
        for library, version in sorted(no_longer_installed):
            now = self.versions.get(library, "none")
            if now != version and library != PACKAGE:
                changes.append(f"{library} from {version} to {now}")
        for module in reads.not_found:
            if self._can_import(module):
                changes.append(f"{module} can now be imported")
        return changes
