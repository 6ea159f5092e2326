"""Dates and times as an LMS or a spreadsheet spells them. A doubtful one is never guessed."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

from dateutil import parser

from course.model.errors import CourseError

ENGLISH = parser.parserinfo()
LONGEST = 80  # characters
NUMERIC = re.compile(r"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)\b")
# Two defaults that share no part, to find out which parts a text leaves out.
DEFAULTS = datetime(2000, 1, 1, 0, 0), datetime(2004, 3, 3, 1, 0)


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """Whether a column's dates are like 25/03/2027. None if they do not show it, or disagree."""
    signs = set()
    for text in texts:
        date = NUMERIC.search(text)
        if date and max(int(date[1]), int(date[3])) > 12:
            signs.add(int(date[1]) > 12)
    return signs.pop() if len(signs) == 1 else None


def read_clock(
    text: str,
    zone: ZoneInfo | None = None,
    day_first: bool | None = None,
    whole_day: bool = False,
) -> datetime:
    """The moment in `text`, which has a time zone only if the text names one.

    A month's name must be English, and an abbreviation such as CST must be that of `zone`.
    `day_first` settles 05/03/2027. With `whole_day`, a date alone means the end of that day.
    Raises CourseError, with the cause, for anything else.
    """
    spelled = " ".join(unicodedata.normalize("NFKC", text[:LONGEST]).split())
    spelled = re.sub(r"(?i)(?<![a-z])([ap])\.? ?m\b\.?", r"\1m", spelled)
    # In a file's name there is no colon: "Mar 5, 2027 120 PM".
    spelled = re.sub(r"(?<=\d{4} )(\d\d?)[_.]?(\d\d)(?=( ?[APap]m)?$)", r"\1:\2", spelled)
    zone_name = ""
    if re.search(r" [A-Z]{3,5}$", spelled):
        spelled, zone_name = spelled.rsplit(" ", 1)
    example = "Write it like 2027-03-05 17:00"
    unreadable = CourseError(f"The time '{text}' cannot be read for certain. {example}.")
    if len(text) > LONGEST or not all(map(_is_english, re.findall(r"[^\W\d_]+", spelled))):
        raise unreadable
    numeric = NUMERIC.search(spelled)
    if numeric and day_first is None:
        first, second = int(numeric[1]), int(numeric[3])
        day_first = numeric[2] == "." or first > 12
        if not day_first and first != second and second <= 12:
            raise CourseError(f"The date in '{text}' can be read in two ways. {example}.")
    day_first = bool(numeric and day_first)
    try:
        one, other = (parser.parse(spelled, default=d, dayfirst=day_first) for d in DEFAULTS)
    except (ValueError, OverflowError):
        raise unreadable from None
    if one.date() != other.date() or not 1970 < one.year < 9000:
        raise unreadable
    if one != other:
        if not whole_day:
            raise CourseError(f"'{text}' cannot be read for certain: it has no time of day.")
        one = datetime.combine(one, time(23, 59, 59))
    if zone_name in ("UTC", "GMT"):
        return one.replace(tzinfo=UTC)
    if zone_name and zone_name != one.replace(tzinfo=zone).tzname():
        raise unreadable
    return one.astimezone(UTC) if one.tzinfo else one


def _is_english(word: str) -> bool:
    """The parser would take some other words for a time zone, and so drop a translated PM."""
    known = ENGLISH.month(word), ENGLISH.weekday(word), ENGLISH.ampm(word)
    return ENGLISH.jump(word) or word == "Z" or any(part is not None for part in known)
