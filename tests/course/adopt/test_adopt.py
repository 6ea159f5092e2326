"""Adopting a course that stock nbgrader has released, graded and had marked."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from nbgrader.api import Gradebook

from course.adopt.install import config_addition, install
from course.cli.adopt import run_adopt
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import SETTINGS_COPY, Course
from course.store.gradebook import create, upgrade_gradebook
from tests.courses import (
    RIGHT,
    ROOT,
    SQUARE,
    automatic,
    by_student,
    graded,
    hand_in,
    make_course,
    notebook,
    prose,
    run,
    tiny_cells,
    write,
)

THEIRS = "c.CourseDirectory.course_id = 'sums101'\nc.LimitOutput.max_lines = 9"
OURS = (ROOT / "nbgrader_config.py").read_text()
WARNS = "import sys\ndef square(x):\n    print('!', file=sys.stderr)\n    return x * x"


def stock_course(root, cells=None):
    tiny = make_course(root, cells)
    (root / "course.toml").unlink()
    write(root / "nbgrader_config.py", THEIRS)
    return tiny


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.name != ".course.lock")
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def rows(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


@pytest.fixture(scope="module")
def mid_term(tmp_path_factory):
    root = tmp_path_factory.mktemp("stock")
    cells = [*tiny_cells(), graded("test-easy", 1, "assert np")]
    cells[6]["source"] = "Two minus signs cancel."
    tiny = stock_course(root, cells)
    assert run(root, "nbgrader", "generate_assignment", "tiny").returncode == 0
    for student, square in {"same": SQUARE, "warns": WARNS}.items():
        hand_in(tiny, student, RIGHT | {"square": square})
    assert run(root, "nbgrader", "autograde", "tiny").returncode == 0
    with Gradebook(f"sqlite:///{root}/gradebook.db", "sums101") as book:
        mark = book.find_grade("why", "sums", "tiny", "same")
        mark.manual_score, mark.extra_credit, mark.needs_manual_grade = 0.5, 0.25, False
        book.find_comment("why", "sums", "tiny", "same").manual_comment = "Say why."
        mark = book.find_grade("why", "sums", "tiny", "warns")
        mark.manual_score, mark.needs_manual_grade = 1, False
        book.db.commit()
    hand_in(tiny, "warns", RIGHT | {"square": WARNS, "why": "I have changed my mind."})
    write(root / "source/draft/a.ipynb", notebook([prose("a", "BEGIN SOLUTION")]))
    return root


@pytest.mark.slow
def test_adopting_shows_what_would_differ_and_keeps_every_mark(mid_term, tmp_path):
    root = shutil.copytree(mid_term, tmp_path / "course")
    before = contents(root)
    said = run(root, "course", "adopt", "--yes").stdout
    assert "warns\n    sums: test-square: 0 -> 2. nbgrader gave nothing because of a warn" in said
    assert "With the same automatic scores here: 1." in said and "\n  same\n" not in said
    assert "LimitOutput.max_lines" in said and "'test-easy': an untouched notebook earns 1" in said
    assert "draft\n  Nothing has been handed in.\n  To fix before" in said
    assert "warns, sums: why: the answer or its points" in said and "same, sums" not in said
    after = contents(root)
    changed = {name for name in after if after[name] != before.get(name)}
    backups = {"gradebook.db.before-adopt", SETTINGS_COPY, ".course-backups/latest/.gitignore"}
    assert changed == {"nbgrader_config.py", "course.toml", *backups}
    assert after["nbgrader_config.py"].startswith(THEIRS.encode())
    assert rows(root / "gradebook.db.before-adopt") == rows(mid_term / "gradebook.db")
    assert "already" in run(root, "course", "adopt").stdout and contents(root) == after

    assert run(root, "nbgrader", "autograde", "tiny").returncode == 0
    everyone = by_student(Assignment.load(Course(root), "tiny"))
    assert everyone["same"].grade == 6.75 and automatic(everyone["warns"])["test-square"] == 2
    assert everyone["warns"].assessment.scores["sums", "why"].manual == 1
    assert everyone["same"].assessment.comments == {("sums", "why"): "Say why."}


@pytest.mark.slow
def test_a_dry_run_and_a_failure_change_nothing(mid_term, tmp_path):
    root = shutil.copytree(mid_term, tmp_path / "course")
    shutil.rmtree(root / "source/draft")
    before = contents(root)
    run_adopt(root, yes=True, dry_run=True)
    assert contents(root) == before
    without_the_marked_cell = [raw for raw in tiny_cells() if raw["id"] != "why"]
    write(root / "source/tiny/sums.ipynb", notebook(without_the_marked_cell))
    before = contents(root)
    with pytest.raises(CourseError, match="Nothing was changed. The work handed in for tiny"):
        run_adopt(root, yes=True, dry_run=False)
    assert contents(root) == before


@pytest.mark.slow
def test_an_older_gradebook_is_upgraded_or_else_left_as_it_was(tmp_path, monkeypatch):
    course = stock_course(tmp_path).course
    create(course.gradebook)
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute("ALTER TABLE student DROP COLUMN lms_user_id")
        db.execute("UPDATE alembic_version SET version_num = '167914646830'")
        db.execute("DROP TABLE assignment")
        db.execute("DROP TABLE course")
        db.execute("CREATE TABLE assignment (id VARCHAR(32), name VARCHAR(128), duedate DATETIME)")
    old, names = rows(course.gradebook), contents(tmp_path).keys()

    def disk_full(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("course.adopt.install.write_atomically", disk_full)
        install(course, OURS)
    assert rows(course.gradebook) == old and contents(tmp_path).keys() == names
    assert rows(install(course, OURS)) == old != rows(course.gradebook)
    assert not upgrade_gradebook(course.gradebook)


def test_their_own_choices_stand(tmp_path):
    course = stock_course(tmp_path).course
    write(tmp_path / "nbgrader_config.py", "c.ExportApp.plugin_class = 'theirs.Export'")
    added = config_addition(course, OURS)
    assert "GradeDoor" in added and "ExportApp" not in added and "course_id" not in added


def test_other_folder_names_are_refused(tmp_path):
    stock_course(tmp_path)
    write(tmp_path / "nbgrader_config.py", "c.CourseDirectory.db_url = 'sqlite:///other.db'")
    with pytest.raises(CourseError, match="sets CourseDirectory.db_url. Nothing was changed"):
        run_adopt(tmp_path, yes=True, dry_run=False)
