"""The lesson's declared exercises: their inputs, and what tells their mistakes apart."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from helpers import reference
from helpers.practice.exercises.model_selection import CHOOSE_AND_TEST
from helpers.regularization.exercises.overfitting import POLYNOMIAL_ERRORS, TRAIN_AND_TEST
from tests.corpus.notebooks import tasks

every_task = pytest.mark.parametrize("task", tasks().values(), ids=tasks())


def checked_cases(exercise):
    return [*exercise.spec.cases[: exercise.spec.checked], *exercise.hidden.cases]


@pytest.mark.slow
@every_task
def test_both_sides_run_the_same_checks_on_different_inputs(task):
    public, hidden = task.spec, task.exercise.hidden
    assert all(check.drawn for check in public.checks)
    assert [len(c.cases) for c in public.checks] == [len(c.cases) for c in hidden.checks]
    # The open exercise is watched in the same studies twice, so that chance cannot undo a ✓.
    if public.parameters and task.cell_id != "ex-2-16":
        assert set(map(repr, hidden.cases)) - set(map(repr, public.cases))
    assert f"def {public.name}(" in public.untouched


@every_task
def test_each_declared_mistake_gives_numbers_that_no_rival_gives(task):
    mistakes, singles = task.spec.mistakes, {}
    variants = task.spec.variants
    for row in range(len(variants.mistakes) if variants else 0):
        first, *second = (mistakes[number] for number in variants.mistakes_of(row))
        if not second and not first.is_misreading:
            signs = variants.gives_result[row].tobytes(), variants.fingerprints[row].tobytes()
            singles.setdefault((signs, bool(first.mentions)), set()).add(first.name)
    told_apart = {name for names in singles.values() if len(names) == 1 for name in names}
    assert {m.name for m in mistakes if m.has_variants and not m.is_misreading} == told_apart


def test_accuracies_are_scikit_learns_and_no_point_is_near_the_boundary():
    for X, y, X_test, y_test in checked_cases(TRAIN_AND_TEST):
        model = LogisticRegression(C=1e10, max_iter=5000).fit(X, y)
        expected = model.score(X, y), model.score(X_test, y_test)
        assert reference.train_and_test(X, y, X_test, y_test) == expected
        assert abs(model.decision_function(np.r_[X, X_test])).min() > 0.02


def test_polynomial_errors_agree_with_numpys_own_fit():
    for x, y, x_test, y_test, degree in checked_cases(POLYNOMIAL_ERRORS):
        curve = np.polynomial.Polynomial.fit(x, y, degree)
        expected = np.mean((curve(x) - y) ** 2), np.mean((curve(x_test) - y_test) ** 2)
        assert_allclose(reference.polynomial_errors(x, y, x_test, y_test, degree), expected)


def test_the_choice_of_lambda_does_not_depend_on_where_the_folds_fall():
    rng = np.random.default_rng(1)
    for X, y, *rest, lams in checked_cases(CHOOSE_AND_TEST):
        expected, _ = reference.choose_and_test(X, y, *rest, lams)
        for k in [5] * 20 + [10, len(y)]:
            folds = np.array_split(rng.permutation(len(y)), k)
            errors = [np.mean(reference.fold_errors(X, y, lam, folds)) for lam in lams]
            assert lams[np.argmin(errors)] == expected
