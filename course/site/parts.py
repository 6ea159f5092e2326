"""Picks parts of a text cell, such as one table or one formula, for a slide or the front page.

A request is a kind of part. Alone, as in "maths", it asks for all of that kind. With a number, as
in "maths 2", or with words that the part has, as in "maths: (1)", it asks for one.
"""

import copy
import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from textwrap import shorten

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
ELLIPSIS = re.compile(r" (?:…|\.\.\.) ")  # stands between the first words and the last
KIND_AND_NUMBER = re.compile(r"(?P<kind>\w+) (?P<number>\d+)")  # as in "paragraph 2"
TYPESET_TO_TYPED = str.maketrans("∣∥−∗", "|‖-*")
UNTYPED_CATEGORIES = ("Cf", "Lm", "Mn", "Sk")  # Unicode's, for invisible characters and accents
LEAST_SHARED_LETTERS = 0.85  # of quoted words and the text, for the difference to pass as a typo

Passage = list[Tag]  # one part, or all from a request's first words to its last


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


def parts_of(html: Markup) -> list[Tag]:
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


def source_text(parts: list[Tag]) -> str:
    """Returns the parts with their formulas as LaTeX, and a line for each part, item and row."""
    lines = []
    for original in parts:
        part = BeautifulSoup("", "html.parser")
        part.append(copy.copy(original))
        for formula in part.select("[data-latex]"):
            dollars = "$$" if "formula" in formula["class"] else "$"
            formula.replace_with(f"{dollars}{formula['data-latex']}{dollars}")
        for text in part.find_all(string=True):
            text.replace_with(text.text.replace("\n", " "))
        for picture in part.select("img"):
            picture.replace_with(f"[picture: {picture.get('alt', '')}]")
        for table_cell in part.select("th, td"):
            table_cell.append(" | ")
        for line in part.select("li, tr, p"):
            line.insert_before("\n")
        lines += [" ".join(line.split()) for line in part.get_text().split("\n")]
    return "\n".join(line for line in lines if line)


def _has_words(part: Tag, words: str, prose: Prose) -> bool:
    """Says whether the part has these words, as a page shows them or as their LaTeX is typed."""
    latex = "".join(words.replace("$", "").split())
    if latex in "".join(source_text([part]).replace("$", "").split()):
        return True
    try:
        typeset = BeautifulSoup(prose.title(words), "html.parser")
    except CourseError:  # half a formula cannot be typeset
        return False
    quoted = _text_as_typed(typeset)
    return bool(quoted) and quoted in _text_as_typed(part)


def _has_words_but_for_typo(part: Tag, words: str) -> bool:
    """Says whether some of the part's text is nearly these words. In a formula, nearly is not."""
    if _kind_of(part) == "maths":
        return False
    text = " ".join(source_text([part]).split())
    matcher = SequenceMatcher(b=words, autojunk=False)
    for start in range(len(text)):
        matcher.set_seq1(text[start : start + len(words)])
        # The quick ratio is an upper bound, which rules out most places cheaply.
        if matcher.quick_ratio() < LEAST_SHARED_LETTERS:
            continue
        if matcher.ratio() >= LEAST_SHARED_LETTERS:
            return True
    return False


def _listed(parts: list[Tag]) -> str:
    """Returns the start of each part, on a new indented line."""
    return "".join(f"\n  {shorten(source_text([part]), width=200)}" for part in parts)


def _part_with(words: str, candidates: list[Tag], request: str, prose: Prose) -> Tag:
    """Returns the one candidate that has these words of a request. Raises CourseError."""
    found = [part for part in candidates if _has_words(part, words, prose)]
    if not found:
        found = [part for part in candidates if _has_words_but_for_typo(part, words)]
    if not found:
        raise CourseError(
            f"'{request}', but no part of that kind reads '{words}'. Put the words back, or in "
            f"the cell's metadata quote from one of these:{_listed(candidates)}"
        )
    if len(found) > 1:
        raise CourseError(
            f"'{request}', which fits {len(found)} parts. In the cell's metadata, quote words "
            f"that only one of them has:{_listed(found)}"
        )
    return found[0]


def _position_of(part: Tag, parts: list[Tag]) -> int:
    """Returns where this very part is. `list.index` would stop at an earlier one that is alike."""
    return next(position for position, other in enumerate(parts) if other is part)


def _passages_for(parts: list[Tag], request: str, prose: Prose) -> list[Passage]:
    """Returns what one request asks for. Raises CourseError."""
    by_number = KIND_AND_NUMBER.fullmatch(request)
    kind, _, words = request.partition(":")
    if by_number:
        kind = by_number["kind"]
    candidates = [part for part in parts if _kind_of(part) == kind]
    if by_number:
        number = int(by_number["number"])
        candidates = candidates[number - 1 : number]
    if not candidates:
        kinds = ", ".join(dict.fromkeys(_kind_of(part) for part in parts))
        raise CourseError(
            f"'{request}', which the cell does not have. Put that part back, or change the "
            f"cell's metadata. Its kinds of part are: {kinds or 'none'}."
        )
    if not words.strip():
        return [[part] for part in candidates]

    ends = []
    for quote in ELLIPSIS.split(words, maxsplit=1):
        part = _part_with(quote.strip(), candidates, request, prose)
        ends.append(_position_of(part, parts))
    if ends[0] > ends[-1]:
        raise CourseError(
            f"'{request}', whose last words come first. Quote them in the cell's order."
        )
    return [parts[ends[0] : ends[-1] + 1]]


def passages_asked_for(parts: list[Tag], requests: Sequence[str], prose: Prose) -> list[Passage]:
    """Returns what the requests ask for among a cell's parts.

    Raises CourseError, whose message goes on from words such as "its slide shows".
    """
    passages = []
    for request in requests:
        passages += _passages_for(parts, request, prose)
    return passages


def chosen_parts(html: Markup, requests: Sequence[str], prose: Prose, shown_by: str) -> Markup:
    """Returns the parts that are asked for in the cell's order, or with no request all of them.

    Raises CourseError, whose message starts with `shown_by`, such as "its slide".
    """
    parts = parts_of(html)
    if requests:
        try:
            passages = passages_asked_for(parts, requests, prose)
        except CourseError as error:
            raise CourseError(f"{shown_by} shows {error}") from None
        positions: set[int] = set()
        for passage in passages:
            positions.update(_position_of(part, parts) for part in passage)
        parts = [parts[position] for position in sorted(positions)]
    return Markup("".join(str(part) for part in parts))
