"""Anyone's Markdown as inert HTML: maths as MathML, pasted pictures inline, nothing fetched."""

import re
import time
from contextlib import suppress
from html import escape, unescape
from urllib.parse import unquote

import mistune
import nh3

from course.text.maths import LatexError, Typesetter

# Longer text is shown as it was typed, because some inputs take the parsers quadratic time.
LONGEST_MARKDOWN = 10_000
LONGEST_FORMULA = 2_000
# A few commands that expand into one another could otherwise make a text very slow or very large.
MATHS_SECONDS = 3
MATHS_CHARACTERS = 500_000

TYPED_TAGS = re.findall(
    r"\w+",
    """a b blockquote br code dd del div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li ol p pre s span
    strong sub sup table tbody td th thead tr u ul""",
)
# These come only from the typesetter, so their classes and styles are never a writer's own.
MATHS_TAGS = re.findall(
    r"\w+",
    """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow
    mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none""",
)
MATHS_ATTRIBUTES = re.findall(
    r"\w+",
    """accent class columnalign depth display displaystyle fence form height largeop linebreak
    linethickness lspace mathbackground mathcolor mathsize mathvariant maxsize minsize
    movablelimits notation rowspacing rspace scriptlevel separator stretchy style symmetric voffset
    width""",
)
TAGS = TYPED_TAGS + MATHS_TAGS
ATTRIBUTES = {"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}, "*": {"dir"}}
CLEANER = nh3.Cleaner(
    tags=set(TAGS),
    attributes=ATTRIBUTES | dict.fromkeys(MATHS_TAGS, set(MATHS_ATTRIBUTES)),
    allowed_classes={"span": {"formula", "inline-formula"}},
    url_schemes={"http", "https", "mailto", "attachment"},
    attribute_filter=lambda tag, name, value: (
        None if name == "href" and not value.startswith(("http:", "https:", "mailto:")) else value
    ),
)
OTHER_TAG = re.compile(rf"<(?!/?(?:{'|'.join(TYPED_TAGS)})[\s/>])", re.IGNORECASE)
RASTER_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
DATA_URI = re.compile(r"data:(image/[\w+]{1,10});base64,([A-Za-z0-9+/=]+)")
BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
# As in Jupyter, maths is set aside first, so that its `_`, `*` and `\\` are not read as Markdown.
CODE_OR_MATHS = re.compile(
    r"(?P<code>```.*?```|`[^`\n]+`|\\\$)"
    r"|\$\$(?P<block>.+?)\$\$"
    r"|\\\\?\[(?P<square>.+?)\\\\?\]|\\\\?\((?P<round>.+?)\\\\?\)"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.*?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:[^$\n]|\n(?!\n))+?)\$(?!\d)",
    re.DOTALL,
)
SLOT = re.compile("\ue000(\\d+)\ue001")
CODE_TAG_OR_SLOT = re.compile(rf"<code.*?</code>|<[^<>]*>|{SLOT.pattern}", re.DOTALL)
CLEAN_TAG = re.compile(r'<(\w+)((?: \w+="[^"]*")*)>')

CLEAN_TAG_OR_END = re.compile(r'<(?P<end>/?)(?P<name>\w+)(?P<attributes>(?: \w+="[^"]*")*)>')
EMPTY_TAGS = ("br", "hr", "img")


class Renderer(mistune.HTMLRenderer):
    """Shows a tag that is not allowed as text, so that nothing a student wrote disappears."""

    def inline_html(self, html: str) -> str:
        return OTHER_TAG.sub("&lt;", html)

    def block_html(self, html: str) -> str:
        return OTHER_TAG.sub("&lt;", html)


MARKDOWN = mistune.create_markdown(
    renderer=Renderer(escape=False, allow_harmful_protocols=True),  # CLEANER judges addresses
    plugins=["table", "strikethrough"],
)


class Formulas:
    """Typesets the formulas of one text, within the time and the room that a text is given."""

    def __init__(self) -> None:
        self.typesetter = Typesetter()
        self.deadline = time.thread_time() + MATHS_SECONDS
        self.room = MATHS_CHARACTERS

    def html(self, found: re.Match[str]) -> str:
        """Returns a formula that CODE_OR_MATHS found, as code if it cannot be typeset."""
        inline = found["inline"] or found["round"]
        latex = inline or found["block"] or found["square"] or found["environment"]
        if len(latex) <= LONGEST_FORMULA and time.thread_time() < self.deadline:
            with suppress(LatexError):
                html = self.typesetter.html(latex, block=not inline)
                if len(html) <= self.room:
                    self.room -= len(html)
                    return html
        return f"<code>{escape(found[0])}</code>"


def render(markdown: str) -> str:
    """HTML that is still to be cleaned."""
    formulas: list[re.Match[str]] = []
    typeset = Formulas()

    def set_aside(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        formulas.append(found)
        return f"\ue000{len(formulas) - 1}\ue001"

    def put_back(found: re.Match[str]) -> str:
        if found[1]:
            return typeset.html(formulas[int(found[1])])
        return SLOT.sub(lambda slot: escape(formulas[int(slot[1])][0]), found[0])

    html = MARKDOWN(CODE_OR_MATHS.sub(set_aside, markdown.replace("\ue000", "")))
    return CODE_TAG_OR_SLOT.sub(put_back, str(html))


def picture(tag: re.Match[str], pictures: dict[str, dict[str, str]]) -> str:
    """Each picture is shown once, so a page cannot be many times the size of its notebook."""
    given = {name: unescape(value) for name, value in re.findall(r'(\w+)="([^"]*)"', tag[2])}
    source, alt = given.get("src", ""), given.get("alt", "").strip() or "Pasted picture"
    name = source.removeprefix("attachment:").removeprefix("./")
    for kind, data in (pictures.pop(name, None) or pictures.pop(unquote(name), {})).items():
        if kind in RASTER_TYPES and BASE64.fullmatch(data := "".join(data.split())):
            return f'<img src="data:{kind};base64,{data}" alt="{escape(alt)}">'
    return f"<em>[Picture not shown: {escape(name or alt)}]</em>"


def with_directions(html: str) -> str:
    """Returns clean HTML in which each outermost block runs the way that its first letter does.

    A direction that the writer gave stays. Code and maths run from left to right, and do not
    count as the first letter.
    """
    depth = 0

    def direct(tag: re.Match[str]) -> str:
        nonlocal depth
        name, attributes = tag["name"], tag["attributes"]
        if name in EMPTY_TAGS:
            return tag[0]
        depth += -1 if tag["end"] else 1
        if tag["end"] or ' dir="' in attributes:
            return tag[0]
        if name == "code":
            return f'<code{attributes} dir="ltr">'
        return f'<{name}{attributes} dir="auto">' if depth == 1 else tag[0]

    return CLEAN_TAG_OR_END.sub(direct, html)


def to_html(markdown: str, attachments: dict[str, dict[str, str]]) -> str:
    """One `<div>` on one line, which a second pass of Markdown or MathJax leaves as it is."""
    pictures = dict(attachments)

    def attach(uri: re.Match[str]) -> str:
        name = f"pasted-{len(pictures) + 1}"
        pictures[name] = {uri[1]: uri[2]}
        return f"attachment:{name}"

    text = DATA_URI.sub(attach, markdown.encode(errors="replace").decode())
    html = f"<pre>{escape(text)}</pre>"
    if len(text) <= LONGEST_MARKDOWN:
        with suppress(RecursionError, IndexError, ValueError):
            html = CLEANER.clean(render(text))
    html = CLEAN_TAG.sub(lambda tag: picture(tag, pictures) if tag[1] == "img" else tag[0], html)
    one_line = with_directions(html).strip().replace("\r", "").replace("\n", "&#10;")
    return f'<div class="prose tex2jax_ignore mathjax_ignore" dir="auto">{one_line}</div>'
