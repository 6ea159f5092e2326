"""Finds mistakes in the calls that an answer makes, such as which rows each round trained on.

An *observer* is a `Mistake`'s `seen` function. It gets the watched calls and the answer's
arguments, and returns a sentence on what it saw, or None. `call[0]` is a call's first argument.
The self-checks use these in the notebook, so they are public and hold no answer.
"""

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course.exercises.watching import Call, Grid, Watched, rows_of
from course.exercises.wording import counted, listed, written

MOST_LINES_DRAWN = 12
STATISTICS = ["mean", "std", "var", "_mean", "_std", "_var"]  # the last three are arrays' methods
AVERAGES = ["mean", "average", "median", "sum", "_mean", "_sum"]


@dataclass
class Round:
    """Records one fit in Exercise 2.9b, by its row numbers."""

    number: int
    trained: list[int]
    scored: list[int] = field(default_factory=list)
    fold: list[int] = field(default_factory=list)  # the given fold that it stands for, sorted

    @property
    def trained_and_scored(self) -> set[int]:
        """Returns the rows that the model was both fitted to and scored on."""
        return set(self.trained) & set(self.scored)

    @property
    def trained_on_fold(self) -> bool:
        """Says whether the model was fitted to just the rows that it should have left out."""
        return sorted(self.trained) == self.fold


def rounds_of(watched: Watched, X: np.ndarray, y: Any, lam: float, folds: list) -> list[Round]:
    """Returns the rounds, or none unless every model was given rows of X as they are."""
    rounds: list[Round] = []
    for call in watched.calls("fit", "predict", "score"):
        rows = rows_of(call[0], X)
        if rows is None:
            return []
        if call.name == "fit":
            rounds.append(Round(number=len(rounds) + 1, trained=rows))
        elif rounds:
            rounds[-1].scored += rows
    given = [sorted(fold.tolist()) for fold in folds]
    scored = [sorted(round_.scored) for round_ in rounds]
    takes_every_fold = sorted(scored) == sorted(given)
    for round_, fold in zip(rounds, given, strict=False):
        # An answer may take the folds in another order, or skip some.
        takes_some_folds = len(rounds) < len(given) and sorted(round_.scored) in given
        if takes_every_fold or takes_some_folds:
            round_.fold = sorted(round_.scored)
        else:
            round_.fold = fold
    return rounds


def trains_on_scored_rows(watched: Watched, *data: Any) -> str | None:
    """Reports a model that was scored on rows that it had trained on."""
    for round_ in rounds_of(watched, *data):
        if shared := round_.trained_and_scored:
            return f"A model was scored on {counted(len(shared), 'row')} that it had trained on."
    return None


def trains_on_the_fold(watched: Watched, *data: Any) -> str | None:
    """Reports a round that trained on its fold, and not on the other rows."""
    for round_ in rounds_of(watched, *data):
        if round_.trained_on_fold:
            return f"Round {round_.number} trained on just the rows of its own fold."
    return None


def trains_on_other_rows(watched: Watched, X: np.ndarray, *rest: Any) -> str | None:
    """Reports a round whose training rows are not just those outside its fold."""
    for round_ in rounds_of(watched, X, *rest):
        outside = [row for row in range(len(X)) if row not in round_.fold]
        if round_.trained_and_scored or round_.trained_on_fold:  # other observers report these
            continue
        if not round_.fold or sorted(round_.trained) == outside:
            continue
        if len(round_.trained) != len(outside):
            trained = f"Round {round_.number} trained on {counted(len(round_.trained), 'row')}"
            return f"{trained}, and there are {len(outside)} outside its fold."
        if sorted(round_.scored) in ([], round_.fold):
            trained = f"Round {round_.number} trained on the rows {round_.trained}"
            return f"{trained}, and its fold is {round_.fold}."
    return None


def scores_other_rows(watched: Watched, *data: Any) -> str | None:
    """Reports a round that scored other rows than those of its fold."""
    for round_ in rounds_of(watched, *data):
        if round_.trained_and_scored or round_.trained_on_fold:  # other observers report these
            continue
        if round_.scored and round_.fold and sorted(set(round_.scored)) != round_.fold:
            scored = f"Round {round_.number} scored the rows {round_.scored}"
            return f"{scored}, and its fold is {round_.fold}."
    return None


def other_number_of_rounds(watched: Watched, X: Any, y: Any, lam: Any, folds: list) -> str | None:
    """Reports more or fewer fits than there are folds."""
    rounds = rounds_of(watched, X, y, lam, folds)
    if not rounds or watched.error or len(rounds) == len(folds):
        return None
    return f"Your code fitted {counted(len(rounds), 'model')} for {len(folds)} folds."


def other_alpha(watched: Watched, X: Any, y: Any, lam: float, folds: Any) -> str | None:
    """Reports a `Ridge` whose alpha is not the given λ."""
    for call in watched.calls("fit"):
        if type(call.owner).__name__ == "Ridge" and call.settings["alpha"] != lam:
            alpha = written(call.settings["alpha"])
            return f"With λ = {lam:g}, a model was fitted with alpha = {alpha}."
    return None


def no_intercept(watched: Watched, *_: Any) -> str | None:
    """Reports a model that was fitted without an intercept."""
    for call in watched.calls("fit"):
        if call.settings.get("fit_intercept") is False:
            return "A model was fitted with `fit_intercept` switched off."
    return None


def other_model(watched: Watched, *_: Any) -> str | None:
    """Reports a fitted model that is not a `Ridge`."""
    for call in watched.calls("fit"):
        kind = type(call.owner).__name__
        if hasattr(call.owner, "predict") and kind not in ("Ridge", "Pipeline"):
            return f"The model that was fitted is a `{kind}`."
    return None


def table_flattened(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    """Reports a call of `delete` that did not take rows out of X."""
    for call in watched.calls("delete"):
        if np.ndim(call[0]) == 2 and call.arguments["axis"] is None:
            return "`delete` was given no axis, so it flattened X into one row of numbers."
        if np.ndim(call[0]) == 2 and call.arguments["axis"] in (1, -1):
            return "`delete` was told to take columns out of X."
    return None


def position_returned(watched: Watched, *_: Any) -> str | None:
    """Reports a result that looks like a position in an array."""
    if isinstance(watched.result, np.integer) and watched.result > 1:
        return f"You return the whole number {watched.result}."
    return None


def statistics_of(watched: Watched, table: np.ndarray) -> list[Call]:
    """Returns the means and spreads that were taken of this very table."""
    calls = watched.calls(*STATISTICS)
    return [call for call in calls if np.array_equal(call[0], table)]


def along_rows(watched: Watched, table: np.ndarray, *_: Any) -> str | None:
    """Reports a mean or a spread that was not taken down each column."""
    for call in statistics_of(watched, table):
        name = call.name.lstrip("_")
        if call.arguments["axis"] in (1, -1):
            return f"`{name}` was taken along each row."
        if call.arguments["axis"] is None:
            return f"`{name}` was taken of the whole table at once."
    return None


def statistic_of_test_set(watched: Watched, X_train: Any, X_test: np.ndarray) -> str | None:
    """Reports a mean or a spread that was taken of the test set."""
    for call in statistics_of(watched, X_test):
        return f"`{call.name.lstrip('_')}` was taken of the test set."
    return None


def other_count(watched: Watched, *_: Any) -> str | None:
    """Reports a spread that divides by n - 1."""
    for call in watched.calls(*STATISTICS):
        if call.arguments.get("ddof") == 1:
            return f"`{call.name.lstrip('_')}` divided by one less than the count."
    return None


def model_scores_itself(watched: Watched, *_: Any) -> str | None:
    """Reports a result that comes from a model's `score` method, which gives R²."""
    scores = [call.result for call in watched.calls("score")]
    if not scores:
        return None
    returned = np.ravel(watched.result)[-1:]
    last_or_mean = np.array([scores[-1], np.mean(scores)])
    if np.isclose(abs(returned), abs(last_or_mean)).any():
        return "Your number comes from the model's own `score` method."
    return None


def root_taken(watched: Watched, X: Any, y: Any, X_test: Any, y_test: Any, *_: Any) -> str | None:
    """Reports a test error that is the square root of the MSE."""
    predictions = watched.calls("predict")[-1].result
    root_of_mse = np.linalg.norm(predictions - y_test) / len(y_test) ** 0.5
    if np.isclose(watched.result[1], root_of_mse):
        return "Your second number is the square root of your final model's test MSE."
    return None


def max_given_an_axis(watched: Watched, *_: Any) -> str | None:
    """Reports a call such as `np.max(z, 0)`, whose second argument is taken for an axis."""
    for call in watched.calls("max", "amax", "min", "amin"):
        if call.arguments.get("axis") is not None and np.ndim(call[0]) < 2:
            return f"NumPy's `{call.name}` took {written(call[1])} for an axis."
    return None


def scaler_fitted(watched: Watched, *_: Any) -> str | None:
    """Reports that a scaler was fitted."""
    for call in watched.calls("fit"):
        if "Scaler" in repr(call.owner):
            return "Your code fits a scaler."
    return None


def cross_validations(watched: Watched) -> list[Call]:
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


def count_test_rows(rows: Any, X: np.ndarray, X_test: np.ndarray) -> int:
    """Returns how many of these rows are test rows. It is 0 if some row is in neither set."""
    positions = rows_of(rows, np.r_[X, X_test]) or []
    return len([position for position in positions if position >= len(X)])


def validates_on_test_rows(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    """Reports test rows that were given to cross-validation."""
    for call in cross_validations(watched):
        if count := count_test_rows(call[1], X, X_test):
            return f"`{call.name}` was given {counted(count, 'test row')}."
    return None


def tests_every_model(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    """Reports that the test rows were predicted again and again, with no cross-validation."""
    tests = [call for call in watched.calls("predict", "score") if rows_of(call[0], X_test)]
    if len(tests) < 3 or cross_validations(watched):
        return None
    return f"The test rows were predicted {len(tests)} times."


def no_validation(watched: Watched, X: Any, *_: Any) -> str | None:
    """Reports models that were compared on the rows that they had been fitted to."""
    fits = watched.calls("fit")
    used = [call for call in watched.calls("predict", "score") if rows_of(call[0], X)]
    if cross_validations(watched) or len(used) < 2:
        return None
    for call in fits:
        if len(call[0]) != len(X) or alpha_of(call.settings) is None:
            return None
    return "Each model was scored on the very rows that it had been fitted to."


def default_scoring(watched: Watched, *_: Any) -> str | None:
    """Reports cross-validation that scores by R²."""
    for call in cross_validations(watched):
        if call.arguments["scoring"] in (None, "r2"):
            return f"`{call.name}` was left to score by R², for which higher is better."
    return None


def other_scoring(watched: Watched, *_: Any) -> str | None:
    """Reports cross-validation that scores by neither R² nor the MSE."""
    for call in cross_validations(watched):
        scoring = call.arguments["scoring"]
        if isinstance(scoring, str) and scoring not in ("r2", "neg_mean_squared_error"):
            return f"`{call.name}` was asked to score by {scoring!r}."
    return None


def validates_unscaled(watched: Watched, X: Any, *_: Any) -> str | None:
    """Reports that λ was chosen on features in their own units."""
    for call in cross_validations(watched):
        if type(call[0]).__name__ == "Ridge" and rows_of(call[1], X):
            return f"`{call.name}` was given a plain `Ridge`, and the features in their own units."
    fits = [call for call in watched.calls("fit") if rows_of(call[0], X)]
    for call in fits:
        if type(call.owner).__name__ == "RidgeCV":
            return "`RidgeCV` was given the features in their own units."
    on_some_rows = [call for call in fits if len(call[0]) < len(X)]
    plain_ridges = [call for call in on_some_rows if type(call.owner).__name__ == "Ridge"]
    if len(plain_ridges) > 1:
        return "Your rounds fit a plain `Ridge` to the features in their own units."
    return None


def validates_prescaled(watched: Watched, X: Any, *_: Any) -> str | None:
    """Reports features that were scaled once, before cross-validation."""
    for call in cross_validations(watched):
        is_scaled = np.allclose(np.std(call[1], axis=0), 1, atol=0.3)
        if is_scaled:
            return f"`{call.name}` was given features that had been standardized already."
    for call in watched.calls("fit"):
        if "ridgecv__alphas" in call.settings:
            return "Your pipeline scales all the training rows, and only then does `RidgeCV` start."
    return None


def two_folds(watched: Watched, *_: Any) -> str | None:
    """Reports cross-validation on only two folds."""
    for call in watched.calls("cross_val_score"):
        if call.result is not None and len(call.result) == 2:
            return "`cross_val_score` cut the training set into two folds."
    return None


def validates_one_model(
    watched: Watched, X: Any, y: Any, X_test: Any, y_test: Any, lams: list[float]
) -> str | None:
    """Reports that cross-validation did not see every λ."""
    models = [call[0] for call in cross_validations(watched)]
    alphas = [alpha_of(model.get_params()) for model in models]
    # A model that is changed and used again shows only its last λ.
    is_model_reused = len(set(map(id, models))) < len(models)
    if watched.error or not alphas or set(alphas) >= set(lams) or is_model_reused:
        return None
    tried = listed([written(alpha) for alpha in dict.fromkeys(alphas)])
    return f"Of the values {lams}, cross-validation saw λ = {tried}."


def not_the_lowest(
    watched: Watched, X: Any, y: Any, X_test: Any, y_test: Any, lams: list[float]
) -> str | None:
    """Reports a returned λ whose cross-validation error was not the lowest."""
    calls = watched.calls("cross_val_score")
    chosen = watched.result[0]
    scores_by_mse = all(call.arguments["scoring"] == "neg_mean_squared_error" for call in calls)
    # The values may have been tried in any order.
    errors = {alpha_of(call[0].get_params()): -np.mean(call.result) for call in calls}
    if (
        len(calls) != len(lams)
        or set(errors) != set(lams)
        or not scores_by_mse
        or chosen not in lams
    ):
        return None
    errors = {lam: float(f"{errors[lam]:.3g}") for lam in lams}  # as the message shows them
    if errors[chosen] == min(errors.values()):
        return None
    found = listed([f"{error:g} for λ = {lam:g}" for lam, error in errors.items()])
    return f"The MSEs from `cross_val_score` have the means {found}. You return λ = {chosen:g}."


def scores_not_averaged(watched: Watched, *_: Any) -> str | None:
    """Reports that the folds' scores were compared, where their mean is needed."""
    scores = [call.result for call in watched.calls("cross_val_score")]
    if not scores or any(result is None for result in scores):
        return None
    count = len(scores[0])
    for call in watched.calls("argmin", "argmax"):
        if len(scores) < 2:
            break
        has_every_score = np.array_equal(abs(np.ravel(call[0])), abs(np.ravel(scores)))
        if has_every_score and call.arguments["axis"] is None:
            return f"`{call.name}` was given {count} scores for each λ, where one is needed."
    if "truth value of an array" in str(watched.error) and not watched.calls(*AVERAGES):
        return f"Your code has {count} scores for each λ, and compares them where one is needed."
    return None


def refits_on_test_rows(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    """Reports a final model that was fitted to test rows."""
    fit = final_fit(watched)
    if fit and (count := count_test_rows(fit[0], X, X_test)):
        return f"The final model was fitted to {counted(count, 'test row')}."
    return None


def refits_on_some_rows(watched: Watched, X: Any, *_: Any) -> str | None:
    """Reports a final model that was fitted to only some of the training rows."""
    fit = final_fit(watched)
    if not fit or watched.error or not rows_of(fit[0], X) or len(fit[0]) == len(X):
        return None
    return f"The last model was fitted to {len(fit[0])} of the {len(X)} training rows."


def refits_unscaled(watched: Watched, X: Any, *_: Any) -> str | None:
    """Reports a final model that was fitted without scaling."""
    fit = final_fit(watched)
    if fit and type(fit.owner).__name__ == "Ridge" and rows_of(fit[0], X):
        return "The final model is a plain `Ridge`, fitted to the features in their own units."
    return None


def refits_with_other_lambda(
    watched: Watched, X: Any, y: Any, X_test: Any, y_test: Any, lams: list[float]
) -> str | None:
    """Reports that no model was fitted with the λ that is returned."""
    chosen = watched.result[0]
    if not final_fit(watched) or not cross_validations(watched) or chosen not in lams:
        return None
    alphas = [alpha_of(call.settings) for call in watched.calls("fit")]
    if chosen in alphas:
        return None
    return (
        f"You return λ = {chosen:g}, but the final model was fitted with λ = {written(alphas[-1])}."
    )


def scales_test_rows(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    """Reports a scaler that was fitted to test rows."""
    for call in watched.calls("fit", "fit_transform"):
        if not hasattr(call.owner, "predict") and count_test_rows(call[0], X, X_test):
            return "A scaler was fitted to test rows."
    return None


def never_tests(watched: Watched, X: Any, y: Any, X_test: Any, *_: Any) -> str | None:
    """Reports that no prediction was made for the test rows."""
    given = [call[1] for call in cross_validations(watched)]
    given += [call[0] for call in watched.calls("predict", "score")]
    if watched.error or not given or any(len(rows) == len(X_test) for rows in given):
        return None
    return "No prediction was made for the test rows."


def draw_folds(watched: Watched, n: int, k: int) -> Grid:
    """Draws which rows each fold holds, and in how many folds each row is (Exercise 2.9a)."""
    folds = []
    for fold in itertools.islice(watched.result, MOST_LINES_DRAWN):
        folds.append([int(row) for row in fold])
    used_rows = list(itertools.chain(*folds))
    # A row just past the end is drawn too, so that being off by one shows.
    near_rows = [row for row in used_rows if row < n + 3]
    last_row = max([n - 1, *near_rows])

    lines = []
    sentences = [f"Your folds for n = {n} and k = {k}."]
    for number, rows in enumerate(folds, start=1):
        marks = ["●" if row in rows else "·" for row in range(last_row + 1)]
        lines.append((f"fold {number}", "".join(marks)))
        sentences.append(f"Fold {number} holds the rows {rows}.")
    mark_for_count = {0: "○", 1: "✓"}
    marks = [mark_for_count.get(used_rows.count(row), "✗") for row in range(n)]
    lines.append(("all", "".join(marks)))
    meanings = {
        "●": "in this fold",
        "✓": "in one fold",
        "✗": "used more than once",
        "○": "in no fold",
    }
    return Grid(lines, "row", meanings, " ".join(sentences))


def draw_rounds(watched: Watched, X: np.ndarray, *rest: Any) -> Grid:
    """Draws the rows that each round trained on and scored (Exercise 2.9b)."""
    # These go by whether the round trained on a row, and whether it scored it.
    symbols = {(True, False): "●", (False, True): "◆", (True, True): "✗", (False, False): "○"}
    lines = []
    sentences = []
    for round_ in rounds_of(watched, X, *rest)[:MOST_LINES_DRAWN]:
        marks = [symbols[row in round_.trained, row in round_.scored] for row in range(len(X))]
        lines.append((f"round {round_.number}", "".join(marks)))
        trained = f"Round {round_.number} trained on the rows {round_.trained}"
        sentences.append(f"{trained} and scored {round_.scored}.")
    meanings = {"●": "trained on", "◆": "scored", "✗": "trained on and scored", "○": "not used"}
    return Grid(lines, "row", meanings, " ".join(sentences))
