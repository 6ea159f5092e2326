"""The loss of two identical features: a valley of minima, which the penalty turns into a bowl."""

import itertools
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Line3DCollection, Poly3DCollection

from course.explorers.explorer import Control, Explorer
from helpers.regularization.figures.shrinkage import scikit_learn_weights
from helpers.style import BLUE, GREY, SKY, VERMILION, drawing, legend_below, new_figure


def twin_loss(w1: np.ndarray, w2: np.ndarray, lam: float) -> np.ndarray:
    """One example whose two features are both 1 and whose y is 2."""
    return (2 - w1 - w2) ** 2 + lam * (w1**2 + w2**2)


def twin_minima(lam: float) -> np.ndarray:
    """Rows w₁ and w₂ of the lowest points: the valley floor's two ends, or the bowl's bottom."""
    if lam == 0:
        return 1 + np.array([[-1, 1], [1, -1]]) * 3 / np.sqrt(2)
    return scikit_learn_weights(np.ones((1, 2)), np.array([2.0]), lam)[:, None]


def minima_style(lam: float) -> dict[str, Any]:
    """How the lowest points look: a line with no penalty, and otherwise a dot."""
    if lam == 0:
        return {"color": VERMILION, "linewidth": 3, "label": "a whole line of lowest points"}
    return {"color": VERMILION, "marker": "o", "ms": 8, "ls": "", "label": "one lowest point"}


def in_three_dimensions(figure: Figure, column: int) -> Any:
    """The axes of one of the figure's two panels, which are first replaced if they are flat."""
    ax: Any = sorted(figure.axes, key=lambda ax: ax.get_position().x0)[column]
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


def surface_panel(ax: Any, lam: float) -> None:
    """Draw the loss as a surface on 3D axes, with its lowest points."""
    minima = twin_minima(lam)
    # Cut the surface off at one height: a level rim makes a trough or a bowl easy to recognize.
    depth = 12
    length = min(3, np.sqrt(depth / lam)) if lam else 3
    along, share = np.meshgrid(
        length * np.sin(np.linspace(-1, 1, 15) * np.pi / 2), np.linspace(-1, 1, 17)
    )
    across = share * np.sqrt(np.abs(depth - lam * along**2) / (2 + lam))
    w1 = minima[0].mean() + (across + along) / np.sqrt(2)
    w2 = minima[1].mean() + (across - along) / np.sqrt(2)
    loss = twin_loss(w1, w2, lam)
    # A strip for each step along the valley draws far quicker than a patch for each square.
    mesh = np.stack([w1, w2, loss], axis=-1).swapaxes(0, 1)
    strips = [np.vstack([near, far[::-1]]) for near, far in itertools.pairwise(mesh)]
    ax.add_collection(Poly3DCollection(strips, facecolor=(SKY, 0.3)), autolim=False)
    wires = [*mesh, *mesh.swapaxes(0, 1)[::2]]
    ax.add_collection(Line3DCollection(wires, color=BLUE, linewidth=0.4), autolim=False)
    ax.plot(*minima, twin_loss(minima[0], minima[1], lam), zorder=3, **minima_style(lam))
    shape = "a valley" if lam == 0 else "a long, narrow bowl" if lam < 1 else "a bowl"
    ax.set_title(f"λ = {lam:g}: {shape}", loc="center", y=0.97)


@drawing
def draw_valley_and_bowl() -> tuple[Figure, str]:
    """The loss as a surface, without a penalty and with one."""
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
    """The loss at this λ, as a surface and from above."""
    figure, _ = new_figure(2, height=4.2, reuse="valley")
    surface_panel(in_three_dimensions(figure, 0), lam)
    (ax,) = (ax for ax in figure.axes if ax.name != "3d")
    w1, w2 = np.meshgrid(np.linspace(-1, 3, 61), np.linspace(-1, 3, 61))
    loss, minima = twin_loss(w1, w2, lam), twin_minima(lam)
    ax.contour(w1, w2, loss - loss.min(), [0.1, 0.5, 1.5, 3, 6, 10], colors=BLUE, linewidths=1)
    ax.plot([], [], color=BLUE, linewidth=1, label="contour of the loss")
    ax.plot(*minima, **minima_style(lam))
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.axvline(0, color=GREY, linewidth=0.6)
    lowest = "w₁ + w₂ = 2" if lam == 0 else f"({minima[0, 0]:.2f}, {minima[1, 0]:.2f})"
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
