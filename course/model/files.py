"""Lists, checks and writes files safely, for every stage. It imports only the standard library."""

import os
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

CLUTTER = (".*", "__pycache__", "__MACOSX", "*.pyc")  # patterns for what tools leave in a folder


def is_plain_file(path: Path) -> bool:
    """Says whether this is a regular file. A link could lead to the answers, and a pipe hang."""
    return path.is_file() and not path.is_symlink()


def valid_text(text: str) -> str:
    """Replaces each half of a surrogate pair with "?".

    JSON and file names can hold such halves, which cannot be stored as UTF-8.
    """
    if text.isascii():  # which Python knows without reading it
        return text
    return text.encode(errors="replace").decode()


def write_atomically(path: Path, content: str | bytes) -> None:
    """Writes a file by renaming a draft, so that a kill or a full disk leaves the old one whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        content = content.encode()
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Says whether the name fits any of the shell-style patterns."""
    return any(fnmatch(name, pattern) for pattern in patterns)


def _is_folder_to_enter(path: Path, follow_links: bool) -> bool:
    """Says whether the path is a folder, or a link to one that may be followed."""
    if not path.is_dir():
        return False
    return follow_links or not path.is_symlink()


def files_in(folder: Path, follow_links: bool = False) -> dict[str, Path]:
    """Returns the files and links at any depth in a folder, by relative path, without CLUTTER."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if matches(path.name, CLUTTER):
            continue
        if _is_folder_to_enter(path, follow_links):
            for name, file in files_in(path, follow_links).items():
                found[f"{path.name}/{name}"] = file
        else:
            found[path.name] = path
    return found
