"""What the calls that an answer makes can show: which rows went where, and with which settings.

The self-checks use these in the notebook, so they are public and hold no answer. Each gives a
sentence on what it saw, or None.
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
    call = fit_on(watched, "test", x, x_test)
    if call is None:
        return None
    return f"`{call.name}` was given the {len(x_test)} test rows."


def fitted_on_both(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> str | None:
    call = fit_on(watched, "both", x, x_test)
    if call is None:
        return None
    return f"`{call.name}` was given all {len(call[0])} rows, training and test together."


def fitted_on_some(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> str | None:
    call = fit_on(watched, "some", x, x_test)
    if call is None:
        return None
    return f"`{call.name}` was given {len(call[0])} rows, which are not the training set."


def sets_mixed(watched: Watched, x: Any, y: Any, x_test: Any, y_test: Any, *_: Any) -> str | None:
    for call in watched.calls(*FITS, "score"):
        features = set_of(call[0], x, x_test)
        targets = set_of(call[1], y, y_test)
        if {features, targets} == {"training", "test"}:
            return f"`{call.name}` was given the {features} features with the {targets} targets."
    return None


def targets_first(
    watched: Watched, x: Any, y: Any, x_test: Any, y_test: Any, *_: Any
) -> str | None:
    for call in watched.calls(*FITS, "score", "predict"):
        if set_of(call[0], y, y_test) in ("training", "test"):
            return f"`{call.name}` was given the targets, in the place of the features."
    for call in watched.calls("predict_polynomial"):
        if set_of(call[1], y, y_test) in ("training", "test"):
            return "`predict_polynomial` was asked to predict at the y values."
    return None


def features_twice(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> str | None:
    for call in watched.calls(*FITS, "score"):
        if set_of(call[0], x, x_test) and set_of(call[1], x, x_test) in ("training", "test"):
            return f"`{call.name}` was given features as its second argument too."
    return None


def never_used(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> set[str]:
    """Returns the sets on which a model that was used at all made no prediction."""
    used = [call[0] for call in watched.calls("score", "predict")]
    used += [call[1] for call in watched.calls("predict_polynomial", "polyval")]
    sets = {set_of(rows, x, x_test) for rows in used}
    is_plain = sets and sets <= {"training", "test"} and not watched.error
    # Unless two numbers came back, none of them can stand in the place of another.
    is_pair = np.shape(watched.result) == (2,) and all(map(np.isscalar, watched.result))
    is_pair = is_pair and all(watched.result)  # a 0 only holds the place
    return {"training", "test"} - set(map(str, sets)) if is_plain and is_pair else set()


def test_set_unused(watched: Watched, *data: Any) -> str | None:
    unused = "test" in never_used(watched, *data)
    return "No prediction was made for the test rows." if unused else None


def training_set_unused(watched: Watched, *data: Any) -> str | None:
    unused = "training" in never_used(watched, *data)
    return "No prediction was made for the training rows." if unused else None


def other_strength(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("fit"):
        if 0 < call.settings.get("C", 0) < 1e4 and call.settings.get("penalty", "l2") is not None:
            return f"The model that was fitted has C = {call.settings['C']:g}."
    return None


def other_model(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("fit"):
        kind = type(call.owner).__name__
        if hasattr(call.owner, "predict") and kind not in ("LogisticRegression", "Pipeline"):
            return f"The model that was fitted is a `{kind}`."
    return None


def other_degree(
    watched: Watched, x: Any, y: Any, x_test: Any, y_test: Any, degree: int
) -> str | None:
    for call in watched.calls("fit_polynomial", "polyfit"):
        if np.ndim(call[2]) == 0 and call[2] != degree:
            used = written(call[2])
            return f"A polynomial of degree {used} was fitted, when degree {degree} was asked for."
    return None


def degree_not_last(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("fit_polynomial", "polyfit"):
        if np.ndim(call[2]) and 0 in (np.ndim(call[0]), np.ndim(call[1])):
            return f"`{call.name}` was given an array in the place of the degree."
    return None


def weights_second(watched: Watched, x: Any, y: Any, x_test: Any, *_: Any) -> str | None:
    for call in watched.calls("predict_polynomial"):
        if set_of(call[0], x, x_test) in ("training", "test"):
            return "`predict_polynomial` was given the x values in the place of the weights."
    return None


def weights_backwards(watched: Watched, *_: Any) -> str | None:
    for fit, predict in [("polyfit", "predict_polynomial"), ("fit_polynomial", "polyval")]:
        for w in (call.result for call in watched.calls(fit)):
            if np.size(w) > 1 and any(np.array_equal(c[0], w) for c in watched.calls(predict)):
                return f"The weights from `{fit}` went to `{predict}` as they are."
    return None


def sides_exchanged(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("solve"):
        if np.ndim(call[0]) == 1 and np.ndim(call[1]) == 2:
            return "`solve` was given a vector first and a matrix second."
    return None


def identity_from_array(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("eye", "identity"):
        if np.ndim(call[0]):
            given = "a tuple" if isinstance(call[0], tuple) else "a whole array"
            return f"`{call.name}` was given {given}, where it takes one number."
    return None


def squares_added(watched: Watched, X: np.ndarray) -> int | None:
    """Returns the size of a square matrix that could not be added to one the size of XᵀX."""
    found = re.search(
        r"broadcast together with shapes \((\d+),\1\) \((\d+),\2\)", str(watched.error)
    )
    sizes = {int(size) for size in found.groups()} if found else set()
    return min(sizes - {X.shape[1]}) if X.shape[1] in sizes else None


def rows_for_columns(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    has_identity = any(call[0] == X.shape[1] for call in watched.calls("eye", "identity"))
    if has_identity and squares_added(watched, X) == len(X):
        return f"Your identity matrix is added to a {len(X)} by {len(X)} matrix."
    return None


def penalty_size(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    size = squares_added(watched, X)
    if size is None or any(call[0] == X.shape[1] for call in watched.calls("eye", "identity")):
        return None
    return f"One of your matrices is {size} by {size}, and X has {X.shape[1]} columns."


def matrix_in(watched: Watched, size: int) -> np.ndarray | None:
    """Returns the first matrix of this size that was inverted or solved with."""
    matrices = [np.asarray(call[0]) for call in watched.calls(*INVERTS)]
    return next((matrix for matrix in matrices if matrix.shape == (size, size)), None)


def added_to_gram(watched: Watched, X: np.ndarray) -> np.ndarray | None:
    """Returns by how much that matrix differs from the one in `least_squares`."""
    matrix = matrix_in(watched, X.shape[1])
    return None if matrix is None else (matrix - X.T @ X).round(9)


def added_diagonal(watched: Watched, X: np.ndarray) -> np.ndarray | None:
    """Returns the diagonal of that difference, if there is nothing off it and something on it."""
    added = added_to_gram(watched, X)
    if added is None or not added.any() or (added != np.diag(added.diagonal())).any():
        return None
    return added.diagonal() + 0.0


def nothing_added(watched: Watched, X: np.ndarray, y: Any, lam: float) -> str | None:
    added = added_to_gram(watched, X)
    if added is None or added.any() or len(watched.calls(*INVERTS)) > 1 or lam < 0.01:
        return None
    return f"The matrix that reaches `{watched.calls(*INVERTS)[0].name}` is XᵀX, with no λ in it."


def added_everywhere(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    added = added_to_gram(watched, X)
    if added is None or len(added) < 2 or not added[0, -1] or len(set(added.flat) - {0}) > 1:
        return None
    return f"Your matrix differs from XᵀX by {added[0, -1]:g} in entries off the diagonal."


def other_strength_added(watched: Watched, X: np.ndarray, y: Any, lam: float) -> str | None:
    diagonal = added_diagonal(watched, X)
    if diagonal is None or np.allclose(diagonal[diagonal != 0], lam):
        return None
    return f"With λ = {lam:g}, your matrix adds {written(diagonal)} to the diagonal of XᵀX."


def first_spared(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    diagonal = added_diagonal(watched, X)
    if diagonal is None or diagonal[0]:
        return None
    return "Your matrix adds nothing to the first entry of the diagonal."


def first_not_spared(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    diagonal = added_diagonal(watched, X)
    if diagonal is None or not diagonal.all():
        return None
    return f"Your matrix adds {written(diagonal)} to the diagonal of XᵀX."


def slope_spared(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    diagonal = added_diagonal(watched, X)
    if diagonal is None or diagonal[1:].all():
        return None
    return f"Your matrix adds {written(diagonal)} to the diagonal of XᵀX."


def column_added(watched: Watched, X: np.ndarray, *_: Any) -> str | None:
    matrix = matrix_in(watched, X.shape[1] + 1)
    if matrix is None:
        return None
    sums = X.sum(axis=0)  # a column of ones, times each column of X
    if not (np.allclose(matrix[0, 1:], sums) or np.allclose(matrix[-1, :-1], sums)):
        return None
    return f"Your matrix is for {len(matrix)} weights, and X has {X.shape[1]} columns."


def targets_alone(watched: Watched, X: np.ndarray, y: np.ndarray, *_: Any) -> str | None:
    for call in watched.calls("solve"):
        if np.array_equal(call[1], y) and len(call[0]) == X.shape[1] != len(y):
            return "The right-hand side that reaches `solve` is y itself."
    return None


def legend_given_strings(watched: Watched, *_: Any) -> str | None:
    for call in watched.calls("legend"):
        if len(call.more) > 1 and all(isinstance(value, str) for value in call.more):
            return f"`legend` was given {len(call.more)} separate strings."
    return None
