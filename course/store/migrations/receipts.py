"""Upgrades the receipts of format 1, which are the `.receipt.json` files in `submitted/`.

A student's folder has one receipt, and so has each of their attempts. `store/attempts.py` upgrades
them in memory as it reads them, and the next command that writes stores the outcome.
"""

from pathlib import Path
from typing import Any

from course.model.attempts import Attempt, work_versions
from course.model.folder import TIMESTAMP_FILE
from course.store.folder_view import FolderView, read_stamp


class FolderReceipt(FolderView):
    """Holds the receipt of a student's folder in either format, with the fields of format 1."""

    format: int = 1
    counted: str = ""  # the name of the attempt whose files were visible
    picked: bool = False  # staff chose that attempt
    email: str = ""
    attempts: Any = 0  # format 1 lists their names, and format 2 counts them


def upgrade_attempt(attempt: Attempt, folder: Path) -> None:
    """Fills in what format 1 did not say about the attempt that is stored in `folder`."""
    # In format 1, `stamp` repeated the LMS's time, and a time given by hand had a file of its own.
    has_stamp_by_hand = (folder / TIMESTAMP_FILE).exists()
    attempt.stamp = read_stamp(folder) if has_stamp_by_hand else None
    attempt.by_hand = attempt.name.endswith("by-hand")
    attempt.order_unknown = attempt.lms == "Brightspace" and bool(attempt.unread_time)


def upgrade_folder(old: FolderReceipt, attempts: list[Attempt]) -> FolderView:
    """Returns what the receipt of a student's folder holds in format 2, given that of format 1.

    The student's address and the choice by staff move to the attempts, where format 2 has them.
    """
    files = _digests_shown_for(old.counted, attempts) if old.counted else None
    for attempt in attempts:
        attempt.email = attempt.email or old.email
        if old.picked and attempt.name == old.counted:
            # A choice lapses when another attempt comes, so it notes how many there were.
            attempt.chosen_among = len(old.attempts)
    return FolderView(files=files, stamp=old.stamp, timed=old.counted, attempts=len(attempts))


def _digests_shown_for(name: str, attempts: list[Attempt]) -> dict[str, str]:
    """Returns the digests of the work as of the attempt with this name, or else of the latest."""
    versions = work_versions(attempts)
    for version in reversed(versions):
        if any(attempt.name == name for attempt in version.attempts):
            return version.digests
    return versions[-1].digests
