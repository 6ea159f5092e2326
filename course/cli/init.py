"""Implements `course init`, which makes a new course folder.

The folder holds our lesson, or no lesson, or what the instructor had last term. It also gets a
*baseline*, a record of the files that it was given, by which `course update` later tells the
instructor's own edits from ours.
"""

import re
from pathlib import Path
from typing import Annotated

import typer

from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, VERSION_FILE, Course
from course.model.nbgrader_settings import CONFIG_FILE
from course.release.prose_record import RECORD
from course.site.slide_record import SLIDE_RECORD
from course.text.terminal import say
from course.update.template import (
    GITIGNORE,
    MERGED_PATHS,
    Baseline,
    Files,
    is_clone,
    lesson_root,
    read_files,
    template_files,
    with_own_site,
    write_text,
)


def command(
    folder: Path,
    old: Annotated[
        Path | None, typer.Option("--from", help="Last term's folder, to start the next from.")
    ] = None,
    empty: Annotated[bool, typer.Option("--empty", help="Leave our lesson out.")] = False,
) -> None:
    """Makes the kind of folder that the options ask for, and prints the next step."""
    if empty and old:
        raise CourseError("Give either `--empty` or `--from`.")
    if empty:
        make_empty_course(folder)
        say(f"Made an empty course in {folder}. Next, in that folder: course new week-1")
        return
    if old is None:
        copy_template(folder)
        say(f"Made a course in {folder}. Next, in that folder: course release")
        return
    left_behind = copy_last_term(folder, old)
    say(f"Made a course in {folder}, with last term's notebooks, rubrics and settings.")
    if left_behind:
        say(f"Not copied: {', '.join(left_behind)}")
    if not Course(old).grading.confine:
        say("`confine = false` was not carried over, so the new class's code runs confined.")
    say("Next, in that folder: set the due dates in course.toml; course update; course release")


def copy_template(folder: Path) -> None:
    """Makes `folder` a course with our lesson. Raises CourseError rather than overwrite."""
    lesson = template_files(with_lesson=True)
    # Beside the notebooks, a release has a hidden record of each wording that students have had.
    assignments = Course(lesson_root()).assignments()
    prose_records = [RECORD.format(name) for name in assignments]
    slide_records = [SLIDE_RECORD.format(name) for name in assignments]
    generated = read_files(lesson_root(), ("release", *prose_records, *slide_records))
    files = lesson | generated
    files[VERSION_FILE] = Baseline.of_lesson(lesson).as_text()
    _write_new_course(folder, files)


def make_empty_course(folder: Path) -> None:
    """Makes `folder` a course without our lesson. The course is called as the folder is."""
    name = folder.resolve().name
    course_id = re.sub(r"\W+", "-", name.lower()).strip("-") or "course"
    template = template_files(with_lesson=False)
    files = dict(template)
    files[SETTINGS_FILE] = with_own_site(template[SETTINGS_FILE], title=name)
    files[CONFIG_FILE] = template[CONFIG_FILE].replace('"regularization"', f'"{course_id}"')
    files[VERSION_FILE] = Baseline.of_lesson(template, has_lesson=False).as_text()
    _write_new_course(folder, files)
    (folder / "source").mkdir()


def copy_last_term(folder: Path, old: Path) -> list[str]:
    """Makes `folder` the next term of the course in `old`. Raises CourseError.

    Returns the names of the files and folders at the top of `old` that were not copied.
    """
    from course.update.next_term import next_term_files  # it is slow to import

    if not (old / CONFIG_FILE).is_file():
        raise CourseError(f"{old} is not a course folder: it has no nbgrader_config.py.")
    if folder.resolve().is_relative_to(old.resolve()):
        raise CourseError(f"Make the new folder outside {old}.")
    files = next_term_files(Course(old.resolve()))
    if is_clone(old):
        # Git kept its lesson up to date, so it has no baseline. Its .gitignore is the repository's.
        lesson = template_files(with_lesson=True)
        files[GITIGNORE] = lesson[GITIGNORE]
        files[VERSION_FILE] = Baseline.of_lesson(lesson).as_text()
    _write_new_course(folder, files)
    copied_names = {path.partition("/")[0] for path in files}
    visible_names = [path.name for path in old.glob("[!._]*")]
    return sorted(name for name in visible_names if name not in copied_names)


def _write_new_course(folder: Path, files: Files) -> None:
    """Writes the files, or raises CourseError if `folder` already has any part of a course."""
    for path in (*MERGED_PATHS, "release", *files):
        if (folder / path).exists():
            raise CourseError(f"{folder} already has {path}. Nothing was changed.")
    for path, text in files.items():
        write_text(folder / path, text)
