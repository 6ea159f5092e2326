"""Draws experiments on a network with a random hidden layer: its width, false labels and dropout.

`Network` is the notebook's class, and `layer` and `dropout` are the student's functions. An answer
is `ready` once its self-check passes. Until then, one of the `stand_ins` takes its place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course.explorers.explorer import Control, Explorer
from helpers.networks.figures.shared import (
    TRAINING_CURVE,
    VALIDATION_CURVE,
    WEIGHT_NORM_AXIS,
    Study,
    accuracy_of,
    as_targets,
    describe_accuracies,
    label_accuracy_axis,
    norm_of,
    use_log_axis,
    without_printing,
)
from helpers.networks.figures.stand_ins import gaussian_noise, wave_layer
from helpers.style import BLUE, GREY, ORANGE, PURPLE, VERMILION, drawing, legend_below, new_figure

TRAINING_IMAGES = 100
WIDTHS = [10, 20, 50, 80, 100, 120, 200, 500, 1000, 2000]
PENALTY = 1  # the λ of the penalized networks
WIDTH_FOR_SHUFFLING = 500
WIDTH_FOR_DROPOUT = TRAINING_IMAGES  # at this width, a network overfits most
COPIES_FOR_DROPOUT = 30  # of each training image, each with other units dropped
DROPOUT_RATES = [0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9]


class Fit(NamedTuple):
    """Holds a fitted network's two accuracies, and the norm of its learned weights."""

    training_accuracy: float
    validation_accuracy: float
    weight_norm: float


@dataclass(frozen=True)
class WidthFits:
    """Holds a fit for each of `WIDTHS`, without and with the penalty, and whose layer they have."""

    unpenalized: list[Fit]
    penalized: list[Fit]
    layer_name: str


def layer_name(ready: bool) -> str:
    """Returns the words that say whose layer a picture shows."""
    return "your layer" if ready else "a stand-in layer"


def use_weight_norm_axis(ax: Axes) -> None:
    """Gives the vertical axis a log scale for the norm of the weights."""
    ax.set(ylabel=WEIGHT_NORM_AXIS, yscale="log", ylim=(0.5, 5000))
    ax.set_yticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])


def fit_network(study: Study, Network: type, layer: Callable, width: int, lam: float) -> Fit:
    """Fits one network to the study's training images, and returns how it does."""
    network = Network(layer, width, lam).fit(study.X_train, study.y_train)
    return Fit(
        training_accuracy=network.score(study.X_train, study.y_train),
        validation_accuracy=network.score(study.X_val, study.y_val),
        weight_norm=norm_of(network.ridge.coef_),
    )


def width_fits(study: Study, Network: type, layer: Callable, ready: bool) -> WidthFits:
    """Fits a network of each width, without and with the penalty."""
    study = study.with_training_images(TRAINING_IMAGES)
    layer = layer if ready else wave_layer
    with without_printing():
        unpenalized = [fit_network(study, Network, layer, width, lam=0) for width in WIDTHS]
        penalized = [fit_network(study, Network, layer, width, lam=PENALTY) for width in WIDTHS]
    return WidthFits(unpenalized, penalized, layer_name(ready))


@drawing
def draw_widths(width: int, penalty: bool, fits: WidthFits) -> tuple[Figure, str]:
    """Draws the accuracies and the norm of the weights, for every width up to this one."""
    count = WIDTHS.index(width) + 1
    widths = WIDTHS[:count]
    unpenalized = fits.unpenalized[:count]
    shown = fits.penalized[:count] if penalty else unpenalized
    training = [fit.training_accuracy for fit in shown]
    validation = [fit.validation_accuracy for fit in shown]
    norms = [fit.weight_norm for fit in shown]

    figure, (left, right) = new_figure(2, height=3.6, reuse="widths")
    left.plot(widths, training, marker="s", markersize=4, **TRAINING_CURVE)
    left.plot(widths, validation, marker="o", markersize=5, **VALIDATION_CURVE)
    right.plot(widths, norms, "o-", color=PURPLE, markersize=5)
    if penalty:  # the curves without it stay, for comparison
        validation_without = [fit.validation_accuracy for fit in unpenalized]
        norms_without = [fit.weight_norm for fit in unpenalized]
        left.plot(widths, validation_without, ":", color=GREY, linewidth=1.5, label="no penalty")
        right.plot(widths, norms_without, ":", color=GREY, linewidth=1.5)

    widest = shown[-1]
    accuracies = describe_accuracies(widest.training_accuracy, widest.validation_accuracy)
    left.set_title(accuracies)
    label_accuracy_axis(left)
    use_weight_norm_axis(right)
    right.set_title(f"Size {widest.weight_norm:.1f}, with {fits.layer_name}")
    for ax in (left, right):
        use_log_axis(ax, "width: the number of hidden units", [10, 100, 500, 2000])
    legend_below(figure)
    on_or_off = "on" if penalty else "off"
    return figure, (
        f"Accuracy and the size of the weights against the width, with {fits.layer_name}. At width "
        f"{width:,}, with the penalty {on_or_off}: {accuracies}, and a size of "
        f"{widest.weight_norm:.1f}."
    )


explore_widths = Explorer(
    draw_widths,
    {
        "width": Control("Width", WIDTHS, start=20),
        "penalty": Control(f"Penalty (λ = {PENALTY})", [False, True], start=False),
    },
    stills=[{"width": WIDTHS[-1]}, {"width": WIDTHS[-1], "penalty": True}],
)


def true_and_shuffled_fits(study: Study, Network: type, layer: Callable) -> tuple[Fit, Fit]:
    """Fits a wide network with no penalty to the true labels, and one to shuffled labels."""
    true_study = study.with_training_images(TRAINING_IMAGES)
    shuffled_labels = np.random.default_rng(0).permutation(true_study.y_train)
    shuffled_study = true_study._replace(y_train=shuffled_labels)
    true_fit = fit_network(true_study, Network, layer, WIDTH_FOR_SHUFFLING, lam=0)
    shuffled_fit = fit_network(shuffled_study, Network, layer, WIDTH_FOR_SHUFFLING, lam=0)
    return true_fit, shuffled_fit


@drawing
def draw_shuffled_labels(
    study: Study, Network: type, layer: Callable, ready: bool
) -> tuple[Figure, str]:
    """Draws both accuracies after training on true labels, and on shuffled ones."""
    layer = layer if ready else wave_layer
    true, shuffled = true_and_shuffled_fits(study, Network, layer)
    training = [true.training_accuracy, shuffled.training_accuracy]
    validation = [true.validation_accuracy, shuffled.validation_accuracy]

    figure, (ax,) = new_figure(height=3.6)
    # The two pairs of bars stand on either side of 0 and of 1.
    left_bars = ax.bar([-0.2, 0.8], training, width=0.38, color=BLUE, label="training images")
    right_bars = ax.bar([0.2, 1.2], validation, width=0.38, color=ORANGE, label="validation images")
    for bars in (left_bars, right_bars):
        ax.bar_label(bars, fmt="{:.0%}", padding=2)
    label_accuracy_axis(ax)
    ax.set_xticks([0, 1], ["true", "shuffled"])
    ax.set(xlabel="training labels", ylim=(0, 1.12))
    ax.set_title(f"Width {WIDTH_FOR_SHUFFLING}, with {layer_name(ready)}")
    legend_below(figure)
    return figure, (
        f"Four bars, with {layer_name(ready)}. True labels give a training accuracy of "
        f"{true.training_accuracy:.0%} and a validation accuracy of "
        f"{true.validation_accuracy:.0%}. Shuffled labels give {shuffled.training_accuracy:.0%} "
        f"and {shuffled.validation_accuracy:.0%}."
    )


class DropoutFit(NamedTuple):
    """Holds the validation accuracies of a network that was trained with dropout, and its norm."""

    accuracy_with_all_units: float  # dropout is off when it predicts
    accuracy_with_dropout: float  # dropout is left on
    weight_norm: float


def dropout_fits(
    study: Study, Network: type, layer: Callable, dropout: Callable
) -> list[DropoutFit]:
    """Fits least squares to masked copies of the training images, for each of `DROPOUT_RATES`."""
    study = study.with_training_images(TRAINING_IMAGES)
    # As in the notebook, V holds the random weights, H the hidden units' outputs, and W is learned.
    V = Network(layer, WIDTH_FOR_DROPOUT, 0).V
    H_train = layer(study.X_train, study.X_train, V)
    H_copies = np.tile(H_train, (COPIES_FOR_DROPOUT, 1))
    targets = np.tile(as_targets(study.y_train), (COPIES_FOR_DROPOUT, 1))
    H_val = np.asarray(layer(study.X_val, study.X_train, V))

    rng = np.random.default_rng(0)
    fits = []
    for p in DROPOUT_RATES:
        masked_copies = dropout(H_copies, p, rng) if p > 0 else H_copies
        masked_val = dropout(H_val, p, rng) if p > 0 else H_val
        W, *_ = np.linalg.lstsq(masked_copies, targets)
        fit = DropoutFit(
            accuracy_with_all_units=accuracy_of(H_val @ W, study.y_val),
            accuracy_with_dropout=accuracy_of(masked_val @ W, study.y_val),
            weight_norm=norm_of(W),
        )
        fits.append(fit)
    return fits


@drawing
def draw_dropout(
    study: Study, Network: type, layer: Callable, dropout: Callable, ready: tuple[bool, bool]
) -> tuple[Figure, str]:
    """Draws the validation accuracy and the norm of the weights against the rate of dropout."""
    is_layer_ready, is_dropout_ready = ready
    layer = layer if is_layer_ready else wave_layer
    dropout = dropout if is_dropout_ready else gaussian_noise
    noise_name = "your dropout" if is_dropout_ready else "stand-in noise"
    fits = dropout_fits(study, Network, layer, dropout)
    with_all_units = [fit.accuracy_with_all_units for fit in fits]
    with_dropout = [fit.accuracy_with_dropout for fit in fits]
    norms = [fit.weight_norm for fit in fits]

    figure, (left, right) = new_figure(2, height=3.6)
    left.plot(DROPOUT_RATES, with_all_units, "o-", color=ORANGE, label="off when predicting")
    left.plot(DROPOUT_RATES, with_dropout, "v--", color=VERMILION, label="on when predicting")
    left.set_title(f"Validation accuracy with {noise_name}")
    label_accuracy_axis(left)
    right.plot(DROPOUT_RATES, norms, "o-", color=PURPLE)
    use_weight_norm_axis(right)
    right.minorticks_off()
    right.set_title(f"Size of the weights, with {layer_name(is_layer_ready)}")
    for ax in (left, right):
        ax.set_xlabel("p: the chance that a unit is dropped")
    legend_below(figure)

    at_zero = fits[DROPOUT_RATES.index(0)]
    at_half = fits[DROPOUT_RATES.index(0.5)]
    return figure, (
        f"Validation accuracy and the size of the weights against p, with {noise_name} and "
        f"{layer_name(is_layer_ready)}. At p = 0 the accuracy is "
        f"{at_zero.accuracy_with_all_units:.0%}. At p = 0.5 it is "
        f"{at_half.accuracy_with_all_units:.0%} with dropout off when predicting, and "
        f"{at_half.accuracy_with_dropout:.0%} with it on. The size falls from "
        f"{at_zero.weight_norm:.0f} to {at_half.weight_norm:.1f}."
    )
