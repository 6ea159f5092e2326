"""Typesets LaTeX as MathML, for every page: the site, the reports and the marking page.

Temml does the typesetting. It is JavaScript, and runs here in QuickJS, which gives it no access
to files or the network. So a page needs no script to show a formula.
"""

import json
import re
import threading
from base64 import b64encode
from functools import cache, lru_cache
from pathlib import Path
from xml.etree import ElementTree

import quickjs

from course.text.latex import DEFINITION, DISPLAY_ONLY, MACROS, tags_by_label, translate_for_temml

HERE = Path(__file__).parent
# A command can be defined to expand without end.
TIME_LIMIT_SECONDS = 2
MEMORY_LIMIT_BYTES = 32_000_000
CONVERT_SCRIPT = """
function convert(request) {
  const { definitions, latex, displayMode, macros } = JSON.parse(request);
  const options = { macros, throwOnError: true, maxSize: [30, 300] };
  for (const earlier of definitions) {
    temml.renderToString(earlier, { ...options, displayMode: true });
  }
  return temml.renderToString(latex, { ...options, displayMode });
}"""
# In MathML, a token holds only text: an identifier, a number, an operator or words.
TOKEN_TAGS = ("mi", "mn", "mo", "mtext")
# These take exactly two children: a base, and what is written above, below or beside it.
BASE_AND_SCRIPT_TAGS = ("mover", "munder", "msub", "msup")
# This matches what Temml puts around its message: the error's type, the position and the stack.
AROUND_MESSAGE = re.compile(r"^\w*Error:\s*| at (position \d+|end of input):.*|\n.*", re.DOTALL)
this_thread = threading.local()


class LatexError(ValueError):
    """Says that a formula cannot be typeset, and why."""


def _javascript_engine() -> quickjs.Context:
    """Returns this thread's QuickJS with Temml loaded. Threads cannot share one."""
    if not hasattr(this_thread, "engine"):
        context = quickjs.Context()
        context.eval((HERE / "temml/temml.min.js").read_text("utf-8"))
        context.eval(CONVERT_SCRIPT)
        context.set_time_limit(TIME_LIMIT_SECONDS)
        context.set_memory_limit(MEMORY_LIMIT_BYTES)
        this_thread.engine = context
    return this_thread.engine


def _repair_for_browsers(mathml: str) -> str:
    """Returns the MathML without what Temml writes and browsers show wrongly."""
    root = ElementTree.fromstring(mathml)
    for element in list(root.iter()):
        # An element inside a token would be read as HTML.
        if element.tag in TOKEN_TAGS and len(element):
            before = element.get("lspace", "0")
            after = element.get("rspace", "0")
            element.tag = "mrow"
            element.attrib = {"style": f"padding:0 {after} 0 {before}"}
        # An \operatorname under a mark comes as several parts, where the base must be one.
        if element.tag in BASE_AND_SCRIPT_TAGS and len(element) > 2:
            base = ElementTree.Element("mrow")
            base.extend(element[:-1])
            element[:-1] = [base]
        # Not every font can stretch an underbrace, so the style sheet draws it.
        if element.tag == "munder" and element[-1].text == "⏟":
            del element[-1]
            element.tag = "mrow"
            element.attrib = {"class": "braced"}
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


@lru_cache(maxsize=1024)
def _convert_to_mathml(latex: str, block: bool, definitions: tuple[str, ...]) -> str:
    """Returns the formula as a `<math>` element. Raises LatexError.

    A `block` stands on a line of its own. `definitions` are the earlier formulas of the document
    that define commands.
    """
    request = {"definitions": definitions, "latex": latex, "displayMode": block, "macros": MACROS}
    try:
        convert = _javascript_engine().get("convert")
        mathml = convert(json.dumps(request))
        return _repair_for_browsers(mathml)
    except (quickjs.JSException, ElementTree.ParseError, UnicodeError, RecursionError) as error:
        raise LatexError(AROUND_MESSAGE.sub("", str(error))) from None


class Typesetter:
    """Typesets the formulas of one document, in which later ones use what earlier ones define."""

    def __init__(self) -> None:
        self.definitions: tuple[str, ...] = ()  # the formulas so far that define a command
        self.tags: dict[str, str] = {}  # each equation's number, by its label

    def html(self, typed: str, block: bool) -> str:
        """Returns the formula in a box that scrolls if it is too wide. Raises LatexError."""
        self.tags |= tags_by_label(typed)
        latex = translate_for_temml(typed, self.tags)
        if DISPLAY_ONLY.search(latex):
            block = True
        mathml = _convert_to_mathml(latex, block, self.definitions)
        if DEFINITION.search(latex):
            self.definitions += (latex,)
        css_class = "formula" if block else "inline-formula"
        return f'<span class="{css_class}" dir="ltr">{mathml}</span>'


@cache
def style_sheet() -> str:
    """Returns the CSS that a page with formulas needs, with Temml's one small font inside it."""
    font = b64encode((HERE / "temml/Temml.woff2").read_bytes()).decode()
    temml_css = (HERE / "temml/Temml-Local.css").read_text("utf-8")
    # Every page carries a copy, so the comments and the indentation are taken out.
    temml_css = re.sub(r"/\*.*?\*/", "", temml_css, flags=re.DOTALL)
    temml_css = " ".join(temml_css.split())
    temml_css = temml_css.replace("'Temml.woff2'", f"data:font/woff2;base64,{font}")
    our_css = (HERE / "maths.css").read_text("utf-8")
    return f"{temml_css}\n{our_css}"
