"""Finds the cases in which a low score may be the rebuild's doing, and not the student's.

A *rebuild* puts the student's answers into a fresh copy of the released notebook, whose cells are
"ours". This step follows `answers.py`. Each case becomes a *doubt*, which is a note that holds the
grade back until a person has confirmed it.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from course.model.handed_in import SubmittedCell, single_spaced
from course.model.notebook import SET_UP, Cell, Role
from course.rebuild.code import (
    FEWEST_WORDS,
    SourcesByName,
    code_that_binds,
    group_by_bound_name,
    is_stub,
    normalised_lines,
)
from course.rebuild.matching import CellMatching
from course.records import Answer, Note
from course.text.syntax import BUILT_IN, bound_names, defined_names, needed_names, parse

COMMENT = re.compile(r"#(.*)")


def doubt_note(cell: Cell, text: str, quoted: list[str]) -> Note:
    """Returns a note that asks a person to confirm how a cell was graded, and quotes some text."""
    return Note(kind="doubt", text=f"{cell.exercise}: {text}", cell=cell.name, original=quoted)


def _prose_in(submitted: SubmittedCell) -> list[str]:
    """Returns the lines of a Markdown cell, or the longer comments and strings of a code cell."""
    passages = submitted.source.split("\n")
    if not submitted.is_code:
        return passages
    tree = parse(submitted.source)
    if tree:  # otherwise any of its lines may be a sentence
        passages = COMMENT.findall(submitted.source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                passages.append(node.value)
    return [passage for passage in passages if len(passage.split()) >= FEWEST_WORDS]


def _may_hold_written_answer(
    matching: CellMatching, blank: Cell, submitted: SubmittedCell, follows: Cell | None
) -> bool:
    """Says whether a student's cell has words of their own that may be meant for a blank answer.

    If the student added that cell, `follows` is the last cell of ours before it.
    """
    if submitted.has_intact_checksum or matching.is_released_prose(submitted):
        return False  # it is our own code or prose, unchanged
    our_cell = matching.originals.get(submitted)  # what it is a copy of; None for an added cell
    location = our_cell or follows
    is_in_same_exercise = location is not None and location.exercise == blank.exercise

    given_text = ""
    if our_cell:
        if not is_in_same_exercise:
            return False
        # The words in these belong to another answer, or to the code that we pack into a notebook.
        if our_cell.role is Role.WRITTEN or SET_UP in our_cell.tags:
            return False
        given_text = matching.handout.texts[our_cell.name]
    elif submitted.is_code and not is_in_same_exercise and parse(submitted.source):
        return False  # the comments in working code are about that code

    given = single_spaced(f"{given_text} {blank.markers.text_stub}")
    return any(single_spaced(passage) not in given for passage in _prose_in(submitted))


def doubts_about_blank_answers(
    matching: CellMatching, answers: Mapping[str, Answer]
) -> Iterator[Note]:
    """Yields a doubt for each blank written answer whose text may be in another cell.

    Without a doubt, a blank would get 0 and nobody would look at it.
    """
    follows = {added.submitted: added.follows for added in matching.added_cells()}
    for cell in matching.handout.cells:
        is_written_in_markdown = cell.role is Role.WRITTEN and not cell.is_code
        if not is_written_in_markdown or answers[cell.name].attempted:
            continue
        found = []
        for submitted in matching.cells:
            if _may_hold_written_answer(matching, cell, submitted, follows.get(submitted)):
                found.append(submitted.source)
        if found:
            text = "no written answer, but the student wrote text elsewhere."
            yield doubt_note(cell, text, found)


class _NameSources(NamedTuple):
    """Holds the code cells that assign, import or define each name, by who wrote them."""

    given: SourcesByName
    model_answers: SourcesByName
    student: SourcesByName


def _collect_name_sources(matching: CellMatching) -> _NameSources:
    """Sorts the code of our notebook and of the student's by its author and by what it binds."""
    our_code = [cell for cell in matching.handout.cells if cell.is_code]
    given = [
        cell.source for cell in our_code if cell.role is Role.GIVEN and SET_UP not in cell.tags
    ]
    model_answers = [cell.source for cell in our_code if cell.is_answer]
    released = set(matching.handout.texts.values())
    student = [
        cell.source for cell in matching.cells if cell.is_code and cell.source not in released
    ]
    return _NameSources(
        given=group_by_bound_name(given),
        model_answers=group_by_bound_name(model_answers),
        student=group_by_bound_name(student),
    )


def _definitions_of(name: str, sources: SourcesByName) -> list[str]:
    """Returns the code that binds a name, from each of the cells that do."""
    return [code_that_binds(source, [name]) for source in sources.get(name, ())]


def _count_different(definitions: list[str]) -> int:
    """Counts the definitions that differ in more than layout and comments."""
    return len({normalised_lines(code) for code in definitions})


def _redefined_names(answer: str, sources: _NameSources) -> dict[str, list[str]]:
    """Returns the definitions of each name that the answer depends on and the student redefined.

    The answer depends on the names that it uses, and on those that their definitions use. A name
    may have one definition, or as many as our given cells and model answers give it.
    """
    redefined = {}
    seen = set()
    pending = sorted(needed_names(answer))
    while pending:
        name = pending.pop()
        if name in seen:
            continue
        seen.add(name)
        given = _definitions_of(name, sources.given)
        by_student = [
            code for code in _definitions_of(name, sources.student) if not is_stub(code, "")
        ]
        definitions = given + by_student

        used_in_turn: set[str] = set()
        for code in definitions:
            used_in_turn.update(needed_names(code))
        pending.extend(sorted(used_in_turn))

        if not by_student:
            continue
        expected_count = _count_different(given) + len(sources.model_answers.get(name, ()))
        if name in BUILT_IN or _count_different(definitions) > max(1, expected_count):
            redefined[name] = definitions
    return redefined


def doubts_about_code_answers(
    matching: CellMatching, answers: Mapping[str, Answer]
) -> Iterator[Note]:
    """Yields doubts about code answers, which matter only if the exercise loses points."""
    handout = matching.handout
    sources = _collect_name_sources(matching)
    for cell in handout.cells:
        if cell.role is not Role.ANSWER or not answers[cell.name].attempted:
            continue
        answer = answers[cell.name].source
        # If the text that students get defines functions, any other that the model answer defines
        # is only its helper.
        asked_for = defined_names(handout.texts[cell.name]) or defined_names(cell.source)
        missing = sorted(asked_for - bound_names(answer))
        if not parse(answer):
            yield doubt_note(cell, "a syntax error keeps the whole cell from running.", [answer])
        elif missing:
            yield doubt_note(cell, f"the answer does not define `{missing[0]}`.", [answer])
        for name, definitions in _redefined_names(answer, sources).items():
            text = f"the answer rests on `{name}`, which the student redefined."
            yield doubt_note(cell, text, definitions)
