"""Which unmarked answer comes next: the one most like the answer that was just marked.

The marks given so far say which words make answers alike. They decide the order, and nothing else.
"""

import random
import time
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge

from course.review.answers import Response

HELD_SECONDS = 60
MOST_EXAMPLES = 400  # more would slow the next answer down
PENALTY = 0.3


@lru_cache(maxsize=16)
def likeness_of(texts: tuple[str, ...]) -> NDArray[np.float32]:
    """For each pair of texts, from 0 to 1: the cosine of their words and pairs of words."""
    words = TfidfVectorizer(token_pattern=r"\w+|^", ngram_range=(1, 2), dtype=np.float32)
    vectors = words.fit_transform(texts)
    return np.asarray((vectors @ vectors.T).toarray())


def agreement(examples: Sequence[Response], last: Response) -> NDArray[np.float64]:
    """1 where an example was marked as `last` was, else -1: a column an item, or one of scores."""
    missed = [set(one.score.missed) for one in examples]
    if items := sorted(set().union(*missed)):
        same = [[(i in theirs) == (i in last.score.missed) for i in items] for theirs in missed]
    else:
        same = [[one.score.score == last.score.score] for one in examples]
    return np.where(same, 1.0, -1.0)


class MarkingOrder:
    """Passes over an answer that was shown in the last minute: it is skipped, or another TA's."""

    def __init__(self) -> None:
        self.shown_at: dict[str, float] = {}

    def note_shown(self, response: Response) -> None:
        """Holds this answer back for a minute."""
        self.shown_at[response.id] = time.monotonic()

    def choose(
        self, responses: Sequence[Response], waiting: Sequence[Response], last: Response | None
    ) -> Response:
        """One of `waiting`. With no `last` it is any, so that two TAs start far apart."""
        since = time.monotonic() - HELD_SECONDS
        free = [one for one in waiting if self.shown_at.get(one.id, since) <= since]
        if not free:
            return min(waiting, key=lambda response: self.shown_at[response.id])
        likeness = likeness_of(tuple(one.text for one in responses))
        if last is None:
            return random.choice(free)
        places = {one.id: place for place, one in enumerate(responses)}
        by_items = last.score.by_items
        marked = [c for c in responses if c.score.manual is not None and c.score.score is not None]
        marked = [c for c in marked if c is not last and c.score.by_items == by_items]
        examples = [last, *marked[:MOST_EXAMPLES]]
        known, unknown = ([places[one.id] for one in group] for group in (examples, free))
        ridge = KernelRidge(PENALTY, kernel="precomputed")
        ridge.fit(likeness[np.ix_(known, known)], agreement(examples, last))
        return free[int(ridge.predict(likeness[np.ix_(unknown, known)]).min(axis=1).argmax())]
