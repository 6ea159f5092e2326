"""The files of the public site."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

from markupsafe import Markup
from pygments.formatters import HtmlFormatter

from course.model.cache import Cache
from course.model.files import files_in
from course.model.limits import cores
from course.site.cells import CellView
from course.site.lessons import Lesson
from course.site.meetings import Meeting, add_meetings
from course.site.prose import naming
from course.site.schedule import MeetingNumbers
from course.site.settings import SiteSettings
from course.site.templates import render
from course.text import maths

ASSETS = Path(__file__).with_name("assets")


def style_sheet() -> str:
    """The rules for formulas, the site's own, and colours for code in both themes."""
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight"))
        for style in ("xcode", "github-dark")
    )
    own = maths.style_sheet() + (ASSETS / "site.css").read_text("utf-8")
    return (
        f"{own}\n@media print, (prefers-color-scheme: light) {{\n{light}\n}}\n"
        f"@media screen and (prefers-color-scheme: dark) {{\n{dark}\n}}\n"
    )


def cover_of(lessons: list[Lesson]) -> tuple[Markup, CellView] | None:
    """The caption and view of the first cell that has a `cover` caption in its metadata."""
    for lesson in lessons:
        for view in lesson.views:
            if isinstance(caption := view.metadata.get("cover"), str):
                with naming(lesson.notebook, view.cell):
                    return lesson.prose.html(caption), view
    return None


def downloads(assignment_folder: Path) -> dict[str, bytes]:
    """The files of a folder in release/, by their paths in the site."""
    files = {}
    for name, path in files_in(assignment_folder).items():
        place = f"notebooks/{assignment_folder.name}/{name}"
        files[place] = path.read_bytes()
        if name.endswith(".ipynb"):
            # A page that is opened from a file can save only what a script hands it.
            arguments = json.dumps([path.name, files[place].decode()])
            files[f"{place}.js"] = f"saveFile(...{arguments});\n".encode()
    return files


def site_files(
    lessons: list[Lesson], numbers: MeetingNumbers, site: SiteSettings, cache: Cache
) -> dict[str, bytes]:
    """Runs the lessons, and gives every file of the site by its path. Raises CourseError."""
    meetings: list[Meeting] = []
    # One kernel more than there are cores, so that no core idles while the last one runs.
    with ThreadPoolExecutor(cores() + 1) as pool:
        runs = [pool.submit(lesson.outputs, cache) for lesson in lessons]
        for lesson, run in zip(lessons, runs, strict=True):
            lesson.convert(run.result())
            add_meetings(meetings, lesson, numbers)
    texts = {f"assets/{path.name}": path.read_text("utf-8") for path in ASSETS.iterdir()}
    texts["assets/site.css"] = style_sheet()
    texts[".nojekyll"] = ""  # or GitHub Pages would rewrite the site

    def add_page(path: str, template: str, **values: object) -> None:
        top = "../" * path.count("/")
        texts[path] = render(template, top=top, site=site, meetings=meetings, **values)

    add_page("index.html", "front.html", lessons=lessons, cover=cover_of(lessons))
    for lesson, following in zip_longest(lessons, lessons[1:]):
        add_page(lesson.page, "lesson.html", lesson=lesson, following=following)
        for view in lesson.views:
            for explorer in view.explorers:
                texts[f"assets/frames/{explorer.name}.js"] = explorer.script
    for meeting in meetings:
        add_page(f"meetings/{meeting.number}-slides.html", "slides.html", meeting=meeting)
        add_page(f"meetings/{meeting.number}-plan.html", "plan.html", meeting=meeting)
    files = {name: text.encode() for name, text in texts.items()}
    for lesson in lessons:
        files |= downloads(lesson.assignment.course.release(lesson.assignment.name))
    return files
