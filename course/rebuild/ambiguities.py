"""Signs that a low score may be the rebuild's doing and not the student's."""

import ast
import re
from collections.abc import Iterator, Mapping

from course.model.handed_in import SubmittedCell, plain
from course.model.notebook import SET_UP, Cell, Role
from course.rebuild.code import by_bound_name, gist, is_stub, part_binding
from course.rebuild.matching import CellMatching
from course.records import Answer, Note
from course.text.syntax import BUILT_IN, bound_names, defined_names, needed_names, parse

COMMENT = re.compile(r"#(.*)")
FEWEST_WORDS = 4  # for comments and strings to be taken for an answer
Binders = Mapping[str, list[str]]  # name -> the cells that bind it


def doubt(cell: Cell, text: str, original: list[str]) -> Note:
    """A note that asks a person to confirm how this cell was graded."""
    return Note(kind="doubt", text=f"{cell.exercise}: {text}", cell=cell.name, original=original)


def passages(submitted: SubmittedCell) -> list[str]:
    """The lines of a cell that are prose."""
    found = submitted.source.split("\n")
    if not submitted.is_code:
        return found
    if tree := parse(submitted.source):
        strings = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant)]
        found = [*COMMENT.findall(submitted.source), *(s for s in strings if isinstance(s, str))]
    return [passage for passage in found if len(passage.split()) >= FEWEST_WORDS]


def misplaced_writing(matching: CellMatching, answers: Mapping[str, Answer]) -> Iterator[Note]:
    """A blank is an automatic 0, so words of the student's that may belong there go to a TA."""
    handout, above = matching.handout, {submitted: cell for cell, submitted in matching.added()}

    def may_answer(cell: Cell, submitted: SubmittedCell) -> bool:
        if submitted.as_released or matching.is_released_prose(submitted):
            return False
        owner = matching.owners.get(submitted)
        place = owner or above.get(submitted)
        nearby = place is not None and place.exercise == cell.exercise
        if owner and (not nearby or owner.role is Role.WRITTEN or SET_UP in owner.tags):
            return False
        if submitted.is_code and not nearby and parse(submitted.source):
            return False
        given = plain(
            " ".join([handout.texts[owner.name] if owner else "", cell.markers.text_stub])
        )
        return any(plain(passage) not in given for passage in passages(submitted))

    for cell in handout.cells:
        blank = cell.role is Role.WRITTEN and not cell.is_code and not answers[cell.name].attempted
        if blank and (found := [h.source for h in matching.cells if may_answer(cell, h)]):
            yield doubt(cell, "no written answer, but the student wrote text elsewhere.", found)


def contested_names(
    source: str, ours: Binders, models: Binders, theirs: Binders
) -> dict[str, list[str]]:
    """The names that `source` rests on and the student gave a second meaning, with each meaning.

    A name may have as many as the given cells and the model answers give it.
    """
    contested, seen, waiting = {}, set(), sorted(needed_names(source))
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        given = [part_binding(text, [name]) for text in ours.get(name, ())]
        own = [part_binding(text, [name]) for text in theirs.get(name, ())]
        own = [part for part in own if not is_stub(part, "")]
        waiting += sorted({needed for part in given + own for needed in needed_names(part)})
        if own:
            meanings = {gist(part) for part in given + own}
            allowed = len({gist(part) for part in given}) + len(models.get(name, ()))
            if name in BUILT_IN or len(meanings) > max(1, allowed):
                contested[name] = given + own
    return contested


def ambiguous_code(matching: CellMatching, answers: Mapping[str, Answer]) -> Iterator[Note]:
    """Doubts about code answers, which matter only where the exercise loses points."""
    handout = matching.handout
    given = [
        c for c in handout.cells if c.is_code and c.role is Role.GIVEN and SET_UP not in c.tags
    ]
    ours, released = by_bound_name(cell.source for cell in given), set(handout.texts.values())
    models = by_bound_name(cell.source for cell in handout.cells if cell.is_code and cell.is_answer)
    theirs = by_bound_name(
        h.source for h in matching.cells if h.is_code and h.source not in released
    )
    for cell in handout.cells:
        if cell.role is not Role.ANSWER or not answers[cell.name].attempted:
            continue
        source = answers[cell.name].source
        # A function that only the model answer has is its own helper.
        asked_for = defined_names(handout.texts[cell.name]) or defined_names(cell.source)
        if not parse(source):
            yield doubt(cell, "a syntax error keeps the whole cell from running.", [source])
        elif lacking := sorted(asked_for - bound_names(source)):
            yield doubt(cell, f"the answer does not define `{lacking[0]}`.", [source])
        for name, meanings in contested_names(source, ours, models, theirs).items():
            yield doubt(
                cell, f"the answer rests on `{name}`, which the student redefined.", meanings
            )
