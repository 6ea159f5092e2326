"""Grading whatever is new or changed."""

import errno
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from course.grade.replies import Graded
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.limits import cores
from course.model.reads import Surroundings
from course.model.recorder import Observed
from course.model.status import StudentStatus
from course.records import Note, Result
from course.run.starting import ServerLink, server_links
from course.store.record import ClassRecord
from course.text.terminal import say
from course.wrong_answers import fit_names

if TYPE_CHECKING:
    from concurrent.futures import Future

Progress = Callable[[int, int], None]  # done, of how many


@dataclass
class GradingSummary:
    """What one run did, by student."""

    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    moved: dict[str, tuple[float, float]] = field(default_factory=dict)  # automatic points
    renamed: dict[str, str] = field(default_factory=dict)  # new id by old id
    statuses: list[StudentStatus] = field(default_factory=list, repr=False)  # as it left them


class Batch:
    """Submissions that are graded side by side, and recorded one at a time."""

    def __init__(self, record: ClassRecord, jobs: int, progress: Progress) -> None:
        self.record, self.assignment = record, record.assignment
        self.jobs, self.progress = jobs, progress
        self.surroundings = Surroundings(self.assignment.course.root)
        self.read_by_model = Observed()  # while the model answers were tested
        self.tried: set[tuple[str, str]] = set()  # students, with the digests of their work

    def is_due(self, status: StudentStatus, force: bool) -> bool:
        """Whether the work that counts has to be graded, and has not been tried by this batch."""
        if not status.counted or (status.student, status.counted.version.digest) in self.tried:
            return False
        run = status.run
        return force or run is None or bool(run.noted("fault") or self.surroundings.changes(run))

    def keep(self, student: str, files: str, future: "Future[Graded]", force: bool) -> None:
        """Stores what came of grading the work whose digest is `files`."""
        result = Result(submission_digest=files, tests_digest=self.record.tests_digest)
        error, notebooks = future.exception(), {}
        if isinstance(error, CourseError) or getattr(error, "errno", None) == errno.ENOSPC:
            future.result()  # the next student would fare no better
        failure = [Note(kind="fault", text=f"The grader failed: {error}")]
        notes = failure if error else future.result().notes
        result.notes = [note for note in notes if note.kind == "fault"]
        observed = Observed()
        observed.add(self.read_by_model)
        if not result.notes:
            graded = future.result()
            observed.add(graded.observed)
            result.notebooks, result.notes, notebooks = graded.notebooks, notes, graded.files
        # Their other attempts must not be compared on scores that would now come out differently.
        runs = self.record.students[student].autograded
        for other, run in runs.runs.items():
            is_stale = force or self.surroundings.changes(run)
            if is_stale and other != files and (student, other) not in self.tried:
                runs.forget(run)
        self.record.add_run(student, result, self.surroundings.reads_of(observed), notebooks)

    def run(self, due: list[StudentStatus], links: Sequence[ServerLink], force: bool) -> None:
        """Grades and records. Raises CourseError, and grades nobody, if the source is at fault."""
        from course.grade.workers import grade_all, start_workers  # not needed if nothing changed

        files = {one.student: one.counted.version.digest for one in due if one.counted}
        self.tried |= files.items()
        self.progress(0, len(files))
        with start_workers(self.assignment, min(self.jobs, len(files) + 1), links) as workers:
            # A broken test would give the whole class a false zero, so nothing is kept until this.
            proof = workers[0].ask("source_faults")
            read_by_model = workers[0].ask("observed")
            # Unconfined code would outlive a worker that is stopped because the proof has failed.
            early = grade_all(workers, files) if self.assignment.limits.confine else None
            self.surroundings.find_providers()
            if faults := proof.result():
                raise CourseError("\n".join(["Nothing was graded.", *faults]))
            self.read_by_model = read_by_model.result()
            for done, (student, future) in enumerate(early or grade_all(workers, files), start=1):
                self.keep(student, files[student], future, force)
                self.progress(done, len(files))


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
    course.check_tests_can_run()
    jobs = min(jobs or cores(), len(course.submitters(assignment.name)) + 1)
    # The server is slow to load, so it starts before we know whether there is work for it.
    with course.lock(), server_links(jobs) as links:
        record = ClassRecord(assignment)
        record.sync()
        record.check_marked_cells()
        record.warn_of_strangers()
        outcome.renamed = record.follow_renames()
        batch = Batch(record, jobs, progress)
        chosen = [s for s, one in record.statuses.items() if one.handed_in]
        chosen = [student for student in chosen if students is None or student in students]
        before = {student: record.students[student].automatic_points for student in chosen}
        runs = filter(None, (record.students[student].status.run for student in chosen))
        changes = sorted({change for run in runs for change in batch.surroundings.changes(run)})
        if changes:
            say(f"Changed since grading: {', '.join(changes)}. That work is graded again.")
        # Under "best", grading one attempt can show that another may be better.
        while True:
            fit_names(record)
            statuses = [record.students[s].status for s in chosen if s in record.students]
            if not (due := [status for status in statuses if batch.is_due(status, force)]):
                break
            batch.run(due, links, force)
            links = []
    outcome.graded = sorted({student for student, _ in batch.tried} & record.students.keys())
    for student in outcome.graded:
        one = record.students[student]
        if one.status.run and one.status.run.noted("fault"):
            outcome.faults.append(student)
        old, new = before[student], one.automatic_points
        if old is not None and new is not None and old != new:
            outcome.moved[student] = old, new
    outcome.unchanged = sorted({*chosen} - {*outcome.graded})
    outcome.statuses = list(record.statuses.values())
    return outcome
