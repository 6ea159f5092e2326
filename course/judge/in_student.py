"""Runs an ordinary test in the student's process, as Jupyter would."""

import filecmp
from pathlib import Path

from course.judge.outcome import Failure, Outcome, built_in_kind, line_of
from course.model.files import valid_text
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.run.process import Stopped
from course.run.session import Session


def changed_files(cell: Cell, session: Session) -> frozenset[str]:
    """Returns those of the instructor's files that the test relies on and the code has changed.

    A test is taken to rely on every module, and on each other file whose name it holds.
    """
    launcher = session.launcher
    scratch = Path(session.running().scratch.name)
    changed = set()
    for name, given in launcher.side_files.items():
        path = scratch / name
        is_module = name.endswith(".py")
        is_relied_on = is_module or path.name in cell.source
        if name in launcher.student_files or not is_relied_on:
            continue
        is_shadowed = is_module and (path.with_suffix("") / "__init__.py").exists()
        if is_shadowed or not path.is_file() or not filecmp.cmp(given, path, shallow=False):
            changed.add(name)
    return frozenset(changed)


def run_in_student(step: Step, cell: Cell, session: Session) -> Outcome:
    """Runs a test cell in the session's process."""
    reply = session.test(step)
    if isinstance(reply, Stopped):
        return Outcome(stopped=reply)
    ending = reply.ending
    signs = tuple(ending.signs)
    if reply.errors:
        error = reply.errors[0]
        failure = Failure(
            kind=built_in_kind(error.kinds),
            text=valid_text(str(error)),
            line=line_of(cell.source, ending.failing_line),
            is_from_answer=ending.failed_in_answer,
        )
        return Outcome(failure=failure, signs=signs)
    if ending.last_value is None:
        return Outcome(signs=signs)
    return Outcome(
        last_value=ending.last_value,
        complained=ending.complained,
        signs=signs,
        changed_files=changed_files(cell, session),
    )
