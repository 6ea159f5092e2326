"""Explains a wrong answer by its results: their numbers, their form, or their absence.

The `exam` is the record of the answer's run on the self-check's inputs, or *cases*. One of those is
*shown* in the message. *Outcomes* are the results for all of them, and each has a value for each of
its named *parts*. A *finding* is what the student is told.
"""

import ast
import contextlib
import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from course.exercises.comparing import (
    WRONG_KIND,
    WRONG_LENGTH,
    WRONG_SHAPE,
    agreement_by_case,
    find_difference,
    readings_agree,
)
from course.exercises.evidence import form
from course.exercises.evidence.declared import mistakes_by_results
from course.exercises.evidence.relations import SECOND_SLIPS, Relation, relation_finding
from course.exercises.examination import Examination
from course.exercises.finding import Finding, sentence_on_altering
from course.exercises.nearness import as_floats
from course.exercises.scoring import CorrectedResults, FormFault, form_corrections, is_constant
from course.exercises.source import always_returns, nodes_under
from course.exercises.spec import Outcomes, Spec, Tolerance
from course.exercises.wording import describe_value, with_capital, written

ROUGHLY = 1e-2  # a result this near to the right one is all but right
DIFFERENCES_OF_FORM = (WRONG_KIND, WRONG_SHAPE, WRONG_LENGTH)


def form_findings(exam: Examination, corrected: CorrectedResults) -> list[Finding]:
    """Returns the finding for the fault of form that had to be corrected, if there was one."""
    for case in [exam.shown_case, *exam.wrong_cases]:
        fault = corrected.faults[case]
        if fault is None:
            continue
        trial = exam.trials[case]
        if fault is FormFault.SWAPPED:
            seen = f"`{exam.name}` returns its values in the wrong order."
        elif fault is FormFault.EXTRA_AXIS and form.has_several_values(exam):
            positions = form.parts_with_fault(exam, case, WRONG_SHAPE)
            seen = form.values_returned(exam, trial, positions)
        else:
            seen = f"`{exam.name}` returns {describe_value(trial.result)}."
        return [Finding(fault.value, f"{seen} {form.should_return(exam)}")]
    return []


def explain_by_relations(exam: Examination, corrected: CorrectedResults) -> list[Finding] | None:
    """Returns a relation to the right numbers for each wrong part, and any fault of form.

    It returns None if there is a wrong part that no relation explains.
    """
    found = []
    for part in exam.wrong_parts(corrected.outcomes):
        finding = relation_finding(exam.spec, exam.parameters, corrected.outcomes, part)
        if finding is None:
            return None
        found.append(finding)

    if FormFault.SWAPPED in corrected.faults:
        findings = form_findings(exam, corrected)
        for finding in found:
            sentence = finding.advice.removesuffix(".")
            findings.append(replace(finding, advice=f"{sentence}, once swapped back."))
        return findings
    if corrected.faults[exam.shown_case]:
        return found + form_findings(exam, corrected)
    return found


def with_slip_undone(outcomes: Outcomes, slip: Relation) -> Outcomes:
    """Returns the outcomes with the slip taken back in each part. Raises unless all are numbers."""
    undone: Outcomes = []
    for case, parts in enumerate(outcomes):
        if parts is None:
            undone.append(None)
        else:
            undone.append([np.asarray(slip.change(as_floats(part), case)) for part in parts])
    return undone


def explain_by_second_slip(exam: Examination) -> list[Finding]:
    """Returns a declared mistake and a slip on top of it, if those fit.

    A *slip* is a simple relation between two results, such as a wrong sign.
    """
    spec = exam.spec
    if spec.calling.reader:
        return []
    # Two slips can cancel, and so would seem to explain any result that is all but right.
    roughly = Tolerance(relative=ROUGHLY, absolute=min(spec.tolerance.absolute, 1e-8))
    if all(agreement_by_case(exam.outcomes, spec.right, roughly)):
        return []
    # And a result that never changes turns into any other such result.
    if is_constant(exam.outcomes, spec):
        return []
    for slip in SECOND_SLIPS:
        with contextlib.suppress(TypeError, AttributeError):  # a part is not numbers
            outcomes = with_slip_undone(exam.outcomes, slip)
            if found := mistakes_by_results(outcomes, spec, exam.code.identifiers):
                return [*found, Finding(slip.name, f"Your result {slip.says}.")]
    return []


def explain_whole_result(exam: Examination) -> list[Finding]:
    """Returns the mistakes that together account for all of every result, or none.

    The simplest kind of explanation is tried first.
    """
    spec = exam.spec
    identifiers = exam.code.identifiers

    # The results are those of declared mistakes.
    if found := mistakes_by_results(exam.outcomes, spec, identifiers):
        return found

    # They are right, but for a fault of form such as an extra axis.
    corrections = list(form_corrections(exam.trials, spec))
    for corrected in corrections:
        if not exam.wrong_parts(corrected.outcomes):
            return form_findings(exam, corrected)

    # They are those of declared mistakes, with a fault of form too.
    for corrected in corrections:
        if not any(corrected.faults):
            continue
        if found := mistakes_by_results(corrected.outcomes, spec, identifiers):
            return found + form_findings(exam, corrected)

    # They follow from the right ones, perhaps with a fault of form too.
    for corrected in corrections:
        related = explain_by_relations(exam, corrected)
        if related is not None:
            return related

    return explain_by_second_slip(exam)


def varies_enough(spec: Spec, part: int) -> bool:
    """Says whether a part has enough different right values to be evidence, unlike a bool."""
    different = {written(parts[part]) for parts in spec.right}
    return len(different) >= min(3, len(spec.right))


def explain_parts(exam: Examination) -> list[Finding]:
    """Returns the mistakes that account for some of the parts, if the result has several."""
    spec = exam.spec
    if twice := form.same_value_twice(exam):  # then one of the two fits some mistake by chance
        return [twice]
    if len(spec.calling.parts) <= 1:
        return []
    unexplained = [part for part in exam.wrong_parts(exam.outcomes) if varies_enough(spec, part)]

    found: list[Finding] = []
    for count in (2, 1):  # a mistake that explains two parts is the better evidence
        for parts in itertools.combinations(unexplained, count):
            if not set(parts) <= set(unexplained):
                continue
            known = mistakes_by_results(exam.outcomes, spec, exam.code.identifiers, list(parts))
            if known:
                found += known
                unexplained = [part for part in unexplained if part not in parts]
    for part in unexplained:
        if finding := relation_finding(spec, exam.parameters, exam.outcomes, part):
            found.append(finding)
    return found


def own_returns(exam: Examination) -> list[ast.Return]:
    """Returns the answer's `return`s with a value, less those of helpers and inner functions."""
    of_others: list[ast.Return] = []
    for definition in exam.code.nodes(ast.FunctionDef):
        if definition is not exam.code.function:
            of_others += nodes_under(definition, ast.Return)
    return [node for node in exam.code.nodes(ast.Return) if node.value and node not in of_others]


def may_return_none(exam: Examination) -> bool:
    """Says whether a `return` of the answer or its helpers could be handing back None."""
    if any(constant.value is None for constant in exam.code.nodes(ast.Constant)):
        return True
    values = [node.value for node in exam.code.nodes(ast.Return)]
    return any(value is None or isinstance(value, ast.Call) for value in values)


def nothing_returned(exam: Examination) -> Finding | None:
    """Returns a finding if the answer gave None in the case shown, and says why if it can."""
    trial = exam.trials[exam.shown_case]
    if trial.error or trial.result is not None:
        return None
    name = exam.name
    should = form.should_return(exam)
    function = exam.code.function
    returns = own_returns(exam)
    if function and not returns:
        if trial.printed:
            advice = "`print` shows a value, but only `return` hands it to the caller."
            return Finding("Prints instead of returning", f"{advice} {should}")
        return Finding("No return", f"`{name}` has no `return` with a value. {should}")
    if exam.spec.calling.call:  # then the None may be that function's own
        return None

    advice = f"For the input below `{name}` gives back `None`."
    if function is None:
        return Finding("No result for this input", f"{advice} {should}")

    is_always_none = all(other.result is None for other in exam.trials)
    returns_only_at_end = returns == [function.body[-1]]
    value = returns[0].value
    if is_always_none and returns_only_at_end and value:
        advice = f"`{ast.unparse(value)[:80]}` is `None`, so that is what `{name}` gives back."
        return Finding("Returns None", f"{advice} {should}", line=exam.code.quote(value.lineno))

    if not always_returns(function.body) and not may_return_none(exam):
        advice += " A function does that when it reaches its end without meeting a `return`."
    return Finding("No result for this input", f"{advice} {should}")


def changed_inputs(exam: Examination) -> Finding | None:
    """Returns a finding if the function alters an argument, and the exercise forbids that."""
    altered = exam.altered_arguments
    if not altered or not exam.spec.forbids_changes:
        return None
    advice = f"{sentence_on_altering(exam.name, altered)} Work on a copy, or make a new value."
    return Finding("Changes its inputs", advice)


def is_wrongly_not_finite(theirs: Any, right: Any) -> bool:
    """Says whether their numbers hold NaN or infinity, although the right ones do not."""
    if not isinstance(theirs, np.ndarray) or not isinstance(right, np.ndarray):
        return False
    if theirs.dtype.kind not in "fc" or np.isfinite(theirs).all():
        return False
    return bool(np.isfinite(as_floats(right)).all())


def subject_for(exam: Examination, part: int) -> str:
    """Returns what a sentence calls one part of the result, such as "the variance"."""
    calling = exam.spec.calling
    if calling.is_variable:
        return f"`{exam.name}`"
    if len(calling.parts) > 1:
        return f"the {calling.parts[part]}"
    return "the result"


def difference_in_part(exam: Examination, part: int, theirs: Any, right: Any) -> Finding | None:
    """Returns a finding on how their value of one part differs from the right one, if it does."""
    spec = exam.spec
    found = find_difference(theirs, right, spec.tolerance)
    if found is None:
        return None
    subject = subject_for(exam, part)
    only_wrong = Finding("", with_capital(f"{subject} is not the right one."))
    if spec.calling.reader:  # a reader's numbers would mean little to a student
        return only_wrong
    if not found.name and is_wrongly_not_finite(theirs, right):
        advice = f"For the input below, {subject} holds `nan` or `inf`."
        return Finding("Not a finite number", advice)
    if not spec.show_expected and found.name not in (WRONG_KIND, WRONG_SHAPE):
        return only_wrong  # any more would give the right result away

    are_lists = type(theirs) is list and type(right) is list
    if are_lists and readings_agree(theirs, right, replace(spec.tolerance, order="any")):
        advice = f"For the input below, {subject} has the right entries in another order."
        return Finding("Wrong order", advice)

    where = f"{subject} at `{found.place}`" if found.place else subject
    advice = with_capital(f"{where} {found.what}.")
    is_plain_function = not spec.calling.call and not spec.calling.is_variable
    if found.name in DIFFERENCES_OF_FORM and not found.place and is_plain_function:
        advice += f" {form.should_return(exam)}"
    return Finding(found.name, advice)


def first_difference(exam: Examination) -> Finding | None:
    """Returns a finding on where the result that is shown first differs from the right one."""
    spec = exam.spec
    trial = exam.trials[exam.shown_case]
    if wrong_form := form.wrong_count(exam) or form.wrong_kinds(exam):
        return wrong_form
    if trial.parts is None:
        advice = f"`{exam.name}` returns {describe_value(trial.result)}. {form.should_return(exam)}"
        return Finding(WRONG_KIND, advice)
    if not spec.calling.reader and is_constant(exam.outcomes, spec):
        advice = (
            f"`{exam.name}` gave the same result for every input tried, but the right one varies."
        )
        return Finding("Always the same result", advice)
    for part, right in enumerate(spec.right[exam.shown_case]):
        if finding := difference_in_part(exam, part, trial.parts[part], right):
            return finding
    return None
