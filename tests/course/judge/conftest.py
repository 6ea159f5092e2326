import pytest

from course.judge.notebook import judge_notebook
from course.model.handed_in import SubmittedCell
from course.model.limits import Limits
from course.model.notebook import read_source
from course.rebuild.notebook import rebuild
from course.release.handout import make_handout
from course.run.launcher import Launcher
from tests.courses import cell, graded, make_course, notebook, write

GIVEN = "import numpy as np\nfrom math import *\ndef close(a, b):\n    return abs(a - b) < 1e-9"
CHECKER = "def check(value):\n    assert value == 16\n"


@pytest.fixture(scope="package")
def judged(tmp_path_factory):
    """Judges a notebook of one given cell, one answer and some tests, t0, t1..., worth 2 each."""
    root = tmp_path_factory.mktemp("course")
    tiny = make_course(root)
    write(root / "staff_module.py", "def square(x):\n    return x * x\n")
    given = ["import numpy.testing, unittest.mock, pandas"]
    launcher = Launcher(tiny, Limits(seconds=0.5), given, tmp_path_factory.mktemp("workspace"))
    launcher.side_files = {"checker.py": write(root / "source/tiny/checker.py", CHECKER)}

    def judge(answer, *tests, model=None, tags=(), visible=""):
        cells = [cell("given", GIVEN), cell("answer", model or answer, solution=True)]
        cells += [graded(f"t{n}", 2, test, visible, tags) for n, test in enumerate(tests)]
        handout = make_handout(tiny, read_source(write(root / "n.ipynb", notebook(cells))))
        submitted = [SubmittedCell(True, answer, ("answer",))]
        return judge_notebook(rebuild(handout, submitted), launcher)

    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(root)
        yield judge
