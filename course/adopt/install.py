"""Makes the changes with which `course adopt` turns an nbgrader folder into one of ours.

It backs up and upgrades the gradebook, writes a course.toml, and adds to nbgrader_config.py.
"""

import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from traitlets.config.loader import Config

from course.model.files import write_atomically
from course.model.folder import SETTINGS_FILE, Course
from course.model.nbgrader_settings import CONFIG_FILE, read_config
from course.store.gradebook import copy_gradebook, upgrade_gradebook

SETTING_LINE = re.compile(r"c\.(\w+)\.(\w+) = ")  # as in `c.Autograde.exporter_class = ...`
DEFAULT_SETTINGS = """\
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
    """Returns the text of the folder's course.toml, or else of the one that it would be given."""
    path = course.root / SETTINGS_FILE
    if path.exists():
        return path.read_text("utf-8-sig", errors="replace")
    return DEFAULT_SETTINGS


def should_add_line(line: str, their_config: Config) -> bool:
    """Returns whether a line of our nbgrader_config.py is to be added to the course's own."""
    setting = SETTING_LINE.match(line)
    if setting is None:  # a comment or other code
        return True
    section, name = setting.groups()
    if name == "exporter_class":  # these are what sends nbgrader's commands through `course`
        return True
    if name == "course_id":  # that is the id of our own lesson
        return False
    return name not in their_config[section]


def config_addition(course: Course, our_config: str) -> str:
    """Returns the text to add to the course's nbgrader_config.py.

    That is `our_config`, without what the course has chosen for itself, such as an export plugin.
    """
    their_config = read_config(course.root)
    lines = [line for line in our_config.split("\n") if should_add_line(line, their_config)]
    text = "\n".join(lines)
    text = re.sub(r"\n{3,}", "\n\n", text)  # a line that was left out leaves a gap
    return "\n\n# Added by `course adopt`.\n" + text


def unused_backup_path(path: Path) -> Path:
    """Returns a path for a backup of this file, at which there is no file yet."""
    backup = Path(f"{path}.before-adopt")
    number = 1
    while backup.exists():
        number += 1
        backup = Path(f"{path}.before-adopt-{number}")
    return backup


def install(course: Course, our_config: str) -> Path | None:
    """Makes all the changes that adopt the course, or none of them if one fails.

    `our_config` is the text of our nbgrader_config.py. Returns the path of the gradebook's backup,
    or None if the course has no gradebook.
    """
    settings_path = course.root / SETTINGS_FILE
    config_path = (course.root / CONFIG_FILE).resolve()  # so that a link to it stays a link
    old_config = config_path.read_bytes() if config_path.exists() else b""
    addition = config_addition(course, our_config).encode()
    new_config = old_config + addition if old_config else addition.lstrip()
    backup = unused_backup_path(course.gradebook) if course.gradebook.exists() else None

    # Each change registers a callback that undoes it. They are run only if a later step fails.
    with course.lock(), TemporaryDirectory() as scratch, ExitStack() as undo:
        if backup:
            undo.callback(backup.unlink, missing_ok=True)
            copy_gradebook(course.gradebook, backup)
            # A copy is upgraded, so that a failure cannot leave the real one half done.
            scratch_gradebook = Path(scratch, "gradebook.db")
            shutil.copy(backup, scratch_gradebook)
            was_upgraded = upgrade_gradebook(scratch_gradebook)
            if was_upgraded:
                copy_gradebook(scratch_gradebook, course.gradebook)
                undo.callback(copy_gradebook, backup, course.gradebook)
        if not settings_path.exists():
            undo.callback(settings_path.unlink, missing_ok=True)
            write_atomically(settings_path, DEFAULT_SETTINGS)
        # This is last, as it is what counts as adopted. After a kill, the command can be run again.
        write_atomically(config_path, new_config)
        undo.pop_all()  # every step has succeeded, so nothing is undone
    return backup
