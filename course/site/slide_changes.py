"""Finds the slides that an edit has spoiled, by comparing them with those of the last build.

A slide follows its text as that is reworded, added to or cut. But it has to stay the same slide:
it may not vanish, no text may cross its edge, and what `show` picks may not become something else.
Nor may its title keep a number that its heading has lost, or a question come after its result.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from operator import attrgetter

from course.model.declared_cells import NUMBER_IN_HEADING
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import Course
from course.model.notebook import SPOILER
from course.release.regions import public_text
from course.site.cells import QUESTION, CellView
from course.site.lessons import Lesson
from course.site.parts import parts_of, passages_asked_for, source_text
from course.site.schedule import SlideSettings, slide_settings
from course.site.slide_record import (
    QUESTION_TITLE,
    SLIDE_RECORD,
    ShownSlide,
    record_text,
    recorded_slides,
)

BETWEEN_PIECES = re.compile(r"\n|(?<=[.!?:]) |\\\\|\\q?quad\b")
# Text that moves often gets other spaces, punctuation, surroundings or another equation number.
LAYOUT = re.compile(r"\\(?:tag\*?|label|begin|end)\{[^}]*\}|\\[,;:! ]|[\s$|&{}.,;:]")
SHORTEST_PIECE = 3  # in characters; a lone bracket turns up anywhere
PIECES_AROUND = 3  # the very nearest may be a stock phrase, such as "Code (2 points)"
# A piece that moves is often reworded too. It is known by a stretch of characters that it keeps.
SHORTEST_STRETCH = 10
LEAST_STRETCH_SHARE = 0.6  # of the shorter of the two pieces
DISPLAYED_FORMULA = re.compile(r"\$\$.*\$\$")
FORMULA_SYMBOL = re.compile(r"\\[A-Za-z]+|\S")
# These commands only choose a typeface or a size, so unrelated formulas share them.
STYLE_COMMAND = re.compile(r"\\(?:math[a-z]+|text[a-z]*|boldsymbol|left|right|[bB]igg?[lr]?)\b")
LEAST_SHARED_SYMBOLS = 0.65
LEAST_SHARED_WORDS = 0.5
LEAST_SHARED_LETTERS = 0.8
# JupyterLab gives a merged or split cell a new id, and authors rename slides and notebooks.
# So a slide is known by the first of these sets of fields that is as it was.
IDENTITIES: tuple[Callable[[ShownSlide], object], ...] = (
    attrgetter("notebook", "cell", "title", "text"),
    attrgetter("notebook", "title", "text"),
    attrgetter("notebook", "cell", "title"),
    attrgetter("cell", "title"),
    attrgetter("notebook", "title"),
    attrgetter("title"),
    attrgetter("notebook", "cell"),
)
REMEDY = (
    "To mend a slide, undo the edit, or change `slides` in its cell's metadata. If the slides "
    "are right as they are now, run `course site --accept-slides`."
)


@dataclass(frozen=True)
class PresentSlide:
    """Holds a slide of this build, and the pieces of its notebook that it does not show."""

    shown: ShownSlide
    rest_of_notebook: str
    adjoining: set[str]  # the pieces that stand just off the slide
    is_spoiler: bool


# What the slides show now


def _pieces_in(text: str) -> list[str]:
    """Returns the text's sentences, items, rows and lines, each without its layout."""
    pieces = []
    for with_layout in BETWEEN_PIECES.split(text):
        piece = LAYOUT.sub("", with_layout)
        if len(piece) >= SHORTEST_PIECE:
            pieces.append(piece)
    return pieces


def _short_digest(piece: str) -> str:
    """Returns a digest that is long enough to tell the pieces of a notebook apart."""
    return digest([piece])[:10]


def _number_of(heading: str) -> str:
    """Returns the number of a heading or a title, such as "2.5a", or "" if it has none."""
    match = NUMBER_IN_HEADING.match(heading)
    return match[1] if match else ""


def _text_of(view: CellView) -> str:
    """Returns a cell's code, or its prose without the headings. An answer has neither."""
    if view.cell.is_answer:
        return ""
    if view.cell.is_code:
        return public_text(view.cell)
    return source_text(parts_of(view.text))


def _slides_of(view: CellView) -> list[SlideSettings]:
    """Returns the slides that a cell declares, and the one that a concept question gets."""
    slides = slide_settings(view.metadata)
    if QUESTION in view.cell.tags:
        slides.append(SlideSettings(title=QUESTION_TITLE))
    return slides


def _pieces_around(name: str, pieces_by_cell: dict[str, list[str]]) -> list[str]:
    """Returns the pieces of a cell, with the nearest ones above it and below it."""
    above: list[str] = []
    below: list[str] = []
    side = above
    for other_name, pieces in pieces_by_cell.items():
        if other_name == name:
            side = below
        else:
            side += pieces
    return above[-PIECES_AROUND:] + pieces_by_cell[name] + below[:PIECES_AROUND]


class NotebookText:
    """Holds the text of a converted lesson, and describes what each slide takes from it."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.text_by_cell = {view.cell.name: _text_of(view) for view in lesson.views}
        self.pieces_by_cell = {name: _pieces_in(text) for name, text in self.text_by_cell.items()}

    def slide(self, view: CellView, settings: SlideSettings) -> PresentSlide:
        """Returns one of a cell's slides, whose settings must be known to be valid."""
        shown = ShownSlide(
            notebook=self.lesson.notebook.path.name,
            cell=view.cell.name,
            title=settings.title,
            show=settings.show,
            also=settings.also,
        )
        has_heading = view.cell.exercise != view.cell.name
        if has_heading and _number_of(settings.title):
            shown.heading_number = _number_of(view.cell.exercise)
        if settings.show and not view.cell.is_code:
            passages = passages_asked_for(parts_of(view.text), settings.show, self.lesson.prose)
            shown.picked = [source_text(passage) for passage in passages]
        elif settings.show != []:
            shown.whole.append(self.text_by_cell[shown.cell])
        shown.whole += [self.text_by_cell[name] for name in shown.also]

        rest_of_notebook = self._rest_of_notebook(shown)
        on_slide = _pieces_in(shown.text)
        for piece in on_slide:
            if piece in rest_of_notebook:
                shown.repeated[piece] = rest_of_notebook.count(piece)
        adjoining: set[str] = set()
        if on_slide:
            for name in shown.cells:
                adjoining.update(_pieces_around(name, self.pieces_by_cell))
        adjoining -= set(on_slide)
        shown.adjoining = sorted(_short_digest(piece) for piece in adjoining)
        return PresentSlide(shown, rest_of_notebook, adjoining, SPOILER in view.cell.tags)

    def _rest_of_notebook(self, shown: ShownSlide) -> str:
        """Returns the pieces that the slide does not show, as one text."""
        on_slide = _pieces_in(shown.text)
        rest = []
        for name, pieces in self.pieces_by_cell.items():
            for piece in pieces:
                if name in shown.cells and piece in on_slide:
                    on_slide.remove(piece)
                else:
                    rest.append(piece)
        return "".join(rest)


def present_slides(lessons: list[Lesson]) -> dict[str, list[PresentSlide]]:
    """Returns the slides of lessons whose decks have been made, by the assignment's name."""
    slides: dict[str, list[PresentSlide]] = {}
    for lesson in lessons:
        text = NotebookText(lesson)
        of_assignment = slides.setdefault(lesson.assignment.name, [])
        for view in lesson.views:
            of_assignment += [text.slide(view, settings) for settings in _slides_of(view)]
    return slides


# How they differ from the record


def _symbols_in(formula: str) -> list[str]:
    """Returns the commands and characters that make up a formula, without its layout or style."""
    without_style = STYLE_COMMAND.sub(" ", formula)
    return FORMULA_SYMBOL.findall(LAYOUT.sub(" ", without_style))


def _is_rewording(before: str, now: str) -> bool:
    """Says whether a passage is an edited form of an earlier one, and not another in its place."""
    if before == now:
        return True
    if DISPLAYED_FORMULA.fullmatch(before):
        symbols = SequenceMatcher(a=_symbols_in(before), b=_symbols_in(now), autojunk=False)
        return symbols.ratio() >= LEAST_SHARED_SYMBOLS
    words_before = re.findall(r"\w+", before.lower())
    words_now = re.findall(r"\w+", now.lower())
    words = SequenceMatcher(a=words_before, b=words_now, autojunk=False)
    shared = sum(block.size for block in words.get_matching_blocks())
    # The shorter text is the measure, so that a list may grow or shrink by any amount.
    if shared >= LEAST_SHARED_WORDS * min(len(words_before), len(words_now)):
        return True
    # In a passage of a word or two, one typo changes most of the words.
    return SequenceMatcher(a=before, b=now, autojunk=False).ratio() >= LEAST_SHARED_LETTERS


def _picks_something_else(before: ShownSlide, now: ShownSlide) -> bool:
    """Says whether `show` picks a passage that is no form of any that it picked before."""
    for passage in now.picked:
        if not any(_is_rewording(earlier, passage) for earlier in before.picked):
            return True
    return False


def _shared_stretch(one: str, other: str) -> str:
    """Returns the longest stretch that two pieces share, or "" if it could well be chance."""
    match = SequenceMatcher(a=one, b=other, autojunk=False).find_longest_match()
    shorter = min(len(one), len(other))
    if match.size < max(SHORTEST_STRETCH, LEAST_STRETCH_SHARE * shorter):
        return ""
    return one[match.a : match.a + match.size]


def _is_now_adjoining(piece: str, before: ShownSlide, now: PresentSlide) -> bool:
    """Says whether much of a piece has left the slide, and is in new text just off it."""
    on_slide = "".join(_pieces_in(now.shown.text)).lower()
    for neighbour in now.adjoining:
        if _short_digest(neighbour) in before.adjoining:
            continue
        stretch = _shared_stretch(piece.lower(), neighbour.lower())
        if stretch and stretch not in on_slide:
            return True
    return False


def _has_lost_text(before: ShownSlide, now: PresentSlide) -> bool:
    """Says whether a piece has moved from the slide to somewhere else in the notebook."""
    for piece in set(_pieces_in(before.text)) - set(_pieces_in(now.shown.text)):
        copies_before = before.repeated.get(piece, 0)
        is_stock_phrase = copies_before > 1  # such as "Not quite", which any new cell may bring
        if not is_stock_phrase and now.rest_of_notebook.count(piece) > copies_before:
            return True
        if not copies_before and _is_now_adjoining(piece, before, now):
            return True
    return False


def _has_gained_text(before: ShownSlide, now: ShownSlide) -> bool:
    """Says whether a piece that stood just off the slide has moved onto it."""
    for piece in _pieces_in(now.text):
        if _short_digest(piece) in before.adjoining and piece not in now.repeated:
            return True
    return False


def _has_outdated_number(before: ShownSlide, now: ShownSlide) -> bool:
    """Says whether the title has kept its heading's number, and the heading has got another."""
    if not now.heading_number or now.heading_number == before.heading_number:
        return False
    return _number_of(now.title) == before.heading_number


def _fault_of(before: ShownSlide, now: PresentSlide) -> str:
    """Returns the words for how a slide has been spoiled, or "" if it has not."""
    if _has_outdated_number(before, now.shown):
        return f"would keep its number, though its heading now has {now.shown.heading_number}"
    if before.show != now.shown.show or before.also != now.shown.also:
        return ""  # its author has chosen anew what it shows
    if before.text and not now.shown.text:
        return "would show none of its text"
    if _picks_something_else(before, now.shown):
        return "would show something else"
    if _has_lost_text(before, now):
        return "would lose text that is still in the notebook"
    if _has_gained_text(before, now.shown):
        return "would gain text that was not part of it"
    return ""


def _successors(recorded: list[ShownSlide], present: list[PresentSlide]) -> dict[int, PresentSlide]:
    """Returns what has become of each recorded slide that is still there, by its position."""
    successors: dict[int, PresentSlide] = {}
    unclaimed = list(present)
    for identity in IDENTITIES:
        for position, before in enumerate(recorded):
            alike = [now for now in unclaimed if identity(now.shown) == identity(before)]
            if alike and position not in successors:
                successors[position] = alike[0]
                unclaimed.remove(alike[0])
    return successors


def _order_fault(question: PresentSlide, later: list[PresentSlide], now: list[PresentSlide]) -> str:
    """Returns the words for a question that has come to follow its result, or "" if it has not.

    The slides in `later` came after it in the last build, and `now` has the present order.
    """
    if question.shown.title != QUESTION_TITLE:
        return ""
    for slide in later:
        if slide.shown.title == QUESTION_TITLE:
            continue  # several questions may share a result
        is_result = slide.is_spoiler and slide.shown.notebook == question.shown.notebook
        if is_result and now.index(slide) < now.index(question):
            return f"would come after its result, '{slide.shown.title}'"
        break
    return ""


def _report(fault: str, before: ShownSlide, now: ShownSlide | None) -> str:
    """Returns the lines that name a spoiled slide and give what differs in its text."""
    latest = now or before
    lines = [f"{latest.notebook}, cell '{latest.cell}': the slide '{latest.title}' {fault}."]
    lines_before = before.text.splitlines()
    lines_now = now.text.splitlines() if now else []
    removed = [line for line in lines_before if line not in lines_now]
    added = [line for line in lines_now if line not in lines_before]
    for label, changed in (("Removed", removed), ("Added", added)):
        if changed:
            lines.append(f"  {label}:")
            lines += [f"    {line}" for line in changed]
    return "\n".join(lines)


def require_unspoiled(course: Course, slides: dict[str, list[PresentSlide]]) -> None:
    """Raises CourseError, naming each slide that has been spoiled since it was recorded."""
    reports = []
    for assignment_name, present in slides.items():
        recorded = recorded_slides(course.root, assignment_name)
        successors = _successors(recorded, present)
        for position, before in enumerate(recorded):
            now = successors.get(position)
            if now is None:
                reports.append(_report("is gone", before, None))
                continue
            later = [successors[other] for other in sorted(successors) if other > position]
            fault = _fault_of(before, now) or _order_fault(now, later, present)
            if fault:
                reports.append(_report(fault, before, now.shown))
    if reports:
        opening = "The site was not built; site/ is as it was."
        raise CourseError("\n\n".join([opening, *reports, REMEDY]))


def record_slides(course: Course, slides: dict[str, list[PresentSlide]]) -> None:
    """Writes each assignment's record, with which the next build compares its slides."""
    for assignment_name, present in slides.items():
        path = course.root / SLIDE_RECORD.format(assignment_name)
        content = record_text([slide.shown for slide in present]).encode()
        if not present:
            path.unlink(missing_ok=True)
        elif not path.exists() or path.read_bytes() != content:
            write_atomically(path, content)
