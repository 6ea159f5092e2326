"""Draws the folds of cross-validation, and the curve that chooses λ.

`k_folds` and `cv_error` are the reader's functions. One is `ready` once its self-check passes.
"""

import functools
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn import config_context
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import cross_val_predict

from course.explorers.explorer import Control, Explorer
from helpers.datasets import SINE_NOISE, true_sine
from helpers.practice.figures.shared import (
    PENALTY_AXIS,
    POSITION_LINE,
    draw_placeholder,
    penalty_steps,
)
from helpers.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    TRAINING_POINTS,
    TRUE_CURVE,
    drawing,
    legend_below,
    new_figure,
)

CV_PENALTIES = penalty_steps(range(-6, 2), (1, 3))
CV_POINTS = 30  # every number of folds on offer divides it


def paint_rounds(ax: Axes, folds: Sequence[np.ndarray], n_rows: int) -> None:
    """Draws a line of marks for each round of cross-validation, with a mark for each row."""
    for number, fold in enumerate(folds, start=1):
        fitted = [row for row in range(n_rows) if row not in fold]
        held_out = [row for row in range(n_rows) if row in fold]
        for rows, size, marker, colour, label in [
            (fitted, 30, "o", BLUE, "fit the model on these rows"),
            (held_out, 55, "D", GREEN, "validate it on these"),
        ]:
            ax.scatter(rows, [number] * len(rows), size, colour, marker=marker, label=label)
    ax.set(xlabel="row of the data", ylabel="round", ylim=(5.6, 0.4))
    ax.set(xticks=range(0, n_rows, 2), yticks=range(1, 6), xlim=(-0.8, n_rows - 0.2))


@drawing
def draw_five_rounds() -> tuple[Figure, str]:
    """Draws which rows fit, validate and test in five-fold cross-validation."""
    figure, (ax,) = new_figure(height=3.3)
    paint_rounds(ax, list(np.arange(20).reshape(5, 4)), 20)
    rows, rounds = np.meshgrid(range(21, 26), range(1, 6))
    ax.scatter(rows, rounds, 45, ORANGE, marker="^", label="test rows: never used")
    ax.axvline(20, color=GREY, linewidth=1)
    ax.set(xlim=(-0.8, 25.8), title="Five-fold cross-validation on 20 training rows")
    legend_below(figure)
    return figure, (
        "Five rounds over twenty training rows. In each round a different block of four rows "
        "validates a model fitted on the other sixteen. The test rows stand apart in every round."
    )


@drawing
def draw_your_folds(k_folds: Callable[..., list[np.ndarray]], ready: bool) -> tuple[Figure, str]:
    """Draws the reader's five folds of 23 rows, if their function is `ready`."""
    figure, (ax,) = new_figure(height=3.3)
    folds = list(k_folds(23, 5)) if ready else []
    paint_rounds(ax, folds, 23)
    ax.set_title("Your k_folds(23, 5)")
    if not ready:
        return figure, draw_placeholder(ax, "Your folds", "2.9a")
    legend_below(figure)
    sizes = ", ".join(str(len(fold)) for fold in folds)
    return figure, f"Your five folds hold {sizes} rows. Each row validates in exactly one round."


def nine_powers(x: np.ndarray) -> np.ndarray:
    """Returns the features x, x², ..., x⁹, as columns."""
    return np.vander(x, 10, increasing=True)[:, 1:]


def scattered_sine(sample: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns the points (x, y) of the sample with this number: near the sine, with x at random.

    On a grid, a held-out point would not be like a new one, so the cross-validation error would not
    agree with the error on new points.
    """
    rng = np.random.default_rng(sample + 1)
    x = rng.uniform(-1, 1, CV_POINTS)
    return x, true_sine(x) + rng.normal(0, SINE_NOISE, CV_POINTS)


def ridge_for_every_penalty() -> Ridge:
    """Returns one model for all of CV_PENALTIES, which is much quicker than one for each."""
    return Ridge(alpha=np.array(CV_PENALTIES), solver="svd")


def for_every_penalty(y: np.ndarray) -> np.ndarray:
    """Returns the targets that `ridge_for_every_penalty` needs: a column of y for each λ."""
    return np.tile(y[:, None], len(CV_PENALTIES))


def error_of_each_penalty(y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Returns the MSE of each column of predictions, one for each λ."""
    return mean_squared_error(for_every_penalty(y), predicted, multioutput="raw_values")


@functools.cache
def sine_error_curves(sample: int) -> np.ndarray:
    """Returns two rows: for each λ the training error, and the error to expect on new points."""
    x, y = scattered_sine(sample)
    grid = np.linspace(-1, 1, 200)
    model = ridge_for_every_penalty().fit(nine_powers(x), for_every_penalty(y))
    training = error_of_each_penalty(y, model.predict(nine_powers(x)))
    from_the_truth = error_of_each_penalty(true_sine(grid), model.predict(nine_powers(grid)))
    return np.array([training, from_the_truth + SINE_NOISE**2])


@functools.cache
def library_cv_curve(k: int, sample: int) -> list[float]:
    """Returns the cross-validation error at each λ, as scikit-learn works it out."""
    x, y = scattered_sine(sample)
    held_out = cross_val_predict(
        ridge_for_every_penalty(), nine_powers(x), for_every_penalty(y), cv=k
    )
    return list(error_of_each_penalty(y, held_out))


@functools.cache
def sine_cv_curve(cv_error: Callable[..., float], k: int, sample: int) -> list[float]:
    """Returns the cross-validation error at each λ, as the reader's `cv_error` works it out."""
    x, y = scattered_sine(sample)
    folds = list(np.arange(CV_POINTS).reshape(k, -1))
    # Up to 160 tiny fits, whose time goes mostly into scikit-learn's checks of its inputs.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return [float(cv_error(nine_powers(x), y, lam, folds)) for lam in CV_PENALTIES]


@drawing
def draw_cv_curve(
    lam: float, k: int, sample: int, cv_error: Callable[..., float], ready: bool
) -> tuple[Figure, str]:
    """Draws a sample's fit at this λ, and its errors at every λ: by `cv_error` if it is `ready`."""
    figure, (left, right) = new_figure(2, reuse="cv")
    x, y = scattered_sine(sample)
    grid = np.linspace(-1, 1, 200)
    fit = Ridge(alpha=lam).fit(nine_powers(x), y).predict(nine_powers(grid))
    left.scatter(x, y, **{**TRAINING_POINTS, "s": 35})
    left.plot(grid, true_sine(grid), **TRUE_CURVE, label="true curve")
    left.plot(grid, fit, color=INK, label="fit")
    left.set(xlabel="x", ylabel="y", title=f"The fit at λ = {lam:g}")
    left.set(xlim=(-1.06, 1.06), ylim=(-2, 2), xticks=[-1, 0, 1], yticks=range(-2, 3))

    # Plain labels on a linear axis draw in half the time of a logarithmic one's.
    positions = np.log10(CV_PENALTIES)
    right.set_xticks([-6, -4, -2, 0], ["1e-06", "0.0001", "0.01", "1"])
    training, on_new_points = sine_error_curves(sample)
    right.plot(positions, training, ":", color=BLUE, label="training error")
    right.plot(positions, on_new_points, "--", color=ORANGE, label="error on new points")
    right.axvline(np.log10(lam), **POSITION_LINE)
    right.set(xlabel=PENALTY_AXIS, ylabel="mean squared error", xlim=(-6.3, 1.8), ylim=(0, 0.7))
    if ready:
        errors = sine_cv_curve(cv_error, k, sample)
        author = "your cv_error"
    else:
        errors = library_cv_curve(k, sample)
        author = "cross-validation by scikit-learn"
    best = int(np.argmin(errors))
    right.plot(positions, errors, "D-", color=GREEN, markersize=4, label=author)
    right.plot(positions[best], errors[best], "*", color=INK, markersize=14)
    right.set_title(f"★ Cross-validation chooses λ = {CV_PENALTIES[best]:g}")
    description = f"With {k} folds, {author} is lowest at λ = {CV_PENALTIES[best]:g}."
    legend_below(figure)
    return figure, (
        f"Left: a ridge fit with λ = {lam:g} to {CV_POINTS} noisy points. Right: the training "
        f"error and the error on new points against λ. {description}"
    )


explore_cv_curve = Explorer(
    draw_cv_curve,
    {
        "lam": Control("λ", CV_PENALTIES, CV_PENALTIES[0]),
        "k": Control("Folds k", [3, 5, 10], 5),
        "sample": Control("Sample", range(1, 7), 1),
    },
    stills=[
        {},
        {"lam": 0.01},
        {"lam": 10.0},
        {"lam": 0.01, "sample": 2},
        {"lam": 0.01, "sample": 3},
    ],
)
