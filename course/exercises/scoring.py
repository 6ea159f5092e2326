"""The points that a set of trials earns. The self-check and the grader both count them here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from course.exercises.comparing import agree, difference, parts_agree
from course.exercises.differences import Doubt
from course.exercises.reading import Record, Table, Unknown, frozen, pieces_of
from course.exercises.spec import CheckSpec, Outcomes, Parts, Spec, Tolerance
from course.exercises.trial import Trial
from course.exercises.wrong_answers import share_earned, wrong_answers_like

AFTER_NOTHING = "It counts only once an earlier check has earned points."
BANNED = "An answer that has a library do the work earns no points."
UNFINISHED = "The function does no more than the code that you were given."
CONSTANT = "The function gave the same result for every input tried, which earns no points."
UNTIDY_SHARE = 0.5
EXACTLY = Tolerance(1e-12, 0, exact=0)


@dataclass
class CheckScore:
    """What one check gave. `skipped_because` is a sentence, or empty if the check counted."""

    title: str
    earned: float
    points: float
    skipped_because: str = ""


class Slip(Enum):
    """A fault in the form of a result. Each costs the same share, in every exercise."""

    EXTRA_VALUES = "Returns more than was asked"
    EXTRA_AXIS = "Wrong shape"
    SWAPPED = "Values swapped"


class Tidied(NamedTuple):
    """The results with their slips of form undone, and the slip in each case."""

    outcomes: Outcomes
    slips: list[Slip | None]


def total(scores: list[CheckScore]) -> float:
    """The points earned."""
    return round(float(sum(score.earned for score in scores)), 6)


def all_passed(scores: list[CheckScore]) -> bool:
    """Whether every check earned all its points."""
    return all(score.earned == score.points and not score.skipped_because for score in scores)


def with_axes_fitted(outcomes: Outcomes, slips: list[Slip | None], spec: Spec) -> Tidied:
    """Gives each array the right shape, if the two differ only by axes of length 1."""
    tidied = Tidied([parts and list(parts) for parts in outcomes], list(slips))
    for case, parts in enumerate(tidied.outcomes if not spec.calling.reader else ()):
        for part, (theirs, right) in enumerate(zip(parts or (), spec.right[case], strict=False)):
            if not (isinstance(theirs, np.ndarray) and isinstance(right, np.ndarray)):
                continue
            if parts and theirs.shape != right.shape and theirs.squeeze().shape == right.shape:
                parts[part] = theirs.reshape(right.shape)
                tidied.slips[case] = tidied.slips[case] or Slip.EXTRA_AXIS
    return tidied


def tidyings(trials: list[Trial], spec: Spec) -> Iterator[Tidied]:
    """Each way to read the results, the plainest first."""
    outcomes = [trial.parts for trial in trials]
    yield with_axes_fitted(outcomes, [None] * len(trials), spec)
    for choice in range(max((len(trial.spare) for trial in trials), default=0)):
        chosen = [t.spare[choice] if choice < len(t.spare) else t.parts for t in trials]
        slips = [Slip.EXTRA_VALUES if choice < len(t.spare) else None for t in trials]
        yield with_axes_fitted(chosen, slips, spec)
    if len(spec.calling.parts) > 1 and not spec.calling.reader:
        backwards = [parts and parts[::-1] for parts in outcomes]
        yield with_axes_fitted(backwards, [Slip.SWAPPED] * len(trials), spec)


def is_constant(outcomes: Outcomes, spec: Spec) -> bool:
    """Whether the result is always the same, although the right one is not."""
    right = spec.right[: len(outcomes)]
    never_changes = all(parts_agree(parts, outcomes[0], EXACTLY) for parts in outcomes)
    return never_changes and not all(parts_agree(parts, right[0], EXACTLY) for parts in right)


def acts_as_starter(outcomes: Outcomes, spec: Spec) -> bool:
    """Whether the results are those of the untouched cell, where that runs."""
    pairs = zip(outcomes, spec.starter, strict=False)
    return bool(spec.starter) and all(parts_agree(*pair, spec.tolerance) for pair in pairs)


def for_author(reading: Any) -> Any:
    """Returns a reading as a check's `holds` gets it, with tables and objects made real again."""
    if isinstance(reading, Record):
        return SimpleNamespace(**for_author(reading.fields))
    if isinstance(reading, list):
        return [for_author(item) for item in reading]
    if isinstance(reading, dict):
        return {key: for_author(item) for key, item in reading.items()}
    if not isinstance(reading, Table):
        return reading
    import pandas as pd

    columns = dict(enumerate(frozen(column) for column in reading.values))
    table = pd.DataFrame(columns, pd.Index(reading.rows)).set_axis(reading.columns, axis="columns")
    return table.iloc[:, 0] if reading.is_series else table


def property_of(check: CheckSpec, results: list[Parts]) -> object:
    """Returns what the check's `holds` says of these results."""
    assert check.holds
    arguments = [for_author(parts if len(parts) > 1 else parts[0]) for parts in results]
    with np.errstate(all="ignore"):
        return check.holds(*arguments)


def passes(check: CheckSpec, outcomes: Outcomes, spec: Spec, tolerance: Tolerance) -> bool:
    """Whether the results for all of the check's cases are right."""
    pairs = [(outcomes[case], spec.right[case]) for case in check.cases]
    if not check.holds:
        return all(parts_agree(theirs, right, tolerance, check.parts) for theirs, right in pairs)
    results = []
    for theirs, right in pairs:
        if theirs is None:
            return False
        if len(right) == 1 and getattr(theirs[0], "shape", 0) != getattr(right[0], "shape", 0):
            return False
        results.append(theirs)
    try:
        found = property_of(check, results)
        if check.measure is None:
            return bool(found)
        return agree(np.array(found, float), np.array(check.measure), tolerance)
    except Exception:  # a part is of a kind that makes no sense there
        return False


def scores_of(
    tidied: Tidied, trials: list[Trial], spec: Spec, tolerance: Tolerance
) -> list[CheckScore]:
    """Each check is all or nothing, but half for right results that were badly handed over."""
    scores: list[CheckScore] = []
    for check in spec.checks:
        score = CheckScore(check.title, 0, check.points)
        if check.follows and not total(scores):
            score.skipped_because = AFTER_NOTHING
        elif passes(check, tidied.outcomes, spec, tolerance):
            is_untidy = any(tidied.slips[case] for case in check.cases)
            if spec.forbids_changes:
                is_untidy |= any(trials[case].changed for case in check.cases)
            score.earned = check.points * (UNTIDY_SHARE if is_untidy else 1)
        scores.append(score)
    return scores


def with_share(scores: list[CheckScore], share: float) -> list[CheckScore]:
    """Returns the scores adjusted to this share of their points. What passed is taken from last."""
    points = sum(score.points for score in scores)
    earned = sum(score.earned for score in scores)
    wanted = share * points
    adjusted = []
    for score in scores:
        if wanted >= earned:
            lost = score.points - score.earned
            own = score.earned + lost * (wanted - earned) / ((points - earned) or 1)
        else:
            own = score.earned * wanted / earned
        adjusted.append(replace(score, earned=own, skipped_because=""))
    return adjusted


def score(trials: list[Trial], spec: Spec, banned: bool, leeway: float = 1) -> list[CheckScore]:
    """`trials` are for the first of the spec's cases, and `leeway` multiplies its tolerance."""
    outcomes = [trial.parts for trial in trials]
    refusal = ""
    if banned:
        refusal = BANNED
    elif acts_as_starter(outcomes, spec):
        refusal = UNFINISHED
    elif is_constant(outcomes, spec):
        refusal = CONSTANT
    if refusal:
        return [CheckScore(check.title, 0, check.points, refusal) for check in spec.checks]
    best: list[CheckScore] = []
    for tidied in tidyings(trials, spec):
        scores = scores_of(tidied, trials, spec, spec.tolerance.times(leeway))
        # One right value in the wrong place is no sign that the two were exchanged.
        counts = Slip.SWAPPED not in tidied.slips or all(s.earned or not s.points for s in scores)
        if not best or (counts and total(scores) > total(best)):
            best = scores
        if all_passed(best):
            return best
    share = share_earned(trials, spec, leeway)
    return best if share is None else with_share(best, share)


def doubts_about(check: CheckSpec, outcomes: Outcomes, spec: Spec) -> set[Doubt | None]:
    """Returns why each of a failed check's results need not be wrong, and None for any that is."""
    doubts: set[Doubt | None] = set()
    for case in check.cases:
        theirs = outcomes[case]
        if theirs is None:
            return {None}
        if check.holds:
            unknown = [piece for piece in pieces_of(theirs) if isinstance(piece, Unknown)]
            doubts |= {Doubt.TYPE if piece.may_be_right else None for piece in unknown}
            continue
        for part in check.parts or range(len(theirs)):
            if found := difference(theirs[part], spec.right[case][part], spec.tolerance):
                doubts.add(found.doubt)
    return doubts


def doubt_about(trials: list[Trial], scores: list[CheckScore], spec: Spec) -> Doubt | None:
    """Returns why a check that earned nothing may deserve its points. Only a person can tell."""
    if spec.wrong_answers and wrong_answers_like(trials, spec):  # the author has settled it
        return None
    outcomes = [trial.parts for trial in trials]
    for check, earned in zip(spec.checks, scores, strict=True):
        if earned.earned or not earned.points or earned.skipped_because:
            continue
        doubts = doubts_about(check, outcomes, spec)
        if None not in doubts and doubts:
            return min(filter(None, doubts))
    return None
