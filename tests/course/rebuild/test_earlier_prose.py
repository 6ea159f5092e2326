"""A notebook that was begun before the instructor reworded the release."""

import json
import shutil
from pathlib import Path

import pytest

from course.model.handed_in import submitted_cell
from course.rebuild.notebook import rebuild
from course.release.handout import make_handout
from course.release.output import release_files, write_release
from course.release.prose_record import record_of
from tests.courses import make_course, notebook, prose, tiny_cells, write

QUESTION = "Why is a square never negative? Answer in one sentence."
SAMPLE = Path(__file__).parents[2] / "stored/released-prose-format-1.txt"


def first_cells():
    cells = tiny_cells()
    place = [cell["id"] for cell in cells].index("ask-why")
    cells[place] = prose("ask-why", f"{QUESTION}\nThink of the signs of the two factors.")
    cells.insert(place + 2, prose("aside", "Squares turn up again in the next exercise."))
    return cells


def released(root, cells):
    tiny = make_course(root, cells)
    handout = make_handout(tiny, tiny.notebooks[0])
    write_release(tiny, files := release_files(tiny, [handout]))
    return tiny, json.loads(files["sums.ipynb"])["cells"]


def rebuilt(tiny, cells):
    return rebuild(make_handout(tiny, tiny.notebooks[0]), list(map(submitted_cell, cells)))


@pytest.mark.parametrize("releases", [0, 1, 2])
def test_the_old_wording_is_not_taken_for_an_answer(tmp_path, releases):
    _, begun = released(tmp_path, first_cells())
    tiny = make_course(tmp_path)
    for _ in range(releases):
        released(tmp_path, tiny_cells())
    result = rebuilt(tiny, begun)
    assert not result.answers["why"].attempted and result.notes == []


def test_what_the_student_added_to_the_old_wording_still_reaches_a_person(tmp_path):
    _, begun = released(tmp_path, first_cells())
    tiny, _ = released(tmp_path, tiny_cells())
    next(cell for cell in begun if cell["id"] == "aside")["source"] += ["\nThe signs cancel."]
    assert "The signs cancel." in rebuilt(tiny, begun).answers["why"].source


def test_a_release_that_kept_no_record_stands_in_for_one(tmp_path):
    first, begun = released(tmp_path, first_cells())
    record_of(first).unlink()
    assert not rebuilt(make_course(tmp_path), begun).answers["why"].attempted
    tiny, _ = released(tmp_path, tiny_cells())
    assert not rebuilt(tiny, begun).answers["why"].attempted


def test_an_answer_that_was_typed_into_the_release_folder_is_still_an_answer(tmp_path):
    tiny, cells = released(tmp_path, tiny_cells())
    cells.insert([cell["id"] for cell in cells].index("why"), prose("new", "The signs cancel."))
    write(tmp_path / "release/tiny/sums.ipynb", notebook(cells))
    assert rebuilt(tiny, cells).answers["why"].source == "The signs cancel."


def test_a_stored_record_is_understood(tmp_path):
    _, begun = released(tmp_path, first_cells())
    tiny, _ = released(tmp_path, tiny_cells())
    record_of(tiny).unlink()
    assert rebuilt(tiny, begun).answers["why"].attempted
    shutil.copy(SAMPLE, record_of(tiny))
    assert not rebuilt(tiny, begun).answers["why"].attempted
