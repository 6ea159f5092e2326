"""Recognises the mistakes that the exercise's author has declared.

There is one function for each way in which an author can describe a mistake: see
`declaration.Mistake`. Each gives *findings*, in the author's words. The `exam` is the record of the
answer's run on the inputs, or *cases*, of the `spec`, and *outcomes* are its results for those.
"""

import contextlib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from course.exercises.comparing import agreement_by_case, readings_agree
from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.fingerprints import fingerprints_of
from course.exercises.spec import MistakeSpec, Outcomes, Parts, Spec
from course.exercises.wrong_answers import wrong_answer_made

ENOUGH_RESULTS = 4  # that a variant has to explain, if it raises where the student is right
FINGERPRINT_MARGIN = 3  # steps of a fingerprint, for rounding


def finding_for(mistake: MistakeSpec) -> Finding:
    """Returns the finding for a declared mistake, in its author's words."""
    return Finding(mistake.name, mistake.advice, mistake.reread)


def is_possible(mistake: MistakeSpec, identifiers: Collection[str]) -> bool:
    """Says whether code with these names in it can have made the mistake."""
    return not mistake.mentions or any(name in identifiers for name in mistake.mentions)


def possible_mistakes(exam: Examination) -> list[MistakeSpec]:
    """Returns the declared mistakes that the names in the answer's code do not rule out."""
    identifiers = exam.code.identifiers
    return [mistake for mistake in exam.spec.mistakes if is_possible(mistake, identifiers)]


def complexity_of(explanation: list[MistakeSpec]) -> tuple:
    """Returns a key that sorts the most believable explanation first.

    The author's mistakes come before our general ones, one mistake before two, and then those for
    which the code has the names that they mention.
    """
    mentioned = sum(bool(mistake.mentions) for mistake in explanation)
    return explanation[0].is_misreading, len(explanation), -mentioned


def shared_by_simplest(explanations: Sequence[list[MistakeSpec]]) -> list[Finding]:
    """Returns the mistakes that all the simplest explanations share.

    So if two different mistakes fit equally well, neither is named.
    """
    if not explanations:
        return []
    least = min(map(complexity_of, explanations))
    first, *others = [one for one in explanations if complexity_of(one) == least]
    shared = {mistake.name for mistake in first}
    for explanation in others:
        shared &= {mistake.name for mistake in explanation}
    return [finding_for(mistake) for mistake in first if mistake.name in shared]


def mistake_by_wrong_answer(exam: Examination) -> Finding | None:
    """Returns the mistake whose wrong answer does just what this one does."""
    made = wrong_answer_made(exam.trials, exam.spec)
    return Finding(made.name, made.advice, made.reread) if made else None


def mistakes_by_results(
    outcomes: Outcomes, spec: Spec, identifiers: Collection[str], parts: list[int] | None = None
) -> list[Finding]:
    """Returns the mistakes that give these very results, or these `parts` of them.

    `identifiers` are the names in the answer's code.
    """
    return shared_by_simplest(explanations_of(outcomes, spec, identifiers, parts))


def explanations_of(
    outcomes: Outcomes, spec: Spec, identifiers: Collection[str], parts: list[int] | None = None
) -> list[list[MistakeSpec]]:
    """Returns each mistake, and each two together, that would give these results.

    It compares their `fingerprints` with those of every *variant*, which is one edit or function
    that makes a mistake, or two edits together.
    """
    variants = spec.variants
    if variants is None:
        return []
    parts = parts or list(range(len(spec.calling.parts)))
    theirs = fingerprints_of(outcomes, spec.right, spec.tolerance)[:, parts]

    # These have an entry for each case.
    is_right = np.array(list(agreement_by_case(outcomes, spec.right, spec.tolerance, parts)))
    has_no_result = np.isnan(theirs[:, 0, 0])

    # These have an entry for each variant. The student's fingerprints are summed as the variant's
    # were, over the cases for which that gives a result.
    sums = np.tensordot(variants.gives_result.astype(float), np.nan_to_num(theirs), axes=1)
    gap = abs(sums - variants.fingerprints[:, parts]).max(axis=(1, 2))
    runs_where_student_fails = (variants.gives_result & has_no_result).any(axis=1)
    fails_where_student_is_right = (~variants.gives_result & is_right).any(axis=1)
    cases_explained = (variants.gives_result & ~is_right).sum(axis=1)
    cases_needed = np.where(fails_where_student_is_right, ENOUGH_RESULTS, 1)
    fits = (gap <= FINGERPRINT_MARGIN) & ~runs_where_student_fails
    fits &= cases_explained >= cases_needed
    # What explains every result is preferred to what explains only some.
    fits_every_result = fits & (variants.gives_result | has_no_result).all(axis=1)
    if fits_every_result.any():
        fits = fits_every_result

    explanations = []
    for variant in np.flatnonzero(fits).tolist():
        mistakes = [spec.mistakes[position] for position in variants.mistakes_of(variant)]
        # Being off by one only at a boundary is a fault in a comparison, not in the argument.
        if mistakes[0].is_misreading and is_right.mean() > 0.5:
            continue
        if all(is_possible(mistake, identifiers) for mistake in mistakes):
            explanations.append(mistakes)
    return explanations


def mistakes_by_calls(exam: Examination) -> Iterator[Finding]:
    """Yields the mistakes that show in the calls which the answer makes, with what was seen."""
    for mistake in possible_mistakes(exam):
        sentence = None
        if mistake.seen:
            with contextlib.suppress(Exception):  # the calls may have been given anything
                sentence = mistake.seen(exam.watched, *exam.spec.cases[exam.shown_case])
        if sentence:
            yield replace(finding_for(mistake), advice=f"{sentence} {mistake.advice}".strip())


def shows_in(mistake: MistakeSpec, theirs: Parts, right: Parts, spec: Spec) -> bool:
    """Says whether each part that the mistake names is wrong, and has any value that it states."""
    for part, value in mistake.shows.items():
        if readings_agree(theirs[part], right[part], spec.tolerance):
            return False
        if value is not None and not np.array_equal(theirs[part], value):
            return False
    return True


def mistakes_by_parts(
    outcomes: Outcomes, spec: Spec, identifiers: Collection[str]
) -> Iterator[Finding]:
    """Yields the mistakes that a part of the result shows, by its value or just by being wrong."""
    mistakes = [one for one in spec.mistakes if one.shows and is_possible(one, identifiers)]
    # One that states its values is better evidence than one that takes any wrong value.
    mistakes.sort(key=lambda mistake: None in mistake.shows.values())
    explained_parts: set[int] = set()
    for mistake in mistakes:
        if explained_parts & mistake.shows.keys():
            continue
        for theirs, right in zip(outcomes, spec.right, strict=False):
            if theirs and shows_in(mistake, theirs, right, spec):
                explained_parts |= mistake.shows.keys()
                yield finding_for(mistake)
                break


def raises_only_where_declared(mistake: MistakeSpec, exam: Examination) -> bool:
    """Says whether the answer raises only on the cases to which the mistake is confined, if any."""
    if not mistake.only_on:
        return True
    for case in exam.wrong_cases:
        trial = exam.trials[case]
        if (trial.error or trial.reading_error) and not mistake.only_on[case]:
            return False
    return True


def mistake_by_error(exam: Examination, call: str) -> Finding | None:
    """Returns the mistake that raises the error in the message, or makes the reader raise it.

    `call` is the name of the function that the failing step called, if it is a call.
    """
    trial = exam.trials[exam.shown_case]
    error = trial.error or trial.reading_error
    if not error:
        return None
    for mistake in possible_mistakes(exam):
        if not mistake.error or mistake.in_call not in (None, call):
            continue
        has_its_text = re.search(mistake.error, f"{type(error).__name__}: {error}")
        if has_its_text and raises_only_where_declared(mistake, exam):
            return finding_for(mistake)
    return None


def finding_if_only_one(mistakes: list[MistakeSpec]) -> Finding | None:
    """Returns the finding for the mistake if there is just one, and else None."""
    return finding_for(mistakes[0]) if len(mistakes) == 1 else None


def mistake_by_failing_inputs(exam: Examination) -> Finding | None:
    """Returns the mistake that is declared to fail on exactly the cases that this answer fails."""
    fails = [case in exam.wrong_cases for case in range(len(exam.trials))]
    fitting = []
    for mistake in possible_mistakes(exam):
        if mistake.only_on == fails and not mistake.error:
            fitting.append(mistake)
    return finding_if_only_one(fitting)


def mistake_by_mention(exam: Examination) -> Finding | None:
    """Returns the mistake whose only evidence is a name, if the answer's code has that name."""
    mentioned = []
    for mistake in possible_mistakes(exam):
        evidence = (
            mistake.has_variants,
            mistake.error,
            mistake.only_on,
            mistake.shows,
            mistake.seen,
        )
        if mistake.mentions and not any(evidence):
            mentioned.append(mistake)
    return finding_if_only_one(mentioned)


def mistake_by_banned_name(exam: Examination) -> Finding | None:
    """Returns the mistake of having a library do the work, if the answer does that."""
    for mistake in exam.spec.mistakes:
        if exam.banned in mistake.calls:
            return finding_for(mistake)
    return None
