"""What the prose and the model answers of the first notebook claim about its results."""

import itertools
import re

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from pytest import approx
from sklearn.linear_model import LogisticRegression

from helpers.datasets import SINE_NOISE, noisy_sine, true_sine
from helpers.regularization.figures.accuracy import draw_penalty_sweep
from helpers.regularization.figures.polynomials import SINE_SEED, closest_polynomial, draw_degree
from helpers.regularization.figures.tradeoff import (
    draw_refits,
    draw_stiff_and_flexible,
    draw_tradeoff,
    exact_error_parts,
    sine_with_fresh_noise,
)
from tests.lesson.reading import Reading
from tests.lesson.test_questions import numbers, right

pytestmark = pytest.mark.slow

GRID = np.linspace(-1, 1, 201)
TEN = np.linspace(-1, 1, 10)


@pytest.fixture(scope="module")
def lesson():
    return Reading("regularization/1-overfitting.ipynb")


@pytest.fixture(scope="module")
def unpenalized(lesson):
    (results,) = lesson.passed_to("draw_accuracies", "all-splits")
    return np.array(results["No penalty"])


@pytest.fixture(scope="module")
def sweep(lesson):
    (results,) = lesson.passed_to("draw_penalty_sweep", "penalty-sweep")
    splits = lesson.says("back-to-the-patients", "seven values of `C`, each on all 20 splits")
    assert [len(rows) for rows in results.values()] == [splits] * 7
    return {round(np.log10(C)): rows.mean(axis=0) for C, rows in results.items()}


def test_the_size_of_the_data(lesson):
    assert lesson.measurements.shape == (lesson.says("training-and-testing", "442 people"), 10)
    assert lesson.features.shape[1] == lesson.says("splits-intro", "285 features")
    assert len(lesson.y_train) == len(lesson.y_test) == lesson.says("splits-intro", "221 each")
    assert len(lesson.splits) == lesson.says("splits-intro", "20 such splits")
    assert lesson.labels.mean() == 0.5


def test_only_the_training_half_sets_the_scale(lesson):
    assert lesson.X_train.mean(axis=0) == approx(0)
    assert lesson.X_train.std(axis=0) == approx(1)
    assert abs(lesson.X_test.mean(axis=0)).max() > 0.1


def test_without_a_penalty_it_memorizes_and_varies_with_the_split(lesson, unpenalized):
    training, test = unpenalized.T
    assert training == approx(lesson.says("written-2-1", "1.00 on every split"))
    assert test.mean() == approx(lesson.says("written-2-1", "about 0.65"), abs=0.015)
    assert 0.04 < np.ptp(test) < 0.15


def test_the_model_answers_penalty_trades_training_for_test_accuracy(lesson):
    training, test = lesson.accuracies(lesson.regularized_model()).mean(axis=0)
    assert training == approx(lesson.says("written-2-2", "about 0.83"), abs=0.01)
    assert test == approx(lesson.says("written-2-2", "about 0.73"), abs=0.01)


@pytest.mark.parametrize("power", [-3, -2, -1, 0])
def test_every_suggested_penalty_supports_the_rubric(sweep, unpenalized, power):
    training, test = sweep[power] - unpenalized.mean(axis=0)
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
    assert lesson.says("exercise-2-3", "= 0.3$") == SINE_NOISE
    assert lesson.says("errors-by-degree-intro", "= 0.09$") == approx(SINE_NOISE**2)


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


def test_it_is_the_number_of_weights_that_lets_it_fit_coin_tosses(lesson):
    training, test = numbers(lesson.printed("coin-labels"))
    assert [training] == numbers(right("predict-perfect-score"))
    assert test == approx(lesson.says("splits-intro", "about 0.5"), abs=0.05)

    fewer = int(lesson.says("predict-perfect-score", "65 weights"))
    X = lesson.X_train[:, :fewer]
    tosses = np.random.default_rng(1).integers(0, 2, size=(10, len(X)))
    scores = [lesson.train_and_test(X, coins, X, coins)[0] for coins in tosses]
    assert np.mean(scores) == approx(lesson.says("predict-perfect-score", "About 0.75"), abs=0.04)


def test_the_weights_are_as_large_as_the_table_of_c_says(lesson):
    def largest_weight(C):
        model = LogisticRegression(C=C, max_iter=5000).fit(lesson.X_train, lesson.y_train)
        return abs(model.coef_).max()

    assert largest_weight(1e10) > 10 * largest_weight(1)
    assert largest_weight(1e-6) < 0.001


def test_the_weakest_penalty_has_the_best_training_score(lesson, sweep):
    lowest, highest = lesson.says("predict-c", "from 0.00001 to 10")
    assert [10.0**power for power in sweep] == approx(np.geomspace(lowest, highest, 7))
    training = [scores[0] for scores in sweep.values()]
    assert np.diff(training).min() > 0
    assert "largest" in right("predict-c")


def test_the_smallest_gap_comes_from_too_strong_a_penalty(lesson, sweep):
    training, test = np.transpose(list(sweep.values()))
    gaps = training - test
    best = test.argmax()
    narrowest = gaps.argmin()
    assert narrowest in test.argsort()[:2]
    assert "among the worst" in right("predict-gap")
    assert narrowest < best
    assert training[narrowest] < test[best]
    assert gaps[best] == approx(lesson.says("predict-gap", "about 0.10"), abs=0.005)


def test_an_accuracy_that_chose_c_tends_to_be_too_high(lesson):
    """One part of the test half chooses C. It then scores higher than the part that did not."""
    models = [
        LogisticRegression(C=C, max_iter=5000).fit(lesson.X_train, lesson.y_train)
        for C in (0.001, 0.01, 0.1, 1)
    ]
    is_right = np.array([model.predict(lesson.X_test) == lesson.y_test for model in models])
    rng = np.random.default_rng(0)
    when_chosen = []
    when_fixed_in_advance = []
    for _ in range(2000):
        choosing, unseen = np.array_split(rng.permutation(len(lesson.y_test)), 2)
        accuracies = is_right[:, choosing].mean(axis=1)
        excess = accuracies - is_right[:, unseen].mean(axis=1)
        when_chosen.append(excess[accuracies.argmax()])
        when_fixed_in_advance.append(excess[0])
    assert np.mean(when_chosen) > 0.01
    assert np.mean(when_fixed_in_advance) == approx(0, abs=0.005)


def test_it_is_the_noise_that_makes_the_flexible_curve_swing():
    x, y = noisy_sine(10, SINE_SEED)
    with_noise = closest_polynomial(x, y, 9)(GRID)
    without_noise = closest_polynomial(x, true_sine(x), 9)(GRID)
    assert abs(with_noise - true_sine(GRID)).max() > 1
    assert abs(without_noise - true_sine(GRID)).max() < 0.001


def test_the_thirty_samples_have_the_same_evenly_spaced_x_values(lesson):
    lesson.says("dartboards-read", "the same ten evenly spaced $x$ values")
    (thin_curves,) = draw_stiff_and_flexible().figure.axes[1].collections
    samples = sine_with_fresh_noise(TEN, 30, seed=0)
    for curve, y in zip(thin_curves.get_segments(), samples.T, strict=True):
        assert Polynomial.fit(*curve.T, 9)(TEN) == approx(y)


def test_it_is_the_waves_symmetry_that_makes_degree_2_no_better(lesson):
    def gain_from_degree_2(curve):
        y = curve(GRID)
        line, parabola = (lesson.polynomial_errors(GRID, y, GRID, y, d)[1] for d in (1, 2))
        return line - parabola

    assert gain_from_degree_2(true_sine) == approx(0)
    assert gain_from_degree_2(lambda x: true_sine(x + 0.25)) > 0.1


def test_only_the_straight_lines_leave_long_runs_on_one_side(lesson):
    def longest_run(degree):
        curve = closest_polynomial(lesson.wave_x, lesson.wave_y, degree)
        is_above = lesson.wave_y > curve(lesson.wave_x)
        return max(len(list(run)) for _, run in itertools.groupby(is_above))

    assert len(lesson.wave_x) == lesson.says("underfitting", "100 training points")
    assert len(lesson.new_x) == lesson.says("underfitting", "200 more")
    assert min(longest_run(0), longest_run(1)) > 2 * longest_run(3)


def test_the_line_has_about_half_the_error_of_the_curve_on_ten_points():
    line, curve = (sum(exact_error_parts(TEN, degree, GRID)) for degree in (1, 9))
    assert line / curve == approx(0.5, abs=0.03)


def test_exercise_2_4_demands_what_its_text_says(lesson):
    def with_polyfit(x_train, y_train, x_test, y_test, degree):
        w = np.polyfit(x_train, y_train, degree)
        training = np.mean((y_train - np.polyval(w, x_train)) ** 2)
        return training, np.mean((y_test - np.polyval(w, x_test)) ** 2)

    def rounded(x_train, y_train, x_test, y_test, degree):
        training, test = with_polyfit(x_train, y_train, x_test, y_test, degree)
        return round(training, 3), round(test, 3)

    def changes_an_array(x_train, y_train, x_test, y_test, degree):
        errors = with_polyfit(x_train, y_train, x_test, y_test, degree)
        y_test -= 1
        return errors

    lesson.says("exercise-2-4", "such as `np.polyfit` with `np.polyval`")
    lesson.says("exercise-2-4", "Don't round the results, or change the arrays")
    assert lesson.check.is_right("2.4", with_polyfit)
    assert not lesson.check.is_right("2.4", rounded)
    assert not lesson.check.is_right("2.4", changes_an_array)


@pytest.mark.parametrize("cell_id", ["all-splits", "before-and-after", "errors-by-degree"])
def test_a_picture_that_a_written_answer_reads_is_not_on_the_site(lesson, cell_id):
    assert "notebook-only" in lesson.cells[cell_id].metadata.tags


def test_the_axis_of_c_has_round_numbers():
    picture = draw_penalty_sweep({C: [[1, 1]] for C in 10.0 ** np.arange(-5, 2)})
    labels = [label.get_text() for label in picture.figure.axes[0].get_xticklabels()]
    assert labels == ["0.00001", "0.0001", "0.001", "0.01", "0.1", "1", "10"]
