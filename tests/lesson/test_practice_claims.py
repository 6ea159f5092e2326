"""What the prose and the model answers of "Ridge in practice" claim about its results."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy.stats import sem
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.model_selection import KFold

from helpers import reference
from helpers.practice.figures.folds import (
    CV_PENALTIES,
    explore_cv_curve,
    sine_cv_curve,
    sine_error_curves,
)
from helpers.practice.figures.paths import PATH_PENALTIES, explore_paths
from tests.lesson.reading import Reading

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lesson():
    return Reading("ridge-in-practice/ridge-in-practice.ipynb")


@pytest.fixture(scope="module")
def paths(lesson):
    return lesson.all_paths()


def curves(ax):
    """The heights of each line that is really on the plot, by its label."""
    return {line.get_label(): np.array(line.get_ydata()) for line in ax.lines}


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.\d*(?:e[-+]\d+)?", text)]


def test_a_density_can_pass_one_but_its_area_is_one(lesson):
    priors = [ax.lines[0].get_data() for ax in lesson.picture("beta-priors").figure.axes]
    assert [np.trapezoid(density, theta) for theta, density in priors] == approx([1] * 4)
    assert max(density.max() for _, density in priors) > 1


def test_the_coins_estimate_is_on_the_peak_and_tosses_overrule_every_prior(lesson):
    left, right = lesson.picture("coin-estimates").figure.axes
    prior, posterior, marker = (line.get_xydata() for line in left.lines)
    assert prior[prior[:, 1].argmax(), 0] == lesson.says("coin-read", "peaks at 0.25")
    assert marker[1] == approx(posterior[posterior[:, 1].argmax()], abs=0.003)
    flat, lopsided, firm = (curves(right)[f"prior Beta{ab}"] for ab in [(1, 1), (3, 7), (20, 20)])
    assert np.ptp(flat[:10]) > 0.4 > 0.05 > np.ptp(firm[:10])
    assert firm[:40].max() < 0.7
    assert [flat[-1], lopsided[-1], firm[-1]] == approx([0.8] * 3, abs=0.03)
    assert lesson.coin_map(1, 0, 2, 2) == approx(2 / 3)
    earlier = lesson.says("predict-firm-prior", "like 38 earlier tosses")
    assert lesson.coin_map(8, 2, 20, 20) == approx((8 + earlier / 2) / (10 + earlier))


def test_the_sizes_that_the_prose_names(lesson):
    models, points = lesson.simulate(1, 10).shape
    assert points == lesson.says("measuring", "41 evenly spaced")
    assert f"{models:,} training sets" in lesson.cells["simulate-intro"].source
    assert [2, approx(lesson.SIGMA**2)] == lesson.says("claim", r"\sigma^2 = 0.09")
    assert len(lesson.diabetes.target) == lesson.says("scale", "442 diabetes patients")
    patients, features = lesson.X_train_cubic.shape
    assert [features, patients] == lesson.says("all-together", "285 features for 331")
    assert features - 10 == lesson.says("question-2-11", "275 extra features")


def test_the_worked_tables_are_right(lesson):
    rows = re.findall(r"predicts \| (\d) \| (\d)", lesson.cells["refits-read"].source)
    truth = lesson.says("refits-read", "| truth | 3 | 2 |")
    assert lesson.bias_variance(np.array(rows, float), np.array(truth)) == (
        lesson.says("refits-read", "bias² = 5"),
        lesson.says("refits-read", "variance = 4"),
    )
    table = lesson.cells["two-ways-read"].source.replace("−", "-")
    before, after = re.findall(r"^\| [^-|][^|]*\| (.*) \|$", table, re.MULTILINE)
    before, after = (np.array(row.split("|"), float) for row in (before, after))
    assert lesson.soft_threshold(before, 1) == approx(after)


def test_bias_variance_and_noise_add_up_to_the_measured_error(lesson):
    by_lam, by_n = map(curves, lesson.picture("error-parts").figure.axes)
    for panel in (by_lam, by_n):
        total = panel["your bias²"] + panel["your variance"] + 0.09
        assert panel["the sum of the three"] == approx(total)
        assert panel["measured error"] == approx(total, rel=0.02)
        assert (np.diff(panel["your variance"][:-1]) < 0).all()
    best = 10.0 ** (by_lam["measured error"].argmin() - 7)
    assert best == approx(lesson.says("error-parts-read", r"near $\lambda = 0.01$"))
    overfits = by_lam["your variance"] > by_lam["your bias²"]
    assert overfits[0] and not overfits[-1]
    assert (np.diff(by_n["your bias²"]) < 0).all()
    assert 0.09 < by_n["measured error"][-1] < 0.095


def test_more_data_rescues_the_weak_penalty_but_not_the_strong_one(lesson):
    for lam, main_part, claim in [
        (1e-7, 1, "from about 0.55 to about 0.13"),
        (100, 0, "from about 0.57 to about 0.54"),
    ]:
        runs = [lesson.simulate(lam, n) for n in (10, 20)]
        errors = [lesson.measured_error(run) for run in runs]
        assert errors == approx(lesson.says("written-2-7", claim), abs=0.005)
        assert lesson.bias_variance(runs[0], lesson.sine_truth)[main_part] > 0.8 * errors[0]


def test_data_lowers_the_bias_only_if_the_penalty_does_not_grow_with_it(lesson):
    def bias_squared(lam, n):
        x = np.linspace(-1, 1, n)
        average_fit = Ridge(alpha=lam).fit(lesson.powers(x), np.sin(np.pi * x))
        misses = average_fit.predict(lesson.powers(lesson.x_judge)) - lesson.sine_truth
        return np.mean(misses**2)

    assert bias_squared(100, 20_000) < 0.1 * bias_squared(100, 20)
    assert bias_squared(100_000, 20_000) == approx(bias_squared(100, 20), rel=0.1)


def test_the_simulated_variance_lies_on_the_derived_curve(lesson):
    by_lam, by_n = map(curves, lesson.picture("derived-picture").figure.axes)
    for panel in (by_lam, by_n):
        assert panel["your simulated variance"] == approx(panel["derived variance"], rel=0.07)
        assert (np.diff(panel["derived variance"]) < 0).all()
        assert (panel["derived variance"] > panel["σ² / n"]).all()
    assert by_lam["derived variance"][-1] == approx(0.09 / 10, rel=1e-3)
    lesson.says("derived-read", "twice the data leaves a little over half the variance")
    left_by_doubling = by_n["derived variance"][1:] / by_n["derived variance"][:-1]
    assert 0.5 < left_by_doubling.min() <= left_by_doubling.max() < 0.61


def test_the_free_intercept_is_what_keeps_the_variance_from_zero(lesson):
    X, Z = lesson.powers(np.linspace(-1, 1, 10)), lesson.powers(lesson.x_judge)

    def variances(lam, fit_intercept):
        """The variance of the predictions and that of the weights, in units of σ²."""
        model = Ridge(alpha=lam, fit_intercept=fit_intercept).fit(X, np.eye(10))
        return np.array([np.sum(model.predict(Z) ** 2), np.sum(model.coef_**2)])

    assert variances(1000, True) / variances(100, True) == approx([1, 0.01], rel=0.25)
    assert variances(1000, False) / variances(100, False) == approx([0.01, 0.01], rel=0.25)


@pytest.mark.parametrize(("lam", "n"), [(1e-4, 10), (0.1, 40), (30, 10)])
def test_the_influences_are_those_of_the_formula(lesson, lam, n):
    X, Z = (np.vander(x, 10, increasing=True) for x in (np.linspace(-1, 1, n), lesson.x_judge))
    h = Z @ reference.ridge_free_intercept(X, np.eye(n), lam)
    assert lesson.influence(lam, n) == approx(h, abs=1e-8)


def test_the_influence_picture(lesson):
    axes = lesson.picture("influence-picture").figure.axes
    wild, gentle, flat = (np.array([bar.get_height() for bar in ax.patches]) for ax in axes)
    assert 2 < abs(wild).max() < axes[0].get_ylim()[1]
    assert (wild[:-2] * wild[1:-1] < 0).all()
    assert set(np.argsort(abs(gentle))[-2:]) == {8, 9}
    assert flat == approx([0.1] * 10, abs=0.005)


def test_each_direction_adds_its_share_of_the_weights_variance(lesson):
    squares = np.array(numbers(lesson.printed("singular-values")))
    assert squares.max() == approx(lesson.says("appendix-read", "from about 12"), abs=0.5)
    assert len(squares) == 9 and squares.min() < 1e-6
    X = lesson.powers(np.linspace(-1, 1, 10))
    for lam in (1e-4, 0.3):
        responses = Ridge(alpha=lam).fit(X, np.eye(10)).coef_
        assert np.sum(responses**2) == approx(np.sum(squares / (squares + lam) ** 2), rel=0.03)


def test_the_variance_falls_gently_because_the_singular_values_differ(lesson):
    X = lesson.ten_points - lesson.ten_points.mean(axis=0)
    with_equal_values = np.linalg.svd(X, full_matrices=False).U
    lams = 10.0 ** np.arange(-10, 5, 0.25)

    def powers_of_ten_to_fall(features):
        """The range of λ over which the fit's variance falls from 90% to 10% of its start."""
        fits = [Ridge(alpha=lam).fit(features, np.eye(10)).coef_ @ features.T for lam in lams]
        variances = np.sum(np.square(fits), axis=(1, 2))
        shares = variances / variances[0]
        return np.ptp(np.log10(lams[(shares > 0.1) & (shares < 0.9)]))

    assert powers_of_ten_to_fall(with_equal_values) < 2
    assert powers_of_ten_to_fall(X) > 6


def test_units_matter_to_ridge_until_the_features_are_standardized(lesson):
    spreads = lesson.X_train.std(axis=0)
    assert spreads[4] / spreads[8] > lesson.says("spreads-read", "over 60 times")
    rows = [numbers(line) for line in lesson.printed("units-experiment").splitlines()]
    assert rows[0] == rows[1] and rows[2] != rows[3]
    raw, scaled = (
        abs(np.diff(ax.collections[0].get_offsets())).max()
        for ax in lesson.picture("units-picture").figure.axes
    )
    assert raw > lesson.says("units-picture-read", "more than 40 points")
    assert scaled < 1e-8


def test_the_penalty_on_one_weight_is_why_centimetres_change_the_predictions(lesson):
    metres, centimetres = lesson.X_train, lesson.in_centimetres(lesson.X_train)

    def weights(X, penalties):
        centred = X - X.mean(axis=0)
        return np.linalg.solve(centred.T @ centred + np.diag(penalties), centred.T @ lesson.y_train)

    factors = np.ones(10)
    factors[2] = 10_000
    none, equal = np.zeros(10), np.full(10, 100.0)
    assert weights(centimetres, none) == approx(factors * weights(metres, none))
    assert factors[2] ** 2 == 1e6 * lesson.says("units-read", "100 million times")
    assert weights(centimetres, equal / factors**2) == approx(factors * weights(metres, equal))
    without_bmi = lesson.first_predictions(100, np.delete(metres, 2, axis=1))
    assert lesson.first_predictions(100, centimetres) == approx(without_bmi, abs=1)


def test_standardizing_is_a_diagonal_penalty_of_variances(lesson):
    X, y = lesson.X_train, lesson.y_train
    centred = X - X.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred + 100 * np.diag(X.var(axis=0)), centred.T @ y)
    scaled, _ = lesson.standardize(X, lesson.X_test)
    assert Ridge(alpha=100).fit(scaled, y).coef_ == approx(w * X.std(axis=0))


def test_cross_validation_lands_in_the_valley_for_every_sample(lesson):
    stars, gaps = [], []
    for sample in explore_cv_curve.controls["sample"].values:
        training, new = sine_error_curves(sample)
        assert (np.diff(training) > 0).all()
        for k in explore_cv_curve.controls["k"].values:
            errors = np.array(sine_cv_curve(reference.cv_error, k, sample))
            assert new[errors.argmin()] < 1.35 * new.min()
            stars.append(CV_PENALTIES[errors.argmin()])
            if k == 5:
                gaps.append(errors - new)
    powers_of_ten = np.log10(stars).reshape(-1, 3)
    between_samples, between_ks = (np.ptp(powers_of_ten, axis).mean() for axis in (0, 1))
    assert between_samples > max(1, 2 * between_ks)
    assert np.min(gaps, axis=0)[0] < 0 < np.max(gaps, axis=0)[0]


def test_choosing_is_what_makes_the_winners_score_too_good():
    scores = np.random.default_rng(0).binomial(30, 0.5, size=(500, 100)) / 30
    winners = [scores[:, :guessers].max(axis=1).mean() for guessers in (1, 100)]
    assert winners == approx([0.5, 0.7], abs=0.03)


def test_a_test_set_that_chooses_lambda_reports_too_low_an_error(lesson):
    X, y = lesson.X_scaled, lesson.y_scaled
    models = [Ridge(alpha=lam).fit(X[:30], y[:30]) for lam in lesson.candidates]
    misses = np.array([(model.predict(X[30:]) - y[30:]) ** 2 for model in models])
    rng, too_low_by = np.random.default_rng(0), []
    for _ in range(2000):
        test, new = np.split(rng.permutation(misses.shape[1]), [30])
        chosen = misses[:, test].mean(axis=1).argmin()
        too_low_by.append(misses[chosen, new].mean() - misses[chosen, test].mean())
    assert np.mean(too_low_by) > 3 * sem(too_low_by)


def test_blocks_of_sorted_rows_are_not_a_fair_sample(lesson):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 100)
    y = np.sin(np.pi * x) + rng.normal(0, lesson.SIGMA, 100)
    shuffled, in_order = (
        lesson.cv_error(lesson.powers(x), y, 0.01, np.array_split(rows, 5))
        for rows in (np.arange(100), x.argsort())
    )
    assert shuffled == approx(lesson.SIGMA**2, rel=0.3)
    assert in_order > 3 * shuffled


def test_the_fold_with_the_lowest_error_is_easy_for_any_model(lesson):
    X, y = lesson.X_scaled, lesson.y_scaled
    outside = Ridge(alpha=10).fit(X[200:], y[200:])
    own_errors, outside_errors = [], []
    for others, fold in KFold(5).split(X[:200]):
        own = Ridge(alpha=10).fit(X[others], y[others])
        own_errors.append(np.mean((own.predict(X[fold]) - y[fold]) ** 2))
        outside_errors.append(np.mean((outside.predict(X[fold]) - y[fold]) ** 2))
    assert np.argmin(own_errors) == np.argmin(outside_errors)


@pytest.mark.parametrize(("power", "is_zero"), [(1, True), (1.5, False), (2, False)])
def test_a_weight_ends_at_zero_only_if_the_penalty_keeps_its_slope(power, is_zero):
    weights = np.arange(-1000, 1001) / 1000
    losses = (weights - 0.7) ** 2 + 2 * abs(weights) ** power
    assert (weights[losses.argmin()] == 0) == is_zero


def test_coordinate_descent_agrees_with_scikit_learn(lesson, paths):
    X, y = lesson.X_scaled, lesson.y_scaled
    for lam in (1.0, 20.0, 200.0):
        row, n, exact = PATH_PENALTIES.index(lam), len(y), {"tol": 1e-10, "max_iter": 100_000}
        lasso = Lasso(alpha=lam / (2 * n), **exact)
        net = ElasticNet(alpha=0.75 * lam / n, l1_ratio=1 / 3, **exact)
        assert paths.weights["Lasso"][row] == approx(lasso.fit(X, y).coef_, abs=1e-3)
        assert paths.weights["Elastic net"][row] == approx(net.fit(X, y).coef_, abs=1e-3)


def test_the_paths_read_as_the_prose_says(lesson, paths):
    def kept(penalty, lam):
        return set(np.array(paths.names)[paths.weights[penalty][PATH_PENALTIES.index(lam)] != 0])

    least_squares = LinearRegression().fit(lesson.X_scaled, lesson.y_scaled).coef_
    for weights in paths.weights.values():
        assert weights[0] == approx(least_squares, abs=0.03)
        assert weights[0, 4] < -0.3 < 0.3 < weights[0, 5]
        assert abs(weights[PATH_PENALTIES.index(20.0), 4:6]).max() < 0.1
    assert np.corrcoef(lesson.X_train[:, 4:6].T)[0, 1] > 0.85
    assert paths.weights["Ridge"].all()
    assert (abs(paths.weights["Ridge"]).max(axis=0) > 1.5 * abs(least_squares)).any()
    net, lasso = (
        np.count_nonzero(paths.weights[name], axis=0) for name in ("Elastic net", "Lasso")
    )
    assert (net > lasso).sum() >= 9
    assert kept("Lasso", 300.0) == {"bmi", "s5"}
    assert kept("Lasso", 50.0) & {"s3", "s4", "s5"} == {"s3", "s5"}
    with_score, with_s3, with_s5 = numbers(lesson.printed("correlations"))
    assert with_score == lesson.says("written-2-10", "correlation of 0.45")
    assert with_s3 < -0.6 < 0.6 < with_s5


def test_s1_and_s2_have_large_weights_only_while_they_nearly_repeat_each_other(lesson):
    X = lesson.X_scaled.copy()
    X[:, 5] = np.random.default_rng(0).permutation(X[:, 5])
    weights = LinearRegression().fit(X, lesson.y_scaled).coef_
    assert abs(weights[4:6]).max() < 0.2


def test_the_lasso_drops_s4_because_it_has_s3_and_s5(lesson):
    others = {name: column for name, column in lesson.by_name.items() if name not in ("s3", "s5")}
    assert "s4" not in lesson.lasso_weights(lesson.by_name, 50)
    assert lesson.lasso_weights(others, 50)["s4"] > 0.1


def test_bp_replaces_the_two_features_only_by_what_it_shares_with_them(lesson):
    two = np.column_stack([lesson.by_name["bmi"], lesson.by_name["s5"]])
    bp = lesson.by_name["bp"]
    unshared = bp - LinearRegression().fit(two, bp).predict(two)
    columns = lesson.other_eight | {"bp": unshared / unshared.std()}
    assert "bp" in lesson.lasso_weights(lesson.other_eight, 200)
    assert "bp" not in lesson.lasso_weights(columns, 200)


def test_visits_have_a_weight_only_while_they_predict_the_score(lesson):
    unrelated = np.random.default_rng(0).permutation(lesson.visits)
    assert "visits" not in lesson.lasso_weights(lesson.by_name | {"visits": unrelated}, 200)


def test_the_question_on_the_paths_can_be_answered_from_the_still_pictures(lesson):
    first, second = (lesson.says("question-2-10", f"= {lam}$") for lam in (300, 50))
    stills = {tuple((explore_paths.start() | still).values()) for still in explore_paths.stills}
    assert stills >= {("Ridge", first), ("Lasso", first), ("Lasso", second)}


def test_the_final_test_and_its_write_up(lesson):
    assert lesson.X_train_cubic.shape == (331, 285) and len(lesson.y_test) == 111
    assert (lesson.X_train_cubic[:, :10] == lesson.X_train).all()
    scores = lesson.diabetes.target
    for cell_id in ("scale", "verdict-read"):
        assert [scores.min(), scores.max()] == lesson.says(cell_id, "from 25 to 346")
    left, right = lesson.picture("verdict").figure.axes
    curve, choice = left.lines
    chosen = choice.get_xdata()[0]
    assert chosen == lesson.says("written-2-11", "chose λ = 300")
    assert chosen == lesson.candidates[np.argmin(curve.get_ydata())]
    guess, plain, unpenalized, ridge = (bar.get_width() for bar in right.patches)
    assert [ridge, plain] == approx([2930, 2930], abs=10)
    assert np.sqrt([ridge, guess]).round().tolist() == lesson.says(
        "written-2-11", "about 54 points, against 73"
    )
    assert unpenalized > max(5 * guess, right.get_xlim()[1])


def test_the_gap_between_two_models_is_judged_patient_by_patient(lesson):
    lam = lesson.says("written-2-11", "chose λ = 300")
    ridge = lesson.scaled_ridge(lam).fit(lesson.X_train_cubic, lesson.y_train)
    plain = LinearRegression().fit(lesson.X_train, lesson.y_train)
    ridge_misses = (ridge.predict(lesson.X_test_cubic) - lesson.y_test) ** 2
    plain_misses = (plain.predict(lesson.X_test) - lesson.y_test) ** 2
    paired = sem(ridge_misses - plain_misses)
    for cell_id in ("verdict-read", "written-2-11"):
        assert paired == approx(lesson.says(cell_id, "about 100"), abs=5)
    assert abs(np.mean(ridge_misses - plain_misses)) < 0.1 * paired
    on_other_patients = np.random.default_rng(0).permutation(plain_misses)
    assert sem(ridge_misses - on_other_patients) > 3 * paired
