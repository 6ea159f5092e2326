"""The example of docs/exercises.md, made into a course as the page says."""

import re
import textwrap

import pytest

from tests.courses import ROOT, cell, make_course, notebook, prose, run, write


@pytest.mark.slow
def test_the_example_releases(tmp_path):
    page = (ROOT / "docs/exercises.md").read_text("utf-8")
    blocks = map(textwrap.dedent, re.findall(r"(?s)```python\n(.*?) *```", page))
    module, set_up, model, test = (block.strip() for block in blocks)
    cells = [
        prose("title", "# Measuring error"),
        cell("set-up", set_up, tags=["set-up"], locked=True),
        cell("answer", model, solution=True),
        cell("test", test, tags=["self-check"], grade=True, locked=True, points=2),
    ]
    make_course(tmp_path)
    write(tmp_path / "helpers/__init__.py", "")
    write(tmp_path / "helpers/errors.py", module)
    write(tmp_path / "source/errors/errors.ipynb", notebook(cells))
    finished = run(tmp_path, "course", "release", "errors")
    assert "Released 'errors' (2 points). The model answers pass" in finished.stdout, finished
