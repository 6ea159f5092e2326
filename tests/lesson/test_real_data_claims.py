"""What the prose claims about ridge's wins on real data: the digits, and the small studies."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.utils import Bunch

from helpers.regularization.figures.digits import (
    DIGITS_SEED,
    IMAGE_COUNTS,
    all_digits,
    draw_digit_contest,
    draw_digit_weights,
    shuffled_rows,
    trained_on,
)
from tests.lesson.reading import Reading


@pytest.fixture(scope="module")
def lesson():
    return Reading("regularization/2-ridge.ipynb")


def pixel_weights(lam):
    """For each digit, 8 rows of 8 weights, on the split that the pictures show."""
    return trained_on(60, lam, DIGITS_SEED, None)[0][1:].T.reshape(10, 8, 8)


def accuracy(n_images, lam, seed=DIGITS_SEED):
    return 100 * trained_on(n_images, lam, seed, None)[1]


def share_at_the_edges(weights):
    return np.sum(weights[:, :, [0, 7]] ** 2) / np.sum(weights**2)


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


def test_least_squares_bets_on_edge_pixels_and_ridge_on_the_strokes(lesson):
    plain, ridge = pixel_weights(0), pixel_weights(1)
    assert abs(plain).max() == approx(lesson.says("digit-weights-read", "about 290"), abs=5)
    assert abs(ridge).max() == approx(lesson.says("digit-weights-read", "about 0.3"), abs=0.05)
    assert share_at_the_edges(plain) > 0.95 and share_at_the_edges(ridge) < 0.05
    assert share_at_the_edges(pixel_weights(1e-5)) > 0.5
    assert (ridge[0, 3:5, 3:5] < 0).all()

    X, digits = all_digits()
    training, test = np.split(shuffled_rows(DIGITS_SEED), [60])
    pixel = 1 + abs(plain).max(axis=0).argmax()
    assert np.count_nonzero(X[training, pixel]) == 1
    marked = X[test]
    marked[:, pixel] = 0.25
    read = (marked @ trained_on(60, 0, DIGITS_SEED, None)[0]).argmax(axis=1)
    assert np.mean(read == digits[test]) < 0.15


def test_sixty_images_are_near_the_worst_case_and_the_gap_closes(lesson):
    gaps = [accuracy(n, 1) - accuracy(n, 0) for n in IMAGE_COUNTS]
    assert IMAGE_COUNTS[np.argmax(gaps)] == 60 and min(gaps) > 0
    usual = {n: np.mean([accuracy(n, 0, seed) for seed in range(20)]) for n in range(30, 101, 10)}
    assert min(usual, key=usual.get) in (50, 60)
    plenty = lesson.says("digits-read", "about 90%")
    assert [accuracy(300, 0), accuracy(300, 1)] == approx([plenty, plenty], abs=2)
    assert accuracy(60, 100) < lesson.says("digits-read", "below 60%")


def test_a_large_penalty_makes_the_weights_look_like_digits():
    X, digits = all_digits()
    typical = [X[digits == digit, 1:].mean(axis=0) for digit in range(10)]
    likeness = [
        np.corrcoef(pixel_weights(lam).ravel(), np.ravel(typical))[0, 1] for lam in (1, 100, 1000)
    ]
    assert likeness == sorted(likeness) and likeness[-1] > 0.8


@pytest.mark.slow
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
