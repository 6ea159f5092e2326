"""What the ridge penalty does to a fit and to its weights."""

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
    """The weights of equation (1). With several columns of y, a row of weights for each."""
    return Ridge(alpha=lam, fit_intercept=False, solver="svd").fit(X, y).coef_


def plot_in_words(ax: Axes) -> str:
    """Alt text for any plot of points and lines: how many points, and where each line runs."""
    points = sum(np.shape(dots.get_offsets())[0] for dots in ax.collections)
    words = [f"Your plot, with {points} points."]
    for line in ax.lines:
        label, corners = str(line.get_label()), np.asarray(line.get_xydata())
        if len(corners):
            name = "A line with no label" if label.startswith("_") else f"The line {label}"
            start, end = (f"({x:.2f}, {y:.2f})" for x, y in corners[[0, -1]])
            words.append(f"{name} runs from {start} to {end}.")
    return " ".join(words if ax.lines else [*words, "It has no lines yet."])


def show_plot() -> None:
    """Like `plt.show()`, but each figure gets alt text, for those who use a screen reader."""
    if not in_notebook():
        plt.show()
        return
    for figure in map(plt.figure, plt.get_fignums()):
        if list(figure.get_size_inches()) == list(plt.rcParams["figure.figsize"]):
            figure.set_size_inches(5.2, 3.7)  # like the lesson's own, which a phone can show
        figure.tight_layout()
        Picture(figure, " ".join(map(plot_in_words, figure.axes))).show()
        plt.close(figure)


@drawing
def draw_shifted_data() -> tuple[Figure, str]:
    """Ridge with and without a free intercept, before and after 100 is added to y."""
    x, y = noisy_line(8, seed=1)
    figure, panels = new_figure(2)
    cases = [("The eight points", y), ("The same points with 100 added to y", y + 100)]
    for ax, (title, target) in zip(panels, cases, strict=True):
        penalized = Polynomial(scikit_learn_weights(np.vander(x, 2, increasing=True), target, 3))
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
    """Degree 9 on ten points, fitted by the reader's `solver` or else by scikit-learn."""
    x, y = noisy_sine(10, SINE_SEED)
    new_x, new_y = noisy_sine(200, SINE_TEST_SEED)
    w = np.asarray((solver or scikit_learn_weights)(np.vander(x, 10, increasing=True), y, lam))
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
    """Test errors on many samples: least squares along, ridge up."""
    wins = f"Ridge has the lower test MSE in {np.less(with_ridge, without).sum()} of {len(without)}"
    medians = f"median {np.median(without):.2f}", f"median {np.median(with_ridge):.2f}"
    figure, (ax,) = new_figure()
    ax.scatter(without, with_ridge, color=BLUE, s=22, alpha=0.6, lw=0, label="one training sample")
    ax.plot([0.07, 1], [0.07, 1], "--", color=GREY, linewidth=1.5, label="a tie")
    ax.set(xscale="log", yscale="log", title=f"{wins} samples", xlim=(0.07, None), ylim=(0.07, 1))
    ax.set(xlabel=f"test MSE of least squares ({medians[0]})")
    ax.set(ylabel=f"test MSE of ridge ({medians[1]})")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_yticks([0.1, 0.2, 0.5, 1], ["0.1", "0.2", "0.5", "1"])
    ax.minorticks_off()
    ax.text(0.08, 0.7, "least squares wins")
    ax.text(1.2, 0.45, "ridge wins")
    legend_below(figure)
    return figure, (
        f"A dot for each sample. {wins} samples: {medians[1]}, against {medians[0]} for least "
        "squares, whose errors are also far more spread out."
    )
