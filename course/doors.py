"""Makes nbgrader's own commands, and so the formgrader's buttons, run this package's code.

A *door* is a class that a course's `nbgrader_config.py` gives to nbgrader in place of one of
nbgrader's own. Users' files name these classes, so they must keep their names and this module.

nbgrader calls the object behind a command such as `autograde` a *converter*. A converter builds
its configured exporter just before it loops over the notebooks. So a `Door` poses as that
exporter, and replaces the loop when it is built. nbgrader's usual hook, a preprocessor, would not
do: it cannot see a renamed file, or keep a result through a failure.
"""

import glob
from datetime import datetime, timedelta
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
from course.text.terminal import output_sent_to_log, printable, say

# These settings only select what to work on, so they may be given on the command line.
SELECTION_SETTINGS = (
    "root",
    "course_id",
    "assignment_id",
    "student_id",
    "student_id_exclude",
    "db_url",
    "force",
    "create_student",
    "create_assignment",
)


class Door(NotebookExporter):
    """Runs one of our commands on each assignment that nbgrader was asked for."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        self.converter = parent
        self.coursedir = parent.coursedir  # says which assignments and students were asked for
        self.course = Course(Path(self.coursedir.root).resolve())
        self.converter.convert_notebooks = self.run_on_selected_assignments

    def run_on_selected_assignments(self) -> None:
        """Stands in for the converter's loop. Raises NbGraderException, which nbgrader reports."""
        log = self.converter.log
        try:
            self.check_default_layout()
            for setting in self.ignored_command_line_settings():
                log.warning("%s has no effect on the command line.", setting)
            names = self.selected_assignments()
            with output_sent_to_log(log.info):
                for name in names:
                    self.run(Assignment.load(self.course, name))
        except (CourseError, OSError) as error:
            log.error("%s", printable(error))
            raise NbGraderException(str(error)) from None

    def check_default_layout(self) -> None:
        """Raises CourseError unless the folders and the gradebook are where `course` keeps them."""
        if moved_folders(self.course.root, self.converter.config):
            raise CourseError("`course` needs nbgrader's default folders and gradebook.db.")

    def ignored_command_line_settings(self) -> list[str]:
        """Returns the settings, as `Class.name`, that the command line gave to no effect.

        Our commands read nbgrader's settings from the config file alone, so that a release and
        its later grading agree.
        """
        # Only the settings of those classes of nbgrader whose work we take over are of concern.
        in_file = replaced_settings(read_config(self.course.root))
        in_this_run = replaced_settings(self.converter.config)
        ignored = []
        for setting, value in in_this_run.items():
            _, _, name = setting.partition(".")
            if name in SELECTION_SETTINGS:
                continue
            if setting not in in_file:
                ignored.append(setting)
                continue
            # The command line gives text, so only simple values can be compared with the file's.
            if isinstance(value, str | int) and str(value) != str(in_file[setting]):
                ignored.append(setting)
        return ignored

    def selected_assignments(self) -> list[str]:
        """Returns the names of the assignments that fit the pattern which nbgrader was given."""
        pattern = self.coursedir.assignment_id
        names = [name for name in self.course.assignments() if fnmatchcase(name, pattern)]
        if not names:
            return [pattern]  # loading it will say that there is no such assignment
        return names

    def selected_students(self, assignment: Assignment) -> list[str]:
        """Returns the students who handed the assignment in, of those that were asked for."""
        pattern = self.coursedir.student_id
        excluded = self.coursedir.student_id_exclude.split(",")
        students = []
        for student in self.course.submitters(assignment.name):
            # An id with brackets in it does not match itself as a pattern.
            is_asked_for = student == pattern or fnmatchcase(student, pattern)
            if is_asked_for and student not in excluded:
                students.append(student)
        return students

    def run(self, assignment: Assignment) -> None:
        """Runs our command on one assignment. Raises CourseError.

        Each subclass imports its command only here, so that nbgrader loads no other.
        """
        raise NotImplementedError


class ReleaseDoor(Door):
    """Makes `nbgrader generate_assignment` run `course release`."""

    def run(self, assignment: Assignment) -> None:
        from course.cli.release import publish

        publish(assignment)


class GradeDoor(Door):
    """Makes `nbgrader autograde` run `course grade`."""

    def run(self, assignment: Assignment) -> None:
        from course.cli.grade import grade_and_report

        students = self.selected_students(assignment)
        if not self.converter.create_student:
            with open_gradebook(self.course) as db:
                known = read_names(db)
            unknown = sorted(set(students) - known.keys())
            if unknown:
                raise CourseError(f"No student '{unknown[0]}' is in the gradebook.")
        grade_and_report(assignment, students, jobs=None, force=self.converter.force)


class FeedbackDoor(Door):
    """Makes `nbgrader generate_feedback` run `course feedback`."""

    def run(self, assignment: Assignment) -> None:
        from course.feedback.write import write_feedback

        students = self.selected_students(assignment)
        *reports, class_report = write_feedback(assignment, students)
        say(f"Reports written in feedback/: {len(reports)}. The one for staff is {class_report}")


class SolutionDoor(NotebookExporter):
    """Lets `nbgrader generate_solution` accept a rubric in a written answer's cell."""

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> None:
        """Registers a preprocessor. The one that removes rubrics is set to do so in any cell."""
        if preprocessor is ClearMarkScheme:
            preprocessor = ClearMarkScheme(parent=self, enforce_metadata=False)
        super().register_preprocessor(preprocessor, enabled)


class CollectDoor(ExchangeCollect):
    """Makes `nbgrader collect --before-duedate` go by each student's due date in course.toml.

    It also leaves out whatever a student has sent under the names of our own records.
    """

    def init_src(self) -> None:
        """Chooses the submission to collect for each student.

        nbgrader keeps its choices in `src_records`, each as a dict of what a folder's name says.
        """
        super().init_src()
        self.coursedir.ignore = [*self.coursedir.ignore, ATTEMPTS_FOLDER, RECEIPT_FILE]
        course = Course(Path(self.coursedir.root).resolve())
        name = self.coursedir.assignment_id
        if not self.before_duedate or name not in course.assignments():
            return
        try:
            record = ClassRecord(Assignment.load(course, name))
            terms_by_student = {status.student: status.facts.terms for status in record.read()}
        except CourseError as error:
            self.fail(printable(error))
        deadlines = record.rules.deadlines
        grace = timedelta(minutes=deadlines.policy.grace_minutes)
        for chosen in self.src_records:
            student = chosen["username"]
            # The terms are what nbgrader's gradebook says, such as an extension.
            terms = terms_by_student.get(student, NbgraderTerms())
            due = deadlines.due_for(student, terms)
            chosen.update(self.latest_submission_in_time(student, due, grace))

    def latest_submission_in_time(
        self, student: str, due: datetime | None, grace: timedelta
    ) -> dict[str, Any]:
        """Returns the student's last submission that was in time, or else their very last."""
        prefix = glob.escape(f"{student}+{self.coursedir.assignment_id}+")
        folders = Path(self.inbound_path).glob(f"{prefix}*")
        submissions = [self._path_to_record(folder) for folder in folders]
        newest_first = self._sort_by_timestamp(submissions)
        for submission in newest_first:
            if due is None or submission["timestamp"] - grace <= due:
                return submission
        return newest_first[0]
