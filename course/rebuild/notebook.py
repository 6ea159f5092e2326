"""Our notebook, with the student's answers and the cells they added."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from course.model.handed_in import SubmittedCell
from course.model.notebook import SET_UP, SHOW_ONLY, Cell, Role
from course.rebuild.ambiguities import Binders, ambiguous_code, doubt, misplaced_writing
from course.rebuild.answers import AnswerFinder
from course.rebuild.code import by_bound_name, part_binding
from course.rebuild.matching import match
from course.records import Answer, Note
from course.release.handout import Handout
from course.text.syntax import BUILT_IN, bound_names, needed_names

DEEPEST_BORROWING = 20


@dataclass(frozen=True, eq=False)
class Step:
    """One cell of a rebuilt notebook."""

    source: str
    is_code: bool
    cell: Cell | None = None  # None for one that the student added
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def is_test(self) -> bool:
        """Whether it is one of our test cells."""
        return self.cell is not None and self.cell.role is Role.TEST

    @property
    def is_students(self) -> bool:
        """Whether the student wrote it."""
        return self.cell is None or self.cell.is_answer

    @property
    def runs(self) -> bool:
        """Whether it runs in the student's process."""
        skipped = self.cell is not None and SHOW_ONLY in self.cell.tags
        return self.is_code and not self.is_test and not skipped


@dataclass(frozen=True)
class Rebuilt:
    """A notebook that is ready to run, and what was done to make it so."""

    steps: list[Step]
    answers: dict[str, Answer]
    notes: list[Note]
    suspicions: list[Note]  # doubts that arise only if the exercise loses points


def borrow(source: str, known: set[str], pool: Binders, depth: int = 0) -> list[str]:
    """Definitions from `pool` of the names that `source` lacks, each after what it needs."""
    borrowed: list[str] = []
    for name in sorted(needed_names(source)):
        if name in known or depth > DEEPEST_BORROWING:
            continue
        known.add(name)
        bound = name if name in pool else "*"  # `from a import *` may bind any name
        if bound in pool:
            part = part_binding(pool[bound][0], [bound])
            borrowed += [*borrow(part, known, pool, depth + 1), part]
    return list(dict.fromkeys(borrowed))


def supply_names(
    steps: list[Step], restored: list[str], notes: list[Note], suspicions: list[Note]
) -> list[Step]:
    """An answer may lean on a later cell, or on a line added to a cell that we restored."""
    pool = by_bound_name([*(s.source for s in steps if s.runs and s.is_students), *restored])
    known = set(BUILT_IN)
    supplied = []
    for step in steps:
        if step.runs:
            known |= bound_names(step.source)
            if step.is_students and (parts := borrow(step.source, known, pool)):
                supplied.append(Step("\n".join(parts), is_code=True))
                text = "Code from a later or a given cell was run early, for a cell that uses it."
                notes.append(Note(kind="repair", text=text, original=parts))
                if step.cell and step.cell.role is Role.ANSWER:
                    suspicions.append(doubt(step.cell, "it uses code from elsewhere.", parts))
        elif step.is_test:  # a test shares the student's names
            known |= bound_names(step.source)
        supplied.append(step)
    return supplied


def rebuild(handout: Handout, cells: Sequence[SubmittedCell]) -> Rebuilt:
    """The handout with the answers found in a student's `cells`, and the cells they added."""
    matching = match(handout, cells)
    finder = AnswerFinder(matching)
    answers = finder.find_all()
    added: dict[Cell | None, list[Step]] = {}
    for above, submitted in matching.added():
        step = Step(submitted.source, submitted.is_code, attachments=submitted.attachments)
        added.setdefault(above, []).append(step)
    steps = added.get(None, [])
    for cell in handout.cells:
        if answer := answers.get(cell.name):
            steps.append(Step(answer.source, cell.is_code, cell, answer.attachments))
        else:
            steps.append(Step(handout.texts[cell.name], cell.is_code, cell))
        steps += added.get(cell, [])
    restored = []
    for submitted, owner in matching.owners.items():
        if not owner.is_code or owner.is_answer:
            continue
        is_machinery = SET_UP in owner.tags or owner.role is Role.TEST
        if not is_machinery or submitted.source != handout.texts[owner.name]:
            restored.append(submitted.source)
    notes = [*matching.damage(), *finder.notes, *misplaced_writing(matching, answers)]
    suspicions = list(ambiguous_code(matching, answers))
    return Rebuilt(supply_names(steps, restored, notes, suspicions), answers, notes, suspicions)
