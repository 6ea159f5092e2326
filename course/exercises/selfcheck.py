"""The `check` object of a notebook: tells a student whether an answer is right, and if not, why."""

import ast
import contextlib
import os
import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from course.encoding import from_trusted_text
from course.exercises.diagnosis import diagnose
from course.exercises.evidence.unfinished import did_not_run, given_code_changed, is_attempted
from course.exercises.examination import Examination, examining
from course.exercises.finding import (
    NOT_ATTEMPTED,
    TOO_LONG,
    UNDECIDED,
    Finding,
    builds_on,
    remark_on_altering,
)
from course.exercises.output import (
    BLANK,
    RIGHT,
    WRONG,
    Shown,
    box,
    folded,
    listing,
    paragraph,
    picture,
    stacked,
    table,
)
from course.exercises.quiet import quiet
from course.exercises.repeated_warnings import show_each_warning_once
from course.exercises.scoring import CheckScore, total
from course.exercises.spec import Spec, StoredSpec
from course.exercises.trial import names_called
from course.exercises.wording import counted
from course.text.names import DEFINITIONS, IMPORTS, Dependencies, bindings, globals_read

IN_NOTEBOOK: Any = object()
ONLY_EXAMPLES = "It passes every example here. Grading tries it on other data too."
OTHER_VERSION = (
    "It earns its points, but it is written for another version of a library than the one "
    "installed here. The cells below cannot use it until you change that."
)
NOT_COUNTED = "Only exercises with a self-check are counted here, so written answers are not."
WAS_RIGHT = "It was right before other cells ran"
CHANGED_SINCE = (
    "`{name}` passed, and has not been written anew since. A cell that ran afterwards has changed "
    "it, or something that it uses. Grading runs the cells from the top, so a change further down "
    "costs nothing. To see what grading will see, restart and run the cells as far as this one."
)
ON_ITS_OWN = "Grading judges this exercise on its own, so that mistake costs you points only once."


def display(shown: Shown) -> None:
    """Shows it below the cell."""
    from IPython.display import display  # the grader's workers use this module, and never this

    display(shown)


@dataclass
class Judgement:
    """What the self-check has found. There are no `scores` if it cannot tell the points."""

    finding: Finding | None
    scores: list[CheckScore] = field(default_factory=list)
    picture: Shown | None = None
    remark: str = ""  # on something that costs no points
    is_doubted: bool = False  # then a person may give more points
    waits_for: str = ""  # the name of an earlier answer that it uses, and that is not right


@dataclass(frozen=True)
class WrongEarlier:
    """An earlier exercise whose answer is used by the one that is checked, and is not right."""

    spec: Spec
    is_attempted: bool


def picture_of(exam: Examination) -> Shown | None:
    """The exercise's picture of what the answer did, if it has one and can draw it."""
    if exam.spec.picture and not any(trial.stopped for trial in exam.trials):
        with contextlib.suppress(Exception):  # the answer may have given anything
            return picture(exam.spec.picture(exam.watched, *exam.spec.cases[exam.shown]))
    return None


def foretells_points(spec: Spec) -> bool:
    """Whether the self-check runs the very checks that the grader runs."""
    return all(check.drawn for check in spec.checks)


def sign_for(finding: Finding) -> str:
    """Returns the symbol that stands before a finding's name."""
    return {NOT_ATTEMPTED: "○", UNDECIDED: "?", WAS_RIGHT: "?"}.get(finding.name, "✗")


def points_text(earned: float, points: float) -> str:
    """As in "1.5 of 2 points"."""
    return f"{earned:g} of {counted(points, 'point')}"


def score_table(judgement: Judgement, spec: Spec) -> Shown:
    """A sign, a title and the points for each check, and then their sum."""
    scores = judgement.scores
    rows = []
    for score, check in zip(scores, spec.checks, strict=False):
        points = f"{round(score.earned, 2):g}\u00a0/\u00a0{round(score.points, 2):g}"
        if not check.drawn:
            rows.append(("?", f"{score.title} (tried in grading only)", f"{score.points:g}"))
        elif score.skipped_because:
            rows.append(("–", f"{score.title}. {score.skipped_because}", points))
        else:
            rows.append(("✓" if score.earned == score.points else "✗", score.title, points))
    pieces = [
        paragraph("Each check tries a few inputs of its own:" if len(rows) > 1 else ""),
        table(rows),
    ]
    if scores and foretells_points(spec):
        earns = "earns at least" if judgement.is_doubted else "earns"
        points = points_text(total(scores), spec.points)
        pieces.append(paragraph(f"In grading this {earns} {points}."))
    return stacked(pieces)


def summary_row(key: str, judgement: Judgement, spec: Spec) -> list[str]:
    """Returns the sign, the title, the state and the points of one exercise."""
    sign = "✓"
    state = "right" if foretells_points(spec) else "right on the examples"
    if judgement.finding:
        sign = sign_for(judgement.finding)
        state = judgement.finding.name
    is_known = foretells_points(spec) and judgement.scores and not judgement.is_doubted
    earned = f"{total(judgement.scores):g}" if is_known else "?"
    return [sign, f"Exercise {key}", state, f"{earned}\u00a0/\u00a0{spec.points:g}"]


def why_more(key: str, judgement: Judgement) -> str:
    """Says why grading may give an exercise more than the summary counts. It may be empty."""
    may = f"Exercise {key} may earn more in grading"
    if judgement.waits_for:
        return f"{may}, which judges it with a right `{judgement.waits_for}`."
    if judgement.is_doubted:
        return f"{may}, where a person decides."
    return "" if judgement.scores else f"{may}. Its own self-check says why it cannot tell."


def cells_run() -> list[str]:
    """The text of each cell that has been run in this notebook, as Python."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    return list(shell.history_manager.input_hist_parsed) if shell else []


def statements_in(cell: str) -> list[ast.stmt]:
    """Returns a cell's top-level statements, with those under a magic such as `%%time`."""
    statements = []
    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        statements = ast.parse(cell).body
    match statements:
        case [
            ast.Expr(ast.Call(ast.Attribute(_, "run_cell_magic"), [*_, ast.Constant(str(body))]))
        ]:
            return statements_in(body)
    return statements


def statements_run(start: int = 0) -> list[ast.stmt]:
    """Returns the top-level statements of the cells that have been run, from this one on."""
    return [statement for cell in cells_run()[start:] for statement in statements_in(cell)]


def is_rewritten(name: str, since: int) -> bool:
    """Says whether an answer, or code that it calls, was made anew after so many cells had run."""
    used = Dependencies(statements_run()).behind([name])
    for statement in statements_run(since):
        bound = set(bindings([statement]))
        if isinstance(statement, DEFINITIONS + IMPORTS) and bound & used:
            return True
        if name in bound and name not in globals_read(statement):
            return True
    return False


def notebook_names() -> dict[str, Any]:
    """Returns the variables of the notebook. Outside one there are none."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    return shell.user_ns if shell else {}


def waiting_for(earlier: list[WrongEarlier], exam: Examination) -> Judgement:
    """Sends the student back to an earlier exercise, and says what grading will do."""
    finding = builds_on(exam.name, earlier[0].spec.name, earlier[0].spec.key)
    attempted = [one.is_attempted for one in earlier]
    if exam.spec.strict or not any(attempted):
        return Judgement(finding, exam.scores)
    if all(attempted):
        finding = replace(finding, advice=f"{finding.advice}\n\n{ON_ITS_OWN}")
    return Judgement(finding, waits_for=earlier[attempted.index(True)].spec.name)


def judgement_of(exam: Examination) -> Judgement:
    """Returns what is found in an answer that is judged on its own."""
    found = diagnose(exam)
    if found and found.name == TOO_LONG:  # the grader waits longer
        return Judgement(found)
    remark = remark_on_altering(exam.name, exam.altered_arguments)
    return Judgement(found, exam.scores, picture_of(exam), remark, bool(exam.doubt))


def message_for(judgement: Judgement, spec: Spec, needs_other_version: bool = False) -> Shown:
    """Returns the box that a student sees."""
    finding = judgement.finding
    drawing = judgement.picture or Shown("", "")
    points = score_table(judgement, spec)
    if finding is None:
        words = [spec.praise, judgement.remark, "" if foretells_points(spec) else ONLY_EXAMPLES]
        if needs_other_version:
            words = [OTHER_VERSION]
        pieces = [*map(paragraph, words), drawing, points]
        return box(RIGHT, f"✓ Exercise {spec.key}: right", pieces)
    pieces = list(map(paragraph, finding.advice.split("\n\n")))
    if finding.name == NOT_ATTEMPTED:
        return box(BLANK, f"○ Exercise {spec.key}: not attempted", pieces)
    pieces += [listing(finding.line), drawing, listing(finding.evidence), points]
    pieces += [paragraph(finding.reread and f"Section to reread: “{finding.reread}”.")]
    colour = BLANK if sign_for(finding) == "?" else WRONG
    return box(colour, f"{sign_for(finding)} Exercise {spec.key}: {finding.name}", pieces)


class SelfCheck:
    """`check("2.5a", ridge)` runs an exercise's checks on an answer and says what it sees.

    An exercise is known by its key, or by its answer's name. Without an answer, the notebook's is
    taken. A self-check that is made with an `earlier` one has that one's exercises too.
    """

    quiet = staticmethod(quiet)

    def __init__(
        self, specs: Mapping[str, Spec | StoredSpec], earlier: "SelfCheck | None" = None
    ) -> None:
        self._specs: dict[str, Spec | StoredSpec] = {}
        self._right_after: dict[str, int] = {}  # by key: how many cells had run when it passed
        known = {**(earlier._specs if earlier else {}), **specs}
        for key in sorted(known, key=lambda key: known[key].position):
            self._specs[key] = known[key]
        show_each_warning_once()  # given cells call an answer many times

    def add(self, spec: Spec) -> None:
        """Adds an exercise whose cell has just run in a source notebook."""
        self._specs[spec.key] = spec

    def _key_for(self, key_or_name: str) -> str | None:
        if key_or_name in self._specs:
            return key_or_name
        return next((key for key, one in self._specs.items() if one.name == key_or_name), None)

    def _spec(self, key: str) -> Spec:
        spec = self._specs[self._key_for(key) or key]
        return from_trusted_text(spec.text) if isinstance(spec, StoredSpec) else spec

    def __call__(self, key: str, answer: Any = IN_NOTEBOOK) -> None:
        spec = self._spec(key)
        if answer is IN_NOTEBOOK:
            answer = notebook_names().get(spec.name)
        judgement = self.judge(key, answer)
        finding = judgement.finding
        may_need_other_version = spec.calling.compatibility and finding is None
        needs_other_version = bool(may_need_other_version) and not self.is_right(key, answer)
        display(message_for(judgement, spec, needs_other_version))
        # `nbgrader validate` only notices a cell that raises.
        if finding and os.environ.get("NBGRADER_VALIDATING"):
            raise AssertionError(f"Exercise {key}: {finding.name}. {finding.advice}")

    def judge(self, key: str, answer: Any) -> Judgement:
        """What the self-check finds, without showing it."""
        spec = self._spec(key)
        if stale := did_not_run(answer, spec.name, cells_run()):
            return Judgement(stale)
        with examining(answer, spec) as exam:
            if changed := given_code_changed(exam):
                return Judgement(changed)
            is_the_notebooks = bool(cells_run()) and answer is notebook_names().get(spec.name)
            if exam.passed and is_the_notebooks:
                self._right_after[spec.key] = len(cells_run())
            if not exam.passed and is_attempted(exam) and (earlier := self._wrong_earlier(spec)):
                return waiting_for(earlier, exam)
            if not exam.passed and is_the_notebooks and self._was_right(spec):
                return Judgement(Finding(WAS_RIGHT, CHANGED_SINCE.format(name=spec.name)))
            return judgement_of(exam)

    def _was_right(self, spec: Spec) -> bool:
        """Says whether the answer has passed, so that only later cells can have changed it."""
        since = self._right_after.get(spec.key)
        return since is not None and not is_rewritten(spec.name, since)

    def _wrong_earlier(self, later: Spec) -> list[WrongEarlier]:
        """Returns the earlier exercises whose answers this one uses, and which are not right."""
        used = Dependencies(statements_run()).behind(names_called(later.calling)) - {later.name}
        wrong = []
        for key, stored in self._specs.items():
            if key == later.key:
                break
            if stored.name not in used:
                continue
            spec = self._spec(key)
            if self._was_right(spec):
                continue
            answer = notebook_names().get(spec.name)
            with examining(answer, spec) as earlier:
                if not earlier.passed:
                    has_failed_to_run = bool(did_not_run(answer, spec.name, cells_run()))
                    wrong.append(WrongEarlier(spec, has_failed_to_run or is_attempted(earlier)))
        return wrong

    def is_right(self, key: str, answer: Any = IN_NOTEBOOK) -> bool:
        """Whether the answer passes the checks, with the libraries as they are installed."""
        if self._key_for(key) is None:  # the instructor has taken that exercise out
            return False
        spec = self._spec(key)
        if answer is IN_NOTEBOOK:
            answer = notebook_names().get(spec.name)
        as_installed = replace(spec, calling=replace(spec.calling, compatibility=None))
        with examining(answer, as_installed) as exam:
            return exam.passed

    def hints(self, key: str) -> None:
        """Shows hints that open one at a time, from a nudge to nearly the answer."""
        hints = self._spec(key).hints if self._key_for(key) else []
        numbered = enumerate(map(paragraph, hints), start=1)
        display(stacked([folded(f"Hint {n} of {len(hints)}", hint) for n, hint in numbered]))

    def summary(self) -> None:
        """Shows the state and points of every exercise that has a self-check."""
        notebook = sys._getframe(1).f_globals
        rows = []
        earned = possible = 0.0
        notes = []
        for key in self._specs:
            spec = self._spec(key)
            judgement = self.judge(key, notebook.get(spec.name))
            rows.append(summary_row(key, judgement, spec))
            if foretells_points(spec):
                earned += total(judgement.scores)
                possible += spec.points
                notes.append(why_more(key, judgement))
        headline = "Code exercises"
        if possible:
            headline += f": {'at least ' if any(notes) else ''}{points_text(earned, possible)}"
        notes.append(NOT_COUNTED)
        colour = RIGHT if all(row[0] == "✓" for row in rows) else BLANK
        display(box(colour, headline, [table(rows), *map(paragraph, notes)]))
