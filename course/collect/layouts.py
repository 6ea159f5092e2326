"""Whose each file is, read from its name in the download. docs/lms.md gives the sources."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from os.path import commonprefix

from course.collect.archive import DownloadedFile, leads_out
from course.collect.clock import read_clock
from course.collect.nesting import class_folder, wrappers_of
from course.model.errors import CourseError
from course.model.folder import TIMESTAMP_FILE
from course.submissions.receipt import Receipt

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, PLAIN = "Canvas", "Moodle", "Blackboard", "Brightspace", ""
EXCHANGE = "nbgrader's exchange"  # its folder `inbound`, which holds every attempt
LONGEST_PATH = 1_000  # the patterns get slow far beyond it
FILE = r"(?P<file>.+)"
# In any language: a year with a few words around it, then the minutes and perhaps a PM.
ANY_TIME = r"((?!- )[^/_]){0,30}?(?<!\d)20\d\d(?!\d)((?! - )[^/_]){1,30}?\d(_\d\d)?[^\d/_]{0,8}?"
LAYOUTS = {
    EXCHANGE: r"(?P<id>[^/]+)\+(?P<assignment>[^/+]+)\+(?P<time>\d{4}-\d\d-\d\d [^/+]+)(\+[^/]*)?/"
    rf"({TIMESTAMP_FILE}|{FILE})",
    MOODLE: rf"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_[a-z]+(_?/|_){FILE}",
    # The word before the time is "attempt", or its translation.
    BLACKBOARD: r"(?P<id>[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})" rf"(\.txt|_{FILE})",
    BRIGHTSPACE: r"(?P<id>\d+)-\d+ - ((?P<login>[^\s/_]*\d[^\s/_]*)( - |_))?(?P<name>[^/]+?)"
    rf"( ?- |_)(?P<time>{ANY_TIME})(/| - |_){FILE}",
    CANVAS: r"((?P<name>[^/\s]*?)_)??(?P<late>LATE_)?(?P<id>\d+|anon_[A-Za-z0-9]+)_"
    r"((?P<upload>\d+)_|(?=(text|link)\.html$))(?P<file>[^/]+)",
    PLAIN: rf"(?P<id>(?P<name>[^/]+))/{FILE}",
}
BLACKBOARD_NAME = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<id>[^()\n]+)\)")


@dataclass
class Attempt:
    """The files that a student handed in at one time."""

    receipt: Receipt
    files: list[tuple[str, DownloadedFile]] = field(
        default_factory=list
    )  # with the student's own names


@dataclass
class Sender:
    """One student's part of a download."""

    name: str
    email: str = ""
    attempts: dict[str, Attempt] = field(default_factory=dict)


def note_time(receipt: Receipt, text: str) -> None:
    """Put the LMS's time in the receipt; or its words, if they cannot be read for certain."""
    try:
        receipt.clock = read_clock(text)
    except CourseError:
        receipt.unread_time = text


def _is_sound(item: DownloadedFile) -> bool:
    return len(item.path) <= LONGEST_PATH and not leads_out(item.path)


def matches(
    lms: str, items: list[DownloadedFile], wrapper: str
) -> list[tuple[re.Match[str], DownloadedFile]]:
    """The files inside the folder `wrapper` that are named as this LMS names them."""
    pattern = re.compile(LAYOUTS[lms], re.DOTALL)
    sound = (item for item in items if _is_sound(item) and item.path.startswith(wrapper))
    found = ((pattern.fullmatch(item.path.removeprefix(wrapper)), item) for item in sound)
    return [(match, item) for match, item in found if match]


def recognise(
    items: list[DownloadedFile], titles: Collection[str], students: Collection[str]
) -> tuple[str, str]:
    """The LMS, and the folders that were wrapped around its download.

    `titles` are folder names that are nobody's, and `students` the ids that are known already.
    Raises CourseError if it is in doubt which folders are the students'.
    """
    paths = [item.path for item in items if _is_sound(item)]
    for wrapper in wrappers_of(paths):
        counts = {lms: len(matches(lms, items, wrapper)) for lms in LAYOUTS}
        in_folders = counts.pop(PLAIN)
        lms = max(counts, key=counts.__getitem__)
        if counts[lms] and counts[lms] * 2 >= in_folders:
            return lms, wrapper
    return PLAIN, class_folder(paths, titles, students)


def _blackboard_people(
    found: list[tuple[re.Match[str], DownloadedFile]],
) -> dict[str, tuple[str, str]]:
    """Username and name for each `{title}_{username}`. Both parts may hold underscores."""
    people, heads = {}, [match["id"] for match, _ in found]
    title = commonprefix(heads).rpartition("_")[0]
    for match, item in found:
        if match["file"] is None:
            with suppress(CourseError):
                line = BLACKBOARD_NAME.match(item.read()[:1000].decode(errors="replace"))
                if line and match["id"].endswith(f"_{line['id']}"):
                    people[match["id"]] = line["id"], line["name"]
                    title = match["id"].removesuffix(f"_{line['id']}")
    return {head: (head.removeprefix(f"{title}_"), "") for head in heads} | people


def sort_by_sender(
    lms: str, found: list[tuple[re.Match[str], DownloadedFile]]
) -> dict[str, Sender]:
    """The matched files by the LMS's id. Raises CourseError if two names share an id."""
    people = _blackboard_people(found) if lms == BLACKBOARD else {}
    senders: dict[str, Sender] = {}
    for match, item in found:
        parts = match.groupdict("")
        lms_id, name = people.get(parts["id"], (parts["id"], parts.get("name", "")))
        name = name.replace("_", " ") if lms == BRIGHTSPACE else name
        sender = senders.setdefault(lms_id, Sender(name))
        if sender.name != name:
            raise CourseError(
                f"This looks like a {lms} download, but '{sender.name}' and '{name}' both have the "
                f"id {lms_id}. If it is not one, put each student's files in a folder of their own."
            )
        if not parts["file"]:
            continue
        time = parts.get("time", "")
        blank = Receipt(lms=PLAIN if lms == EXCHANGE else lms, lms_id=lms_id)  # its ids are logins
        attempt = sender.attempts.setdefault(time, Attempt(blank))
        attempt.files.append((parts["file"], item))
        receipt = attempt.receipt
        receipt.late, receipt.login = bool(parts.get("late")), parts.get("login", "")
        if time:
            note_time(receipt, time)
            receipt.order = receipt.clock.isoformat() if receipt.clock else ""
        if upload := parts.get("upload"):  # Canvas numbers uploads as they arrive
            receipt.order = max(receipt.order, upload.zfill(30))
        if upload or lms in (MOODLE, BRIGHTSPACE):
            receipt.label = match.string[: match.start("file")]
    return senders
