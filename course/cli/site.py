"""Implements `course site`, which writes the public web site and the pages for staff.

The public pages are searched for answers before anything is written to site/.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from course.cli.arguments import ForceOption, current_course
from course.grade.proof import released_code_of
from course.model.assignment import Assignment
from course.model.cache import Cache
from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import SETTINGS_FILE, Course
from course.model.limits import cores
from course.release.proof import Mistakes, ReleasedCode
from course.site.audit import leaks
from course.site.lessons import Lesson, LessonRuns, released_lessons
from course.site.output import require_replaceable, write_site, write_staff_pages
from course.site.pages import site_files
from course.site.question_key import question_key
from course.site.schedule import meeting_numbers
from course.site.settings import SiteSettings
from course.site.slide_changes import present_slides, record_slides, require_unspoiled
from course.site.staff import quiz_pages, solutions_page
from course.text.terminal import say

ASSIGNMENTS_SETTING = f"`assignments` under [site] in {SETTINGS_FILE}"


def command(
    force: ForceOption = False,
    accept_slides: Annotated[
        bool, typer.Option("--accept-slides", help="Take the slides as they are now.")
    ] = False,
) -> None:
    """Builds the site of the current course."""
    build_site(current_course(), force, accept_slides)


def build_site(course: Course, force: bool = False, accept_slides: bool = False) -> None:
    """Writes site/ and staff/. Raises CourseError, and then leaves their pages as they were.

    With `force`, the notebooks are run again even if their outputs are in the cache. With
    `accept_slides`, the slides are not compared with those of the last build.
    """
    site_folder = course.root / "site"
    staff_folder = course.root / "staff"
    settings = course.settings("site", SiteSettings)
    require_replaceable(site_folder)
    assignments = {name: Assignment.load(course, name) for name in course.assignments()}
    for name in settings.assignments:
        if name not in assignments:
            raise CourseError(f"{ASSIGNMENTS_SETTING} names '{name}', which is not in source/.")
    write_atomically(staff_folder / ".gitignore", "*\n")  # the folder holds the answers
    cache = Cache(staff_folder / ".cache", course.root)
    if force:
        cache.clear()

    say("Building the pages. Notebooks whose code has changed are run first.")
    numbers = meeting_numbers(assignments, settings.assignments)
    public_names = list(dict.fromkeys(settings.assignments))  # in their order, each only once
    unpublished = [name for name in assignments if name not in public_names]
    # Running code takes most of the time, so it goes on in the background from the start.
    with closing(LessonRuns(cache)) as runs, _background_threads() as threads:
        released_code = {}
        for name in public_names + unpublished:
            released_code[name] = threads.submit(released_code_of, assignments[name], cache)
        for name in public_names:
            handouts = released_code[name].result().handouts(assignments[name])
            for lesson in released_lessons(assignments[name], handouts):
                runs.start(lesson)
        staff_pages: dict[str, str] = {}
        for name, assignment in assignments.items():
            staff_pages |= question_key(assignment, numbers)
            mistakes = _mistakes_for_solutions(name, released_code[name])
            staff_pages[f"{name}-solutions.html"] = solutions_page(assignment, mistakes)
        for path in sorted(course.root.glob("source/quiz*.md")):
            staff_pages |= quiz_pages(path)
        lessons = list(runs.finished())
    files = site_files(lessons, numbers, settings)
    slides = present_slides(lessons)
    if not accept_slides:
        require_unspoiled(course, slides)

    faults = list(leaks(files, list(assignments.values())))
    if faults:
        raise CourseError("\n".join(["The site was not built; site/ is as it was.", *faults]))
    with course.lock():
        write_site(site_folder, files)
        write_staff_pages(staff_folder, staff_pages)
        record_slides(course, slides)
        cache.drop_unused()

    megabytes = sum(len(content) for content in files.values()) / 1e6
    say(f"Built the site ({megabytes:.1f} MB). Open {site_folder / 'index.html'}")
    say("It holds none of the model answers, mark schemes or hidden tests in source/.")
    _warn_of_text_about_self_checks(lessons)
    if unpublished:
        say(
            f"Not on the site: {', '.join(unpublished)}. "
            f"To publish an assignment, add it to {ASSIGNMENTS_SETTING}."
        )
    say(f"The solutions, and any quizzes and keys, for staff only, are in {staff_folder}")


@contextmanager
def _background_threads() -> Iterator[ThreadPoolExecutor]:
    """Gives a thread for each core. Work that has not begun by the end of the block is dropped."""
    threads = ThreadPoolExecutor(cores())
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)


def _mistakes_for_solutions(name: str, released_code: Future[ReleasedCode]) -> Mistakes:
    """Returns the common mistakes that the assignment's exercises declare.

    A draft that cannot run yet has none, and does not hold the site up.
    """
    try:
        return released_code.result().mistakes
    except CourseError as error:
        say(f"The solutions of '{name}' list no common mistakes. {error}")
        return {}


def _warn_of_text_about_self_checks(lessons: list[Lesson]) -> None:
    """Names each cell that speaks of a self-check, since only the notebooks have those."""
    for lesson in lessons:
        for view in lesson.views:
            for sentence in view.dropped_sentences:
                say(
                    f"{lesson.notebook.path.name}, cell '{view.cell.name}': the page and the "
                    f'slides leave out "{sentence}", as the site has no self-checks. If readers '
                    "need it, say it without the self-check."
                )
        for name in lesson.cells_naming_self_checks():
            say(
                f"{lesson.notebook.path.name}, cell '{name}' speaks of a self-check, which the "
                "site does not show. Reword it, or tag it `notebook-only`."
            )
