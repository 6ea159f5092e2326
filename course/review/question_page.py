"""Serves the page of `course review` on which a question is marked, one answer at a time.

Answers that read the same and have the same mark are called identical. The page shows one of them,
and a teaching assistant (TA) marks them all at once. Each answer has an address of its own.
"""

from collections import Counter
from typing import Any, NamedTuple

from tornado import web

from course.feedback.exercises import EMPTY_RESULT, work_in_cell
from course.model.errors import CourseError
from course.model.marks import Question
from course.model.notebook import Role
from course.model.rubric import rubric_of
from course.review import saving
from course.review.answers import (
    IdenticalAnswers,
    StudentAnswer,
    answers_to_mark_together,
    find_answer,
    reusable_comments,
    sets_of_identical_answers,
    version_of,
)
from course.review.mark_form import (
    PostedForm,
    read_posted_form,
    values_from_record,
    values_from_refused_form,
)
from course.review.page import ReviewPage, question_url, submission_url
from course.review.replaced import earlier_forms


class Navigation(NamedTuple):
    """Holds the arguments that say where a TA is. The page's address and its forms carry them."""

    answer: str  # the id of the answer to show; if it is empty, the server chooses one
    after: str  # the id of the answer that was marked just before
    alone: str  # if set, the answer is marked apart from those that are identical to it
    submission: str  # if set, saving leads back to the student's own page


class RubricNews(NamedTuple):
    """Holds the arguments that tell the page what has just been done to the rubric."""

    added: str  # an item's id, as are the next two
    changed: str
    deleted: str
    reached: str  # the number of answers that this affected
    moved: str  # the number of those whose score changed


class QuestionPage(ReviewPage):
    """Shows an answer, and saves its mark or a change to the question's rubric."""

    @web.authenticated
    def get(self, notebook: str, cell: str) -> None:
        """Sends the page of the answer in the address, or redirects to the next one to mark."""
        question = self.find_question(notebook, cell)
        navigation = self.navigation
        if not navigation.answer:
            next_id = self.next_answer_id(question, navigation.after)
            if next_id:
                self.redirect(question_url(*question.key, answer=next_id, after=navigation.after))
                return
        self.send_answer(question)

    @web.authenticated
    def post(self, notebook: str, cell: str) -> None:
        """Saves a mark or a rubric item and redirects, or sends the form back with the problem."""
        question = self.find_question(notebook, cell)
        posted = read_posted_form(self)
        try:
            if posted.is_item_form:
                next_address = self.save_posted_item(question, posted)
            else:
                next_address = self.save_posted_mark(question, posted)
        except CourseError as problem:
            self.send_answer(question, problem, refused=posted)
            return
        self.redirect(next_address, status=303)

    @property
    def navigation(self) -> Navigation:
        """Returns this request's arguments that say where the TA is."""
        return Navigation._make(self.get_argument(name, "") for name in Navigation._fields)

    @property
    def rubric_news(self) -> RubricNews:
        """Returns this request's arguments that say what has just been done to the rubric."""
        return RubricNews._make(self.get_argument(name, "") for name in RubricNews._fields)

    def find_question(self, notebook: str, cell: str) -> Question:
        """Returns the graded cell with this name, or else answers 404."""
        question = self.record.questions.get((notebook, cell))
        if question is None or not question.cell.is_graded:
            raise web.HTTPError(404, "There is no such question.")
        return question

    def next_answer_id(self, question: Question, previous_id: str) -> str:
        """Returns the id of the answer to show after the previous one, or "" if none is left."""
        answers = self.state.class_answers.answers_to(question)
        distinct = [identical[0] for identical in sets_of_identical_answers(answers)]
        unmarked = [answer for answer in distinct if answer.score.score is None]
        if unmarked:
            previous = find_answer(answers, previous_id)
            return self.state.marking_order.choose(answers, unmarked, previous).id
        # The answers to a test have automatic scores, so none waits for a mark. A TA comes here to
        # look through them, and stays on the one that they have just saved.
        if question.cell.role is Role.TEST and distinct:
            return previous_id or distinct[0].id
        return ""

    def save_posted_mark(self, question: Question, posted: PostedForm) -> str:
        """Saves the mark, and returns the address to go on to. Raises CourseError."""
        answer_id = self.get_argument("answer")
        alone = bool(self.navigation.alone)
        form = posted.parse_mark(question.cell.points)
        # The version is a digest of the answers and marks that the TA saw. After a conflict, the
        # button "Save mine instead" sends the current one as "replace", so that the save succeeds.
        version = self.get_argument("replace", "") or self.get_argument("version")
        class_answers = self.state.class_answers
        students = saving.save_mark(class_answers, question, form, answer_id, alone, version)
        self.state.refresher.marks_changed(students)

        if self.navigation.submission:
            return submission_url(students[0])
        next_id = self.next_answer_id(question, answer_id)
        return question_url(*question.key, answer=next_id, after=answer_id)

    def save_posted_item(self, question: Question, posted: PostedForm) -> str:
        """Adds, changes or deletes a rubric item. Raises CourseError.

        Returns the address of the same answer, with the arguments of `RubricNews`.
        """
        if question.key not in self.record.rules.rubrics:
            raise CourseError("A test has no rubric.")
        if posted.item_id and self.get_argument("delete", ""):
            item = None
            action = "deleted"
        else:
            item = saving.parse_item(question, posted.points, posted.criterion, posted.advice)
            action = "changed" if posted.item_id else "added"
        change = saving.save_item(self.record, question, posted.item_id, item, posted.version)
        self.state.refresher.marks_changed(change.affected)

        news = {
            action: change.item_id,
            "reached": len(change.affected),
            "moved": len(change.rescored),
        }
        return question_url(*question.key, **self.navigation._asdict(), **news)

    def send_answer(
        self,
        question: Question,
        problem: CourseError | None = None,
        refused: PostedForm | None = None,
    ) -> None:
        """Sends the page for the answer in the address, or says that none is left to mark.

        After a save has failed, `problem` says why, and `refused` is what the TA had entered.
        """
        navigation = self.navigation
        alone = bool(navigation.alone)
        class_answers = self.state.class_answers

        # The students to be shown are read again, because their files may have been edited by hand.
        shown = answers_to_mark_together(
            class_answers.answers_to(question), navigation.answer, alone
        )
        self.record.read([answer.student for answer in shown])
        answers = class_answers.answers_to(question)
        shown = answers_to_mark_together(answers, navigation.answer, alone)

        if navigation.answer and not shown:
            # The answer is gone. If the server chose it after a save, it chooses another.
            if navigation.after and not problem:
                self.redirect(question_url(*question.key, after=navigation.after))
                return
            command = self.record.assignment.command("grade")
            raise web.HTTPError(404, f"This answer has to be graded again. Run {command}.")

        answer_sets = sets_of_identical_answers(answers)
        distinct = [identical[0] for identical in answer_sets]
        values: dict[str, Any] = {
            "question": question,
            "navigation": navigation,
            "rubric_news": self.rubric_news,
            "refused": refused,
            "identical_answers": shown,
            "answer_sets": answer_sets,
            "unmarked_sets": [same for same in answer_sets if same[0].score.score is None],
            "recheck_count": sum(1 for answer in answers if answer.score.recheck),
            "last_marked": find_answer(answers, navigation.after),
        }
        if shown:
            self.state.marking_order.note_shown(shown[0])
            values |= self.values_about_answer(question, shown, refused)
            values |= values_about_other_answers(shown[0], answers, distinct)
        self.send_page("question.html", problem, **values)

    def values_about_answer(
        self, question: Question, identical_answers: IdenticalAnswers, refused: PostedForm | None
    ) -> dict[str, Any]:
        """Returns what the template needs to show the answer, the rubric and the form."""
        answer = identical_answers[0]
        status = self.record.students[answer.student].status
        result = status.result or EMPTY_RESULT
        rubrics = self.record.rules.rubrics
        items = rubrics.get(question.key, ())

        notebook = question.notebook
        work_by_cell = {}
        for cell in notebook.cells:
            work_by_cell[cell.name] = work_in_cell(
                notebook, cell, status.assessment, result, rubrics
            )
        names = {}
        for other in identical_answers:
            names[other.student] = self.record.students[other.student].status.name

        if refused and not refused.is_item_form:
            form = values_from_refused_form(refused, answer.comment)
        else:
            form = values_from_record(identical_answers, items, self.rubric_news.added)

        return {
            "work_by_cell": work_by_cell,
            "names": names,
            "items": items,
            "guidance": rubric_of(question.cell).guidance,
            "form": form,
            "current_version": version_of(identical_answers),
            # review.js keeps unsaved entries under this, so that no other answer can get them.
            "draft_id": f"{answer.id} {status.assessment.answer_digests[question.key]}",
            "replaced_forms": earlier_forms(self.record, question, identical_answers),
        }


def values_about_other_answers(
    shown: StudentAnswer, answers: list[StudentAnswer], distinct: list[StudentAnswer]
) -> dict[str, Any]:
    """Returns what the template needs to know about the class's other answers to the question.

    `distinct` has one from each set of identical answers, in order of id.
    """
    earlier_ids = [answer.id for answer in distinct if answer.id < shown.id]
    later_ids = [answer.id for answer in distinct if answer.id > shown.id]

    marked_differently = []
    for answer in distinct:
        reads_the_same = answer.fingerprint == shown.fingerprint
        is_identical = answer.comparison_key == shown.comparison_key  # in its mark and comment too
        if reads_the_same and not is_identical:
            marked_differently.append(answer)

    miss_counts: Counter[str] = Counter()  # by the id of a rubric item
    for answer in answers:
        for item_id in answer.score.missed:
            miss_counts[item_id] += 1

    return {
        "previous_id": earlier_ids[-1] if earlier_ids else None,
        "next_id": later_ids[0] if later_ids else None,
        "marked_differently": marked_differently,
        "miss_counts": miss_counts,
        "reusable_comments": reusable_comments(answers),
    }
