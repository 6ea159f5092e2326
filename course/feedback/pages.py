"""The Jinja set-up that every page shares. Everything is escaped unless a filter here made it."""

import re
from functools import cache, lru_cache
from itertools import zip_longest

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course.feedback.chart import Chart
from course.model.deadlines import duration
from course.model.notebook import HEADING, Role
from course.records import NOT_ATTEMPTED
from course.text import maths
from course.text.markup import LONGEST_MARKDOWN, to_html

CODE_SPAN = re.compile(r"`(&#39;[^&\n]*&#39;|[^`]+)`")  # quoted text may have a backtick of its own


def number(value: float) -> str:
    """Points, with no needless digits."""
    return f"{round(value, 4):g}"


def prose(markdown: str, attachments: dict[str, dict[str, str]] | None = None) -> Markup:
    """Anyone's Markdown, with the pictures pasted into it."""
    return Markup(to_html(markdown, attachments or {}))


@lru_cache(maxsize=256)
def question(markdown: str) -> Markup:
    """The instructor's prose, less an opening heading: the page has its own."""
    heading = HEADING.match(markdown)
    return prose(markdown[heading.end() :] if heading else markdown)


@lru_cache(maxsize=1024)
def guide(markdown: str) -> Markup:
    """Staff's Markdown that many pages repeat, such as a rubric item."""
    return prose(markdown)


def sentence(text: str) -> Markup:
    """Plain text in which `backticks` mark code."""
    return Markup(CODE_SPAN.sub(r"<code>\1</code>", str(escape(text))))


def code(source: str) -> Markup:
    """Python, coloured, with each line in an element of its own."""
    if len(source) > LONGEST_MARKDOWN:
        return escape(source)
    return hanging(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)), source)


def lines(text: str) -> Markup:
    """Preformatted text, with each line in an element of its own."""
    return hanging(str(escape(text)), text)


def hanging(html: str, text: str) -> Markup:
    """So that a line too long for a phone wraps to the right of its own indent."""
    indents = [len(line) - len(line.lstrip(" ")) for line in text.strip("\n").split("\n")]
    shown = zip_longest(html.strip("\n").split("\n"), indents, fillvalue="")
    line = '<span class="line" style="--indent: {}ch">{}\n</span>'
    return Markup("".join(line.format(min(int(n or 0), 16) + 2, part) for part, n in shown))


@cache
def templates(*packages: str) -> Environment:
    """The templates of these packages, and of the reports."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(name) for name in (*packages, "course.feedback")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = (number, duration, prose, question, guide, sentence, code, lines)
    environment.filters |= {function.__name__: function for function in filters}
    environment.globals |= {"Chart": Chart, "Role": Role, "NOT_ATTEMPTED": NOT_ATTEMPTED}
    environment.globals["maths_style"] = lambda: Markup(maths.style_sheet())
    return environment
