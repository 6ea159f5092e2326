"""What students get of a cell, and what is kept from them."""

from dataclasses import dataclass

from course.model.errors import CourseError
from course.model.notebook import SPOILER, Cell, Role
from course.model.regions import HIDDEN_TESTS, MARK_SCHEME, SOLUTION, STARTER, Line

ALLOWED_IN = {
    SOLUTION: (Role.ANSWER, Role.WRITTEN),
    HIDDEN_TESTS: (Role.TEST, Role.WRITTEN),
    MARK_SCHEME: (Role.WRITTEN, Role.TASK),
}
# Jupyter and Colab read Markdown inside HTML only after an empty line.
FOLD = "<details><summary><b>Predict first, then open this.</b></summary>\n\n{}\n\n</details>"


@dataclass(frozen=True)
class Region:
    """An outermost region without its markers, or the text between two."""

    kind: str  # empty for the text between regions
    lines: list[str]
    indent: str = ""


def grouped(lines: list[Line]) -> list[Region]:
    """The lines of a cell or file as a sequence of regions."""
    found = [Region("", [])]
    for text, kinds, opens in lines:
        if opens and len(kinds) == 1:
            found.append(Region(kinds[0], [], text.removesuffix(text.lstrip())))
        elif not kinds and found[-1].kind:
            found.append(Region("", [text]))
        elif not opens:
            found[-1].lines.append(text)
    return found


def regions(cell: Cell) -> list[Region]:
    """An answer with no markers is one solution. Raises CourseError for a misplaced marker."""
    lines = cell.lines
    for marked in (cell.markers.of(line.kinds[-1]) for line in lines if line.opens):
        if cell.role not in ALLOWED_IN[marked.kind] and not marked.any_cell:
            raise CourseError(
                f"Cell '{cell.name}' is of the wrong nbgrader type for {marked.begin}."
            )
    found = grouped(lines)
    if cell.is_answer and all(region.kind != SOLUTION for region in found):
        return [Region(SOLUTION, [line for region in found for line in region.lines])]
    return found


def with_stubs(found: list[Region], stub: str) -> str:
    """The public text, with each solution's starter lines, or else `stub`, in its place."""
    lines: list[str] = []
    for region in found:
        if region.kind == SOLUTION:
            starter = [m[1] + m[2] for m in map(STARTER.match, region.lines) if m]
            lines += starter or [region.indent + line for line in stub.split("\n")]
        elif not region.kind:
            lines += region.lines
    return "\n".join(lines)


def public_text(cell: Cell) -> str:
    """Returns the cell's text without its solutions, hidden tests and mark schemes."""
    stub = cell.markers.code_stub if cell.is_code else cell.markers.text_stub
    return with_stubs(regions(cell), stub)


def student_text(cell: Cell) -> str:
    """Returns the cell's text in the released notebook, where spoilers in prose are folded."""
    text = public_text(cell)
    is_given_prose = cell.role is Role.GIVEN and not cell.is_code
    if is_given_prose and SPOILER in cell.tags:
        return FOLD.format(text)
    return text


def secrets(cell: Cell) -> list[Region]:
    """The cell's solutions, hidden tests and mark schemes."""
    return [
        Region(region.kind, [line for line in region.lines if not STARTER.match(line)])
        for region in regions(cell)
        if region.kind
    ]
