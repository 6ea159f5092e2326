"""Says where things are in a course folder, reads its `course.toml`, and locks it for writing.

Every command starts by finding the `Course` around the working directory.
"""

import os
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from course.model.errors import CourseError
from course.model.files import valid_text, write_atomically
from course.model.limits import Limits
from course.model.settings_text import parse_settings

SETTINGS_FILE = "course.toml"
UPDATE_JOURNAL = ".course-update.json"
VERSION_FILE = ".course-version.json"
BACKUPS = ".course-backups"
SETTINGS_COPY = f"{BACKUPS}/latest/{SETTINGS_FILE}"
BUSY_FILE = ".course.busy"  # left behind only by a command that was killed
DRAFTS = ".*.draft"  # what is being written, before it is renamed into place
WRITTEN_FOLDERS = ("submitted", "autograded", "feedback", "release", "source", "helpers", "docs")
FOLDERS_THAT_REACH_STUDENTS = ("source", "release", "site", "submitted", "feedback")
TIMESTAMP_FILE = "timestamp.txt"
REPORT_FILE = "report.html"
EXCHANGE_SECRET = "submission_secret.txt"  # nbgrader's exchange puts one in each submission
SETTINGS_SECTIONS = ("grading", "deadlines", "site", "moodle")
Section = TypeVar("Section", bound=BaseModel)


def new_backup_folder(root: Path) -> Path:
    """Returns the path for a folder among the course's backups that does not exist yet."""
    name = f"{datetime.now():%Y-%m-%d-%H%M%S}"
    while (root / BACKUPS / name).exists():
        name += "+"
    return root / BACKUPS / name


@dataclass(frozen=True)
class Course:
    """Gives the paths and settings of the course folder at `root`."""

    root: Path

    @classmethod
    def around(cls, place: Path) -> "Course":
        """Finds the course folder that is `place` or holds it.

        Raises CourseError if there is none, or if it has lost its settings.
        """
        start = place.resolve()
        for folder in (start, *start.parents):
            if (folder / "nbgrader_config.py").is_file():
                course = cls(folder)
                course._check_settings_not_lost()
                return course
        raise CourseError(
            "This is not a course folder. Change into one, or make one with `course init DIR`."
        )

    @property
    def gradebook(self) -> Path:
        """Returns the path of nbgrader's database, which may not exist yet."""
        return self.root / "gradebook.db"

    def source(self, assignment: str) -> Path:
        """Returns the folder of the instructor's notebooks."""
        return self.root / "source" / assignment

    def release(self, assignment: str) -> Path:
        """Returns the folder of the notebooks that students get."""
        return self.root / "release" / assignment

    def submitted(self, student: str, assignment: str) -> Path:
        """Returns the folder of what the student handed in."""
        return self.root / "submitted" / student / assignment

    def autograded(self, student: str, assignment: str) -> Path:
        """Returns the folder of the student's graded notebooks and result."""
        return self.root / "autograded" / student / assignment

    def feedback(self, student: str, assignment: str) -> Path:
        """Returns the folder of the student's report."""
        return self.root / "feedback" / student / assignment

    def check_private(self, path: Path, holds: str) -> None:
        """Raises CourseError if a file at `path` could reach students.

        `holds` says what is in the file, for the message.
        """
        for folder in FOLDERS_THAT_REACH_STUDENTS:
            if path.resolve().is_relative_to((self.root / folder).resolve()):
                raise CourseError(
                    f"{path.name} holds {holds}. Write it somewhere outside {folder}/."
                )

    def check_tests_can_run(self) -> None:
        """Raises CourseError for a folder of version 0.1.0, whose tests use their own engine."""
        has_own_engine = (self.root / "helpers/selfcheck.py").exists()
        if has_own_engine and not (self.root / VERSION_FILE).exists():
            raise CourseError(
                "This folder's exercises are from version 0.1.0. Run `course update` first. "
                "It keeps your edits, submissions and marks."
            )

    def assignments(self) -> list[str]:
        """Returns the names of the folders in `source/` that hold a notebook."""
        notebooks = self.root.glob("source/[!.]*/[!.]*.ipynb")
        return sorted({notebook.parent.name for notebook in notebooks})

    def submitters(self, assignment: str) -> list[str]:
        """Returns the ids of the students who have a folder for this assignment in `submitted/`."""
        students = []
        for folder in self.root.glob("submitted/[!.]*"):
            # Making another Path for each would cost more than looking at it.
            if os.path.isdir(f"{folder}/{assignment}"):  # noqa: PTH112
                students.append(folder.name)
        students.sort()
        for student in students:
            if valid_text(student) != student:
                raise CourseError(f"The name of submitted/{student} is not valid text. Rename it.")
        return students

    def _check_settings_not_lost(self) -> None:
        """Raises CourseError if the folder had a `course.toml`, and has none now.

        Only a plain nbgrader folder goes by the defaults. A folder had the file if there is a
        backup of it, or if nbgrader's config names `course.doors`: `course init` and
        `course adopt` write that config and the file together.
        """
        if (self.root / SETTINGS_FILE).exists():
            return
        config = self.root / "nbgrader_config.py"
        copy = self.root / SETTINGS_COPY
        config_names_doors = config.is_file() and b"course.doors." in config.read_bytes()
        if not config_names_doors and not copy.exists():
            return
        lines = [
            f"{SETTINGS_FILE} is missing from {self.root}. Without it, due dates, extensions, "
            "limits and the site's pages would be lost. Get it back in one of these ways:"
        ]
        if copy.exists():
            saved_at = datetime.fromtimestamp(copy.stat().st_mtime)
            lines.append(f"- Copy {SETTINGS_COPY}, which was saved on {saved_at:%Y-%m-%d %H:%M}.")
        lines += [
            "- Copy it from your backup, or from a colleague's folder.",
            f"- If git removed it, find the commit with `git log -1 --oneline -- {SETTINGS_FILE}`, "
            f"and run `git restore --source=COMMIT~1 {SETTINGS_FILE}`.",
            f"To start again from the default settings, make an empty {SETTINGS_FILE}.",
        ]
        raise CourseError("\n".join(lines))

    def _back_up_settings(self) -> None:
        """Copies `course.toml` to the backups if it has changed, and keeps the earlier copy too."""
        # A full disk or a folder with no settings is no reason for the command to fail.
        with suppress(OSError):
            settings = (self.root / SETTINGS_FILE).read_bytes()
            copy = self.root / SETTINGS_COPY
            if copy.exists():
                before = copy.read_bytes()
                if settings == before or not settings.strip():
                    return
                # The new settings may be the defaults, or a file that was cut off.
                saved_at = datetime.fromtimestamp(copy.stat().st_mtime)
                dated_copy = copy.with_stem(f"course-{saved_at:%Y-%m-%d-%H%M%S-%f}")
                write_atomically(dated_copy, before)
            write_atomically(copy.with_name(".gitignore"), "*\n")  # extensions name students
            write_atomically(copy, settings)

    def settings(self, section: str, model: type[Section]) -> Section:
        """Returns a section of `course.toml` as a `model`. Raises CourseError for a bad value."""
        path = self.root / SETTINGS_FILE
        if not path.exists():
            self._check_settings_not_lost()
            return model.model_validate({})
        try:
            table = parse_settings(path.read_text("utf-8-sig"))
            unknown = [name for name in table if name not in SETTINGS_SECTIONS]
            if unknown:
                known = " or ".join(f"[{name}]" for name in SETTINGS_SECTIONS)
                raise CourseError(f"{SETTINGS_FILE}: `{unknown[0]}` belongs under {known}.")
            return model.model_validate(table.get(section, {}))
        except ValidationError as error:
            first_error = error.errors()[0]
            setting = ".".join(str(key) for key in (section, *first_error["loc"]))
            raise CourseError(f"{SETTINGS_FILE}: {setting}: {first_error['msg']}") from None
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise CourseError(f"{SETTINGS_FILE} cannot be read: {error}") from None

    @property
    def grading(self) -> Limits:
        """Returns the limits on student code. Raises CourseError for a bad setting."""
        return self.settings("grading", Limits)

    @contextmanager
    def lock(self, updating: bool = False, wait: bool = True) -> Iterator[None]:
        """Holds the lock that lets one command at a time write to the folder.

        It waits for another command to finish, or without `wait`, raises TimeoutError. It can be
        nested, and a kill frees it. After an interrupted `course update`, it raises CourseError
        unless the caller is `updating`.
        """
        from filelock import FileLock, Timeout

        from course.text.terminal import say

        lock = FileLock(self.root / ".course.lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if not wait:
                raise
            say("Another command is at work in this course folder. Waiting for it to finish.")
            lock.acquire()
        busy_file = self.root / BUSY_FILE
        is_outermost = lock.lock_counter == 1
        try:
            if is_outermost and busy_file.exists():
                self._remove_drafts()
            busy_file.touch()
            if not updating and (self.root / UPDATE_JOURNAL).exists():
                raise CourseError("An update of this folder was interrupted. Run `course update`.")
            yield
            if is_outermost:
                self._back_up_settings()
        finally:
            if is_outermost:
                busy_file.unlink(missing_ok=True)
            lock.release()

    def _remove_drafts(self) -> None:
        """Deletes the half-written files and folders that a killed command has left."""
        drafts = list(self.root.glob(DRAFTS))
        for folder in (*WRITTEN_FOLDERS, BACKUPS):
            drafts.extend((self.root / folder).rglob(DRAFTS))
        for draft in drafts:
            if draft.is_dir() and not draft.is_symlink():
                shutil.rmtree(draft)
            else:
                draft.unlink(missing_ok=True)
