"""Draws what the ridge penalty does to a fit and to its weights."""

from collections.abc import Callable, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error

from course.explorers.explorer import Control, Explorer
from course.explorers.kernel import in_notebook
from course.explorers.picture import Picture
from helpers.datasets import noisy_line, noisy_sine
from helpers.regularization.figures.polynomials import SINE_SEED, SINE_TEST_SEED, sine_panel
from helpers.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    TEST_POINTS,
    TRAINING_POINTS,
    VERMILION,
    drawing,
    legend_below,
    new_figure,
)


def scikit_learn_weights(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Returns the weights of equation (1). If y has several columns, there is a row for each."""
    return Ridge(alpha=lam, fit_intercept=False, solver="svd").fit(X, y).coef_


def plot_in_words(ax: Axes) -> str:
    """Returns alt text for any plot: how many points it has, and where each line runs."""
    n_points = sum(np.shape(dots.get_offsets())[0] for dots in ax.collections)
    sentences = [f"Your plot, with {n_points} points."]
    for line in ax.lines:
        points = np.asarray(line.get_xydata())
        if not len(points):
            continue
        label = str(line.get_label())
        # Matplotlib gives a line without a label one that starts with an underscore.
        name = "A line with no label" if label.startswith("_") else f"The line {label}"
        start = "({:.2f}, {:.2f})".format(*points[0])
        end = "({:.2f}, {:.2f})".format(*points[-1])
        sentences.append(f"{name} runs from {start} to {end}.")
    if not ax.lines:
        sentences.append("It has no lines yet.")
    return " ".join(sentences)


def show_plot() -> None:
    """Shows the open figures as `plt.show()` does, but each with alt text for screen readers."""
    if not in_notebook():
        plt.show()
        return
    for figure in map(plt.figure, plt.get_fignums()):
        if list(figure.get_size_inches()) == list(plt.rcParams["figure.figsize"]):
            figure.set_size_inches(5.2, 3.7)  # like the lesson's own, which a phone can show
        figure.tight_layout()
        alt = " ".join(plot_in_words(ax) for ax in figure.axes)
        Picture(figure, alt).show()
        plt.close(figure)


@drawing
def draw_shifted_data() -> tuple[Figure, str]:
    """Draws ridge with and without a free intercept, before and after 100 is added to y."""
    x, y = noisy_line(8, seed=1)
    figure, panels = new_figure(2)
    cases = [("The eight points", y), ("The same points with 100 added to y", y + 100)]
    for ax, (title, target) in zip(panels, cases, strict=True):
        X = np.vander(x, 2, increasing=True)
        penalized = Polynomial(scikit_learn_weights(X, target, lam=3))
        free = Ridge(alpha=3).fit(x[:, None], target)
        ax.scatter(x, target, label="data", **TRAINING_POINTS)
        ax.plot(x, penalized(x), "--", color=VERMILION, label="every weight penalized")
        ax.plot(x, free.predict(x[:, None]), color=GREEN, label="intercept left alone")
        ax.set(title=title, xlabel="x", ylabel="y", xticks=[-1, 0, 1])
    legend_below(figure)
    return figure, (
        "Two ridge lines on eight points. At first both run through the data. With 100 added to "
        "y, the line whose intercept is left alone still does, while the line with every weight "
        "penalized lies far below all the points."
    )


@drawing
def draw_lambda(lam: float, solver: Callable | None = None) -> tuple[Figure, str]:
    """Draws a fit of degree 9 to ten points, by the reader's `solver` or else by scikit-learn."""
    x, y = noisy_sine(10, SINE_SEED)
    new_x, new_y = noisy_sine(200, SINE_TEST_SEED)
    fit = solver or scikit_learn_weights
    powers = np.vander(x, 10, increasing=True)
    w = np.asarray(fit(powers, y, lam))
    curve = Polynomial(w)
    errors = (
        f"MSE: training {mean_squared_error(y, curve(x)):.2f}, "
        f"test {mean_squared_error(new_y, curve(new_x)):.2f}"
    )
    length = f"‖w‖ = {np.linalg.norm(w):.2f}"

    figure, (left, right) = new_figure(2, reuse="lambda")
    grid = sine_panel(left, errors)
    left.scatter(x, y, label="training points", **TRAINING_POINTS)
    left.scatter(new_x, new_y, label="test points", **TEST_POINTS)
    author = "your ridge" if solver else "scikit-learn's ridge"
    left.plot(grid, curve(grid), color=INK, zorder=3, label=author)
    right.vlines(range(10), 0, w, color=GREEN, linewidth=20)
    right.axhline(0, color=GREY, linewidth=0.8)
    if right.get_yscale() != "symlog":  # slow, and needed only the first time
        right.set_yscale("symlog", linthresh=1)
        ticks = [-100, -10, -1, 0, 1, 10, 100]
        right.set_yticks(ticks, [f"{tick}".replace("-", "−") for tick in ticks])
        right.minorticks_off()
    right.set(title=f"The ten weights: {length}", xticks=range(10), ylim=(-400, 400))
    right.set(xlim=(-0.7, 9.7), xlabel="power of x", ylabel="weight (compressed scale)")
    legend_below(figure)
    return figure, f"A degree-9 ridge fit at λ = {lam:g}, and its weights. {errors}. {length}."


explore_lambda = Explorer(
    draw_lambda,
    {"lam": Control("λ", [10.0**power for power in range(-8, 3)], 1e-8)},
    stills=[{}, {"lam": 0.01}, {"lam": 10}],
)


@drawing
def draw_contest(without: Sequence[float], with_ridge: Sequence[float]) -> tuple[Figure, str]:
    """Draws a dot for each sample: the test MSE of least squares along, and that of ridge up."""
    wins = f"Ridge has the lower test MSE in {np.less(with_ridge, without).sum()} of {len(without)}"
    plain_median = f"median {np.median(without):.2f}"
    ridge_median = f"median {np.median(with_ridge):.2f}"
    figure, (ax,) = new_figure()
    ax.scatter(without, with_ridge, color=BLUE, s=22, alpha=0.6, lw=0, label="one training sample")
    ax.plot([0.07, 1], [0.07, 1], "--", color=GREY, linewidth=1.5, label="a tie")
    ax.set(xscale="log", yscale="log", title=f"{wins} samples", xlim=(0.07, None), ylim=(0.07, 1))
    ax.set(xlabel=f"test MSE of least squares ({plain_median})")
    ax.set(ylabel=f"test MSE of ridge ({ridge_median})")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_yticks([0.1, 0.2, 0.5, 1], ["0.1", "0.2", "0.5", "1"])
    ax.minorticks_off()
    ax.text(0.08, 0.7, "least squares wins")
    ax.text(1.2, 0.45, "ridge wins")
    legend_below(figure)
    return figure, (
        f"A dot for each sample. {wins} samples: {ridge_median}, against {plain_median} for "
        "least squares, whose errors are also far more spread out."
    )
