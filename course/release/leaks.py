"""Looking for solutions, hidden tests and mark schemes in what students get."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from course.model.modules import PACKAGE
from course.model.notebook import PUBLIC_ANSWER, Cell, Json
from course.model.regions import HIDDEN_TESTS, SOLUTION
from course.release.handout import Handout
from course.release.regions import Region, secrets, student_text
from course.release.set_up import packed_files
from course.text.syntax import defined_names

# Shorter stretches, such as `return x`, turn up by chance.
SHORTEST_REGION, SHORTEST_LINE = 20, 40
SHORTEST_QUOTE = 12  # in a sentence of advice, which has far less room for chance
# The metadata that students need, of a notebook or a cell, and the keys inside it if not all.
# The rest may hold answers: another tool's right option, or a widget that the model answers drew.
PUBLIC_METADATA = {
    "kernelspec": None,
    "rise": None,
    "livereveal": None,
    "nbgrader": {"schema_version", "grade", "grade_id", "locked", "points", "solution", "task"},
    "tags": None,
    "deletable": None,
    "editable": None,
    "cellView": None,
    "jupyter": {"source_hidden", "outputs_hidden"},
    "slideshow": {"slide_type"},
    "format": None,
    "raw_mimetype": None,
}


class Where(Enum):
    """The kinds of place that students can read."""

    CELL = auto()
    SIDE_FILE = auto()
    PACK = auto()
    METADATA = auto()


class Place(NamedTuple):
    """Something that students can read. Its text has no white space."""

    name: str
    where: Where
    text: str
    defines: frozenset[str] = frozenset()  # the functions and classes of an author's packed module


class Leak(NamedTuple):
    """Secret text in a public place. One that is not `certain` may be a hint or an example."""

    text: str
    certain: bool


def squeezed(text: str) -> str:
    """The text without any white space."""
    return "".join(text.split())


def public_metadata(metadata: Json) -> Json:
    """The part of a notebook's or a cell's metadata that is released."""
    public = {}
    for name, value in metadata.items():
        if name not in PUBLIC_METADATA:
            continue
        if (keys := PUBLIC_METADATA[name]) and isinstance(value, dict):
            value = {key: item for key, item in value.items() if key in keys}
        public[name] = value
    return public


def strings_in(value: object) -> Iterator[str]:
    """All the text at any depth of JSON data."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from strings_in(item)


def public_places(handouts: Sequence[Handout], files: Mapping[str, str]) -> list[Place]:
    """Returns each released cell, its metadata and its packed modules, and these side files."""
    places = [Place(f"the file {n}", Where.SIDE_FILE, squeezed(text)) for n, text in files.items()]
    packed: dict[str, str] = {}
    for handout in handouts:
        content = handout.notebook.content
        file = handout.notebook.path.name
        released = [public_metadata(owner["metadata"]) for owner in [content, *content["cells"]]]
        metadata = squeezed("".join(strings_in(released)))
        places.append(Place(f"the metadata of {file}", Where.METADATA, metadata))
        for name, text in handout.texts.items():
            places.append(Place(f"cell '{name}' of {file}", Where.CELL, squeezed(text)))
            packed |= packed_files(text)
    for module, source in packed.items():
        defines = frozenset(() if module.startswith(f"{PACKAGE}/") else defined_names(source))
        name = f"{module}, inside the set-up cell"
        places.append(Place(name, Where.PACK, squeezed(source), defines))
    return places


def whole_snippet(region: Region) -> str:
    """All of the region, without white space."""
    return squeezed("".join(region.lines)).removeprefix("return")


def revealing_snippets(region: Region) -> list[str]:
    """The region and its long lines, without white space, where finding one is not chance."""
    lines = [squeezed(line).removeprefix("return") for line in region.lines]
    lines = [line for line in lines if line and not line.startswith(("#", "import", "from"))]
    whole = whole_snippet(region)
    found = [whole] if lines and len(whole) >= SHORTEST_REGION else []
    if region.kind == HIDDEN_TESTS:  # these may well repeat a line of the lesson
        return found
    return found + [line for line in lines if len(line) >= SHORTEST_LINE]


def leaks_of_region(cell: Cell, region: Region, places: Sequence[Place]) -> Iterator[Leak]:
    """A leak for each place in which one of the cell's regions, or a line of it, can be read."""
    whole, snippets = whole_snippet(region), revealing_snippets(region)
    defined = defined_names(cell.source) if cell.is_code and region.kind == SOLUTION else ()
    heads = [head for n in defined for head in (f"def{n}(", f"class{n}(", f"class{n}:")]
    itself = f"cell '{cell.name}' "
    for place in places:
        if not any(snippet in place.text for snippet in snippets):
            continue
        is_whole = whole in place.text
        # An author sees the cells, and shows a line of an answer there on purpose. A copy of the
        # whole function or written answer, a file of solutions or anything packed is an oversight.
        is_copy = any(head in place.text for head in heads) and not place.name.startswith(itself)
        is_filed = (place.where is Where.SIDE_FILE or not cell.is_code) and len(
            whole
        ) >= SHORTEST_LINE
        certain = place.where in (Where.PACK, Where.METADATA) or (
            is_whole and (is_copy or is_filed)
        )
        secret = f"{'its' if is_whole else 'a line of its'} {region.kind.lower()}"
        yield Leak(f"{secret} can be read in {place.name}.", certain)


def namesakes_of(cell: Cell, places: Sequence[Place]) -> Iterator[Leak]:
    """Yields a leak for each packed module that has a function of the name of the cell's answer."""
    is_secret = cell.is_answer and cell.is_code and PUBLIC_ANSWER not in cell.tags
    for name in sorted(defined_names(student_text(cell))) if is_secret else ():
        for place in places:
            if name in place.defines:
                yield Leak(f"a function named `{name}` can be read in {place.name}.", False)


def secret_regions(cell: Cell) -> list[Region]:
    """What students must not read of the cell. A `public-answer` cell's solution is no secret."""
    return [r for r in secrets(cell) if r.kind != SOLUTION or PUBLIC_ANSWER not in cell.tags]


def leaks_of(cell: Cell, places: Sequence[Place]) -> list[Leak]:
    """Where the cell's secrets can be read."""
    leaks: list[Leak] = []
    for region in secret_regions(cell):
        leaks += leaks_of_region(cell, region, places)
    return list(dict.fromkeys(leaks or namesakes_of(cell, places)))


def quoted_answer(text: str, cells: Iterable[Cell]) -> str:
    """Returns a line of a model answer that this advice quotes, if there is one."""
    advice = squeezed(text).replace("`", "")
    for cell in cells:
        for region in secret_regions(cell) if cell.is_answer and cell.is_code else ():
            for line in region.lines if region.kind == SOLUTION else ():
                code = squeezed(line.partition("#")[0]).removeprefix("return")
                is_telling = len(code) >= SHORTEST_QUOTE and not code.startswith(("import", "from"))
                if is_telling and code in advice:
                    return line.strip()
    return ""
