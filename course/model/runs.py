"""Reduces the grader's `Result` to a `Run`, which holds only what grades are worked out from.

A run is one grading of one student's files. `course.store` keeps it, and `marks.py` combines it
with what staff have given. The digests that are made here are stored, so their parts must keep
their types and their order.
"""

from course.model.digests import digest
from course.model.reads import Reads
from course.records import Answer, Note, NotebookResult, NoteKind, Result

DIGEST_LENGTH = 20


class Run(Reads):
    """Holds the scores of some files under some tests. The answers themselves are in its `Result`.

    It inherits from `Reads` the files and libraries that grading read, which tell when it is out of
    date. A *doubt* is a note that asks a person to confirm how something was graded. A *behaviour*
    is what a wrong answer did in a test, and answers that did the same share its id.
    """

    submission_digest: str = ""
    tests_digest: str = ""
    # The next three are by notebook, and then by grade_id. They lack a notebook that was not read.
    answers: dict[str, dict[str, str]] = {}  # the digest of each answer, and not its text
    scores: dict[str, dict[str, float]] = {}  # the automatic ones
    behaviours: dict[str, dict[str, str]] = {}  # the id of each wrong answer's `Behaviour`
    doubts: dict[str, str] = {}  # one digest for each notebook that has any
    unreadable: list[str] = []  # the names of notebooks
    notes: list[Note] = []
    verdicts: str = ""  # one digest of all the tests' verdicts
    result_bytes: int = 0  # the size of the stored `Result`
    bytes_after: int = 0  # all that follows this record in its file; 0 from before version 0.4

    def behaviour_in(self, key: tuple[str, str]) -> str | None:
        """Returns the id of the answer's behaviour in a test, or None if it was not wrong.

        `key` has the names of the notebook and of the test's cell.
        """
        notebook, cell = key
        return self.behaviours.get(notebook, {}).get(cell)

    def noted(self, *kinds: NoteKind) -> list[Note]:
        """Returns the notes of these kinds."""
        return [note for note in self.notes if note.kind in kinds]


def found_elsewhere(result: Result, notebook: str, cell: str) -> list[str]:
    """Returns the texts of the student's other cells that may be meant for a blank answer cell."""
    if notebook not in result.notebooks:
        return []
    answer = result.notebooks[notebook].answers.get(cell)
    if answer is None or answer.attempted:
        return []
    texts = []
    for note in result.noted("doubt"):
        if note.notebook == notebook and note.cell == cell:
            texts.extend(note.original)
    return texts


def answer_digest(answer: Answer, elsewhere: list[str]) -> str:
    """Returns a digest of an answer, or for a blank one, of the texts found `elsewhere`.

    Empty lines, and spaces at the end of a line, make no difference.
    """
    text = answer.source if answer.attempted else "\n".join(elsewhere)
    lines = [line.rstrip() for line in text.strip().splitlines() if line.strip()]
    return digest([lines, answer.attachments])[:DIGEST_LENGTH]


def _automatic_scores(notebook: NotebookResult, doubts: list[Note]) -> dict[str, float]:
    """Returns the tests' scores, and a 0 for each blank answer that no doubt is about."""
    doubted_cells = {note.cell for note in doubts}
    scores = {}
    for cell, answer in notebook.answers.items():
        if not answer.attempted and cell not in doubted_cells:
            scores[cell] = 0.0
    for cell, verdict in notebook.verdicts.items():
        scores[cell] = verdict.score
    return scores


def _doubts_digest(doubts: list[Note], answer_digests: dict[str, str]) -> str:
    """Returns a digest that changes with the doubts, and with the answers that they are about."""
    parts = []
    for note in doubts:
        # A doubt that names no answer cell is about all the answers.
        subject = answer_digests.get(note.cell, answer_digests)
        content = (note.cell, note.text, note.original)
        parts.append((content, subject))
    return digest(parts)[:DIGEST_LENGTH]


def run_of(result: Result, reads: Reads) -> Run:
    """Returns the `Run` for a result, given what the code read while it was graded."""
    run = Run(
        submission_digest=result.submission_digest,
        tests_digest=result.tests_digest,
        files=reads.files,
        libraries=reads.libraries,
        not_found=reads.not_found,
        place=reads.place,
        unreadable=[note.notebook for note in result.noted("unreadable")],
        notes=[note.model_copy(update={"original": []}) for note in result.notes],
        verdicts=digest(notebook.verdicts for notebook in result.notebooks.values()),
    )
    for name, notebook in result.notebooks.items():
        answer_digests = {}
        for cell, answer in notebook.answers.items():
            answer_digests[cell] = answer_digest(answer, found_elsewhere(result, name, cell))
        run.answers[name] = answer_digests

        doubts = [note for note in result.noted("doubt") if note.notebook == name]
        run.scores[name] = _automatic_scores(notebook, doubts)
        if doubts:
            run.doubts[name] = _doubts_digest(doubts, answer_digests)
        if notebook.behaviours:
            behaviours = notebook.behaviours.items()
            run.behaviours[name] = {cell: behaviour.id for cell, behaviour in behaviours}
    return run
