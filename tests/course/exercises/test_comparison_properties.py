"""The comparison of results, set against `numpy.testing` and `pandas.testing` on generated ones.

Each right result is an exercise's own, so its tolerance is worked out as it is for an author's.
"""

import json
from collections import deque

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.encoding import Decoder, Encoder
from course.exercises import Check, Exercise, remote
from course.exercises.grading import Calls
from course.exercises.scoring import all_passed

RELATIVE = 1e-5
EXPONENTS = {"float64": 300, "complex128": 300, "float32": 30, "complex64": 30}
WHOLE_TYPES = ["int8", "uint8", "int32", "int64", "uint64", "bool"]
CONTAINERS = {
    "array": lambda numbers: numbers,
    "list": lambda numbers: numbers.tolist(),
    "tuple": lambda numbers: tuple(numbers.ravel()),
    "deque": lambda numbers: deque(numbers.ravel().tolist()),
    "dict": lambda numbers: {f"k{n}": item for n, item in enumerate(numbers.ravel().tolist())},
    "nested": lambda numbers: {"name": "x", "values": [numbers, None]},
}
shapes = st.lists(st.integers(1, 4), max_size=3).map(tuple)
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@st.composite
def numbers_of(draw, shape):
    """An array of any type of number. Its floats differ from each other by 1,000 times at most."""
    rng = draw(generators)
    dtype = draw(st.sampled_from([*EXPONENTS, *WHOLE_TYPES]))
    if dtype == "bool":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype in WHOLE_TYPES:
        largest = min(np.iinfo(dtype).max, 10 ** draw(st.integers(1, 19)))
        return np.asarray(rng.integers(max(np.iinfo(dtype).min, -largest), largest, shape, dtype))
    exponent = draw(st.integers(-EXPONENTS[dtype], EXPONENTS[dtype]))
    sizes = 10.0 ** (exponent + rng.uniform(-3, 0, shape))
    is_complex = dtype.startswith("complex")
    signs = np.exp(1j * rng.uniform(0, 7, shape)) if is_complex else rng.choice([-1, 1], shape)
    return np.asarray(sizes * signs).astype(dtype)


def rounded_otherwise(numbers, rng):
    if numbers.dtype.kind not in "fc":
        return numbers.copy()
    noise = rng.uniform(-8, 8, numbers.shape) * np.finfo(numbers.dtype).eps
    return np.asarray(numbers * (1 + noise)).astype(numbers.dtype)


def with_one_entry_wrong(numbers, rng):
    wrong = numbers.copy()
    place = tuple(rng.integers(numbers.shape)) if numbers.ndim else ()
    if numbers.dtype == bool:
        wrong[place] = not numbers[place]
    elif numbers.dtype.kind in "iu":
        wrong[place] += 1
    else:
        wrong[place] *= rng.choice([1.0002, 0.99, 2, 1e-3, 0, -1, np.nan])
    return wrong


def passes(theirs, right):
    """Whether it earns full marks, after the trip from a student's process."""
    words = {"key": "1", "returns": "it", "reread": "A heading", "hints": []}
    spec = Exercise(reference=lambda: right, checks=[Check("Right", 1)], **words).hidden
    results = remote.try_cases(lambda: theirs, spec.calling, spec.cases, [])
    text = json.dumps(Encoder(remote.refer_to_record).encode(results))
    arrived = Decoder(remote.resolve_record).decode(json.loads(text))
    return all_passed(Calls.of(spec, arrived).scores())


def holds(assertion, *arguments, **options):
    try:
        with np.errstate(all="ignore"):
            assertion(*arguments, **options)
    except AssertionError:
        return False
    return True


def numpy_accepts(theirs, right):
    if right.dtype.kind not in "fc":
        return holds(np.testing.assert_array_equal, theirs, right)
    return holds(np.testing.assert_allclose, theirs, right, rtol=RELATIVE, atol=0)


def pandas_accepts(theirs, right):
    theirs, right = pd.DataFrame(theirs), pd.DataFrame(right)
    check = pd.testing.assert_frame_equal
    inexact = [name for name in right if right[name].dtype.kind in "fc"]
    labels_and_rest = theirs.drop(columns=inexact, errors="ignore"), right.drop(columns=inexact)
    is_close = holds(check, theirs, right, check_exact=False, rtol=RELATIVE, atol=0)
    return is_close and holds(check, *labels_and_rest, check_exact=True)


def numbers_are_judged_as_numpy_judges_them(right, container, rng):
    # In Python's own floats, a large number of single precision would look like a whole one.
    pack = CONTAINERS["tuple" if right.dtype == "float32" and container != "array" else container]
    for change, is_right in [(rounded_otherwise, True), (with_one_entry_wrong, False)]:
        theirs = change(right, rng)
        assert passes(pack(theirs), pack(right)) == numpy_accepts(theirs, right) == is_right


@st.composite
def tables(draw):
    rows = draw(st.integers(2, 5))
    columns = draw(st.lists(numbers_of((rows,)), min_size=1, max_size=3))
    indexes = [
        pd.RangeIndex(rows),
        pd.Index(list("vwxyz"[:rows])),
        pd.date_range("2027-03-05", periods=rows),
        pd.MultiIndex.from_product([["a"], range(rows)]),
    ]
    table = pd.DataFrame(dict(zip("abc", columns, strict=False)), draw(st.sampled_from(indexes)))
    return table.assign(town=list("pqrst"[:rows]))


def tables_are_judged_as_pandas_judges_them(table, as_series, rng):
    numeric = table.columns[:-1]
    near = table.assign(**{n: rounded_otherwise(table[n].to_numpy(), rng) for n in numeric})
    wrong = [
        table.assign(a=with_one_entry_wrong(table["a"].to_numpy(), rng)),
        table.iloc[::-1],
        table.iloc[1:],
        table.set_axis(range(1, len(table) + 1)),
    ]
    if not as_series:
        wrong += [table.assign(town="p"), table[table.columns[::-1]]]
    for theirs in [near, *wrong]:
        pair = (theirs["a"], table["a"]) if as_series else (theirs, table)
        assert passes(*pair) == pandas_accepts(*pair) == (theirs is near)


def try_out(claim, examples, *strategies):
    seeded = settings(derandomize=True, deadline=None, database=None, max_examples=examples)
    seeded(given(*strategies)(claim))()


@pytest.mark.parametrize("examples", [50, pytest.param(300, marks=pytest.mark.slow)])
def test_numbers(examples):
    strategies = shapes.flatmap(numbers_of), st.sampled_from(list(CONTAINERS)), generators
    try_out(numbers_are_judged_as_numpy_judges_them, examples, *strategies)


@pytest.mark.parametrize("examples", [15, pytest.param(300, marks=pytest.mark.slow)])
def test_tables(examples):
    try_out(tables_are_judged_as_pandas_judges_them, examples, tables(), st.booleans(), generators)
