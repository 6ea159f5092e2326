"""Four students running a notebook at once, against one: python -m benchmarks.shared_server

Each runs the released notebook, with the model answers in it, in a kernel of its own. The time
includes starting the kernel. Exits with 1 if four take over 2.5 times as long as one, which is
the target on two cores.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from course.cli.simulate import filled_in, model_answers
from course.model.assignment import Assignment
from course.model.folder import Course

TARGET_RATIO = 2.5
RUN_ALL = "import nbclient, nbformat; nbclient.execute(nbformat.read('notebook.ipynb', 4))"


def seconds_for(students: int, folder: str) -> float:
    """Until the last of them has run the folder's notebook, with no thread limit set for them."""
    environment = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    started = time.perf_counter()
    command = [sys.executable, "-c", RUN_ALL]
    runs = [
        subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
        for _ in range(students)
    ]
    if sum(run.wait() != 0 for run in runs):
        sys.exit("A notebook did not run to its end.")
    return time.perf_counter() - started


def main() -> int:
    course, ratios = Course(Path(__file__).parents[1]), []
    print(f"{'notebook':22} {'one':>8} {'four':>8}  ratio, on {os.cpu_count()} cores")
    for assignment in (Assignment.load(course, name) for name in course.assignments()):
        for notebook in assignment.notebooks:
            with TemporaryDirectory() as folder:
                solved = filled_in(assignment, notebook, model_answers(assignment))
                Path(folder, "notebook.ipynb").write_text(json.dumps(solved))
                one = min(seconds_for(1, folder) for _ in range(2))
                four = seconds_for(4, folder)
            ratios.append(four / one)
            print(f"{notebook.name:22} {one:6.1f} s {four:6.1f} s  {ratios[-1]:.2f}")
    return int(max(ratios) > TARGET_RATIO)


if __name__ == "__main__":
    sys.exit(main())
