"""What the prose and the model answers of the second notebook claim about its results."""

import re
import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pytest
from pytest import approx
from scipy.optimize import lsq_linear, minimize
from scipy.stats import norm
from sklearn.linear_model import ElasticNet, Lasso, Ridge

from helpers.datasets import noisy_line, noisy_sine
from helpers.regularization.figures.coin import draw_coin, draw_likelihoods, toss_likelihood
from helpers.regularization.figures.geometry import (
    GEOMETRY_LAMBDAS,
    GEOMETRY_LEAST_SQUARES,
    L1_SHARES,
    draw_penalty,
    touching_point,
    two_weight_problem,
)
from helpers.regularization.figures.polynomials import SINE_SEED
from helpers.regularization.figures.shrinkage import draw_lambda, draw_shifted_data, explore_lambda
from helpers.regularization.figures.valley import twin_loss, twin_minima
from tests.lesson.reading import Reading

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lesson():
    return Reading("regularization/2-ridge.ipynb")


def numbers(text):
    return [float(number) for number in re.findall(r"\d+\.\d*", text)]


def test_the_coins_estimates(lesson):
    assert [numbers(ax.get_title("left")) for ax in draw_likelihoods().figure.axes] == [[0.6], [1]]
    assert numbers(lesson.printed("single-head-estimates")) == [1, 0.67]


def test_a_prior_pulls_less_as_the_data_grows(lesson):
    def estimates(*settings):
        return numbers(draw_coin(*settings).alt)[-2:]

    assert estimates(1, 0, 2) == [1, 0.67]
    assert estimates(1, 0, 50) == approx([1, 0.5], abs=0.011)
    assert estimates(3, 2, 1) == [0.6, 0.6]
    assert estimates(30, 10, 2) == lesson.says("coin-read", "0.75 and 0.74")
    assert draw_coin(0, 0, 1).alt.count("flat") == 3


def test_more_tosses_make_the_likelihood_narrower(lesson):
    lesson.says("predict-prior-fades", "more tosses make the likelihood narrower")
    few, many = toss_likelihood(3, 1), toss_likelihood(30, 10)
    assert np.mean(many > many.max() / 2) < 0.4 * np.mean(few > few.max() / 2)


def test_the_two_lines(lesson):
    mle, ridge = lesson.least_squares(lesson.X, lesson.y), lesson.ridge(lesson.X, lesson.y, 3)
    assert lesson.lam == 3 and lesson.w_map == approx(ridge)
    assert mle == approx(lesson.says("least-squares-read", "1.20 and a slope of 1.89"), abs=0.005)
    assert ridge[0] == approx(lesson.says("written-2-5", "intercept 0.87"), abs=0.005)
    assert ridge[1] == approx(lesson.says("written-2-5", "slope is 1.01"), abs=0.005)
    assert lesson.ridge(lesson.X, lesson.y, 1e9) == approx([0, 0], abs=1e-6)


def test_many_points_close_the_gap_because_the_penalty_does_not_grow(lesson):
    x, y = noisy_line(8000)
    X = np.vander(x, 2, increasing=True)
    plain = lesson.least_squares(X, y)
    assert lesson.ridge(X, y, 3) == approx(plain, abs=0.01)
    assert lesson.ridge(X, y, 3 * 1000)[1] < 0.6 * plain[1]


@pytest.mark.parametrize(
    "before, mle_style, map_style, is_right",
    [
        ("", "", "linestyle='--'", True),
        ("", "linestyle='--'", "", True),
        ("", "linestyle=':'", "linestyle='-.'", True),
        ("", "", "marker='o'", True),
        ("", "color='red'", "color='blue'", False),
        ("", "", "linewidth=5", False),
        ("", "linestyle='--'", "linestyle='--'", False),
        ("x = np.sort(x)", "", "linestyle='--'", True),
        ("x.sort()", "", "linestyle='--'", False),
    ],
)
def test_the_plot_exercise_states_what_its_check_demands(
    lesson, before, mle_style, map_style, is_right
):
    lesson.says("exercise-2-5c", "differ in line style or marker, not only in colour or width")
    lesson.says("exercise-2-5c", "Leave the inputs unchanged")
    answer = f"""
        def plot_lines(x, y, w_mle, w_map):
            fig, ax = plt.subplots()
            {before}
            ax.plot(x, w_mle[0] + w_mle[1] * x, label="MLE", {mle_style})
            ax.plot(x, w_map[0] + w_map[1] * x, label="MAP", {map_style})
            ax.legend()
            return ax
    """
    names = {"np": np, "plt": plt}
    exec(textwrap.dedent(answer), names)
    assert lesson.check.is_right("2.5c", names["plot_lines"]) == is_right


def test_the_site_does_not_show_the_map_line_that_students_must_describe(lesson):
    assert "spoiler" not in lesson.cells["ex-2-5c"].metadata.get("tags", [])
    for cell in lesson.cells.values():
        tags = cell.metadata.get("tags", [])
        if "show-only" in tags and "w_map" in cell.source:
            assert "notebook-only" in tags


def test_the_map_line_is_further_from_the_truth_unless_the_variance_is_high(lesson):
    lesson.says("when-it-helps", "had little variance to remove")
    X = lesson.X
    truth = X @ [1, 2]

    def map_is_further(y):
        map_miss = np.linalg.norm(X @ lesson.ridge(X, y, lesson.lam) - truth)
        mle_miss = np.linalg.norm(X @ lesson.least_squares(X, y) - truth)
        return map_miss > mle_miss

    assert map_is_further(lesson.y)
    noises = [noisy_line(8, seed)[1] - truth for seed in range(500)]
    assert np.mean([map_is_further(truth + noise) for noise in noises]) > 0.6
    assert np.mean([map_is_further(truth + 5 * noise) for noise in noises]) < 0.2


def test_only_a_free_intercept_follows_a_shift(lesson):
    quoted = [lesson.says("seeing", "only 72.7"), lesson.says("seeing", "exactly 100")]
    assert numbers(lesson.printed("shift-results")) == list(np.repeat(quoted, 8))
    pictured = [line.get_ydata() for line in draw_shifted_data().figure.axes[1].lines]
    for line, fit in zip(pictured, [lesson.ridge, lesson.ridge_free_intercept], strict=True):
        assert line == approx(lesson.X @ fit(lesson.X, lesson.y + 100, lesson.lam))
    assert pictured[0].max() < lesson.y.min() + 100
    assert pictured[1].mean() == approx(lesson.says("intercept-formula", "about 101"), abs=0.5)


def test_scikit_learn_leaves_the_intercept_free_by_default(lesson):
    lesson.says("intercept-formula", "what scikit-learn's `Ridge` does by default")
    model = Ridge(alpha=3).fit(lesson.x[:, None], lesson.y)
    ours = lesson.ridge_free_intercept(lesson.X, lesson.y, 3)
    assert ours == approx([model.intercept_, *model.coef_])


def test_the_lambda_explorer_goes_from_overfitting_to_underfitting(lesson):
    lams = list(explore_lambda.controls["lam"].values)
    readouts = [numbers(draw_lambda(lam, lesson.ridge).alt)[-3:] for lam in lams]
    training, test, length = np.transpose(readouts)
    before, after = lesson.says("lambda-read", "from over 0.5 to about 0.1")
    assert test[0] > before and test[lams.index(0.01)] == approx(after, abs=0.04)
    assert np.diff(training).min() >= 0 > np.diff(length).max()
    assert training[0] == 0 and min(training[-1], test[-1]) > 0.4
    assert draw_lambda(0.01).alt == draw_lambda(0.01, lesson.ridge).alt


def test_the_swings_need_huge_weights_that_almost_cancel(lesson):
    x, y = noisy_sine(10, SINE_SEED)
    X = np.vander(x, 10)
    grid = np.vander(np.linspace(-1, 1, 201), 10)
    huge = lesson.ridge(X, y, 1e-8)
    assert abs(huge).max() > lesson.says("lambda-read", "some over 100")
    assert abs(grid * huge).sum(axis=1).max() > 50 * abs(grid @ huge).max()

    def turns(w):
        return np.count_nonzero(np.diff(np.sign(np.diff(grid @ w))))

    small = lsq_linear(X, y, bounds=(-3, 3)).x  # a limit on the weights, with no penalty
    assert turns(huge) >= turns(small) + 2


def test_ridge_is_steady_because_its_curves_vary_less(lesson):
    lesson.says("contest-read", "it has lower variance")
    grid = np.vander(np.linspace(-1, 1, 201), 10)
    samples = [noisy_sine(10, seed) for seed in range(200)]

    def variance(lam):
        curves = [grid @ lesson.ridge(np.vander(x, 10), y, lam) for x, y in samples]
        return np.var(curves, axis=0).mean()

    assert variance(0) > 10 * variance(0.01)


def test_ridge_wins_almost_every_contest(lesson):
    without, with_ridge = lesson.passed_to("draw_contest", "contest-results")
    before, after = lesson.says("contest-read", "from about 0.5 to 0.13")
    assert np.median(without) == approx(before, abs=0.05)
    assert np.median(with_ridge) == approx(after, abs=0.005)
    assert np.less(with_ridge, without).mean() > 0.97
    assert min(without) < 0.2 and max(without) > 2 and max(with_ridge) < 0.4


def test_one_weight_grows_while_the_norm_shrinks(lesson):
    before, after = np.reshape(numbers(lesson.printed("one-weight-grows")), (2, 2))
    assert [before[1], after[1]] == lesson.says("one-solution", "from 0 to 0.5")
    squares = lesson.says("one-solution", "from 4 to about 1.8")
    assert [before @ before, after @ after] == approx(squares, abs=0.05)


def test_the_second_weight_stays_at_zero_if_the_features_are_not_alike(lesson):
    X = lesson.X_alike.copy()
    X[:, 1] = [1, -1, 0]
    assert lesson.least_squares(X, lesson.y_alike) == approx([2, 0])
    assert lesson.ridge(X, lesson.y_alike, 1)[1] == approx(0)


def test_it_is_the_squares_that_choose_the_equal_pair():
    first = np.linspace(0, 2, 21)
    second = 2 - first
    assert first[twin_loss(first, second, 1).argmin()] == 1
    with_absolute_values = twin_loss(first, second, 0) + abs(first) + abs(second)
    assert np.ptp(with_absolute_values) == approx(0)


def test_either_penalty_makes_a_semidefinite_matrix_definite(lesson):
    lesson.says("one-lowest-point", "ridge has exactly one solution")
    features = np.random.default_rng(0).normal(size=(3, 4))
    X = np.column_stack([np.ones(3), features])
    assert np.linalg.eigvalsh(X.T @ X).min() == approx(0)
    for penalty in (np.eye(5), np.diag([0, 1, 1, 1, 1])):
        assert np.linalg.eigvalsh(X.T @ X + 0.001 * penalty).min() > 1e-5


def test_the_valley_has_many_minima_and_every_bowl_one():
    assert twin_loss(*twin_minima(0), 0) == approx([0, 0])
    assert twin_loss(np.array([2, 1, 100]), np.array([0, 1, -98]), 0) == approx(0)
    angle = np.linspace(0, 2 * np.pi, 17)
    for lam in (0.02, 2):
        w1, w2 = twin_minima(lam)
        nearby = twin_loss(w1 + 0.01 * np.cos(angle), w2 + 0.01 * np.sin(angle), lam)
        assert (nearby > twin_loss(w1, w2, lam)).all()


@pytest.mark.parametrize("penalty, share", L1_SHARES.items())
@pytest.mark.parametrize("lam", [0.75, 2])
def test_the_pictured_point_is_the_best_and_the_ellipse_only_touches(penalty, share, lam):
    X, y = two_weight_problem()

    def size(w):
        return share * abs(w).sum(axis=-1) + (1 - share) * (w**2).sum(axis=-1)

    def loss(w):
        return np.sum((y - X @ w) ** 2) + lam * size(w)

    w = touching_point(share, lam)
    assert loss(w) <= minimize(loss, [1, 1], method="Nelder-Mead", tol=1e-10).fun + 1e-9
    ax = draw_penalty(penalty, lam).figure.axes[0]
    (ellipse,) = [line.get_xydata() for line in ax.lines if line.get_label() == "equal error"]
    assert size(ax.patches[0].get_xy()) == approx(size(w))
    assert size(ellipse).min() == approx(size(w), abs=0.01)


def test_corners_give_zeros_often_but_not_always(lesson):
    def zero_at(share):
        return [lam for lam in GEOMETRY_LAMBDAS if touching_point(share, lam)[1] == 0]

    first = lesson.says("elastic-net", "1.25$ on the slider")
    assert zero_at(1) == [lam for lam in GEOMETRY_LAMBDAS if lam >= first]
    assert zero_at(0.5) and not zero_at(0)
    assert touching_point(1, lesson.says("elastic-net", "0.75$ the ellipse")).all()
    assert touching_point(1, 0) == approx(GEOMETRY_LEAST_SQUARES)


@pytest.mark.parametrize("share", L1_SHARES.values())
def test_a_larger_penalty_means_a_lower_limit(share):
    points = np.array([touching_point(share, lam) for lam in GEOMETRY_LAMBDAS])
    limits = share * abs(points).sum(axis=1) + (1 - share) * (points**2).sum(axis=1)
    assert np.diff(limits).max() < 0


def test_the_zero_goes_when_the_corners_are_rounded():
    X, y = two_weight_problem()

    def second_weight(rounding):
        def loss(w):
            return np.sum((y - X @ w) ** 2) + 2 * np.hypot(w, rounding).sum()

        return minimize(loss, [1, 1], method="Nelder-Mead", tol=1e-12).x[1]

    assert second_weight(0) == approx(0, abs=1e-6)
    assert second_weight(0.2) > 0.01


def test_the_elastic_net_groups_only_while_its_sides_are_curved(lesson):
    def evenness(l1_share):
        weights = ElasticNet(0.2, l1_ratio=l1_share).fit(lesson.X_twins, lesson.y_twins).coef_
        return weights.min() / weights.max()

    assert evenness(0.5) > evenness(0.9) > evenness(1) == 0


def test_weight_decay_acts_like_an_l2_penalty(lesson):
    lesson.says("look-ahead", "It acts like an L2 penalty")
    X, y, rate = lesson.X, lesson.y, 0.01
    w = np.zeros(2)
    for _ in range(500):
        w = (1 - 2 * rate * lesson.lam) * w - 2 * rate * X.T @ (X @ w - y)
    assert w == approx(lesson.w_map)


def test_the_quizs_shops_and_sparse_model():
    def estimate(good, bad):  # the prior Beta(10, 2) peaks at 90%
        return toss_likelihood(good + 9, bad + 1).argmax()

    assert estimate(0, 0) > estimate(3, 1) > estimate(300, 100)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 200))
    y = X[:, :3].sum(axis=1) + rng.normal(size=50)
    assert 0 < np.count_nonzero(Lasso(0.5).fit(X, y).coef_) < 10
    assert np.count_nonzero(Lasso(0.005, max_iter=100_000).fit(X, y).coef_) == approx(50, abs=5)
    assert Ridge(1000).fit(X, y).coef_.all()


def test_the_lassos_choice_depends_on_the_noise_and_the_elastic_net_groups(lesson):
    lasso, net = np.reshape(numbers(lesson.printed("twin-weights")), (2, 2))
    assert lasso.min() == 0 and net.min() > 0.75 * net.max()
    kept = set()
    for seed in range(10):
        names = {"np": np}
        exec(lesson.cells["twin-features"].source.replace("rng(0)", f"rng({seed})"), names)
        kept.add(tuple(lesson.Lasso(0.2).fit(names["X_twins"], names["y_twins"]).coef_ != 0))
    assert kept == {(True, False), (False, True), (True, True)}


def test_the_appendix_posterior_peaks_at_ridge(lesson):
    sigma, alpha = 1.5, 0.6

    def minus_log_posterior(w):
        return -norm.logpdf(lesson.y, lesson.X @ w, sigma).sum() - norm.logpdf(w, 0, alpha).sum()

    expected = lesson.ridge(lesson.X, lesson.y, sigma**2 / alpha**2)
    assert minimize(minus_log_posterior, [0, 0]).x == approx(expected, abs=1e-4)
