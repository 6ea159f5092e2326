"""Works out what to tell a student about a wrong answer.

Each module of `evidence` looks at the answer in its own way, and gives *findings*. This module
decides which of them to report and in what order, and adds the input on which the answer fails. Its
`exam` is always the `Examination` that has run the answer on the self-check's inputs.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from course.encoding import NOTEBOOK
from course.exercises.clock import OutOfTime
from course.exercises.evidence import (
    caret,
    code,
    declared,
    errors,
    form,
    loops,
    results,
    unfinished,
    unreached,
)
from course.exercises.examination import Examination
from course.exercises.finding import (
    TOO_LONG,
    UNDECIDED,
    UNRECOGNISED,
    Finding,
    crash,
    doubt_for_student,
    merge_findings,
)
from course.exercises.reading import Model, Record, Table, Unknown, pieces_of
from course.exercises.spec import Parts, Spec
from course.exercises.wording import assignment_text, counted, digits_to_tell_apart, written

USUAL_DIGITS = 5


def diagnose(exam: Examination) -> Finding | None:
    """Returns what to tell the student. It is None exactly when every check is passed."""
    if exam.passed:
        return None
    finding = Finding(UNRECOGNISED, f"`{exam.name}` does not pass every check.")
    # A student's objects can raise on being looked at. The points stand, whatever happens here.
    with contextlib.suppress(Exception, OutOfTime):
        if not_finished := unfinished.missing_or_unfinished(exam):
            return not_finished
        finding = (
            could_not_finish(exam)
            or declared.mistake_by_banned_name(exam)
            or explain_wrong_answer(exam)
        )
    return replace(finding, reread=finding.reread or exam.spec.reread)


def could_not_finish(exam: Examination) -> Finding | None:
    """Returns a finding if a call ran out of time or memory, or tried to end Python."""
    for case, trial in enumerate(exam.trials):
        if not isinstance(trial.error, SystemExit | MemoryError | OutOfTime):
            continue
        line = errors.RaisedError.of(exam, trial.error).line
        if isinstance(trial.error, OutOfTime):
            line = loops.loop_around(exam, line)
            limit = min(exam.runner.seconds_per_call, exam.spec.calling.seconds)
            seconds = counted(round(limit, 1), "second")
            advice = (
                f"`{exam.name}` was still running, and was stopped. A call may take {seconds} here."
            )
            if other := loops.other_function_running(exam, trial.error):
                advice += f" At that moment it was in `{other}`, which may be the slow part."
            finding = Finding(TOO_LONG, advice)
        else:
            finding = crash(exam.name)
        evidence = "\n".join(called_with(exam.spec, exam.parameters, case))
        return replace(finding, line=exam.code.quote(line), evidence=evidence)
    return None


def explain_wrong_answer(exam: Examination) -> Finding:
    """Returns the best-founded findings as one, with evidence that the student can see too."""
    exam.add_examples()
    if found := could_not_finish(exam):
        return found

    altering = results.changed_inputs(exam)
    if not exam.wrong_cases:
        failed = next(score.title for score in exam.scores if score.earned < score.points)
        return altering or Finding(UNRECOGNISED, f"This check fails: {failed}.")

    if exam.doubt and exam.may_be_right:
        advice = doubt_for_student(exam.doubt)
        if seen := results.first_difference(exam):
            advice = f"{seen.advice}\n\n{advice}".strip()
        return Finding(UNDECIDED, advice, evidence=evidence_for(exam))

    cause = merge_findings(causes(exam)) or Finding("", "")
    # The wrong result heads the message, even if its cause has no name.
    cause = replace(cause, name=cause.name or UNRECOGNISED)
    finding = merge_findings([cause, altering]) or cause
    return replace(finding, evidence=evidence_for(exam))


def causes(exam: Examination) -> list[Finding | None]:
    """Returns what the evidence shows, most important first. An entry is None if it shows nothing.

    A finding about code that never runs comes first only if the result seems to lack what that code
    would do, and no other finding says more.
    """
    missed = unreached.missed_code(exam)
    remark = replace(missed, name="") if missed else None
    if known_wrong_answer := declared.mistake_by_wrong_answer(exam):
        return [known_wrong_answer, remark]
    if not missed or exam.trials[exam.shown_case].error:
        return [*causes_in_code_that_ran(exam), remark]

    # What seems to be missing may be in those lines, so only the numbers can show a mistake.
    in_numbers = [] if exam.spec.calling.reader else results.explain_whole_result(exam)
    return [*in_numbers, remark] if in_numbers else [missed]


def causes_in_code_that_ran(exam: Examination) -> list[Finding | None]:
    """Returns the `causes` of an answer that is none of the author's wrong answers.

    The first of these that applies decides: no result, an explanation of all the numbers, an error,
    and then whatever else was found.
    """
    error = exam.trials[exam.shown_case].error
    in_code = list(code.faults(exam))
    if nothing_returned := results.nothing_returned(exam):
        return [nothing_returned, *in_code]

    in_calls = list(declared.mistakes_by_calls(exam))
    in_numbers = results.explain_whole_result(exam)
    placeholder = unfinished.placeholder(exam)
    if placeholder and len(in_numbers) != 1:
        return [placeholder]
    if in_numbers:
        # The numbers say nothing of an input on which there is only an error.
        in_error = declared.mistake_by_error(exam, call="") if error else None
        return [*with_origins(in_numbers, in_calls, in_code), in_error]

    if error:
        return causes_of_error(errors.RaisedError.of(exam, error), [*in_calls, *in_code])
    if unreadable_result := declared.mistake_by_error(exam, call=""):
        return [unreadable_result, *in_calls, *in_code]
    return partial_causes(exam, [*in_calls, *in_code])


def with_origins(
    in_numbers: list[Finding], in_calls: list[Finding], in_code: list[Finding]
) -> list[Finding | None]:
    """Returns mistakes that explain all the numbers, with what shows where they come from.

    Nothing is left to explain, so what was found in the calls and the code adds no further name.
    """
    names = [finding.name for finding in in_numbers]
    confirming = [finding for finding in in_calls if finding.name in names]
    for fault in in_code:
        if fault.line and fault.name not in names:
            return [*confirming, *in_numbers, replace(fault, name="")]
    return [*confirming, *in_numbers]


def partial_causes(exam: Examination, so_far: list[Finding]) -> list[Finding | None]:
    """Returns the findings `so_far`, and more, for a result that nothing explains in full."""
    found: list[Finding | None] = list(so_far)
    found += results.explain_parts(exam)
    found += declared.mistakes_by_parts(exam.outcomes, exam.spec, exam.code.identifiers)
    if not any(found):  # these are the weakest evidence
        found = [declared.mistake_by_failing_inputs(exam), declared.mistake_by_mention(exam)]
    difference = results.first_difference(exam)
    if not any(found):
        return [difference, *code.remarks(exam), unreached.dead_code_remark(exam)]
    found.insert(0, form.wrong_kinds(exam))
    if difference and difference.name:
        found.append(difference)
    return found


def causes_of_error(raised: errors.RaisedError, others: list[Finding]) -> list[Finding | None]:
    """Returns what an error means, and the `others` that were found. Those may be its cause."""
    exam = raised.exam
    cause = (
        caret.cause_of(raised)
        or declared.mistake_by_error(exam, raised.call)
        or errors.direct_cause(raised)
    )
    meaning = cause or errors.explain_error(raised)
    meaning = replace(meaning, line=exam.code.quote(raised.line))
    if cause or not others:
        return [meaning, *others, *code.remarks(exam)]
    return [*others, replace(meaning, name="")]  # the error is then only a symptom


def called_with(spec: Spec, parameters: Sequence[str], case: int) -> list[str]:
    """Returns the lines that show the input at the position `case`. Without arguments, none do."""
    arguments = spec.cases[case]
    if not arguments:
        return []
    call = spec.calling.call
    if call is None:
        title = "Called with"
    elif call.__module__ == NOTEBOOK:  # so the student can read it, and call it
        title = f"Tried through {call.__name__}(), with"
    else:
        title = "Tried with"
    return [title, *map(assignment_text, parameters, arguments)]


def holds_object(parts: Parts) -> bool:
    """Says whether a result is or holds an object other than a table, such as a plot or a model."""
    return any(isinstance(piece, Record | Model | Unknown) for piece in pieces_of(parts))


def listing_of(parts: Parts, spec: Spec, digits: int) -> list[str]:
    """Returns the lines that show one result, with its parts' names if it has several."""
    lines = []
    for name, value in zip(spec.calling.parts, parts, strict=True):
        if isinstance(value, Table):  # a line for each column
            lines.append(assignment_text("index", value.rows))
            for column, entries in zip(value.columns, value.values, strict=True):
                title = "values" if value.is_series else str(column)
                lines.append(assignment_text(title, entries))
        elif len(parts) > 1 or spec.calling.reader:
            lines.append(assignment_text(name, value, digits))
        else:
            lines.append(f"  {written(value, digits, indent=2)}")
    return lines


def digits_for(parts: Parts | None, right: Parts) -> int:
    """Returns how many digits to list of a wrong result, so that it does not look right."""
    if written(parts) == written(right):
        return digits_to_tell_apart(parts, right)
    return USUAL_DIGITS


def lines_for_result(exam: Examination, digits: int) -> list[str]:
    """Returns the lines that show what the answer gave for the input in the message."""
    spec = exam.spec
    trial = exam.trials[exam.shown_case]
    title = "Its value is" if spec.calling.is_variable else "It gave"
    if spec.calling.reader and not spec.show_expected:
        return []
    if not spec.calling.reader and trial.parts:
        is_unwanted_tuple = len(spec.calling.parts) == 1 and isinstance(trial.result, tuple)
        # The reading of any of these would hide what was really returned.
        if not (is_unwanted_tuple or form.is_one_value(exam) or holds_object(trial.parts)):
            return [title, *listing_of(trial.parts, spec, digits)]
    lines = [title, f"  {written(trial.result, indent=2)}"]
    if spec.calling.reader and trial.parts:
        lines += ["Which is read as", *listing_of(trial.parts, spec, digits)]
    return lines


def evidence_for(exam: Examination) -> str:
    """Returns text that shows the smallest input that fails, its result, and the right result."""
    spec = exam.spec
    case = exam.shown_case
    trial = exam.trials[case]
    right = spec.right[case]
    digits = digits_for(trial.parts, right) if case in exam.wrong_cases else USUAL_DIGITS

    lines = []
    if trial.error:
        lines.append(errors.RaisedError.of(exam, trial.error).text)
    elif spec.calling.reader and isinstance(trial.reading_error, ValueError):
        lines.append(str(trial.reading_error)[:300])  # the reader says why it refuses the result
    lines += called_with(spec, exam.parameters, case)
    if not trial.error:
        lines += lines_for_result(exam, digits)
    # Of an object or a plot, the first difference says more than a listing could.
    if spec.show_expected and not holds_object(right):
        lines += ["Expected", *listing_of(right, spec, digits)]
    if trial.printed:
        lines += ["It printed", trial.printed.rstrip()]
    return "\n".join(lines)
