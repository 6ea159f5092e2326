"""Makes each class meeting's slides and timings, from the `slides` metadata of a lesson's cells."""

from dataclasses import dataclass, field, replace

from markupsafe import Markup

from course.model.errors import CourseError
from course.site.cells import QUESTION, TAGS_LEFT_OUT, CellView
from course.site.lessons import Lesson
from course.site.parts import chosen_parts
from course.site.prose import naming_cell_in_errors
from course.site.schedule import MeetingNumbers, SlideKey, SlideSettings, slide_settings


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


def _unknown_cell_message(lesson: Lesson, own_view: CellView, name: str) -> str:
    """Returns why a slide cannot show a cell that its `also` names, and what to do about it."""
    opening = f"its slide also shows '{name}', but"
    for cell in lesson.notebook.cells:
        if cell.name == name:
            tag = min(cell.tags & TAGS_LEFT_OUT)
            return (
                f"{opening} the tag `{tag}` keeps that cell off the site. "
                "Take it out of `also` in this cell's metadata, or remove the tag."
            )
    names = [view.cell.name for view in lesson.views]
    start = names.index(own_view.cell.name) + 1
    following = ", ".join(f"'{other}'" for other in names[start : start + 3])
    return (
        f"{opening} the notebook has no such cell. In this cell's metadata, take it out of `also` "
        f"or put another cell's id there. The next cells are: {following or 'none'}."
    )


def _views_on_slide(lesson: Lesson, own_view: CellView, settings: SlideSettings) -> list[CellView]:
    """Returns what a slide shows of its own cell and of others. Raises CourseError."""
    views = []
    if settings.show != []:  # an empty list asks for nothing, and None for the default
        if not own_view.cell.is_code:
            text = chosen_parts(own_view.text, settings.show or [], lesson.prose, "its slide")
            own_view = replace(own_view, text=text)
        views.append(own_view)
    views_by_name = {view.cell.name: view for view in lesson.views}
    for name in settings.also:
        if name not in views_by_name:
            raise CourseError(_unknown_cell_message(lesson, own_view, name))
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


def _require_no_stray_meeting(first: Meeting, number: int) -> None:
    """Raises CourseError if slides above the one that starts a meeting make up a later meeting."""
    if number < first.number:
        raise CourseError(
            f"its slide starts meeting {number}, so the slides above it would make a meeting "
            f"{first.number} of their own. Move `meeting` and `number` to the notebook's first "
            "slide, or give that slide a `number` too."
        )


def _require_no_copied_slide(lesson: Lesson) -> None:
    """Raises CourseError if two slides are described alike, as when a cell was split or copied."""
    first_cells: dict[str, str] = {}  # by the slide's settings
    for view in lesson.views:
        with naming_cell_in_errors(lesson.notebook, view.cell):
            for settings in slide_settings(view.metadata):
                description = settings.model_dump_json()
                if description in first_cells:
                    raise CourseError(
                        f"its slide '{settings.title}' is a copy of one in cell "
                        f"'{first_cells[description]}'. If a cell was split, keep the slide in the "
                        "first half alone, and add the second half to its `also`. Otherwise give "
                        "one of them another title."
                    )
                first_cells[description] = view.cell.name


def add_meetings(meetings: list[Meeting], lesson: Lesson, numbers: MeetingNumbers) -> None:
    """Adds a meeting for each of the lesson's slides that `numbers` says starts one.

    A concept question is asked before the next slide. Raises CourseError, naming the cell.
    """
    _require_no_copied_slide(lesson)
    meeting = None
    unnamed = None  # the present meeting, if it was started only by being the notebook's first
    unasked: list[Markup] = []  # the concept questions since the last slide
    for view in lesson.views:
        cell = view.cell
        if QUESTION in cell.tags:
            unasked.append(view.text)
        with naming_cell_in_errors(lesson.notebook, cell):
            for position, settings in enumerate(slide_settings(view.metadata)):
                key = SlideKey(lesson.assignment.name, lesson.notebook.name, cell.name, position)
                if meeting is None or key in numbers:
                    if unnamed:
                        _require_no_stray_meeting(unnamed, numbers[key])
                    meeting = _start_meeting(meetings, numbers[key], lesson, settings)
                    is_named = settings.meeting or settings.number is not None
                    unnamed = None if is_named else meeting
                _add_slide(meeting, view, settings, unasked)
                unasked = []
    if meeting and unasked:
        last = Slide(Markup("To finish"), start=meeting.minutes, minutes=0, questions=unasked)
        meeting.slides.append(last)
