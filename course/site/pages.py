"""The files of the site, made from release/ alone."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from markupsafe import Markup
from pygments.formatters import HtmlFormatter

from course.model.errors import CourseError
from course.model.files import files_in
from course.model.limits import cores
from course.site.cells import CellView
from course.site.execute import read_notebook
from course.site.lessons import Lesson, make_lesson
from course.site.meetings import meetings_of
from course.site.prose import prose_html
from course.site.settings import SiteSettings
from course.site.templates import render

ASSETS = Path(__file__).with_name("assets")


def style_sheet() -> str:
    """The site's own rules, and colours for code in both themes."""
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight"))
        for style in ("xcode", "github-dark")
    )
    own = (ASSETS / "site.css").read_text("utf-8")
    return (
        f"{own}\n@media print, (prefers-color-scheme: light) {{\n{light}\n}}\n"
        f"@media screen and (prefers-color-scheme: dark) {{\n{dark}\n}}\n"
    )


def released_lessons(release: Path) -> list[Lesson]:
    """Runs every notebook in the release folder, several at once. Raises CourseError."""
    paths = sorted(release.glob("[!.]*/[!.]*.ipynb"))
    if not paths:
        raise CourseError("There is no notebook in release/. Run `course release` first.")
    notebooks = [read_notebook(path) for path in paths]
    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(make_lesson, paths, notebooks))


def cover_of(lessons: list[Lesson]) -> tuple[Markup, CellView] | None:
    """The caption and view of the first cell that has a `cover` caption in its metadata."""
    for lesson in lessons:
        for cell, view in zip(lesson.cells, lesson.views, strict=True):
            if isinstance(caption := cell.metadata.get("cover"), str):
                return prose_html(caption, lesson.path.parent), view
    return None


def site_files(release: Path, site: SiteSettings) -> dict[str, bytes]:
    """Every file of the site, by its path there. Raises CourseError."""
    lessons = released_lessons(release)
    meetings = meetings_of(lessons)
    texts = {f"assets/{path.name}": path.read_text("utf-8") for path in ASSETS.iterdir()}
    texts["assets/site.css"] = style_sheet()
    texts[".nojekyll"] = ""  # or GitHub Pages would rewrite the site

    def add_page(path: str, template: str, **values: object) -> None:
        top = "../" * path.count("/")
        texts[path] = render(template, top=top, site=site, meetings=meetings, **values)

    add_page("index.html", "front.html", lessons=lessons, cover=cover_of(lessons))
    for lesson, following in zip(lessons, [*lessons[1:], None], strict=True):
        add_page(lesson.page, "lesson.html", lesson=lesson, following=following)
        for view in lesson.views:
            texts |= {f"assets/frames/{name}": text for name, text in view.frames.items()}
    for meeting in meetings:
        add_page(f"meetings/{meeting.number}-slides.html", "slides.html", meeting=meeting)
        add_page(f"meetings/{meeting.number}-plan.html", "plan.html", meeting=meeting)
    downloads = {
        f"notebooks/{folder.name}/{name}": path.read_bytes()
        for folder in {lesson.path.parent for lesson in lessons}
        for name, path in files_in(folder).items()
    }
    return downloads | {name: text.encode() for name, text in texts.items()}
