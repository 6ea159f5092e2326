"""Works out what `course update` would change in a course folder, without changing anything.

The *lesson* is the notebooks, modules and settings that come with this package. Each file has three
versions: `base` is the lesson as the folder last got it, `mine` is the instructor's, and `new` is
the installed lesson's. They are compared in their *comparable* form, in which line endings do not
matter and a binary file is replaced by its digest.
"""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE
from course.text.syntax import imported_modules
from course.update.imports import MOVED_FILES, package_of_file, updated_file
from course.update.merge import Conflict, Merger, Side, merge_settings
from course.update.template import Files, comparable

NO_SUCH_FILE = "The new version has no such file."


@dataclass(frozen=True)
class UpdatePlan:
    """Holds the folder's files after the update, and what the instructor is told beforehand."""

    files: Files
    actions: dict[str, str]  # what happens to each file that changes, by "path" or "old -> new"
    edited: set[str]  # the paths, before the update, of files that hold the instructor's work
    conflicts: list[Conflict]


class FileOutcome(NamedTuple):
    """Holds one file's text after the update, and the words for that if the text has changed."""

    text: str | None  # None if the file is removed
    action: str


def in_present_layout(files: Files) -> Files:
    """Returns the files' comparable texts, as if every module had always been where it is now.

    Modules have moved since version 0.1.0. So paths and imports are rewritten, lest a move be taken
    for an edit. Raises CourseError if a file would move to a path that is taken.
    """
    for old_path, new_path in MOVED_FILES.items():
        if old_path in files and new_path in files:
            raise CourseError(f"{old_path} would move to {new_path}. Rename one of them.")
    moved = {}
    for path, text in files.items():
        present_path = MOVED_FILES.get(path, path)
        moved[present_path] = updated_file(path, comparable(text))
    return moved


def merge_file(
    merger: Merger, path: str, base: str | None, mine: str, new: str | None
) -> str | None:
    """Returns the text of a file that both sides have changed, or None if it is to be removed."""
    if new is None:
        merger.note_conflict(path, "You edited this file.", NO_SUCH_FILE)
        return merger.choose(mine, new)
    if base is None or "\n" not in base:  # a binary file is given as a digest, on one line
        merger.note_conflict(path, "You have a file of your own here.", "So does the new version.")
        return merger.choose(mine, new)

    if path == SETTINGS_FILE:
        return merge_settings(base, mine, new)
    if path.endswith(".ipynb"):
        try:
            return merger.merge_notebook(path, base, mine, new)
        except ValueError as error:
            raise CourseError(f"{path} is not a readable notebook: {error}") from None
    return merger.merge_text(path, base, mine, new)


def outcome_for_file(
    merger: Merger, path: str, base: str | None, mine: str | None, new: str | None
) -> FileOutcome:
    """Decides what becomes of one file, given its three versions. None means no file."""
    if mine is None:
        return FileOutcome(new, "Added")
    if mine in (base, new):
        return FileOutcome(new, "Updated")
    if new == base:  # then only `in_present_layout` can have changed it
        return FileOutcome(mine, "Imports updated")
    merged = merge_file(merger, path, base, mine, new)
    return FileOutcome(merged, "Updated, with your edits kept")


def original_of(text: str, originals: list[str | None]) -> str:
    """Returns the first of the `originals` whose comparable form is `text`, or else `text`.

    So a file keeps its line endings, and a binary file gets its bytes in place of their digest.
    """
    for original in originals:
        if original is not None and comparable(original) == text:
            return original
    return text


def init_files_still_needed(before: Files, after: Files) -> Files:
    """Returns each `__init__.py` that would be removed from a package that keeps other files.

    Such a file may set `STAFF_ONLY`, which keeps the package's modules from students.
    """
    needed = {}
    for path in before.keys() - after.keys():
        if not path.endswith("/__init__.py"):
            continue
        package_folder = PurePosixPath(path).parent
        if any(other.startswith(f"{package_folder}/") for other in after):
            needed[path] = before[path]
    return needed


def modules_among(files: Files) -> set[str]:
    """Returns the dotted names of the modules and packages that these files define."""
    names = set()
    for path in files:
        if path.endswith(".py"):
            stem = path.removesuffix(".py").removesuffix("/__init__")
            names.add(stem.replace("/", "."))
    return names


def note_broken_imports(merger: Merger, before: Files, after: Files) -> None:
    """Notes a conflict for each module that imports one which the update removes."""
    removed_modules = modules_among(before) - modules_among(after)
    for path, text in after.items():
        if not path.endswith(".py"):
            continue
        imported = imported_modules(text, package_of_file(path))
        for module in sorted(removed_modules.intersection(imported)):
            merger.note_conflict(path, f"It imports `{module}`.", NO_SUCH_FILE)


def make_plan(
    baseline: Files, folder: Files, lesson: Files, preferred: Side = "mine"
) -> UpdatePlan:
    """Plans how `folder`, which began as `baseline`, gets the changes from there to `lesson`.

    These three become `mine`, `base` and `new`. The `preferred` side wins each conflict. Raises
    CourseError if a file cannot be moved or merged.
    """
    base = in_present_layout(baseline)
    mine = in_present_layout(folder)
    new = {path: comparable(text) for path, text in lesson.items()}
    old_paths = {MOVED_FILES.get(path, path): path for path in folder}  # by the present path
    edited = {old_path for path, old_path in old_paths.items() if mine[path] != base.get(path)}

    merger = Merger(preferred)
    files: Files = {}
    actions: dict[str, str] = {}
    # A missing file is added only if it is new in the lesson. The instructor deleted any other.
    added_to_lesson = new.keys() - base.keys()
    for path in sorted(mine.keys() | added_to_lesson):
        outcome = outcome_for_file(merger, path, base.get(path), mine.get(path), new.get(path))
        if outcome.text is None:
            continue
        old_path = old_paths.get(path, path)
        files[path] = original_of(outcome.text, [folder.get(old_path), lesson.get(path)])
        if old_path != path:
            action = "Moved, with your edits kept" if old_path in edited else "Moved"
            actions[f"{old_path} -> {path}"] = action
        elif files[path] != folder.get(path):
            actions[path] = outcome.action

    files |= init_files_still_needed(folder, files)
    note_broken_imports(merger, folder, files)
    for path, old_path in old_paths.items():
        if path not in files:
            actions[old_path] = "Removed"
    return UpdatePlan(files, dict(sorted(actions.items())), edited, merger.conflicts)
