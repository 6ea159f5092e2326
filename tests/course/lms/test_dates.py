"""A time is read as an LMS spells it, or else refused."""

from datetime import datetime

import pytest

from course.lms.dates import read_clock
from course.model.errors import CourseError


@pytest.mark.parametrize(
    ("text", "hour", "minute"),
    [
        ("Mar 5, 2027 120 AM", 1, 20),
        ("Mar 5, 2027 1201 AM", 0, 1),
        ("Mar 5, 2027 1022\u202fPM", 22, 22),
        ("5 March 2027 1320", 13, 20),
        ("Mar 5, 2027 120 p. m.", 13, 20),
        ("05.03.2027 13:20", 13, 20),
        ("2027/03/05 13:20:00", 13, 20),
        ("Friday, 5 March 2027, 4:22 PM", 16, 22),
    ],
)
def test_times(text, hour, minute):
    assert read_clock(text) == datetime(2027, 3, 5, hour, minute)


@pytest.mark.parametrize(
    "text",
    [
        "05/03/2027 1320",
        "5 mars 2027 1320",
        "March 5, 2027",
        "March 2027 13:20",
        "Mar 5, 2027 1:20 EM",
    ]
    + ["2027-03-05 13:20 CST", "13:20", "46451", "2027-02-30 13:20"],
)
def test_an_uncertain_time_is_refused(text):
    with pytest.raises(CourseError, match="cannot be read for certain|in two ways"):
        read_clock(text)
