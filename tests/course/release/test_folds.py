"""The output of a `spoiler` code cell is folded in the released notebook, and that is all."""

import json

import nbclient
import nbformat
import pytest

from course.cli.release import publish
from course.explorers.folding import FOLD
from course.grade.batch import grade
from course.model.fold_line import COMMENT
from course.model.handed_in import read_cells
from course.rebuild.notebook import rebuild
from course.release.folds import fold_warnings
from course.release.handout import make_handout
from course.release.output import release_files
from tests.courses import (
    RIGHT,
    automatic,
    by_student,
    cell,
    hand_in,
    make_course,
    notebook,
    run,
    tiny_cells,
    write,
)
from tests.spoilers import assert_folds_change_nothing_else, gist, outputs_of, spoiler_notebook

SET_UP = cell("set-up", "from helpers.table import SIZE", tags=["set-up"], locked=True)
BARE_SET_UP = cell("set-up", "import math  # kept\nmath.pi", tags=["set-up"], locked=True)
RESULT = cell("result", "nine = 3 * 3\nnine", tags=["spoiler"], locked=True)
LAYOUTS = {
    "set-up": [SET_UP, RESULT],
    "no set-up": [RESULT],
    "set-up without modules": [BARE_SET_UP, RESULT],
    "late set-up": [RESULT, SET_UP],
}


def course_with(root, cells):
    write(root / "helpers/__init__.py", "")
    write(root / "helpers/table.py", "SIZE = 3")
    return make_course(root, [*tiny_cells()[:2], *cells, *tiny_cells()[2:]])


def handout_of(assignment):
    return make_handout(assignment, assignment.notebooks[0])


def released(assignment):
    return json.loads(release_files(assignment, [handout_of(assignment)])["sums.ipynb"])


def run_all(content):
    # After a widget, nbclient now and then sees the kernel's reply only at its time limit.
    return nbclient.execute(nbformat.reads(json.dumps(content), 4), allow_errors=True, timeout=45)


@pytest.mark.slow
def test_a_spoiler_shows_what_the_plain_cell_does_under_a_fold_unless_it_fails(tmp_path):
    assert_folds_change_nothing_else(spoiler_notebook(tmp_path), run_all)


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_notebook_gets_its_folds_and_keeps_its_own_cells(tmp_path, layout):
    assignment = course_with(tmp_path, LAYOUTS[layout])
    content = released(assignment)
    nbformat.validate(nbformat.reads(json.dumps(content), 4))
    added = len(content["cells"]) - len(assignment.notebooks[0].cells)
    assert added == (0 if layout == "set-up" else 1)
    outputs = outputs_of(run_all(content))
    assert gist(outputs.pop("result")) == [{"text/html": FOLD}, {"text/plain": "9"}]
    assert "result-fold" not in json.dumps(outputs)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_notebook_is_read_as_if_it_had_no_fold_line(tmp_path, layout):
    assignment = course_with(tmp_path, [*LAYOUTS[layout], cell("empty", "")])
    handout = handout_of(assignment)
    content = released(assignment)
    for strip_labels in (False, True):
        if strip_labels:
            for raw in content["cells"]:
                raw.update(id="", metadata={})
        cells = read_cells(write(tmp_path / "handed-in.ipynb", content), limit_mb=1)
        assert [one.source for one in cells] == list(handout.texts.values())
        assert rebuild(handout, cells).notes == []


def test_code_that_a_student_adds_beside_the_fold_line_is_kept(tmp_path):
    assignment = course_with(tmp_path, [RESULT])
    content = released(assignment)
    content["cells"][1]["source"] += ["\nimport math"]
    cells = read_cells(write(tmp_path / "handed-in.ipynb", content), limit_mb=1)
    steps = rebuild(handout_of(assignment), cells).steps
    assert [step.source.strip() for step in steps if step.cell is None] == ["import math"]


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["set-up", "no set-up"])
def test_notebooks_from_before_and_after_the_tag_grade_alike(tmp_path, layout):
    untagged = [*LAYOUTS[layout][:-1], cell("result", RESULT["source"], locked=True)]
    for student, cells in [("before", untagged), ("after", LAYOUTS[layout])]:
        assignment = course_with(tmp_path, cells)
        publish(assignment)
        hand_in(assignment, student, RIGHT)
    for cells in (LAYOUTS[layout], untagged):
        assignment = course_with(tmp_path, cells)
        assert grade(assignment, force=True).faults == []
        for student in ("before", "after"):
            status = by_student(assignment)[student]
            assert automatic(status) == {"test-square": 2, "test-mean": 3}
            assert status.result.notes == []


@pytest.mark.slow
def test_the_site_and_the_solutions_show_the_plain_cell(tmp_path):
    course_with(tmp_path, [RESULT])
    write(tmp_path / "course.toml", '[site]\nassignments = ["tiny"]')
    for command in ("release", "site"):
        finished = run(tmp_path, "course", command)
        assert finished.returncode == 0, finished.stderr
    pages = [*tmp_path.glob("site/**/*.html"), *tmp_path.glob("staff/**/*.html")]
    text = "".join(page.read_text("utf-8") for page in pages)
    assert text.count('<details class="spoiler">') == 1
    assert "result-fold" not in text and "OutputFolding" not in text


def test_only_given_code_is_folded(tmp_path):
    cells = tiny_cells()
    for raw in cells[2:]:
        raw["metadata"]["tags"] = ["spoiler"]
    assert COMMENT not in json.dumps(released(make_course(tmp_path, cells)))


def test_the_author_hears_of_a_cell_that_would_be_taken_for_a_spoiler(tmp_path):
    assignment = course_with(tmp_path, [RESULT, cell("twin", RESULT["source"] + "\n")])
    (warning,) = fold_warnings([handout_of(assignment)])
    assert warning.startswith("sums.ipynb, cell 'twin': It has the same text as a `spoiler` cell")


def test_the_author_hears_of_a_heading_that_a_fold_cannot_hide(tmp_path):
    cells = [
        cell("told", "## The line wins\n\nIt does.", "markdown", ["spoiler"]),
        cell("comment", "```python\n# a comment\n```", "markdown", ["spoiler"]),
    ]
    (warning,) = fold_warnings([handout_of(course_with(tmp_path, cells))])
    assert "cell 'told'" in warning and "contents shows its heading 'The line wins'" in warning


def test_a_notebook_from_before_cell_ids_gets_none(tmp_path):
    cells = [{key: raw[key] for key in raw if key != "id"} for raw in [*tiny_cells(), RESULT]]
    make_course(tmp_path)
    write(tmp_path / "source/tiny/sums.ipynb", notebook(cells) | {"nbformat_minor": 4})
    assert run(tmp_path, "course", "release").returncode == 0
    content = json.loads((tmp_path / "release/tiny/sums.ipynb").read_bytes())
    assert COMMENT in json.dumps(content)
    assert not any("id" in raw for raw in content["cells"])


def test_a_fold_hides_the_outputs_after_it_in_colabs_markup(browser):
    output = '<div class="{}"><div class="output_subarea">{}</div></div>'
    outputs = output.format("display_data", FOLD) + output.format("stream", "<pre>9</pre>")
    with browser.new_page() as page:
        page.set_content(f'<div id="output-area"><div id="output-body">{outputs}</div></div>')
        assert page.locator("pre").is_hidden()
        page.locator("summary").click()
        assert page.locator("pre").is_visible()
