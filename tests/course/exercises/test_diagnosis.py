"""What is said about answers to exercises that declare no mistakes, as an author's new ones."""

import textwrap
import time
from pathlib import Path

import numpy as np
import pytest

from course.exercises import Check, Exercise, Mistake, self_checks
from course.exercises.selfcheck import SelfCheck, examine
from tests.corpus.notebooks import run_cell


def spread(table, weight):
    """Each column's mean, and the weighted mean square of the whole table."""
    return table.mean(axis=0), weight * np.mean(table**2) + 1 / weight


def tables(rng):
    shapes = [(3, 2), (4, 5), (7, 3), (2, 4)]
    return [(rng.normal(1, 2, shape).round(2), round(rng.uniform(1.5, 4), 2)) for shape in shapes]


def share(a, b):
    return a / (a + b)


def pairs(rng):
    numbers = rng.permutation(np.arange(3, 30)).tolist()
    return [(numbers[0],) * 2, (numbers[1],) * 2, *zip(numbers[2:6], numbers[6:10], strict=True)]


def declared(reference, *checks, **more):
    words = {"key": "9.9", "returns": "the result", "reread": "A heading", "hints": []}
    return Exercise(reference=reference, checks=checks, **words, **more)


SPREAD = declared(spread, Check("Right", 2, tables), parts=["means", "size"])
SHARE = declared(share, Check("Right", 1, pairs))
MEANS, SIZE = "table.mean(axis=0)", "weight * np.mean(table**2) + 1 / weight"


def answer(exercise, body, above=""):
    name, parameters = exercise.spec["function"], ", ".join(exercise.spec["parameters"])
    source = f"{above}\ndef {name}({parameters}):\n{textwrap.indent(body, '    ')}\n"
    return run_cell(source, {"np": np, "__name__": "__main__"})[name]


def said(exercise, body, above=""):
    return examine(answer(exercise, body, above), exercise.spec)[0]


@pytest.mark.parametrize(
    ("body", "name", "words"),
    [
        (f"return {MEANS}, math.pi", "Missing import", "`import math`"),
        (f"return mean(table, 0), {SIZE}", "Missing import", "`np.mean`"),
        (f"return tabel.mean(0), {SIZE}", "Undefined name", "Did you mean `table`?"),
        (f"return table.maen(0), {SIZE}", "No such attribute", "Did you mean `mean`?"),
        (f"return table.mean(axes=0), {SIZE}", "Wrong keyword", "`axes`"),
        (f"return {MEANS}, np.mean(table^2)", "^ is not a power", "`**`"),
        ("if table > 0:\n    return 1", "An array where one yes or no is needed", "shape (3, 2)"),
        ("return table @ table, 0", "Shapes do not fit", "shape (3, 2)"),
        ("return table[len(table) / 2], 0", "Not a whole number", "the float 1.5"),
        (
            "rows = table.copy().sort()\nreturn rows.mean(0), 0",
            "A value is None",
            "`table.copy().sort`",
        ),
        (f"return {MEANS}.round(2), {SIZE}", "Rounded", "2 decimal places"),
        (f"return {MEANS} * 100, {SIZE}", "In percent", "Your means"),
        (f"return {MEANS} * 1.7, {SIZE}", "Scaled", "1.7 times"),
        (f"return {SIZE}, {MEANS}", "Values swapped", "wrong order"),
        (f"return np.r_[1, {MEANS}], {SIZE}", "One entry too many", "at the start"),
        (f"return table.sum(0) / 3, {SIZE}", "Fixed size", "by 3 where the number of rows"),
        (f"weight *= 2.7\nreturn {MEANS}, {SIZE}", "`weight` multiplied by 2.7", "2.7 * weight"),
        (f"return {MEANS}, np.max(table)", "`weight` has no effect", "never uses `weight`"),
        (f"return table.sum(0), -({SIZE})", "Not divided by the count; Wrong sign", "opposite"),
        (f"raise NotImplementedError()\nreturn {MEANS}, {SIZE}", "Placeholder still there", ""),
        ("raise NotImplementedError()", "Not attempted", ""),
    ],
)
def test_a_mistake_is_named_with_its_particulars(body, name, words):
    finding = said(SPREAD, body)
    assert finding.name == name
    assert words in finding.advice


def test_what_is_left_is_narrowed_down_and_shown_with_enough_digits():
    finding = examine(lambda a, b: share(a, b) * (1 + np.tanh(abs(a - b)) / 30_000), SHARE.spec)[0]
    assert finding.name == "Not right yet"
    assert "right when `a` equals `b`, and wrong when `a` differs from `b`" in finding.advice
    returned, expected = (line for line in finding.evidence.splitlines() if "result =" in line)
    assert returned != expected


def test_general_names_are_not_given_to_answers_that_do_no_such_thing():
    assert said(SHARE, "return (a > 99) * b").name == "Always the same result"
    assert said(SHARE, "return 0.5").name == "Ignores its arguments"
    harmless = said(SHARE, "return np.sin(a) * np.cos(b + tiny)", above="tiny = 1e-30")
    assert harmless.name == "Not right yet"


def test_evidence_that_fits_two_declared_mistakes_names_neither():
    rivals = [Mistake(name, "Advice.", lambda a, b: a * b) for name in ("One", "Other")]
    both, one = (declared(share, *SHARE.checks, mistakes=m) for m in (rivals, rivals[:1]))
    assert said(one, "return a * b").name == "One"
    assert said(both, "return a * b").name not in ("One", "Other")


def test_checking_leaves_the_notebook_as_it_was():
    function = answer(
        SPREAD, f"kept = data.copy()\nkept += 1\nreturn kept, {SIZE}", "data = np.ones(2)"
    )
    np.random.seed(5)
    assert examine(function, SPREAD.spec)[0]
    assert function.__globals__["data"].tolist() == [1, 1]
    assert np.random.random() == np.random.RandomState(5).random()


def test_a_repeated_inner_list_is_pointed_out():
    body = "rows = [[]] * 9\nfor i in range(9):\n    rows[i].append(i)\nreturn np.array(rows).sum()"
    assert "one and the same inner list" in said(SHARE, body).advice


def test_waiting_for_the_processor_does_not_use_up_the_time():
    def starved(a, b):
        time.sleep(0.03)
        return share(a, b)

    assert examine(starved, SHARE.spec | {"seconds": 0.15})[0] is None


@pytest.mark.parametrize("banned", ["divide", "numpy.divide", "numpy"])
@pytest.mark.parametrize(
    "source",
    [
        "def share(a, b): return np.divide(a, a + b)",
        "def share(a, b, f=np.divide): return f(a, a + b)",
        "def share(a, b):\n    from numpy import divide as d\n    return d(a, a + b)",
        "def using(f): return lambda g: lambda a, b: g(f, a, b)\n"
        "@using(np.divide)\ndef share(f, a, b): return f(a, a + b)",
        "TOOLS = {'f': np.divide}\ndef share(a, b): return TOOLS['f'](a, a + b)",
    ],
)
def test_any_library_can_be_banned_and_is_found_by_any_route(banned, source):
    exercise = declared(share, *SHARE.checks, mistakes=[Mistake("Banned", "No.", calls=[banned])])
    report = exercise.grade(run_cell(source, {"np": np, "__name__": "__main__"})["share"])
    assert (report.earned, report.mistake.name) == (0, "Banned")
    own = answer(exercise, "return divide(a, a + b)", "def divide(p, q): return p / q")
    assert exercise.grade(own).earned == 1


def test_swapped_values_earn_half():
    assert SPREAD.grade(answer(SPREAD, f"return {SIZE}, {MEANS}")).earned == 1


@pytest.mark.parametrize("error", np.geomspace(2e-6, 5e-5, 12))
def test_near_the_tolerance_the_grader_follows_the_self_check(error):
    def sloppy(a, b):
        return share(a, b) * (1 + error * (1 + np.sin(a * b) / 2))

    assert (examine(sloppy, SHARE.spec)[0] is None) == (SHARE.grade(sloppy).earned == 1)


def test_fixed_inputs_stay_hidden_and_the_self_check_promises_nothing(monkeypatch):
    hidden = [(7919, 104729), (7907, 3)]
    exercise = declared(
        share,
        Check("Large counts", 1, hidden),
        Check("Below one", 1, hidden, holds=lambda one, other: one < other < 1, follows=True),
        examples=[(1, 3), (2, 5), (4, 1)],
        mistakes=[Mistake("Capped", "No cap.", lambda a, b: share(min(a, 100), b))],
    )
    assert "7919" not in repr(exercise.spec) and "lambda" not in repr(exercise.spec)
    shown = []
    monkeypatch.setattr("course.exercises.selfcheck.display", shown.append)
    SelfCheck({"9.9": exercise.spec})("9.9", share)
    assert "Grading tries it on other data too" in shown[0].text and "earns" not in shown[0].text
    assert exercise.grade(share).earned == 2
    capped = exercise.grade(lambda a, b: share(min(a, 100), b))
    assert (capped.earned, capped.mistake.name) == (0, "Capped")
    assert capped.checks[1].skipped_because


def test_the_summary_finds_each_function_by_name(monkeypatch):
    shown = []
    monkeypatch.setattr("course.exercises.selfcheck.display", shown.append)
    check = SelfCheck({"1": SHARE.spec, "2": SPREAD.spec})
    run_cell("check.summary()", {"check": check, "share": share})
    assert shown[0].text.replace("\u00a0", " ").splitlines()[:3] == [
        "Code exercises: 1 of 3 points",
        "✓  Exercise 1  right  1 / 1",
        "✗  Exercise 2  Function not defined  0 / 2",
    ]


def test_the_manuals_exercise_says_what_the_manual_shows():
    manual = (Path(__file__).parents[3] / "docs" / "exercises.md").read_text("utf-8")
    declaration = manual.split("```python\n")[1].split("```")[0]
    exercise = run_cell(declaration, {"__name__": "errors"})["MEAN_SQUARED_ERROR"]
    finding = said(exercise, "return np.sum((predicted - actual) ** 2)")
    assert f"✗ Exercise 3.1: {finding.name}\n{finding.advice}\n" in manual


def test_a_declaration_that_cannot_be_worked_out_is_named():
    unnamed_parts = declared(share, Check("Right", 1, pairs), reader=lambda x, *_: {"size": x})
    with pytest.raises(ValueError, match=r"`parts` is .*result.* has .*size.*\nin exercise 9.9"):
        self_checks(unnamed_parts)
