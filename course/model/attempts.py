"""What a student handed in, and the versions of their work that follow from it."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from pydantic import BaseModel

from course.model.digests import digest
from course.model.folder import EXCHANGE_SECRET, TIMESTAMP_FILE

DEEPEST = 5  # folders in a path; a file further down is put at the top
OTHERS_IN_VIEW = 100  # the grader refuses a folder of very many files
# These are for people to read, unless the code names them. Any other file could change a score.
DOCUMENTS = (
    *(".pdf", ".html", ".htm", ".doc", ".docx", ".odt", ".md", ".png", ".jpg", ".jpeg", ".txt"),
    *(".rtf", ".tex", ".pptx", ".gif", ".svg", ".heic", ".mp4", ".ipynb", ".zip"),
)


class Receipt(BaseModel):
    """What the LMS said about an upload."""

    lms: str = ""
    lms_id: str = ""
    login: str = ""  # the id that some Brightspace sites put before the name
    label: str = ""  # how the student's files began in the download; feedback goes back under it
    email: str = ""  # tells Moodle's namesakes apart from one assignment to the next
    late: bool = False  # the LMS's own mark
    on_time: bool = False  # the LMS or staff say so; a time or a late mark overrules it
    clock: datetime | None = None  # the LMS gives its times with no zone
    unread_time: str = ""  # the LMS's words for a time that could not be read
    order: str = ""  # sorts one student's attempts, where the LMS tells their order


class FileContent(BaseModel):
    """What is in one file of an attempt."""

    digest: str  # of its bytes
    notebook: str = ""  # the source notebook that it is a copy of
    cells: str = ""  # a digest that saving or running the notebook again does not change
    documents: list[str] = []  # the names of documents in its code, perhaps with words before


class Attempt(Receipt):
    """The files that came at one time, and what staff have decided about them."""

    name: str = ""  # of its folder in `.attempts/`, which begins with its number
    files: dict[str, FileContent] = {}
    recognised_with: str = ""  # the notebooks and size limit under which `files` was worked out
    first_seen: datetime | None = None  # in UTC; unknown for attempts from before format 2
    by_hand: bool = False  # found in `submitted/`, and so the whole of the work
    time_of: str = ""  # the attempt that it mends, and whose time it shares
    time_doubt: str = ""  # why it may be late although the LMS gave no such sign
    order_unknown: bool = False  # its place among the others depends on `unread_time`
    relisted_time: str = ""  # a later time than its own that a worksheet has given the same files
    is_disputed: bool = False  # the worksheets do not show whether it or another is the latest

    stamp: str | None = None  # the text of a `timestamp.txt` that someone else wrote
    timed_by_staff: bool = False  # `clock` is not the LMS's
    lms_clock: datetime | None = None  # the LMS's time, if staff have replaced it
    chosen_among: int = 0  # it was chosen to count when there were this many attempts

    @property
    def number(self) -> int:
        """The number by which `course attempts` knows it."""
        return int(self.name.partition("-")[0])

    @property
    def digests(self) -> dict[str, str]:
        """The digest of each file by its name, which is what tells two attempts apart."""
        return {name: file.digest for name, file in self.files.items()}

    @property
    def lms_time(self) -> str:
        """The time that the LMS gave it: in ISO format, or in words that could not be read."""
        clock = self.lms_clock if self.timed_by_staff else self.clock
        return clock.isoformat() if clock else self.unread_time

    @property
    def listed_time(self) -> str:
        """The newest time with which its files were collected, in the form of `lms_time`."""
        return self.relisted_time or self.lms_time

    @property
    def why_untimed(self) -> str:
        """Why it may be late although it has no time; nothing if there is no such sign."""
        if self.stamp or (self.clock and self.stamp is None):
            return ""
        if self.unread_time:
            return f"the time '{self.unread_time}' cannot be read"
        if self.late:
            return f"marked late by {self.lms}, which gives no time"
        return self.time_doubt


class KeptFile(NamedTuple):
    """A file, and where in `.attempts/` it is."""

    attempt: str
    name: str
    content: FileContent


@dataclass
class WorkVersion:
    """One state of a student's work. Attempts that send the same work again share it."""

    attempts: list[Attempt]  # earliest first
    timed: Attempt  # the one whose time counts
    files: dict[str, KeptFile]  # by the names that they get in the student's folder
    notebooks: dict[str, list[KeptFile]]
    others: dict[str, KeptFile]  # whether or not there is room for them in `files`

    @cached_property
    def digests(self) -> dict[str, str]:
        """The digest of each file by its name."""
        return {name: file.content.digest for name, file in self.files.items()}

    @cached_property
    def digest(self) -> str:
        """Identifies the files, and so the run that grades them."""
        return files_digest(self.digests)

    @property
    def number(self) -> int:
        """The number of the attempt that stands for it."""
        return (self.timed if self.timed in self.attempts else self.attempts[0]).number


def clock_in(lms_time: str) -> datetime | None:
    """Gives the clock in an attempt's `lms_time` or `listed_time`, if that could be read."""
    try:
        return datetime.fromisoformat(lms_time)
    except ValueError:
        return None


def in_order(
    attempts: list[Attempt], time_of: Callable[[Attempt], datetime | None]
) -> list[Attempt]:
    """Sorts one student's attempts, the latest last.

    The order that the download gives comes first. Where it gives none, an attempt goes before any
    that is known to have been handed in later, and otherwise after all that were collected earlier.
    Files that were put in place by hand always go after those.
    """
    ordered: list[Attempt] = []
    times: list[datetime | None] = []  # of each of those
    for attempt in sorted(attempts, key=lambda one: (one.order, one.number)):
        time = time_of(attempt)
        place = len(ordered)
        if time and not attempt.by_hand:
            for index, (other, other_time) in enumerate(zip(ordered, times, strict=True)):
                goes_by_time = other.by_hand or other.order == attempt.order
                if goes_by_time and other_time and other_time > time:
                    place = index
                    break
        ordered.insert(place, attempt)
        times.insert(place, time)
    return ordered


def files_digest(digests: dict[str, str]) -> str:
    """One digest for some files, given the digest of each by its name."""
    return digest(sorted(digests.items(), key=lambda file: file[0].split("/")))


def free_name(path: str, taken: Iterable[str]) -> str:
    """A plain file name that any system takes. It is none of `taken`."""
    name = PurePosixPath(re.sub(r'[\x00-\x1f<>:"|?*]', "_", path.rpartition("/")[2]).strip(". "))
    stem = name.stem.encode(errors="replace")[:150].decode(errors="ignore") or "file"
    used = {other.partition("/")[0].casefold() for other in (*taken, TIMESTAMP_FILE)}
    candidate, number = stem + name.suffix[:12], 1
    while candidate.casefold() in used:
        number += 1
        candidate = f"{stem} ({number}){name.suffix[:12]}"
    return candidate


def free_path(path: str, taken: Collection[str]) -> str:
    """Like `free_name`, but with the folders kept where no name in `taken` is in their way."""
    parts = [free_name(part, ()) for part in path.split("/")]
    safe = "/".join(parts)
    mine, others = f"{safe.casefold()}/", (f"{other.casefold()}/" for other in taken)
    clashes = any(mine.startswith(other) or other.startswith(mine) for other in others)
    return free_name(path, taken) if clashes or len(parts) > DEEPEST + 1 else safe


def _notebook_of(file: KeptFile, earlier: dict[str, list[KeptFile]]) -> str:
    """A damaged file is known by its name, lest older work be graded in its place unnoticed."""
    if file.content.notebook or not file.name.endswith(".ipynb"):
        return file.content.notebook
    for notebook, copies in earlier.items():
        if notebook in file.name or file.name in (copy.name for copy in copies):
            return notebook
    return ""


def _is_document(file: KeptFile, notebooks: dict[str, list[KeptFile]]) -> bool:
    name = file.name.rpartition("/")[2]
    for copies in notebooks.values():
        if any(text.endswith(name) for copy in copies for text in copy.content.documents):
            return False
    return name.lower().endswith(DOCUMENTS)


def _names_in_view(
    notebooks: dict[str, list[KeptFile]], others: dict[str, KeptFile]
) -> dict[str, KeptFile]:
    # Two copies keep their names, for the grader to choose between. So does work from nbgrader's
    # exchange, which finds a student's feedback by those names.
    view = {}
    for notebook, copies in notebooks.items():
        if len(copies) == 1 and EXCHANGE_SECRET not in others:
            view[f"{notebook}.ipynb"] = copies[0]
    for copies in notebooks.values():
        for copy in copies:
            if copy not in view.values():
                view[free_name(copy.name, view)] = copy
    for name in sorted(others, key=lambda name: name != EXCHANGE_SECRET)[:OTHERS_IN_VIEW]:
        view[free_path(name, view)] = others[name]
    return view


def work_versions(attempts: list[Attempt]) -> list[WorkVersion]:
    """The distinct states of the work after each of these attempts, the latest last.

    A notebook, module or data file stays until it is sent again. Work keeps its first time.
    """
    by_name = {attempt.name: attempt for attempt in attempts}
    versions: dict[tuple[tuple[str, str], ...], WorkVersion] = {}
    notebooks: dict[str, list[KeptFile]] = {}
    support: dict[str, KeptFile] = {}  # modules and data
    for attempt in attempts:
        if attempt.by_hand:
            notebooks, support = {}, {}
        own = {name: KeptFile(attempt.name, name, one) for name, one in attempt.files.items()}
        sent: dict[str, list[KeptFile]] = {}
        for file in own.values():
            sent.setdefault(_notebook_of(file, notebooks), []).append(file)
        others = sent.pop("", [])
        notebooks = notebooks | sent
        documents = {file.name: file for file in others if _is_document(file, notebooks)}
        support = support | {file.name: file for file in others if file.name not in documents}

        parts = [(name, file.content.digest) for name, file in support.items()]
        for name, copies in notebooks.items():
            parts += [(name, copy.content.cells or copy.content.digest) for copy in copies]
        work = tuple(sorted(parts))
        files = own if attempt.by_hand else _names_in_view(notebooks, support | documents)
        timed = by_name.get(attempt.time_of, attempt)
        version = WorkVersion([attempt], timed, files, notebooks, support | documents)
        if same := versions.pop(work, None):
            version.attempts = [*same.attempts, attempt]
            # A document sent alone says nothing about when the work was done.
            has_better_time = sent and same.timed.why_untimed and not version.timed.why_untimed
            if not (has_better_time or (attempt.by_hand and attempt.stamp is not None)):
                version.timed = same.timed
        versions[work] = version
    found = list(versions.values())
    return [one for one in found if one.notebooks or one.attempts[-1].by_hand] or found[-1:]
