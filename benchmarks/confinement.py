"""The processor time that it takes to fork a student's process and confine it. Linux only."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from course.model.assignment import Assignment
from course.model.files import write_atomically
from course.model.folder import Course
from course.model.limits import Limits
from course.run.launcher import Launcher

LAUNCHES = 200
GIVEN = ["import matplotlib.pyplot, sklearn.linear_model"]


def milliseconds_to_ready(launcher: Launcher) -> float:
    """What one new process has used by the time that it is ready, by the scheduler's count."""
    student = launcher.launch()
    nanoseconds = Path(f"/proc/{student.process.pid}/schedstat").read_text().split()[0]
    student.close()
    return int(nanoseconds) / 1e6


def main() -> None:
    with TemporaryDirectory() as root, TemporaryDirectory() as workspace:
        write_atomically(Path(root, "source/empty/empty.ipynb"), '{"cells": []}')
        assignment = Assignment.load(Course(Path(root)), "empty")
        for name, confine in (("confined", True), ("unconfined", False)):
            launcher = Launcher(assignment, Limits(confine=confine), GIVEN, Path(workspace))
            times = [milliseconds_to_ready(launcher) for _ in range(LAUNCHES)]
            print(f"{name}: {median(times):.1f} ms a process, the median of {LAUNCHES}")


if __name__ == "__main__":
    main()
