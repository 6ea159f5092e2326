"""Translates the LaTeX that Jupyter accepts into the LaTeX that our typesetter accepts.

Authors and students write formulas for MathJax, which Jupyter uses. `maths.py` typesets them with
the library Temml, which lacks some of MathJax's commands and knows others by another name.
"""

import re

# Temml is given these as definitions of the commands that it lacks.
MACROS = {
    r"\mbox": r"\text{#1}",
    r"\mspace": r"\mkern#1",
    r"\strut": r"\mathstrut",
    r"\cases": r"\begin{cases}#1\end{cases}",
    r"\pmatrix": r"\begin{pmatrix}#1\end{pmatrix}",
    r"\eqalign": r"\begin{aligned}#1\end{aligned}",
    r"\displaylines": r"\begin{gathered}#1\end{gathered}",
}
# Each regular expression is replaced in the formula's text, in this order.
REPLACEMENTS = {
    r"\\require\{\w+\}": "",
    r"\\root\b(.*?)\\of\b": r"\\sqrt[\1]",
    r"\\buildrel\b(.*?)\\over\b": r"\\stackrel{\1}",
    r"\\smash\b(\[[tb]\])?": "",  # or the formula's box would cut that part off
    r"\\bbox(\[[^\]]*\])?": r"\\boxed",
    r"\\enclose\{(circle|box|roundedbox)\}": r"\\boxed",
    r"\\unicode\{x(\w+)\}": r'{\\char"\1}',
    r"\\unicode\{(\d+)\}": r"{\\char\1}",
    r"\\href\{[^{}]*\}": "",
    r"\\begin\{eqnarray\*?\}": r"\\begin{darray}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{darray}",
    r"(\\begin|\\end)\{flalign\*?\}": r"\1{align*}",
    # Jupyter numbers only what has a \tag.
    r"(\\begin|\\end)\{(equation|align|alignat|gather|multline)\}": r"\1{\2*}",
    # In Jupyter, a definition holds for the later formulas too.
    r"\\def\b": r"\\gdef",
    r"\\let\b": r"\\global\\let",
    r"\\DeclareMathOperator(\*?)\{?(\\\w+)\}?(\{(?:[^{}]|\{[^{}]*\})*\})": (
        r"\\gdef\2{\\operatorname\1\3}"
    ),
}
NEW_COMMAND = re.compile(r"\\(?:re)?newcommand\s*\{?(?P<name>\\\w+)\}?\s*(?:\[(?P<count>\d)\])?\s*")
DEFINITION = re.compile(r"\\(gdef|global)\b")
# Jupyter displays these on a line of their own even between single dollars.
DISPLAY_ONLY = re.compile(r"\\tag\b|\\begin\{(equation|align|alignat|gather|multline|split)\*?\}")
# A tag is the number that is shown beside an equation. A label is the name that references use.
TAG_OR_LABEL = re.compile(r"\\tag\*?\{(?P<tag>[^{}]*)\}|\\label\{(?P<label>[^{}]*)\}")
TEXT_COMMAND = re.compile(r"\\(text[a-z]{0,2}|[hm]box)\{[^{}$]*\}")
UNESCAPED_SYMBOL = re.compile(r"(?<!\\)[_&%]")  # Colab shows these in text as they are
LABEL = re.compile(r"\\label\{[^{}]*\}")
REFERENCE = re.compile(r"\\(?P<bracketed>eq)?ref\{(?P<label>[^{}]*)\}")


def translate_for_temml(latex: str, tags: dict[str, str]) -> str:
    """Returns the formula in commands that Temml knows.

    `tags` has the tag of each label that the document has defined so far. A reference shows its
    label's tag, or else the label itself.
    """
    latex = LABEL.sub("", latex)
    latex = REFERENCE.sub(lambda reference: _reference_as_text(reference, tags), latex)
    latex = TEXT_COMMAND.sub(_escape_symbols, latex)
    for pattern, replacement in REPLACEMENTS.items():
        latex = re.sub(pattern, replacement, latex)
    return NEW_COMMAND.sub(_new_command_as_gdef, latex)


def tags_by_label(latex: str) -> dict[str, str]:
    """Returns the tag of each row of the formula that has both a tag and a label."""
    # A single tag belongs to the whole formula, whichever row the label is in.
    rows = latex.split(r"\\") if latex.count(r"\tag") > 1 else [latex]
    tags = {}
    for row in rows:
        tag = None
        label = None
        for match in TAG_OR_LABEL.finditer(row):
            if match["tag"] is not None:
                tag = match["tag"]
            else:
                label = match["label"]
        if tag is not None and label is not None:
            tags[label] = tag
    return tags


def _reference_as_text(reference: re.Match[str], tags: dict[str, str]) -> str:
    """Returns the LaTeX that shows what a match of `REFERENCE` refers to."""
    label = reference["label"]
    shown = tags.get(label, label.replace("_", r"\_"))
    if reference["bracketed"]:
        shown = f"({shown})"
    return rf"\text{{{shown}}}"


def _escape_symbols(text_command: re.Match[str]) -> str:
    """Returns a match of `TEXT_COMMAND` with a backslash before each `_`, `&` and `%`."""
    return UNESCAPED_SYMBOL.sub(r"\\\g<0>", text_command[0])


def _new_command_as_gdef(command: re.Match[str]) -> str:
    r"""Turns `\newcommand{\f}[2]` into `\gdef\f#1#2`.

    That may replace an earlier definition and holds for later formulas, as it does in Jupyter.
    """
    count = int(command["count"] or 0)
    parameters = "".join(f"#{number}" for number in range(1, count + 1))
    return rf"\gdef{command['name']}{parameters}"
