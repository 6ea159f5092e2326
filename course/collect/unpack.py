"""From the files of one attempt in a download to a folder with safe names."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

from course.lms.archive import open_own_zip
from course.lms.base import Upload
from course.lms.systems import lms_named
from course.model.errors import CourseError
from course.model.folder import TIMESTAMP_FILE

DEEPEST = 5  # folders in a path; a file further down is put at the top
Remarks = list[tuple[str, str]]  # a file or a student, and what to know about it


def free_name(path: str, taken: Iterable[str]) -> str:
    """A plain file name that any system takes. It is none of `taken`."""
    name = PurePosixPath(re.sub(r'[\x00-\x1f<>:"|?*]', "_", path.rpartition("/")[2]).strip(". "))
    stem, suffix = name.stem.encode()[:150].decode(errors="ignore") or "file", name.suffix[:12]
    used = {other.partition("/")[0].casefold() for other in (*taken, TIMESTAMP_FILE)}
    candidates = (f"{stem}{f' ({n})' * (n > 1)}{suffix}" for n in range(1, len(used) + 2))
    return next(name for name in candidates if name.casefold() not in used)


def free_path(path: str, taken: Collection[str]) -> str:
    """Like `free_name`, but with the folders kept where no name in `taken` is in their way."""
    parts = [free_name(part, ()) for part in path.split("/")]
    safe = "/".join(parts)
    mine, others = f"{safe.casefold()}/", (f"{other.casefold()}/" for other in taken)
    clashes = any(mine.startswith(other) or other.startswith(mine) for other in others)
    return free_name(path, taken) if clashes or len(parts) > DEEPEST + 1 else safe


def unpack(upload: Upload, into: Path) -> Remarks:
    """Write the attempt's files, and those in its zips, into a folder. Says what was left out.

    Notebooks go to the top. Other files keep their place beside them, where code looks for them.
    """
    remarks, names = [], list[str]()
    own = sorted(upload.files, key=lambda file: file[0])
    outer = _home(name for name, _ in own)
    for own_name, item in own:
        try:
            files, home = [(own_name, item.read())], outer
        except CourseError as error:
            remarks.append((item.path, f"Left out. {error}"))
            continue
        if own_name.lower().endswith(".zip"):
            try:
                files = open_own_zip(files[0][1])
                home = _home(name for name, _ in files)
            except CourseError as error:
                remarks.append((item.path, f"Kept unopened. {error}"))
        for name, content in files:
            if name.rpartition("/")[2].casefold() == TIMESTAMP_FILE:
                remarks.append((item.path, f"Left out: a {TIMESTAMP_FILE} does not set the time."))
                continue
            place = free_name if name.endswith(".ipynb") else free_path
            names.append(place(name.removeprefix(home), names))
            (into / names[-1]).parent.mkdir(parents=True, exist_ok=True)
            (into / names[-1]).write_bytes(content)
    lms_named(upload.lms).restore_names(into, names)
    return remarks


def _home(paths: Iterable[str]) -> str:
    """The folder of the outermost notebook, with its slash."""
    folders = ("".join(path.rpartition("/")[:2]) for path in paths if path.endswith(".ipynb"))
    return min(folders, key=len, default="")
