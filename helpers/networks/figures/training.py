"""Gradient descent on a linear model: its path, a long run, and where to stop."""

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
    Study,
    accuracy_of,
    as_targets,
    label_accuracy_axis,
    use_log_axis,
    without_printing,
)
from helpers.networks.figures.stand_ins import Snapshot, foreseen_snapshots
from helpers.style import BLUE, GREEN, GREY, INK, PURPLE, drawing, legend_below, new_figure

IMAGES = 60
RATE = 0.001
STEPS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000]
PENALTIES = [0, 0.1, 1, 10]
PATIENCE = 20
STEPS_DRAWN = 3000  # in the picture of early stopping


@drawing
def draw_descent() -> tuple[Figure, str]:
    """Draws the steps of gradient descent across the contours of a loss with two weights."""
    lowest = np.array([3.0, 1.5])
    steepness = np.array([0.12, 0.5])
    path = lowest * (1 - (1 - steepness) ** np.arange(16)[:, None])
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


class Run(NamedTuple):
    """Training with one penalty. Each list has an entry for each of `STEPS`."""

    training: list[float]
    validation: list[float]
    sizes: list[float]
    ridge_size: float | None  # there is none without a penalty


@dataclass(frozen=True)
class Runs:
    """A run for each of `PENALTIES`, and whose code made them."""

    by_penalty: dict[float, Run]
    author: str


def snapshots_from(
    descend: Callable | None, study: Study, lam: float, steps: list[int]
) -> list[Snapshot]:
    """Returns the model after each of these numbers of steps. Without `descend` it is foreseen."""
    if descend is None:
        return foreseen_snapshots(study, RATE, lam, steps)
    Y = as_targets(study.y_train)
    W = np.zeros((study.X_train.shape[1], Y.shape[1]))
    snapshots = []
    with without_printing():
        for more in np.diff([0, *steps]).tolist():
            W = np.asarray(descend(W, study.X_train, Y, RATE, lam, more))
            snapshots.append(Snapshot(study.X_train @ W, study.X_val @ W, float(np.linalg.norm(W))))
    return snapshots


def training_runs(study: Study, descend: Callable, ready: bool) -> Runs:
    """Trains with each penalty, with the student's `descend` if it is `ready`."""
    study = study.with_training_images(IMAGES)
    runs = {}
    for lam in PENALTIES:
        snapshots = snapshots_from(descend if ready else None, study, lam, STEPS)
        ridge_size = None
        if lam:
            ridge = Ridge(lam, fit_intercept=False).fit(study.X_train, as_targets(study.y_train))
            ridge_size = float(np.linalg.norm(ridge.coef_))
        runs[lam] = Run(
            training=[accuracy_of(one.training_outputs, study.y_train) for one in snapshots],
            validation=[accuracy_of(one.validation_outputs, study.y_val) for one in snapshots],
            sizes=[one.size for one in snapshots],
            ridge_size=ridge_size,
        )
    return Runs(runs, "your code" if ready else "a stand-in")


@drawing
def draw_training(steps: int, lam: float, runs: Runs) -> tuple[Figure, str]:
    """Draws the accuracies and the size of the weights, as far as this number of steps."""
    run = runs.by_penalty[lam]
    now = STEPS.index(steps)
    done = slice(now + 1)
    readout = f"Training {run.training[now]:.0%}, validation {run.validation[now]:.0%}"
    figure, (left, right) = new_figure(2, height=3.6, reuse="training")
    left.plot(STEPS[done], run.training[done], marker="s", markersize=4, **TRAINING_CURVE)
    left.plot(STEPS[done], run.validation[done], marker="o", markersize=5, **VALIDATION_CURVE)
    left.set_title(readout)
    label_accuracy_axis(left)
    right.plot(STEPS[done], run.sizes[done], "o-", color=PURPLE, markersize=5)
    if run.ridge_size:
        right.axhline(run.ridge_size, color=GREEN, linestyle=":", label="scikit-learn's Ridge")
    right.set(ylabel="size of the weights, ‖W‖", ylim=(0, 12))
    right.set_title(f"Size {run.sizes[now]:.1f}, trained by {runs.author}")
    for ax in (left, right):
        use_log_axis(ax, "steps", [1, 30, 1000, 30_000])
    legend_below(figure)
    return figure, (
        f"Accuracy and the size of the weights against the number of steps, trained by "
        f"{runs.author}. After {steps:,} steps with λ = {lam:g}: {readout}, and a size of "
        f"{run.sizes[now]:.1f}."
    )


explore_training = Explorer(
    draw_training,
    {"steps": Control("Steps", STEPS, 100), "lam": Control("λ", PENALTIES, 0)},
    stills=[{"steps": STEPS[-1]}, {"steps": STEPS[-1], "lam": 1}],
)


class Stop(NamedTuple):
    """The step whose weights were kept, and the last step that was judged."""

    best: int
    last: int


def stop_on(errors: list[float], stop_early: Callable | None) -> Stop:
    """Runs `stop_early` on errors that were recorded at steps 0, 1, 2 and so on."""
    if stop_early is None:
        lowest = int(np.argmin(errors))
        return Stop(lowest, lowest + PATIENCE)
    judged = []

    # A step's number stands for its weights.
    def error(W: np.ndarray) -> float:
        judged.append(int(W[0]))
        return errors[min(judged[-1], len(errors) - 1)]

    best = stop_early(np.zeros(2), lambda W: W + 1, error, PATIENCE)
    return Stop(int(best[0]), max(judged))


@drawing
def draw_early_stop(
    study: Study, descend: Callable, stop_early: Callable, ready: tuple[bool, bool]
) -> tuple[Figure, str]:
    """Draws both errors with no penalty. `ready` says which of the two functions are right."""
    study = study.with_training_images(IMAGES)
    steps = list(range(1, STEPS_DRAWN + 1))
    snapshots = snapshots_from(descend if ready[0] else None, study, 0, steps)
    Y_train = as_targets(study.y_train)
    Y_val = as_targets(study.y_val)
    training = [np.mean((one.training_outputs - Y_train) ** 2) for one in snapshots]
    validation = [float(np.mean((one.validation_outputs - Y_val) ** 2)) for one in snapshots]
    at_start = float(np.mean(Y_val**2))
    stop = stop_on([at_start, *validation], stop_early if ready[1] else None)
    kept = snapshots[stop.best - 1]
    author = "Your code" if ready[1] else "A stand-in"
    accuracy = accuracy_of(kept.validation_outputs, study.y_val)
    title = f"{author} keeps step {stop.best}: {accuracy:.0%} right"

    figure, (ax,) = new_figure()
    ax.plot(steps, training, **TRAINING_CURVE)
    ax.plot(steps, validation, **VALIDATION_CURVE)
    ax.plot(stop.best, validation[stop.best - 1], "*", color=INK, markersize=13, label="kept")
    ax.axvspan(stop.last, 2 * STEPS_DRAWN, color=GREY, alpha=0.15, linewidth=0)
    ax.text(1.15 * stop.last, 0.105, f"stopped at step {stop.last}", va="top", size=9)
    use_log_axis(ax, "steps", [1, 10, 100, STEPS_DRAWN])
    ax.set(title=title, ylabel="mean squared error", ylim=(0, 0.11))
    legend_below(figure)
    return figure, (
        "Two errors against the number of steps. The training error falls all the way. The "
        f"validation error falls and then rises. {title}. Training stops at step {stop.last}."
    )
