"""What staff gave to answers, and the scores that follow from that and a run.

A mark, a comment or a cleared flag is kept under the digest of what it was given for. So nothing
has to be moved when the work changes: it counts whenever that answer does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from course.model.assignment import Assignment
from course.model.named_mistakes import MistakeNames, NamedMistake, naming_of
from course.model.notebook import Cell, CellKey, Notebook, Role
from course.model.rubric import MarkingItem, Rubrics, score_for
from course.model.runs import Run

UNREAD = "unread"  # begins the digest of an answer that was missing or unreadable
UNKNOWN = "unknown"  # stands for an answer of which there is no record
SET_BY_STAFF = "staff"  # the reason for a flag that a person set


class Mark(NamedTuple):
    """What a person gave one answer."""

    score: float | None  # None leaves it to the tests, or takes an earlier mark back
    points: float  # what the question was worth
    automatic: float | None = None  # the automatic score that they saw
    extra_credit: float | None = None
    seen: Sequence[str] = ()  # ids of the rubric items that they saw, if they marked by items
    missed: Sequence[str] = ()
    is_free: bool = True  # they typed the score, so it does not follow the items
    given_by: str = ""

    @property
    def is_given(self) -> bool:
        """Whether it holds a score or extra credit."""
        return self.score is not None or bool(self.extra_credit)


@dataclass
class Decisions:
    """All that staff gave one student: by cell, and then by answer with the latest last."""

    marks: dict[CellKey, dict[str, Mark]] = field(default_factory=dict)
    comments: dict[CellKey, dict[str, str]] = field(default_factory=dict)
    flags: dict[tuple[str, str], bool] = field(default_factory=dict)  # by notebook and reason
    taken_out_of: set[str] = field(default_factory=set)  # the ids of named mistakes


class CellScore(NamedTuple):
    """Where one graded cell stands."""

    auto: float | None
    manual: float | None = None  # what the mark comes to, whether or not it stands
    mark: Mark | None = None
    recheck: str = ""  # why the mark does not stand
    is_earlier: bool = False  # the mark is for another answer
    named: NamedMistake | None = None  # the group that the answer is in, if a TA has named it
    of_group: float | None = None  # the points that this group earns

    @property
    def without_mark(self) -> float | None:
        """The score that stands unless a person gives this very answer another."""
        return self.auto if self.of_group is None else self.of_group

    @property
    def extra_credit(self) -> float | None:
        """What comes on top, which only the formgrader gives."""
        return self.mark.extra_credit if self.mark else None

    @property
    def score(self) -> float | None:
        """None until there is a score that stands, where nbgrader would say 0."""
        given = self.without_mark if self.manual is None else self.manual
        if given is None or self.recheck:
            return None
        return given + (self.extra_credit or 0)

    @property
    def missed(self) -> Sequence[str]:
        """The ids of the rubric items that were ticked as missed."""
        return self.mark.missed if self.mark else ()

    @property
    def by_items(self) -> bool:
        """Whether it was marked with the rubric's items."""
        return bool(self.mark and self.mark.seen)


@dataclass
class ScoreSheet:
    """The scores, comments and flags of one version of a student's work."""

    answers: dict[CellKey, str] = field(default_factory=dict)  # the digests that marks go under
    scores: dict[CellKey, CellScore] = field(default_factory=dict)
    comments: dict[CellKey, str] = field(default_factory=dict)
    earlier_comments: set[CellKey] = field(default_factory=set)  # written on another answer
    flag_reasons: dict[str, list[str]] = field(default_factory=dict)  # by notebook, settled or not
    flagged: set[str] = field(default_factory=set)
    concerns: list[str] = field(default_factory=list)  # what a person has to look at


class Question(NamedTuple):
    """A cell that takes a score or a comment."""

    key: CellKey
    notebook: Notebook
    cell: Cell
    answer_cells: list[Cell]  # those that hold the work

    @property
    def commented(self) -> CellKey | None:
        """nbgrader keeps no comment on a test cell, so it goes on the answer."""
        return (self.notebook.name, self.answer_cells[-1].name) if self.answer_cells else None

    def answer_in(self, run: Run) -> str:
        """A digest of what a TA looks at to mark it."""
        answers = run.answers.get(self.notebook.name)
        if answers is None:
            return UNREAD + (run.submission_digest if self.notebook.name in run.unreadable else "")
        if self.cell.role is Role.TASK:  # it may ask for anything, in any file
            return run.submission_digest
        return " ".join([answers.get(cell.name, "") for cell in self.answer_cells])


def questions_of(assignment: Assignment) -> dict[CellKey, Question]:
    """Every cell but the given ones. A test is about its exercise's answers, or the nearest one."""
    questions = {}
    for notebook in assignment.notebooks:
        above: list[Cell] = []
        for cell in notebook.cells:
            key, answer_cells = (notebook.name, cell.name), [cell]
            if cell.role is Role.TEST:
                answer_cells = [one for one in above if one.exercise == cell.exercise] or above[-1:]
            if cell.role is not Role.GIVEN:
                questions[key] = Question(key, notebook, cell, answer_cells)
            if cell.is_answer and cell.is_code:
                above.append(cell)
    return questions


def why_not_standing(mark: Mark, cell: Cell, items: Sequence[MarkingItem]) -> str:
    """What has changed about the question since the mark was given, if anything has."""
    if mark.score is not None and mark.points != cell.points:
        return f"it was marked out of {mark.points:g}, and is now worth {cell.points:g}"
    ids = {item.id for item in items}
    if not ids.issuperset(mark.missed):
        return "an item that it missed has been taken out of the rubric"
    if not mark.is_free and not ids.issubset(mark.seen):
        return "an item has been added to the rubric since it was marked"
    return ""


def confirmed(old: Mark, new: Mark, cell: Cell, items: Sequence[MarkingItem]) -> Mark:
    """Returns `new`, which only confirms the score of `old`, with the items that `old` missed."""
    if not old.seen:
        return new
    missed = [item.id for item in items if item.id in old.missed]
    is_free = old.is_free or new.score != score_for(cell, items, missed)
    return new._replace(seen=[item.id for item in items], missed=missed, is_free=is_free)


def cell_score(
    cell: Cell,
    answer: str,
    auto: float | None,
    marks: dict[str, Mark],
    items: Sequence[MarkingItem],
) -> CellScore:
    """The score of this answer, given the marks on all of the student's answers to the cell."""
    if answer in marks:
        mark = marks[answer]
        if not mark.is_given:
            return CellScore(auto)
        manual = mark.score if mark.is_free else score_for(cell, items, mark.missed)
        return CellScore(auto, manual, mark, why_not_standing(mark, cell, items))
    given_for, mark = list(marks.items())[-1]
    is_blank = cell.role is not Role.TEST and auto is not None
    was_for_nothing = given_for.startswith(UNREAD) and not mark.score
    if is_blank or was_for_nothing or not mark.is_given:
        return CellScore(auto)
    change = "may have changed" if given_for == UNKNOWN else "changed"
    given = "extra credit" if mark.score is None else f"{mark.score:g}"
    return CellScore(auto, mark.score, mark, f"the answer {change} after a TA gave {given}", True)


def enter_named_mistake(
    sheet: ScoreSheet, question: Question, names: MistakeNames, run: Run, decisions: Decisions
) -> None:
    """Gives a wrong answer the name and the share of its group. A TA's own score comes first."""
    key = question.key
    behaviour = run.behaviour_in(key) if key in names.by_test else None
    if behaviour is None:
        return
    score = sheet.scores[key]
    naming = naming_of(names, key, run.submission_digest, behaviour, decisions.taken_out_of)
    if naming.mistake:
        share = naming.mistake.share
        points = None if share is None else round(share * question.cell.points, 6)
        sheet.scores[key] = score._replace(named=naming.mistake, of_group=points)
    elif naming.problem and score.manual is None:
        sheet.concerns.append(f"{question.cell.exercise}: {naming.problem}.")
        if naming.holds_score:
            sheet.scores[key] = score._replace(recheck=naming.problem)


def note_outdated_comment(sheet: ScoreSheet, question: Question, mark: Mark | None) -> None:
    """Lists a comment that was written when the test gave another score. The grade stands."""
    now = sheet.scores[question.key].without_mark
    if mark is None or mark.is_given or question.commented not in sheet.comments:
        return
    if (
        question.cell.role is Role.TEST
        and None not in (now, mark.automatic)
        and now != mark.automatic
    ):
        sheet.concerns.append(
            f"{question.cell.exercise}: the score moved from {mark.automatic:g} to {now:g} after a "
            "TA wrote a comment. Save that again if it still holds."
        )


def score_sheet(
    questions: dict[CellKey, Question],
    rubrics: Rubrics,
    names: MistakeNames,
    run: Run,
    decisions: Decisions,
) -> ScoreSheet:
    """What stands for the work that this run graded."""
    sheet = ScoreSheet()
    reasons: dict[tuple[str, str], list[str]] = {}  # for a flag, each with its sentences
    for notebook, doubts in run.doubts.items():
        reasons[notebook, doubts] = [n.text for n in run.noted("doubt") if n.notebook == notebook]
    for key, question in questions.items():
        notebook, cell = key[0], question.cell
        answer = sheet.answers[key] = question.answer_in(run)
        auto = run.scores[notebook].get(cell.name) if notebook in run.scores else None

        if comments := decisions.comments.get(key):
            is_earlier = answer not in comments and auto is None  # a blank takes no comment along
            text = [*comments.values()][-1] if is_earlier else comments.get(answer)
            if text:
                sheet.comments[key] = text
                if is_earlier:
                    sheet.earlier_comments.add(key)

        if not cell.is_graded:
            continue
        if key not in decisions.marks:
            sheet.scores[key] = CellScore(auto)
            enter_named_mistake(sheet, question, names, run, decisions)
            continue
        score = cell_score(cell, answer, auto, decisions.marks[key], rubrics.get(key, ()))
        sheet.scores[key] = score
        enter_named_mistake(sheet, question, names, run, decisions)
        if score.is_earlier and notebook in run.answers:
            sheet.concerns.append(f"{cell.exercise}: {score.recheck}.")
        is_override = cell.role is Role.TEST and score.manual is not None and not score.is_earlier
        note_outdated_comment(sheet, question, decisions.marks[key].get(answer))
        unmoved = auto, sheet.scores[key].of_group, None
        if is_override and score.mark and score.mark.automatic not in unmoved:
            reasons[notebook, f"{cell.name} {answer} {auto}"] = [
                f"{cell.exercise}: the automatic score moved from {score.mark.automatic:g} "
                f"to {sheet.scores[key].without_mark:g} after a TA gave {score.manual:g}."
            ]

    for (notebook, reason), is_set in decisions.flags.items():
        if is_set and reason == SET_BY_STAFF:
            reasons[notebook, reason] = [f"{notebook}.ipynb is flagged."]
    for (notebook, reason), sentences in reasons.items():
        sheet.flag_reasons.setdefault(notebook, []).append(reason)
        if decisions.flags.get((notebook, reason), True):
            sheet.flagged.add(notebook)
            sheet.concerns += sentences
    sheet.concerns = list(dict.fromkeys(sheet.concerns))
    return sheet


def run_of_nothing(assignment: Assignment, graded_before: list[str]) -> Run:
    """Stands for work that is not there. Zeros given for it lapse when other work comes or goes.

    `graded_before` has the digests of the student's work that has been graded.
    """
    names = [notebook.name for notebook in assignment.notebooks]
    return Run(
        submission_digest="".join(one[:8] for one in sorted(graded_before)), unreadable=names
    )
