"""Holds what a student is told about a wrong answer.

The messages here are those that both the self-check and the grader may give.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from course.exercises.wording import listed_as_code

NOT_ATTEMPTED = "Not attempted"
NOT_DEFINED = "Not defined"
NOT_A_FUNCTION = "Not a function"
SYNTAX_ERROR = "Syntax error"
PLACEHOLDER_LEFT = "Placeholder still there"
NEEDS_UNFINISHED = "Needs an unfinished function"
TOO_LONG = "Takes too long"
CRASHES = "Crashes Python"
UNRECOGNISED = "Not right yet"
UNDECIDED = "May be right"
MOST_MISTAKES = 3


@dataclass(frozen=True)
class Finding:
    """Tells a student of a mistake. One with an empty `name` is only a remark on what was seen."""

    name: str  # the headline
    advice: str  # prose, in which backticks mark code and blank lines separate paragraphs
    reread: str = ""  # the heading of the notebook's section on this
    line: str = ""  # quotes the student's code
    evidence: str = ""  # preformatted text, such as an input and its result


def merge_findings(findings: Iterable[Finding | None]) -> Finding | None:
    """Returns the first few of these findings as one. Of two with one name, the first is kept."""
    by_name: dict[str, Finding] = {}
    for finding in findings:
        if finding is not None:
            by_name.setdefault(finding.name or finding.advice, finding)
    kept = list(by_name.values())[:MOST_MISTAKES]
    if not kept:
        return None
    names = [finding.name for finding in kept if finding.name]
    paragraphs = [finding.advice for finding in kept if finding.advice]
    sections = [finding.reread for finding in kept if finding.reread]
    lines = [finding.line for finding in kept if finding.line]
    return Finding(
        name="; ".join(names),
        advice="\n\n".join(dict.fromkeys(paragraphs)),
        reread=sections[0] if sections else "",
        line="\n".join(dict.fromkeys(lines)),
    )


def out_of_time(name: str, seconds: float) -> Finding:
    """Returns the finding for an answer that the grader stopped."""
    advice = f"`{name}` was stopped, because all its checks together have {seconds:g} seconds."
    return Finding(TOO_LONG, advice)


def crash(name: str) -> Finding:
    """Returns the finding for an answer that ended Python or used up its memory."""
    return Finding(CRASHES, f"`{name}` ended Python or used up its memory.")


def builds_on(name: str, earlier: str, key: str) -> Finding:
    """Returns the finding for an answer that uses the wrong answer to the exercise `key`."""
    advice = f"`{name}` uses `{earlier}`, which is not right yet. Go back to Exercise {key} first."
    return Finding(f"Waits for Exercise {key}", advice)


def sentence_on_altering(name: str, arguments: list[str]) -> str:
    """Returns a sentence that says that the answer changes these arguments."""
    altered = listed_as_code(arguments)
    return f"`{name}` alters {altered}, so the caller's data is different afterwards."


def remark_on_altering(name: str, arguments: list[str]) -> str:
    """Returns a remark on changed arguments that cost no points. It is empty if there are none."""
    if not arguments:
        return ""
    return f"{sentence_on_altering(name, arguments)} That costs no points here."


def doubt_for_student(doubt: str) -> str:
    """Returns what a student is told of a result that a person has to judge."""
    return f"The result {doubt}. If you hand it in like this, a person decides on the points."
