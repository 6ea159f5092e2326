"""How the tests go for the model answers. What those do as well is never held against a student."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from course.judge.beside import Outcome, run_all
from course.judge.plan import Plan
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.run.launcher import Launcher
from course.run.session import Guarding, Session


class ModelAnswers:
    """One notebook's model answers. Each run is made when first needed, in a process of its own.

    `launcher` must carry the model's own files, and no student's.
    """

    def __init__(self, steps: Sequence[Step], plan: Plan, launcher: Launcher) -> None:
        self.plan, self.launcher = plan, launcher
        self.steps = [
            replace(step, source=cell.source) if cell.is_answer else step
            for step in steps
            if (cell := step.cell)
        ]

    def run(self, guarding: Guarding | None) -> dict[str, Outcome]:
        """The outcomes by cell name. Raises RuntimeError if the run was disturbed."""
        with closing(Session(self.launcher, guarding=guarding)) as session:
            outcomes = run_all(self.steps, self.plan, session)
        session.check_undisturbed()
        return outcomes

    def session_above(self, cell: Cell) -> Session:
        """A new session, whose process will have run the cells above this one."""
        place = [step.cell for step in self.steps].index(cell)
        return Session(self.launcher, history=[step for step in self.steps[:place] if step.runs])

    @cached_property
    def plain(self) -> dict[str, Outcome]:
        """The outcomes as in Jupyter."""
        return self.run(None)

    @cached_property
    def guarded(self) -> dict[str, Outcome]:
        """The outcomes under a guard that lets everything be, and only takes note."""
        return self.run(Guarding(sorted(self.plan.packages), None, self.plan.directions))


KNOWN: dict[tuple[Path, tuple[Cell, ...]], ModelAnswers] = {}


def model_answers(steps: Sequence[Step], plan: Plan, launcher: Launcher) -> ModelAnswers:
    """The model answers to the notebook that `steps` rebuild, shared by all its submissions."""
    key = launcher.workspace, tuple(step.cell for step in steps if step.cell)
    if key not in KNOWN:
        KNOWN[key] = ModelAnswers(steps, plan, launcher)
    return KNOWN[key]
