"""Defines a `Lesson`: one notebook's page, with the students' text and the model's results."""

import itertools
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from bs4 import BeautifulSoup
from markupsafe import Markup

from course.model.assignment import Assignment
from course.model.cache import Cache
from course.model.digests import file_digest
from course.model.errors import CourseError
from course.model.files import files_in
from course.model.limits import cores
from course.model.notebook import (
    NOTEBOOK_ONLY,
    SELF_CHECK,
    SHOW_ONLY,
    Cell,
    Notebook,
    Role,
    read_json,
)
from course.release.folds import released_cells
from course.release.handout import Handout
from course.release.side_files import released_side_files
from course.site.cells import CellView, cell_view, is_on_site
from course.site.execute import Outputs, run_cells
from course.site.parts import chosen_parts
from course.site.prose import Prose, naming_cell_in_errors
from course.site.self_checks import SELF_CHECK_WORD

# The files of a release, by name. A notebook is given as the texts of its cells.
ReleaseContents = dict[str, bytes | list[str]]


class Heading(NamedTuple):
    """Holds an entry of a page's table of contents."""

    tag: str  # such as "h2"
    text: Markup


class Section(NamedTuple):
    """Holds neighbouring cells that are all in an exercise, or all outside one."""

    is_exercise: bool
    views: list[CellView]


def _is_run(cell: Cell) -> bool:
    """Says whether the site needs this cell to run, for its outputs or for those of later cells."""
    if not cell.is_code or SELF_CHECK in cell.tags:
        return False
    # The page leaves out a notebook-only cell, and no later cell depends on a show-only one.
    return not (NOTEBOOK_ONLY in cell.tags and SHOW_ONLY in cell.tags)


@dataclass
class Lesson:
    """Holds one notebook's page. Call `convert` with its `outputs` before showing it."""

    assignment: Assignment
    notebook: Notebook
    texts: dict[str, str]  # what students get of each cell, by name
    prose: Prose

    # `convert` fills these in.
    views: list[CellView] = field(default_factory=list)
    title: Markup = Markup()
    aims: Markup = Markup()  # a list in the cell of the title
    headings: dict[str, Heading] = field(default_factory=dict)  # by anchor

    @property
    def download(self) -> str:
        """Returns the notebook's path in the site."""
        return f"notebooks/{self.assignment.name}/{self.notebook.path.name}"

    @property
    def page(self) -> str:
        """Returns the page's path in the site."""
        return self.download.removesuffix(".ipynb") + ".html"

    @property
    def sections(self) -> list[Section]:
        """Returns the cells, cut wherever an exercise begins or ends."""
        groups = itertools.groupby(self.views, key=lambda view: view.in_exercise)
        return [Section(is_exercise, list(views)) for is_exercise, views in groups]

    @property
    def has_self_checks(self) -> bool:
        """Says whether the notebook has self-checks, which its page leaves out."""
        return any(SELF_CHECK in cell.tags for cell in self.notebook.cells)

    def cells_naming_self_checks(self) -> list[str]:
        """Returns the cells that still speak of a self-check, as in a heading, code or a slide."""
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
        # The cells' names stay out of the cache. A cell with no id is named by its position, which
        # new prose above it would change.
        cache_key: list[object] = []
        for cell in self.notebook.cells:
            if _is_run(cell):
                code[cell.name] = cell.model_answer if cell.is_answer else self.texts[cell.name]
                cache_key.append((code[cell.name], sorted(cell.tags)))
        side_files = self.assignment.side_files
        for name, path in side_files.items():
            cache_key.append((name, file_digest(path)))

        outputs_in_order = cache.find(cache_key)
        if outputs_in_order is None:
            run = run_cells(self.notebook, code, side_files)
            outputs_in_order = list(run.outputs.values())
            cache.keep(cache_key, outputs_in_order, run.observed)
        return dict(zip(code, outputs_in_order, strict=True))

    def convert(self, outputs: Outputs) -> None:
        """Fills in the views, the title, the aims and the headings. Raises CourseError."""
        for cell, raw in zip(self.notebook.cells, self.notebook.content["cells"], strict=True):
            if not is_on_site(cell):
                continue
            cell_outputs = outputs.get(cell.name, [])
            with naming_cell_in_errors(self.notebook, cell):
                view = cell_view(cell, raw, self.texts[cell.name], cell_outputs, self.prose)
            if self.has_self_checks:
                view.drop_self_checks()
            if not cell.is_code and "<h" in view.text:
                self._read_headings(view)
            self.views.append(view)
        if not self.title:
            self.title = Markup.escape(self.notebook.name)
        self._mark_exercises()

    def _read_headings(self, view: CellView) -> None:
        """Takes the first title out of the text, and gives every other heading an anchor."""
        soup = BeautifulSoup(view.text, "html.parser")
        if not self.title and soup.h1:
            self.title = Markup(soup.h1.extract().decode_contents())
            self.aims = self._aims_in(view)
        for element in soup.select("h1, h2, h3"):
            anchor = "-".join(element.get_text().split())  # as in Jupyter, so that links work
            if anchor in self.headings:
                anchor += f"-{len(self.headings)}"
            element["id"] = anchor
            self.headings[anchor] = Heading(element.name, Markup(element.decode_contents()))
        view.text = Markup(soup)

    def _aims_in(self, view: CellView) -> Markup:
        """Returns the lesson's aims, which are a list in the title cell, or "" if it has none.

        The author can pick the list by quoting it under "aims" in the cell's metadata. Otherwise it
        is the only bulleted one. Raises CourseError if that does not pick one list.
        """
        words = view.metadata.get("aims")
        with naming_cell_in_errors(self.notebook, view.cell):
            if words:
                request = f"list: {words}"
                return chosen_parts(view.text, [request], self.prose, "the front page")
            lists = BeautifulSoup(view.text, "html.parser").select("ul:not(li ul)")
            if len(lists) > 1:
                raise CourseError(
                    f"it has {len(lists)} lists, and the front page shows one as the aims. Quote "
                    'that one in the cell\'s metadata, as "aims": "first words ... last words".'
                )
        return Markup(lists[0] if lists else "")

    def _mark_exercises(self) -> None:
        """Sets `in_exercise` on the views that belong to an exercise.

        Those are the answers, tests, tasks and hints, the nearest text cell above each answer, and
        the cells between that text and the answer.
        """
        leads_to_answer = False
        for view in reversed(self.views):
            cell = view.cell
            if cell.is_answer:
                leads_to_answer = True
            view.in_exercise = leads_to_answer or view.is_hints or cell.role is not Role.GIVEN
            if not cell.is_code and not cell.is_answer:  # this is the text that sets the exercise
                leads_to_answer = False


class LessonRuns:
    """Runs the notebooks of lessons in the background, several at once."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        # With more kernels than cores, it is rare that one core idles while the last kernel runs.
        self.threads = ThreadPoolExecutor(cores() + 2)
        self.lessons: list[Lesson] = []
        self.outputs: list[Future[Outputs]] = []  # one for each lesson

    def start(self, lesson: Lesson) -> None:
        """Starts on a lesson, and does not wait for it."""
        self.lessons.append(lesson)
        self.outputs.append(self.threads.submit(lesson.outputs, self.cache))

    def finished(self) -> Iterator[Lesson]:
        """Waits for each lesson in turn, and yields it converted. Raises CourseError."""
        for lesson, outputs in zip(self.lessons, self.outputs, strict=True):
            lesson.convert(outputs.result())
            yield lesson

    def close(self) -> None:
        """Waits for the notebooks that are running, and starts no more."""
        self.threads.shutdown(cancel_futures=True)


def _actual_release(assignment: Assignment) -> ReleaseContents:
    """Returns what the assignment's folder in release/ holds."""
    contents: ReleaseContents = {}
    for name, path in files_in(assignment.course.release(assignment.name)).items():
        if name.endswith(".ipynb"):
            contents[name] = ["".join(raw["source"]) for raw in read_json(path)["cells"]]
        else:
            contents[name] = path.read_bytes()
    return contents


def _expected_release(assignment: Assignment, handouts: list[Handout]) -> ReleaseContents:
    """Returns what the folder would hold if the assignment were released now."""
    contents: ReleaseContents = dict(released_side_files(assignment))
    for handout in handouts:
        contents[handout.notebook.path.name] = [cell.text for cell in released_cells(handout)]
    return contents


def released_lessons(assignment: Assignment, handouts: list[Handout]) -> list[Lesson]:
    """Returns a lesson for each notebook, not yet run.

    Raises CourseError unless release/ holds what source/ would give now.
    """
    folder = assignment.course.release(assignment.name)
    advice = f"Run `{assignment.command('release')}` first."
    if not folder.is_dir():
        raise CourseError(f"'{assignment.name}' has not been released. {advice}")
    actual = _actual_release(assignment)
    expected = _expected_release(assignment, handouts)
    for name in sorted(actual.keys() | expected.keys()):
        if actual.get(name) != expected.get(name):
            raise CourseError(f"release/{assignment.name}/{name} is out of date. {advice}")

    lessons = []
    for notebook, handout in zip(assignment.notebooks, handouts, strict=True):
        lessons.append(Lesson(assignment, notebook, handout.texts, Prose(folder)))
    return lessons
