"""A gradebook of format 3, with Moodle's teams and extensions beside the work in `submitted/`.

Team Red's 6 was exported and uploaded, and then 5.5. In `lms.csv`, Ana's 6 has been put back.
"""

from pathlib import Path
from zipfile import ZipFile

from course.export.batch import export
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.exports import Origin
from course.model.folder import Course
from tests.classroom import open_answer
from tests.courses import by_student


def test_what_the_lms_held_and_said_keeps_its_meaning(tmp_path):
    with ZipFile(Path(__file__).with_name("course-format-3.zip")) as archive:
        archive.extractall(tmp_path)
    tiny = Assignment.load(Course(tmp_path), "tiny")
    grade(tiny)
    teams = by_student(tiny)
    assert teams["red"].grade == 5.5
    assert "'8 marca 2027, 17:00' cannot be read" in teams["blue"].reason

    open_answer(tiny, "red", alone=True)(0)
    outcome = export(tiny, tmp_path / "up.csv", tmp_path / "lms.csv")
    assert outcome.replaced == [("Mei Wu", "5.50", "5", Origin.OURS)]
    assert outcome.blank[0][:2] == ("Ana Lima", Origin.UNCLEAR)
