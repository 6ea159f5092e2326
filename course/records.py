"""What grading leaves behind for the later stages, kept as `result.json` beside the notebooks."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

RESULT_FILE = "result.json"
RESULT_FORMAT = 1
NOT_ATTEMPTED = "Not attempted"
ADDED_CELLS = "(added cells)"
Point = tuple[float, float]


class CheckResult(BaseModel):
    """One line of a verdict."""

    title: str
    earned: float
    points: float
    skipped: bool = False
    skipped_because: str = ""


class MistakeFound(BaseModel):
    """What went wrong, what to try, and the section that teaches it."""

    name: str
    advice: str = ""
    reread: str = ""
    line: str = ""  # the student's own, where it failed
    evidence: str = ""  # preformatted


class Comparison(BaseModel):
    """The student's curve beside the right one."""

    title: str
    x_label: str
    y_label: str
    points: list[Point]
    theirs: list[Point]
    right: list[Point]


class Verdict(BaseModel):
    """The outcome of one test cell. A student may read all of it."""

    checks: list[CheckResult]
    mistake: MistakeFound | None = None
    comparison: Comparison | None = None
    remark: str = ""  # on something that cost no points

    @property
    def score(self) -> float:
        """The points that the checks earned together."""
        return round(sum(check.earned for check in self.checks), 6)


class Behaviour(BaseModel):
    """What a wrong answer did in one test. It can hold hidden inputs, so it is for staff alone."""

    id: str  # two answers with the same one did exactly the same
    cause: str  # a digest of all but the wrong results, which need only be near each other
    evidence: str = ""  # the smallest input that fails, or the line of an ordinary test
    every_input: list[str] = []  # a short line for each, with those that fail first
    hidden: str = ""  # the encoded `AnswerResults` for the grader's inputs
    public: str = ""  # those for the self-check's inputs
    has_text: bool = False  # in a wrong result, where a student could have written anything
    why_not_taught: str = ""  # if a self-check must not recognise it


class Output(BaseModel):
    """What a cell showed, in a run that no hidden test had touched. All of it is untrusted."""

    text: str = ""
    error: str = ""
    images: list[str] = []  # PNG, base64


class Answer(BaseModel):
    """An answer cell as it was graded."""

    source: str
    attempted: bool
    attachments: dict[str, dict[str, str]] = {}  # file name -> media type -> base64
    output: Output = Output()


class AddedCell(Answer):
    """A cell that the student added."""

    is_code: bool


NoteKind = Literal[
    "repair",  # the file was damaged and has been mended
    "doubt",  # mended, but a person should confirm it
    "limit",  # code hung, crashed or outgrew a limit
    "recheck",  # only in files from before version 0.3
    "missing",
    "unreadable",
    "fault",  # the grader's own
]


class Note(BaseModel):
    """Something staff should know about a submission."""

    kind: NoteKind
    text: str
    notebook: str = ""
    cell: str = ""  # grade_id
    original: list[str] = []  # the cells as handed in, for a repair or a doubt


class NotebookResult(BaseModel):
    """One notebook that could be read and graded."""

    file: str  # relative to the submission's folder
    answers: dict[str, Answer]  # by grade_id, as are the verdicts
    verdicts: dict[str, Verdict]
    # Those of the attempted answers that lost points. They are kept out of `result.json`.
    behaviours: dict[str, Behaviour] = Field(default={}, exclude=True)
    seconds: dict[str, float] = {}  # processor time, by cell name or ADDED_CELLS
    task_work: dict[str, list[AddedCell]] = {}  # by the task's grade_id


class Result(BaseModel):
    """One run of the grader on one submission."""

    format: int = RESULT_FORMAT
    submission_digest: str
    tests_digest: str
    notebooks: dict[str, NotebookResult] = {}  # only those that could be graded
    notes: list[Note] = []

    def noted(self, *kinds: NoteKind) -> list[Note]:
        """The notes of these kinds."""
        return [note for note in self.notes if note.kind in kinds]

    @classmethod
    def load(cls, folder: Path) -> "Result | None":
        """The result in a folder of `autograded/`; None if there is no whole one.

        Raises ValueError if it is of a later format.
        """
        try:
            result = cls.model_validate_json((folder / RESULT_FILE).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        if result.format > RESULT_FORMAT:
            raise ValueError(f"{folder} was graded by a newer version of `course`. Upgrade first.")
        return result
