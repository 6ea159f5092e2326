"""A course folder: where things are, and what `course.toml` says."""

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
DRAFTS = ".*.draft"
WRITTEN_FOLDERS = ("submitted", "autograded", "feedback", "release", "source", "helpers", "docs")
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
    """The paths and settings of the course folder at `root`."""

    root: Path

    @classmethod
    def around(cls, place: Path) -> "Course":
        """Finds the course folder that is `place` or holds it.

        Raises CourseError if there is none, or if it has lost its settings.
        """
        for folder in (place.resolve(), *place.resolve().parents):
            if (folder / "nbgrader_config.py").is_file():
                course = cls(folder)
                course.check_settings_not_lost()
                return course
        raise CourseError(
            "This is not a course folder. Change into one, or make one with `course init DIR`."
        )

    @property
    def gradebook(self) -> Path:
        """nbgrader's database, which may not exist yet."""
        return self.root / "gradebook.db"

    def source(self, assignment: str) -> Path:
        """The folder of the instructor's notebooks."""
        return self.root / "source" / assignment

    def release(self, assignment: str) -> Path:
        """The folder of the notebooks that students get."""
        return self.root / "release" / assignment

    def submitted(self, student: str, assignment: str) -> Path:
        """The folder of what the student handed in."""
        return self.root / "submitted" / student / assignment

    def autograded(self, student: str, assignment: str) -> Path:
        """The folder of the student's graded notebooks and result."""
        return self.root / "autograded" / student / assignment

    def feedback(self, student: str, assignment: str) -> Path:
        """The folder of the student's report."""
        return self.root / "feedback" / student / assignment

    def check_private(self, path: Path, holds: str) -> None:
        """Raises CourseError if a file at `path`, which `holds` something, could reach students."""
        for folder in ("source", "release", "site", "submitted", "feedback"):
            if path.resolve().is_relative_to((self.root / folder).resolve()):
                raise CourseError(
                    f"{path.name} holds {holds}. Write it somewhere outside {folder}/."
                )

    def check_tests_can_run(self) -> None:
        """Raises CourseError for a folder of version 0.1.0, whose tests use their own engine."""
        if (self.root / "helpers/selfcheck.py").exists() and not (
            self.root / VERSION_FILE
        ).exists():
            raise CourseError(
                "This folder's exercises are from version 0.1.0. Run `course update` first. "
                "It keeps your edits, submissions and marks."
            )

    def assignments(self) -> list[str]:
        """The names of the folders in `source/` that hold a notebook."""
        notebooks = self.root.glob("source/[!.]*/[!.]*.ipynb")
        return sorted({notebook.parent.name for notebook in notebooks})

    def submitters(self, assignment: str) -> list[str]:
        """The ids of the students who have a folder for this assignment in `submitted/`."""
        folders = self.root.glob("submitted/[!.]*")
        # Making another Path for each would cost more than looking at it.
        found = sorted(f.name for f in folders if os.path.isdir(f"{f}/{assignment}"))  # noqa: PTH112
        if garbled := [name for name in found if valid_text(name) != name]:
            raise CourseError(f"The name of submitted/{garbled[0]} is not valid text. Rename it.")
        return found

    def check_settings_not_lost(self) -> None:
        """Raises CourseError if the folder had a `course.toml`, and has none now.

        Only a plain nbgrader folder goes by the defaults. `init` and `adopt` write the file
        along with the config that names our doors, and any other folder's file gets a copy.
        """
        if (self.root / SETTINGS_FILE).exists():
            return
        config = self.root / "nbgrader_config.py"
        copy = self.root / SETTINGS_COPY
        is_ours = config.is_file() and b"course.doors." in config.read_bytes()
        if not (is_ours or copy.exists()):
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

    def _copy_settings(self) -> None:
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
                write_atomically(copy.with_stem(f"course-{saved_at:%Y-%m-%d-%H%M%S-%f}"), before)
            write_atomically(copy.with_name(".gitignore"), "*\n")  # extensions name students
            write_atomically(copy, settings)

    def settings(self, section: str, model: type[Section]) -> Section:
        """One section of `course.toml`, as `model`. Raises CourseError naming a bad setting."""
        path = self.root / SETTINGS_FILE
        if not path.exists():
            self.check_settings_not_lost()
            return model.model_validate({})
        try:
            table = parse_settings(path.read_text("utf-8-sig"))
            if unknown := [name for name in table if name not in SETTINGS_SECTIONS]:
                known = " or ".join(f"[{name}]" for name in SETTINGS_SECTIONS)
                raise CourseError(f"{SETTINGS_FILE}: `{unknown[0]}` belongs under {known}.")
            return model.model_validate(table.get(section, {}))
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, (section, *first["loc"])))
            raise CourseError(f"{SETTINGS_FILE}: {where}: {first['msg']}") from None
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise CourseError(f"{SETTINGS_FILE} cannot be read: {error}") from None

    @property
    def grading(self) -> Limits:
        """The limits on student code. Raises CourseError for a bad setting."""
        return self.settings("grading", Limits)

    @contextmanager
    def lock(self, updating: bool = False, wait: bool = True) -> Iterator[None]:
        """One writing command at a time; a second waits its turn. A kill frees the lock.

        Without `wait`, it raises TimeoutError instead of waiting.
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
        busy, is_outermost = self.root / BUSY_FILE, lock.lock_counter == 1
        try:
            if is_outermost and busy.exists():
                self._remove_drafts()
            busy.touch()
            if not updating and (self.root / UPDATE_JOURNAL).exists():
                raise CourseError("An update of this folder was interrupted. Run `course update`.")
            yield
            if is_outermost:
                self._copy_settings()
        finally:
            if is_outermost:
                busy.unlink(missing_ok=True)
            lock.release()

    def _remove_drafts(self) -> None:
        drafts = list(self.root.glob(DRAFTS))
        for folder in (*WRITTEN_FOLDERS, BACKUPS):
            drafts += (self.root / folder).rglob(DRAFTS)
        for draft in drafts:
            if draft.is_dir() and not draft.is_symlink():
                shutil.rmtree(draft)
            else:
                draft.unlink(missing_ok=True)
