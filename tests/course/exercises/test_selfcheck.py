"""What a student sees, and what no answer can do to the self-check or the hidden test."""

import functools
import itertools
import subprocess
import sys
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn import linear_model

from course.exercises import Exercise
from course.exercises.selfcheck import SelfCheck
from helpers import reference
from helpers.regularization.exercises import overfitting, ridge
from helpers.regularization.exercises.ridge import RIDGE
from tests.corpus.notebooks import run_cell

EXERCISES = [
    value
    for module in (overfitting, ridge)
    for value in vars(module).values()
    if isinstance(value, Exercise)
]
check = SelfCheck(overfitting.SELF_CHECKS | ridge.SELF_CHECKS)
partial_ridge = functools.partial(linear_model.ridge_regression, solver="svd")


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr("course.exercises.selfcheck.display", outputs.append)
    return outputs


def untouched(*arguments):
    raise NotImplementedError()


def halved(X, y, lam):
    return reference.ridge(X, y, lam / 2)


def test_the_three_verdicts_differ_in_words_and_symbols(shown):
    assert [check("2.5a", answer) for answer in (untouched, halved, reference.ridge)] == [None] * 3
    headlines = [repr(output).splitlines()[0] for output in shown]
    assert headlines == [
        "○ Exercise 2.5a: not attempted",
        "✗ Exercise 2.5a: λ halved or doubled",
        "✓ Exercise 2.5a: right",
    ]
    assert all(line in out._repr_html_() for line, out in zip(headlines, shown, strict=True))


def test_an_answer_that_calls_an_unfinished_one_is_told_which(shown):
    notebook = run_cell("def untouched(): raise NotImplementedError()", {})
    run_cell("def answer(*_): return untouched()", notebook)
    check("2.5b", notebook["answer"])
    assert "calls `untouched`" in shown[0].text


def test_only_validation_makes_it_raise(shown, monkeypatch):
    monkeypatch.setenv("NBGRADER_VALIDATING", "1")
    check("2.5a", reference.ridge)
    assert not check.is_right("2.5a", halved)
    for answer in (untouched, halved):
        with pytest.raises(AssertionError, match="Exercise 2.5a"):
            check("2.5a", answer)


def test_students_see_their_own_error_and_line_as_text(shown):
    def broken(X, y, lam):
        print("<i>printed</i>")
        return int("<b>secret</b>")

    check("2.5a", broken)
    assert 'return int("<b>secret</b>")' in shown[0].text
    assert "ValueError: invalid literal" in shown[0].text
    assert "<i>printed</i>" in shown[0].text
    assert "<b>secret" not in shown[0].markup and "<i>" not in shown[0].markup


def test_a_trial_leaves_no_text_warning_or_figure(shown, capsys, recwarn):
    def noisy(X, y, lam):
        print("out")
        print("err", file=sys.stderr)
        warnings.warn("careful", stacklevel=1)
        plt.figure()
        plt.show()
        return reference.ridge(X, y, lam)

    figures = plt.get_fignums()
    assert check.is_right("2.5a", noisy)
    assert check.quiet(noisy)(*RIDGE.examples[0]).shape == (2,)
    assert (shown, *capsys.readouterr(), recwarn.list) == ([], "", "", [])
    assert plt.get_fignums() == figures


def test_a_hang_is_waited_out_once_even_if_it_catches_exceptions(shown, monkeypatch):
    monkeypatch.setattr(RIDGE.spec.calling, "seconds", 0.1)
    calls = itertools.count()

    def endless(X, y, lam):
        next(calls)
        while True:
            try:
                print("again")
            except Exception:
                continue

    check("2.5a", endless)
    assert "Takes too long" in shown[0].text and len(shown[0].text) < 1000
    assert next(calls) == 1


def test_the_grader_calls_an_untouched_answer_not_attempted():
    assert RIDGE.grade(untouched).mistake.name == "Not attempted"


def test_hints_start_closed(shown):
    check.hints("2.5a")
    assert shown[0].markup.count("<details") == 3
    assert " open" not in shown[0].markup


def test_expected_numbers_are_shown_unless_they_are_the_answer(shown):
    check("2.5a", lambda X, y, lam: np.ones(X.shape[1]))
    check("2.3", lambda n: 2 * n)
    assert ["Expected" in output.text for output in shown] == [True, False]


class Hostile:
    def __getattr__(self, name):
        raise RuntimeError(name)


JUNK = [
    *(None, "text", b"bytes", 1j, 10**400, True, {}, (), [], [None, None], [[1], [2, 3]], {1, 2}),
    *(np.nan, np.full(2, np.inf), np.zeros((0, 2)), np.zeros(2), (0, 0), np.full(2, 1e308)),
    *((None, "a"), object(), Hostile(), len, np, iter(int, 1), np.array(["a", "b"])),
]


def slow_unless_first(exercise):
    return pytest.param(exercise, marks=() if exercise is EXERCISES[0] else pytest.mark.slow)


@pytest.mark.parametrize(
    "exercise", list(map(slow_unless_first, EXERCISES)), ids=lambda exercise: exercise.key
)
def test_junk_earns_nothing_and_breaks_nothing(exercise, shown):
    returners = [lambda *arguments, junk=junk: junk for junk in JUNK]
    for answer in [*returners, *JUNK, untouched]:
        with warnings.catch_warnings(action="error"):
            check(exercise.key, answer)
            report = exercise.grade(answer)
        assert repr(report) == "0.0" and report.mistake
        assert not shown[-1].text.startswith("✓")


@pytest.mark.parametrize("exercise", [RIDGE, ridge.RIDGE_FREE_INTERCEPT], ids=["a", "b"])
def test_junk_of_the_right_shape_earns_nothing(exercise):
    assert exercise.grade(lambda X, y, lam: np.zeros(X.shape[1])).earned == 0
    assert exercise.grade(lambda X, y, lam: np.ones(X.shape[1]) / (1 + lam)).earned == 0


def test_a_table_of_the_self_checks_numbers_earns_nothing():
    cases = RIDGE.spec.cases
    table = {repr(case): reference.ridge(*case) for case in cases}

    def remembers(*case):
        return table[repr(case)]

    assert check.is_right("2.5a", remembers)
    assert RIDGE.grade(remembers).earned == 0


def test_right_numbers_badly_handed_over_earn_half():
    assert RIDGE.grade(lambda *data: reference.ridge(*data)[:, None]).earned == 2
    assert RIDGE.grade(lambda *data: (reference.ridge(*data), 0.0)).earned == 2


class Wrapper:
    def solve(self, X, y, lam):
        return linear_model.Ridge(lam, fit_intercept=False).fit(X, y).coef_


@pytest.mark.parametrize(
    "answer",
    [
        linear_model.ridge_regression,
        lambda X, y, lam: partial_ridge(X, y, lam),
        lambda X, y, lam: Wrapper().solve(X, y, lam),
        lambda X, y, lam: [linear_model.ridge_regression(X, y, a) for a in [lam]][0],
    ],
)
def test_a_librarys_ridge_is_found_however_it_is_reached(answer):
    report = RIDGE.grade(answer)
    assert (report.earned, report.mistake.name) == (0, "Calls a library's ridge")


def test_the_comparison_draws_both_fits_over_a_public_example():
    X, y, lam = RIDGE.examples[0]
    figure = RIDGE.grade(halved).comparison
    assert figure["points"] == np.column_stack([X[:, 1], y]).tolist()
    for name, solver in [("theirs", halved), ("right", reference.ridge)]:
        intercept, slope = solver(X, y, lam)
        xs, heights = np.transpose(figure[name])
        assert heights == pytest.approx(intercept + slope * xs, rel=1e-5)
    assert RIDGE.grade(reference.ridge).comparison is None


@pytest.mark.slow
def test_importing_the_exercises_loads_no_heavy_library():
    code = f"import sys, {overfitting.__name__}, {ridge.__name__}; print(*sys.modules)"
    root = Path(__file__).parents[3]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert not {"sklearn", "matplotlib", "scipy", "IPython"} & set(loaded)
