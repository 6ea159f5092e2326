"""The whole term at a glance, in the terminal."""

from course.export.term import TermRow, read_term
from course.model.folder import Course
from course.text.terminal import say, show_table


def show_term(course: Course) -> None:
    """Print a row for each student, with a grade or state for each assignment and the total."""
    term = read_term(course)

    def cells(row: TermRow) -> list[str]:
        ids = ", ".join(row.ids)
        grades = {name: row.grade(name) for name in term.points}
        total = term.total(row)
        return [
            ids if row.name in row.ids else f"{row.name} ({ids})",
            *(row.state(name) if grade is None else f"{grade:g}" for name, grade in grades.items()),
            "" if total is None else f"{total:g}",
        ]

    columns = [*term.points.items(), ("Total", sum(term.points.values()))]
    headings = ["Student", *(f"{name}\nout of {points:g}" for name, points in columns)]
    show_table("The term", headings, map(cells, term.rows))
    complete = sum(term.total(row) is not None for row in term.rows)
    say(f"\n{complete} of {len(term.rows)} students have a total.")
    for remark in term.remarks():
        say(remark)
    if complete < len(term.rows):
        say("To see why a grade is lacking: course status ASSIGNMENT")
