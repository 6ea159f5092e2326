"""The ways in which standardizing goes wrong (Exercise 2.8)."""

from course.exercises import Mistake, edit
from helpers.practice import observers

MEAN, SPREAD = "mean_from.mean(axis=0)", "spread_from.std(axis=0)"
SOURCES, GUARD = "mean_from = spread_from = X_train", "np.where(spread < 1e-12, 1, spread)"
SCALED = "(X - centre) / divisor"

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
        edit(
            SOURCES,
            *(f"mean_from, spread_from = {s}" for s in ("X, X", "X_train, X", "X, X_train")),
        ),
        seen=observers.statistic_of_test_set,
    ),
    Mistake(
        "Statistics taken from the test set",
        "The test rows set the scale of both sets, but they must stay unseen. Use the training set "
        "alone for the mean and the standard deviation.",
        edit(
            SOURCES, "mean_from = spread_from = X_test", "mean_from, spread_from = X_train, X_test"
        ),
    ),
    Mistake(
        "Statistics taken from both sets",
        "The test rows have helped to set the scale, but they must stay unseen. Use the training "
        "set alone for the mean and the standard deviation.",
        edit(SOURCES, "mean_from = spread_from = np.vstack([X_train, X_test])"),
    ),
    Mistake(
        "Wrong axis",
        "You need one mean and one standard deviation for each column (each feature), not for each "
        "row or for the whole table.",
        edit("axis=0", "", "axis=1", "axis=1, keepdims=True")
        + edit(MEAN, "mean_from.mean()", "mean_from.mean(axis=1)")
        + edit(SPREAD, "spread_from.std()", "spread_from.std(axis=1)"),
        seen=observers.along_rows,
    ),
    Mistake(
        "Divides by the variance",
        "The variance is in squared units. Divide by its square root, the standard deviation.",
        edit(SPREAD, "spread_from.var(axis=0)"),
    ),
    Mistake(
        "Divides by one row too few",
        "Your standard deviation divides by n − 1. Use NumPy's default, which divides by n.",
        edit(SPREAD, "spread_from.std(axis=0, ddof=1)"),
        seen=observers.other_count,
    ),
    Mistake(
        "Not centred before dividing",
        "Subtract the mean first, and divide the whole difference.",
        edit(SCALED, "X / divisor", "X - centre / divisor", "X / divisor - centre"),
    ),
    Mistake(
        "Test set not scaled",
        "The test set comes back as it went in. It needs the training set's mean and spread, as "
        "they were before any scaling.",
        edit("scaled(X_test)", "X_test"),
    ),
    Mistake(
        "Train and test swapped",
        "The two arrays are in the wrong order: the training set should come first.",
        edit("return train, test", "return test, train"),
    ),
    Mistake(
        "Rounding error taken for spread",
        "You catch a standard deviation of exactly 0. But rounding can leave a constant column "
        "with one near 1e-17, and dividing by that gives huge numbers. Test for “very small”.",
        edit(GUARD, "np.where(spread == 0, 1, spread)"),
    ),
    Mistake(
        "Constant column divided by zero",
        "A constant column has a standard deviation of 0, and you divide by it. Such a column "
        "should only be centred.",
        edit(GUARD, "spread", "np.where(spread < 1e-12, 0, spread)")
        + edit(
            f"{GUARD}\n        return {SCALED}",
            "spread\n        return np.nan_to_num((X - centre) / spread)",
        ),
    ),
    Mistake(
        "Constant column divided by a tiny number",
        "A tiny divisor avoids `nan`, but a test row that differs in that column becomes enormous. "
        "Which divisor would leave the centred column as it is?",
        edit(GUARD, *(f"np.maximum(spread, 1e-{n})" for n in (6, 8, 9, 10, 12)))
        + edit(GUARD, *(f"spread + 1e-{n}" for n in (6, 8, 9, 10, 12))),
    ),
    Mistake(
        "Small spread counted as constant",
        "A column with a small but real spread is left unscaled. The exercise says how small a "
        "standard deviation has to be to count as constant.",
        edit("1e-12", "1e-3", "0.1", "1"),
    ),
    Mistake(
        "Constant columns divided, the others not",
        "Your test for a constant column is the wrong way round, or is true of every column.",
        edit(GUARD, "np.where(spread < 1e-12, spread, 1)"),
    ),
    Mistake(
        "Constant column dropped",
        "A constant column has to stay, centred, so that the arrays keep their shapes.",
        edit(SCALED, f"({SCALED})[:, spread > 1e-12]"),
    ),
    Mistake(
        "Scaled by the range",
        "You divide by the gap between the largest and the smallest value. Standardizing divides "
        "by the standard deviation.",
        edit(SPREAD, "np.ptp(spread_from, axis=0)"),
    ),
    Mistake(
        "Not centred on the mean",
        "You subtract each column's smallest or middle value. Standardizing subtracts its mean.",
        edit(MEAN, "mean_from.min(axis=0)", "np.median(mean_from, axis=0)"),
    ),
    Mistake(
        "Every column is only centred",
        "No column comes back divided by its standard deviation. Either no division takes effect, "
        "or every column is counted as constant.",
        edit(SCALED, "X - centre"),
    ),
    Mistake(
        "One constant column stops all scaling",
        "When one column is constant you only centre every column. Decide column by column.",
        edit(GUARD, "1 if np.any(spread < 1e-12) else spread"),
    ),
    Mistake(
        "Constant column not centred",
        "A constant column should still have its training mean subtracted, in both sets. Skip only "
        "the division.",
        edit(SCALED, f"np.where(spread < 1e-12, X, {SCALED})"),
    ),
    Mistake(
        "Constant column set to zero",
        "A column that is constant in the training set need not be so in the test set. It should "
        "only be centred, which need not give zeros there.",
        edit(SCALED, f"np.where(spread < 1e-12, 0, {SCALED})"),
    ),
    Mistake(
        "Fractions lost in an integer array",
        "When the tables hold integers your results do too, so their fractions are cut off.",
        edit("return train, test", "return train.astype(X_train.dtype), test.astype(X_test.dtype)"),
    ),
]
