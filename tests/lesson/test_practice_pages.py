"""In "Ridge in practice", answers drive the pictures and no exercise needs another.

The tasks allow what their checks allow, and nothing public holds the results of Exercise 2.11.
"""

import json
import re
from unittest import mock

import pytest

from course.explorers.explorer import Explorer
from course.model.notebook import NOTEBOOK_ONLY, SELF_CHECK, SET_UP, SPOILER
from helpers import reference
from helpers.practice.figures.folds import library_cv_curve, sine_cv_curve
from tests.corpus import answers
from tests.corpus.notebooks import cells_of, tasks
from tests.lesson.reading import SOURCE, Reading, fails_on_a_warning
from tests.lesson.test_regularization_pages import faults_of_pictures

NOTEBOOK = "ridge-in-practice/ridge-in-practice.ipynb"
CELLS = cells_of(SOURCE / NOTEBOOK)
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
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
CHOOSE_AND_TEST = """
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GridSearchCV, KFold

def choose_and_test(X_train, y_train, X_test, y_test, lams):
    mse = "neg_mean_squared_error"
    lam = {choice}
    return lam, np.mean((scaled_ridge(lam).fit(X_train, y_train).predict(X_test) - y_test) ** 2)
"""
CV_ERROR = """
from sklearn.model_selection import cross_val_score

def cv_error(X, y, lam, folds):
    mse = "neg_mean_squared_error"
    return -cross_val_score(Ridge(alpha=lam), X, y, cv={folds}, scoring=mse).mean()
"""
K_FOLDS = """
from sklearn.model_selection import KFold

def k_folds(n, k):
    return {folds}
"""


@pytest.fixture(autouse=True)
def explorers_return_their_last_still(monkeypatch):
    def last_still(explorer, **fixed):
        return explorer.draw(**explorer.start() | explorer.stills[-1], **fixed)

    monkeypatch.setattr(Explorer, "__call__", last_still)


@fails_on_a_warning
@pytest.mark.parametrize(
    "answer",
    ["raise NotImplementedError()", pytest.param("return None, 7", marks=pytest.mark.slow)],
)
def test_a_picture_keeps_a_place_for_an_answer_that_is_not_right_yet(answer):
    lesson = Reading(NOTEBOOK, answer)
    for cell_id in PICTURES:
        assert "will appear here" in lesson.picture(cell_id).alt


@pytest.mark.slow
@pytest.mark.parametrize(("cell_id", "function"), (PICTURES | STOOD_IN_FOR).items())
def test_a_picture_is_drawn_with_its_own_exercise_and_needs_no_other(cell_id, function):
    lesson = Reading(NOTEBOOK, "raise NotImplementedError()")
    spy = mock.Mock(wraps=getattr(reference, function))
    lesson.names[function] = spy
    lesson.names["check"] = mock.Mock(is_right=lambda key, answer: answer is spy)
    assert "will appear here" not in lesson.picture(cell_id).alt
    assert spy.called


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_an_answer_earns_full_marks_with_every_other_left_blank(task):
    lesson = Reading(NOTEBOOK, "raise NotImplementedError()")
    exec(task.model_answer, lesson.names)
    assert task.grade(lesson.names).earned == task.points


@pytest.mark.slow
def test_scikit_learn_stands_in_with_the_same_results_and_is_named():
    solved, stuck = Reading(NOTEBOOK), Reading(NOTEBOOK, "raise NotImplementedError()")
    theirs, ours = solved.all_paths(), stuck.all_paths()
    assert (theirs.author, ours.author) == ("your code", "scikit-learn")
    for penalty, weights in theirs.weights.items():
        assert ours.weights[penalty] == pytest.approx(weights, abs=1e-3)
        assert ((ours.weights[penalty] == 0) == (weights == 0)).all()
    assert "scikit-learn" in stuck.picture("cv-explorer").alt
    assert library_cv_curve(3, 2) == pytest.approx(sine_cv_curve(solved.cv_error, 3, 2))


@pytest.mark.slow
@fails_on_a_warning
@pytest.mark.parametrize("answer", [None, "raise NotImplementedError()"], ids=["solved", "blank"])
def test_every_picture_is_labelled_and_fits(answer, monkeypatch):
    monkeypatch.setattr(Explorer, "__call__", Explorer.stills_html)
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
        ("ex-2-10", "Hard threshold; Scalars only", 0.5),
        ("ex-2-11", "The smallest λ always wins", 1),
    ],
)
def test_a_mistake_keeps_the_points_for_what_was_right(cell_id, mistake, points):
    task = TASKS[cell_id]
    sources = [a.source for a in answers() if (a.cell_id, a.name) == (cell_id, mistake)]
    assert {task.grade(task.answered(source)).earned for source in sources} == {points}


def earns_full_marks(cell_id, source):
    task = TASKS[cell_id]
    return task.grade(task.answered(source)).earned == task.points


@pytest.mark.parametrize(
    ("key", "words", "source", "is_allowed"),
    [
        (
            "2-9a",
            "you may shuffle",
            K_FOLDS.format(folds="np.array_split(np.random.default_rng(0).permutation(n), k)"),
            True,
        ),
        (
            "2-9a",
            "`KFold` is allowed",
            K_FOLDS.format(folds="[fold for _, fold in KFold(k).split(range(n))]"),
            True,
        ),
        (
            "2-9b",
            "`cross_val_score` is allowed if you give it these folds",
            CV_ERROR.format(folds="[(np.delete(range(len(y)), fold), fold) for fold in folds]"),
            True,
        ),
        ("2-9b", "Use exactly these folds", CV_ERROR.format(folds="len(folds)"), False),
        (
            "2-11",
            "You may shuffle five or more folds",
            CHOOSE_AND_TEST.format(
                choice="""max(lams, key=lambda lam: cross_val_score(
                    scaled_ridge(lam), X_train, y_train, scoring=mse,
                    cv=KFold(5, shuffle=True, random_state=0)).mean())"""
            ),
            True,
        ),
        (
            "2-11",
            "`GridSearchCV` is allowed if it scores the whole pipeline by the MSE",
            CHOOSE_AND_TEST.format(
                choice="""GridSearchCV(scaled_ridge(1), {"ridge__alpha": lams}, scoring=mse).fit(
                    X_train, y_train).best_params_["ridge__alpha"]"""
            ),
            True,
        ),
        (
            "2-11",
            "`RidgeCV` is not",
            CHOOSE_AND_TEST.format(
                choice="""make_pipeline(StandardScaler(), RidgeCV(lams, cv=5, scoring=mse)).fit(
                    X_train, y_train)[-1].alpha_"""
            ),
            False,
        ),
    ],
    ids=["shuffle", "KFold", "given folds", "own folds", "shuffled", "GridSearchCV", "RidgeCV"],
)
def test_a_task_allows_what_its_check_allows(key, words, source, is_allowed):
    assert words in cell_named(f"task-{key}").source
    assert earns_full_marks(f"ex-{key}", source) == is_allowed


def cell_named(cell_id):
    return next(cell for cell in CELLS if cell.id == cell_id)


def test_the_example_that_a_hint_points_to_can_be_copied_into_the_answer():
    example = cell_named("cross-val-score").source
    adapted = example.replace("scaled_ridge(1)", "scaled_ridge(lam)").replace("_cubic", "")
    choice = f"max(lams, key=lambda lam: {adapted}.mean())"
    assert earns_full_marks("ex-2-11", CHOOSE_AND_TEST.format(choice=choice))


def is_on_the_site(cell):
    return not {SET_UP, SELF_CHECK, NOTEBOOK_ONLY} & set(cell.metadata.get("tags", []))


def test_no_cell_on_the_site_runs_the_answer_to_the_last_exercise():
    users = [cell.id for cell in CELLS if is_on_the_site(cell) and "choose_and_test" in cell.source]
    assert users == ["ex-2-11"]
    assert SPOILER not in cell_named("ex-2-11").metadata.get("tags", [])


@pytest.mark.slow
def test_no_text_or_slide_states_the_results_of_the_last_exercise():
    lesson = Reading(NOTEBOOK)
    _, *arguments = lesson.passed_to("draw_final_test", "verdict")
    lam, error = lesson.choose_and_test(*arguments)
    stating_lam, stating_error = [], []
    for cell in CELLS:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            continue
        text = cell.source + json.dumps(cell.metadata.get("slides", []), ensure_ascii=False)
        numbers = [float(number.replace(",", "")) for number in NUMBER.findall(text)]
        if lam in numbers:
            stating_lam.append(cell.id)
        if cell.id != "cubic" and any(is_near(number, error) for number in numbers):
            stating_error.append(cell.id)
    # One asks about the lasso on other data, and the other lists all the candidates.
    assert stating_lam == ["question-2-10", "cubic"]
    assert stating_error == []


def is_near(number, error):
    """Says whether the number could be this MSE, or its square root, after rounding."""
    return number == pytest.approx(error, rel=0.05) or abs(number - error**0.5) < 0.6


def test_no_text_on_the_site_speaks_of_a_self_check():
    texts = [cell for cell in CELLS if cell.cell_type == "markdown" and is_on_the_site(cell)]
    assert [cell.id for cell in texts if "self-check" in cell.source + str(cell.metadata)] == []
