"""Declares Exercise 2.5c, in which the student plots the MLE line and the MAP line.

A *solver* is a right or wrong answer of ours. Those here draw nothing. They return the dict in
which `read_lines` would describe their plot.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise, Mistake, Solver
from helpers import reference
from helpers.regularization import observers
from helpers.regularization.readers import Drawing, Legend, Styles, read_lines


class Line(NamedTuple):
    """Holds the two weights of a line."""

    intercept: float
    slope: float


def plot_of(choose_lines: Solver, **other_parts: Any) -> Solver:
    """Returns a solver whose plot has other lines than the right ones.

    `choose_lines` gets the right MLE line and MAP line, and returns the two that take their place.
    `other_parts` replace entries of the plot's description, such as its `legend`.
    """

    def plot_lines(x: Any, y: Any, w_mle: np.ndarray, w_map: np.ndarray) -> dict[str, Any]:
        chosen = choose_lines(Line(*w_mle), Line(*w_map))
        mle_line, map_line = map(np.array, chosen)
        return reference.plot_lines(x, y, mle_line, map_line) | other_parts

    return plot_lines


def either_line(change: Solver) -> list[Solver]:
    """Returns the solvers that change both lines, or just one."""
    return [
        plot_of(lambda mle, map_: (change(mle), change(map_))),
        plot_of(lambda mle, map_: (change(mle), map_)),
        plot_of(lambda mle, map_: (mle, change(map_))),
    ]


def plot_inputs(rng: RandomState) -> list[tuple]:
    """Returns one random case, in which x is in no order and the four weights all differ."""
    x = (np.array([2, -1, 4, 0, 1, -2, 3]) + rng.uniform(-0.4, 0.4, 7)).round(1)
    mle = rng.uniform([8, -3.5], [12, -2.2]).round(1)
    map_ = rng.uniform([4, -1.8], [7, -1.2]).round(1)
    intercept, slope = mle
    y = (intercept + slope * x + rng.normal(0, 1, 7)).round(1)
    return [(x, y, mle, map_)]


PLOT_LINES = Exercise(
    key="2.5c",
    reference=reference.plot_lines,
    forbid_changing_inputs=True,
    returns="the Axes `ax` that you drew on",
    reader=read_lines,
    show_expected=False,
    parts=["MLE line", "MAP line", "drawing", "legend", "styles"],
    starter=plot_of(lambda *_: ([], []), legend=Legend.MISSING, styles=Styles.TOO_FEW_LINES),
    reread="Seeing the difference",
    hints=[
        "Each weight vector is [intercept, slope]. What height does it predict at a given x?",
        "`ax.plot` takes the x values and the heights, and joins them up. Call it once for each "
        "weight vector.",
        "Give each `ax.plot` call a `label`. Labels only appear once you ask the Axes for a "
        "legend, after the lines are drawn.",
    ],
    examples=[
        (np.array([2.0, 1, 4]), np.array([2.0, 5, 1]), np.array([5.5, 1.2]), np.array([1.7, 0.1]))
    ],
    checks=[
        Check(
            "The MLE line has the intercept and slope in w_mle",
            0.75,
            plot_inputs,
            parts=["MLE line"],
        ),
        Check(
            "The MAP line has the intercept and slope in w_map",
            0.75,
            plot_inputs,
            parts=["MAP line"],
        ),
        Check("A legend says which is which", 0.25, plot_inputs, parts=["legend"], follows=True),
        Check(
            "The lines differ in more than colour",
            0.25,
            plot_inputs,
            parts=["styles"],
            follows=True,
        ),
    ],
    mistakes=[
        Mistake(
            "Intercept and slope swapped",
            "The column of ones comes first, so the first weight is the intercept.",
            either_line(lambda line: [line.slope, line.intercept]),
        ),
        Mistake(
            "Intercept left out",
            "One of your lines passes through the origin. Each prediction needs both weights.",
            either_line(lambda line: [0, line.slope]),
        ),
        Mistake(
            "x and heights swapped",
            "`ax.plot` takes the x values first and the heights second.",
            either_line(lambda line: [-line.intercept / line.slope, 1 / line.slope]),
        ),
        Mistake(
            "Labels swapped",
            "The line called MLE has the intercept and slope in `w_map`, and the line called MAP "
            "has those in `w_mle`.",
            plot_of(lambda mle, map_: (map_, mle)),
        ),
        Mistake(
            "MAP line drawn from w_mle",
            "The line that should show `w_map` has the intercept and slope in `w_mle`.",
            plot_of(lambda mle, map_: (mle, mle)),
        ),
        Mistake(
            "MLE line drawn from w_map",
            "The line that should show `w_mle` has the intercept and slope in `w_map`.",
            plot_of(lambda mle, map_: (map_, map_)),
        ),
        Mistake(
            "Weights of the two lines mixed",
            "At least one of your lines has the intercept of one weight vector and the slope of "
            "the other. The MLE line takes both of its numbers from `w_mle`, and the MAP line "
            "both from `w_map`.",
            [
                plot_of(lambda mle, map_: (mle, [map_.intercept, mle.slope])),
                plot_of(lambda mle, map_: (mle, [mle.intercept, map_.slope])),
                plot_of(lambda mle, map_: ([mle.intercept, map_.slope], map_)),
                plot_of(lambda mle, map_: ([map_.intercept, mle.slope], map_)),
            ],
        ),
        Mistake(
            "One line from the intercepts, and one from the slopes",
            "One of your lines is made of the first number of each weight vector, and the other "
            "of the second numbers. Each vector holds the intercept and the slope of one line.",
            [
                plot_of(lambda mle, map_: zip(mle, map_, strict=True)),
                plot_of(lambda mle, map_: zip(map_, mle, strict=True)),
            ],
        ),
        Mistake(
            "Weights added together",
            "One of your lines has the sum of its two weights as its slope or its intercept. Only "
            "the slope should be multiplied by x, and the intercept is added to that product.",
            either_line(lambda line: [0, sum(line)]) + either_line(lambda line: [sum(line), 1]),
        ),
        Mistake(
            "Slope has the wrong sign",
            "One of your lines slopes the wrong way. The slope's own sign already says which way, "
            "so add the slope times x to the intercept.",
            either_line(lambda line: [line.intercept, -line.slope]),
        ),
        Mistake(
            "A line is missing",
            "The Axes that you return needs two lines, one from each weight vector. It does not "
            "have them both.",
            either_line(lambda line: []),
        ),
        Mistake(
            "Dots in place of lines",
            "Your plot has several sets of dots, and fewer than two lines. Each weight vector "
            "needs a line.",
            shows={"drawing": Drawing.DOTS},
        ),
        Mistake(
            "One point for a line",
            "One of your lines has a single point, so there is nothing to join. Give `ax.plot` "
            "all of `x` at once, and what the weights predict at each.",
            shows={"drawing": Drawing.ONE_POINT},
        ),
        Mistake(
            "Plots the weights themselves",
            "The heights of one of your lines are the two numbers in a weight vector. Draw what "
            "those weights predict at each x.",
            shows={"drawing": Drawing.WEIGHTS},
        ),
        Mistake(
            "x values left out",
            "One of your lines is drawn against 0, 1, 2 and so on, which is what `ax.plot` does "
            "when it gets no x values. Give it `x` first.",
            shows={"drawing": Drawing.AGAINST_POSITIONS},
        ),
        Mistake(
            "Heights drawn at other x values",
            "One of your lines has heights that would be straight against `x`, but they are drawn "
            "against other values, or against `x` in another order. If you sort `x` or make a "
            "grid, predict at those same values.",
            shows={"drawing": Drawing.OTHER_X},
        ),
        Mistake(
            "Line not straight",
            "One of your lines does not run straight from left to right. Its height should be the "
            "intercept plus the slope times x.",
            shows={"drawing": None},
        ),
        Mistake(
            "Label given without its keyword",
            "`ax.plot` reads a bare string as a colour and a style. A name needs `label=`.",
            error="(?i)'[^']*(MLE|MAP)[^']*' is not a valid format string",
        ),
        Mistake(
            "Legend given separate strings",
            "A legend takes the first of several arguments for the things that it should name. If "
            "the lines have labels, it needs no arguments at all.",
            seen=observers.legend_given_strings,
        ),
        Mistake(
            "No legend",
            "Labels stay invisible until the Axes has a legend. Ask for it after you draw.",
            shows={"legend": Legend.MISSING},
        ),
        Mistake(
            "No legend, and MLE or MAP missing",
            'A reader needs to know which line is which. Label one "MLE" and the other "MAP", and '
            "then ask for a legend.",
            shows={"legend": Legend.MISSING_AND_UNLABELLED},
        ),
        Mistake(
            "Legend lacks a line",
            'A line has "MLE" or "MAP" in its label, but not in the legend. With no arguments, a '
            "legend shows the labels of what has been drawn by then.",
            shows={"legend": Legend.TOO_EARLY},
        ),
        Mistake(
            "Name not beside its line",
            "The legend puts MLE or MAP beside something other than a line of your plot, such as "
            "the dots. Those names should go with the lines.",
            shows={"legend": Legend.ON_THE_DOTS},
        ),
        Mistake(
            "Legend lacks MLE or MAP",
            'The legend needs one line that is labelled "MLE", and another that is labelled "MAP".',
            shows={"legend": Legend.UNNAMED},
        ),
        Mistake(
            "Both lines have the same style",
            "Your lines have the same dashes and markers, and not every reader can tell colours "
            "apart. Make just one of the lines dashed.",
            shows={"styles": Styles.SAME},
        ),
    ],
    watch=["legend"],
    praise="Both lines are where their weights put them. Now look at how they differ.",
)
