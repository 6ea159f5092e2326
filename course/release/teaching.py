"""Adds the mistakes that TAs have named to the self-checks of the next release."""

from collections.abc import Sequence
from dataclasses import replace

from course.exercises.answer_results import AnswerResults, inputs_digest, results_from
from course.exercises.comparing import parts_agree
from course.exercises.spec import Spec, WrongAnswer
from course.model.named_mistakes import NamedMistake


def can_teach(spec: Spec, mistake: NamedMistake) -> bool:
    """Says whether this self-check can know the mistake by its results."""
    if mistake.why_not_taught:
        return False
    results = results_from(mistake.example.public)
    if results.inputs != inputs_digest(spec):
        return False
    pairs = zip(results.outcomes, spec.right, strict=True)
    return not all(parts_agree(*pair, spec.tolerance) for pair in pairs)


def with_named_mistakes(spec: Spec, mistakes: Sequence[NamedMistake]) -> Spec:
    """Returns the spec with these mistakes. Each replaces the author's that does the same."""
    authors = list(spec.wrong_answers)
    taught = []
    for mistake in mistakes:
        results = results_from(mistake.example.public)
        share = mistake.share
        for wrong in list(authors):
            own = AnswerResults(results.inputs, spec.tolerance, wrong.outcomes, wrong.error_names)
            if own.agree_with(results):
                authors = [other for other in authors if other is not wrong]
                share = wrong.earns if share is None else share
        words = mistake.title, mistake.advice, ""
        taught.append(WrongAnswer(*words, share, results.outcomes, results.error_names))
    return replace(spec, wrong_answers=authors + taught)
