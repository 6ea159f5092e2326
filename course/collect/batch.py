"""Collecting a whole download."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from course.collect.attempts import add_uploads
from course.collect.unpack import Remarks
from course.lms.archive import open_download
from course.lms.base import Expected, Lms, Sender
from course.lms.groups import read_groups_file
from course.lms.systems import Download, apply_roster, lms_named, read_download, read_sheet
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.handed_in import identify, other_assignments
from course.model.policy import DeadlinePolicy
from course.namesakes import learn_who_is_who
from course.roster import enrol, known_people, learn_from_sheet, store_groups, store_teams
from course.store.attempts import StudentFolder, Submissions
from course.store.groups import load_groups
from course.store.record import ClassRecord
from course.text.terminal import with_progress

SAMPLES = 10  # notebooks, to tell which assignment a download is for


@dataclass
class Collected:
    """What came of a download. Students are given by their ids."""

    lms: Lms
    remarks: Remarks
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    untimed: list[str] = field(default_factory=list)  # with no time, and no sign either way
    held: dict[str, list[str]] = field(default_factory=dict)  # by the problem with their time
    advice: list[str] = field(default_factory=list)


def collect(
    assignment: Assignment,
    path: Path,
    roster: Path | None = None,
    groups: Path | None = None,
    lms: str | None = None,
    drafts: bool = False,
) -> Collected:
    """Put the work in the zip or folder at `path` into `submitted/`.

    `roster` is the LMS's gradebook file, and `groups` a CSV of who is in which group.
    Raises CourseError if any of the three cannot be used; a single bad file is only listed.
    """
    course, submitted = assignment.course, assignment.course.root / "submitted"
    place = path.resolve()
    if submitted.resolve().is_relative_to(place) or place.is_relative_to(submitted):
        raise CourseError("Name the download itself, and keep it outside submitted/.")
    DeadlinePolicy.load(course)  # a bad setting stops the run before it changes anything
    groups_table = read_groups_file(groups) if groups else None
    sheet = read_sheet(roster, course) if roster else None
    with open_download(path) as files, course.lock():
        students = set(known_people(assignment))
        if sheet:
            prefix = lms_named(sheet.lms).prefix
            students |= {prefix + listed.lms_id for listed in sheet.people.values()}
        download = read_download(files, Expected(path, assignment.name, students), lms)
        _check_assignment(assignment, download)
        outcome = Collected(download.lms, download.remarks)
        if sheet and not apply_roster(download, sheet, drafts):
            outcome.advice.append(f"No name or id in {sheet.path.name} is in the download.")
        if sheet:  # for work that was collected without it, before anyone else gets an id
            learn_who_is_who(assignment, sheet)
        if groups_table and download.lms.files_groups_under_member:
            store_groups(assignment, groups_table, download.lms)
        people = [sender.person for sender in download.senders.values()]
        ids = enrol(assignment, download.lms, people + download.absent, rename=bool(sheet))
        for lms_id, student in ids.items():
            if lms_id != student and lms_id.casefold() == student.casefold():
                remark = f"Collected for {student}, whose id differs only in case."
                outcome.remarks.append((lms_id, remark))
        if download.lms.files_groups_under_member:  # and perhaps under another than last time
            holders = load_groups(course, assignment.name).holders
            ids = {lms_id: holders.get(student, student) for lms_id, student in ids.items()}
        senders = [(ids[lms_id], sender) for lms_id, sender in download.senders.items()]
        try:
            is_changed = _keep_uploads(assignment, senders, outcome.remarks)
            teams = {student: sender.members for student, sender in senders if sender.members}
            store_teams(assignment, download.lms, teams)
            if groups_table and not store_groups(assignment, groups_table, download.lms):
                outcome.advice.append(f"No group in {groups_table.path.name} has any work.")
            if sheet:
                learn_who_is_who(assignment, sheet)
                outcome.advice += learn_from_sheet(assignment, sheet)
            record = ClassRecord(assignment)
            record.sync()
        except OSError as error:
            raise CourseError(
                f"Collecting stopped: {error}. Put that right and run it again."
            ) from None
    outcome.advice += record.ids_alike()
    _sum_up(record, is_changed, outcome)
    return outcome


def _keep_uploads(
    assignment: Assignment, senders: list[tuple[str, Sender]], remarks: Remarks
) -> dict[str, bool]:
    """Gives whether anything is new, for each student."""
    submissions = Submissions(assignment)
    is_changed: dict[str, bool] = {}
    for student, sender in with_progress("Collecting", senders):
        is_new = add_uploads(StudentFolder(submissions, student), sender.uploads.values(), remarks)
        is_changed[student] = is_changed.get(student, False) or is_new
    return is_changed


def _sum_up(record: ClassRecord, is_changed: dict[str, bool], outcome: Collected) -> None:
    statuses = record.statuses
    for student, changed in is_changed.items():
        status = statuses.get(student)
        if student in record.left_out:
            outcome.remarks.append((student, "Kept, but not counted: they have been dropped."))
        elif not (status and status.counted):
            outcome.remarks.append((student, "No file of theirs could be collected."))
        else:
            (outcome.changed if changed else outcome.unchanged).append(student)
            timed = status.counted.version.timed
            if status.time_problem:
                outcome.held.setdefault(status.time_problem, []).append(student)
            elif not (timed.clock or timed.stamp or timed.on_time or timed.why_untimed):
                outcome.untimed.append(student)


def _check_assignment(assignment: Assignment, download: Download) -> None:
    """Stops last week's download before it becomes everyone's latest attempt."""
    notebooks = {}
    for lms_id, sender in download.senders.items():
        for upload in sender.uploads.values():
            for name, file in upload.files:
                if name.endswith(".ipynb"):
                    notebooks[lms_id] = file
    with TemporaryDirectory() as folder:
        for number, file in enumerate(list(notebooks.values())[:SAMPLES]):
            with suppress(CourseError):
                Path(folder, f"{number}.ipynb").write_bytes(file.read())
        samples = list(Path(folder).iterdir())
        if len(samples) < 2 or any(identify(assignment, path) for path in samples):
            return
        for other in other_assignments(assignment):
            if all(identify(other, path) for path in samples):
                raise CourseError(f"This is work for '{other.name}', not for '{assignment.name}'.")
