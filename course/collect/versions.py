"""What a student's work consisted of after each of their attempts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from course.collect.unpack import free_name, free_path
from course.model.assignment import Assignment
from course.model.digests import digest, file_digest
from course.model.files import files_in
from course.model.folder import EXCHANGE_SECRET, TIMESTAMP_FILE
from course.submissions.cells import Unreadable, read_cells
from course.submissions.identify import original_of
from course.submissions.receipt import Receipt, Version
from course.submissions.times import attempt_stamp

OTHERS_IN_VIEW = 100  # the grader refuses a folder of very many files
# These are for people to read, unless the code names them. Any other file could change a score.
DOCUMENTS = {".pdf", ".html", ".htm", ".doc", ".docx", ".odt", ".md", ".png", ".jpg", ".jpeg"}
DOCUMENTS |= {".txt", ".rtf", ".tex", ".pptx", ".gif", ".svg", ".heic", ".mp4"}
DOCUMENTS |= {".ipynb", ".zip"}  # one that is none of the notebooks, or could not be opened


@dataclass(frozen=True)
class Snapshot:
    """The files that make up the work after one attempt."""

    attempt: Path
    notebooks: dict[str, list[Path]] = field(default_factory=dict)
    support: dict[str, Path] = field(default_factory=dict)  # modules and data, by name
    documents: dict[str, Path] = field(default_factory=dict)
    work: str = ""  # a digest of all but the documents

    @property
    def others(self) -> dict[str, Path]:
        """The files that are none of the assignment's notebooks."""
        return self.support | self.documents

    def view(self) -> dict[str, Path]:
        """The files by the names that they get in the student's folder."""
        # Two copies keep their names, for the grader to choose between. So does work from
        # nbgrader's exchange, which finds a student's feedback by those names.
        view = {
            f"{name}.ipynb": paths[0]
            for name, paths in self.notebooks.items()
            if len(paths) == 1 and EXCHANGE_SECRET not in self.documents
        }
        for path in [path for paths in self.notebooks.values() for path in paths]:
            if path not in view.values():
                view[free_name(path.name, view)] = path
        others = sorted(self.others.items(), key=lambda file: file[0] != EXCHANGE_SECRET)
        for name, path in others[:OTHERS_IN_VIEW]:
            view[free_path(name, view)] = path
        return view


class AttemptReader:
    """Reads an assignment's attempts, each file once."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.limit_mb = assignment, assignment.course.grading.notebook_mb
        self._files: dict[Path, tuple[str | None, str]] = {}
        self._code: dict[Path, str] = {}

    def _read(self, path: Path) -> tuple[str | None, str]:
        """Which notebook it is, and a digest that saving or running it again does not change."""
        if path not in self._files:
            try:
                cells = read_cells(path, self.limit_mb)
                written = (
                    (cell.is_code, [*map(str.rstrip, text.split("\n"))], cell.attachments)
                    for cell in cells
                    if (text := cell.source.rstrip())
                )
                self._code[path] = "\n".join(cell.source for cell in cells if cell.is_code)
                self._files[path] = original_of(self.assignment, cells).name, digest(written)
            except Unreadable:
                self._files[path] = None, file_digest(path)
        return self._files[path]

    def _notebook_in(self, path: Path, earlier: dict[str, list[Path]]) -> str | None:
        """A damaged file is known by its name, lest older work be graded in its place unnoticed."""
        if notebook := self._read(path)[0]:
            return notebook
        for notebook, copies in earlier.items():
            named = notebook in path.stem or path.name in (copy.name for copy in copies)
            if named and path.suffix == ".ipynb":
                return notebook
        return None

    def snapshots(self, attempts: Iterable[Path]) -> list[Snapshot]:
        """One for each attempt. A notebook, module or data file stays until it is sent again."""
        found: list[Snapshot] = []
        notebooks: dict[str, list[Path]] = {}
        support: dict[str, Path] = {}
        for attempt in attempts:
            files: dict[str | None, list[Path]] = {}
            for name, path in files_in(attempt).items():
                if name != TIMESTAMP_FILE:
                    files.setdefault(self._notebook_in(path, notebooks), []).append(path)
            others = {path.relative_to(attempt).as_posix(): path for path in files.get(None, [])}
            notebooks = notebooks | {name: paths for name, paths in files.items() if name}
            parts = [(name, path) for name, paths in notebooks.items() for path in paths]
            code = "\n".join(self._code.get(path, "") for _, path in parts)
            documents = {
                name: path
                for name, path in others.items()
                if path.suffix.lower() in DOCUMENTS and path.name not in code
            }
            sent = {name: path for name, path in others.items() if name not in documents}
            support = sent | {name: path for name, path in support.items() if name not in sent}
            contents = sorted((n, self._read(path)[1]) for n, path in [*parts, *support.items()])
            found.append(Snapshot(attempt, notebooks, support, documents, digest(contents)[:16]))
        return found


def versions_of(snapshots: list[Snapshot]) -> list[Version]:
    """The distinct states of the work, the latest last, each with the time it was first sent."""
    with_work = [snapshot for snapshot in snapshots if snapshot.notebooks] or snapshots[-1:]
    sent: dict[str, list[Path]] = {}
    for snapshot in with_work:
        attempts = sent[snapshot.work] = sent.pop(snapshot.work, [])
        # A document sent alone says nothing about when the work was done.
        if not attempts or _holds_work(snapshot):
            attempts.append(snapshot.attempt)
    return [
        Version(work=work, attempt=min(attempts, key=_time_is_wanted).name)
        for work, attempts in sent.items()
    ]


def _holds_work(snapshot: Snapshot) -> bool:
    copies = [path for paths in snapshot.notebooks.values() for path in paths]
    return any(path.is_relative_to(snapshot.attempt) for path in copies)


def _time_is_wanted(attempt: Path) -> bool:
    receipt = Receipt.load(attempt)
    return bool(receipt.late or receipt.unread_time) and not attempt_stamp(attempt)
