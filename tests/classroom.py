"""A small graded class with one student for each situation, and ways to look at its pages."""

import html
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from course.feedback.write import write_feedback
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.reads import Surroundings
from course.model.recorder import Observed
from course.review.answers import ClassAnswers, answer_id_for, answers_to_mark_together, version_of
from course.review.saving import MarkForm, item_version, save_item, save_mark, submission_version
from course.store.gradebook import open_gradebook, update
from course.store.record import ClassRecord, student_statuses
from tests.courses import MEAN, RIGHT, SQUARE, graded, hand_in, make_course, tiny_cells, write

PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"  # a GIF
# Each of these sets `window.ran` if a page takes it for HTML.
TAG = "<img src=x onerror=window.ran=1>"
MARKUP = f'">{TAG}</textarea></pre><script>window.ran=1</script><svg onload="window.ran=1"></svg>'
EVE = f'eve">{TAG}'
SHOWS_MARKUP = f"""{MEAN}
from IPython.display import HTML, SVG, Javascript, Markdown, display
markup = {MARKUP!r}
print(markup)
svg = '<svg xmlns="http://www.w3.org/2000/svg"><script>window.ran=1</script></svg>'
display(HTML(markup), Markdown(markup), Javascript("window.ran=1"), SVG(svg))
raise type({TAG!r}, (Exception,), {{}})(markup)"""
CHATTY_MEAN = "def mean(values):\n    print('given', values)\n    raise ValueError(values)"
PLOTS = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
EXERCISES = """
from course.exercises import Check, Exercise, Mistake, edit

def square(x):
    return x * x

def curves(theirs, right, x):
    return dict(title="Squares", x_label="x", y_label="y", points=[[1, 1], [x, right]],
                theirs=[[1, 2], [x, theirs]], right=[[1, 1], [2, 4], [x, right]])

SQUARE = Exercise(
    key="1",
    reference=square,
    returns="one number",
    reread="Sums",
    hints=[],
    examples=[(3,)],
    checks=[
        Check("It squares 0 and 2", 0.5, lambda rng: [(0,), (2,)]),
        Check("It is the square", 1.5, lambda rng: [(-rng.randint(3, 99),), (rng.randint(3, 99),)]),
    ],
    mistakes=[Mistake("Doubled", "Look at `*`.", edit("x * x", "x * 2"))],
    comparison=curves,
)
"""
NAMES_THE_MISTAKE = "from exercises import SQUARE\nSQUARE.grade(square)"
DOUBLES = "def square(x):\n    return x * 2"
ANSWERS = {
    "ada": RIGHT | {"square": f"{SQUARE}\n{PLOTS}", "why": "As $(-x)^2 = x^2$ ![](attachment:p)"},
    "bob": RIGHT | {"square": DOUBLES, "mean": CHATTY_MEAN},
    "cy": RIGHT | {"square": DOUBLES},
    "dee": RIGHT,  # cut off, so unreadable
    EVE: RIGHT | {"mean": SHOWS_MARKUP, "why": f"{MARKUP} [link](javascript:window.ran=1)"},
    "fay": RIGHT | {"why": "Signs cancel."},  # two different copies of `square`, so flagged
}
RUBRIC = """- 0.75: Speaks of the signs.
  If missed: Try a negative number.
- 0.25: Covers zero.
  If missed: One number is neither positive nor negative."""
SCRATCH = tempfile.TemporaryDirectory()


def submitted_file(assignment, student):
    return assignment.course.submitted(student, "tiny") / "sums.ipynb"


def edit(assignment, student, change):
    path = submitted_file(assignment, student)
    notebook = json.loads(path.read_bytes())
    change({cell["id"]: cell for cell in notebook["cells"]}, notebook["cells"])
    path.write_text(json.dumps(notebook))


@cache
def graded_once():
    cells = tiny_cells()
    cells[4] = graded("test-square", 2, NAMES_THE_MISTAKE, tags=["self-check"])
    write(Path(SCRATCH.name, "exercises.py"), EXERCISES)
    assignment = make_course(Path(SCRATCH.name), cells)
    for student, answers in ANSWERS.items():
        hand_in(assignment, student, answers)
    picture = {"p": {"image/gif": PIXEL}}
    edit(assignment, "ada", lambda by_id, _: by_id["why"].update(attachments=picture))
    other = {"id": "copy", "source": f"def square(x):\n    return x + x  # {MARKUP}"}
    edit(assignment, "fay", lambda by_id, cells: cells.insert(4, by_id["square"] | other))
    submitted_file(assignment, "dee").write_text('{"cells": [')
    grade(assignment)
    with open_gradebook(assignment.course) as db:
        update(db, "student", "ada", first_name="Ada", last_name="Lovelace")
        update(db, "student", EVE, first_name="Eve", last_name=MARKUP)
        db.execute("INSERT INTO student (id) VALUES ('zed')")  # handed nothing in
    return assignment.course.root


def graded_class(root):
    shutil.copytree(graded_once(), root, dirs_exist_ok=True)
    return Assignment.load(Course(root), "tiny")


def assessment_of(assignment, student):
    return student_statuses(assignment, [student])[0].assessment


def mark_of(assignment, student, cell="why"):
    return assessment_of(assignment, student).scores["sums", cell]


def answer_id(student, cell="why"):
    """What stands for the student's answer in the marking page's addresses."""
    return answer_id_for(student, ("sums", cell))


def in_formgrader(assignment, student, cell="why"):
    """The score that nbgrader's own API gives."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{assignment.course.gradebook}") as gradebook:
        return gradebook.find_grade(cell, "sums", "tiny", student).score


def give(assignment, student, score, cell="why", comment=None):
    """Marks through nbgrader's own API, as the formgrader does."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{assignment.course.gradebook}") as gradebook:
        given = gradebook.find_grade(cell, "sums", "tiny", student)
        given.manual_score, given.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(cell, "sums", "tiny", student).manual_comment = comment
        gradebook.db.commit()


def open_answer(assignment, student, cell="why", alone=False):
    """Looks at an answer now, and gives a function that saves a mark for it later.

    That takes a free score, a comment, and the places in the rubric of the items missed.
    """
    answers, wanted = answers_of(assignment), answer_id(student, cell)
    question, items = answers.record.questions["sums", cell], items_of(assignment, cell)
    version = version_of(answers_to_mark_together(answers.answers_to(question), wanted, alone))

    def save(score=None, comment="", missed=None):
        seen = [] if missed is None else [item.id for item in items]
        form = MarkForm(score, seen, [seen[place] for place in missed or ()], comment)
        return sorted(save_mark(answers_of(assignment), question, form, wanted, alone, version))

    return save


def answers_of(assignment):
    record = ClassRecord(assignment)
    record.read()
    return ClassAnswers(record)


def question_of(assignment, cell="why"):
    return ClassRecord(assignment).questions["sums", cell]


def items_of(assignment, cell="why"):
    return ClassRecord(assignment).rules.rubrics.get(("sums", cell), [])


def change_item(assignment, place, item):
    """Changes the item at this place, or with None deletes it. With no place, adds one."""
    old = None if place is None else items_of(assignment)[place]
    seen = (old.id, item, item_version(old)) if old else ("", item, "")
    return save_item(ClassRecord(assignment), question_of(assignment), *seen)


def with_mark_scheme(assignment, scheme=RUBRIC):
    """The same course, with this as the mark scheme of `why`."""
    path = assignment.notebooks[0].path
    notebook = json.loads(path.read_bytes())
    [why] = [cell for cell in notebook["cells"] if cell["id"] == "why"]
    why["source"] = re.sub(r"(?s)(?<=SCHEME ===\n).*(?=\n=== END)", scheme, why["source"])
    path.write_text(json.dumps(notebook))
    return Assignment.load(assignment.course, "tiny")


def open_submission(assignment, student):
    """Looks at a student now, and gives a function that applies one of `decisions` later."""
    [status] = student_statuses(assignment, [student])
    version = submission_version(status)

    def settle(decision):
        decision(ClassRecord(assignment), student, version, "sums")

    return settle


def replace_run(assignment, student, result):
    """As if the grader had given this result for the student's work."""
    reads = Surroundings(assignment.course.root).reads_of(Observed())
    with assignment.course.lock():
        record = ClassRecord(assignment)
        record.add_run(student, result, reads, {})
        record.sync([student])


def words(path):
    body = path.read_text("utf-8").split("<body>")[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


def report(assignment, student):
    write_feedback(assignment)
    return words(assignment.course.feedback(student, "tiny") / "report.html")


@contextmanager
def serving(root, *arguments):
    """Runs `python -m ARGUMENTS` in the course folder; gives its origin and its token."""
    home = {f"JUPYTER_{kind}_DIR": str(root / ".jupyter") for kind in ("CONFIG", "RUNTIME")}
    log = root / ".server.log"
    with socket.create_server(("127.0.0.1", 0)) as probe:  # tests may run side by side
        port = probe.getsockname()[1]
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", *arguments, f"--port={port}"],
            cwd=root,
            env=os.environ | home,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        address = re.compile(r"(http://127.0.0.1:\d+)/\w*\?token=(\w{48})")
        while not (found := address.search(log.read_text())):
            try:
                server.wait(timeout=0.05)
            except subprocess.TimeoutExpired:
                continue
            raise AssertionError(log.read_text())
        while True:  # stock Jupyter prints its address a moment before it listens
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            assert server.poll() is None, log.read_text()
        yield found.groups()
    finally:
        server.send_signal(signal.SIGTERM)
        server.wait(timeout=60)


@contextmanager
def offline_page(browser, origin="file://", strict=True, **options):
    """A page that reaches only `origin`, and, if strict, fails the test by asking for more."""
    refused, errors = [], []

    def refuse(route):
        refused.append(route.request.url)
        route.abort()

    with browser.new_context(**options) as context:
        context.route(lambda url: not url.startswith(origin), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not strict or (refused, errors) == ([], [])


@contextmanager
def two_tas(assignment, browser):
    """Two browsers on one server, each on the overview."""
    review = ("course", "review", assignment.name, "--no-browser")
    with serving(assignment.course.root, *review) as (origin, token):
        options = {"base_url": origin, "bypass_csp": True}
        with (
            offline_page(browser, origin, **options) as first,
            offline_page(browser, origin, **options) as second,
        ):
            for page in (first, second):
                page.goto(f"/overview?token={token}")
            yield first, second


def assert_inert(page):
    assert page.evaluate("window.ran") is None
    assert page.locator("[onerror], [onload], [href^='javascript:window']").count() == 0


def assert_sound(page):
    """Inert, accessible, and no wider than the screen."""
    from axe_playwright_python.sync_playwright import Axe

    assert_inert(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    violations = Axe().run(page).response["violations"]
    serious = [found for found in violations if found["impact"] in ("serious", "critical")]
    assert [(found["id"], found["nodes"][0]["html"]) for found in serious] == []
