"""What the self-check says about labelled answers, and whether the grader agrees with it.

    python benchmarks/selfcheck.py [FOLDER] [--brief]

FOLDER holds a file `<answer cell id>.py` for each exercise, in which each answer starts with a
line `# %% right: <method>` or `# %% wrong: <what is wrong>`. By default that is `blind_answers`,
whose answers are model-written and model-labelled. Whether a message is true and names the cause is
for a reader to judge, so every message is printed beside its label. The grader's points come from
its own inputs and scoring, but in this process, without confinement.
"""

import argparse
import re
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from course.exercises.finding import UNRECOGNISED  # noqa: E402
from tests.corpus import answers  # noqa: E402
from tests.corpus.notebooks import tasks  # noqa: E402

BLIND_ANSWERS = Path(__file__).with_name("blind_answers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?", default=BLIND_ANSWERS)
    parser.add_argument("--brief", action="store_true", help="leave out the inputs and the checks")
    options = parser.parse_args()
    counts = dict.fromkeys(["right", "right but refused", "wrong", "wrong but accepted"], 0)
    counts |= {"wrong and given no name": 0, "verdicts differ": 0, "points differ": 0}
    seconds: dict[bool, list[float]] = {True: [], False: []}
    for answer in answers(options.folder):
        task, is_right = tasks()[answer.cell_id], answer.kind == "right"
        namespace, _ = task.answered(answer.source), task.spec
        started = time.process_time()
        message = task.message(namespace)
        seconds[is_right].append(time.process_time() - started)
        promised, graded = task.points_on_both_sides(namespace)
        accepted = message.startswith("✓")
        counts["right" if is_right else "wrong"] += 1
        counts["right but refused" if is_right else "wrong but accepted"] += accepted != is_right
        counts["wrong and given no name"] += message.splitlines()[0].endswith(UNRECOGNISED)
        counts["verdicts differ"] += accepted != (graded == task.points)
        counts["points differ"] += promised != graded
        if options.brief:
            message = re.split(r"\n(?:Called with|Tried with|row   |[✓✗–]  )", message)[0]
        print(f"=== {answer.cell_id}, {answer.kind}: {answer.name}\n{message}")
        print(f"--- self-check {promised:g}, grader {graded:g}, of {task.points:g}\n")
    for name, count in counts.items():
        print(f"{count:5}  {name}")
    for is_right, times in seconds.items():
        if times:
            figures = statistics.median(times), statistics.mean(times), max(times)
            told = "median {:.3f} s, mean {:.3f} s, most {:.3f} s".format(*figures)
            print(f"Processor time, {'right' if is_right else 'wrong'} answers: {told}")


if __name__ == "__main__":
    main()
