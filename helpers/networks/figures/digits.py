"""Handwritten digits: a few examples, and those that a student's reader gets wrong."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge

from helpers.networks.figures.shared import Study, as_targets
from helpers.style import BLUE, GREEN, GREY, drawing, new_figure

COLUMNS = 5
CELL_WIDTH = 10  # in pixels of a digit, with room for its frame
CELL_HEIGHT = 12  # and for its caption
MOST_SHOWN = 10


def paint_digits(ax: Axes, images: np.ndarray, captions: Sequence[str]) -> None:
    """Draws up to ten images in two rows, each above its caption."""
    for place, (pixels, caption) in enumerate(zip(images[:MOST_SHOWN], captions, strict=False)):
        row, column = divmod(place, COLUMNS)
        left = CELL_WIDTH * column + 1
        top = CELL_HEIGHT * row
        # Ink is opacity, so that a blank pixel takes the colour of the page.
        colours = np.dstack([np.full((8, 8, 3), to_rgb(BLUE)), pixels.reshape(8, 8)])
        ax.imshow(colours, interpolation="none", extent=(left, left + 8, top + 8, top))
        frame = np.array([[0, 8, 8, 0, 0], [0, 0, 8, 8, 0]]) + [[left], [top]]
        ax.plot(*frame, color=GREY, linewidth=0.6)
        ax.text(left + 4, top + 10.3, caption, ha="center")
    ax.set(xlim=(0, CELL_WIDTH * COLUMNS), ylim=(2 * CELL_HEIGHT, -0.5))
    ax.set_anchor("N")
    ax.set_axis_off()


@drawing
def draw_examples(study: Study) -> tuple[Figure, str]:
    """Draws the first training image of each digit."""
    digits, rows = np.unique(study.y_train, return_index=True)
    figure, (ax,) = new_figure(height=2.7, legend=False)
    ax.set_position((0.02, 0.02, 0.96, 0.83))
    paint_digits(ax, study.X_train[rows], [str(digit) for digit in digits])
    ax.set_title("Ten of the training images")
    return figure, "Ten handwritten digits, from 0 to 9. Each is 8 pixels wide and 8 pixels high."


def linear_predictions(study: Study, X: np.ndarray) -> np.ndarray:
    """Returns the digits that ridge with no hidden layer reads in `X`."""
    ridge = Ridge(1, fit_intercept=False).fit(study.X_train, as_targets(study.y_train))
    return ridge.predict(X).argmax(axis=1)


@drawing
def draw_misread(
    study: Study, network: Any, X_test: np.ndarray, y_test: np.ndarray
) -> tuple[Figure, str]:
    """Draws a network's test errors beside a linear model's, and the images that it misreads."""
    predictions = network.predict(X_test)
    wrong = np.flatnonzero(predictions != y_test)
    counts = [int(np.sum(linear_predictions(study, X_test) != y_test)), len(wrong)]
    scores = [f"{1 - count / len(y_test):.1%} right" for count in counts]
    captions = [f"{y_test[row]} as {predictions[row]}" for row in wrong[:MOST_SHOWN]]
    figure, (left, right) = new_figure(2, height=3.3, legend=False)
    bars = left.bar(["no hidden layer", "your network"], counts, 0.6, color=[GREY, GREEN])
    left.bar_label(bars, scores, padding=2)
    left.set(xlabel="model", ylabel=f"errors in {len(y_test)} test images")
    left.set(title="The final test", ylim=(0, 1.15 * max(counts)))
    paint_digits(right, X_test[wrong], captions)
    right.set_title("What it misreads" if len(wrong) <= MOST_SHOWN else "Ten that it misreads")
    return figure, (
        f"Ridge with no hidden layer is {scores[0]} on the test images. Your network is "
        f"{scores[1]}. Beside that are the images that it misreads: "
        f"{', '.join(captions) or 'none'}."
    )
