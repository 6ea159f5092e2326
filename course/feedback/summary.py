"""The class in figures, gathered a student at a time so that no one's pictures stay in memory."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from course.assignment import Assignment
from course.feedback.exercises import Exercise
from course.gradebook.entries import CellKey
from course.records import NOT_ATTEMPTED, Mistake, Note
from course.standing import Standing, State

BINS = 10


@dataclass(frozen=True)
class Row:
    student: str
    name: str
    state: State
    grade: float | None
    so_far: float | None  # only where marking is all that is left
    seconds_late: float
    holdup: str  # what, other than ordinary marking, keeps the grade back
    notes: list[Note]
    link: str


@dataclass
class Summary:
    assignment: Assignment
    rows: list[Row] = field(default_factory=list)
    scores: dict[CellKey, list[float]] = field(default_factory=lambda: defaultdict(list))
    blanks: dict[CellKey, int] = field(default_factory=lambda: defaultdict(int))
    mistakes: dict[tuple[str, str], tuple[Mistake, list[Row]]] = field(default_factory=dict)

    def add(self, standing: Standing, work: list[Exercise], link: str) -> None:
        flagged = bool(work and standing.entry and standing.entry.flagged)
        marking = bool(work) and standing.state is State.UNMARKED
        notes = standing.result.notes if work and standing.result else []
        row = Row(
            standing.student,
            standing.name,
            standing.state,
            standing.grade,
            standing.points_so_far if marking else None,
            standing.seconds_late,
            "" if marking and not flagged else standing.reason,
            [note.model_copy(update={"original": []}) for note in notes],
            link,
        )
        self.rows.append(row)
        for exercise in work:
            for part in exercise.graded:
                key = exercise.notebook, part.cell.name
                if part.score is not None:
                    self.scores[key].append(part.score)
                mistake = part.mistake
                if mistake and mistake.name != NOT_ATTEMPTED:
                    named = exercise.title, mistake.name
                    _, rows = self.mistakes.setdefault(named, (mistake, []))
                    if not rows or rows[-1] is not row:
                        rows.append(row)
                elif mistake or (part.answer and not part.answer.attempted):
                    self.blanks[key] += 1

    @property
    def grades(self) -> list[float]:
        return [row.grade for row in self.rows if row.grade is not None]

    @property
    def median(self) -> float:
        return statistics.median(self.grades)

    @property
    def histogram(self) -> list[list[int]]:
        """For each tenth of the points: how many final grades, and how many scores so far."""
        bins = [[0, 0] for _ in range(BINS)]
        for row in self.rows:
            for kind, score in enumerate((row.grade, row.so_far)):
                if score is not None:
                    tenth = int(round(BINS * score / (self.assignment.points or 1), 6))
                    bins[min(max(tenth, 0), BINS - 1)][kind] += 1
        return bins

    @property
    def commonest(self) -> list[tuple[str, Mistake, list[Row]]]:
        found = [(title, *seen) for (title, _), seen in self.mistakes.items()]
        return sorted(found, key=lambda item: (-len(item[2]), item[0]))
