"""Which of our cells each handed-in cell stands for: by id where there is one, else by text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from course.model.handed_in import SubmittedCell, plain
from course.model.notebook import SET_UP, Cell
from course.records import Note
from course.release.handout import Handout
from course.release.prose_record import prose_digest
from course.release.set_up import PACKED
from course.text.syntax import parse

ALIKE_PERCENT = 75
COMPARED_CHARACTERS = 2_000
MOST_PIECES = 20  # of one split cell; each join parses the whole again


@dataclass
class CellMatching:
    """A student's cells, and the cell of ours that each stands for."""

    handout: Handout
    cells: Sequence[SubmittedCell]
    owners: dict[SubmittedCell, Cell]  # a cell with no owner is one that the student added

    def copies(self, cell: Cell) -> list[SubmittedCell]:
        """The student's cells that stand for this one of ours."""
        return [submitted for submitted in self.cells if self.owners.get(submitted) is cell]

    def is_released_prose(self, submitted: SubmittedCell) -> bool:
        """Whether the cell is Markdown just as some release had it."""
        known = self.handout.released_prose
        return not submitted.is_code and prose_digest(submitted.source) in known

    def added(self) -> Iterator[tuple[Cell | None, SubmittedCell]]:
        """Each added cell, with the cell of ours that it follows."""
        above = None
        for submitted in self.cells:
            if submitted in self.owners:
                above = self.owners[submitted]
            elif submitted.source.strip() and not self.is_released_prose(submitted):
                yield above, submitted

    @property
    def reordered(self) -> bool:
        """Whether our cells come in another order than ours."""
        places = {cell.name: place for place, cell in enumerate(self.handout.cells)}
        seen = dict.fromkeys(self.owners[h].name for h in self.cells if h in self.owners)
        return list(seen) != sorted(seen, key=places.__getitem__)

    def damage(self) -> Iterator[Note]:
        """What became of the cells that are ours to write. All of them are restored."""
        if self.reordered:
            text = "The cells were in another order than in the current release; ours was used."
            yield Note(kind="repair", text=text)
        for cell in self.handout.cells:
            if cell.is_answer or not cell.is_code:
                continue
            if [submitted.as_released for submitted in self.copies(cell)] == [True]:
                continue
            copies = [submitted.source for submitted in self.copies(cell)]
            if list(map(plain, copies)) != [plain(self.handout.texts[cell.name])]:
                fate = ("is not there", "differs from the current release", "was copied or split")
                text = f"The given cell '{cell.name}' {fate[min(len(copies), 2)]}; ours was used."
                original = [source[:COMPARED_CHARACTERS] for source in copies]
                yield Note(kind="repair", text=text, cell=cell.name, original=original)


def is_rest_of(upper: SubmittedCell, lower: SubmittedCell, labelled: dict[str, Cell]) -> bool:
    """Says whether the lower cell completes a statement that the upper one begins."""
    if not (upper.is_code or lower.is_code) or not lower.source.strip():
        return False
    if any(name in labelled and name not in upper.labels for name in lower.labels):
        return False  # it is another cell of ours
    is_indented = lower.source.lstrip("\n")[0] in " \t"
    if not is_indented and parse(upper.source):
        return False
    return parse(f"{upper.source}\n{lower.source}") is not None


def mend_splits(cells: Sequence[SubmittedCell], labelled: dict[str, Cell]) -> list[SubmittedCell]:
    """Joins code that was cut in the middle of a statement."""
    mended: list[SubmittedCell] = []
    pieces = 1
    for lower in cells:
        if mended and pieces < MOST_PIECES and is_rest_of(mended[-1], lower, labelled):
            joined = f"{mended[-1].source}\n{lower.source}"
            mended[-1] = replace(mended[-1], is_code=True, source=joined, was_split=True)
            pieces += 1
        else:
            mended.append(lower)
            pieces = 1
    return mended


def match(handout: Handout, cells: Sequence[SubmittedCell]) -> CellMatching:
    """Pairs a student's cells with the handout's, after joining those that were split."""
    labelled = {label: cell for cell in handout.cells for label in (cell.id, cell.name)}
    cells = mend_splits(cells, labelled)
    owners: dict[SubmittedCell, Cell] = {}
    for submitted in cells:
        for label in submitted.labels:  # the grade_id comes first, and wins
            if label in labelled:
                owners.setdefault(submitted, labelled[label])
    matching = CellMatching(handout, cells, owners)
    texts = {submitted: plain(submitted.source) for submitted in cells}
    given = [(c, plain(handout.texts[c.name])) for c in handout.cells if not c.is_answer]

    def alike(submitted: SubmittedCell, text: str) -> float:
        return fuzz.ratio(texts[submitted][:COMPARED_CHARACTERS], text[:COMPARED_CHARACTERS])

    # A copy of one of our cells that was then written over is the student's own.
    copied = Counter(cell.name for cell in owners.values())
    for cell, text in given:
        if copied[cell.name] < 2:
            continue
        _, *less_alike = sorted(matching.copies(cell), key=lambda copy: -alike(copy, text))
        for submitted in less_alike:
            if texts[submitted] not in text:
                del owners[submitted]

    def claim(least: float) -> None:
        found = {cell.name for cell in owners.values()}
        for cell, text in given:
            if cell.name not in found:
                free = [h for h in cells if h not in owners and h.is_code == cell.is_code]
                best = max(free, key=lambda submitted: alike(submitted, text), default=None)
                if best and alike(best, text) >= least:
                    owners[best] = cell

    # Exact matches and their copies go first, so that none is taken for a near match.
    claim(100)
    ours = {text: cell for cell, text in given}
    for submitted, text in texts.items():
        if text in ours:
            owners.setdefault(submitted, ours[text])
    # Another release's set-up cell looks nothing like ours, and would swap the checking modules.
    set_up = [cell for cell, _ in given if SET_UP in cell.tags]
    for submitted in cells:
        if set_up and submitted not in owners and PACKED.search(submitted.source):
            owners[submitted] = set_up[0]
    claim(ALIKE_PERCENT)
    return matching
