"""Works out what an attempt's files hold, and where the attempt stands in time.

An *attempt* is the set of files that a student handed in at one time. `attempts.py` stores
attempts, and asks this module whatever depends on the assignment's notebooks or settings.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from course.model.assignment import Assignment
from course.model.attempts import DOCUMENTS, Attempt, FileContent
from course.model.deadlines import parse_stamp
from course.model.digests import NEVER_READ, digest, handed_in_digest
from course.model.files import files_in
from course.model.folder import TIMESTAMP_FILE
from course.model.handed_in import Unreadable, original_of, read_cells
from course.model.policy import DeadlinePolicy

NO_PERMISSION = f"{NEVER_READ} 0"  # stands for the digest of a file that we may not open
DOCUMENT_ENDING = re.compile("|".join(rf"\{ending}\b" for ending in DOCUMENTS), re.IGNORECASE)
MOST_DOCUMENT_NAMES = 200
LONGEST_DOCUMENT_NAME = 170


def document_names_in(code: str) -> list[str]:
    """Returns the pieces of the code that end as a document's name does, such as in `.txt`.

    A *document*, such as a PDF or a picture, is for people to read and cannot change a score,
    unless the code names it. Where a name begins is not known, so each piece is long enough to
    hold any name, and `model/attempts.py` asks whether a piece ends in a file's name.
    """
    pieces = set()
    for match in list(DOCUMENT_ENDING.finditer(code))[:MOST_DOCUMENT_NAMES]:
        start = max(match.end() - LONGEST_DOCUMENT_NAME, 0)
        pieces.add(code[start : match.end()])
    return sorted(pieces)


class Submissions:
    """Reads attempts under one assignment's notebooks and settings. A class shares one of these."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.limit_mb = assignment.course.grading.notebook_mb
        self.policy = DeadlinePolicy.load(assignment.course)
        # An attempt that was read under other notebooks or another limit has to be read again.
        notebook_names = [notebook.name for notebook in assignment.notebooks]
        self.settings_digest = digest([notebook_names, self.limit_mb])[:12]

    def ordering_time(self, attempt: Attempt) -> datetime | None:
        """Returns the time by which an attempt is sorted among the student's others, if any.

        Files that were put in place by hand go by their `timestamp.txt`. Any other attempt goes by
        the LMS's time even if staff have replaced that, so forgiving lateness moves no attempt.
        """
        if attempt.by_hand and attempt.stamp:
            stamped = parse_stamp(attempt.stamp, self.policy.timezone)
            return stamped.replace(tzinfo=UTC) if stamped else None
        clock = attempt.lms_clock or attempt.clock
        return self.policy.zoned(clock) if clock else None

    def describe(self, attempt: Attempt, folder: Path) -> None:
        """Reads the files in `folder`, and notes in the attempt what each of them holds."""
        files = {}
        for name, path in files_in(folder).items():
            if name != TIMESTAMP_FILE:
                files[name] = self._read_content(path)
        attempt.files = files
        attempt.recognised_with = self.settings_digest

    def _read_content(self, path: Path) -> FileContent:
        """Returns a file's digest and, if it is a notebook, what tells it from other versions."""
        content = FileContent(digest=NO_PERMISSION)
        with suppress(Unreadable, PermissionError):
            content.digest = handed_in_digest(path)
            cells = read_cells(path, self.limit_mb)
            content.notebook = original_of(self.assignment, cells).name

            # Outputs, empty cells and spaces at the end of a line do not make a new version.
            written = []
            for cell in cells:
                text = cell.source.rstrip()
                if text:
                    lines = [line.rstrip() for line in text.split("\n")]
                    written.append((cell.is_code, lines, cell.attachments))
            content.cells = digest(written)[:20]

            code = "\n".join(cell.source for cell in cells if cell.is_code)
            content.documents = document_names_in(code)
        return content
