"""`course adopt`: show what grading an nbgrader course here would change, ask, and adopt it."""

import shlex
import textwrap
from itertools import groupby
from pathlib import Path

from course.adopt.install import install, settings_text
from course.adopt.rehearsal import Preview, rehearse, scratch_copy
from course.cli.arguments import (
    DryRun,
    Yes,
    may_go_on,
)
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, Course
from course.model.nbgrader_settings import CONFIG_FILE, moved_folders, read_config, read_settings
from course.text.terminal import say
from course.update.template import lesson_root

UNCHANGED = "Nothing was changed."


def command(
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    run_adopt(Path.cwd(), yes, dry_run)


def score(points: float | None) -> str:
    """A score as it is shown."""
    return "no score" if points is None else f"{points:g}"


def show_preview(preview: Preview) -> None:
    """Prints one assignment's preview, student by student."""
    changed = {difference.student for difference in preview.differences}
    if preview.compared:
        say(
            f"  Submissions that nbgrader graded: {preview.compared}. "
            f"With the same automatic scores here: {preview.compared - len(changed)}."
        )
    if preview.new:
        say(f"  Submissions that nbgrader has not graded: {preview.new}.")
    if not (preview.compared or preview.new):
        say("  Nothing has been handed in.")
    for student, found in groupby(preview.differences, lambda difference: difference.student):
        say(f"  {student}")
        for each in found:
            say(f"    {each.cell}: {score(each.theirs)} -> {score(each.ours)}. {each.why}")
    for remark in preview.remarks:
        say(textwrap.indent(remark, "  "))


def preview_course(course: Course) -> list[str]:
    """Shows each assignment's preview, and returns the names of those with work handed in."""
    graded, failed = [], []
    with scratch_copy(course, settings_text(course)) as copy:
        for name in course.assignments():
            say(f"\n{name}")
            try:
                preview = rehearse(course, copy, name)
            except CourseError as error:
                failed.append(name)
                say(textwrap.indent(str(error).replace(str(copy.root), str(course.root)), "  "))
            else:
                show_preview(preview)
                graded += [name] * bool(preview.compared or preview.new)
    if failed:
        raise CourseError(
            f"\n{UNCHANGED} The work handed in for {', '.join(failed)} could not be graded, for "
            "the reasons above. Put those right, or move an assignment that is over out of "
            "source/; its marks stay in the gradebook."
        )
    return graded


def run_adopt(place: Path, yes: bool, dry_run: bool) -> None:
    """Adopts the nbgrader folder `place`. A CourseError means that nothing was changed."""
    course = Course(place.resolve())
    config = read_config(course.root)
    if moved := moved_folders(course.root, config):
        raise CourseError(
            f"`course` needs nbgrader's default folders and gradebook.db, but {CONFIG_FILE} sets "
            f"{', '.join(moved)}. {UNCHANGED}"
        )
    if not course.assignments():
        raise CourseError("Run this in an nbgrader course folder: one with notebooks in source/.")
    if str(config.Autograde.get("exporter_class")).startswith("course.doors."):
        say(f"This folder already grades with `course`. {UNCHANGED}")
        return
    for line in read_settings(course.root).not_honoured:
        say(line)
    say("Grading a scratch copy of the course, to compare the scores with nbgrader's.")
    graded = preview_course(course)
    if not may_go_on("Adopt this course?", yes, dry_run):
        say(f"\n{UNCHANGED}")
        return
    backup = install(course, (lesson_root() / CONFIG_FILE).read_text("utf-8"))
    say(f"\nAdopted. Our settings are at the end of {CONFIG_FILE}, and in {SETTINGS_FILE}.")
    if backup:
        say(f"No score, mark or comment has changed. The gradebook is backed up in {backup.name}.")
    if graded:
        say("Next, to store the scores:")
        say("\n".join(f"  course grade {shlex.quote(name)}" for name in graded))
