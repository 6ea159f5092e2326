"""Judges one rebuilt notebook: it runs the tests, scores them, and collects what reports show.

A *step* is one cell of the rebuilt notebook, and a *session* runs steps in a student's process. An
*obstacle* is something that the code tried which may work at home but fails in the grader, such as
using the network.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from course.exercises.finding import SYNTAX_ERROR
from course.exercises.scoring import all_passed
from course.judge.behaviour import WrongCalls, ordinary_behaviour
from course.judge.blanks import PLACEHOLDER, mistake_of_attempt
from course.judge.chains import Chain, EarlierAnswer
from course.judge.declared import declared_test, explain
from course.judge.outcome import Outcome
from course.judge.plan import make_plan
from course.judge.running import ModelAnswers, TestRun, model_answers
from course.judge.scoring import plain_verdict
from course.judge.second_opinion import Pass, second_opinion
from course.model.files import valid_text
from course.model.notebook import Cell, Role
from course.model.recorder import Observed
from course.rebuild.notebook import Rebuilt, Step
from course.records import NOT_ATTEMPTED, Behaviour, MistakeFound, Note, Output, Verdict
from course.run.launcher import Launcher
from course.run.messages import Obstacle
from course.run.session import Session
from course.text.syntax import bound_names, needed_names

SYNTAX_ERROR_KINDS = ("SyntaxError", "IndentationError", "TabError")
LONGEST_ATTEMPT = 250


@dataclass
class Judged:
    """Holds all that came of running a notebook. Each test goes by its cell's name."""

    outputs: dict[Step, Output] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    behaviours: dict[str, Behaviour] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)  # what ended a test cell; for staff
    broken: dict[str, str] = field(default_factory=dict)  # why a test cell gave no verdict
    notes: list[Note] = field(default_factory=list)
    missing_modules: set[str] = field(default_factory=set)
    observed: Observed = field(default_factory=Observed)
    seconds: dict[Step, float] = field(default_factory=dict)


def up_to_last(steps: list[Step], wanted: list[Step]) -> list[Step]:
    """Returns the steps as far as the last of the `wanted`."""
    return steps[: steps.index(wanted[-1]) + 1] if wanted else []


def loses_points(outcome: Outcome) -> bool:
    """Says whether this is the outcome of a declared exercise that is not fully right."""
    return outcome.report is not None and not all_passed(outcome.report.checks)


class NotebookJudge:
    """Judges one notebook, which it runs as many times as that takes."""

    def __init__(self, rebuilt: Rebuilt, session: Session, model: ModelAnswers) -> None:
        steps = rebuilt.steps
        self.rebuilt = rebuilt
        self.steps = steps
        self.session = session
        self.model = model
        self.cells = tuple(step.cell for step in steps if step.cell)
        self.tests = {step: step.cell for step in steps if step.cell and step.is_test}
        self.judged = Judged(
            notes=session.notes,
            missing_modules=session.missing_modules,
            observed=session.observed,
            seconds=session.seconds,
        )
        self.attempted: set[str] = set()  # the tests whose answers the self-check saw work in

    def judge(self) -> Judged:
        """Runs the tests, then the notebook without them, and then whatever needs a second look."""
        run = TestRun(up_to_last(self.steps, list(self.tests)), self.model.plan, self.session)
        self.session.start_over()
        self._forget_made_up_modules()
        self._run_without_hidden_inputs(run)
        self.session.close()
        self._judge_chains(run)
        self._score(run)
        self._apply_second_opinion(run)
        self._correct_false_blanks(run)
        self._name_syntax_errors()
        self._name_obstacles(run)
        self._describe_wrong_answers(run)
        return self.judged

    def _add_doubt(self, cell: Cell, sentence: str) -> None:
        """Adds a note that asks a person to confirm the cell's score."""
        text = f"{cell.exercise}: {sentence}"
        self.judged.notes.append(Note(kind="doubt", text=text, cell=cell.name))

    def _forget_made_up_modules(self) -> None:
        """Forgets each module that the code asked for but no cell names.

        Notes quote these names, and code could leak a hidden input by importing a module named so.
        """
        sources = [step.source for step in self.steps]
        sources += [cell.source for cell in self.tests.values()]
        text = "\n".join(sources)
        for modules in (self.session.missing_modules, self.session.observed.looked_for):
            modules -= {module for module in modules if module.partition(".")[0] not in text}

    def _harmless_part_of(self, step: Step) -> Step | None:
        """Returns the part of a step that may run where no hidden input may be seen, if any.

        The visible part of a test runs if a later cell uses a name from it, and it did not hang.
        """
        if step.runs:
            return step
        cell = self.tests.get(step)
        if cell is None or cell.name in self.model.plan.in_grader or step in self.session.stops:
            return None
        for later in self.steps[self.steps.index(step) :]:
            if later.runs and bound_names(step.source) & needed_names(later.source):
                return Step(step.source, is_code=True, cell=replace(cell, role=Role.GIVEN))
        return None

    def _run_without_hidden_inputs(self, run: TestRun) -> None:
        """Runs the notebook again, for its outputs and for the self-checks of wrong answers.

        A report may quote these, because this process sees no hidden input.
        """
        wanted = []
        for step in self.steps:
            may_show_something = step.runs and step.is_students and step not in self.session.silent
            if may_show_something or (step.cell and step.cell.name in run.unexplained):
                wanted.append(step)
        for step in up_to_last(self.steps, wanted):
            if step.runs:
                self.judged.outputs[step] = self.session.run(step, with_pictures=step.is_students)
            elif step.cell and step.cell.name in run.unexplained:
                self._explain(step.cell, run)
            elif visible_part := self._harmless_part_of(step):
                self.session.run(visible_part)

    def _explain(self, cell: Cell, run: TestRun) -> None:
        """Adds the self-check's findings to the outcome of this test's declared exercise."""
        test = declared_test(cell)
        assert test
        explained = explain(test, run.unexplained[cell.name], self.session, self.cells)
        run.outcomes[cell.name] = explained.outcome
        if explained.is_attempted or test.name in self._names_with_errors():
            self.attempted.add(cell.name)

    def _names_with_errors(self) -> set[str]:
        """Returns the names in those answer cells that ended in an error of the student's."""
        names: set[str] = set()
        for step, output in self.judged.outputs.items():
            is_error = output.error and not output.error.startswith(PLACEHOLDER)
            if step.cell and step.cell.is_answer and is_error:
                names |= bound_names(step.cell.source)
        return names

    def _judge_chains(self, run: TestRun) -> None:
        """Gives each attempted answer that builds on a wrong one the outcome that it deserves."""
        wrong: list[EarlierAnswer] = []
        attempted: list[EarlierAnswer] = []  # the right ones too, since any may be slow
        for step, cell in self.tests.items():
            outcome = run.outcomes.get(cell.name)
            test = declared_test(cell) if outcome and outcome.report else None
            if not (outcome and test):
                continue
            calls = run.unexplained.get(cell.name)
            is_attempted = calls is None or cell.name in self.attempted
            if calls and is_attempted and loses_points(outcome):
                above = map(self._harmless_part_of, self.steps[: self.steps.index(step)])
                steps = list(filter(None, above))
                if wrong:
                    outcome = Chain(test, steps, wrong).outcome(outcome, calls, self.session)
                if calls.was_cut_short and loses_points(outcome) and not test.exercise.strict:
                    chain = Chain(test, steps, attempted)
                    outcome = chain.outcome_with_quick_answers(outcome, self.session)
                run.outcomes[cell.name] = outcome
            if loses_points(outcome):
                wrong.append(EarlierAnswer(test, is_attempted))
            if is_attempted:
                attempted.append(EarlierAnswer(test, is_attempted))

    def _score(self, run: TestRun) -> None:
        """Turns each test's outcome into a verdict, and adds a doubt about any uncertain loss."""
        self.judged.broken = run.broken
        for cell in self.tests.values():
            if cell.name in run.broken:
                continue
            score = self.model.score(cell, run.outcomes[cell.name])
            self.judged.verdicts[cell.name] = score.verdict
            self.judged.errors[cell.name] = score.cause
            if score.doubt and score.verdict.falls_short_of(cell.points):
                self._add_doubt(cell, f"{score.doubt}.")

    def _apply_second_opinion(self, run: TestRun) -> None:
        """Adds a doubt about each suspicious pass, and takes back any that is proven unfair."""
        verdicts = self.judged.verdicts
        passes = []
        for step, cell in self.tests.items():
            if cell.name not in self.model.plan.in_grader and verdicts[cell.name].score:
                passes.append(Pass(step, cell, run.outcomes[cell.name], verdicts[cell.name].score))
        for suspicion in second_opinion(self.steps, passes, self.session, self.model):
            cell = suspicion.cell
            consequence = "and keeps its points for now"
            if suspicion.points < verdicts[cell.name].score:
                verdicts[cell.name] = plain_verdict(cell, suspicion.points)
                consequence = "but that was not counted"
            self._add_doubt(
                cell, f"the test '{cell.name}' passed, {consequence}. {suspicion.reason}"
            )

    def _correct_false_blanks(self, run: TestRun) -> None:
        """Replaces "Not attempted" by the true cause, where the student has written an answer."""
        for cell in self.tests.values():
            verdict = self.judged.verdicts.get(cell.name)
            if verdict and verdict.mistake and verdict.mistake.name == NOT_ATTEMPTED:
                is_declared = run.outcomes[cell.name].report is not None
                mistake = mistake_of_attempt(cell, is_declared, self.rebuilt, self.judged.outputs)
                verdict.mistake = mistake or verdict.mistake

    def _name_syntax_errors(self) -> None:
        """Tells the student of the syntax error, if a test needs a name from a cell with one."""
        undefined: dict[str, set[str]] = defaultdict(set)  # the names, by exercise
        for step, output in self.judged.outputs.items():
            if step.cell and step.cell.is_answer and output.error.startswith(SYNTAX_ERROR_KINDS):
                undefined[step.cell.exercise] |= bound_names(step.cell.source)
        advice = "Python could not read your cell, so none of it ran. Its error names the line."
        for cell in self.tests.values():
            verdict = self.judged.verdicts.get(cell.name)
            needed = {cell.declares.name} if cell.declares else needed_names(cell.source)
            if verdict and verdict.mistake and undefined[cell.exercise].intersection(needed):
                verdict.mistake = MistakeFound(name=SYNTAX_ERROR, advice=advice)

    def _name_obstacles(self, run: TestRun) -> None:
        """Names, for each test that failed, the obstacle that is likeliest to be the cause.

        That is the first one in the test itself, or else the last in the student's cells above, or
        else the last in ours.
        """
        of_student: list[Obstacle] = []
        of_course: list[Obstacle] = []  # the model answers pass in spite of these
        for step, obstacles in run.obstacles.items():
            if step not in self.tests:
                if step.is_students:
                    of_student.extend(obstacles)
                else:
                    of_course.extend(obstacles)
            elif obstacles:
                self._name_obstacle(self.tests[step], obstacles[0], is_students=True)
            elif of_student:
                self._name_obstacle(self.tests[step], of_student[-1], is_students=True)
            elif of_course:
                self._name_obstacle(self.tests[step], of_course[-1], is_students=False)

    def _name_obstacle(self, cell: Cell, obstacle: Obstacle, is_students: bool) -> None:
        """Adds the obstacle to a failed test's error, and a doubt if the student's code met it."""
        verdict = self.judged.verdicts.get(cell.name)
        if not (verdict and verdict.mistake) or verdict.mistake.name == NOT_ATTEMPTED:
            return
        cause = f"the code tried to {valid_text(obstacle.attempt[:LONGEST_ATTEMPT])}."
        if obstacle.is_forbidden:
            cause += " The grader forbids that."
        self.judged.errors[cell.name] += f"; {cause.removesuffix('.')}"
        if is_students and verdict.falls_short_of(cell.points):
            self._add_doubt(cell, f"points were lost after {cause}")

    def _describe_wrong_answers(self, run: TestRun) -> None:
        """Notes what each attempted answer did that has lost points."""
        for step, cell in self.tests.items():
            verdict = self.judged.verdicts.get(cell.name)
            if not (verdict and verdict.mistake) or verdict.mistake.name == NOT_ATTEMPTED:
                continue
            outcome = run.outcomes[cell.name]
            code = self._code_tested_by(step)
            test = declared_test(cell) if outcome.report else None
            if test and outcome.report and outcome.report.calls:
                calls = WrongCalls(outcome.report.calls, verdict.mistake, outcome, code)
                with suppress(Exception):  # the results may be forged; the points stand
                    self.judged.behaviours[cell.name] = calls.behaviour(test.exercise.spec)
            else:
                cause = self.judged.errors[cell.name]
                self.judged.behaviours[cell.name] = ordinary_behaviour(cell, outcome, cause, code)

    def _code_tested_by(self, test: Step) -> str:
        """Returns the student's code under the test's heading, or else all of it that is above."""
        assert test.cell
        steps_above = self.steps[: self.steps.index(test)]
        above = [step for step in steps_above if step.is_students and step.is_code]
        own = [step for step in above if step.cell and step.cell.exercise == test.cell.exercise]
        return "\n".join(step.source for step in own or above)


def judge_notebook(
    rebuilt: Rebuilt,
    launcher: Launcher,
    model_files: Mapping[str, Path] | None = None,
    is_trusted: bool = False,
) -> Judged:
    """Runs the notebook and its tests. Raises RuntimeError if something else killed a process.

    `model_files` are the modules that the model answers run with, in place of the student's own.
    `is_trusted` says that it holds no student's code, so its list of files read is believed.
    """
    cells = tuple(step.cell for step in rebuilt.steps if step.cell and (step.runs or step.is_test))
    plan = make_plan(cells, launcher.root, frozenset(launcher.side_files))
    model = model_answers(rebuilt.steps, plan, launcher.with_files(model_files or {}))
    # Confined code can read only the side files and the libraries.
    records_reads = is_trusted and not launcher.limits.confine
    with closing(Session(launcher, records_reads=records_reads)) as session:
        judged = NotebookJudge(rebuilt, session, model).judge()
    session.check_undisturbed()
    return judged
