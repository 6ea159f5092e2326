"""Draws coefficient paths: every weight against λ, under three penalties."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from sklearn.linear_model import ElasticNet, Ridge

from course.exercises.quiet import quiet
from course.explorers.explorer import Control, Explorer
from helpers.practice.figures.shared import PENALTY_AXIS, POSITION_LINE, penalty_steps
from helpers.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    TRUE_CURVE,
    VERMILION,
    drawing,
    legend_below,
    new_figure,
)

PATH_PENALTIES = [round(lam, 2) for lam in penalty_steps(range(-1, 4), (1, 1.5, 2, 3, 5, 7))]
L1_SHARES = {"Ridge": 0.0, "Elastic net": 0.5, "Lasso": 1.0}
# The colour and the dashes of each feature that the legend names. The others are grey.
PATH_STYLES = {
    "bmi": (BLUE, "-"),
    "s5": (ORANGE, "--"),
    "s1": (VERMILION, "-."),
    "s2": (PURPLE, ":"),
    "s4": (GREEN, "-"),
}


@dataclass(frozen=True)
class CoefficientPaths:
    """Holds the features' names, their weights, and whose soft threshold gave those."""

    names: Sequence[str]
    weights: dict[str, np.ndarray]  # for each penalty, a row for each λ
    author: str


def library_weights(X: np.ndarray, y: np.ndarray, lam: float, l1_share: float) -> np.ndarray:
    """Returns what the notebook's `coordinate_descent` would, by scikit-learn."""
    # scikit-learn divides the squared error by 2n, and halves the L2 term.
    l1 = lam * l1_share / (2 * len(y))
    l2 = lam * (1 - l1_share) / len(y)
    model = ElasticNet(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), tol=1e-7, max_iter=10_000)
    return model.fit(X, y).coef_


def trace_paths(
    coordinate_descent: Callable[..., np.ndarray],
    X: np.ndarray,
    y: np.ndarray,
    names: Sequence[str],
    ready: bool,
) -> CoefficientPaths:
    """Returns the weights at each λ: by `coordinate_descent` if `ready`, or by scikit-learn."""
    fit = quiet(coordinate_descent) if ready else library_weights
    weights = {"Ridge": np.array([Ridge(alpha=lam).fit(X, y).coef_ for lam in PATH_PENALTIES])}
    for penalty in ["Elastic net", "Lasso"]:
        share = L1_SHARES[penalty]
        weights[penalty] = np.array([fit(X, y, lam, share) for lam in PATH_PENALTIES])
    return CoefficientPaths(names, weights, "your code" if ready else "scikit-learn")


def plot_paths(ax: Axes, paths: CoefficientPaths, penalty: str) -> None:
    """Draws every weight against λ, under one of the penalties in L1_SHARES."""
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.set_xticks([-1, 1, 3], ["0.1", "10", "1000"])
    ax.set(xlabel=PENALTY_AXIS, ylabel="weight", xlim=(-1, 3.85), ylim=(-0.6, 0.6))
    ax.set_title(penalty if penalty == "Ridge" else f"{penalty} ({paths.author})")
    by_name = dict(zip(paths.names, paths.weights[penalty].T, strict=True))
    positions = np.log10(PATH_PENALTIES)
    for name, (colour, dashes) in PATH_STYLES.items():
        ax.plot(positions, by_name.pop(name), dashes, color=colour, label=name, zorder=3)
    others = [np.column_stack([positions, path]) for path in by_name.values()]
    ax.add_collection(LineCollection(others, color=GREY, linewidth=0.8, label="the other five"))


@drawing
def draw_two_ways_to_shrink() -> tuple[Figure, str]:
    """Draws what ridge and the lasso each do to a single weight."""
    figure, (ridge, lasso) = new_figure(2, height=3.7)
    for ax, title in [(ridge, "Ridge shrinks by a factor"), (lasso, "The lasso shrinks by t")]:
        ax.plot([-3, 3], [-3, 3], **TRUE_CURVE, label="no penalty")
        ax.axhline(0, color=GREY, linewidth=0.8)
        ax.set(
            xlabel="z: the weight with no penalty", ylabel="weight with the penalty", title=title
        )
    ridge.plot([-3, 3], [-1.5, 1.5], color=BLUE, label="with the penalty")
    lasso.plot([-3, -1, 1, 3], [-2, 0, 0, 2], color=BLUE)
    lasso.axvspan(-1, 1, color=ORANGE, alpha=0.18, linewidth=0, label="set to exactly zero")
    lasso.set_xticks([-1, 0, 1], ["−t", "0", "t"])
    lasso.set_yticks([-1, 0, 1], ["−t", "0", "t"])
    legend_below(figure)
    return figure, (
        "The penalized weight against the unpenalized one. For ridge it is a straight line with a "
        "gentler slope. For the lasso it is flat at zero between minus t and t, and outside that "
        "runs parallel to the unpenalized line, t closer to zero."
    )


@drawing
def draw_three_paths(paths: CoefficientPaths) -> tuple[Figure, str]:
    """Draws the paths under ridge, the elastic net and the lasso."""
    figure, axes = new_figure(3)
    for ax, penalty in zip(axes, L1_SHARES, strict=True):
        plot_paths(ax, paths, penalty)
    description = "Under the elastic net and the lasso they reach zero one by one, bmi and s5 last."
    legend_below(figure)
    return figure, f"Ten weights against λ. Under ridge they approach zero together. {description}"


@drawing
def draw_path_slice(penalty: str, lam: float, paths: CoefficientPaths) -> tuple[Figure, str]:
    """Draws one penalty's paths, beside the weights at one of PATH_PENALTIES."""
    figure, (left, right) = new_figure(2, reuse="paths")
    plot_paths(left, paths, penalty)
    right.axvline(0, color=GREY, linewidth=0.8)
    right.set_yticks(range(len(paths.names)), paths.names)
    right.set(xlabel="weight", ylabel="feature", xlim=(-0.75, 0.75))
    right.set_ylim(len(paths.names) - 0.4, -0.6)
    left.axvline(np.log10(lam), **POSITION_LINE)
    weights = paths.weights[penalty][PATH_PENALTIES.index(lam)]
    colour_of = {name: colour for name, (colour, _) in PATH_STYLES.items()}
    colours = [colour_of.get(name, GREY) for name in paths.names]
    right.hlines(range(len(weights)), 0, weights, colors=colours, linewidth=14)
    for row in np.flatnonzero(weights == 0).tolist():
        right.text(0.03, row, "exactly 0", va="center", size=9)
    kept = [name for name, weight in zip(paths.names, weights, strict=True) if weight != 0]
    right.set_title(f"At λ = {lam:g}: {len(kept)} of {len(weights)} features in use")
    legend_below(figure)
    return figure, (
        f"{penalty} paths, and bars for the weights at λ = {lam:g}. "
        f"Features in use: {', '.join(kept) or 'none'}."
    )


explore_paths = Explorer(
    draw_path_slice,
    {
        "penalty": Control("Penalty", list(L1_SHARES), "Ridge"),
        "lam": Control("λ", PATH_PENALTIES, 50.0),
    },
    stills=[
        {"lam": 300.0},
        {"penalty": "Lasso", "lam": 300.0},
        {"penalty": "Lasso"},
        {"penalty": "Elastic net"},
    ],
)
