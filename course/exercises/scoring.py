"""Counts the points that an answer's calls earn, for the self-check and the grader alike.

A *trial* is the record of one call, and *outcomes* are the results of all of them. A result has one
or more *parts*, such as the values of a tuple. The *spec* has the inputs, or *cases*, with their
right results and the checks that they belong to. `theirs` is always the student's. A result that is
right but for a `FormFault` earns half. `score_trials` is the entry point.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from course.exercises.comparing import find_difference, parts_agree, readings_agree
from course.exercises.differences import ResultDoubt
from course.exercises.reading import Record, Table, Unknown, freeze, pieces_of
from course.exercises.spec import CheckSpec, Outcomes, Parts, Spec, Tolerance
from course.exercises.trial import Trial
from course.exercises.wrong_answers import share_earned, wrong_answers_like

NEEDS_EARLIER_POINTS = "It counts only once an earlier check has earned points."
BANNED = "An answer that has a library do the work earns no points."
UNFINISHED = "The function does no more than the code that you were given."
CONSTANT = "The function gave the same result for every input tried, which earns no points."
BAD_FORM = "This holds, but earns only half because of how the values are returned."
CHANGES_INPUTS = "This holds, but earns only half because the inputs are changed."
SET_BY_MISTAKE = "Its points are set by the mistake that was found."
SHARE_FOR_BAD_FORM = 0.5
EXACTLY = Tolerance(1e-12, 0, exact=0)


@dataclass
class CheckScore:
    """Holds the points of one check."""

    title: str
    earned: float
    points: float
    skipped_because: str = ""  # a sentence, if the check's own outcome did not decide its points
    halved_because: str = ""  # a sentence, if the check holds but earns only half


class FormFault(Enum):
    """Names a fault in how right values are returned. Each costs the same in every exercise."""

    EXTRA_VALUES = "Returns more than was asked"
    EXTRA_AXIS = "Wrong shape"
    SWAPPED = "Values swapped"


class CorrectedResults(NamedTuple):
    """Holds results whose faults of form have been undone. Each list has an entry for each case."""

    outcomes: Outcomes
    faults: list[FormFault | None]


def total(scores: list[CheckScore]) -> float:
    """Returns the points that these checks have earned together."""
    return round(float(sum(score.earned for score in scores)), 6)


def all_passed(scores: list[CheckScore]) -> bool:
    """Says whether every check has earned all its points."""
    return all(score.earned == score.points and not score.skipped_because for score in scores)


def has_extra_axes(theirs: Any, right: Any) -> bool:
    """Says whether their array would have the right shape without its axes of length 1."""
    if not isinstance(theirs, np.ndarray) or not isinstance(right, np.ndarray):
        return False
    return theirs.shape != right.shape and theirs.squeeze().shape == right.shape


def without_extra_axes(
    outcomes: Outcomes, faults: list[FormFault | None], spec: Spec
) -> CorrectedResults:
    """Removes surplus axes of length 1, and notes that fault for each case that has no other."""
    corrected = CorrectedResults(list(outcomes), list(faults))
    if spec.calling.reader:  # the author's function has converted the result, and set its shapes
        return corrected
    for case, parts in enumerate(outcomes):
        if parts is None:
            continue
        reshaped = list(parts)
        for part, (theirs, right) in enumerate(zip(parts, spec.right[case], strict=False)):
            if has_extra_axes(theirs, right):
                reshaped[part] = theirs.reshape(right.shape)
                corrected.faults[case] = faults[case] or FormFault.EXTRA_AXIS
        corrected.outcomes[case] = reshaped
    return corrected


def without_extra_values(trials: list[Trial], choice: int, spec: Spec) -> CorrectedResults:
    """Drops the extra values of each result that has some.

    It is not known which of the values are the extra ones. `Trial.trimmed` lists each possibility,
    and `choice` is a position in that list.
    """
    outcomes: Outcomes = []
    faults: list[FormFault | None] = []
    for trial in trials:
        if choice < len(trial.trimmed):
            outcomes.append(trial.trimmed[choice])
            faults.append(FormFault.EXTRA_VALUES)
        else:
            outcomes.append(trial.parts)
            faults.append(None)
    return without_extra_axes(outcomes, faults, spec)


def form_corrections(trials: list[Trial], spec: Spec) -> Iterator[CorrectedResults]:
    """Yields the results under each guess at what is wrong with their form, the mildest first."""
    outcomes = [trial.parts for trial in trials]
    yield without_extra_axes(outcomes, [None] * len(trials), spec)

    choices = max((len(trial.trimmed) for trial in trials), default=0)
    for choice in range(choices):
        yield without_extra_values(trials, choice, spec)

    if len(spec.calling.parts) > 1 and not spec.calling.reader:
        backwards = [None if parts is None else parts[::-1] for parts in outcomes]
        yield without_extra_axes(backwards, [FormFault.SWAPPED] * len(trials), spec)


def is_constant(outcomes: Outcomes, spec: Spec) -> bool:
    """Says whether the result is always the same, although the right one is not."""
    right = spec.right[: len(outcomes)]
    never_changes = all(parts_agree(parts, outcomes[0], EXACTLY) for parts in outcomes)
    return never_changes and not all(parts_agree(parts, right[0], EXACTLY) for parts in right)


def acts_as_starter(outcomes: Outcomes, spec: Spec) -> bool:
    """Says whether the results are those of the answer cell as students get it, if that runs."""
    if not spec.starter:
        return False
    pairs = zip(outcomes, spec.starter, strict=False)
    return all(parts_agree(theirs, starters, spec.tolerance) for theirs, starters in pairs)


def reading_for_author(reading: Any) -> Any:
    """Returns a result in the types that the author's function `check.holds` expects.

    A *reading* is a result as plain data. Its tables become pandas objects again, and its records
    become objects with attributes.
    """
    if isinstance(reading, Record):
        return SimpleNamespace(**reading_for_author(reading.fields))
    if isinstance(reading, list):
        return [reading_for_author(item) for item in reading]
    if isinstance(reading, dict):
        return {key: reading_for_author(item) for key, item in reading.items()}
    if not isinstance(reading, Table):
        return reading
    import pandas as pd

    columns = dict(enumerate(freeze(column) for column in reading.values))
    table = pd.DataFrame(columns, pd.Index(reading.rows))
    table = table.set_axis(reading.columns, axis="columns")
    return table.iloc[:, 0] if reading.is_series else table


def property_of(check: CheckSpec, results: list[Parts]) -> object:
    """Returns what the author's function `check.holds` gives for these results."""
    assert check.holds
    arguments = [reading_for_author(parts if len(parts) > 1 else parts[0]) for parts in results]
    with np.errstate(all="ignore"):
        return check.holds(*arguments)


def passes_check(check: CheckSpec, outcomes: Outcomes, spec: Spec, tolerance: Tolerance) -> bool:
    """Says whether the results for a check's cases are right, or have the property it asks for.

    A property is the author's function `check.holds`. It has to give True, or else a number that
    agrees with `check.measure`, which is what it gave for the right results.
    """
    pairs = [(outcomes[case], spec.right[case]) for case in check.cases]
    if not check.holds:
        return all(parts_agree(theirs, right, tolerance, check.parts) for theirs, right in pairs)

    results = []
    for theirs, right in pairs:
        if theirs is None:
            return False
        # The author's function expects a result of the right shape.
        if len(right) == 1 and getattr(theirs[0], "shape", 0) != getattr(right[0], "shape", 0):
            return False
        results.append(theirs)
    try:
        found = property_of(check, results)
        if check.measure is None:
            return bool(found)
        return readings_agree(np.array(found, float), np.array(check.measure), tolerance)
    except Exception:  # a part is of a kind that makes no sense there
        return False


def score_checks(
    corrected: CorrectedResults, trials: list[Trial], spec: Spec, tolerance: Tolerance
) -> list[CheckScore]:
    """Returns the points of each check: all or nothing, but half for right values in bad form."""
    scores: list[CheckScore] = []
    for check in spec.checks:
        score = CheckScore(check.title, 0, check.points)
        if check.follows and not total(scores):
            score.skipped_because = NEEDS_EARLIER_POINTS
        elif passes_check(check, corrected.outcomes, spec, tolerance):
            has_form_fault = any(corrected.faults[case] for case in check.cases)
            changes_arguments = any(trials[case].changed for case in check.cases)
            if has_form_fault or (changes_arguments and spec.forbids_changes):
                score.earned = check.points * SHARE_FOR_BAD_FORM
                score.halved_because = BAD_FORM if has_form_fault else CHANGES_INPUTS
            else:
                score.earned = check.points
        scores.append(score)
    return scores


def scaled_to_share(scores: list[CheckScore], share: float) -> list[CheckScore]:
    """Returns the scores adjusted so that together they earn this share of their points.

    To raise the total, each check gets back the same fraction of what it lost. To lower it, each
    keeps the same fraction of what it earned.
    """
    points = sum(score.points for score in scores)
    earned = sum(score.earned for score in scores)
    wanted = share * points
    adjusted = []
    for score in scores:
        if wanted >= earned:
            lost = score.points - score.earned
            lost_by_all = (points - earned) or 1
            new_points = score.earned + lost * (wanted - earned) / lost_by_all
        else:
            new_points = score.earned * wanted / earned
        # Without a note, a check that lacks points is shown with ✗, which only suits a failed one.
        has_failed = not score.skipped_because and not score.earned
        note = "" if has_failed or new_points == score.points else SET_BY_MISTAKE
        adjusted.append(CheckScore(score.title, new_points, score.points, skipped_because=note))
    return adjusted


def reason_for_no_points(outcomes: Outcomes, spec: Spec, is_banned: bool) -> str:
    """Returns why an answer earns nothing, whichever checks it passes. Mostly that is empty."""
    if is_banned:
        return BANNED
    if acts_as_starter(outcomes, spec):
        return UNFINISHED
    if is_constant(outcomes, spec):
        return CONSTANT
    return ""


def score_trials(
    trials: list[Trial], spec: Spec, is_banned: bool, leeway: float = 1
) -> list[CheckScore]:
    """Returns the points of each check, under the correction of form that earns the most.

    There is a trial for each of the spec's cases in order, but those that count for no points may
    be left off the end. `is_banned` says that the answer has a library do the work, and `leeway`
    multiplies the tolerance. If the answer behaves like a wrong one for which the author has set a
    share of the points, it earns that share.
    """
    outcomes = [trial.parts for trial in trials]
    if reason := reason_for_no_points(outcomes, spec, is_banned):
        return [CheckScore(check.title, 0, check.points, reason) for check in spec.checks]

    best: list[CheckScore] = []
    for corrected in form_corrections(trials, spec):
        scores = score_checks(corrected, trials, spec, spec.tolerance.times(leeway))
        # One right value in the wrong place is no sign that the two were exchanged.
        fails_a_check = any(score.points and not score.earned for score in scores)
        if FormFault.SWAPPED in corrected.faults and fails_a_check:
            continue
        if not best or total(scores) > total(best):
            best = scores
        if all_passed(best):
            return best

    share = share_earned(trials, spec, leeway)
    return best if share is None else scaled_to_share(best, share)


def doubts_about_check(check: CheckSpec, outcomes: Outcomes, spec: Spec) -> set[ResultDoubt | None]:
    """Returns the reasons why the results that failed a check might be right after all.

    The set holds None if one of the results is certainly wrong.
    """
    doubts: set[ResultDoubt | None] = set()
    for case in check.cases:
        theirs = outcomes[case]
        if theirs is None:
            return {None}
        if check.holds:
            unknown = [piece for piece in pieces_of(theirs) if isinstance(piece, Unknown)]
            doubts |= {ResultDoubt.TYPE if piece.may_be_right else None for piece in unknown}
            continue
        compared_parts = check.parts or range(len(theirs))
        for part in compared_parts:
            if found := find_difference(theirs[part], spec.right[case][part], spec.tolerance):
                if found.doubt is None:
                    return {None}
                doubts.add(found.doubt)
    return doubts


def doubt_about_scores(
    trials: list[Trial], scores: list[CheckScore], spec: Spec
) -> ResultDoubt | None:
    """Returns why a check that earned nothing may deserve its points. Only a person can tell."""
    # An answer that behaves like one of the author's wrong answers is certainly wrong.
    if spec.wrong_answers and wrong_answers_like(trials, spec):
        return None
    outcomes = [trial.parts for trial in trials]
    for check, score in zip(spec.checks, scores, strict=True):
        if score.earned or not score.points or score.skipped_because:
            continue
        doubts = doubts_about_check(check, outcomes, spec)
        if None not in doubts and doubts:
            return min(filter(None, doubts))  # any would do, but every run must give the same
    return None
