"""Reduces a model, a plot or some weights to what all right answers share.

The self-checks use these in the notebook, so they are public and hold no answer.
"""

import contextlib
import functools
import inspect
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import norm

from course.exercises.quiet import replaced
from course.exercises.reading import as_numbers


class Penalty(IntEnum):
    """Names the kind of penalty that a model has."""

    NONE = auto()
    L1 = auto()
    L2 = auto()


class Strength(IntEnum):
    """Names how strong a model's penalty is, for Exercise 2.2."""

    TOO_STRONG = auto()
    USEFUL = auto()
    TOO_WEAK = auto()
    AS_GIVEN = auto()  # the C that the answer cell starts with
    WEAKER_THAN_GIVEN = auto()


class Drawing(IntEnum):
    """Names how the weights were drawn. Of several faults in a plot, the last here is reported."""

    LINES = auto()  # which is right
    DOTS = auto()
    ONE_POINT = auto()
    WEIGHTS = auto()  # the two weights are the heights
    AGAINST_POSITIONS = auto()  # the heights are right, but drawn against 0, 1, 2 and so on
    OTHER_X = auto()  # the heights are right, but drawn against yet other values
    BENT = auto()


class Legend(IntEnum):
    """Names the state of a plot's legend."""

    RIGHT = auto()
    MISSING = auto()
    MISSING_AND_UNLABELLED = auto()
    TOO_EARLY = auto()  # a line has its label, but the legend does not show it
    ON_THE_DOTS = auto()  # MLE or MAP stands beside something that is not a line
    UNNAMED = auto()


class Styles(IntEnum):
    """Names whether a plot's two lines differ in more than colour."""

    DIFFERENT = auto()
    SAME = auto()
    TOO_FEW_LINES = auto()


LINE_NAMES = ("MLE", "MAP")
# C is one over the penalty's strength. Exercise 2.2 starts with the first, and asks for one between
# the other two.
GIVEN_C = 1e10
LARGEST_USEFUL_C = 1
SMALLEST_USEFUL_C = 1e-3
# What stands for each value of `penalty`, in the versions that have no such argument.
WITHOUT_PENALTY_ARGUMENT: dict[str | None, dict[str, float]] = {
    "l2": {},
    "elasticnet": {},
    "l1": {"l1_ratio": 1},
    None: {"C": np.inf},
}


@contextlib.contextmanager
def accepting_old_and_new_settings() -> Iterator[None]:
    """Makes LogisticRegression take the settings of scikit-learn 1.6 and of 1.10, in this block.

    The old settings are `penalty` and `multi_class`. The new ones are `alpha`, which is 1 / C, and
    `solver="auto"`. Each is translated if the installed version lacks it.
    """
    from sklearn.linear_model import LogisticRegression as Model

    original_init = Model.__init__
    original_set_params = Model.set_params
    known = inspect.signature(Model).parameters

    def translated(settings: dict[str, Any]) -> dict[str, Any]:
        """Returns the settings as the installed version spells them."""
        if "alpha" in settings and "alpha" not in known and "C" not in settings:
            alpha = settings.pop("alpha")
            settings["C"] = 1 / alpha if alpha else np.inf
        if "penalty" not in known and settings.get("penalty", "") in WITHOUT_PENALTY_ARGUMENT:
            settings |= WITHOUT_PENALTY_ARGUMENT[settings.pop("penalty")]
        if "multi_class" not in known:  # with two classes it made no difference
            settings.pop("multi_class", None)
        if settings.get("solver") == "auto" and "alpha" not in known:
            del settings["solver"]
        return settings

    @functools.wraps(original_init)
    def translating_init(model: Any, *penalty: Any, **settings: Any) -> None:
        """Stands in for `__init__`, whose only positional argument was once the penalty."""
        if penalty:
            settings["penalty"] = penalty[0]
        original_init(model, **translated(settings))

    def translating_set_params(model: Any, **settings: Any) -> Any:
        """Stands in for `set_params`."""
        return original_set_params(model, **translated(settings))

    with (
        replaced(Model, "__init__", translating_init),
        replaced(Model, "set_params", translating_set_params),
    ):
        yield


def strength_of(C: float) -> Strength:
    """Says how strong the penalty is with this C."""
    if C > GIVEN_C:
        return Strength.WEAKER_THAN_GIVEN
    if C == GIVEN_C:
        return Strength.AS_GIVEN
    if C > LARGEST_USEFUL_C:
        return Strength.TOO_WEAK
    return Strength.USEFUL if C >= SMALLEST_USEFUL_C else Strength.TOO_STRONG


def penalty_in(settings: dict[str, Any]) -> Penalty:
    """Returns the kind of penalty that a LogisticRegression with these settings asks for."""
    name = settings.get("penalty", "l2")
    if name in (None, "none"):
        return Penalty.NONE
    if name == "elasticnet" and settings["l1_ratio"] == 0:
        return Penalty.L2
    if name in ("l1", "elasticnet") or settings["l1_ratio"]:
        return Penalty.L1
    return Penalty.L2


def read_model(model: Any) -> dict[str, Any]:
    """Says how a LogisticRegression is penalized. Raises ValueError if it cannot be fitted."""
    from sklearn.base import clone
    from sklearn.linear_model import LogisticRegression

    if type(model) is not LogisticRegression:
        raise TypeError("not a LogisticRegression")
    settings = model.get_params()
    penalty = penalty_in(settings)
    try:
        if penalty is Penalty.L2:
            clone(model).fit([[0.0], [1.0], [2.0], [3.0]], [0, 1, 0, 1])
    except Exception as error:
        raise ValueError(f"Fitting it fails: {error}") from None
    C = settings["C"]
    if C == "deprecated":  # the newest scikit-learn's default, with which `alpha` decides
        C = 1 / settings["alpha"] if settings["alpha"] else np.inf
    if np.isinf(C):
        # That is no penalty at all. Its strength counts as right, so that only one fault is named.
        penalty = Penalty.NONE
        strength = Strength.USEFUL
    else:
        strength = strength_of(C)
    return {"penalty": penalty, "strength": strength, "trained": hasattr(model, "coef_")}


def shrinks_as_penalty_grows(
    w_unpenalized: np.ndarray, w_large_penalty: np.ndarray, w_huge_penalty: np.ndarray
) -> bool:
    """Says whether the weights get shorter, and then about half as long or less, but not zero."""
    # The extra 1% keeps a rounding error from counting as the first change.
    middle_norm = 1.01 * norm(w_large_penalty)
    return bool(norm(w_unpenalized) > middle_norm > 2 * norm(w_huge_penalty) > 0)


def leaves_intercept_unpenalized(
    w_unpenalized: np.ndarray, w_penalized: np.ndarray, w_for_shifted_y: np.ndarray
) -> bool:
    """Says whether a penalty shrinks the slopes, and adding 100 to y moves only the intercept.

    The last two fits have the same penalty. The intercept is the first weight of each.
    """
    change = w_for_shifted_y - w_penalized
    intercept_follows = abs(change[0] - 100) < 0.02
    slopes_stay = abs(change[1:]).max() < 0.02
    slopes_shrink = norm(w_penalized[1:]) < 0.99 * norm(w_unpenalized[1:])
    return bool(slopes_shrink and intercept_follows and slopes_stay)


def points_of(line: Any) -> np.ndarray:
    """Returns the x values and the heights of a Matplotlib line."""
    if hasattr(line, "get_xy1"):  # drawn with axline, which keeps a point and a slope
        x, y = line.get_xy1()
        second_point = line.get_xy2() or (x + 1, y + line.get_slope())
        return as_numbers([(x, y), second_point]).T
    return as_numbers(line.get_xydata()).T


def intercept_and_slope(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Returns the weights of the line through these points, or NaN if there is no such line."""
    if len(xs) != len(ys) or np.isnan([xs, ys]).any() or len(set(xs)) < 2:
        return np.full(2, np.nan)
    fit = np.polyfit(xs, ys, 1)
    if not np.allclose(np.polyval(fit, xs), ys):
        return np.full(2, np.nan)
    return fit[::-1]


def is_straight(xs: np.ndarray, ys: np.ndarray) -> bool:
    """Says whether these points lie on one line that has an intercept and a slope."""
    return not np.isnan(intercept_and_slope(xs, ys)).any()


def how_drawn(line: Any, data_xs: np.ndarray, weights: tuple) -> Drawing:
    """Says whether this is a straight line, and if not, what the student has plotted instead."""
    drawn_xs, heights = points_of(line)
    if len(drawn_xs) == 1:
        return Drawing.ONE_POINT
    if any(np.array_equal(heights, w) for w in weights):
        return Drawing.WEIGHTS
    if is_straight(drawn_xs, heights):
        return Drawing.LINES
    if not is_straight(data_xs, heights):
        return Drawing.BENT
    # The heights would make a straight line over the data's x, but were drawn over other values.
    if np.array_equal(drawn_xs, range(len(data_xs))):
        return Drawing.AGAINST_POSITIONS
    return Drawing.OTHER_X


def name_in(label: str) -> str | None:
    """Returns MLE or MAP, whichever the label says first."""
    said = [name for name in LINE_NAMES if name in label.upper()]
    return min(said, key=label.upper().index, default=None)


class LineStyle(NamedTuple):
    """Holds what a reader goes by to match a line to its legend entry."""

    colour: str
    dashes: str
    marker: str


def style_of(line: Any) -> LineStyle:
    """Returns how a Matplotlib line looks."""
    return LineStyle(str(line.get_color()), line.get_linestyle(), str(line.get_marker()))


def styles_of(lines: list) -> Styles:
    """Says whether the two lines differ in more than colour."""
    if len(lines) < 2:
        return Styles.TOO_FEW_LINES
    styles = {(style.dashes, style.marker) for style in map(style_of, lines)}
    return Styles.SAME if len(styles) == 1 else Styles.DIFFERENT


def legend_samples(legend: Any) -> dict[str | None, Any]:
    """Returns what the legend, if there is one, draws beside the words MLE and MAP."""
    samples = {}
    if legend:
        for sample, text in zip(legend.legend_handles, legend.get_texts(), strict=False):
            samples[name_in(text.get_text())] = sample
    return samples


def lines_in_legend(lines: list, samples: dict[str | None, Any]) -> dict[str, Any]:
    """Returns, by name, the lines that look like the legend's samples for MLE and MAP."""
    found: dict[str, Any] = {}
    for name in LINE_NAMES:
        sample = samples.get(name)
        if not hasattr(sample, "get_xydata"):  # there is none, or it is not a line
            continue
        free = [line for line in lines if line not in found.values()]
        alike = [line for line in free if style_of(line) == style_of(sample)]
        labelled = [line for line in alike if name_in(line.get_label()) == name]
        if labelled:
            found[name] = labelled[0]
        elif alike:
            found[name] = alike[0]
    return found


def add_labelled_lines(named: dict[str, Any], lines: list) -> None:
    """Gives each name that has no line yet to the first line with that label, if it is free."""
    for name in LINE_NAMES:
        labelled = [line for line in lines if name_in(line.get_label()) == name]
        if labelled and labelled[0] not in named.values():
            named.setdefault(name, labelled[0])


def add_nearest_lines(named: dict[str, Any], lines: list, weights: tuple) -> None:
    """Gives each name that has no line yet to the free line that is nearest to its weights."""
    candidates = []
    for position, line in enumerate(lines):
        fit = intercept_and_slope(*points_of(line))
        for name, w in zip(LINE_NAMES, weights, strict=True):
            distance = np.nan_to_num(abs(fit - w).sum(), nan=np.inf)
            candidates.append((distance, position, name))
    for _, position, name in sorted(candidates):
        if lines[position] not in named.values():
            named.setdefault(name, lines[position])


def identify_lines(ax: Any, lines: list, weights: tuple) -> tuple[dict[str, Any], Legend]:
    """Returns the MLE line and the MAP line by name, as far as they exist, and the legend's state.

    A line is known by the legend, or else by its label, or else by its weights.
    """
    legend = ax.get_legend() or next(iter(ax.figure.legends), None)
    samples = legend_samples(legend)
    in_legend = lines_in_legend(lines, samples)
    # If the legend has MLE or MAP beside something that is none of the lines, it is not trusted.
    is_legend_misplaced = any(name in samples and name not in in_legend for name in LINE_NAMES)
    named = {} if is_legend_misplaced else dict(in_legend)
    add_labelled_lines(named, lines)
    are_all_labelled = len(named) == min(len(lines), len(LINE_NAMES))
    add_nearest_lines(named, lines, weights)

    if legend is None:
        state = Legend.MISSING if are_all_labelled else Legend.MISSING_AND_UNLABELLED
    elif is_legend_misplaced:
        state = Legend.ON_THE_DOTS
    elif named and named == in_legend:
        state = Legend.RIGHT
    elif lines and are_all_labelled:
        state = Legend.TOO_EARLY
    else:
        state = Legend.UNNAMED
    return named, state


def read_lines(ax: Any, x: Any, y: Any, *weights: np.ndarray) -> dict[str, Any]:
    """Returns the lines that a person would take for MLE and MAP, and how they are drawn.

    It is given the Axes that the student's `plot_lines` returned, and all of that call's arguments.
    """
    lines = [line for line in ax.get_lines() if line.get_linestyle() != "None"]
    named, legend_state = identify_lines(ax, lines, weights)

    drawings = [how_drawn(line, x, weights) for line in named.values()]
    plots_without_a_line = len(ax.get_lines()) - len(lines)
    sets_of_dots = len(ax.collections) + plots_without_a_line
    if len(named) < 2 and sets_of_dots > 1:  # one set is the data
        drawings.append(Drawing.DOTS)

    reading: dict[str, Any] = {"MLE line": [], "MAP line": []}
    for name, line in named.items():
        reading[f"{name} line"] = intercept_and_slope(*points_of(line))
    reading["drawing"] = max(drawings, default=Drawing.LINES)
    reading["legend"] = legend_state
    reading["styles"] = styles_of(list(named.values()))
    return reading
