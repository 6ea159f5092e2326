"""The mistakes that Exercises 2.5a and 2.5b share. Their references have the same steps."""

import numpy as np

from course.exercises import Mistake, edit
from helpers.regularization import observers

FORMULA = "From least squares to ridge"
WATCHED = [*observers.INVERTS, "eye", "identity"]
STRENGTH, PENALTY, SOLVE = "strength = lam", "strength * identity", "solve(matrix, moments)"


def strengths(*values: str) -> list:
    """The edits that put these in the place of λ."""
    return edit(STRENGTH, *(f"strength = {value}" for value in values))


def on_integers(X: np.ndarray, *_: object) -> bool:
    """Whether X holds whole numbers."""
    return X.dtype.kind == "i"


FORMULA_MISTAKES = [
    Mistake(
        "Calls a library's ridge",
        "The point is to build ridge yourself. Use NumPy's matrix operations only.",
        calls=[
            *("Ridge", "RidgeCV", "ridge_regression", "_ridge_regression", "KernelRidge"),
            *("BayesianRidge", "ElasticNet", "SGDRegressor", "TweedieRegressor"),
        ],
    ),
    Mistake(
        "λ ignored",
        "No penalty is at work in your weights, whatever λ is. Where does it come in?",
        strengths("0"),
    ),
    Mistake(
        "λ subtracted",
        "Your penalty rewards large weights. Check the sign in front of λ.",
        edit("gram + ", "gram - "),
    ),
    Mistake(
        "λ for √λ in the stacked system",
        "Stacking extra rows under X is a fine method, but least squares squares those rows, so "
        "your penalty has strength λ².",
        strengths("lam**2"),
        mentions=["vstack", "concatenate", "r_", "block"],
    ),
    Mistake(
        "λ squared",
        "Your penalty has strength λ². In the loss the weights are squared, but λ is not.",
        strengths("lam**2"),
    ),
    Mistake(
        "λ halved or doubled",
        "Your penalty is off by a factor of 2. Some books have a ½ in the loss, but in our "
        "equation the 2s have already cancelled.",
        strengths("lam / 2", "lam * 2"),
    ),
    Mistake(
        "λ scaled by n",
        "Your penalty changes with the number of rows. Our loss is a sum of squared errors, not a "
        "mean, so n does not appear.",
        strengths("lam * len(X)", "lam / len(X)"),
    ),
    Mistake(
        "One over λ",
        "Your penalty gets weaker as λ grows, as it does with `C`. λ is the strength itself.",
        strengths("1 / lam"),
    ),
    Mistake(
        "Penalty always 1",
        "Your penalty always has strength 1, whatever λ is.",
        strengths("1"),
    ),
    Mistake(
        "λ cut to a whole number",
        "The fractional part of λ is lost, as when it is written into an array of integers.",
        strengths("int(lam)"),
    ),
    Mistake(
        "Integer matrix truncates λ",
        "An array of integers cannot store the fractional part of λ, and XᵀX is such an array when "
        "X holds whole numbers. Build a new matrix instead of writing λ into that one.",
        edit(SOLVE, "solve(matrix.astype(X.dtype), moments)"),
        error="Cannot cast ufunc 'add' output",
        only_on=on_integers,
    ),
    Mistake(
        "λ added off the diagonal",
        "λ reaches too many entries, as it does when a plain number, a vector or a "
        "block of ones is added to a matrix. Which entries should it reach?",
        edit(PENALTY, "strength", "strength * len(identity)", "strength + identity")
        + edit(PENALTY, "strength * identity.diagonal()", "strength * identity.diagonal()[:, None]")
        + edit("np.eye(X.shape[1])", "np.ones((X.shape[1], X.shape[1]))")
        + edit(PENALTY, "strength * np.outer(identity.diagonal(), identity.diagonal())"),
        seen=observers.added_everywhere,
    ),
    Mistake(
        "λ multiplies XᵀX",
        "In your matrix λ scales XᵀX, or a part of it. The penalty is a term of its own, which is "
        "added and does not depend on X.",
        edit("gram + ", "gram * ", "lam * gram + 0 * ")
        + edit(PENALTY, "strength * gram", "strength * gram * identity")
        + edit(SOLVE, "solve((gram + lam) * identity, moments)"),
    ),
    Mistake(
        "λ added after inverting",
        "The penalty belongs inside the matrix that is inverted. Check your brackets.",
        edit(SOLVE, "(inverse(gram) + matrix - gram) @ moments"),
    ),
    Mistake(
        "Least squares adjusted afterwards",
        "You find the least-squares weights first and bring in λ afterwards. The penalty has to go "
        "into the matrix before you solve.",
        edit(
            SOLVE,
            *(f"solve(gram, moments) {how}" for how in ("+ lam", "- lam", "* lam", "/ lam")),
            *(
                f"solve(gram, moments) {how}"
                for how in ("/ (1 + lam)", "* (1 + lam)", "* (1 - lam)")
            ),
            "solve(gram, moments) + matrix - gram",
            "(w := solve(gram, moments)) + lam * w**2",
            "(w := solve(gram, moments)) + lam * w @ w",
        ),
    ),
    Mistake(
        "λ on the right-hand side",
        "You add λ to Xᵀy. It belongs in the matrix on the other side of the equation.",
        edit(SOLVE, "solve(gram, moments + lam)", "solve(gram, moments + matrix - gram)")
        + edit("moments = X.T @ y", "moments = X.T @ y + lam"),
    ),
    Mistake(
        "* in place of @",
        "`*` multiplies entry by entry. A product of two matrices, or of a matrix and a vector, "
        "needs `@`.",
        edit("X.T @ y", "X.T * y")
        + edit("X.T @ X", "X.T * X")
        + edit(SOLVE, "inverse(matrix) * moments", "inverse(matrix) * X.T @ y")
        + edit(SOLVE, "inverse(matrix) * X.T * y", "inverse(matrix) @ X.T * y"),
        error=r"broadcast together with shapes \((\d+),(?!\1\))(\d+)\) \(\2,\1\)",  # X.T * X
    ),
    Mistake(
        "Inverted twice",
        "`solve` already undoes the matrix that it is given. Together with an inverse, the two "
        "cancel. Use one or the other.",
        edit(SOLVE, "matrix @ moments"),
        mentions=["inv", "pinv"],
    ),
    Mistake(
        "No inverse",
        "You multiply by the matrix where the equation undoes it. How does `least_squares` deal "
        "with the ⁻¹?",
        edit(SOLVE, "matrix @ moments"),
    ),
    Mistake(
        "Divides by the entries",
        "You divide by each entry of the matrix, which is not its inverse. How does "
        "`least_squares` deal with the ⁻¹?",
        edit(SOLVE, "matrix**-1.0 @ moments", "moments / matrix"),
    ),
    Mistake(
        "Equation not solved",
        "You return the matrix on the left of the equation. The weights are what you get by "
        "solving it, as `least_squares` does.",
        edit(SOLVE, "matrix"),
    ),
    Mistake(
        "y left out",
        "Your result does not depend on y. The inverse still has to be applied to Xᵀy.",
        edit(SOLVE, "inverse(matrix)", "inverse(matrix) @ X.T"),
    ),
    Mistake(
        "y in place of Xᵀy",
        "The right-hand side should have one entry for each weight, and y has one for each row.",
        edit("X.T @ y", "y"),
        seen=observers.targets_alone,
    ),
    Mistake(
        "Transpose left out",
        "One of your products has X where the equation has Xᵀ.",
        edit("X.T @ y", "X @ y") + edit("X.T @ X", "X @ X"),
    ),
    Mistake(
        "Predictions for weights",
        "You return Xw, a prediction for each row. Return the weights w themselves.",
        edit("return weights", "return X @ weights"),
    ),
    Mistake(
        "XXᵀ in place of XᵀX",
        "The order of a matrix product matters. Yours has a row and a column for each data point, "
        "but you need one for each weight.",
        edit("X.T @ X", "X @ X.T"),
        seen=observers.rows_for_columns,
    ),
    Mistake(
        "Second column of ones",
        "X has its column of ones already, so use X as it is.",
        edit("# X as it is", "X = np.column_stack([np.ones(len(X)), X])"),
        seen=observers.column_added,
    ),
    Mistake(
        "Identity of the wrong size",
        "The penalty needs a row and a column for each weight, however many there are.",
        seen=observers.penalty_size,
    ),
    Mistake(
        "Identity not given a size",
        "That number is how many rows and columns the identity matrix is to have.",
        seen=observers.identity_from_array,
    ),
    Mistake(
        "Arguments of solve swapped",
        "It takes the matrix first. Compare it with the call in `least_squares`.",
        seen=observers.sides_exchanged,
    ),
    Mistake(
        "No penalty in the matrix",
        "The penalty has to be in there before you solve.",
        seen=observers.nothing_added,
    ),
    Mistake(
        "Penalty of the wrong strength",
        "A weight that is penalised gets λ itself.",
        seen=observers.other_strength_added,
    ),
    Mistake(
        "Fails on whole numbers",
        "X may be an array of integers, and this line cannot put fractions into one. Make a new "
        "array instead.",
        error="Cannot cast ufunc",
        only_on=on_integers,
    ),
]
for mistake in FORMULA_MISTAKES:
    mistake.reread = FORMULA
