"""LaTeX as MathML, which browsers show with no script and no font to download."""

import re

from bs4 import BeautifulSoup, Tag
from math_core import LatexError, LatexToMathML

from course.model.errors import CourseError

# What Jupyter's MathJax knows and math-core does not.
MACROS = {"mbox": r"\text{#1}", "substack": r"\begin{subarray}{c}#1\end{subarray}"}
RESPELLINGS = {
    r"\{split\}": "{aligned}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{darray}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{darray}",
    r"\\DeclareMathOperator(\*?)(\{\\\w+\})(\{.*?\})": r"\\newcommand\2{\\operatorname\1\3}",
    # Jupyter numbers only what has a \tag, and lets a command be defined again.
    r"\{(equation|align|alignat|gather|multline)\}": r"{\1*}",
    r"\\(?:re)?newcommand(\{\\\w+\}|\\\w+)": r"\\providecommand\1{}\\renewcommand\1",
    # Chromium does not enlarge a bracket that carries an exponent.
    r"(\\[Bb]igg?r?[)\]])\^": r"\1{}^",
}
NUMBERED = re.compile(r"\\begin\{(equation|align|alignat|gather|multline)\*\}")
OPENERS, CLOSERS, BREAK_BEFORE = set("([{"), set(")]}"), set("=+−∝≈")


def new_converter() -> LatexToMathML:
    """It remembers the commands that earlier formulas defined, as a notebook does."""
    return LatexToMathML(
        macros=MACROS, global_group=True, allow_unreliable_rendering=True, fancy_error=False
    )


def breakable_runs(maths: Tag) -> list[str]:
    """Its parts, cut where a line may break: at a wide space, or before = or + outside brackets."""
    runs, depth = [""], 0
    for part in maths.find_all(recursive=False):
        follows_a_term = part.previous_sibling and part.previous_sibling.text not in BREAK_BEFORE
        if depth == 0 and part.text in BREAK_BEFORE and follows_a_term:
            part["form"] = "infix"
            runs.append("")
        runs[-1] += str(part)
        if depth == 0 and part.get("width") in ("1em", "2em"):
            runs.append("")
        for sign in part.strings:
            depth += (sign in OPENERS) - (sign in CLOSERS)
    return runs


def mathml(converter: LatexToMathML, typed: str, block: bool) -> str:
    """The formula as HTML. Raises CourseError if it cannot be typeset."""
    latex = typed
    for pattern, spelling in RESPELLINGS.items():
        latex = re.sub(pattern, spelling, latex)
    if r"\tag" in latex and not NUMBERED.search(latex):
        latex = rf"\begin{{equation*}}{latex}\end{{equation*}}"
    try:
        html = converter.convert_with_global_state(latex, displaystyle=block)
    except LatexError as error:
        cause = str(error).partition(": ")[2]
        raise CourseError(f"the formula `{typed.strip()}` cannot be typeset. {cause}") from None
    maths = BeautifulSoup(html, "html.parser").select("math")[0]
    for sign in maths.find_all("mo"):
        if sign.text == "′" and sign.parent and sign.parent.name == "msup":
            sign.parent.name = "mrow"  # a prime is raised already
        if sign.text == "⏟" and sign.parent:
            sign.parent.name, sign.parent.attrs = "mrow", {"class": "braced"}  # see the style sheet
            sign.extract()
    if not block:
        return str(maths)
    runs = breakable_runs(maths)
    pieces = "".join(f'<math displaystyle="true">{run}</math>' for run in runs if run)
    return f'<span class="formula">{pieces}</span>'
