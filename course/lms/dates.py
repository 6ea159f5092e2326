"""Reads dates and times as an LMS or a spreadsheet spells them.

A time decides whether work is late, so one that could be read in two ways is refused.
"""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

from dateutil import parser

from course.model.errors import CourseError

ENGLISH_WORDS = parser.parserinfo()
LONGEST_TIME = 80  # characters
LAST_MONTH = 12
END_OF_DAY = time(23, 59, 59)
FORMAT_ADVICE = "Write it like 2027-03-05 17:00."
# A date such as 05/03/2027 or 5.3.27, in which either of the first two numbers may be the day.
NUMERIC_DATE = re.compile(
    r"(?<![\d/.-])(?P<first>\d\d?)(?P<separator>[/.-])(?P<second>\d\d?)"
    r"(?P=separator)(\d{4}|\d\d)\b"
)
# The parser takes whatever a text leaves out from a default. These two differ in year, month, day
# and hour, so a text gives the same result with both only if it has all of those.
FIRST_DEFAULT = datetime(2000, 1, 1, 0, 0)
SECOND_DEFAULT = datetime(2004, 3, 3, 1, 0)


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """Tells whether these dates are like 25/03/2027, and not like 03/25/2027.

    Returns None if none of them shows it, or if they disagree.
    """
    day_first_findings = set()
    for text in texts:
        date = NUMERIC_DATE.search(text)
        if not date:
            continue
        if int(date["first"]) > LAST_MONTH:
            day_first_findings.add(True)
        elif int(date["second"]) > LAST_MONTH:
            day_first_findings.add(False)
    if len(day_first_findings) == 1:
        return day_first_findings.pop()
    return None


def read_clock(
    text: str,
    zone: ZoneInfo | None = None,
    day_first: bool | None = None,
    whole_day: bool = False,
) -> datetime:
    """Returns the date and time in `text`, with a time zone only if the text names one.

    A month's name must be English, and an abbreviation such as CST must be that of `zone`.
    `day_first` settles 05/03/2027. With `whole_day`, a date alone means the end of that day.
    Raises CourseError, with the cause, for anything else.
    """
    if len(text) > LONGEST_TIME:
        raise _unreadable_time(text)
    spelled = _respell_for_parser(text)
    zone_name = ""
    if re.search(r" [A-Z]{3,5}$", spelled):
        spelled, zone_name = spelled.rsplit(" ", 1)
    words = re.findall(r"[^\W\d_]+", spelled)
    if not all(_is_english_date_word(word) for word in words):
        raise _unreadable_time(text)

    day_first = _decide_day_first(text, spelled, day_first)
    try:
        moment = parser.parse(spelled, default=FIRST_DEFAULT, dayfirst=day_first)
        with_other_default = parser.parse(spelled, default=SECOND_DEFAULT, dayfirst=day_first)
    except (ValueError, OverflowError):
        raise _unreadable_time(text) from None
    has_whole_date = moment.date() == with_other_default.date()
    if not has_whole_date or not 1970 < moment.year < 9000:
        raise _unreadable_time(text)
    has_time_of_day = moment == with_other_default
    if not has_time_of_day:
        if not whole_day:
            raise CourseError(f"'{text}' cannot be read for certain: it has no time of day.")
        moment = datetime.combine(moment, END_OF_DAY)

    if zone_name in ("UTC", "GMT"):
        return moment.replace(tzinfo=UTC)
    if zone_name and zone_name != moment.replace(tzinfo=zone).tzname():
        raise _unreadable_time(text)
    if moment.tzinfo:
        return moment.astimezone(UTC)
    return moment


def _respell_for_parser(text: str) -> str:
    """Rewrites the spellings of a time that the parser does not know."""
    words = unicodedata.normalize("NFKC", text).split()
    spelled = " ".join(words)
    # "p. m." becomes "pm".
    spelled = re.sub(r"(?i)(?<![a-z])([ap])\.? ?m\b\.?", r"\1m", spelled)
    # A file's name cannot have a colon, so it has "Mar 5, 2027 120 PM" for 1:20 PM.
    return re.sub(r"(?<=\d{4} )(\d\d?)[_.]?(\d\d)(?=( ?[APap]m)?$)", r"\1:\2", spelled)


def _decide_day_first(text: str, spelled: str, day_first: bool | None) -> bool:
    """Tells whether `spelled` has a numeric date that begins with the day.

    Raises CourseError, which quotes the original `text`, if that cannot be told.
    """
    date = NUMERIC_DATE.search(spelled)
    if not date:
        return False
    if day_first is not None:
        return day_first
    first = int(date["first"])
    second = int(date["second"])
    # Those who write a date with full stops put the day first.
    if date["separator"] == "." or first > LAST_MONTH:
        return True
    if first == second or second > LAST_MONTH:
        return False
    raise CourseError(f"The date in '{text}' can be read in two ways. {FORMAT_ADVICE}")


def _is_english_date_word(word: str) -> bool:
    """Tells whether the word is one that an English date or time can have.

    The parser would take some other words for a time zone, and so drop a translated PM.
    """
    is_filler = ENGLISH_WORDS.jump(word)  # such as "at", or the "th" of "5th"
    if is_filler or word == "Z":
        return True
    meanings = [ENGLISH_WORDS.month(word), ENGLISH_WORDS.weekday(word), ENGLISH_WORDS.ampm(word)]
    return any(meaning is not None for meaning in meanings)


def _unreadable_time(text: str) -> CourseError:
    """Returns the error that refuses this text as a time."""
    return CourseError(f"The time '{text}' cannot be read for certain. {FORMAT_ADVICE}")
