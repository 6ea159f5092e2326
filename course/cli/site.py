"""`course site`: build the public site, audit it, and write it and the staff's pages."""

from course.cli.arguments import RunAgain, this_course
from course.grade.proof import proof_of
from course.model.assignment import Assignment
from course.model.cache import Cache
from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import SETTINGS_FILE, Course
from course.release.proof import Mistakes
from course.site.audit import leaks
from course.site.lessons import released_lessons
from course.site.output import require_replaceable, write_site, write_staff_pages
from course.site.pages import site_files
from course.site.question_key import question_key
from course.site.schedule import meeting_numbers
from course.site.settings import SiteSettings
from course.site.staff import quiz_pages, solutions_page
from course.text.terminal import say

LIST = f"`assignments` under [site] in {SETTINGS_FILE}"


def command(force: RunAgain = False) -> None:
    build_site(this_course(), force)


def mistakes_of(assignment: Assignment) -> Mistakes:
    """Returns the declared mistakes. A draft that cannot run yet does not hold the site up."""
    try:
        return proof_of(assignment, try_faults_again=False).mistakes
    except CourseError as error:
        say(f"The solutions of '{assignment.name}' list no common mistakes. {error}")
        return {}


def build_site(course: Course, force: bool = False) -> None:
    """Writes site/ and staff/. Raises CourseError, and then leaves their pages as they were."""
    site, staff = course.root / "site", course.root / "staff"
    settings = course.settings("site", SiteSettings)
    require_replaceable(site)
    assignments = {name: Assignment.load(course, name) for name in course.assignments()}
    for name in settings.assignments:
        if name not in assignments:
            raise CourseError(f"{LIST} names '{name}', which is not in source/.")
    write_atomically(staff / ".gitignore", "*\n")
    cache = Cache(staff / ".cache", course.root)
    if force:
        cache.clear()
    say("Building the pages. Notebooks whose code has changed are run first.")
    lessons = []
    staff_pages: dict[str, str] = {}
    for name in dict.fromkeys(settings.assignments):
        proof = proof_of(assignments[name], try_faults_again=False)
        lessons += released_lessons(assignments[name], proof.handouts(assignments[name]))
    numbers = meeting_numbers(assignments, settings.assignments)
    for name, assignment in assignments.items():
        staff_pages |= question_key(assignment, numbers)
        staff_pages[f"{name}-solutions.html"] = solutions_page(assignment, mistakes_of(assignment))
    for path in sorted(course.root.glob("source/quiz*.md")):
        staff_pages |= quiz_pages(path)
    files = site_files(lessons, numbers, settings, cache)
    if faults := list(leaks(files, list(assignments.values()))):
        raise CourseError("\n".join(["The site was not built; site/ is as it was.", *faults]))
    with course.lock():
        write_site(site, files)
        write_staff_pages(staff, staff_pages)
        cache.drop_unused()
    megabytes = sum(map(len, files.values())) / 1e6
    say(f"Built the site ({megabytes:.1f} MB). Open {site / 'index.html'}")
    say("It holds none of the model answers, mark schemes or hidden tests in source/.")
    for lesson in lessons:
        for name in lesson.cells_naming_self_checks():
            say(
                f"{lesson.notebook.path.name}, cell '{name}' speaks of a self-check, which the "
                "site does not show. Reword it, or tag it `notebook-only`."
            )
    if kept := [name for name in assignments if name not in settings.assignments]:
        say(f"Not on the site: {', '.join(kept)}. To publish an assignment, add it to {LIST}.")
    say(f"The solutions, and any quizzes and keys, for staff only, are in {staff}")
