"""Chooses the next answer to mark: the one most likely to get the mark that was just given.

A ridge regression learns from the marks so far which words go with which marks. It decides only
the order in which the marking page shows the answers, and never a score.
"""

import random
import time
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge

from course.review.answers import StudentAnswer

HELD_BACK_SECONDS = 60
MOST_EXAMPLES = 400  # more would slow the next answer down
RIDGE_PENALTY = 0.3


@lru_cache(maxsize=16)
def text_similarities(texts: tuple[str, ...]) -> NDArray[np.float32]:
    """Returns the cosine similarity of each pair of texts, by their words and pairs of words."""
    # The ^ gives even an empty text one token, so that the vocabulary is never empty.
    vectorizer = TfidfVectorizer(token_pattern=r"\w+|^", ngram_range=(1, 2), dtype=np.float32)
    vectors = vectorizer.fit_transform(texts)
    return np.asarray((vectors @ vectors.T).toarray())


def training_examples(answers: Sequence[StudentAnswer], last: StudentAnswer) -> list[StudentAnswer]:
    """Returns `last` and other marked answers. All were marked by rubric items, or none was."""
    others = []
    for answer in answers:
        is_marked = answer.score.manual is not None and answer.score.score is not None
        if is_marked and answer is not last and answer.score.by_items == last.score.by_items:
            others.append(answer)
    return [last, *others[:MOST_EXAMPLES]]


def agreement_with_last(
    examples: Sequence[StudentAnswer], last: StudentAnswer
) -> NDArray[np.float64]:
    """Returns a row for each example, with 1 where it was marked as `last` was, and else -1.

    There is a column for each rubric item that any example missed. If none missed any, the one
    column says whether the scores are equal.
    """
    missed_by_any: set[str] = set()
    for example in examples:
        missed_by_any.update(example.score.missed)
    item_ids = sorted(missed_by_any)
    missed_by_last = set(last.score.missed)

    rows = []
    for example in examples:
        if item_ids:
            disagreements = missed_by_last.symmetric_difference(example.score.missed)
            rows.append([item_id not in disagreements for item_id in item_ids])
        else:
            rows.append([example.score.score == last.score.score])
    return np.where(rows, 1.0, -1.0)


class MarkingOrder:
    """Chooses answers to mark, and passes over those that were shown in the last minute.

    Such an answer has been skipped on purpose, or someone else is marking it.
    """

    def __init__(self) -> None:
        self._shown_at: dict[str, float] = {}  # by the answer's id

    def note_shown(self, answer: StudentAnswer) -> None:
        """Holds this answer back for a minute."""
        self._shown_at[answer.id] = time.monotonic()

    def choose(
        self,
        answers: Sequence[StudentAnswer],
        unmarked: Sequence[StudentAnswer],
        last: StudentAnswer | None,
    ) -> StudentAnswer:
        """Returns the one of `unmarked` to show after `last`. `answers` are the whole class's."""
        cutoff = time.monotonic() - HELD_BACK_SECONDS
        candidates = [one for one in unmarked if self._shown_at.get(one.id, cutoff) <= cutoff]
        if not candidates:
            return min(unmarked, key=lambda answer: self._shown_at[answer.id])

        # This comes before the first answer too, so that it is cached when a mark is saved.
        similarities = text_similarities(tuple(answer.text for answer in answers))
        if last is None:
            return random.choice(candidates)  # so that two markers start far apart

        examples = training_examples(answers, last)
        position_by_id = {answer.id: position for position, answer in enumerate(answers)}
        example_positions = [position_by_id[answer.id] for answer in examples]
        candidate_positions = [position_by_id[answer.id] for answer in candidates]
        among_examples = similarities[np.ix_(example_positions, example_positions)]
        candidates_to_examples = similarities[np.ix_(candidate_positions, example_positions)]

        ridge = KernelRidge(RIDGE_PENALTY, kernel="precomputed")
        ridge.fit(among_examples, agreement_with_last(examples, last))
        predicted_agreement = ridge.predict(candidates_to_examples)
        # The same mark needs agreement on every item, so the least likely item decides.
        weakest_agreement = predicted_agreement.min(axis=1)
        return candidates[int(weakest_agreement.argmax())]
