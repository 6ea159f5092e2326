"""An assignment's record: the facts on each student, and the status that follows from them.

Reading changes nothing. It sees what people and nbgrader have changed in the views as the facts
that those changes will become. `sync` stores those facts, and then writes the views.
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
from course.model.named_mistakes import MistakeNames, released_mistakes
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
from course.store import decisions, formats
from course.store.attempts import StudentFolder, Submissions
from course.store.decisions import EVERYONE, DecisionRow
from course.store.extensions import load_extensions
from course.store.gradebook import Database, open_gradebook, read_names, transaction
from course.store.groups import load_groups, team_ids
from course.store.runs import RunsFolder
from course.store.tables import SubmissionRows, Tables
from course.text.terminal import say

Students = Collection[str] | None  # None is everyone
FEW = 30  # students, up to which reading each one's rows is quicker than reading all


@dataclass
class StoredStudent:
    """Where one student's facts and views are, and their status."""

    submitted: StudentFolder
    autograded: RunsFolder
    rows: SubmissionRows
    unsaved: list[DecisionRow]  # what the importer found in `rows`
    status: StudentStatus

    @property
    def automatic_points(self) -> float | None:
        """As nbgrader's tables were last given them. None if nothing is scored automatically."""
        scores = [grade[0] for grade in self.rows.written.grades.values() if grade[0] is not None]
        return round(sum(scores), 6) if scores else None

    @property
    def shows_other_work(self) -> bool:
        """Whether the files in `submitted/` are not those of the attempt that counts."""
        counted = self.status.counted
        return bool(counted and counted.version.digests != self.submitted.view.files)

    @property
    def has_scores_to_show(self) -> bool:
        """The formgrader shows the tables beside `autograded/`, so the two must agree."""
        if not self.status.handed_in:
            marks, answers = self.status.facts.decisions.marks, self.status.sheet.answers
            return any(answers.get(key) in marks[key] for key in marks)
        run = self.status.last_run
        return bool(run and self.autograded.is_shown(run) and not run.noted("fault"))


class ClassRecord:
    """The record of one assignment, under its source and settings as they are when it is made."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.course = assignment, assignment.course
        self.tests_digest, self.questions = tests_digest(assignment), questions_of(assignment)
        self.submissions = Submissions(assignment)
        self.policy = self.submissions.policy
        self.groups = load_groups(self.course, assignment.name)
        self.holders = self.groups.holders
        self.written_rubrics = {
            key: rubric_of(question.cell).items
            for key, question in self.questions.items()
            if question.cell.role in (Role.WRITTEN, Role.TASK)
        }
        self.students: dict[str, StoredStudent] = {}  # those who have been read
        self.last_decision = 0
        self.last_sync = 0
        with open_gradebook(self.course) as db:
            formats.migrate(db, assignment)
            formats.move_hidden_groups(self.course, assignment.name)
            self._read_rules(db)

    @property
    def statuses(self) -> dict[str, StudentStatus]:
        """Of those who have been read, in order of id."""
        return {student: self.students[student].status for student in sorted(self.students)}

    def _read_rules(self, db: Database) -> None:
        self.tables = Tables(db, self.assignment.name)
        self.stored_rubrics = decisions.read_rubrics(db, self.assignment.name)
        rubrics = {
            key: items_in_force(self.stored_rubrics.get(key, []), written)
            for key, written in self.written_rubrics.items()
        }
        nbgrader_due = self.tables.own.foreign_date
        from_lms = load_extensions(self.course, self.assignment.name)
        deadlines = Deadlines(self.assignment, self.policy, self.holders, nbgrader_due, from_lms)
        weeks_late = cache(self._is_class_weeks_late)
        change_since = partial(self._change_since, Surroundings(self.course.root))
        stored_names = decisions.read_named_mistakes(db, self.assignment.name)
        names = MistakeNames.of(released_mistakes(self.assignment), stored_names)
        self.rules = GradingRules(
            self.assignment, change_since, self.questions, rubrics, names, deadlines, weeks_late
        )
        self.dropped = decisions.read_dropped(db)
        self.left_out = self.groups.idle_folders(self.dropped)

    @cached_property
    def _second_tests_digest(self) -> str:
        return formats.second_tests_digest(self.assignment)

    def _change_since(self, surroundings: Surroundings, run: Run) -> str:
        """Returns a sentence if the course has changed in a way that takes a run's scores away.

        Libraries and files elsewhere do not, since staff may mark and export on other machines.
        """
        now = self.tests_digest if run.are_recorded else self._second_tests_digest
        if run.tests_digest != now:
            return TESTS_CHANGED
        changed = surroundings.changed_course_file(run)
        return FILE_CHANGED.format(changed) if changed else ""

    def _is_class_weeks_late(self) -> bool:
        students = set(self.course.submitters(self.assignment.name)) - self.left_out
        for student in students:
            attempts = StudentFolder(self.submissions, student).attempts
            if not all(map(self.rules.deadlines.is_weeks_late, attempts)):
                return False
        return len(students) > 1

    def _read(self, db: Database, only: Students) -> list[StoredStudent]:
        """Everyone in the gradebook or in `submitted/`, or `only` these."""
        name = self.assignment.name
        db.execute("SAVEPOINT reading")  # one state of the gradebook, through several statements
        self._read_rules(db)
        names = read_names(db)
        rows: dict[str, SubmissionRows] = {}
        decided: dict[str, Decisions] = {}
        for student in [None] if only is None or len(only) > FEW else only:
            rows |= self.tables.read(student)
            decided |= decisions.read_decisions(db, name, student)
        if only is None:
            self.students, self.last_sync = {}, self._sync_time()
            self.last_decision = decisions.latest_decision(db)
        db.execute("RELEASE reading")

        not_expected = team_ids(self.course) | self.holders.keys()
        found = []
        for student in sorted({*names, *self.course.submitters(name)} if only is None else only):
            submitted = StudentFolder(self.submissions, student)
            is_expected = student in names and student not in not_expected
            if not (submitted.attempts or submitted.damage or is_expected):
                self.students.pop(student, None)
                continue
            autograded = RunsFolder(self.assignment, student)
            for attempt in submitted.unsaved.values():
                run = autograded.runs.get(files_digest(attempt.digests))
                if run and not run.libraries:  # an older version graded it, so it is not new
                    attempt.first_seen = None
            own_rows, own = rows.get(student, SubmissionRows()), decided.get(student, Decisions())
            unsaved = list(self.tables.imported(student, own_rows, own, self.rules))
            for row in unsaved:
                row.add_to(own)
            facts = StudentFacts(
                student=student,
                name=names.get(student, student),
                attempts=submitted.attempts,
                versions=submitted.versions,
                runs=autograded.runs,
                decisions=own,
                terms=own_rows.terms,
                read_result=autograded.result_of,
                damaged_attempt=submitted.damage,
                damaged_run=autograded.damage,
            )
            status = student_status(self.rules, facts)
            self.students[student] = StoredStudent(submitted, autograded, own_rows, unsaved, status)
            found.append(self.students[student])
        for student in self.left_out:  # their views are still kept in step, for when they return
            self.students.pop(student, None)
        return found

    def _in_class(self, found: list[StoredStudent]) -> list[StudentStatus]:
        return [one.status for one in found if one.status.student not in self.left_out]

    def read(self, only: Students = None) -> list[StudentStatus]:
        """The statuses of everyone, or of `only` these, read afresh and in order of id."""
        with open_gradebook(self.course) as db:
            return self._in_class(self._read(db, only))

    def catch_up(self) -> None:
        """Reads again only those whom a decision or a `sync` may have reached since."""
        with open_gradebook(self.course) as db:
            latest = decisions.latest_decision(db)
            changed = decisions.decided_since(db, self.assignment.name, self.last_decision)
            was_restored = latest < self.last_decision
            is_everyone = was_restored or EVERYONE in changed or self.last_sync != self._sync_time()
            self._read(db, None if is_everyone or not self.students else changed)
            self.last_decision = latest

    def _sync_time(self) -> int:
        folder = self.course.root / "autograded"
        return folder.stat().st_mtime_ns if folder.exists() else 0

    def sync(self, only: Students = None) -> list[StudentStatus]:
        """Stores what was changed in the views, and brings them in step. Gives the statuses."""
        with self.course.lock(), open_gradebook(self.course) as db:
            version = db.execute("PRAGMA data_version").fetchone()[0]
            found = self._read(db, only)
            for one in found:
                one.submitted.keep()
                if counted := one.status.counted:
                    one.submitted.show(counted.version, self.policy.timezone)
                    if counted.last_run:
                        one.autograded.show(counted.last_run, counted.version, one.submitted)
            with transaction(db):
                if version != db.execute("PRAGMA data_version").fetchone()[0]:  # a TA is marking
                    found = self._read(db, only)
                self._write_tables(db, found, is_everyone=only is None)
            with suppress(FileNotFoundError):
                os.utime(self.course.root / "autograded")  # for `catch_up` in other processes
        return self._in_class(found)

    def warn_of_strangers(self) -> None:
        """After everyone has been read: names each id that may be a slip of the hand."""
        for sentence in self.ids_alike():
            say(sentence)
        known = self.students.keys() | self.holders.keys() | self.dropped
        for student in sorted(self.rules.deadlines.extensions.keys() - known):
            say(f"{SETTINGS_FILE} gives an extension to '{student}', but no student has that id.")

    def ids_alike(self) -> list[str]:
        """After everyone has been read: gives a sentence on any ids that differ only in case."""
        spellings: dict[str, list[str]] = {}
        for student in sorted((self.students.keys() | self.holders.keys()) - self.dropped):
            spellings.setdefault(student.casefold(), []).append(student)
        return [
            f"The ids {' and '.join(ids)} differ only in case. They count as different students, "
            "but on macOS and Windows they share one folder."
            for ids in spellings.values()
            if len(ids) > 1
        ]

    def _import(self, db: Database, found: list[StoredStudent]) -> None:
        unsaved = []
        for key, items in self.rules.rubrics.items():
            if items != self.stored_rubrics.get(key, []):
                unsaved.append(decisions.rubric_row(key, items))
        for one in found:
            if one.unsaved:
                unsaved += one.unsaved
                self.tables.note_imported(one.rows)
                one.unsaved = []
        decisions.save_decisions(db, self.assignment.name, unsaved)
        self.stored_rubrics = {key: list(items) for key, items in self.rules.rubrics.items()}

    def _write_tables(self, db: Database, found: list[StoredStudent], is_everyone: bool) -> None:
        self._import(db, found)
        if is_everyone or not self.tables.has_cells_of(self.questions):
            if not is_everyone:  # changing the cells bears on everyone's rows
                found = self._read(db, None)
                self._import(db, found)
            self.tables.register(self.assignment, [one.rows for one in found])
            self.tables.write_due_date(self.rules.deadlines)
        for one in found:
            self.tables.write(one.status, one.rows, one.has_scores_to_show)

    @contextmanager
    def deciding(self, only: Students) -> Iterator[list[DecisionRow]]:
        """One transaction, in which these students are read afresh. What is added is stored.

        It does not wait for the course's lock, so marking can go on while others are graded.
        """
        rows: list[DecisionRow] = []
        with open_gradebook(self.course) as db, transaction(db):
            self._import(db, self._read(db, only))
            yield rows
            decisions.save_decisions(db, self.assignment.name, rows)
            found = self._read(db, only)
            self._write_tables(db, found, is_everyone=only is None)
        # Under "best", a mark can make another attempt count.
        if switched := [one.status.student for one in found if one.shows_other_work]:
            with suppress(TimeoutError), self.course.lock(wait=False):
                self.sync(switched)

    def refresh_tables(self, only: Students = None) -> list[StudentStatus]:
        """As `read`, and rewrites the rows of nbgrader's that hold no change. It stores no fact."""
        with open_gradebook(self.course) as db, transaction(db):
            found = self._read(db, only)
            if self.tables.has_cells_of(self.questions):
                self.tables.write_due_date(self.rules.deadlines)
                for one in found:
                    with_scores = one.has_scores_to_show and not one.unsaved
                    self.tables.write(one.status, one.rows, with_scores)
        return self._in_class(found)

    def open_folder(self, student: str) -> StudentFolder:
        """The student's attempts, to amend under the course's lock. Raises CourseError."""
        self.sync([student])
        if student in self.left_out:
            raise CourseError("They have been dropped.")
        folder = self.students[student].submitted if student in self.students else None
        if not (folder and (folder.attempts or folder.damage)):
            raise CourseError("They have handed nothing in.")
        if not folder.is_ours:
            raise CourseError(folder.damage or f"{folder.place} is empty, closed or a link.")
        return folder

    def add_run(
        self, student: str, result: Result, reads: Reads, notebooks: dict[str, str]
    ) -> None:
        """Keeps a run of the student's work in view, unless that changed while it was graded."""
        if StudentFolder(self.submissions, student).shown_digest == result.submission_digest:
            folder = self.course.autograded(student, self.assignment.name)
            formats.write_run(folder, result, reads, notebooks)
        self.sync([student])

    def check_marked_cells(self, drop_marks: bool = False) -> None:
        """After `sync`: raises CourseError if a marked cell is gone, or drops its marks."""
        gone: set[CellKey] = set()
        for one in self.students.values():
            given = one.status.facts.decisions
            for key in (given.marks.keys() | given.comments.keys()) - self.questions.keys():
                marks, comments = given.marks.get(key, {}), given.comments.get(key, {})
                if any(mark.is_given for mark in marks.values()) or any(comments.values()):
                    gone.add(key)
        for named in self.rules.names.all:
            if named.members and named.key not in self.questions:
                gone.add(named.key)
        if gone and not drop_marks:
            notebook, cell = min(gone)
            raise CourseError(
                f"TAs have marked cell '{cell}' of {notebook}.ipynb, which is no longer in "
                "source/. Restore its name, or give those marks up with "
                f"`{self.assignment.command('release', '--drop-marks')}`."
            )
        if gone:
            with open_gradebook(self.course) as db, transaction(db):
                for key in gone:
                    decisions.drop_decisions(db, self.assignment.name, key)

    def follow_renames(self) -> dict[str, str]:
        """After `sync`: gives marks to the folder that now holds their work. New ids by old id."""
        graded = [student for student, one in self.students.items() if one.rows.written.files]
        gone = [student for student in graded if not self.students[student].status.handed_in]
        renamed: dict[str, str] = {}
        for old in sorted(gone, key=lambda student: not self._is_marked(student)):
            files, heirs = self.students[old].rows.written.files, []
            for student, one in self.students.items():
                holds_it = any(version.digest == files for version in one.submitted.versions)
                if holds_it and not self._is_marked(student) and student not in renamed.values():
                    heirs.append(student)
            # Classmates can have the very same files. The renamed folder is the one that is new.
            new = [student for student in heirs if not self.students[student].autograded.runs]
            if new or (len(heirs) == 1 and self._is_marked(old)):
                renamed[old] = (new or heirs)[0]
                with open_gradebook(self.course) as db, transaction(db):
                    decisions.move_decisions(db, self.assignment.name, old, renamed[old])
                    Tables(db, self.assignment.name).remove(self.students[old].rows)
        if renamed:
            self.sync()
        return renamed

    def _is_marked(self, student: str) -> bool:
        given = self.students[student].status.facts.decisions
        answers = [answer for marks in given.marks.values() for answer in marks]
        return bool(given.comments) or any(not answer.startswith(UNREAD) for answer in answers)


def student_statuses(assignment: Assignment, only: Students = None) -> list[StudentStatus]:
    """Everyone in the gradebook or in `submitted/`, or `only` these, in order of id."""
    return ClassRecord(assignment).read(only)
