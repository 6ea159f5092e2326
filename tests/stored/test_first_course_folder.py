"""A folder that version 0.1.0 made, with and without `course update`.

It has marks, an edited paragraph, a deadline, and the exercise from that version's manual.
"""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

import course
from course.cli.init import copy_template
from course.cli.update import run_update
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import BACKUPS, VERSION_FILE, Course
from course.site.slide_record import SLIDE_RECORD
from course.update import journal
from course.update.template import Baseline, read_files, template_files
from tests.courses import ROOT, by_student, run, write

GRADES = {"regularization": [21, 11.5], "ridge-in-practice": [30, 19], "errors": [2, 0]}
STORED = ("gradebook.db", "submitted", "autograded/simulated-right", "autograded/simulated-slips")
EDITED = "source/regularization/1-overfitting.ipynb"


@pytest.fixture
def folder(tmp_path):
    with tarfile.open(Path(__file__).with_name("course-folder-0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path / "course", filter="data")
    return tmp_path / "course"


def update(folder, dry_run=False, conflicts="mine"):
    """The sample's instructor added to a paragraph that the lesson has since rewritten."""
    run_update(folder, True, dry_run, conflicts)


def grades(folder, name):
    return [one.grade for one in by_student(Assignment.load(Course(folder), name)).values()]


def succeeds(folder, *command):
    finished = run(folder, *command, input="")
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def test_its_grades_stand_without_a_regrade(folder):
    assert {name: grades(folder, name) for name in GRADES} == GRADES


@pytest.mark.parametrize(
    "command",
    [
        "course release",
        "course grade errors",
        pytest.param("nbgrader generate_assignment errors --force", marks=pytest.mark.slow),
        pytest.param("nbgrader autograde errors --force", marks=pytest.mark.slow),
    ],
)
def test_it_is_told_to_update_before_its_tests_run(folder, command):
    before = read_files(folder, (*STORED, "release"))
    finished = run(folder, *command.split())
    assert finished.returncode == 1 and "Run `course update`" in finished.stderr
    assert read_files(folder, (*STORED, "release")) == before


@pytest.mark.slow
def test_its_grades_are_reported_and_exported_without_an_update(folder):
    succeeds(folder, "course", "feedback", "regularization")
    succeeds(folder, "course", "export", "regularization", "--to", "grades.csv")
    assert "11.5" in (folder / "grades.csv").read_text("utf-8")


@pytest.mark.slow
def test_a_renamed_heading_stops_the_release_and_not_the_grading(folder):
    update(folder)
    source = folder / "source/errors/errors.ipynb"
    source.write_text(source.read_text("utf-8").replace("# Measuring error", "# Errors"), "utf-8")
    assert "not a heading" in run(folder, "course", "release", "errors").stderr
    succeeds(folder, "course", "grade", "errors", "--force")
    assert grades(folder, "errors") == GRADES["errors"]


def test_an_update_keeps_the_instructors_work_and_takes_the_rest(folder, capsys):
    stored, before = read_files(folder, STORED), read_files(folder)
    update(folder, dry_run=True)
    assert EDITED in capsys.readouterr().out and read_files(folder) == before
    update(folder)
    after, lesson = read_files(folder), template_files(with_lesson=True)
    own = {"helpers/exercises/__init__.py", "helpers/exercises/errors.py"}
    own |= {"source/errors/errors.ipynb", EDITED, "course.toml"}
    assert {path for path in after if after[path] != lesson.get(path)} == own
    assert {Path(path).suffix for path in lesson.keys() - after.keys()} <= {".png"}  # not stored
    cells = zip(*(json.loads(files[EDITED])["cells"] for files in (after, lesson)), strict=True)
    (edited,) = [cell for cell, ours in cells if cell != ours]
    assert "We saw this in Tuesday's lecture." in "".join(edited["source"])
    assert "from course.exercises import" in after["helpers/exercises/errors.py"]
    assert "regularization.simulated-slips = 2" in after["course.toml"]
    assert read_files(folder, STORED) == stored and not (folder / "helpers/checking").exists()
    update(folder)
    assert "up to date" in capsys.readouterr().out and read_files(folder) == after


@pytest.mark.slow
def test_after_an_update_it_releases_and_the_marks_still_count(folder):
    succeeds(folder, "course", "update", "--conflicts", "mine")
    succeeds(folder, "course", "release")
    for name, (right, slips) in GRADES.items():
        succeeds(folder, "course", "grade", name)
        now_right, now_slips = grades(folder, name)
        assert now_right == right and now_slips < right and bool(now_slips) == bool(slips)
    marked = by_student(Assignment.load(Course(folder), "regularization"))[
        "simulated-slips"
    ].assessment
    key = "1-overfitting", "written-2-1"
    assert (marked.scores[key].score, marked.comments[key]) == (0.5, "Say why.")


def test_a_conflict_changes_nothing_until_it_is_settled(folder, capsys):
    engine = folder / "helpers/selfcheck.py"
    engine.write_text(engine.read_text("utf-8") + "MINE = 1\n", "utf-8")
    before = read_files(folder)
    with pytest.raises(CourseError, match="--conflicts"):
        update(folder, conflicts=None)
    assert "Conflict in helpers/selfcheck.py" in capsys.readouterr().out
    assert read_files(folder) == before
    update(folder, conflicts="new")
    (backup,) = folder.glob(f"{BACKUPS}/*/helpers/selfcheck.py")
    assert not engine.exists() and backup.read_text("utf-8").endswith("MINE = 1\n")


@pytest.mark.slow
def test_an_old_module_that_was_kept_does_not_ask_for_another_update(folder):
    engine = folder / "helpers/selfcheck.py"
    engine.write_text(engine.read_text("utf-8") + "MINE = 1\n", "utf-8")
    update(folder, conflicts="mine")
    succeeds(folder, "course", "grade", "errors")
    assert engine.exists() and grades(folder, "errors") == GRADES["errors"]


def test_an_update_that_is_killed_again_and_again_ends_the_same(folder, monkeypatch):
    before = read_files(folder)
    with monkeypatch.context() as patch:
        patch.setattr(journal, "finish", lambda root: None)
        update(folder)
    changes = json.loads((folder / ".course-update.json").read_bytes())["changes"]
    wanted = before | {path: text for path, (_, text) in changes.items()}
    write = journal.write_text
    for room in (0, 1, 20):
        writes = iter(range(room))
        with monkeypatch.context() as patch, pytest.raises(StopIteration):
            patch.setattr(journal, "write_text", lambda *a, w=writes: (next(w), write(*a)))
            update(folder)
    with pytest.raises(CourseError, match="course update"), Course(folder).lock():
        pass
    (folder / EDITED).write_text("an edit in between")
    with pytest.raises(CourseError, match="was edited after the update began"):
        update(folder)
    (folder / EDITED).unlink()
    update(folder)
    records = [SLIDE_RECORD.format(name) for name in Course(folder).assignments()]
    found = read_files(folder) | read_files(folder, (VERSION_FILE, *records))
    assert found == {path: text for path, text in wanted.items() if text is not None}


def test_a_new_folder_records_its_version_and_a_newer_one_is_left_alone(tmp_path, capsys):
    copy_template(tmp_path)
    update(tmp_path)
    assert f"up to date, at version {course.__version__}" in capsys.readouterr().out
    newer = Baseline(version="0.10.0", files={})
    (tmp_path / VERSION_FILE).write_text(newer.as_text())
    with pytest.raises(CourseError, match="Upgrade the package"):
        update(tmp_path)


def test_a_version_record_in_format_1_tells_our_files_from_the_instructors(tmp_path):
    record = Path(__file__).with_name("course-version-format-1.json").read_text("utf-8")
    write(tmp_path / VERSION_FILE, record)
    write(tmp_path / "nbgrader_config.py", (ROOT / "nbgrader_config.py").read_text("utf-8"))
    shutil.copy(ROOT / "course.toml", tmp_path)
    ours = write(tmp_path / "docs/retired.md", "A page that later versions do not have.\n")
    own = write(tmp_path / "docs/own.py", "x = 1\n")
    update(tmp_path)
    assert own.exists() and not ours.exists()


@pytest.mark.slow
def test_an_untouched_notebook_of_that_version_needs_nobody_after_an_update(folder):
    shutil.copytree(folder / "release/regularization", folder / "submitted/idle/regularization")
    for command in (["update", "--conflicts", "mine"], ["release"], ["grade", "regularization"]):
        succeeds(folder, "course", *command)
    assert by_student(Assignment.load(Course(folder), "regularization"))["idle"].grade == 0
