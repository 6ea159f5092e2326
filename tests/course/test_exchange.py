"""A whole round through nbgrader's exchange, with the commands that each side would type."""

import csv
import json
import os

import pytest

from course.store.attempts import read_stamp
from tests.classroom import give
from tests.courses import RIGHT, by_student, make_course, run, write
from tests.downloads import command, set_deadlines

pytestmark = pytest.mark.slow
WRONG = RIGHT | {"mean": "def mean(values):\n    return 0"}


class Exchange:
    """An instructor's course folder, and a home for each simulated student."""

    def __init__(self, folder):
        self.folder, self.tiny = folder, make_course(folder / "course")
        self.root = folder / "exchange"
        self.root.mkdir()
        self.root.chmod(0o777)

    def nbgrader(self, *arguments, student=None):
        home = self.folder / student if student else self.tiny.course.root
        home.mkdir(exist_ok=True)
        if arguments[0] not in ("generate_assignment", "autograde", "generate_feedback", "export"):
            arguments += f"--Exchange.root={self.root}", f"--Exchange.cache={home / '.cache'}"
        if student:
            arguments += "--course=regularization", f"--CourseDirectory.student_id={student}"
        jupyter = {f"JUPYTER_{kind}_DIR": str(home / ".jupyter") for kind in ("CONFIG", "DATA")}
        done = run(home, "nbgrader", *arguments, env=os.environ | jupyter)
        assert done.returncode == 0, done.stderr

    def release(self):
        self.nbgrader("generate_assignment", "tiny")
        self.nbgrader("release_assignment", "tiny")

    def fetch(self, student):
        self.nbgrader("fetch_assignment", "tiny", student=student)
        return self.folder / student / "tiny/sums.ipynb"

    def submit(self, student, path, answers):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = answers.get(cell["id"], cell["source"])
        write(path, notebook)
        self.nbgrader("submit", "tiny", student=student)

    def feedback_of(self, student):
        self.nbgrader("fetch_feedback", "tiny", student=student)
        pages = (self.folder / student / "tiny/feedback").glob("*/*.html")
        return {path.name: path.read_text("utf-8") for path in pages}


def test_from_release_to_fetched_feedback(tmp_path):
    exchange = Exchange(tmp_path)
    exchange.release()
    ana, bo = exchange.fetch("ana"), exchange.fetch("bo")
    assert not any(text in ana.read_text() for text in ("x * x", "1522756", "Two minus signs"))
    write(ana.with_name(".attempts") / "001-own/.receipt.json", {"format": 99})
    exchange.submit("ana", ana, RIGHT)
    exchange.submit("bo", bo.rename(bo.with_name("Copy of sums.ipynb")), WRONG)
    exchange.nbgrader("collect", "tiny")
    exchange.nbgrader("autograde", "tiny")
    give(exchange.tiny, "ana", 1, comment="Well put, Ana.")
    give(exchange.tiny, "bo", 0.5, comment="Say more, Bo.")
    exchange.nbgrader("generate_feedback", "tiny")
    exchange.nbgrader("release_feedback", "tiny")

    hers, his = exchange.feedback_of("ana")["sums.html"], exchange.feedback_of("bo")
    assert "Well put, Ana." in hers and "Say more" not in hers
    assert "Say more, Bo." in his["Copy of sums.html"]
    for page in (hers, *his.values()):
        assert "1522756" not in page and "Two minus signs" not in page
    exchange.nbgrader("export")
    with (exchange.tiny.course.root / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert scores == {"ana": "6", "bo": "2.5"}


def test_the_inbound_folder_gives_every_attempt_and_feedback_still_finds_its_way(tmp_path):
    exchange = Exchange(tmp_path)
    tiny, inbound = exchange.tiny, exchange.root / "regularization/inbound"
    exchange.release()
    path = exchange.fetch("ana")
    exchange.submit("ana", path, RIGHT)
    first = read_stamp(next(inbound.iterdir()))
    set_deadlines(tiny, f"percent_per_day = 20\ndue.tiny = {first.removesuffix(' UTC')}")
    exchange.submit("ana", path.rename(path.with_name("final.ipynb")), RIGHT)
    write(inbound / "ana+other+2027-03-05 17:00:00.000000 UTC+abc/sums.ipynb", "{}")

    said = command(tiny, "collect", "tiny", inbound)
    assert "Collected for ana, but the user" in said and "Left out" not in said
    command(tiny, "grade", "tiny")
    give(tiny, "ana", 1, comment="On time.")
    assert (by_student(tiny)["ana"].grade, read_stamp(tiny.course.submitted("ana", "tiny"))) == (
        6,
        first,
    )
    command(tiny, "feedback", "tiny")
    exchange.nbgrader("release_feedback", "tiny")
    assert "On time." in exchange.feedback_of("ana")["final.html"]
