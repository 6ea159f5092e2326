"""An instructor's own assignment, from `course new` to the grades, and as its students meet it."""

import json
import re
import shutil

import pytest

from course.model.assignment import Assignment
from course.model.folder import Course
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
    tiny_cells,
    write,
)

pytestmark = pytest.mark.slow  # each test releases a course

CENTRE = "def centre(values):\n    return values - np.sum(values) / values.size"
SPREAD = "def spread(values):\n    return np.mean(centre(centre(values) ** 2 + values) ** 2)"
STRICT = "def size(values):\n    return np.max(centre(values))"
WALKER = """class Walker:
    def __init__(self, slope, rate):
        self.slope, self.rate, self.place = slope, rate, 1.0

    def step(self):
        self.place -= self.rate * self.slope(self.place)"""
TABLE = """def table(rates):
    walkers = [Walker(lambda w: 2 * w, rate) for rate in rates]
    for walker in walkers:
        walker.step()
    return pd.DataFrame({"rate": rates, "place": [walker.place for walker in walkers]})"""
PUBLIC = """
def walked(Walker, rate):
    walker = Walker(abs, rate)
    walker.step()
    return walker
"""
MODULE = f"""
import numpy as np
import pandas as pd
from course.exercises import Check, Exercise, Mistake, edit, self_checks
from helpers.public import walked
{CENTRE}
{SPREAD}
{STRICT}
{WALKER}
{TABLE}
def arrays(rng): return [(rng.normal(2, 1, n).round(1),) for n in (3, 4, 7)]
def rates(rng): return [(rate,) for rate in rng.uniform(0.1, 0.4, 3).round(2).tolist()]
def lists(rng): return [(rng.uniform(0.1, 0.4, n).round(2).tolist(),) for n in (2, 3)]
def declared(key, reference, *inputs, **more):
    checks = [Check("Right", 1, *inputs)]
    return Exercise(
        key=key, reference=reference, returns="it", reread="Week", hints=[], checks=checks, **more
    )
E1 = declared("1", centre, arrays, mistakes=[Mistake("Library", "No.", calls=["scipy"])])
E2 = declared("2", spread, arrays)
E3 = declared("3", size, arrays, strict=True)
UPHILL = Mistake("Uphill", "Go down.", edit("-=", "+="))
E4 = declared("4", Walker, rates, call=walked, mistakes=[UPHILL])
E5 = declared("5", table, lists)
E6 = declared("6", "steep", variable="word")
SELF_CHECKS = self_checks(E1, E2, E3, E4, E5, E6)
"""
SET_UP = """import numpy as np
import pandas as pd
from course.exercises.selfcheck import SelfCheck
from helpers.week import SELF_CHECKS
check = SelfCheck(SELF_CHECKS)"""
GIVEN = "def mean_of(values):\n    return np.mean(values)"
MODELS = {"centre": CENTRE, "spread": SPREAD, "size": STRICT, "Walker": WALKER, "table": TABLE}
MODELS |= {"word": "# One word\nword = 'steep'"}
EARLY_SLIPS = {"centre": CENTRE.replace(" - ", " + "), "Walker": WALKER.replace("-=", "+=")}
STUDENTS = {
    "right": MODELS,
    "early": MODELS | EARLY_SLIPS,
    "both": MODELS | EARLY_SLIPS | {"spread": SPREAD.replace("np.mean", "np.sum")},
    "labels": MODELS | {"table": TABLE.replace('"place"', '"w"'), "word": "word = 'flat'"},
    "library": MODELS
    | {
        "centre": "import scipy.signal\ndef centre(v):\n"
        "    return scipy.signal.detrend(v, type='c')"
    },
    "pool": MODELS
    | {
        "size": "from concurrent.futures import ProcessPoolExecutor\ndef size(values):\n"
        "    with ProcessPoolExecutor(1) as pool:\n"
        "        return max(pool.map(float, centre(values)))"
    },
    "version": MODELS
    | {"size": "def size(values):\n    return np.max(np.row_stack0(centre(values)))"},
    "lucky": MODELS
    | {"size": STRICT + " * ('try_cases' not in str(inspect.stack(0)))\nimport inspect"},
}


def week_cells():
    cells = [prose("title", "# Week"), cell("set-up", SET_UP, tags=["set-up"], locked=True)]
    cells.append(cell("given", GIVEN, locked=True))
    for number, (name, model) in enumerate(MODELS.items(), start=1):
        hidden = f"from helpers.week import E{number}\nE{number}.grade({name})"
        if name == "centre":
            hidden = f"assert callable(centre)\n{hidden}"
        cells += [prose(f"ask-{name}", f"## Exercise {number}\n\n**Code (2 points).** Write it.")]
        cells += [answer(name, model) if name != "word" else cell(name, model, solution=True)]
        cells += [graded(f"test-{name}", 2, hidden, f'check("{number}", {name})', ["self-check"])]
    word = next(one for one in cells if one["id"] == "word")
    word["source"] = "### BEGIN SOLUTION\nword = 'steep'\n### END SOLUTION"
    return [*cells, cell("summary", "check.summary()", tags=["show-only"])]


def make_week(root, cells):
    write(root / "helpers/__init__.py", "")
    write(root / "helpers/public.py", PUBLIC)
    write(root / "helpers/week.py", MODULE)
    return make_course(root, cells)


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    assignment = make_week(root, week_cells())
    released = run(root, "course", "release", "tiny")
    assert "Released 'tiny' (12 points). The model answers pass" in released.stdout, released
    return assignment


@pytest.fixture(scope="module")
def results(week):
    for student, answers in STUDENTS.items():
        hand_in(week, student, answers)
    finished = run(week.course.root, "course", "grade", "tiny")
    assert finished.returncode == 0, finished
    return {student: status.result for student, status in by_student(week).items()}


def losses(result):
    verdicts = result.notebooks["sums"].verdicts.items()
    return {name[5:]: verdict.mistake.name for name, verdict in verdicts if verdict.score < 2}


def doubts(result):
    return " ".join(note.text for note in result.noted("doubt"))


def test_an_early_slip_costs_once_unless_the_author_is_strict(results):
    assert losses(results["right"]) == {}
    assert losses(results["early"]) == {
        "centre": "Not right yet",
        "size": "Waits for Exercise 1",
        "Walker": "Uphill",
    }
    assert not doubts(results["early"])


def test_a_later_mistake_is_named_on_its_own_merits(results):
    assert losses(results["both"])["spread"] == "Not divided by the count"


def test_labels_and_variables_count(results):
    assert losses(results["labels"]) == {"table": "Wrong column", "word": "Not right yet"}
    assert "steep" not in results["labels"].model_dump_json()


def test_a_ban_holds_with_more_lines_in_the_hidden_test(results):
    assert losses(results["library"]) == {"centre": "Library"}


def test_what_the_grader_cannot_run_is_flagged(results):
    assert "Exercise 3: points were lost after the code tried to" in doubts(results["pool"])
    assert "another version of a library" in doubts(results["version"])
    assert "Exercise 3: the self-check gives ✓, but" in doubts(results["lucky"])


def as_student(root, *cells):
    """What each of these cells prints, after the released set-up cell and the given one."""
    released = json.loads((root / "release/tiny/sums.ipynb").read_bytes())["cells"]
    given = ["".join(one["source"]) for one in released[1:3]]
    return printed_by(root / "elsewhere", [*given, *cells])[2:]


def test_the_self_check_knows_the_notebook_around_the_answer(week):
    uses_given = "def centre(values):\n    return values - mean_of(values)"
    cells = {
        "a": EARLY_SLIPS["centre"],
        "b": SPREAD,
        "waits": 'check("2", spread)',
        "summary": "check.summary()",
        "c": uses_given,
        "right": 'check("2", spread)',
        "d": uses_given + ")",
        "stale": 'check("1", centre)',
        "e": "import nothing_at_all\n" + CENTRE,
        "stale too": 'check("1", centre)',
        "f": uses_given,
        "g": GIVEN.replace("np.mean", "np.average"),
        "given": 'check("1", centre)',
    }
    said = dict(zip(cells, as_student(week.course.root, *cells.values()), strict=True))
    assert said["waits"].startswith("✗ Exercise 2: Waits for Exercise 1")
    assert "Called with" not in said["waits"] and "In grading this earns" not in said["waits"]
    assert said["summary"].startswith("Code exercises: at least 0 of 12 points")
    assert said["right"].startswith("✓") and "2 of 2 points" in said["right"]
    assert said["stale"].startswith("✗ Exercise 1: Your cell did not run")
    assert said["stale too"].startswith("✗ Exercise 1: Your cell did not run")
    assert "Grading uses the given `mean_of`" in said["given"] and "✓" not in said["given"]


def test_a_deleted_exercise_is_gone_from_the_summary(tmp_path):
    make_week(tmp_path, [one for one in week_cells() if not one["id"].endswith("size")])
    assert run(tmp_path, "course", "release", "tiny").returncode == 0
    models = [model for name, model in MODELS.items() if name != "size"]
    assert as_student(tmp_path, *models, "check.summary()")[-1].startswith(
        "Code exercises: 10 of 10 points"
    )


def test_release_names_each_cell_that_disagrees(tmp_path):
    cells = [one for one in week_cells() if not one["id"].endswith("size")]
    by_id = {one["id"]: one for one in cells}
    by_id["test-spread"]["metadata"]["nbgrader"]["points"] = 4
    by_id["title"]["source"] = "# Weak"
    by_id["summary"]["source"] = "print(size(np.ones(3)))"
    make_week(tmp_path, cells)
    said = run(tmp_path, "course", "release", "tiny").stderr
    assert "cell 'test-spread': its points are 4, but cell 'ask-spread' says 2" in said
    assert "cell 'summary': it uses `size`, which no cell defines" in said
    assert "Exercise 1 has reread='Week', which is not a heading" in said


def test_release_runs_the_self_checks_as_a_student_would(tmp_path):
    cells = week_cells()
    test = next(one for one in cells if one["id"] == "test-spread")
    test["source"] = test["source"].replace('check("2"', 'check("3"')
    make_week(tmp_path, cells)
    said = run(tmp_path, "course", "release", "tiny").stderr
    assert "cell 'test-spread': with the model answer, the self-check says: ✗" in said


@pytest.mark.slow
def test_a_set_up_cell_that_fails_is_named(tmp_path):
    cells = week_cells()
    set_up = next(one for one in cells if "set-up" in one["metadata"].get("tags", ()))
    set_up["source"] += "\nfrom course.exercises import NoSuchName"
    make_week(tmp_path, cells)
    said = " ".join(run(tmp_path, "course", "release", "tiny").stderr.split())
    assert "the set-up cell ends with ImportError" in said


def test_only_the_metadata_that_students_need_is_released_and_side_files_are_listed(tmp_path):
    model = "def area(width, height):\n    return abs(width) * abs(height) * 1.0000001"
    cells = [answer("area", model), graded("test", 1, "assert area(1, 2) > 2")]
    cells[0]["metadata"] |= {"slides": [{"say": model}], "extended_cell": {"choice": ["right"]}}
    make_course(tmp_path, cells)
    write(tmp_path / "source/tiny/ta-notes.txt", "Be kind.")
    assert "also get these files: ta-notes.txt" in run(tmp_path, "course", "release").stdout
    released = (tmp_path / "release/tiny/sums.ipynb").read_text("utf-8")
    assert "1.0000001" not in released and "extended_cell" not in released
    content = notebook(cells)
    content["metadata"]["rise"] = {"footer": model}
    write(tmp_path / "source/tiny/sums.ipynb", content)
    assert "can be read in the metadata of sums.ipynb" in run(tmp_path, "course", "release").stderr


def test_a_new_assignment_releases_and_grades_as_it_stands(tmp_path):
    make_course(tmp_path)
    assert "source/week-3/week-3.ipynb" in run(tmp_path, "course", "new", "week-3").stdout
    for name in ("week-3", "../up", ""):
        assert re.search("exists already|cannot be", run(tmp_path, "course", "new", name).stderr)
    said = run(tmp_path, "course", "release", "week-3").stdout
    assert said.startswith("Released 'week-3' (5 points). The model answers pass")
    assignment = Assignment.load(Course(tmp_path), "week-3")
    summed = "def mean_squared_error(p, a):\n    return ((p - a) ** 2).sum()"
    worst = "def largest_error(p, a):\n    return abs(p - a).max()"
    hand_in(assignment, "ada", {"answer-1": summed, "answer-2": worst, "answer-3": "They cancel."})
    run(tmp_path, "course", "grade", "week-3")
    verdicts = by_student(assignment)["ada"].result.notebooks["week-3"].verdicts
    assert verdicts["test-1"].mistake.name == "Sum for mean"
    assert verdicts["test-1"].score == 1
    assert verdicts["test-2"].score == 1


def test_after_a_change_of_prose_nothing_runs_and_the_audit_still_does(tmp_path):
    counted = "import os, pathlib\nif os.access('@', os.W_OK): pathlib.Path('@/ran').touch()"
    write(tmp_path / "counter.py", counted.replace("@", str(tmp_path)))
    hidden = "import counter\nassert area(1, 2) > 2"
    model = "def area(width, height):\n    return abs(width) * abs(height) * 1.0000001"
    cells = [prose("text", "Areas."), answer("area", model), graded("test", 1, hidden)]
    released = tmp_path / "release/tiny/sums.ipynb"

    def release_with(text):
        make_course(tmp_path, [prose("text", text), *cells[1:]])
        (tmp_path / "ran").unlink(missing_ok=True)
        return run(tmp_path, "course", "release"), (tmp_path / "ran").exists()

    assert release_with("Areas.")[1]
    assert not release_with("Rectangles.")[1]
    quick = released.read_bytes()
    finished, ran = release_with(f"```\n{model}\n```")
    assert "its solution can be read in cell 'text'" in finished.stderr and not ran
    shutil.rmtree(tmp_path / "autograded")
    assert release_with("Rectangles.")[1]
    assert b"Rectangles." in quick and released.read_bytes() == quick


NEXT_WEEK = """from course.exercises import Check, Exercise, self_checks
from helpers.public import solve
def inputs(rng):
    open({marker!r}, "w").close()
    return [(1,), (2,)]
NEXT = Exercise(key="1", reference=solve, returns="", reread="", hints=[],
                checks=[Check("Right", 1, inputs)])
SELF_CHECKS = self_checks(NEXT)"""


def test_another_weeks_answer_is_found_without_running_its_exercise(tmp_path):
    marker = tmp_path / "drawn"
    write(tmp_path / "helpers/__init__.py", "")
    write(tmp_path / "helpers/public.py", "def solve(x):\n    return x + 1\n")
    write(tmp_path / "helpers/later.py", NEXT_WEEK.format(marker=str(marker)))
    later = cell("set-up", "from helpers.later import SELF_CHECKS", tags=["set-up"])
    write(tmp_path / "source/later/later.ipynb", notebook([later]))
    make_course(tmp_path, [cell("set-up", "import helpers.public", tags=["set-up"]), *tiny_cells()])
    refusal = run(tmp_path, "course", "release", "tiny").stderr
    assert "`helpers.public` holds an answer" in refusal
    assert not marker.exists()
