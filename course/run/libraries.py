"""Finds what confined code may read: Python and its libraries, less any answers among them."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import course

PACKAGE_FOLDER = Path(course.__file__).parent
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
SYSTEM_DATA = ("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/localtime")


def import_folders() -> list[str]:
    """Returns `sys.path` without editable checkouts, which may hold answers."""
    standard = Path(sysconfig.get_path("stdlib"))
    package_folders = {*site.getsitepackages(), os.environ.get("USER_PACKAGES")}
    folders = []
    for folder in sys.path:
        path = Path(folder)
        is_standard = path in (standard, standard / "lib-dynload") or path.name == "DLLs"
        if is_standard or folder in package_folders:
            folders.append(folder)
    return folders


def compiled_library_folders() -> list[Path]:
    """Returns the folders in which Python's compiled modules may look for shared libraries."""
    return [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix, "/usr/local")]


def copies_of_this_package(folders: Iterable[Path]) -> list[Path]:
    """Returns this package, and any copy of it in `folders`. Each carries the lesson's answers."""
    copies = [PACKAGE_FOLDER]
    for folder in folders:
        copies.extend(folder.glob("course"))
        copies.extend(folder.glob("python3*/*-packages/course"))
    return [copy.resolve() for copy in copies]


def overlap(first: Path, second: Path) -> bool:
    """Says whether the two paths are the same, or one lies inside the other."""
    return first.is_relative_to(second) or second.is_relative_to(first)


def parts_without_secrets(path: Path, secrets: Sequence[Path]) -> Iterator[Path]:
    """Yields the largest files and folders in `path` that neither hold a secret nor link to one.

    A *secret* is a folder that has answers in it.
    """
    if path in secrets or not path.exists():
        return
    if not any(secret.is_relative_to(path) for secret in secrets):
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from parts_without_secrets(child, secrets)
            continue
        target = child.resolve()
        if not any(overlap(target, secret) for secret in secrets):
            yield from parts_without_secrets(target, secrets)
