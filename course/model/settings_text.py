"""Parses the text of `course.toml`, and adds extensions to it in the form that people type.

`folder.Course.settings` checks the parsed values, and `course deadlines` writes the extensions.
"""

import json
import re
import tomllib
from collections.abc import Mapping, MutableMapping
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from course.model.errors import CourseError
from course.model.files import write_atomically

TomlExtension = float | datetime | str  # a number of days, a new due date, or "waived"
EXTENSIONS_HEADING = "[deadlines.extensions]"
TOML_KEY = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""  # bare, or in either kind of quotes
BEFORE_HEADING = re.compile(r"(?m)^(?=[ \t]*\[)")
ASSIGNMENT_HEADING = re.compile(rf"[ \t]*\[deadlines\.extensions\.(?P<assignment>{TOML_KEY})\]")
STUDENT_LINE = re.compile(rf"(?m)^[ \t]*(?P<start>{TOML_KEY}[ \t]*=)")


@lru_cache(maxsize=4)  # the limits are looked up for every student
def parse_settings(text: str) -> dict[str, Any]:
    """Returns the settings, which the caller must not change. Raises TOMLDecodeError."""
    return tomllib.loads(_with_extensions_in_one_table(text))


def _parse_or_none(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _with_extensions_in_one_table(text: str) -> str:
    """Turns each table such as `[deadlines.extensions.week-1]` into lines such as `week-1.ana = 2`.

    TOML allows either form for an assignment, but not both. The manual shows the second, while
    tomlkit and earlier versions of `course deadlines` write the first. Where the result would
    not be TOML, the text is left as it is, so that an error has the number of its own line.
    """
    tables = []  # the text of each, from its heading on
    moved_lines = []
    for table in BEFORE_HEADING.split(text):
        heading = ASSIGNMENT_HEADING.match(table)
        if heading is None:
            tables.append(table)
            continue
        body = table[heading.end() :]
        prefix = heading["assignment"].replace("\\", r"\\")  # `sub` would read it as an escape
        moved_lines.append(STUDENT_LINE.sub(rf"{prefix}.\g<start>", body).strip())
    if not moved_lines:
        return text

    _add_to_extensions_table(tables, moved_lines)
    rewritten = "".join(tables).strip() + "\n"
    if _parse_or_none(rewritten) is None:
        return text
    return rewritten


def _add_to_extensions_table(tables: list[str], lines: list[str]) -> None:
    """Appends the lines to `[deadlines.extensions]`, which is added at the end if it is missing."""
    addition = "\n" + "\n".join(lines) + "\n\n"
    for index, table in enumerate(tables):
        if table.lstrip().startswith(EXTENSIONS_HEADING):
            tables[index] = table.rstrip() + addition
            return
    tables.append(f"\n{EXTENSIONS_HEADING}{addition}")


def _as_toml_key(name: str) -> str:
    """Returns the name, in quotes if TOML needs them."""
    if re.fullmatch(r"[\w-]+", name, re.ASCII):
        return name
    return json.dumps(name, ensure_ascii=False)


def extension_line(assignment: str, student: str, value: str) -> str:
    """Returns the line to type under `[deadlines.extensions]` to give a student an extension."""
    return f"{_as_toml_key(assignment)}.{_as_toml_key(student)} = {value}"


def _set_extensions(
    settings: MutableMapping[str, Any], assignment: str, extensions: Mapping[str, TomlExtension]
) -> None:
    """Puts the extensions into parsed settings, and makes the tables that those lack."""
    table = settings
    for key in ("deadlines", "extensions", assignment):
        if key not in table:
            table[key] = {}
        table = table[key]
    for student, extension in extensions.items():
        table[student] = extension


def write_extensions(path: Path, assignment: str, extensions: Mapping[str, TomlExtension]) -> None:
    """Gives students these extensions in the settings at `path`, whose comments are kept.

    Raises CourseError, and changes nothing, if the file's layout does not allow it.
    """
    import tomlkit  # only this command needs it

    original = path.read_text("utf-8-sig") if path.exists() else ""
    text = _with_extensions_in_one_table(original)
    document = tomlkit.parse(text)
    _set_extensions(document, assignment, extensions)
    new_text = _with_extensions_in_one_table(tomlkit.dumps(document))

    # With an unusual layout the new text may mean something else, so it is read back first.
    expected = tomllib.loads(text)
    _set_extensions(expected, assignment, extensions)
    if _parse_or_none(new_text) != expected:
        raise CourseError(
            f"The extensions cannot be added to {path.name} as it is laid out. Put those that "
            f"it has under a heading {EXTENSIONS_HEADING}, and try again."
        )
    if new_text != original:
        write_atomically(path, new_text)
