"""Time marking, reports and an idle regrade on N students: python -m benchmarks.review [N]"""

import random
import shutil
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from course.cli.release import publish
from course.cli.simulate import model_answers
from course.feedback.write import write_feedback
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.notebook import Role
from tests import corpus
from tests.classroom import serving
from tests.courses import ROOT, hand_in, run

MARKS = 100
ADDRESSES = "links => links.map((link) => link.href)"
# From the key press until a frame with the next answer in it has been drawn.
TIME_ONE_MARK = """() => new Promise((done) => {
    const start = performance.now();
    const drawn = () => setTimeout(() => done((performance.now() - start) / 1000));
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(drawn);
    }).observe(document.documentElement, {childList: true});
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
})"""


def simulated_class(root: Path, size: int) -> Assignment:
    """Every written answer is distinct, and a third of the code comes from the tests' corpus."""
    for folder in ("source", "helpers"):
        shutil.copytree(ROOT / folder, root / folder)
    for file in ("nbgrader_config.py", "course.toml"):
        shutil.copy(ROOT / file, root)
    assignment = Assignment.load(Course(root), "regularization")
    publish(assignment)
    choices = [answer for answer in corpus.answers() if "while " not in answer.source]  # no hangs
    rng = random.Random(0)
    for number in range(size):
        answers = model_answers(assignment)
        for name in answers:
            others = [answer.source for answer in choices if answer.cell_id == name]
            if not others:
                answers[name] += f"\n\nI got ${number} \\cdot 10^{{-3}}$."
            elif rng.random() < 1 / 3:
                answers[name] = rng.choice(others)
        hand_in(assignment, f"student-{number}", answers)
    grade(assignment)
    return assignment


def time_marking(assignment: Assignment, question: int, marks: int) -> list[float]:
    written = [pair for pair in assignment.graded_cells if pair[1].role is Role.WRITTEN]
    notebook, cell = written[question]
    review = ("course", "review", assignment.name, "--no-browser")
    with serving(assignment.course.root, *review) as (origin, token), sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{origin}/question/{notebook.name}/{cell.name}?token={token}")
        seconds = []
        for number in range(marks):
            page.wait_for_timeout(500)  # the page saves nothing until an answer could be read
            page.keyboard.type("1" * (number % 3 == 0))
            seconds.append(page.evaluate(TIME_ONE_MARK))
        assert page.inner_text(".progress").startswith(f"{marks} of ")
    return sorted(seconds)


def time_groups(assignment: Assignment) -> list[float]:
    """Opens the three largest groups of wrong code of each exercise."""
    review = ("course", "review", assignment.name, "--no-browser")
    with serving(assignment.course.root, *review) as (origin, token), sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{origin}/overview?token={token}")
        seconds = []
        for exercise in page.locator("#wrong-code a").evaluate_all(ADDRESSES):
            page.goto(exercise)
            for group in page.locator("#groups a").evaluate_all(ADDRESSES)[:3]:
                start = time.perf_counter()
                page.goto(group)
                seconds.append(time.perf_counter() - start)
                assert page.locator("#group").count() == 1
    return sorted(seconds)


def time_idle_grading(assignment: Assignment) -> list[float]:
    """From the second run on: the first reads every file once more, and remembers it."""
    time.sleep(3)
    seconds = []
    for _ in range(6):
        start = time.perf_counter()
        assert (
            "0 checked now"
            in run(assignment.course.root, "course", "grade", assignment.name).stdout
        )
        seconds.append(time.perf_counter() - start)
    return sorted(seconds[1:])


def describe(seconds: list[float]) -> str:
    median, tail = statistics.median(seconds), seconds[int(0.95 * len(seconds))]
    return f"median {median:.3f} s, 95th percentile {tail:.3f} s, slowest {seconds[-1]:.3f} s"


def main(size: int) -> None:
    with TemporaryDirectory() as scratch:
        print(f"Grading {size} simulated students.", flush=True)
        assignment, marks = simulated_class(Path(scratch), size), min(MARKS, size)
        print("Grading with nothing changed:", describe(time_idle_grading(assignment)))
        print("Opening a group:", describe(time_groups(assignment)))
        print("Next answer:", describe(time_marking(assignment, 0, marks)))
        start = time.perf_counter()
        write_feedback(assignment)
        print(f"Feedback: {(time.perf_counter() - start) / size:.3f} s a student")
        print("Next answer, with reports to rewrite:", describe(time_marking(assignment, 1, marks)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
