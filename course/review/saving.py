"""What review puts on record: a mark, a rubric item, or the settling of a student's case.

Each first checks, inside its transaction, that what the TA saw is what is still there.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from uuid import uuid4

from course.lms.dates import read_clock
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.marks import Mark, Question
from course.model.rubric import MarkingItem, RubricItem, has_same_criterion, score_for
from course.model.status import StudentStatus
from course.review.answers import ClassAnswers, pile_around, version_of
from course.store.decisions import comment_row, flag_row, mark_row, rubric_row
from course.store.record import ClassRecord

LONGEST_ITEM = 1000
GIVEN_BY = "review"
CANNOT = "That cannot be done to this submission."


class Clash(CourseError):
    """Someone else, or a regrade, got there first. Nothing was saved."""


@dataclass(frozen=True)
class MarkForm:
    """What a TA entered for an answer. With neither a score nor items, it takes a mark back."""

    score: float | None = None  # a free one, which overrules the items
    seen: Collection[str] = ()  # ids of the rubric items on their page
    missed: Collection[str] = ()
    comment: str = ""


@dataclass(frozen=True)
class RubricChange:
    """The students whom a change to a rubric reached."""

    item_id: str
    reached: list[str]  # their answer missed the item, or has to be marked again
    moved: list[str]  # and so has another score, or none


def parse_score(typed: str, points: float) -> float:
    """A number from 0 to `points`, with a decimal point or comma. Raises CourseError if not."""
    try:
        if 0 <= (score := float(typed.replace(",", "."))) <= points:
            return score
    except ValueError:
        pass
    raise CourseError(f"Give a score from 0 to {points:g}.")


def save_mark(
    answers: ClassAnswers,
    question: Question,
    form: MarkForm,
    answer: str,
    alone: bool,
    version: str,
) -> list[str]:
    """Marks the pile around an answer, and gives its students. Raises Clash if it has changed."""
    record, key, cell = answers.record, question.key, question.cell
    students = [one.student for one in pile_around(answers.responses(question), answer, alone)]
    with record.deciding(students) as rows:
        pile = pile_around(answers.responses(question), answer, alone)
        if not pile or version_of(pile) != version:
            raise Clash(
                "This answer was marked by someone else, or regraded, while you had it open."
            )
        items = record.rules.rubrics.get(key, ())
        if form.seen and {*form.seen} != {item.id for item in items}:
            raise Clash("The rubric gained or lost an item while you had this answer open.")
        missed = [item.id for item in items if item.id in form.missed]
        is_free = form.score is not None or not form.seen
        score = form.score if is_free else score_for(cell, items, missed)
        seen = [item.id for item in items] if missed or not is_free else []
        for response in pile:
            sheet, auto = record.students[response.student].status.sheet, response.score.auto
            # A score equal to the automatic one is no override, and must follow a later regrade.
            given = None if score == response.score.without_mark and not seen else score
            if given is None:  # what a comment was written beside
                auto = response.score.without_mark
            extra = response.score.extra_credit
            mark = Mark(given, cell.points, auto, extra, seen, missed, is_free, GIVEN_BY)
            rows.append(mark_row(response.student, key, sheet.answers[key], mark))
            is_unconfirmed = response.comment_is_earlier and score is None
            if question.commented and not (is_unconfirmed and form.comment == response.comment):
                about = sheet.answers[question.commented]
                rows.append(comment_row(response.student, question.commented, about, form.comment))
    return [one.student for one in pile]


def parse_item(question: Question, points: str, criterion: str, advice: str) -> RubricItem:
    """An item from what a TA typed. Raises CourseError if a part is lacking or too long."""
    texts = [" ".join(text.split()) for text in (criterion, advice)]
    if not all(0 < len(text) <= LONGEST_ITEM for text in texts):
        raise CourseError(
            "An item needs a criterion and a sentence for the student, "
            f"each of at most {LONGEST_ITEM} characters."
        )
    return RubricItem(parse_score(points, question.cell.points), *texts)


def item_version(item: MarkingItem) -> str:
    """Changes with the item."""
    return digest([item])[:16]


def save_item(
    record: ClassRecord, question: Question, item_id: str, item: RubricItem | None, version: str
) -> RubricChange:
    """Adds an item if there is no id, or changes one, or with None deletes one that a TA added.

    Raises Clash unless it is still at `version`, or CourseError if it cannot be deleted or
    is a second copy of an item.
    """
    key = question.key
    with record.deciding(None) as rows:
        before = {s: one.sheet.scores.get(key) for s, one in record.statuses.items()}
        items = {old.id: old for old in record.rules.rubrics[key]}
        if not item_id and item:
            if any(has_same_criterion(old, item) for old in items.values()):
                raise CourseError("The rubric already has that item.")
            item_id = uuid4().hex
            items[item_id] = MarkingItem(**vars(item), id=item_id, as_written=None)
        elif item_id not in items:
            raise Clash("That item is no longer in the rubric.")
        elif item_version(old := items[item_id]) != version:
            raise Clash(
                f"Someone else changed that item while you had it open. It now reads "
                f"'{old.criterion}', with the advice '{old.advice}', and is worth {old.points:g}."
            )
        elif item:
            items[item_id] = replace(old, **vars(item))
        elif old.as_written:
            raise CourseError("That item is in the source notebook. Delete it there.")
        else:
            del items[item_id]
        rows.append(rubric_row(key, list(items.values())))
    change = RubricChange(item_id, [], [])
    for student, status in record.statuses.items():
        if (was := before.get(student)) and (now := status.sheet.scores.get(key)):
            if now.score != was.score:
                change.moved.append(student)
            if now.score != was.score or item_id in was.missed:
                change.reached.append(student)
    return change


def case_version(status: StudentStatus) -> str:
    """Changes with anything that a decision about the student rested on."""
    sheet = status.sheet
    return digest([sheet.answers, sheet.scores, sheet.flag_reasons, sorted(sheet.flagged)])


def _unchanged(record: ClassRecord, student: str, version: str) -> StudentStatus:
    stored = record.students.get(student)
    if stored is None or case_version(stored.status) != version:
        raise Clash("This submission changed while you had it open. Look again, then decide.")
    return stored.status


def clear_flag(record: ClassRecord, student: str, version: str, notebook: str) -> None:
    """Releases a grade that a flag held back. Raises Clash, or CourseError if there is no flag."""
    with record.deciding([student]) as rows:
        sheet = _unchanged(record, student, version).sheet
        if notebook not in sheet.flagged:
            raise CourseError(CANNOT)
        rows += [flag_row(student, notebook, why, False) for why in sheet.flag_reasons[notebook]]


def can_be_zeroed(status: StudentStatus, notebook: str) -> bool:
    """Only a notebook that nobody can read."""
    if not status.handed_in:
        return True
    return bool(status.run and notebook not in status.run.answers and not status.run.noted("fault"))


def give_zero(record: ClassRecord, student: str, version: str, notebook: str) -> None:
    """For whatever is unscored in an unread notebook, or in all where nothing was handed in.

    These zeros lapse when work arrives. Raises Clash, or CourseError if there is work to read.
    """
    with record.deciding([student]) as rows:
        status = _unchanged(record, student, version)
        if not can_be_zeroed(status, notebook):
            raise CourseError(CANNOT)
        for key, cell in status.sheet.scores.items():
            if cell.score is None and (key[0] == notebook or not status.handed_in):
                zero = Mark(0, record.questions[key].cell.points, given_by=GIVEN_BY)
                rows.append(mark_row(student, key, status.sheet.answers[key], zero))


def set_time(record: ClassRecord, student: str, typed: str) -> None:
    """Records when the work came in, typed in the course's time zone. Raises CourseError."""
    clock = read_clock(typed, record.policy.timezone)
    with record.course.lock():
        folder = record.open_folder(student)
        status = record.students[student].status
        if not (status.counted and status.lateness.undecided):
            raise CourseError(CANNOT)
        folder.set_time(status.counted.version.timed, clock)
        record.sync([student])
