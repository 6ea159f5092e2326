"""Implements `course update`, which brings a course folder up to the installed lesson.

It plans the changes with `course.update`, shows them, asks, and then makes them. The folder's
*baseline* is its record of the files that it was last given.
"""

import textwrap
from pathlib import Path
from typing import Annotated, Literal

import typer

from course.cli.arguments import DryRunOption, YesOption, confirm_changes
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, UPDATE_JOURNAL, VERSION_FILE, Course
from course.text.terminal import say
from course.update import journal
from course.update.merge import Conflict, Side
from course.update.plan import UpdatePlan, make_plan
from course.update.slide_records import updated_records
from course.update.template import (
    Baseline,
    Files,
    assignments_among,
    find_files,
    is_clone,
    read_files,
    read_text,
    template_files,
    with_site_as_before,
)

NEXT_STEPS = (
    "Marks and submissions were not touched. Next: course release\n"
    "If the tests of a graded assignment changed, its grades wait until you run `course grade`, "
    "which lists every score that moves."
)
NEW_ASSIGNMENT = (
    "\nThe assignment '{}' is new. It stays off your site until you list it under [site] in "
    "course.toml, and out of the term's totals until somebody hands it in."
)


def command(
    yes: YesOption = False,
    dry_run: DryRunOption = False,
    conflicts: Annotated[
        Literal["mine", "new"] | None,
        typer.Option(help="Which version to take of a part that both sides changed."),
    ] = None,
) -> None:
    """Updates the course folder that holds the working directory."""
    run_update(Path.cwd(), yes, dry_run, conflicts)


def run_update(folder: Path, yes: bool, dry_run: bool, preferred: Side | None) -> None:
    """Updates the course that holds `folder`, or finishes an update that was interrupted.

    `preferred` is the side that wins each conflict. Without it, a conflict raises CourseError.
    """
    course = Course.around(folder)
    with course.lock(updating=True):
        if not (course.root / UPDATE_JOURNAL).exists():
            _update_folder(course.root, yes, dry_run, preferred)
            return
        say("An earlier update was interrupted.")
        if not dry_run:
            journal.finish(course.root)
            say(f"It is finished now. {NEXT_STEPS}")


def _update_folder(root: Path, yes: bool, dry_run: bool, preferred: Side | None) -> None:
    """Plans the update of `root`, shows it and carries it out. The caller holds the lock."""
    # In a clone, git brings the lesson, and only the instructor's own imports are left to do.
    # So the update goes from an empty lesson to an empty lesson, and no baseline is kept.
    keeps_baseline = not is_clone(root)
    baseline = Baseline.of_folder(root) if keeps_baseline else Baseline.of_lesson({})
    if baseline is None:
        say("This folder does not hold our lesson, so there is nothing to update.")
        return
    lesson = template_files(with_lesson=baseline.has_lesson) if keeps_baseline else {}
    if keeps_baseline:
        lesson[SETTINGS_FILE] = with_site_as_before(lesson[SETTINGS_FILE], baseline.files)
    installed = Baseline.of_lesson(lesson, baseline.has_lesson)
    if _version_numbers(baseline.version) > _version_numbers(installed.version):
        raise CourseError(
            f"This folder is at version {baseline.version}, but the installed `course` is "
            f"{installed.version}. Upgrade the package."
        )

    before = _read_updatable_files(root, baseline, lesson)
    plan = make_plan(baseline.files, before, lesson, preferred or "mine")
    if not plan.actions and not plan.conflicts and baseline == installed:
        say(f"This folder is up to date, at version {installed.version}.")
        return
    say(f"From version {baseline.version} to {installed.version}.")
    _show_file_changes(plan.actions)
    for name in sorted(assignments_among(plan.files) - assignments_among(before)):
        say(NEW_ASSIGNMENT.format(name))
    if plan.conflicts:
        _report_conflicts(plan.conflicts, preferred)
    if not confirm_changes("Make these changes?", yes, dry_run):
        say("\nNothing was changed.")
        return

    slide_records = updated_records(root, baseline.files, lesson, before, plan.files)
    _back_up_edited_files(root, plan, before)
    after = plan.files | slide_records
    if keeps_baseline:
        after[VERSION_FILE] = installed.as_text()
    before |= read_files(root, (VERSION_FILE, *slide_records))
    journal.begin(root, before, after)
    journal.finish(root)
    say(f"\nUpdated to version {installed.version}. {NEXT_STEPS}")


def _version_numbers(version: str) -> list[int]:
    """Returns a version such as 0.2.0 as a list of numbers, so that two can be compared."""
    return [int(part) for part in version.split(".") if part.isdigit()]


def _read_updatable_files(root: Path, baseline: Baseline, lesson: Files) -> Files:
    """Reads the files that an update may change, and none of the instructor's own data."""
    files = {}
    for name, path in find_files(root).items():
        is_from_lesson = name in lesson or name in baseline.files
        may_have_imports = path.suffix in (".py", ".ipynb")
        if is_from_lesson or may_have_imports:
            files[name] = read_text(path)
    return files


def _show_file_changes(actions: dict[str, str]) -> None:
    """Prints the files of an `UpdatePlan.actions`, grouped by what happens to them."""
    files_by_action: dict[str, list[str]] = {}
    for file, action in actions.items():
        files_by_action.setdefault(action, []).append(file)
    for action in sorted(files_by_action):
        say(f"\n{action}:")
        for file in files_by_action[action]:
            say(f"  {file}")


def _report_conflicts(conflicts: list[Conflict], preferred: Side | None) -> None:
    """Prints both texts of each conflict and which wins. Raises CourseError if none was chosen."""
    for conflict in conflicts:
        say(f"\nConflict in {conflict.place}")
        for label, text in (("Yours", conflict.mine), ("New", conflict.new)):
            indented = textwrap.indent(text or "(removed)", "    ")
            say(f"  {label}:\n{indented}")
    if preferred is None:
        raise CourseError(
            "\nNothing was changed, because of the conflicts above. Edit those parts to agree with "
            "the new version, or choose for all of them with `--conflicts mine` or "
            "`--conflicts new`. Your edited files are backed up either way."
        )
    side = "your" if preferred == "mine" else "the new"
    say(f"\nIn each conflict, {side} text is taken.")


def _back_up_edited_files(root: Path, plan: UpdatePlan, before: Files) -> None:
    """Copies each file that holds the instructor's work and is about to change, and says where."""
    at_risk = {}
    for path in plan.edited:
        if plan.files.get(path) != before[path]:
            at_risk[path] = before[path]
    if at_risk:
        backup_folder = journal.back_up(root, at_risk)
        say(f"\nThe files that you had edited are backed up in {backup_folder}")
