"""What the prose and the model answers of the first notebook claim about its results."""

import itertools
import re

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from helpers.datasets import SINE_NOISE, noisy_sine, true_sine
from helpers.regularization.figures.accuracy import draw_penalty_sweep
from helpers.regularization.figures.polynomials import SINE_SEED, closest_polynomial, draw_degree
from helpers.regularization.figures.tradeoff import draw_refits, draw_tradeoff, exact_error_parts
from tests.lesson.reading import Reading
from tests.lesson.test_questions import right

GRID = np.linspace(-1, 1, 201)
TEN = np.linspace(-1, 1, 10)


@pytest.fixture(scope="module")
def lesson():
    return Reading("regularization/1-overfitting.ipynb")


@pytest.fixture(scope="module")
def unpenalised(lesson):
    (results,) = lesson.passed_to("draw_accuracies", "all-splits")
    return np.array(results["No penalty"])


@pytest.fixture(scope="module")
def sweep(lesson):
    (results,) = lesson.passed_to("draw_penalty_sweep", "penalty-sweep")
    assert sum(map(len, results.values())) == lesson.says("refits-read", "140 models")
    return {round(np.log10(C)): rows.mean(axis=0) for C, rows in results.items()}


def test_the_size_of_the_data(lesson):
    assert lesson.measurements.shape == (lesson.says("training-and-testing", "442 people"), 10)
    assert lesson.features.shape[1] == lesson.says("splits-intro", "285 features")
    assert len(lesson.y_train) == len(lesson.y_test) == lesson.says("splits-intro", "221 each")
    assert lesson.labels.mean() == 0.5


def test_only_the_training_half_sets_the_scale(lesson):
    assert lesson.X_train.mean(axis=0) == approx(0)
    assert lesson.X_train.std(axis=0) == approx(1)
    assert abs(lesson.X_test.mean(axis=0)).max() > 0.1


def test_without_a_penalty_it_memorises_and_varies_with_the_split(lesson, unpenalised):
    training, test = unpenalised.T
    assert training == approx(lesson.says("written-2-1", "1.00 on every split"))
    assert test.mean() == approx(lesson.says("written-2-1", "about 0.65"), abs=0.015)
    assert 0.04 < np.ptp(test) < 0.15


def test_the_model_answers_penalty_trades_training_for_test_accuracy(lesson):
    training, test = lesson.accuracies(lesson.regularized_model()).mean(axis=0)
    assert training == approx(lesson.says("written-2-2", "about 0.83"), abs=0.01)
    assert test == approx(lesson.says("written-2-2", "about 0.73"), abs=0.01)


@pytest.mark.parametrize("power", [-3, -2, -1, 0])
def test_every_suggested_penalty_supports_the_rubric(sweep, unpenalised, power):
    training, test = sweep[power] - unpenalised.mean(axis=0)
    assert training < -0.01 and test > 0.01


def test_the_best_penalty_lies_between_and_only_matches_the_plain_features(lesson, sweep):
    test = [scores[1] for scores in sweep.values()]
    assert max(test[0], test[-1]) < max(test) - 0.05
    plain = float(re.findall(r"0\.\d+", lesson.printed("plain-features"))[1])
    assert plain == approx(lesson.says("plain-features-read", "about 0.74"), abs=0.011)
    assert plain == approx(max(test), abs=0.02)


def test_the_parabola(lesson):
    assert "weights: [1. 0. 1.]" in lesson.printed("vandermonde")


def test_with_a_weight_to_spare_the_smallest_weights_are_chosen(lesson):
    x, y = noisy_sine(5, SINE_SEED)
    chosen = lesson.fit_polynomial(x, y, 5)
    zero_at_every_point = np.polynomial.polynomial.polyfromroots(x)
    for step in (-0.01, 0.01):
        other = chosen + step * zero_at_every_point
        assert lesson.predict_polynomial(other, x) == approx(y)
        assert other @ other > chosen @ chosen


@pytest.mark.parametrize("n_points", range(5, 11))
def test_the_explorer_hits_every_point_exactly_from_the_model_answers_degree(lesson, n_points):
    lowest = lesson.interpolating_degree(n_points)
    for degree in {lowest - 1, lowest, 10}:
        alt = draw_degree(n_points, degree, False).alt
        assert (f"hits {n_points} of" in alt) == (degree >= lowest)
        assert ("training 0.00" in alt) == (degree >= lowest)  # no near miss looks like a hit
        assert "test" not in alt


def test_the_explorer_shows_the_errors_that_the_model_answer_quotes(lesson):
    for degree, phrase in [(3, "MSE 0.06 and test MSE 0.10"), (9, "MSE 0.00 but test MSE 0.57")]:
        training, test = lesson.says("written-2-3", phrase)
        assert f"training {training:.2f}, test {test:.2f}" in draw_degree(10, degree, True).alt


def test_the_explorer_fits_as_the_visible_code_does_and_stays_on_its_axes(lesson):
    for n_points, degree in itertools.product(range(5, 11), range(11)):
        x, y = noisy_sine(n_points, SINE_SEED)
        curve = closest_polynomial(x, y, degree)
        assert curve.coef == approx(lesson.fit_polynomial(x, y, degree), abs=1e-6)
        assert abs(curve(GRID)).max() < 2.3
        assert lesson.polynomial_errors(x, y, lesson.new_x, lesson.new_y, degree)[1] < 0.8


def test_stiff_models_are_bad_on_both_sets_however_much_data_they_get(lesson):
    (errors,) = lesson.passed_to("draw_errors_by_degree", "errors-by-degree")
    for degree, phrase in enumerate(["about 0.6", "about 0.3"]):
        quoted = lesson.says("written-2-4", phrase)
        assert errors[degree] == approx((quoted, quoted), abs=0.05)
        plenty = lesson.polynomial_errors(*noisy_sine(10_000), lesson.new_x, lesson.new_y, degree)
        assert plenty[1] == approx(quoted, abs=0.05)
    assert errors[2] == approx(errors[1], abs=0.01)
    assert errors[3] == approx((SINE_NOISE**2, SINE_NOISE**2), abs=0.01)


@pytest.mark.parametrize("degree", [1, 3, 9])
def test_the_pictured_errors_agree_with_a_simulation(lesson, degree):
    samples = true_sine(TEN)[:, None] + np.random.default_rng(0).normal(0, 0.3, (10, 20_000))
    weights = lesson.fit_polynomial(TEN, samples, degree)
    fits = lesson.predict_polynomial(weights, GRID)
    bias = np.mean((fits.mean(axis=1) - true_sine(GRID)) ** 2)
    simulated = (bias, fits.var(axis=1).mean(), 0.09)
    assert exact_error_parts(TEN, degree, GRID) == approx(simulated, rel=0.03, abs=1e-3)
    training = np.mean((lesson.predict_polynomial(weights, TEN) - samples) ** 2)
    pictured = draw_tradeoff().figure.axes[0].lines[0].get_ydata()[degree]
    assert pictured == approx(training, abs=0.003)


def test_the_trade_off_is_a_u_with_its_bottom_at_four_weights():
    bias, variance, _ = np.transpose([exact_error_parts(TEN, d, GRID) for d in range(10)])
    assert np.diff(bias).max() < 1e-9 < np.diff(variance).min()
    assert (bias + variance).argmin() + 1 == 4


@pytest.mark.parametrize("degree, n_points", [(0, 10), (3, 15), (8, 10), (9, 10), (9, 100)])
def test_the_measured_error_lands_on_the_sum(degree, n_points):
    alt = draw_refits(degree, n_points).alt
    total, measured = map(float, re.search(r"Sum (.*); .* MSE (.*)\.", alt).groups())
    assert measured == approx(total, rel=0.05, abs=0.011)


def test_more_points_cure_variance(lesson):
    quoted = lesson.says("refits-read", "from about 0.6 to about 0.01")
    variances = [exact_error_parts(np.linspace(-1, 1, n), 9, GRID).variance for n in (10, 100)]
    assert variances == approx(quoted, rel=0.2)


def test_a_perfect_score_could_be_had_on_any_labels(lesson, unpenalised):
    training, test = unpenalised.mean(axis=0)
    assert training == 1 and f"about {test:.0%}" in right("predict-perfect-score")
    from_a_hat = np.random.default_rng(0).permutation(lesson.y_train)
    model = LogisticRegression(C=1e10, max_iter=5000).fit(lesson.X_train, from_a_hat)
    assert model.score(lesson.X_train, from_a_hat) == 1


def test_the_best_c_has_neither_the_best_training_score_nor_the_smallest_gap(lesson, sweep):
    training, test = np.transpose(list(sweep.values()))
    assert training.argmax() == len(sweep) - 1 and "largest" in right("predict-c")
    best, gaps = test.argmax(), training - test
    quoted = lesson.says("predict-gap", "0.83 in training and 0.73 in testing")
    assert [training[best], test[best]] == approx(quoted, abs=0.005)
    assert gaps.min() < 0.05 < gaps[best] < gaps.max() and "not the widest" in right("predict-gap")
    assert test[gaps.argmin()] < test[best] - 0.05


def test_the_axis_of_c_has_round_numbers():
    picture = draw_penalty_sweep({C: [[1, 1]] for C in 10.0 ** np.arange(-5, 2)})
    labels = [label.get_text() for label in picture.figure.axes[0].get_xticklabels()]
    assert labels == ["0.00001", "0.0001", "0.001", "0.01", "0.1", "1", "10"]
