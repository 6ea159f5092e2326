from course.judge.notebook import judge_notebook
from course.model.handed_in import SubmittedCell
from course.model.limits import Limits
from course.rebuild.notebook import rebuild
from course.release.handout import make_handout
from course.run.launcher import Launcher
from tests.courses import make_course, tiny_cells


def test_a_syntax_error_is_not_blamed_for_another_part_under_the_same_heading(tmp_path):
    tiny = make_course(tmp_path / "course", [c for c in tiny_cells() if c["id"] != "ask-mean"])
    cells = [
        SubmittedCell(True, "def square(x)\n    return x * x", ("square",)),
        SubmittedCell(True, "def mean(values):\n    return 0", ("mean",)),
    ]
    rebuilt = rebuild(make_handout(tiny, tiny.notebooks[0]), cells)
    verdicts = judge_notebook(rebuilt, Launcher(tiny, Limits(), [], tmp_path)).verdicts
    assert verdicts["test-square"].mistake.name == "Syntax error"
    assert verdicts["test-mean"].mistake.name != "Syntax error"
