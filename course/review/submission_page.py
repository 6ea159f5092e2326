"""Serves the page of `course review` that is about one student's work as a whole."""

import asyncio
import sys

from tornado import web

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.status import StudentStatus
from course.review import saving
from course.review.page import ReviewPage


async def run_course_grade(assignment: Assignment) -> None:
    """Runs `course grade` in a process of its own. Raises CourseError with its error message."""
    command = [sys.executable, "-P", "-m", "course", "grade", "--", assignment.name]
    process = await asyncio.create_subprocess_exec(
        *command,
        cwd=assignment.course.root,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    _, error_output = await process.communicate()
    if process.returncode:
        raise CourseError(error_output.decode(errors="replace"))


class SubmissionPage(ReviewPage):
    """Shows one student's scores and notes, with buttons for whatever holds their grade back."""

    @web.authenticated
    def get(self, alias: str) -> None:
        """Sends the page of the student who has this alias."""
        self.send_submission(self.read_status(alias))

    @web.authenticated
    async def post(self, alias: str) -> None:
        """Does what the pressed button asks for, and shows the page again."""
        student = self.read_status(alias).student
        try:
            await self.perform_action(student)
        except CourseError as problem:
            self.send_submission(self.read_status(alias), problem)
            return
        self.state.refresher.marks_changed([student])
        self.redirect(self.request.path, status=303)

    async def perform_action(self, student: str) -> None:
        """Grades new work, records a time, gives zeros or clears a flag. Raises CourseError."""
        action = self.get_argument("action")
        if action == "grade":
            await run_course_grade(self.record.assignment)
            return
        if action == "time":
            saving.set_time(self.record, student, self.get_argument("time"))
            return

        version = self.get_argument("version")
        notebook = self.get_argument("notebook")
        if action == "zero":
            saving.give_zero(self.record, student, version, notebook)
        else:
            saving.clear_flag(self.record, student, version, notebook)

    def read_status(self, alias: str) -> StudentStatus:
        """Reads the status of the student who has this alias from disk, or else answers 404."""
        statuses = self.record.read(self.students_with_alias(alias))
        if not statuses:
            raise web.HTTPError(404, "There is no such student.")
        return statuses[0]

    def send_submission(self, status: StudentStatus, problem: CourseError | None = None) -> None:
        """Sends the student's page, with the `problem` that kept an action from being done."""
        self.send_page(
            "submission.html",
            problem,
            status=status,
            version=saving.submission_version(status),
            can_be_zeroed=saving.can_be_zeroed,
            timezone=self.record.policy.timezone,
        )
