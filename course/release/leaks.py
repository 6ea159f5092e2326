"""Searches what students get for a cell's *secrets*: its solutions, hidden tests and mark schemes.

All texts are compared without their white space, so that another layout hides nothing.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from course.model.modules import PACKAGE
from course.model.notebook import PUBLIC_ANSWER, Cell, Json, Notebook, Role
from course.model.regions import HIDDEN_TESTS, SOLUTION
from course.release.handout import Handout
from course.release.regions import Region, secrets, student_text
from course.release.set_up import packed_files
from course.text.syntax import defined_names, nodes_of

# These count characters. Shorter stretches, such as `return x`, turn up by chance.
SHORTEST_REGION = 20
SHORTEST_LINE = 40
SHORTEST_QUOTE = 12  # in a sentence of advice, which has far less room for chance
SHORTEST_INPUT = 6  # of a call or of a collection, which are hardly written by chance
IMPORT = re.compile(r"\s*(import\s|from\s+\S+\s+import\b)")  # such a line is no secret

# Students get only these entries of a notebook's or a cell's metadata. The rest may hold answers,
# such as another tool's right option, or a widget that the model answers drew.
WHOLE_PUBLIC_METADATA = {
    "kernelspec",
    "rise",
    "livereveal",
    "tags",
    "deletable",
    "editable",
    "cellView",
    "format",
    "raw_mimetype",
}
PARTLY_PUBLIC_METADATA = {  # the keys inside each entry that students get
    "nbgrader": {"schema_version", "grade", "grade_id", "locked", "points", "solution", "task"},
    "jupyter": {"source_hidden", "outputs_hidden"},
    "slideshow": {"slide_type"},
}


class Origin(Enum):
    """Says which part of a release a text comes from."""

    CELL = auto()
    SIDE_FILE = auto()
    PACKED_MODULE = auto()
    METADATA = auto()


@dataclass(frozen=True)
class PublicText:
    """Holds something that students can read."""

    description: str  # what a message calls it
    origin: Origin
    text: str  # without white space
    definitions: frozenset[str] = frozenset()  # the functions and classes of an author's module
    cell: Cell | None = None  # the source of a released cell


@dataclass(frozen=True)
class Leak:
    """Says where a secret can be read."""

    sentence: str
    is_certain: bool  # otherwise it may be meant as a hint or an example


def without_white_space(text: str) -> str:
    """Returns the text with no spaces, tabs or line breaks."""
    return "".join(text.split())


def public_metadata(metadata: Json) -> Json:
    """Returns the part of a notebook's or a cell's metadata that is released."""
    public = {}
    for name, value in metadata.items():
        if name in PARTLY_PUBLIC_METADATA and isinstance(value, dict):
            public_keys = PARTLY_PUBLIC_METADATA[name]
            public[name] = {key: item for key, item in value.items() if key in public_keys}
        elif name in PARTLY_PUBLIC_METADATA or name in WHOLE_PUBLIC_METADATA:
            public[name] = value
    return public


def _keys_and_strings_in(value: object) -> Iterator[str]:
    """Yields all the text at any depth of JSON data."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _keys_and_strings_in(list(value.keys()))
        yield from _keys_and_strings_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _keys_and_strings_in(item)


def _metadata_text(notebook: Notebook) -> PublicText:
    """Returns the released metadata of a notebook and of all its cells, as one text."""
    released = [public_metadata(notebook.content["metadata"])]
    for raw in notebook.content["cells"]:
        released.append(public_metadata(raw["metadata"]))
    text = without_white_space("".join(_keys_and_strings_in(released)))
    return PublicText(f"the metadata of {notebook.path.name}", Origin.METADATA, text)


def _packed_module_text(path: str, source: str) -> PublicText:
    """Returns the text of a module that a set-up cell carries."""
    definitions: frozenset[str] = frozenset()
    if not path.startswith(f"{PACKAGE}/"):  # ours share a name with an answer only by chance
        definitions = frozenset(defined_names(source))
    description = f"{path}, inside the set-up cell"
    return PublicText(description, Origin.PACKED_MODULE, without_white_space(source), definitions)


def public_texts(handouts: Sequence[Handout], side_files: Mapping[str, str]) -> list[PublicText]:
    """Returns all that students can read: side files, metadata, cells and packed modules."""
    public = []
    for name, text in side_files.items():
        public.append(PublicText(f"the file {name}", Origin.SIDE_FILE, without_white_space(text)))
    packed_modules: dict[str, str] = {}
    for handout in handouts:
        public.append(_metadata_text(handout.notebook))
        for cell in handout.cells:
            text = handout.texts[cell.name]
            description = f"cell '{cell.name}' of {handout.notebook.path.name}"
            searched = without_white_space(text)
            public.append(PublicText(description, Origin.CELL, searched, cell=cell))
            packed_modules.update(packed_files(text))
    for path, source in packed_modules.items():
        public.append(_packed_module_text(path, source))
    return public


def _as_snippet(code: str) -> str:
    """Returns the text to search for. An expression gives as much away without its `return`."""
    return without_white_space(code).removeprefix("return")


def revealing_snippets(region: Region) -> list[str]:
    """Returns the texts that give a region away: all of it, and each long line.

    None is so short that it would be found by chance.
    """
    own_lines = []
    for line in region.lines:
        snippet = _as_snippet(line)
        if snippet and not snippet.startswith("#") and not IMPORT.match(line):
            own_lines.append(snippet)

    snippets = []
    whole = _as_snippet("".join(region.lines))
    if own_lines and len(whole) >= SHORTEST_REGION:
        snippets.append(whole)
    if region.kind != HIDDEN_TESTS:  # a test may well repeat a line of the lesson
        snippets += [line for line in own_lines if len(line) >= SHORTEST_LINE]
    return snippets


def _repeats_a_definition(cell: Cell, public: PublicText) -> bool:
    """Says whether a text, other than the cell's own, defines a function or class that it does."""
    if not cell.is_code or public.cell is cell:
        return False
    for name in defined_names(cell.source):
        first_lines = (f"def{name}(", f"class{name}(", f"class{name}:")
        if any(first_line in public.text for first_line in first_lines):
            return True
    return False


def _is_oversight(cell: Cell, region: Region, public: PublicText) -> bool:
    """Says whether the author cannot have meant to show the region, or a part, in this text."""
    # An author does not see these, so shows nothing in them on purpose.
    if public.origin in (Origin.PACKED_MODULE, Origin.METADATA):
        return True
    # A single line may be a hint.
    whole = _as_snippet("".join(region.lines))
    if whole not in public.text:
        return False
    # What is left: a copy of a whole function, a file of solutions, or a whole written answer.
    if region.kind == SOLUTION and _repeats_a_definition(cell, public):
        return True
    if len(whole) < SHORTEST_LINE:
        return False
    return public.origin is Origin.SIDE_FILE or not cell.is_code


def _leaks_of_region(cell: Cell, region: Region, texts: Sequence[PublicText]) -> Iterator[Leak]:
    """Yields a leak for each text in which one of the cell's regions, or a line of it, is found."""
    whole = _as_snippet("".join(region.lines))
    snippets = revealing_snippets(region)
    for public in texts:
        if not any(snippet in public.text for snippet in snippets):
            continue
        part = "its" if whole in public.text else "a line of its"
        sentence = f"{part} {region.kind.lower()} can be read in {public.description}."
        yield Leak(sentence, is_certain=_is_oversight(cell, region, public))


def _functions_of_same_name(cell: Cell, texts: Sequence[PublicText]) -> Iterator[Leak]:
    """Yields a leak for each packed module that defines what the cell asks students to write."""
    if not (cell.is_answer and cell.is_code) or PUBLIC_ANSWER in cell.tags:
        return
    for name in sorted(defined_names(student_text(cell))):
        for public in texts:
            if name in public.definitions:
                sentence = f"a function named `{name}` can be read in {public.description}."
                yield Leak(sentence, is_certain=False)


def secret_regions(cell: Cell) -> list[Region]:
    """Returns what students must not read of a cell. A `public-answer` cell's solution is free."""
    if PUBLIC_ANSWER in cell.tags:
        return [region for region in secrets(cell) if region.kind != SOLUTION]
    return secrets(cell)


def leaks_of(cell: Cell, texts: Sequence[PublicText]) -> list[Leak]:
    """Returns each way in which the cell's secrets can be read in these texts."""
    leaks: list[Leak] = []
    for region in secret_regions(cell):
        leaks += _leaks_of_region(cell, region, texts)
    if not leaks:
        leaks += _functions_of_same_name(cell, texts)
    return list(dict.fromkeys(leaks))  # each only once


def _secret_solution_lines(cells: Iterable[Cell]) -> Iterator[str]:
    """Yields each line of code that the model answers in these cells keep from students."""
    for cell in cells:
        if not (cell.is_answer and cell.is_code):
            continue
        for region in secret_regions(cell):
            if region.kind == SOLUTION:
                yield from region.lines


def quoted_answer(text: str, cells: Iterable[Cell]) -> str:
    """Returns a line of a model answer that this advice quotes, or "" if it quotes none."""
    advice = without_white_space(text).replace("`", "")
    for line in _secret_solution_lines(cells):
        code, _, _comment = line.partition("#")
        snippet = _as_snippet(code)
        if len(snippet) >= SHORTEST_QUOTE and not IMPORT.match(code) and snippet in advice:
            return line.strip()
    return ""


def _as_quoted(text: str) -> str:
    """Returns the text without the spaces and quotation marks that vary when code is quoted."""
    return re.sub(r"""[\s`'"]""", "", text)


def _hidden_calls(cells: Sequence[Cell]) -> Iterator[str]:
    """Yields each call of an answer that a hidden test makes with a value written into it."""
    answer_names: set[str] = set()
    for cell in cells:
        if cell.is_answer and cell.is_code:
            answer_names.update(defined_names(cell.source))
    for cell in cells:
        if cell.role is not Role.TEST or cell.declares:
            continue
        for node in nodes_of(cell.source):
            if not (isinstance(node, ast.Call) and ast.unparse(node.func) in answer_names):
                continue
            if any(isinstance(part, ast.Constant) for part in ast.walk(node)):
                yield ast.unparse(node)


def quoted_hidden_input(text: str, cells: Sequence[Cell], secret_inputs: Iterable[str]) -> str:
    """Returns an input of a hidden test that this advice quotes, or "" if it quotes none.

    `secret_inputs` are those of a declared exercise. What students can read anyway is no secret.
    """
    advice = _as_quoted(text)
    public = _as_quoted("".join(student_text(cell) for cell in cells))
    for secret in [*_hidden_calls(cells), *secret_inputs]:
        snippet = _as_quoted(secret)
        shortest = SHORTEST_INPUT if snippet.endswith((")", "]", "}")) else SHORTEST_QUOTE
        if len(snippet) >= shortest and snippet in advice and snippet not in public:
            return secret
    return ""


def secret_in_advice(text: str, cells: Sequence[Cell], secret_inputs: Iterable[str]) -> str:
    """Returns what a TA's words quote that students must not read, and from where, or else ""."""
    if line := quoted_answer(text, cells):
        return f"`{line}` from a model answer"
    if hidden_input := quoted_hidden_input(text, cells, secret_inputs):
        return f"`{hidden_input}` from a hidden test"
    return ""
