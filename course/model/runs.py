"""A run of the grader, reduced to what grades are worked out from."""

from course.model.digests import digest
from course.model.reads import Reads
from course.records import Answer, Note, NoteKind, Result


class Run(Reads):
    """The scores of some files under some tests. The answers themselves are in its `Result`."""

    submission_digest: str = ""
    tests_digest: str = ""
    answers: dict[str, dict[str, str]] = {}  # digests, by notebook that was read and grade_id
    scores: dict[str, dict[str, float]] = {}  # the automatic ones, likewise
    behaviours: dict[str, dict[str, str]] = {}  # the ids of those of wrong answers, likewise
    doubts: dict[str, str] = {}  # a digest of them, by notebook
    unreadable: list[str] = []  # notebooks
    notes: list[Note] = []
    verdicts: str = ""  # their digest
    result_bytes: int = 0

    def behaviour_in(self, key: tuple[str, str]) -> str | None:
        """Returns the id of what the answer did in a notebook's test, if that was wrong."""
        notebook, cell = key
        return self.behaviours.get(notebook, {}).get(cell)

    def noted(self, *kinds: NoteKind) -> list[Note]:
        """The notes of these kinds."""
        return [note for note in self.notes if note.kind in kinds]


def found_elsewhere(result: Result, notebook: str, cell: str) -> list[str]:
    """For an answer cell left blank, the student's other cells that may have been meant for it."""
    read = result.notebooks.get(notebook)
    if not read or cell not in read.answers or read.answers[cell].attempted:
        return []
    doubts = (n for n in result.noted("doubt") if (n.notebook, n.cell) == (notebook, cell))
    return [text for note in doubts for text in note.original]


def answer_digest(answer: Answer, elsewhere: list[str]) -> str:
    """Empty lines, and spaces at the end of a line, make no difference."""
    text = answer.source if answer.attempted else "\n".join(elsewhere)
    lines = [line.rstrip() for line in text.strip().splitlines() if line.strip()]
    return digest([lines, answer.attachments])[:20]


def run_of(result: Result, reads: Reads) -> Run:
    """The run that gave this result. A blank answer scores 0 unless there is a doubt about it."""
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
    for name, read in result.notebooks.items():
        doubts = [(n.cell, n.text, n.original) for n in result.noted("doubt") if n.notebook == name]
        doubted = {cell for cell, _, _ in doubts}
        answers = run.answers[name] = {}
        scores = run.scores[name] = {}
        for cell, answer in read.answers.items():
            answers[cell] = answer_digest(answer, found_elsewhere(result, name, cell))
            if not answer.attempted and cell not in doubted:
                scores[cell] = 0.0
        for cell, verdict in read.verdicts.items():
            scores[cell] = verdict.score
        if read.behaviours:
            run.behaviours[name] = {cell: one.id for cell, one in read.behaviours.items()}
        if doubts:  # one that names no cell is about all the answers
            run.doubts[name] = digest((d, answers.get(d[0], answers)) for d in doubts)[:20]
    return run
