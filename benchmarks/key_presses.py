"""Count key presses to mark simulated answers: python -m benchmarks.key_presses [EARLIER_VERSION]

A simulated TA marks 300 answers to each of two of the lesson's questions in a real browser. It
makes no mistakes, takes the fewest keys that the page allows, and gives each student the right
score and one sentence for each item missed. The gradebook is checked afterwards.

- By items: `=` if the answer misses what the last one did, or else a digit for each item missed
  (`0` for all), and Enter.
- By scores: the same mark scheme, without its sentences for students. The TA types each sentence
  the first time that it is needed, reuses it with one key or click, and presses the score's key.
  This runs on the checkout in the folder EARLIER_VERSION, or else on this one.

The totals are also given without the typing, as if the sentences had been there from the start.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tomllib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.notebook import Cell
from course.model.rubric import RubricItem, rubric_of
from tests.classroom import answer_id, serving
from tests.courses import ROOT, by_student, cell, hand_in, make_course, prose

SIZE = 300
PIECES = tomllib.loads(Path(__file__).with_name("written_answers.toml").read_text("utf-8"))
OPENINGS = ["", "", "", "I think that this is what happens.", "From my plot:", "Answer:"]
Missed = tuple[int, ...]
Marker = Callable[[Page, Cell, Missed, Missed | None], Counter[str]]


def simulated_answers(question: str) -> list[tuple[str, Missed]]:
    """Each student misses an item with a chance of their own, 0.3 on average, and mistypes."""
    rng, answers = random.Random(question), []
    while len(answers) < SIZE:
        chance, items = rng.betavariate(1.5, 3.5), PIECES[question]
        missed = tuple(place for place in range(len(items)) if rng.random() < chance)
        said = [
            rng.choice(item["misses" if n in missed else "has"]) for n, item in enumerate(items)
        ]
        words = " ".join([rng.choice(OPENINGS), *said]).split()
        text = " ".join(word[:-1] if word[4:] and rng.random() < 0.1 else word for word in words)
        if any(said) and all(text != other for other, _ in answers):
            answers.append((text, missed))
    return answers


def by_items(page: Page, written: Cell, missed: Missed, last: Missed | None) -> Counter[str]:
    toggles = [str(place + 1) for place in missed]
    everything = len(missed) == len(rubric_of(written).items)
    keys = ["="] if missed == last else [*(["0"] if everything else toggles), "Enter"]
    for key in keys:
        page.keyboard.press(key)
    return Counter(keys=len(keys))


def by_scores(page: Page, written: Cell, missed: Missed, last: Missed | None) -> Counter[str]:
    items, count = rubric_of(written).items, Counter(keys=1 + len(missed))
    for advice in (items[place].advice for place in missed):
        offered = page.locator(".reuse").filter(has_text=advice[:60])
        if offered.count():
            offered.click()
            continue
        typed = f"\n\n{advice}" if page.input_value("#comment") else advice
        page.fill("#comment", page.input_value("#comment") + typed)
        page.keyboard.press("Escape")
        count["typing"] += len(typed)  # with Esc in place of the one key
    score = score_of(written, items, missed)
    page.keyboard.press(str(int(score)) if score.is_integer() else "Alt+" + "qwert"[int(score)])
    return count


def score_of(written: Cell, items: tuple[RubricItem, ...], missed: Missed) -> float:
    return written.points - sum(items[place].points for place in missed)


def count_keys(root: Path, written: Cell, marker: Marker, pause_ms: int) -> Counter[str]:
    """`pause_ms` is how long the page takes no keys after an answer appears."""
    source = (
        written.source if marker is by_items else re.sub(r"\n +If missed:.*", "", written.source)
    )
    marks = {"grade": True, "solution": True, "points": written.points}
    cells = [prose("ask", written.question), cell("why", source, "markdown", **marks)]
    tiny, answers = make_course(root, cells), simulated_answers(written.name)
    (root / "course.toml").write_text("")
    for number, (text, _) in enumerate(answers):
        hand_in(tiny, str(number), {"why": text})
    subprocess.run(
        [sys.executable, "-m", "course", "grade", "tiny"],
        cwd=root,
        check=True,
        stdout=subprocess.DEVNULL,
    )
    truth = {answer_id(str(number)): missed for number, (_, missed) in enumerate(answers)}
    count, last = Counter[str](), None
    review = serving(root, "course", "review", "tiny", "--no-browser")
    with review as (origin, token), sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{origin}/overview?token={token}")
        page.goto(f"{origin}/question/sums/why")
        for done in range(1, SIZE + 1):
            missed = truth[page.get_attribute("#answer", "data-answer")]
            count += marker(page, written, missed, last)
            last = missed
            page.wait_for_selector(f".progress:text-matches('^{done} of')")
            page.wait_for_timeout(pause_ms)
    items = rubric_of(written).items
    for student, status in by_student(tiny).items():
        assert status.grade == score_of(written, items, truth[answer_id(student)])
    return count


def main(earlier: str | None) -> None:
    cells = {c.name: c for _, c in Assignment.load(Course(ROOT), "ridge-in-practice").graded_cells}
    for name in PIECES:
        assert len(PIECES[name]) == len(rubric_of(cells[name]).items)
        with TemporaryDirectory() as first, TemporaryDirectory() as second:
            os.environ["PYTHONPATH"] = earlier or str(ROOT)
            before = count_keys(Path(first), cells[name], by_scores, 0 if earlier else 850)
            os.environ["PYTHONPATH"] = str(ROOT)
            after = count_keys(Path(second), cells[name], by_items, 450).total()
        print(
            f"{name}, {len(PIECES[name])} items: {before.total()} keys by scores, {after} by items "
            f"({after / before.total():.0%}). Without the typing, {before['keys']} "
            f"({after / before['keys']:.0%}).",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
