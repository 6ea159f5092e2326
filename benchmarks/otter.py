"""Otter-Grader on the plain assignment, without Docker, in an environment of its own."""

import json
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.plain_assignment import GIVEN, QUESTIONS
from benchmarks.simulated_class import Class, own_cells
from tests.courses import cell, notebook, write

PACKAGES = ["otter-grader==7.0.0", "ipykernel", "numpy"]
TEST = """\
from otter.test_files import test_case

OK_FORMAT = False
name = {name!r}

@test_case(points=2)
def test(env):
    exec({code!r}, dict(env))
"""


def installed(folder: Path) -> Path:
    """The `otter` command of a new environment in this folder."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    install = ["pip", "install", "--python", folder / "bin/python", "--compile-bytecode"]
    subprocess.run([*uv, *install, *PACKAGES], check=True)
    return folder / "bin/otter"


def seconds_a_student(folder: Path, students: Class) -> float:
    """Runs `otter run` for each student in turn, and checks that right answers alone pass."""
    otter = installed(folder / "environment")
    for question in QUESTIONS:
        code = f"{question.visible_test}\n{question.hidden_test}"
        write(folder / f"tests/{question.name}.py", TEST.format(name=question.name, code=code))
    environment = {"PATH": f"{otter.parent}:/usr/bin:/bin", "HOME": str(folder)}

    def run(*arguments: str) -> None:
        subprocess.run(
            [otter, *arguments], cwd=folder, env=environment, capture_output=True, check=True
        )

    run("generate")
    seconds = 0.0
    for student, answers in students.items():
        cells = [cell("given", GIVEN)]
        cells += [cell(name, source) for name, source in own_cells(student, answers).items()]
        write(folder / "work.ipynb", notebook(cells))
        start = time.perf_counter()
        run("run", "work.ipynb")
        seconds += time.perf_counter() - start
        for test in json.loads((folder / "results.json").read_bytes())["tests"]:
            if answer := answers.get(f"ex-{test['name']}"):
                assert (test["score"] == 2) == (answer.kind == "right"), (answer, test)
    return seconds / len(students)
