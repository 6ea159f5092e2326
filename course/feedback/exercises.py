"""Arranges one student's answers, scores and comments by exercise, as the pages show them.

The student's report, the class report, the marking page and Gradescope's results all use this.
"""

from dataclasses import dataclass
from itertools import groupby

from course.model.assignment import Assignment
from course.model.marks import Assessment, CellScore
from course.model.notebook import Cell, Notebook, Role
from course.model.rubric import MarkingItem, Rubrics
from course.model.runs import found_elsewhere
from course.records import (
    NOT_ATTEMPTED,
    AddedCell,
    Answer,
    Behaviour,
    MistakeFound,
    NotebookResult,
    Result,
    Verdict,
)

# These stand in for work that has not been graded, and for a notebook that could not be read.
EMPTY_RESULT = Result(submission_digest="", tests_digest="")
EMPTY_NOTEBOOK_RESULT = NotebookResult(file="", answers={}, verdicts={})


@dataclass(frozen=True)
class CellWork:
    """Holds all that is known about one answer cell or graded cell in a student's work."""

    cell: Cell
    answer: Answer | None  # for an answer cell
    verdict: Verdict | None  # for a test cell
    behaviour: Behaviour | None  # what a wrong answer did in the test, for staff alone
    cell_score: CellScore | None  # for a cell that carries points
    comment: str
    comment_is_earlier: bool  # the comment was written on an earlier attempt
    missed_items: list[MarkingItem]  # of the rubric; empty while `score` is None
    misplaced_texts: list[str]  # other cells that may have been meant for this blank one
    task_work: list[AddedCell] | None  # the cells added below a task; None if version 0.1 graded it

    @property
    def score(self) -> float | None:
        """Returns the cell's score, or None if it has none or a person has to look at it again."""
        if self.cell_score is None:
            return None
        return self.cell_score.score

    @property
    def points_lost(self) -> float:
        """Returns the points that were lost in this cell, which is 0 while it is unmarked."""
        if self.score is None:
            return 0
        return max(round(self.cell.points - self.score, 6), 0)

    @property
    def mistake(self) -> MistakeFound | None:
        """Returns the mistake to tell the student of, in a TA's words if a TA has named it."""
        if self.verdict is None or self.verdict.mistake is None:
            return None
        if self.score is not None and not self.points_lost:  # a TA has overruled the tests
            return None
        if self.cell_score and self.cell_score.named_mistake:
            named = self.cell_score.named_mistake
            wording = {"name": named.title, "advice": named.advice}
            return self.verdict.mistake.model_copy(update=wording)
        return self.verdict.mistake

    @property
    def is_blank(self) -> bool:
        """Returns whether the student made no attempt at this cell, here or in another cell."""
        if self.mistake:
            return self.mistake.name == NOT_ATTEMPTED
        if self.answer is None:
            return False
        return not self.answer.attempted and not self.misplaced_texts


@dataclass(frozen=True)
class ExerciseWork:
    """Holds a student's work on one exercise, which is all the cells under one heading."""

    title: str
    notebook: str
    was_read: bool  # the notebook was handed in and could be read
    cells: list[CellWork]

    @property
    def graded_cells(self) -> list[CellWork]:
        """Returns the work in the cells that carry points."""
        return [work for work in self.cells if work.cell.is_graded]

    @property
    def points(self) -> float:
        """Returns what the exercise is worth."""
        return sum(work.cell.points for work in self.graded_cells)

    @property
    def score(self) -> float:
        """Returns the points that have been earned so far."""
        return sum(work.score or 0 for work in self.graded_cells)

    @property
    def unmarked_points(self) -> float:
        """Returns what the cells that have no score yet are worth."""
        return sum(work.cell.points for work in self.graded_cells if work.score is None)

    @property
    def points_lost(self) -> float:
        """Returns the points that have been lost so far."""
        return sum(work.points_lost for work in self.graded_cells)


def work_in_cell(
    notebook: Notebook, cell: Cell, assessment: Assessment, result: Result, rubrics: Rubrics
) -> CellWork:
    """Gathers what the grader's result and the student's assessment say about one cell."""
    key = (notebook.name, cell.name)
    notebook_result = result.notebooks.get(notebook.name, EMPTY_NOTEBOOK_RESULT)
    cell_score = assessment.scores.get(key)
    missed_items = []
    if cell_score and cell_score.score is not None:
        missed_items = [item for item in rubrics.get(key, ()) if item.id in cell_score.missed]
    return CellWork(
        cell=cell,
        answer=notebook_result.answers.get(cell.name),
        verdict=notebook_result.verdicts.get(cell.name),
        behaviour=notebook_result.behaviours.get(cell.name),
        cell_score=cell_score,
        comment=assessment.comments.get(key, ""),
        comment_is_earlier=key in assessment.earlier_comments,
        missed_items=missed_items,
        misplaced_texts=found_elsewhere(result, notebook.name, cell.name),
        task_work=notebook_result.task_work.get(cell.name),
    )


def work_by_exercise(
    assignment: Assignment, assessment: Assessment, result: Result, rubrics: Rubrics
) -> list[ExerciseWork]:
    """Returns a student's work on each exercise, in the order of the notebooks."""
    exercises = []
    for notebook in assignment.notebooks:
        was_read = notebook.name in result.notebooks
        work_cells = [cell for cell in notebook.cells if cell.role is not Role.GIVEN]
        for title, cells in groupby(work_cells, key=lambda cell: cell.exercise):
            work = [work_in_cell(notebook, cell, assessment, result, rubrics) for cell in cells]
            exercises.append(ExerciseWork(title, notebook.name, was_read, work))
    return exercises
