"""Reading handwritten digits from few examples: least squares against ridge, on real data.

`trainer` is the notebook's `train_reader`, which uses the reader's own ridge. Where it is None,
scikit-learn's ridge stands in.
"""

import functools
from collections.abc import Callable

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


@functools.cache
def all_digits() -> tuple[np.ndarray, np.ndarray]:
    """A row for each image, holding a 1 and then 64 pixels from 0 to 1; and each one's digit."""
    pixels, digits = load_digits(return_X_y=True)
    return np.column_stack([np.ones(len(digits)), pixels / 16]), digits


def shuffled_rows(seed: int) -> np.ndarray:
    """The images' row numbers. A model is trained on the first few, and tested on the rest."""
    return np.random.default_rng(seed).permutation(len(all_digits()[1]))


@functools.cache
def trained_on(
    n_images: int, lam: float, seed: int, trainer: Trainer | None
) -> tuple[np.ndarray, float]:
    """The weights, a column for each digit, and their test accuracy. λ = 0 is least squares."""
    X, digits = all_digits()
    training, test = np.split(shuffled_rows(seed), [n_images])
    targets = np.eye(10)[digits[training]]
    if lam == 0:
        weights = np.linalg.lstsq(X[training], targets, rcond=None)[0]
    elif trainer:
        weights = np.asarray(trainer(X[training], digits[training], lam))
    else:
        weights = scikit_learn_weights(X[training], targets, lam).T
    return weights, float(np.mean((X[test] @ weights).argmax(axis=1) == digits[test]))


def ridge_name(trainer: Trainer | None) -> str:
    """Whose ridge a picture shows."""
    return "your ridge" if trainer else "scikit-learn's ridge"


def paint_images(ax: Axes, images: np.ndarray, columns: int) -> None:
    """A grid of 8 × 8 images, given as rows of values from -1 (vermilion) to 1 (blue)."""
    # The strength goes into the opacity, so that zero takes the colour of the page.
    rows = len(images) // columns
    framed = np.pad(images.reshape(rows, columns, 8, 8), [(0, 0), (0, 0), (2, 1), (1, 1)])
    sheet = framed.swapaxes(1, 2).reshape(11 * rows, 10 * columns, 1)
    colours = np.where(sheet > 0, to_rgb(BLUE), to_rgb(VERMILION))
    extent = (0, 10 * columns, 11 * rows, 0)
    ax.imshow(np.dstack([colours, np.abs(sheet)]), interpolation="none", extent=extent)
    row, column = np.divmod(np.arange(len(images)), columns)
    xs = 10 * column[:, None] + [1, 9, 9, 1, 1, np.nan]
    ys = 11 * row[:, None] + [2, 2, 10, 10, 2, np.nan]
    ax.plot(xs.ravel(), ys.ravel(), color=GREY, linewidth=0.6)
    ax.set(xlim=extent[:2], ylim=extent[2:])
    ax.set_axis_off()


def widen(ax: Axes, column: int) -> None:
    """Give one of two panels the room that axis labels would take."""
    ax.set_position((column / 2 + 0.02, 0.12, 0.46, 0.75))
    ax.set_anchor("N")


def paint_weights(ax: Axes, weights: np.ndarray) -> str:
    """Each digit's pixel weights as an image. Returns the colour scale, in words."""
    pixels = weights[1:].T
    largest = np.abs(pixels).max()
    full_colour = min(largest, FULL_COLOUR_CAP)
    paint_images(ax, np.clip(pixels / full_colour, -1, 1), columns=5)
    for digit in range(10):
        ax.text(10 * (digit % 5) + 5, 11 * (digit // 5) + 1.5, str(digit), ha="center")
    words = f"largest weight {float(f'{largest:.2g}'):g}; full colour from {full_colour:.2g}"
    ax.text(25, 24, words, ha="center")
    ax.plot([], [], "s", color=BLUE, label="ink here counts for the digit")
    ax.plot([], [], "s", color=VERMILION, label="ink here counts against it")
    return words


@drawing
def draw_digits() -> tuple[Figure, str]:
    """The training images of the pictures below, in order of their digits."""
    X, digits = all_digits()
    training = shuffled_rows(DIGITS_SEED)[:FEW_IMAGES]
    figure, (ax,) = new_figure(height=3.3, legend=False)
    paint_images(ax, X[training[np.argsort(digits[training], kind="stable")], 1:], columns=12)
    ax.set_position((0.02, 0.02, 0.96, 0.85))
    ax.set_title(f"All {FEW_IMAGES} training images")
    return figure, (
        f"{FEW_IMAGES} blurry handwritten digits, from 0 to 9, each 8 pixels wide and 8 high. The "
        "ink is in the middle of each; the pixels at the left and right edges are nearly blank."
    )


@drawing
def draw_digit_contest(trainer: Trainer | None) -> tuple[Figure, str]:
    """Test accuracy on 100 splits: least squares, and ridge with λ = 1."""
    plain = np.array([trained_on(FEW_IMAGES, 0, seed, None)[1] for seed in range(100)])
    ridge = np.array([trained_on(FEW_IMAGES, 1, seed, trainer)[1] for seed in range(100)])
    wins = f"Ridge wins {np.sum(ridge > plain)} of 100 splits"
    names = f"{ridge_name(trainer)}: {ridge.mean():.0%}", f"least squares: {plain.mean():.0%}"
    figure, (ax,) = new_figure()
    splits = np.arange(1, 101)
    ax.vlines(splits, plain, ridge, color=GREY, linewidth=0.5, alpha=0.5)
    ax.plot(splits, ridge, "o", color=GREEN, markersize=4, label=f"{names[0]} on average")
    ax.plot(splits, plain, "v", color=PURPLE, markersize=4, label=f"{names[1]} on average")
    ax.axhline(0.1, color=GREY, linestyle=":", linewidth=1.5, label="guessing")
    ax.set(title=wins, xlabel="split", ylabel="new images read correctly", ylim=(0, 1))
    ax.yaxis.set_major_formatter("{x:.0%}")
    legend_below(figure)
    return figure, f"Two marks for each split. {wins}. Average accuracy of {'; of '.join(names)}."


@drawing
def draw_digit_weights(trainer: Trainer | None) -> tuple[Figure, str]:
    """The weights of least squares and of ridge with λ = 1, on one split."""
    figure, panels = new_figure(2, height=3.0)
    said = []
    for column, (name, lam) in enumerate([("least squares", 0), (ridge_name(trainer), 1)]):
        weights, accuracy = trained_on(FEW_IMAGES, lam, DIGITS_SEED, trainer)
        widen(panels[column], column)
        panels[column].set_title(title := f"Weights of {name}: {accuracy:.0%} right")
        said.append(f"{title}; {paint_weights(panels[column], weights)}.")
    legend_below(figure)
    return figure, (
        "Each digit's weights as a picture. Those of least squares are large, and look like noise. "
        f"Those of ridge are small, and spread over the strokes. {' '.join(said)}"
    )


@drawing
def draw_digit_reader(n_images: int, lam: float, trainer: Trainer | None) -> tuple[Figure, str]:
    """Accuracy against the number of images, beside ridge's weights with `n_images` of them."""
    plain = [trained_on(n, 0, DIGITS_SEED, None)[1] for n in IMAGE_COUNTS]
    ridge = [trained_on(n, lam, DIGITS_SEED, trainer)[1] for n in IMAGE_COUNTS]
    place = IMAGE_COUNTS.index(n_images)
    readout = f"Least squares {plain[place]:.0%}, ridge {ridge[place]:.0%}"
    figure, (left, right) = new_figure(2, height=3.6, reuse="digits")
    left.plot(ridge, "o-", color=GREEN, label=ridge_name(trainer))
    left.plot(plain, "v--", color=PURPLE, label="least squares")
    left.axvspan(place - 0.4, place + 0.4, color=GREY, alpha=0.18, linewidth=0)
    left.set_xticks(range(len(IMAGE_COUNTS)), map(str, IMAGE_COUNTS))
    left.set(title=readout, xlabel="training images", ylabel="new images read correctly")
    left.set(xlim=(-0.5, len(IMAGE_COUNTS) - 0.5), ylim=(0, 1))
    left.yaxis.set_major_formatter("{x:.0%}")
    widen(right, 1)
    right.set_title(f"Ridge's weights at λ = {lam:g}")
    scale = paint_weights(right, trained_on(n_images, lam, DIGITS_SEED, trainer)[0])
    legend_below(figure)
    return figure, (
        f"Accuracy against the number of training images. With {n_images} and λ = {lam:g}: "
        f"{readout}. Beside it, each digit's weights as a picture; {scale}."
    )


explore_digits = Explorer(
    draw_digit_reader,
    {
        "n_images": Control("Training images", IMAGE_COUNTS, FEW_IMAGES),
        "lam": Control("λ", [10.0**power for power in range(-5, 4)], 1.0),
    },
    stills=[{}, {"lam": 1e-5}, {"lam": 100.0}, {"n_images": 300}],
)
