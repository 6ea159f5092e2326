"""Finds mistakes in the calls that an answer makes: which rows went where, with which settings.

An *observer* is a `Mistake`'s `seen` function. It gets the watched calls and the answer's
arguments, and returns a sentence on what it saw, or None. `call[0]` is a call's first argument.
The self-checks use these in the notebook, so they are public and hold no answer.
"""

import re
from typing import Any

import numpy as np

from course.exercises.watching import Call, Watched, rows_of
from course.exercises.wording import written

FITS = ("fit", "fit_polynomial", "polyfit")
INVERTS = ("solve", "inv", "pinv")


def set_of(rows: Any, train: np.ndarray, test: np.ndarray) -> str | None:
    """Says whether these are the "training" rows, the "test" rows, "both", "some" or None."""
    if np.shape(rows) == train.shape and np.array_equal(rows, train):
        return "training"
    if np.shape(rows) == test.shape and np.array_equal(rows, test):
        return "test"
    if rows_of(rows, np.concatenate([train, test])) is None or not np.size(rows):
        return None
    return "both" if len(rows) == len(train) + len(test) else "some"


def fit_on(watched: Watched, which: str | None, train: Any, test: Any) -> Call | None:
    """Returns the first fit of a model whose features are that set."""
    for call in watched.calls(*FITS):
        is_model = call.owner is None or hasattr(call.owner, "predict")
        if is_model and set_of(call[0], train, test) == which:
            return call
    return None


def fitted_on_test(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> str | None:
    """Reports a model that was fitted to the test rows."""
    call = fit_on(watched, "test", x, x_test)
    if call is None:
        return None
    return f"`{call.name}` was given the {len(x_test)} test rows."


def fitted_on_both(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> str | None:
    """Reports a model that was fitted to the training and the test rows together."""
    call = fit_on(watched, "both", x, x_test)
    if call is None:
        return None
    return f"`{call.name}` was given all {len(call[0])} rows, training and test together."


def fitted_on_some(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> str | None:
    """Reports a model that was fitted to some other choice of the rows."""
    call = fit_on(watched, "some", x, x_test)
    if call is None:
        return None
    return f"`{call.name}` was given {len(call[0])} rows, which are not the training set."


def sets_mixed(watched: Watched, x: Any, y: Any, x_test: Any, y_test: Any, *_: Any) -> str | None:
    """Reports a call that got one set's features with the other set's targets."""
    for call in watched.calls(*FITS, "score"):
        features = set_of(call[0], x, x_test)
        targets = set_of(call[1], y, y_test)
        if {features, targets} == {"training", "test"}:
            return f"`{call.name}` was given the {features} features with the {targets} targets."
    return None


def targets_first(
    watched: Watched, x: Any, y: Any, x_test: Any, y_test: Any, *_: Any
) -> str | None:
    """Reports a call that got the targets where the features belong."""
    for call in watched.calls(*FITS, "score", "predict"):
        if set_of(call[0], y, y_test) in ("training", "test"):
            return f"`{call.name}` was given the targets, in the place of the features."
    for call in watched.calls("predict_polynomial"):
        if set_of(call[1], y, y_test) in ("training", "test"):
            return "`predict_polynomial` was asked to predict at the y values."
    return None


def features_twice(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> str | None:
    """Reports a call that got features where the targets belong."""
    for call in watched.calls(*FITS, "score"):
        if set_of(call[0], x, x_test) and set_of(call[1], x, x_test) in ("training", "test"):
            return f"`{call.name}` was given features as its second argument too."
    return None


def sets_never_predicted(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> set[str]:
    """Returns the sets for which no prediction was made. It is empty unless that is certain."""
    inputs = [call[0] for call in watched.calls("score", "predict")]
    inputs += [call[1] for call in watched.calls("predict_polynomial", "polyval")]
    predicted = {set_of(rows, x, x_test) for rows in inputs}
    both_sets = {"training", "test"}
    if watched.error or not predicted or not predicted <= both_sets:
        return set()
    # Unless two numbers came back, none of them can stand in the place of another.
    if np.shape(watched.result) != (2,) or not all(map(np.isscalar, watched.result)):
        return set()
    if not all(watched.result):  # a 0 only holds the place
        return set()
    return both_sets - predicted


def test_set_unused(watched: Watched, *data: Any) -> str | None:
    """Reports that no prediction was made for the test rows."""
    unused = "test" in sets_never_predicted(watched, *data)
    return "No prediction was made for the test rows." if unused else None


def training_set_unused(watched: Watched, *data: Any) -> str | None:
    """Reports that no prediction was made for the training rows."""
    unused = "training" in sets_never_predicted(watched, *data)
    return "No prediction was made for the training rows." if unused else None


def other_strength(watched: Watched, *_: Any) -> str | None:
    """Reports a fitted model whose penalty is strong enough to matter."""
    for call in watched.calls("fit"):
        if 0 < call.settings.get("C", 0) < 1e4 and call.settings.get("penalty", "l2") is not None:
            return f"The model that was fitted has C = {call.settings['C']:g}."
    return None


def other_model(watched: Watched, *_: Any) -> str | None:
    """Reports a fitted model that is not a logistic regression."""
    for call in watched.calls("fit"):
        kind = type(call.owner).__name__
        if hasattr(call.owner, "predict") and kind not in ("LogisticRegression", "Pipeline"):
            return f"The model that was fitted is a `{kind}`."
    return None


def other_degree(
    watched: Watched, x: Any, y: Any, x_test: Any, y_test: Any, degree: int
) -> str | None:
    """Reports a polynomial of another degree than the one that was asked for."""
    for call in watched.calls("fit_polynomial", "polyfit"):
        if np.ndim(call[2]) == 0 and call[2] != degree:
            used = written(call[2])
            return f"A polynomial of degree {used} was fitted, when degree {degree} was asked for."
    return None


def degree_not_last(watched: Watched, *_: Any) -> str | None:
    """Reports a fit that got an array where the degree belongs."""
    for call in watched.calls("fit_polynomial", "polyfit"):
        if np.ndim(call[2]) and 0 in (np.ndim(call[0]), np.ndim(call[1])):
            return f"`{call.name}` was given an array in the place of the degree."
    return None


def weights_second(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> str | None:
    """Reports a prediction that got the x values where the weights belong."""
    for call in watched.calls("predict_polynomial"):
        if set_of(call[0], x, x_test) in ("training", "test"):
            return "`predict_polynomial` was given the x values in the place of the weights."
    return None


def weights_backwards(watched: Watched, *_: Any) -> str | None:
    """Reports weights that went to a function which expects them in the opposite order."""
    for fit, predict in [("polyfit", "predict_polynomial"), ("fit_polynomial", "polyval")]:
        passed_on = [call[0] for call in watched.calls(predict)]
        for call in watched.calls(fit):
            is_passed_on = any(np.array_equal(weights, call.result) for weights in passed_on)
            if np.size(call.result) > 1 and is_passed_on:
                return f"The weights from `{fit}` went to `{predict}` as they are."
    return None


def sides_exchanged(watched: Watched, *_: Any) -> str | None:
    """Reports a call of `solve` with the vector before the matrix."""
    for call in watched.calls("solve"):
        if np.ndim(call[0]) == 1 and np.ndim(call[1]) == 2:
            return "`solve` was given a vector first and a matrix second."
    return None


def identity_from_array(watched: Watched, *_: Any) -> str | None:
    """Reports an identity matrix whose size was not given as one number."""
    for call in watched.calls("eye", "identity"):
        if np.ndim(call[0]):
            given = "a tuple" if isinstance(call[0], tuple) else "a whole array"
            return f"`{call.name}` was given {given}, where it takes one number."
    return None


def mismatched_size(watched: Watched, X: np.ndarray) -> int | None:
    """Returns the size of a square matrix that could not be added to one the size of XᵀX."""
    found = re.search(
        r"broadcast together with shapes \((\d+),\1\) \((\d+),\2\)", str(watched.error)
    )
    if not found:
        return None
    sizes = {int(size) for size in found.groups()}
    if X.shape[1] not in sizes:
        return None
    return min(sizes - {X.shape[1]})


def has_right_identity(watched: Watched, X: np.ndarray) -> bool:
    """Says whether an identity matrix was made with a row for each column of X."""
    return any(call[0] == X.shape[1] for call in watched.calls("eye", "identity"))


def rows_for_columns(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    """Reports a right identity matrix that is added to a matrix the size of XXᵀ."""
    if has_right_identity(watched, X) and mismatched_size(watched, X) == len(X):
        return f"Your identity matrix is added to a {len(X)} by {len(X)} matrix."
    return None


def penalty_size(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    """Reports a matrix of the wrong size, when no identity matrix has the right one."""
    size = mismatched_size(watched, X)
    if size is None or has_right_identity(watched, X):
        return None
    return f"One of your matrices is {size} by {size}, and X has {X.shape[1]} columns."


def inverted_matrix(watched: Watched, size: int) -> np.ndarray | None:
    """Returns the first matrix of this size that was inverted or solved with."""
    for call in watched.calls(*INVERTS):
        matrix = np.asarray(call[0])
        if matrix.shape == (size, size):
            return matrix
    return None


def added_to_gram(watched: Watched, X: np.ndarray) -> np.ndarray | None:
    """Returns by how much the matrix that was inverted differs from XᵀX."""
    matrix = inverted_matrix(watched, X.shape[1])
    return None if matrix is None else (matrix - X.T @ X).round(9)


def added_diagonal(watched: Watched, X: np.ndarray) -> np.ndarray | None:
    """Returns what was added to the diagonal of XᵀX, if something was, and only there."""
    added = added_to_gram(watched, X)
    if added is None or not added.any() or (added != np.diag(added.diagonal())).any():
        return None
    return added.diagonal() + 0.0  # adding 0 turns -0.0 into 0.0


def nothing_added(watched: Watched, X: np.ndarray, y: Any, lam: float) -> str | None:
    """Reports that the matrix which is inverted is XᵀX alone."""
    added = added_to_gram(watched, X)
    if added is None or added.any():
        return None
    first, *others = watched.calls(*INVERTS)
    if others or lam < 0.01:  # λ may come in at a later step, or be too small to show
        return None
    return f"The matrix that reaches `{first.name}` is XᵀX, with no λ in it."


def added_everywhere(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    """Reports one number that was added to entries of XᵀX off its diagonal."""
    added = added_to_gram(watched, X)
    if added is None or len(added) < 2:
        return None
    top_right = added[0, -1]
    numbers_added = set(added.flat) - {0}
    if not top_right or len(numbers_added) > 1:
        return None
    return f"Your matrix differs from XᵀX by {top_right:g} in entries off the diagonal."


def other_strength_added(watched: Watched, X: np.ndarray, y: Any, lam: float) -> str | None:
    """Reports another number than λ that was added to the diagonal of XᵀX."""
    diagonal = added_diagonal(watched, X)
    if diagonal is None or np.allclose(diagonal[diagonal != 0], lam):
        return None
    return f"With λ = {lam:g}, your matrix adds {written(diagonal)} to the diagonal of XᵀX."


def first_spared(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    """Reports a penalty that leaves out the first weight."""
    diagonal = added_diagonal(watched, X)
    if diagonal is None or diagonal[0]:
        return None
    return "Your matrix adds nothing to the first entry of the diagonal."


def first_not_spared(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    """Reports a penalty on every weight, and so on the intercept too."""
    diagonal = added_diagonal(watched, X)
    if diagonal is None or not diagonal.all():
        return None
    return f"Your matrix adds {written(diagonal)} to the diagonal of XᵀX."


def slope_spared(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    """Reports a penalty that leaves out a weight other than the first."""
    diagonal = added_diagonal(watched, X)
    if diagonal is None or diagonal[1:].all():
        return None
    return f"Your matrix adds {written(diagonal)} to the diagonal of XᵀX."


def column_added(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    """Reports a matrix that was made from X with one more column of ones, first or last."""
    matrix = inverted_matrix(watched, X.shape[1] + 1)
    if matrix is None:
        return None
    sums = X.sum(axis=0)  # a column of ones, times each column of X
    if not (np.allclose(matrix[0, 1:], sums) or np.allclose(matrix[-1, :-1], sums)):
        return None
    return f"Your matrix is for {len(matrix)} weights, and X has {X.shape[1]} columns."


def targets_alone(watched: Watched, X: np.ndarray, y: np.ndarray, *_: Any) -> str | None:
    """Reports a call of `solve` whose right-hand side is y itself."""
    for call in watched.calls("solve"):
        if np.array_equal(call[1], y) and len(call[0]) == X.shape[1] != len(y):
            return "The right-hand side that reaches `solve` is y itself."
    return None


def legend_given_strings(watched: Watched, *_: Any) -> str | None:
    """Reports a legend that was given its names as separate arguments."""
    for call in watched.calls("legend"):
        if len(call.more) > 1 and all(isinstance(value, str) for value in call.more):
            return f"`legend` was given {len(call.more)} separate strings."
    return None
