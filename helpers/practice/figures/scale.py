"""Draws why the units of a feature matter to ridge regression."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge

from helpers.practice.figures.shared import draw_placeholder
from helpers.style import BLUE, TRUE_CURVE, drawing, new_figure


@drawing
def draw_feature_spreads(X: np.ndarray, names: Sequence[str]) -> tuple[Figure, str]:
    """Draws a bar for the standard deviation of each column of X."""
    figure, (ax,) = new_figure(height=3.0, legend=False)
    spreads = np.std(X, axis=0)
    bars = ax.bar(list(names), spreads, color=BLUE)
    ax.bar_label(bars, fmt="%.1f", padding=2)
    ax.set(xlabel="feature", ylabel="standard deviation", ylim=(0, 1.15 * spreads.max()))
    ax.set_title("How much each measurement varies, in its own units")
    return figure, (
        f"Bars for the standard deviations of ten features, from {spreads.min():.1f} for "
        f"{names[spreads.argmin()]} to {spreads.max():.1f} for {names[spreads.argmax()]}."
    )


@drawing
def draw_change_of_units(
    standardize: Callable[..., tuple[np.ndarray, np.ndarray]],
    in_centimetres: Callable[[np.ndarray], np.ndarray],
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_new: np.ndarray,
    ready: bool,
) -> tuple[Figure, str]:
    """Draws predictions in two units: from raw features, and from scaled ones if `ready`."""

    def predict(train: np.ndarray, new: np.ndarray) -> np.ndarray:
        return Ridge(alpha=100).fit(train, y_train).predict(new)

    figure, (raw, scaled) = new_figure(2, height=4.2, legend=False)
    train_in_centimetres = in_centimetres(X_train)
    new_in_centimetres = in_centimetres(X_new)
    for ax, title in [(raw, "Raw features"), (scaled, "After your standardize")]:
        ax.axline((0, 0), slope=1, **TRUE_CURVE)
        ax.set(xlim=(20, 310), ylim=(20, 310), title=title)
        ax.set(xlabel="score predicted using metres", ylabel="score predicted using centimetres")
    metres = predict(X_train, X_new)
    centimetres = predict(train_in_centimetres, new_in_centimetres)
    raw.scatter(metres, centimetres, color=BLUE, s=16)
    if ready:
        metres = predict(*standardize(X_train, X_new))
        centimetres = predict(*standardize(train_in_centimetres, new_in_centimetres))
        scaled.scatter(metres, centimetres, color=BLUE, s=16)
        description = "Right: after standardizing, every dot lies on the diagonal."
    else:
        description = draw_placeholder(scaled, "Your predictions", "2.8")
    return figure, (
        "Each dot compares two predictions for one patient, made with different units. Left: "
        f"with raw features the dots scatter around the diagonal. {description}"
    )
