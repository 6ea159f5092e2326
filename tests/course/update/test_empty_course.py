"""`course init --empty`."""

import json
import re

import pytest

from tests.courses import ROOT, answer, cell, notebook, prose, run, write


def empty_course(tmp_path):
    assert run(tmp_path, "course", "init", "--empty", 'Physics "101"').returncode == 0
    return tmp_path / 'Physics "101"'


@pytest.mark.slow
def test_its_site_has_its_own_title_and_nothing_of_the_lesson(tmp_path):
    root = empty_course(tmp_path)
    assert [path.name for path in (root / "helpers").iterdir()] == ["__init__.py"]
    assert 'course_id = "physics-101"' in (root / "nbgrader_config.py").read_text()
    settings = (root / "course.toml").read_text()
    write(root / "course.toml", settings.replace("assignments = []", 'assignments = ["week-1"]'))
    for command in (["new", "week-1"], ["release"], ["site"]):
        assert run(root, "course", *command).returncode == 0
    front_page = (root / "site/index.html").read_text()
    assert "<title>Physics &#34;101&#34;" in front_page
    assert "overfit" not in front_page.lower()
    assert [path.name for path in root.glob("staff/*.html")] == ["week-1-solutions.html"]


@pytest.mark.slow
def test_the_manuals_exercise_in_a_module_needs_no_other_file(tmp_path):
    root = empty_course(tmp_path)
    page = (ROOT / "docs/exercise-reference.md").read_text("utf-8")
    section = page.partition("## Declare an exercise in a module")[2]
    module, set_up, test = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    model = (
        "def mean_squared_error(predicted, actual):\n    return ((predicted - actual) ** 2).mean()"
    )
    cells = [
        cell("set-up", set_up, tags=["set-up"], locked=True),
        prose("ask", "## Exercise 1: Measuring error"),
        answer("error", model),
        cell("test-error", test, tags=["self-check"], grade=True, locked=True, points=1),
    ]
    write(root / "helpers/exercises_week_3.py", module)
    write(root / "source/week-3/week-3.ipynb", notebook(cells))
    finished = run(root, "course", "release")
    assert finished.returncode == 0, finished.stderr
    assert "Released 'week-3' (1 point)." in finished.stdout


def test_an_update_brings_the_manual_and_never_the_lesson(tmp_path):
    root = empty_course(tmp_path)
    assert "up to date" in run(root, "course", "update").stdout
    settings = (root / "course.toml").read_text()
    record = json.loads((root / ".course-version.json").read_text())
    record["files"]["docs/exercises.md"] = "An earlier page.\n"
    write(root / ".course-version.json", record)
    write(root / "docs/exercises.md", "An earlier page.\n")
    assert run(root, "course", "update", "--yes").returncode == 0
    assert "Exercise.here" in (root / "docs/exercises.md").read_text()
    assert (root / "course.toml").read_text() == settings
    assert list((root / "source").iterdir()) == []


def test_it_cannot_also_be_made_from_last_term(tmp_path):
    refusal = run(tmp_path, "course", "init", "--empty", "--from", ".", "new").stderr
    assert "Give either" in refusal
    assert not (tmp_path / "new").exists()
