"""Judging a notebook whose tests are all declared exercises in one process, and not in two.

Every cell runs, and every mistake is named, before the process is given a hidden input. The hidden
calls come last, each with the names that the notebook had at its test. A later cell may have
altered an object behind those names, so such a call only counts where it agrees with what the
function did at the test itself. On any doubt, the whole run is thrown away.
"""

from collections.abc import Mapping
from contextlib import closing, suppress

from course.judge.declared import DeclaredTest, PublicReply
from course.judge.judged import Judged
from course.rebuild.notebook import Step
from course.records import Verdict
from course.run.launcher import Launcher
from course.run.process import Stopped
from course.run.session import Session

SECONDS_OF_PATIENCE = 1.5  # a hang has to be waited out again, in the run that decides on it


class Doubtful(Exception):
    """Only separate runs can settle this notebook."""


def confirmed(
    test: DeclaredTest, reply: PublicReply | None, session: Session, seconds: float
) -> Verdict:
    """The verdict of the hidden calls. `reply` is None where the self-check was skipped."""
    session.request(session.running(), "restore_names", test.cell.name)
    run = test.hidden_run(session, seconds)
    report = None if reply and reply.finding else run.report_if_clearly_right()
    if reply and not report and [check.earned for check in run.score()] == reply.earned:
        report = run.report(reply.earned, reply.finding, reply.first_example)
    if report is None or run.stopped:
        raise Doubtful
    return test.verdict(report)


def judge(
    steps: list[Step], tests: Mapping[Step, DeclaredTest], session: Session, seconds: float
) -> Judged:
    """Raises Doubtful or Stopped if anything unusual happens. `seconds` is the course's limit."""
    judged, cells = Judged(seconds=session.seconds), tuple(s.cell for s in steps if s.cell)
    replies: dict[Step, PublicReply | None] = {}
    for step in steps:
        if step.runs:
            judged.outputs[step] = session.run(step, watched=step.is_students)
        elif test := tests.get(step):
            session.request(session.running(), "save_names", test.cell.name)
            replies[step] = test.self_check(session, cells, seconds, may_skip=True)
    judged.missing_modules = set(session.missing_modules)
    for step, test in tests.items():
        judged.verdicts[test.cell.name] = confirmed(test, replies[step], session, seconds)
        judged.errors[test.cell.name], session.seconds[step] = "", session.running().seconds_used
    if session.notes or session.refused:
        raise Doubtful
    return judged


def judged_in_one_run(
    steps: list[Step], tests: Mapping[Step, DeclaredTest], launcher: Launcher
) -> Judged | None:
    """None if the notebook needs separate runs. `tests` must be all the tests among `steps`."""
    seconds = launcher.limits.seconds
    hasty = launcher.limits.model_copy(update={"seconds": min(seconds, SECONDS_OF_PATIENCE)})
    session = Session(launcher.with_limits(hasty), gives_up=True)
    with closing(session), suppress(Doubtful, Stopped):
        return judge(steps, tests, session, seconds)
    return None
