"""Declares Exercises 2.5a and 2.5b, and the self-checks of their notebook."""

from typing import Any

import numpy as np

from course.exercises import Check, Exercise, Mistake, edit, edit_call, edit_result, self_checks
from helpers import reference
from helpers.regularization import observers
from helpers.regularization.exercises import ridge_inputs as inputs
from helpers.regularization.exercises.lines import PLOT_LINES
from helpers.regularization.exercises.ridge_mistakes import (
    FORMULA,
    FORMULA_MISTAKES,
    SECOND_ONES,
    SOLVE,
    WATCHED,
)
from helpers.regularization.readers import leaves_intercept_unpenalized, shrinks_as_penalty_grows


def both_lines(
    theirs: np.ndarray, right: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float
) -> dict[str, Any]:
    """Describes the report's figure: the student's line and the right one, over the data."""
    ends = X[[0, -1]]
    return {
        "title": f"Your fit and the right one, λ = {lam:g}",
        "x_label": "x",
        "y_label": "y",
        "points": np.column_stack([X[:, 1], y]).tolist(),
        "theirs": np.column_stack([ends[:, 1], ends @ theirs]).tolist(),
        "right": np.column_stack([ends[:, 1], ends @ right]).tolist(),
    }


RIDGE = Exercise(
    key="2.5a",
    reference=reference.ridge,
    forbid_changing_inputs=True,
    returns="one weight for each column of X, as an array of shape (d,)",
    parts=["weights"],
    reread=FORMULA,
    hints=[
        "Put equation (1) beside the code of `least_squares`. Only one term is new.",
        "λI is a square matrix with λ on its diagonal, the same size as XᵀX. That has one row and "
        "one column for each column of X.",
        "`np.eye` makes an identity matrix, and `X.shape` holds the numbers of rows and columns. "
        "Add the new term to XᵀX before you solve.",
    ],
    examples=inputs.EXAMPLES,
    checks=[
        Check("With λ near 0 it gives least squares", 0.5, inputs.no_penalty),
        Check(
            "The weights are smaller with λ = 200, and smaller still with 5000",
            0.5,
            inputs.growing_penalty,
            holds=shrinks_as_penalty_grows,
            follows=True,
        ),
        Check("It fits a line as equation (1) does", 1, inputs.line),
        Check("It handles any number of features", 1, inputs.many_features),
        Check("It works with more features than rows", 0.5, inputs.wide),
        Check("It works when X holds whole numbers", 0.5, inputs.whole_numbers),
    ],
    mistakes=[
        *FORMULA_MISTAKES,
        Mistake(
            "Intercept not penalized",
            "Leaving the intercept out of the penalty is part (b). Here every weight should be "
            "penalized, the first one too.",
            edit("return", "identity[0, 0] = 0\nreturn"),
            seen=observers.first_spared,
        ),
    ],
    watch=WATCHED,
    tolerance=1e-4,  # room for an iterative optimizer
    absolute_tolerance=5e-4,
    comparison=both_lines,
)


# The slopes, when they are fitted without the column of ones to y, or to y less its mean.
SLOPES = "ridge(X[:, 1:], y, lam)"
CENTRED_SLOPES = "ridge(X[:, 1:], y - y.mean(), lam)"

RIDGE_FREE_INTERCEPT = Exercise(
    key="2.5b",
    reference=reference.ridge_free_intercept,
    forbid_changing_inputs=True,
    returns="one weight for each column of X, intercept first, as an array of shape (d,)",
    parts=["weights"],
    reread="Leaving the intercept alone",
    hints=[
        "Start from your `ridge`. Only the matrix that λ multiplies is different.",
        "Each entry on the diagonal of I penalizes one weight. Which weight is the intercept, "
        "given that the column of ones comes first?",
        "Keep the identity matrix in a variable of its own, and overwrite one entry of it before "
        "you use it. NumPy counts rows and columns from 0.",
    ],
    examples=inputs.EXAMPLES,
    checks=[
        Check("With λ near 0 it gives least squares", 0.25, inputs.no_penalty),
        Check(
            "λ = 200 shrinks the slopes, and adding 100 to y moves only the intercept",
            0.75,
            inputs.shifted_targets,
            holds=leaves_intercept_unpenalized,
            follows=True,
        ),
        Check("It fits a line with a free intercept", 0.75, inputs.line),
        Check("It handles any number of features", 0.75, inputs.many_features),
        Check(
            "It works with more features than rows, and on whole numbers",
            0.5,
            lambda rng: inputs.wide(rng) + inputs.whole_numbers(rng),
        ),
    ],
    mistakes=[
        *FORMULA_MISTAKES,
        # Of two columns of ones, either may be the free one. Neither is a wrong diagonal entry.
        Mistake(
            "Second column of ones",
            SECOND_ONES,
            edit_result("np.r_[0, result]", "np.r_[0, result[1:], result[0]]"),
        ),
        Mistake(
            "Penalty includes the intercept",
            "A penalty on every weight is part (a). Here one entry of the penalty has to change, "
            "before it is added.",
            edit("identity[0, 0] = 0", ""),
            seen=observers.first_not_spared,
        ),
        Mistake(
            "Wrong diagonal entry zeroed",
            "Your result looks as if the 0 on the penalty's diagonal were in the second or the "
            "last position. Some books put the column of ones last, but ours is first, and NumPy "
            "counts from 0.",
            edit("[0, 0]", "[-1, -1]", "[1, 1]"),
        ),
        Mistake(
            "Only the first weight penalized",
            "Your result looks as if the penalty were on the first weight alone. The slopes "
            "should be penalized, and the intercept should not.",
            edit("[0, 0]", "[1:]"),
        ),
        Mistake(
            "A slope is not penalized",
            "Only the intercept should be left out of the penalty.",
            seen=observers.slope_spared,
        ),
        Mistake(
            "Intercept set to the mean of y",
            "The mean of y is the right intercept when every feature has mean 0, but these "
            "features do not. The intercept also depends on what the slopes predict at the "
            "average x.",
            edit_result(
                "np.r_[y.mean(), result[1:]]",
                f"np.r_[y.mean(), {SLOPES}]",
                f"np.r_[y.mean(), {CENTRED_SLOPES}]",
            ),
        ),
        Mistake(
            "Targets centred",
            "Your result is what part (a) gives for y minus its mean. The weights have to be "
            "those for y as it is, so change the penalty.",
            [lambda X, y, lam: reference.ridge(X, y - y.mean(), lam)],
        ),
        Mistake(
            "Intercept dropped",
            "The intercept should be free of the penalty, but it is still a weight to fit and "
            "return. Change the penalty, not X or the result.",
            edit_result("result[1:]", SLOPES, CENTRED_SLOPES),
        ),
        Mistake(
            "Intercept is zero",
            "Your first weight is 0. It is the penalty on the intercept that should be 0, not the "
            "intercept itself. The same happens if you add a column of ones and then drop its "
            "weight: X has that column already.",
            edit_result("np.r_[0, result[1:]]", f"np.r_[0, {SLOPES}]"),
        ),
        Mistake(
            "Intercept last",
            "The column of ones comes first, so the intercept is the first weight.",
            edit_result("np.roll(result, -1)"),
        ),
        Mistake(
            "Corner of the whole matrix zeroed",
            "Your result looks as if the top-left entry of the whole matrix were 0, which removes "
            "that entry of XᵀX too. Only the penalty's entry should be 0.",
            edit_call(SOLVE, "solve(A - np.diag(A[0, 0] * (np.arange(len(A)) == 0)), b)"),
        ),
        Mistake(
            "Slopes not centred",
            "Your result looks as if the slopes were fitted to uncentred features with no "
            "intercept, and the intercept were found afterwards. To fit the slopes separately, "
            "centre the features and y first.",
            edit_result(
                f"np.r_[np.mean(y - X[:, 1:] @ {SLOPES}), {SLOPES}]",
                f"np.r_[np.mean(y - X[:, 1:] @ {CENTRED_SLOPES}), {CENTRED_SLOPES}]",
            ),
        ),
        Mistake(
            "Intercept taken from least squares",
            "Your result looks as if the intercept came from a fit with no penalty. When the "
            "slopes shrink, the best intercept moves too, so solve for all the weights together. "
            "Least squares also has no single solution when there are more features than rows.",
            edit_result(
                "np.r_[ridge(X, y, 0)[0], result[1:]]", f"np.r_[ridge(X, y, 0)[0], {SLOPES}]"
            ),
        ),
    ],
    watch=WATCHED,
    tolerance=1e-4,
    absolute_tolerance=5e-4,
    comparison=both_lines,
)


SELF_CHECKS = self_checks(RIDGE, RIDGE_FREE_INTERCEPT, PLOT_LINES)
