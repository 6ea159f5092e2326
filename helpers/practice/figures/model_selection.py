"""Draws the one test of the chosen model beside three simpler models, and the small studies."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.practice.figures.shared import PENALTY_AXIS, POSITION_LINE, draw_placeholder
from helpers.style import GREEN, GREY, ORANGE, PURPLE, drawing, legend_below, new_figure

PLAIN_FEATURES = 10  # the products of features come after these
HIGHEST_MSE_SHOWN = 7000


def baseline_errors(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> dict[str, float]:
    """Returns the test MSE of three simple models, by name."""
    all_features = X_train.shape[1]
    errors = {}
    for name, model, n_features in [
        ("always guess the training mean", DummyRegressor(), PLAIN_FEATURES),
        (f"least squares, {PLAIN_FEATURES} features", LinearRegression(), PLAIN_FEATURES),
        (f"least squares, {all_features} features", LinearRegression(), all_features),
    ]:
        fitted = make_pipeline(StandardScaler(), model).fit(X_train[:, :n_features], y_train)
        predicted = fitted.predict(X_test[:, :n_features])
        errors[name] = float(mean_squared_error(y_test, predicted))
    return errors


@drawing
def draw_final_test(
    choose_and_test: Callable[..., tuple[float, float]],
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
    lams: list[float],
    ready: bool,
) -> tuple[Figure, str]:
    """Draws the reader's choice of λ, and its test error beside baselines, if that is `ready`."""
    figure, (left, right) = new_figure(2, legend=False)
    left.set(xscale="log", xlim=(min(lams) / 2, max(lams) * 2), ylim=(0, HIGHEST_MSE_SHOWN))
    left.set(xlabel=PENALTY_AXIS, ylabel="cross-validation MSE")
    left.set_title(f"Choosing, on {len(y_train)} training patients")
    right.set(xlabel="test MSE (lower is better)", ylabel="model", yticks=[])
    right.set(
        xlim=(0, HIGHEST_MSE_SHOWN), ylim=(3.4, -0.8), title=f"Testing, on {len(y_test)} others"
    )
    if not ready:
        return figure, draw_placeholder(right, "The results", "2.11")

    lam, error = choose_and_test(X_train, y_train, X_test, y_test, lams)
    _, scores = validation_curve(
        make_pipeline(StandardScaler(), Ridge()),
        X_train,
        y_train,
        param_name="ridge__alpha",
        param_range=lams,
        scoring="neg_mean_squared_error",
    )
    left.plot(lams, -np.average(scores, axis=1), "D-", color=GREEN, markersize=4)
    left.axvline(lam, **POSITION_LINE)
    left.text(lam / 1.3, 600, f"your choice: λ = {lam:g}", ha="right")

    errors = baseline_errors(X_train, y_train, X_test, y_test)
    errors[f"your ridge, {X_train.shape[1]} features"] = float(error)
    right.barh(range(4), list(errors.values()), height=0.4, color=[GREY, GREY, GREY, ORANGE])
    results = []
    for position, (name, mse) in enumerate(errors.items()):
        result = f"{name}: {mse:,.0f}"
        if mse > HIGHEST_MSE_SHOWN:
            result += " (too long to draw)"
        right.text(80, position - 0.28, result, size=9)
        results.append(result)
    return figure, (
        f"Left: the cross-validation error against λ, with your choice, {lam:g}, marked by a "
        f"dotted line. Right: the test MSE of four models. {'; '.join(results)}."
    )


@drawing
def draw_small_studies(errors: Mapping[int, Sequence[Sequence[float]]]) -> tuple[Figure, str]:
    """Draws how guessing, least squares and ridge compare in studies of several sizes.

    For each number of patients, `errors` has the three test MSEs, in that order, on each split.
    """
    fewest = min(errors)
    _, unpenalized, ridge = np.transpose(errors[fewest])
    wins = f"{fewest} patients: ridge wins {np.sum(ridge < unpenalized)} of {len(ridge)}"
    figure, (left, right) = new_figure(2)
    left.scatter(unpenalized / 1000, ridge / 1000, color=GREEN, s=16, alpha=0.6, lw=0)
    left.plot([2.5, 35], [2.5, 35], "--", color=GREY, linewidth=1.5, label="a tie")
    left.set(xscale="log", yscale="log", xlim=(2.5, None), ylim=(2.5, 35), title=wins)
    left.set(xlabel="MSE of least squares, in thousands", ylabel="MSE of ridge, in thousands")
    left.xaxis.set_major_formatter("{x:g}")
    left.set_xticks([3, 10, 30])
    left.set_yticks([3, 10, 30], ["3", "10", "30"])
    left.minorticks_off()
    left.text(0.03, 0.92, "least squares wins", transform=left.transAxes)
    left.text(0.97, 0.03, "ridge wins", transform=left.transAxes, ha="right")

    medians = np.array([np.median(splits, axis=0) for splits in errors.values()])
    styles = [("guess the mean", GREY, ""), ("least squares", PURPLE, "//"), ("ridge", GREEN, "")]
    for model, (name, colour, hatch) in enumerate(styles):
        positions = np.arange(len(errors)) + 0.3 * (model - 1)
        heights = medians[:, model] / 1000
        bars = right.bar(positions, heights, 0.28, color=colour, hatch=hatch, label=name)
        right.bar_label(bars, fmt="%.1f", padding=2, size=9)
    right.set_xticks(range(len(errors)), map(str, errors))
    right.set(xlabel="training patients", ylabel="median MSE, in thousands", ylim=(0, 7.5))
    right.set_title("More data, less difference")
    legend_below(figure)
    sentences = [f"Left: a dot for each split. {wins}. Right: median test MSE."]
    for n, (guessing, least_squares, with_penalty) in zip(errors, medians, strict=True):
        sentences.append(
            f"{n} patients: guessing {guessing:,.0f}, least squares {least_squares:,.0f}, "
            f"ridge {with_penalty:,.0f}."
        )
    return figure, " ".join(sentences)
