"""Declares the mistakes that Exercises 2.5a and 2.5b share. Their references are alike."""

import numpy as np

from course.exercises import Mistake, edit, edit_argument, edit_call, edit_result
from helpers.regularization import observers

FORMULA = "From least squares to ridge"
WATCHED = [*observers.INVERTS, "eye", "identity"]
SOLVE = "solve(A, b)"
INVERSE = "solve(A, np.eye(len(A)))"

SECOND_ONES = (
    "A second column of ones gives one weight too many. X has its column of ones already, so use "
    "X as it is."
)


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
        "Your result looks as if there were no penalty, whatever λ is. Where does λ come in?",
        edit("lam *", "0 *"),
    ),
    Mistake(
        "λ subtracted",
        "Your result looks as if the penalty were subtracted, which favours large weights. Check "
        "the sign in front of λ.",
        edit("gram +", "gram -"),
    ),
    Mistake(
        "Penalty of strength λ²",
        "Your result looks as if the penalty had strength λ², where it should have λ. Do you "
        "stack extra rows under X? That is a fine method, but least squares squares those rows.",
        edit_argument("lam", "lam**2"),
        mentions=["vstack", "concatenate", "r_", "block"],
    ),
    Mistake(
        "λ squared",
        "Your result looks as if the penalty had strength λ². In the loss the weights are "
        "squared, but λ is not.",
        edit_argument("lam", "lam**2"),
    ),
    Mistake(
        "λ halved or doubled",
        "Your result looks as if λ were half or twice as large. Some books have a ½ in the loss, "
        "but in our equation the 2s have already cancelled.",
        edit_argument("lam", "lam / 2", "lam * 2"),
    ),
    Mistake(
        "λ scaled by n",
        "Your result looks as if λ were multiplied or divided by the number of rows. Our loss is "
        "a sum of squared errors, not a mean, so n does not appear.",
        edit_argument("lam", "lam * len(X)", "lam / len(X)"),
    ),
    Mistake(
        "One over λ",
        "Your result looks as if the strength of the penalty were 1 / λ, as it is 1 / C in "
        "scikit-learn. λ is the strength itself.",
        edit_argument("lam", "1 / lam"),
    ),
    Mistake(
        "Penalty always 1",
        "Your result looks as if the penalty had strength 1, whatever λ is. Its strength should "
        "be λ.",
        edit("lam *", "1 *"),
    ),
    Mistake(
        "λ cut to a whole number",
        "Your result looks as if λ had lost its fractional part. That happens when it is written "
        "into an array of integers.",
        edit_argument("lam", "int(lam)"),
    ),
    Mistake(
        "Integer matrix cannot hold λ",
        "An array of integers cannot store the fractional part of λ. When X holds whole numbers, "
        "XᵀX is such an array, and so is any array that copies its type. Put λ into a new matrix "
        "of floats.",
        edit_call(SOLVE, "solve(A.astype(X.dtype), b)"),
        error="Cannot cast ufunc 'add' output",
        only_on=on_integers,
    ),
    Mistake(
        "Penalty off the diagonal",
        "The penalty reaches too many entries when a plain number, a vector or a block of ones is "
        "added to a matrix. Which entries should it reach?",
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
        "XᵀX multiplied by λ or I",
        "Your result looks as if XᵀX were multiplied by λ, or entry by entry by the identity "
        "matrix, or by both. The penalty is a term of its own, which is added and does not depend "
        "on X.",
        edit("gram +", "gram *", "lam * gram + 0 *")
        + edit("* identity", "* gram", "* gram * identity")
        + edit_call(SOLVE, "solve((gram + lam) * identity, b)"),
    ),
    Mistake(
        "λ added after inverting",
        "Your result looks as if the penalty were added to the inverse. It belongs inside the "
        "matrix that is inverted. Check your brackets.",
        edit_call(SOLVE, "solve(gram, b) + (A - gram) @ b"),
    ),
    Mistake(
        "Least squares adjusted afterwards",
        "Your result looks like the least-squares weights, changed by λ afterwards. The penalty "
        "has to be added to the matrix before you solve.",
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
        "Your result looks as if the penalty were added to Xᵀy. It belongs in the matrix on the "
        "other side of the equation.",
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
        "Inverse has no effect",
        "Your result looks as if the matrix were multiplied in, where the equation undoes it. "
        "That happens when an inverse is never used, or is given to `solve`, which inverts it "
        "again. Invert exactly once.",
        edit_call(SOLVE, "A @ b"),
        mentions=["inv", "pinv"],
    ),
    Mistake(
        "No inverse",
        "Your result looks as if the matrix were multiplied in, where the equation undoes it. How "
        "does `least_squares` deal with the ⁻¹?",
        edit_call(SOLVE, "A @ b"),
    ),
    Mistake(
        "Divides by the entries",
        "Your result looks as if you divided by each entry of the matrix, which does not give its "
        "inverse. How does `least_squares` deal with the ⁻¹?",
        edit_call(SOLVE, "A**-1.0 @ b", "b / A"),
    ),
    Mistake(
        "Equation not solved",
        "Your result looks as if it came from the matrix on the left of the equation alone. The "
        "weights are what you get by solving the equation, as `least_squares` does.",
        edit_call(SOLVE, "A"),
    ),
    Mistake(
        "y left out",
        "Your result looks as if it stopped before y comes in. The inverse still has to be "
        "applied to Xᵀy.",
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
        "Your result looks as if a product had X where the equation has Xᵀ.",
        edit("X.T @ y", "X @ y") + edit("X.T @ X", "X @ X"),
    ),
    Mistake(
        "Predictions for weights",
        "Your result looks like Xw, a prediction for each row. Return the weights w themselves.",
        edit_result("X @ result"),
    ),
    Mistake(
        "XXᵀ in place of XᵀX",
        "The order of a matrix product matters. XXᵀ has a row and a column for each data point, "
        "but equation (1) needs them for each weight.",
        edit("X.T @ X", "X @ X.T"),
        seen=observers.rows_for_columns,
    ),
    Mistake(
        "Second column of ones",
        SECOND_ONES,
        edit_argument("X", "np.c_[np.ones(len(X)), X]", "np.c_[X, np.ones(len(X))]"),
        seen=observers.column_added,
    ),
    Mistake(
        "Matrix of the wrong size",
        "XᵀX and the penalty each need a row and a column for each weight, however many there are.",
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
        "The penalty has to be added to that matrix before you solve.",
        seen=observers.nothing_added,
    ),
    Mistake(
        "Penalty of the wrong strength",
        "A weight that is penalized gets λ itself.",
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
