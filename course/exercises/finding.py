"""What a student is told about a wrong answer."""

from collections.abc import Iterable
from dataclasses import dataclass

from course.exercises.wording import listed

NOT_ATTEMPTED = "Not attempted"
TOO_LONG = "Takes too long"
CRASHES = "Crashes Python"
UNRECOGNISED = "Not right yet"
UNDECIDED = "May be right"
MOST_MISTAKES = 3


@dataclass(frozen=True)
class Finding:
    """A mistake, or with no `name` a remark. `advice` is prose, in which backticks mark code and
    blank lines part paragraphs. `line` quotes the student's code; `evidence` is preformatted."""

    name: str
    advice: str
    reread: str = ""
    line: str = ""
    evidence: str = ""


def together(found: Iterable[Finding | None]) -> Finding | None:
    """The first few of these findings as one. Of two with the same name, the first speaks."""
    by_name: dict[str, Finding] = {}
    for finding in filter(None, found):
        by_name.setdefault(finding.name or finding.advice, finding)
    kept = list(by_name.values())[:MOST_MISTAKES]
    if not kept:
        return None
    return Finding(
        "; ".join(finding.name for finding in kept if finding.name),
        "\n\n".join(dict.fromkeys(finding.advice for finding in kept if finding.advice)),
        next((finding.reread for finding in kept if finding.reread), ""),
        "\n".join(dict.fromkeys(finding.line for finding in kept if finding.line)),
    )


def out_of_time(name: str, seconds: float) -> Finding:
    """For an answer that the grader stopped."""
    advice = f"`{name}` was stopped, because all its checks together have {seconds:g} seconds."
    return Finding(TOO_LONG, advice)


def crash(name: str) -> Finding:
    """For an answer that took Python with it."""
    return Finding(CRASHES, f"`{name}` ended Python or used up its memory.")


def builds_on(name: str, earlier: str, key: str) -> Finding:
    """For an answer that cannot be judged, because it uses one that is not right."""
    advice = f"`{name}` uses `{earlier}`, which is not right yet. Go back to Exercise {key} first."
    return Finding(f"Waits for Exercise {key}", advice)


def alters(name: str, arguments: list[str]) -> str:
    """Says that an answer changes these arguments."""
    names = listed([f"`{argument}`" for argument in arguments])
    return f"`{name}` alters {names}, so the caller's data is different afterwards."


def remark_on_altering(name: str, arguments: list[str]) -> str:
    """Says the same where it costs no points, and nothing if no argument is changed."""
    return f"{alters(name, arguments)} That costs no points here." if arguments else ""


def doubt_for_student(doubt: str) -> str:
    """Says what follows from a `Doubt`."""
    return f"The result {doubt}. If you hand it in like this, a person decides on the points."
