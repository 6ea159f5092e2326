"""What an export tells the instructor."""

from dataclasses import dataclass, field
from typing import NamedTuple


class LeftOut(NamedTuple):
    """A student for whom no grade was written."""

    name: str
    state: str
    why: str


class Replaced(NamedTuple):
    """A grade in the LMS that the upload will replace."""

    name: str
    old: str
    new: str
    origin: str


@dataclass
class ExportSummary:
    """What an export wrote, and whom it left out."""

    written: int = 0
    lms: str = ""  # the one that the file is for
    column: str = ""
    blank: list[LeftOut] = field(default_factory=list)
    replaced: list[Replaced] = field(default_factory=list)
    unmatched: list[tuple[str, str, str]] = field(default_factory=list)  # id, name, and why
    concerns: list[tuple[str, str]] = field(default_factory=list)  # who, and what else to know
    remarks: list[str] = field(default_factory=list)
