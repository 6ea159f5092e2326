"""Turns nbgrader's AUTOTEST lines into ordinary tests, with nbgrader's own preprocessor."""

import logging
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat.v4.rwbase import rejoin_lines
from nbgrader.preprocessors import InstantiateTests

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.nbgrader_settings import read_config
from course.model.notebook import Notebook
from course.model.recorder import RECORDER, KernelRecording


def _describe_failure(error: Exception) -> str:
    """Returns a few words on why the preprocessor raised this error."""
    if isinstance(error, CellExecutionError):
        return f"with the model answers, a cell raised {error.ename}: {error.evalue}"
    if not error.args:  # in this one case, nbgrader raises a bare Exception
        return "one is in a cell that is not a test"
    return repr(error)


def _run_preprocessor(
    preprocessor: InstantiateTests, content: nbformat.NotebookNode, folder: Path
) -> None:
    """Rewrites the notebook's `content` in place, with a kernel that works in `folder`."""
    try:
        preprocessor.preprocess(content, {"metadata": {"path": str(folder)}})
    finally:
        if preprocessor.kc:
            preprocessor.kc.shutdown()


def with_tests_written(assignment: Assignment, notebook: Notebook) -> Notebook:
    """Returns the notebook with tests in place of its AUTOTEST lines. Raises CourseError.

    It runs the model answers in a Jupyter kernel, to learn the values that the tests expect.
    """
    content = rejoin_lines(nbformat.from_dict(notebook.content))
    quiet_log = logging.Logger("autotests", logging.CRITICAL)
    preprocessor = InstantiateTests(config=read_config(assignment.course.root), log=quiet_log)
    preprocessor.autotest_filename = str(assignment.autotest_templates)
    with TemporaryDirectory() as scratch:
        # In source/ itself, a file that a model answer writes would go out to students.
        folder = Path(scratch, "source")
        shutil.copytree(notebook.path.parent, folder)
        recording = KernelRecording(Path(scratch))
        content.cells.insert(0, nbformat.v4.new_code_cell(recording.first_cell))
        try:
            _run_preprocessor(preprocessor, content, folder)
        except Exception as error:  # nbgrader raises all kinds
            raise CourseError(
                f"{notebook.path.name}: its {preprocessor.autotest_delimiter} lines could not be "
                f"written out ({_describe_failure(error)})."
            ) from None
        RECORDER.seen.add(recording.observed())
    del content.cells[0]  # the one that started the recording

    cells = []
    for cell, raw in zip(notebook.cells, content.cells, strict=True):
        cells.append(replace(cell, source=raw.source))
    return replace(notebook, cells=tuple(cells), content=content)
