import sys
from subprocess import run

import pytest

from course.store.gradebook import create
from course.text.syntax import bound_names, parse, statements, text_of
from tests.courses import ROOT, cell, make_course, tiny_cells


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("%matplotlib inline\nimport numpy as np", {"np"}),
        ("files = !ls\nhere = %pwd", {"files", "here"}),
        ("\n%%capture\n%%time\nx = 1", {"x"}),
        ("%%writefile a.py\nx = 1", set()),
        ("x = (7\n     % 2)\n!ls", {"x"}),
        ("if True:\n    !ls \\\n  -l\n    np.mean?\nx = 1", {"x"}),
    ],
)
def test_magics_hide_no_name_and_invent_none(source, names):
    assert parse(source) and bound_names(source) == names


@pytest.mark.parametrize("text", ["Is it overfitting?", "x = 1\nWhy not, then?", "  x = 1 % 2"])
def test_prose_and_fragments_are_not_code(text):
    assert parse(text) is None


def test_a_statement_below_a_magic_keeps_its_text():
    for source in ("\n%%time\n!ls\nx = 1  # one", "!ls \\\n -l\nx = 1  # one"):
        assert text_of(statements(source)[-1], source) == "x = 1  # one"


def test_seeing_that_nothing_changed_imports_neither_ipython_nor_nbgrader(tmp_path):
    make_course(tmp_path, [*tiny_cells(), cell("plots", "%matplotlib inline\nimport math")])
    create(tmp_path / "gradebook.db")
    code = (
        "import sys; from course.cli.arguments import load_assignment\n"
        "from course.grade.batch import grade\n"
        "grade(load_assignment('tiny')); print({'IPython', 'nbgrader'} & sys.modules.keys())"
    )
    env = {"PYTHONPATH": str(ROOT)}
    said = run([sys.executable, "-c", code], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert said.stdout == "set()\n", said.stderr
