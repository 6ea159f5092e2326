"""Declares Exercise 2.7."""

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise, Mistake, edit, edit_result
from helpers import reference
from helpers.practice import observers


def with_average_truncated(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """Returns both numbers, from an average that was stored in an array of the truth's type."""
    average = predictions.mean(axis=0).astype(truth.dtype)
    return np.mean((average - truth) ** 2), np.mean((predictions - average) ** 2)


def ensemble(rng: RandomState, models: int, points: int) -> tuple[np.ndarray, np.ndarray]:
    """Draws models that are biased up at some points and down at others, and unevenly spread."""
    truth = rng.normal(3, 2, points)
    centre = truth + rng.normal(0.4, 1, points)
    spread = rng.uniform(0.3, 2, points)
    return rng.normal(centre, spread, (models, points)).round(2), truth.round(2)


def typical(rng: RandomState) -> list[tuple]:
    """Draws more models than points, and then more points than models."""
    return [ensemble(rng, 13, 6), ensemble(rng, 5, 17)]


def unusual(rng: RandomState) -> list[tuple]:
    """Draws as many models as points, and then two models whose numbers are all whole."""
    integer_case = tuple((10 * array).astype(int) for array in ensemble(rng, 2, 9))
    return [ensemble(rng, 7, 7), integer_case]


VARIANCE = "predictions.var(axis=0)"

BIAS_VARIANCE = Exercise(
    key="2.7",
    reference=reference.bias_variance,
    forbid_changing_inputs=True,
    returns="two numbers: bias², then the variance",
    parts=["bias²", "variance"],
    reread="From a picture to two numbers",
    hints=[
        "Follow the table row by row. Start with the average prediction at each point: it should "
        "have the same shape as `truth`.",
        "The `axis` argument of `np.mean` names the axis that disappears. You want the models to "
        "disappear and the points to stay. Which axis holds the models?",
        "For bias², square the gap between the average and the truth at each point, and only then "
        "take the mean. For the variance, `np.var` takes an `axis` too; `truth` plays no part.",
    ],
    examples=[
        (np.array([[1.0, 2], [1, 5], [4, 8]]), np.array([3.0, 2])),  # the notebook's table
        (np.array([[0.5, 2, 4, 1], [1.5, 5, 3, 1]]), np.array([2.0, 1, 3, 1.5])),
        # On a square array the wrong axis gives numbers that we can recognize, not an exception.
        (np.array([[1.0, 4, 2], [3, 7, 0], [2, 1, 7]]), np.array([1.0, 6, 2.5])),
    ],
    checks=[
        Check("The first number is bias²", 1, typical, parts=["bias²"]),
        Check("The second number is the variance", 1, typical, parts=["variance"]),
        Check("Both are right for any numbers of models and points, and for integers", 1, unusual),
    ],
    mistakes=[
        Mistake(
            "Wrong axis",
            "Each row is one model, so the average and the variance at a point come from that "
            "point's column. Work down the columns first, not along the rows or over the whole "
            "table.",
            edit("axis=0", "axis=1", "")
            + edit("mean(axis=0)", "mean(axis=1)", "mean()")
            + edit("average - truth", "(predictions - truth).mean(axis=1)")
            + edit("var(axis=0)", "var(axis=1)", "var()"),
            seen=observers.along_rows,
        ),
        Mistake(
            "Averaged before squaring",
            "Your bias² looks as if the gaps were averaged first, so that those above and below "
            "cancel. Square the gap at each point, and then take the mean over the points.",
            edit("bias**2", "bias.mean() ** 2"),
        ),
        Mistake(
            "Mean size squared",
            "Your result looks as if the sizes of the gaps, or the standard deviations, were "
            "averaged and then squared. The square of a mean is not the mean of the squares: "
            "square at each point first.",
            edit("bias**2", "abs(bias).mean() ** 2")
            + edit("np.mean(variance)", "np.mean(variance**0.5) ** 2"),
        ),
        Mistake(
            "Variance always zero",
            "Your variance is 0 for every input tried. It should measure how far each model is "
            "from the average model, with each gap squared before any mean is taken.",
            edit(VARIANCE, "np.zeros(1)"),
        ),
        Mistake(
            "Gaps not squared in the variance",
            "Your variance looks as if it came from the sizes of the gaps. Square each gap from "
            "the average model, and then take the mean.",
            edit(VARIANCE, "abs(predictions - average)"),
        ),
        Mistake(
            "Bias not squared",
            "The first number should be bias²: square the gap at each point, and take no square "
            "root afterwards.",
            edit("bias**2", "bias", "-bias", "abs(bias)", "bias * 2")
            + edit("np.mean(bias**2)", "np.mean(bias**2) ** 0.5"),
        ),
        Mistake(
            "Standard deviation for variance",
            "The standard deviation is the square root of the variance. We want the variance.",
            edit("predictions.var", "predictions.std")
            + edit("np.mean(variance)", "np.mean(variance) ** 0.5"),
        ),
        Mistake(
            "MSE as bias²",
            "Your bias² looks as if each model were compared with the truth, which mixes the "
            "variance in. Bias compares just one curve with the truth: the average of the models.",
            edit("average - truth", "predictions - truth"),
        ),
        Mistake(
            "Variance measured around the truth",
            "Variance is the spread of the models around their own average, not around the truth.",
            edit(
                VARIANCE,
                "np.mean((predictions - truth) ** 2, axis=0)",
                "np.var(predictions - truth)",
            ),
        ),
        Mistake(
            "Variance of the average curve",
            "Your variance looks as if it measured how the average curve, or its gap from the "
            "truth, varies from point to point. We want how much the models differ from each "
            "other at each point.",
            edit(VARIANCE, "average.var()", "bias.var()"),
        ),
        Mistake(
            "Variance of the truth",
            "Your variance looks as if it measured how the truth varies from point to point. We "
            "want how much the models differ from each other at each point.",
            edit(VARIANCE, "truth.var()"),
        ),
        Mistake(
            "Divides by one model too few",
            "Statistics courses often divide by one less than the count. Here, divide by the "
            "number of models, or the parts will not add up to the error.",
            edit("var(axis=0)", "var(axis=0, ddof=1)"),
            seen=observers.other_count,
        ),
        Mistake(
            "Sum for mean",
            "Your result looks as if a sum stood in place of a mean, so that it grows with the "
            "number of points or of models.",
            edit("np.mean", "np.sum")
            + edit("np.mean(bias", "np.sum(bias")
            + edit("predictions.mean", "predictions.sum")
            + edit("np.mean(variance)", "np.sum(variance)", "np.mean(variance) * len(predictions)"),
        ),
        Mistake(
            "Mean over the points not taken",
            "Your result has several values where one is wanted. Each of the two numbers should "
            "be a mean over the points.",
            edit("np.mean", "")
            + edit("np.mean(bias", "(bias")
            + edit("np.mean(variance)", "variance"),
        ),
        Mistake(
            "Fractions lost in an integer array",
            "When the inputs hold integers, your result looks as if the average prediction had "
            "lost its fractions. Keep it in an array of floats.",
            [*edit("bias = average", "bias = average.astype(truth.dtype)"), with_average_truncated],
        ),
        Mistake(
            "Bias² and variance swapped",
            "The two numbers are in the wrong order: bias² should come first.",
            edit_result("result[::-1]"),
        ),
    ],
    watch=observers.STATISTICS,
)
