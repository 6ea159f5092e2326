"""The simulated classes that the grading benchmark hands in, and the floor of their cost."""

import io
import os
import random
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from threadpoolctl import threadpool_limits

from benchmarks.plain_assignment import QUESTIONS
from course.cli.simulate import model_answers
from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.notebook import SHOW_ONLY, Role
from tests import corpus
from tests.courses import ROOT, hand_in

LESSON = "regularization"
NETWORKS = "towards-networks"
PLAIN = "plain"
SHARE_RIGHT = 0.7
ANSWERS = Path(__file__).with_name("answers")  # nothing may be tuned on these
Class = dict[str, dict[str, corpus.Answer]]
Scores = dict[str, dict[str, float | None]]


def possible_answers(name: str) -> list[corpus.Answer]:
    """The right and wrong answers to the assignment `LESSON`, `NETWORKS` or `PLAIN`."""
    if name == PLAIN:
        return [
            corpus.Answer(f"ex-{question.name}", kind, "", source)
            for question in QUESTIONS
            for kind, sources in (("right", question.right), ("mistake", question.wrong))
            for source in sources
        ]
    cells = model_answers(Assignment.load(Course(ROOT), name))
    untuned = [a for a in corpus.answers(ANSWERS) if a.cell_id in cells]
    if untuned:
        return untuned
    return [a for a in corpus.answers() if a.cell_id in cells and can_be_built_on(a)]


def can_be_built_on(answer: corpus.Answer) -> bool:
    """Says whether a right answer that uses this one can still earn its points."""
    is_too_slow = (answer.cell_id, answer.name) == ("ex-2-14", "loops")  # for Exercise 2.16
    return answer.name != "Not attempted" and not is_too_slow


def simulated_class(name: str, size: int) -> Class:
    """Each student's answers by cell. A smaller class is the start of a larger one."""
    rng = random.Random(0)
    pools: dict[tuple[str, bool], list[corpus.Answer]] = {}
    for answer in possible_answers(name):
        pools.setdefault((answer.cell_id, answer.kind == "right"), []).append(answer)
    cells = sorted({cell for cell, _ in pools})
    return {
        f"s{number:04}": {
            cell: rng.choice(pools[cell, rng.random() < SHARE_RIGHT]) for cell in cells
        }
        for number in range(size)
    }


def first(students: Class, size: int) -> Class:
    """The first `size` of the students."""
    return dict(list(students.items())[:size])


def own_cells(student: str, answers: dict[str, corpus.Answer]) -> dict[str, str]:
    """No two are the same text, and the lesson's plot is drawn once, as the released cell does."""
    cells = {cell: f"# by {student}\n{answer.source}" for cell, answer in answers.items()}
    if "ex-2-5c" in cells and "\nplot_lines(" not in cells["ex-2-5c"]:
        cells["ex-2-5c"] += "\nplot_lines(x, y, w_mle, w_map);"
    return cells


def submit(assignment: Assignment, students: Class) -> None:
    """Puts the students' notebooks in submitted/."""
    for student, answers in students.items():
        hand_in(assignment, student, model_answers(assignment) | own_cells(student, answers))


def checked_scores(assignment: Assignment, students: Class) -> Scores:
    """The tests' scores, after asserting that right answers alone have full marks."""
    scores: Scores = {student: {} for student in students}
    with Gradebook(f"sqlite:///{assignment.course.gradebook}") as gradebook:  # stock writes it too
        for student, answers in students.items():
            for notebook, cell in assignment.graded_cells:
                if cell.role is not Role.TEST:
                    continue
                grade = gradebook.find_grade(cell.name, notebook.name, assignment.name, student)
                answer = answers[cell.name.replace("test-", "ex-")]
                assert grade.auto_score is not None, answer
                assert (grade.auto_score == cell.points) == (answer.kind == "right"), answer
                scores[student][cell.name] = grade.auto_score
    return scores


def floor(students: Class) -> float:
    """Processor seconds a student for their own cells, plot drawn, after the rest has run."""
    os.environ["MPLBACKEND"] = "agg"
    import matplotlib.pyplot as plt

    namespace: dict[str, Any] = {}

    def run(source: str) -> None:
        with suppress(Exception), redirect_stdout(io.StringIO()):
            exec(source, namespace)
        for number in plt.get_fignums():
            plt.figure(number).savefig(io.BytesIO(), dpi=80)
        plt.close("all")

    for notebook in Assignment.load(Course(ROOT), LESSON).notebooks:
        for cell in notebook.cells:
            if cell.is_code and cell.role is not Role.TEST and SHOW_ONLY not in cell.tags:
                run(cell.source)
    with threadpool_limits(1):
        start = time.process_time()
        for student, answers in students.items():
            for source in own_cells(student, answers).values():
                run(source)
        return (time.process_time() - start) / len(students)
