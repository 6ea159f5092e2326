"""The notebook that the formgrader shows. Nothing of a student's in it is live."""

import json
import mimetypes
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

from course.model.notebook import Json, Notebook, Role
from course.rebuild.notebook import Step
from course.records import AddedCell, Output, Verdict
from course.text.markup import RASTER_TYPES, to_html


def pictures_named(
    markdown: str, files: dict[str, Path], limit_mb: int
) -> dict[str, dict[str, str]]:
    """Of a student's files, the pictures that their text names, in the form of attachments."""
    pictures, room, text = {}, limit_mb * 2**20, unquote(markdown)
    for name, path in files.items():
        kind = mimetypes.guess_type(name)[0]
        if kind in RASTER_TYPES and name in text and path.stat().st_size <= room:
            room -= path.stat().st_size
            pictures[name] = {kind: b64encode(path.read_bytes()).decode()}
    return pictures


def shown(output: Output) -> list[Json]:
    """As a code cell's outputs."""
    streams = {"stdout": output.text, "stderr": output.error}
    return [
        *({"output_type": "stream", "name": k, "text": v} for k, v in streams.items() if v),
        *(
            {"output_type": "display_data", "metadata": {}, "data": {"image/png": image}}
            for image in output.images
        ),
    ]


def summary(verdict: Verdict) -> Output:
    """A line for each check, and the mistake."""
    lines = [f"{check.earned:g}/{check.points:g}  {check.title}" for check in verdict.checks]
    return Output(text="\n".join(lines), error=verdict.mistake.name if verdict.mistake else "")


def autograded_notebook(
    notebook: Notebook, steps: list[Step], outputs: dict[Step, Output], verdicts: dict[str, Verdict]
) -> str:
    """The text of the notebook as it was run, with its outputs and verdicts."""
    source = notebook.content
    ours = {cell.name: raw for cell, raw in zip(notebook.cells, source["cells"], strict=True)}
    cells = []
    for number, step in enumerate(steps):
        added: Json = {"cell_type": "code" if step.is_code else "markdown", "metadata": {}}
        raw = {**(ours[step.cell.name] if step.cell else added), "id": f"cell-{number}"}
        if step.is_students:
            raw["source"] = step.source if step.is_code else to_html(step.source, step.attachments)
            raw.pop("attachments", None)
        if step.is_code:
            verdict = verdicts.get(step.cell.name) if step.cell else None
            output = summary(verdict) if verdict else outputs.get(step, Output())
            raw |= {"execution_count": None, "outputs": shown(output)}
        cells.append(raw)
    metadata = {key: value for key, value in source["metadata"].items() if key != "widgets"}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})


def task_work(steps: list[Step], outputs: dict[Step, Output]) -> dict[str, list[AddedCell]]:
    """By task, the cells added below it, as far as the next heading, answer or graded cell."""
    work: dict[str, list[AddedCell]] = {}
    task = None
    for step in steps:
        if cell := step.cell:
            if cell.role is Role.TASK:
                task, work[cell.name] = cell, []
            elif task and (cell.role is not Role.GIVEN or cell.exercise != task.exercise):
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
