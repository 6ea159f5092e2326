"""`course drop`."""

from typing import Annotated

import typer

from course.cli.arguments import load, this_course
from course.feedback.refresh import refresh_reports
from course.namesakes import doubts_about, part_namesakes
from course.roster import dropped_students, find_students, set_dropped
from course.store.record import ClassRecord
from course.text.terminal import say


def command(
    students: Annotated[
        list[str] | None, typer.Argument(help="Their ids, or names that nobody else has.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take them back.")] = False,
) -> None:
    course = this_course()
    if students:
        with course.lock():
            assignments = [load(name) for name in course.assignments()]
            for assignment in assignments:
                part_namesakes(assignment)
            ids = find_students(assignments, students)
            for sentence in [] if undo else doubts_about(assignments, ids):
                say(sentence)
            set_dropped(course, ids, is_dropped=not undo)
            for assignment in assignments:
                record = ClassRecord(assignment)
                for student in record.left_out:
                    for page in course.feedback(student, assignment.name).glob("*.html"):
                        page.unlink()
                refresh_reports(assignment, record.sync())
        if undo:
            say(f"Back in the class: {', '.join(ids)}.")
    say(f"Dropped: {', '.join(sorted(dropped_students(course))) or 'nobody'}.")
    if students and not undo:
        say("Their work and marks are kept. To take a student back: course drop ID --undo")
