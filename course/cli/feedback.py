"""`course feedback`."""

from course.cli.arguments import load
from course.feedback.write import write_feedback
from course.text.terminal import say


def command(assignment: str) -> None:
    loaded = load(assignment)
    *reports, class_report = write_feedback(loaded)
    say(f"Students' reports ({len(reports)}): feedback/<student>/{loaded.name}/report.html")
    say(f"Class report, for staff only: {class_report}")
