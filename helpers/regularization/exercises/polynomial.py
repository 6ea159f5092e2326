"""Exercise 2.4."""

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise, Mistake, edit
from helpers import reference
from helpers.regularization import observers
from helpers.regularization.exercises.overfitting_mistakes import WATCHED, split_mistakes


def noisy_sine(rng: RandomState, n_train: int, n_test: int, degree: int) -> tuple:
    """The arguments of one call, with points near a sine wave."""
    x = np.r_[np.linspace(-1, 1, n_train), rng.uniform(-1, 1, n_test)].round(2)
    y = (np.sin(np.pi * x) + rng.normal(0, 0.3, len(x))).round(2)
    return x[:n_train], y[:n_train], x[n_train:], y[n_train:], degree


def sines(rng: RandomState) -> list[tuple]:
    """Degrees from 0 to 5, with training and test sets of different sizes."""
    sizes = [(7, 5, 1), (8, 6, 3), (17, 12, 0), (30, 19, 2), (12, 21, 5)]
    return [noisy_sine(rng, *size) for size in sizes]


WRONG_COUNTS = ("len(x_train)", "len(x_test)", "(len(y) - 1)", "(len(y) - degree - 1)")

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
        *split_mistakes("MSE"),
        Mistake(
            "Sum for mean",
            "Your error grows with the number of points. MSE is an average.",
            edit("np.mean(squares)", "np.sum(squares)"),
        ),
        Mistake(
            "A column minus a row",
            "Every target is compared with every prediction. NumPy does that when one of the two "
            "is a column of shape (n, 1) and the other has shape (n,). Keep both flat.",
            edit("predicted - y", "predicted - y[:, None]"),
        ),
        Mistake(
            "Errors not squared",
            "The S in MSE is for squared: square each error before you average.",
            edit("misses**2", "misses", "-misses", "abs(misses)", "misses * 2", "misses * -2"),
        ),
        Mistake(
            "Averaged before squaring",
            "Errors above and below the curve cancel if you add them up first. Square them first.",
            edit("misses**2", "misses.mean() ** 2", "misses.sum() ** 2 / len(y)"),
        ),
        Mistake(
            "Squared before subtracting",
            "You square a prediction or a target. Take each difference first, then square it.",
            edit("misses**2", "y**2 - predicted**2", "predicted**2 - y**2")
            + edit("misses**2", "y - predicted**2", "predicted - y**2"),
        ),
        Mistake(
            "Added, not subtracted",
            "You add each prediction to its target. An error is the difference between the two.",
            edit("predicted - y", "predicted + y"),
        ),
        Mistake(
            "Compared with x",
            "You compare the predictions with the x values. They are predictions of y.",
            edit("predicted - y", "predicted - x"),
        ),
        Mistake(
            "Variance for MSE",
            "The variance of the errors leaves out their mean. Average their squares as they are.",
            edit("np.mean(squares)", "np.var(misses)"),
        ),
        Mistake(
            "Square root taken",
            "Your errors have had a square root taken. Here we want the MSE itself.",
            # Rounded, since the root of a rounding error differs from one machine to the next.
            edit(
                "np.mean(squares)",
                "np.sqrt(np.mean(squares).round(12))",
                "np.sum(squares).round(12) ** 0.5 / len(y)",
            ),
        ),
        Mistake(
            "Divides by the wrong count",
            "Each set's squared errors should be divided by the number of points in that set.",
            edit(
                "np.mean(squares)",
                *(f"np.sum(squares) / {n}" for n in WRONG_COUNTS),
            ),
        ),
        Mistake(
            "R² for the MSE",
            "That is another measure, called R². The MSE is the mean of the squared errors.",
            edit("np.mean(squares)", "1 - np.mean(squares) / y.var()"),
        ),
        Mistake(
            "Another degree",
            "Fit the degree that your function is given. The constant term is allowed for already.",
            edit("degree + 1", "degree + 2", "degree", "1", "2", "3", "4"),
            seen=observers.other_degree,
        ),
        Mistake(
            "Weights in the wrong order",
            "NumPy's polynomial functions put the highest power first, and the notebook's two "
            "functions put it last. Fit and predict with the same kind.",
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
