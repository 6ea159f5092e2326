"""`course update`: show what would change, ask, and change it."""

import textwrap
from pathlib import Path
from typing import Annotated, Literal

import typer

from course.cli.arguments import (
    DryRun,
    Yes,
    may_go_on,
)
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, UPDATE_JOURNAL, VERSION_FILE, Course
from course.text.terminal import say
from course.update import journal
from course.update.merge import Conflict, Side
from course.update.plan import make_plan
from course.update.template import (
    Baseline,
    assignments_among,
    find_files,
    read_files,
    read_text,
    template_files,
    with_site_as_before,
)

NEXT = (
    "Marks and submissions were not touched. Next: course release\n"
    "If the tests of a graded assignment changed, its grades wait until you run `course grade`, "
    "which lists every score that moves."
)
NEW_ASSIGNMENT = (
    "\nThe assignment '{}' is new. It stays off your site until you list it under [site] in "
    "course.toml, and out of the term's totals until somebody hands it in."
)


def command(
    yes: Yes = False,
    dry_run: DryRun = False,
    conflicts: Annotated[
        Literal["mine", "new"] | None,
        typer.Option(help="Which version to take of a part that both sides changed."),
    ] = None,
) -> None:
    run_update(Path.cwd(), yes, dry_run, conflicts)


def show_changes(actions: dict[str, str]) -> None:
    """Prints the files of an `UpdatePlan.actions`, grouped by what happens to them."""
    for action in sorted(set(actions.values())):
        say(f"\n{action}:")
        for files in (files for files in actions if actions[files] == action):
            say(f"  {files}")


def show_conflicts(conflicts: list[Conflict]) -> None:
    """Prints both versions of each conflicting part."""
    for conflict in conflicts:
        say(f"\nConflict in {conflict.place}")
        for label, text in (("Yours", conflict.mine), ("New", conflict.new)):
            say(f"  {label}:\n{textwrap.indent(text or '(removed)', '    ')}")


def as_numbers(version: str) -> list[int]:
    """A version such as 0.2.0, in a form that can be compared."""
    return [int(part) for part in version.split(".") if part.isdigit()]


def run_update(place: Path, yes: bool, dry_run: bool, conflicts: Side | None) -> None:
    """Updates the course folder around `place`. Raises CourseError over an unsettled conflict."""
    course = Course.around(place)
    with course.lock(updating=True):
        if (course.root / UPDATE_JOURNAL).exists():
            say("An earlier update was interrupted.")
            if not dry_run:
                journal.finish(course.root)
                say(f"It is finished now. {NEXT}")
        else:
            update_folder(course.root, yes, dry_run, conflicts)


def update_folder(root: Path, yes: bool, dry_run: bool, conflicts: Side | None) -> None:
    """Plans the update of `root`, shows it and carries it out. The caller holds the lock."""
    # In a clone, git brings the lesson, and only the instructor's own imports are left to do.
    is_clone = (root / "course/cli").is_dir()
    baseline = Baseline.of_lesson({}) if is_clone else Baseline.of_folder(root)
    if baseline is None:
        say("This folder does not hold our lesson, so there is nothing to update.")
        return
    lesson = {} if is_clone else template_files(with_lesson=baseline.has_lesson)
    if not is_clone:
        lesson[SETTINGS_FILE] = with_site_as_before(lesson[SETTINGS_FILE], baseline.files)
    installed = Baseline.of_lesson(lesson, baseline.has_lesson)
    if as_numbers(baseline.version) > as_numbers(installed.version):
        raise CourseError(
            f"This folder is at version {baseline.version}, but the installed `course` is "
            f"{installed.version}. Upgrade the package."
        )
    before = {
        name: read_text(path)
        for name, path in find_files(root).items()
        if name in lesson or name in baseline.files or path.suffix in (".py", ".ipynb")
    }
    plan = make_plan(baseline.files, before, lesson, conflicts or "mine")
    if not (plan.actions or plan.conflicts) and (is_clone or baseline == installed):
        say(f"This folder is up to date, at version {installed.version}.")
        return
    say(f"From version {baseline.version} to {installed.version}.")
    show_changes(plan.actions)
    for name in sorted(assignments_among(plan.files) - assignments_among(before)):
        say(NEW_ASSIGNMENT.format(name))
    show_conflicts(plan.conflicts)
    if plan.conflicts and not conflicts:
        raise CourseError(
            "\nNothing was changed, because of the conflicts above. Edit those parts to agree with "
            "the new version, or choose for all of them with `--conflicts mine` or "
            "`--conflicts new`. Your edited files are backed up either way."
        )
    if plan.conflicts:
        side = "your" if conflicts == "mine" else "the new"
        say(f"\nIn each conflict, {side} text is taken.")
    if not may_go_on("Make these changes?", yes, dry_run):
        say("\nNothing was changed.")
        return
    if replaced := {p: before[p] for p in plan.edited if plan.files.get(p) != before[p]}:
        say(f"\nThe files that you had edited are backed up in {journal.back_up(root, replaced)}")
    record = {} if is_clone else {VERSION_FILE: installed.as_text()}
    journal.begin(root, before | read_files(root, (VERSION_FILE,)), plan.files | record)
    journal.finish(root)
    say(f"\nUpdated to version {installed.version}. {NEXT}")
