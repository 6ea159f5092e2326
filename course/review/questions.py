"""What there is to mark: questions, and their answers sorted into piles of identical ones."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from course.gradebook.database import Database
from course.gradebook.entries import CellKey, Entry, Mark, read_entries
from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.notebook import Cell, Notebook
from course.model.work import answer_cells
from course.review.answers import ClassAnswers

COMMENTS_OFFERED = 12


@dataclass(frozen=True)
class Question:
    """A graded cell: a written answer, a task, or a test whose score a TA may override."""

    assignment: Assignment
    notebook: Notebook
    cell: Cell

    @property
    def key(self) -> CellKey:
        """The cell's key in an entry's marks."""
        return self.notebook.name, self.cell.name

    @cached_property
    def answer_cells(self) -> list[Cell]:
        """The cells that hold the work."""
        return answer_cells(self.notebook, self.cell)

    @property
    def commented(self) -> CellKey | None:
        """nbgrader keeps no comment on a test cell, so it goes on the answer."""
        return (self.notebook.name, self.answer_cells[-1].name) if self.answer_cells else None


class Response(NamedTuple):
    """One student's answer to a question, and its mark."""

    student: str
    entry: Entry  # with this question's mark and comment only
    mark: Mark
    comment: str
    comment_is_earlier: bool
    was_read: bool
    fingerprint: tuple[str, ...]
    text: str

    @property
    def likeness(self) -> tuple[object, ...]:
        """Identical answers that were marked differently are not alike, so they stay different."""
        return self.fingerprint, self.mark[1:], self.comment, self.comment_is_earlier


Pile = list[Response]


def version_of(pile: Pile) -> str:
    """Changes with anything that the TA's decision rested on."""
    return digest((one.mark.id, one.likeness) for one in pile)


def read_responses(db: Database, question: Question, answers: ClassAnswers) -> list[Response]:
    """In order of the gradebook's random ids, which says nothing about who is who."""
    notebook, key = question.notebook.name, question.key
    commented = question.commented or key
    shown = [(notebook, cell.name) for cell in question.answer_cells]
    responses = []
    entries = read_entries(db, question.assignment.name, cells={key, commented})
    for student, entry in entries.items():
        if key not in entry.marks or not (theirs := answers.of_entry(student, entry)):
            continue
        own = f"{student} {theirs.digests[0]}"  # work with no answer cell is like no other
        response = Response(
            student,
            entry,
            entry.marks[key],
            entry.comments.get(commented, ""),
            commented in entry.earlier_comments,
            notebook in theirs.notebooks,
            tuple(theirs.fingerprints.get(cell, own) for cell in shown) or (own,),
            "\n".join(theirs.texts.get(cell, "") for cell in shown),
        )
        responses.append(response)
    return sorted(responses, key=lambda response: response.mark.id)


def piles_of(responses: list[Response]) -> list[Pile]:
    """The answers that could be read, with identical ones together."""
    piles: dict[object, Pile] = {}
    for response in responses:
        if response.was_read:
            piles.setdefault(response.likeness, []).append(response)
    return list(piles.values())


def pile_around(responses: list[Response], grade_id: str, alone: bool) -> Pile:
    """The response with this mark, and unless `alone` those just like it. Empty if it is gone."""
    chosen = [one for one in responses if one.mark.id == grade_id]
    if alone or not chosen:
        return chosen
    likeness = chosen[0].likeness
    return [one for one in responses if one.likeness == likeness]


def reusable_comments(responses: list[Response]) -> list[str]:
    """The paragraphs already written on this question, the most used first."""
    paragraphs = (text.strip() for one in responses for text in one.comment.split("\n\n"))
    return [text for text, _ in Counter(filter(None, paragraphs)).most_common(COMMENTS_OFFERED)]
