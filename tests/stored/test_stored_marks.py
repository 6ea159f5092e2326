"""The tables that we add to the gradebook, in their first format, and replaced marks."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from course.review.answers import answers_to_mark_together
from course.review.replaced import earlier_forms
from course.store.gradebook import open_gradebook
from tests.classroom import answer_id, answers_of, question_of, report
from tests.courses import RIGHT, by_student, hand_in


@pytest.fixture
def tiny(tmp_path):
    with ZipFile(Path(__file__).with_name("gradebook-format-1.zip")) as archive:
        archive.extractall(tmp_path)
    return Assignment.load(Course(tmp_path), "tiny")


def test_an_item_that_a_ta_added_and_a_comment_on_earlier_work(tiny):
    assert "5.5 / 6" in report(tiny, "marked") and "Show one.−0.5" in report(tiny, "marked")
    assert "on an earlier attempt Say why." in report(tiny, "replaced")


@pytest.mark.slow
def test_a_mark_stands_through_a_regrade_and_one_set_aside_returns(tiny):
    hand_in(tiny, "replaced", RIGHT | {"why": "The replaced answer."})
    grade(tiny, force=True, jobs=1)
    assert [status.grade for status in by_student(tiny).values()] == [5.5, 5.25]


def test_replaced_marks_can_be_put_back(tmp_path):
    with ZipFile(Path(__file__).with_name("course-format-3.zip")) as archive:
        archive.extractall(tmp_path)
    tiny = Assignment.load(Course(tmp_path), "tiny")
    rows = json.loads(Path(__file__).with_name("replaced-marks-format-3.json").read_bytes())
    with open_gradebook(tiny.course) as db:
        db.executemany("INSERT INTO course_decision VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)
    grade(tiny)
    answers, question = answers_of(tiny), question_of(tiny)
    pile = answers_to_mark_together(answers.answers_to(question), answer_id("red"), alone=True)
    [form] = earlier_forms(answers.record, question, pile)
    assert (pile[0].score.score, form.score, form.comment) == (0.5, 0.25, "Say why.")
