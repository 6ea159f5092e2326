"""Tells whether the LMS has work from a student that has not been collected.

`upload.py` sends no grade for such a student, since it would be for the wrong work. The sign is the
time of the student's last change, which Moodle's gradebook file gives.
"""

from datetime import datetime

from course.lms.dates import read_clock
from course.model.attempts import Attempt, clock_in
from course.model.errors import CourseError
from course.model.policy import DeadlinePolicy


def lms_has_newer_work(
    lms_time: str, attempts: list[Attempt], policy: DeadlinePolicy, present: datetime
) -> bool:
    """Tells whether the LMS's words for a student's last change name a time after all `attempts`.

    An attempt's `listed_time` is the time that the LMS gave when it was last collected.
    """
    # An attempt with `time_of` is a repair that staff made to another one.
    collected = [attempt for attempt in attempts if not attempt.time_of]
    if not collected:
        return True
    try:
        changed_at = policy.zoned(read_clock(lms_time))
    except CourseError:
        return _differs_from_unreadable_times(lms_time, collected)

    listed_times = []
    first_seen_times = []  # of the attempts that have no time that can be read
    for attempt in collected:
        clock = clock_in(attempt.listed_time)
        if clock:
            listed_times.append(policy.zoned(clock))
        else:
            first_seen_times.append(attempt.first_seen)
    if any(time >= changed_at for time in listed_times):
        return False
    # Work with no time came before we first saw it. That tells nothing if we do not know when that
    # was, or if the LMS's time is still to come, and so is from a wrong clock.
    if changed_at > present or None in first_seen_times:
        return bool(listed_times)
    return all(time < changed_at for time in first_seen_times if time)


def _differs_from_unreadable_times(lms_time: str, attempts: list[Attempt]) -> bool:
    """Tells whether some attempts have a time that cannot be read, and none has these same words.

    Such words, as in a date in another language, can be compared only with other words.
    """
    unreadable_times = set()
    for attempt in attempts:
        if attempt.listed_time and clock_in(attempt.listed_time) is None:
            unreadable_times.add(attempt.listed_time)
    return bool(unreadable_times) and lms_time not in unreadable_times
