"""What a worker hands back. The main process reads it without importing the whole grader."""

from dataclasses import dataclass, field
from typing import NamedTuple

from course.model.recorder import Observed
from course.records import Note, NotebookResult


class Findings(NamedTuple):
    """Sentences for the author. A fault stops the command, and a warning does not."""

    faults: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Graded:
    """All that grading one submission gave."""

    notebooks: dict[str, NotebookResult]
    notes: list[Note]
    files: dict[str, str]  # for `autograded/`
    observed: Observed = field(default_factory=Observed)
