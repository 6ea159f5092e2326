"""The files of a download, zipped or not. Their names are only ever read, never used as paths."""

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
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from course.model.errors import CourseError
from course.model.files import CLUTTER, is_plain_file, matches, valid_text

MB = 2**20
FILE_MB = 100
DOWNLOAD_LIMITS = (50_000, 5_000)  # files, and MB once unpacked
OWN_ZIP_LIMITS = (1_000, FILE_MB)
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class DownloadedFile:
    """One file of a download, or a folder, whose path ends in a slash."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""  # why it will not be read

    def read(self) -> bytes:
        """Its content. Raises CourseError, with the cause, if it is refused or damaged."""
        if self.refusal:
            raise CourseError(self.refusal)
        if self.size > FILE_MB * MB:
            raise CourseError(f"It is larger than the limit of {FILE_MB} MB.")
        try:
            with self.open() as file:
                return file.read(self.size + 1)  # an archive may lie about a size
        except DAMAGE as error:
            raise CourseError(f"It cannot be read: {error}") from None


def tidy(name: str) -> str:
    """One spelling for Windows' slashes, macOS's accents and a leading `./`."""
    name = valid_text(name).replace("\\", "/")
    return unicodedata.normalize("NFC", name).removeprefix("./")


def leads_out(path: str) -> bool:
    """Whether the path, if it were followed, would leave the download."""
    return path.startswith("/") or ".." in path.split("/")


def _is_clutter(path: str) -> bool:
    """Tells whether a file, or a folder whose path ends in a slash, is nobody's work."""
    patterns = (*CLUTTER, "Thumbs.db", "desktop.ini")
    for part in re.findall(r"[^/]+/?", path):
        if matches(part.rstrip("/"), patterns) and not _is_named_after_student(part):
            return True
    return False


def _is_named_after_student(name: str) -> bool:
    """ILIAS and Moodle begin with the student's name, and one that is lacking is often a dot."""
    if re.search(r"_\d+_assignsubmission_", name):
        return name.endswith("/") or not name.startswith("._")  # macOS's own are always files
    return name.count("_") >= 3 and bool(re.search(r"_\d+/$", name))


def _within(
    limits: tuple[int, int], files: Iterable[DownloadedFile], what: str
) -> list[DownloadedFile]:
    """Without the clutter. The limits are checked before anything is unpacked."""
    most_files, most_mb = limits
    kept, size = [], 0
    for count, file in enumerate(files, start=1):
        size += file.size
        if count > most_files or size > most_mb * MB:
            raise CourseError(
                f"{what} is past the limit of {most_files:,} files or {most_mb:,} MB."
            )
        if leads_out(file.path) or not _is_clutter(file.path):
            kept.append(file)
    return kept


def _zipped(archive: ZipFile) -> Iterator[DownloadedFile]:
    for info in archive.infolist():
        path, refusal = tidy(info.filename), ""
        if leads_out(path):
            refusal = "Its name leads out of the archive."
        elif stat.S_ISLNK(info.external_attr >> 16):
            refusal = "It is a link."
        elif info.flag_bits & 1:
            refusal = "It needs a password."
        elif info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            # Python cannot bound the memory that the other methods take.
            refusal = "It is packed by an unusual method."
        if path:
            yield DownloadedFile(path, info.file_size, partial(archive.open, info), refusal)


def _loose(folder: Path, prefix: str = "") -> Iterator[DownloadedFile]:
    for path in sorted(folder.iterdir()):
        name = prefix + tidy(path.name)
        if path.is_symlink() or not path.is_dir():
            refusal = "" if is_plain_file(path) else "It is a link."
            yield DownloadedFile(name, path.lstat().st_size, partial(io.FileIO, path), refusal)
        elif not _is_clutter(f"{name}/"):
            yield DownloadedFile(f"{name}/", 0, io.BytesIO)
            yield from _loose(path, f"{name}/")


@contextmanager
def open_download(path: Path) -> Iterator[list[DownloadedFile]]:
    """The files of a zip or folder. Raises CourseError if it is damaged or past the limits."""
    if path.is_dir():
        yield _within(DOWNLOAD_LIMITS, _loose(path), path.name)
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
    except DAMAGE as error:
        raise CourseError(f"{path.name} is not a whole zip file: {error}.") from None
    with archive:
        yield _within(DOWNLOAD_LIMITS, _zipped(archive), path.name)


def open_own_zip(content: bytes) -> list[tuple[str, bytes]]:
    """The names and contents in a student's zip. Raises CourseError if it stays closed."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            files = (file for file in _zipped(archive) if not file.path.endswith("/"))
            kept = _within(OWN_ZIP_LIMITS, files, "It")
            if not kept:
                raise CourseError("It is empty.")
            return [(file.path, file.read()) for file in kept]
    except DAMAGE as error:
        raise CourseError(f"It cannot be read: {error}") from None
