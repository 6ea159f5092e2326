"""The concept questions and the paper quizzes are fair, and what they claim is so.

The claims that need many logistic regressions are with those in test_overfitting_claims.py,
and those of the fifth meeting are in test_networks_claims.py.
"""

import re
from collections import Counter

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from sklearn.model_selection import KFold

from helpers import reference
from helpers.datasets import SINE_NOISE, noisy_sine, true_sine
from helpers.regularization.figures.coin import draw_coin
from helpers.regularization.figures.polynomials import SINE_SEED
from helpers.regularization.figures.tradeoff import exact_error_parts
from helpers.regularization.figures.valley import twin_minima
from tests.lesson.reading import SOURCE, Reading
from tests.lesson.test_points_and_times import NOTEBOOKS

OPTION = re.compile(r"<summary><b>([A-D])\.</b> (.*)</summary>\n\n> (.*)\n\n</details>")
QUESTIONS = {
    cell.id: OPTION.findall(re.sub("</?(code|i)>", "", cell.source))
    for cells in NOTEBOOKS.values()
    for cell in cells
    if "question" in cell.metadata.get("tags", ())
}
QUIZZES = {n: (SOURCE / f"quiz-{n}.md").read_text("utf-8") for n in range(1, 6)}
GRID = np.linspace(-1, 1, 201)


def right(question):
    """The text of the one option whose reply agrees."""
    (text,) = (text for _, text, reply in QUESTIONS[question] if reply.startswith("**Yes.**"))
    return text


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", text)]


def assert_no_giveaway(questions):
    """Each is (the options' texts, the right one's place)."""
    places, longest, shortest = Counter(), 0, 0
    for texts, place in questions:
        lengths = list(map(len, texts))
        others = lengths[:place] + lengths[place + 1 :]
        assert 0.8 * min(others) <= lengths[place] <= 1.2 * max(others), texts
        places[place] += 1
        longest += lengths[place] > max(others)
        shortest += lengths[place] < min(others)
    assert max(*places.values(), longest, shortest) <= 0.4 * len(questions)


def test_each_meeting_has_five_or_six_questions():
    counts, waiting = [], 0
    for cell in (cell for cells in NOTEBOOKS.values() for cell in cells):
        waiting += cell.id in QUESTIONS
        for slide in cell.metadata.get("slides", []):
            counts += [0] if "meeting" in slide else []
            counts[-1], waiting = counts[-1] + waiting, 0
    assert counts == [6, 6, 5, 5, 5]


def test_every_option_has_its_own_reply_and_none_gives_itself_away():
    questions = []
    for name, options in QUESTIONS.items():
        letters, texts, replies = zip(*options, strict=True)
        assert "".join(letters) in ("ABC", "ABCD") and len(set(replies)) == len(replies)
        questions.append((texts, texts.index(right(name))))
    assert_no_giveaway(questions)


def test_the_question_on_noise_is_asked_sections_before_the_formula_that_answers_it():
    ids = [cell.id for cell in NOTEBOOKS["1-overfitting"]]
    assert ids.index("predict-noise") < ids.index("exercise-2-1") < ids.index("three-parts")


def test_nor_does_an_option_of_a_quiz():
    found = re.findall(r"((?:^- .*\n)+)\n> \*\*([A-C])", "".join(QUIZZES.values()), re.MULTILINE)
    assert len(found) == 20
    assert_no_giveaway([(texts.splitlines(), "ABC".index(letter)) for texts, letter in found])


@pytest.fixture(scope="module")
def first():
    return Reading("regularization/1-overfitting.ipynb")


@pytest.fixture(scope="module")
def second():
    return Reading("regularization/2-ridge.ipynb")


@pytest.fixture(scope="module")
def third():
    return Reading("ridge-in-practice/ridge-in-practice.ipynb")


def test_the_flexible_curve_is_right_on_average_and_the_true_one_still_misses():
    assert exact_error_parts(np.linspace(-1, 1, 10), 9, GRID).bias_squared < 1e-6
    assert "to the wave" in right("predict-average-fit")
    x, y = noisy_sine(100_000)
    assert np.mean((y - true_sine(x)) ** 2) == approx(SINE_NOISE**2, rel=0.02)
    assert right("predict-noise") == "More than zero with 10, and similar with 10,000"


def test_more_data_cures_the_curve_and_not_the_line(first):
    def errors(degree):
        return [sum(exact_error_parts(np.linspace(-1, 1, n), degree, GRID)) for n in (10, 100)]

    assert errors(9) == approx(first.says("predict-more-data", "0.68 to 0.10"), abs=0.005)
    assert errors(1) == approx(first.says("predict-more-data", "0.33 to 0.29"), abs=0.005)
    assert right("predict-more-data") == "The curve's is clearly lower"


def test_the_prior_fades_and_a_narrow_one_pulls_harder(second):
    few = second.says("predict-prior-fades", "MLE of 0.75 and a MAP of 0.67")
    assert numbers(draw_coin(3, 1, 2).alt)[-2:] == few
    assert numbers(draw_coin(30, 10, 2).alt)[-1:] == numbers(right("predict-prior-fades"))
    w = np.linspace(0, 3, 301)
    narrow, wide = (w[(norm.pdf(3, w) * norm.pdf(w, 0, width)).argmax()] for width in (0.6, 2))
    assert narrow < wide and "narrow" in right("predict-wide-prior")


def test_what_a_penalty_does_to_predictions_and_weights(second):
    ridge_row, plain_row, _ = second.printed("huge-penalty").splitlines()
    assert set(numbers(ridge_row)) == {second.y.mean().round(2)} != set(numbers(plain_row))
    assert second.y.mean() == approx(second.says("predict-huge-penalty", "mean, 1.2"), abs=0.005)
    assert "mean" in right("predict-huge-penalty")
    x, y = noisy_sine(10, SINE_SEED)
    X = np.vander(x, 10)
    errors = [np.mean((y - X @ second.ridge(X, y, 10.0**power)) ** 2) for power in range(-8, 3)]
    assert np.diff(errors).min() > 0 and "never fall" in right("predict-training-error")
    plain, penalized = (
        numbers(row)[-2:] for row in second.printed("one-weight-grows").splitlines()
    )
    assert plain == second.says("predict-one-weight", "weights 2 and 0")
    assert penalized[0] < 2 and penalized[1] > 0 and "positive" in right("predict-one-weight")
    for lam in (0.02, 2):
        assert twin_minima(lam)[0] == approx(twin_minima(lam)[1])
    assert "same weight" in right("predict-twin-columns")


def test_a_firm_prior_is_steadily_wrong_whatever_the_tosses(third):
    estimates = [third.coin_map(heads, 10 - heads, 20, 20) for heads in range(5, 11)]
    assert min(estimates) >= 0.5 and max(estimates) < 0.61 and "far" in right("predict-firm-prior")


def test_the_best_penalty_and_the_floor_under_the_variance(third):
    lams = 10.0 ** np.arange(-7, 4)
    parts = [third.bias_variance(third.simulate(lam, 10), third.sine_truth) for lam in lams]
    bias, variance = np.transpose(parts)
    best = (bias + variance).argmin()
    assert lams[[0, best]] == approx(third.says("predict-best-penalty", "from 0.0000001 to 0.01"))
    assert variance[0] - variance[best] > 10 * (bias[best] - bias[0]) > 0
    assert right("predict-best-penalty") == "The bias² rises, and the error falls"
    assert variance[-1] == approx(variance[-2], rel=0.02)
    assert numbers(right("predict-variance-floor")) == [100]


def test_units_and_the_test_sets_means(third):
    rows = [row.partition("[")[2] for row in third.printed("units-experiment").splitlines()]
    assert rows[0] == rows[1] and rows[2] != rows[3]
    assert right("predict-units") == "Ridge's, but not least squares'"
    means = np.array(numbers(third.printed("scaled-means")))
    assert means.min() < 0 < means.max() and abs(means).max() < 0.3 and means.all()
    assert means[third.diabetes.feature_names.index("s3")] == means[6] < 0
    assert "negative" in right("predict-test-means")


def test_the_luckiest_guesser_flatters_a_test_set_and_cross_validation_alike(third):
    on_30, on_new = numbers(right("predict-test-chooses"))
    printed = re.findall(r"(\d+)%", third.printed("lucky-scores"))
    assert list(map(int, printed)) == approx([on_30, on_new], abs=2)
    folds = np.random.default_rng(0).random((500, 100, 5, 6)) < 0.5
    typical = 100 * folds.mean(axis=3).mean(axis=2).max(axis=1).mean()
    assert [typical] == approx(numbers(right("predict-best-cv-score")), abs=3)


def test_what_the_lassos_weights_do_not_tell(third):
    assert list(third.lasso_weights(third.by_name, 200)) == ["bmi", "s5"]
    stand_ins = third.lasso_weights(third.other_eight, 200)
    assert stand_ins["bp"] > 0.1
    assert sum(stand_ins.values()) < 0.8 * sum(third.lasso_weights(third.by_name, 200).values())
    assert right("predict-dropped").startswith("It grows, as bp shares")
    weights = third.lasso_weights(third.by_name | {"visits": third.visits}, 200)
    assert weights.pop("visits") > 5 * max(weights.values())
    assert "largest" in right("predict-cause")


def test_a_model_fitted_again_beats_those_of_the_folds(third):
    X, y, errors = third.X_scaled, third.y_scaled, []

    def error(fitted_on, judged_on):
        weights = reference.ridge(X[fitted_on], y[fitted_on], 10)
        return np.mean((X[judged_on] @ weights - y[judged_on]) ** 2)

    for seed in range(30):
        rows, new = np.split(np.random.default_rng(seed).permutation(len(y)), [60])

        folds = [(error(rows[a], rows[b]), error(rows[a], new)) for a, b in KFold(5).split(rows)]
        # Leaving out the fold with the highest error is fitting to the four easiest.
        lowest, _, middle, _, highest = (on_new for _, on_new in sorted(folds))
        errors.append([error(rows, new), lowest, middle, highest])
    assert np.mean(errors, axis=0).argmin() == 0
    assert right("predict-final-model").startswith("A new one, fitted to all")


def test_the_sums_in_the_quizzes_keys():
    bias, variance = reference.bias_variance(np.array([[11], [11], [15], [15]]), np.array([10]))
    assert f"= {bias:g}. 1 point: variance = {variance:g}," in QUIZZES[1]
    for lam, total in [(0, 5), (5, 10)]:
        (w,) = reference.ridge(np.array([[1.0], [2.0]]), np.array([2.0, 4.0]), lam)
        assert f"10/{total} = {w:g}." in QUIZZES[2]
    parts = re.findall(r"bias² ([\d.]+) and variance ([\d.]+)", QUIZZES[3])
    assert "are {:.2f}, {:.2f} and {:.2f}".format(*np.float64(parts).sum(axis=1)) in QUIZZES[3]
    _, ages = reference.standardize(np.array([[40.0], [60.0]]), np.array([[60.0], [80.0]]))
    assert "1 point: {:g} and {:g}.".format(*ages.ravel()) in QUIZZES[3]
    shrunk = reference.soft_threshold(np.array([5, -2.5, 0.5]), 1)
    assert "{:g}, {:g} and {:g}.".format(*shrunk).replace("-", "−") in QUIZZES[4]
