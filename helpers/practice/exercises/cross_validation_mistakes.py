"""Declares the mistakes of Exercise 2.9b, which asks for the cross-validation error."""

from course.exercises import Mistake, edit, edit_argument, edit_call
from helpers.practice import observers

MSE = "np.mean(residuals**2)"
MEAN = "np.mean(errors)"


def on_rows(*pairs: str) -> list:
    """Returns the edits that train on the first of each pair of row sets, and score the second."""
    return edit("predicted =", *(f"others, fold = {pair}\npredicted =" for pair in pairs))


CROSS_VALIDATION_MISTAKES = [
    Mistake(
        "Scores training rows",
        "An error on rows that the model was fitted to tends to be too low. Fit without the fold, "
        "and score only the fold.",
        on_rows("others, others", "fold, fold", "rows, fold", "others, rows", "rows, rows"),
        seen=observers.trains_on_scored_rows,
    ),
    Mistake(
        "Fits on the fold",
        "The fold is for validation, and the model should learn from all the other rows.",
        on_rows("fold, others"),
        seen=observers.trains_on_the_fold,
    ),
    Mistake(
        "~ used on row numbers",
        "Your result looks as if the model were fitted to the rows `~fold`. `~` turns True into "
        "False, but a fold holds row numbers, and `~2` is −3. You need the row numbers that are "
        "not in the fold.",
        on_rows("~fold, fold"),
    ),
    Mistake(
        "Minus used to leave rows out",
        "Your result looks as if the model were fitted to the rows `-fold`. In NumPy a negative "
        "row number counts from the end, and leaves nothing out. You need the row numbers that "
        "are not in the fold.",
        on_rows("-fold, fold"),
    ),
    Mistake(
        "Trains on the wrong rows",
        "Each round should train on every row that is not in its fold, once.",
        seen=observers.trains_on_other_rows,
    ),
    Mistake(
        "Rows not taken out of the table",
        "A fold holds row numbers, and rows are the first axis.",
        seen=observers.table_flattened,
    ),
    Mistake(
        "Folds not used as given",
        "Each round should score the row numbers that its fold holds, which need not be "
        "neighbours.",
        edit_argument("folds", "np.array_split(range(len(y)), len(folds))", "five_folds(len(y))"),
        seen=observers.scores_other_rows,
    ),
    Mistake(
        "Last fold only",
        "Your result looks as if it came from the last fold's error alone. Every fold has to "
        "count.",
        edit(MEAN, "errors[-1]", "errors[-1] / len(errors)"),
    ),
    Mistake(
        "First fold only",
        "Your result looks as if it came from the first fold's error alone. Every fold has to "
        "count.",
        edit(MEAN, "errors[0]", "errors[0] / len(errors)"),
    ),
    Mistake(
        "Not one round for each fold",
        "Every fold should count once, with a model of its own.",
        edit("in folds", "in folds[1:]", "in folds[:-1]"),
        seen=observers.other_number_of_rounds,
    ),
    Mistake(
        "Another model than Ridge",
        "This exercise is about ridge regression.",
        seen=observers.other_model,
    ),
    Mistake(
        "Sum for mean",
        "Your result looks as if the folds' errors were added up, so that it grows with their "
        "number. Take their mean.",
        edit(MEAN, "sum(errors)"),
    ),
    Mistake(
        "Divides by the wrong count",
        "Your result looks as if the sum of the folds' errors were divided by another number than "
        "the number of folds.",
        edit(MEAN, "sum(errors) / len(y)", "sum(errors) / 5", "sum(errors) / (len(folds) - 1)")
        + edit(MEAN, "sum(errors) / len(fold)"),
    ),
    Mistake(
        "Sum for mean within a fold",
        "Your result looks as if the misses within a fold were added up, so that larger folds "
        "count for more. Take the mean of their squares.",
        edit(MSE, "np.sum(residuals**2)"),
    ),
    Mistake(
        "Mean over rows, not folds",
        "Your result looks like a mean over all the rows, in which larger folds count for more. "
        "Work out each fold's MSE first, and average those.",
        edit(MEAN, "np.average(errors, weights=[len(fold) for fold in folds])"),
    ),
    Mistake(
        "Square root taken",
        "Your result looks as if a square root had been taken. Here we want the MSE itself.",
        edit(MSE, f"np.sqrt({MSE})") + edit(MEAN, f"np.sqrt({MEAN})"),
    ),
    Mistake(
        "Misses not squared",
        "Square each miss first, and then take the mean.",
        edit("residuals**2", "abs(residuals)", "residuals", "-residuals"),
    ),
    Mistake(
        "Averaged before squaring",
        "Your result looks as if the misses were averaged first, so that those above and below "
        "cancel. Square each one first, and check your brackets.",
        edit(MSE, "np.mean(residuals) ** 2"),
    ),
    Mistake(
        "R² for the MSE",
        "R², which a model's `score` method gives, compares the misses with the spread of y. Here "
        "we want just the mean of the squared misses, from the model's predictions.",
        edit(MSE, f"1 - {MSE} / y[fold].var()", f"{MSE} / y[fold].var()"),
        seen=observers.model_scores_itself,
    ),
    Mistake(
        "Not the mean over the folds",
        "Your result looks like the smallest, the largest or the middle one of the folds' errors. "
        "Take their mean.",
        edit(MEAN, "min(errors)", "max(errors)", "np.median(errors)"),
    ),
    Mistake(
        "λ not passed on",
        "The model's `alpha` should be the λ that your function is given.",
        edit_argument("lam", "1", "1 / lam"),
        seen=observers.other_alpha,
    ),
    Mistake(
        "Features scaled",
        "Use the features as they are. Scaling comes later.",
        edit("ridge_predictions", "scaled_ridge_predictions")
        + edit_argument("X", "standardize(X, X)[0]"),
        seen=observers.scaler_fitted,
    ),
    Mistake(
        "No intercept",
        "The model needs an intercept. A `Ridge` fits one, unless told not to.",
        edit_call("ridge_predictions(X, y, lam, X_new)", "X_new @ ridge(X, y, lam)"),
        seen=observers.no_intercept,
    ),
]
