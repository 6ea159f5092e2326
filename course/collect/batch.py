"""Collects a whole download of students' work, which is what `course collect` does.

It reads the download, gives each sender a student id, stores their files as attempts, and then
stores what the download and the instructor's other files say about groups and extensions.

A *sender* is the student or group that an LMS files some work under. The instructor gives the
LMS's gradebook, which is a CSV file, with `--roster`.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from course.collect.attempts import store_uploads
from course.lms.archive import DownloadedFile, open_download
from course.lms.base import CollectRemark, DownloadContext, Lms
from course.lms.download import Download, read_download
from course.lms.gradebook import LmsGradebook
from course.lms.groups import read_groups_file
from course.lms.roster_option import apply_roster
from course.lms.systems import lms_named, read_lms_gradebook
from course.lms.tables import CsvTable
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.handed_in import identify, other_assignments
from course.model.policy import DeadlinePolicy
from course.namesakes import separate_namesakes_in_gradebook
from course.roster.groups import store_groups_from_file, store_groups_from_lms
from course.roster.lms_gradebook import store_groups_and_extensions
from course.roster.students import enrol, known_people
from course.store.attempts import StudentFolder, Submissions
from course.store.groups import load_groups
from course.store.record import ClassRecord
from course.text.terminal import with_progress

MOST_SAMPLES = 10  # notebooks that are read to tell which assignment a download is for


@dataclass
class Collected:
    """Sums up what came of a download. Students are given by their ids."""

    lms: Lms
    remarks: list[CollectRemark]
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # These have no time, and no sign of being either late or on time.
    untimed: list[str] = field(default_factory=list)
    # These get no grade until a problem with their time is solved. The key states the problem.
    held: dict[str, list[str]] = field(default_factory=dict)
    advice: list[str] = field(default_factory=list)


def collect(
    assignment: Assignment,
    path: Path,
    roster: Path | None = None,
    groups: Path | None = None,
    lms: str | None = None,
    drafts: bool = False,
) -> Collected:
    """Puts the work in the zip or folder at `path` into `submitted/`.

    `roster` is the LMS's gradebook file, and `groups` a CSV of who is in which group. `lms` names
    the LMS where the download does not show it. With `drafts`, work that was uploaded but not
    handed in counts too.

    Raises CourseError if one of the three files cannot be used. Bad work is only listed.
    """
    course = assignment.course
    _check_outside_submitted(path, course.root / "submitted")
    DeadlinePolicy.load(course)  # a bad setting stops the run before it changes anything
    groups_table = read_groups_file(groups) if groups else None
    lms_gradebook = read_lms_gradebook(roster, course) if roster else None

    with open_download(path) as files, course.lock():
        context = DownloadContext(
            path, assignment.name, _expected_students(assignment, lms_gradebook)
        )
        download = read_download(files, context, lms)
        _check_is_for_assignment(assignment, download)
        outcome = Collected(download.lms, download.remarks)
        if lms_gradebook:
            if not apply_roster(download, lms_gradebook, drafts):
                outcome.advice.append(
                    f"No name or id in {lms_gradebook.path.name} is in the download."
                )
            # That file may show that work collected earlier is a namesake's. That work moves to
            # its own id first, so that the new uploads are filed with it.
            separate_namesakes_in_gradebook(assignment, lms_gradebook)
        if groups_table and download.lms.puts_group_work_under_member:
            # The groups decide whose folder the new work goes into. Only groups that have work are
            # stored, so `_store_groups` reads the file again once the new work is in.
            store_groups_from_file(assignment, groups_table, download.lms)
        students = _enrol_senders(assignment, download, outcome, rename=lms_gradebook is not None)
        try:
            has_changed = _store_all_uploads(assignment, download, students, outcome)
            _store_groups(assignment, download, students, groups_table, outcome)
            if lms_gradebook:
                # This time it is for the work that has just been stored.
                separate_namesakes_in_gradebook(assignment, lms_gradebook)
                outcome.advice += store_groups_and_extensions(assignment, lms_gradebook)
            record = ClassRecord(assignment)
            record.sync()
        except OSError as error:
            raise CourseError(
                f"Collecting stopped: {error}. Put that right and run it again."
            ) from None
    outcome.advice += record.warnings_about_similar_ids()
    _list_students_by_result(record, has_changed, outcome)
    return outcome


def _check_outside_submitted(download: Path, submitted: Path) -> None:
    """Raises CourseError if the download holds `submitted/`, or lies in it."""
    download = download.resolve()
    submitted = submitted.resolve()
    if submitted.is_relative_to(download) or download.is_relative_to(submitted):
        raise CourseError("Name the download itself, and keep it outside submitted/.")


def _expected_students(assignment: Assignment, lms_gradebook: LmsGradebook | None) -> set[str]:
    """Returns the course's student ids, and those that the people whom the LMS lists would get."""
    students = set(known_people(assignment))
    if lms_gradebook:
        prefix = lms_named(lms_gradebook.lms).prefix
        students.update(prefix + listed.lms_id for listed in lms_gradebook.people.values())
    return students


def _check_is_for_assignment(assignment: Assignment, download: Download) -> None:
    """Raises CourseError if a sample of the notebooks are all copies of another assignment's.

    This stops last week's download before it becomes everyone's latest attempt.
    """
    notebooks = _one_notebook_per_sender(download)
    with TemporaryDirectory() as folder:
        for number, notebook in enumerate(notebooks[:MOST_SAMPLES]):
            with suppress(CourseError):
                Path(folder, f"{number}.ipynb").write_bytes(notebook.read())
        samples = list(Path(folder).iterdir())
        # One student alone may simply have handed in the wrong file.
        if len(samples) < 2 or any(identify(assignment, path) for path in samples):
            return
        for other in other_assignments(assignment):
            if all(identify(other, path) for path in samples):
                raise CourseError(f"This is work for '{other.name}', not for '{assignment.name}'.")


def _one_notebook_per_sender(download: Download) -> list[DownloadedFile]:
    """Returns the last notebook of each sender who has any."""
    notebooks = {}
    for lms_id, sender in download.senders.items():
        for upload in sender.uploads.values():
            for uploaded in upload.files:
                if uploaded.original_name.endswith(".ipynb"):
                    notebooks[lms_id] = uploaded.file
    return list(notebooks.values())


def _enrol_senders(
    assignment: Assignment, download: Download, outcome: Collected, rename: bool
) -> dict[str, str]:
    """Enrols the download's people, and maps each LMS id to the student whose folder gets the work.

    With `rename`, their names replace those on record.
    """
    senders = [sender.person for sender in download.senders.values()]
    students = enrol(assignment, download.lms, senders + download.absent, rename=rename)
    for lms_id, student in students.items():
        if lms_id != student and lms_id.casefold() == student.casefold():
            remark = f"Collected for {student}, whose id differs only in case."
            outcome.remarks.append(CollectRemark(lms_id, remark))
    if not download.lms.puts_group_work_under_member:
        return students
    # The LMS may have picked another member than last time, but a group's work stays in one folder.
    folder_by_member = load_groups(assignment.course, assignment.name).folder_by_member
    return {lms_id: folder_by_member.get(student, student) for lms_id, student in students.items()}


def _store_all_uploads(
    assignment: Assignment, download: Download, students: dict[str, str], outcome: Collected
) -> dict[str, bool]:
    """Stores every sender's uploads, and returns for each student whether anything was new.

    `students` maps each sender's LMS id to the student whose folder gets the work.
    """
    submissions = Submissions(assignment)
    has_changed: dict[str, bool] = {}
    for lms_id, sender in with_progress("Collecting", list(download.senders.items())):
        student = students[lms_id]
        folder = StudentFolder(submissions, student)
        is_new = store_uploads(folder, sender.uploads.values(), outcome.remarks)
        # Several members of a group can share one folder.
        has_changed[student] = has_changed.get(student, False) or is_new
    return has_changed


def _store_groups(
    assignment: Assignment,
    download: Download,
    students: dict[str, str],
    groups_table: CsvTable | None,
    outcome: Collected,
) -> None:
    """Stores the groups that the download names, and then those of the instructor's file."""
    members = {}
    for lms_id, sender in download.senders.items():
        if sender.members:
            members[students[lms_id]] = sender.members
    store_groups_from_lms(assignment, download.lms, members)
    if groups_table and not store_groups_from_file(assignment, groups_table, download.lms):
        outcome.advice.append(f"No group in {groups_table.path.name} has any work.")


def _list_students_by_result(
    record: ClassRecord, has_changed: dict[str, bool], outcome: Collected
) -> None:
    """Puts each student of the download on those of the outcome's lists that apply to them."""
    statuses = record.statuses
    for student, is_changed in has_changed.items():
        if student in record.left_out:
            remark = "Kept, but not counted: they have been dropped."
            outcome.remarks.append(CollectRemark(student, remark))
            continue
        status = statuses.get(student)
        if not status or not status.counted:
            outcome.remarks.append(CollectRemark(student, "No file of theirs could be collected."))
            continue

        if is_changed:
            outcome.changed.append(student)
        else:
            outcome.unchanged.append(student)
        attempt = status.counted.version.timed_attempt
        has_time = attempt.clock or attempt.stamp  # the second is from a `timestamp.txt`
        seems_on_time_or_late = attempt.on_time or attempt.sign_of_lateness
        if status.time_problem:
            outcome.held.setdefault(status.time_problem, []).append(student)
        elif not has_time and not seems_on_time_or_late:
            outcome.untimed.append(student)
