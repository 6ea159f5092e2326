"""Makes the files of the public site: its pages, slides, scripts and downloads."""

import json
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from markupsafe import Markup
from pygments.formatters import HtmlFormatter

from course.model.assignment import Assignment
from course.model.files import files_in
from course.site.lessons import Lesson
from course.site.meetings import Meeting, add_meetings
from course.site.prose import naming_cell_in_errors
from course.site.schedule import MeetingNumbers
from course.site.settings import SiteSettings
from course.site.templates import render
from course.text import maths

ASSETS = Path(__file__).with_name("assets")


@dataclass(frozen=True)
class Cover:
    """Holds the picture on the front page."""

    picture: Markup
    caption: Markup


def _code_colours(pygments_style: str) -> str:
    """Returns the CSS that colours highlighted code in one of Pygments' styles."""
    rules = HtmlFormatter(style=pygments_style).get_token_style_defs(".highlight")
    return "\n".join(rules)


def style_sheet() -> str:
    """Returns the CSS for formulas, the site's own, and the colours of code in both themes."""
    own = (ASSETS / "site.css").read_text("utf-8")
    light = _code_colours("xcode")
    dark = _code_colours("github-dark")
    return (
        f"{maths.style_sheet()}{own}\n"
        f"@media print, (prefers-color-scheme: light) {{\n{light}\n}}\n"
        f"@media screen and (prefers-color-scheme: dark) {{\n{dark}\n}}\n"
    )


def _find_cover(lessons: list[Lesson]) -> Cover | None:
    """Returns the outputs of the first cell that has a `cover` caption in its metadata."""
    for lesson in lessons:
        for view in lesson.views:
            caption = view.metadata.get("cover")
            if isinstance(caption, str):
                with naming_cell_in_errors(lesson.notebook, view.cell):
                    return Cover(view.outputs, lesson.prose.html(caption))
    return None


def _assets(lessons: list[Lesson]) -> dict[str, str]:
    """Returns the style sheets and scripts, with the explorers' frames, by path in the site."""
    texts = {f"assets/{path.name}": path.read_text("utf-8") for path in ASSETS.iterdir()}
    texts["assets/site.css"] = style_sheet()
    for lesson in lessons:
        for view in lesson.views:
            for explorer in view.explorers:
                texts[f"assets/frames/{explorer.name}.js"] = explorer.script
    return texts


def _pages(lessons: list[Lesson], meetings: list[Meeting], site: SiteSettings) -> dict[str, str]:
    """Returns the front page, the lessons' pages and two for each meeting, by path in the site."""
    pages: dict[str, str] = {}

    def add_page(path: str, template: str, **values: object) -> None:
        top = "../" * path.count("/")  # the relative path to the top of the site
        pages[path] = render(template, top=top, site=site, meetings=meetings, **values)

    add_page("index.html", "front.html", lessons=lessons, cover=_find_cover(lessons))
    for lesson, following in zip_longest(lessons, lessons[1:]):
        add_page(lesson.page, "lesson.html", lesson=lesson, following=following)
    for meeting in meetings:
        add_page(f"meetings/{meeting.number}-slides.html", "slides.html", meeting=meeting)
        add_page(f"meetings/{meeting.number}-plan.html", "plan.html", meeting=meeting)
    return pages


def _downloads(assignment: Assignment) -> dict[str, bytes]:
    """Returns the assignment's released files, by path in the site."""
    files = {}
    for name, path in files_in(assignment.course.release(assignment.name)).items():
        path_in_site = f"notebooks/{assignment.name}/{name}"
        content = path.read_bytes()
        files[path_in_site] = content
        if name.endswith(".ipynb"):
            # A page that is opened from a file can save only what a script hands it.
            arguments = json.dumps([path.name, content.decode()])
            files[f"{path_in_site}.js"] = f"saveFile(...{arguments});\n".encode()
    return files


def site_files(
    lessons: list[Lesson], numbers: MeetingNumbers, site: SiteSettings
) -> dict[str, bytes]:
    """Returns every file of the site by its path, from converted lessons. Raises CourseError."""
    meetings: list[Meeting] = []
    for lesson in lessons:
        add_meetings(meetings, lesson, numbers)
    texts = _assets(lessons) | _pages(lessons, meetings, site)
    files = {path: text.encode() for path, text in texts.items()}
    files[".nojekyll"] = b""  # or GitHub Pages would rewrite the site
    for lesson in lessons:
        files.update(_downloads(lesson.assignment))
    return files
