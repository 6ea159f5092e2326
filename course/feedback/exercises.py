"""One student's work, arranged by exercise."""

from dataclasses import dataclass
from itertools import groupby

from course.model.assignment import Assignment
from course.model.marks import CellScore, ScoreSheet
from course.model.notebook import Cell, Notebook, Role
from course.model.rubric import MarkingItem, Rubrics
from course.model.runs import found_elsewhere
from course.records import (
    NOT_ATTEMPTED,
    AddedCell,
    Answer,
    Behaviour,
    MistakeFound,
    Result,
    Verdict,
)


@dataclass(frozen=True)
class Part:
    """An answer cell or a graded cell, with what became of it."""

    cell: Cell
    answer: Answer | None
    verdict: Verdict | None
    behaviour: Behaviour | None  # for staff alone
    scored: CellScore | None
    comment: str
    comment_is_earlier: bool  # it is on an earlier attempt
    missed: list[MarkingItem]  # rubric items, while the mark stands
    elsewhere: list[str]  # text in other cells that may have been meant for this blank one
    task_work: list[AddedCell] | None  # None for a task graded by version 0.1

    @property
    def score(self) -> float | None:
        """None until there is a score that stands."""
        return self.scored.score if self.scored else None

    @property
    def lost(self) -> float:
        """The points lost; none while it is unmarked."""
        return 0 if self.score is None else max(round(self.cell.points - self.score, 6), 0)

    @property
    def mistake(self) -> MistakeFound | None:
        """None also where a TA has overruled the tests and given full marks."""
        overruled = self.score is not None and not self.lost
        if overruled or not (self.verdict and self.verdict.mistake):
            return None
        if self.scored and self.scored.named:
            words = {"name": self.scored.named.title, "advice": self.scored.named.advice}
            return self.verdict.mistake.model_copy(update=words)
        return self.verdict.mistake

    @property
    def is_blank(self) -> bool:
        """Whether the student made no attempt at it."""
        if self.mistake:
            return self.mistake.name == NOT_ATTEMPTED
        return bool(self.answer and not (self.answer.attempted or self.elsewhere))


@dataclass(frozen=True)
class ExerciseWork:
    """The parts under one heading."""

    title: str
    notebook: str
    was_read: bool
    parts: list[Part]

    @property
    def graded(self) -> list[Part]:
        """The parts that carry points."""
        return [part for part in self.parts if part.cell.is_graded]

    @property
    def points(self) -> float:
        """What the exercise is worth."""
        return sum(part.cell.points for part in self.graded)

    @property
    def score(self) -> float:
        """The points earned so far."""
        return sum(part.score or 0 for part in self.graded)

    @property
    def open_points(self) -> float:
        """What the unmarked parts are worth."""
        return sum(part.cell.points for part in self.graded if part.score is None)

    @property
    def lost(self) -> float:
        """The points lost so far."""
        return sum(part.lost for part in self.graded)


def part_of(
    notebook: Notebook, cell: Cell, sheet: ScoreSheet, result: Result, rubrics: Rubrics
) -> Part:
    """What became of one cell of a student's work."""
    key, read = (notebook.name, cell.name), result.notebooks.get(notebook.name)
    scored = sheet.scores.get(key)
    missed = scored.missed if scored and scored.score is not None else []
    return Part(
        cell,
        read.answers.get(cell.name) if read else None,
        read.verdicts.get(cell.name) if read else None,
        read.behaviours.get(cell.name) if read else None,
        scored,
        sheet.comments.get(key, ""),
        key in sheet.earlier_comments,
        [item for item in rubrics.get(key, ()) if item.id in missed],
        found_elsewhere(result, *key),
        read.task_work.get(cell.name) if read else None,
    )


def exercises(
    assignment: Assignment, sheet: ScoreSheet, result: Result, rubrics: Rubrics | None = None
) -> list[ExerciseWork]:
    """In the order of the notebooks. With no `rubrics`, no item is named as missed."""
    return [
        ExerciseWork(
            title,
            notebook.name,
            notebook.name in result.notebooks,
            [part_of(notebook, cell, sheet, result, rubrics or {}) for cell in cells],
        )
        for notebook in assignment.notebooks
        for title, cells in groupby(
            (cell for cell in notebook.cells if cell.role is not Role.GIVEN),
            key=lambda cell: cell.exercise,
        )
    ]
