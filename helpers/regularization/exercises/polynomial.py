"""Declares Exercise 2.4."""

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise, Mistake, edit, edit_argument, edit_call
from helpers import reference
from helpers.regularization import observers
from helpers.regularization.exercises.overfitting_mistakes import WATCHED, split_mistakes


def sine_case(rng: RandomState, n_train: int, n_test: int, degree: int) -> tuple:
    """Draws the arguments of one call, with points near a sine wave."""
    x = np.r_[np.linspace(-1, 1, n_train), rng.uniform(-1, 1, n_test)].round(2)
    y = (np.sin(np.pi * x) + rng.normal(0, 0.3, len(x))).round(2)
    return x[:n_train], y[:n_train], x[n_train:], y[n_train:], degree


def sines(rng: RandomState) -> list[tuple]:
    """Draws cases of degrees from 0 to 5, with training and test sets of different sizes."""
    sizes = [(7, 5, 1), (8, 6, 3), (17, 12, 0), (30, 19, 2), (12, 21, 5)]
    return [sine_case(rng, *size) for size in sizes]


MEAN = "np.mean(squares)"

POLYNOMIAL_ERRORS = Exercise(
    key="2.4",
    reference=reference.polynomial_errors,
    forbid_changing_inputs=True,
    returns="two numbers: the training MSE, then the test MSE",
    parts=["training MSE", "test MSE"],
    reread="Underfitting",
    hints=[
        "It has the same plan as Exercise 2.1: fit once, then measure on each set.",
        "`fit_polynomial` gives you weights, and `predict_polynomial` turns those weights into "
        "predictions at any x. You need predictions for both sets.",
        "Read “mean squared error” backwards: take the errors (predictions minus y), square each "
        "one, then average them with `np.mean`.",
    ],
    checks=[
        Check("The first number is the training MSE", 1, sines, parts=["training MSE"]),
        Check("The second is the MSE on unseen data", 1, sines, parts=["test MSE"]),
    ],
    mistakes=[
        *split_mistakes(
            "MSE",
            fitted_on_test=edit("x_train, y_train, degree", "x_test, y_test, degree")
            + edit("test_error =", "w = fit_polynomial(x_test, y_test, degree)\ntest_error ="),
            fitted_on_both=edit(
                "x_train, y_train, degree", "np.r_[x_train, x_test], np.r_[y_train, y_test], degree"
            ),
        ),
        Mistake(
            "Sum for mean",
            "Your result looks as if the errors were added up, so that it grows with the number "
            "of points. MSE is an average.",
            edit("np.mean", "np.sum"),
        ),
        Mistake(
            "A column minus a row",
            "Your result looks as if every target were compared with every prediction. NumPy does "
            "that when one of the two is a column of shape (n, 1) and the other has shape (n,). "
            "Compare each target with its own prediction only.",
            edit("predicted - y", "predicted - y[:, None]"),
        ),
        Mistake(
            "Errors not squared",
            "The S in MSE is for squared: square each error before you average.",
            edit("residuals**2", "residuals", "-residuals", "abs(residuals)")
            + edit("**2", "* 2", "* -2"),
        ),
        Mistake(
            "Averaged before squaring",
            "Your result looks as if the errors were added up before squaring, so that those "
            "above and below the curve cancel. Square each one first.",
            edit("residuals**2", "residuals.mean() ** 2", "residuals.sum() ** 2 / len(y)"),
        ),
        Mistake(
            "Squared before subtracting",
            "Your result looks as if a prediction or a target were squared by itself. Take each "
            "difference first, then square it.",
            edit("residuals**2", "y**2 - predicted**2", "predicted**2 - y**2")
            + edit("residuals**2", "y - predicted**2", "predicted - y**2"),
        ),
        Mistake(
            "Added, not subtracted",
            "Your result looks as if each prediction were added to its target. An error is the "
            "difference between the two.",
            edit("predicted - y", "predicted + y"),
        ),
        Mistake(
            "Compared with x",
            "Your result looks as if the predictions were compared with the x values. They are "
            "predictions of y.",
            edit("predicted - y", "predicted - x"),
        ),
        Mistake(
            "Variance for MSE",
            "The variance of the errors leaves out their mean. Average their squares as they are.",
            edit("np.mean(residuals**2)", "np.var(residuals)"),
        ),
        Mistake(
            "Square root taken",
            "Your result looks as if a square root had been taken. Here we want the MSE itself.",
            # Rounded, since the root of a rounding error differs from one machine to the next.
            edit_call(
                MEAN, "squares.mean().round(12) ** 0.5", "squares.sum().round(12) ** 0.5 / len(y)"
            ),
        ),
        Mistake(
            "Divides by the wrong count",
            "Each set's squared errors should be divided by the number of points in that set.",
            edit_call(
                MEAN,
                "squares.sum() / len(x_train)",
                "squares.sum() / len(x_test)",
                "squares.sum() / (len(y) - 1)",
                "squares.sum() / len(w)",
                "squares.sum() / (len(y) - degree - 1)",
            ),
        ),
        Mistake(
            "One point left out",
            "Your result looks as if the first or the last point were missing from the sum. "
            "Positions run from 0 to n − 1, and `range(n)` gives just those.",
            edit_call(MEAN, "squares[1:].sum() / len(y)", "squares[:-1].sum() / len(y)"),
        ),
        Mistake(
            "R² for the MSE",
            "Your result looks like another measure, called R². The MSE is the mean of the "
            "squared errors.",
            edit_call(MEAN, "1 - squares.mean() / y.var()"),
        ),
        Mistake(
            "Another degree",
            "Fit the degree that your function is given. `fit_polynomial` adds the constant term "
            "itself.",
            edit_argument("degree", "degree + 1", "degree - 1", "0", "1", "2", "3"),
            seen=observers.other_degree,
        ),
        Mistake(
            "Arguments in the wrong order",
            "It takes the x values, then the y values, and then the degree.",
            seen=observers.degree_not_last,
        ),
        Mistake(
            "Weights in the wrong order",
            "`np.polyfit` and `np.polyval` put the highest power first, and the notebook's two "
            "functions put it last. Fit and predict with the same order.",
            edit("polyval(w, x)", "polyval(w[::-1], x)"),
            seen=observers.weights_backwards,
        ),
        Mistake(
            "Weights and x swapped",
            "The weights come first, and then the x values at which to predict.",
            seen=observers.weights_second,
        ),
    ],
    watch=WATCHED,
)
