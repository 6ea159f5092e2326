"""Every answer of the corpus, in its notebook, through the self-check and the hidden test."""

import re
import tomllib

import pytest

from course.cli.demo import CLASS_FILE
from tests.corpus import answers
from tests.corpus.notebooks import SOURCE, cells_of, tasks
from tests.courses import ROOT, printed_by

QUICK_SAMPLE = 7  # one answer in so many is in `make test`
SLOW_TO_CALL = ("ex-2-5c", "ex-2-9b", "ex-2-11", "ex-2-16")
WITHOUT_POINTS_OF_THEIR_OWN = ("ex-2-12b", "ex-2-14")  # their one check takes those of its cell
every_task = pytest.mark.parametrize("task", tasks().values(), ids=tasks())


def case(place, answer):
    marks = [pytest.mark.slow] if place % QUICK_SAMPLE or answer.cell_id in SLOW_TO_CALL else []
    return pytest.param(answer, id=f"{answer.cell_id}: {answer.name}", marks=marks)


@pytest.mark.parametrize("answer", [case(*numbered) for numbered in enumerate(answers())])
def test_an_answer_gets_its_name_and_its_points(answer):
    task = tasks()[answer.cell_id]
    limit = {"seconds": 0.3} if answer.name == "Takes too long" else {}
    namespace = task.answered(answer.source)
    said = task.self_check(namespace, **limit)
    promised, earned = task.points_on_both_sides(namespace, **limit)
    if answer.kind == "right":
        assert (said, promised, earned) == ("right", task.points, task.points)
        return
    assert earned < task.points and promised < task.points
    assert said.lower() == answer.name.lower()
    if re.match("Not attempted|Calls a library", answer.name):
        assert earned == 0


@every_task
def test_the_model_answer_earns_the_points_of_its_cell(task):
    namespace = task.answered(task.model_answer)
    assert task.self_check(namespace) == "right"
    assert task.points_on_both_sides(namespace) == (task.points, task.points)
    if task.cell_id not in WITHOUT_POINTS_OF_THEIR_OWN:
        assert task.grade(namespace).earned == task.points
        assert sum(check.points for check in task.exercise.checks) == pytest.approx(task.points)


def test_the_corpus_has_the_declared_mistakes_and_a_right_answer_to_each_exercise():
    assert {answer.cell_id for answer in answers() if answer.kind == "right"} == set(tasks())
    # test_declarations.py tries the mistakes that are known by their numbers.
    mistakes = [mistake for task in tasks().values() for mistake in task.exercise.mistakes]
    declared = {mistake.name for mistake in mistakes if mistake.seen or not mistake.made_by}
    assert declared <= {name for answer in answers() for name in answer.name.split("; ")}


@every_task
def test_no_hint_or_advice_holds_a_line_of_the_model_answer(task):
    solution = re.split(r"### (?:BEGIN|END) SOLUTION", task.model_answer)[1]
    lines = [line.strip().removeprefix("return ") for line in solution.splitlines()]
    told = repr(task.exercise.spec)
    assert [line for line in lines if len(line) > 11 and line in told] == []


@pytest.mark.parametrize(
    ("cell_id", "code", "said", "unsaid"),
    [
        ("ex-2-1", "train = model.fit(", "is a LogisticRegression model", "in place of"),
        ("ex-2-4", "keepdims=True", "Each value that `polynomial_errors` returns is an", "tuple"),
        ("ex-2-5a", ") ^ -1 @", "not a power or an inverse", "do not go together"),
        ("ex-2-5c", "    return ax\n    ax.plot", "never run", "missing"),
        ("ex-2-8", "return (X_test - m) / s", "one array, of shape (2, 2)", "of shape (2,)"),
        ("ex-2-5b", "X.T @ X + p,", "by 1 in entries off the diagonal", "λ reaches"),
        ("ex-2-5b", "    wider = np.column_stack", "one weight too many", "diagonal"),
        ("ex-2-5c", "x.sort()", "½  A legend says which is which. This holds", "\n✗"),
        ("ex-2-5c", "w_mle[0] + w_map[1] * x", "MLE line takes both of its numbers", "\nOne of"),
        ("ex-2-8", "X_train -= ", "½  The training set is standardized.", "✗  The training"),
        ("ex-2-9b", "        return np.mean(", "never a second round", "each round trains"),
        pytest.param("ex-2-11", ".round()", "become equal", "decimal", marks=pytest.mark.slow),
        pytest.param("ex-2-11", "in sorted(lams)", "in the order", "two", marks=pytest.mark.slow),
    ],
)
def test_the_words_below_the_headline_are_true_too(cell_id, code, said, unsaid):
    task = tasks()[cell_id]
    source = next(a.source for a in answers() if a.cell_id == cell_id and code in a.source)
    message = task.message(task.answered(source))
    assert said in message and unsaid not in message


def test_each_edit_of_the_demos_class_changes_the_model_answer():
    simulated = tomllib.loads((ROOT / CLASS_FILE).read_text("utf-8"))
    for student in simulated["students"]:
        for cell_id, (old, _) in student.get("edits", {}).items():
            assert old in tasks()[cell_id].model_answer


def printed_in_lesson(folder, notebook, cells):
    """What these cells print after the notebook's set-up. A cell's id stands for its code."""
    given = {cell.id: cell for cell in cells_of(SOURCE / "regularization" / notebook)}
    set_up = next(cell for cell in given.values() if "set-up" in cell.metadata.get("tags", ()))
    start = f"import sys\nsys.path.insert(0, {str(ROOT)!r})\nsys.stderr = sys.stdout"
    codes = [given[cell].source if cell in given else cell for cell in cells]
    return printed_by(folder, [start, set_up.source, "import numpy as np", *codes])[3:]


@pytest.mark.slow
def test_the_total_is_a_lower_bound_while_an_answer_waits_for_an_earlier_one(tmp_path):
    wrong = "def ridge(X, y, lam):\n    return np.linalg.solve(X.T @ X + lam, X.T @ y)"
    builds_on_it = (
        "def ridge_free_intercept(X, y, lam):\n    means = X[:, 1:].mean(axis=0)\n"
        "    slopes = ridge(X[:, 1:] - means, y - y.mean(), lam)\n"
        "    return np.r_[y.mean() - means @ slopes, slopes]"
    )
    cells = [wrong, builds_on_it, "check.summary()"]
    summary = printed_in_lesson(tmp_path, "2-ridge.ipynb", cells)[-1]
    assert re.match(r"Code exercises: at least [\d.]+ of 9 points", summary)
    assert "Exercise 2.5b  Waits for Exercise 2.5a  ? / 3" in summary
    assert "Exercise 2.5b may earn more in grading, which judges it with a right" in summary


@pytest.mark.slow
def test_a_warning_about_the_students_model_is_not_repeated(tmp_path):
    imports = "from sklearn.linear_model import LogisticRegression as Model"
    answer = "def regularized_model():\n    return Model(C=0.1, penalty='l2')"
    fits = (
        "from sklearn.model_selection import cross_validate\n"
        "cross_validate(regularized_model(), np.eye(40), [0, 1] * 20, cv=20);"
    )
    cells = [imports, answer, "check('2.2')", fits]
    *_, checked, fitted = printed_in_lesson(tmp_path, "1-overfitting.ipynb", cells)
    assert checked.startswith("✓") and "Warning" not in checked
    assert fitted.count("'penalty' was deprecated") == 1


def copied_from(message, source):
    """The answers of a simulated student who pastes in each piece of code of the message."""
    head, *body = source.rstrip().split("\n")
    pieces = re.findall(r"`([^`]+)`", message) + re.findall(r"(?m)^Line \d+:  (.*)", message)
    pieces += re.findall(r"(?m)^Expected\n  (.*)", message)
    for piece in dict.fromkeys(pieces):
        yield f"{head}\n    return {piece}\n"
        for place in range(len(body)):
            for line in (f"    {piece}", f"    return {piece}"):
                yield "\n".join([head, *body[:place], line, *body[place + 1 :], ""])
            yield "\n".join([head, *body[:place], f"    {piece}", *body[place:], ""])
        for old in dict.fromkeys(pieces):
            yield f"{head}\n" + "\n".join(body).replace(old, piece) + "\n"


@pytest.mark.slow
@every_task
def test_copying_from_the_messages_never_reaches_full_marks(task):
    head = task.model_answer.split("\n")[0]
    first = [*task.spec.parameters, "0"][0]
    results = ["None", "0", first, f"{first}, {first}", f"{first} * 1", f"np.mean({first})"]
    waiting, seen = [f"{head}\n    return {result}\n" for result in results], set()
    while waiting and len(seen) < 150:
        if (source := waiting.pop(0)) not in seen:
            seen.add(source)
            message = task.message(task.answered(source))
            assert not message.startswith("✓"), source
            waiting += copied_from(message, source)
    assert len(seen) > len(results)


@pytest.mark.parametrize("cell_id", ["ex-2-9a", "ex-2-9b"])
def test_the_folds_are_drawn_with_alt_text(cell_id):
    task = tasks()[cell_id]
    shown = task.shown(task.answered(task.model_answer))
    assert re.search(
        r'role="img" aria-label="[^"]*(Fold 2 holds|Round 2 trained on) the', shown.markup
    )
    assert re.search(r"(?m)^(fold|round) 2 .*●", shown.text)
