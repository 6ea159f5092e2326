"""Care with files that others made, and with our own."""

import os
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

CLUTTER = (".*", "__pycache__", "__MACOSX", "*.pyc")


def is_plain_file(path: Path) -> bool:
    """Not a link, which could lead to the answers, nor a pipe, which could never end."""
    return path.is_file() and not path.is_symlink()


def valid_text(text: str) -> str:
    """JSON and file names can hold half a surrogate pair, which nothing can store."""
    return text.encode(errors="replace").decode()


def write_atomically(path: Path, content: str | bytes) -> None:
    """A kill or a full disk leaves the old version whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Whether the name fits any of the shell-style patterns."""
    return any(fnmatch(name, pattern) for pattern in patterns)


def files_in(folder: Path, follow_links: bool = False) -> dict[str, Path]:
    """Files and links by relative path, without hidden clutter."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if matches(path.name, CLUTTER):
            continue
        if path.is_dir() and (follow_links or not path.is_symlink()):
            inner = files_in(path, follow_links)
            found |= {f"{path.name}/{name}": file for name, file in inner.items()}
        else:
            found[path.name] = path
    return found
