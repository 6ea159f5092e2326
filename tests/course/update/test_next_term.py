"""`course init NEW --from OLD`."""

import tomllib

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.rubric import RubricItem, rubric_of
from course.review.saving import save_item
from course.store.record import ClassRecord
from tests.classroom import change_item, question_of
from tests.courses import cell, make_course, notebook, tiny_cells, write
from tests.downloads import command, entries, take, work

SCHEME = """Two minus signs cancel.

=== BEGIN MARK SCHEME ===
- 0.5: Names the signs.
  If missed: Think of the signs.
- 0.5: Covers zero.
  If missed: What of zero?

Be generous.
=== END MARK SCHEME ==="""
SETTINGS = """[grading]
seconds = 25
[deadlines]
percent_per_day = 7.5
due.tiny = 2026-10-09 17:00:00
# Mei Wu is in hospital.
extensions.tiny.mei-wu = 2026-10-20
"""
CHANGED = RubricItem(0.25, "Names both signs.", "Think of the signs.")
KEPT = RubricItem(0.5, "Covers zero.", "What of zero?")
ADDED = RubricItem(0.75, "Gives an example: any.", "Try $-3$.")


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(tiny, new):
    with_nothing_changed = everything(tiny.course.root)
    said = command(tiny, "init", new, "--from", tiny.course.root)
    assert everything(tiny.course.root) == with_nothing_changed
    return said


@pytest.mark.slow
def test_the_next_term_has_the_rubrics_and_settings_and_no_student(tmp_path):
    cells = [one | {"source": SCHEME} if one["id"] == "why" else one for one in tiny_cells()]
    cells.append(cell("plot", "print(1)", grade=True, solution=True, points=1))
    tiny = make_course(tmp_path / "old", cells)
    write(tiny.course.root / "course.toml", SETTINGS)
    take(tiny, entries("Moodle", 104, {"a.ipynb": work(cells, why="Mei Wu thinks so.")}))
    grade(tiny)
    change_item(tiny, 0, CHANGED)
    change_item(tiny, None, ADDED)
    save_item(ClassRecord(tiny), question_of(tiny, "plot"), "", ADDED, "")
    command(tiny, "export", "tiny", "--to", "grades/week.csv", "--feedback", "feedback.zip")

    assert "gradebook.db" in start(tiny, tmp_path / "new")
    for path, content in everything(tmp_path / "new").items():
        assert not any(sign in content.lower() for sign in (b"mei", b"2026", b"hospital")), path
    settings = tomllib.loads((tmp_path / "new/course.toml").read_text())
    assert settings == {
        "grading": {"seconds": 25},
        "deadlines": {"percent_per_day": 7.5, "due": {}, "extensions": {}},
    }
    new = Assignment.load(Course(tmp_path / "new"), "tiny")
    rubrics = {one.name: rubric_of(one) for _, one in new.graded_cells}
    assert (rubrics["why"].items, rubrics["why"].guidance) == (
        (CHANGED, KEPT, ADDED),
        "Be generous.",
    )
    assert rubrics["plot"].items == (ADDED,)
    command(new, "release")
    assert "example" not in (new.course.release("tiny") / "sums.ipynb").read_text()


@pytest.mark.slow
def test_edits_and_own_assignments_are_carried_and_update_still_knows_them(tmp_path):
    command(make_course(tmp_path / "elsewhere"), "init", tmp_path / "old")
    old = Assignment.load(Course(tmp_path / "old"), "regularization")
    own = {
        "helpers/datasets.py": (old.course.root / "helpers/datasets.py").read_text() + "MINE = 1\n",
        "source/own/data/x.csv": "1",
        "tools.py": "x = 1",
    }
    for path, text in own.items():
        write(old.course.root / path, text)
    write(old.course.source("own") / "a.ipynb", notebook([cell("tools", "import tools")]))
    start(old, tmp_path / "new")
    new = Assignment.load(Course(tmp_path / "new"), "own")
    assert "up to date" in command(new, "update", "--yes")
    assert {path: (new.course.root / path).read_text() for path in own} == own
    assert (tmp_path / "new/course.toml").read_text() == (tmp_path / "old/course.toml").read_text()


@pytest.mark.parametrize(
    ("new", "old", "cause"),
    [("old/next", "old", "outside"), ("new", "gone", "not a course"), ("taken", "old", "already")],
)
def test_a_wrong_folder_is_named(tmp_path, new, old, cause):
    tiny = make_course(tmp_path / "old")
    write(tmp_path / "taken/source/mine.txt", "x")
    before = everything(tmp_path)
    with pytest.raises(CourseError, match=cause):
        command(tiny, "init", tmp_path / new, "--from", tmp_path / old)
    assert everything(tmp_path) == before
