"""Turns what someone has changed in nbgrader's tables into decisions: marks, comments and flags.

A TA who uses nbgrader's formgrader writes straight to those tables. A change is any difference
between the values that are there now (`rows.now`) and those that we last wrote (`rows.written`).
Nothing is stored here: `record.py` stores the decisions.
"""

from collections.abc import Iterator

from course.model.marks import SET_BY_STAFF, UNKNOWN, Decisions, Mark, confirmed
from course.model.notebook import CellKey, Role
from course.model.status import GradingRules
from course.store.decisions import DecisionRow, comment_row, flag_row, mark_row
from course.store.layout import AssignmentLayout
from course.store.rows import UNSCORED, GradeRow, SubmissionRows, joined_key, split_key

GIVEN_BY = "nbgrader"


def is_new_mark(before: GradeRow, now: GradeRow) -> bool:
    """Says whether a person has changed a cell's mark, or has confirmed one that was in doubt."""
    if now.manual_score != before.manual_score or now.extra_credit != before.extra_credit:
        return True
    has_mark = now.manual_score is not None or bool(now.extra_credit)
    was_resolved = bool(before.needs_manual_grade) and not now.needs_manual_grade
    return has_mark and was_resolved


class Importer:
    """Finds the changes in one student's rows."""

    def __init__(
        self, student: str, rows: SubmissionRows, layout: AssignmentLayout, rules: GradingRules
    ) -> None:
        self.student = student
        self.now = rows.now
        self.written = rows.written
        self.layout = layout
        self.rules = rules

    def new_decisions(self, stored: Decisions) -> list[DecisionRow]:
        """Returns a decision for each change. `stored` has the student's decisions so far."""
        if self.now.has_scores_of(self.written):  # as for nearly every student
            return []
        return [*self._new_marks(stored), *self._new_comments(), *self._new_flags()]

    def _answer_shown(self, name: str) -> str:
        """Returns the digest of the answer that a TA saw with this cell's values."""
        return self.written.answers.get(name, UNKNOWN)

    def _new_marks(self, stored: Decisions) -> Iterator[DecisionRow]:
        """Yields a mark for each cell whose score a person has changed or confirmed."""
        for name, grade in self.now.grades.items():
            before = self.written.grades.get(name, UNSCORED)
            if is_new_mark(before, grade):
                key = split_key(name)
                mark = self._mark_for(name, before, grade, stored.marks.get(key, {}))
                yield mark_row(self.student, key, self._answer_shown(name), mark)

    def _mark_for(
        self, name: str, before: GradeRow, now: GradeRow, stored_marks: dict[str, Mark]
    ) -> Mark:
        """Returns the mark that a changed row stands for. `stored_marks` goes by answer."""
        key = split_key(name)
        answer = self._answer_shown(name)
        mark = Mark(
            score=now.manual_score,
            points=self.layout.points[name],
            automatic=now.auto_score,
            extra_credit=now.extra_credit,
            given_by=GIVEN_BY,
        )
        # nbgrader knows nothing of rubric items. There are three cases:
        # 1. A new score replaces the items that were ticked.
        if now.manual_score != before.manual_score:
            return mark
        # 2. If only the extra credit has changed, the rest of the stored mark stays.
        if not before.needs_manual_grade and answer in stored_marks:
            return stored_marks[answer]._replace(extra_credit=now.extra_credit)
        # 3. A mark that no longer stood, and is confirmed with "Resolve", keeps its items.
        if now.manual_score is not None and stored_marks and key in self.rules.rubrics:
            latest = list(stored_marks.values())[-1]
            shown = stored_marks.get(answer, latest)
            return confirmed(shown, mark, self.rules.questions[key].cell, self.rules.rubrics[key])
        return mark

    def _new_comments(self) -> Iterator[DecisionRow]:
        """Yields a decision for each comment that was written, changed or deleted."""
        for name in sorted(self.now.comments.keys() | self.written.comments.keys()):
            is_changed = self.now.comments.get(name) != self.written.comments.get(name)
            if is_changed and name in self.layout.commented_ids:
                key = split_key(name)
                text = self.now.comments.get(name, "")
                yield comment_row(self.student, key, self._answer_shown(name), text)
                yield from self._scores_seen_with_comment(key)

    def _scores_seen_with_comment(self, commented: CellKey) -> Iterator[DecisionRow]:
        """Yields a mark with no score for each unmarked test of the answer that got a comment.

        Such a mark notes the automatic score that the TA saw, so they are told if it moves.
        """
        for test in self.rules.questions.values():
            if test.cell.role is not Role.TEST or test.commented != commented:
                continue
            name = joined_key(test.key)
            grade = self.now.grades.get(name, UNSCORED)
            has_mark = grade.manual_score is not None or grade.extra_credit
            if grade.auto_score is not None and not has_mark:
                mark = Mark(None, test.cell.points, automatic=grade.auto_score, given_by=GIVEN_BY)
                yield mark_row(self.student, test.key, self._answer_shown(name), mark)

    def _new_flags(self) -> Iterator[DecisionRow]:
        """Yields the decisions for each notebook whose flag was set or cleared."""
        for notebook in sorted(set(self.now.flagged) ^ set(self.written.flagged)):
            is_set = notebook in self.now.flagged
            yield flag_row(self.student, notebook, SET_BY_STAFF, is_set)
            if not is_set:  # clearing a flag settles every reason that it was shown for
                for reason in self.written.flag_reasons.get(notebook, []):
                    yield flag_row(self.student, notebook, reason, is_set=False)
