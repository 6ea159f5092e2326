"""Does every small change to a model answer that changes its result lose points, and do the
self-check and the grader agree on it?

Whether a mutant changes a result is decided here, on this file's own inputs and with none of the
marking code. The last test prints the counts.
"""

import copy
from functools import partial

import numpy as np
import pytest

from course.exercises.clock import Clock, OutOfTime
from tests.corpus.mutation import double_mutants, mutants
from tests.corpus.notebooks import quietly, tasks

pytestmark = pytest.mark.slow


def regression(rng, n, d):
    X = rng.normal(1, 2, (n, d)) * rng.uniform(0.5, 3, d)
    return X, 5 + X @ rng.normal(0, 0.5, d) + rng.normal(0, 3, n)


def ridge_inputs(rng):
    X, y = regression(rng, rng.integers(4, 15), rng.integers(1, 7))
    return np.column_stack([np.ones(len(X)), X]), y, rng.uniform(0.1, 9)


def classes(rng):
    X, y = regression(rng, 90, 3)
    y = (y > np.median(y)).astype(int)
    return X[:50], y[:50], X[50:], y[50:]


def columns_to_scale(rng):
    train, test = regression(rng, 7, 4)[0], regression(rng, rng.choice([4, 7]), 4)[0]
    train[:, 0] *= 1e-3
    train[:, 1], train[:, 2] = 0.1, 3
    return train, test


def tuning(rng):
    X, y = regression(rng, 45, 12)
    return X[:30], y[:30], X[30:], y[30:], [0.1, 10, 40, 1000]


def descent_inputs(rng):
    W, X, Y = rng.normal(size=(3, 4, 4))
    return W, X, Y, rng.uniform(0.01, 0.05), rng.uniform(0.1, 3)


def stopping_inputs(rng):
    """The weights are the number of their step."""
    errors = rng.integers(1, 12, 60)
    return 0, lambda step: step + 1, lambda step: errors[step], int(rng.integers(1, 5))


def layer_inputs(rng):
    return rng.normal(size=(3, 4)), rng.normal(size=(5, 4)), rng.normal(size=(4, 6))


def dropout_inputs(rng):
    return rng.uniform(1, 2, (100, 100)), rng.choice([0.2, 0.7]), np.random.default_rng(0)


# The last exercise is open, so most changes to its numbers are right. The corpus tries its slips.
TASKS = {cell_id: task for cell_id, task in tasks().items() if cell_id != "ex-2-16"}
INPUTS = {
    "train_and_test": classes,
    "interpolating_degree": lambda rng: (int(rng.integers(1, 30)),),
    "polynomial_errors": lambda rng: (*rng.normal(size=(4, 15)), int(rng.integers(6))),
    "ridge": ridge_inputs,
    "ridge_free_intercept": ridge_inputs,
    "plot_lines": lambda rng: (*rng.normal(size=(2, 9)), *rng.normal(size=(2, 2))),
    "coin_map": lambda rng: (*rng.integers(0, 9, 2).tolist(), *rng.uniform(1.1, 6, 2).tolist()),
    "bias_variance": lambda rng: (rng.normal(size=(rng.choice([5, 8]), 5)), rng.normal(size=5)),
    "standardize": columns_to_scale,
    "k_folds": lambda rng: (int(rng.integers(8, 40)), int(rng.integers(2, 8))),
    "cv_error": lambda rng: (
        *regression(rng, 14, 3),
        rng.uniform(0.1, 9),
        np.array_split(rng.permutation(14), rng.integers(2, 6)),
    ),
    "soft_threshold": lambda rng: (rng.normal(0, 2, rng.choice([1, 9])), rng.uniform(0, 2)),
    "choose_and_test": tuning,
    "decay_step": descent_inputs,
    "descend": lambda rng: (*descent_inputs(rng), int(rng.integers(1, 6))),
    "stop_early": stopping_inputs,
    "hidden_layer": layer_inputs,
    "dropout": dropout_inputs,
}


def plotted(ax, *_):
    lines = sorted(ax.lines, key=lambda line: line.get_label())
    fits = [np.polyfit(*line.get_data(), 2) for line in lines]
    return [
        *fits,
        ["MLE" in line.get_label() for line in lines],
        ax.get_legend() is not None,
        len({line.get_linestyle() for line in lines}),
    ]


def dealt(folds, n, k):
    sizes = [len(fold) for fold in folds]
    return [np.sort(np.concatenate(folds)), len(folds), max(sizes) - min(sizes) <= 1]


def dropped(result, H, *_):
    return [np.mean(result == 0).round(1), np.max(result / H), np.min(result / H)]


# Where an exercise has many right answers: what its statement asks of them all.
WHAT_COUNTS = {
    "regularized_model": lambda model: [0.001 <= model.C <= 1],
    "plot_lines": plotted,
    "k_folds": dealt,
    "dropout": dropped,
}


def cases_for(task):
    """An exercise with no inputs here is tried on its public ones."""
    make, rng = INPUTS.get(task.function_name), np.random.default_rng(0)
    return [make(rng) for _ in range(6)] if make else task.spec.cases


def result_of(function, case):
    with quietly(), Clock() as clock:
        clock.deadline = 2
        result = function(*copy.deepcopy(case))
        if function.__name__ in WHAT_COUNTS:
            result = WHAT_COUNTS[function.__name__](result, *case)
        parts = result if isinstance(result, tuple | list) else [result]
        return [np.asarray(part, dtype=float) for part in parts]


def changes_a_result(function, cases, expected):
    try:
        return any(
            got.shape != want.shape or not np.allclose(got, want, rtol=1e-4, atol=1e-6)
            for case, parts in zip(cases, expected, strict=True)
            for got, want in zip(result_of(function, case), parts, strict=True)
        )
    except (Exception, OutOfTime):
        return True


def try_mutants(task, sources):
    """Those that change a result, those of them that keep full marks, those that one side calls
    right and the other wrong, and those to which the two sides give different points."""
    name, cases = task.function_name, cases_for(task)
    expected = [result_of(task.answered(task.model_answer)[name], case) for case in cases]
    wrong, survivors, disputed, differing = [], [], [], []
    for source in sources:
        namespace = task.answered(source)
        promised, earned = task.points_on_both_sides(namespace)
        disputed += [source] * ((promised == task.points) != (earned == task.points))
        differing += [source] * (promised != earned)
        if changes_a_result(namespace[name], cases, expected):
            wrong.append(source)
            survivors += [source] * (earned == task.points)
    return wrong, survivors, disputed, differing


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_sample_of_mutants_lose_points_on_both_sides(task):
    sources = mutants(task.model_answer, task.function_name)
    wrong, survivors, disputed, _ = try_mutants(task, sources[:: len(sources) // 3 + 1])
    assert wrong
    assert survivors == disputed == []


@pytest.mark.parametrize("make", [mutants, partial(double_mutants, count=60)], ids=["one", "two"])
def test_every_mutant_gets_the_same_verdict_on_both_sides(make, capsys):
    rows, faults = [], []
    for task in TASKS.values():
        sources = make(task.model_answer, task.function_name)
        found = try_mutants(task, sources)
        rows.append((task.cell_id, len(sources), *map(len, found)))
        faults += found[1] + found[2]
    totals = np.sum([row[1:] for row in rows], axis=0)
    header = "", "mutants", "change a result", "keep full marks", "verdicts differ", "points differ"
    with capsys.disabled():
        for row in [(), header, *rows, ("all", *totals)]:
            print("".join(f"{cell:>17}" for cell in row))
    assert faults == []
