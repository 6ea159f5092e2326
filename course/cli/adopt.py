"""Implements `course adopt`, which makes an existing nbgrader course grade with this package.

It first grades a scratch copy and shows which scores would change. Then it asks, and adopts.
"""

import shlex
import textwrap
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from course.adopt.install import install, settings_text
from course.adopt.rehearsal import Preview, rehearse, scratch_copy
from course.cli.arguments import DryRunOption, YesOption, confirm_changes
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, Course
from course.model.nbgrader_settings import CONFIG_FILE, moved_folders, read_config, read_settings
from course.text.terminal import say
from course.update.template import lesson_root

NOTHING_CHANGED = "Nothing was changed."


def command(yes: YesOption = False, dry_run: DryRunOption = False) -> None:
    """Adopts the nbgrader course in the working directory."""
    run_adopt(Path.cwd(), yes, dry_run)


def _score_text(points: float | None) -> str:
    """Returns a score as it is shown."""
    return "no score" if points is None else f"{points:g}"


def show_preview(preview: Preview) -> None:
    """Prints how our scores for one assignment compare with nbgrader's, student by student."""
    students_affected = {difference.student for difference in preview.differences}
    if preview.compared:
        say(
            f"  Submissions that nbgrader graded: {preview.compared}. "
            f"With the same automatic scores here: {preview.compared - len(students_affected)}."
        )
    if preview.new:
        say(f"  Submissions that nbgrader has not graded: {preview.new}.")
    if not (preview.compared or preview.new):
        say("  Nothing has been handed in.")
    for student, differences in groupby(preview.differences, attrgetter("student")):
        say(f"  {student}")
        for difference in differences:
            before = _score_text(difference.theirs)
            after = _score_text(difference.ours)
            say(f"    {difference.cell}: {before} -> {after}. {difference.why}")
    for remark in preview.remarks:
        say(textwrap.indent(remark, "  "))


def preview_course(course: Course) -> list[str]:
    """Grades each assignment in a scratch copy of the course, and prints the comparison.

    Returns the names of the assignments that have work handed in. Raises CourseError if any
    such work cannot be graded.
    """
    graded = []
    failed = []
    with scratch_copy(course, settings_text(course)) as copy:
        for name in course.assignments():
            say(f"\n{name}")
            try:
                preview = rehearse(course, copy, name)
            except CourseError as error:
                failed.append(name)
                # The user knows the files by their real paths, not by those of the copy.
                message = str(error).replace(str(copy.root), str(course.root))
                say(textwrap.indent(message, "  "))
                continue
            show_preview(preview)
            if preview.compared or preview.new:
                graded.append(name)
    if failed:
        raise CourseError(
            f"\n{NOTHING_CHANGED} The work handed in for {', '.join(failed)} could not be graded, "
            "for the reasons above. Put those right, or move an assignment that is over out of "
            "source/; its marks stay in the gradebook."
        )
    return graded


def run_adopt(folder: Path, yes: bool, dry_run: bool) -> None:
    """Adopts the nbgrader course in `folder`. After a CourseError, nothing has changed."""
    course = Course(folder.resolve())
    config = read_config(course.root)
    moved = moved_folders(course.root, config)
    if moved:
        raise CourseError(
            f"`course` needs nbgrader's default folders and gradebook.db, but {CONFIG_FILE} sets "
            f"{', '.join(moved)}. {NOTHING_CHANGED}"
        )
    if not course.assignments():
        raise CourseError("Run this in an nbgrader course folder: one with notebooks in source/.")
    exporter_class = str(config.Autograde.get("exporter_class"))
    if exporter_class.startswith("course.doors."):
        say(f"This folder already grades with `course`. {NOTHING_CHANGED}")
        return

    for line in read_settings(course.root).not_honoured:
        say(line)
    say("Grading a scratch copy of the course, to compare the scores with nbgrader's.")
    graded = preview_course(course)
    if not confirm_changes("Adopt this course?", yes, dry_run):
        say(f"\n{NOTHING_CHANGED}")
        return

    our_config = (lesson_root() / CONFIG_FILE).read_text("utf-8")
    backup = install(course, our_config)
    say(f"\nAdopted. Our settings are at the end of {CONFIG_FILE}, and in {SETTINGS_FILE}.")
    if backup:
        say(f"No score, mark or comment has changed. The gradebook is backed up in {backup.name}.")
    if graded:
        say("Next, to store the scores:")
        for name in graded:
            say(f"  course grade {shlex.quote(name)}")
