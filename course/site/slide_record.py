"""Defines the record of what an assignment's slides showed when the site was last built."""

from pathlib import Path

from pydantic import BaseModel

from course.format_numbers import SLIDES_FORMAT
from course.store import formats

SLIDE_RECORD = "source/.{}.slides.json"
QUESTION_TITLE = "A question for the room"  # the heading of a concept question's slide


class ShownSlide(BaseModel):
    """Holds the text of one slide, with its formulas as LaTeX.

    A *piece* is a sentence, a list item, a table's row, or a line of a formula or of code.
    """

    notebook: str  # the file's name
    cell: str
    title: str
    show: list[str] | None = None  # this and `also` are as in the cell's metadata
    also: list[str] = []
    picked: list[str] = []  # the passages that `show` picks
    whole: list[str] = []  # the text of each cell that is shown whole
    repeated: dict[str, int] = {}  # how often the rest of the notebook has a piece too, if at all
    adjoining: list[str] = []  # the digests of the pieces that stand just off the slide
    heading_number: str = ""  # that of the heading above it, if its title has a number too

    @property
    def cells(self) -> list[str]:
        """Returns the names of the cells that the slide is made from."""
        return [self.cell, *self.also]

    @property
    def text(self) -> str:
        """Returns all that the slide shows of its cells."""
        return "\n".join(self.picked + self.whole).strip()


class SlideRecord(BaseModel):
    """Holds the content of `SLIDE_RECORD`."""

    format: int
    slides: list[ShownSlide]


def recorded_slides(root: Path, assignment_name: str) -> list[ShownSlide]:
    """Returns the slides on record in a course folder. Raises CourseError for a damaged record."""
    path = root / SLIDE_RECORD.format(assignment_name)
    record = formats.load_record(path, SlideRecord, SLIDES_FORMAT)
    return record.slides if record else []


def record_text(slides: list[ShownSlide]) -> str:
    """Returns the content of `SLIDE_RECORD` for these slides."""
    record = SlideRecord(format=SLIDES_FORMAT, slides=slides)
    return record.model_dump_json(indent=1, exclude_defaults=True) + "\n"
