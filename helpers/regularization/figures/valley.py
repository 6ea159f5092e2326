"""Draws the loss of two identical features: a valley, which the penalty turns into a bowl."""

import itertools
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Line3DCollection, Poly3DCollection

from course.explorers.explorer import Control, Explorer
from helpers.regularization.figures.shrinkage import scikit_learn_weights
from helpers.style import BLUE, GREY, SKY, VERMILION, drawing, legend_below, new_figure


def twin_loss(w1: np.ndarray, w2: np.ndarray, lam: float) -> np.ndarray:
    """Returns the loss on one example whose two features are both 1, and whose y is 2."""
    return (2 - w1 - w2) ** 2 + lam * (w1**2 + w2**2)


def twin_minima(lam: float) -> np.ndarray:
    """Returns the lowest points as rows w₁ and w₂: the valley's two ends, or the bowl's bottom."""
    if lam == 0:
        # The floor is drawn for a distance of 3 on each side of (1, 1).
        return 1 + np.array([[-1, 1], [1, -1]]) * 3 / np.sqrt(2)
    return scikit_learn_weights(np.ones((1, 2)), np.array([2.0]), lam)[:, None]


def minima_style(lam: float) -> dict[str, Any]:
    """Returns how the lowest points look: as a line with no penalty, and otherwise as a dot."""
    if lam == 0:
        return {"color": VERMILION, "linewidth": 3, "label": "a whole line of lowest points"}
    return {"color": VERMILION, "marker": "o", "ms": 8, "ls": "", "label": "one lowest point"}


def in_three_dimensions(figure: Figure, column: int) -> Any:
    """Returns 3D axes for one of the figure's two panels. They replace any flat ones there."""
    left_to_right = sorted(figure.axes, key=lambda ax: ax.get_position().x0)
    ax: Any = left_to_right[column]
    if ax.name != "3d":
        ax.remove()
        box = (column / 2 + 0.01, 0.15, 0.45, 0.8)
        ax = figure.add_axes(box, projection="3d", computed_zorder=False)
        ax.set(xlabel="w₁", ylabel="w₂", zlabel="loss", xlim=(-2.8, 4.8), ylim=(-2.8, 4.8))
        ax.set(xticks=[-2, 0, 2, 4], yticks=[-2, 0, 2, 4], zlim=(0, 15), zticks=[0, 5, 10, 15])
        ax.view_init(elev=24, azim=-56)
        for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
            axis.set_pane_color(GREY, alpha=0.06)
    return ax


def shape_name(lam: float) -> str:
    """Returns what the surface of the loss looks like at this λ."""
    if lam == 0:
        return "a valley"
    if lam < 1:
        return "a long, narrow bowl"
    return "a bowl"


def surface_panel(ax: Any, lam: float) -> None:
    """Draws the loss as a surface on 3D axes, with its lowest points."""
    lowest_w1, lowest_w2 = twin_minima(lam)
    # Cut the surface off at one height: a level rim makes a trough or a bowl easy to recognize.
    depth = 12
    length = min(3, np.sqrt(depth / lam)) if lam else 3
    # The mesh runs along the valley and across it, which are the diagonals of w₁ and w₂.
    steps_along = length * np.sin(np.linspace(-1, 1, 15) * np.pi / 2)
    along, share_of_width = np.meshgrid(steps_along, np.linspace(-1, 1, 17))
    half_width = np.sqrt(np.abs(depth - lam * along**2) / (2 + lam))
    across = share_of_width * half_width
    w1 = lowest_w1.mean() + (across + along) / np.sqrt(2)
    w2 = lowest_w2.mean() + (across - along) / np.sqrt(2)
    loss = twin_loss(w1, w2, lam)
    # A strip for each step along the valley draws far quicker than a patch for each square.
    mesh = np.stack([w1, w2, loss], axis=-1).swapaxes(0, 1)
    strips = [np.vstack([near, far[::-1]]) for near, far in itertools.pairwise(mesh)]
    ax.add_collection(Poly3DCollection(strips, facecolor=(SKY, 0.3)), autolim=False)
    wires = [*mesh, *mesh.swapaxes(0, 1)[::2]]
    ax.add_collection(Line3DCollection(wires, color=BLUE, linewidth=0.4), autolim=False)
    lowest_loss = twin_loss(lowest_w1, lowest_w2, lam)
    ax.plot(lowest_w1, lowest_w2, lowest_loss, zorder=3, **minima_style(lam))
    ax.set_title(f"λ = {lam:g}: {shape_name(lam)}", loc="center", y=0.97)


@drawing
def draw_valley_and_bowl() -> tuple[Figure, str]:
    """Draws the loss as a surface, without a penalty and with one."""
    figure, _ = new_figure(2, height=4.2)
    surface_panel(in_three_dimensions(figure, 0), 0)
    surface_panel(in_three_dimensions(figure, 1), 2)
    legend_below(figure)
    return figure, (
        "The loss as a surface over two weights. Without a penalty it is a valley whose level "
        "floor is a whole line of lowest points. With λ = 2 it is a bowl with one lowest point."
    )


@drawing
def draw_valley(lam: float) -> tuple[Figure, str]:
    """Draws the loss at this λ, as a surface and from above."""
    figure, _ = new_figure(2, height=4.2, reuse="valley")
    surface_panel(in_three_dimensions(figure, 0), lam)
    (ax,) = (ax for ax in figure.axes if ax.name != "3d")
    w1, w2 = np.meshgrid(np.linspace(-1, 3, 61), np.linspace(-1, 3, 61))
    loss = twin_loss(w1, w2, lam)
    lowest_w1, lowest_w2 = twin_minima(lam)
    ax.contour(w1, w2, loss - loss.min(), [0.1, 0.5, 1.5, 3, 6, 10], colors=BLUE, linewidths=1)
    ax.plot([], [], color=BLUE, linewidth=1, label="contour of the loss")
    ax.plot(lowest_w1, lowest_w2, **minima_style(lam))
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.axvline(0, color=GREY, linewidth=0.6)
    lowest = "w₁ + w₂ = 2" if lam == 0 else f"({lowest_w1[0]:.2f}, {lowest_w2[0]:.2f})"
    ax.set(title=f"From above: lowest at {lowest}", xlabel="w₁", ylabel="w₂", aspect="equal")
    ax.set_anchor("W")
    ax.set(xlim=(-1, 3), ylim=(-1, 3), xticks=range(-1, 4), yticks=range(-1, 4))
    legend_below(figure)
    return figure, f"The loss at λ = {lam:g}, as a surface and from above. Lowest at {lowest}."


explore_valley = Explorer(
    draw_valley,
    {"lam": Control("λ", (0, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1.5, 2), 0)},
    stills=[{}, {"lam": 0.1}, {"lam": 2}],
)
