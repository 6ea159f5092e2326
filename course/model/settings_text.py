"""The text of `course.toml`: reading it, and adding extensions in the form that people type."""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from course.model.errors import CourseError
from course.model.files import write_atomically

TomlExtension = float | datetime | str
EXTENSIONS_HEADING = "[deadlines.extensions]"
KEY = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
BEFORE_HEADING = re.compile(r"(?m)^(?=[ \t]*\[)")
ASSIGNMENT_HEADING = re.compile(rf"[ \t]*\[deadlines\.extensions\.(?P<assignment>{KEY})\]")
STUDENT_LINE = re.compile(rf"(?m)^[ \t]*(?P<start>{KEY}[ \t]*=)")


@lru_cache(maxsize=4)  # the limits are looked up for every student
def parse_settings(text: str) -> dict[str, Any]:
    """Reads the settings. The caller must not change them. Raises TOMLDecodeError."""
    return tomllib.loads(_under_one_heading(text))


def _under_one_heading(text: str) -> str:
    """Turns each table such as `[deadlines.extensions.week-1]` into lines such as `week-1.ana = 2`.

    TOML allows either form for an assignment, but not both. The manual shows the second, while
    tomlkit and earlier versions of `course deadlines` write the first. Where the result would
    not be TOML, the text is left as it is, so that an error has the number of its own line.
    """
    tables = []
    moved = []
    for table in BEFORE_HEADING.split(text):
        heading = ASSIGNMENT_HEADING.match(table)
        if heading is None:
            tables.append(table)
            continue
        lines = table[heading.end() :]
        prefix = heading["assignment"].replace("\\", r"\\")
        moved.append(STUDENT_LINE.sub(rf"{prefix}.\g<start>", lines).strip())
    if not moved:
        return text
    places = [n for n, table in enumerate(tables) if table.lstrip().startswith(EXTENSIONS_HEADING)]
    if not places:
        places.append(len(tables))
        tables.append(f"\n{EXTENSIONS_HEADING}")
    tables[places[0]] = "\n".join([tables[places[0]].rstrip(), *moved, "", ""])
    joined = "".join(tables).strip() + "\n"
    with suppress(tomllib.TOMLDecodeError):
        tomllib.loads(joined)
        return joined
    return text


def extension_line(assignment: str, student: str, value: str) -> str:
    """Gives the line to type for an extension, with quotes wherever TOML needs them."""
    keys = []
    for name in (assignment, student):
        is_bare = re.fullmatch(r"[\w-]+", name, re.ASCII)
        keys.append(name if is_bare else json.dumps(name, ensure_ascii=False))
    return f"{'.'.join(keys)} = {value}"


def write_extensions(path: Path, assignment: str, extensions: Mapping[str, TomlExtension]) -> None:
    """Gives students these extensions in the settings at `path`, whose comments are kept.

    Raises CourseError, and changes nothing, if the file's layout does not allow it.
    """
    import tomlkit

    original = path.read_text("utf-8-sig") if path.exists() else ""
    text = _under_one_heading(original)
    document = tomlkit.parse(text)
    expected = tomllib.loads(text)
    for settings in (document, expected):
        section = settings
        for key in ("deadlines", "extensions", assignment):
            if key not in section:
                section[key] = {}
            section = section[key]
        for student, extension in extensions.items():
            section[student] = extension
    written = _under_one_heading(tomlkit.dumps(document))
    try:
        is_faithful = tomllib.loads(written) == expected
    except tomllib.TOMLDecodeError:
        is_faithful = False
    if not is_faithful:
        raise CourseError(
            f"The extensions cannot be added to {path.name} as it is laid out. Put those that "
            f"it has under a heading {EXTENSIONS_HEADING}, and try again."
        )
    if written != original:
        write_atomically(path, written)
