"""Lists and reads the files of an LMS's download, zipped or not, and of a student's own zip.

This is the first step of collecting. Students choose the files' names, so those are only ever
read as text, and never used as paths.
"""

import io
import re
import stat
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from course.model.errors import CourseError
from course.model.files import CLUTTER, is_plain_file, matches, valid_text


class ArchiveLimits(NamedTuple):
    """Says how much a zip or folder may hold."""

    files: int
    unpacked_mb: int


MB = 2**20
LARGEST_FILE_MB = 100
DOWNLOAD_LIMITS = ArchiveLimits(files=50_000, unpacked_mb=5_000)
STUDENT_ZIP_LIMITS = ArchiveLimits(files=1_000, unpacked_mb=LARGEST_FILE_MB)
CLUTTER_PATTERNS = (*CLUTTER, "Thumbs.db", "desktop.ini")
ZIP_ENCRYPTED_FLAG = 1
# Reading a damaged zip can raise any of these.
READ_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class DownloadedFile:
    """Stands for one file of a download, or for a folder, whose path ends in a slash."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""  # why it will not be read

    def read(self) -> bytes:
        """Returns the content. Raises CourseError, with the cause, if it is refused or damaged."""
        if self.refusal:
            raise CourseError(self.refusal)
        if self.size > LARGEST_FILE_MB * MB:
            raise CourseError(f"It is larger than the limit of {LARGEST_FILE_MB} MB.")
        try:
            with self.open() as file:
                return file.read(self.size + 1)  # an archive may lie about a size
        except READ_ERRORS as error:
            raise CourseError(f"It cannot be read: {error}") from None


class UnpackedFile(NamedTuple):
    """Holds a file that has been read into memory."""

    path: str
    content: bytes


@contextmanager
def open_download(path: Path) -> Iterator[list[DownloadedFile]]:
    """Opens a zip or folder, and yields its files, which can be read until the block ends.

    Raises CourseError if it is damaged or past the limits.
    """
    if path.is_dir():
        yield _select_files(_list_folder(path), DOWNLOAD_LIMITS, path.name)
        return
    if not path.is_file():
        raise CourseError(f"There is no zip or folder {path}.")
    try:
        # Not every LMS sets the flag which says that its names are UTF-8.
        archive = ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        raise CourseError(
            f"The names in {path.name} are not UTF-8. Unzip it, and collect the folder."
        ) from None
    except READ_ERRORS as error:
        raise CourseError(f"{path.name} is not a whole zip file: {error}.") from None
    with archive:
        yield _select_files(_list_zip(archive), DOWNLOAD_LIMITS, path.name)


def read_student_zip(content: bytes) -> list[UnpackedFile]:
    """Returns the files in a zip that a student handed in, or raises CourseError with the cause."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            files = (file for file in _list_zip(archive) if not file.path.endswith("/"))
            selected = _select_files(files, STUDENT_ZIP_LIMITS, "It")
            if not selected:
                raise CourseError("It is empty.")
            return [UnpackedFile(file.path, file.read()) for file in selected]
    except READ_ERRORS as error:
        raise CourseError(f"It cannot be read: {error}") from None


def clean_lms_text(text: str) -> str:
    """Returns a path, name or other text from an LMS in one spelling that is safe to store.

    It evens out Windows' backslashes, macOS's way of writing accents, and a leading `./`.
    """
    text = valid_text(text).replace("\\", "/")
    text = unicodedata.normalize("NFC", text)
    return text.removeprefix("./")


def leaves_download(path: str) -> bool:
    """Tells whether the path, if it were followed, would lead out of the download."""
    return path.startswith("/") or ".." in path.split("/")


def _list_zip(archive: ZipFile) -> Iterator[DownloadedFile]:
    """Yields every file and folder of a zip, without unpacking anything."""
    for entry in archive.infolist():
        path = clean_lms_text(entry.filename)
        if path:
            opener = partial(archive.open, entry)
            yield DownloadedFile(path, entry.file_size, opener, _reason_to_refuse(entry, path))


def _reason_to_refuse(entry: ZipInfo, path: str) -> str:
    """Returns why an entry of a zip must not be read, or "" if it may be."""
    if leaves_download(path):
        return "Its name leads out of the archive."
    unix_mode = entry.external_attr >> 16
    if stat.S_ISLNK(unix_mode):
        return "It is a link."
    if entry.flag_bits & ZIP_ENCRYPTED_FLAG:
        return "It needs a password."
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        # Python cannot bound the memory that the other methods take.
        return "It is packed by an unusual method."
    return ""


def _list_folder(folder: Path, prefix: str = "") -> Iterator[DownloadedFile]:
    """Yields every file and folder below `folder`, with `prefix` before its path.

    No link is followed.
    """
    for path in sorted(folder.iterdir()):
        name = prefix + clean_lms_text(path.name)
        if path.is_symlink() or not path.is_dir():
            refusal = "" if is_plain_file(path) else "It is a link."
            yield DownloadedFile(name, path.lstat().st_size, partial(io.FileIO, path), refusal)
        elif not _is_clutter(f"{name}/"):
            yield DownloadedFile(f"{name}/", 0, io.BytesIO)
            yield from _list_folder(path, f"{name}/")


def _select_files(
    files: Iterable[DownloadedFile], limits: ArchiveLimits, archive_name: str
) -> list[DownloadedFile]:
    """Returns the files that are not clutter. Raises CourseError once they pass the limits."""
    selected = []
    total_size = 0
    for count, file in enumerate(files, start=1):
        total_size += file.size
        if count > limits.files or total_size > limits.unpacked_mb * MB:
            raise CourseError(
                f"{archive_name} is past the limit of {limits.files:,} files "
                f"or {limits.unpacked_mb:,} MB."
            )
        # A path with ".." looks like a hidden file's, but the instructor should hear of it.
        if leaves_download(file.path) or not _is_clutter(file.path):
            selected.append(file)
    return selected


def _is_clutter(path: str) -> bool:
    """Tells whether a file or folder is nobody's work, as a hidden file or `__MACOSX/` is."""
    # The name of each folder on the path keeps its slash.
    for name in re.findall(r"[^/]+/?", path):
        if matches(name.rstrip("/"), CLUTTER_PATTERNS) and not _is_named_after_student(name):
            return True
    return False


def _is_named_after_student(name: str) -> bool:
    """Tells whether Moodle or ILIAS gave a file or folder this name.

    Both begin with the student's name. Someone with only one name often has a dot for the other,
    which makes their work look like a hidden file.
    """
    is_from_moodle = re.search(r"_\d+_assignsubmission_", name)
    if is_from_moodle:
        # macOS adds a file, but never a folder, whose name is another's with "._" before it.
        return name.endswith("/") or not name.startswith("._")
    # ILIAS names a folder like `Lima_Ana_alima_1042/`.
    return name.count("_") >= 3 and bool(re.search(r"_\d+/$", name))
