"""A folder that version 0.3.0 made. Its `grades.csv` is what that version exported from `week-3`.

It has the lesson with a simulated student's notebooks, and an assignment from `course new`. That
one has attempts, a chosen one, a group, an extension, late work with and without a time, rubric
marks, a TA's item, comments, a cleared flag, a zero for no work, exported grades and a dropped
student.
"""

import csv
import shutil
import tarfile
import tomllib
from pathlib import Path

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from course.roster import dropped_students
from course.store.exports import read_histories
from course.store.gradebook import open_gradebook
from course.update.template import Baseline, read_files
from tests.classroom import words
from tests.courses import ROOT, automatic, by_student, run, write
from tests.downloads import command


@pytest.fixture
def week(tmp_path):
    with tarfile.open(Path(__file__).with_name("course-folder-0.3.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Assignment.load(Course(tmp_path), "week-3")


def assert_exports_as_before(week):
    root = week.course.root
    command(week, "export", "week-3", "--to", "now.csv")
    assert (root / "now.csv").read_bytes() == (root / "grades.csv").read_bytes()
    command(week, "export", "week-3", "--into", "lms.csv", "--to", "again.csv")
    assert (root / "again.csv").read_bytes() == (root / "upload.csv").read_bytes()


def test_it_opens_whole(week):
    assert_exports_as_before(week)
    assert dropped_students(week.course) == {"canvas-107"}
    command(week, "feedback", "week-3")
    report = words(week.course.feedback("canvas-101", "week-3") / "report.html")
    assert "Show one." in report
    assert "Add an example." in report


def test_the_grades_that_it_exported_are_still_known_as_ours(week):
    root = week.course.root
    _, *uploaded = csv.reader((root / "upload.csv").read_text("utf-8").splitlines())
    with open_gradebook(week.course) as db:
        histories = read_histories(db, "week-3", "week-3")
    latest = {student: history.grades[-1] for student, history in histories.items()}
    assert latest == {f"canvas-{row[1]}": float(row[-1]) for row in uploaded}


def test_grading_it_again_keeps_every_mark_and_decision(week):
    said = command(week, "grade", "week-3")
    assert "Changed since grading: the grader" in said
    assert_exports_as_before(week)
    assert grade(week).graded == []


def test_its_runs_know_when_the_tests_have_changed(week):
    write(week.course.root / "helpers/data/key.txt", "2")
    assert all(one.tests_changed for one in by_student(week).values() if one.last_run)


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments", ["release", "grade regularization", "grade ridge-in-practice"]
)
def test_its_lesson_is_told_to_update(week, arguments):
    root = week.course.root
    kept = ("release", "submitted", "autograded")
    before = read_files(root, kept)
    finished = run(root, "course", *arguments.split())
    assert finished.returncode == 1
    assert "run `course update`" in finished.stderr
    assert read_files(root, kept) == before


@pytest.mark.parametrize("own_note", ["", "# Our own note.\n"], ids=["as given", "edited"])
def test_an_update_adds_the_new_assignment_but_not_to_the_site(week, own_note):
    settings = week.course.root / "course.toml"
    given = Baseline.of_folder(week.course.root).files["course.toml"]
    write(settings, own_note + given)
    assert "The assignment 'towards-networks' is new." in command(week, "update", "--yes")
    assert "towards-networks" in week.course.assignments()
    assert tomllib.loads(settings.read_text("utf-8"))["site"] == tomllib.loads(given)["site"]
    assert "up to date" in command(week, "update")


def test_an_update_keeps_the_totals_of_the_term(week):
    root = week.course.root
    for folder in ("submitted", "autograded"):  # so that only `week-3` has been handed in
        shutil.rmtree(root / folder / "simulated-right")
    command(week, "export", "--to", "before.csv")
    command(week, "update", "--yes")
    said = command(week, "export", "--to", "after.csv")
    assert "nobody has handed it in: towards-networks" in said
    assert (root / "after.csv").read_bytes() == (root / "before.csv").read_bytes()
    rows = csv.DictReader((root / "after.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: row["total"] for row in rows}["canvas-101"] == "4.5"


@pytest.mark.slow
def test_after_an_update_it_releases_and_notebooks_begun_on_it_still_grade(week):
    root = week.course.root
    commands = [["update", "--yes"], ["release"]]
    commands += [["grade", name, "--force"] for name in week.course.assignments()]
    for arguments in commands:
        finished = run(root, "course", *arguments)
        assert finished.returncode == 0, finished.stderr
    for name, points in [("regularization", 15), ("ridge-in-practice", 21)]:
        status = by_student(Assignment.load(week.course, name))["simulated-right"]
        assert sum(automatic(status).values()) == points
        assert not status.assessment.flagged
    assert_exports_as_before(week)
    lesson = read_files(ROOT, ("helpers", "source"))
    assert lesson.items() <= read_files(root, ("helpers", "source")).items()
