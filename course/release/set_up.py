"""Writes the set-up cell that students get, and reads the modules back out of one.

The cell starts with a *loader*, which unpacks a zip of modules that it holds as text. The author's
own statements follow.
"""

import ast
import base64
import bz2
import io
import re
from collections.abc import Mapping
from itertools import pairwise
from zipfile import ZipFile, ZipInfo

from course.model.digests import digest
from course.text.syntax import statements, text_of

HEADER = """\
# @title Set-up: run this cell first
# The long line is a zip of the Python modules behind this notebook's pictures and self-checks.
# You need not read them. To do so, put two question marks after a name, as in `check??`."""
# The unpacked modules go first on the import path, and any loaded ones of the same names are
# forgotten. The variable for the folder is named after the zip, so each zip is unpacked once.
LOADER = """\
import base64, bz2, io, sys, tempfile, zipfile
if "{folder}" not in globals():
    {folder} = tempfile.TemporaryDirectory(); sys.path.insert(0, {folder}.name)
    zipfile.ZipFile(io.BytesIO(bz2.decompress(base64.b64decode("{data}")))).extractall(sys.path[0])
    for _name in [n for n in sys.modules if n.split(".")[0] in {tops}]: del sys.modules[_name]"""
LOADER_LINES = re.compile(r"^import base64, .*?del sys.modules\[_name\]$", re.MULTILINE | re.DOTALL)
PACKED = re.compile(r'bz2\.decompress\(base64\.b64decode\("([A-Za-z0-9+/=]+)"\)')
MADE_ON_UNIX = 3  # the zip format's number for that system


def _zipped(files: Mapping[str, str]) -> bytes:
    """Returns an uncompressed zip of the files, which is the same on every machine."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for path in sorted(files):
            entry = ZipInfo(path)
            entry.create_system = MADE_ON_UNIX
            archive.writestr(entry, files[path])
    return content.getvalue()


def loader_code(files: Mapping[str, str]) -> str:
    """Returns code that makes these files, given by path, importable. It may be run twice."""
    # Unlike zlib, bzip2 gives the same bytes on every machine.
    compressed = bz2.compress(_zipped(files))
    data = base64.b64encode(compressed).decode()
    top_level_names = set()
    for path in files:
        first_part, _, _ = path.partition("/")
        top_level_names.add(first_part.removesuffix(".py"))
    folder_variable = f"_modules_{digest([data])[:8]}"
    return LOADER.format(folder=folder_variable, data=data, tops=sorted(top_level_names))


def without_loader(code: str) -> str:
    """Returns a cell's code without the lines that unpack modules."""
    if not PACKED.search(code):
        return code
    return LOADER_LINES.sub("", code)


def packed_files(code: str) -> dict[str, str]:
    """Returns the files that a cell's code unpacks, by path. Most cells have none."""
    found = PACKED.search(code)
    if not found:
        return {}
    compressed = base64.b64decode(found[1])
    with ZipFile(io.BytesIO(bz2.decompress(compressed))) as archive:
        return {path: archive.read(path).decode() for path in archive.namelist()}


def _shares_a_line(statement: ast.stmt, source: str) -> bool:
    """Says whether a semicolon joins this top-level statement of the cell to another."""
    for before, after in pairwise(statements(source)):
        if statement in (before, after) and before.end_lineno == after.lineno:
            return True
    return False


def set_up_text(source: str, loader: str) -> str:
    """Returns the author's cell, with `loader` in place of the lines that find the course."""
    lines = [HEADER, loader]
    for statement in statements(source):
        if isinstance(statement, ast.ImportFrom) or _shares_a_line(statement, source):
            text = ast.unparse(statement)  # it gets one line, and has that to itself
        else:
            text = text_of(statement, source)
        finds_course_folder = text == "import sys" or text.startswith("sys.path.")
        if not finds_course_folder:
            lines.append(text)
    return "\n".join(lines)
