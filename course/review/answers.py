"""Everyone's answers to a question, with their marks, and sorted into piles of identical ones."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from course.model.digests import digest
from course.model.marks import CellScore, Question
from course.model.notebook import CellKey
from course.model.runs import found_elsewhere
from course.model.status import StudentStatus
from course.records import Result
from course.store.record import ClassRecord
from course.text.markup import LONGEST_MARKDOWN

COMMENTS_OFFERED = 12


class Response(NamedTuple):
    """One student's answer to a question, and its mark."""

    id: str
    student: str
    score: CellScore
    comment: str
    comment_is_earlier: bool
    was_read: bool
    fingerprint: tuple[str, ...]  # two answers with the same one look the same to a TA
    text: str

    @property
    def likeness(self) -> tuple[object, ...]:
        """Identical answers that were marked differently are not alike, so they stay different."""
        score = self.score
        given = (
            score.without_mark,
            score.manual,
            score.extra_credit,
            score.recheck,
            tuple(score.missed),
        )
        return self.fingerprint, given, self.comment, self.comment_is_earlier


Pile = list[Response]


@cache
def response_id(student: str, key: CellKey) -> str:
    """Stands for a student's answer in addresses. Its order differs from question to question."""
    return digest([student, key])[:16]


def texts_of(result: Result) -> dict[CellKey, tuple[str, str]]:
    """The fingerprint and the text of each answer: as much as can stay in memory for a class."""
    found = {}
    for notebook, read in result.notebooks.items():
        for name, answer in read.answers.items():
            text = "\n".join(found_elsewhere(result, notebook, name)) or answer.source.strip()
            fingerprint = digest([text, answer.attachments, answer.output])
            found[notebook, name] = fingerprint, text[:LONGEST_MARKDOWN]
        for name, cells in read.task_work.items():
            text = "\n".join(cell.source for cell in cells)
            found[notebook, name] = "", text[:LONGEST_MARKDOWN]
    return found


class ClassAnswers:
    """The answers in a record. A result is read again only when its run is replaced."""

    def __init__(self, record: ClassRecord) -> None:
        self.record = record
        self.known: dict[str, tuple[object, dict[CellKey, tuple[str, str]]]] = {}

    def texts(self, status: StudentStatus) -> dict[CellKey, tuple[str, str]]:
        """As `texts_of`, for the student's work that counts."""
        run = status.last_run
        version = run and (run.submission_digest, run.verdicts, run.result_bytes)
        if status.student not in self.known or self.known[status.student][0] != version:
            result = status.result
            self.known[status.student] = version, texts_of(result) if result else {}
        return self.known[status.student][1]

    def responses(self, question: Question) -> list[Response]:
        """In order of their ids, which says nothing about who is who."""
        key, commented = question.key, question.commented or question.key
        responses = []
        for student, stored in self.record.students.items():
            status, sheet = stored.status, stored.status.sheet
            if key not in sheet.scores:
                continue
            texts = self.texts(status)
            shown = [texts.get((key[0], cell.name), ("", "")) for cell in question.answer_cells]
            fingerprint = tuple(fingerprint for fingerprint, _ in shown)
            if not (fingerprint and all(fingerprint)):  # work with no answer cell is like no other
                fingerprint = student, sheet.answers[key]
            response = Response(
                id=response_id(student, key),
                student=student,
                score=sheet.scores[key],
                comment=sheet.comments.get(commented, ""),
                comment_is_earlier=commented in sheet.earlier_comments,
                was_read=bool(status.last_run and key[0] in status.last_run.answers),
                fingerprint=fingerprint,
                text="\n".join(text for _, text in shown),
            )
            responses.append(response)
        return sorted(responses, key=lambda response: response.id)


def version_of(pile: Pile) -> str:
    """Changes with anything that the TA's decision rested on."""
    return digest((one.id, one.likeness) for one in pile)


def piles_of(responses: list[Response]) -> list[Pile]:
    """The answers that could be read, with identical ones together."""
    piles: dict[object, Pile] = {}
    for response in responses:
        if response.was_read:
            piles.setdefault(response.likeness, []).append(response)
    return list(piles.values())


def pile_around(responses: list[Response], wanted: str, alone: bool) -> Pile:
    """The response with this id, and unless `alone` those just like it. Empty if it is gone."""
    chosen = [one for one in responses if one.id == wanted]
    if alone or not chosen:
        return chosen
    likeness = chosen[0].likeness
    return [one for one in responses if one.likeness == likeness]


def reusable_comments(responses: list[Response]) -> list[str]:
    """The paragraphs already written on this question, the most used first."""
    paragraphs = (text.strip() for one in responses for text in one.comment.split("\n\n"))
    return [text for text, _ in Counter(filter(None, paragraphs)).most_common(COMMENTS_OFFERED)]
