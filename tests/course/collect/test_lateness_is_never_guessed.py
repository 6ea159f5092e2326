"""Work whose late penalty cannot be known has no grade."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from tests.courses import by_student, make_course, tiny_cells, write
from tests.downloads import command, entries, set_deadlines, take, work

CELLS = [cell for cell in tiny_cells() if cell["id"] != "why"]  # 5 points, and nothing to mark
FILES = {"a.ipynb": work(CELLS)}
NOW = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
DAY = timedelta(days=1)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Collected just now: two with no time, Canvas's one on time and one late, and one timed."""
    tiny = make_course(tmp_path_factory.mktemp("late") / "course", CELLS)
    take(tiny, {"ana/a.ipynb": work(CELLS), "bo/a.ipynb": work(CELLS)})
    take(tiny, entries("Canvas", 101, FILES), entries("Canvas", 102, FILES, late=True))
    take(tiny, entries("Blackboard", 104, FILES, NOW - DAY / 2))
    grade(tiny)
    return tiny.course.root


@pytest.fixture
def tiny(graded, tmp_path):
    return Assignment.load(Course(shutil.copytree(graded, tmp_path / "course")), "tiny")


def grades(tiny, policy=None):
    """Of ana, bo, Canvas's two and the timed student."""
    if policy is not None:
        set_deadlines(tiny, policy)
    return [status.grade for status in by_student(tiny).values()]


def due(days_ago):
    return f"percent_per_day = 20\ndue.tiny = {NOW - days_ago * DAY}\n"


def test_work_with_no_time_is_held_only_if_it_could_have_cost_points(tiny):
    assert grades(tiny, f"due.tiny = {NOW - DAY}") == [5, 5, 5, 5, 5]
    assert grades(tiny, due(-1)) == [5, 5, 5, None, 5]
    assert grades(tiny, due(1)) == [None, None, 5, None, 4]
    assert grades(tiny, due(1) + "extensions.tiny.bo = 2") == [None, 5, 5, None, 4]
    assert grades(tiny, due(1) + "grace_minutes = 2000") == [5, 5, 5, None, 5]


def test_one_command_settles_the_work_that_is_there_and_no_later_work(tiny):
    set_deadlines(tiny, due(1))
    said = command(tiny, "status", "tiny")
    assert "  ana, bo, not yet marked" in said and "`course deadlines tiny --on-time`" in said
    write(tiny.course.root / "late.csv", f"student,submitted\nbo,{NOW - DAY / 2}")
    assert "as on time: 1." in command(tiny, "deadlines", "tiny", "late.csv", "--on-time")
    assert grades(tiny) == [5, 4, 5, None, 4]
    assert take(tiny, {"ana/a.ipynb": work(CELLS)}).held == {}
    outcome = take(tiny, {"ana/a.ipynb": work(CELLS, mean="mean = None")})
    assert list(outcome.held.values()) == [["ana"]]
    with pytest.raises(CourseError, match="or --on-time"):
        command(tiny, "deadlines", "tiny")


def test_work_marked_late_is_held_while_there_is_no_due_date(tiny):
    assert grades(tiny, "percent_per_day = 20") == [5, 5, 5, None, 5]
    assert "no due date is set" in by_student(tiny)["canvas-102"].reason
    assert grades(tiny, 'percent_per_day = 20\nextensions.tiny.canvas-102 = "waived"')[3] == 5


def test_last_terms_date_costs_nobody_their_grade(tiny):
    assert grades(tiny, due(180)) == [None, None, 5, None, None]
    assert f"deadline on {NOW - 180 * DAY:%Y-%m-%d}" in by_student(tiny)["ana"].reason
    assert (
        "may be last term's" in take(tiny, entries("Blackboard", 105, FILES, NOW)).held.popitem()[0]
    )
    assert "may be last term's" in by_student(tiny)["mwu"].reason
    set_deadlines(tiny, due(180) + "extensions.tiny.mwu = 0")
    assert by_student(tiny)["mwu"].grade == 0


def test_a_student_who_is_weeks_later_than_a_classmate_is_penalised(tiny):
    set_deadlines(tiny, due(30))
    take(tiny, entries("Blackboard", 105, FILES, NOW - 31 * DAY))
    assert by_student(tiny)["mwu"].grade == 0
