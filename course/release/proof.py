"""What running an assignment's code has shown. It holds for as long as only the prose changes."""

from dataclasses import replace

from pydantic import BaseModel

from course.exercises.spec import Spec
from course.model.assignment import Assignment
from course.model.digests import tests_digest
from course.model.named_mistakes import released_mistakes, released_text
from course.model.notebook import Notebook
from course.release.audit import audit, feedback_faults, possible_leaks, rubric_warnings
from course.release.handout import Handout
from course.release.prose_record import released_prose
from course.release.regions import student_text
from course.release.self_checks import ExerciseOutline

Code = dict[str, tuple[str, str]]
"""By cell name: the source with any AUTOTEST lines written out, and what students get of it."""
Mistakes = dict[str, dict[str, str]]
"""By "notebook/test cell": the advice for each mistake, by the mistake's name."""


class Proof(BaseModel):
    """A fault stops the release, and a warning does not. `code` has an entry for each notebook."""

    confined: bool
    faults: list[str]
    warnings: list[str]
    code: list[Code]
    exercises: list[ExerciseOutline]
    mistakes: Mistakes
    taught: list[str] = []  # the ids of the mistakes, named by TAs, that a self-check can recognise

    def handouts(self, assignment: Assignment) -> list[Handout]:
        """The notebooks as students get them, with the prose that the source has now."""
        pairs = zip(assignment.notebooks, self.code, strict=True)
        return [handout_from(assignment, notebook, code) for notebook, code in pairs]

    def findings(self, assignment: Assignment, handouts: list[Handout]) -> tuple[list, list]:
        """The faults and the warnings, with those that reading the handouts shows."""
        faults = [*audit(assignment, handouts), *feedback_faults(assignment, self.exercises)]
        warnings = possible_leaks(assignment, handouts) + rubric_warnings(assignment)
        return faults + self.faults, warnings + self.warnings


def inputs_of_proof(assignment: Assignment) -> list[object]:
    """Returns what the proof is given. Its record says what that code reads in turn."""
    cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
    places = [(cell.name, cell.exercise) for cell in cells if cell.is_code]
    names = released_text(released_mistakes(assignment))
    return [tests_digest(assignment), assignment.limits.confine, places, names]


def code_as_released(handout: Handout) -> Code:
    """The handout's code cells."""
    return {c.name: (c.source, handout.texts[c.name]) for c in handout.cells if c.is_code}


def outline_of(spec: Spec) -> ExerciseOutline:
    """What the prose has to agree with."""
    sections = {spec.reread, *(mistake.reread for mistake in spec.mistakes)} - {""}
    return ExerciseOutline(spec.key, spec.name, sorted(sections))


def handout_from(assignment: Assignment, notebook: Notebook, code: Code) -> Handout:
    """The notebook's prose, around this code."""
    cells, texts = [], {}
    for cell in notebook.cells:
        source, text = code[cell.name] if cell.is_code else (cell.source, student_text(cell))
        cells.append(replace(cell, source=source))
        texts[cell.name] = text
    return Handout(replace(notebook, cells=tuple(cells)), texts, released_prose(assignment))
