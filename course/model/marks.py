"""Combines a run of the grader with what staff have given, into one student's `Assessment`.

A *mark* is a score that a teaching assistant (TA) gave. A *flag* holds a notebook's grade back
until a person clears it. `status.py` turns the assessment into a grade.

A mark, a comment or a cleared flag is kept under the digest of what it was given for. So nothing
has to be moved when the work changes: it counts whenever that answer does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from course.model.assignment import Assignment
from course.model.named_mistakes import (
    Likeness,
    NamedMistake,
    NamedMistakeMatch,
    NamedMistakes,
    find_named_mistake,
)
from course.model.notebook import Cell, CellKey, Notebook, Role
from course.model.rubric import MarkingItem, Rubrics, score_for
from course.model.runs import Run

UNREAD = "unread"  # begins the digest of an answer that was missing or unreadable
UNKNOWN = "unknown"  # is used as the digest of an answer of which there is no record
SET_BY_STAFF = "staff"  # is the reason for a flag that a person set

FlagKey = tuple[str, str]  # a notebook's name, and an id of the reason for flagging it


class Mark(NamedTuple):
    """Holds what a person gave one answer."""

    score: float | None  # None leaves it to the tests, or takes an earlier mark back
    points: float  # what the question was worth
    automatic: float | None = None  # the automatic score that they saw
    extra_credit: float | None = None
    seen: Sequence[str] = ()  # ids of the rubric items that they saw, if they marked by items
    missed: Sequence[str] = ()  # ids of the items that the answer missed
    is_free: bool = True  # they typed the score, so it does not follow the items
    given_by: str = ""

    @property
    def is_given(self) -> bool:
        """Says whether it holds a score or extra credit."""
        return self.score is not None or bool(self.extra_credit)


@dataclass
class Decisions:
    """Holds all that staff have decided about one student's work."""

    # These two are by cell, and then by the answer's digest, with the latest last.
    marks: dict[CellKey, dict[str, Mark]] = field(default_factory=dict)
    comments: dict[CellKey, dict[str, str]] = field(default_factory=dict)
    flags: dict[FlagKey, bool] = field(default_factory=dict)  # True if set, False if cleared
    # For the id of each named mistake that does not apply, this has the answer that a TA saw.
    taken_out_of: dict[str, str] = field(default_factory=dict)


class CellScore(NamedTuple):
    """Holds one graded cell's automatic score, and whatever staff have put in its place."""

    auto: float | None
    manual: float | None = None  # the score that the mark gives, even if the mark does not count
    mark: Mark | None = None
    recheck: str = ""  # why the cell has no score until a person looks at it again
    is_earlier: bool = False  # the mark was given for another answer to this cell
    named_mistake: NamedMistake | None = None  # the one that the answer makes
    of_group: float | None = None  # the points that the TA gave to all who make that mistake

    @property
    def without_mark(self) -> float | None:
        """Returns the score that counts unless a person gives this very answer another."""
        return self.auto if self.of_group is None else self.of_group

    @property
    def extra_credit(self) -> float | None:
        """Returns the points on top of the score, which only nbgrader's formgrader gives."""
        return self.mark.extra_credit if self.mark else None

    @property
    def score(self) -> float | None:
        """Returns the score that counts. Until there is one it is None, where nbgrader says 0."""
        score = self.without_mark if self.manual is None else self.manual
        if score is None or self.recheck:
            return None
        return score + (self.extra_credit or 0)

    @property
    def missed(self) -> Sequence[str]:
        """Returns the ids of the rubric items that were ticked as missed."""
        return self.mark.missed if self.mark else ()

    @property
    def by_items(self) -> bool:
        """Says whether it was marked with the rubric's items."""
        return bool(self.mark and self.mark.seen)


@dataclass
class Assessment:
    """Holds the scores, comments and flags of one version of a student's work."""

    answer_digests: dict[CellKey, str] = field(default_factory=dict)  # marks are kept under these
    scores: dict[CellKey, CellScore] = field(default_factory=dict)
    comments: dict[CellKey, str] = field(default_factory=dict)
    earlier_comments: set[CellKey] = field(default_factory=set)  # written on another answer
    flag_reasons: dict[str, list[str]] = field(default_factory=dict)  # by notebook, cleared or not
    flagged: set[str] = field(default_factory=set)  # notebooks with a flag that is not cleared
    concerns: list[str] = field(default_factory=list)  # sentences on what a person has to look at


class Question(NamedTuple):
    """Describes a cell that takes a score or a comment."""

    key: CellKey
    notebook: Notebook
    cell: Cell
    answer_cells: list[Cell]  # those that hold the student's work for it

    @property
    def commented(self) -> CellKey | None:
        """Returns the answer cell that holds the comment on this question, if there is one.

        nbgrader keeps no comment on a test cell.
        """
        if not self.answer_cells:
            return None
        return (self.notebook.name, self.answer_cells[-1].name)

    def answer_in(self, run: Run) -> str:
        """Returns a digest of the work that a TA looks at to mark this question."""
        answers = run.answers.get(self.notebook.name)
        if answers is None:
            if self.notebook.name in run.unreadable:
                return UNREAD + run.submission_digest
            return UNREAD
        if self.cell.role is Role.TASK:  # it may ask for anything, in any file
            return run.submission_digest
        return " ".join([answers.get(cell.name, "") for cell in self.answer_cells])


def _answers_tested_by(test: Cell, code_answers_above: list[Cell]) -> list[Cell]:
    """Returns the answers under the test's own heading, or else the nearest one above it."""
    same_exercise = [cell for cell in code_answers_above if cell.exercise == test.exercise]
    return same_exercise or code_answers_above[-1:]


def questions_of(assignment: Assignment) -> dict[CellKey, Question]:
    """Returns a question for every answer, test and task of the assignment."""
    questions = {}
    for notebook in assignment.notebooks:
        code_answers_above: list[Cell] = []
        for cell in notebook.cells:
            if cell.role is Role.GIVEN:
                continue
            answer_cells = [cell]
            if cell.role is Role.TEST:
                answer_cells = _answers_tested_by(cell, code_answers_above)
            key = (notebook.name, cell.name)
            questions[key] = Question(key, notebook, cell, answer_cells)
            if cell.is_answer and cell.is_code:
                code_answers_above.append(cell)
    return questions


def confirmed(old: Mark, new: Mark, cell: Cell, items: Sequence[MarkingItem]) -> Mark:
    """Returns the mark `new`, with the rubric items that `old` missed.

    It is for a TA who confirms an outdated mark in nbgrader's formgrader, which knows no items.
    """
    if not old.seen:
        return new
    seen = [item.id for item in items]
    missed = [item.id for item in items if item.id in old.missed]
    is_free = old.is_free or new.score != score_for(cell, items, missed)
    return new._replace(seen=seen, missed=missed, is_free=is_free)


def _why_mark_is_outdated(mark: Mark, cell: Cell, items: Sequence[MarkingItem]) -> str:
    """Returns what has changed about the question since the mark was given, or "" if nothing."""
    if mark.score is not None and mark.points != cell.points:
        return f"it was marked out of {mark.points:g}, and is now worth {cell.points:g}"
    item_ids = {item.id for item in items}
    if not item_ids.issuperset(mark.missed):
        return "an item that it missed has been taken out of the rubric"
    if not mark.is_free and not item_ids.issubset(mark.seen):
        return "an item has been added to the rubric since it was marked"
    return ""


def _score_with_own_mark(
    cell: Cell, auto: float | None, mark: Mark, items: Sequence[MarkingItem]
) -> CellScore:
    """Returns the score of an answer, given its automatic score and the mark on that answer."""
    if not mark.is_given:
        return CellScore(auto)
    manual = mark.score if mark.is_free else score_for(cell, items, mark.missed)
    return CellScore(auto, manual, mark, recheck=_why_mark_is_outdated(mark, cell, items))


def _score_with_earlier_marks(cell: Cell, auto: float | None, marks: dict[str, Mark]) -> CellScore:
    """Returns the score of an unmarked answer, given the marks on other answers to that cell.

    The latest of those marks usually sends the new answer back to a TA.
    """
    marked_answer, mark = list(marks.items())[-1]
    is_blank = cell.role is not Role.TEST and auto is not None  # only a blank gets such a score
    was_zero_for_no_work = marked_answer.startswith(UNREAD) and not mark.score
    if is_blank or was_zero_for_no_work or not mark.is_given:
        return CellScore(auto)
    change = "may have changed" if marked_answer == UNKNOWN else "changed"
    given = "extra credit" if mark.score is None else f"{mark.score:g}"
    recheck = f"the answer {change} after a TA gave {given}"
    return CellScore(auto, mark.score, mark, recheck, is_earlier=True)


class _AssessmentBuilder:
    """Fills in the `Assessment` of one run, a question at a time."""

    def __init__(
        self, rubrics: Rubrics, named_mistakes: NamedMistakes, run: Run, decisions: Decisions
    ) -> None:
        self.rubrics = rubrics
        self.named_mistakes = named_mistakes
        self.run = run
        self.decisions = decisions
        self.assessment = Assessment()
        self.flag_sentences: dict[FlagKey, list[str]] = {}  # what staff are told about each flag

    def flag_doubts(self) -> None:
        """Flags each notebook about which the grader has asked a person to confirm something."""
        for notebook, doubts_digest in self.run.doubts.items():
            doubts = self.run.noted("doubt")
            sentences = [note.text for note in doubts if note.notebook == notebook]
            self.flag_sentences[notebook, doubts_digest] = sentences

    def add_question(self, question: Question) -> None:
        """Enters a question's answer, its comment and, if it has points, its score."""
        answer = question.answer_in(self.run)
        self.assessment.answer_digests[question.key] = answer
        auto = self.run.scores.get(question.notebook.name, {}).get(question.cell.name)
        if question.key in self.decisions.comments:
            self._add_comment(question.key, answer, auto)
        if question.cell.is_graded:
            self._add_score(question, answer, auto)

    def _add_comment(self, key: CellKey, answer: str, auto: float | None) -> None:
        """Enters the comment on this answer, or else the latest one on an earlier answer."""
        comments = self.decisions.comments[key]
        if answer in comments:
            if comments[answer]:
                self.assessment.comments[key] = comments[answer]
        elif comments and auto is None:  # a blank has a score, and inherits no comment
            latest = list(comments.values())[-1]
            if latest:
                self.assessment.comments[key] = latest
                self.assessment.earlier_comments.add(key)

    def _add_score(self, question: Question, answer: str, auto: float | None) -> None:
        """Enters the score of this answer, and whatever a person has to look at because of it."""
        cell = question.cell
        marks = self.decisions.marks.get(question.key)
        if not marks:
            score = CellScore(auto)
        elif answer in marks:
            items = self.rubrics.get(question.key, ())
            score = _score_with_own_mark(cell, auto, marks[answer], items)
        else:
            score = _score_with_earlier_marks(cell, auto, marks)

        self.assessment.scores[question.key] = score
        if question.key in self.named_mistakes.by_test:
            self._apply_named_mistake(question)

        if score.is_earlier and question.notebook.name in self.run.answers:
            self.assessment.concerns.append(f"{cell.exercise}: {score.recheck}.")
        if cell.role is Role.TEST and marks and answer in marks:
            self._note_outdated_comment(question, marks[answer])
            self._flag_outdated_override(question, marks[answer])

    def _apply_named_mistake(self, question: Question) -> None:
        """Gives a wrong answer the name and the points of its mistake, if a TA has named that."""
        key = question.key
        behaviour = self.run.behaviour_in(key)
        if behaviour is None:
            return
        score = self.assessment.scores[key]
        found = find_named_mistake(
            self.named_mistakes,
            key,
            self.run.submission_digest,
            behaviour,
            self.decisions.taken_out_of,
        )
        if not found.mistake and not found.problem:
            found = self._outdated_taking_out(key, behaviour)
        if found.mistake:
            share = found.mistake.share
            points = None if share is None else round(share * question.cell.points, 6)
            with_name = score._replace(named_mistake=found.mistake, of_group=points)
            self.assessment.scores[key] = with_name
        elif found.problem and score.manual is None:  # a TA's own score settles any problem
            self.assessment.concerns.append(f"{question.cell.exercise}: {found.problem}.")
            if found.may_change_score:
                self.assessment.scores[key] = score._replace(recheck=found.problem)

    def _outdated_taking_out(self, key: CellKey, behaviour: str) -> NamedMistakeMatch:
        """Returns a problem if this answer fits a group that another answer was taken out of."""
        for mistake in self.named_mistakes.by_test[key]:
            answer_seen = self.decisions.taken_out_of.get(mistake.id, UNKNOWN)
            is_another_answer = answer_seen not in (UNKNOWN, self.assessment.answer_digests[key])
            if is_another_answer and mistake.likeness.get(behaviour) is Likeness.SAME:
                problem = (
                    f"the answer changed after a TA took it out of the group '{mistake.title}': "
                    "put it back, or give it a score"
                )
                has_own_score = mistake.share is not None
                return NamedMistakeMatch(problem=problem, may_change_score=has_own_score)
        return NamedMistakeMatch()

    def _note_outdated_comment(self, test: Question, mark: Mark) -> None:
        """Lists a comment that was written when the test gave another score. It flags nothing."""
        is_comment_alone = not mark.is_given and test.commented in self.assessment.comments
        if not is_comment_alone:
            return
        then = mark.automatic
        now = self.assessment.scores[test.key].without_mark
        if then is None or now is None or then == now:
            return
        self.assessment.concerns.append(
            f"{test.cell.exercise}: the score moved from {then:g} to {now:g} after a "
            "TA wrote a comment. Save that again if it still holds."
        )

    def _flag_outdated_override(self, test: Question, mark: Mark) -> None:
        """Flags the notebook if a TA overrode a test's score, and the test now gives another."""
        score = self.assessment.scores[test.key]
        if score.manual is None or mark.automatic is None:
            return
        if score.without_mark is None:  # an earlier attempt was graded before the test was added
            return
        if mark.automatic in (score.auto, score.of_group):
            return
        # A cleared flag is stored under this reason, so another answer or score raises a new one.
        reason = f"{test.cell.name} {self.assessment.answer_digests[test.key]} {score.auto}"
        self.flag_sentences[test.notebook.name, reason] = [
            f"{test.cell.exercise}: the automatic score moved from {mark.automatic:g} "
            f"to {score.without_mark:g} after a TA gave {score.manual:g}."
        ]

    def add_flags(self) -> None:
        """Enters the flags that were raised here or by staff. Each holds until it is cleared."""
        for (notebook, reason), is_set in self.decisions.flags.items():
            if is_set and reason == SET_BY_STAFF:
                self.flag_sentences[notebook, reason] = [f"{notebook}.ipynb is flagged."]
        for (notebook, reason), sentences in self.flag_sentences.items():
            self.assessment.flag_reasons.setdefault(notebook, []).append(reason)
            is_set = self.decisions.flags.get((notebook, reason), True)
            if is_set:
                self.assessment.flagged.add(notebook)
                self.assessment.concerns.extend(sentences)


def assess_run(
    questions: dict[CellKey, Question],
    rubrics: Rubrics,
    named_mistakes: NamedMistakes,
    run: Run,
    decisions: Decisions,
) -> Assessment:
    """Returns the scores, comments and flags that apply to the work that this run graded."""
    builder = _AssessmentBuilder(rubrics, named_mistakes, run, decisions)
    builder.flag_doubts()
    for question in questions.values():
        builder.add_question(question)
    builder.add_flags()
    assessment = builder.assessment
    assessment.concerns = list(dict.fromkeys(assessment.concerns))  # without repeats
    return assessment


def run_of_nothing(assignment: Assignment, graded_before: list[str]) -> Run:
    """Returns a run in which no notebook was read, so that absent work can be given marks.

    `graded_before` has the digests of the student's work that has been graded. They are part of
    this run's digest, so that zeros for absent work lapse when other work comes or goes.
    """
    prefixes = [work_digest[:8] for work_digest in sorted(graded_before)]
    notebooks = [notebook.name for notebook in assignment.notebooks]
    return Run(submission_digest="".join(prefixes), unreadable=notebooks)
