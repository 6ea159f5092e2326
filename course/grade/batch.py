"""Grades whatever work is new or changed, and records the results."""

import errno
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from course.grade.replies import Graded
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.limits import cores
from course.model.reads import Surroundings
from course.model.recorder import Observed
from course.model.status import StudentStatus
from course.records import Note, Result
from course.run.starting import server_links
from course.store.record import ClassRecord
from course.text.terminal import say
from course.wrong_answers import match_named_mistakes

if TYPE_CHECKING:
    from concurrent.futures import Future

    from course.grade.workers import Worker

ShowProgress = Callable[[int, int], None]  # it is given how many are done, and of how many
# Writing to the gradebook waits for the disk, which can take longer than grading a student.
STUDENTS_PER_SYNC = 10


class MovedScore(NamedTuple):
    """Holds a student's automatic points before and after grading."""

    old: float
    new: float


class Work(NamedTuple):
    """Identifies one version of one student's work."""

    student: str
    digest: str


@dataclass
class GradingSummary:
    """Says what one run of the grader did, by student."""

    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # those on whose work the grader failed
    moved: dict[str, MovedScore] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)  # the new id, by the old one
    statuses: list[StudentStatus] = field(default_factory=list, repr=False)  # after the run


def reply_or_fault(future: "Future[Graded]") -> Graded:
    """Returns what a worker made of a submission, or only the notes on why it could not grade it.

    Raises the worker's error if the next student would fare no better.
    """
    error = future.exception()
    is_disk_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
    if error and (is_disk_full or isinstance(error, CourseError)):
        raise error
    if error:
        return Graded(notes=[Note(kind="fault", text=f"The grader failed: {error}")])
    graded = future.result()
    faults = [note for note in graded.notes if note.kind == "fault"]
    return Graded(notes=faults) if faults else graded


class WorkersOnDemand:
    """Starts up to `jobs` workers when they are first wanted. They end with the `stack`."""

    def __init__(self, assignment: Assignment, jobs: int, stack: ExitStack) -> None:
        self.assignment = assignment
        self.stack = stack
        # The fork server is slow to load, so it starts before we know whether it is needed.
        self.links = stack.enter_context(server_links(jobs))
        self.workers: list[Worker] = []

    def started_for(self, submissions: int) -> list["Worker"]:
        """Returns the workers. The first call starts as many as these submissions can keep busy."""
        from course.grade.workers import start_workers  # not needed if nothing has changed

        if not self.workers:
            jobs = min(len(self.links), submissions + 1)  # one more, for the model answers
            self.workers = self.stack.enter_context(
                start_workers(self.assignment, jobs, self.links)
            )
        return self.workers


class Batch:
    """Grades submissions side by side, and records them one at a time.

    With `force`, work is graded again even if nothing that its result depends on has changed.
    """

    def __init__(self, record: ClassRecord, force: bool, progress: ShowProgress) -> None:
        self.record = record
        self.assignment = record.assignment
        self.force = force
        self.progress = progress
        self.surroundings = Surroundings(self.assignment.course.root)
        self.read_by_model_answers = Observed()  # while the model answers were tested
        self.tried: set[Work] = set()

    def say_what_changed(self, students: list[str]) -> None:
        """Names the files and libraries that have changed since these students were graded."""
        changes: set[str] = set()
        for student in students:
            if run := self.record.students[student].status.run:
                changes.update(self.surroundings.changes(run))
        if changes:
            say(f"Changed since grading: {', '.join(sorted(changes))}. That work is graded again.")

    def work_to_grade(self, students: list[str]) -> list[Work]:
        """Returns the work that counts and needs grading, and that this batch has not tried."""
        pending = []
        for student in students:
            if student not in self.record.students:
                continue
            status = self.record.students[student].status
            if not status.counted:
                continue
            work = Work(student, status.counted.version.digest)
            if work not in self.tried and self._needs_grading(status):
                pending.append(work)
        return pending

    def _needs_grading(self, status: StudentStatus) -> bool:
        if self.force or status.run is None:
            return True
        return bool(status.run.noted("fault") or self.surroundings.changes(status.run))

    def grade_work(self, pending: list[Work], workers: list["Worker"]) -> None:
        """Grades and records. Raises CourseError, and grades nobody, if the source is at fault."""
        from course.grade.workers import grade_all  # as in `WorkersOnDemand`

        self.tried.update(pending)
        by_student = {work.student: work for work in pending}
        self.progress(0, len(pending))
        # A broken test would give the whole class a false zero, so nothing is recorded until
        # the model answers have passed.
        source_faults = workers[0].ask("source_faults")
        read_by_model_answers = workers[0].ask("observed")
        # Grading can begin during that check if student code is confined, since confined
        # processes end with their worker. Unconfined ones would run on if the check failed.
        results = grade_all(workers, by_student) if self.assignment.limits.confine else None
        self.surroundings.find_providers()  # a slow search for libraries, done while we wait
        if faults := source_faults.result():
            raise CourseError("\n".join(["Nothing was graded.", *faults]))
        self.read_by_model_answers = read_by_model_answers.result()
        if results is None:
            results = grade_all(workers, by_student)
        unsynced = []
        for done, (student, future) in enumerate(results, start=1):
            self._record_result(by_student[student], reply_or_fault(future))
            unsynced.append(student)
            if len(unsynced) == STUDENTS_PER_SYNC or done == len(pending):
                self.record.sync(unsynced)
                unsynced = []
            self.progress(done, len(pending))

    def _record_result(self, work: Work, graded: Graded) -> None:
        result = Result(submission_digest=work.digest, tests_digest=self.record.tests_digest)
        result.notebooks = graded.notebooks
        result.notes = graded.notes
        observed = Observed()
        observed.add(self.read_by_model_answers)
        observed.add(graded.observed)
        reads = self.surroundings.reads_of(observed)
        self._forget_stale_runs(work.student)
        self.record.add_run(work.student, result, reads, graded.files)

    def _forget_stale_runs(self, student: str) -> None:
        """Deletes the student's runs that are out of date, unless this batch makes them anew.

        Otherwise the best attempt would be chosen by scores that would now come out differently.
        """
        autograded = self.record.students[student].autograded
        for digest, run in autograded.runs.items():
            is_stale = self.force or self.surroundings.changes(run)
            if is_stale and Work(student, digest) not in self.tried:
                autograded.forget(run)

    def summary(self, points_before: dict[str, float | None]) -> GradingSummary:
        """Sums up the batch, given the automatic points that each chosen student had before it."""
        students = self.record.students
        graded = {work.student for work in self.tried if work.student in students}
        summary = GradingSummary(
            graded=sorted(graded),
            unchanged=sorted(points_before.keys() - graded),
            statuses=list(self.record.statuses.values()),
        )
        for student in summary.graded:
            run = students[student].status.run
            if run and run.noted("fault"):
                summary.faults.append(student)
            old = points_before[student]
            new = students[student].automatic_points
            if old is not None and new is not None and old != new:
                summary.moved[student] = MovedScore(old, new)
        return summary


def students_with_work(record: ClassRecord, wanted: Collection[str] | None) -> list[str]:
    """Returns those of the `wanted` students, or of all, who have handed something in."""
    students = []
    for student, status in record.statuses.items():
        if status.handed_in and (wanted is None or student in wanted):
            students.append(student)
    return students


def grade(
    assignment: Assignment,
    students: Collection[str] | None = None,
    jobs: int | None = None,
    force: bool = False,
    progress: ShowProgress = lambda done, total: None,
) -> GradingSummary:
    """Grades what is new or changed, or with `force` everything, of `students` or of everyone.

    `jobs` is the number of workers. Raises CourseError if the source cannot be graded with.
    """
    course = assignment.course
    course.check_tests_can_run()
    submitters = course.submitters(assignment.name)
    jobs = min(jobs or cores(), len(submitters) + 1)
    with course.lock(), ExitStack() as stack:
        workers = WorkersOnDemand(assignment, jobs, stack)
        was_graded = (course.autograded(one, assignment.name).exists() for one in submitters)
        if submitters and not any(was_graded):  # the workers can load while the work is read
            workers.started_for(len(submitters))
        record = ClassRecord(assignment)
        record.sync()
        record.check_marked_cells()
        record.warn_of_mistyped_ids()
        renamed = record.follow_renames()
        chosen = students_with_work(record, students)
        points_before = {student: record.students[student].automatic_points for student in chosen}
        batch = Batch(record, force, progress)
        batch.say_what_changed(chosen)
        # Where the best attempt counts, grading one can show that another may be better.
        while True:
            # Work that behaves like a mistake that a TA has named gets its points.
            match_named_mistakes(record)
            pending = batch.work_to_grade(chosen)
            if not pending:
                break
            batch.grade_work(pending, workers.started_for(len(pending)))
    summary = batch.summary(points_before)
    summary.renamed = renamed
    return summary
