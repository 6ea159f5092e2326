"""`course grade` beside stock nbgrader and Otter-Grader, on simulated classes.

python -m benchmarks.grading [--part lesson] [--part plain] ...    (by default, every part)
"""

import compileall
import platform
import time
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from typing import Annotated

import typer

from benchmarks import otter
from benchmarks.plain_assignment import source_notebook
from benchmarks.simulated_class import (
    LESSON,
    NETWORKS,
    PLAIN,
    Class,
    checked_scores,
    first,
    floor,
    simulated_class,
    submit,
)
from benchmarks.timing import Cost, timed
from course.cli.init import copy_template
from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.limits import cores
from course.store.attempts import COARSEST_CLOCK_NS
from tests import corpus
from tests.courses import ROOT, write

HANG = "def ridge(X, y, lam):\n    while True:\n        pass"
# Students to time. A quick assignment needs more of them to show its cost.
STOCK_SAMPLES = {LESSON: 3, NETWORKS: 3, PLAIN: 20}
REPEATS = 3  # of a short command


class Part(StrEnum):
    """Each is the method of `Benchmark` with that name."""

    LESSON = "lesson"
    NETWORKS = "networks"
    PLAIN = "plain"
    OTTER = "otter"
    LARGE = "large"
    DOOR = "door"
    HANGS = "hangs"


def course_grade(assignment: Assignment) -> Cost:
    """Runs `course grade`."""
    return timed(assignment.course.root, "course", "grade", assignment.name)


def time_reruns(assignment: Assignment, students: Class) -> None:
    """Times a graded class with nothing changed, then with one student's work changed."""
    time.sleep(COARSEST_CLOCK_NS / 1e9)  # newer files are always read again
    after = course_grade(assignment).seconds
    idle = median(course_grade(assignment).seconds for _ in range(REPEATS))
    print(f"  nothing changed: {idle:.2f} s ({after:.2f} s the first time)")
    seconds = []
    for student, answers in first(students, REPEATS).items():
        edited = {cell: replace(a, source=f"# again\n{a.source}") for cell, a in answers.items()}
        submit(assignment, {student: edited})
        seconds.append(course_grade(assignment).seconds)
    print(f"  regrading one student: {median(seconds):.2f} s")


@dataclass
class Benchmark:
    """The parts. Each makes its own course folders in `scratch`, and prints what it measured."""

    scratch: Path
    students: int
    large_class: int

    def new_course(self, name: str, students: Class, stock: bool = False) -> Assignment:
        """A released assignment that the students have handed in."""
        folder = Path(mkdtemp(dir=self.scratch), "course")
        copy_template(folder)
        compileall.compile_dir(folder / "helpers", quiet=1)
        if name == PLAIN:
            write(folder / "source" / PLAIN / "first-steps.ipynb", source_notebook())
        assignment = Assignment.load(Course(folder), name)
        if stock:
            (folder / "course.toml").unlink()
            (folder / "nbgrader_config.py").write_text("c = get_config()\n")
        timed(folder, "nbgrader", "generate_assignment", name, "--force")
        submit(assignment, students)
        return assignment

    def stock(self, name: str, students: Class) -> tuple[float, Assignment]:
        """Returns the seconds for each student after the first, and the graded assignment."""
        assignment = self.new_course(name, first(students, 1), stock=True)
        command = assignment.course.root, "nbgrader", "autograde", name, "--force"

        def best_of_two() -> float:  # now and then a run of stock stalls for several seconds
            return min(timed(*command).seconds for _ in range(2))

        alone = best_of_two()
        submit(assignment, students)
        each = (best_of_two() - alone) / (len(students) - 1)
        print(f"{name}, stock: {each:.2f} s for each further student ({len(students) - 1} timed)")
        return each, assignment

    def grade(self, name: str, students: Class, *command: str) -> tuple[Assignment, Cost]:
        """Times a grading command on a new class, and checks the scores."""
        assignment = self.new_course(name, students)
        cost = timed(assignment.course.root, *command, name)
        checked_scores(assignment, students)
        print(
            f"{name}, our `{' '.join(command)}`, {len(students)} students: {cost.seconds:.1f} s, "
            f"{cost.seconds / len(students):.3f} s each, {cost.memory_gb:.2f} GB "
            f"({cost.resident_gb:.2f} GB with shared pages counted in each process)"
        )
        return assignment, cost

    def beside_stock(self, name: str, students: Class) -> tuple[Assignment, Cost]:
        """Times both graders, and asserts that they agree."""
        sample = first(students, STOCK_SAMPLES[name] + 1)
        stock, by_stock = self.stock(name, sample)
        assignment, cost = self.grade(name, students, "course", "grade")
        # Stock runs an exercise that its notebook declares, but has no model answer to compare.
        if name != NETWORKS:
            assert checked_scores(assignment, sample) == checked_scores(by_stock, sample)
        print(f"  {stock * len(students) / cost.seconds:.0f} times stock, our start-up included")
        return assignment, cost

    def lesson(self) -> None:
        """The lesson against stock and against the floor, and the commands that follow."""
        students = simulated_class(LESSON, self.students)
        assignment, whole = self.beside_stock(LESSON, students)
        time_reruns(assignment, students)
        few = first(students, cores())  # one for each worker
        _, start = self.grade(LESSON, few, "course", "grade")
        each = (whole.processor_seconds - start.processor_seconds) / (len(students) - len(few))
        least = floor(students)
        print(f"  each further student: {each:.3f} s of processor time")
        print(f"  the floor, their own cells: {least:.3f} s, so {each / least:.1f} times the floor")
        root = assignment.course.root
        print(f"  course --help: {timed(root, 'course', '--help').seconds:.2f} s")
        feedback = timed(root, "course", "feedback", LESSON).seconds
        print(f"  course feedback: {feedback / len(students):.3f} s each")

    def networks(self) -> None:
        """The assignment whose answers train networks, against stock."""
        students = simulated_class(NETWORKS, self.students)
        _, cost = self.beside_stock(NETWORKS, students)
        print(f"  processor time: {cost.processor_seconds / len(students):.3f} s each")

    def plain(self) -> None:
        """An assignment with no figures against stock."""
        students = simulated_class(PLAIN, self.students)
        time_reruns(self.beside_stock(PLAIN, students)[0], students)

    def otter(self) -> None:
        """The plain assignment with Otter-Grader."""
        students = simulated_class(PLAIN, STOCK_SAMPLES[PLAIN])
        each = otter.seconds_a_student(self.scratch, students)
        print(f"{PLAIN}, Otter-Grader: {each:.2f} s for each student ({len(students)} timed)")

    def large(self) -> None:
        """The lesson in a large class."""
        students = simulated_class(LESSON, self.large_class)
        time_reruns(self.grade(LESSON, students, "course", "grade")[0], students)

    def door(self) -> None:
        """The lesson through our `nbgrader autograde`."""
        self.grade(LESSON, simulated_class(LESSON, self.students), "nbgrader", "autograde")

    def hangs(self) -> None:
        """The lesson, when one function of every tenth student never returns."""
        students = simulated_class(LESSON, self.students)
        for answers in list(students.values())[::10]:
            answers["ex-2-5a"] = corpus.Answer("ex-2-5a", "mistake", "", HANG)
        print("With a tenth of the students hanging:")
        self.grade(LESSON, students, "course", "grade")


def main(
    part: Annotated[list[Part] | None, typer.Option(help="May be repeated.")] = None,
    students: int = 100,
    large: int = 1000,
) -> None:
    """Runs the chosen parts. It needs Linux."""
    compileall.compile_dir(ROOT / "course", quiet=1)
    print(f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    for chosen in part or Part:
        with TemporaryDirectory() as scratch:
            getattr(Benchmark(Path(scratch), students, large), chosen)()


if __name__ == "__main__":
    typer.run(main)
