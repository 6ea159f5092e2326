"""The overview of the class, and the page of one student."""

from collections import defaultdict

from tornado import web

from course.gradebook.database import open_gradebook
from course.gradebook.entries import CellKey, read_names
from course.lms.people import words_of
from course.model.errors import CourseError
from course.model.policy import DeadlinePolicy
from course.model.status import StudentStatus, student_statuses
from course.review import decisions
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

    @web.authenticated
    def get(self) -> None:
        everyone = sorted(student_statuses(self.assignment), key=lambda one: alias(one.student))
        scored: dict[CellKey, list[bool]] = defaultdict(list)
        for status in everyone:
            if status.entry and (
                theirs := self.state.answers.of_entry(status.student, status.entry)
            ):
                for key, mark in status.entry.marks.items():
                    if key[0] in theirs.notebooks:
                        scored[key].append(mark.score is not None)
        query = self.get_argument("find", "")
        found = [one for one in everyone if query and matches(query, one.student, one.name)]
        self.state.refresher.catch_up_with(everyone)
        self.show("overview.html", everyone=everyone, scored=scored, find=query, found=found)


class SubmissionPage(Page):
    """One student's scores and notes, and the ways to settle what holds their grade."""

    def status(self, wanted: str) -> StudentStatus:
        """Of the student with this alias."""
        with open_gradebook(self.course) as db:
            students = {*read_names(db), *self.course.submitters(self.assignment.name)}
        for status in student_statuses(
            self.assignment, [s for s in students if alias(s) == wanted]
        ):
            return status
        raise web.HTTPError(404, "There is no such student.")

    @web.authenticated
    def get(self, wanted: str) -> None:
        self.show_submission(self.status(wanted))

    @web.authenticated
    async def post(self, wanted: str) -> None:
        status, action = self.status(wanted), self.get_argument("action")
        try:
            if action == "grade":
                await decisions.run_grader(self.assignment)
            elif action == "time":
                decisions.set_time(status, self.get_argument("time"))
            else:
                settle = decisions.give_zero if action == "zero" else decisions.clear_flag
                with open_gradebook(self.course) as db:
                    settle(db, status, self.get_argument("version"), self.get_argument("notebook"))
        except CourseError as problem:
            return self.show_submission(self.status(wanted), problem)
        self.state.refresher.marks_changed([status.student])
        return self.redirect(self.request.path, status=303)

    def show_submission(self, status: StudentStatus, problem: CourseError | None = None) -> None:
        """Sends the page."""
        self.show(
            "submission.html",
            problem,
            status=status,
            version=decisions.entry_version(status.entry),
            can_be_zeroed=decisions.can_be_zeroed,
            zone=DeadlinePolicy.load(self.course).timezone,
        )
