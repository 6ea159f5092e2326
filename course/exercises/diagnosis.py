"""Name the mistakes in a wrong answer from each kind of evidence, the gravest fault first."""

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
    together,
)
from course.exercises.reading import Model, Record, Table, Unknown, pieces_of
from course.exercises.spec import Parts, Spec
from course.exercises.wording import assignment, counted, digits_to_tell_apart, written

USUAL_DIGITS = 5


def diagnose(exam: Examination) -> Finding | None:
    """What to tell the student. None exactly when every check is passed."""
    if exam.passed:
        return None
    finding = Finding(UNRECOGNISED, f"`{exam.name}` does not pass every check.")
    # A student's objects can raise on being looked at. The points stand, whatever happens here.
    with contextlib.suppress(Exception, OutOfTime):
        if blank := unfinished.unfinished(exam):
            return blank
        finding = stopped(exam) or declared.by_ban(exam) or explain(exam)
    return replace(finding, reread=finding.reread or exam.spec.reread)


def stopped(exam: Examination) -> Finding | None:
    """For an answer that could not be run to its end."""
    for case, trial in enumerate(exam.trials):
        if not isinstance(trial.error, SystemExit | MemoryError | OutOfTime):
            continue
        failure = errors.Failure.of(exam, trial.error)
        finding, line = crash(exam.name), failure.line
        if isinstance(trial.error, OutOfTime):
            waited = counted(
                round(min(exam.runner.seconds_a_call, exam.spec.calling.seconds), 1), "second"
            )
            line = code.loop_around(exam, line)
            finding = Finding(
                TOO_LONG,
                f"`{exam.name}` was still running, and was stopped. A call may take {waited} here.",
            )
        evidence = "\n".join(called_with(exam.spec, exam.parameters, case))
        return replace(finding, line=exam.code.quote(line), evidence=evidence)
    return None


def explain(exam: Examination) -> Finding:
    """The best-founded findings, with the evidence that lets the student see them too."""
    exam.add_examples()
    if found := stopped(exam):
        return found
    altering = results.changed_inputs(exam)
    if not exam.wrong:
        failed = next(score.title for score in exam.scores if score.earned < score.points)
        return altering or Finding(UNRECOGNISED, f"This check fails: {failed}.")
    if exam.doubt and exam.may_be_right:
        seen = results.first_difference(exam) or Finding("", "")
        advice = f"{seen.advice}\n\n{doubt_for_student(exam.doubt)}".strip()
        return Finding(UNDECIDED, advice, evidence=evidence_for(exam))
    cause = together(causes(exam)) or Finding("", "")
    # The wrong result heads the message, even if its cause has no name.
    cause = replace(cause, name=cause.name or UNRECOGNISED)
    return replace(together([cause, altering]) or cause, evidence=evidence_for(exam))


def causes(exam: Examination) -> list[Finding | None]:
    """What the evidence shows. A finding with no name only says what was seen.

    The first of these that applies speaks: one of the known wrong answers, code that never runs,
    no result, an explanation of all the numbers, an error, and then whatever else was found.
    """
    error = exam.trials[exam.shown].error
    unreachable = unreached.never_runs(exam)
    if made := declared.by_wrong_answer(exam):
        return [unreachable, made]
    if unreachable and not error:
        # What seems to be missing may be in those lines. Only the numbers can show a mistake too.
        return [unreachable, *(() if exam.spec.calling.reader else results.explained_whole(exam))]
    faults = [*filter(None, [unreachable]), *code.faults(exam)]
    if nothing := results.nothing_returned(exam):
        return [nothing, *faults]
    seen = list(declared.by_watching(exam))
    whole = results.explained_whole(exam)
    if len(whole) != 1 and (placeholder := unfinished.placeholder(exam)):
        return [placeholder]
    if whole:  # nothing is left to explain, so the rest can only say where it comes from
        names = [finding.name for finding in whole]
        same = [finding for finding in seen if finding.name in names]
        places = [replace(f, name="") for f in faults if f.line and f.name not in names]
        return [*same, *whole, *places[:1]]
    if error:
        return causes_of_error(errors.Failure.of(exam, error), [*seen, *faults])
    if unreadable := declared.by_error(exam, ""):
        return [unreadable, *seen, *faults]
    found: list[Finding | None] = [*seen, *faults, *results.explained_parts(exam)]
    found += declared.by_what_shows(exam)
    if not any(found):
        found = [declared.by_failing_inputs(exam), declared.by_mention(exam)]
    difference = results.first_difference(exam)
    if not any(found):
        return [difference, *code.remarks(exam)]
    return [form.wrong_kinds(exam), *found, difference if difference and difference.name else None]


def causes_of_error(failure: errors.Failure, others: list[Finding]) -> list[Finding | None]:
    """Returns what an error means, and the `others` that were found. Those may be its cause."""
    exam = failure.exam
    known = caret.cause_of(failure) or declared.by_error(exam, failure.call)
    known = known or errors.plain_cause(failure)
    symptom = known or errors.explain_error(failure)
    symptom = replace(symptom, line=exam.code.quote(failure.line))
    if known or not others:
        return [symptom, *others, *code.remarks(exam)]
    return [*others, replace(symptom, name="")]


def called_with(spec: Spec, parameters: Sequence[str], case: int) -> list[str]:
    """Lines that show one input."""
    arguments = spec.cases[case]
    call = spec.calling.call
    title = "Tried with" if call else "Called with"
    if call and call.__module__ == NOTEBOOK:  # so the student can read it, and call it
        title = f"Tried through {call.__name__}(), with"
    return [title, *map(assignment, parameters, arguments)] if arguments else []


def is_object(reading: object) -> bool:
    """Says whether a reading is or holds an object other than a table."""
    return any(isinstance(piece, Record | Model | Unknown) for piece in pieces_of(reading))


def listing_of(parts: Parts, spec: Spec, digits: int) -> list[str]:
    """Lines that show one result, with its parts' names if it has several."""
    lines = []
    for name, value in zip(spec.calling.parts, parts, strict=True):
        if isinstance(value, Table):  # a line for each column
            lines.append(assignment("index", value.rows))
            for column, entries in zip(value.columns, value.values, strict=True):
                lines.append(assignment("values" if value.is_series else str(column), entries))
        elif len(parts) > 1 or spec.calling.reader:
            lines.append(assignment(name, value, digits))
        else:
            lines.append(f"  {written(value, digits, indent=2)}")
    return lines


def digits_for(parts: Parts | None, right: Parts) -> int:
    """Returns how many digits to list of a wrong result, so that it does not look right."""
    return digits_to_tell_apart(parts, right) if written(parts) == written(right) else USUAL_DIGITS


def evidence_for(exam: Examination) -> str:
    """The smallest input that fails, what came back, and what was expected."""
    spec, trial = exam.spec, exam.trials[exam.shown]
    lines = called_with(spec, exam.parameters, exam.shown)
    is_tuple = len(spec.calling.parts) == 1 and isinstance(trial.result, tuple)
    gave = "Its value is" if spec.calling.is_variable else "It gave"
    right = spec.right[exam.shown]
    digits = digits_for(trial.parts, right) if exam.shown in exam.wrong else USUAL_DIGITS
    if trial.error:
        lines.insert(0, errors.Failure.of(exam, trial.error).text)
    elif spec.calling.reader:
        if isinstance(trial.reading_error, ValueError):
            lines.insert(0, str(trial.reading_error)[:300])
        if spec.show_expected:
            lines += [gave, f"  {written(trial.result, indent=2)}"]
        if spec.show_expected and trial.parts:
            lines += ["Which is read as", *listing_of(trial.parts, spec, digits)]
    elif trial.parts and not (
        is_tuple or form.is_one_value(exam) or any(map(is_object, trial.parts))
    ):
        lines += [gave, *listing_of(trial.parts, spec, digits)]
    else:
        lines += [gave, f"  {written(trial.result, indent=2)}"]
    # Of an object or a plot, the first difference says more than a listing could.
    if spec.show_expected and not any(map(is_object, right)):
        lines += ["Expected", *listing_of(right, spec, digits)]
    if trial.printed:
        lines += ["It printed", trial.printed.rstrip()]
    return "\n".join(lines)
