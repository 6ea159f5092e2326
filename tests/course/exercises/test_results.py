"""Every ordinary kind of argument and result, and what is said of a difference in it."""

import html
import re
from collections import Counter, deque
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from course.encoding import from_trusted_text, trusted_text
from course.exercises import Check, Exercise, Mistake
from course.exercises.differences import ResultDoubt
from course.exercises.output import prose_as_html
from course.exercises.wording import written
from course.feedback.pages import sentence
from course.release.data_module import data_module

X = np.array([[0.0, 1], [1, 3], [2, 2], [3, 7], [5, 4]])
Y = np.array([1.0, 2, 2, 5, 9])
TABLE = pd.DataFrame({"town": ["Ayr", "Rye"], "rain": [3.5, None]}, index=["a", "b"])


class Account:
    def __init__(self, balance):
        self.balance = balance


class Sack:
    def __init__(self, items):
        self.items = items

    def __len__(self):
        return len(self.items)

    def __repr__(self):
        return f"Sack({self.items})"

    def size(self):
        return len(self)


class Talkative(Account):
    pass


Talkative.__name__ = "Account"


def with_more(balance):
    account = Talkative(balance)
    account.log = ["opened"]
    return account


def ring(length):
    first = last = SimpleNamespace(value=0)
    for value in range(1, length):
        last.next = last = SimpleNamespace(value=value)
    last.next = first
    return first


def plot(heights, label="rain"):
    _, axes = plt.subplots()
    axes.plot([0, 1], heights)
    axes.set_xlabel(label)
    return axes


def exercise_giving(right, cases=((X,),), **more):
    words = {"key": "1", "returns": "it", "reread": "A heading", "hints": []}
    checks = [Check("Right", 1, lambda rng: cases)]
    return Exercise(reference=right, **words | {"checks": checks} | more)


def verdict(exercise, answer):
    """The points, or the doubt that a person has to settle."""
    report = exercise.grade(answer)
    return report.doubt or report.earned


@pytest.mark.parametrize(
    ("right", "also_right", "wrong", "words"),
    [
        ("Ayr", np.str_("Ayr"), "ayr", "is `'ayr'`, and should be `'Ayr'`"),
        ("12", "12", 12, "is a single number, and should be text"),
        (True, np.True_, False, "is `False`, and should be `True`"),
        ({"a": 1, "b": 2}, {"b": 2.0, "a": 1}, {"a": 1}, "lacks the key `'b'`"),
        ({"a": [1, 2]}, {"a": (1, 2)}, {"a": [1, 3]}, "at `['a'][1]` is `3`, and should be `2`"),
        ({1, "x"}, frozenset(["x", 1]), {1, "x", 4}, "has the member `4`"),
        ([[1], ["a", 2]], ([1], ("a", 2)), [[1], ["a"]], "at `[1]` has 1 entry, and should have 2"),
        (TABLE, TABLE.copy(), TABLE.rename(columns={"rain": "snow"}), "lacks the column `'rain'`"),
        (TABLE, TABLE.convert_dtypes(), TABLE.fillna(0), "at `.loc['b', 'rain']` is `0`"),
        (TABLE, TABLE.copy(), TABLE.reset_index(drop=True), "lacks the row label `'a'`"),
        (TABLE, TABLE.copy(), TABLE[["rain", "town"]], "has the columns `['rain', 'town']`"),
        (TABLE, TABLE.copy(), TABLE.to_numpy(), "should be of the type DataFrame"),
        (TABLE["town"], TABLE["town"].rename("x"), TABLE["town"].str.upper(), "`.loc['a']`"),
        (Y, pd.Series(Y), pd.Series([1, 2, 3, 5, 9]), "at `[2]` is `3`, and should be `2`"),
        (Ridge().fit(X, Y), Ridge(solver="svd").fit(X, Y), Ridge(3).fit(X, Y), "`.coef_[0]`"),
        (Ridge().fit(X, Y), Ridge().fit(X, Y), Ridge(), "has no `coef_`"),
        (Ridge().fit(X, Y), Ridge().fit(X, Y), LinearRegression(), "should be of the type Ridge"),
        (
            DecisionTreeRegressor(random_state=0).fit(X, Y),
            DecisionTreeRegressor(random_state=1).fit(X, Y),
            DecisionTreeRegressor(max_depth=1).fit(X, Y),
            "`.predictions[0]`",
        ),
        (Account(5), with_more(5), Account(6), "at `.balance` is `6`, and should be `5`"),
        ([4e8, 3], [4e8 + 1.5, 3 + 1e-9], [4e8, 77], "at `[1]` is `77`, and should be `3`"),
        ([3e-9, 1e-9], [3.000001e-9, 1e-9], [3e-9, 2e-9], "at `[1]` is `2e-09`"),
        ([1, 0], [1, 3e-12], [1, 1e-4], "at `[1]`"),
        (2e-17, 2.000001e-17, -4e-15, "is `-4e-15`"),
        (5e11, 5 * 10**11, 5e11 - 1, "is `499999999999`"),
        (10**30 + 1, Fraction(10**30 + 1), 10**30, "should be `1000000000000000000000000000001`"),
        ((0.5, 10**6), [0.5000001, 1e6], (0.5, 10**6 + 1), "at `[1]` is `1000001`"),
        (Decimal("1234567.89"), 1234567.89, Decimal("1234567.88"), "should be `123456789/100`"),
        (Fraction(1, 3), Decimal(1) / 3, Fraction(333333, 10**6), "should be `1/3`"),
        ([1 + 2j, 3], np.array([1 + 2j, 3 + 1e-15j]), [1 - 2j, 3], "is `1-2j`"),
        ({0.3, 1e-20}, {0.1 + 0.2, 1e-20}, {0.3, 2e-20}, "lacks the member `1e-20`"),
        ({0.3: "a"}, {0.1 + 0.2: "a"}, {0.31: "a"}, "lacks the key `0.3`"),
        (date(2027, 3, 5), pd.Timestamp("2027-03-05"), date(2027, 5, 3), "is `2027-05-03`"),
        (timedelta(hours=1), np.timedelta64(60, "m"), timedelta(hours=2), "is `2:00:00`"),
        (sparse.eye_array(2), np.eye(2), sparse.eye_array(2) * 2, "at `[0, 0]` is `2`"),
        (np.ma.masked_less([1, 2], 2), [np.nan, 2], [1, 2], "should be `nan`"),
        (np.empty((0, 2)), [], [[1, 2]], "should be of shape (0, 2)"),
        (deque("ab"), ["a", "b"], deque("ba"), "the right entries in another order"),
        (5e-10, 5.00004e-10, 5.0001e-10, "is `5.0001e-10`"),
        (b"ab", bytearray(b"ab"), "ab", "is text, and should be of the type bytes"),
        (ring(3), ring(3), ring(2), "`.next.next` is text"),
        (np.inf, float("inf"), -np.inf, "is `-inf`, and should be `inf`"),
    ],
)
def test_a_result_is_compared_in_its_own_terms(right, also_right, wrong, words):
    exercise = exercise_giving(lambda X: right)
    assert exercise.grade(lambda X: also_right).earned == 1
    report = exercise.grade(lambda X: wrong)
    assert report.earned == 0 and words in report.mistake.advice
    parts = exercise.hidden.right
    assert repr(from_trusted_text(trusted_text(parts))).count("array") == repr(parts).count("array")


def test_a_plot_is_what_a_reader_sees_of_it():
    exercise = exercise_giving(lambda X: plot([2, 3]))
    assert exercise.grade(lambda X: plot([2, 3]).figure).earned == 1
    assert (
        "whose line lacks the point (1.0, 3.0)"
        in exercise.grade(lambda X: plot([2, 4])).mistake.advice
    )
    assert exercise.grade(lambda X: plot([2, 3], "")).mistake.name == "No x label"


def test_a_variable_is_checked_without_showing_the_right_value():
    mistake = Mistake("Per cent", "Give a share.", 37.5)
    words = {"key": "1", "returns": "a share", "reread": "A heading", "hints": []}
    checks = [Check("Right", 1)]
    exercise = Exercise(
        reference=0.375, variable="rate", checks=checks, mistakes=[mistake], **words
    )
    assert exercise.grade(3 / 8).earned == 1
    assert exercise.grade(37.5).mistake.name == "Per cent"
    assert exercise.grade(None).mistake.name == "Not attempted"
    assert "375" not in repr(exercise.grade(0.5).mistake)


class Secretive:
    _value = 1


def pie(X):
    _, axes = plt.subplots()
    axes.pie([1, 2])
    return axes


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        (lambda X: Secretive(), "holds a Secretive, which has nothing public to compare"),
        (lambda X: {"fit": stats.norm(1)}, "holds a rv_continuous_frozen, which cannot be"),
        (lambda X: [lambda: 1], "holds a function"),
        (lambda X: {object()}, "holds a object"),
        (lambda X: X.sort(), "is always None"),
        (pie, "is a plot with no lines"),
        (lambda X: DecisionTreeRegressor().fit(X[:, :1], Y), "accepts no argument"),
    ],
)
def test_a_right_result_that_cannot_be_compared_is_refused_by_name(reference, words):
    with pytest.raises(ValueError, match=f"The result of `{reference.__name__}` .*{words}"):
        exercise_giving(reference).grade(id)


def test_a_students_result_that_cannot_be_compared_goes_to_a_person_unless_it_is_code():
    exercise = exercise_giving(lambda X: [1.5, 2])
    assert verdict(exercise, lambda X: [1.5, stats.norm(2)]) == ResultDoubt.TYPE
    assert verdict(exercise, lambda X: [7, stats.norm(2)]) == 0
    assert verdict(exercise, lambda X: X.mean) == 0
    assert verdict(exercise, lambda X: (n / 2 for n in (3, 4))) == 1


SAMPLES = [(np.random.RandomState(n).normal(size=n).round(2),) for n in (4, 6, 8, 12)]


STEPS = np.geomspace(1e-3, 1e-2, 6)


def slow_dft(signal):
    n = np.arange(len(signal))
    return np.exp(-2j * np.pi * np.outer(n, n) / len(signal)) @ signal


def residual_sum(x):
    return (x - x.mean()).sum() * 1e6


def turned(degrees):
    return np.cos(np.radians(degrees))


def photoelectric(frequency):
    return max(0, 6.626e-34 * frequency - 3e-19), 3e8 / frequency


@pytest.mark.parametrize(
    ("reference", "cases", "right", "wrong"),
    [
        (residual_sum, SAMPLES, lambda x: 0, lambda x: 0.1),
        (
            turned,
            [(90,), (60,), (270,)],
            lambda d: round(turned(d), 12),
            lambda d: turned(d) + 1e-3,
        ),
        (slow_dft, [([1, 1, 1, 1],), ([0, 2, 0, -2],)], np.fft.fft, np.fft.ifft),
        (
            lambda x: abs(slow_dft(x)) ** 2,
            [(np.ones(5),), (np.cos(np.arange(8) * np.pi / 2),)],
            lambda x: abs(np.fft.fft(x)) ** 2,
            lambda x: abs(np.fft.fft(x)),
        ),
        (lambda n: 0.5**n, [(80,), (200,)], lambda n: 1 / 2**n, lambda n: 0.5 ** (n + 1)),
        (
            lambda x: np.prod(abs(x) * 1e-9),
            SAMPLES,
            lambda x: np.exp(np.log(abs(x) * 1e-9).sum()),
            lambda x: -np.prod(abs(x) * 1e-9),
        ),
    ],
)
def test_what_rounding_leaves_is_zero_and_a_real_number_is_not(reference, cases, right, wrong):
    exercise = exercise_giving(reference, cases)
    assert (verdict(exercise, right), verdict(exercise, wrong)) == (1, 0)
    assert exercise.recording.notices == []


@pytest.mark.parametrize(
    ("reference", "other"),
    [
        (lambda a: a * np.sin(np.arange(9) * np.pi / 2), lambda a: [0, a, 0, -a] * 2 + [0]),
        (lambda a: np.c_[a * STEPS, 1e10 / STEPS], lambda a: np.c_[2 * a * STEPS, 1e10 / STEPS]),
        (lambda a: (9.1e-31, a * 8.2e-14), lambda a: (1.7e-29, a * 8.2e-14)),
    ],
)
def test_a_tiny_number_that_may_be_real_is_never_taken_for_zero(reference, other):
    exercise = exercise_giving(reference, [(1.5,), (2.5,)])
    assert (verdict(exercise, reference), verdict(exercise, other)) == (1, ResultDoubt.ROUNDING)
    assert "absolute_tolerance=0" in exercise.recording.notices[0]
    strict = exercise_giving(reference, [(1.5,), (2.5,)], absolute_tolerance=0)
    assert verdict(strict, other) == 0


def test_numbers_of_very_different_sizes_go_to_a_person_until_the_author_has_said():
    cases = [(1e14,), (6e14,), (9e14,)]

    def negative_below_threshold(frequency):
        return 6.626e-34 * frequency - 3e-19, 3e8 / frequency

    unsaid = exercise_giving(photoelectric, cases)
    assert verdict(unsaid, negative_below_threshold) == ResultDoubt.ROUNDING
    assert "absolute_tolerance=0" in unsaid.recording.notices[0]
    for margin, points in [(0, 0), (1e-12, 1)]:
        said = exercise_giving(photoelectric, cases, absolute_tolerance=margin, tolerance=1e-5)
        assert (verdict(said, negative_below_threshold), said.recording.notices) == (points, [])


def test_a_stated_tolerance_holds_for_whole_numbers_too():
    assert verdict(exercise_giving(lambda X: 5000, tolerance=0.01), lambda X: 5020) == 1
    assert verdict(exercise_giving(lambda X: 5000, absolute_tolerance=1), lambda X: 5001) == 1
    assert verdict(exercise_giving(lambda X: 10**7, absolute_tolerance=1), lambda X: 10**7 + 2) == 0


WORDS = [(list("bcaacbd"),), (list("zyyx"),)]


def most_common(words):
    return sorted(Counter(words).items(), key=lambda pair: -pair[1])


@pytest.mark.parametrize(
    ("form", "column"),
    [
        (list, 1),
        (lambda pairs: pd.Series(dict(pairs)), "values"),
        (lambda pairs: pd.DataFrame(pairs, columns=["word", "count"]), "count"),
        (lambda pairs: [(ord(word), count) for word, count in pairs], 1),
        (lambda pairs: [{"word": word, "n": count} for word, count in pairs], "n"),
    ],
)
@pytest.mark.parametrize(
    ("order", "verdicts"),
    [
        (None, [ResultDoubt.TIES, 0, 0]),
        ("exact", [0, 0, 0]),
        ("ties", [1, 0, 0]),
        ("any", [1, 1, 0]),
    ],
)
def test_order_is_as_free_as_the_author_says(form, column, order, verdicts):
    options = {"sorted_by": column} if order == "ties" else {"order": order}
    exercise = exercise_giving(lambda words: form(most_common(words)), WORDS, **options)
    answers = [
        lambda words: form(most_common(sorted(words))),
        lambda words: form(most_common(words)[::-1]),
        lambda words: form([(word, count + 1) for word, count in most_common(words)]),
    ]
    assert [verdict(exercise, answer) for answer in answers] == verdicts
    assert len(exercise.recording.notices) == (order is None)


def test_rows_tie_only_in_all_the_columns_that_are_named():
    table = pd.DataFrame({"team": list("aabbb"), "score": [1, 2, 5, 5, 3], "who": list("vwxyz")})

    def ranked(table, ascending=(True, False)):
        return table.sort_values(["team", "score"], ascending=list(ascending))

    exercise = exercise_giving(ranked, [(table,)], sorted_by=["team", "score"])
    assert verdict(exercise, lambda t: ranked(t[::-1].reset_index(drop=True))) == 1
    assert verdict(exercise, lambda t: ranked(t, (True, True))) == 0
    with pytest.raises(ValueError, match="rows of the result have no cells to sort by"):
        exercise_giving(lambda X: ["b", "a"], sorted_by=0).grade(id)


def test_the_same_moment_in_another_zone_goes_to_a_person():
    noon = pd.Timestamp("2027-03-05 12:00", tz="UTC")
    exercise = exercise_giving(lambda X: noon.tz_convert("Asia/Tokyo"))
    assert verdict(exercise, lambda X: noon.tz_convert("Asia/Seoul")) == 1
    assert verdict(exercise, lambda X: noon) == ResultDoubt.ZONE


def drawn(names=("Ayr", "Rye"), labels=("sin", "cos"), other_way=False):
    months = pd.Series([1.0, 4, 2], pd.date_range("2027-01-01", periods=3, freq="MS"))
    _, (bars, lines, dates) = plt.subplots(3)
    bars.bar(names, [3, 5])
    lines.plot([0, 1], [0, 1], [0, 1], [1, 0])
    lines.legend(labels)
    lines.set_title("Waves", loc="left" if other_way else "center")
    lines.plot([1, 2], [3, 4], "o") if other_way else lines.scatter([1, 2], [3, 4])
    months.plot(ax=dates) if other_way else dates.plot(months.index, months)
    return bars.figure


def test_a_plots_names_and_legend_count_and_the_way_of_drawing_does_not():
    exercise = exercise_giving(lambda X: drawn())
    assert verdict(exercise, lambda X: drawn(other_way=True)) == 1
    assert verdict(exercise, lambda X: drawn(names=("Rye", "Ayr"))) == 0
    assert verdict(exercise, lambda X: drawn(labels=("cos", "sin"))) == 0


def test_each_step_of_a_column_transformer_has_its_own_columns():
    def columns(scaled, other):
        return make_column_transformer((StandardScaler(), scaled), (MinMaxScaler(), other))

    exercise = exercise_giving(lambda X: columns(["a", "b"], ["c"]))
    assert verdict(exercise, lambda X: columns(["b", "a"], ["c"])) == 1
    assert verdict(exercise, lambda X: columns(["c"], ["a", "b"])) == 0


def test_in_any_order_each_entry_still_has_to_be_there_once():
    exercise = exercise_giving(lambda X: np.roots([1, 0, 1, 0]), order="any")
    assert verdict(exercise, lambda X: {1e-17 + 1j, 0, -1j}) == 1
    assert "too often" in exercise.grade(lambda X: [1j, -1j, 0, 0]).mistake.advice


def scaled_neighbours(X, y):
    return make_pipeline(StandardScaler(), KNeighborsRegressor(1)).fit(X, y)


@pytest.mark.parametrize(
    ("steps", "points"),
    [
        ([StandardScaler(), KNeighborsRegressor(n_neighbors=1, algorithm="brute")], 1),
        ([StandardScaler(), DecisionTreeRegressor()], 0),
        ([MinMaxScaler(), KNeighborsRegressor(1)], 0),
        ([StandardScaler(with_std=False), KNeighborsRegressor(1)], 0),
        ([StandardScaler(), KNeighborsRegressor(3, weights="distance")], 0),
    ],
)
def test_models_that_agree_on_their_training_rows_are_told_apart(steps, points):
    rng = np.random.RandomState(0)
    table = pd.DataFrame({"small": rng.normal(size=20), "large": rng.normal(size=20) * 100})
    exercise = exercise_giving(scaled_neighbours, [(table, rng.normal(size=20))])
    named = [(f"step {number}", step) for number, step in enumerate(steps)]
    assert verdict(exercise, lambda X, y: Pipeline(named).fit(X.to_numpy(), y)) == points


def test_models_that_differ_only_beyond_their_training_rows_are_told_apart():
    dose = np.array([0.5, 1.2, 2.4, 3.1, 4.7])
    clipping = lambda x, y: IsotonicRegression(out_of_bounds="clip").fit(x, y)  # noqa: E731
    exercise = exercise_giving(clipping, [(dose, Y)])
    assert verdict(exercise, lambda x, y: clipping(x[:, None], y)) == 1
    assert verdict(exercise, lambda x, y: IsotonicRegression().fit(x, y)) == 0


class Graph:
    def __init__(self, size):
        self.size = size

    @cached_property
    def view(self):
        return SimpleNamespace(graph=self)


def test_an_argument_may_have_cached_a_view_of_itself():
    graph = Graph(3)
    assert graph.view.graph is graph
    assert from_trusted_text(trusted_text(graph)).view.graph.size == 3
    with pytest.raises(ValueError, match="holds itself"):
        verdict(exercise_giving(lambda node: node.value, [(ring(3),)]), len)


def test_true_and_false_beside_numbers_are_shown_as_such():
    exercise = exercise_giving(lambda n: [(True, n), (False, 5)], [(1,), (2,)])
    assert verdict(exercise, lambda n: np.array([[1, n], [0, 5]])) == 1
    assert "True" in written(exercise.spec.right[0][0])


def test_a_model_of_some_columns_may_be_fitted_on_an_array():
    table = pd.DataFrame(X, columns=["a", "b"]).assign(y=Y)
    exercise = exercise_giving(lambda t: Ridge().fit(t[["a", "b"]], t.y), [(table,)])
    assert verdict(exercise, lambda t: Ridge().fit(t[["a", "b"]].to_numpy(), t.y)) == 1
    assert verdict(exercise, lambda t: Ridge().fit(t[["a"]].to_numpy(), t.y)) == 0


def test_a_model_that_is_not_fitted_goes_by_its_settings():
    exercise = exercise_giving(lambda X: make_pipeline(StandardScaler(), Ridge(3)))
    answers = [Ridge(alpha=3.0), Ridge(3, solver="svd"), Ridge(), Ridge(4), Ridge(3).fit(X, Y)]
    verdicts = [
        verdict(exercise, lambda X, m=m: make_pipeline(StandardScaler(), m)) for m in answers
    ]
    assert verdicts == [1, ResultDoubt.MODEL, 0, 0, 0]


def test_a_property_is_given_tables_and_objects_as_such():
    def holds(result):
        table, account = result
        return table["rain"].sum() == account.balance

    check = Check("It adds up", 1, lambda rng: [(X,)], holds=holds)
    exercise = exercise_giving(lambda X: (TABLE, Account(3.5)), checks=[check])
    assert verdict(exercise, lambda X: (TABLE.fillna(1), Account(4.5))) == 1
    assert verdict(exercise, lambda X: (TABLE, Account(4.5))) == 0


def test_any_ordinary_argument_reaches_the_notebook_as_it_is():
    days = pd.Series([1, 2], pd.to_datetime(["2027-03-05", "2027-03-06"]), name="n")
    plain = ["é", True, {"a": {1, 2}}, [[1], (2,)], np.float64(0.5), np.sin, range(3), -0.0]
    values = {"PLAIN": plain, "TABLE": TABLE, "DAYS": days, "MODEL": Ridge().fit(X, Y), "X": X}
    found = {}
    exec(data_module("kit", values).text, found)
    assert found["PLAIN"] == plain and type(found["PLAIN"][4]) is np.float64
    pd.testing.assert_frame_equal(found["TABLE"], TABLE)
    pd.testing.assert_series_equal(found["DAYS"], days, check_index_type=False)
    assert np.array_equal(found["MODEL"].predict(found["X"]), values["MODEL"].predict(X))


@pytest.mark.parametrize(
    ("right", "near", "stated"),
    [
        (1e6, 1e6 + 0.5, {"absolute_tolerance": 0.005}),
        (2.5, 2.500009, {"absolute_tolerance": 1e-6}),
        (Fraction(1, 3), 1 / 3, {}),
        (Fraction(1, 3), Fraction(1 / 3), {"absolute_tolerance": 0}),
    ],
)
def test_where_the_author_may_have_meant_more_precision_a_person_is_asked(right, near, stated):
    def giving(**more):
        return exercise_giving(lambda X: right, **stated, **more)

    assert verdict(giving(), lambda X: near) is ResultDoubt.PRECISION
    assert "`tolerance=0` to refuse it" in giving().recording.notices[0]
    for tolerance, earned in [(0, 0), (1e-5, 1)]:
        assert verdict(giving(tolerance=tolerance), lambda X: near) == earned
        assert verdict(giving(tolerance=tolerance), lambda X: right) == 1
        assert giving(tolerance=tolerance).recording.notices == []


def test_no_tolerance_still_leaves_room_for_rounding_and_none_for_a_whole_number():
    assert verdict(exercise_giving(lambda X: 0.3, tolerance=0), lambda X: 0.1 + 0.2) == 1
    assert verdict(exercise_giving(lambda X: 0.3, tolerance=0), lambda X: 0.3 + 1e-10) == 0
    assert verdict(exercise_giving(lambda X: 10**15, tolerance=0), lambda X: 10**15 + 1) == 0


@pytest.mark.parametrize(
    "wrong", [lambda x: x if x > 1e-20 else 0.0, lambda x: x * (1 + 4e-5)], ids=["zero", "near"]
)
def test_no_rule_is_named_that_changes_nothing_or_next_to_nothing(wrong):
    cases = [(x,) for x in (1 / 3, 1 / 47, 4 / 7, 3e-28, 1 / 9)]
    exercise = exercise_giving(lambda x: x, cases, absolute_tolerance=0)
    report = exercise.grade(wrong)
    assert (report.earned, report.mistake.name) == (0, "Not right yet")


ZEROS = np.roots([1, 0.4, 0.5])
POLES = np.roots([1, -1, 0.6, 0.1])


def pole_zero_plot(zeros=ZEROS, poles=POLES, how="plot", more=lambda axes: None):
    _, axes = plt.subplots()
    for roots, marker, name in [(zeros, "o", "zeros"), (poles, "x", "poles")]:
        if how == "one by one":
            for number, root in enumerate(roots):
                label = None if number else name
                axes.scatter(root.real, root.imag, marker=marker, color="k", label=label)
        else:
            style = {"plot": marker, "joined": f"{marker}-"}[how]
            axes.plot(roots.real, roots.imag, style, label=name)
    more(axes)
    axes.legend()
    plt.close()
    return axes


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"zeros": ZEROS[::-1] * (1 + 1e-15), "poles": POLES[::-1]}, 1),
        ({"how": "one by one"}, 1),
        ({"more": lambda axes: axes.axhline(0)}, 1),
        ({"more": lambda axes: axes.add_patch(plt.Circle((0, 0), 1))}, 1),
        ({"more": lambda axes: axes.plot([0, 1], [1, 0])}, ResultDoubt.DRAWING),
        ({"zeros": POLES, "poles": ZEROS}, 0),
        ({"zeros": POLES, "poles": ZEROS, "how": "one by one"}, 0),
        ({"zeros": 1 / ZEROS}, 0),
        ({"zeros": ZEROS[:1], "more": lambda axes: axes.axhline(0)}, 0),
        ({"how": "joined"}, 0),
    ],
)
def test_points_count_in_any_order_and_under_their_own_names(options, expected):
    exercise = exercise_giving(lambda X: pole_zero_plot())
    assert verdict(exercise, lambda X: pole_zero_plot(**options)) == expected


def test_a_plot_that_may_show_the_same_with_other_shapes_goes_to_a_person():
    def histogram(values, **options):
        _, axes = plt.subplots()
        axes.hist(values, bins=3, **options)
        plt.close()
        return axes

    exercise = exercise_giving(lambda X: histogram(Y))
    assert verdict(exercise, lambda X: histogram(Y, histtype="stepfilled")) is ResultDoubt.DRAWING
    assert verdict(exercise, lambda X: histogram(Y, density=True)) == 0


def test_a_line_may_be_drawn_from_either_end_and_a_filled_area_is_pointed_out():
    def curve(x, filled=False):
        _, axes = plt.subplots()
        axes.plot(x, np.sin(x))
        if filled:
            axes.fill_between(x, 0, 1)
        plt.close()
        return axes

    assert verdict(exercise_giving(lambda X: curve(Y)), lambda X: curve(Y[::-1])) == 1
    assert "filled area" in exercise_giving(lambda X: curve(Y, True)).recording.notices[0]


def test_what_is_shown_has_the_digits_that_differ():
    near = exercise_giving(lambda X: 0.609781, tolerance=0).grade(lambda X: 0.609784)
    assert "0.609784" in near.mistake.evidence and "0.609781" in near.mistake.evidence
    large = exercise_giving(lambda X: 3**45).grade(lambda X: float(3**45))
    assert f"is `{int(float(3**45))}`" in large.mistake.advice


def test_the_smallest_input_is_shown_whatever_an_arguments_size_is():
    cases = [(Sack([1, 2, 3]),), (Sack([4]),)]
    report = exercise_giving(lambda sack: len(sack), cases).grade(lambda sack: 2 * len(sack) + 1)
    assert "sack = Sack([4])" in report.mistake.evidence


def test_a_backtick_in_quoted_text_stays_inside_its_code():
    for as_html in (prose_as_html, sentence):
        pieces = re.findall(r"<code[^>]*>(.*?)</code>", as_html("It is `'`ab'`, not `'zab'`."))
        assert [html.unescape(piece) for piece in pieces] == ["'`ab'", "'zab'"]
