"""nbgrader's way in: its converters, and so the formgrader's buttons, run `course`'s own code.

A converter builds its configured exporter just before it loops over notebooks. Each `Door` here
replaces that loop: no preprocessor can see a renamed file or keep a result through a failure.
"""

import glob
from datetime import timedelta
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters.base import NbGraderException
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.preprocessors import ClearMarkScheme

from course.model.assignment import Assignment
from course.model.deadlines import NbgraderTerms
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.nbgrader_settings import (
    moved_folders,
    read_config,
    replaced_settings,
)
from course.store.attempts import ATTEMPTS_FOLDER
from course.store.formats import RECEIPT_FILE
from course.store.gradebook import open_gradebook, read_names
from course.store.record import ClassRecord
from course.text.terminal import printable, redirected, say

CHOOSE_THE_WORK = (
    *("root", "course_id", "assignment_id", "student_id", "student_id_exclude", "db_url"),
    *("force", "create_student", "create_assignment"),
)


class Door(NotebookExporter):
    """Runs one of our commands on each assignment that nbgrader was asked for."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        self.converter, self.chosen = parent, parent.coursedir
        self.course = Course(Path(self.chosen.root).resolve())
        parent.convert_notebooks = self.enter

    def enter(self) -> None:
        """Stands in for the converter's loop. Raises NbGraderException, which nbgrader reports."""
        try:
            self.check_layout()
            for name in self.given_for_this_run():
                self.converter.log.warning("%s has no effect on the command line.", name)
            pattern = self.chosen.assignment_id
            names = [name for name in self.course.assignments() if fnmatchcase(name, pattern)]
            with redirected(self.converter.log.info):
                for name in names or [pattern]:
                    self.run(Assignment.load(self.course, name))
        except (CourseError, OSError) as error:
            self.converter.log.error("%s", printable(error))
            raise NbGraderException(str(error)) from None

    def check_layout(self) -> None:
        """Raises CourseError unless the folders and the gradebook are where `course` keeps them."""
        if moved_folders(self.course.root, self.converter.config):
            raise CourseError("`course` needs nbgrader's default folders and gradebook.db.")

    def given_for_this_run(self) -> list[str]:
        """The settings from the command line that are ignored, as grading would not know them."""
        filed = replaced_settings(read_config(self.course.root))
        return [
            name
            for name, value in replaced_settings(self.converter.config).items()
            if name.partition(".")[2] not in CHOOSE_THE_WORK
            if name not in filed
            or (isinstance(value, str | int) and str(value) != str(filed[name]))
        ]

    def students(self, assignment: Assignment) -> list[str]:
        """Those who handed the assignment in, of the students that nbgrader was asked for."""
        wanted, excluded = self.chosen.student_id, self.chosen.student_id_exclude.split(",")
        everyone = [s for s in self.course.submitters(assignment.name) if s not in excluded]
        return [s for s in everyone if s == wanted or fnmatchcase(s, wanted)]

    def run(self, assignment: Assignment) -> None:
        """Does the door's work. Raises CourseError."""
        raise NotImplementedError


class ReleaseDoor(Door):
    """`nbgrader generate_assignment` as `course release`."""

    def run(self, assignment: Assignment) -> None:
        from course.cli.release import publish

        publish(assignment)


class GradeDoor(Door):
    """`nbgrader autograde` as `course grade`."""

    def run(self, assignment: Assignment) -> None:
        from course.cli.grade import grade_and_report

        students = self.students(assignment)
        if not self.converter.create_student:
            with open_gradebook(self.course) as db:
                if unknown := sorted(students - read_names(db).keys()):
                    raise CourseError(f"No student '{unknown[0]}' is in the gradebook.")
        grade_and_report(assignment, students, None, self.converter.force)


class FeedbackDoor(Door):
    """`nbgrader generate_feedback` as `course feedback`."""

    def run(self, assignment: Assignment) -> None:
        from course.feedback.write import write_feedback

        *reports, class_report = write_feedback(assignment, self.students(assignment))
        say(f"Wrote {len(reports)} reports in feedback/, and for staff {class_report}")


class SolutionDoor(NotebookExporter):
    """`nbgrader generate_solution`, which by itself refuses a rubric in a written answer."""

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> None:
        """As nbconvert's, but the one that takes rubrics out takes them from any cell."""
        if preprocessor is ClearMarkScheme:
            preprocessor = ClearMarkScheme(parent=self, enforce_metadata=False)
        super().register_preprocessor(preprocessor, enabled)


class CollectDoor(ExchangeCollect):
    """`nbgrader collect`, whose `--before-duedate` goes by each student's date in course.toml.

    It leaves out whatever a student has sent under the names of our own records.
    """

    def init_src(self) -> None:
        """Chooses the submission to collect for each student."""
        super().init_src()
        self.coursedir.ignore = [*self.coursedir.ignore, ATTEMPTS_FOLDER, RECEIPT_FILE]
        course, name = Course(Path(self.coursedir.root).resolve()), self.coursedir.assignment_id
        if not (self.before_duedate and name in course.assignments()):
            return
        try:
            record = ClassRecord(Assignment.load(course, name))
            terms = {status.student: status.facts.terms for status in record.read()}
        except CourseError as error:
            self.fail(printable(error))
        deadlines = record.rules.deadlines
        grace = timedelta(minutes=deadlines.policy.grace_minutes)
        for chosen in self.src_records:
            folders = Path(self.inbound_path).glob(
                glob.escape(f"{chosen['username']}+{name}+") + "*"
            )
            sent = self._sort_by_timestamp([self._path_to_record(path) for path in folders])
            due = deadlines.due_for(
                chosen["username"], terms.get(chosen["username"], NbgraderTerms())
            )
            in_time = [each for each in sent if due is None or each["timestamp"] - grace <= due]
            chosen.update((in_time or sent)[0])
