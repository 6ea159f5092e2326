"""What each LMS has to say about its download, and the records that come of it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from course.lms.archive import DownloadedFile
from course.lms.dates import read_clock
from course.lms.people import Directory, Person, safe_id, slug
from course.lms.sheet import Sheet
from course.lms.tables import Table
from course.model.errors import CourseError


@dataclass(frozen=True)
class Expected:
    """What is known before a download is read."""

    path: Path
    assignment: str
    students: Collection[str]  # their ids in the course, with those that the roster would add


@dataclass
class NamedFile:
    """A file of a download, and what its name says. A group of `Lms.pattern` sets each field."""

    file: DownloadedFile
    lms_id: str = ""  # none for a file of the LMS's own that is nobody's
    own_name: str = ""  # none for a file of the LMS's own
    name: str = ""
    login: str = ""
    email: str = ""
    time: str = ""
    late: str = ""  # the LMS's mark
    order: str = ""  # sorts one sender's uploads, where there is no time
    label: str = ""  # what stands before the file's own name, if feedback goes back under it
    members: list[Person] = field(default_factory=list)  # of the group that sent it
    remark: str = ""  # for the instructor


@dataclass
class Upload:
    """The files that were handed in at one time, and what the LMS says about them."""

    lms: str
    lms_id: str
    login: str = ""
    label: str = ""
    late: bool = False
    on_time: bool = False
    clock: datetime | None = None
    unread_time: str = ""  # the LMS's words for a time that could not be read
    order: str = ""
    order_unknown: bool = False  # it would follow from `unread_time`
    files: list[tuple[str, DownloadedFile]] = field(default_factory=list)  # by their own names

    def note_time(self, text: str) -> None:
        """Take the LMS's time; or its words, if they cannot be read for certain."""
        try:
            self.clock = read_clock(text)
        except CourseError:
            self.unread_time = text


@dataclass
class Sender:
    """One student's or group's part of a download."""

    person: Person
    uploads: dict[tuple[str, str], Upload] = field(default_factory=dict)  # by time and late mark
    members: list[Person] = field(default_factory=list)


class Lms:
    """One kind of download. Only `name` and `pattern` have to be given."""

    name: str  # stored with each attempt, so never changed
    pattern: str  # for a file's path; its groups are named after the fields of `NamedFile`
    prefix = ""  # of student ids, before the LMS's own id
    sheet: type[Sheet] | None = None
    is_distinctive = True  # False if a student's own file or folder could be named like this
    marks_all_late_work = False  # so that work with no mark is known to be on time
    files_groups_under_member = False  # under any one of them, with the group's name
    lists_only_uploaders = False  # of a group's members
    makes_ids_from_names = False  # because its own ids hold for one assignment only
    untimed_advice = ""
    upload_steps = ""  # with places for {grades} and {feedback}

    @property
    def choice(self) -> str:
        """Its name for the option `--lms`."""
        return type(self).__name__.lower()

    @property
    def title(self) -> str:
        """Its name in a message."""
        return self.name

    def read_names(self, files: dict[str, DownloadedFile]) -> list[NamedFile]:
        """The files, given by their paths, that are named as this LMS names them."""
        pattern = re.compile(self.pattern, re.DOTALL)
        named = []
        for path, file in files.items():
            match = pattern.fullmatch(path)
            if match and not (match["own_name"] or "").endswith("/"):
                named.append(NamedFile(file, **match.groupdict("")))  # type: ignore[arg-type]
        return named

    def complete(self, named: list[NamedFile], expected: Expected) -> None:
        """Fill in what takes more than one file's name. Raises CourseError if it is in doubt."""

    def student_ids(self, people: list[Person], known: Directory) -> dict[str, str]:
        """A student id for each `lms_id`, which stays the same from one download to the next."""
        return {one.lms_id: safe_id(self.prefix + one.lms_id) for one in people}

    def numbered_id(self, person: Person) -> str:
        """Makes a student id for someone whose name alone may be another's."""
        return safe_id(f"{slug(person.name) or safe_id(person.name)}-{person.lms_id}")

    def name_in_label(self, label: str, lms_id: str) -> str:
        """The sender's name as the download had it, if it may be a group's."""
        return ""

    def restore_names(self, folder: Path, names: list[str]) -> None:
        """Undo the LMS's renaming of the files that have been unpacked into `folder`."""

    def group_member(self, table: Table, row: int) -> Person | None:
        """Whom a row of the LMS's own file of groups is about, if it has such a file."""
        return None
