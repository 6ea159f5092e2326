"""A wrong answer whose code mentions a wrong earlier one, in the self-check and in the grade."""

import textwrap
from types import SimpleNamespace

import pytest

from course.cli.release import publish
from course.encoding import resolve_by_name
from course.exercises import Check, Mistake
from course.exercises.declaration import PastedAnswer
from course.exercises.judgement import message_for
from course.exercises.scoring import CheckScore, scaled_to_share
from course.exercises.selfcheck import SelfCheck
from course.exercises.spec import StoredSpec
from course.grade.batch import grade
from course.release.notebook_exercises import exercise_of
from course.review import naming
from course.store.record import ClassRecord
from course.wrong_answers import BehaviourSorter
from tests.corpus.notebooks import run_cell
from tests.course.exercises.test_diagnosis import declared
from tests.courses import answer, by_student, graded, hand_in, make_course, prose, set_limits


def size(n):
    return abs(n)


def area(n):
    return size(n) ** 2 + 1


def numbers(rng):
    return [(-2,), (3,), (int(rng.randint(4, 99)),)]


CUBES = Mistake("Cubes", "Square it.", PastedAnswer(lambda n: abs(n) ** 3 + 1), earns=0.5)
SIZE = declared(size, Check("Right", 2, numbers), key="1")
AREA = declared(area, Check("Right", 2, numbers), key="2", mistakes=[CUBES])
WRONG_SIZE = "def size(n):\n    return n + 1"


def area_with(body):
    return f"def area(n):\n{textwrap.indent(body, '    ')}"


@pytest.fixture
def checked(monkeypatch):
    """Gives what the self-check shows for `area` in a notebook that has run some cells."""

    def shown_after(*cells):
        variables = {"__name__": "__main__"}
        for cell in cells:
            run_cell(cell, variables)
        history = SimpleNamespace(input_hist_parsed=cells)
        shell = SimpleNamespace(user_ns=variables, history_manager=history)
        check = SelfCheck({"1": SIZE.spec, "2": AREA.spec})
        monkeypatch.setattr("course.exercises.running_notebook.running_shell", lambda: shell)
        message = message_for(check.judge("2", variables["area"]), AREA.spec)
        return message.text.replace("\u00a0", " ")

    return shown_after


@pytest.mark.parametrize(
    "body",
    [
        "if n is None:\n    return size(n)\nreturn abs(n) ** 3 + 1",
        "return abs(n) ** 3 + 1\nsize(n)",
        "def size(m):\n    return abs(m)\nreturn size(n) ** 3 + 1",
        "def unused():\n    return size(n)\nreturn abs(n) ** 3 + 1",
    ],
)
def test_an_earlier_answer_that_is_never_called_is_not_waited_for(checked, body):
    shown = checked(WRONG_SIZE, area_with(body))
    assert shown.startswith("✗ Exercise 2: Cubes\n") and "earns 1 of 2" in shown


@pytest.mark.parametrize(
    "cell",
    [
        area_with("return size(n) ** 2 + 1"),
        "one = size(1)\n" + area_with("return n**2 + one"),
        "def area(n, one=size(1)):\n    return n**2 + one",
        "import functools\n@functools.cache\n" + area_with("return size(n) ** 2 + 1"),
        "known = {}\n"
        + area_with("if n not in known:\n    known[n] = size(n)\nreturn known[n] ** 2 + 1"),
        "from concurrent.futures import ThreadPoolExecutor\ndef side(n):\n    return size(n)\n"
        + area_with("return ThreadPoolExecutor(1).submit(side, n).result() ** 2 + 1"),
    ],
)
def test_an_earlier_answer_is_waited_for_however_it_takes_part(checked, cell):
    shown = checked(WRONG_SIZE, cell)
    assert shown.startswith("✗ Exercise 2: Waits for Exercise 1\n")
    assert "In grading this earns" not in shown


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("if n < 0:\n    return 0\nreturn size(n) ** 2 + 1", "Not right yet"),
        ("return size(n) ** 2 + one", "Undefined name"),
    ],
)
def test_a_fault_that_is_certainly_its_own_is_shown_while_it_waits(checked, body, name):
    shown = checked(WRONG_SIZE, area_with(body))
    assert shown.startswith(f"✗ Exercise 2: {name}; Waits for Exercise 1\n") and "n = -2" in shown


def test_the_results_of_a_known_mistake_give_its_advice_and_the_least_points(checked):
    shown = checked("def size(n):\n    return -abs(n)", area_with("return abs(size(n)) ** 3 + 1"))
    assert "the mistake “Cubes”" in shown and "Square it." in shown
    assert "earns at least 1 of 2" in shown


def two_exercises(root, options=""):
    inputs = "inputs=lambda rng: [-2, 3, rng.randint(4, 99)]"
    cells = [prose("1", "## Exercise 1"), answer("size", "def size(n):\n    return abs(n)")]
    cells += [graded("test-size", 2, f"Exercise.here({inputs})"), prose("2", "## Exercise 2")]
    cells += [answer("area", area_with("return size(n) ** 2 + 1"))]
    cells += [graded("test-area", 2, f"Exercise.here({inputs}{options})")]
    return make_course(root, cells)


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", ", strict=True"])
def test_the_grade_names_a_mistake_that_the_earlier_answer_has_no_part_in(tmp_path, options):
    tiny = two_exercises(tmp_path, options)
    never_calls = area_with("if n is None:\n    return size(n)\nreturn -(n**2) - 1")
    same_either_way = area_with("return -(size(n) ** 2) - 1")
    hand_in(tiny, "ada", {"size": WRONG_SIZE, "area": never_calls})
    hand_in(tiny, "bob", {"size": "def size(n):\n    return n", "area": same_either_way})
    hand_in(tiny, "cy", {"area": never_calls})
    hand_in(tiny, "dee", {"area": same_either_way})
    grade(tiny, jobs=1)
    mistakes = {}
    for student, status in by_student(tiny).items():
        mistakes[student] = status.result.notebooks["sums"].verdicts["test-area"].mistake
    assert mistakes.pop("dee").name == "Waits for Exercise 1"
    for mistake in mistakes.values():
        assert mistake.name == "Wrong sign" and "opposite sign" in mistake.advice


SLOW_SIZE = "def size(n, slow=False):\n    while slow:\n        pass\n    return abs(n)"


@pytest.mark.parametrize(
    ("body", "is_in_size"), [("return size(n, slow=True)", True), ("while size: pass", False)]
)
def test_a_stopped_answer_is_told_where_it_was(checked, monkeypatch, body, is_in_size):
    monkeypatch.setattr(AREA.spec.calling, "seconds", 0.5)
    shown = checked(SLOW_SIZE, area_with(body))
    assert "Takes too long" in shown
    assert ("At that moment it was in `size`" in shown) == is_in_size


@pytest.mark.slow
def test_a_right_but_slow_answer_does_not_cost_the_one_that_uses_it(tmp_path):
    tiny = two_exercises(tmp_path)
    set_limits(tiny, seconds=1)
    slow = "def size(n):\n    while n > 10**6:\n        pass\n    return abs(n)"
    right = area_with("return size(n) ** 2 + size(10**9) - 10**9 + 1")
    hand_in(tiny, "ada", {"size": slow, "area": right})
    hand_in(tiny, "bob", {"size": slow, "area": area_with("return size(10**9)")})
    grade(tiny, jobs=1)
    verdicts = {s: one.result.notebooks["sums"].verdicts for s, one in by_student(tiny).items()}
    assert verdicts["ada"]["test-area"].mistake is None and verdicts["ada"]["test-area"].score
    assert verdicts["bob"]["test-area"].mistake.name == "Takes too long"


def test_a_self_check_says_which_cell_it_needs_without_a_traceback(monkeypatch):
    def not_run(text):
        return resolve_by_name("__main__:replay_of_a_skipped_cell")

    shown = []
    monkeypatch.setattr("course.exercises.selfcheck.from_trusted_text", not_run)
    monkeypatch.setattr("course.exercises.selfcheck.display", shown.append)
    check = SelfCheck({"2": StoredSpec(name="area", position=0, text="")})
    check("2")
    check.hints("2")
    check.summary()
    assert len(shown) == 3 and all("Run the cells above" in one.text for one in shown)
    assert not check.is_right("2")
    monkeypatch.setenv("NBGRADER_VALIDATING", "1")
    with pytest.raises(AssertionError, match="Run the cells above"):
        check("2")


def test_a_share_puts_no_cross_on_a_check_that_did_not_fail():
    scores = [CheckScore("failed", 0, 1), CheckScore("skipped", 0, 1, "Not yet.")]
    scores.append(CheckScore("passed", 1, 1))
    for share in (0.1, 0.5):
        failed, skipped, passed = scaled_to_share(scores, share)
        assert not failed.skipped_because and skipped.skipped_because
        assert passed.earned == 1 or passed.skipped_because


def name_the_only_group(assignment):
    key = ("sums", "test-area")
    record = ClassRecord(assignment)
    record.read()
    (group,) = BehaviourSorter().groups(record, key)
    words = naming.GroupName("One too many", "Count again.", 0.5)
    naming.save_name(ClassRecord(assignment), BehaviourSorter(), key, group.id, "", words)


def said_at_release(assignment, capsys):
    publish(assignment)
    return " ".join(capsys.readouterr().out.split())


@pytest.mark.slow
def test_a_name_is_taught_once_anyone_makes_the_mistake_with_right_earlier_answers(
    tmp_path, capsys
):
    tiny = two_exercises(tmp_path)
    slip = area_with("return size(n) ** 2 + 2")
    hand_in(tiny, "ada", {"size": WRONG_SIZE, "area": slip})
    grade(tiny, jobs=1)
    name_the_only_group(tiny)
    assert "Release again once a student has made it with right" in said_at_release(tiny, capsys)
    hand_in(tiny, "bob", {"size": "def size(n):\n    return abs(n)", "area": slip})
    grade(tiny, jobs=1)
    assert "'One too many', which earns 50%" in said_at_release(tiny, capsys)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return n**2 + 1 + (n not in {public})", "only the grader's inputs show it. Add an input"),
        ("import os\nos._exit(n)", "it runs out of time or memory, or ends Python"),
        ("if n > 0:\n    return n**2 + 1\nraise NotImplementedError()", "the answer is unfinished"),
    ],
)
def test_the_release_says_why_it_leaves_a_name_out(tmp_path, capsys, body, reason):
    tiny = two_exercises(tmp_path)
    test = next(cell for cell in tiny.notebooks[0].cells if cell.name == "test-area")
    public = [int(n) for (n,) in exercise_of(test).exercise.spec.cases]
    hand_in(tiny, "ada", {"area": area_with(body.format(public=public))})
    grade(tiny, jobs=1)
    name_the_only_group(tiny)
    assert f"'One too many', because {reason}" in said_at_release(tiny, capsys)
