"""Makes each class meeting's slides and timings, from the `slides` metadata of a lesson's cells."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup

from course.model.errors import CourseError
from course.site.cells import QUESTION, CellView
from course.site.lessons import Lesson
from course.site.prose import Prose, naming_cell_in_errors
from course.site.schedule import MeetingNumbers, SlideKey, SlideSettings, slide_settings

# A *block* is a top-level element of a cell's HTML. A slide's `show` asks for one by these words.
BLOCK_KINDS = {
    "p": "paragraph",
    "ul": "list",
    "ol": "list",
    "table": "table",
    "blockquote": "quote",
}
KIND_AND_NUMBER = re.compile(r"(\w+) \d+")  # as in "paragraph 2"
TYPESET_TO_TYPED = str.maketrans("∣∥−∗", "|‖-*")
UNTYPED_CATEGORIES = ("Cf", "Lm", "Mn", "Sk")  # Unicode's, for invisible characters and accents


@dataclass(frozen=True)
class Slide:
    """Holds a step of a meeting: any questions for the room, and then what to show."""

    title: Markup
    start: int  # minutes into the meeting
    minutes: int
    questions: list[Markup]
    point: Markup = Markup()  # a sentence to take away
    views: list[CellView] = field(default_factory=list)

    @property
    def is_exercise(self) -> bool:
        """Says whether the students work, and not the lecturer."""
        return any(view.cell.is_answer for view in self.views)


@dataclass
class Meeting:
    """Holds the slides of one class meeting."""

    number: int
    title: Markup
    lesson: Lesson  # the one in which it starts
    slides: list[Slide] = field(default_factory=list)

    @property
    def minutes(self) -> int:
        """Returns how long its slides take together."""
        return sum(slide.minutes for slide in self.slides)


def _kind_of(block: Tag) -> str:
    """Returns the word by which a slide asks for this block, such as "table" or "maths"."""
    formula = block if block.name == "span" else block.select_one(".formula")
    if formula is not None and formula.get_text() == block.get_text():
        return "maths"
    return BLOCK_KINDS.get(block.name, block.name)


def _text_as_typed(html: Tag) -> str:
    """Returns what a reader sees of the HTML, as one would type it, without spaces or accents."""
    text = unicodedata.normalize("NFKD", html.get_text()).translate(TYPESET_TO_TYPED)
    typed = []
    for character in text:
        if not character.isspace() and unicodedata.category(character) not in UNTYPED_CATEGORIES:
            typed.append(character)
    return "".join(typed)


def _blocks_asked_for(blocks: list[Tag], request: str, prose: Prose) -> list[Tag]:
    """Returns every table for "table", and the one table that has those words for "table: words".

    Raises CourseError if there is none, or if several have the words.
    """
    by_number = KIND_AND_NUMBER.fullmatch(request)
    if by_number:
        raise CourseError(
            f"its slide shows '{request}', which would be another part after an edit. In place of "
            f"the number, quote a few words of that part, as in '{by_number[1]}: these words'."
        )
    kind, _, words = request.partition(":")
    words_html = BeautifulSoup(prose.title(words.strip()), "html.parser")
    quoted = _text_as_typed(words_html)
    of_that_kind = [block for block in blocks if _kind_of(block) == kind]
    found = [block for block in of_that_kind if quoted in _text_as_typed(block)]
    if not found:
        raise CourseError(f"its slide shows '{request}', which the cell does not have.")
    if quoted and len(found) > 1:
        raise CourseError(
            f"its slide shows '{request}', which fits {len(found)} parts. Quote more."
        )
    return found


def _with_chosen_blocks(view: CellView, requests: Sequence[str], prose: Prose) -> CellView:
    """Returns the view with only the blocks that are asked for, or by default all but headings."""
    if view.cell.is_code:
        return view
    elements = BeautifulSoup(view.text, "html.parser").find_all(recursive=False)
    blocks = [element for element in elements if element.name not in ("h1", "h2", "h3")]
    if requests:
        chosen = []
        for request in requests:
            chosen += _blocks_asked_for(blocks, request, prose)
        blocks = [block for block in blocks if block in chosen]  # in the cell's order
    html = "".join(str(block) for block in blocks)
    return replace(view, text=Markup(html))


def _require_printed_controls(views: list[CellView], settings: SlideSettings) -> None:
    """Raises CourseError if the slide's `printed` names a control that none of its views has."""
    labels = []
    for view in views:
        for explorer in view.explorers:
            labels += [control["label"] for control in explorer.controls]
    for label in settings.printed:
        if label not in labels:
            raise CourseError(
                f"its slide is printed with a setting of '{label}', but has no such control. "
                f"It has {', '.join(labels) or 'none'}."
            )


def _with_stills(view: CellView, settings: SlideSettings) -> CellView:
    """Returns the view with a still picture after each explorer, which a print shows instead."""
    outputs = view.outputs
    for explorer in view.explorers:
        live = explorer.live()
        outputs = outputs.replace(live, live + explorer.still(settings.printed))
    return replace(view, outputs=outputs)


def _views_on_slide(lesson: Lesson, own_view: CellView, settings: SlideSettings) -> list[CellView]:
    """Returns what a slide shows of its own cell and of others. Raises CourseError."""
    views = []
    if settings.show != []:  # an empty list asks for nothing, and None for the default
        views.append(_with_chosen_blocks(own_view, settings.show or [], lesson.prose))
    views_by_name = {view.cell.name: view for view in lesson.views}
    for name in settings.also:
        if name not in views_by_name:
            raise CourseError(f"its slide also shows '{name}', but the site has no such cell.")
        views.append(views_by_name[name])
    _require_printed_controls(views, settings)
    return [_with_stills(view, settings) for view in views]


def _add_slide(
    meeting: Meeting, view: CellView, settings: SlideSettings, questions: list[Markup]
) -> None:
    """Adds a slide of this cell, before which these questions are asked. Raises CourseError."""
    prose = meeting.lesson.prose
    views = _views_on_slide(meeting.lesson, view, settings)
    if settings.ask:
        questions = [*questions, prose.html(settings.ask)]
    slide = Slide(
        title=prose.title(settings.title),
        start=meeting.minutes,
        minutes=settings.minutes,
        questions=questions,
        point=prose.html(settings.point),
        views=views,
    )
    meeting.slides.append(slide)


def _start_meeting(
    meetings: list[Meeting], number: int, lesson: Lesson, settings: SlideSettings
) -> Meeting:
    """Adds a meeting with no slides yet, and returns it. Raises CourseError for a taken number."""
    if any(earlier.number == number for earlier in meetings):
        raise CourseError(f"an earlier meeting has the number {number} too.")
    title = lesson.prose.title(settings.meeting) or lesson.title
    meeting = Meeting(number, title, lesson)
    meetings.append(meeting)
    return meeting


def add_meetings(meetings: list[Meeting], lesson: Lesson, numbers: MeetingNumbers) -> None:
    """Adds a meeting for each of the lesson's slides that `numbers` says starts one.

    A concept question is asked before the next slide. Raises CourseError, naming the cell.
    """
    meeting = None
    unasked: list[Markup] = []  # the concept questions since the last slide
    for view in lesson.views:
        cell = view.cell
        if QUESTION in cell.tags:
            unasked.append(view.text)
        with naming_cell_in_errors(lesson.notebook, cell):
            for position, settings in enumerate(slide_settings(view.metadata)):
                key = SlideKey(lesson.assignment.name, lesson.notebook.name, cell.name, position)
                if meeting is None or key in numbers:
                    meeting = _start_meeting(meetings, numbers[key], lesson, settings)
                _add_slide(meeting, view, settings, unasked)
                unasked = []
    if meeting and unasked:
        last = Slide(Markup("To finish"), start=meeting.minutes, minutes=0, questions=unasked)
        meeting.slides.append(last)
