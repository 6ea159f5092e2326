"""A tiny course made of ordinary nbgrader cells, for testing the tooling without the lesson."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from course.cli.simulate import filled_in
from course.model.assignment import Assignment
from course.model.files import write_atomically
from course.model.folder import Course
from course.store.record import student_statuses

ROOT = Path(__file__).parents[1]
SQUARE = "def square(x):\n    return x * x"
MEAN = "def mean(values):\n    return np.sum(values) / len(values)"
RIGHT = {"square": SQUARE, "mean": MEAN, "why": "Because a negative times a negative is positive."}


def cell(name, source, kind="code", tags=(), **marks):
    metadata = {"tags": list(tags)} if tags else {}
    if marks:
        plain = {"grade": False, "solution": False, "locked": False, "task": False}
        metadata["nbgrader"] = {"schema_version": 3, "grade_id": name, **plain, **marks}
    code_only = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"id": name, "cell_type": kind, "metadata": metadata, "source": source, **code_only}


def prose(name, source):
    return cell(name, source, "markdown")


def answer(name, source):
    head, body = source.split("\n", 1)
    source = f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    return cell(name, source, solution=True)


def graded(name, points, hidden, visible="", tags=()):
    source = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS".strip()
    return cell(name, source, tags=tags, grade=True, locked=True, points=points)


def notebook(cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}


def tiny_cells():
    """Worth 6 points: 2 for `square`, 3 for `mean`, 1 for the written answer `why`."""
    model = (
        "Two minus signs cancel.\n\n=== BEGIN MARK SCHEME ===\n- 1: signs\n=== END MARK SCHEME ==="
    )
    close = "assert np.allclose(mean(np.array([1.5, 4.0, 9.5])), 5.0)"
    return [
        prose("title", "# Sums\n\nA few small functions to warm up with."),
        cell("imports", "import numpy as np", locked=True),
        prose("ask-square", "### Exercise 1: Squares\n\nWrite a function that squares a number."),
        answer("square", SQUARE),
        graded("test-square", 2, "assert square(-1234) == 1522756", "assert square(3) == 9"),
        prose("ask-why", "Why is a square never negative? Answer in one sentence."),
        cell("why", model, "markdown", grade=True, solution=True, points=1),
        prose("ask-mean", "### Exercise 2: Means\n\nWrite a function that averages an array."),
        answer("mean", MEAN),
        graded("test-mean", 3, close, "assert mean([1, 3]) == 2"),
        prose("end", "That is all. Save the notebook and hand it in."),
    ]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def make_course(root, cells=None):
    """A course folder with one assignment, `tiny`, of one notebook, `sums`."""
    write(root / "source/tiny/sums.ipynb", notebook(cells or tiny_cells()))
    for name in ("nbgrader_config.py", "course.toml"):
        shutil.copy(ROOT / name, root)
    return Assignment.load(Course(root), "tiny")


def hand_in(assignment, student, answers):
    """Puts the student's notebooks in `submitted/`, with these answers by grade_id."""
    folder = assignment.course.submitted(student, assignment.name)
    for source in assignment.notebooks:
        content = json.dumps(filled_in(assignment, source, answers), indent=1)
        write_atomically(folder / source.path.name, content)


def configure(assignment, *lines):
    """The assignment again, with these lines added to nbgrader_config.py."""
    path = assignment.course.root / "nbgrader_config.py"
    write(path, "\n".join([path.read_text(), *lines]))
    return Assignment.load(assignment.course, assignment.name)


def set_limits(assignment, **limits):
    lines = [f"{name} = {json.dumps(value)}" for name, value in limits.items()]
    write(assignment.course.root / "course.toml", "\n".join(["[grading]", *lines]))


def by_student(assignment):
    return {status.student: status for status in student_statuses(assignment)}


def automatic(status):
    """The test cells' scores, by grade_id."""
    marks = status.assessment.scores.items()
    return {name: mark.auto for (_, name), mark in marks if name.startswith("test-")}


def run(root, *command, **options):
    """`course` or `nbgrader`, as a user would run it."""
    return subprocess.run(
        [sys.executable, "-P", "-m", *command], cwd=root, capture_output=True, text=True, **options
    )


def printed_by(folder, cells):
    """What each of these cells prints in IPython, in a folder with nothing of the course in it."""
    write(folder / "cells.json", cells)
    script = (
        "import json, IPython\nshell = IPython.InteractiveShell.instance()\n"
        "for text in json.load(open('cells.json')):\n"
        "    print('=====')\n    shell.run_cell(text, store_history=True)"
    )
    write(folder / "student.py", script)
    environment = {"IPYTHONDIR": str(folder), "PYTHONPATH": ".", "MPLBACKEND": "agg"}
    said = run(folder, "student", env=environment).stdout
    return [part.replace("\u00a0", " ") for part in said.split("=====\n")[1:]]
