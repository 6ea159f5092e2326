"""Copying deadlines into the gradebook, where nbgrader's own commands look for them."""

import json
from datetime import datetime

from course.gradebook import dates
from course.gradebook.database import Database, transaction
from course.gradebook.dates import EPOCH, SubmissionDates, stored
from course.gradebook.entries import read_entries, read_names
from course.model.assignment import Assignment
from course.model.deadlines import DUE, PENALTIES, Deadlines
from course.model.files import write_atomically
from course.model.folder import SETTINGS_FILE
from course.submissions.times import parse_stamp
from course.text.terminal import say


def record_deadlines(db: Database, assignment: Assignment) -> None:
    """Copy times, due dates and penalties into the gradebook, so that the formgrader agrees."""
    course = assignment.course
    with course.lock():
        with transaction(db):
            deadlines = Deadlines(db, assignment)
            settings = deadlines.for_gradebook()
            copies = [[key, stored(value)] for key, value in settings.items()]
            copies += [[PENALTIES, None]] * bool(deadlines.policy.percent_per_day)
            if changed := copies != deadlines.copies:
                # Old and new together, so that a kill on either side of the commit is harmless.
                write_atomically(deadlines.copies_file, json.dumps(deadlines.copies + copies))
            _write_rows(db, deadlines, deadlines.by_hand | settings)
        if changed:
            write_atomically(deadlines.copies_file, json.dumps(copies))
    for key, old in deadlines.by_hand.items():
        if settings.get(key, old) != old:
            what = f"{key}'s extension, {old - EPOCH}," if key else f"The due date, {old} UTC,"
            say(f"{what} was set through nbgrader. The one in {SETTINGS_FILE} has replaced it.")
    if deadlines.extensions:
        known = {*read_names(db), *course.submitters(assignment.name)}
        for student in sorted(deadlines.extensions.keys() - known):
            say(f"{SETTINGS_FILE} gives an extension to '{student}', but no student has that id.")


def _write_rows(db: Database, deadlines: Deadlines, wanted: dict[str, datetime | None]) -> None:
    """Only the rows that differ."""
    name = deadlines.assignment.name
    if deadlines.stored_due != wanted.get(DUE):
        dates.write_due_date(db, name, wanted.get(DUE))
    for student, old in deadlines.stored_dates.items():
        handed_in = parse_stamp(deadlines.stamp(student), deadlines.policy.timezone)
        if (new := SubmissionDates(old.id, handed_in, wanted.get(student))) != old:
            dates.write_dates(db, new)
        if not deadlines.sets_penalties:
            continue
        owed = deadlines.lateness(student).cost if handed_in and deadlines.can_cost(student) else 0
        shares, before = (
            _shares(db, name, student, owed),
            deadlines.stored_penalties.get(student, {}),
        )
        for row_id in shares.keys() | before.keys():
            if shares.get(row_id) != before.get(row_id):
                dates.write_penalty(db, row_id, shares.get(row_id))


def _shares(db: Database, assignment: str, student: str, owed: float) -> dict[str, float]:
    """nbgrader keeps a penalty for each notebook, and none may pass what that notebook earned."""
    shares = {}
    for entry in read_entries(db, assignment, student).values() if owed else ():
        for notebook, row_id in entry.notebook_ids.items():
            earned = sum(mark.score or 0 for key, mark in entry.marks.items() if key[0] == notebook)
            if share := max(0, min(owed, earned)):
                shares[row_id], owed = share, round(owed - share, 6)
    return shares
