"""Which notes need a person."""

import pytest

from course.grade.notes import final_notes
from course.judge.notebook import Judged
from course.records import CheckResult, Note, Verdict
from tests.courses import answer, graded, make_course


@pytest.mark.parametrize(("share", "kind"), [(1, "repair"), (0.5, "doubt")])
def test_a_doubt_matters_only_if_points_were_lost_even_from_a_third(tmp_path, share, kind):
    cells = [answer("one", "def one():\n    return 1"), graded("test", 1 / 3, "assert one() == 1")]
    (notebook,) = make_course(tmp_path, cells).notebooks
    check = CheckResult(title="", earned=share / 3, points=1 / 3)
    judged = Judged(verdicts={"test": Verdict(checks=[check])})
    (note,) = final_notes(notebook, judged, [Note(kind="doubt", text="Odd.")], [])
    assert note.kind == kind
