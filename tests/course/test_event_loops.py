"""Running a Jupyter kernel leaves no event loop, thread or process behind in the caller."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbgrader
import pytest

from tests.courses import graded, make_course, tiny_cells

TEMPLATES = Path(nbgrader.__file__).parent / "docs/source/user_guide/autotests.yml"
SCRIPT = """
import asyncio, gc, threading
from pathlib import Path
import psutil
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.release.autotests import with_tests_written
from course.site.execute import run_cells

tiny = Assignment.load(Course(Path.cwd()), "tiny")
(notebook,) = tiny.notebooks
try:
    print({call})
except CourseError as error:
    print(error)
gc.collect()
loops = [one for one in gc.get_objects() if isinstance(one, asyncio.BaseEventLoop)]
assert [loop for loop in loops if not loop.is_closed()] == []
assert threading.enumerate() == [threading.main_thread()]
assert psutil.Process().children() == []
"""
WRITE_TESTS = "with_tests_written(tiny, notebook).cells[-1].source"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "tested", "printed"),
    [
        ("run_cells(notebook, {'a': '6 * 7'}, {}).outputs", "square(7)", "'42'"),
        ("run_cells(notebook, {'a': 'import os; os._exit(1)'}, {})", "square(7)", "did not run"),
        (WRITE_TESTS, "square(7)", '"49"'),
        (WRITE_TESTS, "square(None)", "a cell raised TypeError"),
    ],
)
def test_nothing_is_left_open(tmp_path, call, tested, printed):
    shutil.copy(TEMPLATES, tmp_path)
    cells = [cell for cell in tiny_cells() if cell["id"] == "square"]
    make_course(tmp_path, [*cells, graded("auto", 1, "pass", f"### AUTOTEST {tested}")])
    strict = ["-X", "dev", "-W", "error::ResourceWarning"]
    command = [sys.executable, *strict, "-c", SCRIPT.format(call=call)]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert printed in finished.stdout
    assert "ResourceWarning" not in finished.stderr
