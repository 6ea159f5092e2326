"""The zip, and its grader run on a folder laid out as Gradescope's."""

import json
import os
import shutil
import subprocess
import sys
from typing import Literal
from zipfile import ZipFile

import pytest
from pydantic import BaseModel, ConfigDict

from course.cli.simulate import filled_in
from course.gradescope.build import build_autograder, course_folder_files, limits_within
from course.gradescope.options import Visibility
from course.gradescope.requirements import requirement_files
from course.gradescope.results import FLAGGED
from course.model.errors import CourseError
from course.model.limits import Limits
from tests.courses import RIGHT, graded, make_course, run, set_limits, tiny_cells, write
from tests.kernels import in_an_old_container

HIDDEN_INPUT = "1234"
Format = Literal["text", "html", "simple_format", "md", "ansi"]
Shown = Literal["hidden", "after_due_date", "after_published", "visible"]


class PublishedTest(BaseModel):
    """The fields that we use, as Gradescope's "Autograder Specifications" gives them."""

    model_config = ConfigDict(extra="forbid", strict=True)
    name: str
    score: float | None = None
    max_score: float | None = None
    status: Literal["passed", "failed"]
    output: str
    visibility: Shown


class PublishedResults(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    score: float
    output: str
    output_format: Format
    test_output_format: Format
    test_name_format: Format
    stdout_visibility: Shown
    tests: list[PublishedTest]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    write(root / "staff/__init__.py", "")
    write(root / "staff/table.csv", "1,2")
    for name in ("gradebook.db", "submitted/ana/tiny/sums.ipynb", "source/next/exam.ipynb"):
        write(root / name, "private")
    write(root / "source/tiny/data/numbers.txt", "1 2 3")
    unused = graded("unused", 0, "def never_called():\n    import staff\nassert square(2) == 4")
    assignment = make_course(root, [*tiny_cells(), unused])
    settings = "[grading]\nconfine = false\n[deadlines.extensions]\ntiny.ana = 2"
    write(root / "course.toml", settings)
    return assignment


@pytest.fixture(scope="module")
def built(tiny):
    shutil.copytree(tiny.course.root, root := tiny.course.root.with_name("building"))
    (root / "gradebook.db").unlink()
    finished = run(root, "course", "gradescope", "tiny", "--visibility", "after_due_date")
    assert finished.returncode == 0, finished.stderr
    assert "5 points" in finished.stdout and "the other 1," in finished.stdout
    return ZipFile(root / "autograder.zip")


@pytest.fixture
def submit(tiny, built, tmp_path):
    """Runs the zip's own copy of the package; as root, on a kernel without Landlock."""
    built.extractall(tmp_path / "source")
    (tmp_path / "submission").mkdir()

    def submit(answers, name="sums.ipynb"):
        content = answers
        if isinstance(answers, dict):
            content = filled_in(tiny, tiny.notebooks[0], RIGHT | answers)
        write(tmp_path / "submission" / name, content)
        finished = subprocess.run(
            [sys.executable, "-P", "-m", "course.gradescope.run", tmp_path],
            env=os.environ | {"PYTHONPATH": str(tmp_path / "source/package")},
            preexec_fn=in_an_old_container if os.geteuid() == 0 else None,
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in finished.stderr, finished.stderr
        results = tmp_path / "results/results.json"
        assert results.exists() == (finished.returncode == 0)
        if not results.exists():
            return finished
        assert HIDDEN_INPUT not in results.read_text()
        return PublishedResults.model_validate_json(results.read_text())

    return submit


def test_the_folder_holds_one_assignment_and_nothing_about_students(tiny):
    files = course_folder_files(tiny, limits_within(tiny, 768, confine=True))
    assert set(files) == {
        *(
            "course.toml",
            "nbgrader_config.py",
            "release/.tiny.prose",
            "staff/__init__.py",
            "staff/table.csv",
        ),
        *("source/tiny/sums.ipynb", "source/tiny/data/numbers.txt"),
    }
    settings = files["course.toml"].decode()
    assert "confine = true" in settings and "memory_mb = 368" in settings and "ana" not in settings
    assert limits_within(tiny, 4096, confine=True) == Limits()


def test_libraries_are_pinned_and_our_package_is_asked_of_no_index():
    files = requirement_files(["import hypothesis, json, course, nowhere"])
    wanted, pins = files["requirements.txt"].splitlines(), files["versions.txt"].splitlines()
    assert "hypothesis" in wanted and not {"json", "nowhere", "mypy"} & set(wanted)
    assert f"pytest=={pytest.__version__}" in pins
    assert "regularization" not in json.dumps(files)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("release/tiny/a.zip", "holds the answers"),
        ("feedback/a.zip", "holds the answers"),
        ("gradebook.db", "not the name of one"),
    ],
)
def test_a_harmful_target_is_refused(tiny, name, cause):
    with pytest.raises(CourseError, match=cause):
        build_autograder(tiny, tiny.course.root / name, Limits(), Visibility.VISIBLE)


@pytest.mark.slow
def test_a_test_that_the_model_answer_fails_builds_nothing(tmp_path):
    make_course(tmp_path, [*tiny_cells(), graded("broken", 1, "assert square(2) == 5")])
    finished = run(tmp_path, "course", "gradescope", "tiny")
    assert "No autograder was built" in finished.stderr and not list(tmp_path.glob("*.zip"))


@pytest.mark.slow
def test_the_scripts_are_at_the_root_and_can_run(built):
    for name in ("setup.sh", "run_autograder"):
        assert built.getinfo(name).external_attr >> 16 & 0o111 == 0o111
        assert built.read(name).startswith(b"#!") and b"\r" not in built.read(name)
        subprocess.run(["bash", "-n"], input=built.read(name), check=True)


@pytest.mark.slow
def test_a_renamed_notebook_gets_a_result_for_each_exercise(submit, tmp_path):
    source = tmp_path / "source/folder/source/tiny/sums.ipynb"
    results = submit({"mean": f"def mean(values):\n    return 0\nopen({str(source)!r})"}, "<b>.txt")
    assert [(t.name, t.score, t.max_score, t.status, t.visibility) for t in results.tests] == [
        (FLAGGED, None, None, "failed", "after_due_date"),
        ("Exercise 1: Squares", 2, 2, "passed", "after_due_date"),
        ("Exercise 2: Means", 0, 3, "failed", "after_due_date"),
    ]
    assert results.score == 2 and "1 point is marked by a person" in results.output
    assert "&lt;b&gt;.txt was recognised as sums.ipynb" in results.output
    assert "Error: [Errno" in results.tests[2].output and "✓" in results.tests[1].output


@pytest.mark.slow
def test_a_note_from_the_tests_is_flagged_and_not_shown(submit):
    results = submit(
        {"square": "def square(x):\n    return 9 if x == 3 else open(f'../{-x}', 'w')"}
    )
    assert [test.name for test in results.tests][0] == FLAGGED and results.score == 3


@pytest.mark.slow
def test_unreadable_work_is_explained(submit):
    results = submit('{"cells": [{"cell_type": "co')
    assert "has not been graded" in results.output and "sums.ipynb is cut off" in results.output
    assert [test.score for test in results.tests] == [None, None]


@pytest.mark.slow
def test_a_fault_of_the_grader_gives_no_score(submit, tmp_path):
    write(tmp_path / "results/results.json", '{"score": 5}')
    cells = [*tiny_cells(), graded("broken", 1, "assert square(2) == 5")]
    set_limits(make_course(tmp_path / "source/folder", cells))
    assert "Nothing was graded" in submit({}).stderr
