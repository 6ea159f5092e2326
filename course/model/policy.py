"""Reads and checks the `[deadlines]` section of `course.toml`, which `deadlines.py` applies."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, Course

WAIVED: Literal["waived"] = "waived"
MOST_EXTENSION_DAYS = 10_000
END_OF_DAY = time(23, 59, 59)


def _as_moment(value: object) -> datetime:
    """Reads a date with a time, or a date alone as the end of that day. Raises ValueError."""
    if isinstance(value, str):
        is_date_alone = len(value) <= len("2027-03-05")
        with suppress(ValueError):  # it then stays a string, which is refused below
            value = date.fromisoformat(value) if is_date_alone else datetime.fromisoformat(value)
    if not isinstance(value, date) or not 1970 < value.year < 9000:
        raise ValueError("write a date such as 2027-03-05 or 2027-03-05 17:00:00")
    if isinstance(value, datetime):
        return value
    return datetime.combine(value, END_OF_DAY)


def as_extension(value: Any) -> "Extension":
    """Reads a number of days, a new due date or "waived". Raises ValueError for anything else."""
    is_number = type(value) in (int, float)  # `isinstance` would let True pass as one day
    if is_number and 0 <= value < MOST_EXTENSION_DAYS:
        return timedelta(days=value)
    if value == WAIVED:
        return WAIVED
    try:
        return _as_moment(value)
    except ValueError:
        raise ValueError(f'write a number of days, a new due date or "{WAIVED}"') from None


def _as_zone(name: object) -> ZoneInfo:
    """Returns the time zone of this name. Raises ValueError if there is none."""
    try:
        return ZoneInfo(str(name))
    except (KeyError, ValueError, OSError):
        raise ValueError('write the name of a time zone, such as "America/Chicago"') from None


Moment = Annotated[datetime, BeforeValidator(_as_moment)]
Extension = Annotated[timedelta | datetime | Literal["waived"], BeforeValidator(as_extension)]


class DeadlinePolicy(BaseModel):
    """Holds the `[deadlines]` section. The comments in `course.toml` explain each setting."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    timezone: Annotated[ZoneInfo, BeforeValidator(_as_zone)] = ZoneInfo("UTC")
    grace_minutes: float = Field(0, ge=0)
    percent_per_day: float = Field(0, ge=0, le=100)
    percent_at_most: float = Field(100, ge=0, le=100)
    attempt: Literal["latest", "best"] = "latest"
    due: dict[str, Moment] = {}  # by assignment
    extensions: dict[str, dict[str, Extension]] = {}  # by assignment, and then by student

    @classmethod
    def load(cls, course: Course) -> "DeadlinePolicy":
        """Reads the section. Raises CourseError for a bad setting or an unknown assignment."""
        policy = course.settings("deadlines", cls)
        named = policy.due.keys() | policy.extensions.keys()
        unknown = sorted(named.difference(course.assignments()))
        if unknown:
            raise CourseError(
                f"{SETTINGS_FILE}: [deadlines] names '{unknown[0]}', which is not in source/."
            )
        return policy

    def local(self, moment: datetime) -> datetime:
        """Returns the moment as the course's clocks show it, with no zone."""
        return self.zoned(moment).astimezone(self.timezone).replace(tzinfo=None)

    def zoned(self, moment: datetime) -> datetime:
        """Returns the moment with the course's time zone attached, unless it has a zone already."""
        return moment if moment.tzinfo else moment.replace(tzinfo=self.timezone)
