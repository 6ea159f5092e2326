"""Writing out AUTOTEST lines, with nbgrader's own preprocessor."""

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


def with_tests_written(assignment: Assignment, notebook: Notebook) -> Notebook:
    """Runs the model answers in a Jupyter kernel to learn the values. Raises CourseError."""
    content = rejoin_lines(nbformat.from_dict(notebook.content))
    quiet = logging.Logger("autotests", logging.CRITICAL)
    writer = InstantiateTests(config=read_config(assignment.course.root), log=quiet)
    writer.autotest_filename = str(assignment.autotest_templates)
    # In source/ itself, a file that a model answer writes would go out to students.
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(notebook.path.parent, Path(scratch, "source"))
        recording = KernelRecording(Path(scratch))
        content.cells.insert(0, nbformat.v4.new_code_cell(recording.first_cell))
        try:
            writer.preprocess(content, {"metadata": {"path": str(folder)}})
        except Exception as error:  # nbgrader raises all kinds, even a bare Exception
            cause = repr(error) if error.args else "one is in a cell that is not a test"
            if isinstance(error, CellExecutionError):
                cause = f"with the model answers, a cell raised {error.ename}: {error.evalue}"
            raise CourseError(
                f"{notebook.path.name}: its {writer.autotest_delimiter} lines could not be "
                f"written out ({cause})."
            ) from None
        finally:
            if writer.kc:
                writer.kc.shutdown()
        RECORDER.seen.add(recording.observed())
    del content.cells[0]
    written = zip(notebook.cells, content.cells, strict=True)
    cells = tuple(replace(cell, source=raw.source) for cell, raw in written)
    return replace(notebook, cells=cells, content=content)
