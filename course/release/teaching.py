"""Adds the mistakes that TAs have named while marking to the self-checks of the next release.

A mistake that a self-check has been given in this way is said to be *taught* to it.
"""

from collections.abc import Sequence
from dataclasses import replace

from course.exercises.answer_results import AnswerResults, inputs_digest, results_from
from course.exercises.comparing import parts_agree
from course.exercises.spec import Spec, WrongAnswer
from course.model.named_mistakes import NamedMistake


def can_recognise(spec: Spec, mistake: NamedMistake) -> bool:
    """Says whether this self-check can tell the mistake from a right answer by its results."""
    if mistake.why_not_taught:
        return False
    results = results_from(mistake.example.public)
    if results.inputs != inputs_digest(spec):  # the self-check has other inputs by now
        return False
    for outcome, right in zip(results.outcomes, spec.right, strict=True):
        if not parts_agree(outcome, right, spec.tolerance):
            return True
    return False


def _gives(wrong_answer: WrongAnswer, results: AnswerResults, spec: Spec) -> bool:
    """Says whether one of the spec's wrong answers gives these results."""
    own = AnswerResults(
        results.inputs, spec.tolerance, wrong_answer.outcomes, wrong_answer.error_names
    )
    return own.agree_with(results)


def with_named_mistakes(spec: Spec, mistakes: Sequence[NamedMistake]) -> Spec:
    """Returns the spec with these mistakes among its wrong answers.

    Each replaces any wrong answer of the author's that gives the same results. It keeps that one's
    share of the points, unless the TA has set a share.
    """
    from_author = list(spec.wrong_answers)
    from_tas = []
    for mistake in mistakes:
        results = results_from(mistake.example.public)
        share = mistake.share
        not_replaced = []
        for wrong_answer in from_author:
            if not _gives(wrong_answer, results, spec):
                not_replaced.append(wrong_answer)
            elif share is None:
                share = wrong_answer.earns
        from_author = not_replaced
        named = WrongAnswer(
            name=mistake.title,
            advice=mistake.advice,
            reread="",
            earns=share,
            outcomes=results.outcomes,
            error_names=results.error_names,
        )
        from_tas.append(named)
    return replace(spec, wrong_answers=from_author + from_tas)
