"""Provides a notebook's `check`, which says whether an answer is right, and if not, why.

A *spec* is an exercise as the self-check knows it: its inputs and right results, without the code
of the right answer. This module adds what only a running notebook shows, such as a cell that failed
to run or an earlier answer that is wrong. `judgement` lays out the messages.
"""

import os
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from course.encoding import CellNotRun, from_trusted_text
from course.exercises.earlier_answers import WrongEarlierAnswer, judgement_while_waiting
from course.exercises.evidence.unfinished import did_not_run, given_code_changed, is_attempted
from course.exercises.examination import examining
from course.exercises.finding import Finding
from course.exercises.judgement import (
    WAS_RIGHT,
    Judgement,
    foretells_points,
    judgement_of,
    message_for,
    points_text,
    symbol_for,
)
from course.exercises.output import GREEN, GREY, Output, box, folded, paragraph, stacked, table
from course.exercises.quiet import quiet
from course.exercises.running_notebook import (
    cells_run,
    is_rewritten,
    notebook_dependencies,
    notebook_variables,
    show_each_warning_once,
)
from course.exercises.scoring import total
from course.exercises.spec import Spec, StoredSpec
from course.exercises.trial import names_called
from course.text.names import Dependencies

IN_NOTEBOOK: Any = object()  # stands for the answer that the notebook has under the exercise's name
NOT_COUNTED = "Only exercises with a self-check are counted here, so written answers are not."
CHANGED_SINCE = (
    "`{name}` passed, and has not been written anew since. A cell that ran afterwards has changed "
    "it, or something that it uses. Grading runs the cells from the top, so a change further down "
    "costs nothing. To see what grading will see, restart and run the cells as far as this one."
)


def display(output: Output) -> None:
    """Shows the output below the running cell."""
    from IPython.display import display  # the grader's workers load this module, but never IPython

    display(output)


def fail_validation(message: str) -> None:
    """Raises AssertionError under `nbgrader validate`, which only notices a cell that raises."""
    if os.environ.get("NBGRADER_VALIDATING"):
        raise AssertionError(message) from None


def summary_row(key: str, judgement: Judgement, spec: Spec) -> list[str]:
    """Returns the symbol, the title, the state and the points of one exercise."""
    if judgement.finding:
        symbol = symbol_for(judgement.finding)
        state = judgement.finding.name
    else:
        symbol = "✓"
        state = "right" if foretells_points(spec) else "right on the examples"
    is_known = foretells_points(spec) and judgement.scores and not judgement.may_earn_more
    earned = f"{total(judgement.scores):g}" if is_known else "?"
    return [symbol, f"Exercise {key}", state, f"{earned}\u00a0/\u00a0{spec.points:g}"]


def why_it_may_earn_more(key: str, judgement: Judgement) -> str:
    """Says why grading may give an exercise more than the summary counts. It may be empty."""
    start = f"Exercise {key} may earn more in grading"
    if judgement.waits_for:
        return f"{start}, which judges it with a right `{judgement.waits_for}`."
    if judgement.is_doubted:
        return f"{start}, where a person decides."
    if not judgement.scores:
        return f"{start}. Its own self-check says why it cannot tell."
    return ""


def summary_of(judgements: dict[str, Judgement], specs: dict[str, Spec]) -> Output:
    """Returns the box that sums up a notebook's exercises. Both dicts go by the exercise's key."""
    rows = []
    notes = []
    earned = 0.0
    possible = 0.0
    for key, judgement in judgements.items():
        spec = specs[key]
        rows.append(summary_row(key, judgement, spec))
        if foretells_points(spec):
            earned += total(judgement.scores)
            possible += spec.points
            notes.append(why_it_may_earn_more(key, judgement))

    headline = "Code exercises"
    if possible and any(notes):
        headline += f": at least {points_text(earned, possible)}"
    elif possible:
        headline += f": {points_text(earned, possible)}"
    notes.append(NOT_COUNTED)
    are_all_right = all(judgement.finding is None for judgement in judgements.values())
    colour = GREEN if are_all_right else GREY
    return box(colour, headline, [table(rows), *map(paragraph, notes)])


class SelfCheck:
    """Checks an answer and shows what it sees, as in `check("2.5a", ridge)`.

    An exercise is known by its key, or by its answer's name. Without an answer, the notebook's is
    taken. A self-check that is made with an `earlier` one has that one's exercises too.
    """

    quiet = staticmethod(quiet)

    def __init__(
        self, specs: Mapping[str, Spec | StoredSpec], earlier: "SelfCheck | None" = None
    ) -> None:
        self._specs: dict[str, Spec | StoredSpec] = {}
        self._cells_run_when_right: dict[str, int] = {}  # by the key of each answer that passed
        known = dict(earlier._specs) if earlier else {}
        known.update(specs)
        for key in sorted(known, key=lambda key: known[key].position):
            self._specs[key] = known[key]
        show_each_warning_once()  # given cells call an answer many times

    def add(self, spec: Spec) -> None:
        """Adds an exercise whose cell has just run in a source notebook."""
        self._specs[spec.key] = spec

    def _key_for(self, key_or_name: str) -> str | None:
        """Returns the key of the exercise that has this key or this answer, if there is one."""
        if key_or_name in self._specs:
            return key_or_name
        for key, spec in self._specs.items():
            if spec.name == key_or_name:
                return key
        return None

    def _spec(self, key: str) -> Spec:
        """Returns an exercise's spec, which is decoded now if it is stored as text."""
        spec = self._specs[self._key_for(key) or key]
        return from_trusted_text(spec.text) if isinstance(spec, StoredSpec) else spec

    def _spec_or_notice(self, key: str) -> Spec | None:
        """Returns an exercise's spec. If that needs a cell that has not run, it says so instead."""
        try:
            return self._spec(key)
        except CellNotRun as error:
            display(box(GREY, f"○ Exercise {key}: a cell is not run", [paragraph(str(error))]))
            fail_validation(f"Exercise {key}: {error}")
            return None

    def __call__(self, key: str, answer: Any = IN_NOTEBOOK) -> None:
        """Shows whether the answer is right, and if not, why."""
        spec = self._spec_or_notice(key)
        if spec is None:
            return
        if answer is IN_NOTEBOOK:
            answer = notebook_variables().get(spec.name)
        judgement = self.judge(key, answer)
        finding = judgement.finding
        needs_other_version = False
        if finding is None and spec.calling.compatibility:
            needs_other_version = not self.is_right(key, answer)
        display(message_for(judgement, spec, needs_other_version))
        if finding:
            fail_validation(f"Exercise {key}: {finding.name}. {finding.advice}")

    def judge(self, key: str, answer: Any) -> Judgement:
        """Returns what the self-check finds, without showing it."""
        spec = self._spec(key)
        if cell_failed := did_not_run(answer, spec.name, cells_run()):
            return Judgement(cell_failed)
        with examining(answer, spec) as exam:
            if changed := given_code_changed(exam):
                return Judgement(changed)
            is_from_notebook = bool(cells_run()) and answer is notebook_variables().get(spec.name)
            if exam.passed:
                if is_from_notebook:
                    self._cells_run_when_right[spec.key] = len(cells_run())
                return judgement_of(exam)

            # The fault may lie outside this answer: in an earlier one, or in a later cell.
            own = judgement_of(exam)
            if is_attempted(exam):
                dependencies = notebook_dependencies()
                earlier = self._wrong_earlier_answers(spec, dependencies)
                if waiting := judgement_while_waiting(earlier, own, exam, dependencies):
                    return waiting
            if is_from_notebook and self._was_right(spec):
                return Judgement(Finding(WAS_RIGHT, CHANGED_SINCE.format(name=spec.name)))
            return own

    def _was_right(self, spec: Spec) -> bool:
        """Says whether the answer has passed, so that only later cells can have changed it."""
        since = self._cells_run_when_right.get(spec.key)
        return since is not None and not is_rewritten(spec.name, since)

    def _wrong_earlier_answers(
        self, later: Spec, dependencies: Dependencies
    ) -> list[WrongEarlierAnswer]:
        """Returns the earlier exercises whose answers this one may use, and which are wrong."""
        used = dependencies.behind(names_called(later.calling)) - {later.name}
        wrong = []
        for key, stored in self._specs.items():
            if key == later.key:
                break
            if stored.name not in used:
                continue
            spec = self._spec(key)
            if self._was_right(spec):
                continue
            answer = notebook_variables().get(spec.name)
            with examining(answer, spec) as exam:
                if not exam.passed:
                    has_failed_to_run = bool(did_not_run(answer, spec.name, cells_run()))
                    wrong.append(WrongEarlierAnswer(spec, has_failed_to_run or is_attempted(exam)))
        return wrong

    def is_right(self, key: str, answer: Any = IN_NOTEBOOK) -> bool:
        """Says whether the answer passes the checks, with the libraries as they are installed."""
        if self._key_for(key) is None:  # the instructor has taken that exercise out
            return False
        try:
            spec = self._spec(key)
        except CellNotRun:  # the exercise's own self-check says so
            return False
        if answer is IN_NOTEBOOK:
            answer = notebook_variables().get(spec.name)
        as_installed = replace(spec, calling=replace(spec.calling, compatibility=None))
        with examining(answer, as_installed) as exam:
            return exam.passed

    def hints(self, key: str) -> None:
        """Shows hints that open one at a time, from a nudge to nearly the answer."""
        spec = self._spec_or_notice(key) if self._key_for(key) else None
        if spec is None:
            return
        sections = []
        for number, hint in enumerate(spec.hints, start=1):
            sections.append(folded(f"Hint {number} of {len(spec.hints)}", paragraph(hint)))
        display(stacked(sections))

    def summary(self) -> None:
        """Shows the state and points of every exercise that has a self-check."""
        specs = {}
        for key in self._specs:
            spec = self._spec_or_notice(key)
            if spec is None:
                return
            specs[key] = spec
        notebook = sys._getframe(1).f_globals
        judgements = {key: self.judge(key, notebook.get(spec.name)) for key, spec in specs.items()}
        display(summary_of(judgements, specs))
