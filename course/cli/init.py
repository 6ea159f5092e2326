"""`course init`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE, VERSION_FILE, Course
from course.model.nbgrader_settings import CONFIG_FILE
from course.release.prose_record import RECORD
from course.text.terminal import say
from course.update.template import (
    GITIGNORE,
    MERGED_PARTS,
    Baseline,
    Files,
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
    """Makes `folder` a course. Raises CourseError rather than overwrite anything."""
    lesson = template_files(with_lesson=True)
    prose = map(RECORD.format, Course(lesson_root()).assignments())
    released = read_files(lesson_root(), ("release", *prose))
    _write(folder, lesson | released | {VERSION_FILE: Baseline.of_lesson(lesson).as_text()})


def make_empty_course(folder: Path) -> None:
    """Makes `folder` a course without our lesson. The course is called as the folder is."""
    name = folder.resolve().name
    course_id = re.sub(r"\W+", "-", name.lower()).strip("-") or "course"
    template = template_files(with_lesson=False)
    files = dict(template)
    files[SETTINGS_FILE] = with_own_site(template[SETTINGS_FILE], title=name)
    files[CONFIG_FILE] = template[CONFIG_FILE].replace('"regularization"', f'"{course_id}"')
    files[VERSION_FILE] = Baseline.of_lesson(template, has_lesson=False).as_text()
    _write(folder, files)
    (folder / "source").mkdir()


def copy_last_term(folder: Path, old: Path) -> list[str]:
    """Makes `folder` the next term of the course in `old`. Gives the names that stayed behind."""
    from course.update.next_term import next_term_files

    if not (old / CONFIG_FILE).is_file():
        raise CourseError(f"{old} is not a course folder: it has no nbgrader_config.py.")
    if folder.resolve().is_relative_to(old.resolve()):
        raise CourseError(f"Make the new folder outside {old}.")
    files = next_term_files(Course(old.resolve()))
    if (old / "course/cli").is_dir():  # a clone, whose lesson git kept up to date
        lesson = template_files(with_lesson=True)
        files[GITIGNORE] = lesson[GITIGNORE]
        files[VERSION_FILE] = Baseline.of_lesson(lesson).as_text()
    _write(folder, files)
    carried = {path.partition("/")[0] for path in files}
    return sorted(path.name for path in old.glob("[!._]*") if path.name not in carried)


def _write(folder: Path, files: Files) -> None:
    for part in (*MERGED_PARTS, "release", *files):
        if (folder / part).exists():
            raise CourseError(f"{folder} already has {part}. Nothing was changed.")
    for path, text in files.items():
        write_text(folder / path, text)
