"""Reduce a model, a plot or some weights to what all right answers share.

The self-checks use these in the notebook, so they are public and hold no answer.
"""

import contextlib
import functools
import inspect
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import norm

from course.exercises.quiet import replaced
from course.exercises.reading import as_numbers

Penalty = IntEnum("Penalty", "NONE L1 L2")
Strength = IntEnum("Strength", "TOO_STRONG USEFUL TOO_WEAK AS_GIVEN WEAKER_STILL")
Drawing = IntEnum("Drawing", "LINES DOTS ONE_POINT WEIGHTS AGAINST_POSITIONS OTHER_X BENT")
Legend = IntEnum("Legend", "RIGHT MISSING MISSING_AND_UNLABELLED TOO_EARLY ON_THE_DOTS UNNAMED")
Styles = IntEnum("Styles", "DIFFERENT SAME TOO_FEW_LINES")
NAMES = ("MLE", "MAP")
WITHOUT_PENALTY_ARGUMENT: dict[str | None, dict[str, float]] = {
    "l2": {},
    "elasticnet": {},
    "l1": {"l1_ratio": 1},
    None: {"C": np.inf},
}


@contextlib.contextmanager
def either_spelling() -> Iterator[None]:
    """Inside this block LogisticRegression takes the settings of scikit-learn 1.6 and of 1.10,
    whichever version is installed: `penalty`, `multi_class`, `alpha` for 1 / C, `solver="auto"`."""
    from sklearn.linear_model import LogisticRegression as Model

    create = Model.__init__
    change = Model.set_params
    known = inspect.signature(Model).parameters

    def translated(settings: dict[str, Any]) -> dict[str, Any]:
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
        create(model, **translated(settings | dict(zip(["penalty"], penalty, strict=False))))

    def change_either(model: Any, **settings: Any) -> Any:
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


def read_model(model: Any) -> dict[str, Any]:
    """Says how a LogisticRegression is penalized. Raises ValueError if it cannot be fitted."""
    from sklearn.base import clone
    from sklearn.linear_model import LogisticRegression

    if type(model) is not LogisticRegression:
        raise TypeError("not a LogisticRegression")
    settings = model.get_params()
    penalty = Penalty.L2
    if settings.get("penalty", "l2") in (None, "none"):
        penalty = Penalty.NONE
    elif settings.get("penalty") in ("l1", "elasticnet") or settings["l1_ratio"]:
        is_l2 = settings.get("penalty") == "elasticnet" and settings["l1_ratio"] == 0
        penalty = Penalty.L2 if is_l2 else Penalty.L1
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
    return bool(norm(unpenalized) > 1.01 * norm(some) > 2 * norm(strong) > 0)


def frees_intercept(unpenalized: np.ndarray, w: np.ndarray, shifted: np.ndarray) -> bool:
    """Says whether the slopes shrink, and only the first weight follows a shift of y by 100."""
    moved = shifted - w
    follows = abs(moved[0] - 100) < 0.02 and abs(moved[1:]).max() < 0.02
    return bool(norm(w[1:]) < 0.99 * norm(unpenalized[1:]) and follows)


def points_of(line: Any) -> np.ndarray:
    """Returns the x values and the heights of a Matplotlib line."""
    if hasattr(line, "get_xy1"):  # drawn with axline, which keeps a point and a slope
        x, y = line.get_xy1()
        return as_numbers([(x, y), line.get_xy2() or (x + 1, y + line.get_slope())]).T
    return as_numbers(line.get_xydata()).T


def intercept_and_slope(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Returns the weights of the line through these points, or NaN if there is no such line."""
    if len(xs) != len(ys) or np.isnan([xs, ys]).any() or len(set(xs)) < 2:
        return np.full(2, np.nan)
    fit = np.polyfit(xs, ys, 1)
    return fit[::-1] if np.allclose(np.polyval(fit, xs), ys) else np.full(2, np.nan)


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
    said = [name for name in NAMES if name in label.upper()]
    return min(said, key=label.upper().index, default=None)


class Look(NamedTuple):
    """What a reader goes by to match a line to its legend entry."""

    colour: str
    dashes: str
    marker: str


def look_of(line: Any) -> Look:
    """Returns how a Matplotlib line looks."""
    return Look(str(line.get_color()), line.get_linestyle(), str(line.get_marker()))


def styles_of(lines: list) -> Styles:
    """Says whether the two lines differ in more than colour."""
    if len(lines) < 2:
        return Styles.TOO_FEW_LINES
    styles = {(look.dashes, look.marker) for look in map(look_of, lines)}
    return Styles.SAME if len(styles) == 1 else Styles.DIFFERENT


def read_lines(ax: Any, x: Any, y: Any, *weights: np.ndarray) -> dict[str, Any]:
    """Returns the lines that a reader would take for MLE and MAP, and what the legend says."""
    lines = [line for line in ax.get_lines() if line.get_linestyle() != "None"]
    legend = ax.get_legend() or next(iter(ax.figure.legends), None)
    entries = zip(legend.legend_handles, legend.get_texts(), strict=False) if legend else ()
    samples = {name_in(text.get_text()): sample for sample, text in entries}
    shown: dict[str, Any] = {}
    for name in (name for name in NAMES if hasattr(samples.get(name), "get_xydata")):
        alike = [line for line in lines if look_of(line) == look_of(samples[name])]
        alike = [line for line in alike if line not in shown.values()]
        if alike:
            shown[name] = min(alike, key=lambda line: name_in(line.get_label()) != name)
    on_the_dots = any(name in samples and name not in shown for name in NAMES)
    labelled = {name_in(line.get_label()): line for line in lines[::-1]}
    named = {} if on_the_dots else dict(shown)
    for name in (name for name in NAMES if name in labelled):
        if labelled[name] not in named.values():
            named.setdefault(name, labelled[name])
    has_labels = len(named) == min(len(lines), 2)
    fits = {line: intercept_and_slope(*points_of(line)) for line in lines}
    misses = [
        (np.nan_to_num(abs(fits[line] - w).sum(), nan=np.inf), place, name)
        for place, line in enumerate(lines)
        for name, w in zip(NAMES, weights, strict=True)
    ]
    for _, place, name in sorted(misses):  # a line without a name is taken for the nearest one
        if lines[place] not in named.values():
            named.setdefault(name, lines[place])

    if legend is None:
        state = Legend.MISSING if has_labels else Legend.MISSING_AND_UNLABELLED
    elif on_the_dots:
        state = Legend.ON_THE_DOTS
    elif named and named == shown:
        state = Legend.RIGHT
    else:
        state = Legend.TOO_EARLY if has_labels and lines else Legend.UNNAMED
    drawings = [how_drawn(line, x, weights) for line in named.values()]
    if len(named) < 2 and len(ax.collections) + len(ax.get_lines()) - len(lines) > 1:
        drawings.append(Drawing.DOTS)
    return {f"{name} line": fits[named[name]] if name in named else [] for name in NAMES} | {
        "drawing": max(drawings, default=Drawing.LINES),
        "legend": state,
        "styles": styles_of(list(named.values())),
    }
