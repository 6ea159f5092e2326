"""A notebook of declared exercises is judged in one process, with the verdicts of two."""

import sys

import pytest

from course.judge import notebook as judging
from course.model.limits import Limits
from course.rebuild.notebook import rebuild
from course.release.handout import make_handout
from course.run.launcher import Launcher
from course.submissions.cells import SubmittedCell
from tests.courses import answer, cell, graded, make_course, write

DECLARATION = """
from course.exercises import Check, Exercise, self_checks

def triple(x):
    return 3 * x

def numbers(rng):
    return [(int(n),) for n in rng.randint(10**6, 10**7, 4)]

TRIPLE = Exercise(
    key="1", reference=triple, returns="a number", reread="", hints=[],
    checks=[Check("It triples", 2, numbers)],
)
SELF_CHECKS = self_checks(TRIPLE)
"""
RIGHT = "def triple(x):\n    return 3 * x"
BY_NAME = "k = {}\ndef triple(x):\n    return k * x"
BY_LIST = "k = [{}]\ndef triple(x):\n    return k[0] * x"
# Slow enough for the self-check to stop after its first case, on which it is right.
SLOW_AND_WRONG = """
import time
calls = []
def triple(x):
    time.sleep(0.3)
    calls.append(x)
    return 3 * x + 10**5 * (len(calls) > 1)
"""
# The same, but mended by the time that the notebook ends.
SLOW_AND_MENDED = SLOW_AND_WRONG.replace("calls = []", "calls, k = [], [1]").replace(
    "**5", "**5 * k[0]"
)
SPY = "seen = []\ndef triple(x):\n    seen.append(x)\n    return 3 * x"


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    """Judges an answer and a cell added between its two tests, and counts the processes."""
    root = tmp_path_factory.mktemp("course")
    hidden = "from tripling import TRIPLE\nTRIPLE.grade(triple)"
    cells = [cell("given", "import numpy as np"), answer("triple", RIGHT)]
    cells += [graded(name, 2, hidden, tags=["self-check"]) for name in ("test", "again")]
    tiny = make_course(root, cells)
    write(root / "tripling.py", DECLARATION)
    launcher = Launcher(tiny, Limits(seconds=2), [], tmp_path_factory.mktemp("workspace"))
    handout, launch, launched = make_handout(tiny, tiny.notebooks[0]), Launcher.launch, []

    def run(source, later=""):
        launched.clear()
        own = SubmittedCell(True, source, ("triple",))
        test = SubmittedCell(True, handout.texts["test"], ("test",))
        rebuilt = rebuild(handout, [own, test, SubmittedCell(True, later)])
        return judging.judge_notebook(rebuilt, launcher), len(launched)

    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(root)
        patch.setattr(Launcher, "launch", lambda *a, **k: launched.append(1) or launch(*a, **k))
        yield run


@pytest.mark.parametrize(
    ("source", "later", "points", "in_one_run"),
    [
        (RIGHT, "", 2, True),
        ("def triple(x):\n    return 3 * x + 10**5", "", 0, True),
        ("def other(x):\n    return x", "", 0, True),
        (RIGHT, "def triple(x):\n    return 0", 2, True),
        (RIGHT, "del triple", 2, True),
        (BY_NAME.format(3), "k = 4", 2, True),
        (BY_NAME.format(4), "k = 3", 0, True),
        (BY_LIST.format(3), "k[0] = 4", 2, False),
        (BY_LIST.format(4), "k[0] = 3", 0, False),
        (SLOW_AND_WRONG, "", 0, False),
        (SLOW_AND_MENDED, "k[0] = 0", 0, False),
        (RIGHT, "import os\nos._exit(1)", 2, False),
        ("def triple(x):\n    open('/outside', 'w')", "", 0, False),
    ],
)
def test_the_verdict_is_that_of_separate_runs(
    judge, monkeypatch, source, later, points, in_one_run
):
    judged, processes = judge(source, later)
    assert (judged.verdicts["test"].score, processes == 1) == (points, in_one_run)
    monkeypatch.setattr(judging, "judged_in_one_run", lambda *_: None)
    separately, _ = judge(source, later)
    assert (judged.verdicts, judged.notes) == (separately.verdicts, separately.notes)


def test_the_search_for_an_edit_cannot_spoil_the_data_of_a_later_answer(judge):
    wrong = """
table = {"k": np.array([3.0])}
factor = lambda: table["k"]
def triple(x):
    k = factor().copy()
    k += x % 7 + 1
    return k[0] * x * x
"""
    judged, _ = judge(wrong, "def triple(x):\n    return table['k'][0] * x")
    assert [verdict.score for verdict in judged.verdicts.values()] == [0, 2]


def test_a_right_answer_that_outlasts_our_patience_keeps_its_points(judge):
    judged, _ = judge(f"import time\ntime.sleep(1.7)\n{RIGHT}")
    assert (judged.verdicts["test"].score, judged.notes) == (2, [])


def test_a_later_cell_cannot_show_a_hidden_input(judge):
    judged, processes = judge(SPY, "print(seen)")
    exercise, shown = sys.modules["tripling"].TRIPLE, repr(list(judged.outputs.values()))
    assert processes == 1 and str(exercise.spec["cases"][0][0]) in shown
    assert not any(str(number) in shown for (number,) in exercise.hidden[1])
