"""A gradebook in which TAs have named two groups, and the file of format 1 that a release wrote.

Bob, Cy and Dee divide by one fewer, and Dee has been taken out. Eve's group was named afterwards.
"""

from pathlib import Path
from zipfile import ZipFile

import pytest

from course.cli.release import publish
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from tests.courses import by_student


@pytest.mark.slow
@pytest.mark.parametrize(
    ("has_gradebook", "expected"),
    [
        (True, {"bob": 2, "cy": 2, "dee": 0, "eve": 1}),
        (False, {"bob": 2, "cy": 2, "dee": 2, "eve": 0}),
    ],
)
def test_named_mistakes_keep_their_meaning(tmp_path, capsys, has_gradebook, expected):
    with ZipFile(Path(__file__).with_name("named-mistakes-format-1.zip")) as archive:
        archive.extractall(tmp_path)
    if not has_gradebook:
        (tmp_path / "gradebook.db").unlink()
    tiny = Assignment.load(Course(tmp_path), "tiny")
    grade(tiny, jobs=1)
    assert {student: one.grade for student, one in by_student(tiny).items()} == expected
    publish(tiny)
    assert "'Divides by one fewer', which earns 50%" in capsys.readouterr().out
