"""Recognises an answer that does just what one of the author's wrong answers does.

A *trial* is the record of one call of the student's answer. The *spec* holds what each wrong answer
gave for the same inputs. `leeway` multiplies the spec's tolerance.
"""

from collections.abc import Sequence

from course.exercises.comparing import readings_agree
from course.exercises.spec import Parts, Spec, Tolerance, WrongAnswer
from course.exercises.trial import Trial


def are_same_parts(theirs: Parts | None, wrong: Parts | None, tolerance: Tolerance) -> bool:
    """Says whether two results, each a list of its parts, are the same within the tolerance.

    The parts must also be of the same types, so that a table never equals an array.
    """
    if theirs is None or wrong is None:
        return theirs is wrong
    for one, other in zip(theirs, wrong, strict=True):
        if type(one) is not type(other) or not readings_agree(one, other, tolerance):
            return False
    return True


def behaves_as(wrong: WrongAnswer, trials: Sequence[Trial], tolerance: Tolerance) -> bool:
    """Says whether every call gave the wrong answer's result, or raised its kind of error."""
    for case, trial in enumerate(trials):
        if trial.error_name != wrong.error_names[case]:
            return False
        if not are_same_parts(trial.parts, wrong.outcomes[case], tolerance):
            return False
    return True


def wrong_answers_like(trials: Sequence[Trial], spec: Spec, leeway: float = 1) -> list[WrongAnswer]:
    """Returns the wrong answers that these calls cannot be told from."""
    tolerance = spec.tolerance.times(leeway)
    return [wrong for wrong in spec.wrong_answers if behaves_as(wrong, trials, tolerance)]


def wrong_answer_made(trials: Sequence[Trial], spec: Spec) -> WrongAnswer | None:
    """Returns the wrong answer that these calls show, unless they fit two mistakes alike."""
    alike = wrong_answers_like(trials, spec)
    names = {wrong.name for wrong in alike}
    return alike[0] if len(names) == 1 else None


def share_earned(trials: Sequence[Trial], spec: Spec, leeway: float) -> float | None:
    """Returns the share of the points that the author gives for this behaviour, if any."""
    shares = {wrong.earns for wrong in wrong_answers_like(trials, spec, leeway)}
    return shares.pop() if len(shares) == 1 else None
