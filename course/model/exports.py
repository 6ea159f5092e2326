"""Works out whether a grade in the LMS came from one of our exports, or from a person.

`course export` reads a gradebook file from the learning management system (LMS), and writes an
upload for it. It keeps an `ExportHistory` of each grade, so as not to overwrite a person's change.
"""

from dataclasses import dataclass
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum

from pydantic import BaseModel

EXPORTED_DECIMALS = 2


class Origin(StrEnum):
    """Says where a grade in the LMS came from, in the words that an export prints."""

    BLANK = "blank"
    CLEARED = "blank after an upload"
    OURS = "exported earlier"
    PERSON = "changed in the LMS"
    UNCLEAR = "put back, or not uploaded"


@dataclass(frozen=True)
class LmsGrade:
    """Holds one student's grade, as the LMS's gradebook file shows it."""

    text: str
    value: float | None  # None for a blank, and for a grade in words
    decimals: int  # to which the LMS has rounded it
    version: str  # the same in two files only if nobody has changed the grade between them

    def shows(self, grade: float) -> bool:
        """Says whether this is what the LMS would show for an exported grade."""
        decimals = min(self.decimals, EXPORTED_DECIMALS)
        step = Decimal(10) ** -decimals
        rounded = Decimal(repr(grade)).quantize(step, ROUND_HALF_UP)
        return float(rounded) == self.value


class ExportHistory(BaseModel):
    """Holds what is known about one student's grade in one column of the LMS's gradebook."""

    # The grade of ours that the LMS last held, and then each one that has been exported since.
    grades: list[float] = []
    exported_at: datetime | None = None  # when the last of them was first exported
    last_exported_at: datetime | None = None  # when it was last exported
    was_uploaded: bool = False  # a classmate's grade has shown that its export reached the LMS
    held_version: str = ""  # the `LmsGrade.version` that was last known to be ours
    downloaded_at: datetime | None = None  # of the gradebook file that was last read
    first_read_at: datetime | None = None  # when an export first read that file

    def origin_of(self, held: LmsGrade) -> Origin:
        """Works out who gave `held`, which is the grade that the LMS has now."""
        if not held.text:
            if self.held_version or self.was_uploaded:
                return Origin.CLEARED
            return Origin.BLANK
        if held.version == self.held_version:
            return Origin.OURS
        if not any(held.shows(grade) for grade in self.grades):
            return Origin.PERSON
        if held.shows(self.grades[-1]):
            return Origin.OURS
        # A later export that was never uploaded looks the same as one that a person has undone.
        return Origin.UNCLEAR

    def note_held(self, held: LmsGrade) -> None:
        """Takes note of the grade that the LMS has now, and forgets those that it has replaced."""
        origin = self.origin_of(held)
        if origin is Origin.PERSON:
            self.grades = []
        elif origin is Origin.OURS and held.version != self.held_version:
            self.grades = [grade for grade in self.grades if held.shows(grade)]
            self.held_version = held.version

    def note_exported(self, grade: float, held: LmsGrade, time: datetime) -> None:
        """Adds a grade that was written into an upload while the LMS had `held`."""
        if not self.grades or self.grades[-1] != grade:
            self.grades = [earlier for earlier in self.grades if earlier != grade]
            self.grades.append(grade)
            self.exported_at = time
        self.last_exported_at = time
        if held.shows(grade):
            self.note_held(held)

    @property
    def export_times(self) -> tuple[datetime | None, datetime | None]:
        """Returns when the latest grade was first and last exported. One upload shares these."""
        return self.exported_at, self.last_exported_at

    def has_arrived(self, held: LmsGrade) -> bool:
        """Says whether the LMS holds the latest exported grade, and no earlier one explains it."""
        if self.last_exported_at is None or not self.grades:
            return False
        matching = [grade for grade in self.grades if held.shows(grade)]
        return matching == [self.grades[-1]]
