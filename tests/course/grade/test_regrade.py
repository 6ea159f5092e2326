"""What is graded again, and what becomes of TAs' marks."""

import shutil

import pytest
from nbgrader.api import Gradebook

from course.cli.release import publish
from course.feedback.write import write_feedback
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.status import State
from tests.classroom import in_formgrader
from tests.courses import (
    RIGHT,
    automatic,
    by_student,
    graded,
    hand_in,
    make_course,
    run,
    set_limits,
    tiny_cells,
    write,
)

IN_GRADER = ["self-check"]  # a test with this tag runs in the grader's own process
ODD = "def square(x):\n    return x * x if x else 1"


def gradebook(assignment):
    return Gradebook(f"sqlite:///{assignment.course.gradebook}")


def give(assignment, student, name, score):
    """As the formgrader does."""
    with gradebook(assignment) as book:
        row = book.find_grade(name, "sums", "tiny", student)
        row.manual_score, row.needs_manual_grade = score, False
        book.db.commit()


def edited(assignment, change):
    cells = tiny_cells()
    change(cells)
    return make_course(assignment.course.root, cells)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    assignment = make_course(tmp_path_factory.mktemp("course"))
    hand_in(assignment, "right", RIGHT)
    for student in ("odd", "overridden"):
        hand_in(assignment, student, RIGHT | {"square": ODD})
    grade(assignment, jobs=1)
    for student in ("right", "odd", "overridden"):
        give(assignment, student, "why", 0.5)
    give(assignment, "overridden", "test-square", 1)
    return assignment


@pytest.fixture
def tiny(marked, tmp_path):
    shutil.copytree(marked.course.root, tmp_path / "course")
    return Assignment.load(Course(tmp_path / "course"), "tiny")


def grades(assignment):
    return {student: status.grade for student, status in by_student(assignment).items()}


@pytest.mark.slow
def test_nbgraders_own_api_reads_the_same_scores(tiny):
    with gradebook(tiny) as book:
        submissions = book.assignment_submissions("tiny")
        assert {s.student.id: s.score for s in submissions} == grades(tiny)
        assert book.find_assignment("tiny").max_score == 6
    assert grades(tiny) == {"right": 5.5, "odd": 5.5, "overridden": 4.5}
    assert run(tiny.course.root, "nbgrader", "db", "student", "list").stdout.count("None") > 2


def test_new_file_times_prose_and_unused_helpers_change_nothing(tiny):
    hand_in(tiny, "right", RIGHT)
    write(tiny.course.root / "helpers/unused.py", "x = 1")
    assert grade(edited(tiny, lambda cells: cells[0].update(source="# New"))).graded == []


def test_a_change_in_a_module_that_the_tests_import_is_a_change(tiny):
    tiny = edited(tiny, lambda cells: cells.append(graded("t", 0, "from helpers import a")))
    write(tiny.course.root / "helpers/__init__.py", "")
    write(tiny.course.root / "helpers/a.py", "from helpers.b import limit")
    write(tiny.course.root / "helpers/b.py", "limit = 1")
    grade(tiny, jobs=1)
    assert not any(status.outdated for status in by_student(tiny).values())
    write(tiny.course.root / "helpers/b.py", "limit = 2")
    assert all(status.outdated for status in by_student(tiny).values())


def test_only_a_changed_written_answer_goes_back_to_the_ta(tiny):
    hand_in(tiny, "right", RIGHT | {"why": "Something else."})
    hand_in(tiny, "odd", RIGHT)
    assert grades(tiny)["right"] is None
    assert sorted(grade(tiny).graded) == ["odd", "right"]
    assert grades(tiny) == {"right": None, "odd": 5.5, "overridden": 4.5}
    status = by_student(tiny)["right"]
    assert status.assessment.scores["sums", "why"].manual == 0.5
    assert "the answer changed" in status.concerns[0]


@pytest.mark.slow
def test_a_fixed_and_an_added_test_are_one_command(tiny):
    def change(cells):
        cells[4] = graded("test-square", 2, "assert square(0) == 0")
        cells.append(graded("test-new", 1, "assert mean([2]) == 2"))

    tiny = edited(tiny, change)
    said = " ".join(run(tiny.course.root, "course", "grade", "tiny").stdout.split())
    assert "odd 5 4 overridden 5 4 right 5 6" in said
    assert "the automatic score moved from 2 to 0 after a TA gave 1" in said
    assert grades(tiny) == {"right": 6.5, "odd": 4.5, "overridden": None}
    grade(tiny, ["overridden"], force=True)
    assert by_student(tiny)["overridden"].assessment.flagged == {"sums"}
    with gradebook(tiny) as book:
        book.find_submission_notebook("sums", "tiny", "overridden").flagged = False
        book.db.commit()
    grade(tiny, ["overridden"], force=True)
    assert grades(tiny)["overridden"] == 5.5


def test_a_broken_test_stops_the_run_and_moves_no_score(tiny):
    broken = edited(tiny, lambda cells: cells.__setitem__(4, graded("test-square", 2, "oops")))
    with pytest.raises(CourseError, match="cell 'test-square': the model answer"):
        grade(broken, jobs=1)
    assert grades(make_course(tiny.course.root)) == {"right": 5.5, "odd": 5.5, "overridden": 4.5}


def test_a_fault_of_the_grader_is_no_zero_and_stops_nobody_else(tiny):
    fatal = "import os\nif square(0) == 1:\n    os._exit(1)"
    tiny = edited(tiny, lambda cells: cells.append(graded("t", 0, fatal, tags=IN_GRADER)))
    assert sorted(grade(tiny, ["odd", "right"], jobs=1).faults) == ["odd"]
    odd, right = by_student(tiny)["odd"], by_student(tiny)["right"]
    assert (odd.state, odd.grade, right.grade) == (State.FAULT, None, 5.5)
    assert [in_formgrader(tiny, "odd", cell) for cell in ("test-square", "test-mean")] == [2, 3]


@pytest.mark.slow
def test_a_test_that_never_ends_on_one_answer_stops_nobody_else(tiny):
    inside_a_library = "import itertools\nif square(0): sum(itertools.repeat(0))"
    endless = graded("t", 0, inside_a_library, tags=IN_GRADER)
    tiny = edited(tiny, lambda cells: cells.append(endless))
    set_limits(tiny, seconds=0.2)
    assert grade(tiny, ["odd", "right"], jobs=1).faults == ["odd"]
    assert "never ends" in by_student(tiny)["odd"].reason and grades(tiny)["right"] == 5.5


@pytest.mark.slow
def test_a_regrade_rewrites_the_reports_that_it_outdates(tiny):
    write_feedback(tiny)
    reports = {s: tiny.course.feedback(s, "tiny") / "report.html" for s in ("odd", "right")}
    untouched = reports["right"].stat().st_mtime_ns
    hand_in(tiny, "odd", RIGHT | {"square": "def square(side):\n    return side**2"})
    grade(tiny)  # as if killed before it came to the reports
    run(tiny.course.root, "course", "grade", "tiny")
    assert ">side<" in reports["odd"].read_text("utf-8")
    assert reports["right"].stat().st_mtime_ns == untouched


def test_a_lost_gradebook_is_filled_again(tiny):
    tiny.course.gradebook.unlink()
    grade(tiny, ["right"])
    assert automatic(by_student(tiny)["right"]) == {"test-square": 2, "test-mean": 3}


def test_a_marked_cell_is_not_removed_by_accident(tiny):
    shorter = edited(tiny, lambda cells: cells.pop(6))
    with pytest.raises(CourseError, match="TAs have marked cell 'why'"):
        grade(shorter)
    restored = make_course(tiny.course.root)
    grade(restored)
    assert grades(restored)["right"] == 5.5 and in_formgrader(tiny, "right") == 0.5
    publish(edited(tiny, lambda cells: cells.pop(6)), drop_marks=True)
    with gradebook(tiny) as book:
        assert book.find_submission("tiny", "right").score == 5


def test_a_mark_out_of_other_points_goes_back_to_the_ta(tiny):
    dearer = edited(tiny, lambda cells: cells[6]["metadata"]["nbgrader"].update(points=4))
    grade(dearer, ["right"])
    status = by_student(dearer)["right"]
    assert status.grade is None and "marked out of 1, and is now worth 4" in status.reason


def test_reading_only_the_regraded_again_shows_what_reading_everyone_does(tiny):
    hand_in(tiny, "odd", RIGHT | {"square": "def square(x):\n    return x"})
    outcome = grade(tiny, jobs=1)
    assert outcome.graded == ["odd"] and outcome.statuses == [*by_student(tiny).values()]
    assert outcome.moved == {"odd": (5, 3)}
