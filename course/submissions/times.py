"""When work was handed in, as `timestamp.txt` and the receipt give it."""

from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from course.model.folder import TIMESTAMP_FILE
from course.submissions.receipt import Receipt


def utc(moment: datetime) -> datetime:
    """As the gradebook holds it. Differences are then right across a change of clocks."""
    return moment.astimezone(UTC).replace(tzinfo=None)


def read_stamp(folder: Path | str) -> str:
    """The text of the folder's `timestamp.txt`, or nothing if it has none."""
    try:
        with open(f"{folder}/{TIMESTAMP_FILE}", "rb", buffering=0) as file:  # noqa: PTH123
            return file.read(100).decode("utf-8-sig", "replace").strip()
    except OSError:
        return ""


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


def why_untimed(receipt: Receipt) -> str:
    """Why work with no time may be late; nothing if there is no sign that it is."""
    if receipt.unread_time:
        return f"the time '{receipt.unread_time}' cannot be read"
    return f"marked late by {receipt.lms}, which gives no time" if receipt.late else ""


def attempt_stamp(attempt: Path) -> str:
    """The time of a folder in `.attempts/`: one that was written by hand, or else the LMS's."""
    by_hand = (attempt / TIMESTAMP_FILE).exists()
    return read_stamp(attempt) if by_hand else Receipt.load(attempt).stamp
