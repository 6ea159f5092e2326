"""Experiments on a network with one random hidden layer: its width, false labels and dropout.

`Network` is the notebook's class. Where an answer is not `ready`, a stand-in takes its place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from course.explorers.explorer import Control, Explorer
from helpers.networks.figures.shared import (
    TRAINING_CURVE,
    VALIDATION_CURVE,
    Study,
    accuracy_of,
    as_targets,
    label_accuracy_axis,
    use_log_axis,
    without_printing,
)
from helpers.networks.figures.stand_ins import gaussian_noise, wave_layer
from helpers.style import BLUE, GREY, ORANGE, PURPLE, VERMILION, drawing, legend_below, new_figure

IMAGES = 100
WIDTHS = [10, 20, 50, 80, 100, 120, 200, 500, 1000, 2000]
PENALTY = 1
WIDTH_FOR_SHUFFLING = 500
COPIES = 30
DROPOUT_RATES = [0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9]


class Fit(NamedTuple):
    """A fitted network's two accuracies, and the size of its learned weights."""

    training: float
    validation: float
    size: float


@dataclass(frozen=True)
class WidthFits:
    """A fit for each of `WIDTHS`, without and with the penalty, and whose layer they have."""

    plain: list[Fit]
    penalized: list[Fit]
    layer_name: str


def layer_name(ready: bool) -> str:
    """Says whose layer a picture shows."""
    return "your layer" if ready else "a stand-in layer"


def fit_of(study: Study, Network: type, layer: Callable, width: int, lam: float) -> Fit:
    """Fits one network to the study's training images."""
    network = Network(layer, width, lam).fit(study.X_train, study.y_train)
    return Fit(
        training=network.score(study.X_train, study.y_train),
        validation=network.score(study.X_val, study.y_val),
        size=float(np.linalg.norm(network.ridge.coef_)),
    )


def width_fits(study: Study, Network: type, layer: Callable, ready: bool) -> WidthFits:
    """Fits a network of each width, without and with the penalty."""
    study = study.with_training_images(IMAGES)
    layer = layer if ready else wave_layer
    with without_printing():
        plain = [fit_of(study, Network, layer, width, 0) for width in WIDTHS]
        penalized = [fit_of(study, Network, layer, width, PENALTY) for width in WIDTHS]
    return WidthFits(plain, penalized, layer_name(ready))


@drawing
def draw_widths(width: int, penalty: bool, fits: WidthFits) -> tuple[Figure, str]:
    """Draws the accuracies and the size of the weights, as far as this width."""
    count = WIDTHS.index(width) + 1
    widths = WIDTHS[:count]
    shown = (fits.penalized if penalty else fits.plain)[:count]
    training, validation, sizes = np.transpose(shown)
    readout = f"Training {training[-1]:.0%}, validation {validation[-1]:.0%}"
    figure, (left, right) = new_figure(2, height=3.6, reuse="widths")
    left.plot(widths, training, marker="s", markersize=4, **TRAINING_CURVE)
    left.plot(widths, validation, marker="o", markersize=5, **VALIDATION_CURVE)
    right.plot(widths, sizes, "o-", color=PURPLE, markersize=5)
    if penalty:
        _, plain_validation, plain_sizes = np.transpose(fits.plain[:count])
        left.plot(widths, plain_validation, ":", color=GREY, linewidth=1.5, label="no penalty")
        right.plot(widths, plain_sizes, ":", color=GREY, linewidth=1.5)
    left.set_title(readout)
    label_accuracy_axis(left)
    right.set(ylabel="size of the weights, ‖W‖", yscale="log", ylim=(0.5, 5000))
    right.set_yticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])
    right.set_title(f"Size {sizes[-1]:.1f}, with {fits.layer_name}")
    for ax in (left, right):
        use_log_axis(ax, "width: the number of hidden units", [10, 100, 500, 2000])
    legend_below(figure)
    return figure, (
        f"Accuracy and the size of the weights against the width, with {fits.layer_name}. At width "
        f"{width:,}, with the penalty {'on' if penalty else 'off'}: {readout}, and a size of "
        f"{sizes[-1]:.1f}."
    )


explore_widths = Explorer(
    draw_widths,
    {
        "width": Control("Width", WIDTHS, 20),
        "penalty": Control(f"Penalty (λ = {PENALTY})", [False, True], False),
    },
    stills=[{"width": WIDTHS[-1]}, {"width": WIDTHS[-1], "penalty": True}],
)


def true_and_shuffled_fits(study: Study, Network: type, layer: Callable) -> list[Fit]:
    """Fits a wide network with no penalty to the true labels, and one to shuffled labels."""
    true = study.with_training_images(IMAGES)
    shuffled = true._replace(y_train=np.random.default_rng(0).permutation(true.y_train))
    return [fit_of(one, Network, layer, WIDTH_FOR_SHUFFLING, 0) for one in (true, shuffled)]


@drawing
def draw_shuffled_labels(
    study: Study, Network: type, layer: Callable, ready: bool
) -> tuple[Figure, str]:
    """Draws both accuracies after training on true labels, and on shuffled ones."""
    true, shuffled = true_and_shuffled_fits(study, Network, layer if ready else wave_layer)
    figure, (ax,) = new_figure(height=3.6)
    training = [true.training, shuffled.training]
    validation = [true.validation, shuffled.validation]
    first = ax.bar([-0.2, 0.8], training, 0.38, color=BLUE, label="training images")
    second = ax.bar([0.2, 1.2], validation, 0.38, color=ORANGE, label="validation images")
    for bars in (first, second):
        ax.bar_label(bars, fmt="{:.0%}", padding=2)
    label_accuracy_axis(ax)
    ax.set_xticks([0, 1], ["true", "shuffled"])
    ax.set(xlabel="training labels", ylim=(0, 1.12))
    ax.set_title(f"Width {WIDTH_FOR_SHUFFLING}, with {layer_name(ready)}")
    legend_below(figure)
    return figure, (
        f"Four bars, with {layer_name(ready)}. True labels give a training accuracy of "
        f"{true.training:.0%} and a validation accuracy of {true.validation:.0%}. Shuffled labels "
        f"give {shuffled.training:.0%} and {shuffled.validation:.0%}."
    )


class DropoutFit(NamedTuple):
    """The validation accuracy with dropout off and on when predicting, and the weights' size."""

    switched_off: float
    left_on: float
    size: float


def dropout_fits(
    study: Study, Network: type, layer: Callable, dropout: Callable
) -> list[DropoutFit]:
    """Fits least squares to masked copies of the training images, for each of `DROPOUT_RATES`."""
    study = study.with_training_images(IMAGES)
    V = Network(layer, IMAGES, 0).V
    copies = np.tile(layer(study.X_train, study.X_train, V), (COPIES, 1))
    targets = np.tile(as_targets(study.y_train), (COPIES, 1))
    H_val = np.asarray(layer(study.X_val, study.X_train, V))
    rng = np.random.default_rng(0)
    fits = []
    for p in DROPOUT_RATES:
        masked_copies = dropout(copies, p, rng) if p else copies
        masked_val = dropout(H_val, p, rng) if p else H_val
        W = np.linalg.lstsq(masked_copies, targets)[0]
        switched_off = accuracy_of(H_val @ W, study.y_val)
        left_on = accuracy_of(masked_val @ W, study.y_val)
        fits.append(DropoutFit(switched_off, left_on, float(np.linalg.norm(W))))
    return fits


@drawing
def draw_dropout(
    study: Study, Network: type, layer: Callable, dropout: Callable, ready: tuple[bool, bool]
) -> tuple[Figure, str]:
    """Draws what dropout does. `ready` says whether the layer and the dropout are right."""
    layer = layer if ready[0] else wave_layer
    dropout = dropout if ready[1] else gaussian_noise
    noise_name = "your dropout" if ready[1] else "stand-in noise"
    switched_off, left_on, sizes = np.transpose(dropout_fits(study, Network, layer, dropout))
    figure, (left, right) = new_figure(2, height=3.6)
    left.plot(DROPOUT_RATES, switched_off, "o-", color=ORANGE, label="off when predicting")
    left.plot(DROPOUT_RATES, left_on, "v--", color=VERMILION, label="on when predicting")
    left.set_title(f"Validation accuracy with {noise_name}")
    label_accuracy_axis(left)
    right.plot(DROPOUT_RATES, sizes, "o-", color=PURPLE)
    right.set(ylabel="size of the weights, ‖W‖", yscale="log", ylim=(0.5, 5000))
    right.set_yticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])
    right.minorticks_off()
    right.set_title(f"Size of the weights, with {layer_name(ready[0])}")
    for ax in (left, right):
        ax.set_xlabel("p: the chance that a unit is dropped")
    legend_below(figure)
    half = DROPOUT_RATES.index(0.5)
    return figure, (
        f"Validation accuracy and the size of the weights against p, with {noise_name} and "
        f"{layer_name(ready[0])}. At p = 0 the accuracy is {switched_off[0]:.0%}. At p = 0.5 it is "
        f"{switched_off[half]:.0%} with dropout off when predicting, and {left_on[half]:.0%} with "
        f"it on. The size falls from {sizes[0]:.0f} to {sizes[half]:.1f}."
    )
