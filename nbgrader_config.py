# Sends nbgrader's commands, and the formgrader's buttons, through the same code as `course`.
# Classes are named as strings: nbgrader would pass over a failed import here and grade unconfined.
# Your own settings, such as limits and deadlines, are in course.toml.
import sys
from contextlib import suppress

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "regularization"

c.GenerateAssignment.exporter_class = "course.doors.ReleaseDoor"
c.Autograde.exporter_class = "course.doors.GradeDoor"
c.GenerateFeedback.exporter_class = "course.doors.FeedbackDoor"
c.GenerateSolution.exporter_class = "course.doors.SolutionDoor"
c.ExchangeFactory.collect = "course.doors.CollectDoor"
c.ExportApp.plugin_class = "course.export.plugin.HonestExport"

# Keeps students' names inert in the formgrader, and their reports in step with its marks.
if "nbgrader.server_extensions.formgrader" in sys.modules:
    with suppress(ImportError):  # it would void the settings above; they report it themselves
        from course.review.formgrader import repair

        repair()
