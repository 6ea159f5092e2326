"""Describes what a wrong answer did, so that those which did the same can be put together.

That description is a `Behaviour`. Teaching assistants (TAs) see the answers in groups by it, and
may name a group's mistake. The next release *teaches* the name to the self-check, if that can
recognise the mistake. `declared.py` explains *spec*, *case* and *reading*.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from course.exercises.answer_results import AnswerResults, inputs_digest
from course.exercises.comparing import parts_agree
from course.exercises.diagnosis import USUAL_DIGITS, called_with, digits_for, listing_of
from course.exercises.examination import bulk
from course.exercises.finding import (
    NEEDS_UNFINISHED,
    NOT_A_FUNCTION,
    NOT_DEFINED,
    PLACEHOLDER_LEFT,
    SYNTAX_ERROR,
)
from course.exercises.grading import Calls
from course.exercises.reading import Record, Unknown, pieces_of
from course.exercises.selfcheck import foretells_points
from course.exercises.spec import Outcomes, Spec
from course.exercises.wording import written
from course.judge.outcome import Outcome
from course.model.digests import digest
from course.model.files import valid_text
from course.model.named_mistakes import ORDINARY_TEST
from course.model.notebook import Cell
from course.records import Behaviour, MistakeFound

ID_LENGTH = 16
LONGEST_RESULTS = 200_000  # characters; longer ones are alike only if they are exactly the same
LONGEST_EVIDENCE = 3000
# The self-check sees only the kind of an error, and any slip of the hand gives one of these.
VAGUE_ERRORS = {"NameError", "AttributeError", "TypeError"}
# With these mistakes, any TypeError comes from the grader's own call.
NOTHING_TO_CALL = {NOT_DEFINED, NOT_A_FUNCTION, SYNTAX_ERROR}

# These are the reasons why a mistake's name cannot be taught to the self-check.
ONLY_EXAMPLES = "the self-check tries only examples, which say too little"
USED_MODELS = (
    "it has shown only with the model answer in place of a wrong earlier one, and no result of "
    "such a run may reach students. Release again once a student has made it with right earlier "
    "answers, or declare it as a mistake of the exercise"
)
STOPPED = "it runs out of time or memory, or ends Python, which the self-check says by itself"
BANNED = "it has a library do the work, which the self-check says by itself"
RIGHT_RESULTS = "its results are right, and the self-check says by itself what else is wrong"
ONLY_HIDDEN = (
    "only the grader's inputs show it. Add an input that shows it to the exercise's `inputs`, "
    "grade, and release again"
)
UNFINISHED = "the answer is unfinished or missing, which the self-check says by itself"
TOO_LARGE = "its results are too large to store. Give the exercise smaller inputs"
SAYS_TOO_LITTLE = "its results say too little, since many mistakes would give them"


@dataclass(frozen=True)
class DescribedInputs:
    """Describes a spec's inputs, which are the same for all students."""

    spec: Spec  # kept alive, so that no other spec gets its id
    digest: str
    lines: list[str]  # each case's arguments as one line of text
    smallest_first: list[int]  # the numbers of the cases
    texts: frozenset[str]  # each argument, and each of the `lines` that has several


KNOWN_INPUTS: dict[int, DescribedInputs] = {}  # by the spec's id


def in_one_line(values: Sequence[Any], digits: int = USUAL_DIGITS) -> str:
    """Returns some arguments, or the parts of a result, as one line of text."""
    text = ", ".join(written(value, digits) for value in values)
    return re.sub(r"\s*\n\s*", " ", text)  # other spaces may be part of a string


def inputs_of(spec: Spec) -> DescribedInputs:
    """Returns the spec's inputs, which are described only once."""
    if id(spec) not in KNOWN_INPUTS:
        lines = [f"({in_one_line(case)})" for case in spec.cases]
        order = sorted(range(len(spec.cases)), key=lambda case: bulk(spec.cases[case]))
        texts = {line for case, line in zip(spec.cases, lines, strict=True) if len(case) != 1}
        for case in spec.cases:
            texts.update(in_one_line([argument]) for argument in case)
        described = DescribedInputs(spec, inputs_digest(spec), lines, order, frozenset(texts))
        KNOWN_INPUTS[id(spec)] = described
    return KNOWN_INPUTS[id(spec)]


def behaviour_with(cause: list[object], evidence: str, hidden: str = "") -> Behaviour:
    """Returns a new behaviour, whose id is a digest of `cause` and `hidden`.

    `cause` lists what must be equal for two answers to be grouped. `evidence` is for a TA to read,
    and `hidden` has the encoded results on the hidden inputs.
    """
    return Behaviour(
        id=digest([cause, hidden])[:ID_LENGTH],
        cause=digest(cause)[:ID_LENGTH],
        evidence=valid_text(evidence[:LONGEST_EVIDENCE]),
        hidden=hidden if len(hidden) <= LONGEST_RESULTS else "",
    )


def ordinary_behaviour(cell: Cell, outcome: Outcome, error: str, code: str) -> Behaviour:
    """Returns the behaviour in an ordinary test: the line that failed, and the kind of error.

    `error` says in words what ended the test, and `code` is the student's code that it tested.
    """
    if outcome.failure:
        line = outcome.failure.line.strip()
        kind = outcome.failure.kind.__name__
        behaviour = behaviour_with([cell.name, line, kind], f"{kind} at\n  {line}")
    elif outcome.stopped:  # a hang shows nothing of its cause
        behaviour = behaviour_with([cell.name, code], error)
    else:
        behaviour = behaviour_with([cell.source, error], error)
    behaviour.why_not_taught = ORDINARY_TEST
    return behaviour


def has_text(reading: Any) -> bool:
    """Says whether there is any text in a reading, its keys and labels included.

    Text may be the student's own words, such as their name, which a release must not pass on.
    """
    return any(isinstance(piece, str | bytes | Record) for piece in pieces_of(reading))


def gives_nothing(outcomes: Outcomes) -> bool:
    """Says whether no call gave anything but None."""
    return all(part is None for parts in outcomes for part in parts or ())


@dataclass
class WrongCalls:
    """Works out the behaviour of a wrong answer to a declared exercise, from the grader's calls."""

    calls: Calls
    mistake: MistakeFound  # what the student is told
    outcome: Outcome
    code: str  # the student's

    def __post_init__(self) -> None:
        self.spec = self.calls.spec
        self.self_check = self.outcome.self_check
        self.error_names = [trial.error_name for trial in self.calls.trials]
        self.wrong_cases = []
        self.wrong_outcomes: Outcomes = []  # with None for a right one, however that was rounded
        for case, parts in enumerate(self.calls.outcomes):
            is_right = parts_agree(parts, self.spec.right[case], self.spec.tolerance)
            self.wrong_outcomes.append(None if is_right else parts)
            if not is_right:
                self.wrong_cases.append(case)

    @property
    def is_missing(self) -> bool:
        """Says whether there was no function to call, or no value to compare."""
        if self.spec.calling.is_variable:
            was_read = all(parts is not None for parts in self.calls.outcomes)
            return was_read and gives_nothing(self.calls.outcomes)
        return self.mistake.name in NOTHING_TO_CALL

    def evidence(self) -> str:
        """Returns the smallest input that fails, what came back, and what was expected."""
        spec = self.spec
        if self.is_missing:
            return self.mistake.advice
        if not self.wrong_cases:
            return ""
        case = next(one for one in inputs_of(spec).smallest_first if one in self.wrong_cases)
        parts = self.calls.outcomes[case]
        right = spec.right[case]
        digits = digits_for(parts, right)
        lines = called_with(spec, spec.parameters, case)
        if parts is not None:
            lines += ["It gave", *listing_of(parts, spec, digits)]
        elif self.error_names[case]:
            lines += ["It ended with", f"  {self.error_names[case]}"]
        else:
            lines.append("It gave a result of another form")
        lines += ["Expected", *listing_of(right, spec, digits)]
        if len(spec.cases) > 1:
            lines.append(f"It is wrong for {len(self.wrong_cases)} of {len(spec.cases)} inputs.")
        return "\n".join(lines)

    def every_input(self) -> list[str]:
        """Returns a line for each input, so that a TA sees all that a group has in common."""
        inputs = inputs_of(self.spec)
        order = sorted(inputs.smallest_first, key=lambda case: case not in self.wrong_cases)
        if len(order) <= 1 or self.is_missing:  # `evidence` has said all
            return []
        lines = []
        for case in order:
            if case not in self.wrong_cases:
                lines.append(f"✓ {inputs.lines[case]}")
                continue
            parts = self.calls.outcomes[case]
            digits = digits_for(parts, self.spec.right[case])
            gave = in_one_line(parts, digits) if parts else self.error_names[case] or "another form"
            right = in_one_line(self.spec.right[case], digits)
            lines.append(valid_text(f"✗ {inputs.lines[case]} gives {gave}, not {right}"))
        return lines

    @cached_property
    def has_unknown_results(self) -> bool:
        """Says whether a result could not be read, or there are only errors from no known line."""
        calls = self.calls
        if self.is_missing:
            return True
        if any(trial.parts is None and not trial.error_name for trial in calls.trials):
            return True
        if any(isinstance(piece, Unknown) for piece in pieces_of(calls.outcomes)):
            return True
        return gives_nothing(calls.outcomes) and calls.any_raised and not self.mistake.line

    @cached_property
    def cause(self) -> list[object]:
        """Returns all that has to be exactly the same in another answer of the same group."""
        calls = self.calls
        cause: list[object] = [inputs_of(self.spec).digest, self.wrong_cases, self.error_names]
        cause.append(calls.results.is_banned)  # whether it has a library do the work
        # Right results, errors and None say little, so more has to agree in each of those cases.
        if self.spec.forbids_changes and not self.wrong_cases:
            cause.append([trial.changed for trial in calls.trials])
        error_texts = self.self_check.error_texts if self.self_check else []
        if calls.any_raised:
            cause.append(error_texts)
        if gives_nothing(calls.outcomes):
            cause += [self.mistake.name, "".join(self.mistake.line.split())]
            cause.append(self.self_check.printed if self.self_check else "")
        if self.has_unknown_results:  # nothing shows that two such answers have anything in common
            cause.append(self.code)
        return cause

    def public_results(self, public: Spec) -> AnswerResults | None:
        """Returns what the answer gave for all of the self-check's inputs, if that is known."""
        calls = self.self_check.calls if self.self_check else []
        if len(calls) != len(public.cases) or self.calls.results.is_banned:
            return None
        outcomes = [call.parts for call in calls]
        if any(parts is not None and len(parts) != len(public.calling.parts) for parts in outcomes):
            return None
        error_names = [call.error_name for call in calls]
        return AnswerResults(inputs_of(public).digest, public.tolerance, outcomes, error_names)

    def passes_self_check(self, public: Spec) -> bool:
        """Says whether the answer is right on all the inputs that the self-check scores."""
        calls = self.self_check.calls[: public.checked] if self.self_check else []
        pairs = zip(calls, public.right, strict=False)
        return all(parts_agree(call.parts, right, public.tolerance) for call, right in pairs)

    def why_not_taught(self, results: AnswerResults | None, public: Spec) -> str:
        """Returns why a self-check must not name answers by these results, or "" if it may."""
        if not foretells_points(public):
            return ONLY_EXAMPLES
        if self.calls.results.is_banned:
            return BANNED
        if self.outcome.stopped or self.calls.results.was_stopped:
            return STOPPED
        if not self.wrong_cases:
            return RIGHT_RESULTS
        if self.outcome.used_models:
            return USED_MODELS
        if self.passes_self_check(public):
            return ONLY_HIDDEN
        # The self-check says these before it looks at results, or tries its further examples.
        if results is None or self.mistake.name in (PLACEHOLDER_LEFT, NEEDS_UNFINISHED):
            return UNFINISHED
        if self.has_unknown_results or VAGUE_ERRORS.intersection(results.error_names):
            return SAYS_TOO_LITTLE
        given = [parts for parts in results.outcomes if parts is not None]
        is_always_same = len(results.outcomes) > 1 and all(
            parts_agree(parts, given[0], public.tolerance) for parts in given
        )
        return SAYS_TOO_LITTLE if gives_nothing(results.outcomes) or is_always_same else ""

    def behaviour(self, public: Spec) -> Behaviour:
        """Returns what the answer did. `public` is the self-check's spec."""
        inputs = inputs_of(self.spec).digest
        hidden = AnswerResults(inputs, self.spec.tolerance, self.wrong_outcomes, self.error_names)
        behaviour = behaviour_with(self.cause, self.evidence(), hidden.as_text())
        behaviour.every_input = self.every_input()
        secret_inputs = inputs_of(self.spec).texts - inputs_of(public).texts
        behaviour.secret_inputs = sorted(map(valid_text, secret_inputs))
        results = self.public_results(public)
        text = results.as_text() if results else ""
        behaviour.why_not_taught = self.why_not_taught(results, public)
        if len(text) > LONGEST_RESULTS:
            behaviour.why_not_taught = behaviour.why_not_taught or TOO_LARGE
            results = None
        behaviour.public = text if results else ""
        behaviour.has_text = has_text([self.wrong_outcomes, results and results.outcomes])
        if behaviour.why_not_taught in (USED_MODELS, ONLY_HIDDEN) and behaviour.hidden:
            # Only one answer is kept as the example of an id. Another with the same hidden results
            # may be one that can be taught, so this one gets an id of its own.
            behaviour.id = digest([behaviour.id, behaviour.why_not_taught])[:ID_LENGTH]
        return behaviour
