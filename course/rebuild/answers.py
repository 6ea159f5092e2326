"""Finding each answer, wherever in the notebook the student left it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from course.model.handed_in import SubmittedCell, plain
from course.model.notebook import Cell, Role
from course.rebuild.code import gist, is_prose, is_stub, names_asked_for, part_binding
from course.rebuild.matching import CellMatching
from course.records import Answer, Note, NoteKind
from course.text.syntax import (
    bound_names,
    defined_names,
    parse,
)


def distinct(texts: Sequence[str]) -> list[str]:
    """The texts, without those that repeat another but for white space."""
    return list({plain(text): text for text in texts}.values())


@dataclass
class AnswerFinder:
    """Cells taken as an answer become that answer cell's copies in `matching`."""

    matching: CellMatching
    notes: list[Note] = field(default_factory=list)

    def note(self, kind: NoteKind, cell: Cell, text: str, cells: Sequence[SubmittedCell]) -> None:
        """Adds a note on `cell`, which quotes the student's `cells`."""
        original = [submitted.source for submitted in cells]
        text = f"{cell.exercise}: {text}"
        self.notes.append(Note(kind=kind, text=text, cell=cell.name, original=original))

    def find_all(self) -> dict[str, Answer]:
        """An answer, if only the stub, for each answer cell, by the cell's name."""
        slots = [cell for cell in self.matching.handout.cells if cell.is_answer]
        for cell in slots:
            self.release_overwritten_copies(cell)
        answers = {cell.name: self.code(cell) for cell in slots if cell.is_code}
        return answers | {cell.name: self.prose(cell) for cell in slots if not cell.is_code}

    def release_overwritten_copies(self, cell: Cell) -> None:
        """A copy of one answer cell, rewritten as another exercise's answer, belongs there."""
        own = names_asked_for(cell)
        asked = {n for c in self.matching.handout.cells if c.is_answer for n in names_asked_for(c)}
        for submitted in self.matching.copies(cell):
            defined = defined_names(submitted.source)
            if defined & asked and not defined & own:
                del self.matching.owners[submitted]

    def added_beside(self, cell: Cell) -> list[SubmittedCell]:
        """Added cells just below `cell`, or below the question that precedes it."""
        ours = self.matching.handout.cells
        place = ours.index(cell)
        question = ours[place - 1] if place and not ours[place - 1].is_answer else cell
        return [h for above, h in self.matching.added() if above is cell or above is question]

    def adopt(self, cell: Cell, cells: Sequence[SubmittedCell]) -> None:
        """Takes the student's `cells` as copies of `cell`."""
        self.matching.owners |= dict.fromkeys(cells, cell)

    def joined_code(self, cell: Cell, stub: str) -> str:
        """The cell's copies as one, without leftover stubs."""
        versions = [submitted.as_code for submitted in self.copies(cell)]
        if cell.role is Role.WRITTEN:  # a TA reads the comments too
            return "\n".join(v for v in distinct(versions) if plain(v) not in ("", plain(stub)))
        attempts = [version for version in distinct(versions) if not is_stub(version, stub)]
        if parse("\n".join(attempts)):
            return "\n".join(attempts)
        if len(attempts) > 1:
            self.note("doubt", cell, "a copy of the answer does not parse.", self.copies(cell))
        return "\n".join([attempt for attempt in attempts if parse(attempt)] or attempts)

    def copies(self, cell: Cell) -> list[SubmittedCell]:
        """The student's cells that stand for `cell`, with those adopted so far."""
        return self.matching.copies(cell)

    def elsewhere(self, cell: Cell, stub: str) -> list[SubmittedCell]:
        """Other cells that give what this one asks for; the likeliest comes last."""
        names = names_asked_for(cell)

        def answers_it(submitted: SubmittedCell) -> bool:
            owner = self.matching.owners.get(submitted)
            if owner and (owner is cell or not owner.is_code or names & bound_names(owner.source)):
                return False
            if not owner and not parse(submitted.as_code):
                return submitted.is_code and any(
                    f"def {name}(" in submitted.source for name in names
                )
            part = part_binding(submitted.as_code, names)
            return bool(part) and not is_stub(part, part_binding(stub, names))

        beside = set(self.added_beside(cell))
        return sorted(
            filter(answers_it, self.matching.cells),
            key=lambda h: (bool(parse(h.as_code)), h in beside),
        )

    def code(self, cell: Cell) -> Answer:
        """The answer to a code cell."""
        stub, names = self.matching.handout.texts[cell.name], names_asked_for(cell)
        # Run as an added cell, a stub that lost its id would undo the answer.
        named = [h for _, h in self.matching.added() if names & bound_names(h.as_code)]
        self.adopt(cell, [submitted for submitted in named if is_stub(submitted.as_code, stub)])
        source, others = self.joined_code(cell, stub), self.elsewhere(cell, stub)
        rivals = self.copies(cell) + others
        if not source and others and others[-1] in self.matching.owners:
            source = part_binding(others[-1].source, names)
            self.note("repair", cell, "the answer was found inside another cell.", others[-1:])
        elif not source:
            # Beside a stub, code that does not define the answer is scratch work.
            if others:
                self.adopt(cell, others[-1:])
            elif not self.copies(cell) or cell.role is Role.WRITTEN:
                self.adopt(cell, [added for added in self.added_beside(cell) if added.is_code])
            source = self.joined_code(cell, stub)
        if defined_names(cell.source):
            parts = [part_binding(submitted.as_code, names) for submitted in rivals]
            blank = part_binding(stub, names)
            if len({gist(part) for part in parts if not is_stub(part, blank)}) > 1:
                self.note("doubt", cell, "there are different versions of the answer.", rivals)
        self.note_repairs(cell, bool(source))
        copies = self.copies(cell)
        untouched = copies[0].as_code if len(copies) == 1 else stub
        return Answer(source=source or untouched, attempted=bool(source))

    def says_more(self, submitted: SubmittedCell, cell: Cell) -> bool:
        """Whether the student's cell holds more than the stub of `cell`."""
        stubs = ("", self.matching.handout.texts[cell.name], cell.markers.text_stub)
        return plain(submitted.source) not in map(plain, stubs)

    def prose(self, cell: Cell) -> Answer:
        """The answer to a Markdown cell."""
        stub = self.matching.handout.texts[cell.name]
        beside = self.added_beside(cell)
        new = [submitted for submitted in beside if not submitted.is_code]
        if not any(self.says_more(submitted, cell) for submitted in self.copies(cell) + new):
            # The handiest button adds a code cell, and students write in that too.
            new += [h for h in beside if h.is_code and is_prose(h.source)]
        self.adopt(cell, new)
        parts = [submitted for submitted in self.copies(cell) if self.says_more(submitted, cell)]
        source = "\n\n".join(distinct([p.source for p in parts])) or self.inside_question(cell)
        if source and new and self.matching.reordered:
            self.note("doubt", cell, "the answer was placed among cells out of order.", parts)
        self.note_repairs(cell, bool(parts))
        pictures = {name: data for part in parts for name, data in part.attachments.items()}
        return Answer(source=source or stub, attempted=bool(source), attachments=pictures)

    def inside_question(self, cell: Cell) -> str:
        """The lines that the student added to the question's own cell, if any."""
        for submitted, owner in self.matching.owners.items():
            is_question = owner.source == cell.question and not owner.is_code
            if is_question and not self.matching.is_released_prose(submitted):
                asked = set(map(plain, ["", cell.markers.text_stub, *cell.question.split("\n")]))
                lines = submitted.source.split("\n")
                extra = [line for line in lines if plain(line) not in asked]
                if extra and plain(cell.question) in plain(submitted.source):
                    self.note("repair", cell, "the answer was in the question's cell.", [submitted])
                    return "\n".join(extra)
        return ""

    def note_repairs(self, cell: Cell, answered: bool) -> None:
        """Notes how the answer was found, unless it was simply in its cell."""
        copies = self.copies(cell)
        if not answered:
            return
        if any(not {cell.name, cell.id} & set(submitted.labels) for submitted in copies):
            self.note("repair", cell, "the answer was found in a new or unlabelled cell.", copies)
        elif len(copies) > 1 or any(submitted.was_split for submitted in copies):
            self.note("repair", cell, "the answer cell was copied or split.", copies)
        elif copies and copies[0].is_code != cell.is_code:
            self.note("repair", cell, "the answer cell's type was changed.", copies)
