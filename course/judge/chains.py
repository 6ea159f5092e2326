"""Judges an answer on its own merits, when it builds on an earlier one that is wrong.

The notebook runs once more, confined, with the model's answer in place of the wrong one. That
process holds a model answer, so only points leave it, and names of mistakes that we have written.
It never holds the model of the answer that is being judged.
"""

import ast
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from course.exercises.finding import UNRECOGNISED, Finding, builds_on
from course.exercises.grading import Report, named_by_numbers
from course.exercises.scoring import all_passed
from course.judge.declared import DeclaredTest, Tried
from course.judge.outcome import Outcome
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.run.session import Session
from course.text.names import DEFINITIONS, Dependencies, bindings, names_altered
from course.text.syntax import bound_names, needed_names, statements


@dataclass(frozen=True)
class WrongAnswer:
    """An answer to a declared exercise that has lost points."""

    test: DeclaredTest
    is_attempted: bool


def dependencies_in(sources: Sequence[str]) -> Dependencies:
    """Returns what each name rests on, after cells with these texts have run."""
    return Dependencies(statement for source in sources for statement in statements(source))


def names_changed_by(statement: ast.stmt, imported: set[str]) -> set[str]:
    """Returns the names that a statement binds, or changes in place."""
    return set(bindings([statement])) | (names_altered(statement) - imported)


class Replacement:
    """Puts the model's answers in place of some wrong ones, in the `steps` above a test."""

    def __init__(self, steps: Sequence[Step], wrong: set[str], judged: str, used: set[str]) -> None:
        self.steps = steps
        self.wrong = wrong
        self.judged = judged
        self.used = used  # by the answer that is judged
        model = dependencies_in([step.cell.source for step in steps if step.cell])
        self.needed = model.behind(wrong)
        self.imported = model.imported

    def names_to_replace(self, cell: Cell) -> set[str]:
        """Returns the names for which this answer cell takes the model's statements.

        Those are the wrong answers, and whatever the model's versions of them need. Outside a wrong
        answer's own cell, nothing is replaced that the student's answer uses itself.
        """
        if bound_names(cell.source) & self.wrong:
            return self.needed - {self.judged}
        return self.needed - self.used

    def merged(self, step: Step, cell: Cell) -> list[ast.stmt]:
        """Returns the student's statements, with the model's where the first replaced one stood."""
        names = self.names_to_replace(cell)
        models = []
        for statement in statements(cell.source):
            changed = names_changed_by(statement, self.imported)
            if changed & names and self.judged not in changed:
                models.append(statement)
        replaced = names & bound_names(cell.source)
        merged: list[ast.stmt] = []
        for statement in statements(step.source):
            changed = names_changed_by(statement, self.imported)
            if changed & replaced and self.judged not in changed:
                merged += models
                models = []
            else:
                merged.append(statement)
        return models + merged

    def is_own_copy(self, statement: ast.stmt, step: Step) -> bool:
        """Says whether the student defines a wrong answer again, outside that answer's cell."""
        is_asked_for = step.cell is not None and bound_names(step.cell.source) & self.wrong
        return (
            isinstance(statement, DEFINITIONS) and statement.name in self.wrong and not is_asked_for
        )

    def in_place_of(self, step: Step) -> Step:
        """Returns the step as it is to run. Most stay as they are."""
        if not step.is_students:
            return step
        theirs = statements(step.source)
        body = self.merged(step, step.cell) if step.cell else theirs
        body = [statement for statement in body if not self.is_own_copy(statement, step)]
        if body == theirs:
            return step
        return replace(step, source="\n".join(map(ast.unparse, body)))


def on_its_own_merits(test: DeclaredTest, hidden: Tried, public: Tried, earlier: str) -> Report:
    """Returns the report on calls that were made with the model's `earlier` answer."""
    report = hidden.calls.report([score.earned for score in public.calls.scores()])
    if all_passed(report.checks):
        return report
    named = named_by_numbers(public.calls.outcomes, test.exercise.spec)
    named = named or Finding(UNRECOGNISED, "")
    advice = (
        f"`{test.name}` was tried with a right `{earlier}` in place of yours, and is still not "
        "right. Mend that one first, and then the self-check can tell you more."
    )
    advice = f"{named.advice}\n\n{advice}".strip()
    report.mistake = Finding(named.name, advice, named.reread or test.exercise.reread)
    return report


def try_with_models(
    test: DeclaredTest, steps: Sequence[Step], first: Session, earlier: str
) -> tuple[Report, bool]:
    """Runs these steps and the test in a new process. Also says whether any call raised."""
    exercise = test.exercise
    with closing(first.again()) as session:
        for step in steps:
            session.run(step)
        hidden = test.try_cases(session, exercise.hidden)
        if hidden.calls.is_clearly_right:
            return hidden.calls.report(), False
        public = hidden if hidden.was_cut_short else test.try_cases(session, exercise.spec)
    session.check_undisturbed()
    return on_its_own_merits(test, hidden, public, earlier), hidden.calls.any_raised


@dataclass(frozen=True)
class Chain:
    """An answer that has lost points, with the steps above its test and the wrong answers there."""

    test: DeclaredTest
    steps: Sequence[Step]
    wrong_earlier: Sequence[WrongAnswer]

    def outcome(self, own: Outcome, own_calls: Tried, session: Session) -> Outcome:
        """Returns the outcome that counts, given the one with the student's own earlier answers."""
        assert own.report
        test = self.test
        sources = [step.source for step in self.steps]
        used = dependencies_in(sources).behind(needed_names(test.answer))
        others = [one for one in self.wrong_earlier if one.test.name != test.name]
        built_on = [one for one in others if one.test.name in used]
        if not built_on:
            return own
        earlier = built_on[0].test
        waiting = builds_on(test.name, earlier.name, earlier.exercise.key)
        if own.report.mistake and not own_calls.was_cut_short:
            own = replace(own, report=replace(own.report, mistake=waiting))
        attempted = [one.test.name for one in built_on if one.is_attempted]
        if test.exercise.strict or not attempted:
            return own

        wrong = {one.test.name for one in others if one.is_attempted}
        replacement = Replacement(self.steps, wrong, test.name, used)
        steps = [replacement.in_place_of(step) for step in self.steps]
        report, has_raised = try_with_models(test, steps, session, attempted[0])
        if has_raised and not own_calls.calls.any_raised:
            doubt = (
                f"the answer uses `{attempted[0]}`, which is wrong, and does not run with the "
                "right one. It may deserve more points"
            )
            return replace(own, doubt=doubt)
        assert own.report
        is_still_waiting = len(attempted) < len(built_on) and not report.earned
        if report.earned < own.report.earned or is_still_waiting:
            return own
        return Outcome(report=report)
