"""The set-up cell as students get it: the packed modules, then the author's own statements."""

import ast
import base64
import bz2
import io
import re
from collections.abc import Mapping
from zipfile import ZipFile, ZipInfo

from course.model.digests import digest
from course.text.syntax import statements, text_of

HEADER = """\
# @title Set-up: run this cell first
# The long line is a zip of the Python modules behind this notebook's pictures and self-checks.
# You need not read them. To do so, put two question marks after a name, as in `check??`."""
# Unpacking comes first on the import path, ahead of any module of the same name.
LOADER = """\
import base64, bz2, io, sys, tempfile, zipfile
if "{folder}" not in globals():
    {folder} = tempfile.TemporaryDirectory(); sys.path.insert(0, {folder}.name)
    zipfile.ZipFile(io.BytesIO(bz2.decompress(base64.b64decode("{data}")))).extractall(sys.path[0])
    for _name in [n for n in sys.modules if n.split(".")[0] in {tops}]: del sys.modules[_name]"""
LOADER_LINES = re.compile(r"^import base64, .*?del sys.modules\[_name\]$", re.MULTILINE | re.DOTALL)
PACKED = re.compile(r'bz2\.decompress\(base64\.b64decode\("([A-Za-z0-9+/=]+)"\)')


def loader_code(files: Mapping[str, str]) -> str:
    """Code that makes these files, given by path, importable. Running it twice does no harm."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for path in sorted(files):
            entry = ZipInfo(path)
            entry.create_system = 3  # as on Linux, wherever it is built
            archive.writestr(entry, files[path])
    # Unlike zlib, bzip2 gives the same bytes on every machine.
    data = base64.b64encode(bz2.compress(packed.getvalue())).decode()
    tops = sorted({path.partition("/")[0].removesuffix(".py") for path in files})
    return LOADER.format(folder=f"_modules_{digest([data])[:8]}", data=data, tops=tops)


def without_loader(code: str) -> str:
    """The cell's code without the lines that unpack modules."""
    return LOADER_LINES.sub("", code) if PACKED.search(code) else code


def packed_files(code: str) -> dict[str, str]:
    """The files that a cell's code unpacks, by path. Most cells have none."""
    if not (found := PACKED.search(code)):
        return {}
    with ZipFile(io.BytesIO(bz2.decompress(base64.b64decode(found[1])))) as archive:
        return {path: archive.read(path).decode() for path in archive.namelist()}


def set_up_text(source: str, loader: str) -> str:
    """The author's cell, with `loader` in place of the lines that find the course folder."""
    kept = [
        ast.unparse(node) if isinstance(node, ast.ImportFrom) else text_of(node, source)
        for node in statements(source)
    ]
    kept = [text for text in kept if text != "import sys" and not text.startswith("sys.path.")]
    return "\n".join([HEADER, loader, *kept])
