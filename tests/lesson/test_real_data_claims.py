"""What the prose claims about ridge's wins on real data: the digits, and the small studies."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Bunch

from helpers.regularization.figures.digits import (
    DIGITS_SEED,
    IMAGE_COUNTS,
    all_digits,
    draw_digit_contest,
    draw_digit_weights,
    paint_weights,
    shuffled_rows,
    trained_on,
)
from helpers.style import new_figure
from tests.lesson.reading import Reading

pytestmark = pytest.mark.slow

IS_EDGE = np.tile([True, *[False] * 6, True], 8)
# Rows of the weights, of which row 0 is the intercept.
EDGES = 1 + np.flatnonzero(IS_EDGE)
MIDDLE = 1 + np.flatnonzero(~IS_EDGE)


@pytest.fixture(scope="module")
def lesson():
    return Reading("regularization/2-ridge.ipynb")


def pixel_weights(lam):
    """For each digit, 8 rows of 8 weights, on the split that the pictures show."""
    return trained_on(60, lam, DIGITS_SEED, None)[0][1:].T.reshape(10, 8, 8)


def accuracy(n_images, lam, seed=DIGITS_SEED):
    return 100 * trained_on(n_images, lam, seed, None)[1]


def usual_accuracy(n_images, lam):
    return np.mean([accuracy(n_images, lam, seed) for seed in range(100)])


def accuracy_of(weights, rows):
    X, digits = all_digits()
    return 100 * np.mean((X[rows] @ weights).argmax(axis=1) == digits[rows])


def test_the_students_ridge_wins_every_split(lesson):
    alt = draw_digit_contest(lesson.your_trainer()).alt
    ridge, plain = map(int, re.findall(r"(\d+)%", alt))
    assert "wins 100 of 100" in alt and "your ridge" in alt
    assert plain == lesson.says("digit-contest-read", "Least squares reads 41%")
    assert [ridge, 100] == lesson.says("digit-contest-read", "80%, and it wins on all 100 splits")
    assert all_digits()[0].shape == (1797, lesson.says("digit-contest-intro", "65 weights"))


def test_scikit_learn_stands_in_for_an_unwritten_ridge_and_is_named(lesson):
    stuck = Reading("regularization/2-ridge.ipynb", "pass")
    theirs, ours = (draw_digit_weights(each.your_trainer()).alt for each in (lesson, stuck))
    assert ours == theirs.replace("your ridge", "scikit-learn's ridge") != theirs


def test_logistic_regression_with_no_penalty_reads_better_than_ridge(lesson):
    X, digits = all_digits()
    pixels = X[:, 1:]
    scores = []
    for seed in range(100):
        training, test = np.split(shuffled_rows(seed), [60])
        model = LogisticRegression(C=1e10, max_iter=5000).fit(pixels[training], digits[training])
        scores.append(100 * model.score(pixels[test], digits[test]))
    assert np.mean(scores) == approx(lesson.says("digit-contest-read", "reads 84%"), abs=0.5)
    assert np.mean(scores) > usual_accuracy(60, 1)


def test_least_squares_fails_through_its_middle_weights_and_not_its_edges(lesson):
    ratios = []
    repaired = {"edges": [], "middle": []}
    for seed in range(100):
        plain, _ = trained_on(60, 0, seed, None)
        ridge, _ = trained_on(60, 1, seed, None)
        ratios.append(abs(plain[MIDDLE]).mean() / abs(ridge[MIDDLE]).mean())
        for part, rows in [("edges", EDGES), ("middle", [0, *MIDDLE])]:
            mixed = plain.copy()
            mixed[rows] = ridge[rows]
            repaired[part].append(accuracy_of(mixed, shuffled_rows(seed)[60:]))
    assert np.median(ratios) == approx(lesson.says("digit-weights-read", "7 times"), abs=0.5)
    assert np.mean(repaired["edges"]) < usual_accuracy(60, 0) + 1
    assert np.mean(repaired["middle"]) > usual_accuracy(60, 1) - 5


def test_the_large_weights_cancel_only_on_the_training_images(lesson):
    lesson.says("digit-weights-read", "cancel on the training images")
    X, digits = all_digits()
    training, test = np.split(shuffled_rows(DIGITS_SEED), [60])
    weights, _ = trained_on(60, 0, DIGITS_SEED, None)
    misses = abs(X @ weights - np.eye(10)[digits])
    without_cancelling = X @ abs(weights)
    assert np.median(without_cancelling[training]) > 5
    assert np.median(misses[training]) < 0.03
    assert np.median(misses[test]) > 0.3


def test_the_picture_shows_the_middle_weights_of_both_methods():
    def colour_in_the_middle(lam):
        _, (ax,) = new_figure()
        paint_weights(ax, trained_on(60, lam, DIGITS_SEED, None)[0])
        opacity = np.asarray(ax.images[0].get_array())[..., 3]
        return np.median(opacity.reshape(2, 11, 5, 10)[:, 2:10, :, 2:8])

    assert colour_in_the_middle(0) > 0.9
    assert colour_in_the_middle(1e-5) > 0.7
    assert 0.1 < colour_in_the_middle(1) < 0.3
    assert (pixel_weights(1)[0, 3:5, 3:5] < 0).all()


def test_the_gap_is_small_with_few_images_and_with_many(lesson):
    gaps = [accuracy(n, 1) - accuracy(n, 0) for n in IMAGE_COUNTS]
    assert IMAGE_COUNTS[np.argmax(gaps)] == 60 and min(gaps) > 0
    few, scarce = lesson.says("digits-read", "20 images both methods read just under 60%")
    many, plenty = lesson.says("digits-read", "300 both read about 90%")
    for lam in (0, 1):
        assert scarce - 3 < accuracy(int(few), lam) < scarce
        assert accuracy(int(many), lam) == approx(plenty, abs=2)
    assert accuracy(60, 100) < lesson.says("digits-read", "below 60%")


@pytest.mark.parametrize("n_pixels", [20, 40, 64])
def test_the_widest_gap_moves_with_the_number_of_weights(lesson, n_pixels):
    for cell_id in ("digits-read", "recap"):
        lesson.says(cell_id, "helps most when there are about as many examples as weights")
    X, digits = all_digits()
    most_varied = np.argsort(-X.std(axis=0))[:n_pixels]
    X = X[:, np.union1d([0], most_varied)]

    def gap_and_size(n_images, seed):
        training, test = np.split(shuffled_rows(seed), [n_images])
        targets = np.eye(10)[digits[training]]
        plain = np.linalg.lstsq(X[training], targets, rcond=None)[0]
        ridge = lesson.ridge(X[training], targets, 1)
        scores = [np.mean((X[test] @ w).argmax(axis=1) == digits[test]) for w in (plain, ridge)]
        return scores[1] - scores[0], np.median(abs(plain))

    counts = np.arange(10, 101, 5)
    results = [[gap_and_size(n, seed) for seed in range(10)] for n in counts]
    gaps, sizes = np.median(results, axis=1).T
    assert counts[gaps.argmax()] == approx(n_pixels, rel=0.2)
    assert counts[sizes.argmax()] == approx(n_pixels, rel=0.2)


def test_the_penalty_beats_the_plain_model_in_small_studies():
    lesson = Reading("ridge-in-practice/ridge-in-practice.ipynb")
    (errors,) = lesson.passed_to("draw_small_studies", "small-studies")
    medians = {n: np.median(splits, axis=0) for n, splits in errors.items()}
    text = lesson.cells["small-studies-read"].source
    plain, guess, ridge = (int(n.replace(",", "")) for n in re.findall(r"\d,\d{3}", text))
    assert medians[20] == approx([guess, plain, ridge], abs=50)
    wins = sum(ridge < plain for _, plain, ridge in errors[20])
    assert [wins, len(errors[20])] == lesson.says("small-studies-read", "197 of the 200")
    lesson.says("small-studies-read", "Usually it does not.")
    assert np.mean([plain > guess for guess, plain, _ in errors[20]]) > 0.5
    leads = [medians[n][1] / medians[n][2] for n in (20, 50, 200)]
    assert leads[0] > leads[1] > 1.05 and leads[2] == approx(1, abs=0.01)


def test_the_penalty_helps_most_with_about_as_many_patients_as_weights():
    lesson = Reading("ridge-in-practice/ridge-in-practice.ipynb")
    lesson.says("recap", "about as many examples as weights")

    def lead_of_ridge(n_patients):
        studies = [lesson.small_study(n_patients, seed) for seed in range(15)]
        _, plain, ridge = np.median(studies, axis=0)
        return plain / ridge

    assert lead_of_ridge(11) > 3 * max(lead_of_ridge(5), lead_of_ridge(50))
    # With as many weights as patients, 200 patients are too few as well.
    features = lesson.cubic.transform(lesson.diabetes.data)[:, :200]
    lesson.names["diabetes"] = Bunch(data=features, target=lesson.diabetes.target)
    assert lead_of_ridge(200) > 3
