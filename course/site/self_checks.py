"""A page leaves the self-checks out, and with them each sentence that speaks of one."""

import re

from bs4 import BeautifulSoup, NavigableString, Tag
from bs4.element import PageElement
from markupsafe import Markup

SELF_CHECK_WORD = re.compile(r"\bself[-‑ ]checks?\b", re.IGNORECASE)
END = r"(?<!\be\.g)(?<!\bi\.e)[.!?][)”’\"']?"
SENTENCE = re.compile(rf".*?{END}\s+|.+", re.DOTALL)
ENDS_SENTENCE = re.compile(rf"{END}\s*$")
GOES_ON = re.compile(r"\s*(It|Its|They)\b")  # and so still speaks of the self-check
TEXT_BLOCKS = ["p", "li"]
Sentence = list[PageElement]


def sentences_in(block: Tag) -> list[Sentence]:
    """Returns the block's contents by sentence. Code, a formula or a link is never cut."""
    sentences: list[Sentence] = [[]]
    for child in block.contents:
        pieces: Sentence = [child]
        if isinstance(child, NavigableString):
            pieces = [NavigableString(text) for text in SENTENCE.findall(child)]
        for piece in pieces:
            before = text_of(sentences[-1])
            is_spaced = before[-1:].isspace() or piece.text[:1].isspace()
            if is_spaced and ENDS_SENTENCE.search(before):
                sentences.append([])
            sentences[-1].append(piece)
    return sentences


def text_of(sentence: Sentence) -> str:
    """Returns the words of a sentence."""
    return "".join(piece.text for piece in sentence)


def drop_sentences(block: Tag) -> None:
    """Takes out the sentences about a self-check, and the block too if nothing is left."""
    # Emphasis may span several sentences, of which only some go.
    for inner in block.find_all(["em", "strong"], recursive=False):
        if len(sentences_in(inner)) > 1:
            drop_sentences(inner)
    kept: Sentence = []
    is_dropped = False
    for sentence in sentences_in(block):
        words = text_of(sentence)
        is_dropped = bool(SELF_CHECK_WORD.search(words) or (is_dropped and GOES_ON.match(words)))
        if not is_dropped:
            kept += sentence
    block.clear()
    block.extend(kept)
    if not block.text.strip() and not block.img:
        block.extract()


def without_self_checks(html: Markup) -> Markup:
    """Returns the prose without its sentences about a self-check."""
    if not SELF_CHECK_WORD.search(html):
        return html
    soup = BeautifulSoup(html, "html.parser")
    for block in reversed(soup.find_all(TEXT_BLOCKS)):  # inner blocks before outer ones
        if SELF_CHECK_WORD.search(block.text):
            drop_sentences(block)
    return Markup(soup)
