"""Declares the mistakes of Exercise 2.11, in which λ is chosen and tested once."""

from course.exercises import Mistake, Solver, edit, edit_call, edit_result
from helpers import reference
from helpers.practice import observers
from helpers.practice.exercises.folds import CROSS_VALIDATION

PIPELINE = "Scaling inside the folds"
CURVE = "cv_curve(X_train, y_train, lams)"
TEST_CURVE = (
    "[np.mean((scaled_ridge_predictions(X_train, y_train, lam, X_test) - y_test) ** 2) "
    "for lam in lams]"
)
FOLD_ERRORS = "fold_errors(X_train, y_train, lam, five_folds(len(y_train)))"
CHOICE = "np.argmin(errors)"
FINAL_MODEL = "scaled_ridge_predictions(X, y, lam, X_new)"
MSE = "np.mean(residuals**2)"
# Not an edit of the residuals: on the rows of a fit, their mean is the 0 that a placeholder gives.
MEAN_MISS = "np.mean(scaled_ridge_predictions(X_train, y_train, result[0], X_test) - y_test)"


def always(pick: Solver) -> Solver:
    """Returns a solver that keeps the λ which `pick` takes from the list.

    Two edits that explain every number would hide what watching shows, so this is no edit.
    """
    return lambda X, y, X_test, y_test, lams: reference.choose_and_test(
        X, y, X_test, y_test, [pick(lams)]
    )


def choices_among(*curves: str) -> list:
    """Returns the edits that choose by these errors, and keep the first or the last of a tie."""
    first = [f"np.argmin({curve})" for curve in curves]
    last = [f"-1 - np.argmin({curve}[::-1])" for curve in curves]
    return edit(CHOICE, *first, *last)


MODEL_SELECTION_MISTAKES = [
    # A choice among three values says little of how it was made, so many of these rest on watching.
    Mistake(
        "λ chosen on the test set",
        "If the test rows help to choose λ, they are no longer unseen, and the test error tends "
        "to be too low. Choose with the training set alone.",
        edit(CURVE, TEST_CURVE),
        seen=observers.tests_every_model,
        reread=CROSS_VALIDATION,
    ),
    Mistake(
        "Cross-validated on test rows",
        "They are then no longer unseen. Cross-validate on the training set alone.",
        seen=observers.validates_on_test_rows,
        reread=CROSS_VALIDATION,
    ),
    Mistake(
        "λ chosen by the training error",
        "The training error is always lowest with the weakest penalty. Compare cross-validation "
        "errors.",
        seen=observers.no_validation,
        reread=CROSS_VALIDATION,
    ),
    Mistake(
        "λ chosen by R²",
        "This exercise chooses by the MSE, which can have another winner. See how the example "
        "above asks for it.",
        seen=observers.default_scoring,
        reread=PIPELINE,
    ),
    Mistake(
        "λ chosen by another score",
        "This exercise chooses by the MSE, which can have another winner.",
        seen=observers.other_scoring,
        reread=PIPELINE,
    ),
    Mistake(
        "λ chosen without scaling",
        "Ridge then penalizes the features according to their units. Choose with the pipeline.",
        seen=observers.validates_unscaled,
        reread=PIPELINE,
    ),
    Mistake(
        "Scaled before cross-validation",
        "The validation rows have then helped to set that scale. Cross-validate the whole "
        "pipeline, on unscaled features.",
        seen=observers.validates_prescaled,
        reread=PIPELINE,
    ),
    Mistake(
        "Only two folds",
        "Each model then learns from just half of the rows, which can change the winner. Use at "
        "least three folds.",
        seen=observers.two_folds,
        reread=CROSS_VALIDATION,
    ),
    Mistake(
        "Not every λ is tried",
        "Each value in the list needs a model of its own. They can come in any order.",
        edit(CHOICE, "np.argmax(np.diff([*errors, np.inf]) > 0)"),
        seen=observers.validates_one_model,
    ),
    Mistake(
        "The smallest λ always wins",
        "On every input tried, you keep the weakest penalty, even where another has a lower "
        "cross-validation error.",
        always(min),
        reread=CROSS_VALIDATION,
    ),
    Mistake(
        "The largest λ always wins",
        "On every input tried, you keep the strongest penalty, even where another has a lower "
        "cross-validation error.",
        always(max),
    ),
    Mistake(
        "The first λ always wins",
        "On every input tried, you keep the first λ of the list, even where another has a lower "
        "cross-validation error.",
        always(lambda lams: lams[0]),
    ),
    Mistake(
        "The last λ always wins",
        "On every input tried, you keep the last λ of the list, even where another has a lower "
        "cross-validation error.",
        always(lambda lams: lams[-1]),
    ),
    Mistake(
        "Worst λ chosen",
        "Your result looks as if the highest error won. Check the sign: scikit-learn's scores are "
        "minus the MSE, so the lowest score is the worst.",
        edit("np.argmin", "np.argmax"),
        reread=PIPELINE,
    ),
    Mistake(
        "Scores not averaged",
        "`cross_val_score` gives a score for each fold. Make one error of them for each λ.",
        seen=observers.scores_not_averaged,
        reread=CROSS_VALIDATION,
    ),
    Mistake(
        "Chooses as if the errors were rounded",
        "Your code rounds something, and its choice is the one that rounded errors would give. "
        "Small errors then become equal, and the best λ is lost among them. Compare them "
        "unrounded.",
        choices_among(f"[{FOLD_ERRORS}.round().mean() for lam in lams]")
        + choices_among(*(f"np.round(errors, {places})" for places in range(4))),
        mentions=["round", "around"],
    ),
    Mistake(
        "Not the lowest mean error",
        "The λ with the lowest of these means wins. If you look it up by position, the errors must "
        "be in the order of that list. Square roots, a median, a single fold or rounding can also "
        "lead to another λ.",
        seen=observers.not_the_lowest,
        reread=CROSS_VALIDATION,
    ),
    Mistake(
        "Uses train_test_split",
        "`train_test_split` sets aside one validation set. Cross-validation cuts the training set "
        "into folds, and validates on each in turn.",
        mentions=["train_test_split"],
    ),
    Mistake(
        "Final model without scaling",
        "Without scaling, ridge penalizes the features according to their units. Refit the whole "
        "pipeline.",
        edit("scaled_ridge_predictions", "ridge_predictions"),
        seen=observers.refits_unscaled,
        reread=PIPELINE,
    ),
    Mistake(
        "Test rows used in scaling",
        "The test set must be scaled with the training set's statistics and no others. The "
        "pipeline does that for you when it predicts.",
        edit_call(
            FINAL_MODEL,
            "ridge_predictions(standardize(X, X)[1], y, lam, standardize(X_new, X_new)[1])",
            "ridge_predictions(standardize(np.r_[X, X_new], X)[1], y, lam, "
            "standardize(np.r_[X, X_new], X_new)[1])",
        ),
        seen=observers.scales_test_rows,
        reread=PIPELINE,
    ),
    Mistake(
        "Test rows scaled twice",
        "Your result looks as if the test rows were scaled twice. The pipeline scales whatever it "
        "is given, so give it the test rows as they are.",
        edit("lam, X_test", "lam, standardize(X_train, X_test)[1]"),
    ),
    Mistake(
        "Fitted on the test set",
        "The test rows have to stay unseen. Refit on the training set alone.",
        edit(
            "X_train, y_train, lam",
            "X_test, y_test, lam",
            "np.r_[X_train, X_test], np.r_[y_train, y_test], lam",
        ),
        seen=observers.refits_on_test_rows,
    ),
    Mistake(
        "Not refitted on the whole training set",
        "Once λ is chosen, the final model should learn from all of them.",
        seen=observers.refits_on_some_rows,
    ),
    Mistake(
        "Refitted with another λ",
        "The model that is tested has to be the one with the chosen λ.",
        edit("lam, X_test", "lams[-1], X_test"),
        seen=observers.refits_with_other_lambda,
    ),
    Mistake(
        "Reports the training error",
        "Your error looks as if it were measured on the training set. Step 3 needs the final "
        "model's predictions for the test set.",
        edit("predicted =", "X_test, y_test = X_train, y_train\npredicted ="),
    ),
    Mistake(
        "Reports the lowest test error",
        "Your error looks like the lowest test MSE of all the λs, which lets the test set choose. "
        "Test only the model with the chosen λ.",
        edit(MSE, f"min({TEST_CURVE})"),
    ),
    Mistake(
        "Reports the cross-validation error",
        "Your error looks like a cross-validation error. Step 3 needs the final model's "
        "predictions for the test set.",
        edit(MSE, "errors[lams.index(lam)]"),
    ),
    Mistake(
        "Final model not tested",
        "Step 3 measures the final model on them.",
        seen=observers.never_tests,
    ),
    Mistake(
        "Position in place of λ",
        "Your λ looks like a position in the list. Look up the λ at that position.",
        edit("return lam", "return lams.index(lam)") + edit(f"lams[{CHOICE}]", CHOICE),
    ),
    Mistake(
        "The error in place of λ",
        "Your λ looks like the lowest cross-validation error. Return the λ that gave that error.",
        edit("return lam", "return min(errors)") + edit(f"lams[{CHOICE}]", "min(errors)"),
    ),
    Mistake(
        "R² for the MSE",
        "A model's `score` method gives another measure, called R². The second number should be "
        "the mean of the squared misses.",
        edit(MSE, f"1 - {MSE} / y_test.var()"),
        seen=observers.model_scores_itself,
    ),
    Mistake("Square root taken", "Here we want the MSE itself.", seen=observers.root_taken),
    Mistake(
        "Misses not squared",
        "Square each miss on the test set first, and then take the mean.",
        edit("residuals**2", "abs(residuals)")
        + edit_result(f"result[0], {MEAN_MISS}", f"result[0], {MEAN_MISS} ** 2"),
    ),
    Mistake(
        "Sum for mean",
        "Your error looks as if the misses on the test set were added up. Take the mean of their "
        "squares.",
        edit("np.mean", "np.sum"),
    ),
    Mistake(
        "λ and error swapped",
        "The two numbers are in the wrong order: λ should come first.",
        edit_result("result[::-1]"),
    ),
    Mistake(
        "Model not refitted",
        "This step uses something that has not been fitted yet. Cross-validation only fits "
        "copies, so fit the final model yourself before it predicts.",
        error="NotFittedError",
    ),
]
