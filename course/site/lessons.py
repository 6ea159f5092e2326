"""A notebook as the site shows it: the students' text, and the model answers' results."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

from bs4 import BeautifulSoup
from markupsafe import Markup

from course.model.assignment import SELF_CHECK, SET_UP, SHOW_ONLY, Assignment
from course.model.cache import Cache
from course.model.digests import digest, file_digest
from course.model.errors import CourseError
from course.model.files import files_in
from course.model.notebook import Cell, Json, Notebook, Role, read_json
from course.release.regions import student_text
from course.release.set_up import without_loader
from course.release.side_files import released_side_files
from course.site.cells import NOTEBOOK_ONLY, CellView, cell_view
from course.site.execute import Outputs, run_cells
from course.site.prose import Prose, naming
from course.site.sources import PackedCode
from course.text.syntax import needed_names


@dataclass
class Lesson:
    """One notebook's page."""

    assignment: Assignment
    notebook: Notebook
    texts: dict[str, str]  # what students get of each cell, by name
    prose: Prose
    views: list[CellView] = field(default_factory=list)
    title: Markup = Markup()
    aims: Markup = Markup()  # the first list in the cell of the title
    headings: dict[str, tuple[str, Markup]] = field(default_factory=dict)  # tag and text, by anchor

    @property
    def download(self) -> str:
        """The notebook's path in the site."""
        return f"notebooks/{self.assignment.name}/{self.notebook.path.name}"

    @property
    def page(self) -> str:
        """Its page's path in the site."""
        return self.download.removesuffix(".ipynb") + ".html"

    @property
    def sections(self) -> list[tuple[bool, list[CellView]]]:
        """Runs of cells, each with whether it is an exercise."""
        runs = itertools.groupby(self.views, lambda view: view.in_exercise)
        return [(is_exercise, list(views)) for is_exercise, views in runs]

    def runner(self, cache: Cache) -> Callable[[], Outputs]:
        """A function that gives the outputs with the model answers in place, or raises CourseError.

        It may be called in another thread. This may not: Python's parser is not safe there.
        """
        cells, code = [], {}
        for cell in self.notebook.cells:
            is_unseen = SELF_CHECK in cell.tags or {NOTEBOOK_ONLY, SHOW_ONLY} <= cell.tags
            if cell.is_code and not is_unseen:
                cells.append(cell)
                code[cell.name] = cell.model_answer if cell.is_answer else self.texts[cell.name]
        inputs = self.inputs_of(cells, code)
        # No cell depends on one that only shows something, so such a cell runs only if it is new.
        needed = [c.name for c in cells if SHOW_ONLY not in c.tags or inputs[c.name] not in cache]

        @functools.cache
        def outputs() -> Outputs:
            chosen = {name: code[name] for name in needed}
            return run_cells(self.notebook, chosen, self.assignment.side_files)

        def output_of(name: str) -> list[Json]:
            return cache.get(inputs[name], lambda: outputs()[name])

        return lambda: {name: output_of(name) for name in code}

    def inputs_of(self, cells: list[Cell], code: dict[str, str]) -> dict[str, list[object]]:
        """All that each cell's output can depend on. Its name is no part of that: a cell with no id
        is named by its place, which new prose above it would change."""
        files = self.assignment.side_files
        above = digest([*files, *map(file_digest, files.values())])
        packed = PackedCode("\n".join(code[cell.name] for cell in cells if SET_UP in cell.tags))
        inputs: dict[str, list[object]] = {}
        for cell in cells:
            text = without_loader(code[cell.name])
            behind = packed.behind(needed_names(text))
            state = digest([above, text, sorted(cell.tags), behind])
            inputs[cell.name] = [state]
            above = above if SHOW_ONLY in cell.tags else state
        return inputs

    def convert(self, outputs: Outputs) -> None:
        """Fills in the views, the title and the headings. Raises CourseError."""
        for cell, raw in zip(self.notebook.cells, self.notebook.content["cells"], strict=True):
            if not {SET_UP, SELF_CHECK, NOTEBOOK_ONLY} & cell.tags:
                text, results = self.texts[cell.name], outputs.get(cell.name, [])
                with naming(self.notebook, cell):
                    self.views.append(cell_view(cell, raw, text, results, self.prose))
        for view in self.views:
            if not view.cell.is_code and "<h" in view.text:
                self.read_headings(view)
        self.title = self.title or Markup.escape(self.notebook.name)
        # An exercise runs from the text that sets it to its hints.
        is_asked = False
        for view in reversed(self.views):
            is_asked = is_asked or view.cell.is_answer
            is_hints = "check.hints(" in view.cell.source
            view.in_exercise = is_asked or is_hints or view.cell.role is not Role.GIVEN
            if not view.cell.is_code and not view.cell.is_answer:
                is_asked = False

    def read_headings(self, view: CellView) -> None:
        """Takes the first title out of the text, and gives every other heading an anchor."""
        soup = BeautifulSoup(view.text, "html.parser")
        if not self.title and soup.h1:
            self.title = Markup(soup.h1.extract().decode_contents())
            self.aims = Markup(soup.ul or "")
        for heading in soup.select("h1, h2, h3"):
            anchor = "-".join(heading.get_text().split())  # as in Jupyter, so that links work
            if anchor in self.headings:
                anchor += f"-{len(self.headings)}"
            heading["id"] = anchor
            self.headings[anchor] = heading.name, Markup(heading.decode_contents())
        view.text = Markup(soup)


def released_lessons(assignment: Assignment, code: dict[str, str]) -> list[Lesson]:
    """A lesson for each notebook, not yet run. `code` is what `released_code` gives.

    Raises CourseError unless release/ holds what source/ would give now.
    """
    folder = assignment.course.release(assignment.name)
    advice = f"Run `{assignment.command('release')}` first."
    if not folder.is_dir():
        raise CourseError(f"'{assignment.name}' has not been released. {advice}")
    released: dict[str, object] = {}
    for name, path in files_in(folder).items():
        if name.endswith(".ipynb"):
            released[name] = ["".join(raw["source"]) for raw in read_json(path)["cells"]]
        else:
            released[name] = path.read_bytes()
    wanted: dict[str, object] = dict(released_side_files(assignment))
    lessons = []
    for notebook in assignment.notebooks:
        texts = {
            c.name: code.get(f"{notebook.name}/{c.name}", student_text(c)) for c in notebook.cells
        }
        wanted[notebook.path.name] = list(texts.values())
        lessons.append(Lesson(assignment, notebook, texts, Prose(folder)))
    for name in sorted(wanted | released):
        if wanted.get(name) != released.get(name):
            raise CourseError(f"release/{assignment.name}/{name} is out of date. {advice}")
    return lessons
