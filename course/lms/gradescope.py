"""Reads Gradescope's download of students' work.

A folder of the download is named like `submission_5001`. One YAML file says whose each folder is.
"""

import re

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from course.lms.archive import DownloadedFile, clean_lms_text
from course.lms.base import DownloadContext, Lms, ParsedFile
from course.lms.people import Person
from course.model.errors import CourseError

METADATA_FILE = "submission_metadata.yml"


class SubmitterMetadata(BaseModel):
    """Holds what the metadata file says about one student."""

    name: str = Field(default="", alias=":name")
    sid: str = Field(default="", alias=":sid")  # their id at the university
    email: str = Field(default="", alias=":email")


class FolderMetadata(BaseModel):
    """Holds what the metadata file says about one folder."""

    submitters: list[SubmitterMetadata] = Field(default=[], alias=":submitters")
    created_at: str = Field(default="", alias=":created_at")


class Gradescope(Lms):
    """Reads the zip from Export Submissions."""

    name = "Gradescope"
    # Until `finish_parsing` has run, `lms_id` is the folder's name. The metadata file has none.
    pattern = rf"{re.escape(METADATA_FILE)}|(?P<lms_id>submission_\d+)/(?P<original_name>.+)"

    def finish_parsing(self, parsed_files: list[ParsedFile], context: DownloadContext) -> None:
        """Gives each file its sender and time from the metadata file, or raises CourseError."""
        metadata_files = [parsed.file for parsed in parsed_files if not parsed.lms_id]
        if not metadata_files:
            raise CourseError(
                f"This looks like Gradescope's export, but it lacks {METADATA_FILE}, which names "
                "the students. If the folders' names are the students' ids, add --lms plain."
            )
        folders = _read_folder_metadata(metadata_files[0])
        for parsed in parsed_files:
            if parsed.lms_id:
                self._apply_metadata(parsed, folders.get(parsed.lms_id, FolderMetadata()))

    def _apply_metadata(self, parsed: ParsedFile, folder: FolderMetadata) -> None:
        """Gives the file its folder's sender and time, or makes it nobody's if there is none."""
        members = self._submitters_of(folder)
        if not members:
            parsed.lms_id = ""
            parsed.remark = f"Left out. {METADATA_FILE} names nobody for it."
            return
        # A group has no name of its own, so its work is filed under one member.
        sender = min(members, key=lambda member: member.lms_id)
        parsed.name = sender.name
        parsed.lms_id = sender.lms_id
        parsed.login = sender.login
        parsed.email = sender.email
        parsed.time = folder.created_at
        parsed.members = members

    def _submitters_of(self, folder: FolderMetadata) -> list[Person]:
        """Returns those of the folder's submitters who have an e-mail address or an id."""
        people = []
        for submitter in folder.submitters:
            lms_id = clean_lms_text(submitter.email.lower() or submitter.sid)
            if lms_id:
                name = clean_lms_text(submitter.name)
                person = Person(name, self.name, lms_id, login=submitter.sid, email=submitter.email)
                people.append(person)
        return people


def _read_folder_metadata(file: DownloadedFile) -> dict[str, FolderMetadata]:
    """Returns what the metadata file says, by the folder's name, or raises CourseError."""
    import yaml  # slow to import, and needed for Gradescope alone

    # Gradescope may end one YAML document and begin another between two submissions.
    one_document = re.sub(rb"(?m)^(\.\.\.|---)\s*$", b"", file.read())
    try:
        # This loader builds nothing but text, lists and mappings, so an id keeps its zeros.
        loaded = yaml.load(one_document, yaml.CBaseLoader)
        return TypeAdapter(dict[str, FolderMetadata]).validate_python(loaded)
    except (yaml.YAMLError, ValidationError):
        raise CourseError(f"{METADATA_FILE} is damaged. Export the submissions again.") from None
