"""Gathers the figures of the class report, which `templates/class.html` shows.

Students are added one at a time, so that the pictures in their results need not stay in memory.
"""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from course.feedback.exercises import CellWork, ExerciseWork
from course.model.assignment import Assignment
from course.model.notebook import Cell, CellKey, Role
from course.model.rubric import Rubrics
from course.model.status import State, StudentStatus
from course.records import MistakeFound, Result
from course.release.regions import student_text
from course.wrong_answers import BehaviourSorter, common_title

HISTOGRAM_BINS = 10
SLOWEST_CELLS_SHOWN = 5


@dataclass(frozen=True)
class StudentRow:
    """Holds what the class report says about one student."""

    student: str
    name: str
    state: State
    grade: float | None
    points_so_far: float | None  # None unless marking is all that is left to do
    lateness: str
    concerns: list[str]  # why someone on the staff has to look at this student's work
    link: str  # to their own report; empty if they have none


@dataclass
class CommonMistake:
    """Describes a mistake in code or a missed rubric item, and lists the students who have it."""

    exercise: str
    text: str  # the mistake's name, or the item's criterion
    is_rubric_item: bool = False
    reread: str = ""  # the section of the lesson that teaches it
    evidence: str = ""  # an input that fails, to tell apart the groups that no TA has named
    students: list[StudentRow] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)  # what each student's mistake was called
    out_of: int = 0  # the answers that were tested or marked by items, and were not blank

    @property
    def rate(self) -> float:
        """Returns the share of the answers that have this mistake, from 0 to 1."""
        return len(self.students) / (self.out_of or 1)


class WrittenAnswer(NamedTuple):
    """Holds the text that one student wrote in answer to a question."""

    row: StudentRow
    text: str


class SimilarAnswers(NamedTuple):
    """Holds the answers to one question that are nearly the same."""

    cell: Cell
    answers: list[WrittenAnswer]


class CellTime(NamedTuple):
    """Gives the processor time that one cell took for a student, on average and at most."""

    notebook: str
    cell: str
    mean_seconds: float
    longest_seconds: float


@dataclass
class HistogramBin:
    """Counts the students whose points fall in one tenth of the assignment's points."""

    final: int = 0  # with a final grade
    pending: int = 0  # with marking still to be done

    @property
    def total(self) -> int:
        """Returns the number of students of both kinds."""
        return self.final + self.pending


class ClassSummary:
    """Collects everything that the class report shows. Call `add_student` for each student."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.rubrics: Rubrics = {}
        self.rows: list[StudentRow] = []
        self.answers_to_mark = 0
        # The students about whom the grader noted something, by the note's kind and text.
        self.students_by_note: dict[tuple[str, str], list[StudentRow]] = defaultdict(list)

        # Every figure below counts the same students, who are these.
        self.counted_rows: list[StudentRow] = []
        self.scores: dict[CellKey, list[float]] = defaultdict(list)
        self.seconds: dict[CellKey, list[float]] = defaultdict(list)
        self.written_answers: dict[CellKey, list[WrittenAnswer]] = defaultdict(list)
        self.blank_counts: Counter[CellKey] = Counter()
        self._judged_counts: Counter[CellKey] = Counter()  # by tests, or by rubric items
        # Within each cell, these go by the id of a group of wrong answers or of a rubric item.
        self._mistakes: dict[CellKey, dict[str, CommonMistake]] = defaultdict(dict)
        self._students_who_missed: dict[tuple[CellKey, str], list[StudentRow]] = defaultdict(list)
        self._sorter = BehaviourSorter()

    def add_student(
        self, status: StudentStatus, exercises: list[ExerciseWork], result: Result, link: str
    ) -> None:
        """Adds one student to the report. `link` leads to their own report, if they have one."""
        points_so_far = None
        if exercises and status.state is State.UNMARKED:
            points_so_far = status.points_so_far
        row = StudentRow(
            student=status.student,
            name=status.name,
            state=status.state,
            grade=status.grade,
            points_so_far=points_so_far,
            lateness=status.lateness.remark,
            concerns=status.concerns,
            link=link,
        )
        self.rows.append(row)
        self.rubrics = status.rules.rubrics
        self.answers_to_mark += len(status.unmarked)
        self._add_notes(row, status)

        # A score for work that nobody could read is left out of the figures.
        exercises_read = [exercise for exercise in exercises if exercise.was_read]
        has_points = row.grade is not None or row.points_so_far is not None
        if not exercises_read or not has_points:
            return
        self.counted_rows.append(row)
        for exercise in exercises_read:
            for work in exercise.graded_cells:
                self._add_cell(row, (exercise.notebook, work.cell.name), work)
        for notebook_name, notebook_result in result.notebooks.items():
            for cell_name, seconds in notebook_result.seconds.items():
                self.seconds[notebook_name, cell_name].append(seconds)

    def _add_notes(self, row: StudentRow, status: StudentStatus) -> None:
        """Lists the student once under each of the grader's notes that is not also a concern."""
        distinct_notes = dict.fromkeys((note.kind, note.text) for note in status.notes)
        for kind, text in distinct_notes:
            is_concern = any(text in concern for concern in status.concerns)
            if not is_concern:
                self.students_by_note[kind, text].append(row)

    def _add_cell(self, row: StudentRow, key: CellKey, work: CellWork) -> None:
        """Adds one graded cell of one student to the figures."""
        if work.score is not None:
            self.scores[key].append(work.score)
        if work.is_blank:
            self.blank_counts[key] += 1
            return

        has_item_marks = work.cell_score is not None and work.cell_score.by_items
        is_scored_by_items = has_item_marks and work.score is not None
        if work.verdict or is_scored_by_items:
            self._judged_counts[key] += 1
        for item in work.missed_items:
            self._students_who_missed[key, item.id].append(row)

        mistake = work.mistake
        if mistake:
            self._add_mistake(row, key, work, mistake)
        elif work.answer and work.answer.attempted and not work.cell.is_code:
            self.written_answers[key].append(WrittenAnswer(row, work.answer.source))

    def _add_mistake(
        self, row: StudentRow, key: CellKey, work: CellWork, mistake: MistakeFound
    ) -> None:
        """Lists the student with the others whose answers to this test are wrong in the same way.

        A TA's named mistake decides who those are, or else what the answer did, or else what the
        grader called the mistake.
        """
        evidence = ""
        if work.cell_score and work.cell_score.named_mistake:
            group_id = work.cell_score.named_mistake.id
        elif work.behaviour:
            example = self._sorter.group_example(work.behaviour)
            group_id = example.id
            evidence = example.evidence
        else:
            group_id = mistake.name

        groups = self._mistakes[key]
        if group_id not in groups:
            groups[group_id] = CommonMistake(
                work.cell.exercise, mistake.name, reread=mistake.reread, evidence=evidence
            )
        groups[group_id].students.append(row)
        groups[group_id].titles.append(mistake.name)

    @property
    def grades(self) -> list[float]:
        """Returns the final grades of the students who are counted."""
        return [row.grade for row in self.counted_rows if row.grade is not None]

    @property
    def median(self) -> float:
        """Returns the median of the final grades, of which there must be at least one."""
        return statistics.median(self.grades)

    @property
    def histogram(self) -> list[HistogramBin]:
        """Returns how many students there are in each tenth of the assignment's points."""
        bins = [HistogramBin() for _ in range(HISTOGRAM_BINS)]
        for row in self.counted_rows:
            if row.grade is not None:
                bins[self._bin_number(row.grade)].final += 1
            if row.points_so_far is not None:
                bins[self._bin_number(row.points_so_far)].pending += 1
        return bins

    def _bin_number(self, score: float) -> int:
        """Returns the histogram's bin for a score. Full marks and more go in the last one."""
        position = HISTOGRAM_BINS * score / (self.assignment.points or 1)
        number = int(round(position, 6))  # so that 2.9999999 counts as 3
        return min(max(number, 0), HISTOGRAM_BINS - 1)

    def mistakes_in_cell(self, notebook_name: str, cell: Cell) -> list[CommonMistake]:
        """Returns a test's mistakes, the commonest first, or all of a question's rubric items.

        The items are listed only once some answer has been marked by them.
        """
        key = (notebook_name, cell.name)
        judged_count = self._judged_counts[key]
        mistakes = sorted(self._mistakes[key].values(), key=lambda mistake: -len(mistake.students))
        for mistake in mistakes:
            mistake.text = common_title(mistake.titles)
        if judged_count:
            for item in self.rubrics.get(key, ()):
                mistake = CommonMistake(cell.exercise, item.criterion, is_rubric_item=True)
                mistake.students = self._students_who_missed[key, item.id]
                mistakes.append(mistake)
        for mistake in mistakes:
            mistake.out_of = judged_count
        return mistakes

    @property
    def mistakes_to_reteach(self) -> list[CommonMistake]:
        """Returns all mistakes and missed rubric items, those of the most students first."""
        mistakes = []
        for notebook, cell in self.assignment.graded_cells:
            for mistake in self.mistakes_in_cell(notebook.name, cell):
                if mistake.students:
                    mistakes.append(mistake)
        return sorted(mistakes, key=lambda mistake: (-len(mistake.students), -mistake.rate))

    def similar_answers(self) -> list[SimilarAnswers]:
        """Returns each group of long written answers that are nearly the same."""
        # This loads scikit-learn, which is slow.
        from course.feedback.similar_answers import group_similar_answers, phrases_in_texts

        given_phrases = phrases_in_texts(self._texts_given_to_students())
        groups = []
        for notebook, cell in self.assignment.graded_cells:
            if cell.role is not Role.WRITTEN:
                continue
            answers = self.written_answers[notebook.name, cell.name]
            texts = [answer.text for answer in answers]
            for positions in group_similar_answers(texts, given_phrases):
                members = [answers[position] for position in positions]
                groups.append(SimilarAnswers(cell, members))
        return groups

    def _texts_given_to_students(self) -> list[str]:
        """Returns what any student could quote: the released cells, and the rubrics' advice."""
        texts = []
        for notebook in self.assignment.notebooks:
            texts += [student_text(cell) for cell in notebook.cells]
        for items in self.rubrics.values():
            texts += [item.advice for item in items]
        return texts

    @property
    def slowest_cells(self) -> list[CellTime]:
        """Returns the few cells that took most processor time on average."""
        times = []
        for (notebook_name, cell_name), seconds in self.seconds.items():
            mean = statistics.fmean(seconds)
            times.append(CellTime(notebook_name, cell_name, mean, max(seconds)))
        times.sort(key=lambda time: -time.mean_seconds)
        return times[:SLOWEST_CELLS_SHOWN]
