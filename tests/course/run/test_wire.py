import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from course.run.wire import decode, encode

quick = settings(derandomize=True, deadline=None, database=None)
atoms = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.floats()
values = st.recursive(
    atoms | st.complex_numbers(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=10,
)


def crossed(value):
    return decode(json.loads(json.dumps(encode(value, id))), lambda number: "a stand-in")


@quick
@given(values)
def test_plain_data_comes_back_as_it_went(value):
    assert repr(crossed(value)) == repr(value)


@quick
@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_come_back_as_they_went(array):
    copy = crossed(array)
    assert (copy.dtype, copy.shape, copy.tobytes()) == (array.dtype, array.shape, array.tobytes())


@pytest.mark.parametrize(
    "value",
    [np.float32(2), np.str_(""), Fraction(1, 3), Decimal("0.1"), range(3), {1}, np.array([None])],
)
def test_types_are_kept(value):
    assert repr(crossed(value)) == repr(value)


def test_anything_else_stays_where_it_is():
    assert crossed([print]) == ["a stand-in"]


@pytest.mark.parametrize(
    "forged",
    [
        ["array", "O", [1], "AAAAAAAAAAA=", False],
        ["array", "f8", [10**12, 0], "", False],
        ["x", []],
    ],
)
def test_forged_data_is_refused(forged):
    with pytest.raises(ValueError, match="not plain data"):
        decode(forged, id)
