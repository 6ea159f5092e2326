"""Whatever befalls a solved notebook, the score does not move."""

import random
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.cli.init import copy_template
from course.cli.simulate import filled_in, model_answers
from course.grade.workers import start_workers
from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.notebook import Role
from tests.courses import make_course
from tests.damage import DAMAGE, reordered, save


def damaged(assignment, worker, damages, rng):
    folder = assignment.course.submitted("student", assignment.name)
    shutil.rmtree(folder, ignore_errors=True)
    for notebook in assignment.notebooks:
        content = filled_in(assignment, notebook, model_answers(assignment))
        for damage in damages:
            damage(content, rng)
        save(content, folder, notebook.name, rng)
    return worker.ask("grade", "student").result()


def assert_whole(assignment, graded, damages):
    doubted = any(note.kind == "doubt" for note in graded.notes)
    for notebook, cell in assignment.graded_cells:
        result = graded.notebooks[notebook.name]
        if cell.role is Role.TEST:
            assert result.verdicts[cell.name].score == cell.points, result.answers
        elif not (doubted and reordered in damages):  # an unlabelled text has only its place
            found = result.answers[cell.name].source
            assert cell.model_answer.split() == found.split()[: len(cell.model_answer.split())]
    assert not doubted or reordered in damages, graded.notes


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    assignment = make_course(tmp_path_factory.mktemp("course"))
    with start_workers(assignment, 1) as (worker,):
        yield assignment, worker


@pytest.fixture(scope="module", params=["regularization", "ridge-in-practice", "towards-networks"])
def lesson(tmp_path_factory, request):
    root = tmp_path_factory.mktemp("course")
    copy_template(root)
    assignment = Assignment.load(Course(root), request.param)
    with start_workers(assignment, 1) as (worker,):
        yield assignment, worker


@pytest.mark.parametrize("damage", DAMAGE, ids=lambda damage: damage.__name__)
def test_each_kind_of_damage_alone(tiny, damage):
    for seed in range(4):
        assert_whole(tiny[0], damaged(*tiny, [damage], random.Random(seed)), [damage])


mixes = st.sets(st.sampled_from(range(len(DAMAGE)))).map(lambda s: [DAMAGE[i] for i in sorted(s)])


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(mixes, st.integers(0, 10**6))
def test_any_mix_of_damage(tiny, damages, seed):
    assert_whole(tiny[0], damaged(*tiny, damages, random.Random(seed)), damages)


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(mixes, st.integers(0, 10**6))
def test_any_mix_of_damage_to_the_lesson(lesson, damages, seed):
    assert_whole(lesson[0], damaged(*lesson, damages, random.Random(seed)), damages)
