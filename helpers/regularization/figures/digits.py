"""Draws how least squares and ridge read handwritten digits from few examples.

`trainer` is the notebook's `train_reader`, which uses the reader's own ridge. Where it is None,
scikit-learn's ridge stands in.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from sklearn.datasets import load_digits

from course.explorers.explorer import Control, Explorer
from helpers.regularization.figures.shrinkage import scikit_learn_weights
from helpers.style import BLUE, GREEN, GREY, PURPLE, VERMILION, drawing, legend_below, new_figure

Trainer = Callable[[np.ndarray, np.ndarray, float], np.ndarray]
DIGITS_SEED = 93  # a split whose accuracies are close to the averages over 100 splits
IMAGE_COUNTS = (20, 30, 45, 60, 80, 100, 150, 300)
FEW_IMAGES = 60
# Without a cap, one huge weight would leave all the others too pale to see.
FULL_COLOUR_CAP = 0.3


class DigitModel(NamedTuple):
    """Holds a trained digit reader."""

    weights: np.ndarray  # a column for each digit
    accuracy: float  # on the images that it was not trained on


@functools.cache
def all_digits() -> tuple[np.ndarray, np.ndarray]:
    """Returns X, whose rows hold a 1 and then 64 pixels from 0 to 1, and each row's digit."""
    pixels, digits = load_digits(return_X_y=True)
    return np.column_stack([np.ones(len(digits)), pixels / 16]), digits


def shuffled_rows(seed: int) -> np.ndarray:
    """Returns the images' row numbers. The first few are for training, and the rest for testing."""
    _, digits = all_digits()
    return np.random.default_rng(seed).permutation(len(digits))


@functools.cache
def trained_on(n_images: int, lam: float, seed: int, trainer: Trainer | None) -> DigitModel:
    """Returns the model that is trained on so many images. λ = 0 is least squares."""
    X, digits = all_digits()
    training, test = np.split(shuffled_rows(seed), [n_images])
    targets = np.eye(10)[digits[training]]
    if lam == 0:
        weights = np.linalg.lstsq(X[training], targets, rcond=None)[0]
    elif trainer:
        weights = np.asarray(trainer(X[training], digits[training], lam))
    else:
        weights = scikit_learn_weights(X[training], targets, lam).T
    predicted = (X[test] @ weights).argmax(axis=1)
    accuracy = float(np.mean(predicted == digits[test]))
    return DigitModel(weights, accuracy)


def ridge_name(trainer: Trainer | None) -> str:
    """Returns words that say whose ridge a picture shows."""
    return "your ridge" if trainer else "scikit-learn's ridge"


def paint_images(ax: Axes, images: np.ndarray, columns: int) -> None:
    """Draws a grid of 8 × 8 images, given as rows of values from -1 (vermilion) to 1 (blue)."""
    rows = len(images) // columns
    # Each image gets 2 blank pixels above it, for a label, and 1 on each other side. So it takes
    # 11 by 10 pixels of the one large image that is drawn.
    padded = np.pad(images.reshape(rows, columns, 8, 8), [(0, 0), (0, 0), (2, 1), (1, 1)])
    height = 11 * rows
    width = 10 * columns
    pixels = padded.swapaxes(1, 2).reshape(height, width, 1)
    colours = np.where(pixels > 0, to_rgb(BLUE), to_rgb(VERMILION))
    opacity = np.abs(pixels)  # so that zero takes the colour of the page
    ax.imshow(np.dstack([colours, opacity]), interpolation="none", extent=(0, width, height, 0))

    # The frames are one line, which each NaN breaks.
    row, column = np.divmod(np.arange(len(images)), columns)
    xs = 10 * column[:, None] + [1, 9, 9, 1, 1, np.nan]
    ys = 11 * row[:, None] + [2, 2, 10, 10, 2, np.nan]
    ax.plot(xs.ravel(), ys.ravel(), color=GREY, linewidth=0.6)
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()


def widen(ax: Axes, column: int) -> None:
    """Gives one of two panels the room that axis labels would take."""
    ax.set_position((column / 2 + 0.02, 0.12, 0.46, 0.75))
    ax.set_anchor("N")


def paint_weights(ax: Axes, weights: np.ndarray) -> str:
    """Draws each digit's pixel weights as an image. Returns the colour scale, in words."""
    pixels = weights[1:].T
    largest = np.abs(pixels).max()
    full_colour = min(largest, FULL_COLOUR_CAP)
    paint_images(ax, np.clip(pixels / full_colour, -1, 1), columns=5)
    for digit in range(10):
        row, column = divmod(digit, 5)
        ax.text(10 * column + 5, 11 * row + 1.5, str(digit), ha="center")
    rounded = float(f"{largest:.2g}")
    words = f"largest weight {rounded:g}; full colour from {full_colour:.2g}"
    ax.text(25, 24, words, ha="center")
    ax.plot([], [], "s", color=BLUE, label="ink here counts for the digit")
    ax.plot([], [], "s", color=VERMILION, label="ink here counts against it")
    return words


@drawing
def draw_digits() -> tuple[Figure, str]:
    """Draws the training images of the other pictures, in order of their digits."""
    X, digits = all_digits()
    training = shuffled_rows(DIGITS_SEED)[:FEW_IMAGES]
    figure, (ax,) = new_figure(height=3.3, legend=False)
    in_order = training[np.argsort(digits[training], kind="stable")]
    paint_images(ax, X[in_order, 1:], columns=12)
    ax.set_position((0.02, 0.02, 0.96, 0.85))
    ax.set_title(f"All {FEW_IMAGES} training images")
    return figure, (
        f"{FEW_IMAGES} blurry handwritten digits, from 0 to 9, each 8 pixels wide and 8 high. The "
        "ink is in the middle of each; the pixels at the left and right edges are nearly blank."
    )


@drawing
def draw_digit_contest(trainer: Trainer | None) -> tuple[Figure, str]:
    """Draws the test accuracy of least squares, and of ridge with λ = 1, on 100 splits."""
    plain = np.array([trained_on(FEW_IMAGES, 0, seed, None).accuracy for seed in range(100)])
    ridge = np.array([trained_on(FEW_IMAGES, 1, seed, trainer).accuracy for seed in range(100)])
    wins = f"Ridge wins {np.sum(ridge > plain)} of 100 splits"
    ridge_mean = f"{ridge_name(trainer)}: {ridge.mean():.0%}"
    plain_mean = f"least squares: {plain.mean():.0%}"
    figure, (ax,) = new_figure()
    splits = np.arange(1, 101)
    ax.vlines(splits, plain, ridge, color=GREY, linewidth=0.5, alpha=0.5)
    ax.plot(splits, ridge, "o", color=GREEN, markersize=4, label=f"{ridge_mean} on average")
    ax.plot(splits, plain, "v", color=PURPLE, markersize=4, label=f"{plain_mean} on average")
    ax.axhline(0.1, color=GREY, linestyle=":", linewidth=1.5, label="guessing")
    ax.set(title=wins, xlabel="split", ylabel="new images read correctly", ylim=(0, 1))
    ax.yaxis.set_major_formatter("{x:.0%}")
    legend_below(figure)
    return figure, (
        f"Two marks for each split. {wins}. Average accuracy of {ridge_mean}; of {plain_mean}."
    )


@drawing
def draw_digit_weights(trainer: Trainer | None) -> tuple[Figure, str]:
    """Draws the weights of least squares and of ridge with λ = 1, on one split."""
    figure, panels = new_figure(2, height=3.0)
    descriptions = []
    methods = [("least squares", 0), (ridge_name(trainer), 1)]
    for column, (name, lam) in enumerate(methods):
        ax = panels[column]
        model = trained_on(FEW_IMAGES, lam, DIGITS_SEED, trainer)
        title = f"Weights of {name}: {model.accuracy:.0%} right"
        widen(ax, column)
        ax.set_title(title)
        scale = paint_weights(ax, model.weights)
        descriptions.append(f"{title}; {scale}.")
    legend_below(figure)
    return figure, (
        "Each digit's weights as a picture. Those of least squares are large, and look like noise. "
        f"Those of ridge are small, and spread over the strokes. {' '.join(descriptions)}"
    )


@drawing
def draw_digit_reader(n_images: int, lam: float, trainer: Trainer | None) -> tuple[Figure, str]:
    """Draws accuracy against the number of images up to `n_images`, beside ridge's weights."""
    position = IMAGE_COUNTS.index(n_images)
    counts = IMAGE_COUNTS[: position + 1]  # the reader is asked to guess how the curves go on
    plain = [trained_on(n, 0, DIGITS_SEED, None).accuracy for n in counts]
    ridge = [trained_on(n, lam, DIGITS_SEED, trainer).accuracy for n in counts]
    readout = f"Least squares {plain[position]:.0%}, ridge {ridge[position]:.0%}"
    figure, (left, right) = new_figure(2, height=3.6, reuse="digits")
    left.plot(ridge, "o-", color=GREEN, label=ridge_name(trainer))
    left.plot(plain, "v--", color=PURPLE, label="least squares")
    left.axvspan(position - 0.4, position + 0.4, color=GREY, alpha=0.18, linewidth=0)
    left.set_xticks(range(len(IMAGE_COUNTS)), map(str, IMAGE_COUNTS))
    left.set(title=readout, xlabel="training images", ylabel="new images read correctly")
    left.set(xlim=(-0.5, len(IMAGE_COUNTS) - 0.5), ylim=(0, 1))
    left.yaxis.set_major_formatter("{x:.0%}")
    widen(right, 1)
    right.set_title(f"Ridge's weights at λ = {lam:g}")
    model = trained_on(n_images, lam, DIGITS_SEED, trainer)
    scale = paint_weights(right, model.weights)
    legend_below(figure)
    return figure, (
        f"Accuracy against the number of training images. With {n_images} and λ = {lam:g}: "
        f"{readout}. Beside it, each digit's weights as a picture; {scale}."
    )


explore_digits = Explorer(
    draw_digit_reader,
    {
        "n_images": Control("Training images", IMAGE_COUNTS, IMAGE_COUNTS[0]),
        "lam": Control("λ", [10.0**power for power in range(-5, 4)], 1.0),
    },
    stills=[
        {"n_images": 300},
        {"n_images": FEW_IMAGES},
        {"n_images": FEW_IMAGES, "lam": 1e-5},
        {"n_images": FEW_IMAGES, "lam": 100.0},
    ],
)
