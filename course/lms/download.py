"""Tells which LMS a download of students' work is from, and sorts its files by who sent them.

`archive.py` has listed the files, and `course.collect` stores the result. Each LMS tries to parse
the files' paths. One is taken only if no other explains work that it does not, because a wrong
guess would invent students.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from course.lms.archive import DownloadedFile, leaves_download
from course.lms.base import (
    CollectRemark,
    DownloadContext,
    Lms,
    ParsedFile,
    Sender,
    Upload,
    UploadedFile,
    UploadKey,
)
from course.lms.folders import (
    CLASS_FOLDER_NAME,
    enclosing_folders,
    find_class_folder,
    may_hold_notebook,
)
from course.lms.people import Person
from course.lms.systems import PLAIN, SYSTEMS
from course.model.errors import CourseError

LONGEST_PATH = 1_000  # the LMSs' patterns get slow far beyond it


@dataclass
class Download:
    """Says who sent what in a download."""

    lms: Lms
    senders: dict[str, Sender] = field(default_factory=dict)  # by the LMS's ids
    absent: list[Person] = field(default_factory=list)  # on the roster, with nothing handed in
    remarks: list[CollectRemark] = field(default_factory=list)


class _Interpretation(NamedTuple):
    """Holds what one LMS makes of the paths inside one folder of the download."""

    lms: Lms
    folder: str
    parsed_files: list[ParsedFile]

    @property
    def paths(self) -> set[str]:
        """Returns the whole paths of the files that the LMS could parse."""
        return {parsed.file.path for parsed in self.parsed_files}


def read_download(
    files: list[DownloadedFile], context: DownloadContext, chosen_lms: str | None
) -> Download:
    """Sorts the files by sender. `chosen_lms` is the value of `--lms`, if that was given.

    Raises CourseError if it is in doubt which LMS this is, or whose the files are.
    """
    usable_files = [file for file in files if _has_usable_path(file)]
    interpretation = _choose_interpretation(usable_files, context, chosen_lms)
    parsed_files = interpretation.parsed_files
    download = Download(interpretation.lms)

    parsed_paths = interpretation.paths
    for file in files:
        if file.path not in parsed_paths and not file.path.endswith("/"):
            reason = file.refusal or "Its name does not say whose it is."
            download.remarks.append(CollectRemark(file.path, f"Left out. {reason}"))

    if parsed_files:
        download.lms.finish_parsing(parsed_files, context)
    for parsed in parsed_files:
        if parsed.remark:
            download.remarks.append(CollectRemark(parsed.file.path, parsed.remark))
        if parsed.lms_id:
            _add_to_sender(download, parsed)

    if not download.senders and not any(parsed.remark for parsed in parsed_files):
        names = ", ".join(lms.name for lms in SYSTEMS if lms.name)
        raise CourseError(
            f"{context.path.name} holds no submissions. It should have one folder for each "
            f"student, or be a download from one of these: {names}."
        )
    return download


def _has_usable_path(file: DownloadedFile) -> bool:
    """Tells whether the file's path stays in the download, and is short enough to parse."""
    return len(file.path) <= LONGEST_PATH and not leaves_download(file.path)


def _choose_interpretation(
    files: list[DownloadedFile], context: DownloadContext, chosen_lms: str | None
) -> _Interpretation:
    """Decides which LMS named the files, if any did. Raises CourseError if that is in doubt."""
    systems = _systems_to_try(chosen_lms)
    paths = [file.path for file in files if not file.path.endswith("/")]
    # An LMS is judged by how many of the notebooks and zips it explains, or else of all the files.
    work = {path for path in paths if may_hold_notebook(path)} or set(paths)
    titles = (context.path.stem, context.assignment)

    interpretations = _interpret_with_each(systems, files, enclosing_folders(paths), work)
    if interpretations:
        best = max(interpretations, key=lambda interpretation: len(interpretation.paths & work))
        if chosen_lms:
            return best
        # One student's own files can look like a download, inside the folder that is theirs.
        folder_name = Path(best.folder).name
        is_nobodys_folder = folder_name in ("", *titles) or CLASS_FOLDER_NAME.fullmatch(folder_name)
        may_be_one_students = not best.lms.has_distinctive_names and not is_nobodys_folder
        is_known_students = may_be_one_students and folder_name in context.students
        if not is_known_students:
            rivals = _rival_systems(best, interpretations, work, may_be_one_students)
            if rivals:
                options = _list_lms_options([best.lms, *rivals])
                raise CourseError(f"{context.path.name} can be read in several ways. {options}")
            return best

    if PLAIN not in systems:
        # The LMS that the instructor chose explains nothing.
        return _Interpretation(systems[0], folder="", parsed_files=[])
    class_folder = find_class_folder(paths, titles, context.students)
    return _interpret_folder(PLAIN, files, class_folder)


def _systems_to_try(chosen_lms: str | None) -> list[Lms]:
    """Returns the LMS that the instructor chose, or else all. An unknown one is an error."""
    all_systems = [*SYSTEMS, PLAIN]
    if not chosen_lms:
        return all_systems
    for lms in all_systems:
        if lms.option_value == chosen_lms.lower():
            return [lms]
    raise CourseError(f"There is no LMS '{chosen_lms}'. {_list_lms_options(all_systems)}")


def _interpret_with_each(
    systems: list[Lms], files: list[DownloadedFile], folders: list[str], work: set[str]
) -> list[_Interpretation]:
    """Returns an interpretation for each real LMS that can parse some of the paths in `work`.

    It is made in the outermost of the nested `folders` in which that succeeds.
    """
    interpretations: dict[Lms, _Interpretation] = {}
    for folder in folders:
        for lms in systems:
            if lms is PLAIN or lms in interpretations:
                continue
            interpretation = _interpret_folder(lms, files, folder)
            if interpretation.paths & work:
                interpretations[lms] = interpretation
    return list(interpretations.values())


def _interpret_folder(lms: Lms, files: list[DownloadedFile], folder: str) -> _Interpretation:
    """Lets the LMS parse the paths inside `folder`, as if that were the whole download."""
    files_inside = {}
    for file in files:
        if file.path.startswith(folder):
            files_inside[file.path.removeprefix(folder)] = file
    return _Interpretation(lms, folder, lms.parse_paths(files_inside))


def _rival_systems(
    best: _Interpretation,
    interpretations: list[_Interpretation],
    work: set[str],
    may_be_one_students: bool,
) -> list[Lms]:
    """Returns the LMSs that could be right instead of the one that explains most of the `work`.

    `may_be_one_students` says that the folder which `best` has read could be a student's own.
    """
    unexplained = work - best.paths
    rivals = [other.lms for other in interpretations if other.paths & unexplained]
    has_unexplained_folders = any("/" in path.removeprefix(best.folder) for path in unexplained)
    has_one_sender = len({parsed.lms_id for parsed in best.parsed_files}) == 1
    if has_unexplained_folders or (may_be_one_students and has_one_sender):
        rivals.append(PLAIN)
    return rivals


def _list_lms_options(systems: list[Lms]) -> str:
    """Returns the end of a message that asks the instructor to choose one of these LMSs."""
    lines = ["Add one of these:"]
    for lms in systems:
        lines.append(f"  --lms {lms.option_value:12} {lms.title}")
    return "\n".join(lines)


def _add_to_sender(download: Download, parsed: ParsedFile) -> None:
    """Files one file under its sender. Raises CourseError if two names have the sender's id."""
    lms = download.lms
    if parsed.lms_id not in download.senders:
        person = Person(
            name=parsed.name,
            lms=lms.name,
            lms_id=parsed.lms_id,
            login=parsed.login,
            email=parsed.email,
            name_on_files=lms.sender_name_in_label(parsed.label, parsed.lms_id),
        )
        download.senders[parsed.lms_id] = Sender(person)
    sender = download.senders[parsed.lms_id]
    if sender.person.name != parsed.name:
        raise CourseError(
            f"This looks like a {lms.title} download, but '{sender.person.name}' and "
            f"'{parsed.name}' both have the id {parsed.lms_id}. If it is not one, put each "
            "student's files in a folder of their own."
        )
    sender.members += [member for member in parsed.members if member not in sender.members]
    if parsed.original_name:
        _add_to_upload(sender, parsed, lms)


def _add_to_upload(sender: Sender, parsed: ParsedFile, lms: Lms) -> None:
    """Adds a student's file to the sender's upload that has the same time and late mark."""
    key = UploadKey(parsed.time, parsed.late)
    if key not in sender.uploads:
        sender.uploads[key] = Upload(lms.name, parsed.lms_id, parsed.login, late=bool(parsed.late))
    upload = sender.uploads[key]
    upload.files.append(UploadedFile(parsed.original_name, parsed.file))
    upload.label = parsed.label
    upload.on_time = lms.marks_all_late_work and not upload.late
    if parsed.time:
        upload.take_time(parsed.time)
        upload.order = upload.clock.isoformat() if upload.clock else ""
        upload.order_unknown = upload.clock is None
    else:
        upload.order = max(upload.order, parsed.order)
