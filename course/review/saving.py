"""Stores what a teaching assistant (TA) decides about an answer, a rubric or a student's work.

Several TAs can mark at once, and grading can go on meanwhile. So each page sends back a `version`,
which is a digest of what it showed. A save checks, inside its transaction, that the same digest
still holds, and otherwise raises `EditConflict` and stores nothing.

`record.deciding(students)` is that transaction, with None for the whole class. It gives a list of
`rows`, and stores whatever is appended to it. A status's `assessment` has the student's scores,
comments and flags. A mark `is_free` if its score was typed in, and does not follow from the
rubric's items.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

from course.lms.dates import read_clock
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.marks import CellScore, Mark, Question
from course.model.notebook import Cell, CellKey
from course.model.rubric import MarkingItem, RubricItem, has_same_criterion, score_for
from course.model.status import StudentStatus
from course.review.answers import ClassAnswers, answers_to_mark_together, version_of
from course.store.decisions import comment_row, flag_row, mark_row, rubric_row
from course.store.record import ClassRecord

LONGEST_ITEM_TEXT = 1000
GIVEN_BY = "review"  # stored with each mark, to tell it from one given in the formgrader
NOT_POSSIBLE = "That cannot be done to this submission."


class EditConflict(CourseError):
    """Says that someone else, or a regrade, changed what the page showed. Nothing was saved."""


# Marks


@dataclass(frozen=True)
class MarkForm:
    """Holds what a TA entered for an answer. With no score and no items, it takes a mark back."""

    score: float | None = None  # a score that was typed in, which overrules the items
    seen: Collection[str] = ()  # ids of the rubric items on the TA's page
    missed: Collection[str] = ()  # ids of those that they ticked
    comment: str = ""


def parse_score(typed: str, points: float) -> float:
    """Reads a number from 0 to `points`, with a decimal point or comma. Raises CourseError."""
    message = f"Give a score from 0 to {points:g}."
    try:
        score = float(typed.replace(",", "."))
    except ValueError:
        raise CourseError(message) from None
    if not 0 <= score <= points:
        raise CourseError(message)
    return score


def mark_from_form(form: MarkForm, cell: Cell, items: Sequence[MarkingItem]) -> Mark:
    """Returns the mark that the form gives. Raises EditConflict if it showed other rubric items."""
    item_ids = [item.id for item in items]
    if form.seen and set(form.seen) != set(item_ids):
        raise EditConflict("The rubric gained or lost an item while you had this answer open.")
    missed = [item_id for item_id in item_ids if item_id in form.missed]

    if form.seen and form.score is None:
        score = score_for(cell, items, missed)
        return Mark(
            score, cell.points, seen=item_ids, missed=missed, is_free=False, given_by=GIVEN_BY
        )
    # Items that are ticked beside a typed score still give the student their advice.
    seen = item_ids if missed else []
    return Mark(form.score, cell.points, seen=seen, missed=missed, is_free=True, given_by=GIVEN_BY)


def mark_to_store(mark: Mark, current: CellScore) -> Mark:
    """Returns the form's mark, completed with one answer's automatic score and extra credit.

    The mark's `automatic` is what the answer scored when the TA saw it, so that a later change can
    be noticed. A mark that gives a score keeps the grader's own, `current.auto`. Any other keeps
    `current.without_mark`, which differs if a TA has set the points for all who make this mistake.
    """
    score = mark.score
    if score == current.without_mark and not mark.seen:
        score = None  # that overrides nothing, so the answer's score must follow a later regrade
    # With no score of its own, a mark notes the score that any comment was written about.
    automatic = current.without_mark if score is None else current.auto
    return mark._replace(score=score, automatic=automatic, extra_credit=current.extra_credit)


def save_mark(
    class_answers: ClassAnswers,
    question: Question,
    form: MarkForm,
    answer_id: str,
    alone: bool,
    version: str,
) -> list[str]:
    """Stores a mark and comment for an answer, and for the identical answers of other students.

    With `alone`, only this answer gets them. Returns the students whose answers were marked. Raises
    EditConflict.
    """
    record = class_answers.record
    answers = answers_to_mark_together(class_answers.answers_to(question), answer_id, alone)
    with record.deciding([answer.student for answer in answers]) as rows:
        # The transaction has read these students again, so their answers may now be different.
        answers = answers_to_mark_together(class_answers.answers_to(question), answer_id, alone)
        if not answers or version_of(answers) != version:
            raise EditConflict(
                "This answer was marked by someone else, or regraded, while you had it open."
            )
        items = record.rules.rubrics.get(question.key, ())
        form_mark = mark_from_form(form, question.cell, items)
        comment_key = question.commented  # a comment on a test is kept with its answer cell

        for answer in answers:
            student = answer.student
            answer_digests = record.students[student].status.assessment.answer_digests
            mark = mark_to_store(form_mark, answer.score)
            rows.append(mark_row(student, question.key, answer_digests[question.key], mark))

            # The form may show a comment that was written on an earlier attempt. It is stored for
            # this attempt only if the TA has given a score or changed its words.
            is_scored_or_edited = form_mark.score is not None or form.comment != answer.comment
            if answer.comment_is_earlier and not is_scored_or_edited:
                continue
            if comment_key:
                answer_digest = answer_digests[comment_key]
                rows.append(comment_row(student, comment_key, answer_digest, form.comment))
    return [answer.student for answer in answers]


# Rubric items


@dataclass(frozen=True)
class RubricChange:
    """Says which students are affected by a rubric item that was added, changed or deleted."""

    item_id: str
    affected: list[str]  # their answer missed the item, or is among the `rescored`
    rescored: list[str]  # their answer now has another score, or has to be marked again


def parse_item(question: Question, points: str, criterion: str, advice: str) -> RubricItem:
    """Returns the rubric item that a TA typed. Raises CourseError if a part is not acceptable."""
    criterion = " ".join(criterion.split())
    advice = " ".join(advice.split())
    for text in (criterion, advice):
        if not 0 < len(text) <= LONGEST_ITEM_TEXT:
            raise CourseError(
                "An item needs a criterion and a sentence for the student, "
                f"each of at most {LONGEST_ITEM_TEXT} characters."
            )
    return RubricItem(parse_score(points, question.cell.points), criterion, advice)


def item_version(item: MarkingItem) -> str:
    """Returns a digest of a rubric item, by which a save notices that it has been changed."""
    return digest([item])[:16]


def _new_item(item: RubricItem, existing: Collection[MarkingItem]) -> MarkingItem:
    """Returns the item with an id of its own. Raises CourseError if the rubric already has it."""
    if any(has_same_criterion(other, item) for other in existing):
        raise CourseError("The rubric already has that item.")
    return MarkingItem(item.points, item.criterion, item.advice, id=uuid4().hex, as_written=None)


def _unchanged_item(items: dict[str, MarkingItem], item_id: str, version: str) -> MarkingItem:
    """Returns the item with this id. Raises EditConflict unless it is as the page showed it."""
    if item_id not in items:
        raise EditConflict("That item is no longer in the rubric.")
    item = items[item_id]
    if item_version(item) != version:
        raise EditConflict(
            f"Someone else changed that item while you had it open. It now reads "
            f"'{item.criterion}', with the advice '{item.advice}', and is worth {item.points:g}."
        )
    return item


def scores_by_student(record: ClassRecord, key: CellKey) -> dict[str, CellScore]:
    """Returns the score in this cell of each student whose work has the cell."""
    scores = {}
    for student, status in record.statuses.items():
        if key in status.assessment.scores:
            scores[student] = status.assessment.scores[key]
    return scores


def save_item(
    record: ClassRecord, question: Question, item_id: str, item: RubricItem | None, version: str
) -> RubricChange:
    """Adds, changes or deletes one of a question's rubric items, and says whom that affects.

    With an empty `item_id` it adds `item`. With an `item_id` it replaces that item's words and
    points by those of `item`, or deletes it if `item` is None. Raises EditConflict, or CourseError
    for a second copy of an item and for deleting one that is written in the source notebook.
    """
    with record.deciding(None) as rows:
        scores_before = scores_by_student(record, question.key)
        items = {stored.id: stored for stored in record.rules.rubrics[question.key]}
        if item is None:
            is_in_source = bool(_unchanged_item(items, item_id, version).as_written)
            if is_in_source:
                raise CourseError("That item is in the source notebook. Delete it there.")
            del items[item_id]
        elif item_id:
            stored = _unchanged_item(items, item_id, version)
            items[item_id] = replace(stored, **vars(item))
        else:
            added = _new_item(item, items.values())
            item_id = added.id
            items[item_id] = added
        rows.append(rubric_row(question.key, list(items.values())))

    change = RubricChange(item_id, affected=[], rescored=[])
    for student, after in scores_by_student(record, question.key).items():
        before = scores_before.get(student)
        if before is None:
            continue
        is_rescored = after.score != before.score
        if is_rescored:
            change.rescored.append(student)
        if is_rescored or item_id in before.missed:
            change.affected.append(student)
    return change


# A student's work as a whole


def submission_version(status: StudentStatus) -> str:
    """Returns a digest of a student's answers, scores and flags, by which a save sees a change."""
    assessment = status.assessment
    return digest(
        [
            assessment.answer_digests,
            assessment.scores,
            assessment.flag_reasons,
            sorted(assessment.flagged),
        ]
    )


def _unchanged_status(record: ClassRecord, student: str, version: str) -> StudentStatus:
    """Returns the student's status. Raises EditConflict unless it is as the page showed it."""
    stored = record.students.get(student)
    if stored is None or submission_version(stored.status) != version:
        raise EditConflict(
            "This submission changed while you had it open. Look again, then decide."
        )
    return stored.status


def clear_flag(record: ClassRecord, student: str, version: str, notebook: str) -> None:
    """Clears a notebook's flag, which holds a grade back until a person has checked the work.

    Raises EditConflict, or CourseError if the notebook is not flagged.
    """
    with record.deciding([student]) as rows:
        assessment = _unchanged_status(record, student, version).assessment
        if notebook not in assessment.flagged:
            raise CourseError(NOT_POSSIBLE)
        for reason in assessment.flag_reasons[notebook]:
            rows.append(flag_row(student, notebook, reason, False))


def can_be_zeroed(status: StudentStatus, notebook: str) -> bool:
    """Returns whether the notebook is missing or unreadable, through no fault of the grader's."""
    if not status.handed_in:
        return True
    run = status.run
    if run is None or run.noted("fault"):
        return False
    return notebook not in run.answers


def give_zero(record: ClassRecord, student: str, version: str, notebook: str) -> None:
    """Gives 0 to each unscored cell of a notebook that is missing or unreadable.

    If the student handed in nothing at all, it does so in every notebook. These zeros lapse when
    work arrives. Raises EditConflict, or CourseError if there is work that someone could read.
    """
    with record.deciding([student]) as rows:
        status = _unchanged_status(record, student, version)
        if not can_be_zeroed(status, notebook):
            raise CourseError(NOT_POSSIBLE)
        for key, cell_score in status.assessment.scores.items():
            question = record.questions[key]
            is_included = question.notebook.name == notebook or not status.handed_in
            if is_included and cell_score.score is None:
                zero = Mark(0, question.cell.points, given_by=GIVEN_BY)
                rows.append(mark_row(student, key, status.assessment.answer_digests[key], zero))


def set_time(record: ClassRecord, student: str, typed: str) -> None:
    """Stores when a student's work came in, as a TA typed it in the course's time zone.

    Raises CourseError if that is no time, or if the work's lateness is already known.
    """
    time = read_clock(typed, record.policy.timezone)
    with record.course.lock():
        folder = record.open_folder(student)
        status = record.students[student].status
        if status.counted is None or not status.lateness.undecided:
            raise CourseError(NOT_POSSIBLE)
        # `counted` is the version of the work that gives the grade. One attempt gives it its time.
        folder.set_time(status.counted.version.timed_attempt, time)
        record.sync([student])
