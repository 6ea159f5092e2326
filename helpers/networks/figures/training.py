"""Draws gradient descent on a linear model: its path, a long run, and where to stop.

`descend` and `stop_early` are the student's functions. An answer is `ready` once its self-check
passes. Until then, a stand-in works out the same result in another way.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge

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
from helpers.networks.figures.stand_ins import Snapshot, snapshots_by_formula
from helpers.style import BLUE, GREEN, GREY, INK, PURPLE, drawing, legend_below, new_figure

TRAINING_IMAGES = 60
LEARNING_RATE = 0.001
STEPS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000]
PENALTIES = [0, 0.1, 1, 10]
PATIENCE = 20  # early stopping waits for so many steps with no lower error
STEPS_DRAWN = 3000  # in the picture of early stopping


@drawing
def draw_descent() -> tuple[Figure, str]:
    """Draws the steps of gradient descent across the contours of a loss with two weights."""
    lowest = np.array([3.0, 1.5])
    # Each step takes a weight this share of its remaining way to the lowest point.
    steepness = np.array([0.12, 0.5])
    step_numbers = np.arange(16)[:, None]
    share_remaining = (1 - steepness) ** step_numbers
    path = lowest * (1 - share_remaining)  # a row for each step, and a column for each weight

    figure, (ax,) = new_figure(height=3.3, legend=False)
    angles = np.linspace(0, 2 * np.pi, 100)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    for radius in np.arange(0.25, 1.8, 0.25):
        contour = lowest + radius * circle / np.sqrt(steepness)
        ax.plot(*contour.T, color=GREY, linewidth=0.7)
    ax.plot(*path.T, "o-", color=BLUE, markersize=5, linewidth=1.5)
    ax.plot(*lowest, "*", color=INK, markersize=13)
    ax.text(0.12, -0.1, "start")
    ax.text(3, 1.68, "lowest loss", ha="center")
    ax.set(xlim=(-0.4, 4.4), ylim=(-0.3, 2.3), xlabel="first weight", ylabel="second weight")
    ax.set_title("Fifteen steps downhill")
    return figure, (
        "Oval contours of a loss surround its lowest point. A path of fifteen steps starts where "
        "both weights are zero and crosses the contours towards that point, in ever shorter steps."
    )


class TrainingRun(NamedTuple):
    """Holds the course of training with one penalty. Each list has an entry for each of `STEPS`."""

    training_accuracies: list[float]
    validation_accuracies: list[float]
    weight_norms: list[float]
    ridge_norm: float | None  # of scikit-learn's weights for that penalty, unless it is zero


@dataclass(frozen=True)
class TrainingRuns:
    """Holds a run for each of `PENALTIES`, and the words that say whose code made them."""

    by_penalty: dict[float, TrainingRun]
    trained_by: str


def snapshots_after(
    steps: list[int], study: Study, lam: float, descend: Callable, ready: bool
) -> list[Snapshot]:
    """Returns the model after each of these numbers of steps, by `descend` if that is `ready`."""
    if not ready:
        return snapshots_by_formula(study, LEARNING_RATE, lam, steps)
    Y = as_targets(study.y_train)
    W = np.zeros((study.X_train.shape[1], Y.shape[1]))
    steps_taken = 0
    snapshots = []
    with without_printing():
        for step_count in steps:
            further_steps = step_count - steps_taken
            W = np.asarray(descend(W, study.X_train, Y, LEARNING_RATE, lam, further_steps))
            steps_taken = step_count
            snapshots.append(Snapshot(study.X_train @ W, study.X_val @ W, norm_of(W)))
    return snapshots


def norm_of_ridge(study: Study, lam: float) -> float:
    """Returns the norm of the weights that scikit-learn's ridge finds with this penalty."""
    ridge = Ridge(alpha=lam, fit_intercept=False).fit(study.X_train, as_targets(study.y_train))
    return norm_of(ridge.coef_)


def training_runs(study: Study, descend: Callable, ready: bool) -> TrainingRuns:
    """Trains a model with each penalty, by the student's `descend` if that is `ready`."""
    study = study.with_training_images(TRAINING_IMAGES)
    runs = {}
    for lam in PENALTIES:
        snapshots = snapshots_after(STEPS, study, lam, descend, ready)
        training = [accuracy_of(one.training_outputs, study.y_train) for one in snapshots]
        validation = [accuracy_of(one.validation_outputs, study.y_val) for one in snapshots]
        norms = [one.weight_norm for one in snapshots]
        ridge_norm = norm_of_ridge(study, lam) if lam > 0 else None
        runs[lam] = TrainingRun(training, validation, norms, ridge_norm)
    return TrainingRuns(runs, trained_by="your code" if ready else "a stand-in")


@drawing
def draw_training(steps: int, lam: float, runs: TrainingRuns) -> tuple[Figure, str]:
    """Draws the accuracies and the norm of the weights, up to this number of steps."""
    run = runs.by_penalty[lam]
    count = STEPS.index(steps) + 1
    steps_so_far = STEPS[:count]
    training = run.training_accuracies[:count]
    validation = run.validation_accuracies[:count]
    norms = run.weight_norms[:count]
    accuracies = describe_accuracies(training[-1], validation[-1])

    figure, (left, right) = new_figure(2, height=3.6, reuse="training")
    left.plot(steps_so_far, training, marker="s", markersize=4, **TRAINING_CURVE)
    left.plot(steps_so_far, validation, marker="o", markersize=5, **VALIDATION_CURVE)
    left.set_title(accuracies)
    label_accuracy_axis(left)
    right.plot(steps_so_far, norms, "o-", color=PURPLE, markersize=5)
    if run.ridge_norm:
        right.axhline(run.ridge_norm, color=GREEN, linestyle=":", label="scikit-learn's Ridge")
    right.set(ylabel=WEIGHT_NORM_AXIS, ylim=(0, 12))
    right.set_title(f"Size {norms[-1]:.1f}, trained by {runs.trained_by}")
    for ax in (left, right):
        use_log_axis(ax, "steps", [1, 30, 1000, 30_000])
    legend_below(figure)
    return figure, (
        f"Accuracy and the size of the weights against the number of steps, trained by "
        f"{runs.trained_by}. After {steps:,} steps with λ = {lam:g}: {accuracies}, and a size of "
        f"{norms[-1]:.1f}."
    )


explore_training = Explorer(
    draw_training,
    {"steps": Control("Steps", STEPS, start=100), "lam": Control("λ", PENALTIES, start=0)},
    stills=[{"steps": STEPS[-1]}, {"steps": STEPS[-1], "lam": 1}],
)


class EarlyStop(NamedTuple):
    """Holds the step whose weights were kept, and the last step whose error was looked at."""

    kept_step: int
    last_step: int


def stop_at_lowest(errors: list[float]) -> EarlyStop:
    """Stands in for `replay_early_stop`, by looking at all the errors at once."""
    kept_step = int(np.argmin(errors))
    return EarlyStop(kept_step, last_step=kept_step + PATIENCE)


def replay_early_stop(errors: list[float], stop_early: Callable) -> EarlyStop:
    """Runs `stop_early` on errors that were recorded at steps 0, 1, 2 and so on.

    Nothing is trained. In place of weights, it gets an array that holds the number of the step.
    """
    steps_seen = []

    def take_step(W: np.ndarray) -> np.ndarray:
        return W + 1

    def recorded_error(W: np.ndarray) -> float:
        step = int(W[0])
        steps_seen.append(step)
        return errors[min(step, len(errors) - 1)]  # past the end, the last error is repeated

    kept = stop_early(np.zeros(2), take_step, recorded_error, PATIENCE)
    return EarlyStop(kept_step=int(kept[0]), last_step=max(steps_seen))


def mean_squared_error(outputs: np.ndarray, targets: np.ndarray) -> float:
    """Returns the MSE over all images and outputs."""
    return float(np.mean((outputs - targets) ** 2))


@drawing
def draw_early_stop(
    study: Study, descend: Callable, stop_early: Callable, ready: tuple[bool, bool]
) -> tuple[Figure, str]:
    """Draws both errors at every step of training with no penalty, and where it stops."""
    is_descend_ready, is_stop_ready = ready
    study = study.with_training_images(TRAINING_IMAGES)
    steps = list(range(1, STEPS_DRAWN + 1))  # a log axis has no place for step 0
    snapshots = snapshots_after(steps, study, lam=0, descend=descend, ready=is_descend_ready)
    Y_train = as_targets(study.y_train)
    Y_val = as_targets(study.y_val)
    training = [mean_squared_error(one.training_outputs, Y_train) for one in snapshots]
    validation = [mean_squared_error(one.validation_outputs, Y_val) for one in snapshots]

    error_at_start = mean_squared_error(np.zeros_like(Y_val), Y_val)  # the weights are all zero
    errors_by_step = [error_at_start, *validation]
    if is_stop_ready:
        stop = replay_early_stop(errors_by_step, stop_early)
        stopped_by = "Your code"
    else:
        stop = stop_at_lowest(errors_by_step)
        stopped_by = "A stand-in"
    kept_position = stop.kept_step - 1  # the snapshots begin at step 1
    accuracy = accuracy_of(snapshots[kept_position].validation_outputs, study.y_val)
    title = f"{stopped_by} keeps step {stop.kept_step}: {accuracy:.0%} right"

    figure, (ax,) = new_figure()
    ax.plot(steps, training, **TRAINING_CURVE)
    ax.plot(steps, validation, **VALIDATION_CURVE)
    ax.plot(stop.kept_step, validation[kept_position], "*", color=INK, markersize=13, label="kept")
    # The steps that are never taken are shaded, to beyond the right edge.
    ax.axvspan(stop.last_step, 2 * STEPS_DRAWN, color=GREY, alpha=0.15, linewidth=0)
    ax.text(1.15 * stop.last_step, 0.105, f"stopped at step {stop.last_step}", va="top", size=9)
    use_log_axis(ax, "steps", [1, 10, 100, STEPS_DRAWN])
    ax.set(title=title, ylabel="mean squared error", ylim=(0, 0.11))
    legend_below(figure)
    return figure, (
        "Two errors against the number of steps. The training error falls all the way. The "
        f"validation error falls and then rises. {title}. Training stops at step {stop.last_step}."
    )
