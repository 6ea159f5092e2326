"""Finds long written answers that are nearly the same, for the class report. No score changes.

Two answers are compared by the phrases that they share. A phrase is any four words in a row.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction import FeatureHasher

PHRASE_LENGTH = 4
FEWEST_OWN_WORDS = 30  # shorter answers agree by chance
# This is a share of the shorter answer's phrases. Changing one word in ten leaves about this many.
LEAST_SHARE_IN_COMMON = 0.6


def lowercase_words(text: str) -> list[str]:
    """Returns the words of a text, in lower case and without punctuation."""
    return re.findall(r"\w+", text.casefold())


def phrases_in_words(words: Sequence[str]) -> list[str]:
    """Returns the phrase that starts at each word, as far as enough words follow it."""
    starts = range(len(words) - PHRASE_LENGTH + 1)
    return [" ".join(words[start : start + PHRASE_LENGTH]) for start in starts]


def phrases_in_texts(texts: Iterable[str]) -> set[str]:
    """Returns every phrase that occurs in any of the texts."""
    phrases = set()
    for text in texts:
        phrases.update(phrases_in_words(lowercase_words(text)))
    return phrases


def unquoted_words(answer: str, given_phrases: set[str]) -> list[str]:
    """Returns the words of an answer that are not part of any of the given phrases."""
    words = lowercase_words(answer)
    quoted_positions: set[int] = set()
    for start, phrase in enumerate(phrases_in_words(words)):
        if phrase in given_phrases:
            quoted_positions.update(range(start, start + PHRASE_LENGTH))
    return [word for position, word in enumerate(words) if position not in quoted_positions]


def group_similar_answers(answers: Sequence[str], given_phrases: set[str]) -> list[list[int]]:
    """Returns groups of positions in `answers`. Each answer is nearly like another in its group.

    `given_phrases` are those of the text that every student was given. Quoting them is ignored.
    """
    long_answers = {}  # their own words, by position
    for position, answer in enumerate(answers):
        words = unquoted_words(answer, given_phrases)
        if len(words) >= FEWEST_OWN_WORDS:
            long_answers[position] = words
    if len(long_answers) < 2:
        return []

    # This matrix has a row for each answer, with a 1 in the column of each of its phrases.
    hasher = FeatureHasher(2**20, input_type="string", alternate_sign=False)
    has_phrase = hasher.transform(set(phrases_in_words(words)) for words in long_answers.values())

    # These matrices have an entry for each pair of answers.
    phrases_in_common = (has_phrase @ has_phrase.T).toarray()
    phrase_counts = phrases_in_common.diagonal()
    phrases_in_shorter = np.minimum.outer(phrase_counts, phrase_counts)
    is_similar = phrases_in_common >= LEAST_SHARE_IN_COMMON * phrases_in_shorter

    group_count, group_numbers = connected_components(is_similar)
    groups: list[list[int]] = [[] for _ in range(group_count)]
    for position, group_number in zip(long_answers, group_numbers, strict=True):
        groups[group_number].append(position)
    return [group for group in groups if len(group) > 1]
