"""The overview of the class, and the page of one student."""

import asyncio
import sys
from collections import defaultdict

from tornado import web

from course.lms.people import words_of
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.notebook import CellKey
from course.model.status import StudentStatus
from course.review import saving
from course.review.page import Page, alias

# These letters have no plain form in Unicode.
STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d"})


def plain_words(text: str) -> list[str]:
    """As typed on an English keyboard."""
    return [word.translate(STROKED) for word in words_of(text)]


def matches(query: str, student: str, name: str) -> bool:
    """Whether each word of the query is in the id or the name, in any order."""
    wanted, known = plain_words(query), "".join(plain_words(f"{student} {name}"))
    return bool(wanted) and all(word in known for word in wanted)


class Overview(Page):
    """The questions, who needs a person, and the search for a student."""

    reads_everyone = True

    @web.authenticated
    def get(self) -> None:
        everyone = sorted(self.record.statuses.values(), key=lambda one: alias(one.student))
        scored: dict[CellKey, list[bool]] = defaultdict(list)
        for status in everyone:
            for key, cell in status.sheet.scores.items():
                if status.last_run and key[0] in status.last_run.answers:
                    scored[key].append(cell.score is not None)
        query = self.get_argument("find", "")
        found = [one for one in everyone if query and matches(query, one.student, one.name)]
        groups = {key: self.state.sorter.groups(self.record, key) for key in self.record.questions}
        self.show(
            "overview.html",
            everyone=everyone,
            scored=scored,
            groups=groups,
            find=query,
            found=found,
        )


class SubmissionPage(Page):
    """One student's scores and notes, and the ways to settle what holds their grade."""

    def status(self, wanted: str) -> StudentStatus:
        """Of the student with this alias, read afresh."""
        for status in self.record.read([s for s in self.record.students if alias(s) == wanted]):
            return status
        raise web.HTTPError(404, "There is no such student.")

    @web.authenticated
    def get(self, wanted: str) -> None:
        self.show_submission(self.status(wanted))

    @web.authenticated
    async def post(self, wanted: str) -> None:
        student, action = self.status(wanted).student, self.get_argument("action")
        try:
            if action == "grade":
                await run_grader(self.record.assignment)
            elif action == "time":
                saving.set_time(self.record, student, self.get_argument("time"))
            else:
                settle = saving.give_zero if action == "zero" else saving.clear_flag
                version, notebook = self.get_argument("version"), self.get_argument("notebook")
                settle(self.record, student, version, notebook)
        except CourseError as problem:
            return self.show_submission(self.status(wanted), problem)
        self.state.refresher.marks_changed([student])
        return self.redirect(self.request.path, status=303)

    def show_submission(self, status: StudentStatus, problem: CourseError | None = None) -> None:
        """Sends the page."""
        self.show(
            "submission.html",
            problem,
            status=status,
            version=saving.case_version(status),
            can_be_zeroed=saving.can_be_zeroed,
            zone=self.record.policy.timezone,
        )


async def run_grader(assignment: Assignment) -> None:
    """`course grade`, in a process of its own. Raises CourseError with its words if it fails."""
    grader = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "course", "grade", "--", assignment.name),
        cwd=assignment.course.root,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    _, complaint = await grader.communicate()
    if grader.returncode:
        raise CourseError(complaint.decode(errors="replace"))
