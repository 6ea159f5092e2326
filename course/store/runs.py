"""A student's folder in `autograded/`. The runs in `.runs/` are facts; the rest is a view."""

import json
import os
from pathlib import Path

from course.model.assignment import Assignment
from course.model.attempts import WorkVersion
from course.model.digests import NEVER_READ
from course.model.files import write_atomically
from course.model.folder import TIMESTAMP_FILE
from course.model.runs import Run
from course.records import RESULT_FILE, RESULT_FORMAT, Result
from course.store import formats
from course.store.attempts import ATTEMPTS_FOLDER, StudentFolder, read_stamp, write_or_remove
from course.store.formats import RUN_FORMAT, RUNS_FOLDER, Damaged


class RunsFolder:
    """The latest run of each version of one student's work. Making one writes nothing."""

    def __init__(self, assignment: Assignment, student: str) -> None:
        self.assignment = assignment
        self.place = f"{assignment.course.root}/autograded/{student}/{assignment.name}"
        self.runs: dict[str, Run] = {}  # by the digest of the files
        self.damage = ""  # names a run that cannot be read, and so has to be made again
        for files in formats.graded_before(self.place):
            path = self._path(files)
            try:
                with open(path, "rb") as file:  # noqa: PTH123
                    run = formats.parse(path, file.readline(), Run, RUN_FORMAT)
                    file.seek(-2, os.SEEK_END)
                    is_whole = os.fstat(file.fileno()).st_size > run.result_bytes
                    if not (is_whole and file.read() == b"}\n"):
                        raise Damaged
                self.runs[files] = run
            except Damaged:
                self.damage = f"{path} is cut off or damaged: run `course grade`."

    def _path(self, files: str) -> str:
        return f"{self.place}/{RUNS_FOLDER}/{files}.jsonl"

    def _lines(self, run: Run) -> list[bytes]:
        return Path(self._path(run.submission_digest)).read_bytes().split(b"\n")

    def result_of(self, run: Run) -> Result:
        """The run in full."""
        path = self._path(run.submission_digest)
        lines = self._lines(run)
        result = formats.parse(path, lines[1], Result, RESULT_FORMAT)
        if run.behaviours:
            for name, behaviours in formats.BEHAVIOURS.validate_json(lines[3]).items():
                result.notebooks[name].behaviours = behaviours
        return result

    def forget(self, run: Run) -> None:
        """Deletes a run, so that its work is graded again if it can count."""
        Path(self._path(run.submission_digest)).unlink(missing_ok=True)

    def is_shown(self, run: Run) -> bool:
        """Whether the view is of this run. `result.json` is given the time of the run's file."""
        try:
            kept = os.stat(self._path(run.submission_digest))  # noqa: PTH116
            shown = os.stat(f"{self.place}/{RESULT_FILE}")  # noqa: PTH116
        except FileNotFoundError:
            return False
        return (shown.st_mtime_ns, shown.st_size) == (kept.st_mtime_ns, run.result_bytes)

    def show(self, run: Run, version: WorkVersion, submitted: StudentFolder) -> None:
        """Writes the view: the notebooks, the files that they ran with, and last `result.json`."""
        # The formgrader calls a submission graded when the two folders' timestamps agree.
        if read_stamp(self.place) != submitted.view.stamp:
            write_or_remove(Path(self.place, TIMESTAMP_FILE), submitted.view.stamp)
        if self.is_shown(run):
            return
        folder = Path(self.place)
        _, result, notebooks, *_ = self._lines(run)
        for name, text in json.loads(notebooks).items():
            write_atomically(folder / name, text)
        for name, path in self.assignment.side_files.items():
            if name not in self.assignment.edited_by_students:
                write_atomically(folder / name, path.read_bytes())
        for name in self.assignment.edited_by_students:  # ours hold the model answers
            (folder / name).unlink(missing_ok=True)
            own = next((f for n, f in version.files.items() if f"/{n}".endswith(f"/{name}")), None)
            if own and submitted.is_ours and not own.content.digest.startswith(NEVER_READ):
                path = submitted.path / ATTEMPTS_FOLDER / own.attempt / own.name
                write_atomically(folder / name, path.read_bytes())
        write_atomically(folder / RESULT_FILE, result)
        kept = Path(self._path(run.submission_digest)).stat()
        os.utime(folder / RESULT_FILE, ns=(kept.st_atime_ns, kept.st_mtime_ns))
