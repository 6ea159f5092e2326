"""Due dates, extensions and late penalties. They are worked out when read, so need no regrade."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from functools import cached_property
from zoneinfo import ZoneInfo

from course.model.assignment import Assignment
from course.model.attempts import Attempt
from course.model.extensions import LmsExtension
from course.model.folder import TIMESTAMP_FILE
from course.model.policy import WAIVED, DeadlinePolicy, Extension

WEEKS_LATE = timedelta(weeks=2)


class Doubt(Enum):
    """What has to be known before a late penalty can be."""

    TIME = auto()  # there is a sign that the work is late, but no time
    WHETHER_LATE = auto()  # there is no sign either way
    DUE_DATE = auto()
    EXTENSION = auto()  # the LMS may have given one that covers the work


@dataclass(frozen=True)
class Lateness:
    """How late some work is, and what that costs."""

    seconds: float = 0  # 0 within the grace period, and where the time is unknown
    cost: float = 0  # in points, before it is capped at what was earned
    remark: str = ""  # such as "1 day 2 hours late", or why the time is unknown
    doubt: Doubt | None = None

    @property
    def undecided(self) -> bool:
        """Whether a penalty may be owed that cannot be worked out."""
        return self.doubt is not None

    @property
    def needs_a_time(self) -> bool:
        """Whether the time of handing in would settle that."""
        return self.doubt in (Doubt.TIME, Doubt.WHETHER_LATE)


@dataclass(frozen=True)
class NbgraderTerms:
    """What one student was given through nbgrader. It holds where `course.toml` is silent."""

    extension: timedelta = timedelta()
    penalty: float = 0  # from its late-submission plugin


def duration(seconds: float) -> str:
    """Such as "1 day 2 hours", rounded up to a whole minute."""
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    parts = {"day": hours // 24, "hour": hours % 24, "minute": minutes}
    return " ".join(f"{n} {unit}{'s' * (n > 1)}" for unit, n in parts.items() if n)


def utc(moment: datetime) -> datetime:
    """As the gradebook holds it. Differences are then right across a change of clocks."""
    return moment.astimezone(UTC).replace(tzinfo=None)


def parse_stamp(stamp: str, zone: ZoneInfo) -> datetime | None:
    """nbgrader's `2027-03-05 17:00:00.000000 UTC`, as UTC. With no zone it is UTC, as there."""
    try:
        match stamp.split():
            case [day, clock, name] if name[0].isalpha():
                moment = datetime.fromisoformat(f"{day} {clock}")
                for local in (moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1)):
                    if local.tzname() == name:
                        return utc(local)
                return utc(moment.replace(tzinfo=ZoneInfo(name)))
        moment = datetime.fromisoformat(stamp)
        return utc(moment) if moment.tzinfo else moment
    except (ValueError, KeyError, OverflowError, OSError):
        return None


def attempt_stamp(attempt: Attempt, zone: ZoneInfo) -> str:
    """The attempt's time as `timestamp.txt` has it, or nothing if it has none."""
    if attempt.stamp is not None or attempt.clock is None:
        return attempt.stamp or ""
    return f"{attempt.clock:%Y-%m-%d %H:%M:%S.%f} {'UTC' if attempt.clock.tzinfo else zone.key}"


class Deadlines:
    """An assignment's deadlines.

    `holders` gives the folder of each member of a group, and `nbgrader_due` is a due date in UTC
    that was set through nbgrader. `from_lms` has the extensions that the LMS states, by student.
    """

    def __init__(
        self,
        assignment: Assignment,
        policy: DeadlinePolicy,
        holders: dict[str, str],
        nbgrader_due: datetime | None,
        from_lms: dict[str, LmsExtension],
    ) -> None:
        self.policy, self.points = policy, assignment.points
        self.due = policy.due.get(assignment.name)
        self.sets_due = self.due is not None
        if self.due is None and nbgrader_due:
            self.due = nbgrader_due.replace(tzinfo=UTC).astimezone(policy.timezone)
        self.lateness_costs = bool(policy.percent_per_day and policy.percent_at_most)
        own = policy.extensions.get(assignment.name, {})
        self.sets_penalties = bool(policy.percent_per_day or self.sets_due or own)
        # A group gets the longest of its members' extensions, unless its own id is given one.
        members = [student for student in own if student in holders]
        members.sort(key=lambda student: self._due_with(own[student]) or datetime.max)
        self.extensions = own | {holders[student]: own[student] for student in members}
        self.extensions |= {name: own[name] for name in own if name not in holders}
        self.from_lms: dict[str, list[LmsExtension]] = {}  # by the folder that holds the work
        for student, extension in from_lms.items():
            self.from_lms.setdefault(holders.get(student, student), []).append(extension)

    def _due_with(self, extension: Extension) -> datetime | None:
        if isinstance(extension, datetime):
            return utc(self.policy.zoned(extension))
        if self.due is None or isinstance(extension, str):
            return None
        return utc(self.policy.zoned(self.due + extension))

    def could_shorten(self, extension: Extension, before: Extension) -> bool:
        """Tells whether an extension may give less time than the one that it would replace."""
        if extension == WAIVED or before == WAIVED:
            return extension != WAIVED
        if isinstance(extension, timedelta) and isinstance(before, timedelta):
            return extension < before
        due = self._due_with(extension)
        due_before = self._due_with(before)
        return due is None or due_before is None or due < due_before

    @cached_property
    def common_due(self) -> datetime | None:
        """The due date of those who have no extension, in UTC."""
        return self._due_with(timedelta())

    def due_for(self, student: str, terms: NbgraderTerms) -> datetime | None:
        """The student's own due date in UTC, or None if they have none."""
        if student in self.extensions:
            due = self._due_with(self.extensions[student])
        else:
            due = self.common_due and self.common_due + terms.extension
        for stated in self.from_lms.get(student, ()):
            if due and stated.until:
                due = max(due, utc(self.policy.zoned(stated.until)))
        return due

    def _doubt_about_extension(self, student: str) -> str:
        """An extension in `course.toml`, even one of 0 days, settles any."""
        if student in self.extensions:
            return ""
        return next((one.doubt for one in self.from_lms.get(student, ()) if one.doubt), "")

    def handed_in(self, attempt: Attempt) -> datetime | None:
        """When the attempt came, in UTC, if that is known."""
        if attempt.stamp is not None:
            return parse_stamp(attempt.stamp, self.policy.timezone)
        return utc(self.policy.zoned(attempt.clock)) if attempt.clock else None

    def lateness(self, student: str, attempt: Attempt, terms: NbgraderTerms) -> Lateness:
        """The lateness of one of the student's attempts."""
        if self.extensions.get(student) == WAIVED:
            return Lateness()
        policy, due, handed_in = self.policy, self.due_for(student, terms), self.handed_in(attempt)
        is_marked_late = attempt.late or (attempt.by_hand and attempt.time_doubt)
        if self.lateness_costs and is_marked_late and due is None:
            return Lateness(remark="marked late, but no due date is set", doubt=Doubt.DUE_DATE)
        if handed_in is None:
            return self._untimed(attempt, due if self.lateness_costs else None)
        seconds = (handed_in - due).total_seconds() if due else 0
        if seconds <= policy.grace_minutes * 60:
            return Lateness()
        if doubt := self._doubt_about_extension(student):
            return Lateness(remark=doubt, doubt=Doubt.EXTENSION if self.lateness_costs else None)
        days_begun = math.ceil(seconds / timedelta(days=1).total_seconds())
        percent = min(days_begun * policy.percent_per_day, policy.percent_at_most)
        cost = self.points * percent / 100 if self.sets_penalties else terms.penalty
        return Lateness(seconds, round(cost, 6), f"{duration(seconds)} late")

    def _untimed(self, attempt: Attempt, due: datetime | None) -> Lateness:
        """`due` is None where lateness is free."""
        sign = f"{TIMESTAMP_FILE} cannot be read" if attempt.stamp else attempt.why_untimed
        if sign:
            return Lateness(remark=sign, doubt=Doubt.TIME if due else None)
        if due is None or attempt.on_time or attempt.first_seen is None:
            return Lateness()
        if utc(attempt.first_seen) <= due + timedelta(minutes=self.policy.grace_minutes):
            return Lateness()
        day = due.replace(tzinfo=UTC).astimezone(self.policy.timezone).date()
        remark = f"no time is known, and it was first seen after the deadline on {day}"
        return Lateness(remark=remark, doubt=Doubt.WHETHER_LATE)

    def is_weeks_late(self, attempt: Attempt) -> bool:
        """Whether it came, or else was first seen, weeks after the due date."""
        came = self.handed_in(attempt) or (attempt.first_seen and utc(attempt.first_seen))
        return bool(came and self.common_due and came > self.common_due + WEEKS_LATE)
