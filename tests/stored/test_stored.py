"""What users have stored keeps opening. Add a sample for a new format; never replace one."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from course.commands.init import copy_template
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.notebook import Role
from course.submissions.receipt import Receipt
from tests.courses import by_student

HERE = Path(__file__).parent


def test_a_graded_and_marked_course(tmp_path):
    with ZipFile(HERE / "course-format-1.zip") as archive:
        archive.extractall(tmp_path)
    tiny = Assignment.load(Course(tmp_path), "tiny")
    assert Receipt.load(tiny.course.submitted("simulated", "tiny")).lms == "Blackboard"
    stored = by_student(tiny)["simulated"]
    grade(tiny, force=True)
    for status in (stored, by_student(tiny)["simulated"]):
        assert (status.grade, status.entry.comments) == (3.5, {("sums", "why"): "Say why."})


@pytest.mark.slow
@pytest.mark.parametrize("name", ["regularization", "ridge-in-practice"])
def test_notebooks_solved_on_the_first_release(tmp_path, name):
    copy_template(tmp_path)
    with ZipFile(HERE / "notebooks-0.1.zip") as archive:
        archive.extractall(tmp_path)
    assignment = Assignment.load(Course(tmp_path), name)
    grade(assignment)
    status = by_student(assignment)["simulated"]
    points = [cell.points for _, cell in assignment.graded_cells if cell.role is Role.TEST]
    written = len(assignment.graded_cells) - len(points)
    assert (status.points_so_far, status.reason) == (sum(points), f"{written} to mark.")
