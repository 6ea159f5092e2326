"""Edits of a reference: what they match, what they make, and what is refused."""

import itertools
import linecache

import pytest

from course.exercises import (
    Check,
    Exercise,
    Mistake,
    edit,
    edit_argument,
    edit_call,
    edit_result,
    variants,
)
from course.exercises.declaration import DeclarationError
from course.exercises.edits import edited, parameters_read
from course.model.cache import Cache

FILE_NUMBERS = itertools.count()

PLAIN = """
def f(a, b):
    total = sum([a, b], 0.5) + len("it's")
    if total > 100:
        return 0, 0
    return total, a - b
"""
COMMENTED = '''
def f(a, b):  # a - b
    """Returns total, a - b.

    That is sum([a, b], 0.5).
    """
# at the left edge
    total = sum([a, b], 0.5) + len("it's")  # total > 100

    if total > 100:
        # return 0, 0
        return 0, 0
    return total, a - b
'''
CRAMPED = r"""
def f(a,b):
	total=sum([a,b],0.5)+\
 len("it's")
	if total>100:
		return 0,0
	return total,a-b
"""
EXPLODED = """
def f(
  a,
  b,
):
  total = sum(
    [
      a,  # the first
      b,
    ],
    0.5,
  ) + len(
    "it's"
  )
  if total \\
      > 100:
    return 0, 0
  return total, a - b
"""
LOOP = """
def f(values):
    total = 0
    for value in values:
        total += value
    return total
"""


def defined(source):
    """Returns the `f` that this code defines, as a notebook's cell would."""
    file = f"<reference {next(FILE_NUMBERS)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    names = {}
    exec(compile(source, file, "exec"), names)
    return names["f"]


def made(source, changes):
    return edited(defined(source), changes)


class Counter:
    """Counts."""

    class Overflow(Exception):
        """Has nothing but a docstring."""

    def __init__(self, start, step=1):
        self.count = start
        self.step = step

    def advance(self):
        """Takes a step."""
        self.count += self.step
        return self.count


@pytest.mark.parametrize("source", [PLAIN, COMMENTED, CRAMPED, EXPLODED])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a - b", "b - a", (12.5, -2)),
        ("a-b  # the gap", "b - a  # backwards", (12.5, -2)),
        (") + ", ") - ", (4.5, 2)),
        ("sum(", "pow(4, 0.5) * sum(", (21, 2)),
        (", 0.5", "", (12, 2)),
        ("(\n[a, b],\n0.5,\n)", "([a])", (9, 2)),
        ("sum([a, b], 0.5)", "0", (4, 2)),
        ('"it\'s"', "'#1'", (10.5, 2)),
        ("return total, a - b", "return a, b", (5, 3)),
        ("> 100", "and a", (0, 0)),
        ("-", "or", (12.5, 5)),
        ('"it\'s")', '"")\ntotal += 1', (9.5, 2)),
        ("total > 100: return 0, 0", "total:\n    return 1, 1", (1, 1)),
        ("return total", "a = 9\nreturn total", (12.5, 6)),
    ],
)
def test_an_edit_does_the_same_in_any_layout(source, old, new, expected):
    assert made(source, edit(old, new))(5, 3) == expected


@pytest.mark.parametrize(
    ("body", "old", "new", "expected"),
    [
        ("x_max = max(x); return x_max", "max", "min", 1),
        ("return x[1] ** 3 * 5", "*", "+", 13),
        ("return x[0] - 1 - 10", "- 1", "", -9),
        ("return x[1:][0] + x[1:][1]", "[1:]", "", 3),
        ("return len('x + 1') + (x + [1])[0]", "x +", "[7] +", 12),
        ("return len((x,)) + len(x)", "(x,)", "(x, x)", 5),
        ("return 9 - (x[1] * 3)", "* 3", "+ 3", 4),
        ("return 2 in (x[0], 2)", "2 in", "3 in", False),
        ("return len(f'{x[0]}λ') + x[0]", "x[0]", "x[2]", 5),
        ("return f'{x[0]}λ'", "x[0]", "x[1]", "2λ"),
        ("return x.index(2)", "dex", "dex(3) + x.index", 3),
        ("return 'to the left'", "the left", "the right", "to the right"),
        ("return x.pop()", "return ", "", None),
    ],
)
def test_every_whole_match_is_replaced_or_else_every_part_of_a_name_or_string(
    body, old, new, expected
):
    assert made(f"def f(x):\n    {body}\n", edit(old, new))([1, 2, 3]) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("total += value", "total += value\ntotal += 1", 9),
        ("total += value", "total += value\n        total += 1", 9),
        ("total += value", "total += value\n    total += 1", 7),
        ("    return total", "        return total", 1),
        ("        total += value\n", "        pass\n    total += value\n", 3),
        ("total += value", "if value > 1:\n    total += value", 5),
        ("total += value", "if value > 1:\n            total += value", 5),
        ("total += value", "if value > 1:\n    total += value\ntotal += 1", 8),
        ("+= value\n    return total", "-= value\n    return total", -6),
        ("+= value\n    return total", "+= value\n        return total", 1),
        ("total += value", "total += max(value,\n2)", 7),
    ],
)
def test_the_new_code_may_be_several_statements(old, new, expected):
    assert made(LOOP, edit(old, new))([1, 2, 3]) == expected


def test_an_edit_reaches_across_a_docstring():
    assert made(COMMENTED, edit("b): total =", "b):\n    total = 1 +"))(5, 3) == (13.5, 2)


def test_a_class_can_be_edited():
    assert edited(Counter, edit("+=", "-="))(5).advance() == 4
    assert edited(Counter, edit("step=1", "step=2"))(5).advance() == 7
    assert edited(Counter, edit_argument("step", "step + start"))(start=5).advance() == 11


def test_a_nested_reference_may_have_a_comment_at_the_left_edge():
    reference = defined("if True:\n    def f(a, b):\n# a\n        return b\n")
    assert parameters_read(reference) == [1]
    assert edited(reference, edit("return b", "return a"))(1, 2) == 1


def test_a_call_an_argument_and_the_result_can_be_edited():
    assert made(PLAIN, edit_call("sum(terms, start)", "max(terms) + b"))(5, 3) == (12, 2)
    assert made(PLAIN, edit_argument("a", "a * b"))(5, 3) == (22.5, 12)
    assert made(PLAIN, edit_result("result[::-1]"))(5, 3) == (2, 12.5)
    assert made(PLAIN, edit_result("a, result  # a tuple"))(500, 3) == (500, (0, 0))


def test_an_edit_of_the_result_sees_the_other_edits():
    assert made(PLAIN, edit_result("a") + edit_argument("a", "7"))(5, 3) == 7
    assert made(PLAIN, edit_result("f(b, a)") + edit("a - b", "a"))(5, 3) == (12.5, 3)
    assert made(PLAIN, edit_result("result[1]") + edit_result("-result"))(5, 3) == -2


def test_edits_combine_unless_they_change_the_same_place():
    call = edit_call("sum(terms, start)", "max(terms)")
    assert made(PLAIN, call + edit("[a, b]", "[b]"))(5, 3) == (7, 2)
    assert made(PLAIN, edit_argument("a", "1") + edit_argument("b", "2"))(5, 3) == (7.5, -1)
    assert made(PLAIN, call + edit("sum", "max")) is None
    assert made(PLAIN, edit("a -", "a +") + edit("- b", "- a")) is None
    assert made(PLAIN, edit_argument("a", "1", "2")) is None
    assert made(PLAIN, edit("0.5", "") + edit("[a, b]", "")) is None  # not valid together


@pytest.mark.parametrize("old", ["# then the test set", "  # one\n# two\n", "", " \n"])
def test_an_edit_of_no_code_is_refused(old):
    with pytest.raises(DeclarationError, match=r"replace a piece of code.*run `course update`"):
        edit(old, "a = 1")


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: edit("sum(a", "a"), "'sum.a', which is not in the reference's code"),
        (lambda: edit("That is", "a"), "which is not in the reference's code"),
        (lambda: edit("(total)", "a"), "'.total.', which is not in"),
        (lambda: edit("a - b", "a -"), "edit to 'a -', the reference is not valid Python"),
        (lambda: edit_result("a = 1"), "not valid Python"),
        (lambda: edit_argument("c", "1"), "`c`, which `f` does not have"),
        (lambda: edit_call("sum", "1"), "takes a call such as"),
        (lambda: edit_call("max(terms)", "1"), "'max', which is not in"),
    ],
)
def test_an_edit_that_cannot_be_made_is_refused(declare, message):
    with pytest.raises(DeclarationError, match=message):
        made(COMMENTED, declare())


def test_the_cache_tells_edits_apart_and_not_comments(tmp_path, monkeypatch):
    monkeypatch.setattr(variants, "users_cache", lambda: Cache(tmp_path, tmp_path))

    def recorded(source, second):
        exercise = Exercise(
            key="1",
            reference=defined(source),
            returns="two numbers",
            parts=["total", "gap"],
            reread="Sums",
            hints=[],
            checks=[Check("Right", 1, lambda rng: [(5, 3), (2, 7)])],
            mistakes=[Mistake("One", "", edit("a - b", "a + b")), Mistake("Other", "", second)],
        )
        return exercise.spec.variants.fingerprints.tolist()

    # All three of these give the same by themselves.
    of_result = edit_result("sum([a, 0, 4.5]), a")
    of_argument = edit_argument("b", "0")
    assert recorded(PLAIN, of_result) == recorded(PLAIN.replace("100:", "100:# much"), of_result)
    assert len(list(tmp_path.iterdir())) == 1
    recorded(PLAIN, of_argument)
    recorded(PLAIN, edit_argument("b", "a - a"))
    assert len(list(tmp_path.iterdir())) == 3
