"""Draws handwritten digits: a few examples, and those that a student's network gets wrong."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge

from helpers.networks.figures.shared import Study, as_targets
from helpers.style import BLUE, GREEN, GREY, drawing, new_figure

ROWS = 2
COLUMNS = 5
MOST_SHOWN = ROWS * COLUMNS
# These lengths are in pixels of a digit.
IMAGE_SIDE = 8
CELL_WIDTH = 10  # with room for the frame
CELL_HEIGHT = 12  # with room for the caption
CAPTION_OFFSET = 10.3  # from the top of the image


def paint_digit(ax: Axes, pixels: np.ndarray, caption: str, left: int, top: int) -> None:
    """Draws one image in a frame, above its caption. The vertical axis runs downwards."""
    right = left + IMAGE_SIDE
    bottom = top + IMAGE_SIDE
    # The whole image is blue and ink is opacity, so that a blank pixel has the colour of the page.
    blue = np.full((IMAGE_SIDE, IMAGE_SIDE, 3), to_rgb(BLUE))
    opacity = pixels.reshape(IMAGE_SIDE, IMAGE_SIDE)
    ax.imshow(np.dstack([blue, opacity]), interpolation="none", extent=(left, right, bottom, top))
    frame_xs = [left, right, right, left, left]
    frame_ys = [top, top, bottom, bottom, top]
    ax.plot(frame_xs, frame_ys, color=GREY, linewidth=0.6)
    ax.text(left + IMAGE_SIDE / 2, top + CAPTION_OFFSET, caption, ha="center")


def paint_digits(ax: Axes, images: np.ndarray, captions: Sequence[str]) -> None:
    """Draws up to ten images in two rows, each above its caption."""
    for position, (pixels, caption) in enumerate(zip(images[:MOST_SHOWN], captions, strict=False)):
        row, column = divmod(position, COLUMNS)
        paint_digit(ax, pixels, caption, left=CELL_WIDTH * column + 1, top=CELL_HEIGHT * row)
    ax.set(xlim=(0, CELL_WIDTH * COLUMNS), ylim=(ROWS * CELL_HEIGHT, -0.5))
    ax.set_anchor("N")  # the images stay at the top, under the title
    ax.set_axis_off()


@drawing
def draw_examples(study: Study) -> tuple[Figure, str]:
    """Draws the first training image of each digit."""
    digits, first_rows = np.unique(study.y_train, return_index=True)
    figure, (ax,) = new_figure(height=2.7, legend=False)
    ax.set_position((0.02, 0.02, 0.96, 0.83))
    paint_digits(ax, study.X_train[first_rows], [str(digit) for digit in digits])
    ax.set_title("Ten of the training images")
    return figure, "Ten handwritten digits, from 0 to 9. Each is 8 pixels wide and 8 pixels high."


def linear_predictions(study: Study, X: np.ndarray) -> np.ndarray:
    """Returns the digits that ridge with no hidden layer reads in `X`."""
    ridge = Ridge(alpha=1, fit_intercept=False).fit(study.X_train, as_targets(study.y_train))
    return ridge.predict(X).argmax(axis=1)


@drawing
def draw_misread(
    study: Study, network: Any, X_test: np.ndarray, y_test: np.ndarray
) -> tuple[Figure, str]:
    """Draws a network's test errors beside a linear model's, and the images that it misreads."""
    predictions = network.predict(X_test)
    misread_rows = np.flatnonzero(predictions != y_test)
    network_errors = len(misread_rows)
    linear_errors = int(np.sum(linear_predictions(study, X_test) != y_test))
    network_score = f"{1 - network_errors / len(y_test):.1%} right"
    linear_score = f"{1 - linear_errors / len(y_test):.1%} right"

    figure, (left, right) = new_figure(2, height=3.3, legend=False)
    errors = [linear_errors, network_errors]
    bars = left.bar(["no hidden layer", "your network"], errors, width=0.6, color=[GREY, GREEN])
    left.bar_label(bars, [linear_score, network_score], padding=2)
    left.set(xlabel="model", ylabel=f"errors in {len(y_test)} test images")
    left.set(title="The final test", ylim=(0, 1.15 * max(errors)))

    captions = [f"{y_test[row]} as {predictions[row]}" for row in misread_rows[:MOST_SHOWN]]
    paint_digits(right, X_test[misread_rows], captions)
    right.set_title("What it misreads" if network_errors <= MOST_SHOWN else "Ten that it misreads")
    misreadings = ", ".join(captions) or "none"
    return figure, (
        f"Ridge with no hidden layer is {linear_score} on the test images. Your network is "
        f"{network_score}. Beside that are the images that it misreads: {misreadings}."
    )
