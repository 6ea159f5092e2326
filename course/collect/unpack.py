"""Writes the files of one upload into a folder, under names that are safe on any system.

An upload is what a student handed in at one time. `attempts.py` stores the folder as an attempt.
"""

from collections.abc import Iterable
from pathlib import Path

from course.lms.archive import UnpackedFile, read_student_zip
from course.lms.base import CollectRemark, Upload
from course.lms.systems import lms_named
from course.model.attempts import free_name, free_path
from course.model.errors import CourseError
from course.model.folder import TIMESTAMP_FILE


def unpack_upload(upload: Upload, into: Path) -> list[CollectRemark]:
    """Writes the upload's files, and those in its zips, into a folder. Returns what was left out.

    Notebooks go to the top. Other files keep their place relative to the outermost notebook,
    because that is where its code looks for them.
    """
    remarks = []
    written: list[str] = []
    uploaded_files = sorted(upload.files, key=lambda uploaded: uploaded.original_name)
    upload_top = _outermost_notebook_folder(uploaded.original_name for uploaded in uploaded_files)
    for original_name, downloaded in uploaded_files:
        try:
            content = downloaded.read()
        except CourseError as error:
            remarks.append(CollectRemark(downloaded.path, f"Left out. {error}"))
            continue

        files = [UnpackedFile(original_name, content)]
        top = upload_top
        if original_name.lower().endswith(".zip"):
            try:
                files = read_student_zip(content)
                top = _outermost_notebook_folder(file.path for file in files)
            except CourseError as error:
                remarks.append(CollectRemark(downloaded.path, f"Kept unopened. {error}"))

        for file in files:
            if _is_timestamp_file(file.path):
                remark = f"Left out: a {TIMESTAMP_FILE} does not set the time."
                remarks.append(CollectRemark(downloaded.path, remark))
            else:
                written.append(_write_under_free_name(file, top, into, taken=written))
    lms_named(upload.lms).restore_file_names(into, written)
    return remarks


def _outermost_notebook_folder(paths: Iterable[str]) -> str:
    """Returns the folder of the outermost notebook, with its slash, or "" for the top."""
    folders = []
    for path in paths:
        if path.endswith(".ipynb"):
            folder, slash, _ = path.rpartition("/")
            folders.append(folder + slash)
    return min(folders, key=lambda folder: (folder.count("/"), len(folder)), default="")


def _is_timestamp_file(path: str) -> bool:
    """Tells whether nbgrader would take the file for the time at which the work was handed in."""
    name = path.rpartition("/")[2]
    return name.casefold() == TIMESTAMP_FILE


def _write_under_free_name(file: UnpackedFile, top: str, into: Path, taken: list[str]) -> str:
    """Writes the file into a folder, which stands for the student's folder `top`.

    Returns the file's path in there, which is none of `taken`.
    """
    wanted = file.path.removeprefix(top)
    is_notebook = file.path.endswith(".ipynb")
    # `free_name` drops the folders of a path, and `free_path` keeps them.
    name = free_name(wanted, taken) if is_notebook else free_path(wanted, taken)
    target = into / name
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(file.content)
    return name
