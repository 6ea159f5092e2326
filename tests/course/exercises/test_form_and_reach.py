"""Slips that any exercise can draw: `^`, code that never runs, and a result in the wrong form."""

from dataclasses import replace

import numpy as np
import pytest

from course.exercises import Check
from course.exercises.selfcheck import SelfCheck
from course.exercises.wording import counted, ordinal
from tests.course.exercises.test_diagnosis import (
    MEANS,
    SHARE,
    SIZE,
    SPREAD,
    answer,
    declared,
    said,
    spread,
)
from tests.courses import ROOT, printed_by


def parity(a, b):
    return (a ^ b) & 1


def halves(table):
    return table / 2, table[:2] + 1


def extremes(table):
    return table.min(), table.max()


def best(options, table):
    chosen = table.mean(axis=1).argmin()
    return options[chosen], table[chosen].mean()


def tables_alone(rng):
    return [(rng.normal(size=shape).round(2),) for shape in [(2, 2), (4, 3), (5, 4)]]


def contests(rng):
    return [([0.5, 0.25, 0.125], rng.normal(size=(3, 4)) - [[0], [n], [5]]) for n in (0, 9, 1)]


PARITY = declared(parity, *SHARE.checks)
HALVES = declared(halves, Check("Right", 1, tables_alone), parts=["half", "top"])
EXTREMES = declared(extremes, Check("Right", 1, tables_alone), parts=["least", "most"])
BEST = declared(best, Check("Right", 1, contests), parts=["option", "score"])
MODEL = "from sklearn.linear_model import Ridge"


@pytest.mark.parametrize(
    ("exercise", "body", "words"),
    [
        (SHARE, "return 3 * a^2 / 2 + b", "`**`"),
        (SHARE, "return 3 * a^2 * b", "`**`"),
        (SHARE, "return 3 * 2^a + b", "`**`"),
        (SHARE, "a ^= 2\nreturn a / b", "`**`"),
        (SHARE, "return (a / b)^b", "`**`"),
        (SHARE, "return a * (a + b)^{-1}", "inverse"),
        (SPREAD, "return (table.T @ table)^-1 @ table.T, weight", "inverse"),
        (SPREAD, "return (table.T @ table)^(-1), weight", "inverse"),
    ],
)
def test_a_caret_is_named_wherever_precedence_puts_it(exercise, body, words):
    finding = said(exercise, body)
    assert finding.name == "^ is not a power" and words in finding.advice
    assert "^" in finding.line and "It happens in" not in finding.advice


def test_a_caret_before_t_is_a_transpose():
    assert said(SPREAD, "return table^T @ table, weight").name == "^ is not a transpose"


@pytest.mark.parametrize("body", ["return a ^ b", "return (a ^ b ^ 1) & 1"])
def test_a_caret_that_may_be_meant_is_not_named(body):
    assert "^" not in said(PARITY, body).name


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return a * b\nreturn a / (a + b)", "Line 4 never runs, because the `return` in line 3"),
        ("return\nwhole = a + b\nreturn a / whole", "Lines 4 to 5 never run"),
        ("if a > 9:\n    return 1\nelse:\n    return a\nreturn a / (a + b)", "every branch"),
        ("for n in [a]:\n    break\n    return n / (a + b)", "`break`"),
        ("w = b\nfor n in [a]:\n    continue\n    w += n\nreturn a / w", "`continue`"),
    ],
)
def test_code_that_never_runs_is_named_if_the_result_lacks_it(body, words):
    finding = said(SHARE, body)
    assert finding.name == "Code that never runs" and words in finding.advice


@pytest.mark.parametrize(
    "start",
    [
        "for n in (a, b):\n    a += 0 * n\n    continue\n    n += 1",
        "for n in (a, b):\n    continue\n    seen = a",
        "for n in (a, b):\n    if n < 0:\n        continue\n        a += n",
        "for n in (a, b):\n    if n > 0:\n        return a / b\n        continue",
        "if a < b:\n    return a / b\nelse:\n    return b / a\nreturn 0",
    ],
)
def test_harmless_code_that_never_runs_is_not_named(start):
    assert said(SHARE, f"{start}\nreturn a / b").name == "Not right yet"


def test_an_error_comes_before_code_that_never_runs():
    body = "for n in (a, b):\n    continue\n    a += n\nreturn a / (b - b)"
    assert said(SHARE, body).name == "Divides by zero"


@pytest.mark.parametrize("rest", ["raise NotImplementedError()", "print(a)", "return -a / (a + b)"])
def test_idle_lines_below_a_return_are_passed_over(rest):
    assert said(SHARE, f"return -a / (a + b)\n{rest}").name == "Wrong sign"


def test_given_lines_below_a_return_are_passed_over():
    spec = replace(SHARE.spec, untouched="def share(a, b):\n    return a * b")
    function = answer(SHARE, "return -a / (a + b)\nreturn a * b")
    assert SelfCheck({"9.9": spec}).judge("9.9", function).finding.name == "Wrong sign"


def test_code_that_never_runs_hides_no_sure_mistake_and_costs_nothing():
    finding = said(SHARE, "return -a / (a + b)\nreturn b")
    assert finding.name == "Wrong sign" and finding.advice.endswith("ends the function.")
    assert said(SHARE, "return a / (a + b)\nreturn b") is None


@pytest.mark.parametrize(
    ("exercise", "body", "name", "words"),
    [
        (EXTREMES, "return Ridge(), table.max()", "Wrong kind of result", "is a Ridge model"),
        (EXTREMES, "return table.min(), table.max", "Wrong kind of result", "The second value"),
        (EXTREMES, "return {table.min(), table.max()}", "Wrong kind of result", "a set of 2"),
        (
            EXTREMES,
            "return np.array([table.min()]), np.array([table.max()])",
            "Wrong shape",
            "Each value that `extremes` returns is an array of floats with shape (1,)",
        ),
        (EXTREMES, "return table.min(axis=0)", "Wrong number of values", "one array"),
        (EXTREMES, "return table.max(), table.max()", "Same value twice", "first and the second"),
        (HALVES, "return table[:2] + 1", "Wrong number of values", "one array, of shape (2, 2)"),
        (
            BEST,
            "return options[np.argmin(table)], 0",
            "Several numbers where one is needed",
            "`argmin` counts through all",
        ),
        (
            BEST,
            "return Ridge.fit(table, options), 0",
            "Class in place of an object",
            "`Ridge` is a class",
        ),
        (BEST, "return Ridge().predict(table), options", "Model not fitted", "fitted before"),
        (SPREAD, "return weight @ table, 0", "@ with a single number", "`*`"),
        (SPREAD, "return table > 0 & table < weight, 0", "& or | on numbers", "brackets"),
        (SHARE, "return round(100 * a / (a + b), 1)", "In percent", "nearest 0.1"),
    ],
)
def test_a_slip_is_described_as_it_is(exercise, body, name, words):
    finding = said(exercise, body, MODEL)
    assert finding.name == name and words in finding.advice


def test_one_array_is_shown_whole():
    assert "half =" not in said(HALVES, "return table[:2] + 1").evidence.split("Expected")[0]


def test_an_array_of_the_values_is_right():
    assert said(EXTREMES, "return np.array([table.min(), table.max()])") is None


def test_only_a_part_that_was_rounded_is_called_imprecise():
    picked = said(BEST, "n = table.round().sum()\nreturn options[int(n) % 2], np.sin(n)")
    assert "precise" not in picked.name
    rounded = said(BEST, "return options[0], round(table.max(), 1)")
    assert "Your score never has more than 1 decimal place" in rounded.advice


def test_a_wrong_result_comes_before_a_changed_argument():
    strict = declared(spread, *SPREAD.checks, parts=SPREAD.parts, forbid_changing_inputs=True)
    report = strict.grade(answer(strict, f"table[0] += 1\nreturn {MEANS}, {SIZE}"))
    assert report.mistake.name == "Not right yet; Changes its inputs"
    assert report.mistake.advice.index("should be") < report.mistake.advice.index("alters")


def test_counts_and_positions_are_in_english():
    assert [counted(2, thing) for thing in ("entry", "array")] == ["2 entries", "2 arrays"]
    assert list(map(ordinal, np.array([1, 11, 21]))) == ["second", "12th", "22nd"]


def test_a_cell_shows_each_warning_once(tmp_path):
    set_up = (
        f"import sys, warnings\nsys.path.insert(0, {str(ROOT)!r})\nsys.stderr = sys.stdout\n"
        "from course.exercises.selfcheck import SelfCheck\ncheck = SelfCheck({})"
    )
    warns = (
        "for text in ['old', 'odd'] * 10:\n"
        "    with warnings.catch_warnings():\n        warnings.warn(text)"
    )
    for shown in printed_by(tmp_path, [set_up, warns, set_up, warns])[1::2]:
        assert (shown.count("Warning: old"), shown.count("Warning: odd")) == (1, 1)
