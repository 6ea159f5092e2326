"""What "Towards networks" says of its results is so, on its own split and on other seeds.

The notebook uses the seed 0 for its split and for its first layer. No test of a general claim does.
"""

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from helpers.networks.figures import layers, training
from helpers.networks.figures.digits import linear_predictions
from helpers.networks.figures.shared import Study, accuracy_of, as_targets
from helpers.networks.figures.stand_ins import gaussian_noise, snapshots_by_formula, wave_layer
from tests.lesson.reading import Reading
from tests.lesson.test_questions import QUIZZES, numbers, right

SEEDS = range(101, 107)
LATE = training.STEPS.index(30_000)
EARLY = training.STEPS.index(300)
AT_100 = layers.WIDTHS.index(100)
HALF = layers.DROPOUT_RATES.index(0.5)
A_LITTLE = layers.DROPOUT_RATES.index(0.1)


@pytest.fixture(scope="module")
def lesson():
    with threadpool_limits(1):  # as in the notebook
        yield Reading("towards-networks/towards-networks.ipynb")


def split(lesson, seed):
    """Returns a study of another split, and its test images with their labels."""
    rows = np.random.default_rng(seed).permutation(len(lesson.all_labels))
    X_train, X_val, X_test = np.split(lesson.all_images[rows], [1000, 1400])
    y_train, y_val, y_test = np.split(lesson.all_labels[rows], [1000, 1400])
    return Study(X_train, y_train, X_val, y_val), X_test, y_test


def network_class(lesson, seed):
    """Returns the notebook's class, with another draw of its first layer."""

    class Reseeded(lesson.Network):
        def __init__(self, layer, width, lam):
            super().__init__(layer, width, lam)
            self.V = np.random.default_rng(seed).normal(size=self.V.shape)

    return Reseeded


def other_seeds(lesson):
    return [(split(lesson, seed)[0], network_class(lesson, seed)) for seed in SEEDS]


def test_the_sizes_of_the_three_sets(lesson):
    sizes = [len(lesson.y_train), len(lesson.y_val), len(lesson.y_test)]
    point = lesson.cells["examples"].metadata.slides[0]["point"]
    assert numbers(point.replace(",", "")) == sizes


def test_the_step_follows_the_slope_of_the_stated_loss_and_is_a_decay(lesson):
    rng = np.random.default_rng(101)
    W, direction = rng.normal(size=(2, 4, 3))
    X, Y = rng.normal(size=(6, 4)), rng.normal(size=(6, 3))
    rate, lam = 0.01, 2

    def loss(W):
        return np.sum((X @ W - Y) ** 2) + lam * np.sum(W**2)

    new = lesson.decay_step(W, X, Y, rate, lam)
    slope = (loss(W + 1e-6 * direction) - loss(W - 1e-6 * direction)) / 2e-6
    assert np.sum((W - new) / rate * direction) == approx(slope)
    assert new == approx((1 - 2 * rate * lam) * W - 2 * rate * X.T @ (X @ W - Y))


def test_the_numbers_of_the_long_run_and_its_stand_in(lesson):
    own = training.training_runs(lesson.study, lesson.descend, ready=True).by_penalty
    stood_in = training.training_runs(lesson.study, None, ready=False).by_penalty
    for lam, run in own.items():
        assert stood_in[lam].validation_accuracies == run.validation_accuracies
        assert stood_in[lam].weight_norms == approx(run.weight_norms)
    plain, decayed = (100 * np.array(own[lam].validation_accuracies) for lam in (0, 1))
    assert plain[[EARLY, LATE]] == approx(lesson.says("training-read", "80% to 62%"), abs=0.51)
    assert decayed[EARLY:] == approx(lesson.says("training-read", "stays at 80%"), abs=1)
    assert [plain[LATE]] == approx(numbers(right("predict-longer")), abs=3)


def test_long_training_overfits_unless_the_weights_decay(lesson):
    falls = []
    for study, _ in other_seeds(lesson):
        runs = training.training_runs(study, None, ready=False).by_penalty
        assert np.diff(runs[0].weight_norms).min() > 0
        assert runs[1].validation_accuracies[LATE] == approx(
            runs[1].validation_accuracies[EARLY], abs=0.03
        )
        falls.append(runs[0].validation_accuracies[EARLY] - runs[0].validation_accuracies[LATE])
    assert min(falls) > 0.05
    assert np.mean(falls) == approx(0.2, abs=0.06)


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_steps_end_at_the_weights_of_ridge(lesson, seed):
    study = split(lesson, seed)[0].with_training_images(training.TRAINING_IMAGES)
    X, Y = study.X_train, as_targets(study.y_train)
    W = lesson.descend(np.zeros((64, 10)), X, Y, training.LEARNING_RATE, 1, 10_000)
    assert approx(Ridge(1, fit_intercept=False).fit(X, Y).coef_.T, abs=1e-6) == W


def test_the_table_of_early_stopping_and_the_quiz(lesson):
    def stop(errors, patience):
        judged = []

        def error(step):
            judged.append(step)
            return errors[step]

        return lesson.stop_early(0, lambda step: step + 1, error, patience), max(judged)

    errors = lesson.says("stopping", "| 9 | 7 | 8 | **5** | 7 | 6 |")
    best, last = stop(errors, 2)
    assert [last, best] == lesson.says("stopping", "after step 5, and keep the weights of step 3")
    assert "8, 6, 7, 4, 5, 6, 3 and 5" in QUIZZES[5]
    best, last = stop([8, 6, 7, 4, 5, 6, 3, 5], 2)
    assert f"stops after step {last}. 1 point: it keeps step {best}." in QUIZZES[5]


def test_the_other_sums_of_the_quiz(lesson):
    outputs = lesson.dropout(np.full((1, 100), 6.0), 0.25, np.random.default_rng(101))
    assert "1 point: {:g} and {:g}.".format(*np.unique(outputs)) in QUIZZES[5]
    blank_pixel = np.zeros((5, 1))
    W = lesson.decay_step(
        np.array([[3.0]]), blank_pixel, np.ones((5, 1)), training.LEARNING_RATE, 1
    )
    assert 2.9 < W.item() < 3


def test_the_numbers_of_the_early_stop(lesson):
    arguments = lesson.study, lesson.descend, lesson.stop_early
    alt = training.draw_early_stop(*arguments, (True, True)).alt
    step, accuracy, _ = numbers(alt)
    assert step < lesson.says("stop-read", "fewer than 100 steps")
    assert accuracy == lesson.says("stop-read", "accuracy of 79%")
    stood_in = training.draw_early_stop(*arguments, (False, False)).alt
    assert stood_in == alt.replace("Your code", "A stand-in")


def test_stopping_early_is_about_as_good_as_decay_and_the_training_error_gives_no_sign(lesson):
    gaps = []
    for study, _ in other_seeds(lesson):
        study = study.with_training_images(training.TRAINING_IMAGES)
        *path, late = snapshots_by_formula(study, training.LEARNING_RATE, 0, [*range(600), 30_000])
        (decayed,) = snapshots_by_formula(study, training.LEARNING_RATE, 1, [30_000])
        Y_train, Y_val = as_targets(study.y_train), as_targets(study.y_val)
        on_training = [np.mean((one.training_outputs - Y_train) ** 2) for one in path]
        on_validation = [np.mean((one.validation_outputs - Y_val) ** 2) for one in path]
        kept = path[training.replay_early_stop(on_validation, lesson.stop_early).kept_step]
        accuracy = accuracy_of(kept.validation_outputs, study.y_val)
        assert np.diff(on_training).max() < 0
        assert kept.weight_norm < late.weight_norm / 3
        assert accuracy > accuracy_of(late.validation_outputs, study.y_val)
        gaps.append(accuracy - accuracy_of(decayed.validation_outputs, study.y_val))
    assert np.mean(gaps) == approx(0, abs=0.02)
    assert right("predict-stop") == "It is still falling"


def assert_double_descent(fits):
    """Returns the validation accuracies without a penalty."""
    _, plain, sizes = np.transpose(fits.unpenalized)
    _, penalized, _ = np.transpose(fits.penalized)
    at_50 = layers.WIDTHS.index(50)
    assert plain[0] < plain[at_50] < plain[-1]
    assert plain[at_50] - plain[AT_100] > 0.25
    assert sizes.argmax() == AT_100
    assert fits.unpenalized[AT_100].training_accuracy == 1
    assert penalized[AT_100] > penalized[at_50] - 0.02
    return plain


@pytest.mark.parametrize("ready", [True, False], ids=["own layer", "stand-in"])
def test_the_numbers_of_double_descent(lesson, ready):
    fits = layers.width_fits(lesson.study, lesson.Network, lesson.hidden_layer, ready)
    plain = 100 * assert_double_descent(fits)
    assert plain[AT_100] < lesson.says("width-read", "below 20%")
    assert plain[-1] == approx(lesson.says("width-read", "about 90%"), abs=2.5)
    assert right("predict-width") == "A width of 2,000"


def test_the_dip_is_at_as_many_units_as_images_and_a_penalty_removes_it(lesson):
    widest = []
    for study, Network in other_seeds(lesson):
        plain = assert_double_descent(layers.width_fits(study, Network, lesson.hidden_layer, True))
        assert plain.argmin() == AT_100
        widest.append(plain[-1])
    assert np.mean(widest) == approx(0.9, abs=0.025)


def test_the_dip_moves_with_the_number_of_images_as_the_quiz_says(lesson):
    for study, Network in other_seeds(lesson)[:2]:
        study = study.with_training_images(400)
        fits = [
            layers.fit_network(study, Network, lesson.hidden_layer, n, 0) for n in (200, 400, 4000)
        ]
        assert np.argmin([fit.validation_accuracy for fit in fits]) == 1


def test_a_wide_network_takes_the_smallest_weights_that_fit(lesson):
    study, Network = other_seeds(lesson)[0]
    X, y = study.X_train[:100], study.y_train[:100]
    network = Network(lesson.hidden_layer, 300, 0).fit(X, y)
    smallest = np.linalg.pinv(lesson.hidden_layer(X, X, network.V)) @ as_targets(y)
    assert approx(smallest, abs=1e-8) == network.ridge.coef_.T


def test_a_network_fits_shuffled_labels_and_learns_nothing(lesson):
    on_training, on_validation = numbers(right("predict-shuffled"))
    cases = [(*seeded, lesson.hidden_layer) for seeded in other_seeds(lesson)]
    cases += [(lesson.study, lesson.Network, layer) for layer in (lesson.hidden_layer, wave_layer)]
    for case in cases:
        true, shuffled = layers.true_and_shuffled_fits(*case)
        assert 100 * true.training_accuracy == 100 * shuffled.training_accuracy == on_training
        assert 100 * shuffled.validation_accuracy == approx(on_validation, abs=8)
        assert true.validation_accuracy > 0.8


def test_a_network_fits_labels_of_which_half_are_wrong_as_the_quiz_says(lesson):
    study, Network = other_seeds(lesson)[0]
    X, y = study.X_train[:100], study.y_train[:100].copy()
    y[:50] = (y[:50] + 1) % 10
    assert Network(lesson.hidden_layer, 1000, 0).fit(X, y).score(X, y) == 1


def dropout_curves(study, Network, layer, dropout):
    """Returns the accuracies with dropout off and the weights' sizes, and asserts their shape."""
    fits = layers.dropout_fits(study, Network, layer, dropout)
    switched_off, left_on, sizes = np.transpose(fits)
    assert switched_off[A_LITTLE] > switched_off[0] + 0.4
    assert switched_off[HALF] > left_on[HALF] + 0.1
    assert switched_off[-1] < switched_off[A_LITTLE]
    assert np.diff(sizes).max() < 0
    return switched_off, sizes


@pytest.mark.parametrize("ready", [True, False], ids=["own code", "stand-ins"])
def test_the_numbers_of_dropout(lesson, ready):
    functions = (lesson.hidden_layer, lesson.dropout) if ready else (wave_layer, gaussian_noise)
    accuracies, sizes = dropout_curves(lesson.study, lesson.Network, *functions)
    before, after = lesson.says("dropout-read", "from under 20% to about 85%")
    assert 100 * accuracies[0] < before
    assert 100 * accuracies[A_LITTLE] == approx(after, abs=4)
    factor = lesson.says("dropout-read", "about 100 times smaller")
    assert factor / 2 < sizes[0] / sizes[A_LITTLE] < factor * 2
    assert "dropout off" in right("predict-dropout")


@pytest.mark.slow
def test_dropout_acts_as_a_penalty_and_is_better_off_when_predicting(lesson):
    accuracies = []
    for study, Network in other_seeds(lesson):
        switched_off, _ = dropout_curves(study, Network, lesson.hidden_layer, lesson.dropout)
        accuracies.append(switched_off[A_LITTLE])
    assert np.mean(accuracies) == approx(0.85, abs=0.03)


@pytest.mark.slow
def test_the_reader_is_right_98_times_in_100_and_a_linear_model_is_not(lesson, monkeypatch):
    promised = lesson.says("title", "about 98 times")
    _, own = lesson.build_reader(*lesson.study, lesson.X_test, lesson.y_test)
    assert 100 * own >= promised
    classes = [network_class(lesson, seed) for seed in SEEDS]
    accuracies = []
    for seed, Network in zip(SEEDS, classes, strict=True):
        monkeypatch.setitem(lesson.names, "Network", Network)
        study, X_test, y_test = split(lesson, seed)
        _, accuracy = lesson.build_reader(*study, X_test, y_test)
        assert accuracy > np.mean(linear_predictions(study, X_test) == y_test) + 0.02
        accuracies.append(accuracy)
    assert 100 * np.mean(accuracies) == approx(promised, abs=0.7)


def test_thirteen_people_wrote_the_digits(lesson):
    assert "different 13\nto the test set" in lesson.digits.DESCR
    assert "copy of the test set" in lesson.digits.DESCR
    assert lesson.says("question-2-16", "same 13 people") == 13
