"""Running ordinary tests in the student's process, as Jupyter would.

They run on the model answers too. What those do as well is never held against a student.
"""

import filecmp
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ValidationError

from course.judge.plan import Plan
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.run.launcher import Launcher
from course.run.process import Raised, Stopped
from course.run.session import Guarding, Session


class Ending(BaseModel):
    """What the student's process says of a test. Without `finished`, it earns nothing."""

    finished: bool = False
    truth: bool | None = None  # the last line's value, if it is True or False
    number: float | None = None  # the same, if it is a number
    is_python_number: bool = False
    complained: bool = False  # the test, or a checker that it called, wrote to stderr
    line: int = 0  # where the test raised
    in_answer: bool = False  # whether the exception came out of the student's cells
    signs: list[tuple[str, str]] = []  # see `Guard.take_signs`


@dataclass(frozen=True)
class Outcome:
    """How one test cell went."""

    ending: Ending = field(default_factory=Ending)
    error: Raised | None = None
    stopped: Stopped | None = None
    changed_files: frozenset[str] = frozenset()

    @property
    def finished(self) -> bool:
        """Whether the test ran to its end without an error."""
        return self.ending.finished and not self.error


def changed_files(cell: Cell, session: Session) -> frozenset[str]:
    """The instructor's modules, and files that the test names, that are no longer as given."""
    launcher, scratch = session.launcher, Path(session.running().scratch.name)
    changed = set()
    for name, given in launcher.side_files.items():
        path, is_module = scratch / name, name.endswith(".py")
        if name in launcher.student_files or not (is_module or path.name in cell.source):
            continue
        hidden = is_module and (path.with_suffix("") / "__init__.py").exists()
        if hidden or not path.is_file() or not filecmp.cmp(given, path, shallow=False):
            changed.add(name)
    return frozenset(changed)


def run_beside(step: Step, session: Session) -> Outcome:
    """Runs a test cell in the session's process."""
    reply = session.test(step)
    if isinstance(reply, Stopped):
        return Outcome(stopped=reply)
    try:
        ending = Ending.model_validate(reply.value)
    except ValidationError:
        ending = Ending()
    changed = changed_files(step.cell, session) if step.cell and ending.finished else frozenset()
    return Outcome(ending, next(iter(reply.errors), None), None, changed)


def run_all(steps: Sequence[Step], plan: Plan, session: Session) -> dict[str, Outcome]:
    """Runs the cells and ordinary tests among `steps`, and gives the outcomes by cell name."""
    outcomes = {}
    for step in steps:
        if step.runs:
            session.run(step)
        elif step.cell and step.is_test and step.cell.name not in plan.outside:
            outcomes[step.cell.name] = run_beside(step, session)
    return outcomes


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
