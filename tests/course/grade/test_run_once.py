"""Opening cells that are tagged `run-once` must leave what running them would have left."""

import json

import pytest

from course.commands.simulate import hand_in
from course.grade.batch import grade
from course.model.assignment import RUN_ONCE, Assignment
from tests.courses import answer, automatic, by_student, cell, graded, make_course, notebook, write

OPENING = [
    "import inspect, os, random, numpy as np\nmade_in = os.getpid()\nsizes = [1]",
    "np.random.seed(7)\nnp.random.rand(), random.random(), np.random.default_rng().random()",
    "sizes.append(2)\nscale = 1\ndef total():\n    return scale * sum(sizes)",
]
SHOW = """
print(made_in == os.getpid())
sizes.append(4)
scale = 10
print(total(), np.random.rand(), random.random(), np.random.default_rng().random(), len(In))
print(inspect.getsource(total))"""
MODEL = "def f():\n    return 3"


def course_with(root, opening, tags=(RUN_ONCE,)):
    cells = [cell(f"given-{n}", source, tags=tags) for n, source in enumerate(opening)]
    return make_course(root, [*cells, answer("f", MODEL), graded("test-f", 1, "assert f() == 3")])


def printed(assignment, student, name="sums"):
    status = by_student(assignment)[student]
    output = status.result.notebooks[name].answers["f"].output
    assert (output.error, automatic(status)["test-f"]) == ("", 1)
    return output.text.split("\n", 1)


def add_cell(assignment, student, place, source):
    path = assignment.course.submitted(student, "tiny") / "sums.ipynb"
    content = json.loads(path.read_text())
    content["cells"].insert(place, cell("added", source))
    write(path, content)


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """The same students, with the tag and without it."""
    found = []
    for tags in ([RUN_ONCE], []):
        tiny = course_with(tmp_path_factory.mktemp("course"), OPENING, tags)
        for student in ("ada", "bo", "meddler"):
            hand_in(tiny, student, {"f": MODEL + SHOW})
        add_cell(tiny, "meddler", 2, "sizes.append(100)")
        grade(tiny, jobs=1)
        found.append(tiny)
    return found


@pytest.mark.parametrize("student", ["ada", "bo"])
def test_each_student_starts_from_a_copy_of_what_the_cells_left(classes, student):
    tagged, untagged = (printed(tiny, student) for tiny in classes)
    assert (tagged[0], untagged[0]) == ("False", "True")
    assert tagged[1] == untagged[1] and tagged[1].startswith("70 ")


def test_a_student_who_added_code_among_them_runs_them_all(classes):
    tagged, untagged = (printed(tiny, "meddler") for tiny in classes)
    assert tagged == untagged and tagged[1].startswith("1070 ")


@pytest.mark.parametrize(
    ("code", "check", "wanted"),
    [
        ("text = open('data.txt').read()", "text", "from the file"),
        ("from __future__ import annotations", "f.__annotations__", "{'return': 'int'}"),
    ],
)
def test_cells_that_cannot_run_ahead_run_for_each_student(tmp_path, code, check, wanted):
    write(tmp_path / "source/tiny/data.txt", "from the file")
    tiny = course_with(tmp_path, [code])
    hand_in(tiny, "ada", {"f": f"def f() -> int:\n    return 3\nprint({check})"})
    grade(tiny, jobs=1)
    assert printed(tiny, "ada")[0] == wanted


def test_one_notebooks_variables_are_not_in_another(tmp_path):
    other = [cell("own", "other = 1", tags=[RUN_ONCE]), answer("f", MODEL)]
    write(tmp_path / "source/tiny/other.ipynb", notebook(other))
    tiny = Assignment.load(course_with(tmp_path, ["first = 1"]).course, "tiny")
    hand_in(tiny, "ada", {"f": f"{MODEL}\nprint(sorted({{'first', 'other'}} & set(dir())))"})
    grade(tiny, jobs=1)
    assert [printed(tiny, "ada", name)[0] for name in ("sums", "other")] == [
        "['first']",
        "['other']",
    ]
