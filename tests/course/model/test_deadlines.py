import shutil
from datetime import datetime, timedelta

import pytest
from nbgrader.api import Gradebook

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.status import State
from course.store.gradebook import open_gradebook
from course.store.record import ClassRecord, student_statuses
from tests.courses import ROOT, make_course, write
from tests.downloads import entries, set_deadlines, take, work

DUE = "due.tiny = 2027-03-05 17:00:00"
TEN = f"percent_per_day = 10\n{DUE}"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """One student, ana, with 6 points of 6."""
    tiny = make_course(tmp_path_factory.mktemp("graded"))
    write(tiny.course.submitted("ana", "tiny") / "sums.ipynb", work().decode())
    grade(tiny)
    with open_gradebook(tiny.course) as db:
        db.execute(
            "UPDATE grade SET manual_score = 1, needs_manual_grade = 0 WHERE auto_score IS NULL"
        )
    return tiny.course.root


@pytest.fixture
def tiny(graded, tmp_path):
    return Assignment.load(Course(shutil.copytree(graded, tmp_path / "course")), "tiny")


def ana(tiny, settings, stamp=None):
    set_deadlines(tiny, settings)
    if stamp is not None:
        write(tiny.course.submitted("ana", "tiny") / "timestamp.txt", stamp)
    return student_statuses(tiny)[0]


def record(tiny):
    record = ClassRecord(tiny)
    record.sync()
    record.warn_of_mistyped_ids()


def nbgrader(tiny):
    return Gradebook(f"sqlite:///{tiny.course.gradebook}", "regularization")


@pytest.mark.parametrize(
    ("settings", "stamp", "hours", "final"),
    [
        ("", "2027-03-09 17:00:00 UTC", 0, 6),
        (DUE, "2027-03-09 17:00:00 UTC", 96, 6),
        (TEN, "2027-03-05 17:00:00.000000 UTC", 0, 6),
        (TEN, "2027-03-05 17:30:00", 0.5, 5.4),
        (TEN, "2027-03-06 17:00:00 UTC", 24, 5.4),
        (TEN, "\ufeff2027-03-06 18:00:00 UTC\r\n", 25, 4.8),
        (TEN, "2027-03-05 18:00:00 +0100", 0, 6),
        (TEN, "2027-03-05 12:00:00 America/Chicago", 1, 5.4),
        (TEN, "2027-04-04 17:00:00 UTC", 720, 0),
        (f"{TEN}\npercent_at_most = 25", "2027-04-04 17:00:00 UTC", 720, 4.5),
        (f"{TEN}\ngrace_minutes = 30", "2027-03-05 17:30:00 UTC", 0, 6),
        (f"{TEN}\ngrace_minutes = 30", "2027-03-05 18:00:00 UTC", 1, 5.4),
        (f'{TEN}\ntimezone = "America/Chicago"', "2027-03-05 23:00:00 UTC", 0, 6),
        (f'{TEN}\ntimezone = "America/Chicago"', "2027-03-05 18:00:00 CST", 1, 5.4),
        ("due.tiny = 2027-03-05", "2027-03-05 23:59:59 UTC", 0, 6),
        ('due.tiny = "2027-03-05 17:00"', "2027-03-05 18:00:00 UTC", 1, 6),
        ("due.tiny = 2027-03-05 17:00:00+02:00", "2027-03-05 17:00:00 UTC", 2, 6),
        (f"{TEN}\nextensions.tiny.ana = 2", "2027-03-07 18:00:00 UTC", 1, 5.4),
        (f"{TEN}\nextensions.tiny.bo = 2", "2027-03-07 18:00:00 UTC", 49, 4.2),
        (f"{TEN}\nextensions.tiny.ana = 2027-03-07", "2027-03-07 18:00:00 UTC", 0, 6),
        (f'{TEN}\nextensions.tiny.ana = "waived"', "2028-03-07 18:00:00 UTC", 0, 6),
        # The clocks go forward on 14 March: the extension still ends at 17:00.
        (
            f'{TEN}\ntimezone = "America/Chicago"\nextensions.tiny.ana = 10',
            "2027-03-15 18:00:00 CDT",
            1,
            5.4,
        ),
    ],
)
def test_lateness_and_penalty_follow_the_settings_with_no_regrade(
    tiny, settings, stamp, hours, final
):
    one = ana(tiny, settings, stamp)
    assert (one.lateness.seconds / 3600, one.grade) == (hours, final)
    assert one.penalty == pytest.approx(6 - final)


def test_the_settings_as_shipped_take_nothing_off(tiny):
    shipped = (ROOT / "course.toml").read_text().partition("[deadlines]")[2]
    one = ana(tiny, shipped.replace("# regularization", "tiny"), "2028-01-01 00:00:00 UTC")
    assert one.lateness.seconds > 0 and one.grade == 6


def test_a_penalty_never_makes_a_grade_negative(tiny):
    with open_gradebook(tiny.course) as db:
        db.execute("UPDATE grade SET manual_score = 0 WHERE auto_score NOT NULL")
    one = ana(tiny, TEN, "2027-03-10 17:00:00 UTC")
    assert (one.penalty, one.grade) == (1, 0)


@pytest.mark.parametrize(
    "stamp", ["soon", "2027-03-05 17:00:00 Mars/Base", "2027-03-05 17:00:00 a/../..", "\0", None]
)
def test_an_unknown_time_holds_the_grade_back_only_if_a_penalty_depends_on_it(tiny, stamp):
    if stamp is None:
        take(tiny, entries("Canvas", 101, {"a.ipynb": work()}, late=True))
        submitted = tiny.course.root / "submitted"
        shutil.rmtree(submitted / "ana")
        (submitted / "canvas-101").rename(submitted / "ana")
    assert ana(tiny, DUE, stamp).grade == 6
    held = ana(tiny, TEN)
    record(tiny)
    assert (held.state, held.grade) == (State.UNMARKED, None)
    assert ("timestamp.txt cannot be read" if stamp else "marked late by Canvas") in held.reason
    assert ana(tiny, f'{TEN}\nextensions.tiny.ana = "waived"').grade == 6
    assert ana(tiny, TEN, "2027-03-05 18:00:00 UTC").grade == 5.4


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('timezone = "Chicago"', "deadlines.timezone"),
        ('timezone = "America"', "deadlines.timezone"),
        ("percent_per_day = -1", "percent_per_day"),
        ("penalty = 5", "deadlines.penalty"),
        ('due.tiny = "05/03/2027"', "write a date such as"),
        ("due.tiny = 17:00:00", "write a date such as"),
        ("due.tinny = 2027-03-05", "'tinny', which is not in source/"),
        ("extensions.tiny.j.doe = 2", "a number of days"),
        ("extensions.tiny.ana = true", "a number of days"),
    ],
)
def test_a_bad_setting_is_named(tiny, settings, cause):
    with pytest.raises(CourseError, match=cause):
        ana(tiny, settings)


def test_nbgrader_sees_the_same_and_a_removed_setting_is_gone(tiny, capsys):
    ana(tiny, f"{TEN}\nextensions.tiny = {{ana = 1, anna = 1}}", "2027-03-06 18:00:00 UTC")
    record(tiny)
    assert "'anna', but no student has that id" in capsys.readouterr().out
    with nbgrader(tiny) as book:
        submitted = book.find_submission("tiny", "ana")
        assert (submitted.total_seconds_late, submitted.late_submission_penalty) == (3600, 0.6)
        assert submitted.extension == timedelta(days=1)
    assert ana(tiny, TEN).grade == 4.8
    assert ana(tiny, "percent_per_day = 10").grade == 6
    record(tiny)
    with nbgrader(tiny) as book:
        submitted = book.find_submission("tiny", "ana")
        assert (submitted.duedate, submitted.extension, submitted.late_submission_penalty) == (
            None,
            None,
            0,
        )


def test_a_penalty_from_nbgrader_holds_while_course_toml_sets_none(tiny):
    with nbgrader(tiny) as book:
        book.update_or_create_assignment("tiny", duedate="2027-03-01 12:00:00 UTC")
        book.find_submission_notebook("sums", "tiny", "ana").late_submission_penalty = 2
        book.db.commit()
    for settings, final in [("", 4), ("", 4), ("percent_per_day = 10", 5.4), ("", 6), ("", 6)]:
        assert ana(tiny, settings, "2027-03-01 13:00:00 UTC").grade == final
        record(tiny)


def test_a_second_recording_writes_nothing(tiny):
    ana(tiny, f"{TEN}\nextensions.tiny.ana = 1", "2027-03-09 18:00:00 UTC")
    record(tiny)
    before = tiny.course.gradebook.read_bytes()
    record(tiny)
    assert tiny.course.gradebook.read_bytes() == before


def test_what_was_set_through_nbgrader_holds_until_replaced_aloud(tiny, capsys):
    with nbgrader(tiny) as book:
        book.update_or_create_assignment("tiny", duedate="2027-03-01 12:00:00 UTC")
        book.grant_extension("tiny", "ana", days=2)
    for _ in range(2):
        assert ana(tiny, "percent_per_day = 10", "2027-03-03 13:00:00 UTC").lateness.seconds == 3600
        record(tiny)
    assert capsys.readouterr().out == ""
    ana(tiny, TEN)
    record(tiny)
    assert "2027-03-01 12:00:00 UTC, was set through nbgrader" in capsys.readouterr().out
    with nbgrader(tiny) as book:
        assert book.find_submission("tiny", "ana").duedate == datetime(2027, 3, 7, 17)
