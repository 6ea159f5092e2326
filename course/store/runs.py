"""Reads and stores the grader's runs for one student, in `autograded/<student>/<assignment>/`.

Each run is one file in `.runs/`, named by the digest of the work that it graded. The visible
notebooks and `result.json` are only a *view*: a copy of the run of the work that counts.
"""

import json
import os
from pathlib import Path

from pydantic import TypeAdapter

from course.format_numbers import RESULT_FORMAT, RUN_FORMAT
from course.model.assignment import Assignment
from course.model.attempts import AttemptFile, WorkVersion
from course.model.digests import NEVER_READ
from course.model.files import write_atomically
from course.model.folder import TIMESTAMP_FILE
from course.model.reads import Reads
from course.model.runs import Run, run_of
from course.records import RESULT_FILE, Behaviour, Result
from course.store.attempts import StudentFolder
from course.store.folder_view import read_stamp, write_or_remove
from course.store.formats import DamagedFile, parse, record_as_line

RUNS_FOLDER = ".runs"
BEHAVIOURS = TypeAdapter(dict[str, dict[str, Behaviour]])  # by notebook and test

# A run's file has four lines of JSON. The first is the `Run`, which is all that a grade needs.
RESULT_LINE = 1  # the `Result`, with the answers and verdicts
NOTEBOOKS_LINE = 2  # the text of each graded notebook, by file name
BEHAVIOURS_LINE = 3  # what the wrong answers did; runs from before version 0.4 lack it
END_OF_FILE = b"}\n"


def write_run(folder: Path, result: Result, reads: Reads, notebooks: dict[str, str]) -> None:
    """Stores a run in a student's folder of `autograded/`.

    `reads` lists the files and libraries that grading read, and `notebooks` has the graded texts.
    """
    result_line = result.model_dump_json()
    run = run_of(result, reads)
    run.result_bytes = len(result_line.encode())
    behaviours = {name: notebook.behaviours for name, notebook in result.notebooks.items()}
    lines = [result_line, json.dumps(notebooks), BEHAVIOURS.dump_json(behaviours).decode()]
    rest = "\n".join(lines) + "\n"
    run.bytes_after = len(rest.encode())
    path = folder / RUNS_FOLDER / f"{run.submission_digest}.jsonl"
    write_atomically(path, f"{record_as_line(run, RUN_FORMAT)}\n{rest}")


def read_run(path: str) -> Run:
    """Reads the first line of a run's file. Raises DamagedFile, also if the rest is cut off."""
    with open(path, "rb") as file:  # noqa: PTH123
        run = parse(path, file.readline(), Run, RUN_FORMAT)
        bytes_after = os.fstat(file.fileno()).st_size - file.tell()
        file.seek(-len(END_OF_FILE), os.SEEK_END)
        if bytes_after < max(run.bytes_after, run.result_bytes) or file.read() != END_OF_FILE:
            raise DamagedFile
    return run


def graded_digests(folder: Path | str) -> list[str]:
    """Returns the digests of the work that has a run in this student's folder of `autograded/`."""
    try:
        names = os.listdir(f"{folder}/{RUNS_FOLDER}")  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [name.removesuffix(".jsonl") for name in names if name.endswith(".jsonl")]


def find_students_copy(version: WorkVersion, name: str) -> AttemptFile | None:
    """Returns the file that has this name in the student's work, in whichever folder."""
    for path, file in version.files.items():
        if path == name or path.endswith(f"/{name}"):
            return file
    return None


class RunsFolder:
    """Holds the latest run of each version of one student's work. Making one writes nothing."""

    def __init__(self, assignment: Assignment, student: str) -> None:
        self.assignment = assignment
        # The path is text, because making a Path for every student of a class is slow.
        self.folder = f"{assignment.course.root}/autograded/{student}/{assignment.name}"
        self.runs: dict[str, Run] = {}  # by the digest of the work
        self.damage = ""  # a sentence that names a run which cannot be read
        for work_digest in graded_digests(self.folder):
            path = self._run_path(work_digest)
            try:
                self.runs[work_digest] = read_run(path)
            except DamagedFile:
                self.damage = f"{path} is cut off or damaged: run `course grade`."

    def _run_path(self, work_digest: str) -> str:
        return f"{self.folder}/{RUNS_FOLDER}/{work_digest}.jsonl"

    def _read_lines(self, run: Run) -> list[bytes]:
        return Path(self._run_path(run.submission_digest)).read_bytes().split(b"\n")

    def read_result(self, run: Run) -> Result:
        """Reads the run's answers, its verdicts and the behaviours of its wrong answers."""
        path = self._run_path(run.submission_digest)
        lines = self._read_lines(run)
        result = parse(path, lines[RESULT_LINE], Result, RESULT_FORMAT)
        if run.behaviours:
            for name, behaviours in BEHAVIOURS.validate_json(lines[BEHAVIOURS_LINE]).items():
                result.notebooks[name].behaviours = behaviours
        return result

    def forget(self, run: Run) -> None:
        """Deletes a run, so that its work is graded again if it can count."""
        Path(self._run_path(run.submission_digest)).unlink(missing_ok=True)

    def is_in_view(self, run: Run) -> bool:
        """Says whether the visible files are this run's, by the time and size of `result.json`."""
        try:
            run_file = os.stat(self._run_path(run.submission_digest))  # noqa: PTH116
            result_file = os.stat(f"{self.folder}/{RESULT_FILE}")  # noqa: PTH116
        except FileNotFoundError:
            return False
        has_same_time = result_file.st_mtime_ns == run_file.st_mtime_ns
        return has_same_time and result_file.st_size == run.result_bytes

    def write_view(self, run: Run, version: WorkVersion, submitted: StudentFolder) -> None:
        """Writes the run's notebooks, the files that they ran with, and last `result.json`."""
        # The formgrader calls a submission graded when the two folders' timestamps agree.
        if read_stamp(self.folder) != submitted.view.stamp:
            write_or_remove(Path(self.folder, TIMESTAMP_FILE), submitted.view.stamp)
        if self.is_in_view(run):
            return

        folder = Path(self.folder)
        lines = self._read_lines(run)
        for name, text in json.loads(lines[NOTEBOOKS_LINE]).items():
            write_atomically(folder / name, text)
        self._write_side_files(version, submitted)
        write_atomically(folder / RESULT_FILE, lines[RESULT_LINE])
        # Giving it the time of the run's file marks the view as whole, and as this run's.
        run_file = Path(self._run_path(run.submission_digest)).stat()
        os.utime(folder / RESULT_FILE, ns=(run_file.st_atime_ns, run_file.st_mtime_ns))

    def _write_side_files(self, version: WorkVersion, submitted: StudentFolder) -> None:
        """Writes the assignment's data and modules, with the student's copy of any they edit."""
        folder = Path(self.folder)
        edited_by_students = self.assignment.edited_by_students
        for name, path in self.assignment.side_files.items():
            if name not in edited_by_students:  # our copies of those hold the model answers
                write_atomically(folder / name, path.read_bytes())
        for name in edited_by_students:
            (folder / name).unlink(missing_ok=True)
            copy = find_students_copy(version, name)
            if copy and submitted.is_writable and not copy.content.digest.startswith(NEVER_READ):
                path = submitted.attempt_path(copy.attempt) / copy.name
                write_atomically(folder / name, path.read_bytes())
