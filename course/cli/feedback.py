"""Implements `course feedback`, which writes the reports for students and for staff."""

from course.cli.arguments import load_assignment
from course.feedback.write import write_feedback
from course.text.terminal import say


def command(assignment: str) -> None:
    """Writes every report of the assignment, and prints where they are."""
    loaded = load_assignment(assignment)
    *reports, class_report = write_feedback(loaded)
    say(f"Students' reports ({len(reports)}): feedback/<student>/{loaded.name}/report.html")
    say(f"Class report, for staff only: {class_report}")
