"""The class in figures, gathered a student at a time so that no one's pictures stay in memory."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from course.feedback.exercises import ExerciseWork, Part
from course.model.assignment import Assignment
from course.model.notebook import Cell, CellKey, Role
from course.model.rubric import Rubrics
from course.model.status import State, StudentStatus
from course.records import Result
from course.release.regions import student_text
from course.wrong_answers import Sorter

BINS = 10
SLOWEST_SHOWN = 5


@dataclass(frozen=True)
class StudentRow:
    """One student in the class report."""

    student: str
    name: str
    state: State
    grade: float | None
    so_far: float | None  # only where marking is all that is left
    late: str
    concerns: list[str]
    link: str


@dataclass
class Shortfall:
    """A mistake in code, or a rubric item, and who made or missed it."""

    exercise: str
    key: CellKey
    text: str  # the mistake's name, or the item's criterion
    is_item: bool
    reread: str = ""
    evidence: str = ""  # which tells apart the groups that no TA has named
    rows: list[StudentRow] = field(default_factory=list)
    out_of: int = 0  # the answers that were tested or marked by items, and were not blank

    @property
    def rate(self) -> float:
        """The share of the answers, from 0 to 1."""
        return len(self.rows) / (self.out_of or 1)


@dataclass
class ClassSummary:
    """Everything that the class report shows."""

    assignment: Assignment
    rows: list[StudentRow] = field(default_factory=list)
    counted: list[StudentRow] = field(default_factory=list)  # those who are in the figures
    rubrics: Rubrics = field(default_factory=dict)
    answers_to_mark: int = 0
    scores: dict[CellKey, list[float]] = field(default_factory=lambda: defaultdict(list))
    blanks: Counter[CellKey] = field(default_factory=Counter)
    judged: Counter[CellKey] = field(default_factory=Counter)  # by tests, or by rubric items
    mistakes: dict[tuple[CellKey, str], Shortfall] = field(default_factory=dict)
    sorter: Sorter = field(default_factory=Sorter)
    missed: dict[tuple[CellKey, str], list[StudentRow]] = field(
        default_factory=lambda: defaultdict(list)
    )  # by question and item id
    written: dict[CellKey, list[tuple[StudentRow, str]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    seconds: dict[CellKey, list[float]] = field(default_factory=lambda: defaultdict(list))
    remarks: dict[tuple[str, str], list[StudentRow]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def add(
        self, status: StudentStatus, work: list[ExerciseWork], result: Result, link: str
    ) -> None:
        """Counts one student in. `link` leads to their report, if they have one."""
        so_far = status.points_so_far if work and status.state is State.UNMARKED else None
        who = status.student, status.name, status.state
        row = StudentRow(*who, status.grade, so_far, status.lateness.remark, status.concerns, link)
        self.rows.append(row)
        self.rubrics = status.rules.rubrics
        self.answers_to_mark += len(status.unmarked)
        for kind, text in dict.fromkeys((note.kind, note.text) for note in status.notes):
            if not any(text in concern for concern in status.concerns):
                self.remarks[kind, text].append(row)
        # Every figure counts the same students. A score for work that nobody read is in none.
        read = [exercise for exercise in work if exercise.was_read]
        if not read or (row.grade is None and row.so_far is None):
            return
        self.counted.append(row)
        for exercise in read:
            for part in exercise.graded:
                self.add_part(row, (exercise.notebook, part.cell.name), part)
        for name, notebook in result.notebooks.items():
            for cell, seconds in notebook.seconds.items():
                self.seconds[name, cell].append(seconds)

    def add_part(self, row: StudentRow, key: CellKey, part: Part) -> None:
        """Counts one graded cell of one student."""
        if part.score is not None:
            self.scores[key].append(part.score)
        if part.is_blank:
            self.blanks[key] += 1
            return
        by_items = part.scored and part.scored.by_items and part.score is not None
        self.judged[key] += bool(part.verdict or by_items)
        for item in part.missed:
            self.missed[key, item.id].append(row)
        if mistake := part.mistake:
            new = Shortfall(part.cell.exercise, key, mistake.name, False, mistake.reread)
            group = mistake.name
            if part.scored and part.scored.named:
                group = part.scored.named.id
            elif part.behaviour:
                example = self.sorter.example_for(part.behaviour)
                group = example.id
                new.evidence = example.evidence
            self.mistakes.setdefault((key, group), new).rows.append(row)
        elif part.answer and part.answer.attempted and not part.cell.is_code:
            self.written[key].append((row, part.answer.source))

    @property
    def grades(self) -> list[float]:
        """The final grades."""
        return [row.grade for row in self.counted if row.grade is not None]

    @property
    def median(self) -> float:
        """Of the final grades, of which there must be one."""
        return statistics.median(self.grades)

    @property
    def histogram(self) -> list[list[int]]:
        """For each tenth of the points: how many final grades, and how many scores so far."""
        bins = [[0, 0] for _ in range(BINS)]
        for row in self.counted:
            for kind, score in enumerate((row.grade, row.so_far)):
                if score is not None:
                    tenth = int(round(BINS * score / (self.assignment.points or 1), 6))
                    bins[min(max(tenth, 0), BINS - 1)][kind] += 1
        return bins

    def shortfalls(self, notebook: str, cell: Cell) -> list[Shortfall]:
        """A cell's mistakes, the commonest first, or else all its items, once some are marked."""
        key = notebook, cell.name
        found = [mistake for mistake in self.mistakes.values() if mistake.key == key]
        found.sort(key=lambda mistake: -len(mistake.rows))
        for item in self.rubrics.get(key, ()) if self.judged[key] else ():
            rows = self.missed[key, item.id]
            found.append(Shortfall(cell.exercise, key, item.criterion, True, rows=rows))
        for shortfall in found:
            shortfall.out_of = self.judged[key]
        return found

    @property
    def to_reteach(self) -> list[Shortfall]:
        """Mistakes and missed items together, by the number of students."""
        cells = self.assignment.graded_cells
        found = [one for nb, cell in cells for one in self.shortfalls(nb.name, cell) if one.rows]
        return sorted(found, key=lambda shortfall: (-len(shortfall.rows), -shortfall.rate))

    def alike_answers(self) -> list[tuple[Cell, list[tuple[StudentRow, str]]]]:
        """Each group of long written answers that are nearly the same, with its question."""
        from course.feedback.copies import given_runs, nearly_the_same  # loads scikit-learn

        notebooks = self.assignment.notebooks
        texts = [student_text(cell) for notebook in notebooks for cell in notebook.cells]
        given = given_runs(texts + [i.advice for items in self.rubrics.values() for i in items])
        return [
            (cell, [answers[place] for place in group])
            for notebook, cell in self.assignment.graded_cells
            if cell.role is Role.WRITTEN and (answers := self.written[notebook.name, cell.name])
            for group in nearly_the_same([text for _, text in answers], given)
        ]

    @property
    def slowest(self) -> list[tuple[CellKey, float, float]]:
        """The cells that cost most processor time, with their mean and longest seconds."""
        costs = [(key, statistics.fmean(times), max(times)) for key, times in self.seconds.items()]
        return sorted(costs, key=lambda cost: -cost[1])[:SLOWEST_SHOWN]
