"""Picks parts of a text cell, such as one table or one formula, for a slide or the front page.

A request is a kind of part, perhaps with words that the part has, as in "maths: (1)". It has to
fit exactly one part. So after an edit it gives the same part as before, or it stops the build.
"""

import re
import unicodedata
from collections.abc import Sequence

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup

from course.model.errors import CourseError
from course.site.prose import Prose

KINDS_BY_ELEMENT = {
    "p": "paragraph",
    "ul": "list",
    "ol": "list",
    "table": "table",
    "blockquote": "quote",
}
# An edit easily cuts one of these in two, and words from one half would then lose the other.
KINDS_QUOTED_AT_BOTH_ENDS = ("paragraph", "list")
ELLIPSIS = re.compile(r" (?:…|\.\.\.) ")  # stands between the first words and the last
KIND_AND_NUMBER = re.compile(r"(\w+) \d+")  # as in "paragraph 2"
TYPESET_TO_TYPED = str.maketrans("∣∥−∗", "|‖-*")
UNTYPED_CATEGORIES = ("Cf", "Lm", "Mn", "Sk")  # Unicode's, for invisible characters and accents


def _cut_at_formulas(paragraph: Tag, soup: BeautifulSoup) -> list[Tag]:
    """Returns the paragraph's displayed formulas, and the text around them as paragraphs."""
    formulas = paragraph.find_all(class_="formula", recursive=False)
    if not formulas:
        return [paragraph]
    pieces = [soup.new_tag("p")]
    for child in list(paragraph.contents):
        if child in formulas:
            pieces.append(soup.new_tag("p"))
            pieces[-1].append(child)
            pieces.append(soup.new_tag("p"))
        else:
            pieces[-1].append(child)
    return [piece for piece in pieces if piece.text.strip() or piece.img]


def _parts_of(html: Markup) -> list[Tag]:
    """Returns a cell's parts, without its headings. A displayed formula is a part of its own."""
    soup = BeautifulSoup(html, "html.parser")
    parts = []
    for element in soup.find_all(recursive=False):
        if element.name == "p":
            parts += _cut_at_formulas(element, soup)
        elif element.name not in ("h1", "h2", "h3"):
            parts.append(element)
    return parts


def _kind_of(part: Tag) -> str:
    """Returns the word by which a request asks for this part, such as "table" or "maths"."""
    formula = part if part.name == "span" else part.select_one(".formula")
    if formula is not None and formula.get_text() == part.get_text():
        return "maths"
    return KINDS_BY_ELEMENT.get(part.name, part.name)


def _text_as_typed(html: Tag) -> str:
    """Returns what a reader sees of the HTML, as one would type it, without spaces or accents."""
    text = unicodedata.normalize("NFKD", html.get_text()).translate(TYPESET_TO_TYPED)
    typed = []
    for character in text:
        if not character.isspace() and unicodedata.category(character) not in UNTYPED_CATEGORIES:
            typed.append(character)
    return "".join(typed)


def _positions_with(parts: list[Tag], kind: str, words: str, prose: Prose) -> list[int]:
    """Returns the position of each part of this kind that has these words."""
    words_html = BeautifulSoup(prose.title(words.strip()), "html.parser")
    quoted = _text_as_typed(words_html)
    positions = []
    for position, part in enumerate(parts):
        if _kind_of(part) == kind and quoted in _text_as_typed(part):
            positions.append(position)
    return positions


def _how_to_quote(kind: str) -> str:
    """Returns a sentence that says how to ask for one part of this kind."""
    if kind in KINDS_QUOTED_AT_BOTH_ENDS:
        return f"Quote its first and last words, as in '{kind}: first words ... last words'."
    return f"Quote a few words that no other has, as in '{kind}: these words'."


def _positions_asked_for(parts: list[Tag], request: str, prose: Prose) -> range:
    """Returns the position of the part asked for, or of all from its first words to its last.

    Raises CourseError, whose message goes on from words such as "its slide shows".
    """
    by_number = KIND_AND_NUMBER.fullmatch(request)
    if by_number:
        advice = _how_to_quote(by_number[1])
        raise CourseError(f"'{request}', which would be another part after an edit. {advice}")
    kind, _, words = request.partition(":")
    quotes = ELLIPSIS.split(words, maxsplit=1)
    ends = []
    for quote in quotes:
        found = _positions_with(parts, kind, quote, prose)
        if not found:
            raise CourseError(
                f"'{request}', which the cell does not have. "
                "Put that part back, or change the cell's metadata."
            )
        if len(found) > 1:
            raise CourseError(f"'{request}', which fits {len(found)} parts. {_how_to_quote(kind)}")
        ends.append(found[0])
    if kind in KINDS_QUOTED_AT_BOTH_ENDS and words.strip() and len(quotes) == 1:
        raise CourseError(f"'{request}', which an edit could cut short. {_how_to_quote(kind)}")
    if ends[0] > ends[-1]:
        raise CourseError(f"'{request}', whose last words come first. {_how_to_quote(kind)}")
    return range(ends[0], ends[-1] + 1)


def chosen_parts(html: Markup, requests: Sequence[str], prose: Prose, shown_by: str) -> Markup:
    """Returns the parts that are asked for in the cell's order, or with no request all of them.

    Raises CourseError, whose message starts with `shown_by`, such as "its slide".
    """
    parts = _parts_of(html)
    if requests:
        positions: set[int] = set()
        for request in requests:
            try:
                positions.update(_positions_asked_for(parts, request, prose))
            except CourseError as error:
                raise CourseError(f"{shown_by} shows {error}") from None
        parts = [parts[position] for position in sorted(positions)]
    return Markup("".join(str(part) for part in parts))
