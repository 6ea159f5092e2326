"""Reads and writes the students' rows in nbgrader's tables: scores, comments, flags and dates.

Those rows are a *view*: a copy of each student's status, kept so that nbgrader's commands and its
formgrader work. They write there too, so every write of ours leaves a note in `course_view`.
`importer.py` turns any difference from that note into decisions.
"""

from dataclasses import replace
from datetime import datetime

from course.model.deadlines import NbgraderTerms
from course.model.marks import Assessment
from course.model.status import StudentStatus
from course.store.gradebook import (
    Database,
    add_or_update_row,
    find_or_add_row,
    plain_rows,
    update,
)
from course.store.layout import AssignmentLayout, gradebook_time, say_date_replaced
from course.store.rows import (
    EPOCH,
    GradeRow,
    SubmissionRows,
    TableValues,
    joined_key,
    save_note,
    split_key,
)
from course.store.rows import UNSCORED as UNSCORED

# `Tables.read` adds a WHERE clause to each of the four SELECTs.
SELECT_SUBMISSIONS = """
    SELECT student_id, id, timestamp, extension, written
    FROM submitted_assignment submission LEFT JOIN course_view USING (id)
"""
# CROSS JOIN fixes the order, so that one student's rows are found without reading everyone's.
FROM_NOTEBOOKS = """
    FROM submitted_assignment submission CROSS JOIN notebook CROSS JOIN submitted_notebook copy
    ON copy.assignment_id = submission.id AND copy.notebook_id = notebook.id
    AND notebook.assignment_id = submission.assignment_id
"""
FROM_CELLS = f"{FROM_NOTEBOOKS} CROSS JOIN base_cell cell ON cell.notebook_id = notebook.id"
SELECT_NOTEBOOKS = f"""
    SELECT student_id, name, copy.id, flagged, late_submission_penalty {FROM_NOTEBOOKS}
"""
SELECT_GRADES = f"""
    SELECT student_id, notebook.name || '/' || cell.name,
           auto_score, manual_score, extra_credit, needs_manual_grade
    {FROM_CELLS} CROSS JOIN grade ON grade.cell_id = cell.id AND grade.notebook_id = copy.id
"""
SELECT_COMMENTS = f"""
    SELECT student_id, notebook.name || '/' || cell.name, manual_comment
    {FROM_CELLS} CROSS JOIN comment ON comment.cell_id = cell.id AND comment.notebook_id = copy.id
    AND manual_comment != ''
"""


class Tables:
    """Reads and writes the rows of one assignment. The methods that write need a transaction."""

    def __init__(self, db: Database, assignment: str) -> None:
        self.db = db
        self.layout = AssignmentLayout(db, assignment)

    def read(self, student: str | None = None) -> dict[str, SubmissionRows]:
        """Returns the rows by student: only this student's, or with None everyone's."""
        where = " WHERE submission.assignment_id = ?"
        values = [self.layout.row.id]
        if student is not None:
            where += " AND student_id = ?"
            values.append(student)

        found = {}
        submissions = plain_rows(self.db, SELECT_SUBMISSIONS + where, *values)
        for who, row_id, timestamp, extension, note in submissions:
            now = TableValues(date=extension)
            written = TableValues.from_note(note)
            found[who] = SubmissionRows(row_id, timestamp, now=now, written=written)

        notebooks = plain_rows(self.db, SELECT_NOTEBOOKS + where, *values)
        for who, notebook, row_id, is_flagged, penalty in notebooks:
            found[who].notebook_ids[notebook] = row_id
            if is_flagged:
                found[who].now.flagged.append(notebook)
            if penalty is not None:
                found[who].now.penalties[notebook] = penalty

        grades = plain_rows(self.db, SELECT_GRADES + where, *values)
        for who, cell, auto, manual, extra_credit, needs_manual_grade in grades:
            found[who].now.grades[cell] = GradeRow(auto, manual, extra_credit, needs_manual_grade)

        for who, cell, text in plain_rows(self.db, SELECT_COMMENTS + where, *values):
            found[who].now.comments[cell] = text
        return found

    def note_as_imported(self, rows: SubmissionRows) -> None:
        """Notes the present values as ours, so that stored changes are not imported again."""
        now = rows.now
        rows.written = replace(
            rows.written, grades=now.grades, comments=now.comments, flagged=now.flagged
        )
        save_note(self.db, rows.id, rows.written)

    def move_rows(self, rows: SubmissionRows, new_student: str) -> None:
        """Gives one student's rows to another, in place of any that the other has."""
        for replaced in self.read(new_student).values():
            self.delete_rows(replaced)
        update(self.db, "submitted_assignment", rows.id, student_id=new_student)

    def delete_rows(self, rows: SubmissionRows) -> None:
        """Deletes a student's rows, and our note of them."""
        for notebook_id in rows.notebook_ids.values():
            for table in ("grade", "comment"):
                self.db.execute(f"DELETE FROM {table} WHERE notebook_id = ?", (notebook_id,))
        self.db.execute("DELETE FROM submitted_notebook WHERE assignment_id = ?", (rows.id,))
        for table in ("course_view", "submitted_assignment"):
            self.db.execute(f"DELETE FROM {table} WHERE id = ?", (rows.id,))

    def write(self, status: StudentStatus, rows: SubmissionRows, with_scores: bool) -> None:
        """Writes the student's dates and penalties, and if asked their scores.

        Anything that someone has changed there is overwritten, so import the rows first.
        """
        is_new = not rows.id
        if is_new and not with_scores:
            return
        if with_scores:
            wanted = wanted_scores(status, rows.written)
            has_same_cells = rows.written.answers.keys() == wanted.answers.keys()
            if is_new or not has_same_cells or not rows.now.has_scores_of(wanted):
                self._write_scores(status.student, rows, wanted)
        else:
            wanted = replace(rows.written)
        wanted.date = self._write_dates(status, rows)
        wanted.penalties = self._write_penalties(status, rows)
        if is_new or wanted != rows.written:
            save_note(self.db, rows.id, wanted)
            rows.written = wanted

    def _write_scores(self, student: str, rows: SubmissionRows, wanted: TableValues) -> None:
        """Writes the flags, scores and comments, and adds any row that is lacking."""
        db = self.db
        find_or_add_row(db, "student", {"id": student})
        key = {"assignment_id": self.layout.row.id, "student_id": student}
        rows.id = find_or_add_row(db, "submitted_assignment", key)

        for notebook, notebook_id in self.layout.notebook_ids.items():
            key = {"notebook_id": notebook_id, "assignment_id": rows.id}
            is_flagged = notebook in wanted.flagged
            row_id = add_or_update_row(db, "submitted_notebook", key, flagged=is_flagged)
            rows.notebook_ids[notebook] = row_id
        for name, cell_id in self.layout.scored_ids.items():
            notebook, _ = split_key(name)
            key = {"cell_id": cell_id, "notebook_id": rows.notebook_ids[notebook]}
            add_or_update_row(db, "grade", key, **wanted.grades[name]._asdict())
        for name, cell_id in self.layout.commented_ids.items():
            notebook, _ = split_key(name)
            key = {"cell_id": cell_id, "notebook_id": rows.notebook_ids[notebook]}
            add_or_update_row(db, "comment", key, manual_comment=wanted.comments.get(name))

    def _write_dates(self, status: StudentStatus, rows: SubmissionRows) -> str | None:
        """Writes the time of handing in and the extension. Returns the extension if it is ours."""
        deadlines = status.rules.deadlines
        from_nbgrader = rows.date_from_nbgrader
        # An extension in course.toml comes first, then one from nbgrader, then one from the LMS.
        is_in_settings = status.student in deadlines.extensions
        is_from_lms = status.student in deadlines.from_lms and not from_nbgrader
        ours: datetime | None = None
        extension = from_nbgrader
        due = deadlines.common_due
        if due and (is_in_settings or is_from_lms):  # with no due date, nbgrader would fail on it
            own_due = deadlines.due_for(status.student, NbgraderTerms())
            if own_due:
                ours = EPOCH + (own_due - due)
            if from_nbgrader and from_nbgrader != ours:
                say_date_replaced(f"{status.student}'s extension, {from_nbgrader - EPOCH},")
            extension = ours

        handed_in = (
            deadlines.handed_in(status.counted.version.timed_attempt) if status.counted else None
        )
        timestamp = gradebook_time(handed_in)
        date = gradebook_time(extension)
        if timestamp != rows.timestamp or date != rows.now.date:
            update(self.db, "submitted_assignment", rows.id, timestamp=timestamp, extension=date)
        return gradebook_time(ours)

    def _write_penalties(self, status: StudentStatus, rows: SubmissionRows) -> dict[str, float]:
        """Writes each notebook's late penalty, and returns those that are ours."""
        if status.rules.deadlines.sets_penalties:
            ours = penalty_by_notebook(status)
            penalties = ours
        else:
            ours = {}
            penalties = rows.penalties_from_nbgrader
        for notebook, row_id in rows.notebook_ids.items():
            penalty = penalties.get(notebook)
            if penalty != rows.now.penalties.get(notebook):
                update(self.db, "submitted_notebook", row_id, late_submission_penalty=penalty)
        return ours


def files_in_tables(db: Database, assignment: str, student: str) -> str:
    """Returns the digest of the work that the student's rows are about, or "" if they have none."""
    query = """SELECT written FROM submitted_assignment JOIN course_view USING (id)
               WHERE student_id = ?
               AND assignment_id = (SELECT id FROM assignment WHERE name = ?)"""
    row = db.execute(query, (student, assignment)).fetchone()
    return TableValues.from_note(row["written"]).files if row else ""


def wanted_scores(status: StudentStatus, written: TableValues) -> TableValues:
    """Returns the scores, comments and flags that the student's rows should have."""
    wanted = assessment_as_values(status.assessment)
    run = status.last_run
    if run:
        wanted.files = run.submission_digest
    if status.outdated and wanted.files == written.files:
        # The tests have changed, so the automatic scores stay until the work is graded again.
        # Otherwise a named mistake's share of a test's new points would move a score unlisted.
        for name, grade in wanted.grades.items():
            if name in written.grades:
                wanted.grades[name] = grade._replace(auto_score=written.grades[name].auto_score)
    return wanted


def assessment_as_values(assessment: Assessment) -> TableValues:
    """Returns a student's scores, comments and flags in the form that nbgrader's tables have."""
    values = TableValues(flagged=sorted(assessment.flagged), flag_reasons=assessment.flag_reasons)
    values.answers = {joined_key(key): answer for key, answer in assessment.answer_digests.items()}
    values.comments = {joined_key(key): text for key, text in assessment.comments.items()}
    for key, cell in assessment.scores.items():
        needs_manual_grade = int(cell.score is None)
        grade = GradeRow(cell.without_mark, cell.manual, cell.extra_credit, needs_manual_grade)
        values.grades[joined_key(key)] = grade
    return values


def penalty_by_notebook(status: StudentStatus) -> dict[str, float]:
    """Shares the student's late penalty among the notebooks, which is how nbgrader keeps it.

    No notebook loses more than it earned.
    """
    shares: dict[str, float] = {}
    owed = status.penalty
    for (notebook, _), cell in status.assessment.scores.items():
        if not owed:
            break
        share = min(owed, cell.score or 0)
        if share > 0:
            shares[notebook] = round(shares.get(notebook, 0) + share, 6)
            owed = round(owed - share, 6)
    return shares
