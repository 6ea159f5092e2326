"""Takes each sentence that speaks of a self-check out of HTML, since a page has no self-checks."""

import re
from typing import NamedTuple

from bs4 import BeautifulSoup, NavigableString, Tag
from bs4.element import PageElement
from markupsafe import Markup

SELF_CHECK_WORD = re.compile(r"\bself[-‑ ]checks?\b", re.IGNORECASE)
# A sentence ends at . ! or ?, perhaps inside a bracket or a quote, but not at "e.g." or "i.e.".
SENTENCE_END = r"(?<!\be\.g)(?<!\bi\.e)[.!?][)”’\"']?"
SENTENCE_OR_REST = re.compile(rf".*?{SENTENCE_END}\s+|.+", re.DOTALL)
FINISHED_SENTENCE = re.compile(rf"{SENTENCE_END}\s*$")
STARTS_WITH_PRONOUN = re.compile(r"\s*(It|Its|They)\b")

Sentence = list[PageElement]  # stretches of plain text, and elements such as <code>


class Shortened(NamedTuple):
    """Holds HTML that does not speak of a self-check, and the sentences that it has lost."""

    html: Markup
    dropped: list[str]


def _text_of(sentence: Sentence) -> str:
    """Returns the words of a sentence."""
    return "".join(piece.text for piece in sentence)


def _pieces_of(element: Tag) -> list[PageElement]:
    """Returns the element's children, with plain text cut after the end of each sentence."""
    pieces: list[PageElement] = []
    for child in element.contents:
        if isinstance(child, NavigableString):
            pieces += [NavigableString(text) for text in SENTENCE_OR_REST.findall(child)]
        else:
            pieces.append(child)
    return pieces


def _sentences_in(element: Tag) -> list[Sentence]:
    """Returns the element's contents by sentence. Code, a formula or a link is never cut."""
    sentences: list[Sentence] = [[]]
    for piece in _pieces_of(element):
        so_far = _text_of(sentences[-1])
        has_space_between = so_far[-1:].isspace() or piece.text[:1].isspace()
        if has_space_between and FINISHED_SENTENCE.search(so_far):
            sentences.append([])
        sentences[-1].append(piece)
    return sentences


def _drop_sentences(element: Tag) -> list[str]:
    """Takes out the sentences about a self-check, and returns them. An emptied element goes too."""
    dropped = []
    # Emphasis may span several sentences, of which only some go.
    for emphasis in element.find_all(["em", "strong"], recursive=False):
        if len(_sentences_in(emphasis)) > 1:
            dropped += _drop_sentences(emphasis)

    kept: list[PageElement] = []
    previous_was_dropped = False
    for sentence in _sentences_in(element):
        text = _text_of(sentence)
        goes_on_about_it = previous_was_dropped and STARTS_WITH_PRONOUN.match(text)
        if SELF_CHECK_WORD.search(text) or goes_on_about_it:
            previous_was_dropped = True
            dropped.append(" ".join(text.split()))
        else:
            previous_was_dropped = False
            kept += sentence
    element.clear()
    element.extend(kept)
    if not element.text.strip() and not element.img:
        element.extract()
    return dropped


def without_self_checks(html: Markup) -> Shortened:
    """Returns the prose without the sentences about a self-check in its paragraphs and lists."""
    if not SELF_CHECK_WORD.search(html):
        return Shortened(html, dropped=[])
    dropped = []
    soup = BeautifulSoup(html, "html.parser")
    for element in reversed(soup.find_all(["p", "li"])):  # inner ones come before outer ones
        if SELF_CHECK_WORD.search(element.text):
            dropped += _drop_sentences(element)
    return Shortened(Markup(soup), dropped)
