"""Defines `Result` and its parts, which hold all that came of grading one submission.

The grader fills these in, and feedback, review and export read them. A result is stored as
`result.json` next to the graded notebooks, so the names of the fields must not change.
"""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from course.format_numbers import RESULT_FORMAT

RESULT_FILE = "result.json"
NOT_ATTEMPTED = "Not attempted"
UNRECOGNISED = "Not right yet"
ADDED_CELLS = "(added cells)"  # stands for all the cells that a student added, as one cell's name
Point = tuple[float, float]  # x and y


class CheckResult(BaseModel):
    """Holds the points that an answer earned in one check of a test cell."""

    title: str
    earned: float
    points: float
    skipped: bool = False
    skipped_because: str = ""
    halved_because: str = ""


class MistakeFound(BaseModel):
    """Tells a student what went wrong, what to try, and which section teaches it."""

    name: str
    advice: str = ""
    reread: str = ""  # the section of the lesson
    line: str = ""  # the line of the student's code that failed
    evidence: str = ""  # what was seen, as preformatted text


class Comparison(BaseModel):
    """Holds a chart that shows the student's curve together with the right one."""

    title: str
    x_label: str
    y_label: str
    points: list[Point]  # the data, drawn as dots
    theirs: list[Point]  # the student's curve
    right: list[Point]  # the model answer's curve


class Verdict(BaseModel):
    """Holds the outcome of one test cell. A student may read all of it."""

    checks: list[CheckResult]
    mistake: MistakeFound | None = None
    comparison: Comparison | None = None
    remark: str = ""  # on something that cost no points

    @property
    def score(self) -> float:
        """Returns the points that the checks earned together."""
        return round(sum(check.earned for check in self.checks), 6)

    def falls_short_of(self, points: float) -> bool:
        """Says whether the score is less than these points, once both are rounded alike."""
        return self.score < round(points, 6)


class Behaviour(BaseModel):
    """Describes what a wrong answer did in one test, so that like answers can be grouped.

    It can hold the test's hidden inputs, so only staff may see it.
    """

    id: str  # two answers with the same id did exactly the same
    # This is a digest of what must be equal for two answers to be grouped. It leaves out their
    # wrong results, which need only be near each other.
    cause: str
    evidence: str = ""  # the smallest input that fails, or the line of an ordinary test
    every_input: list[str] = []  # a line for each input, those that fail first
    secret_inputs: list[str] = []  # the grader's arguments that the self-check lacks, as text
    hidden: str = ""  # the encoded `AnswerResults` for the grader's inputs
    public: str = ""  # the encoded `AnswerResults` for the self-check's inputs
    has_text: bool = False  # a wrong result holds text, which may be the student's own words
    why_not_taught: str = ""  # why no later self-check may learn to recognise it, if none may


class Output(BaseModel):
    """Holds what a cell showed in a run without hidden tests. None of it can be trusted."""

    text: str = ""
    error: str = ""
    images: list[str] = []  # PNG, base64


class Answer(BaseModel):
    """Holds an answer cell as it was graded."""

    source: str
    attempted: bool
    attachments: dict[str, dict[str, str]] = {}  # file name -> media type -> base64
    output: Output = Output()


class AddedCell(Answer):
    """Holds a cell that the student added to the notebook."""

    is_code: bool


NoteKind = Literal[
    "repair",  # the file was damaged and has been mended
    "doubt",  # mended, but a person should confirm it
    "limit",  # code hung, crashed or outgrew a limit
    "recheck",  # only in files from before version 0.3
    "missing",  # a notebook was not handed in
    "unreadable",  # a file cannot be read as a notebook
    "fault",  # the grader itself failed
]


class Note(BaseModel):
    """Tells staff something that they should know about a submission."""

    kind: NoteKind
    text: str
    notebook: str = ""
    cell: str = ""  # grade_id
    original: list[str] = []  # the cells as handed in, for a repair or a doubt


class NotebookResult(BaseModel):
    """Holds the answers and verdicts of one notebook that could be read and graded."""

    file: str  # relative to the submission's folder
    answers: dict[str, Answer]  # by grade_id, as are the verdicts
    verdicts: dict[str, Verdict]
    # Only attempted answers that lost points have a behaviour. It is kept out of `result.json`.
    behaviours: dict[str, Behaviour] = Field(default={}, exclude=True)
    seconds: dict[str, float] = {}  # processor time, by cell name or ADDED_CELLS
    task_work: dict[str, list[AddedCell]] = {}  # by the task's grade_id


class Result(BaseModel):
    """Holds all that came of one run of the grader on one submission."""

    format: int = RESULT_FORMAT
    submission_digest: str  # identifies the files that were graded
    tests_digest: str  # identifies the tests that they were graded with
    notebooks: dict[str, NotebookResult] = {}  # only those that could be graded
    notes: list[Note] = []

    def noted(self, *kinds: NoteKind) -> list[Note]:
        """Returns the notes of these kinds."""
        return [note for note in self.notes if note.kind in kinds]

    @classmethod
    def load(cls, folder: Path) -> "Result | None":
        """Reads the result in a student's folder of `autograded/`.

        Returns None if it is missing or damaged. Raises ValueError if it is of a later format.
        """
        try:
            result = cls.model_validate_json((folder / RESULT_FILE).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        if result.format > RESULT_FORMAT:
            raise ValueError(f"{folder} was graded by a newer version of `course`. Upgrade first.")
        return result
