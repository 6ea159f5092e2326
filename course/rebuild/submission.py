"""A student's folder: which file is which notebook, and what is wrong with the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from course.model.assignment import Assignment
from course.model.files import files_in, valid_text
from course.model.folder import TIMESTAMP_FILE
from course.model.handed_in import (
    SubmittedCell,
    Unreadable,
    functions_found,
    original_of,
    plain,
    read_cells,
)
from course.model.notebook import Notebook
from course.rebuild.notebook import Rebuilt, rebuild
from course.records import Note, NoteKind
from course.release.handout import Handout

MOST_FILES = 200


@dataclass
class RebuiltSubmission:
    """What was found in a student's folder, and notes on what was not."""

    files: dict[str, Path] = field(default_factory=dict)  # by relative path
    notebooks: dict[str, tuple[str, Rebuilt]] = field(default_factory=dict)  # name -> file, cells
    notes: list[Note] = field(default_factory=list)

    def note(self, kind: NoteKind, handout: Handout, text: str) -> None:
        """Adds a note on the handout's notebook."""
        self.notes.append(Note(kind=kind, text=text, notebook=handout.notebook.name))

    def choose(self, handout: Handout, files: dict[str, list[SubmittedCell]]) -> None:
        """Of several copies, the one with most answers; a person confirms if they disagree."""
        proper_name = handout.notebook.path.name
        copies = {file: rebuild(handout, cells) for file, cells in files.items()}
        answers = {
            file: {(name, a.source) for name, a in rebuilt.answers.items() if a.attempted}
            for file, rebuilt in copies.items()
        }
        chosen = max(copies, key=lambda file: (len(answers[file]), file == proper_name))
        self.notebooks[handout.notebook.name] = chosen, copies[chosen]
        if rivals := [file for file in copies if answers[file] - answers[chosen]]:
            self.note("doubt", handout, f"{chosen} was graded, but {rivals[0]} has other answers.")
        elif chosen != proper_name:
            self.note("repair", handout, f"{chosen} was recognised as {proper_name}.")


def files_of(assignment: Assignment, student: str) -> dict[str, Path]:
    """The student's files by relative path. Raises Unreadable if their folder is unfit."""
    folder = assignment.course.submitted(student, assignment.name)
    if folder.is_symlink() or folder.parent.is_symlink():
        raise Unreadable("is a link")
    try:
        files = files_in(folder)
    except PermissionError:
        raise Unreadable("cannot be opened: permission denied") from None
    except RecursionError:
        raise Unreadable("is nested too deeply") from None
    if len(files) > MOST_FILES:
        raise Unreadable(f"holds more than {MOST_FILES} files")
    return {valid_text(name): path for name, path in files.items() if name != TIMESTAMP_FILE}


def is_guest(notebook: Notebook, host: Notebook, cells: Sequence[SubmittedCell]) -> bool:
    """Students paste one notebook into another, or answer in whichever they have open.

    Where the two notebooks have a function in common, its name proves nothing.
    """
    hosts_own = [SubmittedCell(cell.is_code, cell.source) for cell in host.cells]
    return bool(functions_found(notebook, cells)) and not functions_found(notebook, hosts_own)


def share_of(
    handout: Handout, held: Sequence[Handout], cells: list[SubmittedCell]
) -> list[SubmittedCell]:
    """Of a file that holds several notebooks, the cells that were not given in another one."""
    others = {plain(text) for h in held if h is not handout for text in h.texts.values()}
    others -= set(map(plain, handout.texts.values()))
    return [cell for cell in cells if plain(cell.source) not in others]


def read_submission(
    assignment: Assignment, handouts: Sequence[Handout], student: str
) -> RebuiltSubmission:
    """Rebuilds each notebook that the student handed in, whatever its file is called."""
    found: dict[str, dict[str, list[SubmittedCell]]] = {}
    refused: dict[str, str] = {}
    try:
        files = files_of(assignment, student)
    except Unreadable as cause:
        files, refused = {}, {"": f"The submission's folder {cause}."}
    limit_mb = assignment.course.grading.notebook_mb
    side_files = {*assignment.side_files, *assignment.edited_by_students}
    for file, path in files.items():
        if file in side_files:
            continue
        try:
            cells = read_cells(path, limit_mb)
            original = original_of(assignment, cells)
        except Unreadable as cause:
            refused[file] = f"{file} {cause}."
            continue
        held = [
            h
            for h in handouts
            if h.notebook.name == original.name or is_guest(h.notebook, original, cells)
        ]
        for handout in held:
            found.setdefault(handout.notebook.name, {})[file] = share_of(handout, held, cells)
    submission = RebuiltSubmission(files)
    for handout in handouts:
        name, proper_name = handout.notebook.name, handout.notebook.path.name
        if name in found:
            submission.choose(handout, found[name])
            if proper_name in refused:
                submission.note("doubt", handout, f"{refused[proper_name]} A copy was graded.")
        elif refused:
            causes = refused.get(proper_name) or " ".join(list(refused.values())[:5])
            submission.note("unreadable", handout, causes)
        else:
            submission.note("missing", handout, f"{proper_name} was not handed in.")
    return submission
