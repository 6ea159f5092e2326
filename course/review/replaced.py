"""Finds the earlier marks and comments of an answer, which the marking page offers to put back."""

from collections.abc import Sequence
from typing import NamedTuple

from course.model.marks import Mark, Question
from course.model.rubric import MarkingItem, score_for
from course.review.answers import IdenticalAnswers
from course.store.gradebook import open_gradebook
from course.store.record import ClassRecord
from course.store.replaced import read_replaced


class EarlierForm(NamedTuple):
    """Holds what the marking form would show for an earlier mark, under the rubric as it is now."""

    score: float | None = None  # None if only a comment was replaced
    missed: tuple[str, ...] = ()  # ids of rubric items
    is_free: bool = True  # the score is typed in, and does not follow from the items
    comment: str | None = None  # None if only a mark was replaced

    @property
    def field_values(self) -> dict[str, object]:
        """Returns what `review.js` puts in the form. It leaves the other fields as they are."""
        values: dict[str, object] = {"comment": self.comment}
        if self.score is not None:
            values["missed"] = self.missed
            values["score"] = f"{self.score:.10g}" if self.is_free else ""
        return values


def form_for_mark(
    mark: Mark | None, question: Question, items: Sequence[MarkingItem]
) -> EarlierForm:
    """Returns what the form would hold for this mark, given the question's present rubric items."""
    if mark is None or mark.score is None:
        return EarlierForm()
    missed = tuple(item.id for item in items if item.id in mark.missed)
    missed_a_deleted_item = len(missed) < len(mark.missed)
    if mark.is_free or missed_a_deleted_item:
        return EarlierForm(mark.score, missed)
    return EarlierForm(score_for(question.cell, items, missed), missed, is_free=False)


def earlier_forms(
    record: ClassRecord, question: Question, identical_answers: IdenticalAnswers
) -> list[EarlierForm]:
    """Returns the marks and comments that these answers once had and now lack, the latest first."""
    assessments = {}
    for answer in identical_answers:
        assessments[answer.student] = record.students[answer.student].status.assessment
    with open_gradebook(record.course) as db:
        replaced = read_replaced(db, record.assignment.name, question, assessments)

    items = record.rules.rubrics.get(question.key, ())
    current = identical_answers[0]
    current_form = form_for_mark(current.score.mark, question, items)
    forms = []
    for mark, comment in replaced:
        form = form_for_mark(mark, question, items)
        has_other_mark = form.score is not None and form != current_form
        has_other_comment = bool(comment) and comment != current.comment
        if has_other_mark or has_other_comment:
            forms.append(form._replace(comment=comment))
    return list(dict.fromkeys(forms))  # without repeats
