"""Sets up Jinja for the reports, the marking pages and Gradescope's results.

Templates escape every value, except for the HTML that the filters in this file make.
"""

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
from course.text import maths
from course.text.markup import LONGEST_MARKDOWN, to_html

# This finds `code` in escaped text. Code in quotes (&#39;) may have a backtick of its own.
CODE_SPAN = re.compile(r"`(&#39;[^&\n]*&#39;|[^`]+)`")
# These are in characters, and say where the wrapped part of a long line begins.
DEEPEST_INDENT = 16
EXTRA_INDENT = 2


def format_points(points: float) -> str:
    """Returns a number of points as text, with at most four decimals and no trailing zeros."""
    return f"{round(points, 4):g}"


def prose(markdown: str, attachments: dict[str, dict[str, str]] | None = None) -> Markup:
    """Converts anyone's Markdown to safe HTML, with the pictures that were pasted into it."""
    return Markup(to_html(markdown, attachments or {}))


@lru_cache(maxsize=256)
def question_to_html(markdown: str) -> Markup:
    """Converts a question's Markdown to HTML, without its opening heading. A page has its own."""
    heading = HEADING.match(markdown)
    if heading:
        markdown = markdown[heading.end() :]
    return prose(markdown)


@lru_cache(maxsize=1024)
def staff_markdown_to_html(markdown: str) -> Markup:
    """Converts Markdown that many pages repeat, such as a rubric item, and caches the HTML."""
    return prose(markdown)


def sentence(text: str) -> Markup:
    """Converts plain text to HTML, in which whatever stood between backticks is set as code."""
    escaped = str(escape(text))
    return Markup(CODE_SPAN.sub(r"<code>\1</code>", escaped))


def python_to_html(source: str) -> Markup:
    """Converts Python to coloured HTML for a `<pre>`. Very long code is only escaped."""
    if len(source) > LONGEST_MARKDOWN:
        return escape(source)
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return with_hanging_indents(coloured, source)


def preformatted_to_html(text: str) -> Markup:
    """Converts plain text to HTML for a `<pre>`, in which long lines wrap with an indent."""
    return with_hanging_indents(str(escape(text)), text)


def with_hanging_indents(html: str, text: str) -> Markup:
    """Puts each line of `html` in a span that knows how far that line of `text` is indented.

    With `page.css`, a line that is too long for a phone then wraps to the right of its own start.
    """
    html_lines = html.strip("\n").split("\n")
    text_lines = text.strip("\n").split("\n")
    spans = []
    for html_line, text_line in zip_longest(html_lines, text_lines, fillvalue=""):
        leading_spaces = len(text_line) - len(text_line.lstrip(" "))
        indent = min(leading_spaces, DEEPEST_INDENT) + EXTRA_INDENT
        spans.append(f'<span class="line" style="--indent: {indent}ch">{html_line}\n</span>')
    return Markup("".join(spans))


@cache
def templates(*packages: str) -> Environment:
    """Returns a Jinja environment with the templates of these packages and of `course.feedback`."""
    loaders = [PackageLoader(package) for package in (*packages, "course.feedback")]
    environment = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "number": format_points,
        "duration": duration,
        "markdown": prose,
        "question_markdown": question_to_html,
        "staff_markdown": staff_markdown_to_html,
        "inline_code": sentence,
        "python": python_to_html,
        "preformatted": preformatted_to_html,
    }
    environment.globals |= {
        "Chart": Chart,
        "Role": Role,
        "maths_style": lambda: Markup(maths.style_sheet()),
    }
    return environment
