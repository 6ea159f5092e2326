"""The work that a score or a mark is for, as digests that can be compared."""

from course.gradebook.entries import Entry
from course.model.digests import digest
from course.model.notebook import Cell, Notebook, Role
from course.records import Answer, Result, Work

UNREAD = "unread"


def answer_cells(notebook: Notebook, cell: Cell) -> list[Cell]:
    """The cell itself. For a test, the answers above it in its exercise, or the nearest one."""
    if cell.role is not Role.TEST:
        return [cell]
    above = notebook.cells[: notebook.cells.index(cell)]
    answers = [other for other in above if other.is_answer and other.is_code]
    return [other for other in answers if other.exercise == cell.exercise] or answers[-1:]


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


def work_in(result: Result) -> Work:
    """What was graded, and the automatic scores. A blank scores 0 unless there is a doubt."""
    unreadable = [note.notebook for note in result.noted("unreadable")]
    work = Work(
        submission_digest=result.submission_digest,
        tests_digest=result.tests_digest,
        unreadable=unreadable,
    )
    for name, read in result.notebooks.items():
        work.answers[name] = {
            cell: answer_digest(answer, found_elsewhere(result, name, cell))
            for cell, answer in read.answers.items()
        }
        doubts = [(n.cell, n.text, n.original) for n in result.noted("doubt") if n.notebook == name]
        doubted = {cell for cell, _, _ in doubts}
        blanks = [c for c, a in read.answers.items() if not a.attempted and c not in doubted]
        tested = {cell: verdict.score for cell, verdict in read.verdicts.items()}
        work.scores[name] = dict.fromkeys(blanks, 0.0) | tested
        if doubts:  # one that names no cell is about all the answers
            answers = work.answers[name]
            work.doubts[name] = digest((d, answers.get(d[0], answers)) for d in doubts)[:20]
    return work


def cell_digest(work: Work, notebook: Notebook, cell: Cell) -> str:
    """Stands for what a TA looks at to mark this cell. It starts with UNREAD if that is nothing."""
    if (answers := work.answers.get(notebook.name)) is None:
        return UNREAD + (work.submission_digest if notebook.name in work.unreadable else "")
    if cell.role is Role.TASK:  # it may ask for anything, in any file
        return work.submission_digest
    return " ".join(answers.get(shown.name, "") for shown in answer_cells(notebook, cell))


def automatic_score(work: Work, notebook: str, cell: str) -> float | None:
    """None where only a person can give the score."""
    return work.scores[notebook].get(cell) if notebook in work.scores else None


def scores_agree(work: Work, entry: Entry) -> bool:
    """False where the gradebook's automatic scores are from another run."""
    return all(mark.auto == automatic_score(work, *key) for key, mark in entry.marks.items())
