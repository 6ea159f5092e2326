"""Times and extensions from a CSV file."""

import tomllib
from datetime import datetime, timedelta

import pytest

from course.collect.dates import import_dates
from course.model.errors import CourseError
from tests.courses import ROOT, by_student, write
from tests.downloads import FRIDAY, command, entries, set_deadlines, take, work

POLICY = 'percent_per_day = 20\ntimezone = "America/Chicago"\ndue.tiny = 2027-03-05 17:00:00'


@pytest.fixture
def late(tiny):
    """Canvas marks two students late, and has a third with the name of one of them."""
    set_deadlines(tiny, POLICY)
    download = (entries("Canvas", n, {"a.ipynb": work()}, late=True) for n in (101, 103))
    take(tiny, *download, roster=ROOT / "tests/course/lms/samples/canvas.csv")
    return tiny


def read(tiny, text):
    return import_dates(tiny, write(tiny.course.root / "dates.csv", text))


def hours(tiny):
    everyone = by_student(tiny)
    return [everyone[f"canvas-{number}"].lateness.seconds / 3600 for number in (101, 103)]


@pytest.mark.parametrize(
    "text",
    [
        "student,submitted\ncanvas-101,2027-03-05 18:00\ncanvas-103,2027-03-13 17:00",
        "user_id,ID,submitted_at\n103,101,2027-03-06T00:00:00Z\n101,103,2027-03-13T17:00-06:00",
        "\ufeffLate work;\n;\nID;Time\n0101;05.03.2027 18:00\n;\n103.0;13.03.2027 17:00\n",
        "Student\tSubmitted\n101\t3/5/27 6:00 PM\nO'Neil, Jose\t3/13/27 5:00 PM",
        "student, time\n101, 05/03/2027 18:00 CST\n103, 13/03/2027 17:00\n104, ",
    ],
)
def test_times_as_people_save_them(late, text):
    assert (read(late, text).times, hours(late)) == (2, [1, 192])
    assert not any(status.lateness.undecided for status in by_student(late).values())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("101,03/05/2027 18:00,", "row 3: .* two ways"),
        ("101,2027-03-05,", "no time of day"),
        ("101,5 mars 2027 18:00,", "cannot be read"),
        ("101,,soon", "number of days"),
        ("101,,-1", "number of days"),
        ("101,,1.500", "number of days"),
        ("103,2027-03-05 19:00,", "second, different value"),
        ("101,Mar 5, 2027 18:00,1", "more cells"),
    ],
)
def test_a_doubtful_value_is_named_and_nothing_changes(late, text, cause):
    settings = (late.course.root / "course.toml").read_text()
    with pytest.raises(CourseError, match=cause):
        read(late, f"student,submitted,extension\n103,2027-03-05 18:00,2\n{text}")
    assert (late.course.root / "course.toml").read_text() == settings
    assert by_student(late)["canvas-103"].lateness.undecided


def test_rows_that_fit_nobody_or_two_are_listed(late):
    rows = "".join(f"\n{who},2027-03-05 18:00" for who in ("101", "999", "Ana Lima", "104"))
    write(late.course.root / "dates.csv", f"student,submitted{rows}")
    said = command(late, "deadlines", "tiny", "dates.csv")
    for part in ("Times set: 1.", "No student is known", "canvas-101 or canvas-102", "nothing in"):
        assert part in said
    for text, cause in [("student,days\n999,1", "No row of"), ("a,b\n1,2", "no row of headings")]:
        with pytest.raises(CourseError, match=cause):
            read(late, text)


def test_an_old_file_does_not_backdate_a_new_attempt(late):
    old = "student,submitted\n101,2027-03-05 18:00"
    read(late, old)
    newer = {"a.ipynb": work(why="Later.")}
    take(late, entries("Canvas", 101, newer, FRIDAY + timedelta(days=3), late=True))
    assert "out of date" in read(late, old).remarks[0][1]
    assert by_student(late)["canvas-101"].lateness.undecided
    read(late, "student,collected attempt,submitted\n101,2,2027-03-08 17:00")
    assert hours(late)[0] == 72


@pytest.mark.parametrize(
    "settings",
    [
        None,
        "",
        "[deadlines]\n# Kept.\nextensions.tiny.bo = 1\nextensions.tiny.canvas-101 = 1\n[site]\n",
        "[deadlines]\nextensions.tiny = {bo = 1}\n",
        "[deadlines.extensions]\ntiny.bo = 1\n[grading]\n[deadlines.due]\ntiny = 2027-03-05\n",
        "[deadlines.extensions.tiny]\nbo = 1 # Kept.\n",
    ],
)
def test_extensions_go_into_course_toml_and_the_rest_of_it_stays(late, settings):
    settings = (ROOT / "course.toml").read_text() if settings is None else settings
    path = write(late.course.root / "course.toml", settings)
    read(late, "student;extension\n101;1,5 days\n102;Waived\n103;12 March 2027")
    assert tomllib.loads(path.read_text())["deadlines"]["extensions"]["tiny"] == {
        "canvas-101": 1.5,
        "canvas-102": "waived",
        "canvas-103": datetime(2027, 3, 12, 23, 59, 59),
    } | ({"bo": 1} if "bo = 1" in settings else {})
    assert all(line in path.read_text() for line in settings.splitlines() if "#" in line)


@pytest.mark.parametrize(
    ("typed", "given", "is_replaced"),
    [
        ("2", "1", False),
        ("2", "2027-03-06", False),
        ("2027-03-08", "2", False),
        ('"waived"', "30", False),
        ("2", "2", True),
        ("2", "2027-03-08", True),
        ("2027-03-06", "2", True),
        ("2", "waived", True),
    ],
)
def test_a_file_does_not_shorten_an_extension(late, typed, given, is_replaced):
    set_deadlines(late, f"{POLICY}\nextensions.tiny.canvas-101 = {typed}\n")
    summary = read(late, f"student,extension\n101,{given}\n103,1")
    assert summary.extensions == 1 + is_replaced
    assert [student for student, _ in summary.remarks] == ([] if is_replaced else ["canvas-101"])
    if not is_replaced:
        assert f"canvas-101 = {typed}\n" in (late.course.root / "course.toml").read_text()
