"""A folder that version 0.2.0 made. Its `grades.csv` is what that version exported from it.

It has attempts, a chosen one, a group, extensions from course.toml and from nbgrader, rubric marks,
an item that a TA added and one that they changed, comments, a cleared flag and a zero for no work.
"""

import itertools
import os
import shutil
import sys
import tarfile
from pathlib import Path
from zipfile import ZipFile

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from course.store.record import ClassRecord
from course.update.template import read_files
from tests.classroom import items_of, report
from tests.courses import ROOT, automatic, by_student, run
from tests.downloads import command, set_deadlines


@pytest.fixture
def tiny(tmp_path):
    with ZipFile(Path(__file__).with_name("course-0.2.0.zip")) as archive:
        archive.extractall(tmp_path / "course")
    return Assignment.load(Course(tmp_path / "course"), "tiny")


def exports_as_before(tiny):
    command(tiny, "export", "tiny", "--to", "now.csv")
    before, now = ((tiny.course.root / name).read_bytes() for name in ("grades.csv", "now.csv"))
    assert now.splitlines() == before.splitlines()


def test_work_that_it_graded_as_on_time_is_not_held_for_lack_of_a_time(tiny):
    set_deadlines(tiny, "percent_per_day = 10\ndue.tiny = 2020-01-01\nextensions.tiny.doubted = 0")
    assert by_student(tiny)["doubted"].grade == 3.5
    ClassRecord(tiny).sync()
    assert by_student(tiny)["doubted"].grade == 3.5


def test_it_opens_whole_and_a_regrade_keeps_it_so(tiny):
    exports_as_before(tiny)
    assert grade(tiny).moved == {}
    exports_as_before(tiny)
    assert [item.advice for item in items_of(tiny)][::2] == ["Square minus two.", "Show one."]
    assert "Show one.−0.5 From your teaching assistant Add an example." in report(
        tiny, "canvas-101"
    )
    text = report(tiny, "canvas-102")
    assert "on an earlier attempt Say why." in text and "Half for the idea." in text
    assert "From the formgrader." in report(tiny, "by-hand")


@pytest.mark.slow
def test_the_marks_on_its_other_attempts_return_with_them(tiny):
    command(tiny, "attempts", "tiny", "canvas-101", "--reset")
    command(tiny, "attempts", "tiny", "canvas-102", "--use", "1")
    grade(tiny, force=True)
    everyone = by_student(tiny)
    assert [everyone[f"canvas-{n}"].points_so_far for n in (101, 102)] == [6, 4.25]
    assert everyone["canvas-101"].assessment.comments == {("sums", "why"): "Better."}
    assert everyone["doubted"].grade == 3.5


def test_its_gradebook_can_be_restored_after_the_upgrade(tiny):
    backup = tiny.course.gradebook.read_bytes()
    grade(tiny)
    tiny.course.gradebook.write_bytes(backup)
    exports_as_before(tiny)
    set_deadlines(tiny, "percent_per_day = 10\ndue.tiny = 2027-03-05 17:00:00")
    grade(tiny)
    tiny.course.gradebook.write_bytes(backup)
    assert by_student(tiny)["canvas-104"].penalty == 1.2


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_migration_that_is_killed_at_any_step_loses_nothing(tiny, tmp_path):
    for step in itertools.count():
        copy = Assignment.load(Course(shutil.copytree(tiny.course.root, tmp_path / "copy")), "tiny")
        if not (child := os.fork()):
            changes = itertools.count()
            sys.addaudithook(
                lambda event, _, changes=changes, step=step: (
                    event in ("os.rename", "os.utime") and next(changes) == step and os._exit(9)
                )
            )
            try:
                ClassRecord(copy).sync()
            finally:
                os._exit(0)
        was_killed = os.waitpid(child, 0)[1]
        exports_as_before(copy)
        ClassRecord(copy).sync()
        exports_as_before(copy)
        assert not list(copy.course.root.rglob("*.draft"))
        assert len(list(copy.course.root.glob("submitted/*/tiny/.attempts/*"))) == 8
        shutil.rmtree(copy.course.root)
        if not was_killed:
            break
    assert step > 30


@pytest.mark.slow
@pytest.mark.parametrize("updated", [False, True], ids=["as it is", "updated"])
def test_its_lesson_releases_and_notebooks_begun_on_it_still_grade(tmp_path, updated):
    with tarfile.open(Path(__file__).with_name("course-folder-0.2.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    commands = [["update", "--yes"]] if updated else []
    commands += [["release"], ["grade", "regularization"], ["grade", "ridge-in-practice"]]
    for arguments in commands:
        finished = run(tmp_path, "course", *arguments)
        assert finished.returncode == 0, finished.stderr
    for name, points in [("regularization", 15), ("ridge-in-practice", 21)]:
        status = by_student(Assignment.load(Course(tmp_path), name))["simulated-right"]
        assert sum(automatic(status).values()) == points and not status.assessment.flagged
    if updated:
        assert read_files(tmp_path, ("helpers", "source")) == read_files(
            ROOT, ("helpers", "source")
        )
