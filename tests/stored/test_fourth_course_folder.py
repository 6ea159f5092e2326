"""A folder that version 0.4.0 made. Its `grades.csv` is what that version exported from `week-1`.

It began empty, and its one assignment declares exercises with `Exercise.here`. The work came from
Moodle. Ana sent two attempts, for her group with Ida. Bo made a declared mistake, and his mark
replaced an earlier one. A TA named the mistake of Cy and Mei. Dev, Eli and Mei were two days late:
Moodle gave Mei an extension, and `course deadlines` gave Eli one day. Jo sent nothing.
"""

import csv
import tarfile
from pathlib import Path

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from course.review.answers import answer_id_for, answers_to_mark_together
from course.review.replaced import earlier_forms
from course.store.exports import read_histories
from course.store.gradebook import open_gradebook
from course.update.template import read_files
from tests.classroom import answers_of, words
from tests.courses import by_student, run
from tests.downloads import command

GRADES = {
    "ana-lima": 5,
    "ida-berg": 5,
    "bo-chen": 3,
    "cy-diaz": 4.5,
    "mei-wu": 4.5,
    "dev-roy": 3,
    "eli-fox": 4,
}
TAUGHT = "'Average for largest', which earns 50%"


@pytest.fixture
def week(tmp_path):
    with tarfile.open(Path(__file__).with_name("course-folder-0.4.0.tar.xz")) as archive:
        archive.extractall(tmp_path / "course", filter="data")
    return Assignment.load(Course(tmp_path / "course"), "week-1")


def assert_exports_as_before(week):
    root = week.course.root
    command(week, "export", "week-1", "--to", "now.csv")
    assert (root / "now.csv").read_bytes() == (root / "grades.csv").read_bytes()


def test_it_opens_whole(week):
    assert_exports_as_before(week)
    rows = csv.DictReader((week.course.root / "now.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: float(row["grade"]) for row in rows if row["grade"]} == GRADES
    assert len(by_student(week)["ana-lima"].versions) == 2
    command(week, "feedback", "week-1")
    named = words(week.course.feedback("cy-diaz", "week-1") / "report.html")
    assert "One bad prediction should decide the result." in named
    marked = words(week.course.feedback("bo-chen", "week-1") / "report.html")
    for text in ("Sum for mean", "What sign does a square have?", "Go one step further."):
        assert text in marked


def test_the_grades_that_it_exported_are_still_known_as_ours(week):
    with open_gradebook(week.course) as db:
        histories = read_histories(db, "week-1", "grade")
    assert {student: history.grades[-1] for student, history in histories.items()} == GRADES


def test_its_replaced_mark_can_be_put_back(week):
    key = ("week-1", "answer-3")
    answers = answers_of(week)
    question = answers.record.questions[key]
    wanted = answer_id_for("bo-chen", key)
    pile = answers_to_mark_together(answers.answers_to(question), wanted, alone=True)
    [form] = earlier_forms(answers.record, question, pile)
    assert (form.score, form.comment) == (0.5, "Too short.")


@pytest.mark.slow
def test_grading_it_again_keeps_every_mark_and_decision(week):
    assert len(grade(week, force=True).graded) == 6
    assert_exports_as_before(week)


def test_an_update_keeps_its_own_files_and_brings_no_lesson(week):
    own = ("source", "submitted", "autograded/ana-lima")
    before = read_files(week.course.root, own)
    command(week, "update", "--yes")
    assert read_files(week.course.root, own) == before
    assert_exports_as_before(week)


@pytest.mark.slow
def test_the_next_term_releases_with_its_named_mistake(week, tmp_path):
    assert run(tmp_path, "course", "init", "next", "--from", "course").returncode == 0
    finished = run(tmp_path / "next", "course", "release")
    assert finished.returncode == 0, finished.stderr
    assert TAUGHT in finished.stdout
