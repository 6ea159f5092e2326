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
    WEAKER_STILL = auto()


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
# What stands for each value of `penalty`, in the versions that have no such argument.
WITHOUT_PENALTY_ARGUMENT: dict[str | None, dict[str, float]] = {
    "l2": {},
    "elasticnet": {},
    "l1": {"l1_ratio": 1},
    None: {"C": np.inf},
}


@contextlib.contextmanager
def either_spelling() -> Iterator[None]:
    """Makes LogisticRegression take the settings of scikit-learn 1.6 and of 1.10, in this block.

    They are `penalty`, `multi_class`, `alpha` for 1 / C, and `solver="auto"`.
    """
    from sklearn.linear_model import LogisticRegression as Model

    create = Model.__init__
    change = Model.set_params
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

    @functools.wraps(create)
    def create_either(model: Any, *penalty: Any, **settings: Any) -> None:
        """Stands in for `__init__`, whose only positional argument was once the penalty."""
        if penalty:
            settings["penalty"] = penalty[0]
        create(model, **translated(settings))

    def change_either(model: Any, **settings: Any) -> Any:
        """Stands in for `set_params`."""
        return change(model, **translated(settings))

    with replaced(Model, "__init__", create_either), replaced(Model, "set_params", change_either):
        yield


def strength_of(C: float) -> Strength:
    """Says how strong the penalty is with this C."""
    if C > 1e10:
        return Strength.WEAKER_STILL
    if C == 1e10:
        return Strength.AS_GIVEN
    if C > 1:
        return Strength.TOO_WEAK
    return Strength.USEFUL if C >= 1e-3 else Strength.TOO_STRONG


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
    if C == "deprecated":
        C = 1 / settings["alpha"] if settings["alpha"] else np.inf
    return {
        "penalty": Penalty.NONE if np.isinf(C) else penalty,
        "strength": Strength.USEFUL if np.isinf(C) else strength_of(C),
        "trained": hasattr(model, "coef_"),
    }


def shrinks(unpenalized: np.ndarray, some: np.ndarray, strong: np.ndarray) -> bool:
    """Says whether the weights get shorter as λ grows."""
    # The factors keep rounding errors from counting as a change.
    return bool(norm(unpenalized) > 1.01 * norm(some) > 2 * norm(strong) > 0)


def frees_intercept(unpenalized: np.ndarray, w: np.ndarray, shifted: np.ndarray) -> bool:
    """Says whether the slopes shrink, and only the first weight follows a shift of y by 100."""
    moved = shifted - w
    intercept_follows = abs(moved[0] - 100) < 0.02
    slopes_stay = abs(moved[1:]).max() < 0.02
    slopes_shrink = norm(w[1:]) < 0.99 * norm(unpenalized[1:])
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


def how_drawn(line: Any, x: np.ndarray, weights: tuple) -> Drawing:
    """Says whether this is a straight line over x, and if not, what it is."""
    xs, ys = points_of(line)
    if len(xs) == 1:
        return Drawing.ONE_POINT
    if any(np.array_equal(ys, w) for w in weights):
        return Drawing.WEIGHTS
    if not np.isnan(intercept_and_slope(xs, ys)).any():
        return Drawing.LINES
    if np.isnan(intercept_and_slope(x, ys)).any():
        return Drawing.BENT
    return Drawing.AGAINST_POSITIONS if np.array_equal(xs, range(len(x))) else Drawing.OTHER_X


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


def read_lines(ax: Any, x: Any, y: Any, *weights: np.ndarray) -> dict[str, Any]:
    """Returns the lines that a reader would take for MLE and MAP, and what the legend says."""
    lines = [line for line in ax.get_lines() if line.get_linestyle() != "None"]
    legend = ax.get_legend() or next(iter(ax.figure.legends), None)
    samples = legend_samples(legend)

    # A line is known by the legend, or else by its label, or else by its weights.
    in_legend = lines_in_legend(lines, samples)
    names_something_else = any(name in samples and name not in in_legend for name in LINE_NAMES)
    named = {} if names_something_else else dict(in_legend)
    add_labelled_lines(named, lines)
    has_labels = len(named) == min(len(lines), 2)
    add_nearest_lines(named, lines, weights)

    if legend is None:
        legend_state = Legend.MISSING if has_labels else Legend.MISSING_AND_UNLABELLED
    elif names_something_else:
        legend_state = Legend.ON_THE_DOTS
    elif named and named == in_legend:
        legend_state = Legend.RIGHT
    else:
        legend_state = Legend.TOO_EARLY if has_labels and lines else Legend.UNNAMED

    drawings = [how_drawn(line, x, weights) for line in named.values()]
    sets_of_dots = len(ax.collections) + len(ax.get_lines()) - len(lines)
    if len(named) < 2 and sets_of_dots > 1:  # one set is the data
        drawings.append(Drawing.DOTS)

    reading: dict[str, Any] = {"MLE line": [], "MAP line": []}
    for name, line in named.items():
        reading[f"{name} line"] = intercept_and_slope(*points_of(line))
    reading["drawing"] = max(drawings, default=Drawing.LINES)
    reading["legend"] = legend_state
    reading["styles"] = styles_of(list(named.values()))
    return reading
