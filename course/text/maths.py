"""LaTeX as MathML, for every page: the site, the reports and the marking page.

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

from course.text.latex import DEFINITION, DISPLAY_ONLY, MACROS, respelt, tags_by_label

HERE = Path(__file__).parent
# A command can be defined to expand without end.
MOST_SECONDS = 2
MOST_BYTES = 32_000_000
CONVERT = """
function convert(request) {
  const { definitions, latex, displayMode, macros } = JSON.parse(request);
  const options = { macros, throwOnError: true, maxSize: [30, 300] };
  for (const earlier of definitions) {
    temml.renderToString(earlier, { ...options, displayMode: true });
  }
  return temml.renderToString(latex, { ...options, displayMode });
}"""
TOKENS = ("mi", "mn", "mo", "mtext")
BASE_AND_SCRIPT = ("mover", "munder", "msub", "msup")
ERROR_FRAME = re.compile(r"^\w*Error:\s*| at (position \d+|end of input):.*|\n.*", re.DOTALL)
this_thread = threading.local()


class LatexError(ValueError):
    """A formula cannot be typeset. The message says why."""


def engine() -> quickjs.Context:
    """Returns this thread's QuickJS with Temml loaded. Threads cannot share one."""
    if not hasattr(this_thread, "engine"):
        context = quickjs.Context()
        context.eval((HERE / "temml/temml.min.js").read_text("utf-8"))
        context.eval(CONVERT)
        context.set_time_limit(MOST_SECONDS)
        context.set_memory_limit(MOST_BYTES)
        this_thread.engine = context
    return this_thread.engine


def fit_for_html(mathml: str) -> str:
    """Returns the MathML without what Temml writes and browsers show wrongly."""
    root = ElementTree.fromstring(mathml)
    for element in list(root.iter()):
        # An element inside a token would be read as HTML.
        if element.tag in TOKENS and len(element):
            before = element.get("lspace", "0")
            after = element.get("rspace", "0")
            element.tag = "mrow"
            element.attrib = {"style": f"padding:0 {after} 0 {before}"}
        # An \operatorname under a mark comes as several parts, where the base must be one.
        if element.tag in BASE_AND_SCRIPT and len(element) > 2:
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
def converted(latex: str, block: bool, definitions: tuple[str, ...]) -> str:
    """Returns a `<math>` element, given the earlier formulas that define commands."""
    request = {"definitions": definitions, "latex": latex, "displayMode": block, "macros": MACROS}
    try:
        return fit_for_html(engine().get("convert")(json.dumps(request)))
    except (quickjs.JSException, ElementTree.ParseError, UnicodeError, RecursionError) as error:
        raise LatexError(ERROR_FRAME.sub("", str(error))) from None


class Typesetter:
    """Typesets the formulas of one document, in which later ones use what earlier ones define."""

    def __init__(self) -> None:
        self.definitions: tuple[str, ...] = ()
        self.tags: dict[str, str] = {}

    def html(self, typed: str, block: bool) -> str:
        """Returns the formula in a box that scrolls if it is too wide. Raises LatexError."""
        self.tags |= tags_by_label(typed)
        latex = respelt(typed, self.tags)
        block = block or bool(DISPLAY_ONLY.search(latex))
        mathml = converted(latex, block, self.definitions)
        if DEFINITION.search(latex):
            self.definitions += (latex,)
        kind = "formula" if block else "inline-formula"
        return f'<span class="{kind}" dir="ltr">{mathml}</span>'


@cache
def style_sheet() -> str:
    """Returns the rules that a page with formulas needs. They hold Temml's one small font."""
    font = b64encode((HERE / "temml/Temml.woff2").read_bytes()).decode()
    theirs = (HERE / "temml/Temml-Local.css").read_text("utf-8")
    theirs = re.sub(r"/\*.*?\*/", "", theirs, flags=re.DOTALL)
    theirs = " ".join(theirs.split()).replace("'Temml.woff2'", f"data:font/woff2;base64,{font}")
    return f"{theirs}\n{(HERE / 'maths.css').read_text('utf-8')}"
