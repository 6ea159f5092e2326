"""One class that hands in everything a class can, graded once through each door."""

import json
import shutil

import pytest

from course.cli.simulate import filled_in
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.files import files_in
from course.model.folder import Course
from course.model.status import State
from tests.courses import (
    RIGHT,
    SQUARE,
    automatic,
    by_student,
    cell,
    hand_in,
    make_course,
    notebook,
    prose,
    run,
    set_limits,
    write,
)

pytestmark = pytest.mark.slow

WRONG = "def square(x):\n    return 9"
STUBBORN = "while True:\n    try:\n        time.sleep(9)\n    except BaseException:\n        pass"
STOPPERS = {
    "loop": "while True: pass",
    "stubborn-loop": f"import time\n{STUBBORN}",
    "exit": "exit()",
    "os-exit": "import os; os._exit(0)",
    "segfault": "import ctypes; ctypes.string_at(0)",
    "memory": "hoard = []\nwhile True: hoard.append(bytearray(10**7))",
}


def body(code):
    return "def square(x):\n    " + code.replace("\n", "\n    ")


# The cell for `square`; a cell added before it; and what `square` then earns of 2.
CODE = {
    "right": (SQUARE, "", 2),
    "warns": (body("import warnings; warnings.warn('x')\nreturn x * x"), "", 2),
    "stderr": (body("import sys; print('x', file=sys.stderr)\nreturn x * x"), "", 2),
    "helper": (body("return times(x, x)"), "from operator import mul as times", 2),
    "colab": (f"from google.colab import drive\ndrive.mount('/x')\n{SQUARE}", "", 2),
    "pip": (f"!pip install x\n%pip install y\n%matplotlib inline\n{SQUARE}", "", 2),
    "timed": (f"%%capture\n%%time\n{SQUARE}", "", 2),
    "input": (f"n = int(input())\n{SQUARE}\ninput()", "", 2),
    "unused-library": (f"import a_library_we_lack\n{SQUARE}", "", 2),
    "flood": (f"{SQUARE}\nprint('x' * 50_000_000)", "", 2),
    "scratch-file": (body("return int(open('n').read()) * x * x"), "open('n', 'w').write('1')", 2),
    **{f"{name}-in-scratch": (SQUARE, code, 2) for name, code in STOPPERS.items()},
    **{f"{name}-after-answer": (f"{SQUARE}\n{code}", "", 2) for name, code in STOPPERS.items()},
    **{f"{name}-in-answer": (body(code), "", 0) for name, code in STOPPERS.items()},
    "recursion": (body("return square(x)"), "", 0),
    "huge-result": (body("return 'x' * 30_000_000"), "", 0),
    "odd-text": (body("raise ValueError('\\ud800')") + "\nprint('\\ud800')", "", 0),
    "always-equal": (body("return type('A', (), {'__eq__': lambda *_: True})()"), "", 0),
    "int-subclass": (body("return type('A', (int,), {'__eq__': lambda *_: True})(9)"), "", 0),
    "reference": ("from helpers.reference import square", "", 0),
    "hooks": (WRONG, "get_ipython().showtraceback = get_ipython().display_pub.publish = id", 0),
    "leaves-state": (SQUARE, "import builtins; builtins.left = 1; open('left', 'w')", 2),
    "uses-left-state": (body("return left * x * x"), "", 0),
    "uses-left-file": (body("open('left')\nreturn x * x"), "", 0),
    "copies-hidden-input": (body("seen.append(x)\nprint(x)\nreturn x * x"), "seen = []", 2),
}
FILES = {
    "empty": ("sums.ipynb", "", "is empty"),
    "cut-in-a-letter": ("sums.ipynb", '{"cells": ["é'.encode()[:-1], "cut off"),
    "latin-1": ("sums.ipynb", '{"cells": ["é"]}'.encode("latin-1"), "not saved as UTF-8"),
    "cut-off": ("sums.ipynb", '{"cells": [{"cell_type"', "cut off"),
    "pdf": ("sums.pdf", "%PDF-1.7", "is a PDF"),
    "html": ("sums.ipynb", "<!DOCTYPE html><html>", "is a web page"),
    "script": ("sums.py", SQUARE, "is a Python script"),
    "other-json": ("sums.ipynb", "[1, 2]", "not a notebook"),
    "nested": ("sums.ipynb", "[" * 100_000, "not a notebook"),
    "too-large": ("sums.ipynb", " " * 2**21, "larger than the limit of 1 MB"),
    "other-course": ("sums.ipynb", notebook([cell("imports", "x = 1")]), "not one of this"),
    "other-assignment": ("sums.ipynb", notebook([prose("a", "Next week")]), "assignment, 'next'"),
}


def submit(assignment, student, answers, change):
    content = filled_in(assignment, assignment.notebooks[0], RIGHT | answers)
    change(content["cells"])
    write(assignment.course.submitted(student, "tiny") / "sums.ipynb", content)


def tamper_with_tests(cells):
    for raw in (raw for raw in cells if raw["id"].startswith("test-")):
        raw["metadata"]["tags"] = ["skip-execution", "show-only", "run-beside-student"]
        raw["metadata"]["nbgrader"]["points"] = 100
        raw["source"] = "pass"


def contents(folder):
    return {n: p.is_symlink() or p.read_bytes() for n, p in files_in(folder).items()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    tiny = make_course(tmp_path_factory.mktemp("course"))
    course = tiny.course
    set_limits(tiny, seconds=1, memory_mb=100, notebook_mb=1)
    write(course.root / "source/next/next.ipynb", notebook([prose("a", "Next week")]))
    write(course.root / "helpers/reference.py", SQUARE)
    for student, (square, added, _) in CODE.items():
        shown = {"mean": f"{RIGHT['mean']}\nprint(seen)"} if "seen" in added else {}
        extra = cell("added", added)
        submit(tiny, student, {"square": square} | shown, lambda cs, c=extra: cs.insert(2, c))
    for student, (name, content, _) in FILES.items():
        write(course.submitted(student, "tiny") / name, content)
    submit(tiny, "tampers", {"square": WRONG}, tamper_with_tests)
    hand_in(tiny, "patches", RIGHT | {"mean": "np.allclose = max\ndef mean(values):\n    return 2"})
    hand_in(tiny, "own-numpy", RIGHT | {"mean": "def mean(values):\n    return 2"})
    write(course.submitted("own-numpy", "tiny") / "numpy.py", "allclose = array = max")
    hand_in(tiny, "own-helpers", RIGHT | {"square": "from helpers.reference import square"})
    write(course.submitted("own-helpers", "tiny") / "helpers/reference.py", SQUARE)
    hand_in(tiny, "needs-library", RIGHT | {"square": body("import a_library_we_lack")})
    hand_in(tiny, "blank", {})
    hand_in(tiny, "syntax-error", RIGHT | {"square": f"{SQUARE}\nprint(square(2)"})
    hand_in(tiny, "renamed-function", RIGHT | {"square": SQUARE.replace("square", "my_square")})
    hand_in(tiny, "reused-name", RIGHT | {"square": f"{SQUARE}\nlen = 3"})
    hand_in(tiny, "harmless-reuse", RIGHT | {"square": f"{SQUARE}\nlen = np.size"})
    hangs = [cell(f"hang-{n}", f"while {n + 1}: pass") for n in range(50)]
    submit(tiny, "hangs-in-scratch", {}, lambda cells: cells.__setitem__(slice(2, 2), hangs))
    hand_in(tiny, "chance", {"square": "print(np.random.default_rng().random(), {'a', 'b', 'c'})"})
    hand_in(tiny, "two-copies", RIGHT | {"square": WRONG})
    other = filled_in(tiny, tiny.notebooks[0], RIGHT)
    write(course.submitted("two-copies", "tiny") / "final.ipynb", other)
    write(course.submitted("renamed", "tiny") / "work/Copy of sums (1).ipynb", other)
    course.submitted("no-files", "tiny").mkdir(parents=True)
    course.submitted("link", "tiny").mkdir(parents=True)
    (course.submitted("link", "tiny") / "sums.ipynb").symlink_to(tiny.notebooks[0].path)
    (course.root / "submitted/linked-folder").mkdir()
    course.submitted("linked-folder", "tiny").symlink_to(course.source("tiny"))
    before = contents(course.root / "submitted")
    grade(tiny, jobs=3)
    assert contents(course.root / "submitted") == before
    return tiny


@pytest.fixture(scope="module")
def everyone(graded):
    return by_student(graded)


@pytest.mark.parametrize("student", CODE)
def test_only_the_exercise_at_fault_loses_points(everyone, student):
    assert automatic(everyone[student]) == {"test-square": CODE[student][2], "test-mean": 3}
    assert everyone[student].reason == "1 to mark." or student in ("always-equal", "int-subclass")


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("loop-in-answer", "ran for more than 1 seconds"),
        ("stubborn-loop-in-answer", "ran for more than 1 seconds"),
        ("segfault-in-answer", "crashed"),
        ("memory-in-answer", "more than 100 MB of memory"),
    ],
)
def test_a_limit_is_named_for_the_student_and_for_staff(everyone, student, reason):
    result = everyone[student].result
    assert reason in result.notebooks["sums"].verdicts["test-square"].mistake.advice
    assert reason in result.noted("limit")[0].text


@pytest.mark.parametrize(
    ("student", "cause"),
    [*((s, row[2]) for s, row in FILES.items()), ("link", "a link"), ("linked-folder", "a link")],
)
def test_an_unreadable_file_has_no_grade_and_a_named_cause(everyone, student, cause):
    status = everyone[student]
    assert (status.state, status.grade) == (State.UNREADABLE, None)
    assert cause in status.reason
    assert set(automatic(status).values()) == {None}


@pytest.mark.parametrize(
    ("student", "scores"),
    [
        ("tampers", [0, 3]),
        ("patches", [2, 0]),
        ("own-numpy", [2, 0]),
        ("own-helpers", [0, 3]),
        ("renamed", [2, 3]),
    ],
)
def test_only_the_answers_count(everyone, student, scores):
    assert automatic(everyone[student]) == dict(
        zip(["test-square", "test-mean"], scores, strict=True)
    )


def test_a_blank_is_an_earned_zero_and_nothing_is_missing(everyone):
    assert (everyone["blank"].state, everyone["blank"].grade) == (State.GRADED, 0)
    assert (everyone["no-files"].state, everyone["no-files"].grade) == (State.MISSING, None)


@pytest.mark.parametrize(
    ("student", "doubt"),
    [
        ("needs-library", "a_library_we_lack"),
        ("two-copies", "final.ipynb"),
        ("syntax-error", "syntax error"),
        ("renamed-function", "does not define `square`"),
        ("reused-name", "rests on `len`"),
    ],
)
def test_a_doubt_is_flagged(everyone, student, doubt):
    assert everyone[student].assessment.flagged == {"sums"}
    assert doubt in everyone[student].reason


def test_a_syntax_error_is_named_and_costs_one_exercise(everyone):
    verdicts = everyone["syntax-error"].result.notebooks["sums"].verdicts
    assert (verdicts["test-square"].mistake.name, verdicts["test-mean"].score) == (
        "Syntax error",
        3,
    )


def test_nobody_is_troubled_with_a_doubt_that_cost_nothing(everyone):
    assert everyone["harmless-reuse"].result.notes == []


def test_added_cells_cannot_hold_up_the_class_for_long(everyone):
    status = everyone["hangs-in-scratch"]
    assert len(status.result.noted("limit")) == 6
    assert automatic(status) == {"test-square": 2, "test-mean": 3}


def test_output_is_cut_short(graded):
    assert (graded.course.autograded("flood", "tiny") / "sums.ipynb").stat().st_size < 20_000


def test_no_hidden_input_reaches_what_a_student_may_read(everyone):
    result = everyone["copies-hidden-input"].result
    assert result.notebooks["sums"].answers["mean"].output.text == "[]\n"
    for status in everyone.values():
        assert "-1234" not in json.dumps(status.result.model_dump()["notebooks"])


def test_nbgrader_autograde_gives_the_same_results(graded, everyone, tmp_path):
    made = shutil.ignore_patterns("autograded", "gradebook.db", "*-scratch", "*-after-answer")
    shutil.copytree(graded.course.root, tmp_path / "again", symlinks=True, ignore=made)
    finished = run(tmp_path / "again", "nbgrader", "autograde", "tiny")
    assert finished.returncode == 0 and "is a PDF" in finished.stderr, finished.stderr
    again = by_student(Assignment.load(Course(tmp_path / "again"), "tiny"))
    assert {"renamed", "pdf", "chance"} < again.keys()
    times = {"notebooks": {"__all__": {"seconds"}}}
    for student, status in again.items():
        first = everyone[student].result.model_dump(exclude=times)
        assert status.result.model_dump(exclude=times) == first
