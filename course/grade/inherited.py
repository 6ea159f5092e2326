"""Marks that reach a submission from elsewhere: another folder name, or nbgrader's own grader."""

import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from course.gradebook.database import Database, transaction
from course.gradebook.history import move_entry, write_work
from course.model.assignment import Assignment
from course.model.folder import TIMESTAMP_FILE
from course.model.gradings import Gradings
from course.model.notebook import Json
from course.model.work import answer_digest
from course.records import Answer, Work


def follow_renames(db: Database, gradings: Gradings) -> dict[str, str]:
    """Moves each entry whose files are now in another student's folder. Gives new id by old id."""
    unmarked = defaultdict(list)
    gone = {s: e for s, e in gradings.entries.items() if s not in gradings.submitted and e.digests}
    worked = {s: entry for s, entry in gradings.entries.items() if not entry.is_for_nothing}
    for student, files in gradings.submitted.items() if gone else ():
        if not (student in worked and worked[student].is_marked):
            unmarked[files].append(student)
    renamed = {}
    for old, entry in sorted(gone.items(), key=lambda pair: not pair[1].is_marked):
        heirs = unmarked[entry.digests[0]] if entry.digests else []
        # Classmates can have the very same files. The renamed folder is the one that is new.
        new = [student for student in heirs if student not in worked]
        if new or (len(heirs) == 1 and entry.is_marked):
            heirs.remove(heir := (new or heirs)[0])
            with transaction(db):
                move_entry(db, entry, heir, replacing=gradings.entries.get(heir))
            renamed[old] = heir
    return renamed


def their_cells(path: Path) -> dict[str, Json]:
    """The cells of nbgrader's autograded notebook by grade_id; none if it cannot be read."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return {raw["metadata"].get("nbgrader", {}).get("grade_id"): raw for raw in cells}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def work_nbgrader_graded(assignment: Assignment, student: str, files: str) -> Work:
    """From the notebooks that nbgrader's own grader left in `autograded/`, which TAs marked."""
    course = assignment.course
    folders = [place(student, assignment.name) for place in (course.autograded, course.submitted)]
    stamps = {p.read_bytes() if (p := f / TIMESTAMP_FILE).is_file() else b"" for f in folders}
    work = Work(submission_digest=files if len(stamps) == 1 else "earlier files")
    for notebook in assignment.notebooks:
        if not (cells := their_cells(folders[0] / notebook.path.name)):
            continue
        with suppress(ValueError, KeyError, TypeError):
            answers = {}
            for name, cell in cells.items():
                if name and cell["metadata"]["nbgrader"].get("solution"):
                    source, pictures = "".join(cell["source"]), cell.get("attachments", {})
                    answer = Answer(source=source, attempted=True, attachments=pictures)
                    answers[name] = answer_digest(answer, [])
            work.answers[notebook.name] = answers
    return work


def record_nbgraders_work(db: Database, assignment: Assignment, gradings: Gradings) -> None:
    """For marks given before `course` first graded here, notes which answers they were for."""
    for student, files in gradings.submitted.items():
        entry = gradings.entries.get(student)
        if entry and not entry.digests and student not in gradings.outlines:
            work = work_nbgrader_graded(assignment, student, files)
            if work.answers:
                with transaction(db):
                    write_work(db, entry, work)
