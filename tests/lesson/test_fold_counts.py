"""Exercise 2.11 allows three or more folds, or five or more shuffled. Its inputs bear that out."""

import numpy as np
import pytest
from sklearn.model_selection import KFold

from course.exercises.cases import hidden_cases, public_cases
from helpers import reference
from helpers.practice.exercises.model_selection import CHOOSE_AND_TEST

pytestmark = pytest.mark.slow


def winner(case, splitter):
    X, y, _, _, lams = case
    folds = [fold for _, fold in splitter.split(y)]
    return np.argmin([np.mean(reference.fold_errors(X, y, lam, folds)) for lam in lams])


@pytest.mark.parametrize("cases_of", [public_cases, hidden_cases])
def test_three_or_more_folds_find_every_winner_and_two_do_not(cases_of):
    cases = cases_of(CHOOSE_AND_TEST).arguments
    winners = [winner(case, KFold(5)) for case in cases]
    assert [winner(case, KFold(2)) for case in cases] != winners
    splitters = [KFold(k) for k in range(3, 11)]
    for seed in (*range(20), 42):
        splitters += [KFold(k, shuffle=True, random_state=seed) for k in (5, 10)]
    for splitter in splitters:
        assert [winner(case, splitter) for case in cases] == winners, splitter
