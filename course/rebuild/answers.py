"""Finds each answer, wherever in the notebook the student left it.

This step of a rebuild follows `matching.py`, which has paired the student's cells with ours. Any
cell of theirs that is paired with one of ours is called a *copy* of it, however much they have
changed it. An answer cell usually has just one copy, and an *added* cell is a copy of none.

A *stub* is what students are given in an answer cell. A *repair* is a note that tells staff how an
answer was found, and a *doubt* is a note that asks a person to confirm it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from course.model.handed_in import SubmittedCell, single_spaced
from course.model.notebook import Cell, Role
from course.rebuild.code import (
    code_that_binds,
    is_prose,
    is_stub,
    names_asked_for,
    normalised_lines,
)
from course.rebuild.matching import CellMatching
from course.records import Answer, Note, NoteKind
from course.text.syntax import bound_names, defined_names, parse


def _without_repeats(texts: Sequence[str]) -> list[str]:
    """Returns the texts, with only one of those that differ in nothing but white space."""
    by_plain_text = {single_spaced(text): text for text in texts}
    return list(by_plain_text.values())


@dataclass
class AnswerFinder:
    """Finds the answers in one notebook, and collects notes on how it found them.

    It changes `matching`: a cell that it takes for an answer becomes a copy of that answer cell.
    """

    matching: CellMatching
    notes: list[Note] = field(default_factory=list)

    def find_all(self) -> dict[str, Answer]:
        """Returns an answer for each answer cell, by its name. One left blank holds the stub."""
        answer_cells = [cell for cell in self.matching.handout.cells if cell.is_answer]
        self._unmatch_copies_with_other_answers(answer_cells)
        # Code comes first, so that no cell with a code answer is taken for a written answer.
        answers = {}
        for cell in answer_cells:
            if cell.is_code:
                answers[cell.name] = self._find_code_answer(cell)
        for cell in answer_cells:
            if not cell.is_code:
                answers[cell.name] = self._find_written_answer(cell)
        return answers

    def _add_note(
        self, kind: NoteKind, cell: Cell, text: str, quoted: Sequence[SubmittedCell]
    ) -> None:
        """Adds a note on our `cell`, which quotes some of the student's cells."""
        quoted_texts = [submitted.source for submitted in quoted]
        text = f"{cell.exercise}: {text}"
        self.notes.append(Note(kind=kind, text=text, cell=cell.name, original=quoted_texts))

    def _stub_of(self, cell: Cell) -> str:
        return self.matching.handout.texts[cell.name]

    def _take_as_copies(self, cell: Cell, cells: Sequence[SubmittedCell]) -> None:
        """Pairs these cells of the student's with our `cell`, as parts of its answer."""
        for submitted in cells:
            self.matching.originals[submitted] = cell

    def _unmatch_copies_with_other_answers(self, answer_cells: list[Cell]) -> None:
        """Frees each copy of an answer cell that was rewritten as another exercise's answer."""
        all_names: set[str] = set()
        for cell in answer_cells:
            all_names.update(names_asked_for(cell))
        for cell in answer_cells:
            own_names = names_asked_for(cell)
            for copy in self.matching.copies_of(cell):
                defined = defined_names(copy.source)
                if defined & all_names and not defined & own_names:
                    del self.matching.originals[copy]

    def _cells_added_next_to(self, cell: Cell) -> list[SubmittedCell]:
        """Returns the cells that were added just below an answer cell, or below its question."""
        our_cells = self.matching.handout.cells
        position = our_cells.index(cell)
        question = cell
        if position > 0 and not our_cells[position - 1].is_answer:
            question = our_cells[position - 1]
        found = []
        for added in self.matching.added_cells():
            if added.follows is cell or added.follows is question:
                found.append(added.submitted)
        return found

    def _note_how_found(self, cell: Cell) -> None:
        """Notes how an answer was found, unless it was simply in its own cell."""
        copies = self.matching.copies_of(cell)
        our_labels = {cell.name, cell.id}
        if any(our_labels.isdisjoint(copy.labels) for copy in copies):
            text = "the answer was found in a new or unlabelled cell."
        elif len(copies) > 1 or any(copy.was_split for copy in copies):
            text = "the answer cell was copied or split."
        elif any(copy.is_code != cell.is_code for copy in copies):
            text = "the answer cell's type was changed."
        else:
            return
        self._add_note("repair", cell, text, copies)

    # Answers in code

    def _find_code_answer(self, cell: Cell) -> Answer:
        """Returns the answer to a code cell, from its copies or else from the likeliest other."""
        self._take_unlabelled_stubs(cell)
        source = self._join_copies(cell)
        other_cells = self._other_cells_with_answer(cell)
        all_versions = self.matching.copies_of(cell) + other_cells
        if not source:
            source = self._take_code_from_other_cells(cell, other_cells)
        if defined_names(cell.source):
            self._note_different_versions(cell, all_versions)
        if source:
            self._note_how_found(cell)
            return Answer(source=source, attempted=True)

        # The student's own stub is kept, as it may be that of an earlier release.
        copies = self.matching.copies_of(cell)
        if len(copies) == 1:
            return Answer(source=copies[0].as_code, attempted=False)
        return Answer(source=self._stub_of(cell), attempted=False)

    def _take_unlabelled_stubs(self, cell: Cell) -> None:
        """Takes each untouched stub that has lost its id for a copy of the answer cell.

        As an added cell it would be run, and would replace the student's function with the empty
        one.
        """
        names = names_asked_for(cell)
        stubs = []
        for added in self.matching.added_cells():
            code = added.submitted.as_code
            if names & bound_names(code) and is_stub(code, self._stub_of(cell)):
                stubs.append(added.submitted)
        self._take_as_copies(cell, stubs)

    def _join_copies(self, cell: Cell) -> str:
        """Returns the code in the copies of an answer cell as one text, without leftover stubs."""
        stub = self._stub_of(cell)
        copies = self.matching.copies_of(cell)
        texts = _without_repeats([copy.as_code for copy in copies])
        if cell.role is Role.WRITTEN:  # a person marks it, so comments alone are an answer too
            blanks = ("", single_spaced(stub))
            return "\n".join(text for text in texts if single_spaced(text) not in blanks)

        attempts = [text for text in texts if not is_stub(text, stub)]
        joined = "\n".join(attempts)
        if parse(joined):
            return joined
        if len(attempts) > 1:
            self._add_note("doubt", cell, "a copy of the answer does not parse.", copies)
        valid_attempts = [text for text in attempts if parse(text)]
        if valid_attempts:
            return "\n".join(valid_attempts)
        return joined

    def _holds_answer_to(self, cell: Cell, names: frozenset[str], submitted: SubmittedCell) -> bool:
        """Says whether a cell that is no copy of `cell` sets one of the `names` it asks for."""
        original = self.matching.originals.get(submitted)
        if original:
            if original is cell or not original.is_code:
                return False
            if names & bound_names(original.source):  # we set the name there ourselves
                return False
        elif not parse(submitted.as_code):  # an answer with a syntax error is still an answer
            has_def = any(f"def {name}(" in submitted.source for name in names)
            return submitted.is_code and has_def
        code = code_that_binds(submitted.as_code, names)
        if not code:
            return False
        return not is_stub(code, code_that_binds(self._stub_of(cell), names))

    def _other_cells_with_answer(self, cell: Cell) -> list[SubmittedCell]:
        """Returns the other cells that define what this one asks for. The likeliest comes last."""
        names = names_asked_for(cell)
        nearby = set(self._cells_added_next_to(cell))

        def likelihood(submitted: SubmittedCell) -> tuple[bool, bool]:
            """Ranks code that parses highest, and then a cell next to the answer's own."""
            is_valid = parse(submitted.as_code) is not None
            return (is_valid, submitted in nearby)

        found = []
        for submitted in self.matching.cells:
            if self._holds_answer_to(cell, names, submitted):
                found.append(submitted)
        return sorted(found, key=likelihood)

    def _take_code_from_other_cells(self, cell: Cell, other_cells: list[SubmittedCell]) -> str:
        """Returns the answer to a cell that is blank or gone, or "" if there is none anywhere."""
        if other_cells:
            likeliest = other_cells[-1]
            if likeliest in self.matching.originals:
                # It stays the copy of another cell of ours, so only the definition is taken.
                text = "the answer was found inside another cell."
                self._add_note("repair", cell, text, [likeliest])
                return code_that_binds(likeliest.source, names_asked_for(cell))
            self._take_as_copies(cell, [likeliest])
        elif cell.role is Role.WRITTEN or not self.matching.copies_of(cell):
            # A person marks this answer, or its cell is gone, so any code next to it is taken. Next
            # to the untouched stub of a tested answer, such code would only be scratch work.
            nearby = self._cells_added_next_to(cell)
            self._take_as_copies(cell, [submitted for submitted in nearby if submitted.is_code])
        return self._join_copies(cell)

    def _note_different_versions(self, cell: Cell, versions: list[SubmittedCell]) -> None:
        """Adds a doubt if these cells define the answer in more than one way."""
        names = names_asked_for(cell)
        stub = code_that_binds(self._stub_of(cell), names)
        definitions = set()
        for submitted in versions:
            code = code_that_binds(submitted.as_code, names)
            if not is_stub(code, stub):
                definitions.add(normalised_lines(code))
        if len(definitions) > 1:
            self._add_note("doubt", cell, "there are different versions of the answer.", versions)

    # Answers in Markdown

    def _find_written_answer(self, cell: Cell) -> Answer:
        """Returns the answer to a Markdown cell, from its copies and the text added next to it."""
        added = self._text_added_next_to(cell)
        self._take_as_copies(cell, added)
        parts = [copy for copy in self.matching.copies_of(cell) if self._has_writing(copy, cell)]
        source = "\n\n".join(_without_repeats([part.source for part in parts]))
        if not source:
            source = self._lines_added_to_question(cell)
        if not source:
            return Answer(source=self._stub_of(cell), attempted=False)

        if added and self.matching.is_reordered:
            self._add_note("doubt", cell, "the answer was placed among cells out of order.", parts)
        if parts:
            self._note_how_found(cell)
        attachments = {}
        for part in parts:
            attachments.update(part.attachments)
        return Answer(source=source, attempted=True, attachments=attachments)

    def _has_writing(self, submitted: SubmittedCell, cell: Cell) -> bool:
        """Says whether the student's cell holds more than the stub of our `cell`."""
        blanks = ("", single_spaced(self._stub_of(cell)), single_spaced(cell.markers.text_stub))
        return single_spaced(submitted.source) not in blanks

    def _text_added_next_to(self, cell: Cell) -> list[SubmittedCell]:
        """Returns the added cells that are part of a written answer."""
        nearby = self._cells_added_next_to(cell)
        markdown = [submitted for submitted in nearby if not submitted.is_code]
        candidates = self.matching.copies_of(cell) + markdown
        if any(self._has_writing(submitted, cell) for submitted in candidates):
            return markdown
        # The handiest button adds a code cell, and students write in that too.
        code = [submitted for submitted in nearby if submitted.is_code]
        return markdown + [submitted for submitted in code if is_prose(submitted.source)]

    def _lines_added_to_question(self, cell: Cell) -> str:
        """Returns the lines that the student added to the question's own cell, if any."""
        for submitted, original in self.matching.originals.items():
            is_question = original.source == cell.question and not original.is_code
            if not is_question or self.matching.is_released_prose(submitted):
                continue
            given_lines = ["", cell.markers.text_stub, *cell.question.split("\n")]
            given = {single_spaced(line) for line in given_lines}
            added_lines = [
                line for line in submitted.source.split("\n") if single_spaced(line) not in given
            ]
            question_is_intact = single_spaced(cell.question) in single_spaced(submitted.source)
            if added_lines and question_is_intact:
                text = "the answer was in the question's cell."
                self._add_note("repair", cell, text, [submitted])
                return "\n".join(added_lines)
        return ""
