"""Holds what a worker hands back. The main process reads it without importing the whole grader."""

from dataclasses import dataclass, field

from course.model.recorder import Observed
from course.records import Note, NotebookResult


@dataclass(frozen=True)
class Graded:
    """Holds all that grading one submission gave."""

    notebooks: dict[str, NotebookResult] = field(default_factory=dict)  # by the notebook's name
    notes: list[Note] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # the texts for `autograded/`, by file name
    observed: Observed = field(default_factory=Observed)  # what was read on the way
