"""The files of a download, zipped or not. Their names are only ever read, never used as paths."""

import io
import os
import stat
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from course.model.errors import CourseError
from course.model.files import CLUTTER, valid_text

MB = 2**20
FILE_MB = 100
DOWNLOAD_LIMITS = (50_000, 5_000)  # files, and MB once unpacked
OWN_ZIP_LIMITS = (1_000, FILE_MB)
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class DownloadedFile:
    """One file of a download. `refusal` says why it will not be read."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""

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
    patterns = (*CLUTTER, "Thumbs.db", "desktop.ini")
    return any(fnmatch(part, pattern) for part in path.split("/") for pattern in patterns)


def _within(
    limits: tuple[int, int], items: Iterable[DownloadedFile], what: str
) -> list[DownloadedFile]:
    """Without the clutter. The limits are checked before anything is unpacked."""
    (most_files, most_mb), found, size = limits, [], 0
    for item in items:
        found.append(item)
        size += item.size
        if len(found) > most_files or size > most_mb * MB:
            raise CourseError(
                f"{what} is past the limit of {most_files:,} files or {most_mb:,} MB."
            )
    return [item for item in found if leads_out(item.path) or not _is_clutter(item.path)]


def _zipped(archive: ZipFile) -> Iterator[DownloadedFile]:
    for info in archive.infolist():
        path = tidy(info.filename)
        refusals = {
            "Its name leads out of the archive.": leads_out(path),
            "It is a link.": stat.S_ISLNK(info.external_attr >> 16),
            "It needs a password.": info.flag_bits & 1,
            # Python cannot bound the memory that the other methods take.
            "It is packed by an unusual method.": info.compress_type
            not in (ZIP_STORED, ZIP_DEFLATED),
        }
        if not path.endswith("/") and path:
            refusal = next((text for text, applies in refusals.items() if applies), "")
            yield DownloadedFile(path, info.file_size, partial(archive.open, info), refusal)


def _loose(folder: Path, prefix: str = "") -> Iterator[DownloadedFile]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path, name = Path(entry), prefix + tidy(entry.name)
        if not entry.is_dir(follow_symlinks=False):
            refusal = "" if entry.is_file(follow_symlinks=False) else "It is a link."
            yield DownloadedFile(name, path.lstat().st_size, partial(io.FileIO, path), refusal)
        elif not _is_clutter(name):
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
            items = _within(OWN_ZIP_LIMITS, _zipped(archive), "It")
            if not items:
                raise CourseError("It is empty.")
            return [(item.path, item.read()) for item in items]
    except DAMAGE as error:
        raise CourseError(f"It cannot be read: {error}") from None
