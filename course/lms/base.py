"""Defines `Lms`, the base class for each LMS's download, and the records that reading one gives.

A download is the zip or folder of all students' work. An LMS says who sent each file, and when, in
the file's path. So each file becomes a `ParsedFile`. `download.py` then gathers the files that
came together into an `Upload`, and the uploads of one student or group into a `Sender`.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from course.lms.archive import DownloadedFile
from course.lms.dates import read_clock
from course.lms.gradebook import LmsGradebook
from course.lms.people import Directory, Person, id_from_name, safe_id
from course.lms.tables import CsvTable
from course.model.errors import CourseError


@dataclass(frozen=True)
class DownloadContext:
    """Holds what is known about a download before it is read."""

    path: Path  # of the zip or folder
    assignment: str
    students: Collection[str]  # their ids in the course, with those that `--roster` would add


class CollectRemark(NamedTuple):
    """Tells the instructor what became of one file, student or row."""

    subject: str
    text: str


@dataclass
class ParsedFile:
    """Holds a file of a download, and what its path says.

    Each named group of `Lms.pattern` sets the field of the same name.
    """

    file: DownloadedFile
    lms_id: str = ""  # of the sender; "" if the file is nobody's
    original_name: str = ""  # that the student gave the file; "" for a file that the LMS added
    name: str = ""  # of the sender
    login: str = ""
    email: str = ""
    time: str = ""
    late: str = ""  # the LMS's word that marks late work
    order: str = ""  # sorts one sender's uploads, where there is no time
    label: str = ""  # what stands before `original_name`, if feedback goes back under it
    members: list[Person] = field(default_factory=list)  # of the group that sent it
    remark: str = ""  # for the instructor


class UploadedFile(NamedTuple):
    """Pairs a file of a download with the name that the student gave it."""

    original_name: str
    file: DownloadedFile


@dataclass
class Upload:
    """Holds the files that were handed in at one time, and what the LMS says about them.

    Every field but `files` is copied by its name into the `Attempt` that is stored.
    """

    lms: str
    lms_id: str
    login: str = ""
    label: str = ""  # as in `ParsedFile`
    late: bool = False  # the LMS says that it is late
    on_time: bool = False  # the LMS says that it is not
    clock: datetime | None = None  # when it was handed in
    unread_time: str = ""  # the LMS's words for a time that could not be read
    order: str = ""  # sorts one sender's uploads
    order_unknown: bool = False  # the order would follow from `unread_time`
    files: list[UploadedFile] = field(default_factory=list)

    def take_time(self, text: str) -> None:
        """Sets `clock` from the LMS's words, or keeps them if they cannot be read for certain."""
        try:
            self.clock = read_clock(text)
        except CourseError:
            self.unread_time = text


class UploadKey(NamedTuple):
    """Tells one sender's uploads apart, by what the paths of their files say."""

    time: str
    late: str


@dataclass
class Sender:
    """Holds one student's or one group's part of a download."""

    person: Person
    uploads: dict[UploadKey, Upload] = field(default_factory=dict)
    members: list[Person] = field(default_factory=list)  # if it is a group that the download lists


class Lms:
    """Describes one LMS's download. A subclass has to give only `name` and `pattern`."""

    # The name is stored with each attempt, so it is never changed.
    name: str
    # This matches a file's path. Its groups are named after the fields of `ParsedFile`.
    pattern: str
    # A student id is this prefix and the LMS's own id.
    prefix = ""
    # This reads the LMS's gradebook file, if it has one.
    gradebook_class: type[LmsGradebook] | None = None
    # False means that a student's own file or folder could match `pattern` by chance.
    has_distinctive_names = True
    # True means that work with no late mark is known to be on time.
    marks_all_late_work = False
    # True means that a group's work has the group's name, but the id of any one member.
    puts_group_work_under_member = False
    # True means that the download may name only those members of a group who uploaded something.
    lists_only_uploaders = False
    # True means that the LMS's ids hold for one assignment only, so ours are made from names.
    makes_ids_from_names = False
    # This tells the instructor how to get the times that the download lacks.
    untimed_advice = ""
    # This tells the instructor how to upload. It has places for {grades} and {feedback}.
    upload_steps = ""

    @property
    def option_value(self) -> str:
        """Returns the word that chooses this LMS after the option `--lms`."""
        return type(self).__name__.lower()

    @property
    def title(self) -> str:
        """Returns what a message calls this LMS."""
        return self.name

    def parse_paths(self, files: dict[str, DownloadedFile]) -> list[ParsedFile]:
        """Parses each path that matches `pattern`, and passes over the others.

        The keys of `files` are the paths, without any folders that enclose the whole download.
        """
        pattern = re.compile(self.pattern, re.DOTALL)
        parsed_files = []
        for path, file in files.items():
            match = pattern.fullmatch(path)
            if not match:
                continue
            fields = match.groupdict(default="")
            is_students_subfolder = fields["original_name"].endswith("/")
            if not is_students_subfolder:
                parsed_files.append(ParsedFile(file, **fields))  # type: ignore[arg-type]
        return parsed_files

    def finish_parsing(self, parsed_files: list[ParsedFile], context: DownloadContext) -> None:
        """Fills in, in place, whatever takes more than one file's path to find out.

        Raises CourseError if it is in doubt whose a file is.
        """

    def student_ids(self, people: list[Person], known: Directory) -> dict[str, str]:
        """Maps each person's LMS id to a student id, which is the same in every download."""
        return {person.lms_id: safe_id(self.prefix + person.lms_id) for person in people}

    def numbered_id(self, person: Person) -> str:
        """Makes a student id such as `ana-lima-102`, for someone whose name may be another's."""
        return safe_id(f"{id_from_name(person.name)}-{person.lms_id}")

    def sender_name_in_label(self, label: str, lms_id: str) -> str:
        """Returns the sender's name in a `ParsedFile.label`, if that may be a group's name."""
        return ""

    def restore_file_names(self, folder: Path, names: list[str]) -> None:
        """Undoes the LMS's renaming of the files that have been unpacked into `folder`."""

    def group_member(self, table: CsvTable, row: int) -> Person | None:
        """Returns whom a row of the LMS's own file of groups is about, if it has such a file."""
        return None
