"""Search the finished site for everything that the source notebooks keep from students."""

import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from course.model.assignment import Assignment
from course.release.leaks import revealing_snippets, secret_regions, without_white_space
from course.release.regions import student_text
from course.release.set_up import packed_files

TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def strings_in(value: object) -> Iterator[str]:
    """Every string in decoded JSON. A list of strings is one text, as in a notebook."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        yield "".join(value)
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def readable_texts(name: str, content: bytes) -> Iterator[str]:
    """What a reader could get out of a file: as it is, as shown, and from a set-up cell's zip."""
    text = content.decode(errors="replace")
    yield text
    if name.endswith((".html", ".js")):
        yield html.unescape(text)
        yield html.unescape(TAG.sub("", text))
    elif name.endswith(".ipynb"):
        try:
            strings = list(strings_in(json.loads(content)))
        except ValueError:
            return
        for string in strings:
            yield string
            yield from packed_files(string).values()


def leaks(files: Mapping[str, bytes], assignments: Sequence[Assignment]) -> Iterator[str]:
    """A sentence for each model answer, mark scheme or hidden test that a file gives away."""
    public = {
        name: "\n".join(map(without_white_space, readable_texts(name, content)))
        for name, content in files.items()
    }
    cells = [(nb, cell) for each in assignments for nb in each.notebooks for cell in nb.cells]
    # An author may show a line of an answer on purpose. `course release` asks about those.
    meant = "\n".join(without_white_space(student_text(cell)) for _, cell in cells)
    for notebook, cell in cells:
        for region in secret_regions(cell):
            signs = [sign for sign in revealing_snippets(region) if sign not in meant]
            for name, text in public.items():
                if any(sign in text for sign in signs):
                    where = f"{notebook.path.name}, cell '{cell.name}'"
                    yield f"{where}: its {region.kind.lower()} could be read in site/{name}."
