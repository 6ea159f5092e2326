"""The page on which a question is marked, one answer at a time. Each has an address of its own."""

from typing import Any

from tornado import web

from course.feedback.exercises import part_of
from course.gradebook.database import Database, open_gradebook
from course.gradebook.entries import read_entries, read_names
from course.gradebook.rubrics import follow_source, read_items
from course.model.errors import CourseError
from course.model.notebook import Role
from course.model.rubric import rubric_of
from course.records import Result
from course.review import marks, questions
from course.review.page import Page, alias, question_url
from course.review.questions import Pile, Question, Response

# What an address can hold: the answer's grade id, the one marked before it, whether it is taken
# out of its pile, and whether saving leads back to the student's page.
PLACE = ("answer", "after", "alone", "submission")


class QuestionPage(Page):
    """Shows an answer, and saves its mark or a change to the rubric."""

    def question(self, db: Database, notebook: str, cell: str) -> Question:
        """The question of this name, with its rubric brought up to date."""
        if reached := follow_source(db, self.assignment):
            self.state.refresher.marks_changed(reached)
        for found in self.assignment.graded_cells:
            if (found[0].name, found[1].name) == (notebook, cell):
                return Question(self.assignment, *found)
        raise web.HTTPError(404, "There is no such question.")

    @property
    def place(self) -> dict[str, str]:
        """This request's values for PLACE."""
        return {name: self.get_argument(name, "") for name in PLACE}

    @web.authenticated
    def get(self, notebook: str, cell: str) -> None:
        with open_gradebook(self.course) as db:
            question = self.question(db, notebook, cell)
            responses = questions.read_responses(db, question, self.state.answers)
            after = self.place["after"]
            if not self.place["answer"] and (
                chosen := self.next_answer(question, responses, after)
            ):
                return self.redirect(question_url(*question.key, answer=chosen, after=after))
            return self.show_answer(db, question, responses)

    @web.authenticated
    def post(self, notebook: str, cell: str) -> None:
        with open_gradebook(self.course) as db:
            question = self.question(db, notebook, cell)
            save = self.save_item if "item" in self.request.arguments else self.save_mark
            try:
                self.redirect(save(db, question), status=303)
            except CourseError as problem:
                responses = questions.read_responses(db, question, self.state.answers)
                self.show_answer(db, question, responses, problem)

    def next_answer(self, question: Question, responses: list[Response], after: str) -> str:
        """The grade id of an unmarked answer. A test with none shows a scored one."""
        firsts = [pile[0] for pile in questions.piles_of(responses)]
        if waiting := [one for one in firsts if one.mark.score is None]:
            last = next((one for one in responses if one.mark.id == after), None)
            return self.state.order.choose(responses, waiting, last).mark.id
        is_test = question.cell.role is Role.TEST
        return after or firsts[0].mark.id if is_test and firsts else ""

    @property
    def typed(self) -> dict[str, Any]:
        """What the TA entered or chose with a button, also to put back in a form not saved."""
        names = ("score", "comment", "item", "points", "criterion", "advice")
        typed: dict[str, Any] = {n: self.get_argument(n, "").replace("\r\n", "\n") for n in names}
        typed |= {
            "missed": self.get_arguments("missed"),
            "is_item": "item" in self.request.arguments,
        }
        match choice := self.get_argument("choice", ""):
            case "repeat":
                return typed | {"score": "", "missed": self.get_argument("repeat").split()}
            case "" | "none":
                return typed
        return typed | {"score": choice}

    def decision(self, question: Question) -> marks.Decision:
        """What the form says. Raises CourseError for a score that is out of range."""
        typed, by_items = self.typed, self.get_argument("by_items", "")
        if self.get_argument("choice", "") == "none":
            return marks.Decision(comment=typed["comment"])
        is_free = typed["score"] or not by_items
        score = marks.parse_score(typed["score"], question.cell.points) if is_free else None
        return marks.Decision(score, typed["missed"] if by_items else None, typed["comment"])

    def save_mark(self, db: Database, question: Question) -> str:
        """Gives the address to go on to."""
        saved = self.get_argument("answer")
        students, responses = marks.save_mark(
            db,
            question,
            self.state.answers,
            self.decision(question),
            grade_id=saved,
            alone=bool(self.place["alone"]),
            version=self.get_argument("version"),
        )
        self.state.refresher.marks_changed(students)
        if self.place["submission"]:
            return f"/submission/{alias(students[0])}"
        chosen = self.next_answer(question, responses, saved)
        return question_url(*question.key, answer=chosen, after=saved)

    def save_item(self, db: Database, question: Question) -> str:
        """Gives the address of the same answer, with what to tell the TA."""
        typed, item = self.typed, None
        if not self.get_argument("delete", "") or not typed["item"]:
            item = marks.parse_item(question, typed["points"], typed["criterion"], typed["advice"])
        if item and not typed["item"]:
            added = marks.save_new_item(db, question, item)
            self.state.refresher.marks_changed([])
            return question_url(*question.key, **self.place, added=added)
        change = marks.save_item(db, question, typed["item"], item)
        self.state.refresher.marks_changed(change.reached)
        counts = f"{len(change.reached)} {len(change.moved)}"
        return question_url(*question.key, **self.place, changed=counts)

    def show_answer(
        self,
        db: Database,
        question: Question,
        responses: list[Response],
        problem: CourseError | None = None,
    ) -> None:
        """Sends the page for the answer in the address, or says that none is left."""
        place, piles = self.place, questions.piles_of(responses)
        pile = questions.pile_around(responses, place["answer"], bool(place["alone"]))
        if place["answer"] and not pile:
            raise web.HTTPError(
                404, f"This answer has to be graded again. Run {self.assignment.command('grade')}."
            )
        self.show(
            "question.html",
            problem,
            question=question,
            place=place,
            piles=piles,
            waiting=[other for other in piles if other[0].mark.score is None],
            last=next((one for one in responses if one.mark.id == place["after"]), None),
            changed=self.get_argument("changed", "").split(),
            added=self.get_argument("added", ""),
            typed=self.typed if problem else None,
            pile=pile,
            **(self.details(db, question, responses, pile) if pile else {}),
        )

    def details(
        self, db: Database, question: Question, responses: list[Response], pile: Pile
    ) -> dict[str, Any]:
        """What the template needs to show one pile."""
        response, name, notebook = pile[0], self.assignment.name, question.notebook
        self.state.order.note_shown(response)
        entry, rubrics = (
            read_entries(db, name, response.student)[response.student],
            read_items(db, name),
        )
        result = (
            Result.load(self.course.autograded(response.student, name))
            if response.was_read
            else None
        )
        result = result or Result(submission_digest="", tests_digest="")
        firsts = [other[0] for other in questions.piles_of(responses)]
        return {
            "parts": {c.name: part_of(notebook, c, entry, result, rubrics) for c in notebook.cells},
            "items": rubrics[question.key],
            "guidance": rubric_of(question.cell).guidance,
            "earlier": [one.mark.id for one in firsts if one.mark.id < response.mark.id][-1:],
            "later": [one.mark.id for one in firsts if one.mark.id > response.mark.id][:1],
            "twins": [
                one
                for one in firsts
                if one.fingerprint == response.fingerprint and one.likeness != response.likeness
            ],
            "version": questions.version_of(pile),
            "comments": questions.reusable_comments(responses),
            "names": read_names(db),
        }
