"""Decides which notes on a graded notebook reach the staff, and which of them need a person.

A *doubt* is a note that holds a grade back until a person confirms it. A *repair* only informs.
"""

from pathlib import Path

from course.judge.notebook import Judged
from course.model.notebook import Cell, Notebook, Role
from course.records import Note

LONGEST_FILE_NAME = 99


def lacking_libraries(judged: Judged, root: Path) -> list[str]:
    """Returns the libraries that the code failed to import, less Colab's and the course's own."""
    packages = {module.partition(".")[0] for module in judged.missing_modules}
    libraries = []
    for package in sorted(packages - {"google"}):
        if package.isidentifier() and not (root / package[:LONGEST_FILE_NAME]).exists():
            libraries.append(package)
    return libraries


def notes_of_run(judged: Judged, root: Path) -> list[Note]:
    """Returns the run's own notes, then those on lacking libraries and on tests that broke."""
    notes = list(judged.notes)
    # Colab has libraries that the grader may lack. That is not the student's mistake.
    if libraries := lacking_libraries(judged, root):
        text = f"The code imports {', '.join(libraries)}, which the grader does not have."
        notes.append(Note(kind="doubt", text=text))
    for name, cause in judged.broken.items():
        notes.append(Note(kind="fault", text=f"The test '{name}' broke: {cause}", cell=name))
    return notes


def cost_no_points(cell: Cell | None, tested: set[str], lost_points: set[str]) -> bool:
    """Says whether the tests show that a doubt about this cell has cost the student nothing.

    A doubt without a cell is about the whole notebook. The two sets hold names of exercises.
    """
    if cell is None:
        return not lost_points
    if cell.role is Role.ANSWER and cell.exercise in tested:
        return cell.exercise not in lost_points
    return False


def final_notes(
    notebook: Notebook, judged: Judged, notes: list[Note], doubts_if_points_lost: list[Note]
) -> list[Note]:
    """Returns the `notes`, and the `doubts_if_points_lost` whose exercises did, each once.

    A doubt about code that lost no points needs nobody's time, so it becomes a repair.
    """
    cells = {cell.name: cell for cell in notebook.cells}
    tested = set()
    lost_points = set()
    for name, verdict in judged.verdicts.items():
        tested.add(cells[name].exercise)
        if verdict.falls_short_of(cells[name].points):
            lost_points.add(cells[name].exercise)
    relevant = [note for note in doubts_if_points_lost if cells[note.cell].exercise in lost_points]
    distinct = {}
    for note in [*notes, *relevant]:
        note.notebook = notebook.name
        if note.kind == "doubt" and cost_no_points(cells.get(note.cell), tested, lost_points):
            note.kind = "repair"
        distinct[note.model_dump_json()] = note
    return list(distinct.values())
