"""LaTeX that Jupyter's MathJax accepts, respelt where Temml knows it by another name."""

import re

MACROS = {
    r"\mbox": r"\text{#1}",
    r"\mspace": r"\mkern#1",
    r"\strut": r"\mathstrut",
    r"\cases": r"\begin{cases}#1\end{cases}",
    r"\pmatrix": r"\begin{pmatrix}#1\end{pmatrix}",
    r"\eqalign": r"\begin{aligned}#1\end{aligned}",
    r"\displaylines": r"\begin{gathered}#1\end{gathered}",
}
RESPELLINGS = {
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
TAG_OR_LABEL = re.compile(r"\\tag\*?\{(?P<tag>[^{}]*)\}|\\label\{(?P<label>[^{}]*)\}")
PLAIN_TEXT = re.compile(r"\\(text[a-z]{0,2}|[hm]box)\{[^{}$]*\}")
UNESCAPED_SIGN = re.compile(r"(?<!\\)[_&%]")  # Colab shows these in text as they are
LABEL = re.compile(r"\\label\{[^{}]*\}")
REFERENCE = re.compile(r"\\(?P<bracketed>eq)?ref\{(?P<label>[^{}]*)\}")


def as_definition(command: re.Match[str]) -> str:
    """Returns the start of a definition that, as in Jupyter, may replace an earlier one."""
    count = int(command["count"] or 0)
    parameters = "".join(f"#{number}" for number in range(1, count + 1))
    return rf"\gdef{command['name']}{parameters}"


def tags_by_label(latex: str) -> dict[str, str]:
    """Returns the tag of each row of the formula that has both a tag and a label."""
    tags = {}
    rows = latex.split(r"\\") if latex.count(r"\tag") > 1 else [latex]
    for row in rows:
        found = {part.lastgroup: part[part.lastgroup or 0] for part in TAG_OR_LABEL.finditer(row)}
        if len(found) == 2:
            tags[found["label"]] = found["tag"]
    return tags


def respelt(latex: str, tags: dict[str, str]) -> str:
    """Returns the formula for Temml. A reference shows its label's tag, or else the label."""

    def as_text(reference: re.Match[str]) -> str:
        label = reference["label"]
        shown = tags.get(label, label.replace("_", r"\_"))
        return rf"\text{{({shown})}}" if reference["bracketed"] else rf"\text{{{shown}}}"

    latex = REFERENCE.sub(as_text, LABEL.sub("", latex))
    latex = PLAIN_TEXT.sub(lambda text: UNESCAPED_SIGN.sub(r"\\\g<0>", text[0]), latex)
    for pattern, spelling in RESPELLINGS.items():
        latex = re.sub(pattern, spelling, latex)
    return NEW_COMMAND.sub(as_definition, latex)
