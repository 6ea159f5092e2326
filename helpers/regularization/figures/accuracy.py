"""Draws training accuracy beside test accuracy, on the diabetes data."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from helpers.style import (
    BLUE,
    GREY,
    ORANGE,
    TEST_POINTS,
    TRAINING_POINTS,
    drawing,
    legend_below,
    new_figure,
)


@drawing
def draw_accuracies(results: Mapping[str, Sequence[Sequence[float]]]) -> tuple[Figure, str]:
    """Draws a panel for each named model, from its (training, test) accuracy on each split."""
    figure, panels = new_figure(len(results))
    descriptions = []
    for ax, (name, pairs) in zip(panels, results.items(), strict=True):
        training, test = np.asarray(pairs, dtype=float).T
        splits = np.arange(1, len(test) + 1)
        averages = f"training {training.mean():.2f}, test {test.mean():.2f}"
        ax.vlines(splits, test, training, color=GREY, linewidth=0.8)
        ax.scatter(splits, training, label="training half", **TRAINING_POINTS)
        ax.scatter(splits, test, label="test half", **{**TEST_POINTS, "s": 60})
        ax.axhline(0.5, color=GREY, linestyle=":", linewidth=1.5, label="guessing")
        ax.set(title=f"{name}: {averages}", xlabel="split", ylabel="accuracy")
        ax.set(ylim=(0.45, 1.03), xticks=[1, *splits[4::5]])
        descriptions.append(
            f"{name}: mean {averages}; test from {test.min():.2f} to {test.max():.2f}."
        )
    legend_below(figure)
    return figure, "Training and test accuracy for each split. " + " ".join(descriptions)


@drawing
def draw_penalty_sweep(results: Mapping[float, Sequence[Sequence[float]]]) -> tuple[Figure, str]:
    """Draws the average accuracies against C, scikit-learn's inverse of the penalty's strength.

    `results` has, for each value of C, the (training, test) accuracy on each split.
    """
    values = list(results)
    training, test = np.mean(list(results.values()), axis=1).T
    figure, (ax,) = new_figure()
    ax.plot(values, training, "o-", color=BLUE, label="training half")
    ax.plot(values, test, "^--", color=ORANGE, markersize=8, label="test half")
    ax.axhline(0.5, color=GREY, linestyle=":", linewidth=1.5, label="guessing")
    ax.set(xscale="log", ylim=(0.45, 1.03), ylabel="average accuracy")
    ax.set(xlabel="C (strong penalty on the left, weak on the right)")
    ax.set_title("From underfitting to overfitting")
    labels = [f"{value:.6f}".rstrip("0").rstrip(".") for value in values]  # 0.00001, not 1e-05
    ax.set_xticks(values, labels, size=9)
    ax.minorticks_off()
    legend_below(figure)
    return figure, (
        f"Accuracy against C. Training accuracy goes from {training[0]:.2f} at the smallest C to "
        f"{training[-1]:.2f} at the largest. Test accuracy starts at {test[0]:.2f}, peaks at "
        f"{test.max():.2f} and ends at {test[-1]:.2f}."
    )
