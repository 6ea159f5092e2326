"""Defines what an export tells the instructor. `course export` prints each list as a table."""

from dataclasses import dataclass, field
from typing import NamedTuple


class UngradedStudent(NamedTuple):
    """Names a student for whom no grade was written."""

    name: str
    state: str
    why: str


class ReplacedGrade(NamedTuple):
    """Describes a grade in the LMS that the upload will replace."""

    name: str
    old: str
    new: str
    origin: str  # who gave the old grade


class UnmatchedStudent(NamedTuple):
    """Names a student who has work, but no certain row in the LMS's gradebook file."""

    student: str
    name: str
    why: str


class StudentConcern(NamedTuple):
    """States something about a student's work that a person should look at."""

    name: str
    text: str


@dataclass
class ExportSummary:
    """Says what an export wrote, and whom it left out."""

    written: int = 0  # the number of grades
    lms: str = ""  # the one that the file is for
    column: str = ""  # the heading of the LMS's column that was filled
    blank: list[UngradedStudent] = field(default_factory=list)
    replaced: list[ReplacedGrade] = field(default_factory=list)
    unmatched: list[UnmatchedStudent] = field(default_factory=list)
    concerns: list[StudentConcern] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
