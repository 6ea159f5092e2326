"""Searches the finished site for everything that the source notebooks keep from students."""

import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from course.model.assignment import Assignment
from course.model.notebook import Notebook
from course.release.handout import all_cells
from course.release.leaks import revealing_snippets, secret_regions, without_white_space
from course.release.regions import student_text
from course.release.set_up import packed_files

HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
JSON_ESCAPE = re.compile(r'\\["\\nt]')


def _texts_in_json(value: object) -> Iterator[str]:
    """Yields every string in decoded JSON. A list of strings is one text, as in a notebook."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for item in value.values():
            yield from _texts_in_json(item)
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        yield "".join(value)
    elif isinstance(value, list):
        for item in value:
            yield from _texts_in_json(item)


def _texts_in_notebook(content: bytes) -> Iterator[str]:
    """Yields each text in a notebook's file, and each module that its set-up cell carries."""
    try:
        notebook = json.loads(content)
    except ValueError:
        return
    for text in _texts_in_json(notebook):
        yield text
        yield from packed_files(text).values()


def _unescape_json(escape: re.Match[str]) -> str:
    """Returns the character that an escape in a JSON string stands for."""
    return json.loads(f'"{escape[0]}"')


def _readable_texts(name: str, content: bytes) -> Iterator[str]:
    """Yields a file's text as it is, and then as a browser or Jupyter would show it."""
    text = content.decode(errors="replace")
    yield text
    if name.endswith(".js"):  # it holds HTML in JSON strings
        text = JSON_ESCAPE.sub(_unescape_json, text)
    if name.endswith((".html", ".js")):
        yield html.unescape(text)  # with the tags, whose attributes may hold text
        yield html.unescape(HTML_TAG.sub("", text))
    elif name.endswith(".ipynb"):
        yield from _texts_in_notebook(content)


def _leaks_of_notebook(
    notebook: Notebook, site_texts: Mapping[str, str], released_text: str
) -> Iterator[str]:
    """Yields a sentence for each secret of the notebook and each file in which it is found."""
    for cell in notebook.cells:
        for region in secret_regions(cell):
            # An author may show a line of an answer on purpose. `course release` asks about those.
            snippets = [one for one in revealing_snippets(region) if one not in released_text]
            for name, text in site_texts.items():
                if any(snippet in text for snippet in snippets):
                    place = f"{notebook.path.name}, cell '{cell.name}'"
                    yield f"{place}: its {region.kind.lower()} could be read in site/{name}."


def leaks(files: Mapping[str, bytes], assignments: Sequence[Assignment]) -> Iterator[str]:
    """Yields a sentence for each model answer, mark scheme or hidden test that a file shows."""
    site_texts = {}
    for name, content in files.items():
        readings = set(_readable_texts(name, content))  # they are often the same
        site_texts[name] = "\n".join(without_white_space(text) for text in readings)
    notebooks: list[Notebook] = []
    for assignment in assignments:
        notebooks.extend(assignment.notebooks)
    released_cells = [without_white_space(student_text(cell)) for cell in all_cells(notebooks)]
    released_text = "\n".join(released_cells)
    for notebook in notebooks:
        yield from _leaks_of_notebook(notebook, site_texts, released_text)
