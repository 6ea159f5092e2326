"""A released notebook as the site shows it."""

from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbformat import NotebookNode

from course.model.files import files_in
from course.site.cells import CellView, cell_view
from course.site.execute import run_untouched


@dataclass(frozen=True)
class Heading:
    """An entry in a page's table of contents."""

    level: int
    text: str
    anchor: str


@dataclass(frozen=True)
class Lesson:
    """A notebook that has run, with a view of each of its cells."""

    path: Path  # in release/
    cells: list[NotebookNode]
    views: list[CellView]
    title: str
    aims: Markup  # the first list in the first cell
    headings: list[Heading]

    @property
    def download(self) -> str:
        """The notebook's path in the site."""
        return f"notebooks/{self.path.parent.name}/{self.path.name}"

    @property
    def page(self) -> str:
        """Its page's path in the site."""
        return self.download.removesuffix(".ipynb") + ".html"

    @property
    def side_files(self) -> list[str]:
        """The data and modules that were released with it, by their paths from the notebook."""
        return [name for name in files_in(self.path.parent) if not name.endswith(".ipynb")]


def make_lesson(path: Path, notebook: NotebookNode) -> Lesson:
    """Runs the notebook that was read from `path`, and converts it. Raises CourseError."""
    run_untouched(path, notebook)
    views = [cell_view(cell, path.parent) for cell in notebook.cells]
    headings: list[Heading] = []
    title, aims = "", Markup()
    for place, view in enumerate(views):
        if not view.kind.startswith("prose"):
            continue
        soup = BeautifulSoup(view.text, "html.parser")
        if not title and soup.h1:
            title, aims = soup.h1.extract().get_text(), Markup(soup.ul or "")
        for heading in soup.select("h1, h2, h3"):
            anchor = "-".join(heading.get_text().split())  # as in Jupyter, so that links work
            if any(anchor == earlier.anchor for earlier in headings):
                anchor += f"-{len(headings)}"
            heading["id"] = anchor
            headings.append(Heading(int(heading.name[1]), heading.get_text(), anchor))
        views[place] = CellView(view.kind, Markup(soup), view.outputs, view.frames)
    return Lesson(path, notebook.cells, views, title or path.stem, aims, headings)
