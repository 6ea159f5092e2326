"""What judging a notebook gives."""

from dataclasses import dataclass, field

from course.rebuild.notebook import Step
from course.records import Note, Output, Verdict


@dataclass
class Judged:
    """What came of running a notebook. Tests are known by their cells' names."""

    outputs: dict[Step, Output] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)  # what ended a test cell; for staff
    broken: dict[str, str] = field(default_factory=dict)  # test cells that gave no verdict
    notes: list[Note] = field(default_factory=list)
    missing_modules: set[str] = field(default_factory=set)
    seconds: dict[Step, float] = field(default_factory=dict)
