from pathlib import Path


def feedback(assignment: str) -> None:
    """Write each student's report, and the class report for staff."""
    from course.assignment import Assignment
    from course.feedback.write import write_feedback
    from course.folder import Course
    from course.terminal import say

    loaded = Assignment.load(Course.around(Path.cwd()), assignment)
    *reports, class_report = write_feedback(loaded)
    say(f"Students' reports ({len(reports)}): feedback/<student>/{loaded.name}/report.html")
    say(f"Class report, for staff only: {class_report}")
