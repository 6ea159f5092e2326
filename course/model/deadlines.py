"""Works out each student's due date, how late their work is, and what that costs.

`status.py` asks each time that a grade is read, so a changed date or penalty needs no regrade.
A time "in UTC" here is a datetime with no zone attached, as nbgrader's gradebook holds it.
"""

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
from course.model.limits import SECONDS_IN_A_DAY
from course.model.policy import WAIVED, DeadlinePolicy, Extension

WEEKS_LATE = timedelta(weeks=2)


class MissingFact(Enum):
    """Names the fact that is missing when a late penalty cannot be worked out."""

    TIME = auto()  # something suggests that the work is late, but it has no time
    WHETHER_LATE = auto()  # it has no time, and nothing suggests that it is late or on time
    DUE_DATE = auto()
    EXTENSION = auto()  # the LMS may have given one that covers the work


@dataclass(frozen=True)
class Lateness:
    """Says how late some work is, and what that costs. The defaults describe work on time."""

    seconds: float = 0  # 0 within the grace period, and where the time is unknown
    cost: float = 0  # in points, before it is capped at what was earned
    remark: str = ""  # such as "1 day 2 hours late", or why the time is unknown
    # The names of the fields are part of the digest that is stored in each student's report.
    doubt: MissingFact | None = None  # what keeps the cost from being known

    @property
    def undecided(self) -> bool:
        """Says whether a penalty may be owed that cannot be worked out."""
        return self.doubt is not None

    @property
    def needs_a_time(self) -> bool:
        """Says whether the penalty could be worked out if the time of handing in were known."""
        return self.doubt in (MissingFact.TIME, MissingFact.WHETHER_LATE)


@dataclass(frozen=True)
class NbgraderTerms:
    """Holds the extension and the penalty that one student was given through nbgrader.

    They apply only where `course.toml` sets none.
    """

    extension: timedelta = timedelta()
    penalty: float = 0  # from its late-submission plugin


def duration(seconds: float) -> str:
    """Returns words such as "1 day 2 hours", rounded up to a whole minute."""
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    days, hours = divmod(hours, 24)
    parts = []
    for count, unit in ((days, "day"), (hours, "hour"), (minutes, "minute")):
        if count > 1:
            parts.append(f"{count} {unit}s")
        elif count:
            parts.append(f"{count} {unit}")
    return " ".join(parts)


def as_naive_utc(moment: datetime) -> datetime:
    """Converts to UTC and drops the zone. Differences are then right across a change of clocks."""
    return moment.astimezone(UTC).replace(tzinfo=None)


def _in_named_zone(moment: datetime, zone_name: str, course_zone: ZoneInfo) -> datetime:
    """Attaches the named zone. An abbreviation such as CST is first tried as the course's own."""
    for fold in (0, 1):  # an hour comes twice when the clocks go back
        local = moment.replace(tzinfo=course_zone, fold=fold)
        if local.tzname() == zone_name:
            return local
    return moment.replace(tzinfo=ZoneInfo(zone_name))


def parse_stamp(stamp: str, zone: ZoneInfo) -> datetime | None:
    """Parses a timestamp such as `2027-03-05 17:00:00.000000 UTC`, and returns it in UTC.

    One with no zone is in UTC, as it is for nbgrader. Returns None if it cannot be read.
    """
    try:
        match stamp.split():
            case [day, clock, zone_name] if zone_name[0].isalpha():
                moment = datetime.fromisoformat(f"{day} {clock}")
                return as_naive_utc(_in_named_zone(moment, zone_name, zone))
        moment = datetime.fromisoformat(stamp)
        return as_naive_utc(moment) if moment.tzinfo else moment
    except (ValueError, KeyError, OverflowError, OSError):
        return None


def attempt_stamp(attempt: Attempt, zone: ZoneInfo) -> str:
    """Returns the attempt's time as the text of a `timestamp.txt`, or "" if it has none."""
    if attempt.stamp is not None:
        return attempt.stamp
    if attempt.clock is None:
        return ""
    zone_name = "UTC" if attempt.clock.tzinfo else zone.key
    return f"{attempt.clock:%Y-%m-%d %H:%M:%S.%f} {zone_name}"


class Deadlines:
    """Answers questions about one assignment's due dates and late penalties.

    A group's work is in one folder of `submitted/`, which `folder_by_member` names.
    Where a method takes a `student`, a group goes by the name of its folder.
    `nbgrader_due` is a due date in UTC that was set through nbgrader. `from_lms` has the extensions
    that the learning management system (LMS) states, by student.
    """

    def __init__(
        self,
        assignment: Assignment,
        policy: DeadlinePolicy,
        folder_by_member: dict[str, str],
        nbgrader_due: datetime | None,
        from_lms: dict[str, LmsExtension],
    ) -> None:
        self.policy = policy
        self.points = assignment.points
        self.lateness_has_cost = bool(policy.percent_per_day and policy.percent_at_most)

        # What `course.toml` sets replaces what was set through nbgrader.
        listed_extensions = policy.extensions.get(assignment.name, {})
        self.due = policy.due.get(assignment.name)
        self.sets_due = self.due is not None
        self.sets_penalties = bool(policy.percent_per_day or self.sets_due or listed_extensions)
        if self.due is None and nbgrader_due:
            self.due = nbgrader_due.replace(tzinfo=UTC).astimezone(policy.timezone)

        self.extensions = self._with_group_extensions(listed_extensions, folder_by_member)
        self.from_lms: dict[str, list[LmsExtension]] = {}  # by the folder that holds the work
        for student, extension in from_lms.items():
            folder = folder_by_member.get(student, student)
            self.from_lms.setdefault(folder, []).append(extension)

    def _with_group_extensions(
        self, listed: dict[str, Extension], folder_by_member: dict[str, str]
    ) -> dict[str, Extension]:
        """Gives each group the longest of its members' extensions, unless its own id is listed."""
        extensions = dict(listed)
        members = [student for student in listed if student in folder_by_member]
        members.sort(key=lambda student: self._extended_due(listed[student]) or datetime.max)
        for member in members:  # the longest comes last, and so it stays
            extensions[folder_by_member[member]] = listed[member]
        for name, extension in listed.items():
            if name not in folder_by_member:
                extensions[name] = extension
        return extensions

    def _in_utc(self, moment: datetime) -> datetime:
        """Converts a moment to UTC. If it names no zone, it is in the course's."""
        return as_naive_utc(self.policy.zoned(moment))

    def _extended_due(self, extension: Extension) -> datetime | None:
        """Returns the due date in UTC under an extension, or None if it is waived or not set."""
        if isinstance(extension, datetime):
            return self._in_utc(extension)
        if isinstance(extension, timedelta) and self.due is not None:
            return self._in_utc(self.due + extension)
        return None

    def could_shorten(self, extension: Extension, before: Extension) -> bool:
        """Says whether an extension may give less time than the one that it would replace."""
        if extension == WAIVED:
            return False
        if before == WAIVED:
            return True
        if isinstance(extension, timedelta) and isinstance(before, timedelta):
            return extension < before
        due = self._extended_due(extension)
        due_before = self._extended_due(before)
        if due is None or due_before is None:  # days cannot be compared with a date
            return True
        return due < due_before

    @cached_property
    def common_due(self) -> datetime | None:
        """Returns the due date of those who have no extension, in UTC."""
        return self._extended_due(timedelta())

    def due_for(self, student: str, terms: NbgraderTerms) -> datetime | None:
        """Returns the student's own due date in UTC, or None if they have none."""
        due = self.common_due
        if student in self.extensions:
            due = self._extended_due(self.extensions[student])
        elif due is not None:
            due += terms.extension
        if due is None:
            return None
        for extension in self.from_lms.get(student, ()):
            if extension.until:
                due = max(due, self._in_utc(extension.until))
        return due

    def _why_extension_is_unclear(self, student: str) -> str:
        """Returns why the LMS may have given the student more time than we know of, or ""."""
        if student in self.extensions:  # one in `course.toml` settles it, even one of 0 days
            return ""
        for extension in self.from_lms.get(student, ()):
            if extension.why_unclear:
                return extension.why_unclear
        return ""

    def handed_in(self, attempt: Attempt) -> datetime | None:
        """Returns when the attempt was handed in, in UTC, or None if that is unknown."""
        if attempt.stamp is not None:
            return parse_stamp(attempt.stamp, self.policy.timezone)
        if attempt.clock is None:
            return None
        return self._in_utc(attempt.clock)

    def lateness(self, student: str, attempt: Attempt, terms: NbgraderTerms) -> Lateness:
        """Returns how late one of the student's attempts is, and what that costs."""
        if self.extensions.get(student) == WAIVED:
            return Lateness()

        due = self.due_for(student, terms)
        # Work that was copied into `submitted/` carries its late mark as a `time_doubt`.
        was_copied_with_mark = attempt.by_hand and attempt.time_doubt
        is_marked_late = attempt.late or was_copied_with_mark
        if due is None and is_marked_late and self.lateness_has_cost:
            return Lateness(
                remark="marked late, but no due date is set", doubt=MissingFact.DUE_DATE
            )

        handed_in = self.handed_in(attempt)
        if handed_in is None:
            return self._lateness_without_time(attempt, due)
        if due is None:
            return Lateness()
        seconds_late = (handed_in - due).total_seconds()
        if seconds_late <= self.policy.grace_minutes * 60:
            return Lateness()

        why_unclear = self._why_extension_is_unclear(student)
        if why_unclear:
            doubt = MissingFact.EXTENSION if self.lateness_has_cost else None
            return Lateness(remark=why_unclear, doubt=doubt)
        cost = self._cost_of(seconds_late) if self.sets_penalties else terms.penalty
        return Lateness(seconds_late, round(cost, 6), f"{duration(seconds_late)} late")

    def _cost_of(self, seconds_late: float) -> float:
        """Returns the points that `course.toml` takes off for work that is this late."""
        days_begun = math.ceil(seconds_late / SECONDS_IN_A_DAY)
        percent = min(days_begun * self.policy.percent_per_day, self.policy.percent_at_most)
        return self.points * percent / 100

    def _lateness_without_time(self, attempt: Attempt, due: datetime | None) -> Lateness:
        """Returns what is known about an attempt that has no time, or an unreadable one."""
        problem = f"{TIMESTAMP_FILE} cannot be read" if attempt.stamp else attempt.sign_of_lateness
        if due is None or not self.lateness_has_cost:
            return Lateness(remark=problem)
        if problem:
            return Lateness(remark=problem, doubt=MissingFact.TIME)
        if attempt.on_time or attempt.first_seen is None:
            return Lateness()
        end_of_grace = due + timedelta(minutes=self.policy.grace_minutes)
        if as_naive_utc(attempt.first_seen) <= end_of_grace:
            return Lateness()
        due_day = due.replace(tzinfo=UTC).astimezone(self.policy.timezone).date()
        remark = f"no time is known, and it was first seen after the deadline on {due_day}"
        return Lateness(remark=remark, doubt=MissingFact.WHETHER_LATE)

    def is_weeks_late(self, attempt: Attempt) -> bool:
        """Says whether the attempt was handed in, or else first seen, weeks after the due date."""
        arrival = self.handed_in(attempt)
        if arrival is None and attempt.first_seen:
            arrival = as_naive_utc(attempt.first_seen)
        if arrival is None or self.common_due is None:
            return False
        return arrival > self.common_due + WEEKS_LATE
