"""Name the mistake in a wrong answer: ask each kind of evidence in turn, the surest first."""

import contextlib
import functools
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from course.exercises.clock import OutOfTime
from course.exercises.evidence import arguments, declared, errors, handing_over, narrowing, results
from course.exercises.evidence.failure import Failure
from course.exercises.evidence.remarks import notebook_variable, remarks, unused_parameters
from course.exercises.evidence.sizes import fixed_size
from course.exercises.evidence.unfinished import unfinished
from course.exercises.examination import Examination
from course.exercises.finding import UNRECOGNISED, Finding, crash, out_of_time

SECONDS_TO_EXPERIMENT = 1.0  # with other arguments
MOST_MISTAKES = 3
MOST_REMARKS = 2


def diagnose(exam: Examination) -> Finding | None:
    """What to tell the student. None exactly when every check is passed."""
    if exam.passed:
        return None
    finding = Finding(UNRECOGNISED, f"`{exam.name}` does not pass every check.")
    # A student's objects can raise on being looked at. The points stand, whatever happens here.
    with contextlib.suppress(Exception, OutOfTime):
        if blank := unfinished(exam):
            return blank
        finding = fatal(exam) or explain(exam)
    return replace(finding, reread=finding.reread or exam.spec["reread"])


def fatal(exam: Examination) -> Finding | None:
    """For an answer that could not be run to its end, or is not allowed."""
    for error in (trial.error for trial in exam.trials):
        if isinstance(error, SystemExit | MemoryError | OutOfTime):
            slow = isinstance(error, OutOfTime)
            finding = out_of_time(exam.name, exam.spec["seconds"]) if slow else crash(exam.name)
            return replace(finding, line=exam.code.quote(Failure.of(exam, error).line))
    banning = [mistake for mistake in exam.spec["mistakes"] if exam.banned in mistake["calls"]]
    return declared.finding_for(banning[0]) if banning else None


def explain(exam: Examination) -> Finding:
    """The best-founded finding, with the evidence that lets the student see it for themselves."""
    exam.add_examples()
    altering = handing_over.changed_inputs(exam)
    if not exam.wrong:
        failed = next(result.title for result in exam.results if result.earned < result.points)
        return altering or Finding(UNRECOGNISED, f"This check fails: {failed}.")
    case = (exam.raising or exam.wrong)[0]
    trial = exam.trials[case]
    failure = Failure.of(exam, trial.error) if trial.error else None
    finding = next(filter(None, findings(exam, failure)))
    notes = [] if finding.line else list(itertools.islice(remarks(exam), MOST_REMARKS))
    if finding.name == UNRECOGNISED or not (trial.parts or finding.line or finding.reread):
        notes.insert(0, narrowing.where_it_fails(exam))
    shown = [failure.text] if failure else []
    if failure and finding.line and finding.line != exam.code.quote(failure.line):
        shown.insert(0, exam.code.quote(failure.line))
    if trial.reading_error and exam.spec["reader"] and isinstance(trial.reading_error, ValueError):
        shown.append(str(trial.reading_error)[:300])
    shown += narrowing.failing_call(exam, case)
    shown += ["It printed", trial.printed.rstrip()] if trial.printed else []
    return replace(
        finding,
        advice="\n\n".join(filter(None, [finding.advice, " ".join(filter(None, notes))])),
        line=finding.line or (exam.code.quote(failure.line) if failure else ""),
        evidence="\n".join(shown),
    ).also(altering)


def together(found: Iterable[Finding | None]) -> Finding | None:
    """The first few of these mistakes, as one finding."""
    named = list(dict.fromkeys(filter(None, found)))[:MOST_MISTAKES]
    return functools.reduce(Finding.also, named) if named else None


def findings(exam: Examination, failure: Failure | None) -> Iterator[Finding | None]:
    """What each kind of evidence says, the surest and cheapest first. The last always speaks."""
    spec, outcomes, words = exam.spec, exam.outcomes, exam.code.words
    yield handing_over.nothing_returned(exam)
    yield declared.by_numbers(outcomes, spec, words)
    yield declared.by_error(exam.trials, exam.wrong, failure.call if failure else "", spec, words)
    if failure and (cause := errors.plain_cause(failure)):
        yield replace(cause, line=exam.code.quote(failure.line))
    wrong_parts = exam.wrong_parts(outcomes)
    known = declared.by_parts(outcomes, wrong_parts, spec, words)
    by_part = [known.get(part) or results.family_of(exam, part) for part in wrong_parts]
    if shown := declared.by_what_shows(outcomes, spec, words, exact=True):
        yield together([shown[0], *by_part, *shown[1:]])
    yield together(by_part) if all(by_part) or spec["reader"] else None
    for slip, mended in results.undone(exam):
        if not exam.wrong_parts(mended):
            yield slip
        beneath = declared.by_numbers(mended, spec, words)
        yield beneath and beneath.also(slip)
    yield handing_over.stray_tuple(exam)
    if not failure and spec["show_expected"]:
        with exam.runner.limited_to(SECONDS_TO_EXPERIMENT):
            misread = arguments.misread_argument(exam)
        yield misread
    yield fixed_size(exam)
    yield notebook_variable(exam, failure.node, []) if failure else None
    yield from symptoms(exam, failure, together(by_part))


def symptoms(
    exam: Examination, failure: Failure | None, one_part: Finding | None
) -> Iterator[Finding | None]:
    """What can be seen of a mistake whose cause is not known."""
    spec, outcomes, words = exam.spec, exam.outcomes, exam.code.words
    vague = together(declared.by_what_shows(outcomes, spec, words, exact=False))
    confined = declared.by_failing_inputs(exam.trials, exam.wrong, spec, words)
    if vague:
        vague = replace(vague, advice=f"{vague.advice} {narrowing.where_it_fails(exam)}".strip())
    symptom = (
        (errors.explain_error(failure) if failure else None)
        or vague
        or one_part
        or handing_over.wrong_form(exam)
    )
    yield notebook_variable(exam, None, unused_parameters(exam))
    yield declared.by_mention(spec, words) if not failure else None
    yield confined
    yield symptom
    yield arguments.constant_result(exam)
    with exam.runner.limited_to(SECONDS_TO_EXPERIMENT):
        influence = arguments.wrong_influence(exam)
    yield influence
    yield narrowing.what_was_seen(exam)
