"""A notebook as the site shows it: the students' text, and the model answers' results."""

import itertools
from dataclasses import dataclass, field

from bs4 import BeautifulSoup
from markupsafe import Markup

from course.model.assignment import Assignment
from course.model.cache import Cache
from course.model.digests import file_digest
from course.model.errors import CourseError
from course.model.files import files_in
from course.model.notebook import NOTEBOOK_ONLY, SELF_CHECK, SHOW_ONLY, Notebook, Role, read_json
from course.release.handout import Handout
from course.release.side_files import released_side_files
from course.site.cells import CellView, cell_view, is_on_site
from course.site.execute import Outputs, run_cells
from course.site.prose import Prose, naming
from course.site.self_checks import SELF_CHECK_WORD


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

    @property
    def has_self_checks(self) -> bool:
        """Whether the notebook has self-checks, which its page leaves out."""
        return any(SELF_CHECK in cell.tags for cell in self.notebook.cells)

    def cells_naming_self_checks(self) -> list[str]:
        """Returns the cells that still speak of one, as in a heading, a comment or a slide."""
        if not self.has_self_checks:
            return []
        names = []
        for view in self.views:
            shown = f"{view.text} {view.outputs} {view.metadata.get('slides', '')}"
            if SELF_CHECK_WORD.search(shown):
                names.append(view.cell.name)
        return names

    def outputs(self, cache: Cache) -> Outputs:
        """Returns what the cells show with the model answers in place. Raises CourseError."""
        code = {}
        # A cell with no id is named by its place, which new prose above it would change.
        inputs: list[object] = []
        for cell in self.notebook.cells:
            is_unseen = SELF_CHECK in cell.tags or {NOTEBOOK_ONLY, SHOW_ONLY} <= cell.tags
            if cell.is_code and not is_unseen:
                code[cell.name] = cell.model_answer if cell.is_answer else self.texts[cell.name]
                inputs.append((code[cell.name], sorted(cell.tags)))
        side_files = self.assignment.side_files
        for name, path in side_files.items():
            inputs.append((name, file_digest(path)))
        outputs = cache.find(inputs)
        if outputs is None:
            run = run_cells(self.notebook, code, side_files)
            outputs = list(run.outputs.values())
            cache.keep(inputs, outputs, run.observed)
        return dict(zip(code, outputs, strict=True))

    def convert(self, outputs: Outputs) -> None:
        """Fills in the views, the title and the headings. Raises CourseError."""
        for cell, raw in zip(self.notebook.cells, self.notebook.content["cells"], strict=True):
            if is_on_site(cell):
                text, results = self.texts[cell.name], outputs.get(cell.name, [])
                with naming(self.notebook, cell):
                    self.views.append(cell_view(cell, raw, text, results, self.prose))
        for view in self.views:
            if self.has_self_checks:
                view.drop_self_checks()
            if not view.cell.is_code and "<h" in view.text:
                self.read_headings(view)
        self.title = self.title or Markup.escape(self.notebook.name)
        # An exercise runs from the text that sets it to its hints.
        is_asked = False
        for view in reversed(self.views):
            is_asked = is_asked or view.cell.is_answer
            view.in_exercise = is_asked or view.is_hints or view.cell.role is not Role.GIVEN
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


def released_lessons(assignment: Assignment, handouts: list[Handout]) -> list[Lesson]:
    """Returns a lesson for each notebook, not yet run.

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
    for notebook, handout in zip(assignment.notebooks, handouts, strict=True):
        wanted[notebook.path.name] = list(handout.texts.values())
        lessons.append(Lesson(assignment, notebook, handout.texts, Prose(folder)))
    for name in sorted(wanted | released):
        if wanted.get(name) != released.get(name):
            raise CourseError(f"release/{assignment.name}/{name} is out of date. {advice}")
    return lessons
