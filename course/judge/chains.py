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
from course.exercises.grading import Calls, Report, named_by_numbers
from course.exercises.remote import CallResult
from course.exercises.scoring import all_passed
from course.exercises.trial import names_called
from course.exercises.wrong_answers import are_same_parts
from course.judge.declared import DeclaredTest, TriedCases
from course.judge.outcome import Outcome
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.run.session import Session
from course.text.names import DEFINITIONS, Dependencies, bindings, globals_read, names_altered
from course.text.syntax import bound_names, needed_names, statements

# Runs a model answer in globals of its own, which also get the student's other names.
RUN_AS_MODEL = """\
_model_names = globals().setdefault("_model_names", {{}})
_model_names.update({{name: value for name, value in globals().items() if name not in {kept!r}}})
exec({source!r}, _model_names)"""
# Copies names that a given cell has bound anew into those globals.
SHOW_TO_MODEL = "_model_names.update({{n: v for n, v in globals().items() if n in {names!r}}})"


@dataclass(frozen=True)
class EarlierAnswer:
    """Describes an answer further up the notebook, which the model answer may have to replace."""

    test: DeclaredTest
    is_attempted: bool


def dependencies_in(sources: Sequence[str]) -> Dependencies:
    """Returns what each name rests on, after cells with these texts have run."""
    return Dependencies(statement for source in sources for statement in statements(source))


class Replacement:
    """Puts the model's answers in place of some wrong ones, in the `steps` above a test.

    The model's statements have globals of their own, so that its helpers and imports do not meet
    the student's. Only the `wrong` names are handed over.
    """

    def __init__(self, steps: Sequence[Step], wrong: set[str], judged: str) -> None:
        self.wrong = wrong
        self.judged = judged
        model = dependencies_in([step.cell.source for step in steps if step.cell])
        self.needed = model.behind(wrong)
        self.imported = model.imported
        self.bound_by_model: set[str] = set()
        self.replaced: set[str] = set()
        self.steps = []
        for step in steps:
            if step.is_students:
                self.steps.append(self._in_place_of(step))
            else:
                self.steps.append(self._shown_to_model(step))

    def _changes(self, statement: ast.stmt, names: set[str]) -> bool:
        """Says whether a statement binds or alters one of these names, and not the judged one."""
        changed = set(bindings([statement])) | (names_altered(statement) - self.imported)
        return bool(changed & names) and self.judged not in changed

    def _models_code(self, cell: Cell) -> tuple[list[str], set[str]]:
        """Returns the lines that run what is needed of a model cell, and the wrong names in it."""
        needed = [one for one in statements(cell.source) if self._changes(one, self.needed)]
        if not needed:
            return [], set()
        handed_over = set()
        for name in self.wrong:
            if any(self._changes(statement, {name}) for statement in needed):
                handed_over.add(name)
        source = "\n".join(map(ast.unparse, needed))
        lines = [RUN_AS_MODEL.format(kept=sorted(self.bound_by_model), source=source)]
        lines += [f"{name} = _model_names[{name!r}]" for name in sorted(handed_over)]
        self.bound_by_model.update(bindings(needed))
        return lines, handed_over

    def _starts_afresh(self, statement: ast.stmt) -> bool:
        """Says whether the student makes a replaced answer anew, as with a copy of its cell."""
        bound = set(bindings([statement]))
        builds_on_it = bound & globals_read(statement) and not isinstance(statement, DEFINITIONS)
        return bool(bound) and bound <= self.replaced and not builds_on_it

    def _shown_to_model(self, given: Step) -> Step:
        """Returns a given step so that the model's code sees each name that it binds anew."""
        if not (self.bound_by_model and given.is_code and bound_names(given.source) & self.needed):
            return given
        lines = []
        for statement in statements(given.source):
            lines.append(ast.unparse(statement))
            if names := sorted(self.needed.intersection(bindings([statement]))):
                lines.append(SHOW_TO_MODEL.format(names=names))
        return replace(given, source="\n".join(lines))

    def _in_place_of(self, step: Step) -> Step:
        """Returns one of the student's steps as it is to run. Most stay as they are."""
        model_lines, handed_over = self._models_code(step.cell) if step.cell else ([], set())
        lines: list[str] = []
        is_changed = bool(model_lines)
        for statement in statements(step.source):
            if self._changes(statement, handed_over):
                lines += model_lines  # where the first of the statements that it replaces stood
                model_lines = []
            elif self._starts_afresh(statement):
                is_changed = True
            else:
                lines.append(ast.unparse(statement))
        self.replaced |= handed_over
        return replace(step, source="\n".join(model_lines + lines)) if is_changed else step


def on_its_own_merits(
    test: DeclaredTest, hidden: TriedCases, public: TriedCases, earlier: str
) -> Report:
    """Returns the report on calls that were made with the model's `earlier` answer."""
    report = hidden.calls.report([score.earned for score in public.calls.scores()])
    if all_passed(report.checks):
        return report
    named = named_by_numbers(public.calls, test.exercise.spec)
    named = named or Finding(UNRECOGNISED, "")
    advice = (
        f"`{test.name}` was tried with a right `{earlier}` in place of yours, and is still not "
        f"right. Once `{earlier}` is right, the self-check can tell you more."
    )
    advice = f"{named.advice}\n\n{advice}".strip()
    report.mistake = Finding(named.name, advice, named.reread or test.exercise.reread)
    return report


@dataclass(frozen=True)
class Retry:
    """Holds what an answer did with the model's answers in place of earlier ones."""

    report: Report
    hidden: Calls
    public: Calls | None = None  # None if the hidden calls left no doubt that it is right

    def changes_nothing(self, own: Outcome, own_hidden: Calls) -> bool:
        """Says whether the points and every result are as with the student's earlier answers."""
        if not self.public or not own.report or self.report.earned != own.report.earned:
            return False
        own_public = own.self_check.calls if own.self_check else []
        if not has_results(self.hidden, own_hidden.results.calls):
            return False
        return self.hidden.results.was_stopped or has_results(self.public, own_public)


def has_results(calls: Calls, others: Sequence[CallResult]) -> bool:
    """Says whether the calls gave these results and kinds of error, as far as those go."""
    for call, other in zip(calls.results.calls, others, strict=False):
        if call.error_name != other.error_name:
            return False
        if len(call.parts or ()) != len(other.parts or ()):  # the self-check's may be forged
            return False
        if not are_same_parts(call.parts, other.parts, calls.spec.tolerance):
            return False
    return True


@dataclass(frozen=True)
class Chain:
    """Holds an answer that has lost points, the steps above its test, and the answers to blame."""

    test: DeclaredTest
    steps: Sequence[Step]
    earlier_answers: Sequence[EarlierAnswer]

    def _built_on(self) -> list[EarlierAnswer]:
        """Returns those of the earlier answers that this answer's code can lead to."""
        test = self.test
        called = [*needed_names(test.answer), *names_called(test.exercise.hidden.calling)]
        used = dependencies_in([step.source for step in self.steps]).behind(called)
        return [one for one in self.earlier_answers if one.test.name in used - {test.name}]

    def _retry(self, earlier: Sequence[EarlierAnswer], first_session: Session) -> Retry | None:
        """Runs the steps and the test in a new process, with the model's answers for these.

        It returns None if one of them is in a module, and so cannot be replaced.
        """
        test = self.test
        names = [one.test.name for one in earlier]
        # The model's answers may in turn build on others.
        attempted = {one.test.name for one in self.earlier_answers if one.is_attempted}
        replacement = Replacement(self.steps, attempted.union(names) - {test.name}, test.name)
        if not replacement.replaced.issuperset(names):
            return None
        with closing(first_session.again()) as session:
            for step in replacement.steps:
                session.run(step)
            hidden = test.try_cases(session, test.exercise.hidden)
            if hidden.calls.is_clearly_right:
                return Retry(hidden.calls.report(), hidden.calls)
            public = hidden if hidden.was_cut_short else test.try_cases(session, test.exercise.spec)
        session.check_undisturbed()
        return Retry(on_its_own_merits(test, hidden, public, names[0]), hidden.calls, public.calls)

    def outcome_with_quick_answers(self, own: Outcome, session: Session) -> Outcome:
        """Returns full marks for an answer that ran out of time only inside earlier answers.

        Any other keeps its `own` outcome.
        """
        built_on = self._built_on()
        retry = self._retry(built_on, session) if built_on else None
        if retry and all_passed(retry.report.checks):
            return Outcome(report=retry.report, used_models=True)
        return own

    def outcome(self, own: Outcome, own_calls: TriedCases, session: Session) -> Outcome:
        """Returns the outcome that counts, given the one with the student's own earlier answers.

        1. If the earlier answers make no difference, the `own` outcome stands.
        2. If they cannot be replaced for points, it stands too, but the student is told to mend
           them first. That is so if none was attempted, or if the exercise is strict.
        3. If the answer could not be run with the model's answers, a person is asked.
        4. Otherwise the better of the two scores counts.
        """
        assert own.report
        test = self.test
        built_on = self._built_on()
        attempted = [one for one in built_on if one.is_attempted]
        can_gain_points = bool(attempted) and not test.exercise.strict
        if not built_on or (own_calls.was_cut_short and not can_gain_points):
            return own
        retry = self._retry(built_on, session)
        if retry and retry.changes_nothing(own, own_calls.calls):
            return own  # the fault is its own, and the self-check's words fit it

        blaming_earlier = own
        if own.report.mistake and not own_calls.was_cut_short:
            earlier = built_on[0].test
            finding = builds_on(test.name, earlier.name, earlier.exercise.key)
            blaming_earlier = replace(own, report=replace(own.report, mistake=finding))
        if not can_gain_points:
            return blaming_earlier

        has_unattempted = len(attempted) < len(built_on)
        if has_unattempted:  # for the points, those stay as they are
            retry = self._retry(attempted, session)
        if retry is None or (retry.hidden.any_raised and not own_calls.calls.any_raised):
            doubt = (
                f"the answer uses `{attempted[0].test.name}`, which is wrong, and could not be "
                "tried with the right one. It may deserve more points"
            )
            return replace(blaming_earlier, doubt=doubt)
        is_still_waiting = has_unattempted and not retry.report.earned
        if is_still_waiting:
            return blaming_earlier
        if retry.report.earned < own.report.earned:  # mending the earlier answer would not help
            return replace(own, report=replace(own.report, mistake=retry.report.mistake))
        return Outcome(report=retry.report, used_models=True)
