"""Judging one rebuilt notebook."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from course.judge.beside import ModelAnswers, model_answers, run_beside
from course.judge.declared import Pending, declared_test
from course.judge.outside import Names, verdict_outside
from course.judge.plan import make_plan
from course.judge.points import BrokenTest, plain_verdict, verdict_beside
from course.judge.second_opinion import Pass, second_opinion
from course.model.files import valid_text
from course.model.notebook import Cell, Role
from course.rebuild.notebook import Rebuilt, Step
from course.records import NOT_ATTEMPTED, MistakeFound, Note, Output, Verdict
from course.run.launcher import Launcher
from course.run.refusals import OTHER_VERSION
from course.run.seeding import seed_random
from course.run.session import Session
from course.text.syntax import bound_names, needed_names

SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
LONGEST_DEED = 200


@dataclass
class Judged:
    """What came of running a notebook. Tests are known by their cells' names."""

    outputs: dict[Step, Output] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)  # what ended a test cell; for staff
    broken: dict[str, str] = field(default_factory=dict)  # test cells that gave no verdict
    notes: list[Note] = field(default_factory=list)
    missing_modules: set[str] = field(default_factory=set)
    seconds: dict[Step, float] = field(default_factory=dict)


def up_to_last(steps: list[Step], wanted: list[Step]) -> list[Step]:
    """The steps as far as the last of the `wanted`."""
    return steps[: steps.index(wanted[-1]) + 1] if wanted else []


class NotebookJudge:
    """Fills `judged` for one notebook: call the public methods in their order here."""

    def __init__(self, steps: list[Step], session: Session, model: ModelAnswers) -> None:
        self.steps, self.session, self.model = steps, session, model
        self.cells = tuple(step.cell for step in steps if step.cell)
        self.judged = Judged(
            notes=session.notes, missing_modules=session.missing_modules, seconds=session.seconds
        )
        self.names = Names()
        self.passes: list[Pass] = []
        self.pending: dict[Step, Pending] = {}  # declared tests that are still to be explained
        self.refused: dict[Step, list[str]] = {}

    def _try_declared(self, step: Step, cell: Cell) -> bool:
        """Makes the hidden calls of a declared exercise. False if the cell is another test."""
        try:
            test = declared_test(cell)
        except (Exception, SystemExit) as error:  # the author's modules may raise anything
            raise BrokenTest(repr(error)) from error
        if test is None:
            return False
        if test.has_more:
            verdict, cause = verdict_outside(step, cell, self.names, self.session, to_end=False)
            if verdict.mistake:
                self.judged.verdicts[cell.name], self.judged.errors[cell.name] = verdict, cause
                return True
        wrong = [pending.test.exercise for pending in self.pending.values()]
        earlier = {exercise.hidden.name: exercise.key for exercise in wrong}
        earlier.pop(test.exercise.hidden.name, None)
        pending = test.try_hidden(self.session, self.model, earlier)
        self.judged.errors[cell.name] = ""
        if process := self.session.process:
            self.session.seconds[step] = process.seconds_used
        if verdict_now := pending.verdict_if_clearly_right():
            self.judged.verdicts[cell.name] = verdict_now
        else:
            self.pending[step] = pending
        return True

    def _test(self, step: Step, cell: Cell) -> None:
        if cell.name not in self.model.plan.outside:
            outcome = run_beside(step, self.session)
            verdict, cause = verdict_beside(cell, outcome, self.model)
            if verdict.score:
                self.passes.append(Pass(step, cell, outcome, verdict.score))
        elif self._try_declared(step, cell):
            return
        else:
            verdict, cause = verdict_outside(step, cell, self.names, self.session)
        self.judged.verdicts[cell.name], self.judged.errors[cell.name] = verdict, cause

    def run_tests(self) -> None:
        """The run in which the student's code meets hidden inputs. None of its output is kept."""
        outside = self.model.plan.outside
        seed_random()
        for step in up_to_last(self.steps, [step for step in self.steps if step.is_test]):
            cell = step.cell
            if step.runs:
                self.session.run(step)
            elif cell and step.is_test:
                try:
                    self._test(step, cell)
                except BrokenTest as fault:
                    self.judged.broken[cell.name] = str(fault)
            if outside and cell and (step.runs or step.is_test) and cell.name not in outside:
                self.names.pass_by(cell)
            self.refused[step], self.session.refused = self.session.refused, []
        self.session.start_over()
        # A name that the code made up could spell a hidden input.
        text = "\n".join(s.cell.source if s.cell and s.is_test else s.source for s in self.steps)
        missing = self.session.missing_modules
        missing -= {module for module in missing if module.partition(".")[0] not in text}

    def question_passes(self) -> None:
        """Flags the passes that a second opinion doubts, and takes back those that it disproves."""
        for doubt in second_opinion(self.steps, self.passes, self.session, self.model):
            cell, outcome = doubt.cell, "passed, and keeps its points for now"
            if doubt.points < self.judged.verdicts[cell.name].score:
                self.judged.verdicts[cell.name] = plain_verdict(cell, doubt.points)
                outcome = "passed, but that was not counted"
            text = f"{cell.exercise}: the test '{cell.name}' {outcome}. {doubt.reason}"
            self.judged.notes.append(Note(kind="doubt", text=text, cell=cell.name))

    def _later_cells_need(self, step: Step, cell: Cell) -> bool:
        """Whether they use a name from the visible part of this test, which did not hang."""
        if cell.name in self.model.plan.outside or step in self.session.stops:
            return False
        later = (other for other in self.steps[self.steps.index(step) :] if other.runs)
        return any(bound_names(step.source) & needed_names(other.source) for other in later)

    def collect_outputs(self) -> None:
        """Outputs and explanations come from a run of their own, which sees no hidden input."""
        steps, session = self.steps, self.session
        showing = {s for s in steps if s.runs and s.is_students and s not in session.silent}
        for step in up_to_last(steps, [s for s in steps if s in showing or s in self.pending]):
            if step.runs:
                self.judged.outputs[step] = session.run(step, watched=step.is_students)
            elif pending := self.pending.get(step):
                self.judged.verdicts[pending.test.cell.name] = pending.explain(session, self.cells)
            elif step.cell and step.is_test and self._later_cells_need(step, step.cell):
                session.run(Step(step.source, True, replace(step.cell, role=Role.GIVEN)))

    def name_syntax_errors(self) -> None:
        """To a test, a cell that could not be read looks like a name that was never defined."""
        unread: dict[str, set[str]] = defaultdict(set)  # the names, by exercise
        for step, output in self.judged.outputs.items():
            if step.cell and step.cell.is_answer and output.error.startswith(SYNTAX_ERRORS):
                unread[step.cell.exercise] |= bound_names(step.cell.source)
        advice = "Python could not read your cell, so none of it ran. Its error names the line."
        for cell in self.cells:
            verdict = self.judged.verdicts.get(cell.name)
            if verdict and verdict.mistake and needed_names(cell.source) & unread[cell.exercise]:
                verdict.mistake = MistakeFound(name="Syntax error", advice=advice)

    def name_refusals(self) -> None:
        """Flags a test that lost points after the student's code was not let do something."""
        by_student: list[str] = []
        by_course: list[str] = []  # the model answers pass in spite of these, or nothing is graded
        for step, deeds in self.refused.items():
            if not (step.cell and step.is_test):
                if step.is_students:
                    by_student += deeds
                else:
                    by_course += deeds
                continue
            cell, verdict = step.cell, self.judged.verdicts.get(step.cell.name)
            if not (verdict and verdict.mistake) or verdict.mistake.name == NOT_ATTEMPTED:
                continue
            causes = deeds[:1] or by_student[-1:] or by_course[-1:]  # the nearest to the test
            if not causes:
                continue
            cause = f"the code tried to {valid_text(causes[0][:LONGEST_DEED])}"
            self.judged.errors[cell.name] += f"; {cause}, and the grader did not allow it"
            if verdict.score < cell.points and (deeds or by_student):
                text = f"{cell.exercise}: points were lost after {cause}."
                if not causes[0].startswith(OTHER_VERSION):
                    text += " The grader forbids that."
                self.judged.notes.append(Note(kind="doubt", text=text, cell=cell.name))


def judge_notebook(
    rebuilt: Rebuilt, launcher: Launcher, model_files: Mapping[str, Path] | None = None
) -> Judged:
    """Runs the notebook and its tests. Raises RuntimeError if something else killed a process.

    `model_files` are to the model answers what the launcher's `student_files` are to the student.
    """
    cells = tuple(step.cell for step in rebuilt.steps if step.cell and (step.runs or step.is_test))
    plan = make_plan(cells, launcher.root, frozenset(launcher.side_files))
    model = model_answers(rebuilt.steps, plan, launcher.with_files(model_files or {}))
    with closing(Session(launcher)) as session:
        judge = NotebookJudge(rebuilt.steps, session, model)
        judge.run_tests()
        judge.question_passes()
        judge.collect_outputs()
    session.check_undisturbed()
    judge.name_syntax_errors()
    judge.name_refusals()
    return judge.judged
