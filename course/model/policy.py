"""The `[deadlines]` section of `course.toml`."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, Course

WAIVED: Literal["waived"] = "waived"
MOST_DAYS = 10_000  # of an extension


def _as_moment(value: object) -> datetime:
    """A date alone means the end of that day."""
    if isinstance(value, str):
        kind = date if len(value) <= len("2027-03-05") else datetime
        with suppress(ValueError):
            value = kind.fromisoformat(value)
    if not isinstance(value, date) or not 1970 < value.year < 9000:
        raise ValueError("write a date such as 2027-03-05 or 2027-03-05 17:00:00")
    return value if isinstance(value, datetime) else datetime.combine(value, time(23, 59, 59))


def as_extension(value: Any) -> "Extension":
    """Reads an extension as the settings give it. Raises ValueError for anything else."""
    if type(value) in (int, float) and 0 <= value < MOST_DAYS:
        return timedelta(days=value)
    try:
        return WAIVED if value == WAIVED else _as_moment(value)
    except ValueError:
        raise ValueError(f'write a number of days, a new due date or "{WAIVED}"') from None


def _as_zone(name: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(name))
    except (KeyError, ValueError, OSError):
        raise ValueError('write the name of a time zone, such as "America/Chicago"') from None


Moment = Annotated[datetime, BeforeValidator(_as_moment)]
Extension = Annotated[timedelta | datetime | Literal["waived"], BeforeValidator(as_extension)]


class DeadlinePolicy(BaseModel):
    """The `[deadlines]` section; `course.toml` explains each setting."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    timezone: Annotated[ZoneInfo, BeforeValidator(_as_zone)] = ZoneInfo("UTC")
    grace_minutes: float = Field(0, ge=0)
    percent_per_day: float = Field(0, ge=0, le=100)
    percent_at_most: float = Field(100, ge=0, le=100)
    attempt: Literal["latest", "best"] = "latest"
    due: dict[str, Moment] = {}
    extensions: dict[str, dict[str, Extension]] = {}

    @classmethod
    def load(cls, course: Course) -> "DeadlinePolicy":
        """The course's policy. Raises CourseError for a bad setting or an unknown assignment."""
        policy = course.settings("deadlines", cls)
        if unknown := sorted({*policy.due, *policy.extensions} - {*course.assignments()}):
            raise CourseError(
                f"{SETTINGS_FILE}: [deadlines] names '{unknown[0]}', which is not in source/."
            )
        return policy

    def local(self, moment: datetime) -> datetime:
        """Gives the moment as the course's clocks show it, with no zone."""
        return self.zoned(moment).astimezone(self.timezone).replace(tzinfo=None)

    def zoned(self, moment: datetime) -> datetime:
        """The moment, in the course's time zone if it names none."""
        return moment if moment.tzinfo else moment.replace(tzinfo=self.timezone)
