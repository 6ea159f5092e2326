"""Joins all that is stored for an assignment, and works out each student's status from it.

The *facts* are the students' attempts, the grader's runs and the decisions by staff. The *views*
are copies for nbgrader and for people: its tables, and the visible files in `submitted/` and
`autograded/`. When someone changes a view, the change is *imported* as a new fact.

Reading changes nothing, but it already counts such changes. `sync` stores them, and then writes
the views again.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial

from course.model.assignment import Assignment
from course.model.attempts import files_digest
from course.model.deadlines import Deadlines
from course.model.digests import tests_digest
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE
from course.model.marks import UNREAD, Decisions, questions_of
from course.model.named_mistakes import NamedMistakes, released_mistakes
from course.model.notebook import CellKey, Role
from course.model.reads import Reads, Surroundings
from course.model.rubric import items_in_force, rubric_of
from course.model.runs import Run
from course.model.status import (
    FILE_CHANGED,
    TESTS_CHANGED,
    GradingRules,
    StudentFacts,
    StudentStatus,
    student_status,
)
from course.records import Result
from course.store import decisions
from course.store.attempts import StudentFolder
from course.store.decisions import EVERYONE, DecisionRow
from course.store.extensions import load_extensions
from course.store.gradebook import Database, data_version, open_gradebook, read_names, transaction
from course.store.groups import ids_of_groups, load_groups, move_hidden_groups
from course.store.importer import Importer
from course.store.migrations.gradebooks import migrate_gradebook
from course.store.migrations.old_digests import second_tests_digest
from course.store.rows import SubmissionRows
from course.store.runs import RunsFolder, write_run
from course.store.submissions import Submissions
from course.store.tables import Tables
from course.text.terminal import say

Students = Collection[str] | None  # None stands for everyone
MOST_READ_SINGLY = 30  # for more students than this, it is quicker to read everyone's rows


@dataclass
class GradebookContent:
    """Holds what the gradebook had at one moment, by student."""

    names: dict[str, str]
    rows: dict[str, SubmissionRows]  # in nbgrader's tables
    decisions: dict[str, Decisions]


@dataclass
class StoredStudent:
    """Holds one student's two folders, their rows in nbgrader's tables, and their status."""

    submitted: StudentFolder
    autograded: RunsFolder
    rows: SubmissionRows
    unsaved_decisions: list[DecisionRow]  # someone's changes in `rows`, which are not yet stored
    status: StudentStatus

    @property
    def automatic_points(self) -> float | None:
        """Returns the sum of the automatic scores that we last wrote for nbgrader, if any."""
        grades = self.rows.written.grades.values()
        scores = [grade.auto_score for grade in grades if grade.auto_score is not None]
        return round(sum(scores), 6) if scores else None

    @property
    def shows_other_work(self) -> bool:
        """Says whether the files in `submitted/` are not those of the attempt that counts."""
        counted = self.status.counted
        return counted is not None and counted.version.digests != self.submitted.view.files

    @property
    def has_scores_to_show(self) -> bool:
        """Says whether the student's scores should be written to nbgrader's tables now."""
        if not self.status.handed_in:
            # With no work there are scores only if staff have given some, such as zeros. A mark is
            # kept under the digest of its answer, and even a missing answer has one.
            for key, marks_by_digest in self.status.facts.decisions.marks.items():
                missing_answer_digest = self.status.assessment.answer_digests.get(key)
                if missing_answer_digest in marks_by_digest:
                    return True
            return False
        # The formgrader shows the scores with the notebooks in `autograded/`, so they must agree.
        run = self.status.last_run
        return run is not None and self.autograded.is_in_view(run) and not run.noted("fault")

    @property
    def is_marked(self) -> bool:
        """Says whether staff have written a comment, or marked an answer that could be read."""
        given = self.status.facts.decisions
        if given.comments:
            return True
        for marks_by_digest in given.marks.values():
            # The digest of an answer that was missing or unreadable begins with UNREAD.
            if any(not answer_digest.startswith(UNREAD) for answer_digest in marks_by_digest):
                return True
        return False

    def marked_cells(self) -> set[CellKey]:
        """Returns the cells that have a score or a comment from staff, on any of the answers."""
        given = self.status.facts.decisions
        cells = set()
        for key, marks in given.marks.items():
            if any(mark.is_given for mark in marks.values()):
                cells.add(key)
        for key, comments in given.comments.items():
            if any(comments.values()):
                cells.add(key)
        return cells


class ClassRecord:
    """Reads and stores one assignment's facts. It does not follow later changes to `source/`."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.course = assignment.course
        self.tests_digest = tests_digest(assignment)
        self.questions = questions_of(assignment)
        self.submissions = Submissions(assignment)
        self.policy = self.submissions.policy
        self.groups = load_groups(self.course, assignment.name)
        self.folder_by_member = self.groups.folder_by_member
        self.source_rubrics = {}
        for key, question in self.questions.items():
            if question.cell.role in (Role.WRITTEN, Role.TASK):
                self.source_rubrics[key] = rubric_of(question.cell).items
        self.students: dict[str, StoredStudent] = {}  # those who have been read
        # These two tell `catch_up` what has happened since everyone was read.
        self.last_decision = 0
        self.last_sync = 0
        with open_gradebook(self.course) as db:
            migrate_gradebook(db, assignment)
            move_hidden_groups(self.course, assignment.name)
            self._read_rules(db)

    @property
    def statuses(self) -> dict[str, StudentStatus]:
        """Returns the status of each student who has been read, in order of id."""
        return {student: self.students[student].status for student in sorted(self.students)}

    # The rules, which are the same for the whole class

    def _read_rules(self, db: Database) -> None:
        """Reads the rubrics, the deadlines, the named mistakes and who has been dropped."""
        name = self.assignment.name
        self.tables = Tables(db, name)
        self.stored_rubrics = decisions.read_rubrics(db, name)
        rubrics = {}
        for key, source_items in self.source_rubrics.items():
            rubrics[key] = items_in_force(self.stored_rubrics.get(key, []), source_items)

        nbgrader_due = self.tables.layout.row.date_from_nbgrader
        from_lms = load_extensions(self.course, name)
        deadlines = Deadlines(
            self.assignment, self.policy, self.folder_by_member, nbgrader_due, from_lms
        )

        stored_mistakes = decisions.read_named_mistakes(db, name)
        mistakes = NamedMistakes.of(released_mistakes(self.assignment), stored_mistakes)

        change_since = partial(self._change_since, Surroundings(self.course.root))
        weeks_late = cache(self._is_class_weeks_late)
        self.rules = GradingRules(
            self.assignment, change_since, self.questions, rubrics, mistakes, deadlines, weeks_late
        )
        self.dropped = decisions.read_dropped(db)  # the students who have left the class
        # These folders count for nobody. A dropped student's still counts if it has a group's work.
        self.left_out = self.groups.idle_folders(self.dropped)

    @cached_property
    def _old_tests_digests(self) -> set[str]:
        """The digests that version 0.3 may have stored for the tests as they are now."""
        as_it_is = second_tests_digest(self.assignment)
        return {as_it_is, second_tests_digest(self.assignment, before_update=True)}

    def _change_since(self, surroundings: Surroundings, run: Run) -> str:
        """Returns a sentence if the course has changed in a way that takes a run's scores away.

        Libraries and files elsewhere do not, since staff may mark and export on other machines.
        """
        # A run that does not list the files that it read is from an older version of `course`.
        current_digests = {self.tests_digest} if run.are_recorded else self._old_tests_digests
        if run.tests_digest not in current_digests:
            return TESTS_CHANGED
        changed_file = surroundings.changed_course_file(run)
        return FILE_CHANGED.format(changed_file) if changed_file else ""

    def _is_class_weeks_late(self) -> bool:
        """Says whether every attempt of a class is weeks late, as under last term's due date."""
        students = set(self.course.submitters(self.assignment.name)) - self.left_out
        for student in students:
            for attempt in StudentFolder(self.submissions, student).attempts:
                if not self.rules.deadlines.is_weeks_late(attempt):
                    return False
        return len(students) > 1

    # Reading students

    def read(self, only: Students = None) -> list[StudentStatus]:
        """Reads everyone afresh, or `only` these, and returns their statuses in order of id."""
        with open_gradebook(self.course) as db:
            return self._statuses_in_class(self._read(db, only))

    def catch_up(self) -> None:
        """Reads again only the students whom a later decision or `sync` may have changed."""
        with open_gradebook(self.course) as db:
            latest = decisions.latest_decision(db)
            changed = decisions.decided_since(db, self.assignment.name, self.last_decision)
            was_restored = latest < self.last_decision  # the gradebook is an older copy
            was_synced = self.last_sync != self._read_sync_time()
            if was_restored or was_synced or EVERYONE in changed or not self.students:
                self._read(db, None)
            else:
                self._read(db, changed)
            self.last_decision = latest

    def _read_sync_time(self) -> int:
        """Returns when any process last ran `sync`, which sets the time of `autograded/`."""
        folder = self.course.root / "autograded"
        return folder.stat().st_mtime_ns if folder.exists() else 0

    def _statuses_in_class(self, found: list[StoredStudent]) -> list[StudentStatus]:
        """Returns these students' statuses, without those of anyone who has been dropped."""
        return [stored.status for stored in found if stored.status.student not in self.left_out]

    def _read(self, db: Database, only: Students) -> list[StoredStudent]:
        """Reads everyone in the gradebook or in `submitted/`, or `only` these, into `students`.

        The list that it returns also has the dropped ones, whose views are still kept in step.
        """
        gradebook = self._read_gradebook(db, only)
        if only is None:
            self.students = {}
            only = {*gradebook.names, *self.course.submitters(self.assignment.name)}

        # A student with no work is missing, unless the id is a group's or a group has their work.
        expected = gradebook.names.keys() - ids_of_groups(self.course) - self.groups.member_ids
        found = []
        for student in sorted(only):
            submitted = StudentFolder(self.submissions, student)
            if submitted.attempts or submitted.damage or student in expected:
                stored = self._read_student(submitted, gradebook)
                self.students[student] = stored
                found.append(stored)
            else:
                self.students.pop(student, None)
        for student in self.left_out:
            self.students.pop(student, None)
        return found

    def _read_gradebook(self, db: Database, only: Students) -> GradebookContent:
        """Reads the rules, and the rows and decisions of at least these students."""
        name = self.assignment.name
        db.execute("SAVEPOINT reading")  # so that all these statements see the same gradebook
        self._read_rules(db)
        content = GradebookContent(names=read_names(db), rows={}, decisions={})
        if only is None or len(only) > MOST_READ_SINGLY:
            content.rows = self.tables.read()
            content.decisions = decisions.read_decisions(db, name, None)
        else:
            for student in only:
                content.rows.update(self.tables.read(student))
                content.decisions.update(decisions.read_decisions(db, name, student))
        if only is None:
            self.last_sync = self._read_sync_time()
            self.last_decision = decisions.latest_decision(db)
        db.execute("RELEASE reading")
        return content

    def _read_student(self, submitted: StudentFolder, gradebook: GradebookContent) -> StoredStudent:
        """Joins a student's attempts, runs and decisions, and works out their status."""
        student = submitted.student
        autograded = RunsFolder(self.assignment, student)
        # An attempt that is found only now is dated now, which could make it look late. But if its
        # run lists no libraries, an older version has graded it, and when it came is unknown.
        for attempt in submitted.unsaved.values():
            run = autograded.runs.get(files_digest(attempt.digests))
            if run and not run.libraries:
                attempt.first_seen = None

        rows = gradebook.rows.get(student) or SubmissionRows()
        decided = gradebook.decisions.get(student) or Decisions()
        unsaved = Importer(student, rows, self.tables.layout, self.rules).new_decisions(decided)
        for decision in unsaved:
            decision.add_to(decided)

        facts = StudentFacts(
            student=student,
            name=gradebook.names.get(student, student),
            attempts=submitted.attempts,
            versions=submitted.versions,
            runs=autograded.runs,
            decisions=decided,
            terms=rows.terms,
            read_result=autograded.read_result,
            damaged_attempt=submitted.damage,
            damaged_run=autograded.damage,
        )
        status = student_status(self.rules, facts)
        return StoredStudent(submitted, autograded, rows, unsaved, status)

    # Storing facts and writing views

    def sync(self, only: Students = None) -> list[StudentStatus]:
        """Stores what was changed in the views, writes them again, and returns the statuses."""
        with self.course.lock(), open_gradebook(self.course) as db:
            version_read = data_version(db)
            found = self._read(db, only)
            for stored in found:
                self._write_folders(stored)
            with transaction(db):
                if data_version(db) != version_read:  # a TA has saved a mark meanwhile
                    found = self._read(db, only)
                self._write_tables(db, found, is_everyone=only is None)
            with suppress(FileNotFoundError):
                os.utime(self.course.root / "autograded")  # for `catch_up` in other processes
        return self._statuses_in_class(found)

    def _write_folders(self, stored: StoredStudent) -> None:
        """Stores a student's new attempts, and makes the one that counts and its run visible."""
        stored.submitted.store_unsaved()  # first, as writing the view may overwrite a new attempt
        counted = stored.status.counted
        if counted is None:
            return
        stored.submitted.write_view(counted.version, self.policy.timezone)
        if counted.last_run:
            stored.autograded.write_view(counted.last_run, counted.version, stored.submitted)

    def _save_imported(self, db: Database, found: list[StoredStudent]) -> None:
        """Stores the decisions that reading found: changed rubrics, and changes in the tables."""
        unsaved = []
        for key, items in self.rules.rubrics.items():
            if items != self.stored_rubrics.get(key, []):
                unsaved.append(decisions.rubric_row(key, items))
        for stored in found:
            if stored.unsaved_decisions:
                unsaved += stored.unsaved_decisions
                self.tables.note_as_imported(stored.rows)
                stored.unsaved_decisions = []
        decisions.save_decisions(db, self.assignment.name, unsaved)
        self.stored_rubrics = {key: list(items) for key, items in self.rules.rubrics.items()}

    def _write_tables(self, db: Database, found: list[StoredStudent], is_everyone: bool) -> None:
        """Stores the changes in these students' rows of nbgrader's, and writes the rows again."""
        self._save_imported(db, found)
        if not is_everyone and not self.tables.layout.has_cells_of(self.questions):
            # The cells have changed, which bears on everyone's rows.
            is_everyone = True
            found = self._read(db, None)
            self._save_imported(db, found)
        if is_everyone:
            self.tables.layout.write_cells(self.assignment, [stored.rows for stored in found])
            self.tables.layout.write_due_date(self.rules.deadlines)
        for stored in found:
            self.tables.write(stored.status, stored.rows, stored.has_scores_to_show)

    @contextmanager
    def deciding(self, only: Students) -> Iterator[list[DecisionRow]]:
        """Reads these students afresh, and yields a list for the caller to add decisions to.

        The reading and the storing of that list are one transaction. It does not wait for the
        course's lock, so marking can go on while others are graded.
        """
        rows: list[DecisionRow] = []
        with open_gradebook(self.course) as db, transaction(db):
            self._save_imported(db, self._read(db, only))
            yield rows
            decisions.save_decisions(db, self.assignment.name, rows)
            found = self._read(db, only)
            self._write_tables(db, found, is_everyone=only is None)
        # Where the best attempt counts, a mark can make another attempt the best.
        switched = [stored.status.student for stored in found if stored.shows_other_work]
        if switched:
            with suppress(TimeoutError), self.course.lock(wait=False):
                self.sync(switched)

    def refresh_tables(self, only: Students = None) -> list[StudentStatus]:
        """Does what `read` does, and rewrites the rows of nbgrader's that nobody has changed.

        It stores no fact.
        """
        with open_gradebook(self.course) as db, transaction(db):
            found = self._read(db, only)
            if self.tables.layout.has_cells_of(self.questions):
                self.tables.layout.write_due_date(self.rules.deadlines)
                for stored in found:
                    with_scores = stored.has_scores_to_show and not stored.unsaved_decisions
                    self.tables.write(stored.status, stored.rows, with_scores)
        return self._statuses_in_class(found)

    def open_folder(self, student: str) -> StudentFolder:
        """Returns the student's attempts, for the caller to change under the course's lock.

        Raises CourseError if there are none, or if they must not be changed.
        """
        self.sync([student])
        if student in self.left_out:
            raise CourseError("They have been dropped.")
        stored = self.students.get(student)
        if stored is None or not (stored.submitted.attempts or stored.submitted.damage):
            raise CourseError("They have handed nothing in.")
        folder = stored.submitted
        if not folder.is_writable:
            raise CourseError(folder.damage or f"{folder.path_text} is empty, closed or a link.")
        return folder

    def add_run(
        self, student: str, result: Result, reads: Reads, notebooks: dict[str, str]
    ) -> None:
        """Stores a run of the student's visible files, unless they changed during grading.

        It counts from now on, but nbgrader shows it only after the next `sync`.
        """
        if StudentFolder(self.submissions, student).visible_digest == result.submission_digest:
            folder = self.course.autograded(student, self.assignment.name)
            write_run(folder, result, reads, notebooks)

    # Checks on the whole class. Everyone must have been read first.

    def warn_of_mistyped_ids(self) -> None:
        """Prints a sentence on each student id that may have been mistyped."""
        for sentence in self.warnings_about_similar_ids():
            say(sentence)
        known = self.students.keys() | self.groups.member_ids | self.dropped
        for student in sorted(self.rules.deadlines.extensions.keys() - known):
            say(f"{SETTINGS_FILE} gives an extension to '{student}', but no student has that id.")

    def warnings_about_similar_ids(self) -> list[str]:
        """Returns a warning for each set of student ids that differ only in case."""
        in_class = (self.students.keys() | self.groups.member_ids) - self.dropped
        spellings: dict[str, list[str]] = {}
        for student in sorted(in_class):
            spellings.setdefault(student.casefold(), []).append(student)
        warnings = []
        for ids in spellings.values():
            if len(ids) > 1:
                warnings.append(
                    f"The ids {' and '.join(ids)} differ only in case. They count as different "
                    "students, but on macOS and Windows they share one folder."
                )
        return warnings

    def check_marked_cells(self, drop_marks: bool = False) -> None:
        """Raises CourseError if a cell that TAs have marked is no longer in `source/`.

        With `drop_marks`, it deletes those marks instead. Call `sync` first.
        """
        marked: set[CellKey] = set()
        for stored in self.students.values():
            marked |= stored.marked_cells()
        for mistake in self.rules.named_mistakes.all:
            if mistake.members:
                marked.add(mistake.key)
        gone = marked - self.questions.keys()
        if not gone:
            return
        if not drop_marks:
            notebook, cell = min(gone)
            raise CourseError(
                f"TAs have marked cell '{cell}' of {notebook}.ipynb, which is no longer in "
                "source/. Restore its name, or give those marks up with "
                f"`{self.assignment.command('release', '--drop-marks')}`."
            )
        with open_gradebook(self.course) as db, transaction(db):
            for key in gone:
                decisions.drop_decisions(db, self.assignment.name, key)

    def follow_renames(self) -> dict[str, str]:
        """Moves the marks of each renamed folder in `submitted/` to its new student id.

        Returns the new ids by the old ones. Call `sync` first.
        """
        vanished = []
        for student, stored in self.students.items():
            was_graded = bool(stored.rows.written.files)
            if was_graded and not stored.status.handed_in:
                vanished.append(student)
        # If two of them had the same files, the one with marks to lose gets the new folder.
        vanished.sort(key=lambda student: self.students[student].is_marked, reverse=True)

        renamed: dict[str, str] = {}
        for old in vanished:
            new = self._find_new_id(self.students[old], taken=renamed.values())
            if new is None:
                continue
            renamed[old] = new
            with open_gradebook(self.course) as db, transaction(db):
                decisions.move_decisions(db, self.assignment.name, old, new)
                Tables(db, self.assignment.name).delete_rows(self.students[old].rows)
        if renamed:
            self.sync()
        return renamed

    def _find_new_id(self, old: StoredStudent, taken: Collection[str]) -> str | None:
        """Returns the unmarked student whose folder now has the work that `old` was graded for."""
        work_digest = old.rows.written.files
        candidates = []
        for student, stored in self.students.items():
            has_work = any(version.digest == work_digest for version in stored.submitted.versions)
            if has_work and not stored.is_marked and student not in taken:
                candidates.append(student)
        # Classmates can have the very same files. The renamed folder is one that was never graded.
        for student in candidates:
            if not self.students[student].autograded.runs:
                return student
        if len(candidates) == 1 and old.is_marked:
            return candidates[0]
        return None


def student_statuses(assignment: Assignment, only: Students = None) -> list[StudentStatus]:
    """Returns the statuses of everyone in the gradebook or `submitted/`, or of `only` these."""
    return ClassRecord(assignment).read(only)
