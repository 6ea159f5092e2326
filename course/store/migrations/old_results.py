"""Makes runs out of what older graders left in a student's folder of `autograded/`.

A *run* says which work was graded, with a digest of each answer. The migration of a gradebook needs
one for each student, to know which answers the TAs' marks were given for.
"""

import json
from contextlib import suppress
from pathlib import Path

from course.format_numbers import RESULT_FORMAT, RUN_FORMAT
from course.model.assignment import Assignment
from course.model.attempts import files_digest
from course.model.digests import handed_in_digest
from course.model.files import files_in, write_atomically
from course.model.folder import TIMESTAMP_FILE
from course.model.reads import Reads
from course.model.runs import Run, answer_digest, run_of
from course.records import RESULT_FILE, Answer, Result
from course.store.formats import (
    DamagedFile,
    load_record,
    read_cells_graded_by_nbgrader,
    record_as_line,
)
from course.store.runs import RUNS_FOLDER, graded_digests, write_run

FIRST_RUN_FILE = f"{RUNS_FOLDER}/before-upgrade.json"
OTHER_WORK = "earlier files"  # stands for the digest of work that has been replaced since grading


def migrate_result(folder: Path, newer_digests: dict[str, str]) -> None:
    """Stores the folder's `result.json` as a run, unless that work has a run already.

    `newer_digests` maps an old digest of the tests to the later digest of the same tests.
    """
    try:
        result = load_record(folder / RESULT_FILE, Result, RESULT_FORMAT)
    except DamagedFile:  # then the work is graded again
        return
    if result is None or result.submission_digest in graded_digests(folder):
        return

    # A gradebook of version 0.1 does not say which work it scores, and may be restored at any time.
    # So the run that it goes with is kept for good.
    noted = json.loads((folder / RESULT_FILE).read_bytes()).get("work_before_upgrade")
    first_run = Run(**noted) if noted else run_of(result, Reads())
    write_atomically(folder / FIRST_RUN_FILE, record_as_line(first_run, RUN_FORMAT))

    result.tests_digest = newer_digests.get(result.tests_digest, result.tests_digest)
    result.notes = [note for note in result.notes if note.kind != "recheck"]
    notebooks = {path.name: path.read_text("utf-8") for path in folder.glob("*.ipynb")}
    write_run(folder, result, Reads(), notebooks)


def load_first_run(folder: Path) -> Run | None:
    """Returns the run that a gradebook of version 0.1 goes with, if `migrate_result` kept one."""
    return load_record(folder / FIRST_RUN_FILE, Run, RUN_FORMAT)


def run_by_nbgrader(assignment: Assignment, student: str) -> Run | None:
    """Returns a run with the answers in the notebooks that nbgrader's own grader left, if any."""
    submitted = assignment.course.submitted(student, assignment.name)
    autograded = assignment.course.autograded(student, assignment.name)
    if not submitted.is_dir() or (autograded / RESULT_FILE).exists():
        return None

    run = Run(submission_digest=_digest_of_graded_work(submitted, autograded))
    for notebook in assignment.notebooks:
        answers = _answer_digests_in(autograded / notebook.path.name)
        if answers:
            run.answers[notebook.name] = answers
    return run if run.answers else None


def _digest_of_graded_work(submitted: Path, autograded: Path) -> str:
    """Returns the digest of the submitted files, if their timestamp shows that they were graded."""
    digests = {name: handed_in_digest(path) for name, path in files_in(submitted).items()}
    submitted_stamp = digests.pop(TIMESTAMP_FILE, None)
    graded_stamp = None
    if (autograded / TIMESTAMP_FILE).exists():
        graded_stamp = handed_in_digest(autograded / TIMESTAMP_FILE)
    return files_digest(digests) if submitted_stamp == graded_stamp else OTHER_WORK


def _answer_digests_in(notebook: Path) -> dict[str, str]:
    """Returns the digest of each answer by its grade_id, up to the first cell that is malformed."""
    digests = {}
    with suppress(ValueError, KeyError, TypeError):
        for name, cell in read_cells_graded_by_nbgrader(notebook).items():
            if name and cell["metadata"]["nbgrader"].get("solution"):
                source = "".join(cell["source"])
                attachments = cell.get("attachments", {})
                answer = Answer(source=source, attempted=True, attachments=attachments)
                digests[name] = answer_digest(answer, [])
    return digests
