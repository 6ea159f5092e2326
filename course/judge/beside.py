"""Running ordinary tests in the student's process, as Jupyter would."""

import filecmp
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ValidationError

from course.judge.plan import Plan
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.run.process import Raised
from course.run.session import Session
from course.run.usage import Stopped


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
