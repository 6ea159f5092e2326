"""What a student is told about a wrong answer."""

from dataclasses import dataclass, replace

NOT_ATTEMPTED = "Not attempted"  # as in `course.records`, which does not travel to students
TOO_LONG = "Takes too long"
CRASHES = "Crashes Python"
UNRECOGNISED = "Not right yet"


@dataclass(frozen=True)
class Finding:
    """A named mistake. `advice` is prose, in which backticks mark code and blank lines part
    paragraphs. `line` quotes the student's code, and `evidence` is preformatted."""

    name: str
    advice: str
    reread: str = ""
    line: str = ""
    evidence: str = ""

    def also(self, other: "Finding | None", again: bool = False) -> "Finding":
        """This mistake and another. One of the same name is left out, unless `again` is set."""
        names = self.name.split("; ")
        if other is None or (other.name in names and not again):
            return self
        return replace(
            self,
            name="; ".join(dict.fromkeys([*names, *other.name.split("; ")])),
            advice=f"{self.advice}\n\n{other.advice}",
            reread=self.reread or other.reread,
            line=self.line or other.line,
            evidence=self.evidence or other.evidence,
        )


def out_of_time(function: str, seconds: float) -> Finding:
    """For a function that was stopped."""
    return Finding(
        TOO_LONG,
        f"`{function}` was stopped, because all its checks together have {seconds:g} seconds. Look "
        "for a loop whose condition never becomes false, or one with far too many rounds.",
    )


def crash(function: str) -> Finding:
    """For a function that took Python with it."""
    return Finding(
        CRASHES,
        f"`{function}` ended Python or used up its memory. Look for `exit()`, or for an array or "
        "list that is far too large.",
    )
