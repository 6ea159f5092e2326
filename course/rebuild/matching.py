"""Pairs each of a student's cells with the cell of ours that it is a copy of.

This is the first step of a rebuild. "Our" cells are those of the *handout*, which is a source
notebook with the text that students get of each cell. A copy is known by its id where that has
survived, and otherwise by its text.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rapidfuzz import fuzz

from course.model.handed_in import SubmittedCell, single_spaced
from course.model.notebook import SET_UP, Cell
from course.records import Note
from course.release.handout import Handout
from course.release.prose_record import prose_digest
from course.release.set_up import PACKED
from course.text.syntax import parse

LEAST_SIMILARITY_PERCENT = 75  # for an edited cell with no id to be a copy of ours
COMPARED_CHARACTERS = 2_000
MOST_PIECES = 20  # of one split cell; each join parses the whole again


class UnmatchedCell(NamedTuple):
    """Holds a cell that the student added, and the last cell of ours that comes before it."""

    follows: Cell | None  # None at the top of the notebook
    submitted: SubmittedCell


@dataclass
class CellMatching:
    """Holds a student's cells, and the cell of ours that each one is a copy of."""

    handout: Handout
    cells: Sequence[SubmittedCell]
    # This gives our cell for each of the student's copies. They added any cell that is not in here.
    originals: dict[SubmittedCell, Cell]

    def copies_of(self, cell: Cell) -> list[SubmittedCell]:
        """Returns the student's copies of one of our cells, in the student's order."""
        return [submitted for submitted in self.cells if self.originals.get(submitted) is cell]

    def is_released_prose(self, submitted: SubmittedCell) -> bool:
        """Says whether the cell is Markdown just as this release or an earlier one had it."""
        if submitted.is_code:
            return False
        return prose_digest(submitted.source) in self.handout.released_prose

    def added_cells(self) -> Iterator[UnmatchedCell]:
        """Yields each cell that the student added, unless it is empty."""
        follows = None
        for submitted in self.cells:
            if submitted in self.originals:
                follows = self.originals[submitted]
            elif submitted.source.strip() and not self.is_released_prose(submitted):
                yield UnmatchedCell(follows, submitted)

    @property
    def is_reordered(self) -> bool:
        """Says whether the first copies of our cells come in another order than in the handout."""
        positions = {cell.name: position for position, cell in enumerate(self.handout.cells)}
        names = [self.originals[cell].name for cell in self.cells if cell in self.originals]
        students_order = list(dict.fromkeys(names))
        our_order = sorted(students_order, key=lambda name: positions[name])
        return students_order != our_order

    def notes_on_restored_cells(self) -> list[Note]:
        """Returns notes on changes to the order and to our code cells, which a rebuild undoes."""
        notes = []
        if self.is_reordered:
            text = "The cells were in another order than in the current release; ours was used."
            notes.append(Note(kind="repair", text=text))
        for cell in self.handout.cells:
            if cell.is_answer or not cell.is_code:
                continue
            copies = self.copies_of(cell)
            change = _describe_change(copies, self.handout.texts[cell.name])
            if change:
                text = f"The given cell '{cell.name}' {change}; ours was used."
                quoted = [copy.source[:COMPARED_CHARACTERS] for copy in copies]
                notes.append(Note(kind="repair", text=text, cell=cell.name, original=quoted))
        return notes


def _describe_change(copies: list[SubmittedCell], released_text: str) -> str:
    """Returns a few words on what became of one of our cells, or "" if it is as released."""
    if not copies:
        return "is not there"
    if len(copies) > 1:
        return "was copied or split"
    (copy,) = copies
    if copy.has_intact_checksum or single_spaced(copy.source) == single_spaced(released_text):
        return ""
    return "differs from the current release"


def _continues_statement(
    upper: SubmittedCell, lower: SubmittedCell, ours_by_label: dict[str, Cell]
) -> bool:
    """Says whether the lower cell completes a statement that the upper one begins."""
    if not upper.is_code and not lower.is_code:
        return False
    if not lower.source.strip():
        return False
    for label in lower.labels:
        if label in ours_by_label and label not in upper.labels:
            return False  # it is another cell of ours
    is_indented = lower.source.lstrip("\n").startswith((" ", "\t"))
    if not is_indented and parse(upper.source):
        return False
    return parse(f"{upper.source}\n{lower.source}") is not None


def _join_split_cells(
    cells: Sequence[SubmittedCell], ours_by_label: dict[str, Cell]
) -> list[SubmittedCell]:
    """Returns the cells, with those joined that were cut in the middle of a statement."""
    joined: list[SubmittedCell] = []
    pieces = 1  # of the last cell in `joined`
    for cell in cells:
        if (
            joined
            and pieces < MOST_PIECES
            and _continues_statement(joined[-1], cell, ours_by_label)
        ):
            upper = joined.pop()
            source = f"{upper.source}\n{cell.source}"
            joined.append(replace(upper, is_code=True, source=source, was_split=True))
            pieces += 1
        else:
            joined.append(cell)
            pieces = 1
    return joined


def _match_by_label(
    cells: Sequence[SubmittedCell], ours_by_label: dict[str, Cell]
) -> dict[SubmittedCell, Cell]:
    """Returns the original of each cell that still has a grade_id or a cell id of ours."""
    originals = {}
    for submitted in cells:
        for label in submitted.labels:  # the grade_id comes first, and wins
            if label in ours_by_label:
                originals[submitted] = ours_by_label[label]
                break
    return originals


class _TextMatcher:
    """Corrects and completes a matching by comparing texts. It leaves the answer cells alone."""

    def __init__(self, matching: CellMatching) -> None:
        handout = matching.handout
        self.matching = matching
        self.originals = matching.originals
        self.our_cells = [cell for cell in handout.cells if not cell.is_answer]
        self.our_texts = {
            cell.name: single_spaced(handout.texts[cell.name]) for cell in self.our_cells
        }
        self.students_texts = {
            submitted: single_spaced(submitted.source) for submitted in matching.cells
        }

    def similarity(self, submitted: SubmittedCell, cell: Cell) -> float:
        """Returns how alike the beginnings of the two cells are, in percent."""
        students_text = self.students_texts[submitted][:COMPARED_CHARACTERS]
        our_text = self.our_texts[cell.name][:COMPARED_CHARACTERS]
        return fuzz.ratio(students_text, our_text)

    def most_similar(self, candidates: list[SubmittedCell], cell: Cell) -> SubmittedCell:
        """Returns the candidate that is most like our cell. Of several, it returns the first."""
        return max(candidates, key=lambda submitted: self.similarity(submitted, cell))

    def unmatch_overwritten_copies(self) -> None:
        """Treats a second copy of our cell as the student's own, if they have written over it."""
        copy_counts = Counter(cell.name for cell in self.originals.values())
        for cell in self.our_cells:
            if copy_counts[cell.name] < 2:
                continue
            copies = self.matching.copies_of(cell)
            closest = self.most_similar(copies, cell)
            for copy in copies:
                is_piece_of_ours = self.students_texts[copy] in self.our_texts[cell.name]
                if copy is not closest and not is_piece_of_ours:
                    del self.originals[copy]

    def match_missing_cells(self, least_percent: float) -> None:
        """Gives each of our cells that has no copy the most similar free one, if it is so alike."""
        matched_names = {cell.name for cell in self.originals.values()}
        for cell in self.our_cells:
            if cell.name in matched_names:
                continue
            candidates = []
            for submitted in self.matching.cells:
                if submitted not in self.originals and submitted.is_code == cell.is_code:
                    candidates.append(submitted)
            if not candidates:
                continue
            best = self.most_similar(candidates, cell)
            if self.similarity(best, cell) >= least_percent:
                self.originals[best] = cell

    def match_duplicates(self) -> None:
        """Matches every free cell that has the very text of one of ours."""
        ours_by_text = {self.our_texts[cell.name]: cell for cell in self.our_cells}
        for submitted, text in self.students_texts.items():
            if text in ours_by_text and submitted not in self.originals:
                self.originals[submitted] = ours_by_text[text]

    def match_earlier_set_up_cells(self) -> None:
        """Matches the set-up cell of another release, which carries packed modules, with ours.

        It looks nothing like ours. Run as an added cell, it would replace the checking modules.
        """
        set_up_cells = [cell for cell in self.our_cells if SET_UP in cell.tags]
        if not set_up_cells:
            return
        for submitted in self.matching.cells:
            if submitted not in self.originals and PACKED.search(submitted.source):
                self.originals[submitted] = set_up_cells[0]


def match_cells(handout: Handout, cells: Sequence[SubmittedCell]) -> CellMatching:
    """Pairs a student's cells with the handout's, after joining those that were split."""
    ours_by_label = {}
    for cell in handout.cells:
        ours_by_label[cell.id] = cell
        ours_by_label[cell.name] = cell
    cells = _join_split_cells(cells, ours_by_label)
    matching = CellMatching(handout, cells, _match_by_label(cells, ours_by_label))

    matcher = _TextMatcher(matching)
    matcher.unmatch_overwritten_copies()
    # Exact matches and their duplicates go first, so that none is taken for a near match.
    matcher.match_missing_cells(least_percent=100)
    matcher.match_duplicates()
    matcher.match_earlier_set_up_cells()
    matcher.match_missing_cells(LEAST_SIMILARITY_PERCENT)
    return matching
