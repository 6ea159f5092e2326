"""A grade, a release and a site all go by the record of what was read while they were made."""

import random
import shutil
import sqlite3
from pathlib import Path

import nbgrader
import pytest

from course.cli.release import publish
from course.cli.site import build_site
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.files import files_in
from course.model.folder import Course
from tests.courses import (
    answer,
    by_student,
    cell,
    graded,
    hand_in,
    make_course,
    prose,
    run,
    set_limits,
    write,
)

pytestmark = pytest.mark.slow

TEMPLATES = Path(nbgrader.__file__).parent / "docs/source/user_guide/autotests.yml"
KEY = """
from pathlib import Path
STAFF_ONLY = True
DATA = Path(__file__).parents[1] / "data"

def key():
    return int((DATA / "key.txt").read_text())
"""


def guessing(root, helper=KEY, hidden="from helpers.key import key\nassert abs(guess()) < key()"):
    """A course in which the model answer is 1, and one student's is 5."""
    write(root / "helpers/__init__.py", "")
    write(root / "helpers/key.py", helper)
    cells = [answer("guess", "def guess():\n    return 1"), graded("test-guess", 10, hidden)]
    tiny = make_course(root, cells)
    write(root / "data/key.txt", "3")
    hand_in(tiny, "early", {"guess": "def guess():\n    return 5"})
    return tiny


def grades(tiny):
    return {student: status.grade for student, status in by_student(tiny).items()}


def test_a_corrected_data_file_takes_the_grade_away_until_everyone_is_regraded(tmp_path):
    tiny = guessing(tmp_path)
    grade(tiny, jobs=1)
    write(tmp_path / "data/unread.txt", "1")
    write(tmp_path / "helpers/unread.py", "x = 1")
    write(tmp_path / "grades.csv", "")
    assert (grades(tiny), grade(tiny).graded) == ({"early": 0}, [])

    write(tmp_path / "data/key.txt", "9")
    assert by_student(tiny)["early"].reason.startswith("data/key.txt has changed since grading")
    hand_in(tiny, "later", {"guess": "def guess():\n    return 5"})
    grade(tiny, jobs=1)
    assert grades(tiny) == {"early": 10, "later": 10}


def test_a_copied_folder_is_regraded_if_its_code_found_a_file_by_way_of_its_place(tmp_path):
    helper = KEY.replace("parents[1]", "parents[2]")
    write(tmp_path / "spring/data/key.txt", "3")
    write(tmp_path / "autumn/data/key.txt", "9")
    grade(guessing(tmp_path / "spring/course", helper), jobs=1)
    copy = shutil.copytree(tmp_path / "spring/course", tmp_path / "autumn/course")
    assert grade(Assignment.load(Course(copy), "tiny"), jobs=1).moved == {"early": (0, 10)}


def test_a_moved_folder_that_read_only_modules_is_not_regraded(tmp_path):
    grade(guessing(tmp_path / "here", "STAFF_ONLY = True\ndef key():\n    return 3"), jobs=1)
    moved = shutil.move(tmp_path / "here", tmp_path / "there")
    assert grade(Assignment.load(Course(moved), "tiny")).graded == []


def test_a_link_that_the_code_resolved_counts(tmp_path):
    helper = KEY.replace('"key.txt")', '"now/key.txt").resolve()')
    write(tmp_path / "data/spring/key.txt", "3")
    write(tmp_path / "data/autumn/key.txt", "9")
    link = tmp_path / "data/now"
    link.symlink_to("spring")
    tiny = guessing(tmp_path, helper)
    grade(tiny, jobs=1)
    link.unlink()
    link.symlink_to("autumn")
    assert grade(tiny, jobs=1).moved == {"early": (0, 10)}


def test_a_package_that_comes_to_hide_a_module_counts(tmp_path):
    tiny = guessing(tmp_path)
    grade(tiny, jobs=1)
    write(tmp_path / "helpers/key/__init__.py", "STAFF_ONLY = True\ndef key():\n    return 9")
    assert grade(tiny, jobs=1).moved == {"early": (0, 10)}


def test_force_runs_the_code_again_for_what_the_record_cannot_see(tmp_path):
    helper = f"""STAFF_ONLY = True
import subprocess
LIMIT = int(subprocess.check_output(["cat", {str(tmp_path / "limit.txt")!r}]))
"""
    write(tmp_path / "helpers/__init__.py", "")
    write(tmp_path / "helpers/limit.py", helper)
    cells = [cell("set-up", "from helpers.limit import LIMIT", tags=["set-up"])]
    cells += [answer("guess", "def guess():\n    return 1")]
    make_course(tmp_path, [*cells, graded("test-guess", 1, "assert guess() < LIMIT")])
    write(tmp_path / "limit.txt", "3")
    assert run(tmp_path, "course", "release").returncode == 0
    write(tmp_path / "limit.txt", "0")
    assert "test-guess" in run(tmp_path, "course", "release", "--force").stderr


def test_a_file_counts_however_it_is_looked_for_unless_the_code_wrote_it(tmp_path):
    helper = f"""{KEY}
import os, sqlite3, time, pandas
from concurrent.futures import ThreadPoolExecutor
try:
    import helpers.extra
except ImportError:
    pass
(DATA / "optional.txt").exists()
list(DATA.glob("cases/*.txt"))
sqlite3.connect(DATA / "key.db").execute("SELECT * FROM key").fetchall()
ThreadPoolExecutor().submit(pandas.read_csv, DATA / "table.csv").result()
(DATA / "log.txt").write_text(str(time.time()))
(DATA / "log.txt").read_text()
"""
    tiny = guessing(tmp_path, helper)
    write(tmp_path / "data/cases/1.txt", "")
    write(tmp_path / "data/table.csv", "a\n1")
    sqlite3.connect(tmp_path / "data/key.db").execute("CREATE TABLE key (a)").close()
    grade(tiny, jobs=1)
    write(tmp_path / "data/log.txt", "")
    assert grade(tiny).graded == []
    for name in ("optional.txt", "cases/2.txt", "key.db", "table.csv"):
        path = tmp_path / "data" / name
        before = path.read_bytes() if path.exists() else None
        write(path, "changed")
        assert grades(tiny) == {"early": None}, name
        path.unlink()
        if before is not None:
            write(path, before)
        assert grades(tiny) == {"early": 0}
    write(tmp_path / "helpers/extra.py", "")
    assert grade(tiny, jobs=1).graded == ["early"]


def test_a_module_behind_a_relative_import_counts_though_only_students_run_it(tmp_path):
    write(tmp_path / "kit/__init__.py", "")
    write(tmp_path / "kit/show.py", "from .base import LIMIT")
    write(tmp_path / "kit/base.py", "LIMIT = 3")
    cells = [cell("set-up", "from kit.show import LIMIT", tags=["set-up"])]
    cells += [answer("guess", "def guess():\n    return 1")]
    tiny = make_course(tmp_path, [*cells, graded("test-guess", 1, "assert guess() < LIMIT")])
    hand_in(tiny, "early", {"guess": "def guess():\n    return 5"})
    grade(tiny, jobs=1)
    write(tmp_path / "kit/base.py", "LIMIT = 30")
    assert grade(tiny, jobs=1).moved == {"early": (0, 1)}


def test_unconfined_tests_may_read_a_file_from_anywhere(tmp_path):
    elsewhere = write(tmp_path / "shared/key.txt", "3")
    hidden = f"assert guess() < int(open({str(elsewhere)!r}).read())"
    tiny = guessing(tmp_path / "course", hidden=hidden)
    set_limits(tiny, confine=False)
    grade(tiny, jobs=1)
    assert grade(tiny).graded == []
    write(elsewhere, "9")
    assert grade(tiny, jobs=1).moved == {"early": (0, 10)}


def test_an_upgrade_regrades_those_whose_run_loaded_the_library(tmp_path, monkeypatch, capsys):
    tiny = guessing(tmp_path / "course", f"import yaml\n{KEY}")
    hand_in(tiny, "drawer", {"guess": "import tomlkit\ndef guess():\n    return 1"})
    grade(tiny, jobs=1)
    monkeypatch.syspath_prepend(tmp_path / "newer")
    for library, regraded in [
        ("mypy", []),
        ("tomlkit", ["drawer"]),
        ("PyYAML", ["drawer", "early"]),
        ("pillow", ["drawer", "early"]),
    ]:
        write(tmp_path / f"newer/{library}-99.0.dist-info/METADATA", f"Name: {library}")
        assert grades(tiny) == {"drawer": 10, "early": 0}
        assert grade(tiny, jobs=1).graded == regraded
    assert "Changed since grading: pyyaml from" in capsys.readouterr().out


def test_new_scoring_rules_regrade_everyone(tmp_path, monkeypatch):
    tiny = guessing(tmp_path)
    grade(tiny, jobs=1)
    monkeypatch.setattr("course.model.reads.grader_version", lambda: "later")
    assert [grade(tiny, jobs=1).graded for _ in range(2)] == [["early"], []]


@pytest.mark.parametrize(
    "looking",
    ["import fancy_plots", "import importlib.util\nimportlib.util.find_spec('fancy_plots')"],
)
def test_work_is_regraded_once_the_library_that_it_lacked_is_installed(
    tmp_path, monkeypatch, looking
):
    tiny = guessing(tmp_path / "course")
    hand_in(tiny, "fancy", {"guess": f"{looking}\ndef guess():\n    return 1"})
    grade(tiny, jobs=1)
    assert grade(tiny).graded == []
    monkeypatch.syspath_prepend(write(tmp_path / "newer/fancy_plots.py", "").parent)
    assert grade(tiny, jobs=1).graded == ["fancy"]


def test_what_the_kernel_reads_for_autotest_lines_counts(tmp_path):
    shutil.copy(TEMPLATES, tmp_path)
    key = write(tmp_path / "data/key.txt", "3")
    cells = [answer("guess", f"def guess():\n    return int(open({str(key)!r}).read())")]
    cells.append(cell("t", "### AUTOTEST guess()", grade=True, locked=True, points=1))
    tiny = make_course(tmp_path, cells)
    set_limits(tiny, confine=False)
    for value in ("314", "271"):
        write(key, value)
        publish(tiny)
        assert value in (tmp_path / "release/tiny/sums.ipynb").read_text()


EXERCISES = """
from course.exercises import Check, Exercise, self_checks
from helpers.key import key

def scaled(x):
    return x

SCALED = Exercise(
    key="1", reference=scaled, returns="one number", reread="Scaling", hints=[],
    checks=[Check("It scales", 1, lambda rng: [(1,), (2,), (key(),)])],
)
SELF_CHECKS = self_checks(SCALED)
"""
SET_UP = """
from course.exercises.selfcheck import SelfCheck
from helpers.exercises import SELF_CHECKS
from helpers.limits import LIMIT
from helpers.tables import table
check = SelfCheck(SELF_CHECKS)
"""
DECLARED = "from helpers.exercises import SCALED\nSCALED.grade(scaled)"
TABLE = "TABLE = {{}}\nfor n in range({rows}):\n    TABLE[n] = n * n\ndef table(): return TABLE"


def write_course(root, factor, points, rows, words, given, outside, limit):
    """A course that reads something in every way that a result can depend on it."""
    write(root / "helpers/__init__.py", "")
    write(root / "helpers/key.py", KEY)
    write(root / "helpers/exercises.py", EXERCISES)
    write(root / "helpers/tables.py", TABLE.format(rows=rows))
    write(root / "data/key.txt", str(factor))
    write(root / "source/tiny/given.txt", str(given))
    write(root.parent / "outside.txt", str(outside))
    write(root / "helpers/limits.py", f"LIMIT = {limit}")
    shown = f"print(table(), open({str(root.parent / 'outside.txt')!r}).read())"
    cells = [
        prose("title", f"# Scaling\n\n{'Word. ' * words}"),
        cell("set-up", SET_UP, tags=["set-up"]),
        cell("shown", shown, tags=["show-only"]),
        answer("scaled", "def scaled(x):\n    return x"),
        cell("print", "print(scaled(2), open('given.txt').read())"),
        graded("test-limit", points, "assert scaled(1) < LIMIT + int(open('given.txt').read())"),
        graded("test-declared", 1, DECLARED, 'check("1", scaled)', tags=["self-check"]),
    ]
    tiny = make_course(root, cells)
    write(root / "course.toml", '[site]\nassignments = ["tiny"]\n')
    for number in range(1, 10, 2):
        hand_in(tiny, f"times-{number}", {"scaled": f"def scaled(x):\n    return {number} * x"})
        hand_in(tiny, f"up-to-{number}", {"scaled": f"def scaled(x):\n    return x % {number + 2}"})
    return tiny


def all_that_is_made(tiny):
    publish(tiny)
    build_site(tiny.course)
    grade(tiny)
    made = {"grades": grades(tiny)}
    for folder in ("release", "site", "staff"):
        for name, path in files_in(tiny.course.root / folder).items():
            made[f"{folder}/{name}"] = path.read_bytes()
    return made


def test_after_random_edits_a_quick_build_equals_one_from_nothing(tmp_path):
    chance = random.Random(31)
    state = dict.fromkeys(["factor", "points", "rows", "words", "given", "outside", "limit"], 1)
    before = all_that_is_made(write_course(tmp_path / "quick", **state))
    for edited in chance.sample(sorted(state), len(state)):
        state[edited] += chance.randint(2, 6)
        quick = all_that_is_made(write_course(tmp_path / "quick", **state))
        fresh = all_that_is_made(write_course(tmp_path / f"fresh-{edited}", **state))
        assert quick == fresh, edited
        assert quick != before, edited
        before = quick
