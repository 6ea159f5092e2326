"""Reads and writes the visible files in a student's folder of `submitted/`.

Those files are a *view*: a copy, for nbgrader and for people, of the attempt that counts. People
may change them, so a hidden receipt notes what we last put there. `attempts.py` compares the two.
"""

import os
from pathlib import Path

from pydantic import BaseModel

from course.model.digests import NEVER_READ, handed_in_digest
from course.model.files import write_atomically
from course.model.folder import TIMESTAMP_FILE

RECEIPT_FILE = ".receipt.json"
DO_NOT_WAIT = getattr(os, "O_NONBLOCK", 0)  # a student's file may be a pipe; Windows has none
LONGEST_STAMP = 200  # bytes


class FolderView(BaseModel):
    """Notes what we last put in a student's folder. Any difference from it is someone's change."""

    files: dict[str, str] | None = None  # digests by name; None while the files are being replaced
    stamp: str = ""  # the text of timestamp.txt
    timed: str = ""  # the name of the attempt whose time is in timestamp.txt
    attempts: int = 0  # how many attempts the student had
    signature: str = ""  # a digest of the files' sizes and times, which spares reading them again


def read_stamp(folder: Path | str, name: str = TIMESTAMP_FILE) -> str:
    """Returns the text of `timestamp.txt`, or of another short file. It is "" if there is none."""
    try:
        # Making a Path would cost more than reading the file.
        descriptor = os.open(f"{folder}/{name}", os.O_RDONLY | DO_NOT_WAIT)
        with os.fdopen(descriptor, "rb", buffering=0) as file:
            content = file.read(LONGEST_STAMP) or b""
    except OSError:
        return ""
    return content.decode("utf-8-sig", "replace").strip()


def write_or_remove(path: Path, text: str) -> None:
    """Writes the text to the file, or removes the file if the text is empty."""
    if text:
        write_atomically(path, text)
    else:
        path.unlink(missing_ok=True)


def copy_student_file(source: Path, target: Path) -> None:
    """Copies a student's file. A link, a special file or a huge one is hard-linked, not read."""
    if handed_in_digest(source).startswith(NEVER_READ):
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        os.link(source, target, follow_symlinks=False)
    else:
        write_atomically(target, source.read_bytes())
