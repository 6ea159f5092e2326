"""What the LMS said about a submission, kept in a hidden file that the grader ignores."""

from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

RECEIPT_FILE = ".receipt.json"


class Receipt(BaseModel):
    lms: str = ""
    lms_id: str = ""
    late: bool = False  # the LMS's own mark
    clock: datetime | None = None  # the LMS gives its times with no zone
    stamp: str = ""  # what was written to timestamp.txt, so that an edit by hand is known
    label: str = ""  # the name in the download by which the LMS takes feedback back

    @classmethod
    def load(cls, folder: Path) -> "Receipt":
        """An empty receipt for work that did not come through `course collect`."""
        try:
            return cls.model_validate_json((folder / RECEIPT_FILE).read_bytes())
        except (OSError, ValidationError):
            return cls()
