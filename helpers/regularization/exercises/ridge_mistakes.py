"""The mistakes that Exercises 2.5a and 2.5b share. Their references have the same steps."""

import numpy as np

from course.exercises import Mistake, edit, edit_argument, edit_call, edit_result
from helpers.regularization import observers

FORMULA = "From least squares to ridge"
WATCHED = [*observers.INVERTS, "eye", "identity"]
SOLVE = "solve(A, b)"
INVERSE = "solve(A, np.eye(len(A)))"


def on_integers(X: np.ndarray, *_: object) -> bool:
    """Says whether X holds whole numbers."""
    return X.dtype.kind == "i"


# A fixed λ of 0 or 1 is an edit of the penalty alone. As an argument, it would combine with
# "Least squares adjusted afterwards" to give zeros, and so claim a placeholder's result.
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
        edit("lam *", "0 *"),
    ),
    Mistake(
        "λ subtracted",
        "Your penalty rewards large weights. Check the sign in front of λ.",
        edit("gram +", "gram -"),
    ),
    Mistake(
        "λ for √λ in the stacked system",
        "Stacking extra rows under X is a fine method, but least squares squares those rows, so "
        "your penalty has strength λ².",
        edit_argument("lam", "lam**2"),
        mentions=["vstack", "concatenate", "r_", "block"],
    ),
    Mistake(
        "λ squared",
        "Your penalty has strength λ². In the loss the weights are squared, but λ is not.",
        edit_argument("lam", "lam**2"),
    ),
    Mistake(
        "λ halved or doubled",
        "Your penalty is off by a factor of 2. Some books have a ½ in the loss, but in our "
        "equation the 2s have already cancelled.",
        edit_argument("lam", "lam / 2", "lam * 2"),
    ),
    Mistake(
        "λ scaled by n",
        "Your penalty changes with the number of rows. Our loss is a sum of squared errors, not a "
        "mean, so n does not appear.",
        edit_argument("lam", "lam * len(X)", "lam / len(X)"),
    ),
    Mistake(
        "One over λ",
        "Your penalty gets weaker as λ grows, as it does with `C`. λ is the strength itself.",
        edit_argument("lam", "1 / lam"),
    ),
    Mistake(
        "Penalty always 1",
        "Your penalty always has strength 1, whatever λ is.",
        edit("lam *", "1 *"),
    ),
    Mistake(
        "λ cut to a whole number",
        "The fractional part of λ is lost, as when it is written into an array of integers.",
        edit_argument("lam", "int(lam)"),
    ),
    Mistake(
        "Integer matrix truncates λ",
        "An array of integers cannot store the fractional part of λ, and XᵀX is such an array when "
        "X holds whole numbers. Build a new matrix instead of writing λ into that one.",
        edit_call(SOLVE, "solve(A.astype(X.dtype), b)"),
        error="Cannot cast ufunc 'add' output",
        only_on=on_integers,
    ),
    Mistake(
        "λ added off the diagonal",
        "λ reaches too many entries, as it does when a plain number, a vector or a "
        "block of ones is added to a matrix. Which entries should it reach?",
        edit(
            "lam * identity",
            "lam",
            "lam * len(identity)",
            "lam + identity",
            "lam * identity.diagonal()",
            "lam * identity.diagonal()[:, None]",
            "lam * np.outer(identity.diagonal(), identity.diagonal())",
        )
        + edit("np.eye(X.shape[1])", "np.ones(gram.shape)"),
        seen=observers.added_everywhere,
    ),
    Mistake(
        "λ multiplies XᵀX",
        "In your matrix λ scales XᵀX, or a part of it. The penalty is a term of its own, which is "
        "added and does not depend on X.",
        edit("gram +", "gram *", "lam * gram + 0 *")
        + edit("* identity", "* gram", "* gram * identity")
        + edit_call(SOLVE, "solve((gram + lam) * identity, b)"),
    ),
    Mistake(
        "λ added after inverting",
        "The penalty belongs inside the matrix that is inverted. Check your brackets.",
        edit_call(SOLVE, "solve(gram, b) + (A - gram) @ b"),
    ),
    Mistake(
        "Least squares adjusted afterwards",
        "You find the least-squares weights first and bring in λ afterwards. The penalty has to go "
        "into the matrix before you solve.",
        edit_call(
            SOLVE,
            "solve(gram, b) + lam",
            "solve(gram, b) - lam",
            "solve(gram, b) * lam",
            "solve(gram, b) / lam",
            "solve(gram, b) / (1 + lam)",
            "solve(gram, b) * (1 + lam)",
            "solve(gram, b) * (1 - lam)",
            "solve(gram, b) + A - gram",
            "solve(gram, b) + lam * solve(gram, b) ** 2",
            "solve(gram, b) + lam * np.sum(solve(gram, b) ** 2)",
        ),
    ),
    Mistake(
        "λ on the right-hand side",
        "You add λ to Xᵀy. It belongs in the matrix on the other side of the equation.",
        edit_call(SOLVE, "solve(gram, b + lam)", "solve(gram, b + A - gram)")
        + edit("X.T @ y", "X.T @ y + lam"),
    ),
    Mistake(
        "* in place of @",
        "`*` multiplies entry by entry. A product of two matrices, or of a matrix and a vector, "
        "needs `@`.",
        edit("X.T @ y", "X.T * y")
        + edit("X.T @ X", "X.T * X")
        + edit_call(SOLVE, f"{INVERSE} * b", f"{INVERSE} * X.T @ y")
        + edit_call(SOLVE, f"{INVERSE} * X.T * y", f"{INVERSE} @ X.T * y"),
        error=r"broadcast together with shapes \((\d+),(?!\1\))(\d+)\) \(\2,\1\)",  # X.T * X
    ),
    Mistake(
        "Inverted twice",
        "`solve` already undoes the matrix that it is given. Together with an inverse, the two "
        "cancel. Use one or the other.",
        edit_call(SOLVE, "A @ b"),
        mentions=["inv", "pinv"],
    ),
    Mistake(
        "No inverse",
        "You multiply by the matrix where the equation undoes it. How does `least_squares` deal "
        "with the ⁻¹?",
        edit_call(SOLVE, "A @ b"),
    ),
    Mistake(
        "Divides by the entries",
        "You divide by each entry of the matrix, which is not its inverse. How does "
        "`least_squares` deal with the ⁻¹?",
        edit_call(SOLVE, "A**-1.0 @ b", "b / A"),
    ),
    Mistake(
        "Equation not solved",
        "You return the matrix on the left of the equation. The weights are what you get by "
        "solving it, as `least_squares` does.",
        edit_call(SOLVE, "A"),
    ),
    Mistake(
        "y left out",
        "Your result does not depend on y. The inverse still has to be applied to Xᵀy.",
        edit_call(SOLVE, INVERSE, f"{INVERSE} @ X.T"),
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
        edit_result("X @ result"),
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
        edit_argument("X", "np.column_stack([np.ones(len(X)), X])"),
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
