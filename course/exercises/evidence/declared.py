"""The mistakes that the exercise's author declared, known by the signs that they were given."""

import contextlib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from course.exercises.comparing import parts_agree, readings_agree
from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.fingerprints import fingerprints_of
from course.exercises.spec import MistakeSpec, Outcomes, Spec
from course.exercises.wrong_answers import wrong_answer_made

ENOUGH_RESULTS = 4
PRINT_SLACK = 3  # steps of a fingerprint, for rounding


def finding_for(mistake: MistakeSpec) -> Finding:
    """A declared mistake, in its author's words."""
    return Finding(mistake.name, mistake.advice, mistake.reread)


def is_possible(mistake: MistakeSpec, words: Collection[str]) -> bool:
    """Whether code with these words in it can have made the mistake."""
    return not mistake.mentions or any(name in words for name in mistake.mentions)


def candidates(exam: Examination) -> list[MistakeSpec]:
    """The mistakes whose `mentions` do not rule them out."""
    return [
        mistake for mistake in exam.spec.mistakes if is_possible(mistake, exam.code.identifiers)
    ]


def common_to(explanations: Sequence[list[MistakeSpec]]) -> list[Finding]:
    """Returns what all the simplest explanations share. Evidence for two rivals names neither."""

    def rank(mistakes: list[MistakeSpec]) -> tuple:
        mentioned = sum(bool(mistake.mentions) for mistake in mistakes)
        return mistakes[0].is_general, len(mistakes), -mentioned

    if not explanations:
        return []
    best = min(map(rank, explanations))
    simplest = [mistakes for mistakes in explanations if rank(mistakes) == best]
    shared = set.intersection(*({mistake.name for mistake in one} for one in simplest))
    return [finding_for(mistake) for mistake in simplest[0] if mistake.name in shared]


def mistake_by_wrong_answer(exam: Examination) -> Finding | None:
    """Returns the mistake whose wrong answer does just what this one does."""
    made = wrong_answer_made(exam.trials, exam.spec)
    return Finding(made.name, made.advice, made.reread) if made else None


def mistakes_by_results(
    outcomes: Outcomes, spec: Spec, words: Collection[str], parts: list[int] | None = None
) -> list[Finding]:
    """Returns the mistakes that give these very results, or these `parts` of them."""
    return common_to(explanations_of(outcomes, spec, words, parts))


def explanations_of(
    outcomes: Outcomes, spec: Spec, words: Collection[str], parts: list[int] | None = None
) -> list[list[MistakeSpec]]:
    """Returns each mistake, and each two together, that would give these results."""
    ways = spec.ways
    if ways is None:
        return []
    parts = parts or list(range(len(spec.calling.parts)))
    theirs = fingerprints_of(outcomes, spec.right, spec.tolerance)[:, parts]
    pairs = zip(outcomes, spec.right, strict=True)
    is_right = np.array([parts_agree(*pair, spec.tolerance, parts) for pair in pairs])
    has_no_result = np.isnan(theirs[:, 0, 0])

    sums = np.tensordot(ways.gives_result.astype(float), np.nan_to_num(theirs), axes=1)
    fits = abs(sums - ways.fingerprints[:, parts]).max(axis=(1, 2)) <= PRINT_SLACK
    fits &= ~(ways.gives_result & has_no_result).any(axis=1)
    # A way that fails where the student is right has to explain all the more.
    needed = np.where((~ways.gives_result & is_right).any(axis=1), ENOUGH_RESULTS, 1)
    fits &= (ways.gives_result & ~is_right).sum(axis=1) >= needed
    # What explains every result is preferred to what explains only some.
    fits_every_result = fits & (ways.gives_result | has_no_result).all(axis=1)
    if fits_every_result.any():
        fits = fits_every_result

    explanations = []
    for way in np.flatnonzero(fits).tolist():
        mistakes = [spec.mistakes[number] for number in ways.mistakes_of(way)]
        # Being off by one only at a boundary is a fault in a comparison, not in the argument.
        if mistakes[0].is_general and is_right.mean() > 0.5:
            continue
        if all(is_possible(mistake, words) for mistake in mistakes):
            explanations.append(mistakes)
    return explanations


def mistakes_by_calls(exam: Examination) -> Iterator[Finding]:
    """The mistakes that show in the calls which the answer makes, each with what was seen."""
    for mistake in candidates(exam):
        sentence = None
        if mistake.seen:
            with contextlib.suppress(Exception):  # the calls may have been given anything
                sentence = mistake.seen(exam.watched, *exam.spec.cases[exam.shown_case])
        if sentence:
            yield replace(finding_for(mistake), advice=f"{sentence} {mistake.advice}".strip())


def mistakes_by_parts(exam: Examination) -> Iterator[Finding]:
    """The mistakes that a part of the result shows, by its value or else just by being wrong."""

    def shows(mistake: MistakeSpec, theirs: list, right: list) -> bool:
        for part, value in mistake.shows.items():
            if readings_agree(theirs[part], right[part], exam.spec.tolerance):
                return False
            if value is not None and not np.array_equal(theirs[part], value):
                return False
        return True

    pairs = [pair for pair in zip(exam.outcomes, exam.spec.right, strict=True) if pair[0]]
    explained: set[int] = set()
    for mistake in sorted(candidates(exam), key=lambda mistake: None in mistake.shows.values()):
        is_new = mistake.shows and not explained & mistake.shows.keys()
        if is_new and any(shows(mistake, theirs or [], right) for theirs, right in pairs):
            explained |= mistake.shows.keys()
            yield finding_for(mistake)


def mistake_by_error(exam: Examination, call: str) -> Finding | None:
    """The mistake that raises the error shown. `call` names what the failing step called."""
    trial = exam.trials[exam.shown_case]
    error = trial.error or trial.reading_error
    for mistake in candidates(exam) if error else ():
        if not (mistake.error and re.search(mistake.error, f"{type(error).__name__}: {error}")):
            continue
        raising = [
            c for c in exam.wrong_cases if exam.trials[c].error or exam.trials[c].reading_error
        ]
        is_confined = not mistake.only_on or all(mistake.only_on[case] for case in raising)
        if is_confined and mistake.in_call in (None, call):
            return finding_for(mistake)
    return None


def sole(mistakes: list[MistakeSpec]) -> Finding | None:
    """The mistake, if there is just one."""
    return finding_for(mistakes[0]) if len(mistakes) == 1 else None


def mistake_by_failing_inputs(exam: Examination) -> Finding | None:
    """The mistake that fails on exactly these inputs, which include a second draw of them."""
    failing = [case in exam.wrong_cases for case in range(len(exam.trials))]
    return sole([m for m in candidates(exam) if m.only_on == failing and not m.error])


def mistake_by_mention(exam: Examination) -> Finding | None:
    """A mistake whose only sign is a name in the code of an answer that is wrong."""
    mentioned = []
    for mistake in candidates(exam):
        signs = (mistake.has_ways, mistake.error, mistake.only_on, mistake.shows, mistake.seen)
        if mistake.mentions and not any(signs):
            mentioned.append(mistake)
    return sole(mentioned)


def mistake_by_banned_name(exam: Examination) -> Finding | None:
    """For an answer that has a library do the work."""
    return sole([mistake for mistake in exam.spec.mistakes if exam.banned in mistake.calls][:1])
