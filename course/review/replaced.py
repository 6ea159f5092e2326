"""The replaced marks and comments that the marking page offers to put back."""

from collections.abc import Sequence
from typing import NamedTuple

from course.model.marks import Mark, Question
from course.model.rubric import MarkingItem, score_for
from course.review.answers import Pile
from course.store.gradebook import open_gradebook
from course.store.record import ClassRecord
from course.store.replaced import read_replaced


class EarlierForm(NamedTuple):
    """A mark and a comment, in the terms of the rubric as it is now."""

    score: float | None = None  # None if only a comment was replaced
    missed: tuple[str, ...] = ()
    is_free: bool = True
    comment: str | None = None  # None if only a mark was replaced


def form_of(mark: Mark | None, question: Question, items: Sequence[MarkingItem]) -> EarlierForm:
    """Returns what the form would hold for this mark."""
    if mark is None or mark.score is None:
        return EarlierForm()
    missed = tuple(item.id for item in items if item.id in mark.missed)
    if mark.is_free or len(missed) < len(mark.missed):  # an item that it missed may be gone
        return EarlierForm(mark.score, missed)
    return EarlierForm(score_for(question.cell, items, missed), missed, is_free=False)


def earlier_forms(record: ClassRecord, question: Question, pile: Pile) -> list[EarlierForm]:
    """Returns what these answers had before and do not have now, the latest first."""
    sheets = {one.student: record.students[one.student].status.sheet for one in pile}
    with open_gradebook(record.course) as db:
        replaced = read_replaced(db, record.assignment.name, question, sheets)
    items = record.rules.rubrics.get(question.key, ())
    now = form_of(pile[0].score.mark, question, items)
    forms = []
    for mark, comment in replaced:
        form = form_of(mark, question, items)
        has_other_mark = form.score is not None and form != now
        has_other_comment = comment and comment != pile[0].comment
        if has_other_mark or has_other_comment:
            forms.append(form._replace(comment=comment))
    return list(dict.fromkeys(forms))
