"""Values come out of another process as they went in."""

import json
import re
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from course.encoding import CannotEncode, Decoder, Encoder, from_trusted_text, trusted_text

quick = settings(derandomize=True, deadline=None, database=None)
atoms = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.floats()
values = st.recursive(
    atoms | st.complex_numbers() | st.dates() | st.datetimes() | st.timedeltas() | st.fractions(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=10,
)
DAYS = pd.date_range("2027-03-05", periods=3, name="day")
TABLE = pd.DataFrame(
    {
        "text": ["Ayr", None, "Rye"],
        "objects": pd.Series(["a", 1, (2, 3)], dtype=object),
        "whole": np.array([1, 2, 3], "int8"),
        "nullable": pd.array([1, None, 3], "Int64"),
        "truth": pd.array([True, None, False], "boolean"),
        "float": [0.1, np.nan, np.inf],
        "category": pd.Categorical(["b", "a", None], ["b", "a"], ordered=True),
        "bin": pd.cut([1, 5, 9], 2),
        "day": DAYS,
        "zoned": DAYS.tz_localize("America/Chicago"),
        "span": DAYS - DAYS[0],
        "month": DAYS.to_period("M"),
    }
)


class Point(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True, slots=True)
class Planet:
    mass: float


def crossed(value, as_digits=False):
    text = json.dumps(Encoder(id, as_digits).encode(value))
    return Decoder(lambda number: "a stand-in").decode(json.loads(text))


@quick
@given(values)
def test_plain_data_comes_back_as_it_went(value):
    assert repr(crossed(value)) == repr(value)


@quick
@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_come_back_as_they_went(array):
    copy = crossed(array)
    assert (copy.dtype, copy.shape, copy.tobytes()) == (array.dtype, array.shape, array.tobytes())
    np.testing.assert_array_equal(crossed(array, as_digits=True), array, strict=True)


@pytest.mark.parametrize(
    "value",
    [
        *(np.float32(2), np.str_(""), np.array([None]), Fraction(1, 3), Decimal("0.1")),
        *(range(3), slice(1, None), {1}, date(2027, 3, 5), time(9, 15), timedelta(hours=-1)),
        datetime(2027, 3, 5, tzinfo=UTC),
        datetime(2027, 3, 5, tzinfo=ZoneInfo("Europe/Oslo")),
        *TABLE.iloc[0],
        *(pd.NA, pd.NaT),
    ],
)
def test_types_are_kept(value):
    assert repr(crossed(value)) == repr(value)


@pytest.mark.parametrize("as_digits", [False, True])
@pytest.mark.parametrize(
    "table",
    [
        *(TABLE, TABLE.T, TABLE[[]], TABLE.iloc[:0], TABLE[["text", "text"]]),
        *(TABLE.set_index(name) for name in TABLE),
        TABLE.set_index(["text", "day"]),
        TABLE.set_axis(DAYS),
        TABLE.groupby("whole").agg({"float": ["min", "max"]}),
    ],
)
def test_tables_come_back_as_they_went(table, as_digits):
    pd.testing.assert_frame_equal(crossed(table, as_digits), table, check_index_type=True)
    for _, column in table.items():
        pd.testing.assert_series_equal(crossed(column, as_digits), column)


def test_anything_else_needs_a_reference():
    assert crossed([print, Point(1, 2)]) == ["a stand-in", "a stand-in"]
    with pytest.raises(CannotEncode, match="a Point is not plain data"):
        Encoder().encode(Point(1, 2))


@pytest.mark.parametrize(
    "value",
    [
        *(Point(1, 2), Planet(2.5), Counter("aba"), OrderedDict(a=1), deque([1], maxlen=2)),
        *(defaultdict(list, a=[1]), re.compile("a+"), np.sin, np.mean, partial(max, 1), Point),
        np.ma.masked_less([1, 2], 2),
    ],
)
def test_a_receiver_that_trusts_the_sender_gets_objects_too(value):
    assert repr(from_trusted_text(trusted_text(value))) == repr(value)


def test_models_and_sparse_matrices_work_where_they_arrive():
    X = np.array([[0.0, 1], [1, 3], [2, 2]])
    model = make_pipeline(StandardScaler(), DecisionTreeRegressor()).fit(X, [4, 5, 6])
    model, matrix = from_trusted_text(trusted_text([model, sparse.csr_array(X)]))
    assert model.predict(matrix.toarray()).tolist() == [4, 5, 6]


def test_a_lambda_has_no_name_to_go_by():
    with pytest.raises(CannotEncode, match="<lambda> cannot be found by name"):
        trusted_text(lambda: 1)


@pytest.mark.parametrize(
    "forged",
    [
        ["array", "O", [1], "AAAAAAAAAAA="],
        ["array", "f8", [10**12, 0], ""],
        ["x", 1],
        ["pandas", "read_pickle", "file"],
        json.loads(trusted_text(print)),
        json.loads(trusted_text(Point(1, 2))),
    ],
)
def test_forged_data_is_refused(forged):
    with pytest.raises(ValueError, match="not plain data"):
        Decoder().decode(forged)
