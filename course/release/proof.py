"""Defines the `Proof`, which holds all that a release learns by running an assignment's code.

`grade/trials.py` makes it. It stays valid while only the prose changes, so it is cached, and the
present prose is put around its code again.
"""

from dataclasses import replace
from typing import NamedTuple

from pydantic import BaseModel

from course.exercises.spec import Spec
from course.model.assignment import Assignment
from course.model.digests import tests_digest
from course.model.named_mistakes import released_mistakes, released_text
from course.model.notebook import Notebook
from course.release.audit import audit, feedback_faults, possible_leaks, rubric_warnings
from course.release.folds import fold_warnings
from course.release.handout import Handout, all_cells
from course.release.prose_record import released_prose
from course.release.regions import student_text
from course.release.self_checks import ExerciseOutline


class CellCode(NamedTuple):
    """Holds a code cell's text as the grader has it and as students get it."""

    source: str  # with any AUTOTEST lines written out
    released: str


class FaultsAndWarnings(NamedTuple):
    """Holds sentences for the author. A fault stops the release, and a warning does not."""

    faults: list[str]
    warnings: list[str]


CodeByCell = dict[str, CellCode]  # by the cell's name
Mistakes = dict[str, dict[str, str]]  # advice, by "notebook/test cell" and the mistake's name


class ReleasedCode(BaseModel):
    """Holds the part of a proof that needs no trial runs. It is all that the site uses."""

    code: list[CodeByCell]  # one for each notebook
    mistakes: Mistakes  # those that the author has declared

    def handouts(self, assignment: Assignment) -> list[Handout]:
        """Returns the notebooks as students get them, with the prose that the source has now."""
        handouts = []
        for notebook, code in zip(assignment.notebooks, self.code, strict=True):
            handouts.append(_handout_with_code(assignment, notebook, code))
        return handouts


class Proof(ReleasedCode):
    """Holds what running an assignment's code has shown."""

    confined: bool  # whether the model answers ran confined, as students' answers will
    faults: list[str]
    warnings: list[str]
    exercises: list[ExerciseOutline]
    taught: list[str] = []  # the ids of the mistakes, named by TAs, that a self-check can recognise

    def findings(self, assignment: Assignment, handouts: list[Handout]) -> FaultsAndWarnings:
        """Returns what reading the handouts shows, followed by what running the code has shown."""
        faults = list(audit(assignment, handouts))
        faults += feedback_faults(assignment, self.exercises)
        faults += self.faults
        warnings = possible_leaks(assignment, handouts)
        warnings += rubric_warnings(assignment)
        warnings += fold_warnings(handouts)
        warnings += self.warnings
        return FaultsAndWarnings(faults, warnings)


def inputs_of_proof(assignment: Assignment) -> list[object]:
    """Returns the key under which a proof is cached. The cache also watches what the code reads."""
    cells = all_cells(assignment.notebooks)
    names_and_headings = [(cell.name, cell.exercise) for cell in cells if cell.is_code]
    named_mistakes = released_text(released_mistakes(assignment))
    return [tests_digest(assignment), assignment.limits.confine, names_and_headings, named_mistakes]


def code_as_released(handout: Handout) -> CodeByCell:
    """Returns the texts of the handout's code cells."""
    code = {}
    for cell in handout.cells:
        if cell.is_code:
            code[cell.name] = CellCode(source=cell.source, released=handout.texts[cell.name])
    return code


def outline_of(spec: Spec) -> ExerciseOutline:
    """Returns the facts about an exercise that the prose has to agree with."""
    sections = {mistake.reread for mistake in spec.mistakes}
    sections.add(spec.reread)
    sections.discard("")
    return ExerciseOutline(spec.key, spec.name, sorted(sections))


def _handout_with_code(assignment: Assignment, notebook: Notebook, code: CodeByCell) -> Handout:
    """Returns a handout that has the notebook's own prose and this code."""
    cells = []
    texts = {}
    for cell in notebook.cells:
        if cell.is_code:
            cells.append(replace(cell, source=code[cell.name].source))
            texts[cell.name] = code[cell.name].released
        else:
            cells.append(cell)
            texts[cell.name] = student_text(cell)
    return Handout(replace(notebook, cells=tuple(cells)), texts, released_prose(assignment))
