"""In "Towards networks", answers drive the pictures, and a stuck student can go on.

The last exercise accepts any honest choice, and a slip in an earlier answer loses points once.
"""

import itertools
import re
from unittest import mock

import pytest

from course.cli.init import copy_template
from course.cli.simulate import model_answers
from course.explorers.explorer import Explorer
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from tests.corpus.notebooks import cells_of, tasks
from tests.courses import automatic, by_student, hand_in
from tests.lesson.reading import SOURCE, Reading, fails_on_a_warning
from tests.lesson.test_regularization_pages import faults_of_pictures

NOTEBOOK = "towards-networks/towards-networks.ipynb"
CELLS = cells_of(SOURCE / NOTEBOOK)
BLANK = "raise NotImplementedError()"
PICTURES = [
    ("training-explorer", "descend"),
    ("stop-picture", "descend"),
    ("stop-picture", "stop_early"),
    ("width-explorer", "hidden_layer"),
    ("shuffled-picture", "hidden_layer"),
    ("dropout-picture", "hidden_layer"),
    ("dropout-picture", "dropout"),
]


@pytest.fixture(autouse=True)
def explorers_return_their_last_still(monkeypatch):
    def last_still(explorer, **fixed):
        return explorer.draw(**explorer.start() | explorer.stills[-1], **fixed)

    monkeypatch.setattr(Explorer, "__call__", last_still)


@pytest.mark.slow
@fails_on_a_warning
@pytest.mark.parametrize("answer", [BLANK, pytest.param("return None, 7", marks=pytest.mark.slow)])
def test_a_picture_names_its_stand_in_while_an_answer_is_not_right(answer):
    lesson = Reading(NOTEBOOK, answer)
    for cell_id in dict(PICTURES):
        assert "stand-in" in lesson.picture(cell_id).alt
    assert "will appear here" in lesson.printed("misread")
    assert lesson.printed("your-choice") == ""


@pytest.mark.slow
@pytest.mark.parametrize(("cell_id", "function"), PICTURES)
def test_a_picture_is_drawn_with_the_students_function_once_it_is_right(cell_id, function):
    lesson = Reading(NOTEBOOK)
    spy = mock.Mock(wraps=lesson.names[function])
    lesson.names[function] = spy
    lesson.names["check"] = mock.Mock(is_right=lambda key, answer: answer is spy)
    lesson.picture(cell_id)
    assert spy.called


@pytest.mark.slow
@fails_on_a_warning
@pytest.mark.parametrize("answer", [None, BLANK], ids=["solved", "blank"])
def test_every_picture_is_labelled_and_fits_even_at_the_ends_of_its_sliders(answer, monkeypatch):
    def draw_extremes(explorer, **fixed):
        ends = [(control.values[0], control.values[-1]) for control in explorer.controls.values()]
        for values in itertools.product(*ends):
            explorer.draw(**dict(zip(explorer.controls, values, strict=True)), **fixed)

    monkeypatch.setattr(Explorer, "__call__", draw_extremes)
    faults = faults_of_pictures(Reading(NOTEBOOK, answer), monkeypatch)
    assert len(faults) >= 15
    assert sum(faults, []) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("widths", "lams", "points"),
    [
        ("[50, 500]", "[0.1]", 5),
        ("[1000]", "[1, 10]", 5),
        ("[200, 2000]", "[0]", 5),
        ("[20, 50]", "[0.1, 1]", 4),
        ("[500]", "[10, 100]", 4),
    ],
)
def test_an_honest_choice_earns_every_point_if_it_reaches_the_stated_accuracy(widths, lams, points):
    task = tasks()["ex-2-16"]
    choices = iter([widths, lams])
    source = re.sub(r"\[[\d., ]+\]", lambda _: next(choices), task.model_answer)
    assert task.points_on_both_sides(task.answered(source)) == (points, points)


@pytest.mark.slow
def test_the_site_does_not_state_the_choice_that_earns_the_last_point(monkeypatch):
    lesson = Reading(NOTEBOOK)
    shown = []
    monkeypatch.setattr("course.explorers.picture.Picture.show", lambda one: shown.append(one.alt))
    said = lesson.printed("misread") + "".join(shown)
    assert "98.5% right" in said
    assert "width" not in said and "λ" not in said
    assert "width 500 and λ = 0.1" in lesson.printed("your-choice")
    assert "notebook-only" in lesson.cells["your-choice"].metadata.tags


@pytest.mark.slow
def test_a_slip_in_an_earlier_answer_loses_points_only_there(tmp_path):
    copy_template(tmp_path)
    assignment = Assignment.load(Course(tmp_path), "towards-networks")
    answers = model_answers(assignment)
    answers["ex-2-12a"] = answers["ex-2-12a"].replace("W - rate", "W + rate")
    answers["ex-2-14"] = answers["ex-2-14"].replace("np.maximum(sums, 0)", "sums")
    hand_in(assignment, "simulated", answers)
    assert grade(assignment).faults == []
    assert automatic(by_student(assignment)["simulated"]) == {
        "test-2-12a": 1,
        "test-2-12b": 2,
        "test-2-13": 4,
        "test-2-14": 0.75,
        "test-2-15": 3,
        "test-2-16": 5,
    }


def test_students_read_fewer_than_2500_words():
    texts = [cell for cell in CELLS if cell.cell_type == "markdown"]
    given = [cell.source for cell in texts if not cell.id.startswith("written")]
    assert len(re.sub("<.*?>", "", " ".join(given)).split()) < 2500
