"""Holds what the pictures of "Towards networks" have in common."""

import builtins
import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from course.exercises.quiet import ignore, replaced, silence
from helpers.style import BLUE, ORANGE

TRAINING_CURVE: dict[str, Any] = {"color": BLUE, "linestyle": "--", "label": "training images"}
VALIDATION_CURVE: dict[str, Any] = {"color": ORANGE, "label": "validation images"}
WEIGHT_NORM_AXIS = "size of the weights, ‖W‖"


class Study(NamedTuple):
    """Holds the images that the experiments use, with their digits. It has no test images."""

    X_train: np.ndarray
    y_train: np.ndarray
    X_val: np.ndarray
    y_val: np.ndarray

    def with_training_images(self, count: int) -> "Study":
        """Returns the study with only its first `count` training images."""
        return self._replace(X_train=self.X_train[:count], y_train=self.y_train[:count])


def as_targets(digits: np.ndarray) -> np.ndarray:
    """Returns a row for each image, with 1 for its digit and 0 for the other nine."""
    return np.eye(10)[digits]


def accuracy_of(outputs: np.ndarray, digits: np.ndarray) -> float:
    """Returns the share of the images for which the right digit has the largest output."""
    return float(np.mean(outputs.argmax(axis=1) == digits))


def describe_accuracies(training: float, validation: float) -> str:
    """Returns both accuracies in words, for a title and for alt text."""
    return f"Training {training:.0%}, validation {validation:.0%}"


def norm_of(W: np.ndarray) -> float:
    """Returns ‖W‖, which the notebook calls the size of the weights."""
    return float(np.linalg.norm(W))


def label_accuracy_axis(ax: Axes) -> None:
    """Labels the vertical axis as an accuracy, from 0% to 100%."""
    ax.set(ylabel="images read correctly", ylim=(0, 1.04))
    ax.yaxis.set_major_formatter("{x:.0%}")


def use_log_axis(ax: Axes, label: str, ticks: list[int]) -> None:
    """Gives the horizontal axis a log scale that spans these ticks."""
    margin = 1.3  # a factor, as the scale is logarithmic
    ax.set(xscale="log", xlabel=label, xlim=(ticks[0] / margin, ticks[-1] * margin))
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.minorticks_off()


@contextlib.contextmanager
def without_printing() -> Iterator[None]:
    """Skips a `print` that was left in an answer, which would be slow in a long loop."""
    with silence(), replaced(builtins, "print", ignore):
        yield
