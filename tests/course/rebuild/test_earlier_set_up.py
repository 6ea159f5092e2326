from course.model.handed_in import SubmittedCell
from course.rebuild.notebook import rebuild
from course.release.handout import Handout
from course.release.set_up import loader_code, set_up_text
from tests.courses import SQUARE, cell, make_course, tiny_cells


def set_up_cell(first):
    numbers = [n**9 for n in range(first, first + 500)]
    return set_up_text("import table", loader_code({"table.py": f"NUMBERS = {numbers}"}))


def test_an_unlabelled_set_up_cell_of_an_earlier_release_is_not_run(tmp_path):
    tiny = make_course(tmp_path, [cell("set-up", "import table", tags=["set-up"]), *tiny_cells()])
    (notebook,) = tiny.notebooks
    texts = {c.name: c.source for c in notebook.cells} | {"set-up": set_up_cell(1000)}
    cells = [SubmittedCell(True, set_up_cell(0)), SubmittedCell(True, SQUARE, ("square",))]
    steps = rebuild(Handout(notebook, texts), cells).steps
    assert [step.source for step in steps if "bz2" in step.source] == [texts["set-up"]]
