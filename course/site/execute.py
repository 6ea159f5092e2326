"""Run a released notebook with the model answers in it."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from course.explorers.picture import FOR_SITE
from course.model.errors import CourseError
from course.model.notebook import SET_UP, SHOW_ONLY, Json, Notebook
from course.model.recorder import KernelRecording, Observed

CELL_SECONDS = 900  # an explorer's cell draws every one of its frames
Outputs = dict[str, list[Json]]  # by cell name


class ThisPython(AsyncKernelManager):
    """Starts kernels in the running Python, whichever others are installed."""

    def _kernel_spec_manager_default(self) -> KernelSpecManager:
        return KernelSpecManager(kernel_dirs=[])


@dataclass(frozen=True)
class KernelRun:
    """What each cell showed, and what the kernel read."""

    outputs: Outputs
    observed: Observed


def run_cells(notebook: Notebook, code: dict[str, str], side_files: dict[str, Path]) -> KernelRun:
    """Runs the `code` of the notebook's cells, given by name, beside copies of the side files.

    Raises CourseError if the kernel stops, or if a set-up or show-only cell fails.
    """
    cells = {name: nbformat.v4.new_code_cell(text) for name, text in code.items()}
    client = NotebookClient(
        nbformat.v4.new_notebook(cells=list(cells.values())),
        kernel_name=NATIVE_KERNEL_NAME,
        kernel_manager_class=ThisPython,
        allow_errors=True,
        timeout=CELL_SECONDS,
        store_widget_state=False,
        coalesce_streams=True,
    )
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        folder = scratch / "notebook"
        folder.mkdir()
        for name, path in side_files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / name)
        recording = KernelRecording(scratch)
        client.nb.cells.insert(0, nbformat.v4.new_code_cell(recording.first_cell))
        environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        environment |= {FOR_SITE: "1", "IPYTHONDIR": f"{scratch}/.ipython", "PYTHONHASHSEED": "0"}
        try:
            client.execute(cwd=str(folder), env=environment, stderr=subprocess.DEVNULL)
        except (CellTimeoutError, DeadKernelError) as error:
            raise CourseError(f"{notebook.path.name} did not run to its end: {error}") from None
        observed = recording.observed()
    outputs = {name: cell.outputs for name, cell in zip(code, client.nb.cells[1:], strict=True)}
    for cell in notebook.cells:
        for output in outputs.get(cell.name, ()):
            if output.output_type == "error" and {SET_UP, SHOW_ONLY} & cell.tags:
                raise CourseError(
                    f"{notebook.path.name}, cell '{cell.name}' fails with the model answers: "
                    f"{output.ename}: {output.evalue}"
                )
    return KernelRun(outputs, observed)
