"""Splits a cell into the text that students get and the marked regions that are kept from them."""

from dataclasses import dataclass

from course.model.errors import CourseError
from course.model.notebook import SPOILER, Cell, Role
from course.model.regions import HIDDEN_TESTS, MARK_SCHEME, SOLUTION, STARTER, Line

UNMARKED = ""  # is used as the kind of the text between marked regions
ROLES_THAT_MAY_HAVE = {
    SOLUTION: (Role.ANSWER, Role.WRITTEN),
    HIDDEN_TESTS: (Role.TEST, Role.WRITTEN),
    MARK_SCHEME: (Role.WRITTEN, Role.TASK),
}
# Jupyter and Colab read Markdown inside HTML only after an empty line.
FOLDED = "<details><summary><b>Predict first, then open this.</b></summary>\n\n{}\n\n</details>"


@dataclass(frozen=True)
class Region:
    """Holds the lines of an outermost marked region, or of the text between two such."""

    kind: str  # SOLUTION, HIDDEN_TESTS, MARK_SCHEME or UNMARKED
    lines: list[str]  # without any markers
    indent: str = ""  # of the marker that opens it


def split_into_regions(lines: list[Line]) -> list[Region]:
    """Groups the lines of a cell or a file into regions. The first is unmarked, even if empty."""
    regions = [Region(UNMARKED, [])]
    for line in lines:
        if line.opens:
            is_outermost = len(line.kinds) == 1
            if is_outermost:
                indent = line.text.removesuffix(line.text.lstrip())
                regions.append(Region(line.kinds[0], [], indent))
            continue
        if not line.kinds and regions[-1].kind != UNMARKED:
            regions.append(Region(UNMARKED, []))
        regions[-1].lines.append(line.text)
    return regions


def _regions_of(cell: Cell) -> list[Region]:
    """Returns a cell's regions. Raises CourseError for one that its type of cell may not have."""
    lines = cell.lines
    for line in lines:
        if not line.opens:
            continue
        delimiters = cell.markers.of(line.kinds[-1])
        if cell.role not in ROLES_THAT_MAY_HAVE[delimiters.kind] and not delimiters.any_cell:
            raise CourseError(
                f"Cell '{cell.name}' is of the wrong nbgrader type for {delimiters.begin}."
            )
    regions = split_into_regions(lines)
    if cell.is_answer and not any(region.kind == SOLUTION for region in regions):
        # As in nbgrader, all of such a cell is its solution.
        return [Region(SOLUTION, [line.text for line in lines if not line.opens])]
    return regions


def _stub_lines(solution: Region, stub: str) -> list[str]:
    """Returns what students get in place of a solution: its starter lines, or else the stub."""
    starter_lines = []
    for line in solution.lines:
        starter = STARTER.match(line)
        if starter:
            indent, code = starter.groups()
            starter_lines.append(indent + code)
    if starter_lines:
        return starter_lines
    return [solution.indent + line for line in stub.split("\n")]


def text_with_stubs(regions: list[Region], stub: str) -> str:
    """Returns the unmarked text, with starter lines or the stub in place of each solution."""
    lines = []
    for region in regions:
        if region.kind == SOLUTION:
            lines += _stub_lines(region, stub)
        elif region.kind == UNMARKED:
            lines += region.lines
    return "\n".join(lines)


def public_text(cell: Cell) -> str:
    """Returns the cell's text without its solutions, hidden tests and mark schemes."""
    stub = cell.markers.code_stub if cell.is_code else cell.markers.text_stub
    return text_with_stubs(_regions_of(cell), stub)


def student_text(cell: Cell) -> str:
    """Returns the cell's text in the released notebook, where spoilers in prose are folded."""
    text = public_text(cell)
    is_given_prose = cell.role is Role.GIVEN and not cell.is_code
    if is_given_prose and SPOILER in cell.tags:
        return FOLDED.format(text)
    return text


def secrets(cell: Cell) -> list[Region]:
    """Returns the cell's solutions, hidden tests and mark schemes, without any starter lines."""
    marked = []
    for region in _regions_of(cell):
        if region.kind != UNMARKED:
            lines = [line for line in region.lines if not STARTER.match(line)]
            marked.append(Region(region.kind, lines))
    return marked
