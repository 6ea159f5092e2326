"""Prints the table of the whole term, for `course status` without an assignment's name."""

from course.export.term import Term, TermRow, read_term
from course.model.folder import Course
from course.text.terminal import say, show_table


def show_term(course: Course) -> None:
    """Prints a row for each student, with a grade or state for each assignment, and the total."""
    term = read_term(course)
    headings = ["Student"]
    for assignment, points in term.points.items():
        headings.append(f"{assignment}\nout of {points:g}")
    headings.append(f"Total\nout of {sum(term.points.values()):g}")
    show_table("The term", headings, [_term_table_row(term, row) for row in term.rows])

    with_total = [row for row in term.rows if term.total(row) is not None]
    say(f"\n{len(with_total)} of {len(term.rows)} students have a total.")
    for remark in term.remarks():
        say(remark)
    if len(with_total) < len(term.rows):
        say("To see why a grade is lacking: course status ASSIGNMENT")


def _term_table_row(term: Term, row: TermRow) -> list[str]:
    """Returns what the table shows of one student, who may have handed in under several ids."""
    ids = ", ".join(row.ids)
    has_name = row.name not in row.ids
    cells = [f"{row.name} ({ids})" if has_name else ids]
    for assignment in term.points:
        grade = row.grade(assignment)
        if grade is None:
            cells.append(row.state(assignment))
        else:
            cells.append(f"{grade:g}")
    total = term.total(row)
    cells.append("" if total is None else f"{total:g}")
    return cells
