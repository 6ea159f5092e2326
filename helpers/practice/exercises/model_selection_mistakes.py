"""The ways in which choosing λ and testing once goes wrong (Exercise 2.11)."""

import numpy as np

from course.exercises import Mistake
from helpers import reference
from helpers.practice import observers
from helpers.practice.exercises.folds import CROSS_VALIDATION
from helpers.practice.exercises.procedures import (
    after,
    all_rows,
    by_cv,
    by_each,
    measured,
    on_test,
    on_training,
    procedure,
    reworded,
    until_the_first_rise,
)
from helpers.reference import standardize

PIPELINE = "Scaling inside the folds"

# A choice among three values says little of how it was made, so most of these rest on watching.
CHOOSING = [
    Mistake(
        "λ chosen on the test set",
        "The test rows are then no longer unseen, and the error that you report is too hopeful. "
        "Choose with the training set alone.",
        procedure(by_each(on_test)),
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
        "That always favours the weakest penalty. Compare cross-validation errors.",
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
        "Ridge then penalises the features according to their units. Choose with the pipeline.",
        seen=observers.validates_unscaled,
        reread=PIPELINE,
    ),
    Mistake(
        "Scaled before cross-validation",
        "Each validation fold has then leaked into the scaling. Cross-validate the whole pipeline, "
        "on unscaled features.",
        seen=observers.validates_prescaled,
        reread=PIPELINE,
    ),
    Mistake(
        "Not every λ is tried",
        "Each value in the list needs a model of its own. They can come in any order.",
        procedure(until_the_first_rise),
        seen=observers.validates_one_model,
    ),
    Mistake(
        "The smallest λ always wins",
        "On every input tried, you keep the weakest penalty, whatever the errors are.",
        procedure(lambda *data: data[4]),
        reread=CROSS_VALIDATION,
    ),
    Mistake(
        "The largest λ always wins",
        "On every input tried, you keep the strongest penalty, whatever the errors are.",
        procedure(lambda *data: np.negative(data[4])),
    ),
    Mistake(
        "The first λ always wins",
        "On every input tried, you keep the first λ of the list, whatever the errors are.",
        procedure(lambda *data: range(len(data[4]))),
    ),
    Mistake(
        "The last λ always wins",
        "On every input tried, you keep the last λ of the list, whatever the errors are.",
        procedure(lambda *data: range(len(data[4]), 0, -1)),
    ),
    Mistake(
        "Worst λ chosen",
        "You keep the λ with the highest error. scikit-learn's scores are minus the MSE, so the "
        "lowest score is the worst.",
        procedure(lambda *data: np.negative(by_cv(*data))),
        reread=PIPELINE,
    ),
    Mistake(
        "Not the lowest mean error",
        "Each λ is judged by the mean over all five of its folds, and the lowest mean wins.",
        seen=observers.not_the_lowest,
        reread=CROSS_VALIDATION,
    ),
    Mistake(
        "One split for five folds",
        "Your code splits off one validation set. Cross-validation averages over five.",
        mentions=["train_test_split"],
    ),
]

TESTING = [
    Mistake(
        "Features not scaled",
        "Ridge then penalises the features according to their units. Refit the whole pipeline.",
        procedure(report=after(lambda *sets: sets)),
        seen=observers.refits_unscaled,
        reread=PIPELINE,
    ),
    Mistake(
        "Test rows used in scaling",
        "The test set must be scaled with the training set's statistics and no others. The "
        "pipeline does that for you when it predicts.",
        [
            procedure(report=after(lambda *sets: [standardize(X, X)[1] for X in sets])),
            procedure(
                report=after(lambda *sets: [standardize(np.vstack(sets), X)[1] for X in sets])
            ),
        ],
        seen=observers.scales_test_rows,
        reread=PIPELINE,
    ),
    Mistake(
        "Fitted on the test set",
        "The test rows have to stay unseen. Refit on the training set alone.",
        [
            procedure(report=lambda *a: on_test(*a[2:4], *a[2:])),
            procedure(report=lambda *a: on_test(*all_rows(*a[:4]), *a[2:])),
        ],
        seen=observers.refits_on_test_rows,
    ),
    Mistake(
        "Not refitted on the whole training set",
        "Once λ is chosen, the final model learns from all of them.",
        seen=observers.refits_on_some_rows,
    ),
    Mistake(
        "Refitted with another λ",
        "The model that is tested has to be the one with the chosen λ.",
        lambda *a: (reference.choose_and_test(*a)[0], by_each(on_test)(*a)[-1]),
        seen=observers.refits_with_other_lambda,
    ),
    Mistake(
        "Reports the training error",
        "The second number is the MSE on the training set. Step 3 needs the final model's "
        "predictions for the test set.",
        procedure(report=on_training),
    ),
    Mistake(
        "Reports the cross-validation error",
        "The second number is the cross-validation score of the chosen λ. Step 3 needs the final "
        "model's predictions for the test set.",
        procedure(report=lambda *a: by_cv(a[0], a[1], [a[4]])[0]),
    ),
    Mistake(
        "Test set never used",
        "Step 3 measures the final model on them.",
        seen=observers.never_tests,
    ),
    Mistake(
        "Position in place of λ",
        "You have found where the lowest error is in the list. Look up the λ at that position.",
        [
            reworded(lambda lam, error, y, lams: (lams.index(lam), error)),
            lambda *a: procedure()(*a[:4], [np.argmin(by_cv(*a))]),
        ],
    ),
    Mistake(
        "The error in place of λ",
        "Your first number is the best cross-validation score. It should be the λ that earned it.",
        [
            lambda *a: (min(by_cv(*a)), reference.choose_and_test(*a)[1]),
            lambda *a: procedure()(*a[:4], [min(by_cv(*a))]),
        ],
    ),
    Mistake(
        "R² for the MSE",
        "Your second number is another measure, called R². It should be the mean of the squared "
        "misses.",
        reworded(lambda lam, error, y, lams: (lam, 1 - error / y.var())),
        seen=observers.model_scores_itself,
    ),
    Mistake("Square root taken", "Here we want the MSE itself.", seen=observers.root_taken),
    Mistake(
        "Misses not squared",
        "Square each miss on the test set first, and then take the mean.",
        [
            procedure(report=measured(lambda misses: np.mean(abs(misses)))),
            procedure(report=measured(lambda misses: np.mean(misses))),
            procedure(report=measured(lambda misses: np.mean(misses) ** 2)),
        ],
    ),
    Mistake(
        "Sum for mean",
        "You add up the squared misses on the test set. Take their mean.",
        procedure(report=measured(lambda misses: np.sum(misses**2))),
    ),
    Mistake(
        "λ and error swapped",
        "The two numbers are in the wrong order: λ should come first.",
        reworded(lambda lam, error, y, lams: (error, lam)),
    ),
    Mistake(
        "Model not refitted",
        "This model has not learned anything yet. Cross-validation only fits copies, so fit the "
        "final model yourself before it predicts.",
        error="NotFittedError",
    ),
]

MODEL_SELECTION_MISTAKES = CHOOSING + TESTING
