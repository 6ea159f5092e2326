"""Declares Exercises 2.1 and 2.3, and the self-checks of their notebook."""

import contextlib

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise, Mistake, edit, edit_call, self_checks
from helpers import reference
from helpers.regularization import observers
from helpers.regularization.exercises.overfitting_mistakes import WATCHED, split_mistakes
from helpers.regularization.exercises.penalty import REGULARIZED_MODEL
from helpers.regularization.exercises.polynomial import POLYNOMIAL_ERRORS
from helpers.regularization.readers import accepting_old_and_new_settings


def tells_mistakes_apart(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> bool:
    """Says whether each usual way to fit has a test accuracy of its own.

    Every point also has to be clear of the boundary, where two solvers might disagree.
    """
    rows = np.r_[X, X_test]
    test_accuracies = set()
    # The right fit comes first. The others have a penalty, the test rows, and all the rows.
    for features, targets, lam, margin in [
        (X, y, 0, 0.04),
        (X, y, 1, 0.003),
        (X_test, y_test, 0, 0.01),
        (rows, np.r_[y, y_test], 0, 0.01),
    ]:
        w = reference.fit_logistic(features, targets, lam)
        train = reference.accuracy(w, X, y)
        test = reference.accuracy(w, X_test, y_test)
        classes_overlap = max(train, test) < 0.93 and abs(w).max() < 12
        nearest_to_boundary = abs(w[0] + rows @ w[1:]).min()
        if not classes_overlap or nearest_to_boundary < margin:
            return False
        if abs(train - test) < 0.03 or test in test_accuracies:
            return False
        test_accuracies.add(test)
    return True


def two_classes(rng: RandomState, n_train: int, n_test: int, d: int) -> tuple[np.ndarray, ...]:
    """Draws classes that overlap, so that the unpenalized fit is unique.

    The features are small, so that a penalty would matter.
    """
    while True:
        X = rng.normal(0, 0.3, (n_train + n_test, d)).round(2)
        y = (X.sum(axis=1) + rng.normal(0.1, 0.6, len(X)) > 0).astype(int)
        split = X[:n_train], y[:n_train], X[n_train:], y[n_train:]
        with np.errstate(all="ignore"), contextlib.suppress(np.linalg.LinAlgError):
            if tells_mistakes_apart(*split):
                return split


def splits(rng: RandomState) -> list[tuple]:
    """Draws three data sets, in each of which the halves differ in size."""
    return [two_classes(rng, *sizes) for sizes in [(19, 23, 2), (31, 22, 4), (21, 29, 3)]]


TRAIN_AND_TEST = Exercise(
    key="2.1",
    reference=reference.train_and_test,
    forbid_changing_inputs=True,
    returns="two numbers: the training accuracy, then the test accuracy",
    parts=["training accuracy", "test accuracy"],
    reread="Training and testing",
    hints=[
        "There are three steps: learn from one half, measure on each half, and hand both "
        "measurements back.",
        "A scikit-learn model learns with its `fit` method and reports its accuracy with `score`. "
        "Each takes features and labels.",
        "Call `fit` once, with the training half. Then call `score` twice, once for each half, and "
        "return the two results with a comma between them.",
    ],
    checks=[
        Check("The first number is the training accuracy", 1, splits, parts=["training accuracy"]),
        Check("The second is the accuracy on unseen data", 1, splits, parts=["test accuracy"]),
    ],
    mistakes=[
        *split_mistakes(
            "accuracy",
            fitted_on_test=edit("(X_train, y_train)", "(X_test, y_test)")
            + edit("test_accuracy =", "w = fit_logistic(X_test, y_test)\ntest_accuracy ="),
            fitted_on_both=edit(
                "(X_train, y_train)", "(np.r_[X_train, X_test], np.r_[y_train, y_test])"
            ),
        ),
        Mistake(
            "Model not fitted",
            "A new model knows nothing. It has to learn from the training set before it is scored.",
            error="NotFittedError",
        ),
        Mistake(
            "Wrong arguments for score",
            "`score` takes the features and then the true labels, and makes the predictions "
            "itself. Its first argument here is not the table of features.",
            error="Expected 2D array",
            in_call="score",
        ),
        Mistake(
            "Every prediction counted as right",
            "The model that you were given gets some of these rows wrong, but your result looks "
            "as if it got none wrong. That happens when predictions are compared with themselves. "
            "Compare them with the true labels.",
            # These are not edits, which would combine with others to explain a constant result.
            [
                lambda *data: (1.0, 1.0),
                lambda *data: (1.0, reference.train_and_test(*data)[1]),
                lambda *data: (reference.train_and_test(*data)[0], 1.0),
            ],
            mentions=["predict"],
        ),
        Mistake(
            "The model has a penalty",
            "This exercise is about the model that you were given, which has almost no penalty.",
            edit_call("fit_logistic(X, y)", "fit_logistic(X, y, lam=1)"),
            seen=observers.other_strength,
        ),
        Mistake(
            "A different model",
            "Use the model that you were given.",
            seen=observers.other_model,
        ),
        Mistake(
            "Another measure than accuracy",
            "Your code uses one of scikit-learn's other measures, or the predicted probabilities. "
            "Accuracy is the share of predicted labels that are right.",
            mentions=[
                *("roc_auc_score", "f1_score", "precision_score", "recall_score", "log_loss"),
                *("balanced_accuracy_score", "r2_score", "mean_squared_error", "predict_proba"),
            ],
        ),
        Mistake(
            "Features transformed",
            "Your code has a step that scales or transforms data. The features reach your "
            "function ready to use.",
            mentions=["StandardScaler", "fit_transform"],
        ),
        Mistake(
            "Error rate for accuracy",
            "Your result looks as if the wrong predictions were counted. Accuracy is the share of "
            "right ones.",
            edit_call("accuracy(w, X, y)", "1 - accuracy(w, X, y)"),
        ),
        Mistake(
            "Count for accuracy",
            "Your result looks like a count of predictions. Accuracy is a share, from 0 to 1.",
            edit_call("accuracy(w, X, y)", "len(y) * accuracy(w, X, y)"),
        ),
        Mistake(
            "Divides by the wrong count",
            "Each set's right predictions should be divided by the number of rows in that set.",
            edit_call("accuracy(w, X, y)", "len(y) * accuracy(w, X, y) / len(y_train)"),
        ),
    ],
    watch=WATCHED,
    compatibility=accepting_old_and_new_settings,
    absolute_tolerance=0.006,  # accepts two decimal places; one row more or less is further off
)


def numbers_of_points(rng: RandomState) -> list[tuple]:
    """Draws two numbers from the explorer's range, the two smallest, and some far beyond."""
    ranges = [(5, 8), (8, 11), (1, 2), (2, 3), (11, 30), (40, 70), (101, 130)]
    return [(int(rng.randint(*limits)),) for limits in ranges]


INTERPOLATING_DEGREE = Exercise(
    key="2.3",
    reference=reference.interpolating_degree,
    returns="one whole number, the degree",
    parts=["degree"],
    reread="Fitting polynomials",
    hints=[
        "In the explorer, choose 5 points and raise the degree until the curve hits all five. Do "
        "the same for 6 and 7 points.",
        "A straight line can always pass through two points. What is its degree, and how many "
        "weights does it have?",
        "Each point is one equation, so you need as many weights as points. Count the weights of "
        "a polynomial of a given degree, and do not forget the constant term.",
    ],
    checks=[Check("It gives the lowest degree that hits every point", 1, numbers_of_points)],
    mistakes=[
        Mistake(
            "Degree higher than needed",
            "A polynomial of that degree can hit every point, but so can one of a lower degree. "
            "Count the weights, the constant term included.",
            [lambda n: n, lambda n: n + 1, lambda n: n + 2, lambda n: 2 * n],
        ),
        Mistake(
            "Degree too low",
            "For most numbers of points, your degree gives too few weights to be sure of hitting "
            "every point. Look for a training error of exactly 0 in the explorer.",
            [lambda n: n - 2, lambda n: max(n - 2, 0), lambda n: n // 2, lambda n: n / 2],
        ),
        Mistake(
            "Only right for few points",
            "Of the numbers tried, it is right up to 10 points and wrong beyond. The explorer "
            "stops there, but the rule does not.",
            only_on=lambda n: n > 10,
        ),
        Mistake(
            "Only right in the explorer's range",
            "Of the numbers tried, it is right from 5 to 10 points, and wrong below and above. The "
            "rule has to hold for any number.",
            only_on=lambda n: not 5 <= n <= 10,
        ),
        Mistake(
            "Searches by fitting",
            "Your code fits polynomials. What that finds depends on the points that you try: they "
            "may happen to lie on a simpler curve, and rounding errors can hide an exact fit. The "
            "degree has to be enough for any points, so work it out from their number.",
            mentions=["fit_polynomial", "polyfit"],
        ),
        Mistake(
            "Wrong for a single point",
            "Of the numbers tried, it is wrong only for one point. One point needs no slope at "
            "all, and the same rule covers it.",
            only_on=lambda n: n == 1,
        ),
    ],
    show_expected=False,
)


SELF_CHECKS = self_checks(
    TRAIN_AND_TEST, REGULARIZED_MODEL, INTERPOLATING_DEGREE, POLYNOMIAL_ERRORS
)
