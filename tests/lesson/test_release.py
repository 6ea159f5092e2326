"""The committed release, and the corpus of answers through the real grader."""

from itertools import zip_longest

import pytest

from course.cli.init import copy_template
from course.cli.simulate import model_answers
from course.exercises.finding import UNRECOGNISED
from course.grade.batch import grade
from course.grade.workers import start_workers
from course.model.assignment import Assignment
from course.model.files import files_in
from course.model.folder import Course
from course.model.notebook import Role
from course.release.audit import audit
from course.release.output import release_files
from tests.corpus import answers
from tests.courses import ROOT, by_student, hand_in, set_limits

pytestmark = pytest.mark.slow

BUILDS_ON = {"ex-2-12b": "ex-2-12a", "ex-2-16": "ex-2-14"}
NAMED_BY_ERROR = {"Returns no fitted network"}
NAMES = Course(ROOT).assignments()


@pytest.mark.parametrize("name", NAMES)
def test_release_is_what_source_gives(name):
    assignment = Assignment.load(Course(ROOT), name)
    with start_workers(assignment, 1) as (worker,):
        handouts = worker.ask("proof").result().handouts(assignment)
    committed = {n: p.read_bytes() for n, p in files_in(Course(ROOT).release(name)).items()}
    in_step = release_files(assignment, handouts) == committed
    assert in_step, "run `course release`"
    assert list(audit(assignment, handouts)) == []


@pytest.mark.parametrize("name", NAMES)
def test_the_corpus_through_the_confined_grader(tmp_path, name):
    """Each simulated student mixes answers, so a mistake that spread would show."""
    copy_template(tmp_path)
    assignment = Assignment.load(Course(tmp_path), name)
    set_limits(assignment, seconds=5)
    tests = {}
    for notebook in assignment.notebooks:
        for place, cell in enumerate(notebook.cells):
            if cell.role is Role.ANSWER:
                test = next(c for c in notebook.cells[place:] if c.role is Role.TEST)
                tests[cell.name] = notebook.name, test
    columns = [[answer for answer in answers() if answer.cell_id == cell] for cell in tests]
    staggered = [column[shift:] + column[:shift] for shift, column in enumerate(columns)]
    mixes = {f"s{n}": list(filter(None, mix)) for n, mix in enumerate(zip_longest(*staggered))}
    for student, mix in mixes.items():
        hand_in(assignment, student, model_answers(assignment) | {a.cell_id: a.source for a in mix})
    assert grade(assignment).faults == []
    wrong = []
    for student, status in by_student(assignment).items():
        by_cell = {answer.cell_id: answer for answer in mixes[student]}
        for answer in mixes[student]:
            earlier = by_cell.get(BUILDS_ON.get(answer.cell_id))
            if earlier and earlier.name == "Not attempted":  # then nothing takes its place
                continue
            notebook, test = tests[answer.cell_id]
            verdict = status.result.notebooks[notebook].verdicts[test.name]
            seen = verdict.score == test.points, verdict.mistake and verdict.mistake.name
            # The text of an error cannot leave a run that holds a model answer.
            is_unnamed = earlier and earlier.kind != "right" and seen == (False, UNRECOGNISED)
            if is_unnamed and answer.name in NAMED_BY_ERROR:
                continue
            if seen != ((True, None) if answer.kind == "right" else (False, answer.name)):
                wrong.append((answer.cell_id, answer.name, seen))
    assert wrong == []
