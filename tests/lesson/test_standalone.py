"""A released notebook, alone in a folder, in a Python that has nothing of ours."""

import json
import os
import subprocess
import sys

import pytest

from course.cli.simulate import filled_in, model_answers
from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.notebook import SELF_CHECK
from tests.courses import ROOT, run, write
from tests.spoilers import assert_folds_change_nothing_else, spoiler_notebook

pytestmark = pytest.mark.slow
COURSE = Course(ROOT)
ASSIGNMENTS = [Assignment.load(COURSE, name) for name in COURSE.assignments()]
NOTEBOOKS = {nb.name: (assignment, nb) for assignment in ASSIGNMENTS for nb in assignment.notebooks}
LIBRARIES = {
    # Students install the newest, which may be ahead of the grader's pins.
    "current": ["scikit-learn<1.11", "matplotlib<3.12", "ipywidgets<8.2", "ipykernel<8"],
    "colab": [
        *("scikit-learn==1.6.1", "numpy==2.1.*", "ipywidgets==7.7.1"),
        *("matplotlib==3.10.*", "ipython==7.34.0", "ipykernel==6.17.1"),
    ],
}


@pytest.fixture(scope="module", params=LIBRARIES)
def python(request, tmp_path_factory):
    venv, uv = tmp_path_factory.mktemp("venv"), [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, venv], check=True)
    install = ["pip", "install", "--python", venv, "--compile-bytecode", "nbclient"]
    subprocess.run([*uv, *install, *LIBRARIES[request.param]], check=True)
    return venv / "bin/python"


def run_all(python, folder, content):
    write(folder / "n.ipynb", content)
    script = (
        "import importlib.util as u, nbclient, nbformat\n"
        "assert not any(map(u.find_spec, ['helpers', 'course', 'nbgrader']))\n"
        "nbformat.write(nbclient.execute(nbformat.read('n.ipynb', 4)), 'n.ipynb')"
    )
    environment = {"PATH": f"{python.parent}{os.pathsep}{os.defpath}", "HOME": str(folder)}
    finished = subprocess.run(
        [python, "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stderr[-3000:]
    return json.loads((folder / "n.ipynb").read_bytes())


@pytest.mark.parametrize("solved", [False, True], ids=["untouched", "solved"])
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_run_all_is_clean_and_the_self_checks_answer(python, tmp_path, name, solved):
    assignment, notebook = NOTEBOOKS[name]
    content = filled_in(assignment, notebook, model_answers(assignment) if solved else {})
    executed = run_all(python, tmp_path, content)
    everything = json.dumps([cell.get("outputs") for cell in executed["cells"]])
    everything += json.dumps(executed["metadata"])  # what the widgets show
    assert '"stderr"' not in everything and '"traceback"' not in everything
    assert "image/svg+xml" in everything
    checks = [c for c in executed["cells"] if SELF_CHECK in c["metadata"].get("tags", ())]
    assert checks
    for cell in checks:
        said = "".join(cell["outputs"][-1]["data"]["text/plain"])
        assert ("✓" if solved else "not attempted") in said, said


def test_a_spoiler_is_folded_and_otherwise_behaves_as_a_plain_cell(python, tmp_path):
    content = spoiler_notebook(tmp_path / "authors")
    assert_folds_change_nothing_else(content, lambda cells: run_all(python, tmp_path, cells))


@pytest.mark.parametrize("solved", [False, True], ids=["untouched", "solved"])
def test_nbgrader_validate(tmp_path, solved):
    assignment, notebook = NOTEBOOKS["1-overfitting"]
    answers = model_answers(assignment)
    written = {name: text for name, text in answers.items() if name.startswith("written")}
    write(tmp_path / "n.ipynb", filled_in(assignment, notebook, answers if solved else written))
    said = run(tmp_path, "nbgrader", "validate", "n.ipynb").stdout
    assert ("Success" if solved else "VALIDATION FAILED ON 4 CELL(S)") in said
