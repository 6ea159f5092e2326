"""A student's status follows from all their attempts, also from those graded under older tests."""

from course.grade.batch import grade
from tests.classroom import open_answer
from tests.courses import by_student, graded, make_course, tiny_cells
from tests.downloads import take, work


def test_a_test_that_is_newer_than_an_earlier_attempt_can_be_overridden(tmp_path):
    root = tmp_path / "course"
    tiny = make_course(root)
    take(tiny, {"ana/a.ipynb": work()})
    grade(tiny)

    cells = tiny_cells()
    cells.insert(5, graded("test-zero", 1, "assert square(0) == 0"))
    tiny = make_course(root, cells)
    take(tiny, {"ana/a.ipynb": work(cells, why="The signs cancel.")})
    grade(tiny)
    open_answer(tiny, "ana", "why")(1)
    open_answer(tiny, "ana", "test-zero")(0.5)

    status = by_student(tiny)["ana"]
    assert len(status.versions) == 2
    assert (status.grade, status.concerns) == (6.5, [])
