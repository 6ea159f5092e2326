"""The changes that review makes to a question: a mark, or a rubric item.

Each is one transaction. A mark first checks that what the TA saw is what is still there.
"""

from collections.abc import Collection
from dataclasses import dataclass

from course.gradebook.database import Database, transaction
from course.gradebook.marks import set_comment, set_score
from course.gradebook.rubrics import RubricChange, add_item, change_items, read_items, score_for
from course.model.errors import CourseError
from course.model.notebook import Role
from course.model.rubric import RubricItem
from course.review.answers import ClassAnswers
from course.review.questions import Question, Response, pile_around, read_responses, version_of

LONGEST_ITEM = 1000


class Clash(CourseError):
    """Someone else, or a regrade, got there first. Nothing was saved."""


@dataclass(frozen=True)
class Decision:
    """What a TA gives an answer. With neither a score nor items, it takes their mark back."""

    score: float | None = None  # a free one, which overrules the items
    missed: Collection[str] | None = None  # ids of rubric items
    comment: str = ""


def parse_score(typed: str, points: float) -> float:
    """A number from 0 to `points`, with a decimal point or comma. Raises CourseError if not."""
    try:
        if 0 <= (score := float(typed.replace(",", "."))) <= points:
            return score
    except ValueError:
        pass
    raise CourseError(f"Give a score from 0 to {points:g}.")


def save_mark(
    db: Database,
    question: Question,
    answers: ClassAnswers,
    decision: Decision,
    *,
    grade_id: str,
    alone: bool,
    version: str,
) -> tuple[list[str], list[Response]]:
    """Marks a pile. Gives its students, and all responses with their marks as they now are.

    Raises Clash unless the pile is still at `version`.
    """
    with transaction(db):
        responses = {one.student: one for one in read_responses(db, question, answers)}
        pile = pile_around(list(responses.values()), grade_id, alone)
        if not pile or version_of(pile) != version:
            raise Clash(
                "This answer was marked by someone else, or regraded, while you had it open."
            )
        items = read_items(db, question.assignment.name)[question.key]
        missed = [item.id for item in items if item.id in (decision.missed or ())]
        if len(missed) < len({*(decision.missed or ())}):
            raise Clash("An item was taken out of the rubric while you had this answer open.")
        score, is_free = decision.score, decision.score is not None
        by_items = bool(missed) or (decision.missed is not None and not is_free)
        if by_items and not is_free:
            score = score_for(question.cell, items, missed)
        for response in pile:
            # A score equal to the automatic one is no override, and must follow a later regrade.
            agrees = question.cell.role is Role.TEST and score == response.mark.auto
            manual = None if agrees else score
            mark = set_score(
                db, response.mark, manual, " ".join(missed) if by_items else None, is_free
            )
            responses[response.student] = response._replace(mark=mark)
            if question.commented:
                unconfirmed = response.comment_is_earlier and score is None
                is_earlier = unconfirmed and decision.comment == response.comment
                set_comment(db, response.entry, question.commented, decision.comment, is_earlier)
    return [one.student for one in pile], list(responses.values())


def parse_item(question: Question, points: str, criterion: str, advice: str) -> RubricItem:
    """An item from what a TA typed. Raises CourseError if a part is lacking or too long."""
    texts = [" ".join(text.split()) for text in (criterion, advice)]
    if not all(0 < len(text) <= LONGEST_ITEM for text in texts):
        raise CourseError(
            "An item needs a criterion and a sentence for the student, "
            f"each of at most {LONGEST_ITEM} characters."
        )
    return RubricItem(parse_score(points, question.cell.points), *texts)


def save_new_item(db: Database, question: Question, item: RubricItem) -> str:
    """Adds an item to the question's rubric, and gives its id."""
    with transaction(db):
        return add_item(db, question.assignment.name, question.key, item)


def save_item(
    db: Database, question: Question, item_id: str, item: RubricItem | None
) -> RubricChange:
    """Changes an item, or with None deletes one that a TA added. Raises CourseError."""
    name = question.assignment.name
    with transaction(db):
        found = [old for old in read_items(db, name)[question.key] if old.id == item_id]
        if not found:
            raise CourseError("That item is no longer in the rubric.")
        if item is None and found[0].as_written:
            raise CourseError("That item is in the source notebook. Delete it there.")
        return change_items(db, name, question.key, question.cell, {item_id: item})
