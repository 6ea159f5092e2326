"""A result into the gradebook. What a TA gave stays with the answer that it was given for."""

from dataclasses import dataclass

from course.gradebook.database import Database
from course.gradebook.entries import Entry, Mark, read_entries
from course.gradebook.history import find_set_aside, read_work, set_aside, write_work
from course.gradebook.layout import Layout, enrol
from course.gradebook.marks import set_comment, set_flag, write_mark
from course.gradebook.rubrics import read_items, score_for
from course.model.assignment import Assignment
from course.model.notebook import Cell, Notebook, Role
from course.model.work import UNREAD, automatic_score, cell_digest, work_in
from course.records import Note, Result, Work

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Regrading:
    """One notebook of one entry, as it goes from the work `before` to the work `now`."""

    db: Database
    assignment: Assignment
    entry: Entry
    notebook: Notebook
    before: Work | None  # None where the gradebook does not say
    now: Work

    def digests(self, cell: Cell) -> tuple[str, str]:
        """What a TA would have marked in this cell before, and now."""
        before = cell_digest(self.before, self.notebook, cell) if self.before else UNKNOWN
        return before, cell_digest(self.now, self.notebook, cell)

    def carry_comment(self, cell: Cell) -> None:
        """A comment on a replaced answer is labelled so, and comes back if that answer does."""
        key, (before, now) = (self.notebook.name, cell.name), self.digests(cell)
        if before == now:
            return
        text = self.entry.comments.get(key, "")
        if before != UNKNOWN and key not in self.entry.earlier_comments:
            set_aside(self.db, self.entry, key, before, "comment", text)
        if (kept := find_set_aside(self.db, self.entry, key, now, "comment")) is not None:
            set_comment(self.db, self.entry, key, kept)
        elif text:
            set_comment(self.db, self.entry, key, text, is_earlier=True)

    def returning_mark(self, cell: Cell, fresh: Mark) -> Mark | None:
        """The mark that this answer had when it was last here, if that can still stand."""
        key = self.notebook.name, cell.name
        kept = find_set_aside(self.db, self.entry, key, self.digests(cell)[1], "mark")
        if kept is None or kept.pop("points") != cell.points:
            return None
        mark, items = Mark(**kept), read_items(self.db, self.assignment.name)[key]
        if not mark.is_by_hand:
            return fresh
        if mark.auto != fresh.auto or not {item.id for item in items}.issuperset(mark.missed):
            return None
        if mark.items is not None and not mark.is_free:
            return mark._replace(manual=score_for(cell, items, mark.missed))
        return mark

    def carry_mark(self, cell: Cell) -> tuple[Mark, str]:
        """The cell's mark from now on, and why a TA must look at it again, if one must."""
        key, (before, now) = (self.notebook.name, cell.name), self.digests(cell)
        mark, auto = self.entry.marks[key], automatic_score(self.now, *key)
        fresh = Mark(mark.id, auto, None, None, needs_ta=auto is None)
        was_untested = cell.role is Role.TEST and mark.auto is None and auto is not None
        if before != now:
            if (before.startswith(UNREAD) or was_untested) and mark.score == 0:
                mark = fresh  # the 0 was for having nothing to mark
            elif before != UNKNOWN and not mark.is_sent_back:
                given = {"points": cell.points, **mark._asdict()}
                set_aside(self.db, self.entry, key, before, "mark", given)
            if returning := self.returning_mark(cell, fresh):
                return returning, ""
        if not mark.is_by_hand:
            return fresh, ""
        if before != now:
            if cell.role is not Role.TEST and mark.score == auto == 0:
                return fresh, ""  # a blank needs nobody
            change = "may have changed" if before == UNKNOWN else "changed"
            return mark._replace(auto=auto, needs_ta=True), f"the answer {change}"
        needs_ta = mark.needs_ta or (mark.manual is None and auto is None)
        carried = mark._replace(auto=auto, needs_ta=needs_ta)
        if cell.role is Role.TEST and mark.manual is not None and mark.auto != auto:
            was, new = ("none" if score is None else f"{score:g}" for score in (mark.auto, auto))
            return carried, f"the automatic score moved from {was} to {new}"
        return carried, ""

    def store(self, earlier_notes: list[Note]) -> list[Note]:
        """Writes scores, comments and the flag, and gives a note for each mark to look at again."""
        name, notes = self.notebook.name, []
        earlier = {note.cell: note for note in earlier_notes if note.notebook == name}
        was_flagged, overridden, moved = name in self.entry.flagged, False, False
        for cell in self.notebook.cells:
            if cell.is_answer or cell.role is Role.TASK:
                self.carry_comment(cell)
            if not cell.is_graded:
                continue
            mark, change = self.carry_mark(cell)
            write_mark(self.db, mark)
            is_override = cell.role is Role.TEST and mark.manual is not None
            overridden |= is_override
            moved |= bool(change) and not mark.needs_ta
            if change:
                given = "extra credit" if mark.manual is None else f"{mark.manual:g}"
                text = f"{cell.exercise}: {change} after a TA gave {given}."
                notes.append(Note(kind="recheck", text=text, notebook=name, cell=cell.name))
            elif cell.name in earlier and (mark.is_sent_back or (was_flagged and is_override)):
                notes.append(earlier[cell.name])
        # A flag that a TA cleared stays cleared, and one that a TA set stays set.
        doubted, doubts = self.before and self.before.doubts.get(name), self.now.doubts.get(name)
        lapsed = doubted and not doubts and not overridden
        flagged = moved or (doubts and doubts != doubted) or (was_flagged and not lapsed)
        set_flag(self.db, self.entry, name, bool(flagged))
        return notes


def store(
    db: Database,
    assignment: Assignment,
    layout: Layout,
    student: str,
    result: Result,
    earlier_rechecks: list[Note],
) -> None:
    """Adds to the result's notes whichever marks need another look. A fault moves no score.

    The caller holds the transaction.
    """
    enrol(db, layout, student)
    if result.noted("fault"):
        return
    entry = read_entries(db, assignment.name, student)[student]
    before, now = read_work(db, entry), work_in(result)
    for notebook in assignment.notebooks:
        regrading = Regrading(db, assignment, entry, notebook, before, now)
        result.notes += regrading.store(earlier_rechecks)
    write_work(db, entry, now)
