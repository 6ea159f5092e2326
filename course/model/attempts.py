"""Describes what a student handed in, and works out the versions of their work from that.

An *attempt* is the files that came at one time. A *version* is the whole of the work after an
attempt, which includes earlier files that were not sent again. `course.store` keeps the attempts,
and `status.py` chooses the version that counts.
"""

import posixpath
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

MOST_FOLDERS_IN_PATH = 5  # a file further down is put at the top
MOST_OTHER_FILES = 100  # besides notebooks; the grader refuses a folder of very many files
MOST_STEM_BYTES = 150
MOST_SUFFIX_CHARACTERS = 12
FORBIDDEN_IN_FILE_NAME = re.compile(r'[\x00-\x1f<>:"|?*]')
# These are for people to read, unless the code names them. Any other file could change a score.
DOCUMENTS = (
    *(".pdf", ".html", ".htm", ".doc", ".docx", ".odt", ".md", ".png", ".jpg", ".jpeg", ".txt"),
    *(".rtf", ".tex", ".pptx", ".gif", ".svg", ".heic", ".mp4", ".ipynb", ".zip"),
)


class Receipt(BaseModel):
    """Holds what the learning management system (LMS) said about an upload."""

    lms: str = ""
    lms_id: str = ""
    login: str = ""  # the id that some Brightspace sites put before the name
    label: str = ""  # how the student's files began in the download; feedback goes back under it
    email: str = ""  # tells Moodle's students of one name apart from one assignment to the next
    late: bool = False  # the LMS marked it late
    on_time: bool = False  # the LMS or staff say so; a time or a late mark overrules it
    clock: datetime | None = None  # when it was handed in; the LMS gives its times with no zone
    unread_time: str = ""  # the LMS's words for a time that could not be read
    order: str = ""  # sorts one student's attempts, where the LMS tells their order


class FileContent(BaseModel):
    """Describes what is in one file of an attempt."""

    digest: str  # of its bytes
    notebook: str = ""  # the source notebook that it is a copy of
    cells: str = ""  # a digest that saving or running the notebook again does not change
    documents: list[str] = []  # the names of documents in its code, perhaps with words before


class Attempt(Receipt):
    """Describes the files that came at one time, and what staff have decided about them."""

    name: str = ""  # of its folder in `.attempts/`, which begins with its number
    files: dict[str, FileContent] = {}
    recognised_with: str = ""  # the notebooks and size limit under which `files` was worked out
    first_seen: datetime | None = None  # in UTC; unknown for attempts from before format 2
    by_hand: bool = False  # someone put it in `submitted/`, so it is the whole of the work
    time_of: str = ""  # the name of the attempt that it corrects, and whose time it shares
    time_doubt: str = ""  # why it may be late although the LMS did not say so
    order_unknown: bool = False  # its place among the others depends on `unread_time`
    relisted_time: str = ""  # a later time that a Moodle worksheet has given the same files
    is_disputed: bool = False  # the worksheets do not show whether it or another is the latest

    stamp: str | None = None  # the text of a `timestamp.txt` that someone else wrote
    timed_by_staff: bool = False  # `clock` is not the LMS's
    lms_clock: datetime | None = None  # the LMS's time, if staff have replaced it
    chosen_among: int = 0  # staff chose it to count when there were this many attempts

    @property
    def number(self) -> int:
        """Returns the number by which `course attempts` lists it."""
        number, _, _ = self.name.partition("-")
        return int(number)

    @property
    def digests(self) -> dict[str, str]:
        """Returns the digest of each file by its name, which is what tells two attempts apart."""
        return {name: file.digest for name, file in self.files.items()}

    @property
    def lms_time(self) -> str:
        """Returns the time that the LMS gave it, in ISO format or in the LMS's unreadable words."""
        clock = self.lms_clock if self.timed_by_staff else self.clock
        if clock is None:
            return self.unread_time
        return clock.isoformat()

    @property
    def listed_time(self) -> str:
        """Returns the newest time that its files were collected with, in the form of `lms_time`."""
        return self.relisted_time or self.lms_time

    @property
    def sign_of_lateness(self) -> str:
        """Returns why an attempt with no time may be late, or "" if nothing suggests that."""
        # A `timestamp.txt` that someone else wrote overrules the clock, even if it is empty.
        has_time = self.clock if self.stamp is None else self.stamp
        if has_time:
            return ""
        if self.unread_time:
            return f"the time '{self.unread_time}' cannot be read"
        if self.late:
            return f"marked late by {self.lms}, which gives no time"
        return self.time_doubt


class AttemptFile(NamedTuple):
    """Identifies a file that is kept in `.attempts/`."""

    attempt: str  # the name of its attempt
    name: str
    content: FileContent


CopiesByNotebook = dict[str, list[AttemptFile]]  # by the source notebook's name
WorkKey = tuple[tuple[str, str], ...]  # is equal for two versions that hold the same work


@dataclass
class WorkVersion:
    """Describes one state of a student's work. Attempts that send the same work again share it."""

    attempts: list[Attempt]  # earliest first
    timed_attempt: Attempt  # the one whose time counts
    files: dict[str, AttemptFile]  # by the names that they get in the student's folder
    notebooks: CopiesByNotebook
    others: dict[str, AttemptFile]  # all but the notebooks, even those left out of `files`

    @cached_property
    def digests(self) -> dict[str, str]:
        """Returns the digest of each file by its name."""
        return {name: file.content.digest for name, file in self.files.items()}

    @cached_property
    def digest(self) -> str:
        """Returns one digest of all the files, under which their run of the grader is stored."""
        return files_digest(self.digests)

    @property
    def number(self) -> int:
        """Returns the number of the attempt by which staff refer to this version."""
        if self.timed_attempt in self.attempts:
            return self.timed_attempt.number
        return self.attempts[0].number


def clock_in(lms_time: str) -> datetime | None:
    """Parses an attempt's `lms_time` or `listed_time`. Returns None for unreadable words."""
    try:
        return datetime.fromisoformat(lms_time)
    except ValueError:
        return None


class _AttemptWithTime(NamedTuple):
    """Holds an attempt and when it was handed in, if that is known."""

    attempt: Attempt
    time: datetime | None


def _position_among(ordered: list[_AttemptWithTime], new: _AttemptWithTime) -> int:
    """Returns the index of the first attempt known to be later than `new`, or else the end."""
    if new.time is None or new.attempt.by_hand:
        return len(ordered)
    for index, other in enumerate(ordered):
        time_decides = other.attempt.by_hand or other.attempt.order == new.attempt.order
        if time_decides and other.time and other.time > new.time:
            return index
    return len(ordered)


def in_order(
    attempts: list[Attempt], time_of: Callable[[Attempt], datetime | None]
) -> list[Attempt]:
    """Sorts one student's attempts, the latest last.

    The order that the download gives comes first. Where it gives none, an attempt goes before any
    that is known to have been handed in later, and otherwise after all that were collected earlier.
    Files that were put in place by hand always go after those.
    """
    ordered: list[_AttemptWithTime] = []
    for attempt in sorted(attempts, key=lambda attempt: (attempt.order, attempt.number)):
        new = _AttemptWithTime(attempt, time_of(attempt))
        ordered.insert(_position_among(ordered, new), new)
    return [entry.attempt for entry in ordered]


def files_digest(digests: dict[str, str]) -> str:
    """Returns one digest for some files, given the digest of each by its relative path."""
    paths = sorted(digests, key=lambda path: path.split("/"))
    return digest([(path, digests[path]) for path in paths])


def free_name(path: str, taken: Iterable[str]) -> str:
    """Returns a file name like the last part of `path`, which every operating system accepts.

    It gets a number, as in `notes (2).txt`, if one of the `taken` paths begins with that name.
    """
    cleaned = FORBIDDEN_IN_FILE_NAME.sub("_", posixpath.basename(path))
    name = PurePosixPath(cleaned.strip(". "))
    stem_bytes = name.stem.encode(errors="replace")[:MOST_STEM_BYTES]
    stem = stem_bytes.decode(errors="ignore") or "file"
    suffix = name.suffix[:MOST_SUFFIX_CHARACTERS]

    used = set()
    for other in (*taken, TIMESTAMP_FILE):
        first_part, _, _ = other.partition("/")
        used.add(first_part.casefold())

    candidate = stem + suffix
    number = 1
    while candidate.casefold() in used:
        number += 1
        candidate = f"{stem} ({number}){suffix}"
    return candidate


def free_path(path: str, taken: Collection[str]) -> str:
    """Returns a relative path like `path`, which every operating system accepts.

    It loses its folders if there are too many, or if it would clash with one of the `taken` paths.
    """
    parts = [free_name(part, ()) for part in path.split("/")]
    if len(parts) > MOST_FOLDERS_IN_PATH + 1:
        return free_name(path, taken)
    safe_path = "/".join(parts)
    # Two paths clash if they are the same, or if one is a file where the other needs a folder.
    prefix = f"{safe_path.casefold()}/"
    for other in taken:
        other_prefix = f"{other.casefold()}/"
        if prefix.startswith(other_prefix) or other_prefix.startswith(prefix):
            return free_name(path, taken)
    return safe_path


def _source_notebook_of(file: AttemptFile, earlier: CopiesByNotebook) -> str:
    """Returns the name of the source notebook that the file is a copy of, or "" if it is none."""
    if file.content.notebook:
        return file.content.notebook
    if not file.name.endswith(".ipynb"):
        return ""
    # A damaged notebook is recognised by its name. Otherwise the earlier copy would be graded in
    # its place, and nobody would notice.
    for notebook, copies in earlier.items():
        if notebook in file.name or any(copy.name == file.name for copy in copies):
            return notebook
    return ""


def _is_document(file: AttemptFile, notebooks: CopiesByNotebook) -> bool:
    """Says whether the file is of a kind that people read, and no notebook's code names it."""
    name = posixpath.basename(file.name)
    for copies in notebooks.values():
        for copy in copies:
            if any(text.endswith(name) for text in copy.content.documents):
                return False
    return name.lower().endswith(DOCUMENTS)


def _name_files_for_folder(
    notebooks: CopiesByNotebook, others: dict[str, AttemptFile]
) -> dict[str, AttemptFile]:
    """Returns the files by the names that they get in the student's folder in `submitted/`."""
    # A copy gets its source notebook's name, with two exceptions. Two copies keep their names, for
    # the grader to choose between. So does work from nbgrader's exchange, which finds a student's
    # feedback by those names.
    named = {}
    for notebook, copies in notebooks.items():
        if len(copies) == 1 and EXCHANGE_SECRET not in others:
            named[f"{notebook}.ipynb"] = copies[0]
    for copies in notebooks.values():
        for copy in copies:
            if copy not in named.values():
                named[free_name(copy.name, named)] = copy

    secret_first = sorted(others, key=lambda name: name != EXCHANGE_SECRET)
    for name in secret_first[:MOST_OTHER_FILES]:
        named[free_path(name, named)] = others[name]
    return named


def _work_key(notebooks: CopiesByNotebook, support_files: dict[str, AttemptFile]) -> WorkKey:
    """Returns the names and digests of all that can change a score."""
    parts = [(name, file.content.digest) for name, file in support_files.items()]
    for name, copies in notebooks.items():
        for copy in copies:
            parts.append((name, copy.content.cells or copy.content.digest))
    return tuple(sorted(parts))


def _replaces_time(earlier: WorkVersion, again: WorkVersion, has_sent_notebook: bool) -> bool:
    """Says whether work that is sent `again` takes the new time, and not its `earlier` one."""
    attempt = again.attempts[-1]
    if attempt.by_hand and attempt.stamp is not None:
        return True
    if not has_sent_notebook:  # a document sent alone says nothing about when the work was done
        return False
    return bool(earlier.timed_attempt.sign_of_lateness) and not again.timed_attempt.sign_of_lateness


def work_versions(attempts: list[Attempt]) -> list[WorkVersion]:
    """Returns the distinct states of the work after each of these attempts, the latest last.

    A notebook, module or data file stays until it is sent again, while a document belongs to its
    own attempt alone. Work that is sent again unchanged keeps its first time.
    """
    attempts_by_name = {attempt.name: attempt for attempt in attempts}
    versions: dict[WorkKey, WorkVersion] = {}
    notebooks: CopiesByNotebook = {}
    support_files: dict[str, AttemptFile] = {}  # modules and data
    for attempt in attempts:
        if attempt.by_hand:
            notebooks = {}
            support_files = {}

        sent_files = {}
        sent_notebooks: CopiesByNotebook = {}
        sent_others = []
        for name, content in attempt.files.items():
            file = AttemptFile(attempt.name, name, content)
            sent_files[name] = file
            notebook = _source_notebook_of(file, notebooks)
            if notebook:
                sent_notebooks.setdefault(notebook, []).append(file)
            else:
                sent_others.append(file)
        notebooks = notebooks | sent_notebooks  # a new dict, as earlier versions hold the old one

        documents = {}
        for file in sent_others:
            if _is_document(file, notebooks):
                documents[file.name] = file
            else:
                support_files[file.name] = file
        others = support_files | documents

        files = sent_files if attempt.by_hand else _name_files_for_folder(notebooks, others)
        timed = attempts_by_name.get(attempt.time_of, attempt)
        version = WorkVersion([attempt], timed, files, notebooks, others)
        key = _work_key(notebooks, support_files)
        earlier = versions.pop(key, None)  # so that the same work moves to the end
        if earlier:
            version.attempts = [*earlier.attempts, attempt]
            if not _replaces_time(earlier, version, has_sent_notebook=bool(sent_notebooks)):
                version.timed_attempt = earlier.timed_attempt
        versions[key] = version

    return _without_incomplete_uploads(list(versions.values()))


def _without_incomplete_uploads(versions: list[WorkVersion]) -> list[WorkVersion]:
    """Drops the uploads from before any notebook came. If that leaves none, the latest stays."""
    kept = [version for version in versions if version.notebooks or version.attempts[-1].by_hand]
    return kept or versions[-1:]
