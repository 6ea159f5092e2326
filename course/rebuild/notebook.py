"""Rebuilds one notebook from our released cells, a student's answers and the cells they added.

The student's copies of all other cells are thrown away. `course.run` and `course.judge` take the
result. A *handout* is a source notebook with the text that students get of each cell, and a *doubt*
is a note that asks a person to confirm how something was graded.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from course.model.handed_in import SubmittedCell
from course.model.notebook import SET_UP, SHOW_ONLY, Cell, Role
from course.rebuild.ambiguities import (
    doubt_note,
    doubts_about_blank_answers,
    doubts_about_code_answers,
)
from course.rebuild.answers import AnswerFinder
from course.rebuild.code import SourcesByName, code_that_binds, group_by_bound_name
from course.rebuild.matching import CellMatching, match_cells
from course.records import Answer, Note
from course.release.handout import Handout
from course.text.syntax import BUILT_IN, bound_names, needed_names

MOST_DEFINITIONS_IN_A_CHAIN = 20  # of which each is needed by the one before
STAR_IMPORT = "*"  # is the name that `from a import *` counts as binding


@dataclass(frozen=True, eq=False)
class Step:
    """Holds one cell of a rebuilt notebook: a given cell, a test, an answer or an added cell."""

    source: str
    is_code: bool
    cell: Cell | None = None  # our cell in this place; None for one that the student added
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def is_test(self) -> bool:
        """Says whether it is one of our test cells."""
        return self.cell is not None and self.cell.role is Role.TEST

    @property
    def is_students(self) -> bool:
        """Says whether the student wrote it."""
        return self.cell is None or self.cell.is_answer

    @property
    def runs(self) -> bool:
        """Says whether it is code that grading runs, other than a test."""
        if not self.is_code or self.is_test:
            return False
        return self.cell is None or SHOW_ONLY not in self.cell.tags


@dataclass(frozen=True)
class Rebuilt:
    """Holds a notebook that is ready to run, and notes on what was done to make it so."""

    steps: list[Step]
    answers: dict[str, Answer]  # by the name of the answer cell
    notes: list[Note]
    doubts_if_points_lost: list[Note]  # each is dropped if its exercise has full marks


def rebuild(handout: Handout, cells: Sequence[SubmittedCell]) -> Rebuilt:
    """Returns the handout with the answers in a student's `cells`, and the cells they added."""
    matching = match_cells(handout, cells)
    finder = AnswerFinder(matching)
    answers = finder.find_all()
    notes = [
        *matching.notes_on_restored_cells(),
        *finder.notes,
        *doubts_about_blank_answers(matching, answers),
    ]
    doubts_if_points_lost = list(doubts_about_code_answers(matching, answers))
    rebuilt = Rebuilt(_arrange_steps(matching, answers), answers, notes, doubts_if_points_lost)
    return _with_missing_definitions(rebuilt, _discarded_code(matching))


def _arrange_steps(matching: CellMatching, answers: dict[str, Answer]) -> list[Step]:
    """Returns our cells in our order, each followed by those that the student added below it."""
    added_below: dict[Cell | None, list[Step]] = {}
    for added in matching.added_cells():
        submitted = added.submitted
        step = Step(submitted.source, submitted.is_code, attachments=submitted.attachments)
        added_below.setdefault(added.follows, []).append(step)

    steps = added_below.get(None, [])  # those at the very top
    for cell in matching.handout.cells:
        if cell.name in answers:
            answer = answers[cell.name]
            steps.append(Step(answer.source, cell.is_code, cell, answer.attachments))
        else:
            steps.append(Step(matching.handout.texts[cell.name], cell.is_code, cell))
        steps.extend(added_below.get(cell, []))
    return steps


def _discarded_code(matching: CellMatching) -> list[str]:
    """Returns the student's copies of our code cells, in which they may have defined something.

    An unchanged set-up cell or test is left out, as an answer is not meant to depend on it.
    """
    sources = []
    for submitted, original in matching.originals.items():
        if not original.is_code or original.is_answer:
            continue
        is_for_checking = SET_UP in original.tags or original.role is Role.TEST
        if is_for_checking and submitted.source == matching.handout.texts[original.name]:
            continue
        sources.append(submitted.source)
    return sources


def _missing_definitions(
    source: str, known_names: set[str], available: SourcesByName, depth: int = 0
) -> list[str]:
    """Returns the code from `available` that defines what `source` uses and is not yet known.

    Each definition comes after those that it needs in turn. The names are added to `known_names`.
    """
    if depth > MOST_DEFINITIONS_IN_A_CHAIN:
        return []
    definitions: list[str] = []
    for name in sorted(needed_names(source)):
        if name in known_names:
            continue
        known_names.add(name)
        bound_name = name if name in available else STAR_IMPORT  # which may provide any name
        if bound_name not in available:
            continue
        first_cell = available[bound_name][0]
        definition = code_that_binds(first_cell, [bound_name])
        definitions.extend(_missing_definitions(definition, known_names, available, depth + 1))
        definitions.append(definition)
    return list(dict.fromkeys(definitions))  # without repeats


def _with_missing_definitions(rebuilt: Rebuilt, discarded_code: list[str]) -> Rebuilt:
    """Returns the notebook with a step before each of the student's that uses an undefined name.

    In Jupyter, their code may have got that name from a later cell, or from a line that they added
    to one of ours. The new step holds that definition, and a note says so.
    """
    students_code = [step.source for step in rebuilt.steps if step.runs and step.is_students]
    available = group_by_bound_name([*students_code, *discarded_code])
    known_names = set(BUILT_IN)
    steps = []
    notes = list(rebuilt.notes)
    doubts_if_points_lost = list(rebuilt.doubts_if_points_lost)
    for step in rebuilt.steps:
        if step.runs or step.is_test:  # a test shares the student's names
            known_names.update(bound_names(step.source))
        definitions = []
        if step.runs and step.is_students:
            definitions = _missing_definitions(step.source, known_names, available)
        if definitions:
            steps.append(Step("\n".join(definitions), is_code=True))
            text = "Code from a later or a given cell was run early, for a cell that uses it."
            notes.append(Note(kind="repair", text=text, original=definitions))
            if step.cell and step.cell.role is Role.ANSWER:
                doubt = doubt_note(step.cell, "it uses code from elsewhere.", definitions)
                doubts_if_points_lost.append(doubt)
        steps.append(step)
    return Rebuilt(steps, rebuilt.answers, notes, doubts_if_points_lost)
