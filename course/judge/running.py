"""Runs a notebook's cells and tests in order, for a student or for the model answers."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from course.judge.declared import BrokenDeclaration, DeclaredTest, TriedCases, declared_test
from course.judge.in_grader import TestNames, run_in_grader
from course.judge.in_student import run_in_student
from course.judge.outcome import Outcome
from course.judge.plan import Plan
from course.judge.scoring import Score, score_test
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.run.launcher import Launcher
from course.run.messages import Obstacle
from course.run.seeding import seed_random
from course.run.session import Guarding, Session


class TestRun:
    """Runs a notebook's cells and tests once, as soon as it is made, and keeps the outcomes.

    The code meets the hidden inputs here, so none of its output is kept.

    Tests are known by their cells' names. Under a guard, only those that run in the student's
    process are run, since no others can be tampered with.
    """

    def __init__(self, steps: Sequence[Step], plan: Plan, session: Session) -> None:
        self.plan = plan
        self.session = session
        self.names = TestNames()
        self.outcomes: dict[str, Outcome] = {}
        self.unexplained: dict[str, TriedCases] = {}  # declared exercises not clearly right
        self.broken: dict[str, str] = {}  # why a test has no outcome
        self.obstacles: dict[Step, list[Obstacle]] = {}
        seed_random()
        for step in steps:
            self._run(step)
            self.obstacles[step] = session.take_obstacles()

    def _run(self, step: Step) -> None:
        """Runs one step, wherever the plan says that it belongs."""
        cell = step.cell
        if cell and cell.name in self.plan.in_grader:
            if not self.session.guarding:
                self._test_in_grader(step, cell)
            return
        if step.runs:
            self.session.run(step)
        elif cell and step.is_test:
            self.outcomes[cell.name] = run_in_student(step, cell, self.session)
        else:
            return
        if cell and self.plan.in_grader:
            self.names.note_cell(cell)

    def _test_in_grader(self, step: Step, cell: Cell) -> None:
        """Runs a test that is judged in this process, and notes its outcome or why it has none."""
        try:
            test = declared_test(cell)
        except BrokenDeclaration as fault:
            self.broken[cell.name] = str(fault)
            return
        if test:
            self.outcomes[cell.name] = self._try_declared(step, test)
        else:
            self.outcomes[cell.name] = run_in_grader(step, cell, self.names, self.session)

    def _try_declared(self, step: Step, test: DeclaredTest) -> Outcome:
        """Tries the answer on the hidden inputs, after any other statements of its test cell."""
        if test.has_other_statements:
            before = run_in_grader(step, test.cell, self.names, self.session, with_last_line=False)
            if not before.finished:
                return before
        hidden = test.try_cases(self.session, test.exercise.hidden)
        if self.session.process:
            self.session.seconds[step] = self.session.process.seconds_used
        if not hidden.calls.is_clearly_right:
            self.unexplained[test.cell.name] = hidden
        return Outcome(report=hidden.calls.report(), stopped=hidden.stopped)


class ModelAnswers:
    """Runs one notebook's model answers, for comparison with a student's outcomes.

    Each run is made when it is first needed, in a process of its own.

    `launcher` must carry the model's own files, and no student's.
    """

    def __init__(self, steps: Sequence[Step], plan: Plan, launcher: Launcher) -> None:
        self.plan = plan
        self.launcher = launcher
        self.steps = []
        for step in steps:
            if step.cell and step.cell.is_answer:
                self.steps.append(replace(step, source=step.cell.source))
            elif step.cell:
                self.steps.append(step)

    def _outcomes(self, guarding: Guarding | None) -> dict[str, Outcome]:
        """Runs the tests, and returns their outcomes. Raises RuntimeError for a killed process."""
        with closing(Session(self.launcher, guarding=guarding)) as session:
            outcomes = TestRun(self.steps, self.plan, session).outcomes
        session.check_undisturbed()
        return outcomes

    @cached_property
    def unguarded(self) -> dict[str, Outcome]:
        """Returns the outcomes of a plain run, as in Jupyter."""
        return self._outcomes(None)

    @cached_property
    def guarded(self) -> dict[str, Outcome]:
        """Returns the outcomes under a guard that forbids nothing, and only notes its signs."""
        return self._outcomes(Guarding(sorted(self.plan.packages), None, self.plan.directions))

    def score(self, cell: Cell, outcome: Outcome) -> Score:
        """Returns what a student's outcome of this test is worth."""
        return score_test(cell, outcome, lambda: self.unguarded[cell.name])


KNOWN_MODELS: dict[tuple[Path, tuple[Cell, ...]], ModelAnswers] = {}


def model_answers(steps: Sequence[Step], plan: Plan, launcher: Launcher) -> ModelAnswers:
    """Returns the model answers to the notebook of these steps. All students share them."""
    key = launcher.workspace, tuple(step.cell for step in steps if step.cell)
    if key not in KNOWN_MODELS:
        KNOWN_MODELS[key] = ModelAnswers(steps, plan, launcher)
    return KNOWN_MODELS[key]
