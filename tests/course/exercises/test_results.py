"""Every ordinary kind of argument and result, and what is said of a difference in it."""

import json

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.tree import DecisionTreeRegressor

from course.exercises import Check, Exercise, Mistake
from course.release.data_module import data_module
from course.run.wire import decode, encode

X = np.array([[0.0, 1], [1, 3], [2, 2], [3, 7], [5, 4]])
Y = np.array([1.0, 2, 2, 5, 9])
TABLE = pd.DataFrame({"town": ["Ayr", "Rye"], "rain": [3.5, None]}, index=["a", "b"])


class Account:
    def __init__(self, balance):
        self.balance = balance


class Talkative(Account):
    pass


Talkative.__name__ = "Account"


def with_more(balance):
    account = Talkative(balance)
    account.log = ["opened"]
    return account


def plot(heights, label="rain"):
    _, axes = plt.subplots()
    axes.plot([0, 1], heights)
    axes.set_xlabel(label)
    return axes


def exercise_giving(right, **more):
    words = {"key": "1", "returns": "it", "reread": "A heading", "hints": []}
    return Exercise(reference=right, checks=[Check("Right", 1, lambda rng: [(X,)])], **words | more)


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
        ([4e8, 3], [4e8 + 1, 3 + 1e-9], [4e8, 77], "at `[1]` is `77`, and should be `3`"),
        ([3e-9, 1e-9], [3.000001e-9, 1e-9], [3e-9, 2e-9], "at `[1]` is `2e-09`"),
        ([1, 0], [1, 3e-12], [1, 1e-4], "at `[1]`"),
        (2e-17, -4e-15, 1e-5, "is `1e-05`"),
        (np.inf, float("inf"), -np.inf, "is `-inf`, and should be `inf`"),
    ],
)
def test_a_result_is_compared_in_its_own_terms(right, also_right, wrong, words):
    exercise = exercise_giving(lambda X: right)
    assert exercise.grade(lambda X: also_right).earned == 1
    report = exercise.grade(lambda X: wrong)
    assert report.earned == 0 and words in report.mistake.advice
    parts = exercise.hidden.right
    assert repr(decode(json.loads(json.dumps(encode(parts, None))), None)).count("array") == repr(
        parts
    ).count("array")


def test_a_plot_is_what_a_reader_sees_of_it():
    exercise = exercise_giving(lambda X: plot([2, 3]))
    assert exercise.grade(lambda X: plot([2, 3]).figure).earned == 1
    assert "`.lines[0, 1, 1]` is `4`" in exercise.grade(lambda X: plot([2, 4])).mistake.advice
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


def test_a_result_with_nothing_to_compare_is_refused():
    class Secretive:
        _value = 1

    with pytest.raises(ValueError, match="nothing public to compare"):
        exercise_giving(lambda X: Secretive()).grade(id)


def test_any_ordinary_argument_reaches_the_notebook_as_it_is():
    days = pd.Series([1, 2], pd.to_datetime(["2027-03-05", "2027-03-06"]), name="n")
    plain = ["é", True, {"a": {1, 2}}, [[1], (2,)], np.float64(0.5), np.sin, range(3), -0.0]
    values = {"PLAIN": plain, "TABLE": TABLE, "DAYS": days, "MODEL": Ridge().fit(X, Y), "X": X}
    found = {}
    exec(data_module("kit", values)[0], found)
    assert found["PLAIN"] == plain and type(found["PLAIN"][4]) is np.float64
    pd.testing.assert_frame_equal(found["TABLE"], TABLE)
    pd.testing.assert_series_equal(found["DAYS"], days, check_index_type=False)
    assert np.array_equal(found["MODEL"].predict(found["X"]), values["MODEL"].predict(X))
