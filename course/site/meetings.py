"""Class meetings: slides and timings, from the `slides` metadata of the notebooks' cells."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup

from course.model.errors import CourseError
from course.site.cells import QUESTION, CellView
from course.site.lessons import Lesson
from course.site.prose import Prose, naming
from course.site.schedule import MeetingNumbers, Place, SlideSettings, slide_settings

BLOCK_KINDS = {
    "p": "paragraph",
    "ul": "list",
    "ol": "list",
    "table": "table",
    "blockquote": "quote",
}
LOOK_ALIKES = str.maketrans("∣∥−∗", "|‖-*")
UNTYPED = ("Cf", "Lm", "Mn", "Sk")  # Unicode's categories of invisible signs and of accents
POSITION = re.compile(r"(\w+) \d+")


@dataclass(frozen=True)
class Slide:
    """A step of a meeting: any questions for the room, and then what to show."""

    title: Markup
    start: int  # minutes into the meeting
    minutes: int
    questions: list[Markup]
    point: Markup
    views: list[CellView]

    @property
    def is_exercise(self) -> bool:
        """Whether the students work, and not the lecturer."""
        return any(view.cell.is_answer for view in self.views)


@dataclass
class Meeting:
    """One deck of slides."""

    number: int
    title: Markup
    lesson: Lesson  # the one in which it starts
    slides: list[Slide] = field(default_factory=list)

    @property
    def minutes(self) -> int:
        """Its length."""
        return sum(slide.minutes for slide in self.slides)


def kind_of(block: Tag) -> str:
    """Returns the word by which a slide asks for this block, such as "table" or "maths"."""
    formula = block if block.name == "span" else block.select_one(".formula")
    if formula is not None and formula.get_text() == block.get_text():
        return "maths"
    return BLOCK_KINDS.get(block.name, block.name)


def unspaced_text(html: Tag) -> str:
    """Returns what a reader sees of the HTML, as one would type it, without spaces or accents."""
    text = unicodedata.normalize("NFKD", html.get_text()).translate(LOOK_ALIKES)
    return "".join(
        sign for sign in "".join(text.split()) if unicodedata.category(sign) not in UNTYPED
    )


def blocks_asked_for(blocks: list[Tag], wanted: str, prose: Prose) -> list[Tag]:
    """Returns every table for "table", and the one table that has those words for "table: words".

    Raises CourseError if there is none, or if several have the words.
    """
    if by_position := POSITION.fullmatch(wanted):
        raise CourseError(
            f"its slide shows '{wanted}', which would be another part after an edit. In place of "
            f"the number, quote a few words of that part, as in '{by_position[1]}: these words'."
        )
    kind, _, words = wanted.partition(":")
    quoted = unspaced_text(BeautifulSoup(prose.title(words.strip()), "html.parser"))
    found = [block for block in blocks if kind_of(block) == kind and quoted in unspaced_text(block)]
    if not found:
        raise CourseError(f"its slide shows '{wanted}', which the cell does not have.")
    if quoted and len(found) > 1:
        raise CourseError(f"its slide shows '{wanted}', which fits {len(found)} parts. Quote more.")
    return found


def chosen_blocks(view: CellView, wanted: Sequence[str], prose: Prose) -> CellView:
    """Returns the view with only the `wanted` blocks of prose, or by default all but headings."""
    if view.cell.is_code:
        return view
    children = BeautifulSoup(view.text, "html.parser").find_all(recursive=False)
    blocks = [block for block in children if block.name not in ("h1", "h2", "h3")]
    if wanted:
        chosen = [block for name in wanted for block in blocks_asked_for(blocks, name, prose)]
        blocks = [block for block in blocks if block in chosen]
    return replace(view, text=Markup("".join(map(str, blocks))))


def with_stills(views: list[CellView], settings: SlideSettings) -> list[CellView]:
    """Returns the views with a still picture after each explorer, which a print shows in its place.

    Raises CourseError if the slide sets a control that is not there.
    """
    explorers = [explorer for view in views for explorer in view.explorers]
    labels = [control["label"] for explorer in explorers for control in explorer.controls]
    for label in settings.printed:
        if label not in labels:
            raise CourseError(
                f"its slide is printed with a setting of '{label}', but has no such control. "
                f"It has {', '.join(labels) or 'none'}."
            )
    completed = []
    for view in views:
        outputs = view.outputs
        for explorer in view.explorers:
            live = explorer.live()
            outputs = outputs.replace(live, live + explorer.still(settings.printed))
        completed.append(replace(view, outputs=outputs))
    return completed


def make_slide(lesson: Lesson, view: CellView, settings: SlideSettings, start: int) -> Slide:
    """A slide of the cell. Raises CourseError if it names what is not there."""
    by_name = {each.cell.name: each for each in lesson.views}
    views = []
    if settings.show != []:
        views.append(chosen_blocks(view, settings.show or [], lesson.prose))
    for name in settings.also:
        if name not in by_name:
            raise CourseError(f"its slide also shows '{name}', but the site has no such cell.")
        views.append(by_name[name])
    prose = lesson.prose
    questions = [prose.html(settings.ask)] if settings.ask else []
    title, point = prose.title(settings.title), prose.html(settings.point)
    return Slide(title, start, settings.minutes, questions, point, with_stills(views, settings))


def add_meetings(meetings: list[Meeting], lesson: Lesson, numbers: MeetingNumbers) -> None:
    """Adds a meeting for each of the lesson's slides that `numbers` says starts one.

    A question in the notebook is asked before the next slide. Raises CourseError, naming the cell.
    """
    questions: list[Markup] = []
    meeting = None
    for view in lesson.views:
        if QUESTION in view.cell.tags:
            questions.append(view.text)
        with naming(lesson.notebook, view.cell):
            for position, settings in enumerate(slide_settings(view.metadata)):
                place = Place(
                    lesson.assignment.name, lesson.notebook.name, view.cell.name, position
                )
                if place in numbers or not meeting:
                    if any(other.number == numbers[place] for other in meetings):
                        raise CourseError(
                            f"an earlier meeting has the number {numbers[place]} too."
                        )
                    title = lesson.prose.title(settings.meeting) or lesson.title
                    meeting = Meeting(numbers[place], title, lesson)
                    meetings.append(meeting)
                slide = make_slide(lesson, view, settings, meeting.minutes)
                slide.questions[:0], questions = questions, []
                meeting.slides.append(slide)
    if meeting and questions:
        meeting.slides.append(
            Slide(Markup("To finish"), meeting.minutes, 0, questions, Markup(), [])
        )
