"""What the calls that an answer makes can show: which rows each round trained and scored on.

The self-checks use these in the notebook, so they are public and hold no answer. Each gives a
sentence on what it saw, or None; the last two draw it.
"""

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course.exercises.watching import Call, Grid, Watched, rows_of
from course.exercises.wording import counted, listed, written

MOST_LINES = 12
STATISTICS = ["mean", "std", "var", "_mean", "_std", "_var"]  # the last three are arrays' methods
AVERAGES = ["mean", "average", "median", "sum", "_mean", "_sum"]


@dataclass
class Round:
    """One fit in Exercise 2.9b. `fold` is the one that it stands for."""

    number: int
    fit: Call
    trained: list[int]
    scored: list[int] = field(default_factory=list)
    fold: list[int] = field(default_factory=list)


def rounds_of(watched: Watched, X: np.ndarray, y: Any, lam: float, folds: list) -> list[Round]:
    """Returns the rounds, or none unless every model was given rows of X as they are."""
    rounds: list[Round] = []
    for call in watched.calls("fit", "predict", "score"):
        rows = rows_of(call[0], X)
        if rows is None:
            return []
        if call.name == "fit":
            rounds.append(Round(len(rounds) + 1, call, rows))
        elif rounds:
            rounds[-1].scored += rows
    given = [sorted(fold.tolist()) for fold in folds]
    is_reordered = sorted(sorted(one.scored) for one in rounds) == sorted(given)
    for one, fold in zip(rounds, given, strict=False):
        is_short = len(rounds) < len(given) and sorted(one.scored) in given
        one.fold = sorted(one.scored) if is_reordered or is_short else fold
    return rounds


def trains_on_scored_rows(watched: Watched, *data: Any) -> str | None:
    for one in rounds_of(watched, *data):
        if shared := set(one.trained) & set(one.scored):
            return f"A model was scored on {counted(len(shared), 'row')} that it had trained on."
    return None


def trains_on_the_fold(watched: Watched, *data: Any) -> str | None:
    for one in rounds_of(watched, *data):
        if sorted(one.trained) == one.fold:
            return f"Round {one.number} trained on just the rows of its own fold."
    return None


def trains_on_other_rows(watched: Watched, X: np.ndarray, *rest: Any) -> str | None:
    for one in rounds_of(watched, X, *rest):
        outside = [row for row in range(len(X)) if row not in one.fold]
        is_told = set(one.trained) & set(one.scored) or sorted(one.trained) == one.fold
        if not one.fold or is_told or sorted(one.trained) == outside:
            continue
        if len(one.trained) != len(outside):
            trained = f"Round {one.number} trained on {counted(len(one.trained), 'row')}"
            return f"{trained}, and there are {len(outside)} outside its fold."
        if sorted(one.scored) in ([], one.fold):
            return (
                f"Round {one.number} trained on the rows {one.trained}, and its fold is {one.fold}."
            )
    return None


def scores_other_rows(watched: Watched, *data: Any) -> str | None:
    for one in rounds_of(watched, *data):
        is_told = set(one.trained) & set(one.scored) or sorted(one.trained) == one.fold
        if one.scored and one.fold and not is_told and sorted(set(one.scored)) != one.fold:
            return f"Round {one.number} scored the rows {one.scored}, and its fold is {one.fold}."
    return None


def other_number_of_rounds(watched: Watched, X: Any, y: Any, lam: Any, folds: list) -> str | None:
    rounds = rounds_of(watched, X, y, lam, folds)
    if not rounds or watched.error or len(rounds) == len(folds):
        return None
    return f"Your code fitted {counted(len(rounds), 'model')} for {len(folds)} folds."


def other_alpha(watched: Watched, X: Any, y: Any, lam: float, folds: Any) -> str | None:
    for call in watched.calls("fit"):
        if type(call.owner).__name__ == "Ridge" and call.settings["alpha"] != lam:
            alpha = written(call.settings["alpha"])
            return f"With λ = {lam:g}, a model was fitted with alpha = {alpha}."
    return None


def no_intercept(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("fit"):
        if call.settings.get("fit_intercept") is False:
            return "A model was fitted with `fit_intercept` switched off."
    return None


def other_model(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("fit"):
        kind = type(call.owner).__name__
        if hasattr(call.owner, "predict") and kind not in ("Ridge", "Pipeline"):
            return f"The model that was fitted is a `{kind}`."
    return None


def table_flattened(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    for call in watched.calls("delete"):
        if np.ndim(call[0]) == 2 and call.arguments["axis"] is None:
            return "`delete` was given no axis, so it flattened X into one row of numbers."
        if np.ndim(call[0]) == 2 and call.arguments["axis"] in (1, -1):
            return "`delete` was told to take columns out of X."
    return None


def position_returned(watched: Watched, *_: Any) -> str | None:
    if isinstance(watched.result, np.integer) and watched.result > 1:
        return f"You return the whole number {watched.result}."
    return None


def statistics_of(watched: Watched, table: np.ndarray) -> list[Call]:
    """Returns the means and spreads that were taken of this very table."""
    calls = watched.calls(*STATISTICS)
    return [c for c in calls if np.shape(c[0]) == table.shape and np.array_equal(c[0], table)]


def along_rows(watched: Watched, table: np.ndarray, *_: Any) -> str | None:
    calls = statistics_of(watched, table)
    for call in calls:
        name = call.name.lstrip("_")
        if call.arguments["axis"] in (1, -1):
            return f"`{name}` was taken along each row."
        if call.arguments["axis"] is None:
            return f"`{name}` was taken of the whole table at once."
    return None


def statistic_of_test_set(watched: Watched, X_train: Any, X_test: np.ndarray) -> str | None:
    for call in statistics_of(watched, X_test):
        return f"`{call.name.lstrip('_')}` was taken of the test set."
    return None


def other_count(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls(*STATISTICS):
        if call.arguments.get("ddof") == 1:
            return f"`{call.name.lstrip('_')}` divided by one less than the count."
    return None


def model_scores_itself(watched: Watched, *_: Any) -> str | None:
    scores = [call.result for call in watched.calls("score")]
    returned = np.ravel(watched.result)[-1:]
    if scores and np.isclose(abs(returned), [abs(scores[-1]), abs(np.mean(scores))]).any():
        return "Your number comes from the model's own `score` method."
    return None


def root_taken(watched: Watched, X: Any, y: Any, X_test: Any, y_test: Any, *_: Any) -> str | None:
    predictions = watched.calls("predict")[-1].result
    length = np.linalg.norm(predictions - y_test)
    reported = watched.result[1]
    if np.isclose(reported, length / len(y_test) ** 0.5):
        return "Your second number is the square root of your final model's test MSE."
    return None


def max_given_an_axis(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("max", "amax", "min", "amin"):
        if call.arguments.get("axis") is not None and np.ndim(call[0]) < 2:
            return f"NumPy's `{call.name}` took {written(call[1])} for an axis."
    return None


def scaler_fitted(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("fit"):
        if "Scaler" in repr(call.owner):
            return "Your code fits a scaler."
    return None


def validations(watched: Watched) -> list[Call]:
    """Returns the calls in Exercise 2.11 that cross-validate a model."""
    return watched.calls("cross_val_score", "cross_validate")


def alpha_of(model_settings: dict[str, Any]) -> Any:
    """Returns the λ of a Ridge, or of a pipeline that ends on one."""
    return model_settings.get("ridge__alpha", model_settings.get("alpha"))


def final_fit(watched: Watched) -> Call | None:
    """Returns the last model that the answer fitted itself, if that was after cross-validating."""
    calls = watched.calls("fit", "cross_val_score", "cross_validate")
    if not calls:
        return None
    last = calls[-1]
    is_model = hasattr(last.owner, "predict") and alpha_of(last.settings) is not None
    return last if is_model else None


def validates_on_test_rows(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    for call in validations(watched):
        rows = rows_of(call[1], np.r_[X, X_test]) or []
        if seen := sum(row >= len(X) for row in rows):
            return f"`{call.name}` was given {counted(seen, 'test row')}."
    return None


def tests_every_model(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    tests = [call for call in watched.calls("predict", "score") if rows_of(call[0], X_test)]
    if len(tests) < 3 or validations(watched):
        return None
    return f"The test rows were predicted {len(tests)} times."


def no_validation(watched: Watched, X: Any, *_: Any) -> str | None:
    fits = watched.calls("fit")
    used = [call for call in watched.calls("predict", "score") if rows_of(call[0], X)]
    is_plain = all(len(call[0]) == len(X) and alpha_of(call.settings) is not None for call in fits)
    if validations(watched) or len(used) < 2 or not is_plain:
        return None
    return "Each model was scored on the very rows that it had been fitted to."


def default_scoring(watched: Watched, *_: Any) -> str | None:
    for call in validations(watched):
        if call.arguments["scoring"] in (None, "r2"):
            return f"`{call.name}` was left to score by R², for which higher is better."
    return None


def other_scoring(watched: Watched, *_: Any) -> str | None:
    for call in validations(watched):
        scoring = call.arguments["scoring"]
        if isinstance(scoring, str) and scoring not in ("r2", "neg_mean_squared_error"):
            return f"`{call.name}` was asked to score by {scoring!r}."
    return None


def validates_unscaled(watched: Watched, X: Any, *_: Any) -> str | None:
    for call in validations(watched):
        if type(call[0]).__name__ == "Ridge" and rows_of(call[1], X):
            return f"`{call.name}` was given a plain `Ridge`, and the features in their own units."
    fits = [call for call in watched.calls("fit") if rows_of(call[0], X)]
    for call in fits:
        if type(call.owner).__name__ == "RidgeCV":
            return "`RidgeCV` was given the features in their own units."
    if sum(type(call.owner).__name__ == "Ridge" and len(call[0]) < len(X) for call in fits) > 1:
        return "Your rounds fit a plain `Ridge` to the features in their own units."
    return None


def validates_prescaled(watched: Watched, X: Any, *_: Any) -> str | None:
    for call in validations(watched):
        is_scaled = np.allclose(np.std(call[1], axis=0), 1, atol=0.3)
        if is_scaled:
            return f"`{call.name}` was given features that had been standardized already."
    for call in watched.calls("fit"):
        if "ridgecv__alphas" in call.settings:
            return "Your pipeline scales all the training rows, and only then does `RidgeCV` start."
    return None


def validates_one_model(
    watched: Watched, X: Any, y: Any, X_test: Any, y_test: Any, lams: list[float]
) -> str | None:
    models = [call[0] for call in validations(watched)]
    alphas = [alpha_of(model.get_params()) for model in models]
    is_model_reused = len(set(map(id, models))) < len(models)
    if watched.error or not alphas or set(alphas) >= set(lams) or is_model_reused:
        return None
    tried = listed([written(alpha) for alpha in dict.fromkeys(alphas)])
    return f"Of the values {lams}, cross-validation saw λ = {tried}."


def not_the_lowest(
    watched: Watched, X: Any, y: Any, X_test: Any, y_test: Any, lams: list[float]
) -> str | None:
    calls = watched.calls("cross_val_score")
    chosen = watched.result[0]
    is_plain = all(call.arguments["scoring"] == "neg_mean_squared_error" for call in calls)
    # The values may have been tried in any order.
    errors = {alpha_of(call[0].get_params()): -np.mean(call.result) for call in calls}
    if len(calls) != len(lams) or set(errors) != set(lams) or not is_plain or chosen not in lams:
        return None
    errors = {lam: float(f"{errors[lam]:.3g}") for lam in lams}
    if errors[chosen] == min(errors.values()):
        return None
    found = listed([f"{error:g} for λ = {lam:g}" for lam, error in errors.items()])
    return f"The MSEs from `cross_val_score` have the means {found}. You return λ = {chosen:g}."


def scores_not_averaged(watched: Watched, *_: Any) -> str | None:
    scores = [call.result for call in watched.calls("cross_val_score")]
    if not scores or any(one is None for one in scores):
        return None
    count = len(scores[0])
    for call in watched.calls("argmin", "argmax"):
        is_all = len(scores) > 1 and np.array_equal(abs(np.ravel(call[0])), abs(np.ravel(scores)))
        if is_all and call.arguments["axis"] is None:
            return f"`{call.name}` was given {count} scores for each λ, where one is needed."
    if "truth value of an array" in str(watched.error) and not watched.calls(*AVERAGES):
        return f"Your code has {count} scores for each λ, and compares them where one is needed."
    return None


def refits_on_test_rows(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    fit = final_fit(watched)
    rows = rows_of(fit[0], np.r_[X, X_test]) if fit else None
    seen = sum(row >= len(X) for row in rows or ())
    return f"The final model was fitted to {counted(seen, 'test row')}." if seen else None


def refits_on_some_rows(watched: Watched, X: Any, *_: Any) -> str | None:
    fit = final_fit(watched)
    if not fit or watched.error or not rows_of(fit[0], X) or len(fit[0]) == len(X):
        return None
    return f"The last model was fitted to {len(fit[0])} of the {len(X)} training rows."


def refits_unscaled(watched: Watched, X: Any, *_: Any) -> str | None:
    fit = final_fit(watched)
    if fit and type(fit.owner).__name__ == "Ridge" and rows_of(fit[0], X):
        return "The final model is a plain `Ridge`, fitted to the features in their own units."
    return None


def refits_with_other_lambda(
    watched: Watched, X: Any, y: Any, X_test: Any, y_test: Any, lams: list[float]
) -> str | None:
    chosen = watched.result[0]
    if not final_fit(watched) or not validations(watched) or chosen not in lams:
        return None
    alphas = [alpha_of(call.settings) for call in watched.calls("fit")]
    if chosen in alphas:
        return None
    return (
        f"You return λ = {chosen:g}, but the final model was fitted with λ = {written(alphas[-1])}."
    )


def scales_test_rows(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    for call in watched.calls("fit", "fit_transform"):
        rows = rows_of(call[0], np.r_[X, X_test]) or []
        if not hasattr(call.owner, "predict") and any(row >= len(X) for row in rows):
            return "A scaler was fitted to test rows."
    return None


def never_tests(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    given = [call[1] for call in validations(watched)]
    given += [call[0] for call in watched.calls("predict", "score")]
    if watched.error or not given or any(len(rows) == len(X_test) for rows in given):
        return None
    return "No prediction was made for the test rows."


def draw_folds(watched: Watched, n: int, k: int) -> Grid:
    """Draws which rows each fold holds, and in how many folds each row is (Exercise 2.9a)."""
    folds = [[int(row) for row in fold] for fold in itertools.islice(watched.result, MOST_LINES)]
    lines = []
    words = []
    shown = range(max(n, *(row + 1 for fold in folds for row in fold if row < n + 3), 0))
    for number, fold in enumerate(folds, start=1):
        lines.append((f"fold {number}", "".join("●" if row in fold else "·" for row in shown)))
        words.append(f"Fold {number} holds the rows {fold}.")
    counts = [sum(fold.count(row) for fold in folds) for row in range(n)]
    lines.append(("all", "".join({0: "○", 1: "✓"}.get(count, "✗") for count in counts)))
    meanings = {
        "●": "in this fold",
        "✓": "in one fold",
        "✗": "used more than once",
        "○": "in no fold",
    }
    return Grid(lines, "row", meanings, f"Your folds for n = {n} and k = {k}. {' '.join(words)}")


def draw_rounds(watched: Watched, X: np.ndarray, *rest: Any) -> Grid:
    """Draws the rows that each round trained on and scored (Exercise 2.9b)."""
    symbols = {(True, False): "●", (False, True): "◆", (True, True): "✗", (False, False): "○"}
    lines = []
    words = []
    for one in rounds_of(watched, X, *rest)[:MOST_LINES]:
        marks = [symbols[row in one.trained, row in one.scored] for row in range(len(X))]
        lines.append((f"round {one.number}", "".join(marks)))
        words.append(
            f"Round {one.number} trained on the rows {one.trained} and scored {one.scored}."
        )
    meanings = {"●": "trained on", "◆": "scored", "✗": "trained on and scored", "○": "not used"}
    return Grid(lines, "row", meanings, " ".join(words))
