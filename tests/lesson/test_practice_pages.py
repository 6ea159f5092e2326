"""In "Ridge in practice", answers drive the pictures and no exercise needs another."""

from unittest import mock

import pytest

from course.explorers.explorer import Explorer
from helpers import reference
from helpers.practice.figures.folds import library_cv_curve, sine_cv_curve
from tests.corpus import answers
from tests.corpus.notebooks import tasks
from tests.lesson.reading import Reading, fails_on_a_warning
from tests.lesson.test_regularization_pages import faults_of_pictures

NOTEBOOK = "ridge-in-practice/ridge-in-practice.ipynb"
TASKS = {key: task for key, task in tasks().items() if task.notebook.match(NOTEBOOK)}
PICTURES = {
    "coin-estimates": "coin_map",
    "error-parts": "bias_variance",
    "derived-picture": "bias_variance",
    "units-picture": "standardize",
    "your-folds": "k_folds",
    "verdict": "choose_and_test",
}
# scikit-learn stands in for these, so that the explorers work on the site.
STOOD_IN_FOR = {
    "cv-explorer": "cv_error",
    "three-paths": "soft_threshold",
    "paths-explorer": "soft_threshold",
}


@pytest.fixture(autouse=True)
def explorers_return_their_last_still(monkeypatch):
    def last_still(explorer, **fixed):
        return explorer.draw(**explorer.start() | explorer.stills[-1], **fixed)

    monkeypatch.setattr(Explorer, "__call__", last_still)


def alt_text(lesson, cell_id):
    return eval(lesson.cells[cell_id].source, lesson.names).alt


@fails_on_a_warning
@pytest.mark.parametrize(
    "answer",
    ["raise NotImplementedError()", pytest.param("return None, 7", marks=pytest.mark.slow)],
)
def test_a_picture_keeps_a_place_for_an_answer_that_is_not_right_yet(answer):
    lesson = Reading(NOTEBOOK, answer)
    for cell_id in PICTURES:
        assert "will appear here" in alt_text(lesson, cell_id)


@pytest.mark.slow
@pytest.mark.parametrize(("cell_id", "function"), (PICTURES | STOOD_IN_FOR).items())
def test_a_picture_is_drawn_with_its_own_exercise_and_needs_no_other(cell_id, function):
    lesson = Reading(NOTEBOOK, "raise NotImplementedError()")
    spy = mock.Mock(wraps=getattr(reference, function))
    lesson.names[function] = spy
    lesson.names["check"] = mock.Mock(is_right=lambda key, answer: answer is spy)
    assert "will appear here" not in alt_text(lesson, cell_id)
    assert spy.called


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_an_answer_earns_full_marks_with_every_other_left_blank(task):
    lesson = Reading(NOTEBOOK, "raise NotImplementedError()")
    exec(task.model_answer, lesson.names)
    assert task.grade(lesson.names).earned == task.points


def test_scikit_learn_stands_in_with_the_same_results_and_is_named():
    solved, stuck = Reading(NOTEBOOK), Reading(NOTEBOOK, "raise NotImplementedError()")
    theirs, ours = solved.all_paths(), stuck.all_paths()
    assert (theirs.author, ours.author) == ("your code", "scikit-learn")
    for penalty, weights in theirs.weights.items():
        assert ours.weights[penalty] == pytest.approx(weights, abs=1e-3)
        assert ((ours.weights[penalty] == 0) == (weights == 0)).all()
    assert "scikit-learn" in alt_text(stuck, "cv-explorer")
    assert library_cv_curve(3, 2) == pytest.approx(sine_cv_curve(solved.cv_error, 3, 2))


@pytest.mark.slow
@fails_on_a_warning
@pytest.mark.parametrize("answer", [None, "raise NotImplementedError()"], ids=["solved", "blank"])
def test_every_picture_is_labelled_and_fits(answer, monkeypatch):
    monkeypatch.setattr(Explorer, "__call__", Explorer.static_twin)
    faults = faults_of_pictures(Reading(NOTEBOOK, answer), monkeypatch)
    assert len(faults) > 20
    assert sum(faults, []) == []


@pytest.mark.parametrize(
    ("cell_id", "mistake", "points"),
    [
        ("ex-2-7", "MSE as bias²", 1),
        ("ex-2-8", "Rounding error taken for spread", 2.5),
        ("ex-2-9a", "Leftover rows not spread out", 2),
        ("ex-2-9b", "Last fold only", 1),
        ("ex-2-9b", "Sum for mean", 1),
        ("ex-2-9b", "Fits on the fold", 0),
        ("ex-2-10", "Hard threshold", 0.5),
        ("ex-2-11", "The smallest λ always wins", 1),
    ],
)
def test_a_mistake_keeps_the_points_for_what_was_right(cell_id, mistake, points):
    task = TASKS[cell_id]
    sources = [a.source for a in answers() if (a.cell_id, a.name) == (cell_id, mistake)]
    assert {task.grade(task.answered(source)).earned for source in sources} == {points}
