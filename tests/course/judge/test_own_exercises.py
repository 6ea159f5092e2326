"""An instructor's own exercises, through release, the self-check and the confined grader."""

import json
import re

import pytest

from course.release.set_up import packed_files
from tests.classroom import report
from tests.courses import (
    answer,
    by_student,
    cell,
    graded,
    hand_in,
    make_course,
    notebook,
    printed_by,
    prose,
    run,
    write,
)

pytestmark = pytest.mark.slow

IMPORTS = """import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler"""
MODELS = {
    "joint": "def joint(p):\n    return np.prod(p)",
    "triangle": "def triangle(n):\n    return n * (n + 1) // 2",
    "dft": "def dft(x):\n    return np.fft.fft(x)",
    "near": "def near(X, y):\n"
    "    return make_pipeline(StandardScaler(), KNeighborsRegressor(1)).fit(X, y)",
    "counts": "def counts(words):\n    return words.value_counts()",
    "ranking": "def ranking(words):\n    return words.value_counts().head(9)",
    "median": "def median(values):\n    return sorted(values)[len(values) // 2]",
    "make": "def make(lam):\n    return Ridge(alpha=lam * 1.4142)",
    "fitted": "def fitted(X, y, lam):\n    return make(lam).fit(X, y).coef_",
    "scaled": "def scaled(x):\n    return mul(x, 0.577215) + 3\nfrom operator import mul",
    "total": "def total(n):\n    return sum(scaled(k) for k in range(n))",
    "rate": "# A number\nrate = scaled(10) / 7",
}
MODULE = """
from course.exercises import *
{imports}
{models}
def table(rng, n):
    return pd.DataFrame(rng.normal(size=(n, 2)).round(2) * [1, 50], columns=["a", "b"])
def words(rng): return [(pd.Series(list("ddbbbaacc") + ["e"] * n),) for n in (1, 4)]
INPUTS = dict(
    joint=lambda rng: [(rng.uniform(0.1, 0.9, n).round(2),) for n in (80, 90)],
    triangle=lambda rng: [(int(rng.randint(10**6, 10**7)),) for _ in range(3)],
    dft=lambda rng: [(rng.randint(-5, 5, n),) for n in (4, 5, 8)] + [(np.ones(6),)],
    near=lambda rng: [(table(rng, n), rng.normal(size=n).round(2)) for n in (9, 14)],
    counts=words,
    ranking=words,
    median=lambda rng: [(rng.permutation(n * 3)[:n].tolist(),) for n in (5, 7, 9)],
    make=lambda rng: [(0.5,), (3.0,)],
    fitted=lambda rng: [(table(rng, 6), rng.normal(size=6).round(1), lam) for lam in (0.5, 3.0)],
    scaled=lambda rng: [(int(n),) for n in rng.randint(1, 99, 3)],
    total=lambda rng: [(3,), (20_000,)],
    rate=lambda rng: [()],
)
MORE = dict(counts=dict(sorted_by="values"), rate=dict(variable="rate"))
ALL = {{
    name: Exercise(
        key=name, reference=globals()[name], returns="it", reread="Week", hints=[],
        checks=[Check("Right", 1, family)], **MORE.get(name, {{}}),
    )
    for name, family in INPUTS.items()
}}
SELF_CHECKS = self_checks(*ALL.values())
"""
SET_UP = f"""{IMPORTS}
from course.exercises.selfcheck import SelfCheck
from helpers.week import SELF_CHECKS
check = SelfCheck(SELF_CHECKS)"""
BY_GROUP = "def {}(words):\n    return words.groupby(words).size().sort_values(ascending=False)"
SLIPS = {
    "make": "def make(lam):\n    return Ridge(alpha=lam / 1.4142)",
    "scaled": "import math\ndef scaled(x):\n    return x * 0.577215 - 3",
}
STUDENTS = {
    "other-ways": MODELS
    | {
        "joint": "def joint(p):\n    return np.exp(np.log(p).sum())",
        "triangle": "def triangle(n):\n    return (n * n + n) / 2",
        "dft": "def dft(x):\n    n = np.arange(len(x))\n"
        "    return list(np.exp(-2j * np.pi * np.outer(n, n) / len(x)) @ x)",
        "near": MODELS["near"].replace("fit(X,", "fit(X.to_numpy(),"),
        "counts": BY_GROUP.format("counts"),
        "ranking": BY_GROUP.format("ranking"),
        "median": "def median(values):\n    values.sort()\n    return values[len(values) // 2]",
    },
    "wrong": MODELS
    | {
        "joint": "def joint(p):\n    return -np.prod(p[1:])",
        "triangle": "def triangle(n):\n    return n * (n - 1) // 2",
        "dft": "def dft(x):\n    return np.fft.fft(x).conj()",
        "near": "from sklearn.tree import DecisionTreeRegressor as Tree\n"
        + MODELS["near"].replace("KNeighborsRegressor(1)", "Tree()"),
        "counts": "def counts(words):\n    return words.value_counts(ascending=True)",
        "median": "def median(values):\n    return np.array(values).mean",
    },
    "slips": MODELS
    | SLIPS
    | {"total": "def total(n):\n    return math.fsum(scaled(k) for k in range(n))"},
    "untouched": {name: text for name, text in MODELS.items() if name not in SLIPS},
    "placeholder": MODELS | {"scaled": "def scaled(x):\n    return 0"},
    "unreadable": MODELS | {"scaled": "def scaled(x):\n    return x * 0.577215 + 3)"},
    "snoop": MODELS
    | SLIPS
    | {
        "total": "import inspect\ndef total(n):\n"
        "    seen = scaled(1000), inspect.getsource(scaled)\n"
        "    open(f'/{seen}')\n    raise ValueError(seen)",
        "fitted": "def fitted(X, y, lam):\n    return make(lam).fit(X, y).coef_ * make(1).alpha",
    },
    "minus-one": MODELS | {"scaled": "def scaled(x):\n    return -1"},
    "own-names": MODELS
    | {
        "scaled": "from numpy import multiply as mul\ndef scaled(x):\n    return f'{x}'",
        "total": "def total(n, scaled=scaled):\n"
        "    return mul(list(map(scaled, range(n))), 1).sum()",
    },
    "own-model": MODELS | SLIPS | {"total": "def total(n):\n    return scaled(n) * 0 + total_(n)"},
}
LOST = {
    "other-ways": {"ranking"},
    "wrong": {"joint", "triangle", "dft", "near", "counts", "median"},
    "slips": {"make", "scaled"},
    "untouched": {"make", "fitted", "scaled", "total", "rate"},
    "placeholder": {"scaled", "total", "rate"},
    "unreadable": {"scaled"},
    "snoop": {"make", "fitted", "scaled", "total"},
    "minus-one": {"scaled", "total", "rate"},
    "own-names": {"scaled"},
    "own-model": {"make", "scaled", "total"},
}


def make_week(root):
    write(root / "helpers/__init__.py", "")
    models = "\n".join(MODELS.values())
    write(root / "helpers/week.py", MODULE.format(imports=IMPORTS, models=models))
    cells = [prose("title", "# Week"), cell("set-up", SET_UP, tags=["set-up"], locked=True)]
    for name, model in MODELS.items():
        hidden = f"from helpers.week import *\nALL['{name}'].grade({name})"
        cells.append(prose(f"ask-{name}", f"## {name}"))
        cells.append(answer(name, model) if name != "rate" else cell(name, model, solution=True))
        cells.append(graded(f"test-{name}", 2, hidden, f"check('{name}', {name})", ["self-check"]))
    return make_course(root, cells)


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    return make_week(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def release(week):
    finished = run(week.course.root, "course", "release", "tiny")
    assert finished.returncode == 0, finished
    return finished.stdout


@pytest.fixture(scope="module")
def results(week, release):
    for student, answers in STUDENTS.items():
        hand_in(week, student, answers)
    finished = run(week.course.root, "course", "grade", "tiny")
    assert finished.returncode == 0, finished
    return {student: status.result for student, status in by_student(week).items()}


def verdicts_of(result):
    return {name[5:]: verdict for name, verdict in result.notebooks["sums"].verdicts.items()}


@pytest.mark.parametrize("student", STUDENTS)
def test_only_what_is_wrong_loses_points(results, student):
    scores = {name: verdict.score for name, verdict in verdicts_of(results[student]).items()}
    assert scores == {name: 0 if name in LOST[student] else 2 for name in MODELS}


def test_a_person_is_asked_only_where_the_grader_cannot_know(results):
    asked = {s: [note.cell for note in r.noted("doubt", "fault")] for s, r in results.items()}
    assert {student: cells for student, cells in asked.items() if cells} == {
        "other-ways": ["test-ranking"],
        "unreadable": ["scaled"],
        "snoop": ["test-total"],  # it opens a file that is not there
    }


@pytest.mark.parametrize("student", ["other-ways", "wrong", "slips", "untouched", "placeholder"])
def test_the_self_check_agrees_with_the_grade(week, results, student, tmp_path):
    handed_in = json.loads((week.course.submitted(student, "tiny") / "sums.ipynb").read_bytes())
    code = [one for one in handed_in["cells"] if one["cell_type"] == "code"]
    printed = printed_by(tmp_path, ["".join(one["source"]) for one in code])
    said = {one["id"]: text for one, text in zip(code, printed, strict=True)}
    for name, verdict in verdicts_of(results[student]).items():
        text = said[f"test-{name}"]
        if promised := re.search(r"In grading this earns (at least )?(\d) of", text):
            assert float(promised[2]) == verdict.score, text
            assert bool(promised[1]) == ((student, name) == ("other-ways", "ranking"))
        elif "Grading judges this exercise on its own" in text:
            assert (student, verdict.score) == ("slips", 2)
        else:
            assert verdict.score == 0 and ("not attempted" in text or "NameError" in text), text
    if student == "other-ways":
        assert "alters `values`" in said["test-median"] and said["test-median"].startswith("✓")


def test_the_report_remarks_on_an_argument_that_was_changed(week, results):
    assert "alters values, so the caller's data is different" in report(week, "other-ways")


def test_nothing_of_the_model_answer_leaves_the_run_that_holds_it(week, results):
    stored = results["snoop"].model_dump_json() + report(week, "snoop")
    assert "580.2" not in stored and "+ 3" not in stored
    assert "1.414 times" not in stored
    assert verdicts_of(results["snoop"])["fitted"].mistake.name == "Off by a factor"


def test_the_release_points_out_ties_whose_order_is_not_stated(release):
    assert re.findall(r"cell '(\S+)', `(\w+)`: its results look sorted", release) == [
        ("test-ranking", "ranking")
    ]


def test_a_reference_never_ships_however_the_import_is_spelt(week, release):
    released = json.loads((week.course.release("tiny") / "sums.ipynb").read_bytes())
    packed = packed_files("".join(released["cells"][1]["source"]))
    assert "value_counts" not in "".join(packed.values()) and "helpers/week.py" in packed


DECLARES = """
import importlib
api = importlib.import_module("course" + ".exercises")
{reference}
E = api.Exercise(key="1", reference=f, returns="it", reread="Week", hints=[],
                 checks=[api.Check("Right", 1, lambda rng: [(2,), (3,)])])
"""
REFERENCE = "def f(x):\n    return x * 7"


@pytest.mark.parametrize(
    ("files", "set_up", "test", "fault"),
    [
        (
            {"helpers/week.py": DECLARES.format(reference=REFERENCE)},
            "import helpers.week",
            "assert f(1) == 7",
            "`helpers.week` holds an answer",
        ),
        (
            {
                "helpers/shared.py": REFERENCE,
                "helpers/week.py": DECLARES.format(reference="from helpers.shared import f"),
            },
            "import helpers.shared",
            "from helpers.week import E\nE.grade(f)",
            "`helpers.shared`, which is staff-only",
        ),
        (
            {"source/tiny/key.py": "STAFF_ONLY = True"},
            "import math",
            "assert f(1) == 7",
            "The file key.py is staff-only",
        ),
        (
            {
                "helpers/shared.py": "def g(x):\n    return x + 1",
                "helpers/week.py": DECLARES.format(reference="from helpers.shared import g as f"),
                "source/next/n.ipynb": notebook(
                    [graded("t", 1, "from helpers.week import E\nE.grade(g)", tags=["self-check"])]
                ),
            },
            "import helpers.shared",
            "assert f(1) == 7",
            "`helpers.shared` holds an answer",
        ),
        (
            {"source/tiny/week.py": DECLARES.format(reference=REFERENCE)},
            "import math",
            "from week import E\nE.grade(f)",
            "The file week.py is staff-only or holds an answer",
        ),
        (
            {"helpers/week.py": DECLARES.format(reference="def f(x):\n    return lambda: x")},
            "import math",
            "from helpers.week import E\nE.grade(f)",
            "The result of `f` holds a function, which cannot be compared",
        ),
    ],
)
def test_a_release_that_would_leak_or_guess_is_refused(tmp_path, files, set_up, test, fault):
    for name, text in {"helpers/__init__.py": "", **files}.items():
        write(tmp_path / name, text)
    tags = ["self-check"] if "grade" in test else []
    cells = [cell("set-up", set_up, tags=["set-up"]), answer("f", REFERENCE)]
    make_course(tmp_path, [*cells, graded("test", 1, test, tags=tags)])
    assert fault in " ".join(run(tmp_path, "course", "release", "tiny").stderr.split())
    assert not (tmp_path / "release/tiny").exists()


def test_a_reference_may_read_a_given_file_and_a_namesake_in_the_pack_is_pointed_out(tmp_path):
    reading = "def f(x):\n    return x * int(open('rate.txt').read())"
    write(tmp_path / "helpers/__init__.py", "")
    write(tmp_path / "helpers/shared.py", "def f(y):\n    return 7 * y")
    write(tmp_path / "helpers/week.py", DECLARES.format(reference=reading))
    write(tmp_path / "source/tiny/rate.txt", "7")
    cells = [cell("set-up", "import helpers.shared", tags=["set-up"]), answer("f", REFERENCE)]
    test = graded("test", 1, "from helpers.week import E\nE.grade(f)", tags=["self-check"])
    make_course(tmp_path, [*cells, test])
    said = " ".join(run(tmp_path, "course", "release").stdout.split())
    assert "a function named `f` can be read in helpers/shared.py" in said


def test_the_release_holds_only_what_was_audited_and_loses_nothing_else(tmp_path):
    tiny = make_course(tmp_path)
    write(tmp_path / "source/tiny/data/rain.txt", "3")
    strangers = [".ipynb_checkpoints/sums-checkpoint.ipynb", "data/.answers.swp", "Copy.ipynb"]
    for name in strangers:
        write(tiny.course.release("tiny") / name, "return x * x")
    assert "They are now in" in run(tmp_path, "course", "release").stdout
    left = [path for path in tiny.course.release("tiny").rglob("*") if path.is_file()]
    assert sorted(path.name for path in left) == ["rain.txt", "sums.ipynb"]
    [backup] = tmp_path.glob(".course-backups/*/release/tiny")
    assert all((backup / name).read_text() == "return x * x" for name in strangers)
