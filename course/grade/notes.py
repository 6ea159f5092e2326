"""Which notes on a graded notebook reach the staff, and which need a person."""

from pathlib import Path

from course.judge.notebook import Judged
from course.model.notebook import Notebook, Role
from course.records import Note


def notes_of_run(judged: Judged, root: Path) -> list[Note]:
    """The run's own notes, then those on libraries that were lacking and tests that broke."""
    # Colab has libraries that the grader may lack. That is not the student's mistake.
    names = {module.partition(".")[0] for module in judged.missing_modules} - {"google"}
    absent = sorted(n for n in names if n.isidentifier() and not (root / n[:99]).exists())
    text = f"The code imports {', '.join(absent)}, which the grader does not have."
    faults = [
        Note(kind="fault", text=f"The test '{name}' broke: {why}", cell=name)
        for name, why in judged.broken.items()
    ]
    return [*judged.notes, *([Note(kind="doubt", text=text)] if absent else []), *faults]


def final_notes(
    notebook: Notebook, judged: Judged, notes: list[Note], suspicions: list[Note]
) -> list[Note]:
    """`notes`, and the `suspicions` about exercises that lost points, each once.

    A doubt about code that lost no points needs nobody's time, so it becomes a repair.
    """
    cells = {cell.name: cell for cell in notebook.cells}
    losing = {cells[n].exercise for n, v in judged.verdicts.items() if v.score < cells[n].points}
    tested = {cells[name].exercise for name in judged.verdicts}
    notes += [note for note in suspicions if cells[note.cell].exercise in losing]
    for note in notes:
        note.notebook = notebook.name
        cell = cells.get(note.cell)
        on_tested_code = cell and cell.role is Role.ANSWER and cell.exercise in tested
        moot = cell.exercise not in losing if cell and on_tested_code else not cell and not losing
        if note.kind == "doubt" and moot:
            note.kind = "repair"
    return list({note.model_dump_json(): note for note in notes}.values())
