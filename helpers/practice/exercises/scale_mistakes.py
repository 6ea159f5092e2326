"""Declares the mistakes of Exercise 2.8, in which features are standardized."""

from course.exercises import Mistake, edit, edit_call, edit_result
from helpers.practice import observers

GUARD = "np.where(std < 1e-12, 1, std)"
TINY = (1e-6, 1e-8, 1e-9, 1e-10, 1e-12)


def scaled_as(*formulas: str) -> list:
    """Returns the edits that scale each set, which the formulas call X, in these ways."""
    both_sets = [f"tuple({formula} for X in (X_train, X_test))" for formula in formulas]
    return edit("(X_train - mean) / scale, (X_test - mean) / scale", *both_sets)


SCALE_MISTAKES = [
    Mistake(
        "Calls a library's scaler",
        "The point is to see what a scaler does inside. Work it out with NumPy alone.",
        calls=["sklearn", "zscore", "zmap"],
    ),
    Mistake(
        "Test set's own statistics used",
        "The model learned its weights on the training set's scale, so new rows must be put on "
        "that same scale. Take no mean or standard deviation from the test set.",
        # Its own mean and spread, only its own mean, and only its own spread.
        edit_result(
            "result[0], standardize(X_test, X_test)[1]",
            "result[0], standardize(X_train, X_test - X_test.mean(0) + X_train.mean(0))[1]",
            "result[0], standardize(X_test, X_test - X_train.mean(0) + X_test.mean(0))[1]",
        ),
        seen=observers.statistic_of_test_set,
    ),
    Mistake(
        "Statistics taken from the test set",
        "Your result looks as if the test rows set the scale of both sets, but they must stay "
        "unseen. Use the training set alone for the mean and the standard deviation.",
        edit("(X_train,", "(X_test,") + edit("np.std(X_train", "np.std(X_test"),
    ),
    Mistake(
        "Statistics taken from both sets",
        "Your result looks as if the test rows had helped to set the scale, but they must stay "
        "unseen. Use the training set alone for the mean and the standard deviation.",
        edit("(X_train,", "(np.vstack([X_train, X_test]),"),
    ),
    Mistake(
        "Wrong axis",
        "You need one mean and one standard deviation for each column (each feature), not for each "
        "row or for the whole table.",
        edit("axis=0", "axis=None", "axis=1", "axis=1, keepdims=True")
        + edit_call("np.mean(X, axis)", "X.mean()", "X.mean(axis=1)")
        + edit_call("np.std(X, axis)", "X.std()", "X.std(axis=1)"),
        seen=observers.along_rows,
    ),
    Mistake(
        "Divides by the variance",
        "The variance is in squared units. Divide by its square root, the standard deviation.",
        edit("np.std", "np.var"),
    ),
    Mistake(
        "Multiplied by the spread",
        "Your result looks as if the columns were multiplied by their spread, which widens a wide "
        "column further. Divide by the standard deviation.",
        edit("/ scale", "* scale"),
    ),
    Mistake(
        "Divides by one row too few",
        "Some libraries divide by n − 1 in a standard deviation. Use NumPy's default, which "
        "divides by n.",
        edit_call("np.std(X, axis)", "X.std(axis, ddof=1)"),
        seen=observers.other_count,
    ),
    Mistake(
        "Not centred before dividing",
        "Subtract the mean first, and divide the whole difference.",
        scaled_as("X / scale", "X - mean / scale", "X / scale - mean"),
    ),
    Mistake(
        "Test set not scaled",
        "Your test set comes back with the values that it had. It needs the training set's mean "
        "and spread, as they were before any scaling.",
        edit_result("result[0], X_test"),
    ),
    Mistake(
        "Test set only half scaled",
        "Your test set looks as if it were only centred, or only divided. That also happens if "
        "you take a statistic from a training set that is scaled already. Work both out first, "
        "and keep them.",
        edit_result("result[0], X_test - X_train.mean(0)")
        + edit("(X_test - mean) / scale", "X_test / scale"),
    ),
    Mistake(
        "Neither set is scaled",
        "Both arrays come back as they went in. Scale each, and return the new arrays.",
        lambda X_train, X_test: (X_train, X_test),
    ),
    Mistake(
        "Train and test swapped",
        "The two arrays are in the wrong order: the training set should come first.",
        edit_result("result[::-1]"),
    ),
    Mistake(
        "Rounding error taken for spread",
        "Your result looks as if only a standard deviation of exactly 0 counted as constant. But "
        "rounding can leave a constant column with one near 1e-17, and dividing by that gives "
        "huge numbers. Test for “very small”.",
        edit("< 1e-12", "== 0"),
    ),
    Mistake(
        "Constant column divided by zero",
        "Your result looks as if a constant column were divided by its standard deviation, which "
        "is 0 or almost 0. Such a column should only be centred.",
        edit(GUARD, "std", "np.where(std < 1e-12, 0, std)")
        + scaled_as("np.nan_to_num((X - mean) / std)"),
    ),
    Mistake(
        "Constant column divided by a tiny number",
        "A tiny divisor avoids `nan`, but a test row that differs in that column becomes enormous. "
        "Which divisor would leave the centred column as it is?",
        edit(GUARD, *(f"np.maximum(std, {tiny})" for tiny in TINY))
        + edit(GUARD, *(f"std + {tiny}" for tiny in TINY)),
    ),
    Mistake(
        "Small spread counted as constant",
        "Your result looks as if a column with a small but real spread were counted as constant. "
        "The exercise says how small a standard deviation has to be for that.",
        edit("1e-12", "1e-3", "0.1", "1"),
    ),
    Mistake(
        "Constant columns divided, the others not",
        "Your result looks as if only the constant columns were divided by their spread. Check "
        "which columns your test picks out, and what happens to them.",
        edit(GUARD, "np.where(std < 1e-12, std, 1)"),
    ),
    Mistake(
        "Constant column dropped",
        "A constant column has to stay, centred, so that the arrays keep their shapes.",
        scaled_as("((X - mean) / scale)[:, std > 1e-12]"),
    ),
    Mistake(
        "Scaled by the range",
        "Your result looks as if it were scaled by the gap between the largest and the smallest "
        "value. Standardizing divides by the standard deviation.",
        edit("np.std", "np.ptp"),
    ),
    Mistake(
        "Not centred on the mean",
        "Your result looks as if each column's smallest or middle value were subtracted. "
        "Standardizing subtracts its mean.",
        edit("np.mean", "np.min", "np.median"),
    ),
    Mistake(
        "No column is divided",
        "Your result looks as if no column were divided by its standard deviation. That happens "
        "when the result of the division is not kept, or when every column is counted as "
        "constant.",
        edit("/ scale", ""),
    ),
    Mistake(
        "One constant column stops all scaling",
        "When one column is constant, your result looks as if no column were divided. Decide "
        "column by column.",
        edit(GUARD, "1 if np.any(std < 1e-12) else std"),
    ),
    Mistake(
        "Constant column not centred",
        "A constant column should still have its training mean subtracted, in both sets. Skip only "
        "the division.",
        scaled_as("np.where(std < 1e-12, X, (X - mean) / scale)"),
    ),
    Mistake(
        "Constant column set to zero",
        "A column that is constant in the training set need not be so in the test set. It should "
        "only be centred, which need not give zeros there.",
        scaled_as("np.where(std < 1e-12, 0, (X - mean) / scale)"),
    ),
    Mistake(
        "Fractions lost in an integer array",
        "When the tables hold integers, your results have lost their fractions. They have to be "
        "arrays of floats.",
        edit_result("tuple(X.astype(X_train.dtype) for X in result)"),
    ),
]
