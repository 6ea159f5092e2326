"""Grading whatever is new or changed. This process is the gradebook's one writer."""

import errno
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from course.collect.best import show_best_attempts
from course.grade.inherited import follow_renames, record_nbgraders_work
from course.grade.replies import Graded
from course.grade.scores import store
from course.gradebook.database import Database, open_gradebook, transaction
from course.gradebook.entries import Entry
from course.gradebook.layout import Layout, register
from course.model.assignment import Assignment
from course.model.deadline_copies import record_deadlines
from course.model.errors import CourseError
from course.model.files import is_plain_file, write_atomically
from course.model.folder import TIMESTAMP_FILE
from course.model.gradings import Gradings, read_again, read_gradings
from course.model.limits import cores
from course.records import Note, Result, Work
from course.run.starting import ServerLink, server_links

if TYPE_CHECKING:
    from concurrent.futures import Future

Progress = Callable[[int, int], None]  # done, of how many
LONGEST_TIMESTAMP = 200
NO_WAIT = getattr(os, "O_NONBLOCK", 0)


@dataclass
class GradingSummary:
    """What one run did, by student."""

    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    moved: dict[str, tuple[float, float]] = field(default_factory=dict)  # automatic points
    renamed: dict[str, str] = field(default_factory=dict)  # new id by old id
    gradings: Gradings | None = field(default=None, repr=False)  # as the run left them


def automatic_points(entry: Entry | None) -> float | None:
    """None if nothing has been scored automatically."""
    scores = [mark.auto for mark in entry.marks.values() if mark.auto is not None] if entry else []
    return round(sum(scores), 6) if scores else None


def copy_timestamps(assignment: Assignment, students: Iterable[str]) -> None:
    """The formgrader calls a submission graded when the two folders' timestamps agree."""

    def read(path: str) -> bytes | None:
        # Without a Path, which would cost more than the reading. A pipe must not be waited for.
        with suppress(OSError), os.fdopen(os.open(path, os.O_RDONLY | NO_WAIT), "rb", 0) as file:
            return file.read(LONGEST_TIMESTAMP)
        return None

    for student in students:
        submitted, kept = (
            f"{assignment.course.root}/{folder}/{student}/{assignment.name}/{TIMESTAMP_FILE}"
            for folder in ("submitted", "autograded")
        )
        stamp = read(submitted)
        if not stamp or len(stamp) == LONGEST_TIMESTAMP or stamp == read(kept):
            continue
        if is_plain_file(Path(submitted)):
            write_atomically(Path(kept), stamp)


@dataclass
class Batch:
    """Some submissions, graded side by side and recorded one at a time."""

    assignment: Assignment
    db: Database
    layout: Layout
    gradings: Gradings  # read before grading, so a file replaced meanwhile is graded again
    links: Sequence[ServerLink]  # to a fork server that is loading already, if there is one

    def record(self, student: str, future: "Future[Graded]") -> Result:
        """`result.json` is written last: until it is there, the submission counts as to do."""
        folder = self.assignment.course.autograded(student, self.assignment.name)
        previous = self.gradings.outlines.get(student)
        rechecks = previous.noted("recheck") if previous else []
        result = Result(
            submission_digest=self.gradings.submitted[student],
            tests_digest=self.gradings.tests,
            work_before_upgrade=previous.work_before_upgrade or previous.work
            if previous
            else Work(),
        )
        error = future.exception()
        if isinstance(error, CourseError) or getattr(error, "errno", None) == errno.ENOSPC:
            future.result()  # the next student would fare no better
        failure = [Note(kind="fault", text=f"The grader failed: {error}")]
        notes = failure if error else future.result().notes
        if faults := [note for note in notes if note.kind == "fault"]:
            result.notes = faults + rechecks
        else:
            result.notebooks, result.notes = future.result().notebooks, notes
            for name, content in future.result().files.items():
                write_atomically(folder / name, content)
            for name, path in self.assignment.side_files.items():
                write_atomically(folder / name, path.read_bytes())
        with transaction(self.db):
            store(self.db, self.assignment, self.layout, student, result, rechecks)
        result.save(folder)
        return result

    def run(
        self, students: list[str], jobs: int, progress: Progress, outcome: GradingSummary
    ) -> None:
        """Grades and records. Raises CourseError, and grades nobody, if the source is at fault."""
        from course.grade.workers import grade_all, start_workers  # not needed if nothing changed

        progress(0, len(students))
        with start_workers(self.assignment, min(jobs, len(students) + 1), self.links) as workers:
            # A broken test would give the whole class a false zero, so nothing is kept until this.
            proof = workers[0].ask("source_faults")
            # Unconfined code would outlive a worker that is stopped because the proof has failed.
            early = grade_all(workers, students) if self.assignment.limits.confine else None
            if faults := proof.result():
                raise CourseError("\n".join(["Nothing was graded.", *faults]))
            results = early or grade_all(workers, students)
            for done, (student, future) in enumerate(results, start=1):
                if self.record(student, future).noted("fault"):
                    outcome.faults.append(student)
                if student not in outcome.graded:
                    outcome.graded.append(student)
                progress(done, len(students))


def needs_grading(gradings: Gradings, student: str) -> bool:
    """True for new or changed work, and after a fault of the grader."""
    return student not in gradings.current or bool(gradings.outlines[student].noted("fault"))


def grade(
    assignment: Assignment,
    students: Collection[str] | None = None,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress = lambda done, total: None,
) -> GradingSummary:
    """Grades what is new or changed, or with `force` everything, of `students` or of everyone.

    `jobs` is the number of workers. Raises CourseError if the source cannot be graded with.
    """
    outcome, course = GradingSummary(), assignment.course
    jobs = min(jobs or cores(), len(course.submitters(assignment.name)) + 1)
    # The server is slow to load, so it starts before we know whether there is work for it.
    with course.lock(), server_links(jobs) as links, open_gradebook(course) as db:
        layout = register(db, assignment)
        first = now = read_gradings(db, assignment)
        record_nbgraders_work(db, assignment, now)
        if renamed := follow_renames(db, now):
            outcome.renamed, now = renamed, read_gradings(db, assignment)
        chosen = [student for student in now.submitted if students is None or student in students]
        stale = [student for student in chosen if force or needs_grading(now, student)]
        while True:
            if stale:
                Batch(assignment, db, layout, now, links).run(stale, jobs, progress, outcome)
                links, now = [], read_again(db, assignment, now, stale)
            if not (stale := show_best_attempts(assignment, students)):
                break
            now = read_gradings(db, assignment)
        for student in outcome.graded:
            before, after = (automatic_points(g.entries.get(student)) for g in (first, now))
            if before is not None and after is not None and before != after:
                outcome.moved[student] = before, after
        copy_timestamps(assignment, chosen)
        record_deadlines(db, assignment)
    outcome.unchanged, outcome.gradings = sorted({*chosen} - {*outcome.graded}), now
    return outcome
