"""Holds what the self-check has found about an answer, and lays it out for the student.

A *spec* is an exercise as the self-check knows it, and a *finding* is what a student is told about
a wrong answer. `selfcheck` decides which judgement applies, and displays what is built here.
"""

from dataclasses import dataclass, field

from course.exercises.diagnosis import diagnose
from course.exercises.examination import Examination
from course.exercises.finding import NOT_ATTEMPTED, TOO_LONG, UNDECIDED, Finding, remark_on_altering
from course.exercises.output import (
    GREEN,
    GREY,
    ORANGE,
    Output,
    box,
    grid_picture,
    listing,
    paragraph,
    stacked,
    table,
)
from course.exercises.scoring import CheckScore, total
from course.exercises.spec import CheckSpec, Spec
from course.exercises.wording import counted
from course.exercises.wrong_answers import wrong_answers_like

ONLY_EXAMPLES = "It passes every example here. Grading tries it on other data too."
OTHER_VERSION = (
    "It earns its points, but it is written for another version of a library than the one "
    "installed here. The cells below cannot use it until you change that."
)
WAS_RIGHT = "It was right before other cells ran"


@dataclass
class Judgement:
    """Holds what the self-check has found about one answer."""

    finding: Finding | None  # None if the answer is right
    scores: list[CheckScore] = field(default_factory=list)  # empty if the points are not known
    picture: Output | None = None
    remark: str = ""  # on something that costs no points
    is_doubted: bool = False  # then a person may give more points
    waits_for: str = ""  # the name of an earlier answer that it uses, and that is not right

    @property
    def may_earn_more(self) -> bool:
        """Says whether the scores are only the least that grading will give."""
        return self.is_doubted or bool(self.waits_for)


def picture_of(exam: Examination) -> Output | None:
    """Returns the exercise's picture of what the answer did, if it has one and can draw it."""
    if not exam.spec.picture or any(trial.stopped for trial in exam.trials):
        return None
    try:
        grid = exam.spec.picture(exam.watched, *exam.spec.cases[exam.shown_case])
        return grid_picture(grid)
    except Exception:  # the answer may have given anything
        return None


def judgement_of(exam: Examination) -> Judgement:
    """Returns what is found in an answer that is judged on its own."""
    found = diagnose(exam)
    if found and found.name == TOO_LONG:  # the grader waits longer
        return Judgement(found)
    remark = remark_on_altering(exam.name, exam.altered_arguments)
    # An answer that fits two mistakes with different shares gets neither here. A TA may give one.
    alike = [] if exam.passed else wrong_answers_like(exam.trials, exam.spec)
    is_doubted = bool(exam.doubt) or len({wrong.earns for wrong in alike}) > 1
    return Judgement(found, exam.scores, picture_of(exam), remark, is_doubted)


def foretells_points(spec: Spec) -> bool:
    """Says whether the self-check runs the very checks that the grader runs."""
    return all(check.drawn for check in spec.checks)


def symbol_for(finding: Finding) -> str:
    """Returns the symbol that stands before a finding's name."""
    if finding.name == NOT_ATTEMPTED:
        return "○"
    if finding.name in (UNDECIDED, WAS_RIGHT):
        return "?"
    return "✗"


def points_text(earned: float, points: float) -> str:
    """Returns text such as "1.5 of 2 points"."""
    return f"{earned:g} of {counted(points, 'point')}"


def score_row(score: CheckScore, check: CheckSpec) -> list[str]:
    """Returns the symbol, the title and the points of one check."""
    if not check.drawn:
        return ["?", f"{score.title} (tried in grading only)", f"{score.points:g}"]
    points = f"{round(score.earned, 2):g}\u00a0/\u00a0{round(score.points, 2):g}"
    if score.skipped_because:
        return ["–", f"{score.title}. {score.skipped_because}", points]
    if score.halved_because:
        return ["½", f"{score.title}. {score.halved_because}", points]
    symbol = "✓" if score.earned == score.points else "✗"
    return [symbol, score.title, points]


def score_table(judgement: Judgement, spec: Spec) -> Output:
    """Returns a row for each check, and then what the answer will earn in grading."""
    scores = judgement.scores
    rows = [score_row(score, check) for score, check in zip(scores, spec.checks, strict=False)]
    pieces = []
    if len(rows) > 1:
        pieces.append(paragraph("Each check tries a few inputs of its own:"))
    pieces.append(table(rows))
    if scores and foretells_points(spec):
        earns = "earns at least" if judgement.may_earn_more else "earns"
        points = points_text(total(scores), spec.points)
        pieces.append(paragraph(f"In grading this {earns} {points}."))
    return stacked(pieces)


def sentences_for_right(judgement: Judgement, spec: Spec, needs_other_version: bool) -> list[str]:
    """Returns what is said about a right answer. Some of the sentences may be empty."""
    if needs_other_version:
        return [OTHER_VERSION]
    sentences = [spec.praise, judgement.remark]
    if not foretells_points(spec):
        sentences.append(ONLY_EXAMPLES)
    return sentences


def message_for(judgement: Judgement, spec: Spec, needs_other_version: bool = False) -> Output:
    """Returns the box that a student sees below a self-check.

    `needs_other_version` says that the answer is right only for another version of a library.
    """
    finding = judgement.finding
    picture = judgement.picture or Output("", "")
    points = score_table(judgement, spec)
    if finding is None:
        sentences = sentences_for_right(judgement, spec, needs_other_version)
        pieces = [*map(paragraph, sentences), picture, points]
        return box(GREEN, f"✓ Exercise {spec.key}: right", pieces)

    pieces = [paragraph(text) for text in finding.advice.split("\n\n")]
    if finding.name == NOT_ATTEMPTED:
        return box(GREY, f"○ Exercise {spec.key}: not attempted", pieces)
    pieces += [listing(finding.line), picture, listing(finding.evidence), points]
    if finding.reread:
        pieces.append(paragraph(f"Section to reread: “{finding.reread}”."))
    symbol = symbol_for(finding)
    colour = GREY if symbol == "?" else ORANGE
    return box(colour, f"{symbol} Exercise {spec.key}: {finding.name}", pieces)
