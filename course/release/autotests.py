"""Turns nbgrader's AUTOTEST lines into ordinary tests, with nbgrader's own preprocessor."""

import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import CellExecutionError
from nbformat.v4.rwbase import rejoin_lines
from nbgrader.preprocessors import InstantiateTests

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.nbgrader_settings import read_config
from course.model.notebook import Notebook
from course.model.recorder import RECORDER, KernelRecording


class AutotestWriter(InstantiateTests):
    """Does what nbgrader's preprocessor does, and then closes all that it opened for its kernel."""

    kernel_client: Any = None  # nbgrader forgets its own, `kc`, without closing it

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        """Notes the kernel's client, and lets nbgrader rewrite the cell."""
        self.kernel_client = self.kc
        return super().preprocess_cell(cell, resources, index)

    def rewrite(self, content: nbformat.NotebookNode, folder: Path) -> None:
        """Rewrites a notebook's `content` in place, with a kernel that works in `folder`."""
        # Jupyter makes an event loop for the thread that calls it. In a new thread, that loop is
        # nobody else's, and so can be closed.
        with ThreadPoolExecutor(max_workers=1) as thread:
            thread.submit(self._rewrite_and_close, content, folder).result()

    def _rewrite_and_close(self, content: nbformat.NotebookNode, folder: Path) -> None:
        """Runs the preprocessor, and closes the kernel and this thread's event loop."""
        with closing(ensure_event_loop()):
            try:
                self.preprocess(content, {"metadata": {"path": str(folder)}})
            finally:
                self._close_kernel()

    def _close_kernel(self) -> None:
        """Closes the connections to the kernel, and ends it if an error has left it running."""
        if self.kernel_client is None:
            return
        self.kernel_client.stop_channels()
        manager = self.kernel_client.parent
        if manager.has_kernel:
            manager.shutdown_kernel(now=True)


def _describe_failure(error: Exception) -> str:
    """Returns a few words on why the preprocessor raised this error."""
    if isinstance(error, CellExecutionError):
        return f"with the model answers, a cell raised {error.ename}: {error.evalue}"
    if not error.args:  # in this one case, nbgrader raises a bare Exception
        return "one is in a cell that is not a test"
    return repr(error)


def with_tests_written(assignment: Assignment, notebook: Notebook) -> Notebook:
    """Returns the notebook with tests in place of its AUTOTEST lines. Raises CourseError.

    It runs the model answers in a Jupyter kernel, to learn the values that the tests expect.
    """
    content = rejoin_lines(nbformat.from_dict(notebook.content))
    quiet_log = logging.Logger("autotests", logging.CRITICAL)
    writer = AutotestWriter(config=read_config(assignment.course.root), log=quiet_log)
    writer.autotest_filename = str(assignment.autotest_templates)
    with TemporaryDirectory() as scratch:
        # In source/ itself, a file that a model answer writes would go out to students.
        folder = Path(scratch, "source")
        shutil.copytree(notebook.path.parent, folder)
        recording = KernelRecording(Path(scratch))
        content.cells.insert(0, nbformat.v4.new_code_cell(recording.first_cell))
        try:
            writer.rewrite(content, folder)
        except Exception as error:  # nbgrader raises all kinds
            raise CourseError(
                f"{notebook.path.name}: its {writer.autotest_delimiter} lines could not be "
                f"written out ({_describe_failure(error)})."
            ) from None
        RECORDER.seen.add(recording.observed())
    del content.cells[0]  # the one that started the recording

    cells = []
    for cell, raw in zip(notebook.cells, content.cells, strict=True):
        cells.append(replace(cell, source=raw.source))
    return replace(notebook, cells=tuple(cells), content=content)
