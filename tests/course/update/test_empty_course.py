"""`course init --empty`."""

import json

import pytest

from tests.courses import run, write


def empty_course(tmp_path):
    assert run(tmp_path, "course", "init", "--empty", 'Physics "101"').returncode == 0
    return tmp_path / 'Physics "101"'


@pytest.mark.slow
def test_its_site_has_its_own_title_and_nothing_of_the_lesson(tmp_path):
    root = empty_course(tmp_path)
    assert not (root / "helpers").exists()
    assert 'course_id = "physics-101"' in (root / "nbgrader_config.py").read_text()
    settings = (root / "course.toml").read_text()
    write(root / "course.toml", settings.replace("assignments = []", 'assignments = ["week-1"]'))
    for command in (["new", "week-1"], ["release"], ["site"]):
        assert run(root, "course", *command).returncode == 0
    front_page = (root / "site/index.html").read_text()
    assert "<title>Physics &#34;101&#34;" in front_page
    assert "overfit" not in front_page.lower()
    assert [path.name for path in root.glob("staff/*.html")] == ["week-1-solutions.html"]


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
