"""The tables that we add to the gradebook, in their first format."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from tests.classroom import report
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
