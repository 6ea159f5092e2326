import cProfile
import json
import pstats

import pytest

from course.cli.simulate import filled_in
from course.model.handed_in import submitted_cell
from course.rebuild.notebook import rebuild
from course.rebuild.submission import read_submission
from course.release.handout import make_handout
from course.release.output import release_files
from tests.courses import (
    MEAN,
    RIGHT,
    SQUARE,
    cell,
    graded,
    hand_in,
    make_course,
    notebook,
    prose,
    tiny_cells,
    write,
)
from tests.courses import answer as answer_cell

WRONG = "def square(x):\n    return 2 * x"


@pytest.fixture
def rebuilt(tmp_path):
    assignment = make_course(tmp_path)
    (notebook,) = assignment.notebooks

    def build(answers, after=None):
        cells = []
        for raw in filled_in(assignment, notebook, answers)["cells"]:
            cells += (after or {}).get(raw["id"], lambda raw: [raw])(raw)
        return rebuild(make_handout(assignment, notebook), list(map(submitted_cell, cells)))

    return build


def kinds(result):
    return [note.kind for note in result.notes]


def test_a_clean_notebook_needs_no_repair(rebuilt):
    result = rebuilt(RIGHT)
    assert {name: answer.source for name, answer in result.answers.items()} == RIGHT
    assert result.notes == []


def test_an_untouched_notebook_is_not_attempted(rebuilt):
    result = rebuilt({}, {"square": lambda raw: [raw, cell("scratch", "print(1)")]})
    assert [answer.attempted for answer in result.answers.values()] == [False] * 3
    assert result.notes == []


def test_an_earlier_releases_stub_is_not_an_answer(rebuilt):
    old = 'def square(n):\n    """Old words."""\n    raise NotImplementedError'
    result = rebuilt({"square": old}, {"end": lambda raw: [raw, cell("new", SQUARE)]})
    assert result.answers["square"].source == SQUARE
    assert kinds(result) == ["repair"]


@pytest.mark.parametrize(
    "answer", ["def square(x): return x * x", "square = lambda x: x * x", "passed = 1"]
)
def test_a_short_answer_is_not_a_stub(rebuilt, answer):
    assert rebuilt({"square": answer}).answers["square"].source == answer


def test_two_different_versions_are_a_doubt_with_both_originals(rebuilt):
    (note,) = rebuilt(RIGHT, {"end": lambda raw: [raw, cell("new", WRONG)]}).notes
    assert (note.kind, note.cell, note.original) == ("doubt", "square", [SQUARE, WRONG])


def test_a_copied_answer_cell_rewritten_for_another_exercise(rebuilt):
    result = rebuilt({"square": SQUARE}, {"square": lambda raw: [raw, {**raw, "source": MEAN}]})
    assert (result.answers["square"].source, result.answers["mean"].source) == (SQUARE, MEAN)


def test_two_answers_in_one_cell(rebuilt):
    assert rebuilt({"square": f"{SQUARE}\n\n{MEAN}"}).answers["mean"].source == MEAN


def test_an_answer_typed_into_the_test_cell(rebuilt):
    typed = {"test-mean": lambda raw: [{**raw, "source": f"{MEAN}\n{raw['source']}"}]}
    assert rebuilt({}, typed).answers["mean"].source == MEAN


def test_an_answer_typed_under_the_question(rebuilt):
    typed = {"ask-why": lambda raw: [{**raw, "source": raw["source"] + "\n\nSigns cancel."}]}
    assert rebuilt({}, typed).answers["why"].source == "Signs cancel."


def test_a_written_answer_far_from_its_place_is_not_taken_for_a_blank(rebuilt):
    (note,) = rebuilt({}, {"end": lambda raw: [raw, prose("new", "Signs cancel.")]}).notes
    assert (note.kind, note.cell, note.original) == ("doubt", "why", ["Signs cancel."])


def test_an_import_added_to_a_locked_cell_is_kept_but_nothing_else_there(rebuilt):
    edited = {"imports": lambda raw: [{**raw, "source": "import math\nnp = None"}]}
    result = rebuilt({"square": "def square(x):\n    return math.pow(x, 2)"}, edited)
    code = [step.source for step in result.steps if step.runs]
    assert code[:2] == ["import numpy as np", "import math"]


WORDS = "two minus signs cancel out"


@pytest.mark.parametrize(
    ("place", "change"),
    [
        ("ask-why", lambda raw: [{**raw, "source": raw["source"].replace("?", f"? {WORDS}.")}]),
        ("ask-why", lambda raw: [{**raw, "source": WORDS}]),
        ("why", lambda raw: [raw, cell("new", f'"""{WORDS}"""')]),
        ("why", lambda raw: [raw, cell("new", f'print("{WORDS}")')]),
        ("square", lambda raw: [{**raw, "source": f"{SQUARE}\n# {WORDS}"}]),
    ],
)
def test_writing_near_a_blank_answer_goes_to_a_ta(rebuilt, place, change):
    (note,) = rebuilt({}, {place: change}).notes
    assert (note.kind, note.cell) == ("doubt", "why") and WORDS in note.original[0]


@pytest.mark.parametrize(
    "after",
    [
        {"imports": lambda raw: [{**raw, "source": "import numpy.ma as np"}]},
        {"test-square": lambda raw: [raw, cell("new", "np = 3")]},
    ],
)
def test_an_answer_that_rests_on_a_redefined_name_is_suspect(rebuilt, after):
    assert rebuilt(RIGHT).doubts_if_points_lost == []
    (note,) = rebuilt(RIGHT, after).doubts_if_points_lost
    assert note.cell == "mean" and "`np`" in note.text


def test_a_cell_of_an_earlier_release_is_no_repair(tmp_path):
    def handout(assignment):
        return make_handout(assignment, assignment.notebooks[0])

    old = make_course(tmp_path)
    released = json.loads(release_files(old, [handout(old)])["sums.ipynb"])["cells"]
    cells = tiny_cells()
    cells[1]["source"] += "\nimport math"
    cells[4] = graded("test-square", 2, "assert square(0) == 0", "assert square(1) == 1")
    new = handout(make_course(tmp_path, cells))
    assert rebuild(new, list(map(submitted_cell, released))).notes == []
    released[4]["source"] = "pass"
    assert kinds(rebuild(new, list(map(submitted_cell, released)))) == ["repair"]


@pytest.mark.parametrize("blank_copy_too", [False, True])
def test_one_notebook_pasted_into_another(tmp_path, blank_copy_too):
    cube = "def cube(x):\n    return x**3"
    write(
        tmp_path / "source/tiny/cubes.ipynb",
        notebook([prose("c", "# Cubes"), answer_cell("cube", cube)]),
    )
    tiny = make_course(tmp_path)
    cubes, sums = tiny.notebooks
    if blank_copy_too:
        hand_in(tiny, "a", {})
    both = filled_in(tiny, sums, RIGHT)["cells"] + filled_in(tiny, cubes, {"cube": cube})["cells"]
    write(tiny.course.submitted("a", "tiny") / "sums.ipynb", notebook(both))
    found = read_submission(tiny, [make_handout(tiny, nb) for nb in tiny.notebooks], "a").notebooks
    answers = {n: a.source for _, rebuilt in found.values() for n, a in rebuilt.answers.items()}
    assert answers == RIGHT | {"cube": cube}


def test_the_work_grows_in_step_with_the_number_of_added_cells(rebuilt):
    def calls(count):
        chain = [cell(f"c{n}", f"v{count}_{n} = v{count}_{n + 1}") for n in range(count)]
        with cProfile.Profile() as profile:
            rebuilt(RIGHT | {"square": f"{SQUARE} + v{count}_0"}, {"title": lambda r: [r, *chain]})
        return pstats.Stats(profile).total_calls

    assert calls(600) < 3.3 * calls(200)


def test_a_name_from_a_test_cell_is_not_made_again(tmp_path):
    fits = graded("fits", 1, "assert seen", "seen = []\nseen.append(1)")
    tiny = make_course(tmp_path, [fits, answer_cell("last", "def last():\n    return seen[-1]")])
    cells = filled_in(tiny, tiny.notebooks[0], {"last": "def last():\n    return seen[0]"})["cells"]
    result = rebuild(make_handout(tiny, tiny.notebooks[0]), list(map(submitted_cell, cells)))
    assert [step.cell.name for step in result.steps] == ["fits", "last"]
