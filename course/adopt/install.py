"""The few changes that make an nbgrader folder one of ours."""

import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from course.model.files import write_atomically
from course.model.folder import SETTINGS_FILE, Course
from course.model.nbgrader_settings import CONFIG_FILE, read_config
from course.store.gradebook import copy_gradebook, upgrade_gradebook

SETTING = re.compile(r"c\.(\w+)\.(\w+) = ")
FIRST_SETTINGS = """\
# The course's settings. A change takes effect on the next command.

[grading]
confine = true    # with `false`, student code runs with your own rights
seconds = 30      # for one cell, as in nbgrader; a timeout in nbgrader_config.py replaces it
memory_mb = 2048  # on top of the loaded libraries

[deadlines]
timezone = "UTC"     # such as "America/Chicago": of the dates below and of your LMS's clock
percent_per_day = 0  # of the assignment's points, taken off for each day begun

[deadlines.due]
# Due dates that you gave nbgrader still hold. One that you write here replaces it.
# ps1 = 2027-03-05 17:00:00
"""


def settings_text(course: Course) -> str:
    """The course.toml that the folder has, or else the one that it would get."""
    path = course.root / SETTINGS_FILE
    return path.read_text("utf-8-sig", errors="replace") if path.exists() else FIRST_SETTINGS


def config_addition(course: Course, our_config: str) -> str:
    """`our_config` without what the course has chosen for itself, such as an export plugin."""
    theirs = read_config(course.root)

    def is_added(line: str) -> bool:
        if not (setting := SETTING.match(line)):
            return True
        section, name = setting.groups()
        return name == "exporter_class" or (name != "course_id" and name not in theirs[section])

    added = "\n".join(filter(is_added, our_config.split("\n")))
    return "\n\n# Added by `course adopt`.\n" + re.sub(r"\n{3,}", "\n\n", added)


def free_name(path: Path) -> Path:
    """A name for the backup of `path` that no file has."""
    name, number = Path(f"{path}.before-adopt"), 1
    while name.exists():
        number += 1
        name = Path(f"{path}.before-adopt-{number}")
    return name


def install(course: Course, our_config: str) -> Path | None:
    """Makes every change or none. Returns the gradebook's backup, if there is a gradebook."""
    config, settings = (course.root / CONFIG_FILE).resolve(), course.root / SETTINGS_FILE
    theirs = config.read_bytes() if config.exists() else b""
    addition = config_addition(course, our_config).encode()
    backup = free_name(course.gradebook) if course.gradebook.exists() else None
    with course.lock(), TemporaryDirectory() as scratch, ExitStack() as undo:
        if backup:
            undo.callback(backup.unlink, missing_ok=True)
            copy_gradebook(course.gradebook, backup)
            upgraded = Path(shutil.copy(backup, scratch + "/gradebook.db"))
            if upgrade_gradebook(upgraded):
                copy_gradebook(upgraded, course.gradebook)
                undo.callback(copy_gradebook, backup, course.gradebook)
        if not settings.exists():
            undo.callback(settings.unlink, missing_ok=True)
            write_atomically(settings, FIRST_SETTINGS)
        # Last, because this is what counts as adopted: after a kill, the command can be run again.
        write_atomically(config, theirs + addition if theirs else addition.lstrip())
        undo.pop_all()
    return backup
