"""From the files of one attempt in a download to a folder with safe names."""

from collections.abc import Iterable
from pathlib import Path

from course.lms.archive import open_own_zip
from course.lms.base import Upload
from course.lms.systems import lms_named
from course.model.attempts import free_name, free_path
from course.model.errors import CourseError
from course.model.folder import TIMESTAMP_FILE

Remarks = list[tuple[str, str]]  # a file or a student, and what to know about it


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
