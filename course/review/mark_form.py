"""Reads the forms of the marking page, and works out what the form for a mark starts with.

`templates/mark_form.html` has a form for the mark, and one for each rubric item. When a save is
refused, the page comes back with what the teaching assistant (TA) had entered still in its form.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from tornado.web import RequestHandler

from course.model.digests import digest
from course.model.marks import CellScore
from course.model.rubric import MarkingItem
from course.review.answers import IdenticalAnswers, version_of
from course.review.saving import MarkForm, parse_score

TEXT_FIELDS = ("score", "comment", "item", "points", "criterion", "advice")


@dataclass(frozen=True)
class PostedForm:
    """Holds what the browser sent from the form for a mark, or from that for a rubric item."""

    is_item_form: bool
    version: str  # a digest of the answers or the item, as the page showed them
    edited_fields: list[str]  # the names of the text fields that the TA changed

    # These are in the form for a mark.
    score: str
    comment: str
    seen: list[str]  # ids of the rubric items on the page
    missed: list[str]  # ids of those that were ticked
    takes_mark_back: bool
    mark_shown: str  # see `FormValues`

    # These are in the form for a rubric item.
    item_id: str  # empty for a new item
    points: str
    criterion: str
    advice: str

    def parse_mark(self, points: float) -> MarkForm:
        """Returns the mark that was entered. Raises CourseError for a score that is not valid."""
        if self.takes_mark_back:
            return MarkForm(comment=self.comment)
        score = None
        if self.score or not self.seen:  # only rubric items can stand in for a score
            score = parse_score(self.score, points)
        return MarkForm(score, self.seen, self.missed, self.comment)


def read_posted_form(handler: RequestHandler) -> PostedForm:
    """Returns the form that was posted, with the effect of the button that was pressed."""
    texts = {}
    edited_fields = []
    for name in TEXT_FIELDS:
        texts[name] = handler.get_argument(name, "").replace("\r\n", "\n")
        text_first_shown = handler.get_argument(f"shown_{name}", "")
        if texts[name].split() != text_first_shown.split():
            edited_fields.append(name)

    # `choice` is the button's value: "repeat" ticks the items that the previous answer missed,
    # "none" takes the mark back, and a number is a score. The plain Save button has no value.
    choice = handler.get_argument("choice", "")
    score = texts["score"]
    missed = handler.get_arguments("missed")
    if choice == "repeat":
        score = ""
        missed = handler.get_argument("repeat").split()
    elif choice not in ("", "none"):
        score = choice

    return PostedForm(
        is_item_form="item" in handler.request.arguments,
        version=handler.get_argument("version", ""),
        edited_fields=edited_fields,
        score=score,
        comment=texts["comment"],
        seen=handler.get_argument("seen", "").split(),
        missed=missed,
        takes_mark_back=choice == "none",
        mark_shown=handler.get_argument("mark_shown", ""),
        item_id=texts["item"],
        points=texts["points"],
        criterion=texts["criterion"],
        advice=texts["advice"],
    )


@dataclass(frozen=True)
class FormValues:
    """Holds what the form for a mark contains when the page opens."""

    score: str
    comment: str
    missed: list[str]  # ids of the rubric items that are ticked
    version: str  # a digest of the answers and their marks, which a save is checked against
    # With this digest of the mark and comment, review.js sees that a draft is older than they are.
    mark_shown: str
    was_refused: bool = False  # these are values that the TA entered, and that were not saved


def is_unmarked_blank(cell_score: CellScore) -> bool:
    """Returns whether a written answer is blank, and no TA has marked it.

    The grader scores a written answer only if it is blank, so an automatic score shows that.
    """
    return cell_score.auto is not None and cell_score.manual is None


def initially_missed_items(
    cell_score: CellScore, items: Sequence[MarkingItem], added_item_id: str
) -> list[str]:
    """Returns the ids of the rubric items that start out ticked as missed."""
    if is_unmarked_blank(cell_score):  # it earns no item until a TA says so
        return [item.id for item in items]
    missed = list(cell_score.missed)
    # A TA who has just added an item did so for this answer, so it is missed until they mark it.
    is_marked_since = cell_score.mark is not None and added_item_id in cell_score.mark.seen
    if added_item_id and not is_marked_since:
        missed.append(added_item_id)
    return missed


def initial_score_text(cell_score: CellScore, items: Sequence[MarkingItem]) -> str:
    """Returns the text that the score field starts with, which is the answer's present score.

    It is empty if there is none, or if a TA has marked by ticking items and typed no score.
    """
    score = cell_score.without_mark if cell_score.manual is None else cell_score.manual
    if score is None:
        return ""
    was_marked_by_items = cell_score.mark is not None and not cell_score.mark.is_free
    if items and cell_score.manual is not None and was_marked_by_items:
        return ""
    return f"{score:.10g}"


def values_from_record(
    identical_answers: IdenticalAnswers, items: Sequence[MarkingItem], added_item_id: str
) -> FormValues:
    """Returns the form's values for the mark and comment that these answers have now."""
    answer = identical_answers[0]
    return FormValues(
        score=initial_score_text(answer.score, items),
        comment=answer.comment,
        missed=initially_missed_items(answer.score, items, added_item_id),
        version=version_of(identical_answers),
        mark_shown=digest([answer.score.mark, answer.comment]),
    )


def values_from_refused_form(posted: PostedForm, current_comment: str) -> FormValues:
    """Returns the form's values for what a TA entered, after their save was refused."""
    # A comment that the TA did not touch is shown as it is now, with any change by a colleague.
    comment = posted.comment if "comment" in posted.edited_fields else current_comment
    # The digests are those of what the TA saw, so that saving again cannot hide a conflict.
    return FormValues(
        score=posted.score,
        comment=comment,
        missed=posted.missed,
        version=posted.version,
        mark_shown=posted.mark_shown,
        was_refused=True,
    )
