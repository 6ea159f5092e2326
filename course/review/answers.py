"""Gives the marking page the whole class's answers to a question, with their marks.

Answers that read the same and have the same mark and comment are called identical. A teaching
assistant (TA) sees only one of them, and marks them all at once.
"""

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


class StudentAnswer(NamedTuple):
    """Holds one student's answer to a question, with its score and comment."""

    id: str
    student: str
    score: CellScore
    comment: str
    comment_is_earlier: bool  # the comment was written on an earlier attempt
    was_read: bool  # the notebook was handed in and could be read
    fingerprint: tuple[str, ...]  # two answers with the same one look the same to a TA
    text: str

    @property
    def comparison_key(self) -> tuple[object, ...]:
        """Returns a value that is equal for answers that look the same and are marked the same."""
        marking = (
            self.score.without_mark,
            self.score.manual,
            self.score.extra_credit,
            self.score.recheck,
            tuple(self.score.missed),
        )
        return self.fingerprint, marking, self.comment, self.comment_is_earlier


IdenticalAnswers = list[StudentAnswer]


class CellText(NamedTuple):
    """Holds as much of a student's answer cell as can stay in memory for a whole class."""

    fingerprint: str  # a digest of the text, pictures and output; empty for a task
    text: str


NO_TEXT = CellText("", "")


@cache
def answer_id_for(student: str, key: CellKey) -> str:
    """Returns the id that stands for a student's answer in addresses, and hides who wrote it."""
    return digest([student, key])[:16]


def cell_texts_in(result: Result) -> dict[CellKey, CellText]:
    """Returns the text of each answer cell and each task in one student's result."""
    texts = {}
    for notebook_name, notebook_result in result.notebooks.items():
        for cell_name, answer in notebook_result.answers.items():
            misplaced_texts = found_elsewhere(result, notebook_name, cell_name)
            text = "\n".join(misplaced_texts) or answer.source.strip()
            fingerprint = digest([text, answer.attachments, answer.output])
            texts[notebook_name, cell_name] = CellText(fingerprint, text[:LONGEST_MARKDOWN])
        for cell_name, added_cells in notebook_result.task_work.items():
            text = "\n".join(cell.source for cell in added_cells)
            texts[notebook_name, cell_name] = CellText("", text[:LONGEST_MARKDOWN])
    return texts


class CachedTexts(NamedTuple):
    """Holds one student's cell texts, and tells which run of the grader they came from."""

    run_identity: object
    texts: dict[CellKey, CellText]


class ClassAnswers:
    """Reads the answers in a class's record, and keeps their texts until the work is regraded."""

    def __init__(self, record: ClassRecord) -> None:
        self.record = record
        self._cache: dict[str, CachedTexts] = {}  # by student

    def cell_texts(self, status: StudentStatus) -> dict[CellKey, CellText]:
        """Returns the text of each answer cell in the student's attempt that counts."""
        run = status.last_run
        if run is None:
            return {}
        run_identity = (run.submission_digest, run.verdicts, run.result_bytes)
        cached = self._cache.get(status.student)
        if cached is None or cached.run_identity != run_identity:
            result = status.result  # this reads a file
            texts = cell_texts_in(result) if result else {}
            cached = CachedTexts(run_identity, texts)
            self._cache[status.student] = cached
        return cached.texts

    def answers_to(self, question: Question) -> list[StudentAnswer]:
        """Returns everyone's answer, in order of id, which differs from question to question."""
        answers = []
        for stored in self.record.students.values():
            if question.key in stored.status.assessment.scores:
                answers.append(self._answer_of(stored.status, question))
        return sorted(answers, key=lambda answer: answer.id)

    def _answer_of(self, status: StudentStatus, question: Question) -> StudentAnswer:
        """Returns one student's answer, which for a test can be spread over several cells."""
        key = question.key
        notebook_name = question.notebook.name
        assessment = status.assessment
        texts = self.cell_texts(status)
        cells = [texts.get((notebook_name, cell.name), NO_TEXT) for cell in question.answer_cells]

        fingerprint = tuple(cell.fingerprint for cell in cells)
        if not fingerprint or "" in fingerprint:
            # A task, or work that could not be read, is never taken to be like anyone else's.
            fingerprint = (status.student, assessment.answer_digests[key])

        comment_key = question.commented or key
        run = status.last_run
        return StudentAnswer(
            id=answer_id_for(status.student, key),
            student=status.student,
            score=assessment.scores[key],
            comment=assessment.comments.get(comment_key, ""),
            comment_is_earlier=comment_key in assessment.earlier_comments,
            was_read=run is not None and notebook_name in run.answers,
            fingerprint=fingerprint,
            text="\n".join(cell.text for cell in cells),
        )


def find_answer(answers: list[StudentAnswer], answer_id: str) -> StudentAnswer | None:
    """Returns the answer with this id, or None if there is none."""
    for answer in answers:
        if answer.id == answer_id:
            return answer
    return None


def answers_to_mark_together(
    answers: list[StudentAnswer], answer_id: str, alone: bool
) -> IdenticalAnswers:
    """Returns the answer with this id and, unless `alone`, all that are identical to it.

    The list is empty if there is no such answer.
    """
    chosen = find_answer(answers, answer_id)
    if chosen is None:
        return []
    if alone:
        return [chosen]
    comparison_key = chosen.comparison_key
    return [answer for answer in answers if answer.comparison_key == comparison_key]


def sets_of_identical_answers(answers: list[StudentAnswer]) -> list[IdenticalAnswers]:
    """Sorts the answers that could be read into lists of identical ones."""
    by_comparison_key: dict[object, IdenticalAnswers] = {}
    for answer in answers:
        if answer.was_read:
            by_comparison_key.setdefault(answer.comparison_key, []).append(answer)
    return list(by_comparison_key.values())


def version_of(identical_answers: IdenticalAnswers) -> str:
    """Returns a digest of these answers and their marks, by which a save notices any change."""
    return digest((answer.id, answer.comparison_key) for answer in identical_answers)


def reusable_comments(answers: list[StudentAnswer]) -> list[str]:
    """Returns the paragraphs of the comments on these answers, the most used first."""
    uses: Counter[str] = Counter()
    for answer in answers:
        for paragraph in answer.comment.split("\n\n"):
            if paragraph.strip():
                uses[paragraph.strip()] += 1
    return [paragraph for paragraph, _ in uses.most_common(COMMENTS_OFFERED)]
