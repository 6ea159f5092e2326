"""Every picture of the assignment is legible, and a stuck student can go on."""

import contextlib
import itertools
import re
from unittest import mock

import matplotlib.pyplot as plt
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from course.explorers.explorer import Explorer
from course.explorers.picture import Picture
from tests.lesson.reading import Reading, fails_on_a_warning

NOTEBOOKS = ["regularization/1-overfitting.ipynb", "regularization/2-ridge.ipynb"]


def show_only(lesson):
    return [cell for cell in lesson.cells.values() if "show-only" in cell.metadata.get("tags", [])]


def layout_faults(picture):
    """Words that leave their panel or run into each other, and axes without a label."""
    figure = picture.figure
    renderer = FigureCanvasAgg(figure).get_renderer()
    words = []
    for ax in figure.axes:
        titles = [child for child in ax.get_children() if type(child).__name__ == "Text"]
        words += [title for title in titles if title.get_text()]
        if ax.axison:
            words += [ax.xaxis.label, ax.yaxis.label]
            if not (ax.get_xlabel() and ax.get_ylabel()):
                yield f"no axis label: {picture.alt}"
    boxes = [(word, word.get_window_extent(renderer)) for word in words]
    for word, box in boxes:
        panels = {int(x // picture.panels[0].width) for x in box.intervalx}
        if len(panels) > 1 or not all(figure.bbox.contains(*corner) for corner in box.corners()):
            yield f"clipped: {word}"
    for (first, box), (second, other) in itertools.combinations(boxes, 2):
        if box.overlaps(other):
            yield f"overlap: {first} and {second}"


def faults_of_pictures(lesson, monkeypatch):
    """The layout faults of each picture that the notebook shows, found as it is drawn."""
    faults = []

    def record(figure, alt):
        picture = Picture(figure, alt)
        faults.append([*layout_faults(picture), *(["short alt text"] if len(alt) <= 50 else [])])
        return picture

    monkeypatch.setattr("helpers.style.Picture", record)
    monkeypatch.setattr("helpers.style.silence", contextlib.nullcontext)  # let warnings through
    for cell in show_only(lesson):
        lesson.printed(cell.id)
    return faults


@pytest.mark.slow
@fails_on_a_warning
@pytest.mark.parametrize("notebook", NOTEBOOKS)
def test_every_picture_is_labelled_and_fits_even_at_the_ends_of_its_sliders(notebook, monkeypatch):
    def draw_extremes(explorer, **fixed):
        ends = [(control.values[0], control.values[-1]) for control in explorer.controls.values()]
        for values in itertools.product(*ends):
            explorer.draw(**dict(zip(explorer.controls, values, strict=True)), **fixed)
        explorer.stills_html(**fixed)

    monkeypatch.setattr(Explorer, "__call__", draw_extremes)
    faults = faults_of_pictures(Reading(notebook), monkeypatch)
    assert len(faults) > 20
    assert sum(faults, []) == []


@fails_on_a_warning
@pytest.mark.parametrize("notebook", NOTEBOOKS)
@pytest.mark.parametrize("answer", ["pass", "return 'oops'", "return None, 7"])
def test_cells_that_use_a_wrong_answer_go_on_kindly(notebook, answer, monkeypatch):
    solvers = []
    monkeypatch.setattr(Explorer, "__call__", lambda _, solver: solvers.append(solver))
    lesson = Reading(notebook, answer)
    guarded = [cell for cell in show_only(lesson) if "is_right" in cell.source]
    assert guarded
    for cell in guarded:
        assert "will appear here" in lesson.printed(cell.id) or solvers.pop() is None


def test_the_plot_exercise_gets_the_right_weights_while_ridge_is_unwritten():
    solved, stuck = Reading(NOTEBOOKS[1]), Reading(NOTEBOOKS[1], "pass")
    expected = solved.ridge(solved.X, solved.y, solved.lam)
    assert stuck.w_map == pytest.approx(expected)


def test_the_students_own_plot_has_alt_text_that_says_what_they_drew(monkeypatch):
    lesson, shown = Reading(NOTEBOOKS[1]), []
    monkeypatch.setattr("course.explorers.kernel.get_ipython", mock.Mock)
    monkeypatch.setattr(Picture, "show", lambda picture: shown.append(picture.alt))
    lesson.printed("ex-2-5c")
    assert shown == [
        "Your plot, with 8 points. The line MLE runs from (-1.00, -0.69) to (1.00, 3.09). "
        "The line MAP runs from (-1.00, -0.14) to (1.00, 1.88)."
    ]
    assert plt.get_fignums() == []


@pytest.mark.slow
@pytest.mark.parametrize("notebook", [*NOTEBOOKS, "ridge-in-practice/ridge-in-practice.ipynb"])
def test_a_leftover_print_stays_out_of_later_cells_and_the_summary_counts_it_all(
    notebook, monkeypatch
):
    monkeypatch.setattr(Explorer, "__call__", Explorer.stills_html)
    lesson = Reading(notebook)
    for cell in lesson.cells.values():
        if cell.id.startswith("ex-"):
            exec(cell.source.replace("### BEGIN SOLUTION", "print('leftover')"), lesson.names)
    users = [
        cell for cell in show_only(lesson) if re.search("is_right|all_paths|trainer", cell.source)
    ]
    said = "".join(lesson.printed(cell.id) for cell in users)
    assert "leftover" not in said and "will appear" not in said
    tests = [
        cell for cell in lesson.cells.values() if "self-check" in cell.metadata.get("tags", ())
    ]
    rows = re.findall(r"✓ +Exercise.*/\s(\d+)", lesson.printed("summary"))
    assert list(map(int, rows)) == [cell.metadata.nbgrader.points for cell in tests]
