"""The points that a set of trials earns. The self-check and the grader both count them here."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course.exercises.reading import Parts, Spec, numbers_agree, parts_agree
from course.exercises.trial import Trial

AFTER_NOTHING = "It counts only once an earlier check has earned points."
BANNED = "An answer that has a library do the work earns no points."
UNFINISHED = "The function does no more than the code that you were given."
CONSTANT = "The function gives the same result for every input, which earns no points."


@dataclass
class CheckScore:
    """What one check gave. `skipped_because` is a sentence, or empty if the check counted."""

    title: str
    earned: float
    points: float
    skipped_because: str = ""


def total(results: list[CheckScore]) -> float:
    """The points earned."""
    return round(float(sum(result.earned for result in results)), 6)


def all_passed(results: list[CheckScore]) -> bool:
    """Whether every check earned all its points."""
    return all(r.earned == r.points and not r.skipped_because for r in results)


def unwrap(trial: Trial, right: list, spec: Spec) -> tuple[Parts | None, bool]:
    """The trial's parts with a stray tuple or axis removed, and whether there was one."""
    fitting = (p for p in trial.items if spec["reader"] or p[0].size == np.size(right[0]))
    parts = next(fitting, trial.parts)
    if parts is None:
        return None, False
    shapes = [np.shape(part) for part in right]
    fitted = [
        part.reshape(shape) if part.squeeze().shape == shape else part
        for part, shape in zip(parts, shapes, strict=True)
    ]
    return fitted, bool(trial.items) or [p.shape for p in fitted] != [p.shape for p in parts]


def is_constant(trials: list[Trial], spec: Spec) -> bool:
    """Whether the result is always the same, although the right one is not."""
    exact = {"tolerance": 1e-12, "absolute_tolerance": 0}

    def constant(outcomes: list) -> bool:
        return all(parts_agree(outcome, outcomes[0], exact) for outcome in outcomes)

    return constant([trial.parts for trial in trials]) and not constant(
        spec["right"][: len(trials)]
    )


def acts_as_starter(trials: list[Trial], spec: Spec) -> bool:
    """Whether the results are those of the untouched cell, where that runs."""
    pairs = zip(trials, spec["starter"], strict=False)
    return bool(spec["starter"]) and all(parts_agree(t.parts, gives, spec) for t, gives in pairs)


def property_holds(check: dict[str, Any], results: list[Parts], spec: Spec, leeway: float) -> bool:
    """Whether `holds` says of these results what it says of the right ones."""
    shapes = [[np.shape(part) for part in spec["right"][case]] for case in check["cases"]]
    if len(spec["parts"]) == 1 and [[p.shape for p in parts] for parts in results] != shapes:
        return False
    try:
        with np.errstate(all="ignore"):
            found = check["holds"](*(parts if len(parts) > 1 else parts[0] for parts in results))
            if check["measure"] is None:
                return bool(found)
    except (ValueError, IndexError, TypeError):  # a part has a shape that makes no sense there
        return False
    return numbers_agree(found, check["measure"], spec, leeway)


def score(trials: list[Trial], spec: Spec, banned: bool, leeway: float = 1) -> list[CheckScore]:
    """Each check is all or nothing, but half for right numbers that were badly handed over.

    `trials` are for the first of the spec's cases, and `leeway` multiplies its tolerance.
    """
    checks = spec["checks"]
    refusal = (
        (banned and BANNED)
        or (acts_as_starter(trials, spec) and UNFINISHED)
        or (is_constant(trials, spec) and CONSTANT)
    )
    if refusal:
        return [CheckScore(check["title"], 0, check["points"], refusal) for check in checks]
    rights = spec["right"][: len(trials)]
    unwrapped = [unwrap(trial, right, spec) for trial, right in zip(trials, rights, strict=True)]
    found: list[Any] = [parts for parts, _ in unwrapped]

    def all_right(outcomes: list) -> bool:
        pairs = zip(outcomes, rights, strict=True)
        return all(parts_agree(parts, right, spec, leeway=leeway) for parts, right in pairs)

    backwards = [parts and parts[::-1] for parts in found]
    swapped = not spec["reader"] and not all_right(found) and all_right(backwards)
    found = backwards if swapped else found
    results: list[CheckScore] = []
    for check in checks:
        cases = check["cases"]
        if check["follows"] and not total(results):
            results.append(CheckScore(check["title"], 0, check["points"], AFTER_NOTHING))
            continue
        if any(found[case] is None for case in cases):
            passed = False
        elif check["holds"]:
            passed = property_holds(check, [found[case] for case in cases], spec, leeway)
        else:
            which = check["parts"]
            passed = all(parts_agree(found[c], rights[c], spec, which, leeway) for c in cases)
        untidy = swapped or any(unwrapped[case][1] or trials[case].changed for case in cases)
        share = (0.5 if untidy else 1) * passed
        results.append(CheckScore(check["title"], share * check["points"], check["points"]))
    return results
