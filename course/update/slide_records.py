"""Brings the records of the slides up to date, so that the lesson's own changes stop no build.

A slide of the instructor's own keeps its record, and so is named if the update has spoiled it.
"""

from pathlib import Path, PurePosixPath

from course.model.notebook import Json
from course.site.slide_record import (
    QUESTION_TITLE,
    SLIDE_RECORD,
    ShownSlide,
    record_text,
    recorded_slides,
)
from course.update.merge import split_notebook
from course.update.template import Files, assignments_among, comparable, lesson_root


class Cells:
    """Holds the cells of one version of an assignment."""

    def __init__(self, files: Files, assignment_name: str) -> None:
        self.by_notebook: dict[str, dict[str, Json]] = {}
        for name, text in files.items():
            path = PurePosixPath(name)
            if path.match(f"source/{assignment_name}/*.ipynb"):
                self.by_notebook[path.name] = _cells_by_name(text)

    def of(self, slide: ShownSlide) -> list[Json]:
        """Returns the cells that a slide is made from, with {} for one that is not there."""
        cells = self.by_notebook.get(slide.notebook, {})
        return [cells.get(name, {}) for name in slide.cells]

    def declare(self, slide: ShownSlide) -> bool:
        """Says whether this version has the slide: its cell, and there its title or question."""
        cell = self.of(slide)[0]
        if not cell:
            return False
        titles = [entry["title"] for entry in cell["metadata"].get("slides", [])]
        return slide.title in (*titles, QUESTION_TITLE)


def _cells_by_name(text: str) -> dict[str, Json]:
    """Returns a notebook's cells by the names that slides give them, or none if it is damaged."""
    try:
        cells_by_id = split_notebook(comparable(text)).cells
    except ValueError:
        return {}
    cells = {}
    for cell_id, cell in cells_by_id.items():
        grade_id = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
        cells[grade_id or cell_id] = cell
    return cells


def updated_records(
    root: Path, baseline: Files, lesson: Files, before: Files, after: Files
) -> Files:
    """Returns the records of the lesson's assignments for a folder that goes `before` to `after`.

    A slide that has changes from both sides is left out, and the next build takes it as it is.
    Raises CourseError for a damaged record.
    """
    records = {}
    for name in assignments_among(baseline | lesson) & assignments_among(after):
        base = Cells(baseline, name)
        new = Cells(lesson, name)
        mine = Cells(before, name)
        merged = Cells(after, name)
        recorded = recorded_slides(root, name)
        slides = []
        for slide in recorded:
            if merged.of(slide) == mine.of(slide) or not base.declare(slide):
                slides.append(slide)
        kept = {(slide.notebook, slide.cell, slide.title) for slide in slides}
        for slide in recorded_slides(lesson_root(), name):
            is_as_in_lesson = merged.of(slide) == new.of(slide)
            if is_as_in_lesson and (slide.notebook, slide.cell, slide.title) not in kept:
                slides.append(slide)
        if slides != recorded:
            records[SLIDE_RECORD.format(name)] = record_text(slides)
    return records
