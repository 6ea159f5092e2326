"""The gradebook beside the folders: whose scores are for the work that is there now."""

from dataclasses import dataclass
from functools import cached_property

from course.gradebook.database import Database, transaction
from course.gradebook.entries import Entry, read_entries
from course.gradebook.history import write_work
from course.gradebook.marks import write_mark
from course.model.assignment import Assignment
from course.model.digests import submission_digest, tests_digest
from course.model.notebook import Role
from course.model.survey import Outline, survey
from course.model.work import scores_agree
from course.records import Result, Work

SMALL_SHARE = 0.02  # of a class


@dataclass(frozen=True)
class Gradings:
    """An assignment as it stands. Each mapping is by student."""

    tests: str  # the digest of the tests
    submitted: dict[str, str]  # the digest of each folder in `submitted/`
    outlines: dict[str, Outline]
    entries: dict[str, Entry]

    @cached_property
    def current(self) -> set[str]:
        """The students for whom `is_current` holds."""
        return set(filter(self.is_current, self.submitted))

    def is_current(self, student: str) -> bool:
        """Whether the grader has run on this submission with these tests.

        Unless it had a fault, the gradebook must hold the scores of that run. It does not after an
        older copy was restored, or a kill between writing the scores and the result.
        """
        entry, outline = self.entries.get(student), self.outlines.get(student)
        now = self.submitted[student], self.tests
        if not (entry and outline):
            return False
        if (outline.work.submission_digest, outline.work.tests_digest) != now:
            return False
        stored = entry.digests == now and scores_agree(outline.work, entry)
        return stored or bool(outline.noted("fault"))


def unrecorded_work(entry: Entry, outline: Outline | None) -> Work | None:
    """The work behind an entry of version 0.1, if its result shows that."""
    if entry.digests or outline is None:
        return None
    work = outline.work_before_upgrade or outline.work
    return work if work.submission_digest and scores_agree(work, entry) else None


def upgrade(db: Database, assignment: Assignment, student: str, outline: Outline) -> None:
    """Records the work behind an entry of version 0.1."""
    entry = read_entries(db, assignment.name, student).get(student)
    if not (entry and (work := unrecorded_work(entry, outline))):
        return
    write_work(db, entry, work)
    # A mark that was sent back and stands unchanged may have been confirmed, or may have come
    # back with an older copy of the gradebook. Only a TA can say which.
    by_hand = {(nb.name, c.name) for nb, c in assignment.graded_cells if c.role is not Role.TEST}
    for note in outline.noted("recheck"):
        mark = entry.marks.get(key := (note.notebook, note.cell))
        if mark and key in by_hand and note.text.endswith(f" gave {mark.manual or 0:g}."):
            write_mark(db, mark._replace(needs_ta=mark.needs_ta or mark.manual is not None))


def read_gradings(db: Database, assignment: Assignment) -> Gradings:
    """Reads the gradebook and both folders, and upgrades any entries of version 0.1."""
    entries = read_entries(db, assignment.name)
    found = survey(assignment, entries)
    if old := [s for s, entry in entries.items() if unrecorded_work(entry, found.outlines.get(s))]:
        with transaction(db):
            for student in old:
                upgrade(db, assignment, student, found.outlines[student])
        entries = read_entries(db, assignment.name)
    return Gradings(tests_digest(assignment), found.submitted, found.outlines, entries)


def read_again(db: Database, assignment: Assignment, old: Gradings, graded: list[str]) -> Gradings:
    """The assignment after these students were graded. If they are few, only they are read."""
    if len(graded) > SMALL_SHARE * len(old.submitted):  # this also fills the cache for the next run
        return read_gradings(db, assignment)
    course, name = assignment.course, assignment.name
    submitted, outlines, entries = dict(old.submitted), dict(old.outlines), dict(old.entries)
    for student in graded:
        folder = course.submitted(student, name)
        submitted[student] = submission_digest(folder, course.grading.notebook_mb)
        entries |= read_entries(db, name, student)
        if result := Result.load(course.autograded(student, name)):
            outlines[student] = Outline.of(result)
    return Gradings(tests_digest(assignment), submitted, outlines, entries)
