"""Draws the regions of the L2, L1 and elastic-net penalties, and the ellipses that touch them."""

import functools

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.linear_model import ElasticNet

from course.explorers.explorer import Control, Explorer
from helpers.regularization.figures.shrinkage import scikit_learn_weights
from helpers.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PURPLE,
    VERMILION,
    drawing,
    legend_below,
    new_figure,
)

L1_SHARES = {"L2 (ridge)": 0.0, "L1 (lasso)": 1.0, "Elastic net": 0.5}
GEOMETRY_LAMBDAS = tuple(step / 4 for step in range(13))
GEOMETRY_LEAST_SQUARES = (2.0, 0.9)


def two_weight_problem() -> tuple[np.ndarray, np.ndarray]:
    """Returns X and y with two related features, which tilts the ellipses."""
    X = np.linalg.cholesky([[1, -0.4], [-0.4, 1]]).T
    return X, X @ GEOMETRY_LEAST_SQUARES


@functools.cache
def touching_point(l1_share: float, lam: float) -> np.ndarray:
    """Returns the weights that minimize ‖y - Xw‖² + λ (l1_share · L1 + (1 - l1_share) · L2)."""
    X, y = two_weight_problem()
    if lam * l1_share == 0:
        return scikit_learn_weights(X, y, lam)
    # scikit-learn divides the squared error by 2n, and halves the L2 term.
    l1 = lam * l1_share / (2 * len(y))
    l2 = lam * (1 - l1_share) / len(y)
    model = ElasticNet(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), fit_intercept=False, tol=1e-10)
    return model.fit(X, y).coef_ + 0.0  # adding 0 turns -0.0 into 0.0


def geometry_panel(ax: Axes, penalty: str, lam: float) -> str:
    """Draws the region and the ellipse that touches it. Returns words that say where they touch."""
    X, y = two_weight_problem()
    share = L1_SHARES[penalty]
    w = touching_point(share, lam)
    angle = np.linspace(0, 2 * np.pi, 121)
    circle = np.array([np.cos(angle), np.sin(angle)])

    # In each direction, the edge is at the radius r that solves a·r² + b·r = limit.
    limit = share * np.abs(w).sum() + (1 - share) * w @ w
    a = 1 - share
    b = share * np.abs(circle).sum(axis=0)
    edge = circle * 2 * limit / (b + np.sqrt(b**2 + 4 * a * limit))
    ax.fill(*edge, facecolor=(GREEN, 0.25), edgecolor=GREEN, lw=1.5, label="allowed weights")

    def ellipse(size: float) -> np.ndarray:
        """Returns the weights at which ‖y - Xw‖ has this size, as two rows."""
        return np.linalg.solve(X, y[:, None] + size * circle)

    touching_size = float(np.linalg.norm(y - X @ w))
    for size in (touching_size / 3, 2 * touching_size / 3):
        ax.plot(*ellipse(size), color=BLUE, linewidth=0.8, alpha=0.45)
    ax.plot(*ellipse(touching_size), color=BLUE, lw=1.8, label="equal error")
    ax.plot(*GEOMETRY_LEAST_SQUARES, "+", color=INK, ms=11, mew=2, label="least squares")
    ax.plot(*w, "o", color=VERMILION, ms=9, mec="white", zorder=5, label="solution")
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.axvline(0, color=GREY, linewidth=0.6)
    solution = f"{penalty}: w = ({w[0]:.2f}, {w[1]:.2f})"
    ax.set(title=solution, xlabel="w₁", ylabel="w₂", aspect="equal")
    ax.set(xlim=(-1.9, 4), ylim=(-1.9, 2.9), xticks=range(-1, 4), yticks=range(-1, 3))
    return solution


@drawing
def draw_circle_and_diamond() -> tuple[Figure, str]:
    """Draws the L2 and L1 regions side by side, each touched by its ellipse."""
    figure, (left, right) = new_figure(2, height=4.3)
    circle = geometry_panel(left, "L2 (ridge)", 1.25)
    diamond = geometry_panel(right, "L1 (lasso)", 1.25)
    legend_below(figure)
    return figure, (
        "Ellipses of equal error spread out from the least-squares weights until one touches a "
        f"region around zero. The circle is touched on its side. {circle}. The diamond is "
        f"touched at a corner. {diamond}."
    )


@drawing
def draw_penalty(penalty: str, lam: float) -> tuple[Figure, str]:
    """Draws one penalty's region at this λ, beside both weights at every λ."""
    figure, (left, right) = new_figure(2, height=4.3, reuse="penalty")
    solution = geometry_panel(left, penalty, lam)
    share = L1_SHARES[penalty]
    w1, w2 = np.transpose([touching_point(share, other) for other in GEOMETRY_LAMBDAS])
    left.plot(w1, w2, ":", color=VERMILION, linewidth=1.5, label="its path")
    right.plot(GEOMETRY_LAMBDAS, w1, color=INK, label="w₁")
    right.plot(GEOMETRY_LAMBDAS, w2, "--", color=PURPLE, label="w₂")
    right.plot([lam, lam], touching_point(share, lam), "o", color=VERMILION, ms=8)
    right.axhline(0, color=GREY, linewidth=0.6, zorder=1)
    right.set(title="The two weights as λ grows", xlabel="λ", ylabel="weight", ylim=(-0.1, 2.1))
    right.set(xlim=(-0.15, 3.15), xticks=range(4), yticks=range(3))
    legend_below(figure)
    return figure, f"The penalty's region and the ellipse touching it at λ = {lam:g}. {solution}."


explore_penalty = Explorer(
    draw_penalty,
    {
        "penalty": Control("Penalty", tuple(L1_SHARES), "L1 (lasso)"),
        "lam": Control("λ", GEOMETRY_LAMBDAS, 0.75),
    },
    stills=[
        {},
        {"penalty": "L2 (ridge)", "lam": 2},
        {"penalty": "L1 (lasso)", "lam": 2},
        {"penalty": "Elastic net", "lam": 2},
    ],
)
