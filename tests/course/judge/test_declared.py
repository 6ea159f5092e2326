"""Declared exercises through the confined grader."""

import pytest

from course.cli.init import copy_template
from course.cli.simulate import model_answers
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from helpers.regularization.exercises.ridge import RIDGE
from tests.courses import by_student, hand_in, set_limits

pytestmark = pytest.mark.slow

HIDDEN_NUMBER = str(RIDGE.hidden.cases[0][1][0])
ANSWERS = {
    "leaks": {
        "ex-2-5a": "import collections\nseen = collections.deque()\n"
        "def ridge(X, y, lam):\n    seen.append(float(y[0]))\n"
        "    print(list(seen))\n    raise type(f'E{seen}', (Exception,), {})(seen)",
        "ex-2-5b": "def ridge_free_intercept(X, y, lam):\n    raise ValueError(list(seen))",
    },
    "slips": {
        "ex-2-1": "def train_and_test(X_train, y_train, X_test, y_test):\n"
        "    model = LogisticRegression(C=1e10, max_iter=5000).fit(X_train, y_train)\n"
        "    return model.score(X_test, y_test), model.score(X_train, y_train)",
        "ex-2-2": "def regularized_model():\n    return LogisticRegression(alpha=100)",
        "ex-2-3": "def interpolating_degree(n_points):\n    while True:\n        pass",
        "ex-2-4": "def polynomial_errors(*data):\n    import os\n    os._exit(1)",
        "ex-2-5a": "def ridge(X, y, lam):\n    return np.linalg.solve(X.T @ X + lam * I, X.T @ y)",
        "ex-2-5b": "def ridge_free_intercept(X, y, lam, R=Ridge):\n"
        "    model = R(lam).fit(X[:, 1:], y)\n    return np.r_[model.intercept_, model.coef_]",
    },
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    copy_template(root)
    assignment = Assignment.load(Course(root), "regularization")
    set_limits(assignment, seconds=2)
    for student, answers in ANSWERS.items():
        if "ex-2-5b" in answers:
            answers["ex-2-5b"] = "from sklearn.linear_model import Ridge\n" + answers["ex-2-5b"]
        hand_in(assignment, student, model_answers(assignment) | answers)
    assert grade(assignment).faults == []
    return {student: status.result for student, status in by_student(assignment).items()}


def verdicts(result):
    return {k: v for notebook in result.notebooks.values() for k, v in notebook.verdicts.items()}


def test_no_text_made_in_sight_of_a_hidden_input_is_stored(results):
    assert HIDDEN_NUMBER not in repr(RIDGE.spec.cases[0])
    assert "ValueError: [" in verdicts(results["leaks"])["test-2-5b"].mistake.evidence
    assert f"[{HIDDEN_NUMBER}," not in results["leaks"].model_dump_json()
    public_number = RIDGE.spec.cases[0][1][0]
    assert f"[{public_number}," in results["leaks"].model_dump_json()


def test_the_report_says_what_the_self_check_says(results):
    found = verdicts(results["slips"])
    assert {name: (v.score, v.mistake and v.mistake.name) for name, v in found.items()} == {
        "test-2-1": (1, "Train and test swapped"),
        "test-2-2": (1, None),
        "test-2-3": (0, "Takes too long"),
        "test-2-4": (0, "Crashes Python"),
        "test-2-5a": (0, "Undefined name"),
        "test-2-5b": (0, "Calls a library's ridge"),
        "test-2-5c": (2, None),
    }
    assert found["test-2-5a"].mistake.line.startswith("Line 2:  return np.linalg.solve")
    assert "earlier check" in found["test-2-5a"].checks[1].skipped_because
