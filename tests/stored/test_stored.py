"""What users have stored keeps opening. Add a sample for a new format; never replace one."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from course.cli.init import copy_template
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import UPDATE_JOURNAL, Course
from course.model.notebook import Role
from course.store.attempts import receipts_of
from course.update import journal
from tests.courses import by_student, write

HERE = Path(__file__).parent


def test_a_graded_and_marked_course(tmp_path):
    with ZipFile(HERE / "course-format-1.zip") as archive:
        archive.extractall(tmp_path)
    tiny = Assignment.load(Course(tmp_path), "tiny")
    assert receipts_of(tiny)["simulated"].lms == "Blackboard"
    stored = by_student(tiny)["simulated"]
    grade(tiny, force=True)
    for status in (stored, by_student(tiny)["simulated"]):
        assert (status.grade, status.assessment.comments) == (3.5, {("sums", "why"): "Say why."})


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


def test_an_unfinished_update_of_format_1_is_finished(tmp_path):
    stored = Path(__file__).with_name("course-update-format-1.json")
    write(tmp_path / UPDATE_JOURNAL, stored.read_bytes())
    write(tmp_path / "helpers/kept.py", "A = 1\n")
    write(tmp_path / "helpers/gone.py", "B = 1\n")
    journal.finish(tmp_path)
    left = {path.name: path.read_text() for path in tmp_path.rglob("*") if path.is_file()}
    assert left == {"kept.py": "A = 2\n", "new.py": "C = 1\n"}


@pytest.mark.parametrize("text", ['{"format": 1, "chan', '{"format": 2, "changes": {}}'])
def test_an_unfinished_update_that_cannot_be_read_is_named(tmp_path, text):
    write(tmp_path / UPDATE_JOURNAL, text)
    with pytest.raises(CourseError, match=f"{UPDATE_JOURNAL} (is cut off|was written by a newer)"):
        journal.finish(tmp_path)
