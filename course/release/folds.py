"""Adds to a notebook the *fold line*, which folds the output of its `spoiler` code cells.

The line holds `explorers/folding.py` and the text of those cells, by which the kernel knows them.
The cells themselves stay as the author wrote them.
"""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from course.model.fold_line import TITLE, fold_line
from course.model.notebook import SET_UP, SPOILER, Cell, Role, headings
from course.release.handout import Handout
from course.release.pack import without_commentary
from course.release.set_up import LOADER_LINES


class ReleasedCell(NamedTuple):
    """Holds the text of a cell in a released notebook, and the source cell that it comes from."""

    text: str
    cell: Cell | None  # None for a cell that is added to hold the fold line


def _has_folded_output(cell: Cell) -> bool:
    """Says whether the cell is given code that is a spoiler. Students' own output is not folded."""
    return cell.is_code and cell.role is Role.GIVEN and SPOILER in cell.tags


def _folded_texts(handout: Handout) -> list[str]:
    """Returns the text of each cell whose output is to be folded."""
    return [handout.texts[cell.name] for cell in handout.cells if _has_folded_output(cell)]


def _line_that_folds(cell_texts: Sequence[str]) -> str:
    """Returns the fold line for the cells with these texts."""
    module = files("course.explorers").joinpath("folding.py").read_text("utf-8")
    start = f"OutputFolding(get_ipython(), {list(cell_texts)!r}).start()"
    return fold_line(without_commentary(module) + start)


def released_cells(handout: Handout) -> list[ReleasedCell]:
    """Returns the cells of the released notebook, with a fold line if any output is to be folded.

    The line goes into a set-up cell that carries modules, if one comes before all of those cells.
    Otherwise it gets a cell of its own, before all other code.
    """
    released = [ReleasedCell(handout.texts[cell.name], cell) for cell in handout.cells]
    folded_texts = _folded_texts(handout)
    if not folded_texts:
        return released
    line = _line_that_folds(folded_texts)

    for position, cell in enumerate(handout.cells):
        if _has_folded_output(cell):
            break
        text = handout.texts[cell.name]
        loader = LOADER_LINES.search(text)
        if SET_UP in cell.tags and loader:
            with_line = f"{text[: loader.end()]}\n{line}{text[loader.end() :]}"
            released[position] = ReleasedCell(with_line, cell)
            return released

    first_code_position = [cell.is_code for cell in handout.cells].index(True)
    released.insert(first_code_position, ReleasedCell(f"{TITLE}\n{line}", None))
    return released


def fold_warnings(handouts: Sequence[Handout]) -> Iterator[str]:
    """Yields a warning for each fold that would hide too much or too little."""
    for handout in handouts:
        folded_words = [text.split() for text in _folded_texts(handout)]
        for cell in handout.cells:
            place = f"{handout.notebook.path.name}, cell '{cell.name}'"
            text = handout.texts[cell.name]
            if cell.is_code:
                if text.split() in folded_words and not _has_folded_output(cell):
                    yield (
                        f"{place}: It has the same text as a `{SPOILER}` cell, so its output is "
                        "folded too. Add a comment to one of them."
                    )
            elif SPOILER in cell.tags and headings(text):
                yield (
                    f"{place}: It is a `{SPOILER}`, but the table of contents shows its heading "
                    f"'{headings(text)[0]}'. If that gives a result away, make it bold text."
                )
