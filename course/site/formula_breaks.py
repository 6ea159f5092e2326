"""Cut a displayed formula into pieces, between which a narrow screen can break the line."""

from bs4 import BeautifulSoup, Tag

OPENERS = set("([{")
CLOSERS = set(")]}")
BREAK_BEFORE = set("=+−∝≈")


def breakable_runs(row: Tag) -> list[str]:
    """Its parts, cut where a line may break: at a wide space, or before = or + outside brackets."""
    runs, depth = [""], 0
    for part in row.find_all(recursive=False):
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


def with_breaks(formula: str) -> str:
    """Returns the HTML of a displayed formula with a `<math>` for each piece."""
    box = BeautifulSoup(formula, "html.parser")
    row = box.select_one("math > mrow:only-child")
    if row is None or row.attrs:  # the pieces would lose the row's frame or colour
        return formula
    pieces = [f'<math displaystyle="true">{run}</math>' for run in breakable_runs(row) if run]
    return f'<span class="formula" dir="ltr">{"".join(pieces)}</span>'
