"""Runs a released notebook, with the model answers in it, in a Jupyter kernel."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from course.explorers.for_site import FOR_SITE
from course.model.errors import CourseError
from course.model.notebook import NOTEBOOK_ONLY, SET_UP, Cell, Json, Notebook, Role
from course.model.recorder import KernelRecording, Observed
from course.site.cells import is_on_site

CELL_SECONDS = 900  # an explorer's cell draws every one of its frames
# Loading libraries and drawing make many objects and little garbage, so Python's default of 700
# between searches for garbage wastes time.
COLLECT_GARBAGE_SELDOM = "__import__('gc').set_threshold(50_000)"
RAISES_EXCEPTION = "raises-exception"  # Jupyter's tag, with which Run All goes past an error
Outputs = dict[str, list[Json]]  # by cell name


class ThisPythonKernelManager(AsyncKernelManager):
    """Starts kernels in the running Python, whichever others are installed."""

    def _kernel_spec_manager_default(self) -> KernelSpecManager:
        return KernelSpecManager(kernel_dirs=[])


@dataclass(frozen=True)
class KernelRun:
    """Holds what each cell showed, and what the kernel read."""

    outputs: Outputs
    observed: Observed


def _copy_side_files(side_files: dict[str, Path], folder: Path) -> None:
    """Makes the folder, and copies each side file to its relative path there."""
    folder.mkdir()
    for name, path in side_files.items():
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


def _kernel_environment(scratch: Path) -> dict[str, str]:
    """Returns the environment variables of a kernel that has this scratch folder."""
    environment = dict(os.environ)
    environment.pop("MPLBACKEND", None)  # only Jupyter's own backend puts plots among the outputs
    environment["IPYTHONDIR"] = str(scratch / ".ipython")  # and not the user's start-up scripts
    environment["TMPDIR"] = str(scratch)  # the kernel is killed, and so removes nothing itself
    environment["PYTHONHASHSEED"] = "0"  # a set is always printed in the same order
    environment[FOR_SITE] = "1"
    return environment


def _execute(sources: list[str], folder: Path, environment: dict[str, str]) -> list[NotebookNode]:
    """Runs a cell for each text in a new kernel, and returns the cells with their outputs."""
    cells = [new_code_cell(source) for source in sources]
    client = NotebookClient(
        new_notebook(cells=cells),
        kernel_name=NATIVE_KERNEL_NAME,
        kernel_manager_class=ThisPythonKernelManager,
        allow_errors=True,
        timeout=CELL_SECONDS,
        coalesce_streams=True,
        shutdown_kernel="immediate",  # it has only the scratch folder to clear up
    )
    # `client.execute` would make an event loop for this thread, and never close it.
    running = client.async_execute(cwd=str(folder), env=environment, stderr=subprocess.DEVNULL)
    return asyncio.run(running).cells


def _has_to_succeed(cell: Cell) -> bool:
    """Says whether an error in this cell would spoil a page or a slide."""
    if RAISES_EXCEPTION in cell.tags:
        return False
    return SET_UP in cell.tags or (cell.role is Role.GIVEN and is_on_site(cell))


def _require_no_failure(notebook: Notebook, outputs: Outputs) -> None:
    """Raises CourseError for the first cell that has to succeed and has failed."""
    for cell in notebook.cells:
        if not _has_to_succeed(cell):
            continue
        for output in outputs.get(cell.name, []):
            if output["output_type"] != "error":
                continue
            message = (
                f"{notebook.path.name}, cell '{cell.name}' fails with the model answers: "
                f"{output['ename']}: {output['evalue']}"
            )
            if SET_UP not in cell.tags:
                message += (
                    f"\nIf it fails on purpose, tag it `{RAISES_EXCEPTION}`. "
                    f"To leave it off the site, tag it `{NOTEBOOK_ONLY}`."
                )
            raise CourseError(message)


def run_cells(notebook: Notebook, code: dict[str, str], side_files: dict[str, Path]) -> KernelRun:
    """Runs the `code` of the notebook's cells, given by name, beside copies of the side files.

    Raises CourseError if the kernel stops, or if a cell fails that the site needs or shows.
    """
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        folder = scratch / "notebook"
        _copy_side_files(side_files, folder)
        recording = KernelRecording(scratch)
        sources = [f"{COLLECT_GARBAGE_SELDOM}\n{recording.first_cell}", *code.values()]
        try:
            _first_cell, *cells = _execute(sources, folder, _kernel_environment(scratch))
        except (CellTimeoutError, DeadKernelError) as error:
            raise CourseError(f"{notebook.path.name} did not run to its end: {error}") from None
        observed = recording.observed()
    outputs = {name: cell.outputs for name, cell in zip(code, cells, strict=True)}
    _require_no_failure(notebook, outputs)
    return KernelRun(outputs, observed)
