"""Makes the notebook that the formgrader shows. Nothing of a student's in it can run there.

The *formgrader* is nbgrader's marking page. A *step* is one cell of the rebuilt notebook:
`step.cell` is our cell in that place, or None for a cell that the student added. A *task* is a cell
of ours that a person marks, and below which students add their work.
"""

import json
import mimetypes
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

from course.model.notebook import Cell, Json, Notebook, Role
from course.rebuild.notebook import Step
from course.records import AddedCell, Output, Verdict
from course.text.markup import RASTER_TYPES, to_html


def pictures_named(
    markdown: str, files: dict[str, Path], limit_mb: int
) -> dict[str, dict[str, str]]:
    """Returns those of a student's pictures that their text names, as notebook attachments."""
    text = unquote(markdown)
    bytes_left = limit_mb * 2**20
    pictures = {}
    for name, path in files.items():
        media_type, _ = mimetypes.guess_type(name)
        if media_type not in RASTER_TYPES or name not in text:
            continue
        size = path.stat().st_size
        if size <= bytes_left:
            bytes_left -= size
            pictures[name] = {media_type: b64encode(path.read_bytes()).decode()}
    return pictures


def cell_outputs(output: Output) -> list[Json]:
    """Returns the output in the form that a notebook's code cell holds it."""
    outputs: list[Json] = []
    if output.text:
        outputs.append({"output_type": "stream", "name": "stdout", "text": output.text})
    if output.error:
        outputs.append({"output_type": "stream", "name": "stderr", "text": output.error})
    for image in output.images:
        data = {"image/png": image}
        outputs.append({"output_type": "display_data", "metadata": {}, "data": data})
    return outputs


def verdict_as_output(verdict: Verdict) -> Output:
    """Returns what a test cell shows: a line for each check, and the name of the mistake."""
    lines = [f"{check.earned:g}/{check.points:g}  {check.title}" for check in verdict.checks]
    mistake = verdict.mistake.name if verdict.mistake else ""
    return Output(text="\n".join(lines), error=mistake)


def cell_of_step(step: Step, source_cells: dict[str, Json]) -> Json:
    """Returns a step as a notebook's cell. `source_cells` has the JSON of ours, by name.

    An answer keeps our cell's metadata, by which the formgrader knows it, and gets the student's
    text. Their Markdown becomes safe HTML.
    """
    cell: Json
    if step.cell:
        cell = dict(source_cells[step.cell.name])
    else:
        cell = {"cell_type": "code" if step.is_code else "markdown", "metadata": {}}
    if step.is_students:
        cell["source"] = step.source if step.is_code else to_html(step.source, step.attachments)
        cell.pop("attachments", None)
    return cell


def autograded_notebook(
    notebook: Notebook, steps: list[Step], outputs: dict[Step, Output], verdicts: dict[str, Verdict]
) -> str:
    """Returns the text of the notebook as it was run, with its outputs and verdicts."""
    names = [cell.name for cell in notebook.cells]
    source_cells = dict(zip(names, notebook.content["cells"], strict=True))
    cells = []
    for number, step in enumerate(steps):
        cell = cell_of_step(step, source_cells)
        cell["id"] = f"cell-{number}"
        if step.is_code:
            verdict = verdicts.get(step.cell.name) if step.cell else None
            output = verdict_as_output(verdict) if verdict else outputs.get(step, Output())
            cell["execution_count"] = None
            cell["outputs"] = cell_outputs(output)
        cells.append(cell)
    metadata = dict(notebook.content["metadata"])
    metadata.pop("widgets", None)
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})


def ends_task(cell: Cell, task: Cell) -> bool:
    """Says whether this cell of ours ends the stretch of the notebook that belongs to the task."""
    return cell.role is not Role.GIVEN or cell.exercise != task.exercise


def task_work(steps: list[Step], outputs: dict[Step, Output]) -> dict[str, list[AddedCell]]:
    """Returns the cells that the student added below each task cell, by the task's name.

    A task's work goes as far as the next heading, answer or graded cell.
    """
    work: dict[str, list[AddedCell]] = {}
    task = None
    for step in steps:
        if step.cell and step.cell.role is Role.TASK:
            task = step.cell
            work[task.name] = []
        elif step.cell:
            if task and ends_task(step.cell, task):
                task = None
        elif task and step.source.strip():
            added = AddedCell(
                source=step.source,
                attempted=True,
                attachments=step.attachments,
                output=outputs.get(step, Output()),
                is_code=step.is_code,
            )
            work[task.name].append(added)
    return work
