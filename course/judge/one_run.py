"""Judging a notebook whose tests are all declared exercises in one process, and not in two.

Every cell runs, and every mistake is named, before the process is given a hidden input. The hidden
calls come last, each with the names that the notebook had at its test. By then an object behind
those names may have been altered, so the calls only count if they earn what the self-check earned
at the test itself. Otherwise they are made again, in a fresh process and at their proper places.
"""

from collections.abc import Mapping
from contextlib import closing, suppress

from course.exercises.grading import HiddenRun
from course.judge.declared import DeclaredTest, PublicReply
from course.judge.judged import Judged
from course.rebuild.notebook import Step
from course.run.launcher import Launcher
from course.run.process import Stopped
from course.run.session import Session

SECONDS_OF_PATIENCE = 1.5  # a hang has to be waited out again, in the run that decides on it
Runs = dict[Step, HiddenRun]


class Unusual(Exception):
    """Only separate runs can settle this notebook."""


class OneRunJudge:
    """`seconds` is the course's limit. Each method raises Stopped if the process does not last."""

    def __init__(
        self,
        steps: list[Step],
        tests: Mapping[Step, DeclaredTest],
        session: Session,
        seconds: float,
    ) -> None:
        self.steps, self.tests, self.session, self.seconds = steps, tests, session, seconds
        self.judged = Judged(seconds=session.seconds)
        self.replies: dict[Step, PublicReply | None] = {}  # None where the self-check was skipped

    def _collect_words(self) -> None:
        session, cells = self.session, tuple(step.cell for step in self.steps if step.cell)
        for step in self.steps:
            if step.runs:
                self.judged.outputs[step] = session.run(step, watched=step.is_students)
            elif test := self.tests.get(step):
                session.request(session.running(), "save_names", test.cell.name)
                self.replies[step] = test.self_check(session, cells, self.seconds, may_skip=True)
        self.judged.missing_modules = set(session.missing_modules)

    def _self_checks_can_vouch(self) -> bool:
        """Not if one was skipped, or failed after edited code had had the run of the notebook."""
        edits_have_run = False
        for reply in self.replies.values():
            if reply is None or (reply.finding and edits_have_run):
                return False
            edits_have_run |= reply.tried_edits
        return True

    def _hidden_run(self, step: Step) -> HiddenRun:
        run = self.tests[step].hidden_run(self.session, self.seconds)
        self.session.seconds[step] = self.session.running().seconds_used
        return run

    def _calls_at_the_end(self) -> Runs | None:
        """None unless each earns what its self-check did."""
        runs, session = {}, self.session
        for step, reply in self.replies.items():
            session.request(session.running(), "restore_names", self.tests[step].cell.name)
            runs[step] = self._hidden_run(step)
            if not reply or [check.earned for check in runs[step].score()] != reply.earned:
                return None
        return runs

    def _calls_in_place(self) -> Runs:
        self.session.start_over()
        runs = {}
        for step in self.steps:
            if step in self.tests:
                runs[step] = self._hidden_run(step)
            elif step.runs and len(runs) < len(self.tests):
                self.session.run(step)
        return runs

    def judge(self) -> Judged:
        """Raises Unusual where staff would have to be told something, or words are lacking."""
        self._collect_words()
        runs = self._calls_at_the_end() if self._self_checks_can_vouch() else None
        runs = runs or self._calls_in_place()
        if self.session.notes or self.session.refused or any(run.stopped for run in runs.values()):
            raise Unusual
        for step, test in self.tests.items():
            report, reply = runs[step].report_if_clearly_right(), self.replies[step]
            if reply and not report:
                report = runs[step].report(reply.earned, reply.finding, reply.first_example)
            if not report:
                raise Unusual
            name = test.cell.name
            self.judged.verdicts[name], self.judged.errors[name] = test.verdict(report), ""
        return self.judged


def judged_in_one_run(
    steps: list[Step], tests: Mapping[Step, DeclaredTest], launcher: Launcher
) -> Judged | None:
    """None if the notebook needs separate runs. `tests` must be all the tests among `steps`."""
    seconds = launcher.limits.seconds
    hasty = launcher.limits.model_copy(update={"seconds": min(seconds, SECONDS_OF_PATIENCE)})
    session = Session(launcher.with_limits(hasty), gives_up=True)
    with closing(session), suppress(Unusual, Stopped):
        return OneRunJudge(steps, tests, session, seconds).judge()
    return None
