"""The page on which a question is marked, one answer at a time. Each has an address of its own."""

from collections import Counter
from typing import Any

from tornado import web

from course.feedback.exercises import part_of
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.marks import Question
from course.model.notebook import Role
from course.model.rubric import rubric_of
from course.records import Result
from course.review import answers, saving
from course.review.answers import Pile, Response
from course.review.page import Page, alias, question_url
from course.review.replaced import earlier_forms

# What an address can hold: the answer's id, the one marked before it, whether it is taken
# out of its pile, and whether saving leads back to the student's page.
PLACE = ("answer", "after", "alone", "submission")


class QuestionPage(Page):
    """Shows an answer, and saves its mark or a change to the rubric."""

    def question(self, notebook: str, cell: str) -> Question:
        """The question of this name."""
        question = self.record.questions.get((notebook, cell))
        if question is None or not question.cell.is_graded:
            raise web.HTTPError(404, "There is no such question.")
        return question

    @property
    def place(self) -> dict[str, str]:
        """This request's values for PLACE."""
        return {name: self.get_argument(name, "") for name in PLACE}

    @web.authenticated
    def get(self, notebook: str, cell: str) -> None:
        question, after = self.question(notebook, cell), self.place["after"]
        if not self.place["answer"] and (chosen := self.next_answer(question, after)):
            return self.redirect(question_url(*question.key, answer=chosen, after=after))
        return self.show_answer(question)

    @web.authenticated
    def post(self, notebook: str, cell: str) -> None:
        question = self.question(notebook, cell)
        save = self.save_item if "item" in self.request.arguments else self.save_mark
        try:
            self.redirect(save(question), status=303)
        except CourseError as problem:
            self.show_answer(question, problem)

    def next_answer(self, question: Question, after: str) -> str:
        """The id of an unmarked answer. A test with none shows a scored one."""
        responses = self.state.answers.responses(question)
        firsts = [pile[0] for pile in answers.piles_of(responses)]
        if waiting := [one for one in firsts if one.score.score is None]:
            last = next((one for one in responses if one.id == after), None)
            return self.state.order.choose(responses, waiting, last).id
        is_test = question.cell.role is Role.TEST
        return after or firsts[0].id if is_test and firsts else ""

    @property
    def typed(self) -> dict[str, Any]:
        """What the TA entered or chose with a button, also to put back in a form not saved."""
        names = ("score", "comment", "item", "points", "criterion", "advice")
        typed: dict[str, Any] = {n: self.get_argument(n, "").replace("\r\n", "\n") for n in names}
        # A form that comes back shows a field that was not touched as it now stands.
        shown = {name: self.get_argument(f"shown_{name}", "") for name in names}
        typed |= {
            "touched": [name for name in names if typed[name].split() != shown[name].split()],
            "version": self.get_argument("version", ""),
            "mark_shown": self.get_argument("mark_shown", ""),
            "missed": self.get_arguments("missed"),
            "is_item": "item" in self.request.arguments,
        }
        match choice := self.get_argument("choice", ""):
            case "repeat":
                return typed | {"score": "", "missed": self.get_argument("repeat").split()}
            case "" | "none":
                return typed
        return typed | {"score": choice}

    def form(self, question: Question) -> saving.MarkForm:
        """What the form says. Raises CourseError for a score that is out of range."""
        typed, seen = self.typed, self.get_argument("seen", "").split()
        if self.get_argument("choice", "") == "none":
            return saving.MarkForm(comment=typed["comment"])
        is_free = typed["score"] or not seen
        score = saving.parse_score(typed["score"], question.cell.points) if is_free else None
        return saving.MarkForm(score, seen, typed["missed"], typed["comment"])

    def save_mark(self, question: Question) -> str:
        """Gives the address to go on to."""
        saved, alone = self.get_argument("answer"), bool(self.place["alone"])
        form = self.form(question)
        # After a clash, only the button that says so names the version to be replaced.
        version = self.get_argument("replace", "") or self.get_argument("version")
        students = saving.save_mark(self.state.answers, question, form, saved, alone, version)
        self.state.refresher.marks_changed(students)
        if self.place["submission"]:
            return f"/submission/{alias(students[0])}"
        return question_url(*question.key, answer=self.next_answer(question, saved), after=saved)

    def save_item(self, question: Question) -> str:
        """Gives the address of the same answer, with what to tell the TA."""
        typed, item = self.typed, None
        if question.key not in self.record.rules.rubrics:
            raise CourseError("A test has no rubric.")
        if not self.get_argument("delete", "") or not typed["item"]:
            item = saving.parse_item(question, typed["points"], typed["criterion"], typed["advice"])
        version = self.get_argument("version", "")
        change = saving.save_item(self.record, question, typed["item"], item, version)
        self.state.refresher.marks_changed(change.reached)
        done = "deleted" if item is None else "changed" if typed["item"] else "added"
        news = {done: change.item_id, "reached": len(change.reached), "moved": len(change.moved)}
        return question_url(*question.key, **self.place, **news)

    def show_answer(self, question: Question, problem: CourseError | None = None) -> None:
        """Sends the page for the answer in the address, or says that none is left."""
        place, alone = self.place, bool(self.place["alone"])
        # What is shown is read afresh, because a change by hand tells nobody.
        pile = answers.pile_around(self.state.answers.responses(question), place["answer"], alone)
        self.record.read([one.student for one in pile])
        responses = self.state.answers.responses(question)
        pile = answers.pile_around(responses, place["answer"], alone)
        if place["answer"] and not pile:
            if place["after"] and not problem:
                return self.redirect(question_url(*question.key, after=place["after"]))
            command = self.record.assignment.command("grade")
            raise web.HTTPError(404, f"This answer has to be graded again. Run {command}.")
        piles = answers.piles_of(responses)
        news = ("added", "changed", "deleted", "reached", "moved")
        return self.show(
            "question.html",
            problem,
            question=question,
            place=place,
            piles=piles,
            waiting=[other for other in piles if other[0].score.score is None],
            to_mark_again=sum(bool(one.score.recheck) for one in responses),
            last=next((one for one in responses if one.id == place["after"]), None),
            news={name: self.get_argument(name, "") for name in news},
            typed=self.typed if problem else None,
            pile=pile,
            **(self.details(question, responses, piles, pile) if pile else {}),
        )

    def details(
        self, question: Question, responses: list[Response], piles: list[Pile], pile: Pile
    ) -> dict[str, Any]:
        """What the template needs to show one pile."""
        response, notebook, rubrics = pile[0], question.notebook, self.record.rules.rubrics
        self.state.order.note_shown(response)
        status = self.record.students[response.student].status
        result = status.result or Result(submission_digest="", tests_digest="")
        firsts = [other[0] for other in piles]
        parts = {
            c.name: part_of(notebook, c, status.sheet, result, rubrics) for c in notebook.cells
        }
        return {
            "parts": parts,
            "items": rubrics.get(question.key, ()),
            "missed_by": Counter(item for one in responses for item in one.score.missed),
            "guidance": rubric_of(question.cell).guidance,
            "earlier": [one.id for one in firsts if one.id < response.id][-1:],
            "later": [one.id for one in firsts if one.id > response.id][:1],
            "twins": [
                one
                for one in firsts
                if one.fingerprint == response.fingerprint and one.likeness != response.likeness
            ],
            "version": answers.version_of(pile),
            "draft": f"{response.id} {status.sheet.answers[question.key]}",
            "mark_shown": digest([response.score.mark, response.comment]),
            "replaced": earlier_forms(self.record, question, pile),
            "comments": answers.reusable_comments(responses),
            "names": {one.student: self.record.students[one.student].status.name for one in pile},
        }
