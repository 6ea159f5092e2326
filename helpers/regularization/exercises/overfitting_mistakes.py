"""Declares the mistakes that Exercises 2.1 and 2.4 share."""

from course.exercises import Mistake, edit_result
from helpers.regularization import observers

WATCHED = [*observers.FITS, "score", "predict", "predict_polynomial", "polyval"]


def split_mistakes(score: str, fitted_on_test: list, fitted_on_both: list) -> list[Mistake]:
    """Returns the ways of mixing up the two sets. Each exercise has its own edits of the fit."""
    mistakes = [
        Mistake(
            "Train and test swapped",
            f"The two numbers are in the wrong order: the training {score} should come first.",
            edit_result("result[::-1]"),
        ),
        Mistake(
            "Training set scored in place of the test set",
            f"The second number should be the {score} on the test data.",
            edit_result("result[0], result[0]"),
            seen=observers.test_set_unused,
        ),
        Mistake(
            "Test set scored in place of the training set",
            f"The first number should be the {score} on the training data.",
            edit_result("result[1], result[1]"),
            seen=observers.training_set_unused,
        ),
        Mistake(
            "Fitted on the test set",
            "The test set stands for data that the model has never seen, so it must not be used "
            "in fitting. Fit once, on the training set alone.",
            fitted_on_test,
            seen=observers.fitted_on_test,
        ),
        Mistake(
            "Fitted on both sets",
            "A test set that is used in fitting is no longer unseen. Fit once, on the training "
            "set alone.",
            fitted_on_both,
            seen=observers.fitted_on_both,
        ),
        Mistake(
            "Fitted on other rows",
            "The data reach your function already split, so there is no need to split them again. "
            "Fit on the whole training set.",
            seen=observers.fitted_on_some,
        ),
        Mistake(
            "Features and targets from different sets",
            "Each row of features has to go with its own target.",
            seen=observers.sets_mixed,
        ),
        Mistake(
            "Targets in place of features",
            "A model goes from the features to the targets, so the features are what it is given.",
            seen=observers.targets_first,
        ),
        Mistake(
            "Features in place of targets",
            "The second argument holds the true targets of the rows in the first.",
            seen=observers.features_twice,
        ),
    ]
    for mistake in mistakes:
        mistake.reread = "Training and testing"
    return mistakes
