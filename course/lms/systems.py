"""The list of LMSs, and telling from a download or a gradebook file which one wrote it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from course.lms.archive import DownloadedFile, leads_out, tidy
from course.lms.base import Expected, Lms, NamedFile, Sender, Upload
from course.lms.blackboard import Blackboard
from course.lms.brightspace import Brightspace
from course.lms.canvas import Canvas
from course.lms.exchange import Exchange
from course.lms.folders import AROUND_CLASS, class_folder, is_work, wrappers_of
from course.lms.gradescope import Gradescope
from course.lms.ilias import Ilias
from course.lms.moodle import Moodle
from course.lms.moodle_sheet import MOVED_COLUMNS, has_moodles_columns
from course.lms.people import Person
from course.lms.plain import Plain
from course.lms.sheet import NO_ROW, Sheet
from course.lms.tables import Table, readings
from course.model.errors import CourseError
from course.model.folder import Course

PLAIN = Plain()
# Where two fit the same files, the earlier is taken.
SYSTEMS = [Exchange(), Brightspace(), Moodle(), Blackboard(), Gradescope(), Ilias(), Canvas()]
# One heading alone is the weakest sign, so that kind of file comes last.
SHEETS = sorted((lms.sheet for lms in SYSTEMS if lms.sheet), key=lambda kind: -len(kind.signs))
LONGEST_PATH = 1_000  # the patterns get slow far beyond it


@dataclass
class Download:
    """Who sent what. Senders are given by the LMS's ids."""

    lms: Lms
    senders: dict[str, Sender] = field(default_factory=dict)
    absent: list[Person] = field(default_factory=list)  # on the roster, with nothing handed in
    remarks: list[tuple[str, str]] = field(default_factory=list)  # a file, and what became of it


def lms_named(name: str) -> Lms:
    """The LMS whose name is stored with an attempt."""
    return next((lms for lms in SYSTEMS if name and lms.name == name), PLAIN)


def read_sheet(path: Path, course: Course) -> Sheet:
    """The gradebook file at `path`. Raises CourseError, with the cause, for any other file."""
    for table in readings(path):
        if sheet := as_sheet(table, course):
            if not sheet.people:
                raise CourseError(f"{path.name} lists no students. Export it again.")
            sheet.check_widths(sheet.people)
            sheet.check_order()
            return sheet
    for table in readings(path):
        if "identifier" not in table.columns and has_moodles_columns(table):
            raise CourseError(MOVED_COLUMNS.format(path.name))
    known = "; ".join(f"{kind.known_by} ({kind.lms})" for kind in SHEETS)
    raise CourseError(f"{path.name} has no row of headings from a gradebook: {known}.")


def as_sheet(table: Table, course: Course) -> Sheet | None:
    """Gives the table as an LMS's gradebook file, if it is one."""
    for kind in SHEETS:
        sheet = kind(table.path, table.text, table.delimiter, table.rows, table.top)
        if sheet.fits():
            sheet.use_settings(course)
            return sheet
    return None


def read_download(files: list[DownloadedFile], expected: Expected, choice: str | None) -> Download:
    """Sort the files by sender. `choice` is the LMS, if the instructor has named it.

    Raises CourseError if it is in doubt which LMS this is, or whose the files are.
    """
    sound = [file for file in files if len(file.path) <= LONGEST_PATH and not leads_out(file.path)]
    lms, named = _recognise(sound, expected, choice)
    download = Download(lms)
    placed = {one.file.path for one in named}
    for file in files:
        if file.path not in placed and not file.path.endswith("/"):
            reason = file.refusal or "Its name does not say whose it is."
            download.remarks.append((file.path, f"Left out. {reason}"))
    if named:
        lms.complete(named, expected)
    for one in named:
        if one.remark:
            download.remarks.append((one.file.path, one.remark))
        if one.lms_id:
            _add(download, one)
    if not (download.senders or any(one.remark for one in named)):
        names = ", ".join(lms.name for lms in SYSTEMS if lms.name)
        raise CourseError(
            f"{expected.path.name} holds no submissions. It should have one folder for each "
            f"student, or be a download from one of these: {names}."
        )
    return download


def _recognise(
    files: list[DownloadedFile], expected: Expected, choice: str | None
) -> tuple[Lms, list[NamedFile]]:
    """An LMS is taken only if no other way of reading the names explains more of the work."""
    systems = [lms for lms in (*SYSTEMS, PLAIN) if not choice or lms.choice == choice.lower()]
    if not systems:
        raise CourseError(f"There is no LMS '{choice}'. {_choose([*SYSTEMS, PLAIN])}")
    paths = [file.path for file in files if not file.path.endswith("/")]
    work = set(filter(is_work, paths)) or set(paths)
    titles = (expected.path.stem, expected.assignment)
    wrappers: dict[Lms, str] = {}
    explained: dict[Lms, set[str]] = {}
    for wrapper in wrappers_of(paths):
        for lms in systems:
            if lms is not PLAIN and lms not in wrappers:
                named = lms.read_names(_inside(files, wrapper))
                if found := work & {one.file.path for one in named}:
                    wrappers[lms], explained[lms] = wrapper, found
    if wrappers:
        lms = max(wrappers, key=lambda lms: len(explained[lms]))
        named = lms.read_names(_inside(files, wrappers[lms]))
        rivals = [other for other in wrappers if explained[other] - explained[lms]]
        if any("/" in path.removeprefix(wrappers[lms]) for path in work - explained[lms]):
            rivals.append(PLAIN)
        # One student's own files can look like a download, inside the folder that is theirs.
        folder = Path(wrappers[lms]).name
        is_nobodys = folder in ("", *titles) or AROUND_CLASS.fullmatch(folder)
        may_be_own = not (choice or lms.is_distinctive or is_nobodys)
        if not (may_be_own and folder in expected.students):
            if may_be_own and len({one.lms_id for one in named}) == 1:
                rivals.append(PLAIN)
            if rivals and not choice:
                raise CourseError(
                    f"{expected.path.name} can be read in several ways. {_choose([lms, *rivals])}"
                )
            return lms, named
    if PLAIN not in systems:
        return systems[0], []
    return PLAIN, PLAIN.read_names(_inside(files, class_folder(paths, titles, expected.students)))


def _inside(files: list[DownloadedFile], wrapper: str) -> dict[str, DownloadedFile]:
    return {one.path.removeprefix(wrapper): one for one in files if one.path.startswith(wrapper)}


def _choose(systems: list[Lms]) -> str:
    options = [f"\n  --lms {lms.choice:12} {lms.title}" for lms in dict.fromkeys(systems)]
    return f"Add one of these:{''.join(options)}"


def _add(download: Download, one: NamedFile) -> None:
    lms = download.lms
    sent_as = lms.name_in_label(one.label, one.lms_id)
    person = Person(one.name, lms.name, one.lms_id, one.login, one.email, sent_as=sent_as)
    sender = download.senders.setdefault(one.lms_id, Sender(person))
    if sender.person.name != one.name:
        raise CourseError(
            f"This looks like a {lms.title} download, but '{sender.person.name}' and '{one.name}' "
            f"both have the id {one.lms_id}. If it is not one, put each student's files in a "
            "folder of their own."
        )
    sender.members += [member for member in one.members if member not in sender.members]
    if not one.own_name:
        return
    upload = Upload(lms.name, one.lms_id, one.login, late=bool(one.late))
    upload = sender.uploads.setdefault((one.time, one.late), upload)
    upload.files.append((one.own_name, one.file))
    upload.label = one.label
    upload.on_time = lms.marks_all_late_work and not upload.late
    upload.order = max(upload.order, one.order)
    if one.time:
        upload.note_time(one.time)
        upload.order = upload.clock.isoformat() if upload.clock else ""
        upload.order_unknown = upload.clock is None


def apply_roster(download: Download, sheet: Sheet, with_drafts: bool) -> bool:
    """Add the names and times that a gradebook file has. False if it lists none of the senders.

    Raises CourseError if it should list them, because it has the download's ids, or if it does
    not tell whether some work is a draft.
    """
    people = {lms_id: sender.person for lms_id, sender in download.senders.items()}
    teams = sheet.teams(people)
    matching = sheet.match({key: one for key, one in people.items() if key not in teams})
    owners = matching.owners
    if not (owners or teams):
        if people and download.lms.sheet and download.lms.sheet.id_heading:
            doubts = [why for why in matching.unmatched.values() if why != NO_ROW]
            if doubts:
                raise CourseError(f"{sheet.path.name} cannot be matched to the work. {doubts[0]}")
            raise CourseError(f"{sheet.path.name} lists nobody who is in the download.")
        return False
    first_rows = {lms_id: rows[0] for lms_id, rows in teams.items()}
    for row, lms_id in owners.items():
        first_rows[lms_id] = row
        listed, sender = sheet.people[row], download.senders[lms_id]
        name, email = tidy(listed.name or sender.person.name), tidy(listed.email)
        sender.person = replace(sender.person, name=name, email=email or sender.person.email)
    if sheet.lms != download.lms.name:
        return True
    if sheet.has_times:
        for lms_id, why in matching.unmatched.items():
            remark = f"Collected, but with no time or status from {sheet.path.name}. {why}"
            download.remarks.append((people[lms_id].name, remark))
    if not with_drafts:
        _check_statuses(sheet, first_rows.values())
    for lms_id, row in first_rows.items():
        sender = download.senders[lms_id]
        if sheet.is_draft(row) and not with_drafts:
            remark = "Left out. It is a draft that was not handed in. To count it, add --drafts."
            download.remarks.append((sender.person.name, remark))
            del download.senders[lms_id]
            if lms_id not in teams:
                download.absent.append(sender.person)
        elif time := sheet.time(row):
            for upload in sender.uploads.values():
                upload.note_time(tidy(time))
    if sheet.lists_class and not teams:
        for listed in sheet.people.values():
            if listed.lms_id.isdecimal() and listed.lms_id not in people:
                download.absent.append(listed)
    return True


def _check_statuses(sheet: Sheet, rows: Iterable[int]) -> None:
    unread = {row: word for row in rows if (word := sheet.unread_status(row)) is not None}
    if unread:
        raise CourseError(
            f"Nothing was collected. {sheet.where(min(unread))}, has a status that cannot be read, "
            "so the work may be a draft. To count drafts too, add --drafts.\n"
            + sheet.question_about(list(unread.values()))
        )
