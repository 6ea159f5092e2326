"""Gradescope. A folder is named like `submission_5001`, and one file says whose each is."""

import re

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from course.lms.archive import DownloadedFile, tidy
from course.lms.base import Expected, Lms, NamedFile
from course.lms.people import Person
from course.model.errors import CourseError

METADATA = "submission_metadata.yml"


class Submitter(BaseModel):
    """A student, as the metadata has them."""

    name: str = Field(default="", alias=":name")
    sid: str = Field(default="", alias=":sid")
    email: str = Field(default="", alias=":email")


class Described(BaseModel):
    """A folder, as the metadata has it."""

    submitters: list[Submitter] = Field(default=[], alias=":submitters")
    created_at: str = Field(default="", alias=":created_at")


class Gradescope(Lms):
    """The zip from Export Submissions."""

    name = "Gradescope"
    pattern = rf"{re.escape(METADATA)}|(?P<lms_id>submission_\d+)/(?P<own_name>.+)"

    def complete(self, named: list[NamedFile], expected: Expected) -> None:
        metadata = [one.file for one in named if not one.lms_id]
        if not metadata:
            raise CourseError(
                f"This looks like Gradescope's export, but it lacks {METADATA}, which names the "
                "students. If the folders' names are the students' ids, add --lms plain."
            )
        folders = _read_metadata(metadata[0])
        for one in named:
            if not one.lms_id:
                continue
            folder = folders.get(one.lms_id, Described())
            people = []
            for sent in folder.submitters:
                if lms_id := tidy(sent.email.lower() or sent.sid):
                    people.append(Person(tidy(sent.name), self.name, lms_id, sent.sid, sent.email))
            if not people:
                one.lms_id, one.remark = "", f"Left out. {METADATA} names nobody for it."
                continue
            # A group has no name of its own, so its work is filed under one member.
            first = min(people, key=lambda person: person.lms_id)
            one.name, one.lms_id = first.name, first.lms_id
            one.login, one.email, one.time = first.login, first.email, folder.created_at
            one.members = people


def _read_metadata(file: DownloadedFile) -> dict[str, Described]:
    import yaml

    # Gradescope may end one YAML document and begin another between two submissions.
    text = re.sub(rb"(?m)^(\.\.\.|---)\s*$", b"", file.read())
    try:
        # This loader builds nothing but text, lists and mappings, so an id keeps its zeros.
        found = yaml.load(text, yaml.CBaseLoader)
        return TypeAdapter(dict[str, Described]).validate_python(found)
    except (yaml.YAMLError, ValidationError):
        raise CourseError(f"{METADATA} is damaged. Export the submissions again.") from None
