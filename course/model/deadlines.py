"""Due dates, extensions and late penalties. They are worked out when read, so need no regrade."""

import json
import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from course.gradebook import dates
from course.gradebook.database import Database
from course.gradebook.dates import EPOCH, stored
from course.model.assignment import Assignment
from course.model.folder import TIMESTAMP_FILE
from course.model.groups import Groups
from course.model.policy import WAIVED, DeadlinePolicy, Extension
from course.submissions.receipt import Receipt
from course.submissions.times import attempt_stamp, parse_stamp, read_stamp, utc, why_untimed

DUE = ""  # the due date's key among the extensions, whose keys are students
PENALTIES = "*"  # among our copies: the gradebook's late penalties are ours too


@dataclass(frozen=True)
class Lateness:
    """How late some work is, and what that costs."""

    seconds: float = 0  # 0 within the grace period, and where the time is unknown
    cost: float = 0  # in points, before it is capped at what was earned
    remark: str = ""  # such as "1 day 2 hours late", or why the time is unknown
    undecided: bool = False  # a penalty may be owed, but the time is unknown


def duration(seconds: float) -> str:
    """Such as "1 day 2 hours", rounded up to a whole minute."""
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    parts = {"day": hours // 24, "hour": hours % 24, "minute": minutes}
    return " ".join(f"{n} {unit}{'s' * (n > 1)}" for unit, n in parts.items() if n)


class Deadlines:
    """An assignment's deadlines. Where `course.toml` is silent, what nbgrader was told holds."""

    def __init__(self, db: Database, assignment: Assignment) -> None:
        self.assignment, self.points = assignment, assignment.points
        self.policy = DeadlinePolicy.load(assignment.course)
        self.stored_due = dates.read_due_date(db, assignment.name)
        self.stored_dates = dates.read_dates(db, assignment.name)
        # Without this note of our own copies, a line taken out of course.toml would live on.
        self.copies_file = Path(f"{assignment.course.gradebook}.{assignment.name}.deadlines")
        self.copies = json.loads(self.copies_file.read_bytes()) if self.copies_file.exists() else []
        ours = set(map(tuple, self.copies))
        found = {DUE: self.stored_due} | {s: row.extension for s, row in self.stored_dates.items()}
        self.by_hand = {
            key: value for key, value in found.items() if value and (key, stored(value)) not in ours
        }
        self.due = self.policy.due.get(assignment.name)
        if self.due is None and DUE in self.by_hand:
            self.due = self.by_hand[DUE].replace(tzinfo=UTC).astimezone(self.policy.timezone)
        self.extensions = self._with_groups(self.policy.extensions.get(assignment.name, {}))
        # A course that nbgrader ran before has the penalties that its late plugin gave.
        self.sets_penalties = bool(self.policy.percent_per_day or self.copies)
        self.stored_penalties = dates.read_penalties(db, assignment.name)
        self._receipts: dict[str, Receipt] = {}
        self._stamps: dict[str, str] = {}

    def _with_groups(self, own: dict[str, Extension]) -> dict[str, Extension]:
        """A group gets the longest of its members' extensions, unless its own id is given one."""
        if not own:
            return own
        holders = Groups.load(self.assignment.course, self.assignment.name).holders
        members = [student for student in own if student in holders]
        members.sort(key=lambda student: self._due_with(student, own[student]) or datetime.max)
        shared = {holders[student]: own[student] for student in members}
        return own | shared | {name: own[name] for name in own if name not in holders}

    def due_for(self, student: str) -> datetime | None:
        """The student's own due date in UTC, or None if they have none."""
        return self._due_with(student, self.extensions.get(student))

    def _due_with(self, student: str, extension: Extension | None) -> datetime | None:
        if isinstance(extension, datetime):
            return utc(self.policy.zoned(extension))
        if self.due is None or isinstance(extension, str):
            return None
        if extension is not None:
            return utc(self.policy.zoned(self.due + extension))
        return utc(self.policy.zoned(self.due)) + (self.by_hand.get(student, EPOCH) - EPOCH)

    def can_cost(self, student: str) -> bool:
        """Whether being late would cost this student anything."""
        policy = self.policy
        return bool(policy.percent_per_day and policy.percent_at_most and self.due_for(student))

    def _folder(self, student: str) -> str:
        """As text, because making a Path costs as much as reading the small file in it."""
        return f"{self.assignment.course.root}/submitted/{student}/{self.assignment.name}"

    def stamp(self, student: str) -> str:
        """The text of the student's `timestamp.txt`, read once."""
        if student not in self._stamps:
            self._stamps[student] = read_stamp(self._folder(student))
        return self._stamps[student]

    def receipt(self, student: str) -> Receipt:
        """The receipt of the student's work in view, read once."""
        if student not in self._receipts:
            self._receipts[student] = Receipt.load(self._folder(student))
        return self._receipts[student]

    def lateness(self, student: str) -> Lateness:
        """The lateness of the student's work in view."""
        return self._lateness(student, self.stamp(student), self.receipt(student))

    def lateness_of_attempt(self, student: str, attempt: Path) -> Lateness:
        """The lateness of one of the student's folders in `.attempts/`."""
        return self._lateness(student, attempt_stamp(attempt), Receipt.load(attempt))

    def _lateness(self, student: str, stamp: str, receipt: Receipt) -> Lateness:
        if self.extensions.get(student) == WAIVED:
            return Lateness()
        policy, due = self.policy, self.due_for(student)
        if receipt.clock and stamp == receipt.stamp:
            handed_in: datetime | None = utc(policy.zoned(receipt.clock))
        else:
            handed_in = parse_stamp(stamp, policy.timezone)
        if handed_in is None:
            remark = f"{TIMESTAMP_FILE} cannot be read" if stamp else why_untimed(receipt)
            return Lateness(remark=remark, undecided=bool(remark) and self.can_cost(student))
        seconds = (handed_in - due).total_seconds() if due else 0
        if seconds <= policy.grace_minutes * 60:
            return Lateness()
        days_begun = math.ceil(seconds / timedelta(days=1).total_seconds())
        percent = min(days_begun * policy.percent_per_day, policy.percent_at_most)
        cost = self.points * percent / 100
        if not self.sets_penalties:
            cost = sum(self.stored_penalties.get(student, {}).values())
        return Lateness(seconds, round(cost, 6), f"{duration(seconds)} late")

    def for_gradebook(self) -> dict[str, datetime | None]:
        """What `course.toml` sets. nbgrader fails on an extension that has no due date."""
        if self.due is None:
            return {}
        due = utc(self.policy.zoned(self.due))
        found: dict[str, datetime | None] = {}
        if self.assignment.name in self.policy.due:
            found[DUE] = due
        for student in self.extensions:
            own = self.due_for(student)
            found[student] = EPOCH + (own - due) if own else None
        return found
