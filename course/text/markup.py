"""Turns Markdown that anyone may have written into HTML that is safe to show.

The reports and the marking page show students' answers through `to_html`. The result runs no
script and fetches nothing: formulas become MathML, and pasted pictures are held in the page.
"""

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

# A writer may type these tags. Any other is shown as text.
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


def _filter_attribute(tag: str, name: str, value: str) -> str | None:
    """Returns the attribute's value, or None to drop a link that is not to the web or to e-mail."""
    if name == "href" and not value.startswith(("http:", "https:", "mailto:")):
        return None
    return value


CLEANER = nh3.Cleaner(
    tags=set(TAGS),
    attributes=ATTRIBUTES | dict.fromkeys(MATHS_TAGS, set(MATHS_ATTRIBUTES)),
    allowed_classes={"span": {"formula", "inline-formula"}},
    url_schemes={"http", "https", "mailto", "attachment"},
    attribute_filter=_filter_attribute,
)
START_OF_FORBIDDEN_TAG = re.compile(rf"<(?!/?(?:{'|'.join(TYPED_TAGS)})[\s/>])", re.IGNORECASE)
RASTER_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
DATA_URI = re.compile(r"data:(?P<type>image/[\w+]{1,10});base64,(?P<data>[A-Za-z0-9+/=]+)")
BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
# Code is matched too, so that a dollar inside it does not begin a formula.
CODE_OR_MATHS = re.compile(
    r"(?P<code>```.*?```|`[^`\n]+`|\\\$)"
    r"|\$\$(?P<block>.+?)\$\$"
    r"|\\\\?\[(?P<square>.+?)\\\\?\]|\\\\?\((?P<round>.+?)\\\\?\)"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.*?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:[^$\n]|\n(?!\n))+?)\$(?!\d)",
    re.DOTALL,
)
# A placeholder holds a formula's place: its number, between two private-use characters.
PLACEHOLDER_START = "\ue000"
PLACEHOLDER_END = "\ue001"
PLACEHOLDER = re.compile(rf"{PLACEHOLDER_START}(?P<number>\d+){PLACEHOLDER_END}")
CODE_TAG_OR_PLACEHOLDER = re.compile(rf"<code.*?</code>|<[^<>]*>|{PLACEHOLDER.pattern}", re.DOTALL)

# The cleaner writes every tag in one form, so these are enough to read what it gives.
CLEAN_IMAGE_TAG = re.compile(r'<img(?P<attributes>(?: \w+="[^"]*")*)>')
CLEAN_TAG = re.compile(r'<(?P<closing>/?)(?P<name>\w+)(?P<attributes>(?: \w+="[^"]*")*)>')
CLEAN_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
VOID_TAGS = ("br", "hr", "img")  # these are never closed

# As in a notebook's cell: by each picture's name, its base64 data by media type.
Attachments = dict[str, dict[str, str]]


class TagEscapingRenderer(mistune.HTMLRenderer):
    """Shows a tag that is not allowed as text, so that nothing a student wrote disappears."""

    def inline_html(self, html: str) -> str:
        return START_OF_FORBIDDEN_TAG.sub("&lt;", html)

    def block_html(self, html: str) -> str:
        return START_OF_FORBIDDEN_TAG.sub("&lt;", html)


MARKDOWN = mistune.create_markdown(
    # CLEANER decides which addresses are allowed.
    renderer=TagEscapingRenderer(escape=False, allow_harmful_protocols=True),
    plugins=["table", "strikethrough"],
)


def to_html(markdown: str, attachments: Attachments) -> str:
    """Returns the Markdown as safe HTML, with the pictures of `attachments` that it shows.

    The result is one `<div>` on one line, which a second pass of Markdown or MathJax leaves as
    it is. Text that is too long or cannot be parsed is shown as it was typed.
    """
    pictures = dict(attachments)
    text = markdown.encode(errors="replace").decode()  # JSON can hold half a surrogate pair
    text = _move_data_uris_to_attachments(text, pictures)

    html = f"<pre>{escape(text)}</pre>"
    if len(text) <= LONGEST_MARKDOWN:
        with suppress(RecursionError, IndexError, ValueError):
            html = CLEANER.clean(_render_uncleaned(text))

    html = CLEAN_IMAGE_TAG.sub(lambda tag: _embed_picture(tag, pictures), html)
    html = _add_text_directions(html)
    one_line = html.strip().replace("\r", "").replace("\n", "&#10;")
    return f'<div class="prose tex2jax_ignore mathjax_ignore" dir="auto">{one_line}</div>'


def _move_data_uris_to_attachments(text: str, pictures: Attachments) -> str:
    """Adds each picture that is written out in the text to `pictures`, and returns the text.

    The text then only names those pictures, so they do not count towards its length.
    """

    def attach(uri: re.Match[str]) -> str:
        name = f"pasted-{len(pictures) + 1}"
        pictures[name] = {uri["type"]: uri["data"]}
        return f"attachment:{name}"

    return DATA_URI.sub(attach, text)


def _render_uncleaned(markdown: str) -> str:
    r"""Returns HTML with typeset formulas, which is not safe until `CLEANER` has cleaned it.

    As in Jupyter, the formulas are taken out while the Markdown is read, so that their `_`, `*`
    and `\\` are not taken for Markdown.
    """
    formulas = FormulasOfText()
    markdown = markdown.replace(PLACEHOLDER_START, "")  # or a writer could type a placeholder
    markdown = CODE_OR_MATHS.sub(formulas.take_out, markdown)
    html = str(MARKDOWN(markdown))
    return CODE_TAG_OR_PLACEHOLDER.sub(formulas.put_back, html)


class FormulasOfText:
    """Swaps the formulas of one text for placeholders, and later the placeholders for MathML.

    The formulas share one allowance of time and of characters.
    """

    def __init__(self) -> None:
        self.formulas: list[re.Match[str]] = []
        self.typesetter = Typesetter()
        self.deadline = time.thread_time() + MATHS_SECONDS
        self.characters_left = MATHS_CHARACTERS

    def take_out(self, match: re.Match[str]) -> str:
        """Returns the placeholder for a match of `CODE_OR_MATHS`. Code stays as it is."""
        if match["code"]:
            return match[0]
        number = len(self.formulas)
        self.formulas.append(match)
        return f"{PLACEHOLDER_START}{number}{PLACEHOLDER_END}"

    def put_back(self, match: re.Match[str]) -> str:
        """Returns a match of `CODE_TAG_OR_PLACEHOLDER` with formulas in place of placeholders."""
        if match["number"]:
            return self._typeset(self._formula_at(match))
        # Inside code or a tag, what looked like a formula was none.
        return PLACEHOLDER.sub(self._as_typed, match[0])

    def _formula_at(self, placeholder: re.Match[str]) -> re.Match[str]:
        return self.formulas[int(placeholder["number"])]

    def _as_typed(self, placeholder: re.Match[str]) -> str:
        formula = self._formula_at(placeholder)
        return escape(formula[0])

    def _typeset(self, formula: re.Match[str]) -> str:
        """Returns the formula as MathML, or as code if it is faulty or over the allowance."""
        as_code = f"<code>{escape(formula[0])}</code>"
        inline_latex = formula["inline"] or formula["round"]
        block_latex = formula["block"] or formula["square"] or formula["environment"]
        latex = inline_latex or block_latex
        if len(latex) > LONGEST_FORMULA or time.thread_time() >= self.deadline:
            return as_code
        try:
            html = self.typesetter.html(latex, block=not inline_latex)
        except LatexError:
            return as_code
        if len(html) > self.characters_left:
            return as_code
        self.characters_left -= len(html)
        return html


def _embed_picture(tag: re.Match[str], pictures: Attachments) -> str:
    """Returns an `<img>` that holds the data of the picture which `tag` names, or else a note.

    The picture is removed from `pictures`. Each is thus shown once, and a page cannot be many
    times the size of its notebook.
    """
    pairs = CLEAN_ATTRIBUTE.findall(tag["attributes"])
    attributes = {name: unescape(value) for name, value in pairs}
    alt = attributes.get("alt", "").strip() or "Pasted picture"
    name = attributes.get("src", "").removeprefix("attachment:").removeprefix("./")

    data_by_type = pictures.pop(name, {})
    if not data_by_type:
        data_by_type = pictures.pop(unquote(name), {})
    for media_type, wrapped_data in data_by_type.items():
        if media_type not in RASTER_TYPES:
            continue
        data = "".join(wrapped_data.split())
        if BASE64.fullmatch(data):
            return f'<img src="data:{media_type};base64,{data}" alt="{escape(alt)}">'
    return f"<em>[Picture not shown: {escape(name or alt)}]</em>"


def _add_text_directions(html: str) -> str:
    """Returns clean HTML in which each outermost block has the direction of its first letter.

    A paragraph of Arabic then runs from right to left. A direction that the writer gave stays.
    Code and maths run from left to right, and do not count as the first letter.
    """
    depth = 0

    def add_direction(tag: re.Match[str]) -> str:
        """Returns the tag, with a `dir` added if it opens code or an outermost block."""
        nonlocal depth
        name = tag["name"]
        attributes = tag["attributes"]
        if name in VOID_TAGS:
            return tag[0]
        if tag["closing"]:
            depth -= 1
            return tag[0]
        depth += 1
        if ' dir="' in attributes:
            return tag[0]
        if name == "code":
            return f'<code{attributes} dir="ltr">'
        if depth == 1:
            return f'<{name}{attributes} dir="auto">'
        return tag[0]

    return CLEAN_TAG.sub(add_direction, html)
